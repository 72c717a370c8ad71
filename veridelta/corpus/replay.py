"""Checks a whole experiment, rail by rail (EXP-13), or makes its artifact (EXP-22).

No pin is ever taken from a document.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from veridelta.core.refusal import Refusal
from veridelta.corpus import receipts
from veridelta.corpus.commitment import check_stored, read_commitment, revealed
from veridelta.corpus.evidence import Lookup, Resolver
from veridelta.corpus.listing import Listing
from veridelta.corpus.plans import Plan, read_plan
from veridelta.corpus.shapes import ExperimentArtifact, ExperimentReplay, H3Result, ReceiptReference, ReplayFault
from veridelta.corpus.subjects import Frozen, check_anchored, check_subjects, held_out
from veridelta.corpus.terms import Document, check_digest, check_members, concerning, only, read_sealed, sealed
from veridelta.corpus.trust import read_trust

RAILS = (
    *("trustPolicyValid", "allocationValid", "planValid", "subjectsValid", "artifactValid"),
    *("candidatesValid", "receiptsValid", "outputsValid", "structuredResultsValid", "derivationValid"),
)
ANCHORS = ("trustPolicyDigest", "commitmentDigest", "allocationDigest", "planDigest")


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """Everything that an artifact is replayed against. The three pins are the operator's."""

    policy: Document
    policy_pin: str | None
    commitment: Document
    commitment_pin: str | None
    reveal: Document
    allocation: Document
    plan: Document
    plan_pin: str | None
    corpus: Listing
    evidence: Lookup


def replay_experiment(artifact: Document, experiment: Experiment) -> ExperimentReplay:
    """Which rails hold, and the result if all do. A fault is part of the answer, and is never raised."""
    return replay_with_cause(artifact, experiment)[0]


def replay_with_cause(artifact: Document, experiment: Experiment) -> tuple[ExperimentReplay, Refusal | None]:
    evidence = Resolver(experiment.evidence)
    passed: list[H3Result | None] = []
    rails: dict[str, bool | None] = dict.fromkeys(RAILS)
    try:
        for result in _rails(artifact, experiment, evidence):
            rails[RAILS[len(passed)]] = True
            passed.append(result)
            evidence.current = None
    except Refusal as refusal:
        rails[RAILS[len(passed)]] = False
        return {"valid": False, "rails": rails, "fault": _fault(refusal, evidence.current), "result": None}, refusal
    return {"valid": True, "rails": rails, "fault": None, "result": passed[-1]}, None


def artifact_for(plan: Plan, references: Sequence[ReceiptReference], evidence: Resolver) -> ExperimentArtifact:
    """The artifact of a finished run. It is derived from the stored evidence, as replay will derive it."""
    _check_runs(plan, references)
    receipts.resolve_candidates(plan, evidence)
    found = receipts.read_receipts(plan, references, evidence)
    receipts.resolve_outputs(plan, found, evidence)
    body = {
        **only(plan.document, ("schemaVersion", "protocol", *ANCHORS)),
        "runs": references,
        "candidateSetDigest": plan.summary()["candidateSetDigest"],
        **receipts.derived(plan, receipts.read_outcomes(found, evidence), evidence),
    }
    artifact: ExperimentArtifact = sealed(body, "artifactDigest")
    return artifact


def _rails(text: Document, given: Experiment, evidence: Resolver) -> Iterator[H3Result | None]:
    """Yields as each rail is passed, and the result after the last."""
    trust = read_trust(given.policy, given.policy_pin)
    yield None
    committed = read_commitment(trust, given.commitment, given.commitment_pin)
    frozen = Frozen(trust, committed.document, check_stored(given.allocation, revealed(committed, given.reveal)))
    yield None
    check_anchored(plan := read_plan(given.plan, given.plan_pin), frozen)
    yield None
    check_subjects(plan, held_out(frozen, given.corpus))
    yield None
    with concerning("experiment-artifact"):
        yield from _evidence_rails(plan, _read_artifact(text, plan), evidence)


def _evidence_rails(plan: Plan, artifact: ExperimentArtifact, evidence: Resolver) -> Iterator[H3Result | None]:
    yield None
    receipts.resolve_candidates(plan, evidence)
    evidence.current = None
    check_digest(artifact["candidateSetDigest"], plan.summary()["candidateSetDigest"], "/candidateSetDigest")
    yield None
    found = receipts.read_receipts(plan, artifact["runs"], evidence)
    yield None
    receipts.resolve_outputs(plan, found, evidence)
    yield None
    outcomes = receipts.read_outcomes(found, evidence)
    yield None
    derived = receipts.derived(plan, outcomes, evidence)
    check_members(artifact, derived, "derivation-mismatch", "the evidence gives something else")
    yield derived["result"]


def _read_artifact(text: Document, plan: Plan) -> Any:
    artifact = read_sealed("experiment-artifact", text, "artifactDigest")
    check_members(artifact, only(plan.document, ANCHORS), "anchor-mismatch", "it was made for another document")
    _check_runs(plan, artifact["runs"])
    return artifact


def _check_runs(plan: Plan, references: Sequence[ReceiptReference]) -> None:
    if [run["runId"] for run in references] != [run["runId"] for run in plan.document["schedule"]]:
        raise Refusal("runs-mismatch", "these are not the scheduled runs, in their order", "/runs")


def _fault(refusal: Refusal, evidence: str | None) -> ReplayFault:
    fault: ReplayFault = {"code": refusal.code}
    if refusal.pointer is not None:
        fault["pointer"] = refusal.pointer
    if evidence is not None:
        fault["evidence"] = evidence
    return fault
