"""Which edits of the tests' build the old tests cannot be built without, such as a library that the product now needs.

An edit is needed only if fewer of the old tests run without it. That they fail without it never counts.
"""

from collections.abc import Callable, Collection, Sequence

from veridelta.app.source.build_scripts.edits import Edit

MOST_TRIALS = 16


def needed_edits(
    edits: Sequence[Edit], running_with_none: set[str], running_with: Callable[[Collection[Edit]], set[str]]
) -> list[Edit]:
    """`running_with` gives the old tests that run if a replay keeps these edits. Empty if the search gives up."""
    # What is put back may be used by what follows, and what is taken out may use what comes before.
    kept = sorted(
        edits,
        key=lambda edit: (not edit.removed, bool(edit.added), edits.index(edit) * (1 if edit.removed else -1)),
    )
    if not kept or (running := running_with(kept)) <= running_with_none:
        return []
    needed: list[Edit] = []
    waiting, too_few, trials = [kept], [set[Edit]()], 1
    while waiting:
        group = waiting.pop()
        rest = [edit for edit in kept if edit not in group]
        if set(rest) not in too_few:
            if (trials := trials + 1) > MOST_TRIALS:
                return []
            if (now := running_with(rest)) >= running:
                kept, running = rest, now
                continue
            too_few.append(set(rest))
        if half := len(group) // 2:
            waiting += [group[half:], group[:half]]
        else:
            needed += group
    return needed
