"""Which of a change's files and tests the challenge looks at."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from veridelta.app.execution.change import Change
from veridelta.app.execution.diff import Diff
from veridelta.app.runners.base import Selection
from veridelta.app.source import names
from veridelta.app.source.code import READABLE, SOURCE, module_name, stem, suffix
from veridelta.app.source.embedded_tests import embeds_tests
from veridelta.app.source.new_code.comparison import MOST_FILES, ChangedCode
from veridelta.app.source.new_code.dialects import GO, PYTHON_DIALECT, Dialect, dialect_of
from veridelta.app.source.new_code.nodes import literals_in
from veridelta.app.source.new_code.reading import Function, SourceFile
from veridelta.app.source.new_code.signals import syntax_error_in
from veridelta.app.source.new_code.tests import TestCase, new_tests
from veridelta.app.source.project import folder_of
from veridelta.app.source.sides import uses_a_test_framework
from veridelta.delivery.patterns import matches_any
from veridelta.delivery.shapes import Check
from veridelta.delivery.wording import listed

_NOT_WRITTEN_BY_HAND = re.compile(
    r"(^|/)(_?vendor(ed)?|third_party|node_modules|migrations|dist)/|\.(d\.[cm]?ts|min\.js)$|\{\{"
)
_SAYS_GENERATED = re.compile(rb"(?i:generated\b.{0,200}\bdo not edit)|@generated\b", re.DOTALL)
_HELPS_TESTS = re.compile(r"test|mock|fake|fixture|helper|factor|spec|support")
_DATA_OF_TESTS = re.compile(r"(^|/)(testdata|_*fixtures?_*|data|samples?|templates?)/")
_FOR_SOME_PLATFORMS = re.compile(rb"^//(go:| \+)build (?!ignore\s*$)", re.MULTILINE)
_GO_PLATFORM = re.compile(
    r"_(windows|darwin|linux|\w+bsd|solaris|plan9|aix|js|wasm|arm|arm64|amd64|386|s390x)(_test)?\.go$"
)


def product_by_name(diff: Diff, check: Check) -> set[str]:
    """The changed source that may be the product's. This needs no run."""
    others = [*check.get("test_side", []), *check.get("new_code_exclude", [])]
    source = (path for path in diff.changed if suffix(path) in SOURCE and not matches_any(others, path))
    return {p for p in source if not (names.is_test_file(p) or names.in_test_folder(p) or names.is_runner_config(p))}


def is_exempt(diff: Diff, path: str) -> bool:
    """Scripts, examples and generated code, which few teams test."""
    header = diff.new.contents.get(path, b"")[:1024]
    homes = (folder_of(each) for each in ("", *diff.new.manifests) if path.startswith(folder_of(each)))
    is_tooling = any(names.is_tooling(path.removeprefix(home)) for home in homes)
    return is_tooling or bool(_NOT_WRITTEN_BY_HAND.search(path) or _SAYS_GENERATED.search(header))


def is_built_on_a_condition(file: SourceFile) -> bool:
    return file.dialect is GO and bool(_FOR_SOME_PLATFORMS.search(file.source) or _GO_PLATFORM.search(file.path))


