"""What a change does to a project's build scripts, and which of those edits a replay undoes."""

import posixpath
from collections.abc import Collection, Iterator
from functools import cached_property

from veridelta.app.source import names
from veridelta.app.source.build_files import Sources, sources_changed
from veridelta.app.source.build_scripts.edits import Edit, Piece, ScriptChange, edited, text_with
from veridelta.app.source.build_scripts.purposes import Purpose, Purposes, Revision
from veridelta.app.source.build_scripts.statements import is_script
from veridelta.app.source.code import NATIVE, stem, suffix
from veridelta.app.source.project import Project


class ScriptChanges:
    def __init__(self, old: Project, new: Project, changed: set[str]) -> None:
        self._old, self._new, self._changed = old, new, changed

    def undone(self, swapped: Collection[str]) -> list[Edit]:
        """Those edits that a replay with the base's `swapped` files lacks, and may turn out to need."""
        replay = self._in_a_replay(swapped)
        edits = (
            edit
            for path in self._of(swapped)
            for edit, piece in edited(self._pieces[path])
            if replay.purpose_of(path, piece)
        )
        return [edit for edit in dict.fromkeys(edits) if edit.may_be_needed and not replay.drops_a_test(edit)]

    def mixed(self, swapped: Collection[str], least: Purpose, kept: Collection[Edit]) -> Iterator[tuple[str, bytes]]:
        """The scripts that a replay has as neither revision does."""
        replay = self._in_a_replay(swapped)
        for path in self._of(swapped):

            def is_undone(piece: Piece, path: str = path) -> bool:
                return replay.purpose_of(path, piece) >= least and piece.edit not in kept

            if any(is_undone(piece) != (path in swapped) for _, piece in edited(self._pieces[path])):
                yield path, b"".join(text_with(self._pieces[path], is_undone))

    def _of(self, swapped: Collection[str]) -> list[str]:
        return [path for path in self._pieces if path in self._old.paths or path not in swapped]

    def _in_a_replay(self, swapped: Collection[str]) -> "_Replay":
        edits = (pair for path in self._pieces if path not in swapped for pair in edited(self._pieces[path]))
        for_the_product = [word for edit, piece in edits if not piece.purpose for word in edit.added]
        return _Replay(self._old, self._new, self._changed, swapped, for_the_product)

    @cached_property
    def _pieces(self) -> dict[str, list[Piece]]:
        if not (scripts := sorted(filter(is_script, self._changed & self._new.contents.keys()))):
            return {}
        old, new = Revision(self._old.contents), Revision(self._new.contents)
        purposes = Purposes(old, new)
        return {
            path: ScriptChange(path, old.scripts.get(self._origin_of(path), []), new.scripts[path], purposes).pieces
            for path in scripts
        }

    def _origin_of(self, script: str) -> str:
        """A script that has moved with its folder is the removed one with which it shares most lines."""
        gone = self._changed.intersection(self._old.contents).difference(self._new.paths)
        namesakes = sorted(path for path in gone if posixpath.basename(path) == posixpath.basename(script))
        if script in self._old.paths or not namesakes:
            return script
        lines = set(self._new.contents[script].splitlines())
        return max(namesakes, key=lambda path: len(lines.intersection(self._old.contents[path].splitlines())))


class _Replay:
    """What the files of one replay say of an edit."""

    def __init__(
        self, old: Project, new: Project, changed: set[str], swapped: Collection[str], for_the_product: list[bytes]
    ) -> None:
        self._old, self._new, self._changed, self._swapped = old, new, changed, swapped
        self._for_the_product = set(map(stem, _texts(for_the_product)))

    def purpose_of(self, path: str, piece: Piece) -> Purpose:
        """Every edit of one of the tests' own scripts is for them, unless it lists the product's sources."""
        if piece.edit and self._lists_sources(piece.edit):
            return Purpose.PRODUCT
        return Purpose.TESTS if path in self._swapped else piece.purpose

    def drops_a_test(self, edit: Edit) -> bool:
        """Many tests in one program may have one id, which does not show that some are no longer built."""
        return not self._still_there.isdisjoint(map(posixpath.basename, _texts({*edit.removed} - {*edit.added})))

    def _lists_sources(self, edit: Edit) -> bool:
        """A new file that the product does not list may be a stand-in for it, so that stays only if it is needed."""
        if not self._sources.are_all_that_differ(edit.removed, edit.added):
            return False
        if edit.removed:
            return self._deleted_tests.isdisjoint(_texts(edit.removed))
        return self._for_the_product.issuperset(stem(word) for word in _texts(edit.added) if word != ",")

    @cached_property
    def _sources(self) -> Sources:
        return sources_changed(self._old.paths, self._new.paths, self._changed.difference(self._swapped))

    @cached_property
    def _deleted_tests(self) -> set[str]:
        """As a loop may name them: `fee` for `fee_test.c`."""
        return {names.subject_of_test(path) for path in self._swapped if path not in self._new.paths}

    @cached_property
    def _still_there(self) -> set[str]:
        paths = (path for path in self._old.paths if path in self._new.paths or path in self._swapped)
        return {posixpath.basename(path) for path in paths if suffix(path) in NATIVE} | self._deleted_tests


def _texts(words: Collection[bytes]) -> list[str]:
    return [word.strip(b"'\"").decode(errors="replace") for word in words]
