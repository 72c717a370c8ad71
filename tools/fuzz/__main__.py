"""Gives each operation and parser damaged input. Fails on anything but a result or a refusal."""

import argparse
import json
import sys
import tempfile
import traceback
from collections.abc import Iterator
from fnmatch import fnmatchcase
from random import Random
from typing import Any

from tools.fuzz.damage import damaged
from tools.fuzz.targets import Target, targets


def outcomes(target: Target, inputs: int, seed: int) -> Iterator[bool | tuple[str, Any]]:
    """For each input, whether it got a result, or else what went wrong and the input."""
    random = Random(f"{target.name} {seed}")
    for _ in range(inputs):
        given = sound = random.choice(target.seeds)
        for _ in range(random.choice((1, 1, 1, 2, 3))):
            given = damaged(given, random)
        if type(given) is not type(sound):
            given = json.dumps(given)
        try:
            yield target.check(sound, given)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            yield f"{type(error).__name__} in {place.name}, line {place.lineno}: {str(error)[:80]!a}", given


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("globs", nargs="*", default=["*"], help="of the targets' names")
    parser.add_argument("--inputs", type=int, default=100_000, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    options, failed = parser.parse_args(), False
    for target in (each for each in targets() if any(fnmatchcase(each.name, glob) for glob in options.globs)):
        seen = list(outcomes(target, options.inputs, options.seed))
        faults = {each[0].partition(": ")[0]: each for each in seen if isinstance(each, tuple)}
        print(f"{target.name}: {seen.count(True)} results, {seen.count(False)} refusals", flush=True)
        for what, given in faults.values():
            with tempfile.NamedTemporaryFile("w", prefix=f"{target.name}-", suffix=".json", delete=False) as file:
                json.dump(given, file)
            print(f"  FAULT {what}; the input is in {file.name}", flush=True)
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
