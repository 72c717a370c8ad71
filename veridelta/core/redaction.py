"""Takes secrets out of text (REC-5 to REC-7). Every pattern runs in time that is linear in the text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

SHORTEST_KNOWN_SECRET = 8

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
_KINDS = list(_SHAPES)
_ANY_SHAPE = re.compile("|".join(f"({pattern})" for pattern in _SHAPES.values()))
# Each shape holds or follows one of these. Looking for them first is many times faster.
_ANY_HINT = re.compile(r"---|A[KSI]|gh[pousr]_|github_|glpat|xox|k_|npm_|pypi-|eyJ|sk-|earer |Basic |://")
_SECRET_NAME = re.compile(
    r"(?:[a-z0-9_-]*[_-])?(?:token|secret|password|passwd|(?:api|access|private|secret)[_-]?key)",
    re.ASCII | re.IGNORECASE,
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

    def __call__(self, text: str) -> str:
        if not _ANY_HINT.search(text) and not any(secret in text for secret in self._known):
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
        for secret in self._known:
            start = -1
            while (start := text.find(secret, start + 1)) >= 0:
                yield Span(start, start + len(secret), "secret")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(name))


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
