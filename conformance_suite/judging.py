"""Decides whether an answer is the one wanted, and says how it is not."""

import difflib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field

from conformance_suite.answers import Answer, Effects, Fault, Output, Refused

DIFF_LINES = 40
CONTEXT_CHARACTERS = 30
LONGEST_EXCESS_LAID_OUT = 2**16
GIVEN_UP = "the driver fails on nearly every request"


@dataclass(frozen=True)
class Problem:
    summary: str
    details: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Failure:
    case: str
    requirements: list[str]
    problem: Problem
    rerun: list[str]
    """The arguments that select the case again."""
    expected: bool = False


@dataclass
class Tally:
    """How one role has done so far."""

    goldens: int = 0
    generated: int = 0
    failures: list[Failure] = field(default_factory=list)
    passed: dict[str, list[str]] = field(default_factory=dict)
    """The requirements of each case that passed."""
    given_up: bool = False
    broken: Fault | None = None
    """Why the driver can be asked nothing more."""


Progress = Callable[[str, int, int], None]
"""Takes what is running, and how many of how many are done."""


def judge(wanted: Answer, got: Answer | Fault) -> Problem | None:
    match wanted, got:
        case _, Fault() as fault:
            return driver_fault(fault)
        case Output(right), Output(given) as output:
            return _other_effects(wanted.effects, output.effects) if right == given else _difference(right, given)
        case Refused(code, at), Refused() as refusal if code == refusal.code and at in (None, refusal.pointer):
            return _other_effects(wanted.effects, refusal.effects)
    return Problem(f"wanted {_described(wanted)}, got {_described(got)}", _said(got))


def driver_fault(fault: Fault) -> Problem:
    return Problem(f"got {fault.what}", [f"stderr: {line}" for line in fault.stderr.splitlines()[-10:]])


def _other_effects(wanted: Effects, got: Effects) -> Problem | None:
    def state(effects: Effects, path: str) -> str:
        return (
            "unchanged" if path not in effects else "removed" if effects[path] is None else ascii(effects[path])[:300]
        )

    paths = sorted(path for path in wanted | got if wanted.get(path, ...) != got.get(path, ...))
    details = [f"{path}: wanted {state(wanted, path)}, got {state(got, path)}" for path in paths[:DIFF_LINES]]
    return Problem("right answer, wrong changes to the folder", details) if paths else None


def _described(answer: Answer | Fault) -> str:
    if not isinstance(answer, Refused):
        return "a result"
    return f"the refusal {answer.code[:80]}" + ("" if answer.pointer is None else f" at {answer.pointer[:200]!r}")


def _said(answer: Answer | Fault) -> list[str]:
    if isinstance(answer, Output):
        return [f"result: {answer.text[:200]}"]
    return [f"message: {answer.message[:400]}"] if isinstance(answer, Refused) and answer.message else []


def _difference(wanted: str, got: str) -> Problem:
    if len(got) > 4 * len(wanted) + LONGEST_EXCESS_LAID_OUT:  # Indenting it could take gigabytes.
        return Problem(f"the result has {len(got)} characters, and not {len(wanted)}", _first_difference(wanted, got))
    try:
        right, given = _laid_out(wanted), _laid_out(got)
    except (ValueError, RecursionError):
        return Problem("the result is not JSON", _first_difference(wanted, got))
    if right == given:
        return Problem("right value, wrong bytes", _first_difference(wanted, got))
    # The diff takes quadratic time, and a driver decides the length.
    diff = list(difflib.unified_diff(right, given[: 2 * len(right) + DIFF_LINES], "wanted", "got", n=2, lineterm=""))
    shown = [line[:200] for line in diff[:DIFF_LINES]]
    return Problem("wrong value", shown + ["..."] * (len(diff) > DIFF_LINES))


def _laid_out(text: str) -> list[str]:
    """The value that a text holds, in one spelling, a member to a line."""

    def number(spelling: str) -> float:
        double = float(spelling)
        return int(double) if double.is_integer() and abs(double) < 1e16 else double

    value = json.loads(text, parse_int=number, parse_float=number)
    return json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False).split("\n")


def _first_difference(wanted: str, got: str) -> list[str]:
    shared = len(os.path.commonprefix([wanted, got]))  # noqa: RUF071
    start, end = max(0, shared - CONTEXT_CHARACTERS), shared + CONTEXT_CHARACTERS
    return [
        f"from character {start} (the first difference is at {shared}):",
        f"wanted {wanted[start:end]!a}",
        f"got    {got[start:end]!a}",
    ]
