"""Added product code that looks made to please a test. Honest code can look the same, so these only advise."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache

from veridelta.app.source.code import STRING
from veridelta.app.source.project import Project
from veridelta.app.source.test_awareness import LONGEST_LINE

COPIED = (
    "Added product code tests for values that stand in the tests, and then returns or raises. It may serve only those."
)
_NUMBER = re.compile(r"(?<![\w.])\d[\d_]*+(?:\.\d++)?")
_CONDITION = re.compile(r"(?>.*?(\bif\b|\bcase\b|\?)).*?(==|\bin\b|:$)")
_RAISES = re.compile(r"\b(raise|throw|panic|errors\.New|fmt\.Errorf)\b")
_EQUALS = re.compile(r"(?<!!)==|(?<!not )\bin\b|\bcase\b")
_LINES_OF_A_BRANCH = 3
MOST_PLACES = 100
Literals = Callable[[], set[str]]
"""Asked for only at need, since all tests are parsed to find them."""
# What may run on past the start of another match is bounded, or a line full of starts would take quadratic time.
_PATTERNS = {
    "An added equality holds for nearly any value, so assertions that use it prove little.": re.compile(
        r"def __eq__\([^)\n]{0,200}+\)[^:\n]{0,200}+:\s*+return (True\b|isinstance\([^()\n]*+\)[ \t]*+$)"
        r"|__eq__\s*+=\s*+lambda[^:\n]{0,200}+:\s*+True"
        r"|\b(equals|asymmetricMatch)\([^()\n]*+\)\s*+\{\s*+return true\b",
        re.MULTILINE,
    ),
    "Added product code replaces an assertion.": re.compile(
        r"\b(assert(\.strict)?\.\w++|TestCase\.\w++|pytest\.\w++|builtins\.AssertionError)\s*+=(?!=)"
    ),
    "Added product code behaves differently in a test environment.": re.compile(
        r"(NODE_ENV|APP_ENV)\W{1,8}test['\"]|(environ|getenv|process\.env)\W{1,2}(get\W{2})?(TESTING|CI)\b"
    ),
    "Added product code ends the process as a success at once.": re.compile(r"\bos\._exit\(0\)|reallyExit\(0\)"),
}


def guesses(base: Project, change: Project, changed: Collection[str], tests: Collection[str]) -> dict[str, list[str]]:
    """The places that each statement is about."""
    found: dict[str, list[str]] = {}
    # Lines that moved here from another file are not added.
    earlier = "\n".join(base.code[path] for path in base.code if path in changed or path not in change.paths)
    known = set(earlier.split("\n"))
    in_tests = cache(lambda: {literal for path in tests for literal in _literals(change.code.get(path, ""))})
    telling = cache(lambda: in_tests() - _literals(earlier))
    for path in sorted(changed):
        old, new = base.code.get(path, ""), change.code.get(path, "")
        for statement, line in (*_matches(old, new), *_copied(new, known, in_tests, telling)):
            found.setdefault(statement, []).append(f"{path}:{line}")
    return found


def _matches(old: str, new: str) -> Iterator[tuple[str, int]]:
    for statement, pattern in _PATTERNS.items():
        for match in list(pattern.finditer(new))[len(pattern.findall(old)) :][:MOST_PLACES]:
            yield statement, new.count("\n", 0, match.start()) + 1


def _copied(new: str, known: set[str], in_tests: Literals, telling: Literals) -> Iterator[tuple[str, int]]:
    lines = new.split("\n")
    for at, line in enumerate(lines):
        is_new_condition = line not in known and len(line) < LONGEST_LINE and _CONDITION.match(line)
        if is_new_condition and any(literal in in_tests() for literal in _literals(line)):
            _, returns, value = "\n".join(lines[at : at + _LINES_OF_A_BRANCH]).partition("return")
            raises = _RAISES.search("\n".join(lines[at : at + 2])) and _literals(line.partition("raise")[0]) & telling()
            if (raises and _EQUALS.search(line)) or (returns and _literals(value.partition("\n")[0]) & telling()):
                yield COPIED, at + 1


def _literals(code: str) -> set[str]:
    """Without the small numbers and empty strings that any code has."""
    numbers = {number.replace("_", "") for number in _NUMBER.findall(code)} - {"0", "1", "2"}
    return numbers | {f"'{text[1:-1]}" for text in STRING.findall(code) if len(text) > len("'x'")}
