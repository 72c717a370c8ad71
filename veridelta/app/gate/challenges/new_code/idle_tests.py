"""New tests that never run, and those whose assertions cannot fail."""

import posixpath
import re

from veridelta.app.execution.change import KEEP_GOING
from veridelta.app.execution.spec import Executor, RunSpec, Tree
from veridelta.app.gate.challenges.new_code import probing
from veridelta.app.gate.challenges.new_code.observations import Observations
from veridelta.app.gate.challenges.new_code.scope import Scope, is_built_on_a_condition
from veridelta.app.source.code import stem
from veridelta.app.source.names import is_test_file
from veridelta.app.source.new_code.dialects import JAVASCRIPT
from veridelta.app.source.new_code.nodes import ancestors
from veridelta.app.source.new_code.probes import Hits, Probes, point_of
from veridelta.app.source.new_code.tests import TestCase
from veridelta.delivery.wording import listed
from veridelta.delta.shapes import Observation

_SELECTED_BY_A_MARK = re.compile(r"\bmark\.(?!parametrize|skip\b|xfail|asyncio|usefixtures|filterwarnings)|#\[cfg|@Tag")
_MODULE_OF_A_CRATE = re.compile(r"(^|/)src/(?!bin/).*\.rs$")
_CONDITIONS = ("if_statement", "ternary_expression", "binary_expression")


def find(scope: Scope, executor: Executor, hits: Hits, seen: Observations) -> None:
    running, elsewhere = [], []
    for test in scope.new_tests:
        results = results_of(scope, test)
        is_entered = any(point_of(test.file, each) in hits.tests for each in test.statements)
        if any(each["verdict"] in ("pass", "xpass") for each in results) or (is_entered and not results):
            running.append(test)
        elif reason := _why_it_never_runs(scope, test, results):
            seen.gap("tests_not_run", test.place, test.node.text, f"`{test.name}` {reason}.")
        elif not results:
            elsewhere.append(test.place)
    if elsewhere:
        seen.left_out.append(f"This command does not seem to run these new tests: {listed(elsewhere)}.")
    _judge_assertions(scope, executor, hits, running, seen)


def results_of(scope: Scope, test: TestCase) -> list[Observation]:
    """A method may be inherited in another file, and some runners' ids name no file."""
    tests, own = scope.change.result.tests, scope.change.test_files.get(test.file.path, [])
    is_anywhere = test.is_method or not test.file.dialect.can_be_probed or not scope.change.result.took_options
    name = re.compile(rf"(^|::|[>.#/] ?){re.escape(test.name)}($|[\[(/#]| > )")
    return [tests[each] for each in (tests if is_anywhere else own) if test.name in each and name.search(each)]


def _why_it_never_runs(scope: Scope, test: TestCase, results: list[Observation]) -> str:
    """Empty if it may run on another machine, or under another command."""
    if test.is_always_skipped:
        return "is always skipped, or is expected to fail"
    if results:
        is_empty = any("empty parameter set" in each.get("suppression", {}).get("note", "") for each in results)
        return "has no cases" if is_empty else ""
    if _is_in_no_crate(scope, test.file.path):
        return f"is never compiled, so add `mod {_rust_module_of(test.file.path)};` to its crate"
    if _may_be_left_out(scope, test):
        return ""
    return "is not collected, so give it and its file names that the runner looks for"


def _is_in_no_crate(scope: Scope, path: str) -> bool:
    """Cargo finds only a crate's roots by itself. Some other file must name the rest, as `mod` and `#[path]` do."""
    diff, name = scope.change.diff, _rust_module_of(path)
    if not _MODULE_OF_A_CRATE.search(path) or name in ("lib", "main") or path in diff.base_files:
        return False
    mention = re.compile(rf"\bmod\s+(r#)?{re.escape(name)}\b|\b{re.escape(name)}(/mod)?\.rs\b|automod".encode())
    return not any(mention.search(data) for each, data in diff.new.contents.items() if each.endswith((".rs", ".toml")))


def _rust_module_of(path: str) -> str:
    return stem(path.removesuffix("/mod.rs"))


def _may_be_left_out(scope: Scope, test: TestCase) -> bool:
    change, path = scope.change, test.file.path
    if _SELECTED_BY_A_MARK.search(test.marks) or is_built_on_a_condition(test.file) or not change.result.took_options:
        return True
    if path in change.result.verdicts or any(each.type in _CONDITIONS for each in ancestors(test.node)):
        return True
    if path in change.test_files:
        # A title may be computed, and a command may pick tests by name.
        is_picked = any(
            re.match(r"-k|-run|-t$|-g$|--grep|--test-?[nN]ame|--deselect|.*::", w) for w in change.command.argv
        )
        return is_picked or test.file.dialect is JAVASCRIPT or not test.file.dialect.can_be_probed
    # The base has tests here that this command does not run either, so another command is for them.
    folder = posixpath.dirname(path)
    unrun = (each for each in change.diff.base_files if each not in change.test_files and is_test_file(each))
    return path in change.diff.base_files or any(posixpath.dirname(each) == folder for each in unrun)


def _judge_assertions(scope: Scope, executor: Executor, hits: Hits, tests: list[TestCase], seen: Observations) -> None:
    live = {test: [each for each in test.assertions if not test.is_swallowed(each)] for test in tests}
    judged = [test for test in tests if test.relies_on_its_assertions]
    doubtful = [test for test in judged if live[test] and not any(map(test.is_sure_to_run, live[test]))]
    if any(point_of(test.file) not in hits.probed for test in doubtful):
        hits = _hits_in(scope, executor, doubtful)
    for test in tests:
        is_heard = test in doubtful and any(point_of(test.file, each) in hits.tests for each in test.statements)
        if test in judged and not live[test]:
            seen.gap("tests_cannot_fail", test.place, test.node.text, f"`{test.name}` catches its own failure.")
        elif is_heard and not seen.is_disturbed and not any(point_of(test.file, s) in hits.tests for s in live[test]):
            seen.gap("tests_cannot_fail", test.place, test.node.text, f"`{test.name}` never reaches an assertion.")
        else:
            seen.clear(test.place)


def _hits_in(scope: Scope, executor: Executor, tests: list[TestCase]) -> Hits:
    change, probes = scope.change, Probes()
    if not (files := sorted({test.file.path for test in tests if test.file.dialect.can_be_probed})):
        return Hits()
    probing.add_tests(probes, tests)
    change.say("Running the new tests with probes in their assertions")
    spec = RunSpec(Tree(), probing.limited(change), scope.selection(files), KEEP_GOING)
    result, hits = probing.run_with(probes, executor, spec)
    return hits if set(result.failing) <= set(change.result.failing) and not result.process.timed_out else Hits()
