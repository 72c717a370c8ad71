"""The files of a working tree and of its commits, with submodules spread out in place.

The working tree is what `git add -A` would commit. It is read through an index of our own, so the user's index is not
touched, and its `assume-unchanged` marks hide nothing.
"""

import contextlib
import os
import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from veridelta.app.host.build_folders import is_live_configuration
from veridelta.app.host.files import holds_any, in_tree, pieces_of, read_document
from veridelta.app.host.git import STATE_FOLDER, Repository, git, names_in
from veridelta.app.host.limits import MAX_SOURCE_BYTES
from veridelta.app.host.logs import own_logs
from veridelta.app.host.scratch import scratch_folder
from veridelta.app.host.snapshot import GITLINK, HASH_INTO_INDEX, Entry, entries_in, standing_for, tree_id
from veridelta.app.source.code import SOURCE, suffix
from veridelta.app.source.names import BY_PRODUCT

Files = Mapping[str, Entry]
SYMLINK = "120000"
COMMITS_KEPT = 4
_PLAIN_INDEX = [
    word for n in ("splitIndex", "fsmonitor", "ignoreStat", "sparseCheckout") for word in ("-c", f"core.{n}=false")
]
# Folders that a tool installs into or builds in, which count as ignored if git tracks nothing there.
_OF_A_TOOL = re.compile(
    r"(.*?/)?node_modules/|.*/(?=pyvenv\.cfg$|CMakeFiles/cmake\.check_cache$|meson-private/coredata\.dat$)"
    r"|(.*?/)?(CMakeFiles|meson-private)/"
)


