"""Why a run was not green, in a few words that someone can act on."""

import re

from veridelta.app.execution.outcomes import compile_error
from veridelta.app.execution.process import without_colour
from veridelta.app.execution.spec import RunResult
from veridelta.app.runners.events import as_printed
from veridelta.delivery.wording import listed, quoted
from veridelta.delta.records import RED
from veridelta.delta.shapes import RunRecord
from veridelta.delta.wording import in_words

MESSAGES_SHOWN = 3
WIDTH = 160
NO_RUNNER = "No test runner was seen."
_ASIDE = re.compile(r"\+ +(where|and) |\+ actual - expected|at ")
_MARGIN = re.compile(r"^(E {2,}|[#●] )")
# Stack frames, rules, and what npm and make add to any failure.
_NOISE = re.compile(r"at |File \"|npm (error|ERR!|notice)|make(\[\d+\])?: |Node\.js v|[\W_]*$|[=_!-]{3}|throw ")
# The most telling first.
_CAUSES = (
    re.compile(r"^[\w.]*(Error|Exception|Warning)( \[\w+\])?: \S"),
    re.compile(r"(?i)\b(error|fatal)\b ?(\w+)?: \S|^Cannot find |not found$|^No (module named|tests? (files )?found)"),
    re.compile(r"(?i)^(error|fail(ed)?)\b"),
)


def explanation(result: RunResult) -> str:
    """It names no failing test, since the finding that it is added to does."""
    is_unknown = not result.record and result.is_prepared and not result.process.timed_out
    parts = [*[NO_RUNNER] * is_unknown, *result.notes]
    if result.record and (messages := _messages(result.record)):
        parts.append(f"The runner says {'; '.join(map(quoted, messages))}.")
    elif result.load_errors:
        parts.append(f"{listed(result.load_errors[:MESSAGES_SHOWN], len(result.load_errors))} could not be run.")
    elif result.record and result.record["completeness"]["status"] != "complete":
        parts.append(f"The run is incomplete: {in_words(result.record['recording']['capture_reason'].split())}.")
    is_unexplained = result.process.status and not any(verdict in RED for verdict in result.verdicts.values())
    if is_unexplained and (line := compile_error(result.output) or telling_line(result.output)):
        parts.append(f"It says: {quoted(line)}.")
    return " ".join(parts)


def telling_line(output: str) -> str:
    lines = (_MARGIN.sub("", line.strip()).strip() for line in without_colour(output).splitlines())
    said = [line for line in lines if not _NOISE.match(line)]
    causes = (line for cause in _CAUSES for line in reversed(said) if cause.search(line))
    return next(causes, said[-1] if said else "")


def _messages(record: RunRecord) -> list[str]:
    red = (each for each in record["observations"] if each["verdict"] in RED)
    errors = (error for each in red for error in each["finding"]["evidence"]["errors"][:1])
    messages = (brief(error["exception_type"], error["message"]) for error in errors)
    return list(dict.fromkeys(filter(None, messages)))[:MESSAGES_SHOWN]


def brief(kind: str, message: str) -> str:
    """The message was redacted when it was recorded, so it can be cut. Spaces within a line may be what differs."""
    lines = (line.strip() for line in as_printed(message).splitlines())
    text = " ".join(line for line in lines if line and not _ASIDE.match(line))
    # JUnit reports without a type are given the element's name.
    if kind not in ("failure", "error") and not text.startswith(("assert ", kind)):
        text = f"{kind}: {text}".removesuffix(": ")
    return text if len(text) <= WIDTH else f"{text[:WIDTH]}..."
