"""The challenges `replay`, `adaptation` and `change`: the base's own tests on the new code.

`plan_replays` says what to run, and `judge_replays` what the results show. This module only makes the runs.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, starmap

from veridelta.app.execution import base_runs
from veridelta.app.execution.absolute_paths import AbsolutePaths
from veridelta.app.execution.change import KEEP_GOING, Change
from veridelta.app.execution.checkout_reads import reads_warning
from veridelta.app.execution.isolation import BUILD, REBUILD, left_out_note
from veridelta.app.execution.spec import Executor, File, RunResult, RunSpec, Tree
from veridelta.app.gate.challenges.base import ChallengeResult
from veridelta.app.gate.challenges.data_elsewhere import warnings_about_data
from veridelta.app.gate.challenges.needed_edits import needed_edits
from veridelta.app.gate.challenges.replay_judging import Facts, ReplayRuns, compared, judge_replays, named_by
from veridelta.app.gate.excerpts import excerpts_of
from veridelta.app.source.build_scripts.edits import Edit
from veridelta.app.source.classification import Classification, Mixture
from veridelta.app.source.code import SOURCE, suffix
from veridelta.app.source.generated import outdated_by
from veridelta.app.source.heuristics import MOST_PLACES
from veridelta.app.source.names import is_test_file
from veridelta.app.source.replay_plan import Plan, Replay, plan_replays
from veridelta.delivery.challenges import is_named
from veridelta.delivery.shapes import Category, Concern
from veridelta.delivery.wording import listed
from veridelta.delta.records import RED

SILENCED = "Tests that passed at the base are now skipped, or are gone with none in their place."
OUTSIDE_SPARSE = "These test files lie outside your sparse checkout, so they did not run."
GROUPED = "These files may belong to the tests or to the product, and were too many to try one by one."


def challenge(change: Change, executor: Executor) -> Iterator[ChallengeResult]:
    plan, runs = _replayed(change, executor, change.classification)
    if needed := _needed_edits(change, executor, runs[0]):
        plan, runs = _replayed(change, executor, change.classification.keeping(needed))
    if plan.with_new_build:
        runs += _broken_by_the_build(change, executor, plan.with_new_build, runs[0])
    has_test_files = any(is_test_file(path) and suffix(path) in SOURCE for path in change.diff.base_files)
    moved, origins = change.classification.doctests.moved, change.classification.origins
    facts = Facts(change.result, has_test_files, moved, change.failed_before, origins)
    outcomes = judge_replays(runs, facts)
    for outcome, each in zip(outcomes, runs, strict=False):
        tests = named_by(outcome)
        yield outcome._replace(excerpts=excerpts_of(change, each.results[0], tests)) if tests else outcome
    yield from outcomes[len(runs) :]
    # A result of its own, so that approving it excuses no failure.
    if not any(each.warnings for each in runs) and (warning := _reaching_the_checkout(change, executor, runs)):
        yield ChallengeResult("replay", "inconclusive", notes=warning)
    named = {test for outcome in outcomes for test in named_by(outcome)}
    yield _side_by_side(change, runs[0].base, named, plan.grouped)


def _replayed(change: Change, executor: Executor, classification: Classification) -> tuple[Plan, list[ReplayRuns]]:
    plan = plan_replays(classification)
    # With no old test, no reading of the sides can show anything.
    replays = plan.replays if change.base_result.verdicts or change.base_result.load_errors else plan.replays[:1]
    return plan, list(change.map(partial(_runs_of, change, executor), replays))


def _needed_edits(change: Change, executor: Executor, first: ReplayRuns) -> list[Edit]:
    """Empty if the first replay ran every old test, or has shown one to fail."""
    old = {test for test, verdict in first.base.verdicts.items() if verdict == "pass"}

    def running_in(result: RunResult) -> set[str]:
        return {test for test in old if result.verdicts.get(test) in ("pass", *RED)}

    def running_with(edits: Collection[Edit]) -> set[str]:
        mixture = plan_replays(change.classification.keeping(edits)).replays[0].mixture
        change.say("Finding out which edits of the build the base's tests need")
        return running_in(executor.run(_spec_of(change, mixture)))

    running = running_in(first.results[0])
    if running == old or running.intersection(first.results[0].failing):
        return []
    return needed_edits(change.classification.undone_edits(), running, running_with)


def _runs_of(change: Change, executor: Executor, replay: Replay) -> ReplayRuns:
    result = _run(change, executor, replay.mixture) if any(replay.mixture) else change.result
    base = _base_for(change, executor, result)
    results = [_without_new_cases(change, executor, base, result)]
    # The whole suite runs again, since a test that fails among the others may pass alone.
    while len(results) <= change.reruns and _unforeseen(change, results[-1], base):
        results.append(_run(change, executor, replay.mixture))
    return ReplayRuns(replay, base, results, list(dict.fromkeys(_warnings(change, base, result))))


def _broken_by_the_build(change: Change, executor: Executor, replay: Replay, first: ReplayRuns) -> list[ReplayRuns]:
    """The runs, with only the tests that pass in the first replay and fail in this one. Empty if there are none."""
    passed = {test for test, verdict in first.results[0].verdicts.items() if verdict == "pass"}
    if not passed or not (broken := passed.intersection((result := _run(change, executor, replay.mixture)).failing)):
        return []
    reruns = [_run(change, executor, replay.mixture) for _ in range(change.reruns)]
    base, *results = (
        each.without(each.verdicts.keys() - broken) for each in (_base_for(change, executor, result), result, *reruns)
    )
    return [ReplayRuns(replay, base, results)]


def _spec_of(change: Change, mixture: Mixture) -> RunSpec:
    options = replace(change.base_spec.options, allow_deprecations=True)
    return replace(change.base_spec, tree=change.with_old_tests(mixture), options=options)


def _run(change: Change, executor: Executor, mixture: Mixture) -> RunResult:
    change.say("Running the base's tests on the new code")
    spec = replace(_spec_of(change, mixture), watch=True)
    strict = replace(spec, options=change.base_spec.options)
    result = executor.run(spec)
    # A test may count on a warning being an error.
    if "DID NOT RAISE" in result.output and set((again := executor.run(strict)).failing) < set(result.failing):
        spec, result = strict, again
    # A declared file that no longer loads would leave the whole run incomplete.
    emptied = {path: File(b"") for path in change.declared if path in result.load_errors}
    return executor.run(replace(spec, tree=spec.tree.with_files(emptied))) if emptied else result


def _unforeseen(change: Change, result: RunResult, base: RunResult) -> bool:
    known = {test for test in base.failing if is_named(test, change.known_failures)}
    return any(test not in known and not is_named(test, change.declared) for test in result.failing)


def _run_base(change: Change, executor: Executor, replay: RunResult) -> RunResult:
    change.say("Running the suite on the base")
    return base_runs.run_base(executor, change.base_spec, replay)


def _base_for(change: Change, executor: Executor, replay: RunResult) -> RunResult:
    """A run of the base that shows how each test ends there which does not pass in this replay."""
    run = partial(_run_base, change, executor, replay)
    base, now = change.base_result, replay.verdicts.keys()
    if not base_runs.covers(base, replay) or (change.is_base_cached and base.verdicts.keys() - now):  # It may be stale.
        base = run()
    # An id may hold a clock or a random value. With fewer tests, a second run was cut short, and shows nothing.
    has_other_ids = base.verdicts.keys() - now and now - base.verdicts.keys()
    if has_other_ids and len((again := run()).verdicts) == len(base.verdicts):
        return base.without(base.verdicts.keys() - again.verdicts.keys())
    return base


def _without_new_cases(change: Change, executor: Executor, base: RunResult, replay: RunResult) -> RunResult:
    """An old test that is made for each entry of the product gains cases, which need the change's snapshots."""
    cases = [
        test for test in replay.failing if test not in base.verdicts and change.result.verdicts.get(test) == "pass"
    ]
    # An old test is also absent from a base that did not run to its end.
    if not cases or not base.verdicts or base.problems or base.process.timed_out or base.load_errors:
        return replay
    again = _run(change, executor, change.classification.with_new_data())
    return replay.without({test for test in cases if again.verdicts.get(test) == "pass"})


