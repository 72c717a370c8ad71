"""Takes secrets out of text (REC-5 to REC-7). Every pattern runs in time that is linear in the text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

SHORTEST_KNOWN_SECRET = 8
ELLIPSIS = "..."

_W, _A = "[A-Za-z0-9_-]", "[A-Za-z0-9]"
_SHAPES = {
    "private-key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?s:.*?)(?:PRIVATE KEY(?: BLOCK)?-----|\Z)",
    "aws-key": rf"A[KS]IA[A-Z0-9]{{16}}(?!{_A})",
    "github-token": rf"gh[pousr]_{_A}{{36,}}|github_pat_{_W}{{22,}}",
    "gitlab-token": rf"glpat-{_W}{{20,}}",
    "slack-token": rf"xox[abeprs]-[0-9]{_W}{{9,}}",
    "stripe-key": rf"[rs]k_live_{_A}{{16,}}|[rs]k_test_{_A}{{24,}}",
    "google-key": rf"AIza{_W}{{35}}",
    "npm-token": rf"npm_{_A}{{36,}}",
    "pypi-token": rf"pypi-AgE{_W}{{50,}}",
    "jwt": rf"(?<!{_W})eyJ{_W}{{8,}}+\.{_W}{{8,}}+\.{_W}{{8,}}",
    "api-key": rf"(?<!{_A})sk-(?={_W}{{0,59}}[0-9]){_W}{{20,}}",
    "bearer-token": r"(?:(?<=[Bb]earer )|(?<=Authorization: Basic ))[A-Za-z0-9._~+/=-]{20,}",
    "password": r"(?<=://)[^ \t\r\n/:@]*+:[^ \t\r\n/]+(?=@)",
}
_PASSWORD_FIELD = r"(?:(?<=[?&;](?ai:password)=)|(?<=[?&;](?ai:passwd)=)|(?<=[?&;](?ai:pwd)=))[^ \t\r\n&;'\"]+"
_KINDS = [*_SHAPES, "password"]
_ANY_SHAPE = re.compile("|".join(f"({pattern})" for pattern in (*_SHAPES.values(), _PASSWORD_FIELD)))
# Each shape holds or follows one of these. Looking for them first is many times faster.
_ANY_HINT = re.compile(r"---|A[KSI]|gh[pousr]_|github_|glpat|xox|k_|npm_|pypi-|eyJ|sk-|earer |Basic |://|[?&;][Pp]")
_NOT_A_SECRET_NAME = re.compile(r"[^a-z0-9_]|^_*(no|max)_|_(file|path|dir|name|id|type|endpoint)$")
_SECRET_NAME = re.compile(
    r"(passwords?|passwd|passphrases?|secrets?|token|credentials?|webhook)([^a-z]|$)"
    r"|(api|access|account|private|secret)_?keys?([^a-z]|$)"
    r"|[a-z0-9]_(keys?|tokens|pwd|pat|auth|dsn)$"
    r"|(^|_)pass$"
)


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class Redactor:
    def __init__(self, known_secrets: Iterable[str] = ()) -> None:
        if isinstance(known_secrets, str):
            raise TypeError("wanted a list of secrets, and found one string")
        self._known = {secret for secret in known_secrets if len(secret) >= SHORTEST_KNOWN_SECRET}
        ends = (slice(SHORTEST_KNOWN_SECRET), slice(-SHORTEST_KNOWN_SECRET, None))
        self._hints = {secret[end] for secret in self._known for end in ends}

    def __call__(self, text: str) -> str:
        if not _ANY_HINT.search(text) and not any(map(text.__contains__, self._hints)):
            return text
        pieces, done = [], 0
        for span in sorted(self._spans(text), key=lambda span: span.start):
            if span.start >= done:
                pieces += [text[done : span.start], f"[REDACTED:{span.kind}]"]
            done = max(done, span.end)
        return "".join([*pieces, text[done:]])

    def _spans(self, text: str) -> Iterator[Span]:
        for found in _ANY_SHAPE.finditer(text):
            yield Span(*found.span(), _KINDS[(found.lastindex or 0) - 1])
        backwards = text[::-1]
        for secret in self._known:
            yield from (Span(start, end, "secret") for start, end in _starts_of(secret, text))
            for start, end in _starts_of(secret[::-1], backwards):
                yield Span(len(text) - end, len(text) - start, "secret")


def _starts_of(secret: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the secret stands whole, or cut off by an ellipsis."""
    start = -1
    while (start := text.find(secret[:SHORTEST_KNOWN_SECRET], start + 1)) >= 0:
        if text.startswith(secret, start):
            yield start, start + len(secret)
        elif ELLIPSIS in text[start : start + len(secret) + len(ELLIPSIS)]:
            same = sum(takewhile(bool, map(eq, secret, text[start : start + len(secret)])))
            if (end := text.rfind(ELLIPSIS, start + SHORTEST_KNOWN_SECRET, start + same + len(ELLIPSIS))) >= 0:
                yield start, end


def is_secret_name(name: str) -> bool:
    """For an option, a variable and a line of a `.env` file alike."""
    plain = name.lower().replace("-", "_").replace(".", "_")
    return name.isascii() and not _NOT_A_SECRET_NAME.search(plain) and bool(_SECRET_NAME.search(plain))


def without_secret_arguments(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The command without the values of its secret options and variables, and those values."""
    masked, values = list(words), []
    for at, word in enumerate(words):
        name, equals, value = word.partition("=")
        if at and words[at - 1].startswith("--") and is_secret_name(words[at - 1]):
            masked[at], value = "[REDACTED:argument]", word
        elif equals and is_secret_name(name):
            masked[at] = f"{name}=[REDACTED:argument]"
        else:
            continue
        values.append(value)
    return masked, values
