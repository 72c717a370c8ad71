"""Runs a check within limits of time and output. Whatever it started ends with it."""

import contextlib
import os
import re
import select
import selectors
import shlex
import signal
import subprocess
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, Protocol

from veridelta.app.host.errors import Inconclusive
from veridelta.app.host.files import place_within
from veridelta.app.host.limits import MAX_CHECK_OUTPUT_BYTES, MAX_RAW_OUTPUT_BYTES
from veridelta.app.host.output import CHUNK_BYTES, STDERR, STDOUT, TICK_SECONDS, HeldOutput, as_exit_status
from veridelta.app.host.scratch import full_disk

# Every descendant inherits it, so one that left the process group can still be found.
MARK = "_VERIDELTA_CHECK"
TAIL_CHUNKS = 64
# Runners print a dot for each test, and waking for each one costs both sides more than the dot does.
TRICKLE_BYTES, GATHERING_MILLISECONDS = 1024, 30
# An interrupt reaches only the main thread. This passes it on to the others.
STOPPING = threading.Event()
# It reads the check's process group, and waits. Its pipe closes when this process ends, even by SIGKILL.
_GUARD = """
if read -r group; then read -r _; kill -s KILL -- "-$group"; fi
for file in $(grep -lsF -- "$0" /proc/[0-9]*/environ); do folder=${file%/*}; kill -s KILL "${folder##*/}"; done
"""


class ProcessResult(NamedTuple):
    status: int
    milliseconds: int
    timed_out: bool


class CannotRun(Inconclusive):
    """Why a command did not start."""

    def __init__(self, kind: Literal["denied", "unavailable"], notes: str) -> None:
        super().__init__(notes)
        self.members: dict[str, Any] = {"obstacle": kind, "notes": notes}


class Watcher(Protocol):
    """Shows a running command to a person. It asks for the count of finished tests only when it needs it."""

    def update(self, tests_done: Callable[[], int]) -> None: ...

    def finish(self, tests_done: Callable[[], int]) -> None: ...


class CheckOutput(HeldOutput):
    """The start of the output, and its end once `close` was called. It is never passed on."""

    def __init__(self) -> None:
        super().__init__()
        self._room = MAX_CHECK_OUTPUT_BYTES
        self._tails: dict[int, deque[bytes]] = {}

    def add(self, stream: int, chunk: bytes) -> None:
        self._room -= len(chunk)
        if self._room >= 0:
            super().add(stream, chunk)
        else:
            self._tails.setdefault(stream, deque(maxlen=TAIL_CHUNKS)).append(chunk)

    def close(self) -> None:
        for stream, tail in self._tails.items():
            cut = len(tail) == TAIL_CHUNKS
            whole = b"".join(tail)
            super().add(stream, b"\n[output left out]\n" + whole.partition(b"\n")[2] if cut else whole)

    def text(self) -> str:
        return "".join(self.shortened(stream, MAX_RAW_OUTPUT_BYTES) for stream in (STDOUT, STDERR))

    def release(self) -> None:
        raise full_disk()


