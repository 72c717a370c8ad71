"""What a person is shown of an old test that disagrees, and the stamp that their approval is bound to (VER-24).

A test stops at its first failed assertion, so how it fails says nothing of its later ones. Only the change's version of
the test checks those. So the stamp also covers that version, and every edit to what it could rely on.
"""

import posixpath
import re
import textwrap
from collections.abc import Collection, Sequence
from functools import cached_property

from veridelta.app import runners
from veridelta.app.execution.change import Change
from veridelta.app.execution.explanation import brief, telling_line
from veridelta.app.execution.spec import RunResult
from veridelta.app.runners.base import TestId
from veridelta.app.source.code import SOURCE, suffix
from veridelta.app.source.names import is_test_file
from veridelta.app.source.test_text import TestText, edits, hunks, words_in
from veridelta.core.canonical import digest
from veridelta.delivery.shapes import Excerpt
from veridelta.delta.shapes import RaisedError

TESTS_QUOTED, LINES_QUOTED, LONGEST_LINE = 50, 8, 200
MOST_COMPARED_BYTES = 2**18  # Comparing lines takes quadratic time at worst.
# What differs from one run of the same failure to the next: addresses, temporary folders and line numbers.
_VOLATILE = re.compile(r"(?<= at )0x[0-9a-f]{6,}|(?<=/pytest-)\d+|(?<=/tmp)\w{8}\b|(?<=\.[jt]s|\.py|\.go)(:\d+)+")


def excerpts_of(change: Change, replay: RunResult, tests: Collection[str]) -> list[Excerpt]:
    sources = _Sources(change)
    ids = [runners.test_id(test, replay.runners) for test in sorted(tests)]
    return [_excerpt(sources, replay, test, is_quoted=at < TESTS_QUOTED) for at, test in enumerate(ids)]


def _excerpt(sources: "_Sources", replay: RunResult, test: TestId, *, is_quoted: bool) -> Excerpt:
    finding = replay.tests[test].get("finding") if test in replay.tests else None
    errors = finding["evidence"]["errors"] if finding else []
    failures = list(map(_failure, errors)) or sources.load_errors(replay)
    verdicts = [replay.verdicts.get(test), sources.change.result.verdicts.get(test)]
    excerpt = Excerpt(subject=str(test), digest=digest([str(test), verdicts, failures, sources.stamp(test)]))
    if is_quoted:
        sources.quote(test, errors[0].get("source_region", "") if errors else "", into=excerpt)
        if errors:
            excerpt["failure"] = brief(errors[0]["exception_type"], errors[0]["message"])
        elif failures:
            excerpt["failure"] = brief("error", telling_line(replay.output))
    return excerpt


def _failure(error: RaisedError) -> str:
    parts = (str(error.get(name, "")) for name in ("exception_type", "message", "expected", "actual", "source_region"))
    return _VOLATILE.sub("", "\n".join(parts))


