"""Files of Go, Rust, Java and Ruby that serve only tests, though no test's name marks them and no import shows it."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from veridelta.app.source import manifests, names, poms
from veridelta.app.source.build_files import PACKAGES
from veridelta.app.source.code import text_of
from veridelta.app.source.embedded_tests import modules_for_tests, tests_in
from veridelta.app.source.project import Project, folder_of

TAKES_A_GO_TEST = re.compile(r"\btesting\.(T|TB)\b")
_INCLUDED_DOCUMENT = re.compile(r'\bdoc\s*+=\s*+include_str!\(\s*+"([^"]++)"')


def helpers_in(project: Project) -> set[str]:
    crates = _crates(project)
    untested = (path for path in _go_helpers(project) if not _has_go_tests(project, path))
    folders = (*_folders_of_test_targets(crates), *_folders_of_specs(project))
    return {*modules_for_tests(project), *untested, *_files_in(project, folders)}


class HelperPackages(NamedTuple):
    untested: set[str]
    """The files of those with no tests of their own."""
    tested: dict[str, str]
    """Those of the others, each with its package. One of these may be what the project makes."""


def helper_packages(project: Project) -> HelperPackages:
    modules = {path: data for path, data in project.contents.items() if posixpath.basename(path) == "pom.xml"}
    packages = (*_helper_crates(_crates(project)), *_helper_modules(modules))
    found = HelperPackages(set(), {path: path for path in _go_helpers(project) if _has_go_tests(project, path)})
    for package in packages:
        files = _files_in(project, [f"{package}src/"])
        if _has_tests(project, package):
            found.tested.update((path, package) for path in files if not path.startswith(f"{package}src/test/"))
        else:
            found.untested.update(files)
    return found


def documents_with_doctests(project: Project) -> Iterator[str]:
    """Rust runs the examples of a file that it takes in as documentation."""
    for path, source in project.contents.items():
        if path.endswith(".rs") and b"include_str!" in source:
            for name in _INCLUDED_DOCUMENT.findall(text_of(source)):
                yield posixpath.normpath(folder_of(path) + name)


def _crates(project: Project) -> dict[str, Any]:
    found = (path for path in project.contents if posixpath.basename(path) == "Cargo.toml")
    return {path: manifests.project_of(project.contents[path]) or {} for path in found}


def _files_in(project: Project, folders: Iterable[str]) -> set[str]:
    inside = (path for path in project.paths if path.startswith(starts)) if (starts := tuple(folders)) else ()
    return {path for path in inside if posixpath.basename(path) not in PACKAGES}


def _folders_of_specs(project: Project) -> set[str]:
    """Elsewhere `spec/` often holds a specification."""
    specs = (path for path in project.paths if path.endswith(("_spec.rb", "_spec.lua")))
    return {found[0] for path in specs if (found := re.match(r"(.*?/)??spec/", path))}


def _go_helpers(project: Project) -> Iterator[str]:
    """Such as `testing.go`, which is compiled into its package so that other packages' tests can use it."""
    for path in (path for path in project.code if path.endswith(".go") and not path.endswith("_test.go")):
        is_named = names.is_named_as_a_helper(posixpath.basename(path))
        if is_named and TAKES_A_GO_TEST.search(project.code[path]):
            yield path


def _has_go_tests(project: Project, path: str) -> bool:
    return f"{path.removesuffix('.go')}_test.go" in project.paths


def _helper_crates(crates: dict[str, Any]) -> Iterator[str]:
    tables = [
        each for crate in crates.values() for each in (crate, *manifests.items_of(manifests.member(crate, "target")))
    ]
    for path, crate in crates.items():
        name = str(manifests.member(crate, "package", "name"))
        if folder_of(path) and names.is_named_as_a_helper(f"{name}/"):
            kinds = ("dependencies", "build-dependencies", "dev-dependencies")
            uses = {kind for each in tables for kind in kinds if manifests.member(each, kind, name) is not None}
            yield from [folder_of(path)] * (uses == {"dev-dependencies"})


def _helper_modules(modules: dict[str, bytes]) -> list[str]:
    named = [path for path in modules if names.is_named_as_a_helper(posixpath.basename(posixpath.dirname(path)) + "/")]
    for_tests = set[str]().union(*map(poms.needed_by_tests, modules.values())) if named else set()
    return [folder_of(path) for path in named if poms.artifact_of(modules[path]) in for_tests]


def _has_tests(project: Project, package: str) -> bool:
    own = [path for path in project.code if path.startswith(package)]
    return any(names.is_test_file(path.removeprefix(package)) or tests_in(path, project.contents[path]) for path in own)


def _folders_of_test_targets(crates: dict[str, Any]) -> Iterator[str]:
    """Of Cargo's `[[test]]`, unless the product's sources may be there too."""
    for path, crate in crates.items():
        others = [manifests.member(each, "path") for each in (crate.get("lib"), *manifests.items_of(crate.get("bin")))]
        for target in manifests.items_of(crate.get("test")):
            folder = folder_of(posixpath.normpath(str(manifests.member(target, "path"))))
            if folder and not folder.startswith(("src/", "../")) and not any(str(p).startswith(folder) for p in others):
                yield folder_of(path) + folder
