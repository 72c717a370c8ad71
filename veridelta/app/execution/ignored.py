"""What a working tree holds beside git's files, sorted by what a copy of the tree should do with it."""

import os
import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path

from veridelta.app.execution.virtualenvs import is_virtualenv
from veridelta.app.host.build_folders import MARKS_A_CONFIGURED_FOLDER, is_configuration
from veridelta.app.host.files import place_within
from veridelta.app.host.git import STATE_FOLDER, git, names_in
from veridelta.app.host.limits import MAX_COPIED_BYTES, MAX_COPIED_FILES
from veridelta.app.host.worktree import Worktree

SHARE_SETTING = "veridelta.share"
_CACHE = re.compile(
    rf"(^|/)({re.escape(STATE_FOLDER)}|__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|htmlcov"
    r"|\.nyc_output|\.gradle|\.coverage(\.[^/]*)?|[^/]*\.(py[co]|tsbuildinfo))(/|$)"
)


@dataclass
class IgnoredFiles:
    files: dict[str, tuple[int, int]] = field(default_factory=dict)
    """To copy, with their sizes and times."""
    folders: list[str] = field(default_factory=list)
    """To make, even if they are empty."""
    installed: list[str] = field(default_factory=list)
    """Virtual and Conda environments, and `node_modules`."""
    shared: list[str] = field(default_factory=list)
    """To link to, since the user asked for that."""
    too_large: list[str] = field(default_factory=list)
    """Copies lack them, since a test could write through a link."""
    configured: list[str] = field(default_factory=list)
    """Folders in which CMake or Meson builds. Copies lack their configuration."""


def ignored_in(tree: Worktree) -> IgnoredFiles:
    setting = names_in(git(tree.root, "config", "-z", "--get-all", SHARE_SETTING, ok=1))
    ignored, done, shared = IgnoredFiles(), "\0", {os.path.normpath(path) for path in setting}
    for path in sorted(tree.ignored):
        if path.startswith(done):  # Git may list a folder, and then what is in it.
            continue
        done, found = path if path.endswith("/") else "\0", IgnoredFiles()
        if _gather(tree.root, path.rstrip("/"), shared, found):
            ignored.files |= found.files
            ignored.folders += found.folders
            ignored.installed += found.installed
            ignored.shared += found.shared
        else:
            ignored.too_large.append(path.rstrip("/"))
        ignored.configured += found.configured
    return ignored


def is_small(folder: Path) -> bool:
    count = size = 0
    for parent, _, names in os.walk(folder):
        count, size = count + len(names), size + sum(os.lstat(f"{parent}/{name}").st_size for name in names)
        if count > MAX_COPIED_FILES or size > MAX_COPIED_BYTES:
            return False
    return True


def leads_outside(root: Path, path: str) -> bool:
    """Whether it is a link to a file or a folder elsewhere, which a copy takes in rather than lead to."""
    place = root / path
    return place.is_symlink() and not place_within(root, path) and (os.path.isfile(place) or os.path.isdir(place))  # noqa: PTH112, PTH113


def _gather(root: Path, start: str, shared: set[str], found: IgnoredFiles) -> bool:
    """False if it is too much to copy."""
    waiting, size = [start], 0
    while waiting and len(found.files) + len(found.folders) <= MAX_COPIED_FILES and size <= MAX_COPIED_BYTES:
        place = root / (path := waiting.pop())
        is_link = place.is_symlink() and not leads_outside(root, path)
        if _CACHE.search(path) or not (is_link or os.access(place, os.R_OK)):
            continue
        if place.name == ".git" and (place.is_symlink() or not place.is_dir()):
            continue  # It names a folder of the user's, to which git in a copy would write.
        if place.is_dir() and any(os.path.lexists(place / name) for name in MARKS_A_CONFIGURED_FOLDER):
            found.configured.append(path)
        elif place.name in MARKS_A_CONFIGURED_FOLDER:  # Git may ignore such files by name, and not their folder.
            found.configured.append(posixpath.dirname(path) or ".")
        if path in shared:
            found.shared.append(path)
        elif is_configuration(place):
            continue
        elif is_virtualenv(place) or (not is_link and _holds_packages(place)):
            found.installed.append(path)
        elif is_link or place.is_file():
            facts = place.lstat() if is_link else place.stat()
            found.files[path], size = (facts.st_size, facts.st_mtime_ns), size + facts.st_size
        elif place.name in (".tox", ".nox") and place.is_dir():  # The rest is logs and builds.
            waiting += (f"{path}/{entry.name}" for entry in place.iterdir() if is_virtualenv(entry))
        elif place.is_dir() and not _is_a_build_cache(place):
            found.folders.append(path)
            waiting += (f"{path}/{entry.name}" for entry in place.iterdir())
    return not waiting and size <= MAX_COPIED_BYTES


def _is_a_build_cache(place: Path) -> bool:
    """Maven and Cargo judge by times, and would take what they built from one tree for another's."""
    is_a_target = place.name == "target" and any(place.with_name(name).exists() for name in ("pom.xml", "Cargo.toml"))
    return is_a_target or (place / "CACHEDIR.TAG").exists()


def _holds_packages(place: Path) -> bool:
    return place.is_dir() and (place.name == "node_modules" or (place / "conda-meta").exists())
