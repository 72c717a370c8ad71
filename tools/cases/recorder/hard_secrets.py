"""Corners of each pattern for secrets. A case is a table of pieces of text, each with what it becomes."""

from collections.abc import Iterator

from conformance_suite.builders.captures import FILLER, SECRETS
from tools.cases.drafting import Draft
from tools.cases.recorder.sealing import redacted

FACE, GONE = "\U0001f600", "[REDACTED:secret]"
BEGIN, KEY = "-----BEGIN ", "PRIVATE" + " KEY-----"
A20, W = FILLER[:20], "a-_B3" * 14
Piece = str | tuple[str, str]
"""A text that stays, or a text and what it becomes."""


def pieces(name: str, rule: str, reason: str, table: list[Piece], *secrets: str) -> Draft:
    pairs = [(each, each) if isinstance(each, str) else each for each in table]
    text, wanted = ("\n".join(side) for side in zip(*pairs, strict=True))
    return redacted(name, rule, reason, text, wanted, *secrets)


def span(kind: str, secret: str, before: str = "", after: str = "") -> Piece:
    return before + secret + after, f"{before}[REDACTED:{kind}]{after}"


def tokens() -> Iterator[Draft]:
    unguarded = [
        span(kind, secret, "\xe9" if kind in ("jwt", "api-key") else "x", "\xe9") for kind, secret in SECRETS.items()
    ]
    yield pieces(
        "tokens-within-words", "REC-6", "Each goes each time, and only ASCII letters are letters.", unguarded * 2
    )
    swapped: list[Piece] = [
        secret[:4].swapcase() + secret[4:] for kind, secret in SECRETS.items() if kind != "private-key"
    ]
    yield pieces("tokens-in-another-case", "REC-6", "Letter case counts.", swapped)
    aws, jwt = SECRETS["aws-key"], SECRETS["jwt"]
    tables: dict[str, list[Piece]] = {
        "aws-key": [
            span("aws-key", aws, "A", "_"),
            span("aws-key", aws, "", "-"),
            f"{aws}a",
            f"{aws}7",
            aws[:-1] + "q",
            "ABIA" + aws[4:],
        ],
        "github-token": [
            *(span("github-token", f"gh{letter}_{FILLER}", "", "_-x") for letter in "pousr"),
            span("github-token", f"github_pat_{W}"),
            f"gha_{FILLER}",
            f"github_pat_{W[:21]}",
            f"ghp_{A20}_{A20}",
        ],
        "slack-token": [
            *(span("slack-token", f"xox{letter}-0{W}") for letter in "abeprs"),
            f"xoxc-0{W}",
            f"xoxb-{W}",
            f"xoxb-\u0661{W}",
        ],
        "stripe-key": [
            span("stripe-key", f"rk_live_{FILLER}", "", "_x"),
            span("stripe-key", f"sk_test_{FILLER}", "", "-x"),
            f"sk_test_{FILLER[:23]}",
            f"pk_live_{A20}",
        ],
        "other-tokens": [
            span("gitlab-token", f"glpat-{W}", "", ".x"),
            span("google-key", f"AIza{W[:35]}", "", "more"),
            span("npm-token", f"npm_{FILLER}", "", "-x"),
            span("pypi-token", f"pypi-AgE{W}"),
        ],
        "jwt": [
            span("jwt", f"eyJ{W}.{W}.{W}", ".", ".fourth-part"),
            *(before + jwt for before in "a_-7"),
            jwt.replace(".", ":"),
            f"eyJ{W[:7]}.{W}.{W}",
            f"eyJ{W}.{W[:7]}.{W}",
        ],
        "api-key": [
            *(span("api-key", f"sk-{W}", before) for before in "_-"),
            *(f"{before}sk-{W}" for before in "aZ7"),
            span("api-key", f"sk-{'a' * 59}1b"),
            span("api-key", f"sk-1{'a' * 19}"),
            f"sk-{'a' * 60}1",
            f"sk-{'a' * 20} 1",
        ],
        "bearer-token": [
            span("bearer-token", "aZ0._~+/=-" * 3, "xBearer ", ",x"),
            *(before + A20 for before in ("BEARER ", "Bearer  ", "Bearer\t", "Basic ", "authorization: basic ")),
            f"Bearer {A20[1:]}",
        ],
    }
    for name, table in tables.items():
        yield pieces(f"edges-of-{name}", "REC-6", "Each part of the pattern counts.", table)


def passwords() -> Iterator[Draft]:
    in_urls = [
        span("password", ":p", "://", "@h"),
        span("password", "u:p:q@r@s", "a://", "@h b@c"),
        span("password", "u\xa0:p\u2028\x0c'\"&", "a://", "@h"),
        *("a://u:@h", "a://u@h:1@x", "a:/u:p@h", "a://u:p/q@h", "a://u/v:p@h"),
        *(f"a://{login}@h" for space in " \t\r\n" for login in (f"u{space}:p", f"u:p{space}q")),
    ]
    yield pieces("edges-of-url-passwords", "REC-6", "Only four characters are white space here.", in_urls)
    in_queries = [
        *(span("password", "a=b", "?pAsSwOrD=", f"{end}c") for end in " \t\r\n&;'\""),
        span("password", "a\xa0\x0c/#?,@b", ";pwd="),
        *("?password=&a", "?pa\u017f\u017fword=a", "?pass=a", "?xpwd=a", ",pwd=a", "pwd=a"),
    ]
    yield pieces("edges-of-query-passwords", "REC-6", "Each part of the pattern counts.", in_queries)


