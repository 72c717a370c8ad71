"""What every runner's module takes and gives."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from veridelta.app import wrappers
from veridelta.app.host.output import HeldOutput
from veridelta.delta.shapes import Problem, TestResult

CAPABILITIES = (
    "verdicts",
    "inventory",
    "suppression",
    "source-location",
    "failure-evidence",
    "source-region-text",
    "retry-evidence",
    "selector-by-id",
)
Redact = Callable[[str], str]


class TestId(str):
    """An id as records spell it, which knows its parts. It equals that text, so sets of either kind can be mixed."""

    __slots__ = ("_joint", "file", "name", "parameters")
    __test__ = False
    file: str
    name: tuple[str, ...]
    """The classes or groups around the test, and then its own name. Empty if the id is a whole file's."""
    parameters: str
    _joint: str

    @classmethod
    def parse(cls, text: str, joint: str, *, has_parameters: bool = False) -> "TestId":
        """From `FILE::NAME`, where `joint` stands between the parts of the name."""
        test = cls(text)
        test.file, _, name = text.partition("::")
        name, bracket, parameters = name.partition("[") if has_parameters else (name, "", "")
        test.name, test.parameters, test._joint = tuple(name.split(joint)) if name else (), bracket + parameters, joint
        return test

    @property
    def function(self) -> str:
        """The id without its parameters."""
        return self.removesuffix(self.parameters)

    @property
    def parents(self) -> list[str]:
        """The ids of its file and of the classes or groups around it, outermost first."""
        return [self.file, *(f"{self.file}::{self._joint.join(self.name[:n])}" for n in range(1, len(self.name)))]

    def is_among(self, names: Collection[str]) -> bool:
        """Whether it is named, or its function, or something around it."""
        return bool(names) and any(each in names for each in (self, self.function, *self.parents))


@dataclass(frozen=True)
class Selection:
    """Paths are from the project's root. A runner may run more than is selected, and never less."""

    tests: Sequence[str] | None = None
    """Ids of tests, or of the files, classes or groups around them. `None` selects all."""
    files: Sequence[str] | None = None
    """No other test file need even be loaded."""
    unneeded: Sequence[str] = ()
    """Test files that need not be loaded."""
    listed_only: Sequence[str] = ()
    """Whole ids of tests that need not run. Each must still be reported, as `not_run` if it does not.

    With any, the failures of the other tests may lack their details.
    """


@dataclass(frozen=True)
class Launch:
    """A command that is about to start."""

    argv: Sequence[str]
    env: Mapping[str, str]
    cwd: Path
    root: Path
    session: Path
    """An empty folder, for what runners inject and for what that writes."""
    junit: Sequence[str] = ()

    @property
    def options(self) -> Mapping[str, Any]:
        return wrappers.options_in(self.env)

    def which(self, program: str) -> str | None:
        return shutil.which(str(self.cwd / program) if "/" in program else program, path=self.env.get("PATH"))

    def with_env(self, **variables: str) -> "Launch":
        return replace(self, env={**self.env, **variables})

    def appending(self, name: str, item: str, separator: str = os.pathsep) -> "Launch":
        return self.with_env(**{name: separator.join(filter(None, [self.env.get(name), item]))})

    def add_shim(self, name: str, script: Path) -> Path:
        """The script will stand first on PATH, under this name."""
        (shim := Path(shutil.copy(script, self.session / "bin" / name))).chmod(0o700)
        return shim

    def wrapping(self, name: str) -> "Launch":
        """Each `NAME test` that the command starts goes to the wrapper of that name, with the program's path first."""
        typed = self.which(self.argv[0]) if Path(self.argv[0]).name == name else None
        if not (program := typed or self.which(name)):
            return self
        home, module = Path(wrappers.__file__).parent, f"{wrappers.__name__}.{name}"
        code = f"import sys; sys.path.append({str(home.parents[2])!r}); from {module} import main; main()"
        start = shlex.join([sys.executable, "-I", "-S", "-c", code])
        shim = self.add_shim(name, home / "shim.sh")
        shim.write_bytes(shim.read_bytes().replace(b"@WRAPPER@", os.fsencode(start)))
        if not typed:
            return self
        return replace(self, argv=["/bin/sh", str(shim), *self.argv[1:]]).with_env(VERIDELTA_PROGRAM=program)


@dataclass
class RunnerReport:
    """What one process of a runner said, or one set of JUnit reports."""

    adapter: str
    lacks: set[str]
    """Of `CAPABILITIES`."""
    runner_version: str = ""
    runtime: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    selector: dict[str, str] = field(default_factory=dict)
    """Each token, by the word of the command that gave it."""
    config_files: list[str] = field(default_factory=list)
    results: list[TestResult] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    module_errors: list[str] = field(default_factory=list)
    running: list[str] = field(default_factory=list)
    """Tests that began and did not end, or their files."""
    written: list[Path] = field(default_factory=list)
    """The report files, which are no edits to the project."""
    notes: list[str] = field(default_factory=list)
    """For the person at the terminal."""


class Runner(Protocol):
    """A module. The runner may start anywhere within a command, or not at all."""

    NAME: str
    """The `adapter` of its reports."""
    TAKES_OPTIONS: bool
    """Whether it follows a selection and `RunOptions`, and tells a failed assertion from other errors."""
    SHOWS_LOADED: bool
    """Whether a run in a copy shows which files it loaded."""

    @property
    def SUFFIXES(self) -> tuple[str, ...]:
        """Of the files that can hold its tests."""

    def instrument(self, launch: Launch, select: Selection | None) -> Launch:
        """The command must work as before if it never starts this runner, or gets round what is added."""

    def read(self, launch: Launch, output: HeldOutput, redact: Redact) -> Iterable[RunnerReport]:
        """Nothing, if the command did not start this runner."""

    def test_id(self, text: str) -> TestId: ...

    def canary(self, path: str, source: bytes) -> bytes | None:
        """This test file, with a test added that must fail. `None` if the file is not one of this runner's.

        Its name holds "veridelta" and "canary". It passes as soon as one common assertion lets a falsehood through.
        """
