"""An outside reviewer's findings. Nobody vouches for them, so each is model-assisted, and only ever advises."""

from pathlib import Path

from veridelta.core.reading import read_json
from veridelta.core.refusal import Refusal
from veridelta.core.validation import shape_faults
from veridelta.delivery.shapes import Concern
from veridelta.host.errors import InvalidFile
from veridelta.host.files import read_document
from veridelta.host.limits import MAX_CLAIMS_BYTES


def read_review(path: Path) -> list[Concern]:
    try:
        if not isinstance(findings := read_json(read_document(path, MAX_CLAIMS_BYTES)), list):
            raise Refusal("wrong-type", "a list of findings is due")
    except Refusal as refusal:
        raise InvalidFile(f"{path}: {refusal}") from None
    for finding in (each for each in findings if isinstance(each, dict)):
        finding.update({"category": "ambiguity", "subjects": []} | finding, method="model_assisted")
    if faults := [
        f"{path}: {Refusal(fault.code, fault.message, f'/{at}{fault.pointer}')}"
        for at, finding in enumerate(findings)
        for fault in shape_faults("driver-protocol", finding, "Concern")
    ]:
        raise InvalidFile(*faults)
    return findings
