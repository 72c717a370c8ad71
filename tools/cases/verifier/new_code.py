"""Cases for the challenge to new code, and for a check that names or counts its tests."""

from collections.abc import Iterator

from conformance_suite.builders.deliveries import (
    LINT,
    TESTS,
    answered,
    challenged,
    contract,
    criterion,
    delivery,
    proof,
    ran,
)
from conformance_suite.builders.evidence import check_run, counts, sealed
from conformance_suite.builders.records import Json
from conformance_suite.builders.verdicts import finding
from tools.cases.drafting import Draft
from tools.cases.verifier.drafting import CHANGE, Topic, excepted

PLACE, OTHER, TAX = "src/cart.py:12 discount", "src/cart.py:20 tax", "test_cart.py::test_tax"
# Each list's rule, the status that it gives, whether another suite clears it, and the status when it only advises.
LISTS = {
    "unparsable": ("source-unparsable", "blocked", False, "blocked"),
    "not_run": ("new-code-not-run", "unverified", True, "verified"),
    "not_checked": ("new-code-not-checked", "unverified", True, "verified"),
    "stubs": ("new-code-stub", "unverified", False, "verified"),
    "tests_not_run": ("new-test-not-run", "unverified", True, "verified"),
    "tests_cannot_fail": ("new-test-cannot-fail", "unverified", True, "verified"),
    "survivors": ("mutant-survived", "verified", False, "verified"),
}
SLOW = criterion("slow", {"type": "suite", "argv": ["pytest", "slow"]})


def asking(**members: object) -> Json:
    return TESTS | {"check": TESTS["check"] | members}


def holding(about: Json, name: str, result: str, **members: object) -> Json:
    record = challenged(about, name, result)
    return sealed(record | {"challenge": record["challenge"] | members})


def found(about: Json = TESTS, result: str = "passed", **lists: object) -> Json:
    return holding(about, "new-code", result, new_code=lists)


def suite(about: Json, *records: Json, edition: int = 2) -> Json:
    return delivery(contract(about), [CHANGE, *proof(about), *records], edition=edition)


def drafts() -> Iterator[Draft]:
    yield from needed()
    yield from gaps()
    yield from shares()
    yield from named()
    yield from counted()


def needed() -> Iterator[Draft]:
    case = Topic("new-code", "VER-10 VER-23 VER-26")
    missing = finding("challenge-missing", TESTS, ["new-code"])
    yield case("missing", "Edition 2 needs the challenge.", suite(TESTS), "unverified", missing)
    yield case("nothing-found", "Absent lists are empty.", suite(TESTS, found()), "verified")
    given = suite(TESTS, found(not_run=[PLACE]), edition=1)
    yield case("unread-in-1", "Edition 1 does not read it.", given, "verified")
    for name, record in (("failed", found(result="failed")), ("without-facts", challenged(TESTS, "new-code"))):
        doubt = finding("challenge-inconclusive", TESTS, ["new-code"], [record])
        yield case(name, "Only a pass with its facts is read.", suite(TESTS, record), "unverified", doubt)


def gaps() -> Iterator[Draft]:
    case, lenient = Topic("new-code", "VER-26"), asking(new_code_advisory=True)
    for name, (rule, status, is_cleared, advised) in LISTS.items():
        lists: Json = {name: [PLACE, OTHER]}
        record = found(**lists)
        gap = finding(rule, TESTS, [PLACE, OTHER], [record])
        yield case(rule, "Each list has its finding.", suite(TESTS, record), status, gap)
        records = [CHANGE, *proof(TESTS), record, *proof(SLOW), found(SLOW, cleared=[PLACE])]
        left = finding(rule, TESTS, [OTHER], [record]) if is_cleared else gap
        given = delivery(contract(TESTS, SLOW), records, edition=2)
        yield case(f"{rule}-beside-another-suite", "Another suite clears only what tests can.", given, status, left)
        record = found(lenient, **lists)
        severity = "blocker" if advised == "blocked" else "advisory"
        gap = finding(rule, lenient, [PLACE, OTHER], [record], severity=severity)
        yield case(f"{rule}-as-advice", "Only gaps become advice.", suite(lenient, record), advised, gap)
    record = found(not_run=[PLACE])
    records = [CHANGE, *proof(TESTS), record, ran(LINT), found(LINT, cleared=[PLACE])]
    given = delivery(contract(TESTS, LINT), records, edition=2)
    gap = finding("new-code-not-run", TESTS, [PLACE], [record])
    yield case("cleared-by-a-command", "Only a suite's challenge clears a place.", given, "unverified", gap)
    record, failed = found(not_run=[PLACE]), found(SLOW, "failed", cleared=[PLACE])
    given = delivery(contract(TESTS, SLOW), [CHANGE, *proof(TESTS), record, *proof(SLOW), failed], edition=2)
    gap, doubt = finding("new-code-not-run", TESTS, [PLACE], [record]), "challenge-inconclusive"
    reason = "A challenge that did not pass clears nothing."
    yield case("cleared-by-a-failure", reason, given, "unverified", gap, finding(doubt, SLOW, ["new-code"], [failed]))


