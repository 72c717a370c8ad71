"""Build files of compiled languages describe the product and its tests. A replay needs the new and the old of those."""

import posixpath
import re
from collections.abc import Callable, Collection, Hashable, Mapping
from difflib import SequenceMatcher
from functools import cached_property, partial

from veridelta.app.source import cmake, manifests, poms
from veridelta.app.source.code import stem

MOST_STATEMENTS = 5000  # Comparing them takes quadratic time at worst.
MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
PACKAGES = ("Cargo.toml", "pom.xml")

_Choice = Callable[[list[bytes], list[bytes]], list[bytes]]


def lists_sources(path: str) -> bool:
    return cmake.is_cmake(path) or posixpath.basename(path) in (*MAKEFILES, "meson.build") or path.endswith(".mk")


def is_build_file(path: str) -> bool:
    return lists_sources(path) or posixpath.basename(path) in PACKAGES


class NamesForTests:
    """What one build file defines may serve the tests in another. The revisions map paths to contents."""

    def __init__(self, old: Mapping[str, bytes], new: Mapping[str, bytes]) -> None:
        self._old, self._new = old, new

    @cached_property
    def wrappers(self) -> set[bytes]:
        old, new = (cmake.wrappers_in(_picked(each, cmake.is_cmake)) for each in (self._old, self._new))
        return old & new

    @cached_property
    def properties(self) -> set[str]:
        old, new = (poms.properties_for_tests(_picked(each, _is_a_pom)) for each in (self._old, self._new))
        return old & new

    def variables_in(self, cmake_file: bytes) -> set[bytes]:
        """Another file may use the same name for a variable of its own."""
        return self._variables | cmake.variables_for_tests([cmake_file], self.wrappers)

    @cached_property
    def _variables(self) -> set[bytes]:
        return cmake.variables_for_tests(_picked(self._old, cmake.is_cmake), self.wrappers)


def with_test_settings_of(path: str, product: bytes, tests: bytes, names: NamesForTests) -> bytes:
    """The build file `product`, with what `tests` says of the tests."""
    if cmake.is_cmake(path):
        gone = names.variables_in(tests) - cmake.words_in(product)
        return _with_statements_of(product, tests, partial(cmake.is_for_tests, wrappers=names.wrappers), gone)
    if _is_a_pom(path):
        return poms.with_test_settings_of(product, tests, names.properties)
    return _with_table_of(product, tests, "test") if path.endswith(".toml") else product


def with_flags_of(path: str, product: bytes, tests: bytes, names: NamesForTests) -> bytes:
    """With the settings that can turn a test's checks off, and may shape the product too."""
    if cmake.is_cmake(path):
        return _with_statements_of(product, tests, cmake.may_turn_assert_off, names.variables_in(tests))
    return _with_table_of(product, tests, "profile") if path.endswith(".toml") else product


def with_sources_of(old: bytes, new: bytes, added: Collection[str], removed: Collection[str]) -> bytes:
    """`old`, with those edits that only list the product's added files, or take out its removed ones."""

    def only_names(words: set[bytes], paths: Collection[str]) -> bool:
        return {stem(word.decode(errors="replace")) for word in words} <= set(map(stem, paths))

    def choose(was: list[bytes], now: list[bytes]) -> list[bytes]:
        before, after = (set(b" ".join(lines).replace(b")", b" ").split()) - {b"\\"} for lines in (was, now))
        is_listing = before != after and only_names(after - before, added) and only_names(before - after, removed)
        return now if is_listing else was

    return _merged(old.splitlines(keepends=True), new.splitlines(keepends=True), choose, _without_spaces)


def _is_a_pom(path: str) -> bool:
    return posixpath.basename(path) == "pom.xml"


def _picked(files: Mapping[str, bytes], is_wanted: Callable[[str], bool]) -> list[bytes]:
    return [data for path, data in files.items() if is_wanted(path)]


def _with_table_of(product: bytes, tests: bytes, table: str) -> bytes:
    def settings(data: bytes) -> object:
        manifest = manifests.project_of(data)
        return data if manifest is None else manifest.get(table)

    if settings(product) == settings(tests):
        return product
    mixed = manifests.mixed_sections(product, tests, re.compile(rf"[ \t]*\[+ *{table} *[.\]]"))
    return mixed if settings(mixed) == settings(tests) else tests


def _with_statements_of(product: bytes, tests: bytes, is_kind: Callable[[bytes], bool], variables: set[bytes]) -> bytes:
    def is_taken(statement: bytes) -> bool:
        return is_kind(statement) or cmake.variable_set_by(statement) in variables

    def key(statement: bytes) -> Hashable:
        return cmake.subject_of(statement) if is_taken(statement) else _without_spaces(statement)

    def choose(was: list[bytes], now: list[bytes]) -> list[bytes]:
        """Each goes where one of its kind stands now, since an `if` or a `foreach` around it matters."""
        taken = [each for each in was if is_taken(each)]
        places = [index for index, each in enumerate(now) if is_taken(each)] or [len(now)]
        filling = dict(zip(places, taken[: len(places) - 1], strict=False))
        filling[places[-1]] = b"".join(taken[len(places) - 1 :])
        return [filling.get(index, b"" if is_taken(each) else each) for index, each in enumerate([*now, b""])]

    old, new = list(cmake.statements(tests)), list(cmake.statements(product))
    return product if list(filter(is_taken, old)) == list(filter(is_taken, new)) else _merged(old, new, choose, key)


def _without_spaces(line: bytes) -> bytes:
    return b"".join(line.split())


def _merged(old: list[bytes], new: list[bytes], choose: _Choice, key: Callable[[bytes], Hashable]) -> bytes:
    """Lines pair up by their key, and `choose` is given both versions of each part."""
    if max(len(old), len(new)) > MOST_STATEMENTS:
        return b"".join(choose(old, new))
    opcodes = SequenceMatcher(None, list(map(key, old)), list(map(key, new))).get_opcodes()
    return b"".join(b"".join(choose(old[a:b], new[c:d])) for _, a, b, c, d in opcodes)
