"""Splits a build script into statements and words. Brackets and line ends suffice for that in each language."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

_CMAKE = re.compile(r"(^|/)CMakeLists\.txt$|\.cmake$")
_MESON = re.compile(r"(^|/)meson(\.build|\.options|_options\.txt)$")
_WITH_BRACES = re.compile(r"(^|/)(gradle\.properties|BUILD(\.bazel)?|CMakePresets\.json)$|\.(gradle(\.kts)?|sbt|bzl)$")
# An unclosed string or comment runs to the end of its line or file, so that no text is scanned twice.
_CMAKE_TOKEN = re.compile(
    rb"(?:[^\S\n]|#\[\[.*?(?:\]\]|\Z)|#[^\n]*+)*+"
    rb"""("(?:[^"\\]|\\.)*+"?|(?:\\.|[^\s()"#])++|\S|\n)""",
    re.DOTALL,
)
_TOKEN = re.compile(
    rb"(?:[^\S\n]|/\*.*?(?:\*/|\Z)|(?:#|(?<!:)//)[^\n]*+)*+"
    rb"""(("{3}|'{3}).*?(?:\2|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
    rb"""|(?:\\.|[^\s()\[\]{}"'#,=:])++|\S|\n)""",
    re.DOTALL,
)
# In Groovy, Kotlin and Scala, a statement goes on after a line that ends so, and in a line that starts so.
_GOES_ON = re.compile(rb"[,=+]|&&|\|\|")
_CONTINUES = re.compile(rb"\s*+(\??\.|\{)")
_OPENS = re.compile(rb"if|foreach|while|function|macro|else|elseif|elif")
_CLOSES = re.compile(rb"end(if|foreach|while|function|macro)|else|elseif|elif")
_SAYS_NOTHING = re.compile(rb"\W*+|NAME|TARGET|APPEND|PREPEND|REMOVE_ITEM|def|fun|val|var|lazy|final|private")
DEEPEST = 50


class Token(NamedTuple):
    word: bytes
    text: bytes
    """With the spaces and comments before it."""


@dataclass(eq=False)
class Statement:
    """One that opens a block holds the block's statements. Each `else` is a block at the end of its `if`."""

    tokens: list[Token]
    """The last is its line end."""
    line: int
    around: "Statement | None"
    inside: "list[Statement]" = field(default_factory=list)
    end: "Statement | None" = None
    """What closes its block."""
    starts_a_branch: bool = False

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
    def closing(self) -> bytes:
        return self.end.text if self.end else b""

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
    """Those at the top. Blocks that lie deeper than `DEEPEST` are read as plain lines."""
    top: list[Statement] = []
    blocks: list[Statement] = []
    line = 1
    for tokens, closed, opened in _lines(path, text):
        is_a_branch = bool(blocks) and closed == opened > 0
        statement = Statement(tokens, line + tokens[0].text.count(b"\n"), None, starts_a_branch=is_a_branch)
        line += statement.text.count(b"\n")
        if closed and blocks and blocks[-1].starts_a_branch:
            blocks.pop()
        depth = len(blocks) if is_a_branch else max(len(blocks) - closed, 0)
        if ending := blocks[depth:DEEPEST]:
            ending[0].end = statement
        else:
            statement.around = blocks[:DEEPEST][-1] if blocks else None
            (statement.around.inside if statement.around else top).append(statement)
        blocks[depth:] = [statement] * (is_a_branch or (opened and not closed))
    return top


def each_in(statements: Iterable[Statement]) -> Iterator[Statement]:
    """At any depth, in the order of the text."""
    for statement in statements:
        yield statement
        yield from each_in(statement.inside)


def _lines(path: str, text: bytes) -> Iterator[tuple[list[Token], int, int]]:
    """With how many blocks each closes and opens. One goes on while it has two braces open, or another bracket last."""
    text = text.removeprefix(codecs.BOM_UTF8) + b"\n"
    pattern, tokens = _CMAKE_TOKEN if is_cmake(path) else _TOKEN, list[Token]()
    brackets: list[bytes] = []
    may_go_on = path.endswith((".gradle", ".kts", ".sbt"))
    start = end = braces = before = least = 0
    while token := pattern.match(text, end):
        word, end = token[1], token.end()
        if word in (b"(", b"[", b"{"):
            brackets.append(word)
            braces += word == b"{"
        elif word in (b")", b"]", b"}") and brackets:
            braces -= brackets.pop() == b"{"
            least = min(least, braces)
        is_last = word == b"\n" and bool(tokens) and brackets[-1:] in ([], [b"{"]) and braces - least < 2
        if is_last and may_go_on and (_GOES_ON.fullmatch(tokens[-1].word) or _CONTINUES.match(text, end)):
            is_last = tokens[-1].word == b"{"
        if word != b"\n" or is_last:
            tokens.append(Token(word, text[start:end]))
            start = end
        if is_last:
            keyword = tokens[0].word.lower() if is_cmake(path) or is_meson(path) else b""
            closed, opened = (bool(each.fullmatch(keyword)) for each in (_CLOSES, _OPENS))
            yield tokens, before - least + closed, braces - least + opened
            tokens, before, least = [], braces, braces
    if tokens:
        yield [*tokens, Token(b"\n", text[start:])], 0, 0
