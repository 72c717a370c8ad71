"""The gate (GAT-1 to GAT-11). It passes a change only on two sound runs of the right trees."""

from typing import Literal, cast

from veridelta.core.canonical import in_order
from veridelta.core.shapes import Profile
from veridelta.core.validation import check_shape
from veridelta.delta.baselines import StoredRuns, compare_with_pick
from veridelta.delta.records import Damaged, Run, verified
from veridelta.delta.shapes import (
    BaselineRequest,
    ComparisonReport,
    Gate,
    GateReport,
    Policy,
    Staleness,
    Target,
    Trigger,
    Workspace,
)

EXIT_STATUS = {"pass": 0, "fail": 1, "inconclusive": 2}


def gate(
    runs: StoredRuns,
    current: str,
    *,
    target: Target,
    base_tree: str,
    workspace: Workspace,
    policy: Policy = "blocking",
    profile: Profile = "strict",
) -> GateReport:
    """Judge the run with the id `current` against a stored run of the commit `target["base_sha"]`."""
    run = verified(current, runs.get(current))
    request = BaselineRequest(mode="git-ref", commit=target["base_sha"], tree=base_tree)
    report = compare_with_pick(runs, run, request, profile, gating=True)
    return with_verdict(report, run, target, workspace, policy, profile)


def with_verdict(
    report: ComparisonReport, run: Run | Damaged, target: Target, workspace: Workspace, policy: Policy, profile: Profile
) -> GateReport:
    staleness = _staleness(run, workspace)
    triggered = triggers(report)
    unconvincing = profile == "strict" and isinstance(run, Run) and _unconvincing(run)
    decision = Gate(
        policy=policy,
        verdict=_verdict(judgeable(report, staleness), triggered, unconvincing),
        triggered=triggered,
        target=target,
        staleness=staleness,
        record_integrity="advisory",
    )
    return cast(GateReport, {**report, "gate": decision})


def exit_status(report: GateReport) -> int:
    """The exit status that the report's policy gives to its verdict."""
    check_shape("gate-report", report)
    return 0 if report["gate"]["policy"] == "report-only" else EXIT_STATUS[report["gate"]["verdict"]]


def triggers(report: ComparisonReport) -> list[Trigger]:
    if "transitions" not in report:
        return []
    transitions = report["transitions"]
    holding: dict[Trigger, object] = {
        "new_fail": transitions["new_fail"],
        "updated_fail": transitions["updated_fail"],
        "verification_surface_reduced": report["verification_surface"]["status"] == "reduced",
        "selector_subset": report["comparability"] == "subset",
        "verification_inconclusive": transitions.get("verification_inconclusive"),
    }
    return [trigger for trigger, holds in holding.items() if holds]


def judgeable(report: ComparisonReport, staleness: Staleness) -> bool:
    return staleness["match"] and report["comparability"] not in ("none", "partial")


def _verdict(judged: bool, triggered: list[Trigger], unconvincing: bool) -> Literal["pass", "fail", "inconclusive"]:
    if not judged:
        return "inconclusive"
    if set(triggered) - {"verification_inconclusive"}:
        return "fail"
    return "inconclusive" if triggered or unconvincing else "pass"


def _unconvincing(run: Run) -> bool:
    failed_unseen = run.completeness["child_exit_code"] != 0 and not run.red
    return failed_unseen or set(run.verdicts) <= {"skip", "not_run"}


def _staleness(run: Run | Damaged, workspace: Workspace) -> Staleness:
    tested = run.provenance["tree_digest"] if isinstance(run, Run) else run.claimed_tree
    submodules = workspace["submodules"]
    modified = any(module["worktree_tree"] not in (None, module["committed_tree"]) for module in submodules)
    return {
        "run_tree_digest": tested,
        "target_tree_digest": workspace["tree_digest"],
        "match": tested == workspace["tree_digest"] and not modified,
        "unverified_submodules": in_order(m["path"] for m in submodules if m["worktree_tree"] is None),
    }