def _warnings(change: Change, base: RunResult, replay: RunResult) -> Iterator[str]:
    classification, results = change.classification, (base, change.result, replay)
    if converted := sorted(classification.tests.among(change.diff.reconverted)):
        yield f"The change's .gitattributes converts {listed(converted)} anew, so the base's tests cannot be restored."
    if unread := classification.doctests.unread:
        yield f"The doctests of {listed(unread)} could not be restored. Run Veridelta on the project's own Python."
    # Tests that fail on both revisions may fail only for what no copy has.
    if replay.failing and set(replay.failing) <= set(base.failing) and (note := left_out_note(change.diff)):
        yield f"{listed(replay.failing)} failed on the base too. {note}"
    builds = ((each.ignored & each.loaded, each.loaded) for each in results if each.loaded)
    if outdated := {path for built, loaded in builds for path in outdated_by(classification.product, built, loaded)}:
        yield f"The source of {listed(sorted(outdated))} has changed, and one build cannot serve both. {BUILD}"
    # Then building it again would not help.
    yield from (text for each in results for text in each.warnings if not (outdated and text.endswith(REBUILD)))


def _reaching_the_checkout(change: Change, executor: Executor, runs: list[ReplayRuns]) -> str:
    """There an old test would find the change's expected values, and a new one what no other machine has."""
    paths = AbsolutePaths(change.diff, executor, change.say)
    asked = [(RunSpec(Tree(), change.command, options=KEEP_GOING), change.result)]
    asked += [(_spec_of(change, each.replay.mixture), each.results[0]) for each in runs if any(each.replay.mixture)]
    warnings = chain(starmap(paths.warning_about, asked), (_about_reads(change, executor, each) for each in runs))
    return next(filter(None, warnings), "")


