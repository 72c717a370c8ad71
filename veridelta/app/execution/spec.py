"""The one way to ask for a run of tests, and what comes back. Both are values, to be cached or sent to a worker."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from veridelta.app import runners
from veridelta.app.execution.process import ProcessResult
from veridelta.app.host.snapshot import Entry
from veridelta.app.runners.base import Runner, Selection, TestId
from veridelta.core.canonical import canonical_bytes
from veridelta.delivery.shapes import Check
from veridelta.delta.records import RED, Run, read_run
from veridelta.delta.shapes import Observation, RunRecord


class File(NamedTuple):
    data: bytes
    mode: str = ""
    """As git writes it. With none, it is a plain file, which is executable if the one that it replaces is."""


Overlay = Mapping[str, File | Entry | None]
"""By path: new content, a file that git holds or the working tree has, or `None` to leave one out, even if ignored."""


@dataclass(frozen=True)
class Tree:
    commit: str | None = None
    """`None` is the working tree, as it was when it was read."""
    overlay: Overlay = field(default_factory=dict)

    def with_files(self, files: Overlay) -> "Tree":
        return Tree(self.commit, {**self.overlay, **files})


@dataclass(frozen=True)
class Command:
    argv: Sequence[str]
    cwd: str = "."
    """From the project's root."""
    env: Sequence[str] | None = None
    """The names of the variables that it sees beside those that any program needs. `None` is all of them."""
    prepare: Sequence[str] = ()
    junit: Sequence[str] = ()
    timeout: float = 1800
    """Seconds, for `prepare` and for `argv` each."""
    program_digest: str | None = None
    """If the program's file has another, nothing runs."""

    @classmethod
    def of(cls, check: Check, timeout: float, env: Sequence[str] | None = None) -> "Command":
        return cls(check["argv"], check.get("cwd", "."), env, check.get("prepare", ()), check.get("junit", ()), timeout)


@dataclass(frozen=True)
class RunOptions:
    keep_going: bool = False
    """Neither a file that does not load, nor a failure, nor a coverage threshold ends the run."""
    allow_deprecations: bool = False
    canary: bool = False
    """Only canaries run."""
    cache: str | None = None
    """A folder of this machine for compiled code. Such a run is timed, and its copy is always in the same place."""
    candidate: str | None = None
    """For a structured command, which is told this and writes a result, in place of starting a known runner."""


@dataclass(frozen=True)
class RunSpec:
    tree: Tree
    command: Command
    select: Selection | None = None
    options: RunOptions = field(default_factory=RunOptions)
    watch: bool = False
    """Find out whether the run reads, in the checkout, the files that the overlay takes from git or leaves out."""


@dataclass(frozen=True)
class RunResult:
    """It holds no known secret. Paths within the copy are relative."""

    process: ProcessResult
    """Of `prepare`, if that failed."""
    record: RunRecord | None = None
    """`None` if no runner that we know reported."""
    stdout: str = ""
    stderr: str = ""
    is_prepared: bool = True
    problems: Sequence[str] = ()
    """What the runners themselves said was wrong with the run, as `Problem`s."""
    running: Sequence[str] = ()
    """The tests that had begun when the run ended, or their files."""
    loaded: frozenset[str] | None = None
    """The files of code that were loaded. `None` if nothing in this run could tell."""
    ignored: frozenset[str] = frozenset()
    """The ignored files in the copy that no build replaced."""
    disabled_assertions: Sequence[str] = ()
    """Those that could no longer fail when the tests were over."""
    warnings: Sequence[str] = ()
    """Sentences on why the run may not have tested its own copy. With any, it proves nothing."""
    checkout_reads: Sequence[str] = ()
    """What `watch` found."""
    unwatched: Sequence[str] = ()
    """The files of which it could not tell."""
    notes: Sequence[str] = ()
    """Other sentences for a person."""
    structured: bytes | None = None
    """What a structured command wrote."""
    output_digests: tuple[str, str] = ("", "")
    microseconds: Mapping[str, int] = field(default_factory=dict)
    """Of `preparation`, `command` and `cpu`. A timed run adds the runner's own phases."""

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    @cached_property
    def runners(self) -> list[Runner]:
        return runners.named(self.record["environment"]["runner"].split("+")) if self.record else []

    @property
    def took_options(self) -> bool:
        """Whether its runners follow a selection and options."""
        return bool(self.runners) and all(runner.TAKES_OPTIONS for runner in self.runners)

    @property
    def shows_loaded(self) -> bool:
        """Whether `loaded` holds all that its tests loaded."""
        return bool(self.runners) and all(runner.SHOWS_LOADED for runner in self.runners)

    @cached_property
    def tests(self) -> dict[TestId, Observation]:
        observations = self.record["observations"] if self.record else []
        return {runners.test_id(each["test_id"], self.runners): each for each in observations}

    @cached_property
    def verdicts(self) -> dict[str, str]:
        return {str(test): each["verdict"] for test, each in self.tests.items()}

    @property
    def load_errors(self) -> list[str]:
        """The files that failed outside their tests."""
        return [each["rel"] for each in self.record["completeness"].get("module_errors", [])] if self.record else []

    @property
    def failing(self) -> list[str]:
        return [*(test for test, verdict in self.verdicts.items() if verdict in RED), *self.load_errors]

    @property
    def is_green(self) -> bool:
        is_complete = self.record is not None and self.record["completeness"]["status"] == "complete"
        return is_complete and not self.failing and not self.process.status

    @cached_property
    def run(self) -> Run:
        """The record, as comparisons take it."""
        return read_run(canonical_bytes(self.record))

    def without(self, tests: Collection[str]) -> "RunResult":
        if not self.record or not tests:
            return self
        kept = [each for each in self.record["observations"] if each["test_id"] not in tests]
        return replace(self, record={**self.record, "observations": kept})


class Executor(Protocol):
    def run(self, spec: RunSpec) -> RunResult:
        """In a fresh copy, from any thread. Raises `Inconclusive` if the command cannot start."""

    def harm(self) -> str:
        """A sentence on what the runs so far share with the user and has changed. Empty if nothing has."""
