"""Go's tests share their package's names, and Rust's inline tests their module's imports. A change can upset either."""

from collections.abc import Iterator

from veridelta.app.source.adaptation import edits, go_packages
from veridelta.app.source.adaptation.product_change import ProductChange
from veridelta.app.source.embedded_tests import inline_tests_of, without_inline_tests
from veridelta.app.source.languages import parse
from veridelta.app.source.languages.base import Span
from veridelta.app.source.project import folder_of

_OF_THE_CRATE = ("crate::", "self::", "super::")


def follow_shared_scope(change: ProductChange, files: dict[str, bytes]) -> Iterator[str]:
    """Edits the base's tests, and says what it did."""
    yield from _rename_clashing_helpers(change, files)
    for path in (path for path in change.edited if path.endswith(".rs") and path in change.new.code):
        yield from _keep_dropped_imports(change, files, path)


def _rename_clashing_helpers(change: ProductChange, files: dict[str, bytes]) -> Iterator[str]:
    """The tests keep their own helper, whatever the product's new one of that name does."""

    def package_of(path: str) -> tuple[str, bytes]:
        return folder_of(path), go_packages.package_of(files[path])

    def defined(path: str) -> set[str]:
        return {each.name for each in parse(path, files[path]).definitions if not each.owner} - {"init", "_"}

    for path in (path for path in change.changed_tests if path.endswith(".go")):
        arrived = (each for each in change.arrived if each.endswith(".go") and package_of(each) == package_of(path))
        if clashing := defined(path) & set[str]().union(*map(defined, arrived)):
            for test in [
                each for each in change.tests if each.endswith(".go") and package_of(each) == package_of(path)
            ]:
                files[test] = edits.with_words_replaced(files[test], {name: f"{name}OfTests" for name in clashing})
            yield from (f"{name} of {path} is now the product's too" for name in sorted(clashing))


def _keep_dropped_imports(change: ProductChange, files: dict[str, bytes], path: str) -> Iterator[str]:
    """Those that moved from the file's code into its tests. Only another crate's, so no test gets another product."""
    (old_code, old_tests), (new_code, new_tests) = (
        _uses_in(path, each.contents[path]) for each in (change.old, change.new)
    )
    moved = sorted((old_code & new_tests) - new_code - old_tests)
    if not (uses := [use for use in moved if not use.startswith(_OF_THE_CRATE)]):
        return
    module, text = parse(path, files[path]), "".join(f"#[allow(unused_imports)] use {use}; " for use in uses).encode()
    blocks = {each.span for each in module.inline_tests if each.kind == "block"}
    bodies = [each.body for each in module.definitions if each.span in blocks and each.body]
    ends = [body.end - 1 for body in bodies if b"use super::*" in body.of(files[path])]
    files[path] = edits.spliced(files[path], ((Span(end, end), text) for end in ends))
    yield from (f"the tests in {path} import {use} themselves" for use in uses if ends)


def _uses_in(path: str, source: bytes) -> tuple[set[str], set[str]]:
    """Those of its code, and those of its inline tests."""
    code, tests = (parse(path, part(path, source)).imports for part in (without_inline_tests, inline_tests_of))
    return {use for each in code for use in _single(each.module)}, {
        use for each in tests for use in _single(each.module)
    }


def _single(tree: str) -> list[str]:
    """`a::b` and `a::c` for `a::{b, c}`. Deeper braces are left out."""
    start, _, listed = tree.partition("{")
    items = (item.strip() for item in listed.removesuffix("}").split(","))
    return [start + item for item in items if item and "{" not in listed] if listed else [start]
