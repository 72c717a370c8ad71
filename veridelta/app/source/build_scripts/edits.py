"""A change to a build script as small edits, each of which a replay can keep or undo. Every mix keeps its brackets."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple, TypeVar

from veridelta.app.source.build_scripts.purposes import Purpose, Purposes, settings_of_assertions, speak_of_tests
from veridelta.app.source.build_scripts.statements import Statement, Token, each_in

MOST_STATEMENTS = 5000  # Comparing them takes quadratic time at worst.
T = TypeVar("T")
Words = tuple[bytes, ...]
Run = tuple[list[Token], list[Token]]
_NUMBER = re.compile(rb"\b\d++\b")
_LANGUAGE_LEVEL = re.compile(rb"(?i)standard|std\b|release|compatibility|languageversion|jvmtarget|_source=")
_DEFINES = re.compile(rb"""['"]?(-D|\w+=)|.*NDEBUG""")
_DEFINITION = re.compile(rb"""(?<![^\s'"])((?:-D)?[A-Z_]\w*+)=([^\s']*+)""")
_BRACKETS = {b"(": (b"(", 1), b")": (b"(", -1), b"[": (b"[", 1), b"]": (b"[", -1), b"{": (b"{", 1), b"}": (b"{", -1)}


@dataclass(frozen=True)
class Edit:
    """The same edit in several places is one, as a rename must be."""

    removed: Words
    added: Words
    place: str = field(compare=False)
    may_be_needed: bool = field(compare=False)
    """Whether it may stay if the old tests do not build without it."""


class Piece(NamedTuple):
    old: bytes = b""
    new: bytes = b""
    edit: Edit | None = None
    purpose: Purpose = Purpose.PRODUCT
    parts: "Sequence[Piece]" = ()
    """Of a statement that only one revision has. They hold its text, and come and go with it."""


def text_with(pieces: Iterable[Piece], is_undone: Callable[[Piece], bool]) -> Iterator[bytes]:
    for piece in pieces:
        if not (piece.parts and piece.edit):
            yield piece.old if piece.edit and is_undone(piece) else piece.new
        elif is_undone(piece) == bool(piece.edit.removed):
            yield from text_with(piece.parts, is_undone)


def edited(pieces: Iterable[Piece]) -> Iterator[tuple[Edit, Piece]]:
    for piece in pieces:
        yield from [(piece.edit, piece)] if piece.edit else []
        yield from edited(piece.parts)


def aligned(
    old: Sequence[T], new: Sequence[T], key: Callable[[T], Hashable]
) -> Iterator[tuple[bool, list[T], list[T]]]:
    """Both in parts, each with whether its keys are the same."""
    was, now = list(map(key, old)), list(map(key, new))
    opcodes: Sequence[tuple[str, int, int, int, int]]
    if max(len(was), len(now)) <= MOST_STATEMENTS:
        opcodes = SequenceMatcher(None, was, now).get_opcodes()
    else:
        start = _in_common(was, now)
        end = _in_common(was[start:][::-1], now[start:][::-1])
        a, b = len(was) - end, len(now) - end
        opcodes = [("equal", 0, start, 0, start), ("replace", start, a, start, b), ("equal", a, len(was), b, len(now))]
    return ((tag == "equal", list(old[a:b]), list(new[c:d])) for tag, a, b, c, d in opcodes)


def _in_common(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))


class ScriptChange:
    def __init__(self, path: str, old: Sequence[Statement], new: Sequence[Statement], purposes: Purposes) -> None:
        self._path, self._purposes = path, purposes
        paired = {each for pair in _pairs_at_any_depth(old, new) for each in pair}
        gone, come = ([each for each in each_in(script) if each not in paired] for script in (old, new))
        self._moved = set(map(_with_its_blocks, gone)).intersection(map(_with_its_blocks, come))
        # A statement that enters or leaves a block must not be in both places, nor in neither.
        self._highest: dict[Words, Purpose] = {}
        shared = {each.words for each in gone} & {each.words for each in come}
        for each in (each for each in (*gone, *come) if each.words in shared and not each.inside):
            self._highest[each.words] = max(self._highest.get(each.words, Purpose.PRODUCT), purposes.of(each))
        self.pieces = list(self._of_block(old, new))

    def _of_block(self, old: Sequence[Statement], new: Sequence[Statement]) -> Iterator[Piece]:
        for was, now in _paired(old, new):
            if was and now:
                yield from self._within(was, now)
                yield from self._of_block(was.inside, now.inside)
                yield Piece(was.closing, now.closing)
            elif statement := was or now:
                yield self._whole(statement, is_removed=now is None)

    def _whole(self, statement: Statement, is_removed: bool) -> Piece:
        is_moved = _with_its_blocks(statement) in self._moved
        purpose = Purpose.PRODUCT if is_moved else self._highest.get(statement.words, self._purposes.of(statement))
        place, parts, words = f"{self._path}:{statement.line}", [], list[bytes]()
        for tokens, is_apart in (
            [(statement.tokens, False)] if is_removed else _with_definitions_apart(statement.tokens)
        ):
            text = _text_of(tokens)
            parts.append(Piece(b"", text, _edit((), _words(tokens), place), purpose) if is_apart else Piece(text, text))
            words += () if is_apart else _words(tokens)
        inside = [self._whole(each, is_removed) for each in statement.inside]
        if is_removed:  # What comes back needs its block.
            purpose = max([purpose, *(each.purpose for each in inside)])
        edit = _edit(tuple(words) * is_removed, tuple(words) * (not is_removed), place, subject=statement.head)
        return Piece(edit=edit, purpose=purpose, parts=[*parts, *inside, Piece(statement.closing, statement.closing)])

    def _within(self, old: Statement, new: Statement) -> Iterator[Piece]:
        """The words that stay go with the edit before them, since their spaces depend on it."""
        if old.words == new.words:
            yield Piece(old.text, new.text)
            return
        holds_tests = any(map(self._purposes.of, each_in(old.inside)))
        purpose = max(self._purposes.of(old), self._purposes.of(new), Purpose(holds_tests))
        piece, before, is_a_build_type = Piece(), b"", bool(settings_of_assertions(old.words[:3]))
        for was, now in _runs(old.tokens, new.tokens):
            if (removed := _words(was)) != (added := _words(now)):
                yield piece
                edit = _edit(removed, added, f"{self._path}:{new.line}", before)
                edit = Edit(removed, added, edit.place, False) if is_a_build_type else edit
                differs = settings_of_assertions([before, *removed]) != settings_of_assertions([before, *added])
                piece = Piece(edit=edit, purpose=max(purpose, Purpose(differs or _redefines(removed, added))))
            piece = piece._replace(old=piece.old + _text_of(was), new=piece.new + _text_of(now))
            before = b" ".join(removed[-2:])
        yield piece


