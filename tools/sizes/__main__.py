"""Runs the parts that are named, or all. Fails if a figure misses its bound."""

import sys
import tempfile
from pathlib import Path

from tools.bench.measuring import missed
from tools.sizes import growth, refusals

PARTS = {"refusals": refusals.figures, **growth.PARTS}


def main(names: list[str]) -> None:
    if unknown := set(names) - PARTS.keys():
        sys.exit(f"no part is named {min(unknown)}; choose from {', '.join(PARTS)}")
    misses = 0
    for name in names or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            misses += missed(PARTS[name](Path(folder)))
    sys.exit(bool(misses))


if __name__ == "__main__":
    main(sys.argv[1:])
