"""Runs a command once and makes the record of what its runners said."""

import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from veridelta.core.canonical import digest, in_order
from veridelta.core.redaction import Redactor
from veridelta.delta.records import file_of
from veridelta.delta.sealing import seal
from veridelta.delta.shapes import Capture, Invocation, RunRecord
from veridelta.host import sources
from veridelta.host.bytecode import remove_stale_bytecode
from veridelta.host.child import STDERR, STDOUT, HeldOutput, as_exit_status
from veridelta.host.environment import known_secrets
from veridelta.host.git import Repository
from veridelta.host.limits import MAX_RAW_OUTPUT_BYTES
from veridelta.host.runners import Heard, capabilities, events, reports
from veridelta.host.runners.injection import inject
from veridelta.host.snapshot import Snapshot, take_snapshot

# Raise it whenever a change to the plugin, the reporter or sealing changes a failure's digest.
ADAPTER_VERSION = "1"
RESULT_VARIABLES = ("CI", "LANG", "LC_ALL", "NODE_ENV", "NODE_OPTIONS", "PYTEST_ADDOPTS", "TZ", "GOFLAGS")
EDITS_NAMED = 5


@dataclass(frozen=True)
class Recorded:
    record: RunRecord
    notes: list[str]


class Recording:
    """The steps before and after a run. The caller runs `command`, and so can still serve it when either fails."""

    def __init__(
        self,
        repository: Repository,
        command: Sequence[str],
        junit: Sequence[str],
        scratch: Path,
        *,
        cwd: Path,
        variables: Mapping[str, str],
        output: HeldOutput,
    ) -> None:
        self._repository, self._command, self._scratch = repository, command, scratch
        self._cwd, self._variables, self.output = cwd, variables, output
        self._before = take_snapshot(repository)
        remove_stale_bytecode(repository.root, self._before)
        self._junit = reports.JunitReports(junit, cwd) if junit else None
        environment = dict(variables)
        if not self._before.ignores_bytecode:  # The run would change the tree that it is to identify.
            environment["PYTHONDONTWRITEBYTECODE"] = "1"
        self.command, self.environment = (command, environment) if junit else inject(scratch, command, environment, cwd)

    def tests_done(self) -> int:
        return 0 if self._junit else events.tests_done(self._scratch)

    def finish(self, status: int) -> Recorded | None:
        """`None` if no runner that we know was heard."""
        root = self._repository.root
        if self._junit:
            heard = [self._junit.hear()]
        else:
            heard = [*events.hear_runners(self._scratch, root), *filter(None, [reports.hear_go(self.output)])]
        if not heard:
            return None
        capture = self._capture(heard, status)
        notes = [note for each in heard for note in each.notes]
        if edited := capture["edited_during_run"]:
            named = ", ".join(edited[:EDITS_NAMED]) + ", ..." * (len(edited) > EDITS_NAMED)
            notes.append(f"changed during the run: {named}. If the tests write these, add them to .gitignore")
        redact = Redactor(capture["secrets"])
        return Recorded(seal(capture), [redact(note) for note in notes])

    def _capture(self, heard: list[Heard], status: int) -> Capture:
        root, before = self._repository.root, self._before
        cwd = "/".join(self._cwd.relative_to(root).parts)
        results = [result for each in heard for result in each.results]
        files = {file_of(result["test_id"]).removeprefix(f"{root}/") for result in results}
        outputs = {sources.in_tree(str(path.resolve()), root) for path in self._junit.paths()} if self._junit else set()
        adapters = _listed(each.adapter for each in heard)
        return {
            "repo": {"identity": str(root), "worktree": str(root), "branch": self._repository.branch(), "cwd": cwd},
            "invocation": _invocation(self._command, heard, root),
            "adapter": f"veridelta-{adapters}",
            "adapter_version": ADAPTER_VERSION,
            "composition_id": f"veridelta-{adapters}/{ADAPTER_VERSION}",
            "capabilities": capabilities(set().union(*(each.lacks for each in heard))),
            "settings": _merged([each.settings for each in heard]),
            "runner": adapters,
            "runner_version": _listed(each.runner_version for each in heard),
            "runtime": _listed(each.runtime for each in heard),
            "os": sys.platform,
            "variables": _merged([each.variables for each in heard])
            | {name: self._variables[name] for name in RESULT_VARIABLES if name in self._variables},
            "provenance": {"head": before.head, "dirty_diff_digest": _dirt(before), "tree_digest": before.tree},
            "test_sources": sources.test_sources(files, root, cwd, before.files),
            "config_sources": sources.config_sources(
                [f for each in heard for f in each.config_files], root, before, outputs
            ),
            # After the sources were read, so that it covers an edit up to then.
            "edited_during_run": sources.edited_during_run(before, take_snapshot(self._repository), files, outputs),
            "results": results,
            "problems": [problem for each in heard for problem in each.problems],
            "module_errors": [file for each in heard for file in each.module_errors],
            "exit_status": as_exit_status(status),
            "secrets": known_secrets(),
            "recorder": "veridelta-run",
            "recorded_at_ms": time.time_ns() // 10**6,
            "raw_stdout": self.output.shortened(STDOUT, MAX_RAW_OUTPUT_BYTES),
            "raw_stderr": self.output.shortened(STDERR, MAX_RAW_OUTPUT_BYTES),
        }


def _invocation(command: Sequence[str], heard: list[Heard], root: Path) -> Invocation:
    """Only the user's own words select. Paths inside a script are its settings, so a test that they drop is missed."""
    tokens = {word: token for each in heard for word, token in each.selector.items() if word in command[1:]}
    rest = list(command)
    for word in tokens:  # The last, since the same word may be an option's value too.
        del rest[len(rest) - 1 - rest[::-1].index(word)]
    return {"command": rest, "selector": [] if str(root) in tokens.values() else in_order(set(tokens.values()))}


def _listed(values: Iterable[str]) -> str:
    return "+".join(sorted(set(values) - {""}))


def _merged(maps: list[dict[str, str]]) -> dict[str, str]:
    return {name: _listed(each.get(name, "") for each in maps) for name in set().union(*maps)}


def _dirt(snapshot: Snapshot) -> str:
    changed = {path for path, _ in snapshot.files.items() ^ snapshot.committed.items()}
    return digest({path: snapshot.files.get(path) for path in changed})
