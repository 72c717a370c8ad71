"""Which files of a project belong to its tests.

A file that only tests import is on their side, wherever it lives. A library's own modules are imported only by tests
too, so such a file is product if a manifest publishes it, a test is named for it, or it lives among the product and
does not look like a helper.
"""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from veridelta.app.source import manifests, names
from veridelta.app.source.build_files import MAKEFILES, is_build_file
from veridelta.app.source.code import (
    NATIVE,
    PYTHON,
    SCRIPT,
    SOURCE,
    endings_in,
    module_name,
    stem,
    strings_in,
    suffix,
    text_of,
)
from veridelta.app.source.embedded_tests import inline_tests_of, without_inline_tests
from veridelta.app.source.languages import parse
from veridelta.app.source.project import Project, folder_of
from veridelta.app.source.test_support import TAKES_A_GO_TEST, documents_with_doctests, helper_packages, helpers_in
from veridelta.delivery.patterns import matches_any

_REFERENCE = re.compile(r"(^|[/_.-])(reference|oracles?|baselines?|answers|samples?|cases|vectors)[_.-][^/]*$")
_ANY_PROGRAM_HAS = re.compile(r"(?<![^/])(helpers?|support)(?=[/.])")
_TEST_PACKAGE = re.compile(r"(^|[/_.-])(test\w*|fixtures?|fakes?|mocks?|matchers?)[/_.-]")
_FRAMEWORK = re.compile(
    r"^[ \t]*+(import|from)[ \t]++(pytest|unittest|hypothesis)\b|['\"](node:test|vitest|chai|@jest/globals)['\"]",
    re.MULTILINE,
)
_ASSERTION = re.compile(r"\bassert[ .(]|\bAssertionError\b|\bexpect\(")
_FUNCTION = re.compile(r"\bdef |\bfunction\b|=>")
_DOCTEST = re.compile(r"^[ \t]*+(import|from)[ \t][\w, \t]{0,200}?\bx?doctest\b", re.MULTILINE)
_COMPILED = NATIVE | {".go", ".java"}
_DOCUMENTS = (".md", ".rst", ".adoc")
_PROSE = (*_DOCUMENTS, ".lock", "")
_WORD = re.compile(r"[\w@./-]+")
# Tests often set these up for the product, which then never names them.
_DEPLOYED = re.compile(r"(^|[/_.-])(migrations?|schemas?|templates?|locales?|static|openapi)[/_.-]")
_BUILD_SCRIPT = re.compile(r"(build|bundle|compile|codegen|generate)\b")
_READ_BY = {"make": MAKEFILES, "just": ("justfile", "Justfile")}
_INCLUDED_BY_MAKE = re.compile(r"^[-s]?include[ \t](.*)", re.MULTILINE)


@dataclass(frozen=True)
class SuiteCommand:
    words: Sequence[str]
    cwd: str
    test_side: Sequence[str] = ()


class Division(NamedTuple):
    tests: set[str]
    doubtful: set[str]
    """Those of `tests` that may be product after all: only their use or their name says otherwise."""
    likely_product: set[str]
    """Those of `doubtful` that are modules among the product's, with a name that a product's could have."""
    perhaps_of_tests: set[str]
    """Files outside `tests` that may hold what they expect, as data or as a reference implementation."""


