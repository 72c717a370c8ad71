"""Cases for making a sidecar, a commitment, a reveal and an artifact. Each result is stated whole, from the samples."""

from collections.abc import Iterator

from conformance_suite.generated.documents import on_the_wire
from conformance_suite.pointers import ABSENT, edited
from conformance_suite.samples import allocations, corpora
from conformance_suite.samples.allocations import commitment, open_input, sorted_reveal
from conformance_suite.samples.corpora import Edits, ended, execution, hashed, sealed, sidecar
from conformance_suite.samples.experiments import CANDIDATES, CAP, Experiment
from conformance_suite.samples.records import Json
from tools.cases.allocator import CASES, COMMITMENT, COUNTS, OTHER
from tools.cases.drafting import About, Draft, Refuses
from tools.cases.experiment_replay import GOOD, RUN, ending_in, made
from tools.cases.provenance_trust import CASE, SIDECAR


def drafts() -> Iterator[Draft]:
    for group in (sidecars, commitments, reveals, artifacts):
        yield from group()


class Writing:
    """Drafts the cases of one operation."""

    def __init__(self, op: str, rule: str) -> None:
        self._op, self._rule = op, rule

    def __call__(self, name: str, reason: str, given: Json, result: Json | Refuses) -> Draft:
        about = About(f"{self._op.partition('.')[2]}/{name}", self._rule, reason)
        return Draft(about, self._op, on_the_wire(given), result if isinstance(result, Refuses) else {"": result})


def swapped(given: Json) -> Json:
    return given | {"authorSignature": given["reviewerSignature"], "reviewerSignature": given["authorSignature"]}


def sidecars() -> Iterator[Draft]:
    case, good = Writing("provenance.seal", "PRV-27"), corpora.seal_input(SIDECAR)

    def signed_with(name: str, pointer: str, value: object, code: str, below: str = "") -> Draft:
        given = corpora.seal_input(sidecar(CASE, {pointer: value}))
        return case(name, "Both signed it, but it could never replay.", given, Refuses(code, pointer + below))

    yield case("both-signed", "The digest binds the projection and both signatures.", good, SIDECAR)
    admitted = sidecar(CASE, corpora.admitted_by(corpora.admission(CASE)))
    yield case("record-not-needed", "PRV-14 is for replay.", corpora.seal_input(admitted), admitted)
    yield case("no-pin", "The projection's word is no pin.", good | {"policyPin": None}, Refuses("missing-pin"))
    yield signed_with("another-policy", "/trustPolicyDigest", OTHER, "policy-mismatch")
    yield signed_with("unknown-source", "/source/sourceId", "east", "unknown-source")
    yield signed_with("no-evidence", "/execution", execution([]), "empty-list", "/evidenceDigests")
    yield signed_with("wrong-receipt", "/execution/receiptDigest", OTHER, "digest-mismatch")
    alone = corpora.seal_input(sidecar(CASE, signers=("writer", "writer")))
    yield case("author-reviews", "The pointer is the sidecar's.", alone, Refuses("wrong-role", "/reviewer/keyId"))
    yield case("signatures-swapped", "Each has its key.", swapped(good), Refuses("bad-signature", "/author/signature"))
    twice = good | {"reviewerSignature": good["authorSignature"]}
    yield case("author-signed-twice", "Both are verified.", twice, Refuses("bad-signature", "/reviewer/signature"))


