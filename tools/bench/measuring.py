"""Timing two things in turn, so that a busy machine slows both alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 7
VERIDELTA = (sys.executable, "-m", "veridelta")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_kib: int = 0
    processor_seconds: float = 0


@dataclass(frozen=True)
class Figure:
    what: str
    ratio: float
    at_most: float
    measured: str


def of_command(command: Sequence[str], folder: Path, *, status: int = 0, given: Path | None = None) -> Cost:
    start = time.perf_counter()
    with (given or Path(os.devnull)).open("rb") as stdin:
        child = subprocess.Popen(command, cwd=folder, stdin=stdin, stdout=subprocess.DEVNULL)
    _, wait_status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(wait_status)
    if child.returncode != status:
        raise RuntimeError(f"{command} exited with {child.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss, usage.ru_utime + usage.ru_stime)


def of_call(call: Callable[[], object]) -> Cost:
    start = time.perf_counter()
    call()
    return Cost(time.perf_counter() - start)


def in_turn(ours: Callable[[], Cost], baseline: Callable[[], Cost], rounds: int = ROUNDS) -> list[tuple[Cost, Cost]]:
    """Pairs of costs, after one round that warms the caches."""
    return [(ours(), baseline()) for _ in range(rounds + 1)][1:]


def time_figure(what: str, pairs: list[tuple[Cost, Cost]], at_most: float) -> Figure:
    return _figure(what, [(ours.seconds, base.seconds) for ours, base in pairs], at_most, "{:.3f} s")


def processor_figure(what: str, pairs: list[tuple[Cost, Cost]], at_most: float) -> Figure:
    return _figure(
        what, [(ours.processor_seconds, base.processor_seconds) for ours, base in pairs], at_most, "{:.2f} s"
    )


def memory_figure(what: str, pairs: list[tuple[Cost, Cost]], at_most: float) -> Figure:
    return _figure(what, [(ours.peak_kib / 1024, base.peak_kib / 1024) for ours, base in pairs], at_most, "{:.0f} MiB")


def _figure(what: str, pairs: list[tuple[float, float]], at_most: float, unit: str) -> Figure:
    ours, baseline = (unit.format(statistics.median(side)) for side in zip(*pairs, strict=True))
    return Figure(what, statistics.median(a / b for a, b in pairs), at_most, f"{ours} against {baseline}")


def missed(figures: Iterable[Figure]) -> int:
    """Print each figure as it comes, and count those that miss their target."""
    misses = 0
    for figure in figures:
        misses += figure.ratio > figure.at_most
        target = f"{'MISSES' if figure.ratio > figure.at_most else 'at most'} {figure.at_most}"
        print(f"{figure.what}: {figure.ratio:.2f} ({target}; {figure.measured})", flush=True)
    return misses
