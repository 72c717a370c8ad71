"""The one error that the library raises for bad input."""

from collections.abc import Iterable


class Refusal(ValueError):
    """An input that has no result.

    `code` and `pointer` are fixed by the spec. `message` is for people, and may change.
    """

    def __init__(self, code: str, message: str, pointer: str | None = None) -> None:
        self.code = code
        self.message = message
        self.pointer = pointer

    def __str__(self) -> str:
        place = f" at {self.pointer}" if self.pointer else ""
        return f"{self.message}{place} ({self.code})"


def pointer_to(path: Iterable[str | int]) -> str:
    """The JSON pointer (RFC 6901) that follows `path`."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)
