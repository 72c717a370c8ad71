"""Whether a run in a copy tested that copy's code, and left what it shares as it was."""

import filecmp
import os
import shlex
import time
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from veridelta.app.execution.checkout import Checkout
from veridelta.app.execution.diff import Diff
from veridelta.app.execution.ignored import SHARE_SETTING
from veridelta.app.source.code import NATIVE, SOURCE, stem, suffix
from veridelta.app.source.generated import EXTENSIONS
from veridelta.delivery.wording import listed

INSTALL = "Install the project with `pip install -e .`, or name a `prepare` command, as with --prepare."
BUILD = "Name a `prepare` command that builds it, with --prepare or in a contract."
REBUILD = "Build it again, or name a `prepare` command that does, with --prepare or in a contract."
UNTRACED = "Python did not show which files it loaded. Run it without -I, -E or -S, and keep PYTHONPATH."
CLOCK_SLACK_NS = 2 * 10**9


def warnings_about(
    diff: Diff,
    checkout: Checkout,
    usable: tuple[str, ...],
    loaded: set[str],
    opened: list[str],
    ignored: Collection[str],
) -> Iterator[str]:
    """If a copy tests other code than its own, every revision seems to behave alike. `usable` are real folders."""
    outside, origin = sorted(path for path in loaded if path.startswith("/")), f"{checkout.origin.resolve()}/"
    if strays := [p.removeprefix(origin) for p in outside if p.startswith(origin) and not p.startswith(usable)]:
        yield f"A copy loaded {listed(strays)} from your checkout, and not its own. {INSTALL}"
    elif opened:
        yield f"A copy used {listed(opened)} in your checkout, by an absolute path. Make that path relative."
    elif twins := list(_installed_twins(diff, checkout, outside, loaded)):
        yield f"A copy loaded an installed {listed(twins)}, which differs from its own. {INSTALL}"
    if stale := sorted(
        {*_older_than_their_source(diff, loaded.intersection(ignored)), *_built_elsewhere(diff, outside)}
    ):
        yield f"{listed(stale)} was not built from this source. {REBUILD}"
    if unseen := sorted(path for path in diff.tree.outside_sparse if path in diff.changed and suffix(path) in SOURCE):
        yield f"The change edits {listed(unseen)}, outside your sparse checkout. Add it with `git sparse-checkout add`."
    if checkout.touched and (edits := diff.edits_in(diff.tree.again())):
        yield f"Files were edited while the tests ran: {listed(edits)}."


def left_out_note(diff: Diff) -> str:
    """For a run that failed. Empty if its copy lacked nothing."""
    if not (folders := diff.ignored.too_large):
        return ""
    remedy = f"run `git config --add {SHARE_SETTING} {shlex.quote(folders[0])}`"
    return f"The copy lacks {listed(folders)}, which is too large to copy. To share it with the tests, {remedy}."


def unconfigured_note(diff: Diff) -> str:
    """For a run with no tests. Empty if the checkout has no such folder."""
    if not (folders := diff.ignored.configured):
        return ""
    lacks = f"A copy lacks the configuration of {min(folders, key=len)}/, since that names your checkout."
    return f"{lacks} The check's `prepare`, or --prepare, must configure it before it builds."


def changed_since(start: int, linked: Iterable[Path], site_folders: Iterable[Path]) -> list[str]:
    """What was written to since that time: anywhere in a linked folder, and where Python's installers write."""
    now = time.time_ns()

    def is_newer(path: str | Path) -> bool:
        # Another link to a file changes its inode's time alone, and an archive may have given it any other.
        facts = os.lstat(path) if os.path.lexists(path) else None
        return facts is None or (start <= facts.st_mtime_ns <= now and start <= facts.st_ctime_ns)

    def changed_in(folder: str, names: Iterable[str]) -> list[str]:
        found = [path for name in names if is_newer(path := f"{folder}/{name}")]
        cache = Path(folder, "__pycache__")  # Importing a module is no change to it.
        return found or [folder] * (is_newer(os.path.realpath(folder)) and not (cache.exists() and is_newer(cache)))

    changed = []
    for top in linked:
        changed += [str(top)] * (not top.is_dir() and is_newer(top))
        for folder, _, names in os.walk(top):
            changed += [] if folder.endswith("/__pycache__") else changed_in(folder, names)
    for site in site_folders:
        entries = (each for each in site.glob("*") if each.suffix in (".dist-info", ".egg-info") or each.is_file())
        changed += changed_in(str(site), (each.name for each in entries))
    return sorted(set(changed))


def _installed_twins(diff: Diff, checkout: Checkout, outside: list[str], loaded: set[str]) -> Iterator[str]:
    for path in outside:
        _, found, module = max(
            (path.rpartition(mark) for mark in ("-packages/", "/node_modules/")), key=lambda p: len(p[0])
        )
        if found == "-packages/":
            homes = [root + module for root in diff.new.import_roots]
        else:
            packages = ((f"{name}/", package.folder) for name, package in diff.new.packages.items())
            homes = [folder + module.removeprefix(start) for start, folder in packages if module.startswith(start)]
        for own in homes if found else []:
            if own in diff.tree.files or own in diff.base_files:
                is_same = (
                    (checkout.root / own).is_file()
                    and Path(path).is_file()
                    and filecmp.cmp(checkout.root / own, path, False)
                )
                # A tool may depend on a release of the very project, while the tests load the copy's.
                if not is_same and own not in loaded:
                    yield own


def _older_than_their_source(diff: Diff, used: set[str]) -> Iterator[str]:
    for path in (path for path in used if path.endswith(EXTENSIONS)):
        sources = (p for p in diff.tree.files if stem(p) == stem(path) and suffix(p) in NATIVE)
        newest = max(((diff.tree.root / source).lstat().st_mtime_ns for source in sources), default=0)
        if newest > diff.ignored.files[path][1] + CLOCK_SLACK_NS:
            yield path


def _built_elsewhere(diff: Diff, outside: list[str]) -> Iterator[str]:
    """Meson and scikit-build keep an editable install's extensions outside the tree."""
    edited = {stem(path).lstrip("_") for path in diff.changed if suffix(path) in NATIVE}
    return (Path(path).name for path in outside if path.endswith(EXTENSIONS) and stem(path).lstrip("_") in edited)