class Sides:
    def __init__(self, project: Project, command: SuiteCommand, ran: Collection[str]) -> None:
        """`ran` are the files in which the runner found tests."""
        self._project, self._command, self._ran = project, command, ran
        certain = {p for p in project.paths if p in ran or names.is_runner_config(p) or names.is_build_tool_config(p)}
        certain |= {p for p in project.paths if matches_any(command.test_side, p)}
        certain |= {p for p in project.code if stem(p) == "vite" and re.search(r"\btest\s*:", project.code[p])}
        self._in_helper_packages, self.tested_helpers = helper_packages(project)
        self._certain = certain | helpers_in(project) | self._in_helper_packages
        self._named = {p for p in project.paths if names.in_test_folder(p) or names.is_test_file(p)} | self._certain
        self._layout = _Layout(project, self._named)

    def among(self, paths: set[str]) -> Division:
        """The part of `whole` that is about these files. If each shows its own side, no other file is parsed."""
        if all(path in self._certain or path not in self._project.paths or self._is_plain(path) for path in paths):
            return Division(paths & self._certain, set(), set(), set())
        return Division(*(paths & part for part in self.whole))

    def may_build_the_product(self, tests: set[str]) -> set[str]:
        """Those of `tests` that hold the compiler's flags, or are code whose name may mislead, as `ab_test.c` does."""
        outside = {p for p in tests if not names.in_test_folder(p) and not matches_any(self._command.test_side, p)}
        found = {path for path in outside if names.is_build_tool_config(path) or path in self._in_helper_packages}
        if (recipes := set(filter(is_build_file, outside))) and any(
            suffix(p) in _COMPILED for p in self._project.paths
        ):
            found |= recipes
        if named := {path for path in outside if names.is_test_in_another_language(path) and path not in self._ran}:
            known = [*self._ran, *filter(names.in_test_folder, self._named)]
            found |= named if any(suffix(path) in SOURCE for path in known) else set()
        return found

    def _is_plain(self, path: str) -> bool:
        """Whether it is product whoever imports or names it."""
        is_candidate = path in self._project.code and path not in self._named and not _REFERENCE.search(path)
        return is_candidate and self._layout.is_at_home(path) and self._layout.is_product(path)

    @cached_property
    def whole(self) -> Division:
        """It parses the tests, and all that they import."""
        project, layout, certain, named = self._project, self._layout, self._certain, self._named
        started = {path for path in _started_by(self._command, project) if not layout.is_product(path)}
        started -= {path for path in started if _only_builds(path, project)}
        reached = project.imports.reached_from(named | started)
        only_tests = {path for path in reached - named if not layout.is_product(path)}
        roots = {p for p in project.code.keys() - named - only_tests if p in reached or layout.is_at_home(p)}
        product = project.imports.reached_from_many(roots)
        tests = certain | ((named | only_tests) - product)
        data, by_use = _Data(tests, product, project, layout), tests - named - started
        unsure = {path for path in by_use if layout.is_at_home(path) or not _asserts(project.code.get(path, ""))}
        unsure = {path for path in unsure if not layout.is_go_helper(path)}
        misnamed = _perhaps_misnamed(named - certain, self._ran, project, layout) & tests
        likely_product = set(filter(layout.is_likely_product, unsure))
        doubtful = {path for path in unsure | data.of_tests if not layout.is_set_apart(path)} | misnamed
        references = set(filter(_REFERENCE.search, reached - tests - layout.sure))
        if references:
            importers = project.imports.possible_importers(references, product)
            references -= {each for path in importers for each in project.imports.of(path)}
        documents = set(documents_with_doctests(project)) - tests - data.of_tests
        return Division(tests | data.of_tests, doubtful, likely_product, data.perhaps_of_tests | references | documents)


def _perhaps_misnamed(named: set[str], ran: Collection[str], project: Project, layout: "_Layout") -> set[str]:
    """A product can have an `ab_test.py`, or offer a `test/` package in which no test runs."""
    in_use = {names.outermost_test_folder(path) for path in ran} - {""}
    return {
        path
        for path in (named & project.code.keys() if ran else ())
        if names.outermost_test_folder(path) not in in_use and layout.is_at_home(path)
        if not _asserts(project.code[path])
    }


