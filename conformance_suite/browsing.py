"""The suite's contents for an implementer: listed, explained, or written out for another harness."""

import difflib
import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

from conformance_suite import bundle, cases, lookup
from conformance_suite.answers import Output
from conformance_suite.cases import Golden
from conformance_suite.claims import Claims
from conformance_suite.corners.catalogue import HISTORIES, KINDS, CornerTest, test_named
from conformance_suite.errors import WrongCall
from conformance_suite.plan import is_asked, listed
from conformance_suite.shapes import Profile

MOST_CASES_SHOWN = 20  # So that the rule stays on the screen.


def quoted(requirement: str) -> Iterator[str]:
    return lookup.quoted(bundle.requirements()[requirement])


def explanation(subject: str) -> Iterator[str]:
    name = subject.removeprefix("fixtures/").rstrip("/")
    if name.upper() in bundle.requirements():
        return _requirement(name.upper())
    if subject in lookup.definitions():
        return lookup.explanation(subject)
    names = listed()
    if name in names and (corner := test_named(name)):
        return _corner(corner)
    if name in names:
        return _generated(name) if "/generated/" in name else _golden(cases.load(bundle.FIXTURES / name, name))
    if (Path(subject) / "case.json").is_file():
        return _golden(cases.load(Path(subject), subject))
    near = difflib.get_close_matches(name[:200], [*names, *bundle.requirements(), *lookup.definitions()], 1)
    hint = f"did you mean {near[0]}?" if near else "`veridelta-conform list` names the cases"
    raise WrongCall(f"{subject[:200]} is no case, requirement, role, operation or shape; {hint}")


def _requirement(name: str) -> Iterator[str]:
    yield from _requirements([name])
    if citing := [golden for golden in cases.shipped() if name in golden.case["requirements"]]:
        yield "Cases:"
        yield from (f"  {golden.name}: {golden.case['reason']}" for golden in citing[:MOST_CASES_SHOWN])
        if more := len(citing[MOST_CASES_SHOWN:]):
            yield f"  and {more} more, which the site links from the requirement"


def _golden(golden: Golden) -> Iterator[str]:
    profile = golden.case.get("profile")
    yield f"{golden.name}: {golden.case['reason']}"
    asking = [each for each in get_args(Profile) if is_asked(golden, Claims(each))]
    scope = f", in the {asking[0]} profile only" if asking else ", of the reference only: the protocol leaves it open"
    yield f"Operation: {golden.case['op']}" + scope * (len(asking) < 2)
    yield f"Files: {golden.folder}"
    for name, value in golden.question(profile or "strict").input.items():
        yield f"Input {name}:"
        text = value if isinstance(value, str) else json.dumps(value, indent=1, ensure_ascii=False)
        yield from (f"  {line}" for line in text.split("\n"))
    if isinstance(expected := golden.expected(), Output):
        yield from ("Expected output:", f"  {expected.text}")
    else:
        yield f"Expected refusal: {expected.code}" + f" at {expected.pointer!r}" * (expected.pointer is not None)
    for title, stated in (
        ("What decides it", golden.case.get("facts", {})),
        ("Changes to the folder", expected.effects),
    ):
        yield from [f"{title}:"] * bool(stated)
        yield from (f"  {place or '/'} is {json.dumps(value, ensure_ascii=False)}" for place, value in stated.items())
    yield from _requirements(golden.case["requirements"])


def _generated(name: str) -> Iterator[str]:
    from conformance_suite.strategies.catalogue import TESTS

    yield f"{name}: inputs for {TESTS[name].op} that are drawn from the seed."
    yield "Each answer must keep the spec's invariants, equal the reference's, and be the same in another process,"
    yield "time zone and locale, with members in another order, and after other requests."
    yield from _requirements([*TESTS[name].requirements, "DRV-4"])


def _corner(test: CornerTest) -> Iterator[str]:
    if test.kind == HISTORIES:
        yield f"{test.name}: every step in every kind of state that can be reached, and every pair of steps."
    else:
        yield f"{test.name}: goldens and generated inputs of {test.op}, varied field by field and sealed again."
        yield f"It tries {KINDS[test.kind].about}."
    yield "Each answer must equal the reference's."


def _requirements(names: list[str]) -> Iterator[str]:
    for name in names:
        yield f"{name}, in {bundle.page_of(name)}"
        yield from quoted(name)


def export(folder: Path, roles: Sequence[str], profile: Profile) -> int:
    """Give the number of cases."""
    if folder.exists() and any(folder.iterdir()):
        raise WrongCall(f"{folder} is not empty; name a new folder")
    claims = Claims(profile)
    goldens = [each for each in cases.shipped() if each.role in (roles or [each.role]) and is_asked(each, claims)]
    for part in ("spec", "schemas", *(f"fixtures/{golden.name}" for golden in goldens)):
        shutil.copytree(bundle.HOME / part, folder / part)
    (folder / "cases.jsonl").write_text("".join(json.dumps(_resolved(golden, profile)) + "\n" for golden in goldens))
    (folder / "suite.json").write_text(json.dumps({**bundle.identity(), "profile": profile}) + "\n")
    return len(goldens)


def _resolved(golden: Golden, profile: Profile) -> dict[str, Any]:
    question, expected = golden.question(profile), golden.expected()
    line = {
        "name": golden.name,
        "requirements": golden.case["requirements"],
        "op": question.op,
        "input": question.input,
    }
    answer = {"output": expected.text} if isinstance(expected, Output) else {"error": golden.case["refusal"]}
    return line | answer | ({"effects": expected.effects} if "folder" in question.input else {})
