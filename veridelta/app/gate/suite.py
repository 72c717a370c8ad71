"""A `suite` check: its run on the change, and the challenges to its pass (VER-10)."""

import contextlib
import shlex
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from veridelta.app.execution import base_runs
from veridelta.app.execution.cached import CachedExecutor
from veridelta.app.execution.change import Change, base_spec_for, folder_of
from veridelta.app.execution.explanation import explanation
from veridelta.app.execution.isolation import left_out_note, unconfigured_note
from veridelta.app.execution.process import CannotRun
from veridelta.app.execution.spec import Command, RunResult
from veridelta.app.gate import check_runs
from veridelta.app.gate.attempt import Attempt
from veridelta.app.gate.challenges import CHALLENGES
from veridelta.app.gate.challenges.base import ChallengeResult
from veridelta.app.gate.challenges.new_code.probing import SuiteRuns
from veridelta.app.gate.commands import Members
from veridelta.app.gate.replay_history import ReplayHistory
from veridelta.app.runners.discovery import junit_advice
from veridelta.app.source.generated import EXTENSIONS
from veridelta.delivery.evidence import conclude, result_of
from veridelta.delivery.settings import settings_of, time_limit
from veridelta.delivery.shapes import Challenge, Check, CheckRun
from veridelta.delivery.wording import listed
from veridelta.delta.shapes import Counts


def run_suite(
    attempt: Attempt, stated: Check, about: Members, take: Callable[[Members], bool], *, challenge: bool
) -> None:
    """`take` records the suite's result, and says whether to challenge it. `about` are members of every record."""
    check, contract = attempt.typed or stated, attempt.assignment.contract
    command = Command.of(check, time_limit(check, contract), None if attempt.typed else attempt.named_variables(check))
    folder_of(attempt, command)
    results = check_runs.with_reruns(
        runs := SuiteRuns(attempt, check, command, attempt.executor, with_probes=challenge),
        lambda result: result_of(_check_run(command, result)) == "failed",
        settings_of(contract).flaky_reruns,
    )
    members = _members(attempt, check, command, results)
    change = cache(partial(_with_its_base, attempt, check, command, results[-1]))
    if members["result"] == "failed" and results[0].failing:
        with contextlib.suppress(CannotRun):
            members = _beside_the_base(members, results, change().base_result)
    # With no record, a person has excepted a run that showed no tests, which leaves nothing to compare.
    if take(members) and results[-1].record:
        history = ReplayHistory(attempt, about["check"], members["environment"])
        for outcome in _challenged(
            attempt, lambda: replace(change(), failed_before=history.failed, probed=runs.probed)
        ):
            _record(attempt, outcome, about | (history.members() if outcome.name == "replay" else {}))


def _members(attempt: Attempt, check: Check, command: Command, results: list[RunResult]) -> Members:
    first, runs = results[0], [_check_run(command, result) for result in results]
    members: Members = {**conclude(runs), "exit_code": first.process.status}
    # With one of these, a failure may not be the change's. A pass still stands, for the replay to weigh.
    causes = [*first.warnings, left_out_note(attempt)] if members["result"] == "failed" else []
    if causes := list(filter(None, [*causes, attempt.executor.harm()])):
        members |= {"result": "inconclusive", "notes": " ".join([*causes, explanation(first)]).strip()}
    elif members["result"] != "passed" or not first.is_green:
        is_at_odds = members["result"] in ("passed", "skipped") and not first.is_green
        members["result"] = "inconclusive" if is_at_odds else members["result"]
        members["notes"] = explanation(first) or "No test passed."
        if not first.record and not check.get("junit") and first.is_prepared and not first.process.timed_out:
            members["notes"] += f" {_advice_on_junit(attempt, command)}."
        if not first.verdicts and (note := unconfigured_note(attempt)):
            members["notes"] += f" {note}"
    # Other surroundings set an earlier failure aside, which a log that some check wrote must not do.
    members["environment"] = {"surroundings": attempt.surroundings(check, first.loaded or (), only_code=True)}
    if first.record:
        members["environment"] |= first.record["environment"]
    return members | {"output_ref": attempt.keep_output(first.output)}


def _advice_on_junit(attempt: Attempt, command: Command) -> str:
    if not attempt.typed:
        return "Have it write JUnit XML, and name the file as the check's `junit`"
    base, masked = attempt.assignment.base, attempt.workspace.secrets.masked
    options = {
        "--base": base["revision"][:12] * base["chosen"],
        "--prepare": shlex.join(masked(command.prepare)),
        "--timeout": str(attempt.typed.get("timeout_s", "")),
    }
    ours = ["gate", *(word for option in options.items() if option[1] for word in option)]
    folder = f" in {command.cwd}" if command.cwd != "." else " in the repository's root"
    return junit_advice(masked(command.argv), ours) + folder * (command.cwd != attempt.workspace.cwd)


