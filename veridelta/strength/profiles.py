"""Making a profile of either version, and replaying it or its benchmark (PRF-9, PRF-10, PRF-15, PRF-16)."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, cast

from veridelta.core.reading import read_json
from veridelta.core.refusal import Refusal
from veridelta.core.validation import check_shape, has_shape
from veridelta.strength import benchmarks, profile_v1, profile_v2
from veridelta.strength.artifacts import digest_of, failed_checks, omitting, read_as, replayed
from veridelta.strength.campaigns import campaign_checks
from veridelta.strength.lanes import Budgets, budgets_of
from veridelta.strength.shapes import ProfilerReplay, ProfileV1, ProfileV2


class Version(NamedTuple):
    policy: str
    budget: str
    source: str
    check_source: Callable[[Any], Mapping[str, object]]
    findings: Callable[[Any, Any, Budgets], dict[str, Any]]
    bindings: Mapping[str, str]
    """Members of the report, and those of the source that they repeat."""


VERSIONS = {
    "profile-v1": Version(
        "ProfileV1Policy", "maximumReferenceP95Ms", "campaign-manifest", campaign_checks, profile_v1.findings, {}
    ),
    "profile-v2": Version(
        "ProfileV2Policy",
        "maximumWarmTotalWallP95Us",
        "benchmark-artifact",
        benchmarks.benchmark_checks,
        profile_v2.findings,
        {"benchmarkDigest": "artifactDigest", "comparisonScopeDigest": "comparisonScopeDigest"},
    ),
}


def _version(kind: str) -> Version:
    if kind not in VERSIONS:
        raise LookupError(f"{kind!r:.60} is not one of the kinds {', '.join(VERSIONS)}")
    return VERSIONS[kind]


def profile(kind: str, source: bytes | str, policy: bytes | str) -> ProfileV1 | ProfileV2:
    """The `profile-v1` of a campaign's manifest, or the `profile-v2` of a benchmark artifact."""
    version = _version(kind)
    check_policy(kind, terms := read_json(policy))
    return profile_of(kind, read_as(version.source, source), terms)


def replay_timings(kind: str, document: bytes | str) -> ProfilerReplay:
    """Whether a `benchmark-artifact`, `profile-v1` or `profile-v2` is intact, and follows from its evidence."""
    names = benchmarks.CHECKS if kind == "benchmark-artifact" else _check_names(_version(kind))
    if not has_shape(kind, value := read_json(document)):
        return cast(ProfilerReplay, replayed(names, None))
    return profile_checks(kind, value) if kind in VERSIONS else benchmarks.benchmark_checks(value)


def check_policy(kind: str, policy: Any) -> None:
    version = VERSIONS[kind]
    check_shape(kind, policy, version.policy)
    budgets_of(policy["lanes"], version.budget)


def profile_of(kind: str, source: Any, policy: Any) -> ProfileV1 | ProfileV2:
    version = VERSIONS[kind]
    if not (replay := version.check_source(source))["valid"]:
        raise Refusal("source-invalid", f"it fails replay: {failed_checks(replay)}")
    report = _findings(version, source, policy) | {own: source[its] for own, its in version.bindings.items()}
    report |= {"policy": policy, "policyDigest": digest_of(policy), "source": source}
    return cast(ProfileV1 | ProfileV2, report | {"reportDigest": digest_of(report)})


def profile_checks(kind: str, report: Any) -> ProfilerReplay:
    version, source = VERSIONS[kind], report["source"]
    source_stands = bool(version.check_source(source)["valid"])
    results = {
        "sourceValid": source_stands,
        "sourceBindingValid": all(report[own] == source[its] for own, its in version.bindings.items()),
        "policyDigestValid": report["policyDigest"] == digest_of(report["policy"]),
        "reportDigestValid": report["reportDigest"] == digest_of(report, "reportDigest"),
        "semanticsValid": source_stands and _follows(version, report),
    }
    names = _check_names(version)
    return cast(ProfilerReplay, replayed(names, [results[name] for name in names]))


def _check_names(version: Version) -> tuple[str, ...]:
    binding = ["sourceBindingValid"] if version.bindings else []
    return "sourceValid", *binding, "policyDigestValid", "reportDigestValid", "semanticsValid"


def _findings(version: Version, source: Any, policy: Any) -> dict[str, Any]:
    return version.findings(source, policy, budgets_of(policy["lanes"], version.budget))


def _follows(version: Version, report: Any) -> bool:
    stated = omitting(report, "policy", "source", "policyDigest", "reportDigest", *version.bindings)
    try:
        return bool(stated == _findings(version, report["source"], report["policy"]))
    except Refusal:
        return False