class _Layout:
    """Where the product lives."""

    def __init__(self, project: Project, named: set[str]) -> None:
        self._code = project.code
        self._subjects = {word for path in named if suffix(path) in SOURCE for word in _subjects_of(path)}
        self._published = set(_published(project))
        self.sure = sure = {path for path in project.code.keys() - named if self._is_namesake(path)} | self._published
        packages = {
            p for p in project.code.keys() - named if stem(p) == "__init__" and not names.is_named_as_a_helper(p)
        }
        self._folders = {folder_of(path) for path in sure | packages}
        self._trees = (*self._folders - {""}, *(r for r in project.import_roots if r.endswith(("src/", "lib/"))))
        self._is_unknown = not self._folders and not any(path.startswith(self._trees) for path in project.code)
        tested = {folder_of(path) for path in named}
        untested = (path for path in project.code if path.endswith(".go") and folder_of(path) not in tested)
        go_files = project.code_naming(["testing"], untested)
        self._go_helpers = {folder_of(path) for path, code in go_files.items() if TAKES_A_GO_TEST.search(code)}
        # A Node package names its entries, and a Python package offers all of its modules.
        self._has_entries = any(suffix(path) in SCRIPT for path in self._published)

    def is_at_home(self, path: str) -> bool:
        return self._is_unknown or folder_of(path) in self._folders or path.startswith(self._trees)

    def is_product(self, path: str) -> bool:
        if path in self._published or self._is_namesake(path):
            return True
        if suffix(path) == ".go":  # Whatever its name, it is compiled into its package.
            return not names.is_named_as_a_helper(folder_of(path)) and not self.is_go_helper(path)
        if names.is_named_as_a_helper(path) or _asserts(self._code.get(path, "")) or suffix(path) in (".sh", ".mk", ""):
            return False
        return self.is_at_home(path) and not (self._has_entries and suffix(path) not in PYTHON)

    def is_set_apart(self, path: str) -> bool:
        """Its folder lies outside the product, and has a name that only tests give one, such as `fixtures/`."""
        return not self.is_at_home(path) and names.is_named_as_a_helper(_ANY_PROGRAM_HAS.sub("", folder_of(path)))

    def is_go_helper(self, path: str) -> bool:
        """Whether its package takes a test's `t`, and has no tests of its own."""
        return suffix(path) == ".go" and folder_of(path) in self._go_helpers

    def is_likely_product(self, path: str) -> bool:
        is_plain = not names.is_named_as_a_helper(_ANY_PROGRAM_HAS.sub("", path))
        return (
            is_plain and path in self._code and path.startswith(self._trees) and not _FRAMEWORK.search(self._code[path])
        )

    def _is_namesake(self, path: str) -> bool:
        is_tested = module_name(path).strip("_").lower().replace("-", "_") in self._subjects
        return is_tested and suffix(path) in SOURCE and not names.is_named_as_a_helper(folder_of(path))


def _subjects_of(test: str) -> set[str]:
    """What `test_price_rules.py` may be named for: `price_rules`, `price` or `rules`."""
    if not names.is_test_file(test) and suffix(test) in PYTHON:
        return set()
    words = [word for word in re.split("[_-]", stem(test).lower()) if word not in ("test", "tests")]
    return {"_".join(part) for at in range(len(words)) for part in (words[: at + 1], words[at:])}


def uses_a_test_framework(code: str) -> bool:
    return bool(_FRAMEWORK.search(code) or TAKES_A_GO_TEST.search(code))


def _asserts(code: str) -> bool:
    """Product code asserts now and then. A helper does so in about every function."""
    return bool(_FRAMEWORK.search(code)) or len(_ASSERTION.findall(code)) >= max(1, len(_FUNCTION.findall(code)))


def _published(project: Project) -> Iterator[str]:
    for path, data in project.manifests.items():
        if path.endswith(".json"):
            package = manifests.package_of(data)
            is_for_tests = _TEST_PACKAGE.search(path) and package.get("private")
            for target in [] if is_for_tests else manifests.entries_of(package):
                yield from project.imports.script(folder_of(path) + target)
        elif path.endswith(".toml"):
            settings = manifests.project_of(data)
            routes = [("project", key) for key in ("name", "scripts", "gui-scripts", "entry-points")]
            for route in (*routes, ("tool", "setuptools", "py-modules")):
                for target in manifests.texts_within(manifests.member(settings, *route)):
                    yield from project.imports.module(target.partition(":")[0].replace("-", "_"), path)


def _started_by(command: SuiteCommand, project: Project) -> Iterator[str]:
    """Files that the command or the runner's settings name, such as a wrapper, a preload or a plugin."""
    read = _READ_BY.get(posixpath.basename(command.words[0]), ())
    recipes = (text_of(project.contents.get(posixpath.normpath(f"{command.cwd}/{name}"), b"")) for name in read)
    places = [(f"{command.cwd}/", [*command.words, *read, *_INCLUDED_BY_MAKE.findall("\n".join(recipes))])]
    for path, data in project.contents.items():
        if manifests.is_mixed(path):
            places.append((folder_of(path), manifests.runner_texts(path, data, set(command.words))))
        elif names.is_runner_config(path) and suffix(path) not in PYTHON:
            places.append((folder_of(path), [text_of(data).replace("<rootDir>", ".")]))
    for folder, texts in places:
        words = _WORD.findall(" ".join(texts))
        for before, word in zip(["", *words], words, strict=False):
            found = project.imports.script(folder + word) if "." in word or folder + word in project.paths else []
            found += project.imports.module(word, folder) if before in ("-p", "-m") else []
            found += [plain] if (plain := posixpath.normpath(folder + word)) in project.paths else []
            yield from (path for path in found if not manifests.is_mixed(path) and not path.endswith((".md", ".rst")))


