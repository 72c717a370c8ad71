"""The exact binomial interval (EXP-12). It uses integers only, so every platform gives the same permille."""

from bisect import bisect_left

WHOLE = 1000
TAIL = 40  # Each tail holds 1/40 of the probability, which leaves 95%.


def interval(wins: int, losses: int) -> tuple[int, int]:
    """For the share of wins, in permille, rounded outwards."""
    return _lower_end(wins, losses), WHOLE - _lower_end(losses, wins)


def _lower_end(wins: int, losses: int) -> int:
    if not wins:
        return 0
    certainty = WHOLE ** (wins + losses)
    # At 1000 permille the wins are certain, so the end lies below it.
    return bisect_left(range(WHOLE), True, key=lambda p: TAIL * _at_least(wins, losses, p) > certainty) - 1


def _at_least(wins: int, losses: int, p: int) -> int:
    """The chance of this many wins or more, times 1000 to the power of the trials."""
    trials, total, term = wins + losses, 0, 1
    for lost in range(losses + 1):
        # Horner's rule in p, where `term` is C(trials, lost) * (1000 - p) ** lost.
        total = total * p + term
        term = term * (WHOLE - p) * (trials - lost) // (lost + 1)
    return total * int(p**wins)
