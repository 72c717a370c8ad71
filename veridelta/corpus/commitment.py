"""Two hidden shares, their reveal, and the replay of an allocation (ALC-5 to ALC-13)."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from veridelta.core.refusal import Refusal
from veridelta.core.signatures import from_base64url
from veridelta.corpus.allocation import check_count, split
from veridelta.corpus.shapes import (
    Allocation,
    CaseProvenance,
    Commitment,
    CommitmentProjection,
    CommittedStratum,
    RequestedStratum,
    Reveal,
    RevealedShare,
    SharePledge,
    TrustedSource,
)
from veridelta.corpus.terms import (
    IDENTITY,
    VERSION,
    Document,
    Unique,
    check_members,
    check_not_empty,
    check_rising,
    concerning,
    hash_of,
    only,
    read_pinned,
    read_sealed,
    sealed,
    without,
)
from veridelta.corpus.trust import AUTHORIZED, Signer, Trust, message_for, read_trust

DOMAIN = "VERIDELTA_CORPUS_ALLOCATION_COMMITMENT_V1"


class Committed(NamedTuple):
    """A commitment with no fault, and its cases by source."""

    document: Commitment
    strata: list[RequestedStratum]


def replay_allocation(
    allocation: Document,
    *,
    policy: Document,
    policy_pin: str | None,
    commitment: Document,
    commitment_pin: str | None,
    reveal: Document,
) -> Allocation:
    """The allocation, if it is the one that the commitment and its shares give. Raises `Refusal` if not."""
    committed = read_commitment(read_trust(policy, policy_pin), commitment, commitment_pin)
    return check_stored(allocation, revealed(committed, reveal))


def share_commitment(share: RevealedShare) -> str:
    return hash_of(b"TESTFORGE_CORPUS_ALLOCATION_SHARE_V1" + _prefixed(share["keyId"].encode()) + _secret(share))


def read_commitment(trust: Trust, text: Document, pin: str | None) -> Committed:
    with concerning("allocation-commitment"):
        return _checked(trust, read_pinned("allocation-commitment", text, "commitmentDigest", pin))


def seal_commitment(trust: Trust, projection: CommitmentProjection, author: str, reviewer: str) -> Commitment:
    """The commitment with these two signatures, if they stand."""
    signatures = {"AUTHOR": author, "REVIEWER": reviewer}
    signers = [{**each, "signature": signatures[each["role"]]} for each in projection["signers"]]
    return _checked(trust, sealed({**projection, "signers": signers}, "commitmentDigest")).document


def check_projection(trust: Trust, projection: CommitmentProjection) -> list[RequestedStratum]:
    """All that can be checked before anyone signs. Gives the cases by source."""
    trust.check_named(projection["trustPolicyDigest"])
    sources = _sources_of(trust, projection["caseSet"])
    strata = _filled(projection["strata"], projection["caseSet"], sources)
    trust.check_signers(_signers(projection["signers"]), sources)
    return strata


def reveal_of(commitment: Commitment, shares: Sequence[RevealedShare]) -> Any:
    """The reveal, if these are the shares that were committed to."""
    _check_shares(commitment, shares)
    body = {"schemaVersion": VERSION, "revealVersion": VERSION, "commitmentDigest": commitment["commitmentDigest"]}
    return sealed(body | {"shares": _by_key(shares)}, "revealDigest")


def revealed(committed: Committed, text: Document) -> Allocation:
    with concerning("allocation-reveal"):
        reveal: Reveal = read_sealed("allocation-reveal", text, "revealDigest")
        opened = only(committed.document, ["commitmentDigest"])
        check_members(reveal, opened, "commitment-mismatch", "it opens another commitment")
        _check_shares(committed.document, reveal["shares"])
    seed = hash_of(b"TESTFORGE_CORPUS_ALLOCATION_FINAL_SEED_V1" + b"".join(map(_secret, _by_key(reveal["shares"]))))
    return split(committed.document["allocationId"], seed, committed.strata)


def check_stored(text: Document, derived: Allocation) -> Allocation:
    with concerning("allocation"):
        stored = read_sealed("allocation", text, "allocationDigest")
        wanted = dict(sorted(without(derived, "allocationDigest").items()))
        check_members(stored, wanted, "allocation-mismatch", "the commitment and its shares give another allocation")
    return derived


def _checked(trust: Trust, commitment: Commitment) -> Committed:
    pledges = [without(signer, "signature") for signer in commitment["signers"]]
    projection: CommitmentProjection = without(commitment, "commitmentDigest") | {"signers": pledges}
    strata = check_projection(trust, projection)
    signatures = [signer["signature"] for signer in sorted(commitment["signers"], key=itemgetter("role"))]
    trust.check_signatures(_signers(commitment["signers"]), signatures, message_for(DOMAIN, projection))
    return Committed(commitment, strata)


def _prefixed(data: bytes) -> bytes:
    return len(data).to_bytes(4, "big") + data


def _secret(share: RevealedShare) -> bytes:
    return _prefixed(from_base64url(share["secret"]) or b"")


def _sources_of(trust: Trust, cases: list[CaseProvenance]) -> list[TrustedSource]:
    check_not_empty(cases, "/caseSet")
    unique, sources = Unique(), {}
    for index, case in enumerate(cases):
        unique(case["caseId"].lower(), f"/caseSet/{index}/caseId")
        check_rising(cases, index, "caseId", "/caseSet")
        sources[case["sourceId"]] = trust.check_source(case, f"/caseSet/{index}")
    return [sources[name] for name in sorted(sources)]


def _filled(
    strata: list[CommittedStratum], cases: list[CaseProvenance], sources: list[TrustedSource]
) -> list[RequestedStratum]:
    if [only(each, IDENTITY) for each in strata] != [only(each, IDENTITY) for each in sources]:
        raise Refusal("strata-mismatch", "there must be one stratum for each source of the cases, sorted", "/strata")
    ids = defaultdict(list)
    for case in cases:
        ids[case["sourceId"]].append(case["caseId"])
    filled: list[RequestedStratum] = [{**stratum, "caseIds": ids[stratum["sourceId"]]} for stratum in strata]
    for index, stratum in enumerate(filled):
        check_count(stratum, index)
    return filled


def _signers(pledges: Sequence[SharePledge]) -> list[Signer]:
    placed = sorted(enumerate(pledges), key=lambda pair: pair[1]["role"])
    if [pledge["role"] for _, pledge in placed] != list(AUTHORIZED):
        raise Refusal("wrong-signers", "there must be one author and one reviewer", "/signers")
    return [Signer(pledge["keyId"], f"/signers/{index}") for index, pledge in placed]


def _check_shares(commitment: Commitment, shares: Sequence[RevealedShare]) -> None:
    pledged = {signer["keyId"]: signer["shareCommitmentDigest"] for signer in commitment["signers"]}
    if sorted(share["keyId"] for share in shares) != sorted(pledged):
        raise Refusal("wrong-shares", "there must be one share for each signer", "/shares")
    for index, share in enumerate(shares):
        if share_commitment(share) != pledged[share["keyId"]]:
            raise Refusal("share-mismatch", "this is not the share that was committed to", f"/shares/{index}/secret")


def _by_key(shares: Sequence[RevealedShare]) -> list[RevealedShare]:
    return sorted(shares, key=itemgetter("keyId"))