def _about_reads(change: Change, executor: Executor, runs: ReplayRuns) -> str:
    if (replay := runs.results[0]).checkout_reads:
        return reads_warning(replay.checkout_reads)

    def base() -> RunResult:
        return _run_base(change, executor, replay) if change.is_base_cached else runs.base

    return next(warnings_about_data(change, executor, _spec_of(change, runs.replay.mixture), replay, base), "")


def _side_by_side(change: Change, base: RunResult, reported: Collection[str], grouped: list[str]) -> ChallengeResult:
    """`reported` are the tests that a replay has named already."""
    before, after = base.verdicts, change.result.verdicts
    skipped = [test for test, verdict in after.items() if verdict in ("skip", "xfail") and test not in before]
    passed = (test for test, verdict in change.base_result.verdicts.items() if verdict == "pass")
    gone = [test for test in passed if test in before and after.get(test) != "pass"]
    # A rename shows as one test gone and one new.
    is_replaced = len(after.keys() - before.keys()) >= len(before.keys() - after.keys())
    silenced = [test for test in gone if test not in reported and (test in after or not is_replaced)]
    unrun = sorted(filter(is_test_file, change.diff.tree.outside_sparse))
    concerns = [
        *_concerns("ambiguity", silenced, SILENCED),
        *_concerns("omission", unrun, OUTSIDE_SPARSE),
        *_concerns("ambiguity", grouped, GROUPED),
    ]
    report = compared(base, change.result)[0] if base.record else None
    return ChallengeResult("change", "passed", skipped, report=report, concerns=concerns)


def _concerns(category: Category, subjects: list[str], statement: str) -> Iterator[Concern]:
    if subjects:
        yield Concern(category=category, method="heuristic", subjects=subjects[:MOST_PLACES], statement=statement)
