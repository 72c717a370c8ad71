"""Go packages under `internal/` that a change moves or renames.

Their old tests stay where they were, with their data and their ids, and get a copy of the moved code beside them.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from veridelta.app.source.adaptation import edits
from veridelta.app.source.adaptation.product_change import ProductChange
from veridelta.app.source.languages import parse
from veridelta.app.source.project import Project, folder_of

_CLAUSE = re.compile(rb"^package (\w+)", re.MULTILINE)


def follow_moved_packages(change: ProductChange, files: dict[str, bytes]) -> Iterator[str]:
    """Edits the files of a replay, and says what moved."""
    old, new = change.old, change.new
    gone = {at: paths for at, paths in _vacated(change.edited, new).items() if "/internal/" in f"/{at}"}
    arrivals = _vacated(change.arrived, old) if gone else {}
    for folder, paths in sorted(gone.items()):
        was = _defined(old, paths)
        shared, home = max(((len(was & _defined(new, each)), at) for at, each in arrivals.items()), default=(0, ""))
        if not shared or 2 * shared < len(was):
            continue
        name = package_of(old.contents[paths[0]])
        tests = [test for test in sorted(change.tests) if test.endswith(".go")]
        if any(folder_of(test) == folder for test in tests):
            for path in arrivals[home]:
                files[folder + posixpath.basename(path)] = _CLAUSE.sub(b"package " + name, files[path], count=1)
        for test in (test for test in tests if folder_of(test) != folder):
            files[test] = edits.spliced(files[test], _imports_moved(old, test, files[test], paths[0], home, name))
        yield f"{folder} is now {home}"


def package_of(source: bytes) -> bytes:
    return found[1] if (found := _CLAUSE.search(source)) else b""


def _vacated(paths: Iterable[str], other: Project) -> dict[str, list[str]]:
    """By folder, those Go files in whose folder the other revision has none."""
    taken, found = {folder_of(path) for path in other.code if path.endswith(".go")}, defaultdict(list)
    for path in (path for path in paths if path.endswith(".go") and folder_of(path) not in taken):
        found[folder_of(path)].append(path)
    return found


def _defined(project: Project, paths: Iterable[str]) -> set[str]:
    return {each.qualified for path in paths for each in project.modules[path].definitions}


def _imports_moved(old: Project, test: str, source: bytes, file: str, home: str, name: bytes) -> Iterator[edits.Edit]:
    """Under the name that the test knows the package by."""
    for each in parse(test, source).imports:
        if file in old.imports.files(test, [each]):
            module = posixpath.normpath(f"{each.module}/{posixpath.relpath(f'/{home}', f'/{folder_of(file)}')}")
            alias = each.span.of(source).partition(b'"')[0].strip() or name
            yield each.span, b'%b "%b"' % (alias, module.encode())
