"""What a run's outcome has to agree with (PRV-8, EXP-7, EXP-8)."""

from veridelta.core.refusal import Refusal
from veridelta.corpus.shapes import CorpusOutcome, ProcessEnding, ReportedOutcome, StructuredResult, SubjectState
from veridelta.corpus.terms import read_line

STATES: tuple[SubjectState, ...] = ("BUGGY", "FIXED", "REQUIRED_SUITE")


def agrees(outcome: CorpusOutcome, ending: ProcessEnding) -> bool:
    if outcome == "TIMEOUT" or ending["timedOut"]:
        return outcome == "TIMEOUT" and ending["timedOut"]
    if outcome == "PROCESS_CRASH" or ending["exitCode"] is None:
        return outcome == "PROCESS_CRASH" and ending["exitCode"] is None
    return (outcome == "PASS") == (ending["exitCode"] == 0)


def check_consistent(reported: ReportedOutcome, ending: ProcessEnding, pointer: str | None = None) -> None:
    outcome = reported["outcome"]
    if reported["attributed"] and outcome != "ASSERTION_FAILURE":
        raise Refusal("false-attribution", f"{outcome} cannot be attributed", pointer)
    if not agrees(outcome, ending):
        code = "no exit code" if ending["exitCode"] is None else f"exit code {ending['exitCode']}"
        how = "timed out" if ending["timedOut"] else f"ended in time with {code}"
        raise Refusal("contradiction", f"the outcome is {outcome}, but the process {how}", pointer)


def read_outcome(data: bytes) -> ReportedOutcome:
    result: StructuredResult = read_line("structured-result", data)
    return {"outcome": result["outcome"], "attributed": result["attributed"]}
