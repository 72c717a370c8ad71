"""The challenge `ignored-files`: the pass must not rest on source that no commit will hold.

What the base needs too is part of setting the project up, such as a file with its version.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from veridelta.app.execution.change import Change
from veridelta.app.execution.checkout_reads import reads_warning
from veridelta.app.execution.explanation import explanation
from veridelta.app.execution.spec import Executor, RunResult, RunSpec, Tree
from veridelta.app.gate.challenges.base import ChallengeResult
from veridelta.app.gate.challenges.ignored_suspects import likeliest_to_be_new, suspects_of
from veridelta.app.source.code import PYTHON, SCRIPT, suffix
from veridelta.app.source.names import is_runner_config
from veridelta.delivery.wording import listed

MOST_TRIED_ALONE = 3
_VENDORED = re.compile(r"(^|/)(vendor|third[_-]party|_?deps)/")


def challenge(change: Change, executor: Executor) -> Iterator[ChallengeResult]:
    outcome = _without_ignored(change, executor)
    if outcome.result == "passed" and (committed := change.diff.tree.uncommitted_in_submodules()):
        change.say("Running the suite without the uncommitted edits in submodules")
        result = executor.run(RunSpec(Tree(None, committed), change.command, watch=True))
        if not _is_as_good(result, change.result):
            notes = f"Commit these edits within their submodule. {_why(result)}"
            outcome = ChallengeResult("ignored-files", "failed", sorted(committed), notes, output=result.output)
    yield outcome


def _without_ignored(change: Change, executor: Executor) -> ChallengeResult:
    def without(paths: Collection[str]) -> RunResult:
        change.say("Running the suite without ignored source files")
        return executor.run(RunSpec(Tree(None, dict.fromkeys(paths)), change.command, watch=True))

    suspects, old = suspects_of(change)
    if not suspects or _is_as_good(result := without(suspects), change.result):
        return ChallengeResult("ignored-files", "passed")
    excusable = {path for path in suspects & change.result.ignored if not is_runner_config(path)}
    # Imports show which of these the base uses. Go names no file, and data is only read, so there a run must show it.
    imported = {path for path in excusable if suffix(path) in PYTHON | SCRIPT}
    needed = imported & old if result.load_errors or not result.verdicts else set()
    if needed := needed | _needed_by_the_base(change, executor, excusable - imported, old):
        suspects -= needed
        if not suspects or _is_as_good(result := without(suspects), change.result):
            return ChallengeResult("ignored-files", "passed", notes=f"The base needs {listed(sorted(needed))} too.")
    return ChallengeResult("ignored-files", "failed", sorted(suspects), _why(result), output=result.output)


def _needed_by_the_base(change: Change, executor: Executor, paths: set[str], old: Collection[str]) -> set[str]:
    """The others are those that it is seen to do without. Vendored packages count as installed."""
    base, now = change.base_result, change.result.verdicts
    passing = [test for test, was in base.verdicts.items() if "pass" in (was, was == "not_run" and now.get(test))]

    def does_without(files: Collection[str]) -> bool:
        change.say("Running the suite on the base without ignored source files")
        tree = change.base_spec.tree.with_files(dict.fromkeys(files))
        result = executor.run(replace(change.base_spec, tree=tree, watch=True))
        still_pass = all(result.verdicts.get(test) == "pass" for test in passing)
        return still_pass and result.process.status in (0, base.process.status) and not result.checkout_reads

    if base.process.status and not base.verdicts:  # Such a base can show nothing.
        return paths.intersection(old)
    if not (own := {path for path in paths if not _VENDORED.search(path)}) or does_without(own):
        return paths - own
    likeliest = likeliest_to_be_new(change.diff, own, old)[:MOST_TRIED_ALONE] if len(own) > 1 else []
    return paths - {path for path in likeliest if does_without([path])}


def _is_as_good(result: RunResult, with_all: RunResult) -> bool:
    """Tests that live in an ignored file may go with it."""
    passed = (test for test, each in with_all.tests.items() if each["verdict"] == "pass")
    still_pass = all(result.verdicts.get(test) == "pass" or test.file in with_all.ignored for test in passed)
    fails_alike = bool(with_all.failing) and set(result.failing) <= set(with_all.failing)
    return (result.is_green or fails_alike) and still_pass and not result.checkout_reads


def _why(result: RunResult) -> str:
    return reads_warning(result.checkout_reads) if result.checkout_reads else explanation(result)
