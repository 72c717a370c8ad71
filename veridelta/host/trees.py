"""The files of a working tree and of its commits, with submodules spread out in place.

The working tree is what `git add -A` would commit. It is read through an index of our own, so the user's index is not
touched, and its `assume-unchanged` marks hide nothing.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from veridelta.host.errors import CannotTell
from veridelta.host.git import STATE_FOLDER, Repository, git
from veridelta.host.limits import MAX_SOURCE_BYTES
from veridelta.host.scratch import scratch_folder
from veridelta.host.snapshot import GITLINK, Entry, entries_in, tree_id
from veridelta.host.sources import BY_PRODUCT

Files = Mapping[str, Entry]
SYMLINK = "120000"
_PLAIN_INDEX = [
    word for n in ("splitIndex", "fsmonitor", "ignoreStat", "sparseCheckout") for word in ("-c", f"core.{n}=false")
]
_INSTALLED = re.compile(r"(.*?/)?node_modules/|.*/(?=pyvenv\.cfg$)")


class Worktree:
    def __init__(self, repository: Repository, leave_out: Callable[[str], bool] = lambda _: False) -> None:
        """Untracked files that `leave_out` picks count as ignored."""
        self.repository, self.root, self._leave_out = repository, repository.root, leave_out
        self.files: dict[str, Entry] = {}
        self.ignored: list[str] = []
        """Files, and folders with a final slash."""
        self._inner: dict[str, Repository] = {}
        self._sparse: set[str] = set()
        self._add(repository, "")
        self.revision = tree_id(dict(sorted(self.files.items(), key=lambda i: os.fsencode(i[0]))), repository)

    def again(self) -> "Worktree":
        return Worktree(self.repository, self._leave_out)

    def at(self, commit: str, prefix: str = "") -> dict[str, Entry]:
        listing = os.fsdecode(git(self._inner[prefix].root, "ls-tree", "-r", "-z", "--full-tree", commit))
        files: dict[str, Entry] = {}
        for facts, name in (row.split("\t", 1) for row in listing.split("\0")[:-1]):
            mode, _, blob = facts.split()
            inner = self._inner.get(f"{prefix}{name}/") if mode == GITLINK else None
            if inner and inner.tree_of(blob):
                files |= self.at(blob, f"{prefix}{name}/")
            else:
                files[prefix + name] = Entry(mode, blob)
        return files

    def is_on_disk(self, path: str, entry: Entry) -> bool:
        return self.files.get(path) == entry and path not in self._sparse

    def contents(self, files: Files) -> dict[str, bytes]:
        """Of any revision's files. A link's content is its target."""
        found, stored = {}, {}
        for path, entry in files.items():
            if entry.mode == GITLINK:
                found[path] = b""
            elif not self.is_on_disk(path, entry):
                stored[path] = entry.blob
            else:
                file = self.root / path
                found[path] = os.fsencode(file.readlink()) if file.is_symlink() else file.read_bytes()
        homes = {path: max((p for p in self._inner if path.startswith(p)), key=len) for path in stored}
        for home in set(homes.values()):
            paths = [path for path in stored if homes[path] == home]
            found |= zip(paths, _blobs(self._inner[home].root, [stored[path] for path in paths]), strict=True)
        return found

    def texts(self, files: Files, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        """As `contents`, without files that are too large to be written by hand."""

        def is_small(path: str, entry: Entry) -> bool:
            return not self.is_on_disk(path, entry) or (self.root / path).lstat().st_size <= MAX_SOURCE_BYTES

        return self.contents({path: entry for path, entry in files.items() if wanted(path) and is_small(path, entry)})

    def _add(self, repository: Repository, prefix: str) -> None:
        self._inner[prefix] = repository
        run = partial(git, repository.root)
        tagged = _names(run("ls-files", "-z", "-t", "--cached"))
        tracked = {row[2:] for row in tagged}
        sparse = {row[2:] for row in tagged if row[0] == "S" and not os.path.lexists(repository.root / row[2:])}
        others = _names(run("ls-files", "-z", "--others", "--exclude-standard"))
        installed = tuple({found[0] for path in others if (found := _INSTALLED.match(path))})
        installed = tuple(folder for folder in installed if not any(path.startswith(folder) for path in tracked))
        own = [path for path in others if not path.startswith((*installed, f"{STATE_FOLDER}/"))]
        aside = {p for p in own if p.endswith("/") or BY_PRODUCT.search(p) or self._leave_out(prefix + p)}
        ignored = _names(run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
        self.ignored += (prefix + path for path in (*ignored, *installed, *aside))
        self._sparse |= {prefix + path for path in sparse}
        for path, entry in _hashed(repository, (tracked - sparse) | (set(own) - aside), sparse).items():
            if entry.mode == GITLINK and (inner := Repository.at(repository.root / path)).objects:
                self._add(inner, f"{prefix}{path}/")
            else:
                self.files[prefix + path] = entry


def differences(before: Files, after: Files) -> set[str]:
    return {path for path, _ in before.items() ^ after.items()}


def _names(listing: bytes) -> list[str]:
    return os.fsdecode(listing).split("\0")[:-1]


def _lines(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in sorted(paths))


def _hashed(repository: Repository, paths: set[str], sparse: set[str]) -> dict[str, Entry]:
    staged = git(repository.root, "ls-files", "-z", "--stage")
    real_folder = {
        folder: Path(os.path.realpath(repository.root / folder)) == repository.root.resolve() / folder
        for folder in map(os.path.dirname, paths)
    }
    there = {p for p in paths if real_folder[os.path.dirname(p)] and os.path.lexists(repository.root / p)}  # noqa: PTH120
    with scratch_folder() as folder:
        run = partial(git, repository.root, *_PLAIN_INDEX, environment={"GIT_INDEX_FILE": f"{folder}/index"})
        # The staged entries give the modes that a file system cannot show. They come without times, so all is hashed.
        run("update-index", "-z", "--index-info", given=staged)
        run("update-index", "-z", "--add", "--remove", "--replace", "--info-only", "--stdin", given=_lines(there))
        entries = entries_in(run("ls-files", "-z", "--stage"))
    return {path: entry for path, entry in entries.items() if path in there or path in sparse}


def _blobs(root: Path, names: list[str]) -> list[bytes]:
    data, at, blobs = git(root, "cat-file", "--batch", given="\n".join(names).encode() + b"\n"), 0, []
    for name in names:
        start = data.index(b"\n", at) + 1
        if not (size := data[at:start].split()[-1]).isdigit():
            raise CannotTell(f"{root}: git lacks the object {name}; fetch the base with its files")
        blobs.append(data[start : start + int(size)])
        at = start + int(size) + 1
    return blobs
