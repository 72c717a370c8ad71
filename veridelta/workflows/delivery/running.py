"""Starts a check's command, and turns how it ended into evidence."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from veridelta.delivery.evidence import is_flaky, runs_of
from veridelta.delivery.shapes import CheckRun, Evidence
from veridelta.host.bounded import CheckOutput, Ended, run_bounded
from veridelta.host.child import STDERR, STDOUT
from veridelta.host.limits import MAX_RAW_OUTPUT_BYTES
from veridelta.host.places import place_within

T = TypeVar("T")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Obstacle(Exception):
    """Why a check did not run."""

    def __init__(self, kind: Literal["denied", "unavailable"], notes: str) -> None:
        super().__init__(notes)
        self.members: dict[str, Any] = {"obstacle": kind, "notes": notes}


def inside(root: Path, path: str) -> Path:
    """Where `path` really is, which must be in the repository, whatever links lead there."""
    if place := place_within(root, path):
        return place
    raise Obstacle("denied", f"{path} is a link that leads out of the repository.")


def folder_inside(root: Path, path: str) -> Path:
    if not (place := inside(root, path)).is_dir():
        raise Obstacle("unavailable", f"There is no folder {path} to run it in.")
    return place


def start(words: Sequence[str], cwd: Path, variables: Mapping[str, str], seconds: float, output: CheckOutput) -> Ended:
    try:
        return run_bounded(words, cwd, {**variables, "PWD": str(cwd)}, seconds, output)
    except (FileNotFoundError, NotADirectoryError):
        hint = " No shell reads it, so give each word by itself." if " " in words[0] else ""
        raise Obstacle(
            "unavailable", f"{shlex.quote(words[0])} was not found. Install it, or put it on PATH.{hint}"
        ) from None
    except ValueError:
        raise Obstacle("unavailable", "The command holds a character that no program can be given.") from None
    except OSError as error:
        if error.filename is None:
            raise
        raise Obstacle("unavailable", f"{shlex.quote(words[0])}: {error.strerror}.") from None


def text_of(output: CheckOutput) -> str:
    return "".join(output.shortened(stream, MAX_RAW_OUTPUT_BYTES) for stream in (STDOUT, STDERR))


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def check_run(words: Sequence[str], ended: Ended, text: str) -> CheckRun:
    """Its tail is the whole text, since sealing cuts it only after it has taken the secrets out."""
    return {
        "cmd": list(words),
        "exit": ended.status,
        "ms": ended.milliseconds,
        "timedOut": ended.timed_out,
        "out_tail": text,
        "failing": [],
    }


def with_reruns(run: Callable[[], T], failed: Callable[[T], bool], reruns: int) -> list[T]:
    runs = [run()]
    while len(runs) <= reruns and failed(runs[-1]):
        runs.append(run())
    return runs


def timeout_note(run: CheckRun, seconds: float) -> str:
    return f"It was ended at its time limit of {seconds:g} s." * run["timedOut"]


def shows_a_failure(record: Evidence) -> bool:
    return record["result"] == "failed" or is_flaky(runs_of(record))


def superseded_by(records: Iterable[Evidence]) -> set[str]:
    return {name for record in records for name in record.get("supersedes", [])}
