"""Where a path really leads. The judged change chooses its links, so no path into it is taken as it is written."""

import os
from pathlib import Path


def place_within(root: Path, path: str | Path) -> Path | None:
    """The real place of `path`, or `None` if links lead it out of `root`."""
    place = os.path.realpath(root / path)
    # At a circle of links, realpath gives up and leaves the rest unresolved, which a second pass shows.
    is_real = place == os.path.realpath(place)
    return Path(place) if is_real and Path(place).is_relative_to(os.path.realpath(root)) else None
