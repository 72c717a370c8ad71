"""Whether a run opens, in the user's checkout, a file that its copy lacks or has in another version.

The kernel tells that a file was opened, in any language and by any path, but not by whom: it may have been an editor.
So a file counts as the run's only if two more runs open it too, and nobody does in a pause between those. The pause is
as long as the first two runs together, so a program that polls the file cannot hit both of them and miss the pause.
"""

import contextlib
import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from veridelta.app.execution import builds
from veridelta.app.execution.diff import Diff
from veridelta.app.execution.process import STOPPING
from veridelta.app.execution.spec import File, RunResult, RunSpec, Tree
from veridelta.app.host import inotify
from veridelta.app.host.files import clone_file, place_within
from veridelta.app.host.output import TICK_SECONDS
from veridelta.app.source.code import SOURCE, suffix
from veridelta.app.source.manifests import is_mixed
from veridelta.app.source.names import folders_above, in_test_folder, is_build_tool_config, is_runner_config
from veridelta.app.source.project import folder_of
from veridelta.delivery.wording import listed

SHORTEST_PAUSE_SECONDS = 2.0
NewCopy = Callable[[RunSpec], contextlib.AbstractContextManager[Callable[[], RunResult]]]
"""Makes a copy, and gives the function that runs the spec's command there."""
Places = Mapping[str, Path]


class CheckoutReads:
    def __init__(self, diff: Diff, new_copy: NewCopy, say: Callable[[str], None]) -> None:
        self._diff, self._new_copy, self._say, self._turns = diff, new_copy, say, _Turns()
        self._watches: dict[inotify.Watch, Places] = {}
        self._reading_events, self._cloning = threading.Lock(), _Turns()
        # Who opens a file need be found out only once.
        self._by_the_tests: set[str] = set()
        self._by_others: set[str] = set()

    def run(self, spec: RunSpec) -> RunResult:
        places, start = _places_for(self._diff, spec.tree) if spec.watch else {}, time.monotonic()
        with self._turns.beside_others():
            result, opened = self._watched(spec, places)
        # After a warning or a timeout, the run proves nothing as it is.
        if opened and not result.warnings and not result.process.timed_out:
            with self._turns.alone():
                if opened.isdisjoint(self._by_the_tests) and opened - self._by_others:
                    opened = self._opened_each_time(spec, {path: places[path] for path in opened}, start)
        reads = opened & self._by_the_tests
        return replace(result, checkout_reads=sorted(reads), unwatched=sorted(opened - reads))

    def clone(self, source: str, target: str) -> os.stat_result | None:
        """`clone_file` for a copy, which must not be taken for a read by a run that is being watched meanwhile."""
        with self._cloning.beside_others():
            path = source.removeprefix(f"{self._diff.tree.root}/") if self._watches else ""
            if not any(path in places for places in self._watches.values()):
                return clone_file(source, target)
            with self._reading_events, contextlib.ExitStack() as stack:
                for watch in self._watches:
                    stack.enter_context(watch.overlooking(path))
                return clone_file(source, target)

    def _watched(self, spec: RunSpec, places: Places) -> tuple[RunResult, set[str]]:
        """With the places that anyone may have opened while the command ran."""
        with self._new_copy(spec) as run, contextlib.ExitStack() as stack:
            if not places:
                return run(), set()
            with self._cloning.alone():  # A clone that is under way would not know of the watch.
                if watch := stack.enter_context(inotify.watching(places)):
                    self._watches[watch] = places
            if not watch:
                self._by_others.update(places)
                return run(), set(places)
            try:
                result = run()
            finally:
                with self._cloning.alone():
                    del self._watches[watch]
                    opened = watch.opened()
            return result, opened

    def _opened_each_time(self, spec: RunSpec, places: Places, start: float) -> set[str]:
        """Those that further runs open too. It notes which are the tests' doing, and which another program's."""
        self._say(f"Finding out whether the tests read {listed(sorted(places))} in your checkout")
        if not (opened := self._watched(spec, places)[1]):
            return opened
        places = {path: places[path] for path in opened}
        self._by_others |= self._opened_in_a_pause(places, max(time.monotonic() - start, SHORTEST_PAUSE_SECONDS))
        if opened - self._by_others:
            opened = self._watched(spec, places)[1]
            self._by_the_tests |= opened - self._by_others
        return opened

    def _opened_in_a_pause(self, places: Places, seconds: float) -> set[str]:
        end = time.monotonic() + seconds
        with inotify.watching(places) as watch:
            # A run may write in the checkout, as Cargo's builds do, and an editor then looks at what has changed.
            with tempfile.NamedTemporaryFile(dir=self._diff.workspace.state.folder(builds.FOLDER), buffering=0) as file:
                file.write(b"\n")
            while watch and watch.opened() != places.keys() and time.monotonic() < end:
                if STOPPING.wait(TICK_SECONDS):
                    raise KeyboardInterrupt
            return watch.opened() if watch else set(places)


def reads_warning(paths: Sequence[str]) -> str:
    return f"A copy read {listed(paths)} in your checkout, and not its own. Make that path relative."


def _is_a_setting(path: str) -> bool:
    """Tools look for such files above the packages that a copy shares with the checkout, so they are not watched."""
    return (is_mixed(path) or is_runner_config(path) or is_build_tool_config(path)) and not in_test_folder(path)


def _places_for(diff: Diff, tree: Tree) -> Places:
    root = diff.tree.root
    replaced = [path for path, file in tree.overlay.items() if not isinstance(file, File) and not _is_a_setting(path)]
    paths = {_nearest_in(root, path) for path in replaced}
    # An attempt to open a missing file is not seen, but a test that makes one likely opens its neighbours too.
    lacking = {folder_of(path) for path in replaced if path not in paths and suffix(path) not in SOURCE} - {""}
    paths |= {
        path
        for path in diff.tree.files
        if folder_of(path) in lacking and suffix(path) not in SOURCE and not _is_a_setting(path)
    }
    usable = [root / path for path in (*diff.ignored.installed, *diff.ignored.shared)]
    places = {path: place for path in paths if path and (place := place_within(root, path))}
    return {path: place for path, place in places.items() if not any(map(place.is_relative_to, usable))}


def _nearest_in(root: Path, path: str) -> str:
    """That the checkout lacks a file shows when its folder is listed."""
    return next((each for each in (path, *folders_above(path)) if os.path.exists(root / each)), "")  # noqa: PTH110


class _Turns:
    """Threads go side by side, except while one needs the checkout to be quiet."""

    def __init__(self) -> None:
        self._entrance, self._ended, self._running = threading.Lock(), threading.Condition(), 0

    @contextlib.contextmanager
    def beside_others(self) -> Iterator[None]:
        with self._entrance, self._ended:
            self._running += 1
        try:
            yield
        finally:
            with self._ended:
                self._running -= 1
                self._ended.notify_all()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        with self._entrance:
            with self._ended:
                self._ended.wait_for(lambda: not self._running)
            yield
