"""Fits the base's tests to a change that no user can see, so that they can still run on it.

No adaptation excuses a test, or edits what it expects. Each adapted test must still pass.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from veridelta.app.source.adaptation import go_packages, imports, mocks, renames, unused
from veridelta.app.source.adaptation.product_change import ProductChange
from veridelta.app.source.adaptation.shared_scope import follow_shared_scope
from veridelta.app.source.project import Project


class Adaptation(NamedTuple):
    written: Mapping[str, bytes] = {}
    followed: Collection[str] = ()
    """For a person, such as "_sum is now _total"."""
    renamed: Mapping[str, str] = {}
    """The words that were replaced in the tests, and so perhaps in their ids."""
    removed: Collection[str] = ()
    """Names that the product no longer has, and that were not followed."""
    stubbed: Mapping[str, Collection[str]] = {}
    """For each test file, the removed names that it imports. They raise when they are used, and no sooner."""


def adapt(
    old: Project, new: Project, product: set[str], tests: Collection[str], written: Mapping[str, bytes]
) -> Adaptation:
    """`product` are the changed files that a replay keeps. It has the base's `tests`, and the files in `written`."""
    change = ProductChange(old, new, product, tests)
    if not change.edited and not any(path.endswith(".go") for path in change.arrived):
        return Adaptation()
    files = {**new.contents, **{path: old.contents[path] for path in change.changed_tests}, **written}
    before = dict(files)
    followed = [*mocks.add_to_mocks(change, files), *follow_shared_scope(change, files)]
    if change.keeps_every_word:  # No test can have lost a name, so the others need not be parsed.
        return Adaptation(_differing(files, before), followed)
    renamed = renames.renames_in(change)
    restored = unused.restore_unused(change, files, renamed)
    rewriting = imports.ImportRewriter(change, renamed, restored)
    for path in sorted(change.tests):
        files[path] = rewriting.rewritten(path, files[path])
    used = renames.follow(change, files, renamed | restored.names)
    followed += go_packages.follow_moved_packages(change, files)
    followed += [f"{name} is now {renamed[name]}" for name in sorted(used & renamed.keys())]
    followed += [f"{name}, which nothing used, is removed" for name in restored.described]
    return Adaptation(
        _differing(files, before),
        [*followed, *sorted(rewriting.followed)],
        renamed | restored.names,
        change.removed_names - renamed.keys() - restored.names.keys(),
        rewriting.stubbed,
    )


def _differing(files: Mapping[str, bytes], before: Mapping[str, bytes]) -> dict[str, bytes]:
    return {path: data for path, data in files.items() if data != before.get(path)}
