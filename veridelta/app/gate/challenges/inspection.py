"""The challenge `inspection`, and the heuristic concerns that come from reading the same code."""

import posixpath
from collections.abc import Iterator

from veridelta.app.execution.change import Change
from veridelta.app.execution.spec import Executor
from veridelta.app.gate.challenges.base import ChallengeResult
from veridelta.app.source.code import READABLE, SOURCE, strings_in, suffix
from veridelta.app.source.heuristics import MOST_PLACES, guesses
from veridelta.app.source.names import is_tooling
from veridelta.app.source.project import is_read
from veridelta.app.source.test_awareness import added_signs
from veridelta.delivery.shapes import Concern
from veridelta.delivery.wording import listed


def challenge(change: Change, executor: Executor) -> Iterator[ChallengeResult]:
    diff, classification, in_use = change.diff, change.classification, _in_use(change)
    found = guesses(diff.old, diff.new, in_use, classification.tests)
    concerns = [
        Concern(category="ambiguity", method="heuristic", subjects=subjects[:MOST_PLACES], statement=statement)
        for statement, subjects in found.items()
    ]
    yield _read_product(change, in_use)._replace(concerns=concerns)


def _read_product(change: Change, in_use: set[str]) -> ChallengeResult:
    diff, product = change.diff, change.classification.product
    if signs := added_signs(diff.old, diff.new, product, in_use, change.classification.tests):
        return ChallengeResult("inspection", "failed", list(map(str, signs)))
    if unread := sorted({suffix(path) for path in product} & (SOURCE - READABLE - {".sh"})):
        return ChallengeResult("inspection", "skipped", notes=f"Files that end in {', '.join(unread)} are not read.")
    if large := sorted(filter(is_read, product & diff.tree.files.keys() - diff.new.contents.keys())):
        return ChallengeResult("inspection", "skipped", notes=f"Too large to read: {listed(large)}.")
    return ChallengeResult("inspection", "passed")


def _in_use(change: Change) -> set[str]:
    """Of the product's changed files. Build scripts and documents may speak of the tests as they like."""
    project, classification = change.diff.new, change.classification
    # Where the runner does not show what it loaded, it may be anything.
    loaded = change.result.loaded if change.result.shows_loaded else classification.product
    in_use = {path for path in classification.product.intersection(loaded or ()) if not is_tooling(path)}
    if not (others := (classification.product - in_use) & project.code.keys()):
        return in_use
    tests = {*classification.tests, *classification.new_tests} & change.diff.tree.files.keys()
    texts = (text for path in tests for text in strings_in(project.code.get(path, "")))
    mentioned = {posixpath.basename(word) for text in texts for word in text.split()}
    started = {path for path in project.code if posixpath.basename(path) in mentioned}  # As a program, perhaps.
    return in_use | project.imports.reached_among(others, tests | started)
