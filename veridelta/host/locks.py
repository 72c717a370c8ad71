"""One writer at a time."""

import contextlib
import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from veridelta.host.errors import CannotTell

STALE_SECONDS = 10
PATIENCE_SECONDS = 60
POLL_SECONDS = 0.01


@contextlib.contextmanager
def held(folder: Path) -> Iterator[None]:
    """Hold the kernel's lock on a folder, which ends with the process however that ends. Raises `BlockingIOError`."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """As `held`, but it waits its turn."""
    with contextlib.ExitStack() as stack:
        for _ in _attempts(folder):
            with contextlib.suppress(BlockingIOError):
                stack.enter_context(held(folder))
                break
        yield


@contextlib.contextmanager
def store_lock(folder: Path) -> Iterator[None]:
    """Hold `lock/` (STO-9). The kernel's lock around it keeps two of us from both taking over a stale one."""
    lock = folder / "lock"
    with exclusive(folder):
        for _ in _attempts(lock):
            with contextlib.suppress(FileExistsError):
                lock.mkdir()
                break
            with contextlib.suppress(FileNotFoundError):
                if abs(time.time() - lock.stat().st_mtime) > STALE_SECONDS:
                    shutil.rmtree(lock)
        try:
            yield
        finally:
            shutil.rmtree(lock, ignore_errors=True)


def _attempts(what: Path) -> Iterator[None]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        yield
        time.sleep(POLL_SECONDS)
    raise CannotTell(f"{what}: another process has held the lock for {PATIENCE_SECONDS} s")
