"""One driver process. Whatever it does, the suite does not block, swell or leave it running."""

import contextlib
import os
import queue
import signal
import subprocess
import threading
import time
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple, Protocol, cast

from conformance_suite.answers import Fault
from conformance_suite.limits import MAX_REPLY_BYTES
from conformance_suite.termination import LOOK_EVERY_SECONDS, unwind_if_terminated

REPLIES_READ_AHEAD = 4
STDERR_KEPT = 2000
EXIT_GRACE_SECONDS = 3.0
CHUNK_BYTES = 2**16
SWEEPS = 100


class BadEnding(NamedTuple):
    requirement: str
    problem: str


STAYED = BadEnding("DRV-5", f"the driver was still running {EXIT_GRACE_SECONDS:g} s after its input ended")
LEFT_A_PROCESS = BadEnding("DRV-6", "the driver left a process behind")


class Driver(Protocol):
    def send(self, data: bytes) -> None: ...
    def receive(self, timeout: float) -> bytes | Fault: ...
    def fail(self, what: str) -> Fault: ...
    def stop(self, *, politely: bool = False) -> BadEnding | None: ...


class DriverProcess:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        # Every descendant inherits it, so one that left the process group can still be found.
        self._mark = f"_VERIDELTA_DRIVER_{uuid.uuid4().hex}"
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env={**os.environ, **environment, self._mark: "1"},
            start_new_session=True,
        )
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._lines: queue.Queue[bytes] = queue.Queue(REPLIES_READ_AHEAD)
        self._stderr = b""
        self._stopped = False
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._write, self._read, self._listen)]
        for thread in self._threads:
            thread.start()

    def send(self, data: bytes) -> None:
        self._requests.put(data)

    def receive(self, timeout: float) -> bytes | Fault:
        """The next line. After a fault the process is gone."""
        if (line := self._next_line(time.monotonic() + timeout)) is None:
            if self._process.poll() is None:
                return self.fail(f"no answer in {timeout:g} s (is each reply ended with a newline and flushed?)")
            line = b""  # It has exited, and a child of its holds the pipe open.
        if len(line) > MAX_REPLY_BYTES:
            return self.fail(f"a line longer than {MAX_REPLY_BYTES // 2**20} MiB")
        if line.endswith(b"\n"):
            return line
        return self.fail(f"no answer: {self._ending()}")

    def fail(self, what: str) -> Fault:
        self.stop()
        return Fault(what, self._stderr.decode(errors="replace"))

    def stop(self, *, politely: bool = False) -> BadEnding | None:
        """End the process and all that it started. Politely, it may first finish, and what did not is told."""
        if self._stopped:
            return None
        self._stopped = True
        self._requests.put(None)
        lingering = self._lingering() if politely else None
        self._kill_all()
        with contextlib.suppress(queue.Empty):
            while True:
                self._lines.get_nowait()
        self._threads[2].join(EXIT_GRACE_SECONDS)
        return lingering

    def _next_line(self, deadline: float) -> bytes | None:
        while True:
            unwind_if_terminated()
            try:
                return self._lines.get(timeout=LOOK_EVERY_SECONDS)
            except queue.Empty:
                if time.monotonic() >= deadline:
                    return None

    def _lingering(self) -> BadEnding | None:
        try:
            self._process.wait(EXIT_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return STAYED
        # A helper may end only on seeing its parent gone.
        deadline = time.monotonic() + EXIT_GRACE_SECONDS
        while self._marked():
            if time.monotonic() >= deadline:
                return LEFT_A_PROCESS
            time.sleep(LOOK_EVERY_SECONDS)
        return None

    def _kill_all(self) -> None:
        doomed = [-self._process.pid, *self._marked()]
        for _ in range(SWEEPS):  # One of them may have started another meanwhile.
            for process in doomed:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.kill(process, signal.SIGKILL)
            self._process.wait()
            if not (doomed := self._marked()):
                return

    def _marked(self) -> list[int]:
        """Empty where there is no /proc."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if self._mark.encode() in (folder / "environ").read_bytes():
                    found.append(int(folder.name))
        return found

    def _ending(self) -> str:
        try:
            status = self._process.wait(EXIT_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "the driver closed its standard output"
        return f"the driver was killed by signal {-status}" if status < 0 else f"the driver exited with status {status}"

    def _write(self) -> None:
        with contextlib.suppress(OSError), cast(IO[bytes], self._process.stdin) as stdin:
            for data in iter(self._requests.get, None):
                stdin.write(data)
                stdin.flush()

    def _read(self) -> None:
        with cast(IO[bytes], self._process.stdout) as stdout:
            while True:
                line = stdout.readline(MAX_REPLY_BYTES + 1)
                if not self._stopped:
                    self._lines.put(line)
                if not line.endswith(b"\n"):
                    return

    def _listen(self) -> None:
        with cast(IO[bytes], self._process.stderr) as stderr:
            while chunk := os.read(stderr.fileno(), CHUNK_BYTES):
                self._stderr = (self._stderr + chunk)[-STDERR_KEPT:]
