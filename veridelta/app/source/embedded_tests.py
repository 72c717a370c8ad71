"""Tests inside the product's files in Rust and JavaScript: `#[cfg(test)]` items, doctests and Vitest's blocks.

A replay cannot restore them by restoring a file, so it takes the code from one revision and the tests from the other.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from veridelta.app.source import names
from veridelta.app.source.code import SCRIPT, suffix
from veridelta.app.source.languages import parse
from veridelta.app.source.languages.base import Definition, InlineTest, Module, Span
from veridelta.app.source.project import Project

_CFG_TEST = re.compile(rb"cfg\([^\]]{0,80}?\btest\b")


class Place(NamedTuple):
    """What makes a test the same one in two revisions."""

    kind: str
    owner: str
    """The item that a doctest documents, or that holds a block. Empty for the file itself."""
    name: str
    ordinal: int


def embeds_tests(path: str, source: bytes) -> bool:
    """Whether the tests that a runner finds in this file leave it a file of the product."""
    is_named = names.is_test_file(path) or names.in_test_folder(path)
    return not is_named and (suffix(path) == ".rs" or (suffix(path) in SCRIPT and b"import.meta.vitest" in source))


def tests_in(path: str, source: bytes) -> dict[Place, bytes]:
    return {place: span.of(source) for place, span in _spans(parse(path, source)).items()}


def with_tests_of(path: str, code: bytes, tests: bytes) -> bytes:
    """`code`, with the tests that `tests` has. A test is dropped if the item that it belongs to is gone.

    A doctest that only `code` has stays, since a crate may demand that each item is documented.
    """
    module, wanted = parse(path, code), tests_in(path, tests)
    spans, items = _spans(module), {each.qualified: each for each in reversed(module.definitions)}
    edits = [
        (span, wanted.get(place, b"")) for place, span in spans.items() if place in wanted or place.kind == "block"
    ]
    for place, text in wanted.items():
        if place not in spans and (at := _home(place, text, items, len(code))) is not None:
            edits.append((Span(at, at), text if place.kind == "doctest" else b"\n" + text + b"\n"))
    pieces, at = [], 0
    for span, text in sorted(edits, key=lambda edit: edit[0]):
        pieces += [code[at : span.start], text]
        at = span.end
    return b"".join([*pieces, code[at:]])


def moved_with_tests(gone: Mapping[str, bytes], added: Mapping[str, bytes]) -> dict[str, str]:
    """Each file with tests that is gone, by the added file that has most of its definitions, and half at least."""

    def defined(path: str, source: bytes) -> set[str]:
        return {each.qualified for each in parse(path, source).definitions}

    holding = {path: defined(path, source) for path, source in gone.items() if tests_in(path, source)}
    arrivals = {path: defined(path, source) for path, source in added.items()} if holding else {}
    shared = ((len(was & now), old, new) for old, was in holding.items() for new, now in arrivals.items())
    origins: dict[str, str] = {}
    for count, old, new in sorted(shared, reverse=True):
        if 2 * count >= len(holding[old]) and new not in origins and old not in origins.values():
            origins[new] = old
    return origins


def lines_of_tests(path: str, source: bytes) -> set[int]:
    """Counted from 1."""
    spans = _spans(parse(path, source)).values() if embeds_tests(path, source) else ()
    firsts = ((source.count(b"\n", 0, span.start) + 1, span.of(source).rstrip().count(b"\n")) for span in spans)
    return {line for first, more in firsts for line in range(first, first + more + 1)}


def inline_tests_of(path: str, source: bytes) -> bytes:
    """Doctests are left out."""
    spans = _spans(parse(path, source)) if b"test" in source and embeds_tests(path, source) else {}
    return b"\n".join(span.of(source) for place, span in spans.items() if place.kind == "block")


def without_inline_tests(path: str, source: bytes) -> bytes:
    return with_tests_of(path, source, b"") if inline_tests_of(path, source) else source


def modules_for_tests(project: Project) -> Iterator[str]:
    """The files that Rust reaches only through `#[cfg(test)] mod name;`."""
    for path, source in project.contents.items():
        if suffix(path) == ".rs" and _CFG_TEST.search(source):
            declared = [place.name for place, text in tests_in(path, source).items() if text.endswith(b";")]
            is_a_root = posixpath.basename(path) in ("lib.rs", "main.rs", "mod.rs")
            folder = path[: path.rfind("/") + 1] if is_a_root else path.removesuffix(".rs") + "/"
            starts = tuple(f"{folder}{name}{end}" for name in declared if name for end in (".rs", "/"))
            yield from (each for each in project.paths if each.startswith(starts)) if starts else ()


def _spans(module: Module) -> dict[Place, Span]:
    """Without a block inside a function, which changes what the product does under test, and so is no test."""
    spans, seen, end = {}, Counter[tuple[str, str, str]](), 0
    for test in module.inline_tests:
        holder = _holder(test, module) if test.kind == "block" else None
        if test.span.start >= end and not (holder and holder.kind == "function"):
            owner, name = (holder.qualified if holder else "", test.name) if test.kind == "block" else (test.name, "")
            seen[test.kind, owner, name] += 1
            spans[Place(test.kind, owner, name, seen[test.kind, owner, name])], end = test.span, test.span.end
    return spans


def _holder(test: InlineTest, module: Module) -> Definition | None:
    around = (each for each in reversed(module.definitions) if each.span.start < test.span.start < each.span.end)
    return next(around, None)


def _home(place: Place, text: bytes, items: dict[str, Definition], length: int) -> int | None:
    """Where a test goes that the code has no counterpart of."""
    if not place.owner:
        return length if place.kind == "block" else 0 if text.startswith((b"//!", b"/*!")) else None
    if not (item := items.get(place.owner)):
        return None
    return item.span.start if place.kind == "doctest" else item.body.end - 1 if item.body else None
