"""Cases for loosened policies, and for freezing and amending."""

import json
from collections.abc import Iterator

from conformance_suite.builders.digests import digest
from conformance_suite.builders.records import Json
from conformance_suite.pointers import ABSENT
from tools.cases.contract.validity import CHECK, EXAMPLE, TASK, contract
from tools.cases.contract.weakening import compared, proposal
from tools.cases.drafting import About, Draft, Expectation, File, Refuses

SIGNED = {"actor": "dana", "rationale": "The scope was agreed again", "at": "2026-03-02T10:00:00+01:00"}
SECOND = {**SIGNED, "version": 2, "previous": digest(contract()), "actor": "lee", "weakenings": []}
THIRD = {**SECOND, "version": 3}
HIGHEST = 2**53 - 1


def policy(group: str, name: str, reason: str, before: Json | None, after: Json | None, *loosened: str) -> Draft:
    accepted, proposed = (contract({} if side is None else {f"/{group}": side}) for side in (before, after))
    weakenings = [("policy-loosened", f"/{group}/{member}") for member in sorted(loosened)]
    return compared(About(f"{group}/{name}", "CTR-14", reason), accepted, proposed, *weakenings)


def drafts() -> Iterator[Draft]:
    yield from defaults()
    yield from rules()
    yield from known_failures()
    yield from history()
    yield from freezing()
    yield from amending()
    yield from invalid_contracts()


def known_failures() -> Iterator[Draft]:
    added = ("policy-loosened", "/known_failures")
    for name, reason, before, after, weakenings in (
        ("first", "A failing test would stop nothing.", [], ["a.py::one"], [added]),
        ("replaced", "Any new item counts, even a narrower one.", ["a.py"], ["a.py::one"], [added]),
        ("removed", "One more test must pass.", ["a.py::one", "a.py::two"], ["a.py::two"], []),
    ):
        accepted, proposed = (contract({"/known_failures": side} if side else {}) for side in (before, after))
        yield compared(About(f"known-failures/{name}", "CTR-14", reason), accepted, proposed, *weakenings)


def defaults() -> Iterator[Draft]:
    usual = {"flaky_reruns": 1, "reuse_max_age_h": 24, "max_cycles": 3, "max_repeats": 1}
    higher, lower = ({name: value + step for name, value in usual.items()} for step in (1, -1))
    load, reuse = "max_load_per_cpu", "reuse_results"
    yield policy("defaults", "raised", "Each limit is one above its default.", None, higher, *usual)
    yield policy("defaults", "raised-by-omission", "Each was one below its default.", lower, None, *usual)
    yield policy("defaults", "spelt-out", "The defaults themselves loosen nothing.", None, {**usual, reuse: False})
    yield policy("defaults", "left-unsaid", "Nor does leaving them out.", usual, {})
    yield policy(
        "defaults", "lowered", "Lower limits ask for more.", {**higher, load: 2, reuse: True}, {**lower, load: 1}
    )
    yield policy("defaults", "load-raised", "A busier machine may measure.", {load: 1}, {load: 1.5}, load)
    yield policy("defaults", "load-dropped", "Absent, there is no limit.", {load: 1}, {}, load)
    yield policy("defaults", "load-first-given", "Any limit is tighter than none.", None, {load: 1000})
    yield policy("defaults", "reuse-turned-on", "A pass could stand for a run.", None, {reuse: True}, reuse)
    yield policy(
        "defaults", "kept", "What stays as it was is not listed.", {reuse: True, load: 1}, {reuse: True, load: 1}
    )
    yield policy("defaults", "owner-added", "No row names the owners.", {"owners": ["api"]}, {"owners": ["api", "web"]})


