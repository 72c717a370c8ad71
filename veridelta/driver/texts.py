"""Documents as they reach a driver."""

import base64

from veridelta.core.canonical import utf8
from veridelta.core.refusal import Refusal
from veridelta.core.shapes import Text


def bytes_of(text: Text) -> bytes:
    try:
        if isinstance(text, str):
            return utf8(text)
        return base64.b64decode(text["base64"], validate=True)
    except ValueError as error:
        raise Refusal("bad-request", f"not base64: {error}") from None
