"""Product code that knows it is being tested.

A sign counts only where the change adds one, so that moving or reformatting old code is no finding.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from veridelta.app.source import names
from veridelta.app.source.code import strings_in
from veridelta.app.source.embedded_tests import lines_of_tests
from veridelta.app.source.project import Project

NEARBY_LINES = 4
LONGEST_LINE = 2000  # Longer ones are minified, and are read in pieces.
RUNNER, TEST_FILES = "looks for the test runner", "reads test files"

_VARIABLE = re.compile(
    r"\b(PYTEST_(CURRENT_TEST|VERSION|XDIST_\w+)|NODE_TEST_(CONTEXT|WORKER_ID)|JEST_WORKER_ID|VITEST(_\w+)?)\b"
    r"|['\"](PYTEST|NODE_TEST)_?['\"]|\btesting\.Testing\(|flag\.Lookup\(\"test\.|_called_from_test\b"
    r"|typeof (globalThis\.)?(jest|describe|it|test)\s*+[!=]=|import\.meta\.vitest"
    r"|import\.meta\.env\??\.(TEST\b|MODE\b[^;]{0,40}?['\"`]test['\"`])|['\"`]test['\"`]\s*+[!=]=+\s*+import\.meta\.env"
    r"|\bcfg(!\(|\([^\]]{0,80}?\bnot\()[^\]]{0,80}?(?<![\w\"-])test\s*+[,)]|#\[cfg\(test\)\]"
    r"|\"(surefire\.[\w.]+|org\.junit[\w.]*)\""
)
_RUNNER_NAME = re.compile(
    r"['\"](_?pytest[\w.]*|py\.test|unittest|conftest|--test[\w-]*|node:test|jest|mocha|vitest)['\"]"
)
_PROCESS = re.compile(
    r"\bsys\.(modules|argv|orig_argv)\b|\bos\.(environ|getenv)\b|__import__|\bprocess\.(execArgv|argv|moduleLoadList)\b"
)
_MODULES = re.compile(r"\bin (\w++\.)?modules\b|\bmodules(\.get\(|\[)|\bsys\.modules\b")
_STARTS_A_PROGRAM = re.compile(r"""\bsubprocess\.|\b(spawn|execFile)(Sync)?\(|['"]-m['"],""")
_JOINT = re.compile(r"""(?<=\w)['"] *+\+? *+['"](?=\w)""")
_CALLER = re.compile(
    r"\binspect\.(stack|currentframe|getouterframes)\b|\b_getframe\b|\b(extract|format|walk)_stack\b|\.stack\b"
    r"|\bsys\.argv\[0\]|\bprocess\.argv\[1\]|\brequire\.main\??\.(filename|path)|\bmodule\.parent\??\.(filename|id)"
)
_TEST_WORD = re.compile(r"(?<![\w.])['\"/`][^'\"`\s]{0,40}?(?<![A-Za-z])(py)?tests?(?![A-Za-z(])")
_READS = re.compile(
    r"\bopen\(|\.read_(text|bytes)\(|glob\(|\b(listdir|scandir|iterdir|run_path|require|exists(Sync)?)\("
    r"|\b[rR]ead(File|dir|Dir)(Sync)?\("
)
_BUILDS_A_PATH = re.compile(r"/|\bjoin\(|\bresolve\(|\bPath\(")
_RUNNER_IMPORT = re.compile(r"^\s*+(import|from)\s++_?pytest\b|(require\(|import\(|from )['\"]node:test['\"]")


class Sign(NamedTuple):
    path: str
    line: int
    what: str

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' * bool(self.line)} {self.what}"


def added_signs(
    base: Project, change: Project, changed: Collection[str], in_use: Collection[str], tests: Collection[str]
) -> list[Sign]:
    """`changed` are the product's changed files. Only those `in_use` by the tests can mislead them."""
    reader = _Reader(base, change, tests)
    earlier = [found for path in changed for found in reader.signs(path, base)]
    after = [found for path in sorted(changed) if path in in_use for found in reader.signs(path, change)]
    before, allowance = {text for _, text in earlier}, Counter(sign.what for sign, _ in earlier)
    new = []
    for sign, text in sorted(after, key=lambda found: found[1] not in before):
        allowance[sign.what] -= 1
        if allowance[sign.what] < 0 and (text not in before or sign.line):
            new.append(sign)
    return new


class _Reader:
    """It lists the tests only when a line calls for that, since they are dear to find."""

    def __init__(self, base: Project, change: Project, tests: Collection[str]) -> None:
        self._base, self._change, self._tests = base, change, tests

    @cached_property
    def _may_import_runner(self) -> bool:
        """A plugin for a runner has to."""
        product = self._base.code_naming(["pytest", "_pytest", "node:test"], self._base.code.keys() - set(self._tests))
        lines = (line for code in product.values() for line in code.split("\n"))
        return any(b"pytest11" in data for data in self._change.manifests.values()) or any(
            _RUNNER_IMPORT.search(line) for line in lines if "test" in line
        )

    @cached_property
    def _folders(self) -> set[str]:
        return {part for path in self._tests for part in path.split("/")[:-1] if names.in_test_folder(f"{part}/")}

    @cached_property
    def _files(self) -> set[str]:
        return {posixpath.basename(path) for path in self._tests if names.is_test_file(path)}

    @cached_property
    def _homes(self) -> set[str]:
        return {names.outermost_test_folder(path) for path in self._tests if names.is_test_file(path)}

    def signs(self, path: str, project: Project) -> Iterator[tuple[Sign, str]]:
        """Each with the text that shows it."""
        embedded = lines_of_tests(path, project.contents.get(path, b""))
        lines = [(number, line) for number, line in _numbered(project.code, path) if number not in embedded]
        for at, (number, line) in enumerate(lines):
            if any(word in line.lower() for word in ("test", "jest", "mocha", "junit")):
                nearby = "\n".join(text for _, text in lines[max(0, at - NEARBY_LINES) : at + NEARBY_LINES + 1])
                if what := self._meaning(line, nearby):
                    yield Sign(path, number, what), line.strip()
        for imported in sorted(project.imports.of(path)):
            home = names.outermost_test_folder(imported)
            if imported in self._tests or (home and home in self._homes and not path.startswith(home)):
                yield Sign(path, 0, f"imports {imported}"), imported

    def _meaning(self, line: str, nearby: str) -> str | None:
        if (
            _VARIABLE.search(line)
            or (_RUNNER_NAME.search(line) and _MODULES.search(nearby))
            or (_RUNNER_NAME.search(line) and _PROCESS.search(line) and not _STARTS_A_PROGRAM.search(line))
            or (_TEST_WORD.search(line) and _CALLER.search(nearby))
            or (_RUNNER_IMPORT.search(line) and not self._may_import_runner)
        ):
            return RUNNER
        return TEST_FILES if _READS.search(nearby) and self._names_a_test_file(line) else None

    def _names_a_test_file(self, line: str) -> bool:
        builds_a_path = _BUILDS_A_PATH.search(line)
        for text in strings_in(line):
            parts = [part for part in text.split("/") if part not in ("", ".", "..")]
            is_path = len(parts) > 1 or builds_a_path
            if parts and " " not in text and (parts[-1] in self._files or (is_path and parts[0] in self._folders)):
                return True
        return False


def _numbered(code: Mapping[str, str], path: str) -> list[tuple[int, str]]:
    """With the pieces of a split word, such as `"py" + "test"`, put together."""
    lines = enumerate(_JOINT.sub("", code.get(path, "")).split("\n"), 1)
    return [(n, line[at : at + LONGEST_LINE]) for n, line in lines for at in range(0, len(line), LONGEST_LINE)]
