"""Divides cases by a seed (ALC-1 to ALC-4). The order of a request changes nothing."""

from collections.abc import Iterable
from operator import itemgetter

from veridelta.core.reading import read_json
from veridelta.core.refusal import Refusal
from veridelta.corpus.shapes import Allocation, AllocationRequest, Assignment, Partitions, RequestedStratum
from veridelta.corpus.terms import IDENTITY, VERSION, Document, Unique, check_not_empty, hash_of, only, sealed, shaped

_UNSTRATIFIED = "one count for all cases could leave a source with no holdout; give `strata`, one for each source"


def allocate(request: Document) -> Allocation:
    """The allocation that a request's seed gives. Raises `Refusal` if the request is not valid."""
    value = read_json(request)
    for older in ("calibrationCount", "caseIds"):
        if isinstance(value, dict) and older in value:
            raise Refusal("unstratified-input", _UNSTRATIFIED, f"/{older}")
    checked: AllocationRequest = shaped("allocation-request", value)
    _check_strata(checked["strata"])
    return split(checked["allocationId"], checked["seedDigest"], checked["strata"])


def check_count(stratum: RequestedStratum, index: int) -> None:
    count, cases = stratum["calibrationCount"], len(stratum["caseIds"])
    if not 1 <= count < cases:
        message = f"{stratum['sourceId']} needs a case on each side, and {count} of its {cases} are for calibration"
        raise Refusal("empty-partition", message, f"/strata/{index}/calibrationCount")


def split(allocation_id: str, seed: str, strata: list[RequestedStratum]) -> Allocation:
    by_source = [_assigned(stratum, seed) for stratum in sorted(strata, key=itemgetter("sourceId"))]
    assignments = sorted((each for own in by_source for each in own), key=itemgetter("scoreDigest", "caseId"))
    body = {
        "schemaVersion": VERSION,
        "allocationId": allocation_id,
        "algorithm": "SHA256_ASCENDING_SPLIT_V1",
        "seedDigest": seed,
        **_partitions(assignments),
        "strata": [only(own[0], IDENTITY) | _partitions(own) for own in by_source],
        "assignments": assignments,
    }
    allocation: Allocation = sealed(body, "allocationDigest")
    return allocation


def _check_strata(strata: list[RequestedStratum]) -> None:
    check_not_empty(strata, "/strata")
    unique_source, unique_case = Unique(), Unique()
    for index, stratum in enumerate(strata):
        for name, value in only(stratum, IDENTITY).items():
            unique_source(value, f"/strata/{index}/{name}")
        for place, case_id in enumerate(stratum["caseIds"]):
            unique_case(case_id.lower(), f"/strata/{index}/caseIds/{place}")
        check_count(stratum, index)


def _assigned(stratum: RequestedStratum, seed: str) -> list[Assignment]:
    scored = (
        (hash_of(f"TESTFORGE_CORPUS_ALLOCATION_V1\0{seed}\0{each}".encode()), each) for each in stratum["caseIds"]
    )
    return [
        {
            "caseId": case_id,
            "sourceId": stratum["sourceId"],
            "sourceIdentityDigest": stratum["sourceIdentityDigest"],
            "scoreDigest": score,
            "partition": "CALIBRATION" if rank < stratum["calibrationCount"] else "HOLDOUT",
        }
        for rank, (score, case_id) in enumerate(sorted(scored))
    ]


def _partitions(assignments: list[Assignment]) -> Partitions:
    calibration = _ids(each for each in assignments if each["partition"] == "CALIBRATION")
    return {
        "calibrationCount": len(calibration),
        "sourceCaseIds": sorted(_ids(assignments)),
        "calibrationCaseIds": calibration,
        "holdoutCaseIds": _ids(each for each in assignments if each["partition"] == "HOLDOUT"),
    }


def _ids(assignments: Iterable[Assignment]) -> list[str]:
    return [each["caseId"] for each in assignments]
