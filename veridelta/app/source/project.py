"""One revision of a project, as text. A file is parsed only when something asks for it."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, KeysView, Mapping
from functools import cached_property
from typing import NamedTuple, TypeVar

from veridelta.app.source.build_files import is_build_file
from veridelta.app.source.build_scripts.purposes import is_template
from veridelta.app.source.imports import Imports
from veridelta.app.source.languages import language_of, parse
from veridelta.app.source.languages.base import Module
from veridelta.app.source.manifests import BUILD_FILES, entries_of, package_of
from veridelta.app.source.names import in_test_folder, is_runner_config
from veridelta.app.source.word_search import may_name

T = TypeVar("T")
_DIRECTS_IMPORTS = re.compile(r"go\.mod|[jt]sconfig[\w.-]*\.json")


def is_read(path: str) -> bool:
    name = posixpath.basename(path)
    is_a_manifest = name in BUILD_FILES or is_build_file(path) or _DIRECTS_IMPORTS.fullmatch(name)
    return bool(language_of(path) or is_a_manifest or is_runner_config(path) or is_template(path))


class Package(NamedTuple):
    """One of a Node workspace."""

    folder: str
    entries: list[str]


class _OnDemand(Mapping[str, T]):
    def __init__(self, sources: dict[str, bytes], read: Callable[[str, bytes], T]) -> None:
        self._sources, self._read = sources, read

    def __getitem__(self, path: str) -> T:
        return self._read(path, self._sources[path])

    def __contains__(self, path: object) -> bool:
        return path in self._sources

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)

    def keys(self) -> KeysView[str]:
        return self._sources.keys()


class Project:
    def __init__(self, paths: Collection[str], contents: Mapping[str, bytes]) -> None:
        """`contents` holds each of `paths` that `is_read`."""
        self.paths, self.contents = paths, contents

    @cached_property
    def _sources(self) -> dict[str, bytes]:
        return {path: data for path, data in self.contents.items() if language_of(path)}

    @cached_property
    def modules(self) -> Mapping[str, Module]:
        return _OnDemand(self._sources, parse)

    @cached_property
    def code(self) -> Mapping[str, str]:
        """To search many files, use `code_naming`."""
        return _OnDemand(self._sources, lambda path, data: parse(path, data).code)

    def code_naming(self, texts: Iterable[str], among: Iterable[str] | None = None) -> dict[str, str]:
        """The code of the source files that may have one of these names or strings."""
        paths = self._sources if among is None else filter(self._sources.__contains__, among)
        return {path: self.code[path] for path in may_name(texts, paths, self._sources)}

    @cached_property
    def imports(self) -> Imports:
        return Imports(self.paths, self.contents)

    @cached_property
    def manifests(self) -> dict[str, bytes]:
        return {path: data for path, data in self.contents.items() if posixpath.basename(path) in BUILD_FILES}

    @cached_property
    def packages(self) -> dict[str, Package]:
        """The Node packages below the root, by name."""
        found = {path: package_of(data) for path, data in self.manifests.items() if path.endswith("/package.json")}
        return {
            str(package["name"]): Package(folder_of(path), entries_of(package))
            for path, package in found.items()
            if "name" in package and not in_test_folder(path)
        }

    @cached_property
    def import_roots(self) -> set[str]:
        """Folders, with their final slash, in which packages are kept."""
        homes = {"", *(folder_of(path) for path in self.manifests)}
        return {home + inner for home in homes for inner in ("", "src/", "lib/")}


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]
