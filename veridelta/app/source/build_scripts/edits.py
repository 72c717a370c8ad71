"""A change to a build script as small edits, each of which a replay can keep or undo."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

from veridelta.app.source.build_scripts.purposes import TURNS_ASSERTIONS_OFF, Purpose, Purposes
from veridelta.app.source.build_scripts.statements import Statement, Token

MOST_STATEMENTS = 5000  # Comparing them takes quadratic time at worst.
T = TypeVar("T")
Words = tuple[bytes, ...]
_NUMBER = re.compile(rb"\b\d++\b")
_LANGUAGE_LEVEL = re.compile(rb"(?i)standard|-std\b")


@dataclass(frozen=True)
class Edit:
    """The same edit in several places is one, as a rename must be."""

    removed: Words
    added: Words
    place: str = field(compare=False)
    may_be_needed: bool = field(compare=False)
    """Whether it may stay if the tests do not build without it. A test that runs in the build can fail that too."""


class Piece(NamedTuple):
    old: bytes
    new: bytes
    edit: Edit | None = None
    purpose: Purpose = Purpose.PRODUCT


def pieces_of(path: str, old: Sequence[Statement], new: Sequence[Statement], purposes: Purposes) -> Iterator[Piece]:
    edits: dict[Statement | None, Edit] = {}
    for was, now in _paired(old, new):
        if was and now:
            yield from _within(f"{path}:{now.line}", was, now, purposes)
        elif one := was or now:
            # A block's first and last line stand or fall together.
            edit = edits.get(one.around) if one.closes or one.starts_a_branch else None
            edits[one] = edit or _edit(was.words if was else (), now.words if now else (), f"{path}:{one.line}")
            purpose = purposes.of(one.around if edit and one.around else one)
            yield Piece(was.text if was else b"", now.text if now else b"", edits[one], purpose)


def aligned(
    old: Sequence[T], new: Sequence[T], key: Callable[[T], Hashable]
) -> Iterator[tuple[bool, list[T], list[T]]]:
    """Both in parts, each with whether its keys are the same."""
    if max(len(old), len(new)) > MOST_STATEMENTS:
        yield False, list(old), list(new)
        return
    for tag, a, b, c, d in SequenceMatcher(None, list(map(key, old)), list(map(key, new))).get_opcodes():
        yield tag == "equal", list(old[a:b]), list(new[c:d])


def _paired(old: Sequence[Statement], new: Sequence[Statement]) -> Iterator[tuple[Statement | None, Statement | None]]:
    for is_same, was, now in aligned(old, new, _identity):
        for is_pair, removed, added in [(True, was, now)] if is_same else aligned(was, now, _subject):
            if is_pair:
                yield from zip(removed, added, strict=True)
            else:  # What comes back may use what is new.
                yield from [*((None, each) for each in added), *((each, None) for each in removed)]


def _identity(statement: Statement) -> Hashable:
    return statement.words, statement.around.words if statement.closes and statement.around else ()


def _subject(statement: Statement) -> Hashable:
    is_named_by_its_command = statement.opens or statement.closes or b"=" in statement.words[1:3]
    return statement.command if is_named_by_its_command else statement.head


def _within(place: str, old: Statement, new: Statement, purposes: Purposes) -> Iterator[Piece]:
    """The words that stay go with the edit before them, since their spaces depend on it."""
    if old.words == new.words:
        yield Piece(old.text, new.text)
        return
    purpose = max(purposes.of(old), purposes.of(new), Purpose(purposes.holds_tests(old)))
    piece, before = Piece(b"", b""), b""
    for was, now in _runs(old.tokens, new.tokens):
        removed, added = (tuple(token.word for token in tokens) for tokens in (was, now))
        if removed != added:
            yield piece
            edit = _edit(removed, added, place, before)
            piece = Piece(b"", b"", edit, max(purpose, Purpose(_turns_assertions_off((*removed, *added)))))
        piece = piece._replace(old=piece.old + _text_of(was), new=piece.new + _text_of(now))
        before = b" ".join(removed[-2:])
    yield piece


def _runs(old: list[Token], new: list[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    """Words that are replaced come apart from those added after them: `10` to `25 LIBS m` is two edits."""
    for _, was, now in aligned(old, new, lambda token: token.word):
        shared = min(len(was), len(now))
        if 0 < shared < len(now) and not any(token.word in b"()[]{}" for token in (*was, *now)):
            yield from [(was, now[:shared]), ([], now[shared:])]
        else:
            yield was, now


def _edit(removed: Words, added: Words, place: str, before: bytes = b"") -> Edit:
    was, now = b" ".join(removed), b" ".join(added)
    is_another_number = _NUMBER.sub(b"", was) == _NUMBER.sub(b"", now) and not _LANGUAGE_LEVEL.search(before + was)
    return Edit(removed, added, place, not is_another_number and not _turns_assertions_off((*removed, *added)))


def _turns_assertions_off(words: Collection[bytes]) -> bool:
    return any(map(TURNS_ASSERTIONS_OFF.search, words))


def _text_of(tokens: list[Token]) -> bytes:
    return b"".join(token.text for token in tokens)