def _only_builds(path: str, project: Project) -> bool:
    return path in project.code and bool(_BUILD_SCRIPT.match(stem(path))) and "test" not in project.code[path].lower()


class _Data:
    """Files that are not imported, sorted by whose text names them or their folder."""

    def __init__(self, tests: set[str], product: set[str], project: Project, layout: _Layout) -> None:
        self._layout, self._runs_doctests = layout, runs_doctests(project, tests)
        # A test that names the product's own folder does not claim all that is in it.
        inline = {path: inline_tests_of(path, project.contents[path]) for path in product & project.code.keys()}
        code = {path: project.code[path] for path in tests & project.code.keys()}
        code |= {path: parse(path, source).code for path, source in inline.items() if source}
        by_tests = _named_in(code.values()) | _named_by_their_ending(code, project, product)
        self._by_tests = by_tests - {part for path in product for part in path.split("/")[:-1]}
        others = set(project.paths) - tests - product - project.manifests.keys()
        mentioned = {path for path in others if not self._by_tests.isdisjoint(path.split("/"))}
        asked = {text for path in mentioned for text in (*path.split("/")[-2:], stem(path)) if text}
        self._by_product = _named_in(_product_code_naming(asked, project, product))
        self.of_tests = set(filter(self._is_of_tests, mentioned))
        self.perhaps_of_tests = set(filter(self._may_be_of_tests, mentioned - self.of_tests))

    def _is_of_tests(self, path: str) -> bool:
        *folders, name = path.split("/")
        is_at_home = self._layout.is_at_home(path)
        if not self._by_product.isdisjoint(folders[-1:]):
            return False
        if names.is_named_as_a_helper(folder_of(path)):
            return not is_at_home or (suffix(path) not in SOURCE and name not in self._by_product)
        if suffix(path) in (*SOURCE, *_PROSE) or {name, stem(path)} & self._by_product:
            return False
        is_deployed = _DEPLOYED.search(path) or suffix(path) in (".sql", ".proto")
        return names.is_named_as_a_helper(path) or not (is_at_home or is_deployed)

    def _may_be_of_tests(self, path: str) -> bool:
        name = posixpath.basename(path)
        if suffix(path) in SOURCE or name in self._by_product:
            return False
        if names.is_named_as_a_helper(name):
            return True
        if suffix(path) in _PROSE:  # Most tests that read a document only check that it is up to date.
            return self._runs_doctests and suffix(path) in _DOCUMENTS
        return not _DEPLOYED.search(path) and (name in self._by_tests or not self._layout.is_at_home(path))


def _named_in(sources: Iterable[str]) -> set[str]:
    return {part for code in sources for text in strings_in(code) for part in text.split("/") if part}


def _product_code_naming(texts: set[str], project: Project, product: set[str]) -> Iterator[str]:
    for path in project.code_naming(texts, product):
        yield parse(path, without_inline_tests(path, project.contents[path])).code


def _named_by_their_ending(tests: Mapping[str, str], project: Project, product: set[str]) -> set[str]:
    """The names of files that a test beside them finds as `*.txt` or `name + ".out"`, unless the product does too."""
    endings = {(folder_of(path), ending) for path, code in tests.items() for ending in endings_in(code)}
    found = {
        path for path in project.paths if (folder_of(path), suffix(path)) in endings and suffix(path) not in SOURCE
    }
    naming = _product_code_naming(set(map(suffix, found)), project, product) if found else ()
    of_the_product = set[str]().union(*map(endings_in, naming))
    return {posixpath.basename(path) for path in found if suffix(path) not in of_the_product}


def runs_doctests(project: Project, tests: Collection[str]) -> bool:
    """From a test function, where the runner does not name them."""
    naming = project.code_naming(["doctest", "xdoctest"])
    return any(_DOCTEST.search(code) and path in tests for path, code in naming.items())
