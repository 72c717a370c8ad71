"""Picks a baseline among stored runs (CMP-29 to CMP-37). A mode that finds none never settles for less."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from veridelta.core.refusal import Refusal
from veridelta.core.shapes import Profile
from veridelta.core.validation import check_shape
from veridelta.delta.comparability import Rules
from veridelta.delta.records import Damaged, Run, verified
from veridelta.delta.report import abstention, compare_named, comparison, is_strict, unbelieved
from veridelta.delta.selectors import relation
from veridelta.delta.shapes import (
    Baseline,
    BaselineRequest,
    ComparisonReport,
    Mismatch,
    NearMiss,
    Reason,
    StreamField,
)

StoredRuns = Mapping[str, bytes | str | None]
"""Record texts by run id, oldest first. A record is fetched only if the choice needs it."""

MODE_NEEDS = {"explicit-run-id": {"run_id"}, "git-ref": {"commit", "tree"}}
CHECKOUT_FIELDS = {"repo.identity", "repo.worktree", "repo.branch"}


@dataclass(frozen=True)
class Pick:
    run: Run
    why: str
    equally_wide: int = 1


@dataclass(frozen=True)
class NoPick:
    reason: Reason = "baseline-missing"
    near_miss: NearMiss | None = None


def compare_stored(
    runs: StoredRuns, current: str, baseline: BaselineRequest | None = None, *, profile: Profile = "strict"
) -> ComparisonReport:
    """Compare the run with the id `current` against the baseline that a mode picks from `runs`.

    `runs` maps ids to record texts, oldest first. The default mode is `previous-comparable`.
    """
    request = baseline or {"mode": "previous-comparable"}
    check_shape("driver-protocol", current, "RunId")
    check_shape("driver-protocol", request, "BaselineRequest")
    return compare_with_pick(runs, verified(current, runs.get(current)), request, profile)


def compare_with_pick(
    runs: StoredRuns,
    current: Run | Damaged,
    request: BaselineRequest,
    profile: Profile,
    *,
    gating: bool = False,
) -> ComparisonReport:
    strict = is_strict(profile)
    if missing := MODE_NEEDS.get(request["mode"], set()) - request.keys():
        raise Refusal("missing-field", f"the mode {request['mode']} needs it", f"/{min(missing)}")
    if isinstance(current, Damaged):
        return unbelieved(current)
    if request["mode"] == "explicit-run-id":
        named = request["run_id"]
        if named not in runs:
            return abstention(current, "baseline-missing")
        return compare_named(verified(named, runs[named]), current, profile, gating=gating)
    choice = _choice(runs, current, request, strict)
    if isinstance(choice, NoPick):
        return abstention(current, choice.reason, choice.near_miss)
    picked = Baseline(run_id=choice.run.id, mode=request["mode"], selection_reason=choice.why)
    if choice.equally_wide > 1:
        picked["superset_candidates"] = choice.equally_wide
    rules = Rules(strict, any_checkout=strict and request["mode"] == "git-ref", same_environment=strict and gating)
    return comparison(choice.run, current, picked, rules)


def _choice(runs: StoredRuns, current: Run, request: BaselineRequest, strict: bool) -> Pick | NoPick:
    age = {run_id: position for position, run_id in enumerate(reversed(list(runs)))}
    damaged: list[Damaged] = []

    def complete_runs(*, with_current: bool = False) -> Iterator[Run]:
        """Newest first."""
        for run_id in age:
            run = current if run_id == current.id else verified(run_id, runs[run_id])
            if isinstance(run, Damaged):
                damaged.append(run)
            elif run.complete and (with_current or run is not current):
                yield run

    match request["mode"]:
        case "previous-comparable":
            choice = _previous_comparable(complete_runs(), current)
        case "previous-superset":
            choice = _previous_superset(complete_runs(), current, strict)
        case "git-ref":
            choice = _git_ref(complete_runs(with_current=not strict), current, request, strict)
        case unknown:
            raise ValueError(f"{unknown!r} is not a baseline mode")
    if damaged and (isinstance(choice, NoPick) or age[damaged[0].id] < age[choice.run.id]):
        return NoPick(damaged[0].reason)
    return choice


def _previous_comparable(others: Iterable[Run], current: Run) -> Pick | NoPick:
    misses = []
    for run in others:
        if not (mismatches := _mismatches(run, current)):
            return Pick(run, "same-worktree-command-config-scope")
        misses.append(NearMiss(run_id=run.id, mismatches=mismatches))
    return NoPick(near_miss=min(misses, key=lambda miss: len(miss["mismatches"]), default=None))


def _previous_superset(others: Iterable[Run], current: Run, strict: bool) -> Pick | NoPick:
    series = [run for run in others if _differences(run, current) <= {"invocation.selector"}]
    if widest := _widest_supersets(series, current, strict):
        return Pick(widest[0], "most-recent-maximal-proven-superset", len(widest))
    unproven = any(relation(run, current, strict) == "unknown" for run in series)
    return NoPick("selector-relation-unknown" if unproven else "baseline-missing")


def _git_ref(runs: Iterable[Run], current: Run, request: BaselineRequest, strict: bool) -> Pick | NoPick:
    wanted = request["commit"], request["tree"]
    candidates = [run for run in runs if (run.provenance["head"], run.provenance["tree_digest"]) == wanted]
    if strict:
        alike = [
            run
            for run in candidates
            if _differences(run, current) <= {*CHECKOUT_FIELDS, "invocation.selector"}
            and run.environment == current.environment
        ]
        equal = [run for run in alike if run.invocation["selector"] == current.invocation["selector"]]
        candidates = _widest_supersets(alike, current, strict) or equal or candidates
    return Pick(candidates[0], f"complete-run-recorded-at-{request['commit']}") if candidates else NoPick()


def _widest_supersets(runs: list[Run], current: Run, strict: bool) -> list[Run]:
    wider = [run for run in runs if relation(run, current, strict) == "superset"]
    return [run for run in wider if not any(relation(other, run, strict) == "superset" for other in wider)]


def _differences(run: Run, current: Run) -> set[StreamField]:
    return {mismatch["field"] for mismatch in _mismatches(run, current)}


def _mismatches(run: Run, current: Run) -> list[Mismatch]:
    theirs, ours = _stream_key(run), _stream_key(current)
    return [
        {"field": name, "recorded": _joined(theirs[name]), "current": _joined(ours[name])}
        for name in ours
        if theirs[name] != ours[name]
    ]


def _stream_key(run: Run) -> dict[StreamField, str | list[str]]:
    return {
        "repo.identity": run.repo["identity"],
        "repo.worktree": run.repo["worktree"],
        "repo.branch": run.repo["branch"],
        "repo.cwd": run.repo["cwd"],
        "invocation.command": run.invocation["command"],
        "invocation.selector": run.invocation["selector"],
        "instrument.adapter": run.instrument["adapter"],
        "instrument.adapter_version": run.instrument["adapter_version"],
        "instrument.config_digest": run.instrument["config_digest"],
    }


def _joined(value: str | list[str]) -> str:
    return value if isinstance(value, str) else " ".join(value)