def commitments() -> Iterator[Draft]:
    case, good = Writing("allocator.seal", "ALC-12"), allocations.seal_input(COMMITMENT)

    def signed_with(name: str, edits: Edits, code: str, pointer: str) -> Draft:
        given = allocations.seal_input(commitment(CASES, COUNTS, edits))
        return case(name, "It was signed, but could never be revealed.", given, Refuses(code, pointer))

    yield case("both-signed", "Its own digest covers the signatures.", good, COMMITMENT)
    turned = commitment(CASES, COUNTS, {"/signers": good["projection"]["signers"][::-1]})
    yield case("reviewer-first", "A signature goes by role, and not by place.", allocations.seal_input(turned), turned)
    yield case("no-pin", "The projection's word is no pin.", good | {"policyPin": None}, Refuses("missing-pin"))
    yield signed_with("another-policy", {"/trustPolicyDigest": OTHER}, "policy-mismatch", "/trustPolicyDigest")
    yield signed_with("unsorted", {"/caseSet/1/caseId": "a"}, "not-sorted", "/caseSet/1/caseId")
    yield signed_with("no-holdout", {"/strata/1/calibrationCount": 2}, "empty-partition", "/strata/1/calibrationCount")
    yield signed_with("alone", {"/signers/1": ABSENT}, "wrong-signers", "/signers")
    wrong = swapped(allocations.seal_input(turned))
    yield case("signatures-swapped", "The author's is first.", wrong, Refuses("bad-signature", "/signers/1/signature"))


def reveals() -> Iterator[Draft]:
    case, good = Writing("allocator.open", "ALC-13"), open_input(COMMITMENT)
    shares = (reveal := sorted_reveal(COMMITMENT))["shares"]
    yield case("both-shares", "The reveal names its commitment.", good | {"shares": shares}, reveal)
    yield case("shares-in-any-order", "They are sorted by key id.", good | {"shares": shares[::-1]}, reveal)
    yield case(
        "no-pin", "No share is shown for an unpinned one.", good | {"commitmentPin": None}, Refuses("missing-pin")
    )
    forged = open_input(sealed(COMMITMENT, "commitmentDigest", {"/allocationId": "b"}))
    yield case("forged", "Nor for one that was not signed.", forged, Refuses("bad-signature", "/signers/0/signature"))
    yield case("one-share", "Both are needed.", good | {"shares": shares[:1]}, Refuses("wrong-shares", "/shares"))
    replaced = good | {"shares": [shares[1] | {"secret": "A" * 43}, shares[0]]}
    yield case("share-replaced", "The pointer is the input's.", replaced, Refuses("share-mismatch", "/shares/0/secret"))


def artifacts() -> Iterator[Draft]:
    case, good = Writing("experiment.assemble", "EXP-22"), GOOD.assemble_input()

    def whole(name: str, reason: str, finished: Experiment) -> Draft:
        return case(name, reason, finished.assemble_input(), finished.artifact)

    def faulty(name: str, reason: str, finished: Experiment, code: str, pointer: str | None = None) -> Draft:
        return case(name, reason, finished.assemble_input(), Refuses(code, pointer))

    yield whole("supported", "All of it follows from the plan and the evidence.", GOOD)
    yield whole("insufficient", "Any result is written down.", made(ending=ending_in(**ended("TIMEOUT"))))
    more = good | {"evidence": GOOD.evidence | {hashed("stray"): "stray"}}
    yield case("stray-file", "A file that nothing names is in no digest.", more, GOOD.artifact)
    yield case("no-pin", "The receipts' word is no pin.", good | {"planPin": None}, Refuses("missing-pin"))
    fewer = good | {"runs": good["runs"][:-1]}
    yield case("run-left-out", "Every run that was planned counts.", fewer, Refuses("runs-mismatch", "/runs"))
    gone = edited(good, {f"/evidence/{hashed(CANDIDATES['spare'])}": ABSENT})
    yield case("candidate-missing", "No arm chose it, but it resolves.", gone, Refuses("missing-evidence"))
    longer = made(receipts={RUN: {"/appliedTimeoutMs": 2000}})
    yield faulty("another-limit", "A receipt is held to the plan.", longer, "receipt-mismatch", "/appliedTimeoutMs")
    yield faulty("over-cap", "So is a log.", made(ending=ending_in(stdout="." * (CAP + 1))), "output-over-cap")
    both = made(ending=ending_in(stdout="." * (CAP + 1)), receipts={RUN + 1: {"/appliedTimeoutMs": 2000}})
    yield faulty("rule-by-rule", "All receipts come before any log.", both, "receipt-mismatch", "/appliedTimeoutMs")
    yield faulty("contradiction", "A failure cannot exit with 0.", made(ending=ending_in(exitCode=0)), "contradiction")
