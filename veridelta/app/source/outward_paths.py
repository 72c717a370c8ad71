"""Whether tests may put together a path that leads out of their copy. It is only a reason to find out."""

import re
from collections.abc import Iterable
from pathlib import PurePath

NEARBY_LINES = 5
_HOME = re.compile(r"\bHOME\b|UserHomeDir|\bhome_dir\b|\buser\.home\b|\bDir\.home\b|~/")
_VARIABLE = re.compile(r"(?i:getenv|lookupenv)|\benv::var|\bENV\[|\$\{?[A-Z_]+\}?\"?/")
_CACHE = re.compile(r"(?i:cache)|/tmp/|\bos\.TempDir|\benv::temp_dir|java\.io\.tmpdir")
# A URL or a Go import often holds the names of the checkout and of the folder above it.
_ADDRESS = re.compile(r"""["'](?:\w++://)?[\w-]++\.[\w.-]++/[^"'\s]*+""")
_PART = re.compile(r"""(?<=["'/])[^"'/]++""")


class OutwardPaths:
    def __init__(self, tests: Iterable[str], root: PurePath) -> None:
        self._near_home: set[str] = set()
        self._near_a_cache: set[str] = set()
        near_any_start, above = set[str](), set(root.parts[1:-1])
        for lines in (_ADDRESS.sub("", test).splitlines() for test in tests):
            for number, line in enumerate(lines):
                is_home, is_cache = _HOME.search(line), _CACHE.search(line)
                is_start = is_home or _VARIABLE.search(line) or not above.isdisjoint(_PART.findall(line))
                if is_start or is_cache:
                    parts = _parts_in(lines[max(number - NEARBY_LINES, 0) : number + NEARBY_LINES + 1])
                    self._near_home.update(parts if is_home else ())
                    self._near_a_cache.update(parts if is_cache else ())
                    near_any_start.update(parts if is_start else ())
        self._names_the_checkout = root.name in near_any_start

    def may_reach_the_checkout(self, data: str) -> bool:
        return self._names_the_checkout or not self._near_home.isdisjoint(data.split("/"))

    def may_keep_a_copy(self, data: str) -> bool:
        return not self._near_a_cache.isdisjoint(data.split("/"))


def _parts_in(lines: list[str]) -> set[str]:
    """Of the paths in them. In a shell, a space may end one."""
    found = [part for line in lines for part in _PART.findall(line)]
    return {*found, *(part.partition(" ")[0] for part in found)}
