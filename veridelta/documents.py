"""The consumer: accepts or refuses any kind of document that the spec defines."""

from collections.abc import Callable
from typing import Any

from veridelta.core.reading import read_json
from veridelta.core.validation import check_shape
from veridelta.delivery.contract_faults import check_contract
from veridelta.delivery.events import check_event
from veridelta.delivery.evidence import check_sound
from veridelta.delta.consistency import check_gate_report, check_report
from veridelta.delta.records import check_record

FURTHER_RULES: dict[str, Callable[[Any], object] | None] = {
    "run-record": check_record,
    "comparison-report": check_report,
    "gate-report": check_gate_report,
    "contract": check_contract,
    "event": check_event,
    "evidence": check_sound,
    "delivery": None,
    "delivery-report": None,
    **dict.fromkeys(("campaign-request", "command-result", "campaign-evidence", "campaign-manifest")),
    **dict.fromkeys(("benchmark-evidence", "benchmark-artifact", "profile-v1", "profile-v2")),
    **dict.fromkeys(("trust-policy", "corpus-case", "admission-record", "provenance-sidecar")),
    **dict.fromkeys(("allocation-request", "allocation", "allocation-commitment", "allocation-reveal")),
    **dict.fromkeys(("experiment-plan", "run-receipt", "structured-result", "experiment-artifact")),
    "conformance-report": None,
    "certificate": None,
}


def validate(kind: str, text: bytes | str) -> dict[str, Any]:
    """The document of this `kind` that `text` holds. Raises `Refusal` if it is not valid (CON-1)."""
    if kind not in FURTHER_RULES:
        raise LookupError(f"{kind!r:.60} is not one of the kinds {', '.join(FURTHER_RULES)}")
    document: dict[str, Any] = read_json(text)
    check_shape(kind, document)
    if rules := FURTHER_RULES[kind]:
        rules(document)
    return document
