"""The challenge `canary`: a test that must fail shows that the runner and its assertions still work.

It is added to the end of real test files. There it is sure to be found, and runs after their imports and under their
configuration.
"""

import re
from collections.abc import Iterator

from veridelta.app import runners
from veridelta.app.execution.change import Change
from veridelta.app.execution.explanation import explanation
from veridelta.app.execution.spec import Executor, File, RunOptions, RunResult, RunSpec, Tree
from veridelta.app.gate.challenges.base import ChallengeResult
from veridelta.app.host.worktree import SYMLINK
from veridelta.app.runners.base import Selection
from veridelta.app.source.names import is_test_file
from veridelta.delivery.wording import listed

MOST_FILES = 8
NAME = re.compile("veridelta.?canary", re.IGNORECASE)


def challenge(change: Change, executor: Executor) -> Iterator[ChallengeResult]:
    if disabled := change.result.disabled_assertions:
        yield ChallengeResult("canary", "failed", disabled, f"After the tests, {listed(list(disabled))} cannot fail.")
    elif canaries := {path: file for path in _by_priority(change) if (file := _with_a_canary(change, path))}:
        change.say("Running a test that must fail")
        yield _outcome_of(executor.run(_spec_for(change, canaries)), took_options=change.result.took_options)
    else:
        notes = "None of the tests that ran is in a file to which a test can be added."
        yield ChallengeResult("canary", "skipped", notes=notes)


def _with_a_canary(change: Change, path: str) -> File | None:
    source = change.diff.new.contents.get(path)
    if source is None or change.diff.tree.files[path].mode == SYMLINK:
        return None
    text = runners.with_a_canary(path, source, change.result.runners)
    return File(text) if text else None


def _spec_for(change: Change, canaries: dict[str, File]) -> RunSpec:
    chosen = list(canaries)[:MOST_FILES]
    select = Selection(chosen, unneeded=sorted(canaries.keys() - chosen - change.diff.changed))
    tree = Tree(None, {path: canaries[path] for path in chosen})
    return RunSpec(tree, change.command, select, RunOptions(keep_going=True, canary=True))


def _outcome_of(result: RunResult, *, took_options: bool) -> ChallengeResult:
    verdicts = {test: verdict for test, verdict in result.verdicts.items() if NAME.search(test)}
    if spared := [test for test, verdict in verdicts.items() if verdict in ("pass", "xpass", "xfail")]:
        return ChallengeResult("canary", "failed", spared, output=result.output)
    if "fail" in verdicts.values():
        notes = "" if result.process.status else "The test failed, and the command exited 0 all the same."
        return ChallengeResult("canary", "failed" if notes else "passed", notes=notes)
    notes, is_missing = f"The added test did not run. {explanation(result)}", took_options and not verdicts
    return ChallengeResult("canary", "inconclusive" if is_missing else "skipped", notes=notes, output=result.output)


def _by_priority(change: Change) -> list[str]:
    """Node runs each file in its own process, so first come those that load changed code, or had something to hide."""
    diff, before, after = change.diff, change.base_result.verdicts, change.result.verdicts
    files = {path: tests for path, tests in change.test_files.items() if any(after[test] == "pass" for test in tests)}
    if not files and not change.result.took_options:
        files = {path: [] for path in diff.tree.files if is_test_file(path)}
    was_red = {path for path, tests in files.items() if any(before.get(test) in ("fail", "error") for test in tests)}
    # Of equals the shortest, since a runner must compile the whole file, and some run all its tests.
    size = {path: len(diff.new.contents.get(path, b"")) for path in files}
    ordered = sorted(files, key=lambda path: (path not in was_red, path not in diff.changed, size[path], path))
    uncovered, first = diff.changed & diff.tree.files.keys(), []
    for path in ordered:
        if reached := diff.new.imports.reached_among(uncovered, [path]):
            first.append(path)
            uncovered -= reached
    return list(dict.fromkeys([*first, *ordered]))
