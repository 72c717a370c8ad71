"""Kinds of source file, and small helpers for their text."""

import ast
import json
import posixpath
import re
import warnings
from collections.abc import Callable, Iterable
from typing import Any

DEEPEST = 200

PYTHON = frozenset({".py"})
SCRIPT = frozenset({".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx"})
READABLE = PYTHON | SCRIPT | {".go", ".rs", ".java"}
NATIVE = frozenset({".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".pyx", ".pxd", ".rs", ".f90", ".zig"})
SOURCE = READABLE | NATIVE | {".kt", ".scala", ".rb", ".php", ".cs", ".swift", ".sh", ".vue", ".svelte"}

# Every string may end at the end of its line or file, so that no pattern scans the same text twice.
_QUOTED = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
WORD = re.compile(r"[\w$]+")
STRING = re.compile(rf"{_QUOTED}|`[^`\n]*+`?")
_ENDING = re.compile(r"""(?:["'`*}]|%[sdv])(?:\.\w{1,20})?(\.[A-Za-z]\w{0,20})["'`]""")


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1]


def stem(path: str) -> str:
    """The name up to its first dot, which a source shares with what is built from it."""
    return posixpath.basename(path).partition(".")[0]


def module_name(path: str) -> str:
    """The last word of what imports it."""
    return posixpath.basename(posixpath.dirname(path)) if stem(path) in ("__init__", "index") else stem(path)


def text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def text_as_saved(data: bytes) -> str:
    """For files that need not be UTF-8: PowerShell writes UTF-16, and appends it to other text."""
    return data.decode(json.detect_encoding(data), "replace").replace("\0", "").replace("\r\n", "\n")


def parsed(source: bytes) -> ast.Module | None:
    """`None` if it is broken, is written for a later Python than this one, or is too deep to be written out again."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # The last is the parser's word for too deep.
        return None
    return tree if is_shallow(tree, ast.iter_child_nodes) else None


def is_shallow(root: object, children: Callable[[Any], Iterable[Any]]) -> bool:
    """Whether code that calls itself for each level can walk it."""
    level = [root]
    for _ in range(DEEPEST):
        level = [child for node in level for child in children(node)]
    return not level


def words_in(code: str) -> list[str]:
    return WORD.findall(code)


def strings_in(code: str) -> list[str]:
    return [found[1:-1] for found in STRING.findall(code)]


def endings_in(code: str) -> set[str]:
    """The suffixes of file names that it completes at run time, as `.out` in `"*.out"`, `"%s.out"` or `".out"`."""
    return set(_ENDING.findall(code))
