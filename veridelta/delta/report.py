"""The comparison report (CMP-25 to CMP-28, CMP-30) and its portable part."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any, Literal, cast, get_args

from veridelta.core.canonical import in_order
from veridelta.core.refusal import Refusal
from veridelta.core.shapes import Profile
from veridelta.core.validation import check_shape
from veridelta.delta.comparability import Rules, level_of
from veridelta.delta.records import Damaged, Run, read_run
from veridelta.delta.shapes import (
    Baseline,
    ComparabilityDetail,
    ComparisonReport,
    CurrentRun,
    GateReport,
    NearMiss,
    Reason,
)
from veridelta.delta.surface import sorted_events, surface_of
from veridelta.delta.transitions import degraded_capabilities, outcome_of, transitions_of

DETERMINED = {"baseline-missing", "stream-mismatch", "instrument-changed", "selector-relation-unknown"}
NOT_PORTABLE = {"anchors", "budget_exceeded_for_safety", "masking_applied"}
ANCHORED_LISTS = ("new_fail", "still_fail_unchanged", "updated_fail", "verification_inconclusive")
# The anchor of a test that stopped counting, which no list or event of the protocol names.
STOPPED_ANCHOR = "no_longer_checked"


def compare(baseline: bytes | str, current: bytes | str, *, profile: Profile = "strict") -> ComparisonReport:
    """What changed between two run records. Raises `Refusal` if either is not valid."""
    return compare_named(_read_as("baseline", baseline), _read_as("current", current), profile)


def _read_as(side: str, text: bytes | str) -> Run:
    try:
        return read_run(text)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"the {side} record: {refusal.message}", refusal.pointer) from None


def portable(report: ComparisonReport | GateReport) -> dict[str, Any]:
    """The part of a comparison or gate report that every implementation gives alike."""
    check_shape("gate-report" if "gate" in report else "comparison-report", report)
    part: dict[str, Any] = {name: member for name, member in report.items() if name not in NOT_PORTABLE}
    if baseline := report["baseline"]:
        part["baseline"] = {name: member for name, member in baseline.items() if name != "selection_reason"}
    return part


def is_strict(profile: Profile) -> bool:
    # A misspelt profile must not quietly mean the laxer one.
    if profile not in get_args(Profile):
        raise ValueError(f"the profile is 'strict' or 'plain', not {profile!r}")
    return profile == "strict"


def compare_named(
    baseline: Run | Damaged, current: Run | Damaged, profile: Profile, *, gating: bool = False
) -> ComparisonReport:
    """Compare two runs that the caller chose (CMP-31)."""
    strict = is_strict(profile)
    if isinstance(current, Damaged):
        return unbelieved(current)
    if isinstance(baseline, Damaged):
        return abstention(current, baseline.reason)
    named = Baseline(run_id=baseline.id, mode="explicit-run-id", selection_reason="caller-specified-run-id")
    return comparison(baseline, current, named, Rules(strict, same_environment=strict and gating))


def comparison(baseline: Run, current: Run, picked: Baseline, rules: Rules) -> ComparisonReport:
    level = level_of(baseline, current, rules)
    if level.reason:
        report = abstention(current, level.reason)
        report["baseline"] = picked
        if level.events:
            report["verification_surface"] = {"status": "changed", "events": sorted_events(level.events)}
        return report
    transitions = transitions_of(baseline, current, level)
    surface, stopped = surface_of(baseline, current, level, rules)
    lists = cast(Mapping[str, list[Any]], transitions)
    summary = _current(current, with_red=level.name == "partial")
    return {
        "schema_version": "veridelta/1",
        "outcome_verdict": outcome_of(level.name, transitions),
        "comparability": level.name,
        "baseline": picked,
        "current": summary,
        "observation_coverage": {"baseline": _coverage(baseline), "current": _coverage(current)},
        "verification_surface": surface,
        "transitions": transitions,
        "failure_evidence": {
            "composition_id": current.composition,
            "degraded_capabilities": degraded_capabilities(current),
        },
        "trust": {"record_integrity": "advisory"},
        "anchors": _anchors(baseline.id, {"out_of_scope": lists.get("out_of_scope", []), STOPPED_ANCHOR: stopped})
        | _anchors(current.id, {name: lists.get(name, []) for name in ANCHORED_LISTS})
        | _own_anchors(summary),
    }


def abstention(current: Run, reason: Reason, near_miss: NearMiss | None = None) -> ComparisonReport:
    """The report of level `none`, which speaks of the current run alone."""
    detail = ComparabilityDetail(reason=reason, kind=kind_of(reason))
    if near_miss:
        detail["near_miss"] = near_miss
    summary = _current(current, with_red=True)
    return _uncompared(detail, summary, _coverage(current), current.composition, degraded_capabilities(current))


def unbelieved(current: Damaged) -> ComparisonReport:
    detail = ComparabilityDetail(reason="record-integrity-failed", kind="failed")
    return _uncompared(detail, {"run_id": current.id, "complete": False, "child_exit_code": -1}, "0/0", "", [])


def kind_of(reason: Reason) -> Literal["determined", "failed"]:
    return "determined" if reason in DETERMINED else "failed"


def test_ids(items: Iterable[Any]) -> list[str]:
    """The ids in a transition list, whose items are ids or objects."""
    return [item if isinstance(item, str) else item["test_id"] for item in items]


def _uncompared(
    detail: ComparabilityDetail, current: CurrentRun, coverage: str, composition: str, degraded: list[str]
) -> ComparisonReport:
    return {
        "schema_version": "veridelta/1",
        "outcome_verdict": "inconclusive",
        "comparability": "none",
        "comparability_detail": detail,
        "baseline": None,
        "current": current,
        "observation_coverage": {"current": coverage},
        "failure_evidence": {"composition_id": composition, "degraded_capabilities": degraded},
        "trust": {"record_integrity": "advisory"},
        "anchors": _own_anchors(current),
    }


def _current(run: Run, *, with_red: bool) -> CurrentRun:
    summary = CurrentRun(run_id=run.id, complete=run.complete, child_exit_code=run.completeness["child_exit_code"])
    if with_red:
        summary["red"] = in_order(run.red)
    if not run.complete:
        summary["completeness_status"] = run.completeness["status"]
    return summary


def _coverage(run: Run) -> str:
    total = len(run.verdicts)
    return f"{total - run.verdicts.count('not_run')}/{total}"


def _own_anchors(current: CurrentRun) -> dict[str, str]:
    run = current["run_id"]
    return _anchors(run, {"red": current.get("red", [])}) | {"raw": f"veridelta show {run[:16]} --raw"}


def _anchors(run: str, lists: Mapping[str, list[Any]]) -> dict[str, str]:
    return {
        f"{name}:{test}": f"veridelta show {run[:16]} --test {shlex.quote(test)}"
        for name, items in lists.items()
        for test in test_ids(items)
    }
