"""Ending on SIGTERM. Drivers are in sessions of their own, so they end only if the suite unwinds.

The signal is only noted, and every long wait looks for the note. An exception from the handler itself could be
dropped by a finalizer, or cut a clean-up short.
"""

import signal

EXIT_TERMINATED = 128 + signal.SIGTERM
LOOK_EVERY_SECONDS = 0.1

_heard: list[int] = []


class Terminated(BaseException):
    """Not SystemExit, which Hypothesis takes for a failing input."""


def listen_for_termination() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: _heard.append(number))


def unwind_if_terminated() -> None:
    if _heard:
        raise Terminated
