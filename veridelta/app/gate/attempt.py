"""One pass of the gate over a working tree: what it is about, and the evidence so far."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from veridelta.app.execution import environment
from veridelta.app.execution.diff import Diff
from veridelta.app.execution.local import LocalExecutor
from veridelta.app.execution.process import Watcher
from veridelta.app.execution.spec import Executor
from veridelta.app.gate.tasks import Assignment
from veridelta.app.host.workspace import Workspace
from veridelta.app.host.worktree import Worktree
from veridelta.delivery.shapes import Check, Evidence, EvidenceKind, Head, OutputRef, Result, Source


@dataclass
class Attempt(Diff):
    workspace: Workspace
    assignment: Assignment
    tree: Worktree
    scratch: Path
    say: Callable[[str], None]
    fresh: bool = False
    typed: Check | None = None
    """The check as the user typed it, which runs in place of the implied contract's."""
    watcher: Watcher | None = None
    jobs: int = 1
    """How many test commands may run at a time."""
    mutants: int = 0
    evidence: list[Evidence] = field(default_factory=list)
    is_answered: bool = False
    """A person has answered a finding of this tree, perhaps to accept a suite that fails."""
    head: Head | None = None
    """Of the last record that was written."""

    def __post_init__(self) -> None:
        super().__init__(self.workspace, self.tree, self.assignment.base["revision"])
        for check in (self.typed, *(each.get("check") for each in self.assignment.task["criteria"])):
            if check:
                self.workspace.secrets.add_command([*check.get("argv", []), *check.get("prepare", [])])

    @cached_property
    def run_id(self) -> str:
        return self.assignment.run_id

    @cached_property
    def executor(self) -> Executor:
        if self.jobs > 1:  # One status line cannot show several runs.
            return LocalExecutor(self, turn=threading.Semaphore(self.jobs), say=self.say)
        return LocalExecutor(self, watcher=self.watcher, say=self.say)

    def variables(self, check: Check) -> dict[str, str]:
        """Whoever types the command means it to run as it does in their shell."""
        return environment.whole() if self.typed else environment.filtered(self.named_variables(check))

    def named_variables(self, check: Check) -> list[str]:
        return [*self.assignment.contract.get("commands", {}).get("env", []), *check.get("env", [])]

    def surroundings(self, check: Check, loaded: Iterable[str] = (), *, only_code: bool = False) -> str:
        return self.fingerprint(self.variables(check), loaded, only_code=only_code)

    def record(self, kind: EvidenceKind, source: Source, result: Result, **more: Any) -> Evidence:
        """It is in the ledger before the next check starts, so that a kill loses no failure."""
        revision = more.pop("revision", self.tree.revision)
        record = self.workspace.sealed(self.run_id, revision, kind, source, result, **more)
        if not self.workspace.history.fault:
            self.head = self.workspace.ledger.append([record])
        self.evidence.append(record)
        return record

    def keep_output(self, text: str) -> OutputRef | None:
        if not text:
            return None
        data = self.workspace.secrets(text).encode(errors="backslashreplace")
        name = hashlib.sha256(data).hexdigest()
        self.workspace.state.write(path := f"outputs/{name[:16]}.txt", data)
        return {"path": path, "digest": f"sha256:{name}"}
