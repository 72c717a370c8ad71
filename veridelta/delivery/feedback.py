"""What an agent is told when it is sent back, and a person when it is let go. The spec fixes no wording."""

from collections.abc import Iterator

from veridelta.delivery.findings import is_outstanding
from veridelta.delivery.settings import settings_of
from veridelta.delivery.shapes import DeliveryReport, EndReason, Feedback, NextAction, RunState
from veridelta.delivery.wording import approval_line, listed, output_files, task_of

FINDINGS_TOLD = 5
LONGEST_STATEMENT = 700
NEXT_ACTIONS: dict[NextAction, str] = {
    "fix-code": "Fix the code. Do not skip, delete or weaken a test.",
    "revert-change": "Take that part of the change back.",
    "run-checks": "Leave the files alone while the checks run, and stop again.",
    "correct-claim": "Make the claim true, or withdraw it.",
}
ENDINGS: dict[EndReason, str] = {
    "policy-denial": "a policy or a person forbids it",
    "not-correctable": "the agent cannot close what is left",
    "finding-repeated": "the agent was sent back, and the same finding kept returning",
    "budget-spent": "the agent has used all its corrections",
}


def feedback_lines(report: DeliveryReport, feedback: Feedback) -> Iterator[str]:
    task, outputs, findings = task_of(report), output_files(report), {each["id"]: each for each in report["findings"]}
    asked = {task["id"]: task["title"]} | {each["id"]: each["text"] for each in task["criteria"]}
    cycles = f"{feedback['cycle']} of {settings_of(report['delivery']['contract']).max_cycles}"
    yield f"Veridelta: {report['task']} is {report['status']}, so the work is not done (correction {cycles})."
    for item in feedback["items"]:
        finding, requirement = findings[item["finding_id"]], item["requirement_ids"][0]
        yield f"- {finding['category']} on {requirement} ({_short(asked[requirement])}): {_short(finding['statement'])}"
        yield f"  Finding {finding['id']}. Evidence: {listed(item['evidence_ids']) or 'none'}."
        yield from [f"  Output: {outputs[name]}" for name in item["evidence_ids"] if name in outputs][:1]
        yield f"  Next: {NEXT_ACTIONS[item['next_action']]}"
    if more := len(feedback["attempts"]) - len(feedback["items"]):
        yield f"`veridelta report` shows {more} more."
    yield "If a finding is as the task means it, or you cannot close it, say so and stop. A person then decides."


def closing_lines(report: DeliveryReport, run: RunState) -> Iterator[str]:
    if run["state"] == "awaiting_approval":
        yield f"Veridelta: {report['task']} awaits your approval."
    else:
        why = f": {ENDINGS[run['reason']]}" if run["reason"] in ENDINGS else ""
        yield f"Veridelta: {report['task']} is {run['state']}{why}."
    outstanding = list(filter(is_outstanding, report["findings"]))
    yield from (
        f"- {each['id']} ({each['category']}): {_short(each['statement'])}" for each in outstanding[:FINDINGS_TOLD]
    )
    if line := approval_line(report):
        yield f"If this is as it should be, run in your own terminal: {line}"
    if outstanding:
        yield "`veridelta report` shows everything."


def _short(text: str) -> str:
    """On one line, so that a test's name cannot pose as a line of ours."""
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_STATEMENT else f"{line[:LONGEST_STATEMENT]}..."
