"""What a change does to its build files, and how a replay has them."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property

from veridelta.app.source import build_files, names, poms
from veridelta.app.source.build_files import Sources
from veridelta.app.source.build_scripts.edits import Edit, Piece, pieces_of
from veridelta.app.source.build_scripts.purposes import Purpose, Purposes
from veridelta.app.source.build_scripts.statements import is_script, statements_of
from veridelta.app.source.code import NATIVE, SOURCE, stem, suffix, text_of
from veridelta.app.source.project import Project, folder_of

_WORD = re.compile(r"[\w+-]+")
_TEST = re.compile(r"^tests?[_-]|[_-](unit)?tests?$")


class BuildChange:
    def __init__(self, old: Project, new: Project, changed: set[str]) -> None:
        self._old, self._new, self._changed = old, new, changed
        self._files = sorted(filter(build_files.is_build_file, changed & new.contents.keys()))

    def needs(self, added: set[str]) -> set[str]:
        """A build stops at a missing file that it lists, and at a package with no code. So those stay in a replay."""
        needed = set()
        for path in self._files:
            folder = folder_of(path)
            if build_files.lists_sources(path) and not names.in_test_folder(path):
                old, new = (text_of(each.contents.get(path, b"")) for each in (self._old, self._new))
                needed |= _listed(added, old, new)
            elif path in added and not any(each.startswith(folder) for each in self._old.paths):
                own = {each for each in added if each.startswith(folder)}
                is_only_tests = path.endswith(".toml") and not self._is_a_crate_with_code(path)
                needed |= {each for each in own if is_only_tests or not names.in_test_folder(each.removeprefix(folder))}
        return needed

    def added_files_in(self, edits: Collection[Edit]) -> set[str]:
        added = self._changed.difference(self._old.paths)
        return _listed(added, "", text_of(b" ".join(word for edit in edits for word in edit.added)))

    def undone(self, swapped: Collection[str]) -> list[Edit]:
        """The edits of build scripts that a replay with the base's `swapped` files lacks."""
        pieces = (each for path in self._pieces for each in self._pieces_in(path, swapped))
        return list(dict.fromkeys(piece.edit for piece in pieces if piece.edit and piece.purpose))

    def mixed(self, swapped: Collection[str], least: Purpose, kept: Collection[Edit]) -> Iterator[tuple[str, bytes]]:
        """The files that a replay has as neither revision does. What has the purpose `least` or more is the base's."""
        for path in self._files:
            old, new = self._old.contents.get(path), self._new.contents[path]
            if is_script(path):
                mixed = self._script(path, swapped, least, kept)
            elif build_files.is_a_makefile(path):
                mixed = self._sources(swapped).listed_in(old, new) if old is not None and path in swapped else None
            elif path not in swapped and (old is not None or self._is_a_crate_with_code(path)):
                mixed = self._package(path, old or b"", new, least)
            else:
                mixed = None
            if mixed is not None and mixed != (old if path in swapped else new):
                yield path, mixed

    def _package(self, path: str, old: bytes, new: bytes, least: Purpose) -> bytes:
        if build_files.is_a_pom(path):
            return poms.with_test_settings_of(new, old, self._properties_for_tests)
        mixed = build_files.with_table_of(new, old, "test")
        return build_files.with_table_of(mixed, old, "profile") if least is Purpose.BOTH else mixed

    def _script(self, path: str, swapped: Collection[str], least: Purpose, kept: Collection[Edit]) -> bytes | None:
        """`None` if the replay has the file as it is."""
        pieces = [(each, each.purpose >= least and each.edit not in kept) for each in self._pieces_in(path, swapped)]
        if all(is_undone == (path in swapped) for piece, is_undone in pieces if piece.edit):
            return None
        return b"".join(piece.old if is_undone else piece.new for piece, is_undone in pieces)

    def _pieces_in(self, path: str, swapped: Collection[str]) -> Iterator[Piece]:
        """Every edit of one of the tests' own scripts is for them, unless it lists the product's sources."""
        sources = self._sources(swapped)
        for piece in self._pieces[path] if path in self._old.paths or path not in swapped else ():
            if piece.edit and sources.are_all_that_differ(piece.edit.removed, piece.edit.added):
                yield piece._replace(purpose=Purpose.PRODUCT)
            else:
                yield piece._replace(purpose=Purpose.TESTS) if piece.edit and path in swapped else piece

    @cached_property
    def _pieces(self) -> dict[str, list[Piece]]:
        if not (scripts := list(filter(is_script, self._files))):
            return {}
        old, new = (
            {path: statements_of(path, data) for path, data in each.contents.items() if is_script(path)}
            for each in (self._old, self._new)
        )
        purposes = Purposes(old, new)
        return {
            path: list(pieces_of(path, old.get(self._origin_of(path), []), new[path], purposes)) for path in scripts
        }

    def _origin_of(self, script: str) -> str:
        """A script that has moved with its folder is the removed one with which it shares most lines."""
        gone = self._changed.intersection(self._old.contents).difference(self._new.paths)
        namesakes = sorted(path for path in gone if posixpath.basename(path) == posixpath.basename(script))
        if script in self._old.paths or not namesakes:
            return script
        lines = set(self._new.contents[script].splitlines())
        return max(namesakes, key=lambda path: len(lines.intersection(self._old.contents[path].splitlines())))

    def _sources(self, swapped: Collection[str]) -> Sources:
        own = {path for path in self._changed.difference(swapped) if suffix(path) in SOURCE}
        own = {path for path in own if not names.is_test_file(path)}
        return Sources(own.difference(self._old.paths), own.difference(self._new.paths))

    @cached_property
    def _properties_for_tests(self) -> set[str]:
        old, new = (
            poms.properties_for_tests(data for path, data in each.contents.items() if build_files.is_a_pom(path))
            for each in (self._old, self._new)
        )
        return old & new

    def _is_a_crate_with_code(self, manifest: str) -> bool:
        return manifest.endswith(".toml") and any(p.startswith(f"{folder_of(manifest)}src/") for p in self._new.paths)


def _listed(added: set[str], old: str, new: str) -> set[str]:
    """A loop or a function may put a file's name together, so a new `cart` may stand for `cart_test.c`."""
    names_listed = set(re.findall(r"[\w.+-]+", new))
    new_words = Counter(_WORD.findall(new)) - Counter(_WORD.findall(old))
    return {
        path
        for path in added
        if suffix(path) in NATIVE
        if posixpath.basename(path) in names_listed or new_words.keys() & {stem(path), _TEST.sub("", stem(path))}
    }