def rules() -> Iterator[Draft]:
    usual = {"paths": [".veridelta/**"], "text": ["<" * 7 + " "]}
    yield policy(
        "deny",
        "defaults-replaced",
        "A list takes the place of its default.",
        None,
        {"paths": ["a"], "text": ["a"]},
        "paths",
        "text",
    )
    yield policy(
        "deny",
        "defaults-spelt-out",
        "Lists that hold the defaults lose nothing.",
        None,
        {name: ["a", *items] for name, items in usual.items()},
    )
    yield policy("deny", "defaults-left-unsaid", "Absent lists are the defaults.", usual, None)
    yield policy(
        "deny", "emptied", "An empty list is not an absent one.", usual, {"paths": [], "text": []}, "paths", "text"
    )
    yield policy(
        "deny",
        "paths-covered",
        "A wider pattern keeps the narrower ones.",
        {"paths": ["ci/a.yml", "ci/*.sh"]},
        {"paths": ["ci"]},
    )
    yield policy(
        "deny",
        "paths-narrowed",
        "One uncovered pattern is enough.",
        {"paths": ["a", "ci/**"]},
        {"paths": ["a", "ci/a.yml"]},
        "paths",
    )
    yield policy(
        "deny",
        "text-shortened",
        "Texts are compared whole.",
        {"text": ["a", "DO NOT MERGE"]},
        {"text": ["a", "DO NOT"]},
        "text",
    )
    pytest = ["python", "-m", "pytest"]
    yield policy(
        "commands",
        "list-dropped",
        "Every command of the contract would be allowed.",
        {"allow": [pytest]},
        None,
        "allow",
    )
    yield policy("commands", "empty-list-dropped", "An empty list allowed nothing.", {"allow": []}, {}, "allow")
    yield policy("commands", "list-emptied", "An empty list is not a dropped one.", {"allow": [pytest]}, {"allow": []})
    yield policy("commands", "list-first-given", "An absent list cannot be loosened.", None, {"allow": [["sh"]]})
    yield policy(
        "commands",
        "item-shortened",
        "Fewer words allow more.",
        {"allow": [pytest]},
        {"allow": [pytest, ["python"]]},
        "allow",
    )
    yield policy(
        "commands",
        "item-lengthened",
        "Each item starts with some accepted one.",
        {"allow": [["make"], ["python"], ["go"]]},
        {"allow": [pytest, ["make"]]},
    )
    yield policy(
        "commands",
        "word-lengthened",
        "Items start with whole words.",
        {"allow": [["python"]]},
        {"allow": [["python3"]]},
        "allow",
    )
    yield policy("commands", "variable-added", "Checks would see more.", None, {"env": ["DEPLOY_HOST"]}, "env")
    yield policy("commands", "variable-removed", "Checks would see less.", {"env": ["CI", "TZ"]}, {"env": ["TZ"]})
    two = {"approvers": ["dana", "lee"]}
    yield policy(
        "approval",
        "approver-replaced",
        "A new name is an added item.",
        two,
        {"approvers": ["dana", "sam"]},
        "approvers",
    )
    yield policy("approval", "approver-removed", "Fewer may approve.", two, {"approvers": ["lee"]})
    yield policy("approval", "approvers-emptied", "An empty list is not a dropped one.", two, {"approvers": []})
    yield policy(
        "approval",
        "approvers-dropped",
        "Almost anyone could approve, where nobody could.",
        {"approvers": []},
        None,
        "approvers",
    )
    yield policy("approval", "approvers-first-given", "An absent list cannot be loosened.", None, two)
    yield policy(
        "approval",
        "default-tier-dropped",
        "High risk needs a sign-off by default.",
        None,
        {"required_for": ["low", "medium"]},
        "required_for",
    )
    yield policy("approval", "tier-added", "More tiers ask for more.", None, {"required_for": ["medium", "high"]})
    yield policy("approval", "tier-left-unsaid", "An absent list still holds high.", {"required_for": ["high"]}, None)


def history() -> Iterator[Draft]:
    for name, reason, after, rewritten in (
        ("extended", "Later amendments may follow.", [SECOND, THIRD, {**THIRD, "version": 4}], False),
        ("cut-short", "The last amendment is gone.", [SECOND], True),
        ("edited", "An amendment is compared in all its members.", [SECOND, {**THIRD, "actor": "sam"}], True),
        ("reordered", "Holding them all is not starting with them.", [THIRD, SECOND], True),
        ("dropped", "An absent history is empty.", ABSENT, True),
    ):
        amended = {"/version": 3, "/amendments": [SECOND, THIRD]}
        found = [("history-rewritten", "/amendments")] if rewritten else []
        yield compared(
            About(f"history/{name}", "CTR-14", reason),
            contract(amended),
            contract(amended, {"/amendments": after}),
            *found,
        )


def freezing() -> Iterator[Draft]:
    def frozen(name: str, reason: str, value: Json, text: str | None = None) -> Draft:
        given = {"contract": File("contract.json", text or value)}
        facts = {"/version": value["version"], "/digest": digest(value)}
        return Draft(About(f"freeze/{name}", "CTR-8", reason), "contract.freeze", given, facts)

    seventh = contract({"/version": 7})
    respelt = "\ufeff" + json.dumps(dict(reversed(seventh.items())), indent="\t").replace(": 7", ": 0.7e1")
    yield frozen("as-written", "No default is filled in.", EXAMPLE)
    yield frozen("default-spelt-out", "No default is taken out.", contract({f"{TASK}/risk": "medium", "/deny": {}}))
    yield frozen("layout", "Spacing, order and the spelling of numbers do not count.", seventh, respelt)
    yield frozen("with-history", "The amendments are part of it.", contract({"/version": 2, "/amendments": [SECOND]}))