def shares() -> Iterator[Draft]:
    case, about = Topic("new-code", "VER-26"), asking(min_lines_percent=80, new_code_advisory=True)
    for run, changed in ((4, 5), (0, 0)):
        given = suite(about, found(about, lines={"changed": changed, "run": run, "not_run": []}))
        yield case(f"lines-{run}-of-{changed}", "That is 80 percent or more.", given, "verified")
    few = found(about, lines={"changed": 4, "run": 3, "not_run": ["src/cart.py:13"]})
    nearly = found(about, lines={"changed": 1000, "run": 799, "not_run": ["src/cart.py:13-213"]})
    for name, record in (("lines-3-of-4", few), ("lines-799-of-1000", nearly), ("lines-not-counted", found(about))):
        gap = finding("too-few-lines-run", about, cites=[record])
        yield case(name, "A share that is demanded is never mere advice.", suite(about, record), "unverified", gap)


def named() -> Iterator[Draft]:
    case, about = Topic("named-tests", "VER-10 VER-27"), asking(tests=[TAX])
    met = {"name": TAX, "passed": 2, "not_passed": 0, "lines": ["src/cart.py:20"]}

    def traced(*traces: Json, result: str = "passed") -> tuple[Json, Json]:
        record = holding(about, "named-tests", result, traces=list(traces))
        return suite(about, found(about), record), record

    yield case("met", "Both of its cases passed.", traced(met)[0], "verified")
    missing = finding("challenge-missing", about, ["named-tests"])
    yield case("not-looked-up", "The check names a test.", suite(about, found(about)), "unverified", missing)
    unmet = {
        "no-trace": [met | {"name": "test_cart.py"}],
        "absent": [met | {"passed": 0}],
        "one-case-skipped": [met | {"not_passed": 1}],
        "traces-disagree": [met, met | {"passed": 0}],
    }
    for name, traces in unmet.items():
        given, record = traced(*traces)
        blocker = finding("named-tests-missing", about, [TAX], [record])
        yield case(name, "The traces decide, whatever the record's result.", given, "blocked", blocker)
    record = challenged(about, "named-tests")
    given, blocker = suite(about, found(about), record), finding("named-tests-missing", about, [TAX], [record])
    yield case("traces-absent", "With no traces, no item is met.", given, "blocked", blocker)
    for result in ("failed", "inconclusive"):
        given, record = traced(met, result=result)
        doubt = finding("challenge-inconclusive", about, ["named-tests"], [record])
        yield case(f"met-yet-{result}", "The record does not say that it passed.", given, "unverified", doubt)


def counted() -> Iterator[Draft]:
    case, about = Topic("named-tests", "VER-28"), asking(min_tests=3, max_skipped=1)
    runs = {
        "counts-at-the-bounds": (check_run(counts=counts(3, skipped=1)), []),
        "too-few-pass": (check_run(counts=counts(2, skipped=1)), ["min_tests"]),
        "todo-counts-as-skipped": (check_run(counts=counts(3, skipped=1) | {"todo": 1, "tests": 5}), ["max_skipped"]),
        "no-counts": (check_run(), ["max_skipped", "min_tests"]),
    }
    for name, (first, broken) in runs.items():
        run = ran(about, first=first)
        given = delivery(contract(about), [CHANGE, run, *proof(about)[1:], found(about)], edition=2)
        findings = [finding("test-count", about, broken, [run])] * bool(broken)
        yield case(name, "The last run's counts decide.", given, "blocked" if broken else "verified", *findings)
    waived = finding("check-skipped", about, [], [run := ran(about, "skipped")])
    given = delivery(contract(about), [CHANGE, run, answered(waived), *proof(about)[1:], found(about)], edition=2)
    findings = [finding("test-count", about, ["max_skipped", "min_tests"], [run]), excepted(waived)]
    yield case("waived-and-never-started", "With no first run there are no counts.", given, "blocked", *findings)
    enough, few = (ran(about, first=check_run(counts=counts(number))) for number in (3, 2))
    given = delivery(contract(about), [CHANGE, few, enough, *proof(about)[1:], found(about)], edition=2)
    yield case("too-few-in-an-earlier-run", "Only the last run's counts decide.", given, "verified")
    given = delivery(contract(about), [CHANGE, enough, few, *proof(about)[1:], found(about)], edition=2)
    blocker = finding("test-count", about, ["min_tests"], [few])
    yield case("too-few-in-the-last-run", "An earlier run does not make up for it.", given, "blocked", blocker)
