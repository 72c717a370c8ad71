"""From what was seen of a run to its record (REC-8 to REC-14). Nothing is hashed before it is redacted."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, TypeVar, cast

from veridelta.core.canonical import digest, in_order
from veridelta.core.limits import MAX_EVIDENCE_CHARACTERS
from veridelta.core.redaction import Redactor, without_secret_arguments
from veridelta.delta.adapters import in_table_order
from veridelta.delta.records import RED
from veridelta.delta.shapes import (
    Annex,
    Capture,
    CompletenessStatus,
    Finding,
    Observation,
    Problem,
    RaisedError,
    RunRecord,
    TestResult,
)

T = TypeVar("T")

CRASHES = {"failed-outside-tests", "unreadable-report", "unexplained-exit"}
SIGNAL_STATUSES = range(129, 193)
VALUE_MEMBERS = ("message", "expected", "actual")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}")


def seal(capture: Capture) -> RunRecord:
    """The record of a captured run."""
    seen = _redacted_capture(capture)
    root = seen["repo"]["worktree"] + "/"
    results = dict(_with_unique_ids(seen["results"], root))
    tests = in_order(results)
    problems = _problems(seen)
    module_errors = Counter(seen["module_errors"])
    return {
        "schema_version": "veridelta/1",
        "repo": seen["repo"],
        "invocation": seen["invocation"],
        "instrument": {
            "adapter": seen["adapter"],
            "adapter_version": seen["adapter_version"],
            "composition_id": seen["composition_id"],
            "config_digest": digest(seen["settings"]),
            "capabilities": seen["capabilities"],
        },
        "environment": {
            "runner": seen["runner"],
            "runner_version": seen["runner_version"],
            "runtime": seen["runtime"],
            "os": seen["os"],
            "env_fingerprint": digest(seen["variables"]),
        },
        "provenance": seen["provenance"],
        "surface": {
            "inventory_digest": digest(tests),
            "test_sources": seen["test_sources"],
            "config_sources": seen["config_sources"],
            "suppressed": [test for test in tests if results[test]["verdict"] in ("skip", "xfail")],
        },
        "completeness": {
            "status": _status(problems),
            "child_exit_code": seen["exit_status"],
            "module_errors": [{"rel": file, "count": module_errors[file]} for file in in_order(module_errors)],
        },
        "observations": [_observation(test, results[test], root) for test in tests],
        "recording": {
            "recorder": seen["recorder"],
            "recorded_at_ms": seen["recorded_at_ms"],
            "durations_us": {test: r["duration_us"] for test, r in results.items() if "duration_us" in r},
            "raw_stdout": seen["raw_stdout"],
            "raw_stderr": seen["raw_stderr"],
            "capture_reason": " ".join(problems) or "complete",
            "unhandled_errors": 0,
        },
    }


def _redacted_capture(capture: Capture) -> Capture:
    command, arguments = without_secret_arguments(capture["invocation"]["command"])
    redact = cache(Redactor([*capture["secrets"], *arguments]))  # Each file's name comes once for each of its tests.

    def strings(value: Any) -> Any:
        if isinstance(value, str):
            return redact(value)
        if isinstance(value, list):
            return [strings(item) for item in value]
        if isinstance(value, dict):
            return {name: member if name == "verdict" else strings(member) for name, member in value.items()}
        return value

    def names(members: Mapping[str, T]) -> dict[str, T]:
        return {redact(name): members[name] for name in in_order(members)}

    special = {
        "provenance": capture["provenance"],
        "problems": capture["problems"],
        "invocation": {
            "command": strings(command),
            "selector": strings(capture["invocation"]["selector"]),
        },
        "capabilities": names(capture["capabilities"]),
        "test_sources": names(capture["test_sources"]),
        "config_sources": names(capture["config_sources"]),
        "settings": {name: redact(value) for name, value in names(capture["settings"]).items()},
        "variables": {name: redact(value) for name, value in names(capture["variables"]).items()},
    }
    return cast(Capture, {name: strings(value) for name, value in capture.items() if name not in special} | special)


def _with_unique_ids(results: list[TestResult], root: str) -> Iterator[tuple[str, TestResult]]:
    taken: set[str] = set()
    tried: Counter[str] = Counter()
    for result in results:
        test = plain = _steady(result["test_id"], root) or "."
        while test in taken:
            tried[plain] += 1
            test = f"{plain} #{tried[plain] + 1}"
        taken.add(test)
        yield test, result


def _steady(text: str, root: str) -> str:
    if len(root) > len("//") and root in text:
        text = re.sub(r"(?<![A-Za-z0-9._-])" + re.escape(root), "", text)
    return _ADDRESS.sub(" at 0x", text)


def _bounded(text: str) -> str:
    return text if len(text) <= MAX_EVIDENCE_CHARACTERS else f"{text[:MAX_EVIDENCE_CHARACTERS]}… {digest(text)}"


def _errors(errors: list[RaisedError], root: str) -> list[RaisedError]:
    def tidied(error: Mapping[str, Any]) -> Any:
        return {name: _bounded(_steady(v, root)) if name in VALUE_MEMBERS else v for name, v in error.items()}

    return [tidied(error) for error in errors]


def _observation(test: str, result: TestResult, root: str) -> Observation:
    observation = Observation(test_id=test, verdict=result["verdict"])
    if "suppression" in result:
        observation["suppression"] = result["suppression"]
    if "source_ref" in result:
        observation["source_ref"] = result["source_ref"]
    if result["verdict"] in RED or result.get("attempts"):
        observation["finding"] = _finding(result, root)
    return observation


def _finding(result: TestResult, root: str) -> Finding:
    annex = Annex(
        frames=result.get("frames", []),
        console=[{"type": each["type"], "content": _bounded(each["content"])} for each in result.get("console", [])],
        location_line=result["source_ref"]["line"] if "source_ref" in result else None,
    )
    if attempts := result.get("attempts"):
        annex["attempts"] = [{**attempt, "errors": _errors(attempt["errors"], root)} for attempt in attempts]
    errors = _errors(result.get("errors", []), root) if result["verdict"] in RED else annex["attempts"][-1]["errors"]
    structure = [{name: v for name, v in error.items() if name not in VALUE_MEMBERS} for error in errors]
    return {
        "evidence_digest": digest({"errors": errors}),
        "structural_fingerprint": digest(structure),
        "evidence": {"errors": errors},
        "context_digest": digest(annex["console"]),
        "annex": annex,
    }


def _problems(capture: Capture) -> list[Problem]:
    verdicts = {result["verdict"] for result in capture["results"]}
    holding: dict[Problem, object] = {
        "no-tests": not verdicts,
        "failed-outside-tests": capture["module_errors"],
        "cut-short": capture["exit_status"] in SIGNAL_STATUSES,
        "tests-not-run": "not_run" in verdicts,
        "tree-changed": capture["edited_during_run"],
    }
    problems = [*capture["problems"], *(problem for problem, holds in holding.items() if holds)]
    if capture["exit_status"] != 0 and not verdicts & RED and not problems:
        return ["unexplained-exit"]
    return in_table_order(problems)


def _status(problems: list[Problem]) -> CompletenessStatus:
    return "crashed" if CRASHES.intersection(problems) else "partial" if problems else "complete"
