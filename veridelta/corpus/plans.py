"""A plan fixes every run beforehand, and gives both arms the same allowance (EXP-1 to EXP-6)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from veridelta.core.refusal import Refusal
from veridelta.corpus.runs import STATES
from veridelta.corpus.shapes import (
    ArmBudget,
    ArmName,
    CandidateReference,
    ExperimentPlan,
    PlannedArm,
    PlannedCommand,
    PlannedSubject,
    PlanSummary,
    ScheduledRun,
)
from veridelta.corpus.terms import (
    Document,
    Unique,
    check_digest,
    check_members,
    check_not_empty,
    check_rising,
    concerning,
    digest_of,
    read_pinned,
    repeated,
)

ARMS: dict[ArmName, Literal["baseline", "profile"]] = {"BASELINE": "baseline", "PROFILE": "profile"}
_ANOTHER_SUITE = "the command runs other tests than its state calls for"


@dataclass(frozen=True)
class Plan:
    """A plan that matched its pin and has no fault, with its subjects and commands by id."""

    document: ExperimentPlan
    subjects: Mapping[str, PlannedSubject]
    commands: Mapping[str, PlannedCommand]

    def summary(self) -> PlanSummary:
        return {
            "planDigest": self.document["planDigest"],
            "candidateSetDigest": digest_of(self.document["candidates"]),
            "eachArm": self.document["budget"]["baseline"],
        }


def read_plan(text: Document, pin: str | None) -> Plan:
    with concerning("experiment-plan"):
        document: ExperimentPlan = read_pinned("experiment-plan", text, "planDigest", pin)
        _check_subjects(document["subjects"])
        _check_universe(document)
        for name in ARMS.values():
            _check_arm(document["arms"][name], document["candidates"], f"/arms/{name}")
        plan = Plan(document, {each["caseId"]: each for each in document["subjects"]}, _commands(document))
        _check_schedule(plan)
        _check_budget(plan)
    return plan


def suite_digest(candidates: Sequence[CandidateReference]) -> str:
    return digest_of({"domain": "TESTFORGE_H3_SELECTED_SUITE_V1", "candidates": candidates})


def budget_of(arm: ArmName, schedule: Sequence[ScheduledRun], commands: Mapping[str, PlannedCommand]) -> ArmBudget:
    limits = [commands[run["commandId"]]["timeoutMs"] for run in schedule if run["arm"] == arm]
    return {"executions": len(limits), "timeoutCeilingMs": sum(limits)}


def _check_subjects(subjects: list[PlannedSubject]) -> None:
    check_not_empty(subjects, "/subjects")
    for index, subject in enumerate(subjects):
        check_rising(subjects, index, "caseId", "/subjects")
        if subject["fixedRevisionDigest"] == subject["buggyRevisionDigest"]:
            pointer = f"/subjects/{index}/fixedRevisionDigest"
            raise Refusal("same-revision", "the fixed revision is the buggy one", pointer)


def _check_universe(document: ExperimentPlan) -> None:
    check_not_empty(document["adapters"], "/adapters")
    unique = Unique()
    for index, adapter in enumerate(document["adapters"]):
        unique(adapter["adapterId"], f"/adapters/{index}/adapterId")
    check_not_empty(document["candidates"], "/candidates")
    for index in range(len(document["candidates"])):
        check_rising(document["candidates"], index, "candidateId", "/candidates")


def _check_arm(arm: PlannedArm, universe: Sequence[CandidateReference], at: str) -> None:
    digests = {each["candidateId"]: each["candidateDigest"] for each in universe}
    check_not_empty(arm["candidates"], f"{at}/candidates")
    for index, chosen in enumerate(arm["candidates"]):
        check_rising(arm["candidates"], index, "candidateId", f"{at}/candidates")
        if digests.get(chosen["candidateId"]) != chosen["candidateDigest"]:
            raise Refusal("unknown-candidate", "this is not in the shared universe", f"{at}/candidates/{index}")
    check_digest(arm["suiteDigest"], suite_digest(arm["candidates"]), f"{at}/suiteDigest")


def _commands(document: ExperimentPlan) -> dict[str, PlannedCommand]:
    adapters = {each["adapterId"] for each in document["adapters"]}
    suites = {arm: document["arms"][name]["suiteDigest"] for arm, name in ARMS.items()}
    unique = Unique()
    for index, command in enumerate(document["commands"]):
        unique(command["commandId"], f"/commands/{index}/commandId")
        if command["adapterId"] not in adapters:
            raise Refusal("unknown-adapter", "the plan has no such adapter", f"/commands/{index}/adapterId")
        if command["state"] != "REQUIRED_SUITE" and command["testSuiteDigest"] != suites[command["arm"]]:
            raise Refusal("suite-mismatch", _ANOTHER_SUITE, f"/commands/{index}/testSuiteDigest")
    return {command["commandId"]: command for command in document["commands"]}


def _check_schedule(plan: Plan) -> None:
    schedule, attempts = plan.document["schedule"], plan.document["minimumStableAttempts"]
    # `Unique` would have a pointer spelt out for each of up to a million runs.
    ids: dict[str, int] = {}
    combinations: dict[tuple[Any, ...], int] = {}
    for index, run in enumerate(schedule):
        if ids.setdefault(run["runId"], index) != index:
            raise repeated(f"/schedule/{index}/runId")
        if run["caseId"] not in plan.subjects:
            raise Refusal("unknown-case", "the plan has no such subject", f"/schedule/{index}/caseId")
        if run["attempt"] > attempts:
            raise Refusal("unplanned-attempt", f"there are {attempts} attempts", f"/schedule/{index}/attempt")
        if combinations.setdefault((run["caseId"], run["arm"], run["attempt"], run["state"]), index) != index:
            raise repeated(f"/schedule/{index}")
        if fault := _command_fault(plan, run):
            raise Refusal(*fault, f"/schedule/{index}/commandId")
    if len(schedule) < (due := len(plan.subjects) * len(ARMS) * attempts * len(STATES)):
        raise Refusal("incomplete-schedule", f"{due} runs are due, and {len(schedule)} are scheduled", "/schedule")


def _command_fault(plan: Plan, run: ScheduledRun) -> tuple[str, str] | None:
    if (command := plan.commands.get(run["commandId"])) is None:
        return "unknown-command", "the plan has no such command"
    if command["arm"] != run["arm"] or command["state"] != run["state"]:
        return "command-mismatch", "the command is for another arm or state"
    is_suite = run["state"] == "REQUIRED_SUITE"
    if is_suite and command["testSuiteDigest"] != plan.subjects[run["caseId"]]["requiredSuiteDigest"]:
        return "suite-mismatch", _ANOTHER_SUITE
    return None


def _check_budget(plan: Plan) -> None:
    budget = plan.document["budget"]
    for arm, name in ARMS.items():
        derived = budget_of(arm, plan.document["schedule"], plan.commands)
        check_members(budget[name], derived, "budget-mismatch", "the schedule gives another figure", f"/budget/{name}")
    if budget["baseline"] != budget["profile"]:
        raise Refusal("unequal-budget", "the arms' time limits add up to different ceilings", "/budget")