def keys() -> Iterator[Draft]:
    block = KEY.replace("KEY", "KEY BLOCK")
    table = [
        span("private-key", f"{BEGIN}{KEY}\r\na\u2028\n-----END {KEY}", "", " between"),
        span("private-key", f"{BEGIN}{'A ' * 10}{KEY}{block}"),
        span("private-key", f"{BEGIN}{block}{SECRETS['aws-key']} {KEY}"),
        *(f"{BEGIN}{label}{KEY}" for label in ("A" * 21, "rsa ", "X509 ")),
        f"{BEGIN}PUBLIC KEY-----",
    ]
    yield pieces("edges-of-private-keys", "REC-6", "Each key ends at the next end, in either spelling.", table)
    unended = span("private-key", f"{BEGIN}{KEY}\na\n\nb\n")
    yield pieces("key-to-the-very-end", "REC-6", "It takes every line, and the last line feed.", [unended])


def order() -> Iterator[Draft]:
    github = SECRETS["github-token"]
    table = [
        span("github-token", github, "Bearer ", ".tail"),
        span("jwt", SECRETS["jwt"], "Bearer ", "=="),
        span("api-key", SECRETS["api-key"], "Bearer "),
        span("bearer-token", f"x{github}", "Bearer "),
        span("github-token", github, "a://", ":p@h"),
        span("password", f"u:{github}", "a://", "@h"),
        span("github-token", github, "?pwd=", "!"),
        span("gitlab-token", f"glpat-{github}"),
        (SECRETS["google-key"] * 2, "[REDACTED:google-key]" * 2),
        (f"{SECRETS['google-key']}sk-{A20}", f"[REDACTED:google-key]sk-{A20}"),
    ]
    yield pieces("rows-in-order", "REC-6", "The leftmost wins, then the first row, in the text as it was given.", table)
    table = [
        span("secret", f"key is {github}"),
        span("github-token", f"{github} and more"),
        span("secret", "0123456789abcdefghij"),
    ]
    secrets = ("key is gh", f"{github} and more", "cdefghij", "12345678", "0123456789abc")
    yield pieces(
        "spans-are-joined", "REC-5", "A span reaches as far as any that it shares a character with.", table, *secrets
    )


def known() -> Iterator[Draft]:
    odd = ["a.c*e(g[$&\\", " padded ", "two\nlines", FACE * 8, "12345678"]
    table = [
        *(span("secret", each, "\xe9", "$&") for each in odd),
        "abccce(g[",
        "padded",
        "TWO\nLINES",
        "x" + FACE * 7,
        "1234567",
    ]
    yield pieces(
        "odd-secrets", "REC-5", "They are plain text, and are counted in code points.", table, "", "x" + FACE * 6, *odd
    )
    table = [span("secret", "ab" * 7, "", "a"), span("secret", "x" * 9), ("12345678" * 2, GONE * 2)]
    yield pieces(
        "secret-overlaps-itself",
        "REC-5",
        "Each occurrence is a span.",
        table,
        "ab" * 4,
        "x" * 8,
        "12345678",
        "12345678",
    )
    yield pieces(
        "marker-is-not-searched",
        "REC-5",
        "Spans are found in the text as it was given.",
        [span("secret", "12345678")],
        "12345678",
        "REDACTED",
    )
    table = [
        span("secret", "sesame-street", "...."),
        span("secret", "open-sesame-stree", "open-", "..."),
        *(
            "open-sesame..",
            "open-sesame\u2026",
            "open-sesame ...",
            "...open-sesame",
            "sesame-street...",
            "pen-sesame-s...",
            "...sesame-stree",
        ),
        span("secret", "ab" * 5, "", "..."),
        span("secret", FACE * 8, "", "..."),
        f"{FACE * 7}...{FACE * 6}z",
        span("secret", f"{FACE * 7}z", "..."),
    ]
    secrets = ("open-sesame-street", "ab" * 5 + "-end", f"{FACE * 9}z")
    yield pieces(
        "edges-of-shortened-secrets",
        "REC-5",
        "The longest start or end goes, if it has 8 code points.",
        table,
        *secrets,
    )
    for name, reason, piece, secret in (
        ("only-the-end-of-a-secret", "Nothing of its start need show.", span("secret", "e-street", "..."), secrets[0]),
        ("dot-before-the-ellipsis", "The longer start goes.", span("secret", "open-sesa.", "", "..."), "open-sesa.me"),
    ):
        yield pieces(name, "REC-5", reason, [piece], secret)
    yield pieces("empty-text", "REC-5", "It stays empty.", [""], "")