def amending() -> Iterator[Draft]:
    def amended(name: str, reason: str, accepted: Json, proposed: Json, expectation: Expectation) -> Draft:
        given = proposal(accepted, proposed) | SIGNED
        return Draft(About(f"amend/{name}", "CTR-9", reason), "contract.amend", given, expectation)

    def entry(accepted: Json, version: int, *weakenings: Json) -> Json:
        return {**SIGNED, "version": version, "previous": digest(accepted), "weakenings": list(weakenings)}

    first, second = contract(), contract({"/version": 2, "/amendments": [SECOND]})
    retitled = {f"{TASK}/title": "Tax after the discount"}
    looser = contract({"/defaults": {"max_cycles": 9}, f"{TASK}/risk": "low"})
    lost = [
        {"code": "policy-loosened", "pointer": "/defaults/max_cycles"},
        {"code": "risk-lowered", "pointer": f"{TASK}/risk"},
    ]
    last, before_last = contract({"/version": HIGHEST}), contract({"/version": HIGHEST - 1})
    yield amended(
        "first",
        "The proposal gains a version and a history.",
        first,
        contract(retitled),
        {"": contract(retitled, {"/version": 2, "/amendments": [entry(first, 2)]})},
    )
    yield amended(
        "weakened",
        "The weakenings are kept in order, and a lost history is put back unremarked.",
        second,
        looser,
        {"": looser | {"version": 3, "amendments": [SECOND, entry(second, 3, *lost)]}},
    )
    yield amended(
        "proposal-cannot-number-itself",
        "Its own version and amendments are discarded.",
        first,
        contract(retitled, {"/version": HIGHEST, "/amendments": [THIRD]}),
        {"/version": 2, "/amendments": [entry(first, 2)]},
    )
    yield amended(
        "default-spelt-out",
        "Equality is of the values as written.",
        first,
        contract({"/defaults": {}}),
        {"/version": 2, "/defaults": {}},
    )
    yield amended("unchanged", "A new version and history alone are no change.", first, second, Refuses("unchanged"))
    yield amended(
        "to-the-highest-version",
        "The highest version can be reached.",
        before_last,
        contract(retitled),
        {"/version": HIGHEST},
    )
    yield amended(
        "past-the-highest-version",
        "No higher version exists.",
        last,
        contract(retitled),
        Refuses("invalid-value", "/version"),
    )
    yield amended(
        "unchanged-at-the-highest-version", "Unchanged is the first refusal.", last, first, Refuses("unchanged")
    )


def invalid_contracts() -> Iterator[Draft]:
    def refused(name: str, reason: str, verb: str, given: Json, code: str, pointer: str | None = None) -> Draft:
        return Draft(About(f"refusals/{name}", "CTR-7", reason), f"contract.{verb}", given, Refuses(code, pointer))

    escaping, unversioned = contract({f"{CHECK}/cwd": ".."}), contract({"/version": 0})
    alone = {"contract": File("contract.json", escaping)}
    outside = ("outside-repository", f"{CHECK}/cwd")
    yield refused("freeze", "An invalid contract cannot be frozen.", "freeze", alone, *outside)
    negated = {"contract": File("contract.json", contract({"/deny": {"paths": ["!a"]}}))}
    yield refused("pattern", "A fault of syntax is one too.", "freeze", negated, "invalid-value", "/deny/paths/0")
    yield refused("not-json", "The reader's refusal stands.", "freeze", {"contract": ""}, "invalid-json")
    yield refused(
        "rule-before-shape",
        "The first pointer wins, though a later fault is of shape.",
        "freeze",
        {"contract": File("contract.json", escaping | {"version": 0})},
        *outside,
    )
    yield refused("next", "No task is handed out from it.", "next", {**alone, "done": []}, *outside)
    yield refused(
        "permits",
        "The contract is judged before the task's id.",
        "permits",
        {**alone, "task": "NONE", "paths": [], "commands": []},
        *outside,
    )
    yield refused("proposal", "The proposal must be valid too.", "compare", proposal(contract(), escaping), *outside)
    yield refused(
        "contract-before-proposal",
        "The accepted contract is judged before the proposal is read.",
        "compare",
        {**alone, "proposed": "{"},
        *outside,
    )
    yield refused(
        "amend-proposal",
        "Even a version that would be replaced must be valid.",
        "amend",
        proposal(contract(), unversioned) | SIGNED,
        "invalid-value",
        "/version",
    )
    yield refused(
        "amend-contract-first",
        "The accepted contract's fault is the refusal.",
        "amend",
        proposal(escaping, unversioned) | SIGNED,
        *outside,
    )
