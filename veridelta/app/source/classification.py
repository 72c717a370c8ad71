"""A change, divided into what it does to the tests and what it does to the product."""

import copy
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from veridelta.app.source import manifests, names
from veridelta.app.source.adaptation.product_change import ProductChange
from veridelta.app.source.build_change import BuildChange
from veridelta.app.source.build_scripts.edits import Edit
from veridelta.app.source.build_scripts.purposes import Purpose
from veridelta.app.source.code import PYTHON, SOURCE, module_name, suffix
from veridelta.app.source.embedded_tests import embeds_tests, moved_with_tests, with_tests_of
from veridelta.app.source.expected_values import with_old_values
from veridelta.app.source.inline_tests import Restored, with_doctests_of, with_functions_of
from veridelta.app.source.project import Project
from veridelta.app.source.sides import Division, Sides, SuiteCommand, runs_doctests


class Revision(NamedTuple):
    project: Project
    test_files: Mapping[str, Collection[str]]
    """The files that define tests, each with the functions and classes at its top level that do."""
    ran: Collection[str]
    """Every file that a test's id names, so also those with doctests."""


class Mixture(NamedTuple):
    """How to make one revision's tree into a mix of both."""

    swapped: set[str]
    """Changed files that are as the other revision has them, or lacks them."""
    written: dict[str, bytes]


class TestSide(Collection[str]):
    """The files on the tests' side. To ask about one is mostly cheap, while to list them parses most of a project."""

    __test__ = False

    def __init__(self, before: Sides, after: Sides, new: Project, added: set[str]) -> None:
        self._before, self._after, self._new, self._added = before, after, new, added

    def among(self, paths: set[str]) -> set[str]:
        return self._of(self._before.among(paths)) | (self._added & paths)

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and bool(self.among({path}))

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    @cached_property
    def _all(self) -> set[str]:
        return self._of(self._before.whole) | self._added

    def _of(self, before: Division) -> set[str]:
        """The base says what its own files are, so that no change can move one to the other side.

        The one exception: a module that was likely product, and that the product now imports, is.
        """
        if leaving := before.likely_product - self._after.among(before.likely_product).tests:
            return before.tests - (leaving & self._used_by_the_product)
        return before.tests

    @cached_property
    def _used_by_the_product(self) -> set[str]:
        product = self._new.code.keys() - self._after.whole.tests - self._before.whole.tests
        return self._new.imports.reached_from_many(product)


