"""The ignored files that a pass may rest on. These are guesses, and only a run without them stops a change."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator

from veridelta.app.execution.change import Change
from veridelta.app.execution.diff import Diff
from veridelta.app.execution.spec import RunResult
from veridelta.app.host.files import place_within
from veridelta.app.host.limits import MAX_SOURCE_BYTES
from veridelta.app.source.code import READABLE, SOURCE, endings_in, stem, strings_in, suffix, text_of, words_in
from veridelta.app.source.generated import EXTENSIONS, HEADER_BYTES, is_generated, says_generated
from veridelta.app.source.names import in_test_folder, is_runner_config
from veridelta.app.source.project import Project

_INSTALLED = re.compile("-packages/|/node_modules/")
_EMBEDDED_IN_GO = re.compile(r"^[ \t]*//go:embed (.*)", re.MULTILINE)


def suspects_of(change: Change) -> tuple[set[str], frozenset[str]]:
    """With the files that the base may use too."""
    diff, result, base_loaded = change.diff, change.result, change.base_result.loaded or frozenset()
    named = _named_by_the_change(diff, result.ignored)
    if result.shows_loaded:
        used, old = set(result.ignored.intersection(result.loaded or ())), base_loaded - named
    else:
        found_by_the_build = (p for p in result.ignored if suffix(p) in SOURCE or posixpath.basename(p) == "go.work")
        used, old = set(found_by_the_build), result.ignored - named
    used |= named | set(filter(is_runner_config, result.ignored))
    # A runner may load every file that it finds, whether or not the base has a use for it.
    introduced = {path for path in used if _is_named_in(diff.new, path) and not _is_named_in(diff.old, path)}
    base_uses, sources = base_loaded - introduced, (path for path in used if not path.endswith(EXTENSIONS))
    suspects = {path for path in sources if not _is_built(diff, path, path in base_uses)}
    return suspects | _links_to_outside_source(diff, result), old - introduced


def likeliest_to_be_new(diff: Diff, ignored: Collection[str], old: Collection[str]) -> list[str]:
    """For a project whose base needs some of them. It has a step that makes files, which bears out a header.

    First come the files that the change names. Then those that hold words which it adds to a file or takes from one,
    where a word that few of them hold counts most.
    """
    before, after = (diff.tree.texts(files, diff.changed.__contains__) for files in (diff.base_files, diff.tree.files))
    edited = set[str]().union(*(_words(before.get(path, b"")) ^ _words(after.get(path, b"")) for path in diff.changed))
    written = (path for path in ignored if not says_generated(path, _start_of(diff, path, HEADER_BYTES)))
    shared = {
        path: edited & _words(os.fsencode(f"{path} ") + _start_of(diff, path, MAX_SOURCE_BYTES)) for path in written
    }
    holders = Counter(word for words in shared.values() for word in words)
    nearness = {path: sum(1 / holders[word] for word in sorted(words)) for path, words in shared.items() if words}
    return sorted(nearness, key=lambda path: (path in old, -nearness[path], path))


def _words(data: bytes) -> set[str]:
    return set(words_in(text_of(data)))


def _links_to_outside_source(diff: Diff, result: RunResult) -> set[str]:
    """A commit holds such a link, and not the code behind it. Worktrees often link to installed packages."""
    root, found = diff.tree.root, set()
    for path in diff.changed:
        if (root / path).is_symlink() and not place_within(root, path):
            target = f"{os.path.realpath(root / path)}/"
            behind = [file for file in result.loaded or () if f"{file}/".startswith(target)]
            is_installed = any(_INSTALLED.search(each) for each in (f"/{path}/", *behind))
            if suffix(path) in SOURCE or (behind and not is_installed):
                found.add(path)
    return found


def _named_by_the_change(diff: Diff, ignored: Collection[str]) -> set[str]:
    """Data is read and not loaded, so only a new mention shows that it is used: of its name, folder or suffix."""

    def mentions(project: Project) -> Iterator[str]:
        for path in diff.changed & project.code.keys():
            lines = _EMBEDDED_IN_GO.findall(text_of(project.contents[path]))
            code = " ".join([project.code[path], "\n", *(f'"{word}"' for line in lines for word in line.split())])
            yield from (posixpath.basename(text.rstrip("/*")) for text in strings_in(code))
            yield from endings_in(code)

    def names_of(path: str) -> list[str]:
        if suffix(path) in SOURCE:
            return [posixpath.basename(path), stem(path) * (suffix(path) in READABLE)]
        return [*path.split("/")[-2:], stem(path), suffix(path)]

    new = set(mentions(diff.new)) - set(mentions(diff.old)) - {""} if ignored else set()
    return {path for path in ignored if not new.isdisjoint(names_of(path))}


def _is_named_in(project: Project, path: str) -> bool:
    word = re.compile(rf"\b{re.escape(stem(path))}\b")
    return any(map(word.search, project.code_naming([stem(path)]).values()))


def _is_built(diff: Diff, path: str, base_uses: bool) -> bool:
    """A binary file is, unless it lies among the tests' data."""
    if b"\0" in (header := _start_of(diff, path, HEADER_BYTES)):
        return not in_test_folder(path) or os.access(diff.tree.root / path, os.X_OK)
    return is_generated(path, header, diff.old, diff.new, base_uses)


def _start_of(diff: Diff, path: str, most: int) -> bytes:
    """Empty for a link that leads to no file."""
    if not (place := diff.tree.root / path).is_file():
        return b""
    with place.open("rb") as file:
        return file.read(most)