def without_colour(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def inside(root: Path, path: str) -> Path:
    """Where `path` really is, which must be in the repository, whatever links lead there."""
    if place := place_within(root, path):
        return place
    raise CannotRun("denied", f"{path} is a link that leads out of the repository.")


def folder_inside(root: Path, path: str) -> Path:
    if not (place := inside(root, path)).is_dir():
        raise CannotRun("unavailable", f"There is no folder {path} to run it in.")
    return place


def start(
    words: Sequence[str],
    cwd: Path,
    variables: Mapping[str, str],
    seconds: float,
    output: CheckOutput,
    watcher: Watcher | None = None,
    tests_done: Callable[[], int] = lambda: 0,
) -> ProcessResult:
    tick = partial(watcher.update, tests_done) if watcher else lambda: None
    try:
        ended = _run_bounded(words, cwd, {**variables, "PWD": str(cwd)}, seconds, output, tick)
    except (FileNotFoundError, NotADirectoryError):
        hint = " No shell reads it, so give each word by itself." if " " in words[0] else ""
        raise CannotRun(
            "unavailable", f"{shlex.quote(words[0])} was not found. Install it, or put it on PATH.{hint}"
        ) from None
    except ValueError:
        raise CannotRun("unavailable", "The command holds a character that no program can be given.") from None
    except OSError as error:
        if error.filename is None:
            raise
        raise CannotRun("unavailable", f"{shlex.quote(words[0])}: {error.strerror}.") from None
    if watcher:
        watcher.finish(tests_done)
    return ended


def _run_bounded(
    command: Sequence[str],
    cwd: Path,
    environment: Mapping[str, str],
    seconds: float,
    output: CheckOutput,
    tick: Callable[[], None],
) -> ProcessResult:
    """Raises `OSError` if the command cannot start."""
    if STOPPING.is_set():
        raise KeyboardInterrupt
    start, mark = time.monotonic(), f"{MARK}_{uuid.uuid4().hex}"
    with (
        _guarded(mark) as guard,
        _started(command, cwd, {**environment, mark: "1"}) as child,
        selectors.DefaultSelector() as selector,
    ):
        assert child.stdout and child.stderr
        selector.register(child.stdout, selectors.EVENT_READ, STDOUT)
        selector.register(child.stderr, selectors.EVENT_READ, STDERR)
        try:
            guard.write(b"%d\n" % child.pid)
            timed_out = not _ends_by(start + seconds, child, selector, output, tick)
        finally:
            _end_all(child.pid, mark)
        drained_by = time.monotonic() + 1
        while _read(selector, output, 0) and time.monotonic() < drained_by:
            continue
    output.close()
    return ProcessResult(as_exit_status(child.returncode), round((time.monotonic() - start) * 1000), timed_out)


def _started(command: Sequence[str], cwd: Path, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    return subprocess.Popen(
        command, cwd=cwd, env=environment, stdin=nothing, stdout=pipe, stderr=pipe, start_new_session=True
    )


def _ends_by(
    deadline: float,
    child: subprocess.Popen[bytes],
    selector: selectors.BaseSelector,
    output: CheckOutput,
    tick: Callable[[], None],
) -> bool:
    while child.poll() is None and (left := deadline - time.monotonic()) > 0:
        if STOPPING.is_set():
            raise KeyboardInterrupt
        tick()
        if not selector.get_map():
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(min(left, TICK_SECONDS))
        elif 0 < _read(selector, output, min(left, TICK_SECONDS)) < TRICKLE_BYTES:
            _let_output_gather(selector)
    return child.poll() is not None


def _read(selector: selectors.BaseSelector, output: CheckOutput, seconds: float) -> int:
    """How many bytes came."""
    size = 0
    for key, _ in selector.select(seconds):
        if chunk := os.read(key.fd, CHUNK_BYTES):
            output.add(key.data, chunk)
            size += len(chunk)
        else:
            selector.unregister(key.fileobj)
    return size


def _let_output_gather(selector: selectors.BaseSelector) -> None:
    """A pipe that closes ends the pause, so that the pause is no part of the command's time."""
    closing = select.poll()
    for key in selector.get_map().values():
        closing.register(key.fd, select.POLLHUP)
    closing.poll(GATHERING_MILLISECONDS)


@contextlib.contextmanager
def _guarded(mark: str) -> Iterator[IO[bytes]]:
    """Gives the pipe to a guard, which starts before the check, so that no moment is unguarded."""
    words, nothing = ["/bin/sh", "-c", _GUARD, mark], subprocess.DEVNULL
    with subprocess.Popen(
        words, bufsize=0, stdin=subprocess.PIPE, stdout=nothing, stderr=nothing, start_new_session=True
    ) as guard:
        assert guard.stdin
        try:
            yield guard.stdin
        finally:
            guard.kill()


def _end_all(group: int, mark: str) -> None:
    for process in (-group, *_descendants(group, mark)):
        with contextlib.suppress(OSError):
            os.kill(process, signal.SIGKILL)


def _descendants(first: int, mark: str) -> set[int]:
    """Empty where there is no /proc."""
    parents, found = {}, set()
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            _, parent, _, session = (folder / "stat").read_bytes().rpartition(b")")[2].split()[:4]
            parents[int(folder.name)] = int(parent)
            if int(session) == first or mark.encode() in (folder / "environ").read_bytes():
                found.add(int(folder.name))
    while children := {process for process, parent in parents.items() if parent in found} - found:
        found |= children
    return found
