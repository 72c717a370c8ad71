"""Splits a build script into statements and words. Brackets and line ends suffice for that in each language."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

_CMAKE = re.compile(r"(^|/)CMakeLists\.txt$|\.cmake$")
_MESON = re.compile(r"(^|/)meson(\.build|\.options|_options\.txt)$")
_WITH_BRACES = re.compile(r"(^|/)(gradle\.properties|BUILD(\.bazel)?|CMakePresets\.json)$|\.(gradle(\.kts)?|sbt|bzl)$")
# An unclosed string or comment runs to the end of its line or file, so that no text is scanned twice.
_WORD = rb"""(?:\$\{\w*+\}|\\.|[^\s()\[\]{}"'#,=:])++|\S|\n"""
_CMAKE_TOKEN = re.compile(
    rb"""(?:[^\S\n]|#\[\[.*?(?:\]\]|\Z)|#[^\n]*+)*+("(?:[^"\\]|\\.)*+"?|""" + _WORD + rb")", re.DOTALL
)
_TOKEN = re.compile(
    rb"(?:[^\S\n]|/\*.*?(?:\*/|\Z)|(?:#|(?<!:)//)[^\n]*+)*+"
    rb"""(("{3}|'{3}).*?(?:\2|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|""" + _WORD + rb")",
    re.DOTALL,
)
_OPENS = re.compile(rb"if|foreach|while|function|macro")
_CLOSES = re.compile(rb"end(if|foreach|while|function|macro)")
_SAYS_NOTHING = re.compile(rb"\W*+|NAME|APPEND|PREPEND|REMOVE_ITEM|def|val|var|lazy|final")


class Token(NamedTuple):
    word: bytes
    text: bytes
    """With the spaces and comments before it."""


@dataclass(eq=False)
class Statement:
    """A block in braces or between keywords is several: one that opens it, those inside, and one that closes it."""

    tokens: list[Token]
    """The last is its line end."""
    line: int
    around: "Statement | None"
    """The statement that opens its block."""
    opens: bool
    closes: bool
    inside: "list[Statement]" = field(default_factory=list)

    @cached_property
    def words(self) -> tuple[bytes, ...]:
        return tuple(token.word for token in self.tokens[:-1])

    @cached_property
    def head(self) -> tuple[bytes, ...]:
        """Its command, and what that is about."""
        return tuple(word for word in self.words if not _SAYS_NOTHING.fullmatch(word))[:2]

    @property
    def command(self) -> bytes:
        return b"".join(self.head[:1]).lower()

    @property
    def starts_a_branch(self) -> bool:
        return self.command in (b"else", b"elseif", b"elif")

    @property
    def text(self) -> bytes:
        return b"".join(token.text for token in self.tokens)


def is_script(path: str) -> bool:
    return is_cmake(path) or is_meson(path) or bool(_WITH_BRACES.search(path))


def is_cmake(path: str) -> bool:
    return bool(_CMAKE.search(path))


def is_meson(path: str) -> bool:
    return bool(_MESON.search(path))


def statements_of(path: str, text: bytes) -> list[Statement]:
    found: list[Statement] = []
    blocks: list[Statement] = []
    has_keywords, line = is_cmake(path) or is_meson(path), 1
    for tokens, braces_closed, braces_opened in _lines(path, text):
        keyword = tokens[0].word.lower() if has_keywords else b""
        closed, opened = (
            braces_closed + bool(_CLOSES.fullmatch(keyword)),
            braces_opened + bool(_OPENS.fullmatch(keyword)),
        )
        around = blocks[-1] if blocks else None
        first_line = line + tokens[0].text.count(b"\n")
        found.append(statement := Statement(tokens, first_line, around, opened > 0, closed > 0))
        if around and not closed:
            around.inside.append(statement)
        blocks[max(len(blocks) - closed, 0) :] = [statement] * opened
        line += statement.text.count(b"\n")
    return found


def _lines(path: str, text: bytes) -> Iterator[tuple[list[Token], int, int]]:
    """With how many braces each closes and opens. A line goes on while its innermost open bracket is no brace."""
    text = text.removeprefix(codecs.BOM_UTF8) + b"\n"
    pattern, tokens = _CMAKE_TOKEN if is_cmake(path) else _TOKEN, list[Token]()
    brackets: list[bytes] = []
    start = end = braces = before = least = 0
    while token := pattern.match(text, end):
        word, end = token[1], token.end()
        if word in (b"(", b"[", b"{"):
            brackets.append(word)
            braces += word == b"{"
        elif word in (b")", b"]", b"}") and brackets:
            braces -= brackets.pop() == b"{"
            least = min(least, braces)
        is_last = word == b"\n" and bool(tokens) and brackets[-1:] in ([], [b"{"])
        if word != b"\n" or is_last:
            tokens.append(Token(word, text[start:end]))
            start = end
        if is_last:
            yield tokens, before - least, braces - least
            tokens, before, least = [], braces, braces
    if tokens:
        yield [*tokens, Token(b"\n", text[start:])], 0, 0
