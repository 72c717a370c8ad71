"""An outside reviewer's findings. Nobody vouches for them, so each is model-assisted, and only ever advises."""

from pathlib import Path

from veridelta.delivery.shapes import Concern
from veridelta.host.files import read_document
from veridelta.host.limits import MAX_CLAIMS_BYTES
from veridelta.workflows.delivery.lists import list_in, require_shape


def read_review(path: Path) -> list[Concern]:
    findings = list_in(read_document(path, MAX_CLAIMS_BYTES), path, "findings")
    for finding in (each for each in findings if isinstance(each, dict)):
        finding.update({"category": "ambiguity", "subjects": []} | finding, method="model_assisted")
    require_shape(findings, "Concern", path)
    return findings
