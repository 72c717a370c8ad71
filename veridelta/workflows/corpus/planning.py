"""Writes a plan from the holdout's admission records and a folder of candidate tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import Any

from veridelta.corpus import admission, plans
from veridelta.corpus.plans import ARMS, Plan
from veridelta.corpus.runs import STATES
from veridelta.corpus.shapes import (
    AdmissionRecord,
    ArmName,
    CaseProvenance,
    PlannedAdapter,
    PlannedCommand,
    ScheduledRun,
    UniverseCandidate,
)
from veridelta.corpus.sidecars import SignedCase
from veridelta.corpus.subjects import Frozen, check_subjects, held_out
from veridelta.corpus.terms import VERSION, canonical, digest_of, only, sealed
from veridelta.host.corpus_folder import list_corpus
from veridelta.host.errors import CannotTell
from veridelta.host.evidence_folder import EvidenceFolder
from veridelta.host.files import read_document
from veridelta.host.limits import MAX_SCHEDULED_RUNS, MAX_SOURCE_BYTES
from veridelta.workflows.corpus.files import FrozenFiles, frozen_in, naming, write_new
from veridelta.workflows.corpus.trials import ADAPTER, ADAPTER_VERSION, OUTPUT_CAP, executable_digest, is_runnable

OUR_ADAPTER: PlannedAdapter = {"adapterId": ADAPTER, "adapterDigest": digest_of([ADAPTER, ADAPTER_VERSION])}
_BY_PRODUCTS = {"__pycache__", ".pytest_cache", ".DS_Store"}


@dataclass(frozen=True)
class Design:
    name: str
    candidates: Path
    baseline: Sequence[str]
    profile: Sequence[str]
    attempts: int
    margin: int
    timeout: int


def applies(candidate: UniverseCandidate, case: CaseProvenance) -> bool:
    return candidate.get("appliesTo", case["caseId"]) in (case["caseId"], case["sourceId"])


def record_of(case: SignedCase) -> AdmissionRecord:
    if case.record is None:
        raise CannotTell("a held-out case has no admission record, so its commits and command are not known")
    return case.record


def write_plan(design: Design, files: FrozenFiles, evidence: Path, out: Path) -> Plan:
    frozen = frozen_in(files)
    with naming(f"{out} was not written", files.by_kind()):
        cases = held_out(frozen, list_corpus(files.corpus))
        if (due := len(cases) * len(ARMS) * design.attempts * len(STATES)) > MAX_SCHEDULED_RUNS:
            raise CannotTell(f"that is {due} runs, and the limit is {MAX_SCHEDULED_RUNS}; ask for fewer attempts")
        document = _document(design, frozen, cases, _universe(design.candidates, frozen, EvidenceFolder(evidence)))
        check_subjects(plan := plans.read_plan(text := canonical(document), document["planDigest"]), cases)
    write_new({out: text})
    return plan


def _universe(folder: Path, frozen: Frozen, evidence: EvidenceFolder) -> list[UniverseCandidate]:
    """Each file `SCOPE/PATH`, where the scope is a source or a case. Its bytes go into the evidence."""
    scopes = {name for case in frozen.commitment["caseSet"] for name in (case["caseId"], case["sourceId"])}
    found = sorted(path.relative_to(folder).parts for path in folder.rglob("*") if path.is_file())
    universe: list[UniverseCandidate] = []
    for scope, *rest in (parts for parts in found if _BY_PRODUCTS.isdisjoint(parts)):
        if scope not in scopes or not rest:
            raise CannotTell(f"{folder / scope}: candidates lie in a folder that is named for a source or a case")
        digest = evidence.put(read_document(folder.joinpath(scope, *rest), MAX_SOURCE_BYTES))
        name = f"candidate-{len(universe) + 1:07}"
        universe.append({"candidateId": name, "candidateDigest": digest, "appliesTo": scope, "path": "/".join(rest)})
    return universe


def _chosen(universe: list[UniverseCandidate], globs: Sequence[str], folder: Path) -> list[UniverseCandidate]:
    places = [f"{each['appliesTo']}/{each['path']}" for each in universe]
    for glob in globs:
        if not any(fnmatchcase(place, glob) for place in places):
            raise CannotTell(f"{glob}: no file in {folder} matches")
    return [each for each, place in zip(universe, places, strict=True) if any(fnmatchcase(place, g) for g in globs)]


def _document(design: Design, frozen: Frozen, cases: list[SignedCase], universe: list[UniverseCandidate]) -> Any:
    chosen = {arm: _chosen(universe, getattr(design, name), design.candidates) for arm, name in ARMS.items()}
    listed = {arm: [only(each, ("candidateId", "candidateDigest")) for each in chosen[arm]] for arm in ARMS}
    suites = {arm: plans.suite_digest(listed[arm]) for arm in ARMS}
    commands: dict[str, PlannedCommand] = {}
    schedule: list[ScheduledRun] = []
    for case, arm in product(cases, ARMS):
        own = _commands(case, arm, chosen[arm], suites[arm], design.timeout)
        commands |= {command["commandId"]: command for command in own}
        for attempt, command in product(range(1, design.attempts + 1), own):
            names = only(command, ("arm", "state", "commandId")) | {"caseId": case.case["caseId"], "attempt": attempt}
            schedule.append(names | {"runId": f"run-{len(schedule) + 1}"})
    budgets: dict[str, object] = {name: plans.budget_of(arm, schedule, commands) for arm, name in ARMS.items()}
    body = {
        "schemaVersion": VERSION,
        "protocol": "TESTFORGE_H3_V1",
        **frozen.anchors(),
        "planId": design.name,
        "minimumStableAttempts": design.attempts,
        "maximumDetectionDeficitCases": design.margin,
        "subjects": [_subject(case) for case in cases],
        "adapters": [OUR_ADAPTER],
        "candidates": universe,
        "arms": {name: {"candidates": listed[arm], "suiteDigest": suites[arm]} for arm, name in ARMS.items()},
        "commands": list(commands.values()),
        "schedule": schedule,
        "budget": {"unit": "PLANNED_PROCESS_EXECUTION", **budgets},
    }
    return sealed(body, "planDigest")


def _subject(case: SignedCase) -> dict[str, object]:
    digests = admission.subject_digests(record := record_of(case))
    return dict(case.provenance) | digests | {"reconstructionDigest": digest_of(record["environment"])}


def _commands(
    case: SignedCase, arm: ArmName, chosen: list[UniverseCandidate], suite: str, seconds: int
) -> list[PlannedCommand]:
    record, paths = record_of(case), [each["path"] for each in chosen if applies(each, case.provenance)]
    if not (tests := [path for path in paths if is_runnable(path)]):
        raise CannotTell(f"the {arm.lower()} has no test file for a held-out case from {case.case['sourceId']}")
    if len(set(paths)) < len(paths):
        raise CannotTell(
            f"the {arm.lower()} has two files at one path for a held-out case from {case.case['sourceId']}"
        )
    commands = []
    for state in STATES:
        is_suite = state == "REQUIRED_SUITE"
        body: Any = {
            "arm": arm,
            "state": state,
            "adapterId": ADAPTER,
            "executable": record["executable"],
            "executableDigest": executable_digest(record["executable"]),
            "arguments": record["arguments"] + (record["suiteArguments"] if is_suite else tests),
            "timeoutMs": seconds * 1000,
            "maximumStdoutBytes": OUTPUT_CAP,
            "maximumStderrBytes": OUTPUT_CAP,
            "testSuiteDigest": digest_of(admission.suite_command(record)) if is_suite else suite,
        }
        # Named by its content, so that cases which run alike share it.
        commands.append(body | {"commandId": f"command-{digest_of(body)[-32:]}"})
    return commands
