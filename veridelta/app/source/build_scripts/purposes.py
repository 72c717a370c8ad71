"""Whether a statement of a build script serves the product or its tests, by its words and by what uses it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import chain

from veridelta.app.source.build_scripts.statements import Statement, is_cmake, is_meson

Scripts = Mapping[str, Sequence[Statement]]
TURNS_ASSERTIONS_OFF = re.compile(rb"(?i:ndebug|ableassertions)|CMAKE_BUILD_TYPE|\bbuildtype=|-da\b")
_PART = re.compile(rb"[A-Z]?[a-z]++|[A-Z]+(?![a-z])")
_TEST = re.compile(rb"(?i)(unit|[cg])?test(s|ing|suites?)?")
_NAME = re.compile(rb"\w++")
_CONDITION = re.compile(rb"if|else|else?if|elif|while")
_MAKES_A_TARGET = re.compile(rb"(?i)executable|librar|target")
# The tools read these with no reference in a script.
_IS_THE_BUILDS = re.compile(rb"^CMAKE_|^BUILD_|(?i:version)")


class Purpose(IntEnum):
    PRODUCT = 0
    BOTH = 1
    """It bears on the tests, and may shape the product too."""
    TESTS = 2


class Purposes:
    """A revision maps the paths of its scripts to their statements."""

    def __init__(self, old: Scripts, new: Scripts) -> None:
        paths = {statement: path for scripts in (old, new) for path in scripts for statement in scripts[path]}
        self._found = {statement: _by_its_words(statement) for statement in paths}
        self._sets = {statement: _set_by(path, statement) for statement, path in paths.items()}
        self._reads = {each: set(_NAME.findall(b" ".join(each.words))) - names for each, names in self._sets.items()}
        settled = None
        while settled != self._found:
            settled = dict(self._found)
            for scripts in (old, new):
                self._follow_variables(chain.from_iterable(scripts.values()), paths, Purpose.TESTS)
                # Another file may have a variable of the same name, or may read this one for the product.
                for path, script in scripts.items():
                    self._follow_variables(script, [*old.get(path, ()), *new.get(path, ())], Purpose.BOTH)
            self._follow_programs_and_functions()
            self._follow_blocks()

    def of(self, statement: Statement) -> Purpose:
        return self._found[statement]

    def holds_tests(self, block: Statement) -> bool:
        return any(map(self.of, _within(block)))

    def _raise(self, statements: Iterable[Statement], purpose: Purpose) -> None:
        for statement in statements:
            self._found[statement] = max(self._found[statement], purpose)

    def _follow_variables(self, readers: Iterable[Statement], setters: Iterable[Statement], most: Purpose) -> None:
        """A variable is for the tests if all that reads it is."""
        read_for: dict[bytes, Purpose] = {}
        for statement in readers:
            for name in self._reads[statement]:
                read_for[name] = min(read_for.get(name, most), self._found[statement])
        for statement in setters:
            uses = [read_for[name] for name in self._sets[statement] if name in read_for]
            self._raise([statement], min(uses, default=Purpose.PRODUCT))

    def _follow_programs_and_functions(self) -> None:
        """Whatever sets up a program that is built from tests, and whatever calls a function that adds a test."""
        programs = {each.head[1:] for each in self._found if each.command == b"add_executable" and self.of(each)}
        self._raise((each for each in self._found if each.head[1:] in programs), Purpose.BOTH)
        functions = (each for each in self._found if each.command in (b"function", b"macro") and self.of(each))
        names = {name.lower() for each in functions for name in each.head[1:]}
        self._raise((each for each in self._found if each.command in names), Purpose.BOTH)

    def _follow_blocks(self) -> None:
        for statement in self._found:
            is_repeated = statement.command in (b"function", b"macro", b"foreach")
            inside = [self.of(each) for each in statement.inside if not each.starts_a_branch]
            if inside and (any(inside) if is_repeated else all(inside)):
                self._raise([statement], Purpose.BOTH)
            if statement.around:
                self._raise([statement], self.of(statement.around))


def _within(block: Statement) -> Iterator[Statement]:
    waiting = list(block.inside)
    while waiting:
        yield (statement := waiting.pop())
        waiting += statement.inside


def _by_its_words(statement: Statement) -> Purpose:
    is_condition = bool(_CONDITION.fullmatch(statement.command))
    if _speak_of_tests(statement.head) and not is_condition:
        return Purpose.TESTS
    # Meson's `project` holds the version beside the default options, so each edit of it is judged alone.
    if statement.command == b"project":
        return Purpose.PRODUCT
    turns_assertions_off = not is_condition and any(map(TURNS_ASSERTIONS_OFF.search, statement.words))
    return Purpose.BOTH if turns_assertions_off or _speak_of_tests(statement.words) else Purpose.PRODUCT


def _speak_of_tests(words: Iterable[bytes]) -> bool:
    """A string with spaces is prose or code."""
    return any(_TEST.fullmatch(part) for word in words if b" " not in word for part in _PART.findall(word))


def _set_by(path: str, statement: Statement) -> set[bytes]:
    """The variables that it sets. A target is left out: one that only tests run may be what the project makes."""
    words, head = statement.words, statement.head
    if not head or _CONDITION.fullmatch(statement.command):
        return set()
    if is_cmake(path) or statement.command == b"option":
        # Nearly every command that sets a variable names it first.
        is_target = bool(_MAKES_A_TARGET.search(head[0])) or statement.command.startswith(b"add_")
        names = [] if is_target else [word.strip(b"'\"") for word in head[1:]]
    elif statement.command == b"foreach" and b":" in words:
        names = list(words[1 : words.index(b":")])
    elif b"=" in words[:5] and b"(" not in words[: words.index(b"=")]:
        # In one of Gradle's blocks, a name that is not declared is a property of what the block sets up.
        is_a_property = not is_meson(path) and statement.around and statement.around.command != b"ext"
        is_left_out = (is_a_property and words[0] == head[0]) or _MAKES_A_TARGET.search(b"".join(head[1:]))
        names = [] if is_left_out else _NAME.findall(head[0])[-1:]
    else:
        names = [head[0].partition(b".")[0]] if is_meson(path) and b"." in head[0] else []
    return {name for name in names if _NAME.fullmatch(name) and not _IS_THE_BUILDS.search(name)}
