"""`veridelta run -- pytest` on 5,000 trivial tests, against pytest alone."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.bench.measuring import VERIDELTA, Figure, in_turn, of_command, time_figure

FILES, TESTS_IN_A_FILE = 50, 100
ROUNDS = 21  # One run of pytest can differ from the next by more than all that is measured here.
# The bytecode is written whatever the environment says, since compiling on every run would flatter the ratio.
WITH_BYTECODE = ("env", "-u", "PYTHONDONTWRITEBYTECODE", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
PYTEST = (sys.executable, "-m", "pytest", "-q")


def figures(folder: Path) -> Iterator[Figure]:
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    (folder / ".gitignore").write_text("__pycache__/\n")
    tests = "".join(f"def test_{n}():\n    assert {n} + 1 > {n}\n" for n in range(TESTS_IN_A_FILE))
    for number in range(FILES):
        (folder / f"test_{number}.py").write_text(tests)
    pairs = in_turn(
        lambda: of_command([*WITH_BYTECODE, *VERIDELTA, "run", "--", *PYTEST], folder),
        lambda: of_command([*WITH_BYTECODE, *PYTEST], folder),
        ROUNDS,
    )
    if not any(folder.glob(".veridelta/runs/*")):
        raise RuntimeError("nothing was recorded")
    yield time_figure(f"run on {FILES * TESTS_IN_A_FILE} tests: time / bare pytest", pairs, 1.2)
