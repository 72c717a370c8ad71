"""Which of some files and folders are opened, by any process and through any path. It needs Linux; see inotify(7)."""

import contextlib
import os
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path

IN_OPEN, IN_Q_OVERFLOW = 0x20, 0x4000
_EVENT = struct.Struct("iIII")  # The watch, the mask, a cookie, and the length of the name that follows.
_READ_BYTES = 2**16


class Watch:
    def __init__(self, queue: int, names: Mapping[int, list[str]]) -> None:
        self._queue, self._names, self._opened = queue, names, set[str]()

    def opened(self) -> set[str]:
        """So far. An event is queued before the call that opens its file returns."""
        self._opened.update(self._new_events())
        return set(self._opened)

    @contextlib.contextmanager
    def overlooking(self, name: str) -> Iterator[None]:
        self.opened()
        yield
        self._opened.update(each for each in self._new_events() if each != name)

    def _new_events(self) -> Iterator[str]:
        with contextlib.suppress(BlockingIOError):
            while data := os.read(self._queue, _READ_BYTES):
                at = 0
                while at < len(data):
                    watch, mask, _, name_length = _EVENT.unpack_from(data, at)
                    at += _EVENT.size + name_length
                    if mask & IN_Q_OVERFLOW:  # Any of them may be among the lost events.
                        yield from (name for names in self._names.values() for name in names)
                    elif mask & IN_OPEN and not name_length:  # With a name, it is about something in a watched folder.
                        yield from self._names[watch]


@contextlib.contextmanager
def watching(places: Mapping[str, Path]) -> Iterator[Watch | None]:
    """The watch gives these places by their keys. `None` if the system has no inotify, or refuses a watch."""
    queue, names = -1, dict[int, list[str]]()
    with contextlib.suppress(ImportError, AttributeError):  # Python can be built without ctypes.
        import ctypes

        queue = (libc := ctypes.CDLL(None)).inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    if queue < 0:
        yield None
        return
    try:
        for name, place in places.items():  # Two paths to one file share a watch.
            names.setdefault(libc.inotify_add_watch(queue, os.fsencode(place), IN_OPEN), []).append(name)
        yield None if -1 in names else Watch(queue, names)
    finally:
        os.close(queue)
