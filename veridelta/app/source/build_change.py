"""What a change does to its build files, and how a replay has them."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import filterfalse

from veridelta.app.source import build_files, names, poms
from veridelta.app.source.build_files import sources_changed
from veridelta.app.source.build_scripts.edits import Edit
from veridelta.app.source.build_scripts.purposes import Purpose
from veridelta.app.source.build_scripts.statements import is_script
from veridelta.app.source.code import NATIVE, stem, suffix, text_of
from veridelta.app.source.project import Project, folder_of
from veridelta.app.source.script_changes import ScriptChanges

_WORD = re.compile(r"[\w+-]+")


class BuildChange:
    def __init__(self, old: Project, new: Project, changed: set[str]) -> None:
        self._old, self._new, self._changed = old, new, changed
        self._files = sorted(filter(build_files.is_build_file, changed & new.contents.keys()))
        self.scripts = ScriptChanges(old, new, changed)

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

    def mixed(self, swapped: Collection[str], least: Purpose, kept: Collection[Edit]) -> Iterator[tuple[str, bytes]]:
        """The files that a replay has as neither revision does. What has the purpose `least` or more is the base's."""
        yield from self.scripts.mixed(swapped, least, kept)
        for path in filterfalse(is_script, self._files):
            old, new = self._old.contents.get(path), self._new.contents[path]
            if build_files.is_a_makefile(path):
                sources = sources_changed(self._old.paths, self._new.paths, self._changed.difference(swapped))
                mixed = sources.listed_in(old, new) if old is not None and path in swapped else None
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
        if posixpath.basename(path) in names_listed or new_words.keys() & {stem(path), names.subject_of_test(path)}
    }
