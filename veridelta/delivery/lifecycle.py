"""A run's lifecycle (COO-1 to COO-7). Only a decision reaches `verified`, and only a person renews the budget."""

from collections.abc import Iterable
from typing import Any

from veridelta.core.canonical import in_order
from veridelta.core.refusal import Refusal
from veridelta.core.validation import check_shape
from veridelta.delivery.findings import is_outstanding, status_of
from veridelta.delivery.settings import Settings
from veridelta.delivery.shapes import (
    Advance,
    DecisionSummary,
    Defaults,
    EndReason,
    Feedback,
    PortableFinding,
    RunState,
    Stage,
    Step,
)

ENDED: tuple[Stage, ...] = ("verified", "partial", "blocked", "unverified")
WORKING: tuple[Stage, ...] = ("running", "observed", "verifying", "reconciling", "correcting", "awaiting_approval")
SAME = None
# Where a step has two rows for a state, the later holds.
_ROWS: list[tuple[tuple[Stage, ...], str, Stage | None]] = [
    (("draft", "contracted", *ENDED), "accept", "contracted"),
    (("contracted",), "start", "running"),
    (("running",), "stop", "observed"),
    (("observed",), "snapshot", "verifying"),
    (("verifying",), "checked", "reconciling"),
    (("reconciling",), "decide", "observed"),
    (("correcting",), "resume", "running"),
    (("awaiting_approval", "blocked", "unverified"), "answer", "reconciling"),
    ((*WORKING, *ENDED), "change", "observed"),
    (("running", "correcting"), "change", SAME),
    ((*WORKING, *ENDED), "prompt", "running"),
    (("draft", "contracted", *WORKING, *ENDED), "recover", SAME),
    (("verifying", "reconciling"), "recover", "observed"),
    (("contracted", *WORKING), "abandon", "unverified"),
]
NEXT = {(state, step): to or state for states, step, to in _ROWS for state in states}
NEEDS = {
    "accept": "contract_digest",
    "start": "revision",
    "snapshot": "revision",
    "change": "revision",
    "decide": "decision",
}
CORRECTABLE = ("fix-code", "revert-change", "run-checks", "correct-claim")
FEEDBACK_ITEMS = 10


def new_run() -> RunState:
    return {
        "state": "draft",
        "contract_digest": None,
        "revision": None,
        "cycles": 0,
        "seen": {},
        "denied": [],
        "reason": None,
    }


def advance(steps: Iterable[Step], *, run: RunState | None = None, defaults: Defaults | None = None) -> Advance:
    """The run after `steps`, with the feedback that they give. Raises `Refusal` for a step that may not come then."""
    run, steps, defaults = run or new_run(), list(steps), defaults or {}
    check_shape("driver-protocol", {"run": run, "steps": steps, "defaults": defaults}, "AdvanceInput")
    result, settings = Advance(run=run, trail=[], feedback=[]), Settings(**defaults)
    for at, step in enumerate(steps):
        _check(result["run"], step, f"/steps/{at}")
        result["run"] = _after(result["run"], step, settings)
        result["trail"].append(result["run"]["state"])
        if step["do"] == "decide" and result["run"]["state"] == "correcting":
            result["feedback"].append(_feedback(result["run"]["cycles"], _correctable(step["decision"])))
    return result


def _check(run: RunState, step: Step, pointer: str) -> None:
    do = step["do"]
    if do in NEEDS and NEEDS[do] not in step:
        raise Refusal("missing-field", f"the step {do} needs this field", f"{pointer}/{NEEDS[do]}")
    if (run["state"], do) not in NEXT:
        raise Refusal("illegal-transition", f"a run that is {run['state']} cannot {do}", pointer)
    if do == "decide" and step["decision"]["status"] != status_of(step["decision"]["findings"]):
        raise Refusal("contradiction", "the findings give another status", f"{pointer}/decision/status")


def _after(run: RunState, step: Step, settings: Settings) -> RunState:
    do, state = step["do"], NEXT[run["state"], step["do"]]
    if do == "change" and step["revision"] == run["revision"]:
        return run
    after: Any = {**run, "state": state, "reason": run["reason"] if state == run["state"] else None}
    match do:
        case "accept":
            denied = run["denied"] if step["contract_digest"] == run["contract_digest"] else []
            after = {**new_run(), "state": state, "contract_digest": step["contract_digest"], "denied": denied}
        case "start" | "snapshot" | "change":
            after["revision"] = step["revision"]
        case "prompt":
            after |= {"cycles": 0, "seen": {}}
        case "answer":
            after["denied"] = []
        case "abandon":
            after["reason"] = "interrupted"
        case "decide" if _is_about(run, step["decision"]):
            after = _decided(run, step["decision"], settings)
    moved: RunState = after
    return moved


def _is_about(run: RunState, decision: DecisionSummary) -> bool:
    return (decision["revision"], decision["contract_digest"]) == (run["revision"], run["contract_digest"])


def _correctable(decision: DecisionSummary) -> list[PortableFinding]:
    return [each for each in decision["findings"] if is_outstanding(each) and each["next_action"] in CORRECTABLE]


def _decided(before: RunState, decision: DecisionSummary, settings: Settings) -> RunState:
    outstanding = list(filter(is_outstanding, decision["findings"]))
    denials = (each["id"] for each in outstanding if each["category"] == "policy_denial")
    seen = {each["id"]: before["seen"].get(each["id"], 0) + 1 for each in _correctable(decision)}
    run: RunState = {**before, "denied": in_order({*before["denied"], *denials}), "seen": seen, "reason": None}
    reason: EndReason
    if run["denied"]:
        return {**run, "state": "blocked", "reason": "policy-denial"}
    if not outstanding:
        reason = "decided"
    elif all(each["next_action"] == "ask-person" for each in outstanding):
        return {**run, "state": "awaiting_approval"}
    elif not seen:
        reason = "not-correctable"
    elif max(seen.values()) > settings.max_repeats + 1:
        reason = "finding-repeated"
    elif run["cycles"] >= settings.max_cycles:
        reason = "budget-spent"
    else:
        return {**run, "state": "correcting", "cycles": run["cycles"] + 1}
    return {**run, "state": decision["status"], "reason": reason}


def _feedback(cycle: int, findings: list[PortableFinding]) -> Feedback:
    return {
        "cycle": cycle,
        "attempts": [finding["id"] for finding in findings],
        "items": [
            {
                "finding_id": finding["id"],
                "gap": finding["rule"],
                "requirement_ids": finding["requirement_ids"],
                "details": finding["details"][:FEEDBACK_ITEMS],
                "evidence_ids": finding["evidence_ids"][:FEEDBACK_ITEMS],
                "next_action": finding["next_action"],
            }
            for finding in findings[:FEEDBACK_ITEMS]
        ],
    }
