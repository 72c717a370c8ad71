"""A copy of a project in which tests can run. It owns what it can write to.

The only links to the user's folders are those that the project itself has, and those in `shared`. Folders are made
first and links last, so that nothing is ever written through a link.
"""

import contextlib
import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from veridelta.app.execution.diff import Diff
from veridelta.app.execution.environment import with_real_root
from veridelta.app.execution.ignored import leads_outside
from veridelta.app.execution.spec import File, Tree
from veridelta.app.execution.virtualenvs import add_layer, is_virtualenv
from veridelta.app.host.build_folders import is_live_configuration
from veridelta.app.host.files import clone_file
from veridelta.app.host.limits import MAX_ENV_FILE_BYTES
from veridelta.app.host.secrets import is_env_file
from veridelta.app.host.snapshot import GITLINK, Entry
from veridelta.app.host.worktree import SYMLINK, Files

EXECUTABLE = "100755"
# Tools write these, and must not do so in the user's folder.
_NODE_CACHES = (".cache", ".vite", ".vite-temp")
_HOLDS_PACKAGES = re.compile(r"node_modules|\.bin|\.pnpm|@.*")
Clone = Callable[[str, str], os.stat_result | None]


def files_of(diff: Diff, tree: Tree) -> dict[str, File | Entry]:
    """What git would hold of a copy of `tree`."""
    under: Files = diff.tree.at(tree.commit) if tree.commit else diff.tree.files
    files: dict[str, File | Entry] = dict(under)
    for path, file in tree.overlay.items():
        if isinstance(file, File) and not file.mode:
            files[path] = File(file.data, EXECUTABLE if path in under and under[path].mode == EXECUTABLE else "100644")
        elif file:
            files[path] = file
        else:
            files.pop(path, None)
    for path in diff.tree.outside_sparse:
        files.pop(path, None)
    return files


