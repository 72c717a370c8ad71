"""Go."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from veridelta.app.source.code import text_of
from veridelta.app.source.languages.base import Clues, Import
from veridelta.app.source.languages.syntax import Captures, Grammar, field, span

SUFFIXES = frozenset({".go"})
_MODULE_PATH = re.compile(r'^[ \t]*+module[ \t]++"?([^\s"]++)', re.MULTILINE)
_PATTERNS = """
(comment) @comment
(import_spec) @import
(function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @owner
    (generic_type type: (_) @owner)
    (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(method_elem name: (_) @name parameters: (_) @parameters) @function
(type_declaration (type_spec name: (_) @name)) @class
(source_file (const_declaration (const_spec name: (_) @name)) @value)
(source_file (var_declaration (var_spec name: (_) @name)) @value)
"""


def _imports(captures: Captures) -> Iterator[Import]:
    node = captures["import"][0]
    yield Import(field(node, "path")[1:-1], (), span(node))


_GRAMMAR = Grammar("tree_sitter_go:language", _PATTERNS, _imports, lambda name, _: not name[:1].isupper())


def grammar(suffix: str) -> Grammar:
    return _GRAMMAR


class Resolver:
    def __init__(self, paths: Collection[str], contents: Mapping[str, bytes]) -> None:
        self._packages: dict[str, list[str]] = defaultdict(list)
        for path in (path for path in paths if path.endswith(".go") and not path.endswith("_test.go")):
            self._packages[posixpath.dirname(path)].append(path)
        manifests = (path for path in contents if posixpath.basename(path) == "go.mod")
        declared = ((path, _MODULE_PATH.search(text_of(contents[path]))) for path in manifests)
        self._modules = {found[1]: posixpath.dirname(path) for path, found in declared if found}

    def files(self, importer: str, imports: Sequence[Import]) -> Iterator[str]:
        """The files of one package use each other without an import."""
        yield from self._packages.get(posixpath.dirname(importer), ())
        for name in (each.module for each in imports):
            if module := max(
                (each for each in self._modules if f"{name}/".startswith(f"{each}/")), key=len, default=""
            ):
                yield from self._packages.get((self._modules[module] + name.removeprefix(module)).lstrip("/"), ())

    def clues_to(self, targets: Collection[str]) -> Clues:
        folders = {folder for folder, files in self._packages.items() if any(path in targets for path in files)}
        modules = (name for name, folder in self._modules.items() if folder in folders)
        return Clues({*map(posixpath.basename, folders), *modules}, {f"{each}/".lstrip("/") for each in folders})
