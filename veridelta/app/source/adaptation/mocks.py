"""What a change adds both to the product and to a mock of it: a function, or parameters of one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from veridelta.app.source.adaptation import edits
from veridelta.app.source.adaptation.product_change import ProductChange
from veridelta.app.source.code import words_in
from veridelta.app.source.embedded_tests import embeds_tests, without_inline_tests
from veridelta.app.source.languages.base import Definition


class _Growth(NamedTuple):
    """Of one class, object or module of the product."""

    members: set[str]
    functions: set[str]
    parameters: dict[str, set[str]]
    """The words that each function's parameters gain."""


def add_to_mocks(change: ProductChange, files: dict[str, bytes]) -> Iterator[str]:
    """Edits the base's test files, and says what it added."""
    old, new = change.old.contents, change.new.contents
    product = [path for path in change.edited if path in new]
    inline = [path for path in product if files[path] != new[path] and embeds_tests(path, old[path])]
    edited = [*(path for path in change.changed_tests if path in new), *inline]
    originals = [
        each
        for path in (product if edited else ())
        for each in _growth(path, without_inline_tests(path, old[path]), without_inline_tests(path, new[path]))
    ]
    for path in edited if originals else ():
        found = list(_additions(path, files[path], new[path], originals))
        files[path] = edits.spliced(files[path], (edit for _, edit in found))
        yield from dict.fromkeys(f"a mock in {path} gains {what}" for what, _ in found)


def _pairs(path: str, old: bytes, new: bytes) -> Iterator[tuple[list[Definition], list[Definition]]]:
    """Each old group of definitions, with the new ones that it may have become."""
    later: dict[object, list[list[Definition]]] = {}
    for group in edits.groups_of(path, new):
        later.setdefault(_place_of(group), []).append(group)
    for was in edits.groups_of(path, old):
        yield from ((was, now) for now in later.get(_place_of(was), ()) if edits.names_in(was) & edits.names_in(now))


def _place_of(group: Sequence[Definition]) -> object:
    return group[0].owner, group[0].container < 0, group[0].is_listed


def _growth(path: str, old: bytes, new: bytes) -> Iterator[_Growth]:
    known = {each.qualified for group in edits.groups_of(path, old) for each in group}
    for was, now in _pairs(path, old, new):
        functions = {each.name for each in now if each.kind == "function" and each.qualified not in known}
        parameters = {after.name: words for _, after, words in _longer_parameters(was, old, now, new)}
        if functions or parameters:
            yield _Growth(edits.names_in(was), functions, parameters)


def _longer_parameters(
    was: list[Definition], old: bytes, now: list[Definition], new: bytes
) -> Iterator[tuple[Definition, Definition, set[str]]]:
    earlier = {each.name: each for each in was}
    for after in now:
        if (before := earlier.get(after.name)) and before.parameters and after.parameters:
            had, has = (
                set(words_in(span.of(source).decode(errors="replace")))
                for span, source in ((before.parameters, old), (after.parameters, new))
            )
            if had < has:
                yield before, after, has - had


def _additions(path: str, old: bytes, new: bytes, originals: list[_Growth]) -> Iterator[tuple[str, edits.Edit]]:
    done: set[tuple[int, str]] = set()
    for was, now in _pairs(path, old, new):
        names = edits.names_in(was)
        mocked = [each for each in originals if each.members & {name for name in names if not name.endswith("__")}]
        known = {each.qualified for each in was}
        for each in now:
            is_callable = each.kind == "function" or (each.kind == "value" and b"(" in each.span.of(new))
            is_new = each.qualified not in known and (was[0].container, each.qualified) not in done
            if is_new and is_callable and any(each.name in original.functions for original in mocked):
                done.add((was[0].container, each.qualified))
                yield each.name, edits.insertion(old, was, each.span.of(new))
        for before, after, words in _longer_parameters(was, old, now, new):
            is_shared = any(words & original.parameters.get(after.name, set()) for original in mocked)
            if is_shared and before.parameters and after.parameters:
                yield f"a parameter of {after.name}", (before.parameters, after.parameters.of(new))
