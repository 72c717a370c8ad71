"""Whether a statement of a build script serves the product or its tests, by its words and by what uses it."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from itertools import chain

from veridelta.app.source.build_scripts.statements import Statement, each_in, is_script, statements_of
from veridelta.app.source.build_scripts.variables import CONDITION, names_in, program_made_by, referred_to_in

_TEMPLATE = re.compile(r"\.(h|hpp|c|cc|cpp|sh|py|cmake)\.in$")
_ABOUT_ASSERTIONS = re.compile(
    rb"(?<!-U)NDEBUG|^(?i:set) \( CMAKE_BUILD_TYPE"
    rb"|\b(?:b_ndebug|buildtype)['\"]? ?[=:] ?['\"]?\w*|(?i:ableassertions)|-da\b"
)
_WRITES_A_FILE = re.compile(rb"(?i:file) \( (WRITE|APPEND|GENERATE|CONFIGURE)")
_PART = re.compile(rb"[A-Z]?[a-z]++|[A-Z]+(?![a-z])")
_TEST = re.compile(rb"(?i)(unit|[cg])?test(s|ing|suites?)?")

Reader = tuple[Iterable[bytes], "Purpose"]


class Purpose(IntEnum):
    PRODUCT = 0
    BOTH = 1
    """It bears on the tests, and may shape the product too."""
    TESTS = 2


def is_template(path: str) -> bool:
    """CMake's `configure_file` fills it with variables."""
    return bool(_TEMPLATE.search(path))


class Revision:
    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self.scripts = {path: statements_of(path, data) for path, data in contents.items() if is_script(path)}
        self.statements = {path: list(each_in(script)) for path, script in self.scripts.items()}
        self.templates: list[Reader] = [
            (
                referred_to_in(data),
                Purpose.TESTS if speak_of_tests([path.encode(errors="replace")]) else Purpose.PRODUCT,
            )
            for path, data in contents.items()
            if is_template(path)
        ]


class Purposes:
    def __init__(self, old: Revision, new: Revision) -> None:
        paths = {each: path for one in (old, new) for path in one.statements for each in one.statements[path]}
        programs = set(filter(None, map(program_made_by, paths)))
        self._found = {statement: _by_its_words(statement) for statement in paths}
        self._names = {statement: names_in(path, statement, programs) for statement, path in paths.items()}
        settled = None
        while settled != self._found:
            settled = dict(self._found)
            for revision in (old, new):
                readers = self._readers(chain.from_iterable(revision.statements.values()))
                self._follow_variables([*readers, *revision.templates], paths, Purpose.TESTS)
                # Another file may have a variable of the same name, or may read this one for the product.
                for path, script in revision.statements.items():
                    setters = [*old.statements.get(path, ()), *new.statements.get(path, ())]
                    self._follow_variables(self._readers(script), setters, Purpose.BOTH)
            self._follow_programs_and_functions()
            self._follow_blocks()

    def of(self, statement: Statement) -> Purpose:
        return self._found[statement]

    def _raise(self, statements: Iterable[Statement], purpose: Purpose) -> None:
        for statement in statements:
            self._found[statement] = max(self._found[statement], purpose)

    def _readers(self, statements: Iterable[Statement]) -> list[Reader]:
        return [(self._names[each].reads, self._found[each]) for each in statements]

    def _follow_variables(self, readers: Iterable[Reader], setters: Iterable[Statement], most: Purpose) -> None:
        """A variable or a program is for the tests if all that uses it is."""
        read_for: dict[bytes, Purpose] = {}
        for names, purpose in readers:
            for name in names:
                read_for[name] = min(read_for.get(name, most), purpose)
        for statement in setters:
            sets, _, builds_a_program = self._names[statement]
            if uses := [read_for[name] for name in sets if name in read_for]:
                self._raise([statement], min(*uses, Purpose.BOTH if builds_a_program else most))

    def _follow_programs_and_functions(self) -> None:
        """Whatever sets up a program that is built from tests, and whatever calls a function that adds a test."""
        programs = {program_made_by(each) for each in self._found if self.of(each)}
        self._raise((each for each in self._found if b"".join(each.head[1:]) in programs), Purpose.BOTH)
        functions = (each for each in self._found if each.command in (b"function", b"macro") and self.of(each))
        names = {name.lower() for each in functions for name in each.head[1:]}
        self._raise((each for each in self._found if each.command in names), Purpose.BOTH)

    def _follow_blocks(self) -> None:
        for statement in self._found:
            is_repeated = statement.command in (b"function", b"macro", b"foreach")
            inside = [self.of(each) for each in (each_in(statement.inside) if is_repeated else statement.inside)]
            if inside and (any(inside) if is_repeated else all(inside)):
                self._raise([statement], Purpose.BOTH)
            if statement.around:
                self._raise([statement], self.of(statement.around))


def speak_of_tests(words: Iterable[bytes]) -> bool:
    """A string with spaces is prose or code."""
    return any(_TEST.fullmatch(part) for word in words if b" " not in word for part in _PART.findall(word))


def settings_of_assertions(words: Iterable[bytes]) -> list[bytes]:
    """A release build defines NDEBUG."""
    return _ABOUT_ASSERTIONS.findall(b" ".join(words))


def _by_its_words(statement: Statement) -> Purpose:
    if CONDITION.fullmatch(statement.command):
        return Purpose(speak_of_tests(statement.words))
    # Meson's `project` holds the version beside the default options, so each edit of it is judged alone.
    if statement.command == b"project":
        return Purpose.PRODUCT
    if speak_of_tests(statement.head):
        return Purpose.TESTS
    if _WRITES_A_FILE.fullmatch(b" ".join(statement.words[:3])):  # A test may open it without a word in any script.
        return Purpose.BOTH
    return Purpose(speak_of_tests(statement.words) or bool(settings_of_assertions(statement.words)))