class _Sources:
    """Both versions of the files on the tests' side."""

    def __init__(self, change: Change) -> None:
        self.change, self._diff, classification = change, change.diff, change.classification
        self._edited = sorted(classification.changed_tests | classification.wholly_in_doubt)
        self._test_files = [
            p for p in self._edited if suffix(p) in SOURCE and (is_test_file(p) or p in change.test_files)
        ]
        self._homes: dict[str, list[str]] = {}
        for path, tests in change.test_files.items():
            self._homes.setdefault(tests[0].file, []).append(path)
        self._texts: dict[str, tuple[TestText, TestText]] = {}
        self._stamps: dict[tuple[str, ...], str] = {}
        self._load_errors: list[str] | None = None

    def stamp(self, test: TestId) -> str:
        if (key := (test.file, *test.name)) not in self._stamps:
            self._stamps[key] = digest([self._support, self._own_edits(test)])
        return self._stamps[key]

    def quote(self, test: TestId, failing_line: str, into: Excerpt) -> None:
        """All the test's edited lines, since a later one may hide a second break. With none, the failing one."""
        if not (old := self._holding(test, 0)):
            into.update({"path": path} if (path := next(iter(self._own_paths(test)), "")) else {})
            return
        new = self._holding(test, 1) or self._versions(old.path)[1]
        before, after = old.lines_of(test.name), new.lines_of(test.name)
        failing = [at for at in before if failing_line and old.lines[at].strip() == failing_line][:1] or before[:1]
        if after:
            edited = hunks(*([text.lines[at] for at in span] for text, span in ((old, before), (new, after))))
            gone, come = [before[at] for h in edited for at in h.old], [after[at] for h in edited for at in h.new]
            if not edited:
                gone, come = failing, [after[before.index(failing[0])]]
        else:  # What stands in its place may be the same test under another name.
            edited = [h for h in hunks(old.lines, new.lines) if not set(h.old).isdisjoint(before)]
            gone = [at for h in edited for at in h.old if at in before]
            come = [at for h in edited for at in h.new]
        into["old"], into["new"] = _quoted(old.text_at(gone or failing)), _quoted(new.text_at(come))
        if new.lines:
            into["path"], into["line"] = new.path, next(iter([*come, *after]), 0) + 1

    def load_errors(self, replay: RunResult) -> list[str]:
        if self._load_errors is None:
            found = re.findall(r"\w+Error\b.*", replay.output) if replay.load_errors or not replay.verdicts else []
            self._load_errors = sorted({_VOLATILE.sub("", line) for line in found})
        return self._load_errors

    @cached_property
    def _support(self) -> str:
        """The edits to helpers, data, settings and expected values, and to test files beside tests and imports."""
        found: list[object] = []
        for path in self._edited:
            if path not in self._test_files:
                found.append([path, self._whole_edit(path)])
            elif path in self._diff.base_files and (changed := edits(*(text.rest for text in self._versions(path)))):
                found.append([path, changed])
        for path, restored in sorted(self.change.classification.old_values.items()):
            found.append([path, edits(TestText(path, restored).lines, self._versions(path)[1].lines)])
        return digest(found)

    def _own_edits(self, test: TestId) -> object:
        old, new = self._holding(test, 0), self._holding(test, 1)
        # If it was moved, renamed or removed, or its name is made at run time, any test may have taken its place.
        if not old or not new or old.path != new.path:
            paths = sorted({*self._own_paths(test), *self._test_files} & self._diff.changed)
            return [[path, self._whole_edit(path)] for path in paths]
        before, after = (text.text_at(text.lines_of(test.name)) for text in (old, new))
        words = words_in([*before, *after, *new.rest])
        imports = sorted(old.imports_for(words) ^ new.imports_for(words))
        return [before, after, imports]

    def _whole_edit(self, path: str) -> object:
        old, new = self._versions(path)
        entries = [list(files.get(path) or ()) for files in (self._diff.base_files, self._diff.tree.files)]
        lines = [*old.lines, *new.lines]
        is_text = sum(map(len, lines)) <= MOST_COMPARED_BYTES and not any("\0" in n or "\ufffd" in n for n in lines)
        # A file that was too large to read has no lines, and neither has an empty one.
        return (is_text and old.lines and new.lines and edits(old.lines, new.lines)) or entries

    def _holding(self, test: TestId, side: int) -> TestText | None:
        """The version of the file that holds the test: its own, or else an edited one that it may have moved to."""
        texts = (self._versions(path)[side] for path in (*self._own_paths(test), *self._test_files))
        return next((text for text in texts if text.lines_of(test.name)), None)

    def _own_paths(self, test: TestId) -> list[str]:
        named = (test.file, posixpath.normpath(posixpath.join(self.change.command.cwd, test.file)))
        return self._homes.get(test.file) or [path for path in named if path in self._diff.base_files][:1]

    def _versions(self, path: str) -> tuple[TestText, TestText]:
        if path not in self._texts:
            diff = self._diff
            old, new = (
                project.contents.get(path) or diff.tree.texts(files, path.__eq__).get(path, b"")
                for project, files in ((diff.old, diff.base_files), (diff.new, diff.tree.files))
            )
            self._texts[path] = TestText(path, old), TestText(path, new)
        return self._texts[path]


def _quoted(lines: Sequence[str]) -> str:
    """A long line is left out, and not cut, since half of a secret would not be redacted."""
    shown = [line if len(line) <= LONGEST_LINE else "(a long line)" for line in lines[:LINES_QUOTED]]
    return textwrap.dedent("\n".join(shown)) + "\n..." * (len(lines) > LINES_QUOTED)