class Scope:
    def __init__(self, change: Change) -> None:
        self.change, self._diff = change, change.diff
        self._source = {path for path in product_by_name(change.diff, change.check) if not self._serves_tests(path)}
        self._exempt = {path for path in self._source if is_exempt(change.diff, path)}
        self.code = ChangedCode(self._diff.old.contents, self._diff.new.contents, self._source - self._exempt)

    @cached_property
    def dialects(self) -> set[Dialect]:
        """The languages that this suite has tests in."""
        files = {*self.change.test_files, *(test.file for test in self.change.result.tests)}
        return set(filter(None, map(dialect_of, files)))

    @cached_property
    def files_to_probe(self) -> list[SourceFile]:
        changed = dict.fromkeys(each.file for each in self.code.statements)
        return [file for file in changed if file.dialect in self.dialects and file.dialect.can_be_probed]

    @cached_property
    def new_tests(self) -> list[TestCase]:
        change, excluded = self.change, self.change.check.get("new_code_exclude", [])
        named = (p for p in self._diff.changed if p in change.classification.new_tests or names.is_test_file(p))
        files = {path for path in named if not _DATA_OF_TESTS.search(path) and not names.is_runner_config(path)}
        files |= {path for path in self._diff.changed if path in change.test_files or suffix(path) == ".rs"}
        wanted = [path for path in files if dialect_of(path) in self.dialects and not matches_any(excluded, path)]
        return new_tests(self._diff.old.contents, self._diff.new.contents, wanted)

    @cached_property
    def literals_of_new_tests(self) -> set[str]:
        """With those of their parameters, which stand in decorators."""
        wholes = (
            t.node.parent if t.file.dialect is PYTHON_DIALECT and "@" in t.marks else t.node for t in self.new_tests
        )
        return {value for node in wholes if node for value in literals_in(node)}

    @cached_property
    def syntax_errors(self) -> dict[str, int]:
        """A file that the suite loaded does parse. One that was broken on the base may be a template."""
        old, new, loaded = self._diff.old.contents, self._diff.new.contents, self.change.result.loaded or ()
        unloaded = (p for p in sorted(self._source) if p in new and suffix(p) in READABLE and p not in loaded)
        lines = {path: syntax_error_in(path, new[path]) for path in unloaded if not _NOT_WRITTEN_BY_HAND.search(path)}
        return {p: line for p, line in lines.items() if line and not (p in old and syntax_error_in(p, old[p]))}

    def left_out(self) -> Iterator[str]:
        present = {path for path in self._source if path in self._diff.tree.files} - self.syntax_errors.keys()
        if exempt := sorted(present & self._exempt):
            yield f"Scripts, examples and generated code were not looked at: {listed(exempt)}."
        if surplus := sorted(present.intersection(self.code.past_the_limit)):
            yield f"Only the {MOST_FILES} files whose size changed most were looked at, and not {listed(surplus)}."
        if unread := sorted(present.difference(self._exempt, self.code.files, surplus)):
            yield f"The code of these files could not be read: {listed(unread)}."
        if unprobed := sorted(
            {each.file.path for each in self.code.statements if each.file not in self.files_to_probe}
        ):
            reason = "Only Python, JavaScript, TypeScript and Go are followed, each by tests in that language."
            yield f"It is not known whether the tests run or check the changes to {listed(unprobed)}. {reason}"
        excluded = self.change.check.get("new_code_exclude", [])
        if paths := sorted(path for path in self._diff.changed if matches_any(excluded, path)):
            yield f"The contract excludes {listed(paths)}."

    def selection(self, tests: list[str]) -> Selection:
        files = {test.partition("::")[0] for test in tests}
        return Selection(tests, unneeded=sorted(self.change.test_files.keys() - files))

    def test_file_for(self, function: Function) -> str:
        """One that is named for its module, or else a name for a new one."""
        path, dialect = function.file.path, function.file.dialect
        if dialect is GO:
            return f"{path.removesuffix('.go')}_test.go"
        files = [each for each in self.change.test_files if dialect_of(each) is dialect]
        name = module_name(path).lstrip("_")
        if named := [each for each in files if stem(each).removeprefix("test_").removesuffix("_test") == name]:
            return named[0]
        new = f"test_{name}.py" if dialect is PYTHON_DIALECT else f"{name}.test{suffix(path)}"
        return posixpath.join(posixpath.dirname(min(files, default=path)), new)

    def _serves_tests(self, path: str) -> bool:
        """A new module that only tests import is the very thing to look at, unless it plainly helps them."""
        if embeds_tests(path, self._diff.new.contents.get(path, b"")):
            return False
        if path not in self.change.classification.new_tests or path in self.change.test_files:
            return path in self.change.test_files
        return bool(_HELPS_TESTS.search(path.lower())) or uses_a_test_framework(self._diff.new.code.get(path, ""))
