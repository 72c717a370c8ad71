"""Which commands of a CMake file add tests, which turn `assert` off, and what variables those read."""

import codecs
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

_TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*+"?|#[^\n]*+|\\.|[()\n]', re.DOTALL)
_COMMAND = re.compile(rb"\s*+(\w++)\s*+\(\s*+(\w*+)")
_FOR_TESTS = re.compile(rb"add_test|set_tests_properties|\w+_(discover|add)_tests")
_SETS_FLAGS = re.compile(rb"set|string|list|\w+_(definitions|options)")
_BLOCK = re.compile(rb"(else|end)?(if|foreach|while|function|macro)|else")
_SUBJECT = re.compile(rb"[^(]*+\(\s*+(?:(?:NAME|TEST|APPEND|PREPEND|REMOVE_ITEM)\s++)?([^\s)]*+)")


def is_cmake(path: str) -> bool:
    return posixpath.basename(path) == "CMakeLists.txt" or path.endswith(".cmake")


def statements(text: bytes) -> Iterator[bytes]:
    """Each ends with its line."""
    text = text.removeprefix(codecs.BOM_UTF8)
    start = depth = 0
    for token in _TOKEN.finditer(text := text if text.endswith(b"\n") else text + b"\n"):
        depth += {b"(": 1, b")": -1}.get(token[0], 0)
        if token[0] == b"\n" and depth <= 0:
            yield text[start : token.end()]
            start, depth = token.end(), 0
    yield text[start:]


def is_for_tests(statement: bytes, wrappers: Collection[bytes]) -> bool:
    name, first = _command_of(statement)
    return bool(_FOR_TESTS.fullmatch(name)) or name in wrappers or (name, first) == (b"set_property", b"test")


def may_turn_assert_off(statement: bytes) -> bool:
    """A release build defines NDEBUG."""
    name, first = _command_of(statement)
    defines_it = bool(_SETS_FLAGS.fullmatch(name)) and b"NDEBUG" in statement
    return defines_it or (name, first) == (b"set", b"cmake_build_type")


def subject_of(statement: bytes) -> tuple[bytes, bytes]:
    """Its command, and the test or variable that it is about."""
    found = _SUBJECT.match(statement)
    return _command_of(statement)[0], found[1] if found else b""


def variable_set_by(statement: bytes) -> bytes | None:
    """Nearly every command that sets a variable names it first."""
    name, subject = subject_of(statement)
    return subject if name and not _BLOCK.fullmatch(name) else None


def variables_for_tests(files: Iterable[bytes], wrappers: Collection[bytes]) -> set[bytes]:
    """Those that the files read only to add tests or to turn `assert` off."""
    for_tests: set[bytes] = set()
    for_others: set[bytes] = set()
    for statement in chain.from_iterable(map(statements, files)):
        if is_for_tests(statement, wrappers) or may_turn_assert_off(statement):
            for_tests |= set(re.findall(rb"\$\{(\w+)\}", statement)) - {variable_set_by(statement)}
        else:
            for_others |= words_in(statement) - {variable_set_by(statement)}
    return for_tests - for_others


def words_in(text: bytes) -> set[bytes]:
    """Lines of comment have none."""
    return {word for each in statements(text) if _COMMAND.match(each) for word in re.findall(rb"\w+", each)}


def wrappers_in(files: Iterable[bytes]) -> set[bytes]:
    """The functions and macros that add a test. Those that add a target too are left out, since others may use that."""
    calls: dict[bytes, set[bytes]] = {}
    for text in files:
        body: set[bytes] = set()
        for name, first in map(_command_of, statements(text)):
            if name in (b"function", b"macro"):
                body = calls.setdefault(first, set())
            elif name in (b"endfunction", b"endmacro"):
                body = set()
            else:
                body.add(name)
    return _callers(calls, {b"add_test"}) - _callers(calls, {b"add_executable", b"add_library"})


def _callers(calls: dict[bytes, set[bytes]], of: set[bytes]) -> set[bytes]:
    found: set[bytes] = set()
    while of := {name for name, called in calls.items() if called & of} - found:
        found |= of
    return found


def _command_of(statement: bytes) -> tuple[bytes, bytes]:
    """Its name and first word, in lower case. Both are empty for a comment."""
    found = _COMMAND.match(statement)
    return (found[1].lower(), found[2].lower()) if found else (b"", b"")
