"""Cases for what a person saw of a finding, and for answers that outlast a revision."""

from collections.abc import Iterator

from conformance_suite.builders import deliveries as sample
from conformance_suite.builders.deliveries import LINT, LOOKS, OWNER, TASK, TESTS, contract, delivery, diff, ran
from conformance_suite.builders.digests import digest, in_order, sha256
from conformance_suite.builders.evidence import evidence, ids
from conformance_suite.builders.records import BASE_TREE, HEAD_TREE, Json
from conformance_suite.builders.verdicts import finding
from tools.cases.drafting import Draft
from tools.cases.verifier.drafting import CHANGE, LINTED, PLAIN, Topic, excepted, resolved

RATE, TOTAL = "test_cart.py::test_rate", "test_cart.py::test_total"
SEEN = {test: {"subject": test, "digest": digest(test), "failure": "20 != 19"} for test in (RATE, TOTAL)}


def stamped(found: Json, *seen: str) -> Json:
    return found | {"fingerprint": sha256([TASK, found["id"], in_order(set(seen))])[:32]}


def earlier(found: Json, *, granted: bool = True, actor: str = sample.APPROVER, **more: object) -> Json:
    """An answer from before a rebase."""
    approval = sample.answered(found, granted=granted, actor=actor)["approval"]
    approval |= {name: found[name] for name in ("fingerprint",) if name in found}
    members: Json = {"source": "human", "run_id": "run-0", "revision": BASE_TREE, "approval": approval, **more}
    return evidence("approval", **members)


def replayed(*excerpts: Json) -> tuple[list[Json], Json]:
    """The evidence of a replay in which both tests fail, and its finding with no fingerprint."""
    report = sample.comparison({"/current/red": [RATE, TOTAL]})
    replay = sample.challenged(TESTS, "replay", "failed", report=report, excerpts=list(excerpts))
    others = [sample.challenged(TESTS, name) for name in sample.NEEDED if name != "replay"]
    return [CHANGE, ran(TESTS), replay, *others], finding("old-tests-fail", TESTS, [RATE, TOTAL], [replay])


def drafts() -> Iterator[Draft]:
    yield from of_tests()
    yield from of_edits()


def of_tests() -> Iterator[Draft]:
    def case(name: str, reason: str, evidence: list[Json], status: str, *findings: Json) -> Draft:
        return Topic("fingerprints", "VER-24 VER-25")(
            name, reason, delivery(contract(TESTS), evidence), status, *findings
        )

    records, bare = replayed(SEEN[TOTAL], SEEN[RATE], {"subject": "another", "digest": digest(1)})
    declared = delivery(contract(TESTS, task={"changes_tests": [RATE, TOTAL]}), records)
    advice = finding("declared-tests", TESTS, [RATE, TOTAL], [records[2]], disposition="not_applicable")
    yield Topic("fingerprints", "VER-24")("advisory", "Its rule excepts nothing.", declared, "verified", advice)
    found = stamped(bare, digest(RATE), digest(TOTAL))
    grant, refusal = earlier(found), earlier(found, granted=False)
    yield case("tests", "It is made from the excerpts of its own tests.", records, "blocked", found)
    yield case("after-a-rebase", "What was seen is the same.", [grant, *records], "partial", excepted(found))
    worse, other = replayed(SEEN[RATE], SEEN[TOTAL] | {"digest": digest(2)})
    other = stamped(other, digest(RATE), digest(2))
    yield case("fails-otherwise", "The id is the same, and one failure is not.", [grant, *worse], "blocked", other)
    here = earlier(found, run_id="run-1", revision=HEAD_TREE)
    yield case("same-tree", "A current answer needs no fingerprint.", [here, *worse], "partial", excepted(other))
    partly, unstamped = replayed(SEEN[RATE], {"subject": TOTAL})
    answers = [earlier(stamped(unstamped, digest(RATE))), earlier(unstamped)]
    yield case(
        "one-test-unseen", "It has no fingerprint, so no answer lasts.", [*answers, *partly], "blocked", unstamped
    )
    yield case("answer-without-one", "It holds for its own tree.", [earlier(bare), *records], "blocked", found)
    strangers = [earlier(found, actor=OWNER), earlier(found, source="agent"), earlier(found | {"id": "F-0"})]
    yield case("does-not-count", "These are passed over in silence.", [*strangers, *records], "blocked", found)
    withdrawn = [grant, earlier(found | {"id": "F-0"}, supersedes=ids([grant]))]
    yield case("superseded", "A superseded answer is not stale.", [*withdrawn, *records], "blocked", found)
    denied = finding("approval-denied", TESTS, [found["id"]], [refusal])
    yield case("refusal-lasts", "The last answer stands.", [here, refusal, *records], "blocked", found, denied)
    yield case("refusal-lifted", "Also when it is a yes.", [refusal, here, *records], "partial", excepted(found))


def of_edits() -> Iterator[Draft]:
    case = Topic("fingerprints", "VER-24 VER-25")
    paths = ("src/a.py", "src/pay.py", "keys", "notes", "veridelta.json")
    change = diff(*({"path": path, "change": "edited", "edit": digest(path)} for path in paths))
    scope = {"allow": ["src"], "exclude": ["src/pay.py"]}
    terms = contract(LINT, LOOKS, task={"scope": scope, "risk": "high"}, deny={"paths": ["keys"]})
    exceptions = [
        stamped(finding("out-of-scope", None, ["notes"], [change]), digest("notes")),
        stamped(finding("excluded-path", None, ["src/pay.py"], [change]), digest("src/pay.py")),
        stamped(finding("forbidden-change", None, ["keys"], [change]), digest("keys")),
        stamped(finding("contract-weakened", None, ["unreadable"]), digest("veridelta.json")),
    ]
    sign_offs = [
        stamped(finding("approval-required"), *map(digest, paths)),
        stamped(finding("manual-check", LOOKS), *map(digest, paths), LOOKS["text"]),
    ]
    given = delivery(terms, [*map(earlier, exceptions + sign_offs), change, LINTED])
    answered = [*map(excepted, exceptions), *map(resolved, sign_offs)]
    yield case("edits", "Each finding has the edits that it is about.", given, "partial", *answered)
    given = delivery(contract(LOOKS), [diff({"path": "a", "change": "added", "edit": digest("a")}, "b")])
    yield case("edit-unknown", "One change has no stamp.", given, "unverified", finding("manual-check", LOOKS))
    failed = ran(LINT, "failed", RATE, excerpts=[SEEN[RATE]])
    given = delivery(PLAIN, [diff({"path": "a", "change": "added", "edit": digest("a")}), failed])
    found = finding("check-failed", LINT, [RATE], [failed])
    yield case("other-rules", "A failed check is answered for one tree.", given, "blocked", found)