class Worktree:
    def __init__(self, repository: Repository, leave_out: Callable[[str], bool] = lambda _: False) -> None:
        """Untracked files that `leave_out` picks count as ignored."""
        self.repository, self.root, self._leave_out = repository, repository.root, leave_out
        self.files: dict[str, Entry] = {}
        self.ignored: list[str] = []
        """Files, and folders with a final slash."""
        self.repositories: dict[str, Repository] = {}
        """This one and its submodules, by their folders with a final slash."""
        self.outside_sparse: set[str] = set()
        """The files that a sparse checkout leaves out."""
        self.absent: set[str] = set()
        """Those, and any other file that the index says to skip and that is not on disk."""
        self._logs = {in_tree(path, self.root) for path in own_logs() if suffix(path) not in SOURCE}
        self._commits: dict[str, Files] = {}
        self.read_at = time.time_ns()
        self.revision = self._add(repository, "")
        """The id of the tree of HEAD, if nothing differs from that commit."""

    def again(self) -> "Worktree":
        return Worktree(self.repository, self._leave_out)

    def at(self, commit: str) -> Files:
        if len(commit) < 40:  # A name, which may move.
            return self._listed(commit, "")
        files = self._commits.get(commit) or self._listed(commit, "")
        self._commits = dict([*self._commits.items(), (commit, files)][-COMMITS_KEPT:])
        return files

    def commits_within(self, commit: str | None) -> dict[str, str | None]:
        """For each repository here that `commit` holds, the commit that it is at. With `None`, each is as it is."""
        found: dict[str, str | None] = {"": commit}
        for prefix, repository in list(self.repositories.items())[1:]:
            outer = max((each for each in found if prefix.startswith(each)), key=len)
            inner = commit and self.repositories[outer].resolve(f"{found[outer]}:{prefix[len(outer) : -1]}")
            if not commit or (inner and repository.resolve(f"{inner}^{{commit}}")):
                found[prefix] = inner
        return found

    def uncommitted_in_submodules(self) -> dict[str, Entry | None]:
        """The files there that differ from the submodule's own HEAD, as that has them. No commit here holds them."""
        found: dict[str, Entry | None] = {}
        for prefix, repository in list(self.repositories.items())[1:]:
            committed = self._listed("HEAD", prefix) if repository.resolve("HEAD") else {}
            now = {path: entry for path, entry in self.files.items() if path.startswith(prefix)}
            found |= {path: committed.get(path) for path in differences(committed, now)}
        return found

    def _listed(self, commit: str, prefix: str) -> dict[str, Entry]:
        rows = names_in(git(self.repositories[prefix].root, "ls-tree", "-r", "-z", "--full-tree", commit))
        files: dict[str, Entry] = {}
        for facts, name in (row.split("\t", 1) for row in rows):
            mode, _, blob = facts.split()
            inner = self.repositories.get(f"{prefix}{name}/") if mode == GITLINK else None
            if inner and inner.tree_of(blob):
                files |= self._listed(blob, f"{prefix}{name}/")
            else:
                files[prefix + name] = Entry(mode, blob)
        return files

    @contextlib.contextmanager
    def places(self, files: Files, *, from_git: bool = False) -> Iterator[dict[str, Path]]:
        """Where any revision's files can be read. A submodule that is not checked out has no place.

        Git checks out those that are not on disk, so that they get the line endings and filters of those that are.
        """
        found: dict[str, Path] = {}
        stored: dict[str, dict[str, Entry]] = defaultdict(dict)
        for path, entry in ((path, entry) for path, entry in files.items() if entry.mode != GITLINK):
            if self.files.get(path) == entry and path not in self.absent and not from_git:
                found[path] = self.root / path
            else:
                home = max((prefix for prefix in self.repositories if path.startswith(prefix)), key=len)
                stored[home][path.removeprefix(home)] = entry
        with contextlib.ExitStack() as stack:
            for home, entries in stored.items():
                folder = stack.enter_context(_checked_out(self.repositories[home], entries))
                found |= {home + path: folder / path for path in entries}
            yield found

    def contents(self, files: Files) -> dict[str, bytes]:
        """A link's content is its target."""
        with self.places(files) as places:
            return {path: _content(places[path]) if path in places else b"" for path in files}

    def texts(self, files: Files, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        """As `contents`, without files that are too large to be written by hand."""
        with self.places({path: entry for path, entry in files.items() if wanted(path)}) as places:
            return {path: _content(file) for path, file in places.items() if file.lstat().st_size <= MAX_SOURCE_BYTES}

    def holding_any(self, files: Files, texts: Collection[bytes]) -> set[str]:
        """The files in which one of `texts` occurs. They may be of any size."""
        with self.places(files) as places:
            return {path for path, file in places.items() if holds_any(_pieces(file), texts)}

    def _add(self, repository: Repository, prefix: str) -> str:
        """Take in the files of one repository and of its submodules, and give the id of their tree."""
        self.repositories[prefix] = repository
        staged = git(repository.root, "ls-files", "-z", "--stage")
        tracked = entries_in(staged)
        sparse = _left_out_of_the_checkout(repository)
        self.absent |= (absent := {prefix + path for path in sparse})
        # Anyone can mark one file to be skipped, so the marks alone leave nothing out of a copy.
        if absent and git(repository.root, "config", "--bool", "core.sparseCheckout", ok=1).strip() == b"true":
            self.outside_sparse |= absent
        paths = (tracked.keys() - sparse) | self._untracked(repository, prefix, tracked)
        entries = _hashed(repository, staged, paths, sparse)
        for path, entry in entries.items():
            if entry.mode == GITLINK and (inner := Repository.at(repository.root / path)).objects:
                entries[path] = standing_for(inner, entry, self._add(inner, f"{prefix}{path}/"))
            else:
                self.files[prefix + path] = entry
        return tree_id(entries, repository)

    def _untracked(self, repository: Repository, prefix: str, tracked: Files) -> set[str]:
        """Those that count. The rest are noted as ignored."""
        run = partial(git, repository.root, "ls-files", "-z", "--others", "--exclude-standard")
        others = [*names_in(run()), *_in_the_place_of_submodules(repository, tracked)]
        of_tools = tuple({found[0] for path in others if (found := _OF_A_TOOL.match(path))})
        of_tools = tuple(folder for folder in of_tools if not any(path.startswith(folder) for path in tracked))
        own = {path for path in others if not path.startswith((*of_tools, f"{STATE_FOLDER}/"))}
        aside = {p for p in own if p.endswith("/") or BY_PRODUCT.search(p) or self._leave_out(prefix + p)}
        aside |= {path for path in own if is_live_configuration(repository.root / path)}
        ignored = (*names_in(run("--ignored", "--directory")), *of_tools, *aside)
        self.ignored += (prefix + path for path in ignored if prefix + path not in self._logs)
        return {path for path in own - aside if prefix + path not in self._logs}


def differences(before: Files, after: Files) -> set[str]:
    return {path for path, _ in before.items() ^ after.items()}


def _content(file: Path) -> bytes:
    return os.fsencode(file.readlink()) if file.is_symlink() else read_document(file)


def _pieces(file: Path) -> Iterable[bytes]:
    return [_content(file)] if file.is_symlink() else pieces_of(file)


def _left_out_of_the_checkout(repository: Repository) -> set[str]:
    rows = names_in(git(repository.root, "ls-files", "-z", "-t", "--cached"))
    return {row[2:] for row in rows if row[0] == "S" and not os.path.lexists(repository.root / row[2:])}


def _in_the_place_of_submodules(repository: Repository, tracked: Files) -> list[str]:
    """Git never looks into the folder of a submodule that is not checked out, but a check would."""
    submodules = (path for path, entry in tracked.items() if entry.mode == GITLINK)
    if not (absent := [f"{path}/" for path in submodules if not (repository.root / path / ".git").exists()]):
        return []
    with own_index(repository) as (run, _):
        return names_in(run("--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--", *absent))


def _hashed(repository: Repository, staged: bytes, paths: set[str], sparse: set[str]) -> dict[str, Entry]:
    real_folder = {
        folder: Path(os.path.realpath(repository.root / folder)) == repository.root.resolve() / folder
        for folder in set(map(os.path.dirname, paths))
    }
    there = {p for p in paths if real_folder[os.path.dirname(p)] and os.path.lexists(repository.root / p)}  # noqa: PTH120
    with own_index(repository) as (run, _):
        # The staged entries give the modes that a file system cannot show. They come without times, so all is hashed.
        run("update-index", "-z", "--index-info", given=staged)
        run(*HASH_INTO_INDEX, given=rows_of(sorted(there)))
        entries = entries_in(run("ls-files", "-z", "--stage"))
    return {path: entry for path, entry in entries.items() if path in there or path in sparse}


@contextlib.contextmanager
def _checked_out(repository: Repository, files: Files) -> Iterator[Path]:
    with own_index(repository) as (run, folder):
        rows = (f"{files[path].mode} {files[path].blob}\t{path}" for path in sorted(files))
        run("update-index", "-z", "--index-info", given=rows_of(rows))
        run("checkout-index", "--all", f"--prefix={folder}/files/")
        yield folder / "files"


@contextlib.contextmanager
def own_index(
    repository: Repository, variables: Mapping[str, str] | None = None
) -> Iterator[tuple[Callable[..., bytes], Path]]:
    """A way to run git with an index that starts empty, and the temporary folder that holds it."""
    with scratch_folder() as folder:
        environment = {"GIT_INDEX_FILE": f"{folder}/index", **(variables or {})}
        yield partial(git, repository.root, *_PLAIN_INDEX, environment=environment), folder


def rows_of(rows: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(row) + b"\0" for row in rows)
