"""The operations of the corpus chapter."""

from collections.abc import Callable
from typing import Any

from veridelta.corpus import admission, cases, commitment, detections, runs, shapes
from veridelta.corpus.allocation import allocate
from veridelta.corpus.evidence import Lookup, Resolver
from veridelta.corpus.listing import Listing
from veridelta.corpus.plans import Plan, read_plan
from veridelta.corpus.readiness import survey_corpus
from veridelta.corpus.replay import Experiment, artifact_for, replay_experiment
from veridelta.corpus.sidecars import replay_provenance, seal_sidecar
from veridelta.corpus.trust import Trust, read_trust
from veridelta.driver.texts import bytes_of


def _texts(given: Any, *names: str) -> dict[str, Any]:
    return {name: None if given.get(name) is None else bytes_of(given[name]) for name in names}


def _pinned(given: Any, *names: str) -> dict[str, Any]:
    return _texts(given, *names) | {f"{name}_pin": given[f"{name}Pin"] for name in names}


def _listing(entries: list[shapes.CorpusEntry]) -> Listing:
    return {
        each["path"]: bytes_of(each.get("text", "")) if each["kind"] == "FILE" else each["kind"] for each in entries
    }


def _trust(given: shapes.TrustInput) -> Trust:
    return read_trust(bytes_of(given["policy"]), given["policyPin"])


def _committed(given: shapes.CommitmentInput) -> commitment.Committed:
    return commitment.read_commitment(_trust(given), bytes_of(given["commitment"]), given["commitmentPin"])


def _plan(given: shapes.PlanInput) -> Plan:
    return read_plan(bytes_of(given["plan"]), given["planPin"])


def _evidence(given: shapes.AssembleInput | shapes.ExperimentInput) -> Lookup:
    return {digest: bytes_of(text) for digest, text in given["evidence"].items()}.get


def _sealing(seal: Callable[[Trust, Any, str, str], object]) -> Callable[[Any], object]:
    return lambda given: seal(_trust(given), given["projection"], given["authorSignature"], given["reviewerSignature"])


def _replay_allocation(given: shapes.AllocationReplayInput) -> object:
    documents = _texts(given, "allocation", "reveal") | _pinned(given, "policy", "commitment")
    return {"allocationDigest": commitment.replay_allocation(**documents)["allocationDigest"]}


def _outcome(given: shapes.OutcomeInput) -> object:
    runs.check_consistent(reported := runs.read_outcome(bytes_of(given["result"])), given)
    return reported


def _decide(given: shapes.TrialsInput) -> object:
    detections.check_trials(given["cases"])
    return detections.decide(given["cases"], given["maximumDetectionDeficitCases"])


def _replay_experiment(given: shapes.ExperimentInput) -> object:
    documents = _texts(given, "allocation", "reveal") | _pinned(given, "policy", "commitment", "plan")
    experiment = Experiment(**documents, corpus=_listing(given["corpus"]), evidence=_evidence(given))
    return replay_experiment(bytes_of(given["artifact"]), experiment)


OPERATIONS: dict[str, Callable[[Any], object]] = {
    "provenance.admit": lambda given: admission.decide(admission.read_record(bytes_of(given["admission"]))),
    "provenance.replay": lambda given: replay_provenance(
        **_texts(given, "case", "sidecar", "admission"), **_pinned(given, "policy")
    ),
    "provenance.seal": _sealing(seal_sidecar),
    "provenance.survey": lambda given: survey_corpus(
        _listing(given["corpus"]), given["view"], **_pinned(given, "policy")
    ),
    "provenance.evaluate": lambda given: cases.evaluate(cases.read_case(bytes_of(given["case"]))),
    "allocator.split": lambda given: allocate(bytes_of(given["request"])),
    "allocator.share": lambda given: {"shareCommitmentDigest": commitment.share_commitment(given)},
    "allocator.seal": _sealing(commitment.seal_commitment),
    "allocator.open": lambda given: commitment.reveal_of(_committed(given).document, given["shares"]),
    "allocator.reveal": lambda given: commitment.revealed(_committed(given), bytes_of(given["reveal"])),
    "allocator.replay": _replay_allocation,
    "experiment.plan": lambda given: _plan(given).summary(),
    "experiment.outcome": _outcome,
    "experiment.decide": _decide,
    "experiment.replay": _replay_experiment,
    "experiment.assemble": lambda given: artifact_for(_plan(given), given["runs"], Resolver(_evidence(given))),
}
