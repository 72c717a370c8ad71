"""What a change does to its build files, and how a replay has them."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator

from veridelta.app.source import build_files, names
from veridelta.app.source.code import NATIVE, SOURCE, stem, suffix, text_of
from veridelta.app.source.project import Project, folder_of

_WORD = re.compile(r"[\w+-]+")
_TEST = re.compile(r"^tests?[_-]|[_-](unit)?tests?$")


class BuildChange:
    def __init__(self, old: Project, new: Project, changed: set[str]) -> None:
        self._old, self._new, self._changed = old, new, changed
        self._files = sorted(filter(build_files.is_build_file, changed & new.contents.keys()))
        self._names = build_files.NamesForTests(old.contents, new.contents)

    def needs(self, added: set[str]) -> set[str]:
        """A build stops at a missing file that it lists, and at a package with no code. So those stay in a replay."""
        needed = set()
        for path in self._files:
            folder = folder_of(path)
            if build_files.lists_sources(path) and not names.in_test_folder(path):
                old, new = (text_of(each.contents.get(path, b"")) for each in (self._old, self._new))
                needed |= _listed({each for each in added if suffix(each) in NATIVE}, old, new)
            elif path in added and not any(each.startswith(folder) for each in self._old.paths):
                own = {each for each in added if each.startswith(folder)}
                is_only_tests = path.endswith(".toml") and not self._is_a_crate_with_code(path)
                needed |= {each for each in own if is_only_tests or not names.in_test_folder(each.removeprefix(folder))}
        return needed

    def mixed(self, swapped: Collection[str], with_old_flags: bool) -> Iterator[tuple[str, bytes]]:
        """One that is the tests' still lists the product's new sources. Any other gets the base's test settings."""
        sources = {path for path in self._changed.difference(swapped) if suffix(path) in SOURCE}
        added, removed = (sources.difference(each.paths) for each in (self._old, self._new))
        for path in self._files:
            old, new = self._old.contents.get(path), self._new.contents[path]
            if path not in swapped and (old is not None or self._is_a_crate_with_code(path)):
                mixed, unmixed = build_files.with_test_settings_of(path, new, old or b"", self._names), new
                if with_old_flags:
                    mixed = build_files.with_flags_of(path, mixed, old or b"", self._names)
            elif old is not None and build_files.lists_sources(path):
                mixed, unmixed = build_files.with_sources_of(old, new, added, removed), old
            else:
                continue
            if mixed != unmixed:
                yield path, mixed

    def _is_a_crate_with_code(self, manifest: str) -> bool:
        return manifest.endswith(".toml") and any(p.startswith(f"{folder_of(manifest)}src/") for p in self._new.paths)


def _listed(sources: set[str], old: str, new: str) -> set[str]:
    """A loop or a function may put a file's name together, so a new `cart` may stand for `cart_test.c`."""
    names_listed = set(re.findall(r"[\w.+-]+", new))
    new_words = Counter(_WORD.findall(new)) - Counter(_WORD.findall(old))
    return {
        path
        for path in sources
        if posixpath.basename(path) in names_listed or new_words.keys() & {stem(path), _TEST.sub("", stem(path))}
    }