def _pairs_at_any_depth(old: Sequence[Statement], new: Sequence[Statement]) -> Iterator[tuple[Statement, Statement]]:
    for was, now in _paired(old, new):
        if was and now:
            yield was, now
            yield from _pairs_at_any_depth(was.inside, now.inside)


def _paired(old: Sequence[Statement], new: Sequence[Statement]) -> Iterator[tuple[Statement | None, Statement | None]]:
    for is_same, was, now in aligned(old, new, lambda each: (each.words, _ending(each))):
        for is_pair, removed, added in [(True, was, now)] if is_same else aligned(was, now, _subject):
            if is_pair:
                yield from zip(removed, added, strict=True)
            else:  # What comes back may use what is new, and must not slip into a new branch.
                alone = sorted([*added, *removed], key=lambda each: each.starts_a_branch)
                yield from ((each, None) if each in removed else (None, each) for each in alone)


def _subject(statement: Statement) -> Hashable:
    """A block is known by how it begins inside, since its first line may be written in another style."""
    if statement.end or statement.starts_a_branch:
        return statement.starts_a_branch, _ending(statement), statement.inside[0].head if statement.inside else ()
    return statement.command if b"=" in statement.words[1:3] else tuple(w.partition(b"=")[0] for w in statement.head)


def _ending(statement: Statement) -> Words:
    """CMake's `endif` may repeat the condition."""
    words = statement.end.words if statement.end else ()
    return words[:1] if words and words[0].isalpha() else words


def _with_its_blocks(statement: Statement) -> tuple[Words, ...]:
    return (*_with_its_blocks(statement.around), statement.words) if statement.around else (statement.words,)


def _runs(old: list[Token], new: list[Token]) -> Iterator[Run]:
    """Words that are replaced come apart from those added after them: `10` to `25 LIBS m` is two edits."""
    for was, now in _with_their_brackets(aligned(old, new, lambda token: token.word)):
        if len(was) >= len(now) or any(token.word in _BRACKETS for token in (*was, *now)):
            yield was, now
        else:
            yield was, now[: len(was)]
            yield from (([], tokens) for tokens, _ in _with_definitions_apart(now[len(was) :]))


def _with_their_brackets(runs: Iterable[tuple[bool, list[Token], list[Token]]]) -> Iterator[Run]:
    """An edit that opens a bracket reaches as far as the one that closes it."""
    was: list[Token] = []
    now: list[Token] = []
    unclosed: Counter[bytes] = Counter()
    for _, old, new in runs:
        for sign, tokens in ((-1, old), (1, new)):
            for kind, step in (_BRACKETS[token.word] for token in tokens if token.word in _BRACKETS):
                unclosed[kind] += sign * step
        was, now = was + old, now + new
        if not any(unclosed.values()):
            yield was, now
            was, now = [], []
    yield was, now


def _with_definitions_apart(tokens: list[Token]) -> Iterator[tuple[list[Token], bool]]:
    """Of `-DUSE_CART -DTAX=25`, a build may need the first alone. Each goes with its comma."""
    start = 0
    for at, token in enumerate(tokens):
        if _DEFINES.match(token.word) and b" " not in token.word and at >= start:
            end = at + 1 + (_words(tokens[at + 1 : at + 2]) == (b",",))
            yield from [(tokens[start:at], False), (tokens[at:end], True)]
            start = end
    yield tokens[start:], False


def _edit(removed: Words, added: Words, place: str, before: bytes = b"", subject: Words = ()) -> Edit:
    """The old tests need only what the product needs. And one that runs during the build can make that fail too."""
    was, now = b" ".join(removed), b" ".join(added)
    is_another_number = _NUMBER.sub(b"", was) == _NUMBER.sub(b"", now) and not _LANGUAGE_LEVEL.search(before + was)
    sets_assertions = settings_of_assertions([before, *removed]) != settings_of_assertions([before, *added])
    is_about_tests = speak_of_tests({*removed}.symmetric_difference(added).difference(subject))
    return Edit(removed, added, place, not (is_another_number or sets_assertions or is_about_tests))


def _redefines(removed: Words, added: Words) -> bool:
    """A macro that is defined for all code may be one that only tests read."""
    was, now = (dict(_DEFINITION.findall(b" ".join(words))) for words in (removed, added))
    return any(was[name] != now[name] and b"VERSION" not in name for name in was.keys() & now.keys())


def _words(tokens: list[Token]) -> Words:
    return tuple(token.word for token in tokens if token.word != b"\n")


def _text_of(tokens: list[Token]) -> bytes:
    return b"".join(token.text for token in tokens)
