"""JSON lists that people and programs hand to the gate. Each fault names the file and the place."""

from pathlib import Path
from typing import Any

from veridelta.core.reading import read_json
from veridelta.core.refusal import Refusal
from veridelta.core.validation import shape_faults
from veridelta.host.errors import InvalidFile


def list_in(data: bytes, path: Path, of_what: str) -> list[Any]:
    try:
        if not isinstance(items := read_json(data), list):
            raise Refusal("wrong-type", f"a list of {of_what} is due")
    except Refusal as refusal:
        raise InvalidFile(f"{path}: {refusal}") from None
    return items


def require_shape(items: list[Any], shape: str, path: Path) -> None:
    if faults := [
        f"{path}: {Refusal(fault.code, fault.message, f'/{at}{fault.pointer}')}"
        for at, item in enumerate(items)
        for fault in shape_faults("driver-protocol", item, shape)
    ]:
        raise InvalidFile(*faults)
