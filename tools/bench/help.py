"""`--help` of both commands, against Python's own start."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tools.bench.measuring import Figure, in_turn, of_command, time_figure

ROUNDS = 31


def figures(folder: Path) -> Iterator[Figure]:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    for name in ("veridelta", "veridelta-conform"):
        pairs = in_turn(
            partial(of_command, [str(Path(sys.executable).with_name(name)), "--help"], folder),
            partial(of_command, [sys.executable, "-c", "import json"], folder),
            ROUNDS,
        )
        yield time_figure(f'{name} --help: time / python -c "import json"', pairs, 6)
