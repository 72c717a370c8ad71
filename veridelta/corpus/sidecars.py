"""A case's two signatures, and what they bind (PRV-11 to PRV-14, PRV-27)."""

from typing import Any, Final, NamedTuple

from veridelta.core.canonical import utf8
from veridelta.core.refusal import Refusal
from veridelta.corpus import admission
from veridelta.corpus.cases import read_case
from veridelta.corpus.shapes import AdmissionRecord, CaseProvenance, CorpusCase, Sidecar, SidecarBody, SidecarProjection
from veridelta.corpus.terms import (
    IDENTITY,
    Document,
    check_digest,
    check_members,
    check_set,
    concerning,
    digest_of,
    only,
    read_line,
    without,
)
from veridelta.corpus.trust import Signer, Trust, message_for, read_trust

DOMAIN = "TESTFORGE_AGENTIC_CORPUS_PROVENANCE_V1"
_ROLES: Final = ("author", "reviewer")
_ANOTHER_CASE = "it was signed for another case, or the case has changed since"


class SignedCase(NamedTuple):
    case: CorpusCase
    provenance: CaseProvenance
    record: AdmissionRecord | None


def replay_provenance(
    case: Document, sidecar: Document, admission: Document | None = None, *, policy: Document, policy_pin: str | None
) -> CaseProvenance:
    """What the sidecar establishes about the case. Raises `Refusal` if it does not stand."""
    return signed_case(read_trust(policy, policy_pin), case, sidecar, admission).provenance


def signed_case(trust: Trust, case_text: Document, sidecar_text: Document, record_text: Document | None) -> SignedCase:
    case = read_case(case_text)
    with concerning("provenance-sidecar"):
        sidecar: Sidecar = read_line("provenance-sidecar", utf8(sidecar_text))
        trust.check_named(sidecar["trustPolicyDigest"])
        _check_case(case, sidecar)
        actual = _signed_digest(trust, _projection(sidecar), [sidecar[role]["signature"] for role in _ROLES])
        check_digest(sidecar["provenanceDigest"], actual, "/provenanceDigest")
    provenance = only(sidecar, ("caseId", "caseDigest", "provenanceDigest")) | only(sidecar["source"], IDENTITY)
    has_record = sidecar["execution"]["protocolId"] == admission.PROTOCOL
    return SignedCase(case, provenance, admitted_record(sidecar, record_text) if has_record else None)


def seal_sidecar(trust: Trust, projection: SidecarProjection, author: str, reviewer: str) -> Sidecar:
    """The sidecar with these two signatures, if they stand."""
    trust.check_named(projection["trustPolicyDigest"])
    body: SidecarBody = without(projection, "authorKeyId", "reviewerKeyId")
    return {
        **body,
        "author": {"keyId": projection["authorKeyId"], "signature": author},
        "reviewer": {"keyId": projection["reviewerKeyId"], "signature": reviewer},
        "provenanceDigest": _signed_digest(trust, projection, [author, reviewer]),
    }


def check_projection(trust: Trust, projection: SidecarProjection) -> list[Signer]:
    """Its source, evidence and signers, which can be checked before anyone signs."""
    source, execution = trust.check_source(projection["source"], "/source"), projection["execution"]
    check_set(execution["evidenceDigests"], "/execution/evidenceDigests")
    receipt = only(execution, ("protocolId", "evidenceDigests"))
    check_digest(execution["receiptDigest"], digest_of(receipt), "/execution/receiptDigest")
    signers = [Signer(projection["authorKeyId"], "/author"), Signer(projection["reviewerKeyId"], "/reviewer")]
    trust.check_signers(signers, [source])
    return signers


def admitted_record(body: SidecarBody, text: Document | None) -> AdmissionRecord:
    with concerning("admission-record"):
        if text is None:
            raise Refusal("missing-admission", "the sidecar was signed for an admission record, which is missing")
        decision = admission.decide(record := admission.read_record(text))
        signed_for = decision["admissionDigest"] in body["execution"]["evidenceDigests"]
        if not signed_for or record["caseDigest"] != body["caseDigest"]:
            raise Refusal("admission-mismatch", "this is not the record of this case, or it has changed")
        if decision["status"] != "ADMITTED":
            raise Refusal("not-admitted", f"the case is {decision['status']}: {', '.join(decision['reasonCodes'])}")
    return record


def _check_case(case: CorpusCase, body: SidecarBody) -> None:
    check_members(body, {"caseId": case["caseId"], "caseDigest": digest_of(case)}, "case-mismatch", _ANOTHER_CASE)
    check_members(body["source"], only(case, ("sourceId", "sourceRevision")), "case-mismatch", _ANOTHER_CASE, "/source")


def _projection(sidecar: Sidecar) -> Any:
    return without(sidecar, *_ROLES, "provenanceDigest") | {f"{role}KeyId": sidecar[role]["keyId"] for role in _ROLES}


def _signed_digest(trust: Trust, projection: SidecarProjection, signatures: list[str]) -> str:
    """The `provenanceDigest`, once the projection and both signatures are found to stand."""
    trust.check_signatures(check_projection(trust, projection), signatures, message_for(DOMAIN, projection))
    author, reviewer = signatures
    return digest_of({"projection": projection, "authorSignature": author, "reviewerSignature": reviewer})