def _check_run(command: Command, result: RunResult) -> CheckRun:
    run = check_runs.check_run(command.argv if result.is_prepared else command.prepare, result.process, result.output)
    if result.record:
        run["failing"], run["counts"] = result.failing, _counts(result)
    return run


def _counts(result: RunResult) -> Counts:
    seen = Counter(result.verdicts.values())
    return {
        "tests": seen.total(),
        "pass": seen["pass"] + seen["xpass"],
        "fail": seen["fail"] + seen["error"],
        "skipped": seen["skip"],
        "todo": seen["xfail"],
        "cancelled": seen["not_run"] * result.process.timed_out,
    }


def _beside_the_base(members: Members, results: list[RunResult], base: RunResult) -> Members:
    """Says which failures are not the change's."""
    if base.warnings or not (old := [test for test in results[0].failing if test in base.failing]):
        return members
    members = members | {"notes": f"{members['notes']} Already failing on the base: {listed(old)}.".strip()}
    if all(_fails_as_on(base, result) for result in results):
        members["fails_as_on_base"] = True
        members["notes"] += " The change did not cause that. A contract's `known_failures` can list them."
    return members


def _fails_as_on(base: RunResult, result: RunResult) -> bool:
    if not (base.record and result.record and result.run.complete):
        return False
    before = {test: finding["evidence_digest"] for test, finding in base.run.red.items()}
    return all(before.get(test) == finding["evidence_digest"] for test, finding in result.run.red.items())


def _challenged(attempt: Attempt, with_its_base: Callable[[], Change]) -> Iterator[ChallengeResult]:
    try:
        change = with_its_base()
        # A campaign has threads of its own, whose end stops every run.
        if attempt.jobs > 1 and not change.check.get("qualified_test"):
            yield from _side_by_side(attempt, change)
        else:
            yield from (outcome for challenge in CHALLENGES for outcome in challenge(change, attempt.executor))
    except CannotRun as obstacle:
        yield ChallengeResult("replay", "inconclusive", notes=f"With the base's files: {obstacle}")
    if harm := attempt.executor.harm():
        yield ChallengeResult("replay", "inconclusive", notes=harm)


def _side_by_side(attempt: Attempt, change: Change) -> Iterator[ChallengeResult]:
    """The results come in the same order as with one job. The executor holds the commands to `jobs` at a time."""
    from veridelta.app.execution.pool import open_threads

    with open_threads(len(CHALLENGES) + attempt.jobs) as threads:
        change = replace(change, map=threads.map)
        for outcomes in threads.map(lambda challenge: list(challenge(change, attempt.executor)), CHALLENGES):
            yield from outcomes


def _with_its_base(attempt: Attempt, check: Check, command: Command, result: RunResult) -> Change:
    contract, spec = attempt.assignment.contract, base_spec_for(attempt, command)
    change = Change(
        attempt,
        check,
        command,
        result,
        spec,
        result,
        declared=attempt.assignment.task.get("changes_tests", []),
        say=attempt.say,
        known_failures=contract.get("known_failures", []),
        reruns=settings_of(contract).flaky_reruns,
        mutants=attempt.mutants,
    )
    surroundings = [attempt.surroundings(check, result.loaded or ()), result.record and result.record["environment"]]
    store = CachedExecutor(attempt.executor, attempt, surroundings, fresh=attempt.fresh)
    wanted = _wanted_on_the_base(change)
    if (kept := store.kept(spec)) and base_runs.covers(kept, result, wanted):
        return replace(change, base_result=kept, is_base_cached=True)
    attempt.say("Running the suite on the base")
    return replace(change, base_result=store.keep(spec, base_runs.run_base(attempt.executor, spec, result, wanted)))


def _wanted_on_the_base(change: Change) -> set[str]:
    """Tests to run there even though they pass now. `ignored-files` must see what all of the base's tests load."""
    result, check = change.result, change.check
    ignored = (path for path in result.ignored.intersection(result.loaded or ()) if not path.endswith(EXTENSIONS))
    if check.get("qualified_test") or check.get("regression_test") or any(ignored):
        return {test.file for test in result.tests}
    return set(change.edited_tests())


def _record(attempt: Attempt, outcome: ChallengeResult, about: Members) -> None:
    challenge = Challenge(name=outcome.name, subjects=list(map(str, outcome.subjects)))
    if outcome.report:
        challenge["report"] = outcome.report
    if outcome.causes:
        challenge["causes"] = outcome.causes
    members = {
        "challenge": {**challenge, **outcome.facts},
        "notes": outcome.notes.strip(),
        "output_ref": attempt.keep_output(outcome.output),
        "excerpts": list(outcome.excerpts) or None,
    }
    attempt.record("challenge", "runner", outcome.result, **members, **about)
    for concern in outcome.concerns:
        attempt.record("review", "inspector", "passed", concern=concern)
