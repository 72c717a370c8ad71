"""The trust policy, and the two signatures on a document (PRV-2 to PRV-6)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from veridelta.core.refusal import Refusal
from veridelta.core.signatures import from_base64url, is_public_key, is_weak, verifies
from veridelta.corpus.shapes import SignerRole, SourceIdentity, TrustedKey, TrustedSource, TrustPolicy
from veridelta.corpus.terms import (
    Document,
    Unique,
    canonical,
    check_not_empty,
    check_set,
    concerning,
    hash_of,
    read_pinned,
)

AUTHORIZED: dict[SignerRole, Literal["authorizedAuthorSubjectIds", "authorizedReviewerSubjectIds"]] = {
    "AUTHOR": "authorizedAuthorSubjectIds",
    "REVIEWER": "authorizedReviewerSubjectIds",
}


class Signer(NamedTuple):
    key_id: str
    pointer: str


@dataclass(frozen=True)
class Trust:
    """A policy that matched its pin and has no fault. Signers come as the author, then the reviewer."""

    digest: str
    keys: Mapping[str, TrustedKey]
    sources: Mapping[str, TrustedSource]

    def check_named(self, policy_digest: str) -> None:
        if policy_digest != self.digest:
            raise Refusal("policy-mismatch", "it was made under another trust policy", "/trustPolicyDigest")

    def source(self, source_id: str, at: str) -> TrustedSource:
        if source_id not in self.sources:
            raise Refusal("unknown-source", f"the trust policy has no source {source_id}", f"{at}/sourceId")
        return self.sources[source_id]

    def check_source(self, named: SourceIdentity, at: str) -> TrustedSource:
        source = self.source(named["sourceId"], at)
        if source["sourceIdentityDigest"] != named["sourceIdentityDigest"]:
            message = "the trust policy gives the source another identity"
            raise Refusal("source-mismatch", message, f"{at}/sourceIdentityDigest")
        return source

    def check_signers(self, signers: Sequence[Signer], sources: Sequence[TrustedSource]) -> None:
        author, reviewer = (self._key(each, role, sources) for each, role in zip(signers, AUTHORIZED, strict=True))
        pointer = f"{signers[1].pointer}/keyId"
        if author["keyId"] == reviewer["keyId"]:
            raise Refusal("same-key", "the author's key cannot also review", pointer)
        if author["subjectId"] == reviewer["subjectId"]:
            raise Refusal("same-subject", f"{author['subjectId']} cannot be both author and reviewer", pointer)

    def check_signatures(self, signers: Sequence[Signer], signatures: Sequence[str], message: bytes) -> None:
        """For signers that have passed `check_signers`."""
        for (key_id, pointer), signature in zip(signers, signatures, strict=True):
            key = self.keys[key_id]
            if not verifies(_der(key), from_base64url(signature) or b"", message):
                wrong = f"this is not {key['subjectId']}'s signature on these bytes"
                raise Refusal("bad-signature", wrong, f"{pointer}/signature")

    def _key(self, signer: Signer, role: SignerRole, sources: Sequence[TrustedSource]) -> TrustedKey:
        pointer = f"{signer.pointer}/keyId"
        if (key := self.keys.get(signer.key_id)) is None:
            raise Refusal("unknown-key", f"the trust policy does not have the {role.lower()}'s key", pointer)
        if role not in key["roles"]:
            raise Refusal("wrong-role", f"this key of {key['subjectId']} may not sign as {role.lower()}", pointer)
        for source in sources:
            if key["subjectId"] not in source[AUTHORIZED[role]]:
                message = f"{source['sourceId']} does not allow {key['subjectId']} as {role.lower()}"
                raise Refusal("unauthorized", message, pointer)
        return key


def message_for(domain: str, projection: object) -> bytes:
    """The exact bytes that both signers sign."""
    return domain.encode() + b"\0" + canonical(projection)


def read_trust(text: Document, pin: str | None) -> Trust:
    with concerning("trust-policy"):
        policy: TrustPolicy = read_pinned("trust-policy", text, "policyDigest", pin)
        _check_keys(policy["keys"])
        _check_sources(policy)
    keys = {key["keyId"]: key for key in policy["keys"]}
    return Trust(policy["policyDigest"], keys, {source["sourceId"]: source for source in policy["sources"]})


def _der(key: TrustedKey) -> bytes:
    return from_base64url(key["publicKey"]["data"]) or b""


def _check_keys(keys: list[TrustedKey]) -> None:
    if len(keys) < 2:
        raise Refusal("too-few-keys", "an author and a reviewer need a key each", "/keys")
    unique = Unique()
    for index, key in enumerate(keys):
        at, der = f"/keys/{index}", _der(key)
        if not is_public_key(der):
            raise Refusal("bad-key", "this is not the one DER form of an Ed25519 key", f"{at}/publicKey/data")
        if is_weak(der):
            raise Refusal("weak-key", "anyone could sign for this key", f"{at}/publicKey/data")
        if key["keyId"] != hash_of(der):
            raise Refusal("key-id-mismatch", f"the key's id is {hash_of(der)}", f"{at}/keyId")
        unique(key["keyId"], f"{at}/keyId")
        check_set(key["roles"], f"{at}/roles")


def _check_sources(policy: TrustPolicy) -> None:
    check_not_empty(policy["sources"], "/sources")
    holders = {role: {key["subjectId"] for key in policy["keys"] if role in key["roles"]} for role in AUTHORIZED}
    unique = Unique()
    for index, source in enumerate(policy["sources"]):
        unique(source["sourceId"], f"/sources/{index}/sourceId")
        unique(source["sourceIdentityDigest"], f"/sources/{index}/sourceIdentityDigest")
        for role, member in AUTHORIZED.items():
            _check_subjects(source[member], holders[role], f"/sources/{index}/{member}")


def _check_subjects(subjects: list[str], holders: set[str], at: str) -> None:
    check_not_empty(subjects, at)
    unique = Unique()
    for index, subject in enumerate(subjects):
        unique(subject, f"{at}/{index}")
        if subject not in holders:
            raise Refusal("unknown-subject", f"{subject} has no key with this role", f"{at}/{index}")
