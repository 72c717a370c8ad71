"""Temporary folders that are removed even after a kill, by the next command that needs one."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from veridelta.host.locks import held

PREFIX = "veridelta-copies-"


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    for left in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/in-use"):
        with contextlib.suppress(OSError), held(left.parent):
            if left.parent.lstat().st_uid == os.getuid():
                shutil.rmtree(left.parent, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True) as name, held(Path(name)):
        Path(name, "in-use").touch()  # Only now may others try the lock.
        yield Path(name).resolve()
