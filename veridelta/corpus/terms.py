"""The terms of the corpus chapter, and its rule for pins (PRV-1).

No message names a case, since it may be a held-out one.
"""

import hashlib
from collections.abc import Hashable, Mapping, Sequence, Sized
from typing import Any, Final

import orjson

from veridelta.core.canonical import ORJSON_CANONICAL, canonical_bytes, keys_sort_alike
from veridelta.core.reading import read_json, read_plain_canonical, read_with_content
from veridelta.core.refusal import Refusal
from veridelta.core.validation import check_shape

VERSION: Final = "1.0.0"
IDENTITY = ("sourceId", "sourceIdentityDigest")
Document = bytes | str

_NAMING_THE_HOLDOUT = {"allocation", "experiment-plan", "experiment-artifact", "run-receipt"}
_QUOTING_THE_VALUE = {"wrong-type", "unknown-enum", "invalid-value"}


class DocumentRefusal(Refusal):
    """A refusal by an operation that takes several documents. `kind` is that of the one at fault."""

    kind: str


class concerning:
    """Lays the refusals of a block at a kind of document, unless an inner block has done so."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if type(error) is Refusal:
            refusal = DocumentRefusal(error.code, error.message, error.pointer)
            refusal.kind = self._kind
            raise refusal from None


def hash_of(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def canonical(value: object) -> bytes:
    """The canonical form of a value with no floats, which no shape of this chapter allows."""
    try:
        written = orjson.dumps(value, option=ORJSON_CANONICAL)
    except orjson.JSONEncodeError:  # A lone surrogate.
        return canonical_bytes(value)
    return written if keys_sort_alike(written) else canonical_bytes(value)


def canonical_line(value: object) -> bytes:
    return canonical(value) + b"\n"


def digest_of(value: object) -> str:
    return hash_of(canonical(value))


def without(value: Mapping[str, Any], *names: str) -> Any:
    return {name: member for name, member in value.items() if name not in names}


def only(value: Mapping[str, Any], names: Sequence[str]) -> Any:
    return {name: value[name] for name in names}


def sealed(value: Mapping[str, Any], member: str) -> Any:
    """`value`, with its own digest as `member`."""
    return {**value, member: digest_of(value)}


def shaped(kind: str, value: object) -> Any:
    try:
        check_shape(kind, value)
    except Refusal as refusal:
        if kind in _NAMING_THE_HOLDOUT and refusal.code in _QUOTING_THE_VALUE:
            raise Refusal(refusal.code, "the value does not fit its shape", refusal.pointer) from None
        raise
    return value


def read(kind: str, text: Document) -> Any:
    return shaped(kind, read_json(text))


def read_line(kind: str, data: bytes) -> Any:
    """A document that has to be stored as a canonical line."""
    if data.endswith(b"\n") and isinstance(value := read_plain_canonical(data[:-1]), dict):
        return shaped(kind, value)
    if canonical_line(value := read(kind, data)) != data:
        raise Refusal("not-canonical", "it must be canonical JSON and one line feed, just as it was written")
    return value


def read_sealed(kind: str, text: Document, member: str) -> Any:
    value, content = read_with_content(text, omitting=member)
    check_digest(shaped(kind, value)[member], hash_of(content), f"/{member}")
    return value


def read_pinned(kind: str, text: Document, member: str, pin: str | None) -> Any:
    if pin is None:
        raise Refusal("missing-pin", "its digest must be given separately")
    value = read_sealed(kind, text, member)
    if value[member] != pin:
        # The document's digest is not shown, since pasting it back would pin nothing.
        raise Refusal("pin-mismatch", f"it is not the document that was pinned as {pin}", f"/{member}")
    return value


def check_digest(stated: str, actual: str, pointer: str | None) -> None:
    if stated != actual:
        raise Refusal("digest-mismatch", f"the content has the digest {actual}, and not the stated one", pointer)


def check_members(found: Mapping[str, Any], wanted: Mapping[str, Any], code: str, message: str, at: str = "") -> None:
    """Refuses at the first member of `wanted` that `found` does not share."""
    for name, value in wanted.items():
        if found[name] != value:
            raise Refusal(code, message, f"{at}/{name}")


def check_not_empty(items: Sized, pointer: str) -> None:
    if not len(items):
        raise Refusal("empty-list", "the list cannot be empty", pointer)


def check_rising(items: Sequence[Mapping[str, Any]], index: int, member: str, at: str) -> None:
    # Ids are ASCII, so Python's order is the spec's.
    if index and items[index][member] <= items[index - 1][member]:
        raise Refusal("not-sorted", f"the list must be sorted by {member}, with no repeat", f"{at}/{index}/{member}")


def repeated(pointer: str) -> Refusal:
    return Refusal("duplicate-item", "this repeats an earlier one", pointer)


class Unique:
    """Refuses any value that it was given before."""

    def __init__(self) -> None:
        self._seen: set[Hashable] = set()

    def __call__(self, value: Hashable, pointer: str) -> None:
        if value in self._seen:
            raise repeated(pointer)
        self._seen.add(value)


def check_set(items: Sequence[str], pointer: str) -> None:
    check_not_empty(items, pointer)
    unique = Unique()
    for index, item in enumerate(items):
        unique(item, f"{pointer}/{index}")
