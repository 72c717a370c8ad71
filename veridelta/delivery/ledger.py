"""Verifying the hash chain (LED-9, LED-10), and the reuse of a pass that it holds (LED-12)."""

import calendar
from collections.abc import Iterable
from itertools import islice

from veridelta.core.canonical import canonical_bytes, digest, utf8
from veridelta.core.reading import read_json, read_plain_canonical
from veridelta.core.refusal import Refusal
from veridelta.core.validation import has_shape
from veridelta.delivery.chain import head_of, plain_digest
from veridelta.delivery.evidence import is_sound
from veridelta.delivery.settings import Settings
from veridelta.delivery.shapes import ChainState, Defaults, Evidence, Head, LedgerEntry, Reuse, ReuseSubject


def verify_ledger(ledger: bytes | str, head: Head | None = None) -> ChainState:
    """Where `ledger` is broken, if anywhere. Only a `head` that was kept elsewhere shows that its end is gone."""
    *lines, tail = utf8(ledger).split(b"\n")
    last, code = _follow(lines, head)
    good = last["sequence"] if last else 0
    code = code or ("truncated" if head and good < head["sequence"] else "torn" if tail else None)
    return {"head": head_of(last) if last else None, "fault": {"code": code, "line": good + 1} if code else None}


def _follow(lines: list[bytes], known: Head | None) -> tuple[LedgerEntry | None, str | None]:
    last: LedgerEntry | None = None
    for number, line in enumerate(lines, 1):
        entry = read_entry(line)
        if isinstance(entry, str):
            return last, entry
        if entry["sequence"] != number:
            misplaced = "removed" if entry["sequence"] > number else "repeated"
            return last, "reordered" if _holds(islice(lines, number, None), number) else misplaced
        if entry["previous"] != (last["hash"] if last else None):
            return last, "relinked"
        if known and known["sequence"] == number and known["hash"] != entry["hash"]:
            return last, "rewritten"
        last = entry
    return last, None


def _holds(lines: Iterable[bytes], sequence: int) -> bool:
    return any(not isinstance(entry, str) and entry["sequence"] == sequence for entry in map(read_entry, lines))


def read_entry(line: bytes) -> LedgerEntry | str:
    """The entry, or the code of the line's own fault."""
    entry: LedgerEntry | None = read_plain_canonical(line)
    digest_of = plain_digest if entry else digest
    try:
        if not entry and canonical_bytes(entry := read_json(line)) != line:
            return "unreadable"
    except Refusal:
        return "unreadable"
    if not entry or not has_shape("driver-protocol", entry, "LedgerEntry"):
        return "unreadable"
    link = plain_digest([entry["sequence"], entry["previous"], entry["record"]["digest"]])
    return entry if entry["hash"] == link and is_sound(entry["record"], digest_of) else "edited"


def reuse(
    defaults: Defaults, subject: ReuseSubject, *, clean: bool, fresh: bool, cached: Head | None, ledger: bytes, now: str
) -> Reuse:
    settings, check, key = Settings(**defaults), subject["check"], digest(subject)
    if not settings.reuse_results:
        return {"reason": "disabled", "key": None}
    if check["type"] not in ("command", "metric") or check.get("side_effects"):
        return {"reason": "not-reusable", "key": None}
    if not clean:
        return {"reason": "dirty", "key": None}
    if fresh or not cached:
        return {"reason": "fresh" if fresh else "not-stored", "key": key}
    if verify_ledger(ledger, cached)["fault"]:
        return {"reason": "broken-chain", "key": key}
    record: Evidence = read_json(ledger.split(b"\n")[cached["sequence"] - 1])["record"]
    if (record["kind"], record["source"], record.get("reuse_key")) != ("result", "runner", key):
        return {"reason": "other-key", "key": key}
    if not 0 <= _seconds(now) - _seconds(record["created_at"]) <= settings.reuse_max_age_h * 3600:
        return {"reason": "expired", "key": key}
    return {"reason": "reused", "key": key, "from": {"at": record["created_at"], "sequence": cached["sequence"]}}


def _seconds(time: str) -> int:
    local = calendar.timegm((int(time[:4]), *(int(time[at : at + 2]) for at in range(5, 18, 3))))
    if time.endswith("Z"):
        return local
    return local - int(time[-6] + "60") * (int(time[-5:-3]) * 60 + int(time[-2:]))