class Checkout:
    def __init__(self, diff: Diff, folder: Path, clone: Clone = clone_file) -> None:
        self._diff, self._clone, self.origin = diff, clone, diff.tree.root
        self.root = folder / (self.origin.name or "root")
        self.files: dict[str, File | Entry] = {}
        self.shared: list[str] = []
        """The user's folders that it links to, from the root."""
        self.touched: list[str] = []
        """The working tree's files that were written to between its reading and this copy."""
        self._moved = {str(self.origin): str(self.root)}
        self._links: dict[str, str] = {}

    def fill(self, tree: Tree, written_at: int, own_packages: Collection[str]) -> None:
        """Files that are not the working tree's get the time `written_at`. Other packages than its own are shared."""
        ignored, self.files = self._diff.ignored, files_of(self._diff, tree)
        extra = ignored.files.keys() - tree.overlay.keys() - self.files.keys()
        installed, shared = (
            [p for p in paths if p not in tree.overlay] for paths in (ignored.installed, ignored.shared)
        )
        self._make_folders([*self.files, *extra, *installed, *shared], ignored.folders)
        self._add_files(tree, written_at)
        self._remove_tracked_configuration()
        for path in installed:
            self._add_installed(path, is_own=path in own_packages)
        for path in shared:
            self._share(path)
        for path in extra:
            self._add_ignored(path)
        for path, target in self._links.items():
            with contextlib.suppress(FileExistsError, NotADirectoryError, FileNotFoundError):
                (self.root / path).symlink_to(target)

    def add_layer(self, environment: Path, place: Path) -> Path:
        """The copy's layer over a virtual environment. It is made at `place`, unless there is one already."""
        if (real := os.path.realpath(environment)) not in self._moved:
            add_layer(environment, place)
            self._moved[real] = str(place)
        self._moved[str(environment)] = self._moved[real]
        # A layer lacks the packages, so a path to one of their files, as in LD_LIBRARY_PATH, stays as it is.
        self._moved |= {path: path for path in (f"{environment}/lib", f"{environment}/lib64")}
        return Path(self._moved[real])

    def repointed(self, text: str) -> str:
        """`text` with its absolute paths into the project, or into a layered environment, leading into the copy."""
        text = with_real_root(text, self.origin)
        places = "|".join(map(re.escape, sorted(self._moved, key=len, reverse=True)))
        start, end = rf"(?<![\w.-])({places})", r"(?![^/:\s'\"])"
        # A path such as `$PWD/../env` only passes through the project, and a copy has no such neighbour.
        direct = re.sub(rf"{start}(/[^:;,=\s'\"]*)?/\.\.{end}", lambda found: os.path.realpath(found[0]), text)
        return re.sub(start + end, lambda found: self._moved[found[1]], direct)

    def _make_folders(self, files: Iterable[str], folders: Iterable[str]) -> None:
        self.root.mkdir(parents=True)
        for folder in {*folders, *(path.rpartition("/")[0] for path in files)}:
            # One revision may have a file where another has a folder. Then the folder wins.
            if ".." not in folder.split("/"):
                (self.root / folder).mkdir(parents=True, exist_ok=True)

    def _add_files(self, tree: Tree, written_at: int) -> None:
        worktree, stored = self._diff.tree, {}
        origin, root = f"{self.origin}/", f"{self.root}/"
        for path, file in self.files.items():
            if ".." in path and ".." in path.split("/"):
                continue
            if file.mode == GITLINK:
                (self.root / path).mkdir(exist_ok=True)
            elif isinstance(file, File):
                self._write(path, file, written_at)
            elif file.mode == SYMLINK or worktree.files.get(path) != file or path in worktree.absent:
                stored[path] = file
            elif not self._cloned_as_of(worktree.read_at, origin + path, root + path):
                if tree.commit:  # The user may edit or switch the checkout during hours of runs.
                    (self.root / path).unlink(missing_ok=True)
                    stored[path] = file
                else:
                    self.touched.append(path)
        # An overlay's file may be the working tree's, which git does not hold yet.
        self._add_stored({p: stored[p] for p in stored.keys() & tree.overlay.keys()}, written_at, from_git=False)
        self._add_stored(
            {p: stored[p] for p in stored.keys() - tree.overlay.keys()}, written_at, from_git=bool(tree.commit)
        )

    def _remove_tracked_configuration(self) -> None:
        """`cmake .` overwrites a project's own Makefile with one that builds in the checkout, wherever it is run."""
        for path in (path for path in self.files if ".." not in path.split("/")):
            if is_live_configuration(self.origin / path) and (place := self.root / path).is_file():
                text = os.fsdecode(place.read_bytes())
                if self.repointed(text) != text:
                    place.unlink()

    def _cloned_as_of(self, time: int, source: str, place: str) -> bool:
        """Whether the source had not been written to since then."""
        try:
            facts = self._clone(source, place)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return False
        return facts is None or facts.st_ctime_ns < time

    def _add_stored(self, files: Mapping[str, Entry], written_at: int, *, from_git: bool) -> None:
        with self._diff.tree.places(files, from_git=from_git) as places:
            for path, place in places.items():
                if self._copy(path, place):
                    os.utime(self.root / path, ns=(written_at, written_at))

    def _write(self, path: str, file: File, written_at: int) -> None:
        if file.mode == SYMLINK:
            self._link(path, os.fsdecode(file.data))
        elif not (place := self.root / path).exists():
            place.write_bytes(file.data)
            place.chmod(0o755 if file.mode == EXECUTABLE else 0o644)
            os.utime(place, ns=(written_at, written_at))

    def _copy(self, path: str, source: Path) -> bool:
        """Whether it was a plain file."""
        if source.is_symlink():
            self._link(path, str(source.readlink()))
            return False
        return source.is_file() and self._clone(str(source), f"{self.root}/{path}") is not None

    def _link(self, path: str, target: str) -> None:
        whole = Path(os.path.normpath((self.origin / path).parent / target))
        stays_inside = whole.is_relative_to(self.origin) and not Path(target).is_absolute()
        self._links[path] = target if stays_inside else self.repointed(str(whole))

    def _add_ignored(self, path: str) -> None:
        source, place = self.origin / path, self.root / path
        is_copied = self._copy(path, source.resolve() if leads_outside(self.origin, path) else source)
        if is_copied and is_env_file(path) and place.stat().st_size <= MAX_ENV_FILE_BYTES:
            # Like variables, its settings may name the project's folder.
            text = os.fsdecode(place.read_bytes())
            if (repointed := self.repointed(text)) != text:
                place.unlink()
                place.write_bytes(os.fsencode(repointed))
                shutil.copystat(source, place)

    def _add_installed(self, path: str, *, is_own: bool) -> None:
        source = self.origin / path
        if os.path.lexists(self.root / path):
            return
        if is_virtualenv(source):
            if (layer := self.add_layer(source, self.root / path)) != self.root / path:
                self._links[path] = str(layer)
        elif source.name != "node_modules":
            self._share(path)
        else:
            self._add_packages(path, is_own=is_own)
            self.shared += [] if is_own else [path]

    def _add_packages(self, path: str, *, is_own: bool) -> None:
        """A workspace is a link within `node_modules`, which has to lead to the copy's own package."""
        (self.root / path).mkdir()
        for entry in os.scandir(self.origin / path):
            inner = f"{path}/{entry.name}"
            if not entry.is_dir(follow_symlinks=False):
                self._copy(inner, self.origin / inner)
            elif entry.name in _NODE_CACHES and path.endswith("node_modules"):
                continue
            elif is_own or _HOLDS_PACKAGES.fullmatch(entry.name):
                self._add_packages(inner, is_own=is_own)
            else:
                self._links[inner] = entry.path

    def _share(self, path: str) -> None:
        self._links[path] = self._moved[f"{self.origin}/{path}"] = f"{self.origin}/{path}"
        self.shared.append(path)
