"""A delivery report as Markdown. It decides nothing, and whatever a user wrote stays text."""

import re
from collections.abc import Iterable, Iterator

from veridelta.core.validation import check_shape
from veridelta.delivery.findings import is_outstanding
from veridelta.delivery.shapes import DeliveryReport, StatedFinding
from veridelta.delivery.wording import approval_line, listed, output_files, regression_tests, reuse_line, task_of

GATE_NAMES = {
    "G1": "Contract",
    "G2": "Traceability",
    "G3": "Execution",
    "G4": "Challenge",
    "G5": "Reconciliation",
    "G6": "Delivery",
}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def render_markdown(report: DeliveryReport) -> str:
    """The report as a page that is fit for a pull request."""
    check_shape("delivery-report", report)
    gates = [[f"{gate} {name}" for gate, name in GATE_NAMES.items()], [report["gates"].get(g, "") for g in GATE_NAMES]]
    blocks = [
        f"# Veridelta: {report['status']}",
        f"Task {_code(report['task'])} at revision {_code(report['revision'])}, "
        f"against {_code(report['delivery']['base']['revision'])}.",
        _table([("Criterion", "Requirement", "Result"), *_criteria(report)]),
        *_section("Findings", map(_finding, report["findings"])),
        *_approving(report),
        *_section("Exceptions", _exceptions(report)),
        *_section("Residual risks", _risks(report)),
        *_section("Failing tests", _failing(report)),
        *_section("Reused results", _reused(report)),
        *_section("New tests that fail on the base", map(_code, regression_tests(report))),
        "## Gates",
        _table(gates),
        *_section("Reconciliation", _reconciliation(report)),
        *_section("Withheld", _withheld(report)),
        _versions(report),
    ]
    return "\n\n".join(blocks) + "\n"


def _code(text: str) -> str:
    """A code span, since hosts turn `@name`, `#1` and addresses into links even where they are escaped."""
    text = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " * (text[:1] in "` " or text[-1:] in "` ")
    return f"{fence}{pad}{text}{pad}{fence}"


def _table(rows: Iterable[Iterable[str]]) -> str:
    header, *body = ([cell.replace("|", "\\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def _section(title: str, items: Iterable[str]) -> list[str]:
    lines = [f"- {item}" for item in items]
    return [f"## {title}", "\n".join(lines)] if lines else []


def _criteria(report: DeliveryReport) -> Iterator[tuple[str, str, str]]:
    texts = {each["id"]: each["text"] for each in task_of(report)["criteria"]}
    for row in report["requirements"]:
        yield _code(row["id"]), _code(texts.get(row["id"], "")), row["result"] + " (optional)" * (not row["mandatory"])


def _finding(finding: StatedFinding) -> str:
    about = ", ".join(map(_code, finding["requirement_ids"]))
    facts = ", ".join([finding["category"], finding["method"], finding["disposition"]]).replace("_", " ")
    if "confidence_permille" in finding:
        facts += f", confidence {finding['confidence_permille'] / 10:g}%"
    parts = [f"**{finding['severity']}** {_code(finding['id'])} on {about} ({facts}): {_code(finding['statement'])}"]
    if finding["evidence_ids"]:
        parts.append(f"Evidence: {_code(listed(finding['evidence_ids']))}.")
    if finding["recorded_by"] != "verifier":
        parts.append(f"Answered by {_code(finding['recorded_by'])}.")
    if is_outstanding(finding):
        parts.append(f"Next: {finding['next_action'].replace('-', ' ')}.")
    return " ".join(parts)


def _approving(report: DeliveryReport) -> list[str]:
    line = approval_line(report)
    return [f"If this is as it should be, a person can approve it: {_code(line)}"] if line else []


def _exceptions(report: DeliveryReport) -> Iterator[str]:
    for each in report["exceptions"]:
        finding, actor, rationale = map(_code, (each["finding_id"], each["actor"], each["rationale"]))
        yield f"{finding} was accepted by {actor} at {each['at']}: {rationale}"


def _risks(report: DeliveryReport) -> Iterator[str]:
    """What the status does not vouch for."""
    for row in report["requirements"]:
        if row["result"] == "waived" or (row["result"] != "passed" and not row["mandatory"]):
            yield f"{_code(row['id'])} is not shown to hold."
    for constraint in task_of(report).get("constraints", []):
        yield f"No check covers the constraint {_code(constraint)}."
    if report["gates"].get("G4") == "skipped":
        yield "No test suite was challenged, so a test that the change weakened would go unseen."
    if advised := [f["id"] for f in report["findings"] if (f["severity"], f["disposition"]) == ("advisory", "open")]:
        yield f"Advisory findings are open: {_code(listed(advised))}."


def _reused(report: DeliveryReport) -> Iterator[str]:
    return (f"{_code(row['id'])}: {reuse_line(row['reused'])}" for row in report["requirements"] if "reused" in row)


def _failing(report: DeliveryReport) -> Iterator[str]:
    for record in report["delivery"]["evidence"]:
        for title, run in (("first run", record.get("first")), ("rerun", record.get("rerun"))):
            if run and run["failing"]:
                about = _code(", ".join(record["requirement_ids"]))
                more = run.get("failing_total", 0) - len(run["failing"])
                names = [*map(_code, run["failing"]), *[f"and {more} more"] * (more > 0)]
                yield f"{about}, {title} of {_code(record['evidence_id'])}:" + "".join(
                    f"\n  - {name}" for name in names
                )


def _reconciliation(report: DeliveryReport) -> Iterator[str]:
    parts: dict[str, list[str]] = report["reconciliation"]  # type: ignore[assignment]
    for name in ("requested", "changed", "tested", "observed", "claimed", "accepted"):
        yield f"{name.capitalize()}: {_code(listed(parts[name])) if parts[name] else 'nothing'}"


def _withheld(report: DeliveryReport) -> Iterator[str]:
    if report["withheld"]:
        records = _code(listed(report["withheld"]))
        yield f"Output was redacted, cut or stored apart in {records}. What is left out was not judged."
    yield from (f"The output of {_code(name)}: {_code(path)}" for name, path in output_files(report).items())


def _versions(report: DeliveryReport) -> str:
    delivery, policy, verifier = report["delivery"], report["policy"], report["verifier"]
    return (
        f"Run {_code(report['run_id'])}. "
        f"Contract version {policy['version']} ({delivery['origin']}), {_code(policy['digest'])}. "
        f"Decided by {_code(verifier['name'] + ' ' + verifier['version'])} under {_code(delivery['schema_version'])}. "
        f"Report {_code(report['schema_version'])}, {_code(report['digest'])}."
    )
