"""Runs the user's command and holds back its output, which can always be passed on unchanged."""

import contextlib
import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NoReturn

STDOUT, STDERR = 1, 2
FORWARDED = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2)
FROM_THE_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
CHUNK_BYTES = 2**16
IN_MEMORY_BYTES = 2**23
TICK_SECONDS = 0.25
# A runner prints a dot for each test, and is slowed by having to wake a reader for each.
TRICKLE_BYTES, TRICKLE_SECONDS = 1024, 0.02
# A server that the command left running may hold its pipes open for ever.
DRAIN_SECONDS = 1


class HeldOutput:
    """Both streams, in the order in which they arrived."""

    def __init__(self) -> None:
        self._chunks: list[tuple[int, int]] = []
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, buffering=0)  # noqa: SIM115
        self.released = False

    def add(self, stream: int, chunk: bytes) -> None:
        if not self.released:
            with contextlib.suppress(OSError):
                if self._file.write(chunk) == len(chunk):
                    self._chunks.append((stream, len(chunk)))
                    return
            self.release()  # The disk is full, and the output matters more than the record.
        _write_all(stream, chunk)

    def release(self) -> None:
        if not self.released:
            self.released = True
            for stream, chunk in self._read():
                _write_all(stream, chunk)

    def size(self, stream: int) -> int:
        return sum(length for each, length in self._chunks if each == stream)

    def whole(self, stream: int) -> bytes:
        return b"".join(chunk for each, chunk in self._read() if each == stream)

    def shortened(self, stream: int, limit: int) -> str:
        """The start and the end. Cuts fall between lines, so that no secret is left half recognisable."""
        if (size := self.size(stream)) <= limit:
            return self.whole(stream).decode(errors="replace")
        start, end = bytearray(), bytearray()
        for each, chunk in self._read():
            if each == stream:
                start += chunk[: limit // 2 - len(start)]
                end = (end + chunk)[-(limit // 2) :]
        start, end = start[: start.rfind(b"\n") + 1], end.partition(b"\n")[2]
        return (start + b"[%d bytes left out]\n" % (size - len(start) - len(end)) + end).decode(errors="replace")

    def _read(self) -> Iterator[tuple[int, bytes]]:
        self._file.seek(0)
        return ((stream, self._file.read(length)) for stream, length in self._chunks)


def _write_all(stream: int, data: bytes) -> None:
    with contextlib.suppress(BrokenPipeError), open(stream, "wb", closefd=False) as file:
        file.write(data)


def run_child(
    command: Sequence[str],
    environment: Mapping[str, str],
    output: HeldOutput,
    started: Callable[[], None],
    tick: Callable[[], None],
) -> int:
    """The exit status, which is negative for a signal. Raises `OSError` only if the command cannot start."""
    # Inherited descriptors stay open, for make's job server among others.
    child = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, close_fds=False)
    with child, _signals_forwarded(child), selectors.DefaultSelector() as selector:
        assert child.stdout and child.stderr
        selector.register(child.stdout, selectors.EVENT_READ, STDOUT)
        selector.register(child.stderr, selectors.EVENT_READ, STDERR)
        started()
        give_up_at = float("inf")
        while selector.get_map() and time.monotonic() < give_up_at:
            for key, _ in selector.select(TICK_SECONDS):
                if chunk := os.read(key.fd, CHUNK_BYTES):
                    output.add(key.data, chunk)
                    if len(chunk) < TRICKLE_BYTES and not chunk.endswith(b"\n"):
                        time.sleep(TRICKLE_SECONDS)
                else:
                    selector.unregister(key.fileobj)
            if child.poll() is not None:
                give_up_at = min(give_up_at, time.monotonic() + DRAIN_SECONDS)
            tick()
        return child.wait()


@contextlib.contextmanager
def _signals_forwarded(child: subprocess.Popen[bytes]) -> Iterator[None]:
    def forward(number: int, _: object) -> None:
        # The terminal has already sent it to the child, and a second one would cut its clean-up short.
        if not (number in FROM_THE_KEYBOARD and _in_the_foreground()):
            child.send_signal(number)

    earlier = {number: signal.signal(number, forward) for number in FORWARDED}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _in_the_foreground() -> bool:
    with contextlib.suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:  # noqa: PTH123
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def end_as(status: int) -> NoReturn:
    """End this process as the child ended: with its status, or by its signal."""
    if status < 0:
        with contextlib.suppress(OSError):  # SIGKILL has no handler to reset.
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    raise SystemExit(as_exit_status(status))


def as_exit_status(status: int) -> int:
    return 128 - status if status < 0 else status


def become(command: Sequence[str]) -> NoReturn:
    """Replace this process with the command, as if it had been typed alone."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvp(command[0], list(command))