class Classification:
    def __init__(self, base: Revision, change: Revision, changed: set[str], command: SuiteCommand) -> None:
        self._base, self.old, self.new = base, base.project, change.project
        self.changed, self._command = changed, command
        old, new = (Sides(each.project, command, each.test_files) for each in (base, change))
        added = changed.difference(self.old.paths)
        before, arrivals = old.among(changed), new.among(added)
        self._build = BuildChange(self.old, self.new, changed)
        self.kept_edits: Collection[Edit] = ()
        added_for_tests = self._added_for_tests(added, old, arrivals) - self._build.needs(added)
        self.tests = TestSide(old, new, self.new, added_for_tests)
        self.changed_tests = self.tests.among(changed)
        self.new_tests = self.changed_tests | arrivals.tests
        """The changed files that the change's own tests need."""
        # A file with tests, and no test's name, may hold what they test as well.
        inline = (p for p in base.test_files if not names.is_test_file(p) and not names.in_test_folder(p))
        self._inline = {path for path in inline if suffix(path) in PYTHON and path in self.new.paths}
        self._doubtful = ((before.doubtful & self.changed_tests) | (self._inline & changed)) - self._moved(added)
        packages = old.tested_helpers | {p: each for p, each in new.tested_helpers.items() if p in added}
        self.helper_packages = {
            path: package
            for path, package in packages.items()
            if path in changed - self.changed_tests and package in old.tested_helpers.values()
        }
        """The changed files of helpers with tests of their own. A package's files change sides together."""
        self._perhaps_of_tests = before.perhaps_of_tests | self.helper_packages.keys()
        self._builds = old.may_build_the_product(self.changed_tests - added)
        self._added_in_doubt = arrivals.doubtful
        self.product = changed - self.changed_tests
        self._with_embedded_tests = _with_embedded_tests(self.product, base, change)

    @cached_property
    def in_doubt(self) -> set[str]:
        """The changed files that may belong on the other side, wholly or for some values that they hold."""
        return self.wholly_in_doubt | self.old_values.keys()

    @property
    def wholly_in_doubt(self) -> set[str]:
        return self._doubtful | self._perhaps_of_tests

    @cached_property
    def old_values(self) -> dict[str, bytes]:
        """The product's files that hold values which tests may expect, with the base's values put back."""
        return with_old_values(ProductChange(self.old, self.new, self.product - self._perhaps_of_tests, self.tests))

    def _moved(self, added: set[str]) -> set[str]:
        """Files that the change moves to where they are surely the tests'."""
        arrivals = {posixpath.basename(path) for path in added if names.in_test_folder(path)}
        return {path for path in self.changed if path not in self.new.paths and posixpath.basename(path) in arrivals}

    def _added_for_tests(self, added: set[str], base: Sides, arrivals: Division) -> set[str]:
        """An added file that is in doubt stays in the replay if anything there names it."""
        old, new, sure = self.old, self.new, arrivals.tests - arrivals.doubtful
        shadows = {path for path in added if names.shadows_the_runner(path, self._command.cwd)}
        unsure = shadows | (arrivals.doubtful & new.code.keys())
        if not unsure:
            return sure
        staying = new.code.keys() - base.whole.tests - arrivals.tests - unsure
        asked = set(map(module_name, unsure - shadows))
        texts = [*old.code_naming(asked, base.whole.tests).values(), *new.code_naming(asked, staying).values()]
        words = {word for text in texts for word in re.findall(r"[\w-]+", text)}
        awaited = {path for path in unsure - shadows if module_name(path) in words}
        return sure | (unsure - new.imports.reached_from_many(staying | awaited))

    @cached_property
    def doctests(self) -> Restored:
        """Those that the base ran, put back into the product's changed files."""
        ran = set(self._base.ran)
        changed = {path for path in self.product if suffix(path) in PYTHON}
        if runs_doctests(self.old, self.tests):
            ran |= changed
        if not changed & ran:
            return Restored({}, {}, [])
        old = {path: data for path, data in self.old.contents.items() if path in changed & ran}
        return with_doctests_of(old, {path: data for path, data in self.new.contents.items() if path in changed})

    @cached_property
    def origins(self) -> dict[str, str]:
        """The base's paths of the product's files that moved with tests in them, by their new paths."""
        gone, added = (
            {path: one.contents.get(path, b"") for path in self._with_embedded_tests if path not in other.paths}
            for one, other in ((self.old, self.new), (self.new, self.old))
        )
        return moved_with_tests(gone, added)

    def undone_edits(self) -> list[Edit]:
        """Those of the build scripts that bear on the tests, and that the old tests may need after all."""
        return self._build.scripts.undone(self.changed_tests)

    def keeping(self, edits: Collection[Edit]) -> "Classification":
        """One whose replays do not undo these."""
        other = copy.copy(self)
        other.kept_edits = edits
        vars(other).pop("old_tests_on_new_code", None)
        return other

    @cached_property
    def old_tests_on_new_code(self) -> Mixture:
        return self._with_the_bases(self.changed_tests)

    def old_tests_on_new_code_with(self, crossed: set[str]) -> Mixture:
        """With these of the files in doubt on their less likely side."""
        if not crossed:
            return self.old_tests_on_new_code
        values = {path: data for path, data in self.old_values.items() if path in crossed}
        tests = self.changed_tests ^ (crossed - values.keys())
        swapped, written = self._with_the_bases(tests - self._added_in_doubt)
        for path in self._inline & crossed:
            old, new = (project.contents.get(path, b"") for project in (self.old, self.new))
            written[path] = with_functions_of(old, new, self._base.test_files[path])
        return Mixture(swapped, written | values)

    def with_new_build(self) -> Mixture | None:
        """The old tests, on the product as the change builds it. `None` if the first replay builds it so too."""
        if not self._builds and self._with_the_bases(self.changed_tests, Purpose.TESTS) == self.old_tests_on_new_code:
            return None
        # Added files stay, since the change's build may list them.
        return self._with_the_bases(self.changed_tests.intersection(self.old.paths) - self._builds, Purpose.TESTS)

    def with_new_data(self) -> Mixture:
        """Of the tests' side, only code and the runner's settings are the base's."""
        return self._with_the_bases({p for p in self.changed_tests if suffix(p) in SOURCE or names.is_runner_config(p)})

    def new_tests_on_old_code(self) -> Mixture:
        """To apply to the base. The others apply to the change."""
        return self._mixed(self.old, self.new, self.new_tests)

    @property
    def touches_tests(self) -> bool:
        return any(self.old_tests_on_new_code)

    def _with_the_bases(self, paths: Collection[str], least: Purpose = Purpose.BOTH) -> Mixture:
        swapped, written = self._mixed(self.new, self.old, paths)
        written |= self.doctests.written | dict(self._build.mixed(swapped, least, self.kept_edits))
        return Mixture(swapped - self._build.added_files_in(self.kept_edits), written)

    def _mixed(self, code: Project, tests: Project, test_side: Collection[str]) -> Mixture:
        swapped, written = self.changed.intersection(test_side), {}
        for path in filter(manifests.is_mixed, self.changed - swapped):
            product, runner = code.contents.get(path), tests.contents.get(path)
            if any(path in each.paths and path not in each.contents for each in (code, tests)):
                swapped.add(path)  # It is too large to read, so any of it may be a setting.
                continue
            mixed = manifests.with_runner_of(path, product, runner, set(self._command.words))
            if mixed is not None and mixed != product:
                written[path] = mixed
        for path in self._with_embedded_tests - swapped:
            source, holder = code.contents.get(path), self.origins.get(path, path)
            if source and (text := with_tests_of(path, source, tests.contents.get(holder, b""))) != source:
                written[path] = text
        return Mixture(swapped, written)


def _with_embedded_tests(paths: set[str], *revisions: Revision) -> set[str]:
    """Any file of a crate may hold helpers for the tests in its other files."""
    ran = {path for each in revisions for path in each.ran}
    ran_rust = any(suffix(path) == ".rs" for path in ran)
    tested = (path for path in paths if path in ran or (ran_rust and suffix(path) == ".rs"))
    return {
        path for path in tested if any(embeds_tests(path, each.project.contents.get(path, b"")) for each in revisions)
    }
