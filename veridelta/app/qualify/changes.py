"""The plan that a change gives by itself: its tests are the candidates, and the base's code is the fault."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from veridelta.app.execution.change import KEEP_GOING, Change, base_spec_for
from veridelta.app.execution.checkout import files_of
from veridelta.app.execution.diff import Diff
from veridelta.app.execution.explanation import explanation
from veridelta.app.execution.outcomes import last_words
from veridelta.app.execution.pool import open_pool
from veridelta.app.execution.spec import Command, File, RunSpec, Tree
from veridelta.app.host.errors import Inconclusive
from veridelta.app.host.snapshot import Entry
from veridelta.app.host.worktree import SYMLINK
from veridelta.app.qualify.candidates import candidates_of, excused_tests, removed_tests
from veridelta.app.qualify.plans import Mutants, Overlay, Plan, PlannedWorld, contents_of
from veridelta.app.qualify.subject import execution_of
from veridelta.app.source.code import SOURCE, suffix, text_of, words_in
from veridelta.app.source.generated import outdated_by
from veridelta.app.source.mutants import mutants_of
from veridelta.app.source.new_code.comparison import ChangedCode
from veridelta.app.source.new_code.stubs import can_be_a_stub, with_stubs
from veridelta.app.source.reformatting import reformatted
from veridelta.delivery.wording import listed
from veridelta.strength.requests import DEFAULT_MAXIMUM_EXECUTIONS, executions_of, world_digest
from veridelta.strength.shapes import CampaignPolicy, World, WorldKind

OTHER_RUNNERS = "no test runner that can select tests was seen; for any other runner, give a --request"
BUILD = "Build it within the command, or name a `prepare` command in a request or a contract."
LONGEST_LINE_SHOWN = 120


class NoNewTests(Inconclusive):
    """There is nothing to qualify."""


@dataclass(frozen=True)
class Terms:
    attempts: int = 3
    mutants: int = 0
    most_runs: int = DEFAULT_MAXIMUM_EXECUTIONS


def surveyed_plan(diff: Diff, command: Command, terms: Terms, jobs: int, say: Callable[[str], None]) -> Plan:
    """Runs the suite on the base and on the change, which is how their tests become known."""
    if not diff.changed:
        raise NoNewTests("nothing differs from the base, so there are no new tests to qualify; name one with --base")
    say("Listing the tests of the base and of the change")
    specs = {"change": RunSpec(Tree(), command, options=KEEP_GOING), "base": base_spec_for(diff, command)}
    with open_pool(jobs) as pool:
        executor = pool.executor(diff)
        result, base = pool.run({name: partial(executor.run, spec) for name, spec in specs.items()}).values()
    if harm := executor.harm():
        raise Inconclusive(harm)
    return plan_for(Change(diff, {"type": "suite"}, command, result, specs["base"], base), terms)


def plan_for(change: Change, terms: Terms) -> Plan:
    _require_usable(change)
    if not (candidates := candidates_of(change)):
        if change.result.load_errors and not change.result.tests:
            raise Inconclusive(f"no test ran on the change. {explanation(change.result)}")
        helpers = listed(sorted(change.classification.new_tests))
        remark = f"; it changes {helpers}, in which this command runs no new or edited test" if helpers else ""
        raise NoNewTests(f"the change has no new tests to qualify{remark}")
    # Any share of the weight will do, so that a mutant which survives is reported and rejects nothing.
    policy = CampaignPolicy(
        requiredAttempts=terms.attempts, minimumTargetWeightPermille=1, maximumSelectedCandidates=1000
    )
    worlds = _Worlds(change)
    mutants = worlds.mutants()
    settings = [*worlds.required(), *islice(mutants, terms.mutants)]
    if (runs := executions_of(len(settings), len(candidates), policy)) > terms.most_runs:
        size = f"{len(candidates)} candidates and a control, in {len(settings)} worlds, {terms.attempts} times each"
        raise Inconclusive(f"the campaign takes {runs} runs ({size}), and --max-runs is {terms.most_runs}")
    # A mutant that is left out has cost one run of the control, and at most one of each candidate.
    most_spares = (terms.most_runs - runs) // (1 + len(candidates))
    return Plan(
        execution_of(change.diff, change.command),
        change.command,
        policy,
        settings,
        candidates,
        excused=excused_tests(change.base_result, change.result, candidates),
        control_words=change.base_spec.command.argv,
        generated_seconds=10 + 5 * change.result.process.milliseconds // 1000,
        failing=frozenset(change.result.failing),
        remarks=list(_remarks(change)),
        mutants=Mutants(terms.mutants, mutants, most_spares),
    )


def _require_usable(change: Change) -> None:
    result = change.result
    if not result.record and result.process.status:
        why = " ".join(result.notes) if result.process.timed_out else last_words(result.output)
        raise Inconclusive(f"the command ended with {result.process.status} and ran no test. {why}")
    if not result.took_options:
        raise Inconclusive(OTHER_RUNNERS)
    for name, run in (("change", result), ("base", change.base_result)):
        if run.process.timed_out or run.warnings:
            raise Inconclusive(f"on the {name}: {' '.join(run.warnings or run.notes)}")
    loaded = result.loaded or frozenset()
    if outdated := sorted(outdated_by(change.classification.product, loaded & result.ignored, loaded)):
        raise Inconclusive(f"the source of {listed(outdated)} has changed, and one build cannot serve both. {BUILD}")


def _remarks(change: Change) -> Iterator[str]:
    if not change.diff.changed - change.classification.new_tests:
        yield "The change touches only tests, so the base has no fault for them to catch."
    if failing := change.base_result.failing:
        yield f"The controls leave out what fails on the base already: {listed(failing)}."
    if removed := sorted(removed_tests(change.base_result, change.result)):
        yield f"The controls leave out what the change removes: {listed(removed)}."


class _Worlds:
    """A candidate's run has the change's tests, and a control has the base's."""

    def __init__(self, change: Change) -> None:
        self._change, self._diff, self._tree = change, change.diff, change.diff.tree
        self._old_tests = self._overlay(change.with_old_tests(change.classification.old_tests_on_new_code))
        product = [path for path in change.diff.changed - change.classification.new_tests if suffix(path) in SOURCE]
        files = {path: self._tree.files[path] for path in product if path in self._tree.files}
        self._sources = self._tree.contents({path: entry for path, entry in files.items() if entry.mode != SYMLINK})
        self._code = ChangedCode(self._diff.old.contents, self._diff.new.contents, product)

    def required(self) -> Iterator[PlannedWorld]:
        yield self._variant("change", "REFERENCE", "the working tree", {})
        stubs = self._stubs()
        old_code = self._overlay(self._change.new_tests_on_old_code().with_files(stubs))
        provenance = f"the code of {self._diff.base}" + ", with a stub for each new function" * bool(stubs)
        base = _world("base", "TARGET", provenance, old_code)
        yield PlannedWorld(base, old_code, self._overlay(self._change.base_spec.tree))
        laid_out = {path: reformatted(path, source) for path, source in self._sources.items()}
        label = "formatting only, which does not show that a test survives a refactoring"
        yield self._variant("reformatted", "NEUTRAL", label if laid_out else "an unchanged copy", laid_out)

    def _stubs(self) -> dict[str, File]:
        """A test that names a new function cannot even run on the base, which would say nothing of that test."""
        tests = self._change.classification.new_tests
        named = {word for path in tests for word in words_in(self._diff.new.code.get(path, ""))}
        for file in self._code.files.values():
            blocks = (each.span.of(file.source) for each in file.module.inline_tests if each.kind == "block")
            named.update(word for block in blocks for word in words_in(text_of(block)))
        if not any(can_be_a_stub(each) and each.definition.name in named for each in self._code.new_functions):
            return {}
        return {path: File(source) for path, source in with_stubs(self._code).items()}

    def mutants(self) -> Iterator[PlannedWorld]:
        redact = self._diff.workspace.secrets
        for number, mutant in enumerate(mutants_of(self._code.statements), 1):
            label = f"{mutant.path}:{mutant.line}: {redact(mutant.new)[:LONGEST_LINE_SHOWN]}"
            setting = self._variant(f"mutant-{number:03}", "TARGET", label, {mutant.path: mutant.source})
            yield setting._replace(world={**setting.world, "required": False}, is_generated=True)

    def _variant(self, name: str, kind: WorldKind, provenance: str, written: dict[str, bytes]) -> PlannedWorld:
        overlay = self._overlay(Tree(None, {path: File(data) for path, data in written.items()}))
        return PlannedWorld(_world(name, kind, provenance, overlay), overlay, {**self._old_tests, **overlay})

    def _overlay(self, tree: Tree) -> Overlay:
        """How that tree differs from the working tree."""
        files, now = files_of(self._diff, tree), files_of(self._diff, Tree())
        changed = {path: files.get(path) for path, _ in files.items() ^ now.items()}
        stored = {path: file for path, file in changed.items() if isinstance(file, Entry)}
        read = {path: File(data, stored[path].mode) for path, data in self._tree.contents(stored).items()}
        return {path: read[path] if isinstance(file, Entry) else file for path, file in changed.items()}


def _world(name: str, kind: WorldKind, provenance: str, overlay: Overlay) -> World:
    weight, digest = int(kind == "TARGET"), world_digest(contents_of(overlay))
    return {"id": name, "kind": kind, "required": True, "weight": weight, "provenance": provenance, "digest": digest}
