"""What CMake and Meson write when they configure a folder. It names the checkout, so a copy would build there."""

import os
from pathlib import Path

MARKS_A_CONFIGURED_FOLDER = ("CMakeCache.txt", "meson-private")
_CONFIGURATION = ("CMakeFiles", "CTestTestfile.cmake", "DartConfiguration.tcl", *MARKS_A_CONFIGURED_FOLDER)
_WRITTEN_BY_OTHER_TOOLS_TOO = ("Makefile", "build.ninja")


def is_configuration(place: Path) -> bool:
    return place.name in _CONFIGURATION or is_live_configuration(place)


def is_live_configuration(place: Path) -> bool:
    """Beside the tool's own folder. A file of such a name elsewhere may be a test's data."""
    is_named_so = place.name in _CONFIGURATION or place.name in _WRITTEN_BY_OTHER_TOOLS_TOO
    return is_named_so and any(os.path.lexists(place.with_name(name)) for name in ("CMakeFiles", "meson-private"))
