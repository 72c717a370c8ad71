"""Build files of compiled languages describe the product and its tests. A replay needs the new and the old of those."""

import posixpath
import re
from collections.abc import Collection, Iterable

from veridelta.app.source import manifests, names
from veridelta.app.source.build_scripts.edits import aligned
from veridelta.app.source.build_scripts.statements import is_cmake, is_meson, is_script
from veridelta.app.source.code import SOURCE, stem, suffix

MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
PACKAGES = ("Cargo.toml", "pom.xml")


def is_a_makefile(path: str) -> bool:
    return posixpath.basename(path) in MAKEFILES or path.endswith(".mk")


def is_a_pom(path: str) -> bool:
    return posixpath.basename(path) == "pom.xml"


def lists_sources(path: str) -> bool:
    return is_cmake(path) or is_meson(path) or is_a_makefile(path)


def is_build_file(path: str) -> bool:
    return is_script(path) or is_a_makefile(path) or posixpath.basename(path) in PACKAGES


def with_table_of(product: bytes, tests: bytes, table: str) -> bytes:
    """The Cargo manifest `product`, with this table as `tests` has it."""

    def settings(data: bytes) -> object:
        manifest = manifests.project_of(data)
        return data if manifest is None else manifest.get(table)

    if settings(product) == settings(tests):
        return product
    mixed = manifests.mixed_sections(product, tests, re.compile(rf"[ \t]*\[+ *{table} *[.\]]"))
    return mixed if settings(mixed) == settings(tests) else tests


class Sources:
    """The product's source files that a change adds and removes."""

    def __init__(self, added: Collection[str], removed: Collection[str]) -> None:
        self._added, self._removed = set(map(stem, added)), set(map(stem, removed))

    def are_all_that_differ(self, old: Iterable[bytes], new: Iterable[bytes]) -> bool:
        """Whether these words differ only in that they list added files, or no longer list removed ones."""
        before, after = ({word.strip(b"'\"") for word in words} - {b"\\", b","} for words in (old, new))
        return before != after and _stems(after - before) <= self._added and _stems(before - after) <= self._removed

    def listed_in(self, old: bytes, new: bytes) -> bytes:
        """The Makefile `old`, with those edits of `new` that only list them."""
        parts = aligned(old.splitlines(keepends=True), new.splitlines(keepends=True), lambda line: (*line.split(),))
        texts = ((b"".join(was), b"".join(now)) for _, was, now in parts)
        return b"".join(now if self.are_all_that_differ(_words(was), _words(now)) else was for was, now in texts)


def sources_changed(old: Collection[str], new: Collection[str], product: set[str]) -> Sources:
    own = {path for path in product if suffix(path) in SOURCE and not names.is_test_file(path)}
    return Sources(own.difference(old), own.difference(new))


def _stems(words: set[bytes]) -> set[str]:
    return {stem(word.decode(errors="replace")) for word in words}


def _words(text: bytes) -> list[bytes]:
    return text.replace(b")", b" ").split()
