"""Whether a test's text may put together a path that leads out of its copy. It is only a reason to find out."""

import re
from collections.abc import Iterable
from pathlib import PurePath

NEARBY_LINES = 5
_HOME = r"\bHOME\b|UserHomeDir|\bhome_dir\b|\buser\.home\b|\bDir\.home\b|~/"
_VARIABLE = r"(?i:getenv|lookupenv)|\benv::var|\bENV\[|\$\{?[A-Z_]+\}?\"?/"
_CACHE = r"(?i:cache)|/tmp/|\bos\.TempDir|\benv::temp_dir|java\.io\.tmpdir"
# A URL or a Go import often holds the names of the checkout and of the folder above it.
_ADDRESS = re.compile(r"""["'](?:\w++://)?[\w-]++\.[\w.-]++/[^"'\s]*+""")


def may_reach_the_checkout(test: str, root: PurePath, data: str) -> bool:
    """It names the data near the home folder, or the checkout near anything that such a path may start with."""
    above = [_part_named([name]) for name in root.parts[1:-1]]
    test, starts = _ADDRESS.sub("", test), "|".join([_HOME, _VARIABLE, *above])
    return _are_near(test, _HOME, _part_named(data.split("/"))) or _are_near(test, starts, _part_named([root.name]))


def may_keep_a_copy(test: str, data: str) -> bool:
    return _are_near(test, _CACHE, _part_named(data.split("/")))


def _part_named(names: Iterable[str]) -> str:
    return rf"""(?<=["'/])(?:{"|".join(map(re.escape, names))})(?=["'/\s]|$)"""


def _are_near(text: str, first: str, second: str) -> bool:
    if not (re.search(first, text) and re.search(second, text)):
        return False
    starts, names = ({n for n, line in enumerate(text.splitlines()) if re.search(p, line)} for p in (first, second))
    return any(not names.isdisjoint(range(at - NEARBY_LINES, at + NEARBY_LINES + 1)) for at in starts)
