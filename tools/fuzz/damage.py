"""Ways to damage a text or a JSON value."""

import json
from functools import reduce
from random import Random
from typing import Any

from conformance_suite import pointers

ODD_VALUES: list[Any] = [
    *(None, True, False, 0, 1, -1, 0.5, 2**53 - 1, 2**53, -(2**53), 1e308, 10**30),
    *([], {}, [[]], [None], {"": None}, "", " ", "\0", "\n", "\ud800", "é", "\U0001f600", "x" * 5000),
    *("/", "..", "*", "**", "::", "0", "-1", "sha256:", "9999-12-31T23:59:59-23:59"),
]
ODD_TEXTS = [*"\"'\\{}[]<>&#:,-0\n\r\t\0\ufeff\u2028\x1b\U0001f600", "1e999", "9" * 5000, "]]>", "&#0;", "\\ud800"]


def damaged_text(text: str, random: Random) -> str:
    start = random.randint(0, len(text))
    end = min(len(text), start + random.choice((1, 1, 2, 8, 60)))
    lines = text.splitlines(keepends=True) or [""]
    at = random.randrange(len(lines))
    return random.choice(
        (
            text[:start],
            text[start:],
            text[:start] + text[end:],
            text[:end] + text[start:],
            text[:start] + random.choice(ODD_TEXTS) + text[random.choice((start, end)) :],
            "".join(lines[:at] + lines[at + 1 :]),
            "".join([*lines[:at], random.choice(lines), *lines[at:]]),
        )
    )


def damaged(value: Any, random: Random) -> Any:
    """One part is changed. Within a text that holds JSON, that is mostly a part of its value."""
    routes, parts = _parts(value)
    if not parts:
        return damaged_text(value, random) if isinstance(value, str) else random.choice(ODD_VALUES)
    # A long text is a whole document, and deserves more than one member's share.
    [at] = random.choices(range(len(parts)), [1 + len(part) / 20 if type(part) is str else 1 for part in parts])
    place = reduce(pointers.below, routes[at], "")
    return pointers.edited(value, {place: _replacement(parts[at], parts, random)})


def _parts(value: Any) -> tuple[list[tuple[str | int, ...]], list[Any]]:
    """The route to everything inside `value`, and what stands there."""
    routes: list[tuple[str | int, ...]] = [()]
    parts = [value]
    for route, part in zip(routes, parts, strict=True):  # Both grow as they are read.
        if type(part) is dict:
            routes += [(*route, name) for name in part]
            parts += part.values()
        elif type(part) is list:
            routes += [(*route, index) for index in range(len(part))]
            parts += part
    return routes[1:], parts[1:]


def _replacement(old: Any, others: list[Any], random: Random) -> Any:
    if isinstance(old, str) and old.lstrip()[:1] in ("{", "[") and random.random() < 0.8:
        try:
            return json.dumps(damaged(json.loads(old), random))
        except (ValueError, RecursionError):
            return damaged_text(old, random)
    # A value of the same type more often gets past the shape, to the rules behind it.
    parts = [*random.choices(others, k=8), *ODD_VALUES]
    choices = [
        pointers.ABSENT,
        random.choice(ODD_VALUES),
        *random.choices([p for p in parts if type(p) is type(old)], k=2),
    ]
    match old:
        case str():
            choices += [damaged_text(old, random)] * (2 + len(old) // 20)
        case list() if old:
            choices += [old[1:], old[:-1], old[::-1], [*old, old[0]]]
        case int() if not isinstance(old, bool):
            choices += [old - 1, old + 1]
    return random.choice(choices)
