"""Which replays a change needs. Every one of them runs and counts, whatever is declared or approved.

The first puts each changed file on its likelier side. The others try the files in doubt on both sides, in every
combination: a broken module and the data that was fitted to it agree with each other, and only one mix shows the break.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from veridelta.app.source.adaptation import Adaptation, adapt
from veridelta.app.source.classification import Classification, Mixture
from veridelta.app.source.code import SOURCE, suffix
from veridelta.app.source.project import folder_of

MOST_GROUPS = 3
"""So there are at most eight combinations. Past that, files cross to the other side together."""


class Replay(NamedTuple):
    mixture: Mixture
    """To apply to the change. If it is empty, the change's own run is the replay."""
    adaptation: Adaptation = Adaptation()
    as_tests: frozenset[str] = frozenset()
    """The files in doubt that are as the base has them."""
    as_product: frozenset[str] = frozenset()
    """Those that are as the change has them."""


class Plan(NamedTuple):
    replays: list[Replay]
    grouped: list[str]
    """Files in doubt that were too many to be tried one by one."""
    with_new_build: Replay | None
    """The change's build may take other tests than the base's, so here only a test that runs and fails counts."""


def plan_replays(classification: Classification) -> Plan:
    in_doubt, groups = classification.in_doubt, _groups(classification)
    replays: list[Replay] = []
    for crossed in _subsets(groups):
        as_tests = frozenset((in_doubt & classification.changed_tests) ^ crossed)
        mixture, adaptation = _adapted(classification, classification.old_tests_on_new_code_with(crossed), crossed)
        if all(mixture != each.mixture for each in replays):
            replays.append(Replay(mixture, adaptation, as_tests, frozenset(in_doubt - as_tests)))
    built = classification.with_new_build()
    last = Replay(*_adapted(classification, built, set())) if built and any(built) else None
    packages = classification.helper_packages
    grouped = (group for group in groups if len({packages.get(path, path) for path in group}) > 1)
    return Plan(replays, sorted(set[str]().union(*grouped)), last)


def _groups(classification: Classification) -> list[set[str]]:
    def kind(path: str) -> tuple[bool, bool]:
        is_of_tests = path in classification.changed_tests
        return is_of_tests, is_of_tests and suffix(path) in SOURCE

    def unit(path: str) -> str:
        return classification.helper_packages.get(path, path)

    keys: list[Callable[[str], object]] = [unit, lambda path: (kind(path), folder_of(unit(path))), kind]
    for key in keys:
        groups: dict[object, set[str]] = {}
        for path in sorted(classification.in_doubt):
            groups.setdefault(key(path), set()).add(path)
        if len(groups) <= MOST_GROUPS:
            break
    return list(groups.values())


def _subsets(groups: list[set[str]]) -> Iterator[set[str]]:
    for size in range(len(groups) + 1):
        yield from (set[str]().union(*chosen) for chosen in combinations(groups, size))


def _adapted(classification: Classification, mixture: Mixture, crossed: set[str]) -> tuple[Mixture, Adaptation]:
    if not any(mixture) and not classification.kept_edits:
        return mixture, Adaptation()
    tests = set(classification.tests) - crossed if crossed else classification.tests
    product = classification.changed - mixture.swapped - (classification.changed_tests - crossed)
    adaptation = adapt(classification.old, classification.new, product, tests, mixture.written)
    needed = [f"the tests' build needs the edit at {edit.place}" for edit in classification.kept_edits]
    written = {**mixture.written, **adaptation.written}
    return Mixture(mixture.swapped, written), adaptation._replace(followed=[*adaptation.followed, *needed])
