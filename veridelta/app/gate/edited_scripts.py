"""A `command` or `metric` check must not pass only because the change edited the script that does the checking."""

from veridelta.app.execution.checkout_reads import reads_warning
from veridelta.app.execution.explanation import telling_line
from veridelta.app.execution.process import CannotRun
from veridelta.app.execution.spec import Command, File, Overlay, RunSpec, Tree
from veridelta.app.gate.attempt import Attempt
from veridelta.app.gate.check_runs import Members
from veridelta.app.gate.metrics import value_in
from veridelta.app.gate.searches import Unsearched
from veridelta.app.source.check_scripts import CheckScripts, is_a_checks_script
from veridelta.app.source.languages import language_of
from veridelta.app.source.measurements import NoValue
from veridelta.delivery.criteria import broken_bounds
from veridelta.delivery.settings import time_limit
from veridelta.delivery.shapes import Check
from veridelta.delivery.wording import listed, quoted


def with_the_bases_scripts(attempt: Attempt, check: Check, members: Members) -> Members:
    """A check with side effects may not run twice, and a person has already signed it off for this very tree."""
    if members["result"] != "passed" or check.get("side_effects") or not (restored := _restored(attempt, check)):
        return members
    names = listed(sorted(restored))
    attempt.say(f"Running the check with the base's {names}")
    if not (fault := _fault_with(attempt, check, restored, members.get("base_value"))):
        return members
    notes = f"It passes only with the change's edit of {names}. With the base's version: {fault}"
    return members | {"result": "inconclusive", "notes": f"{notes} Undo that edit, or have a person approve it."}


def _restored(attempt: Attempt, check: Check) -> Overlay:
    """The base's version of each script that the change edits, unless the task declares that edit."""

    def read(path: str) -> bytes | None:
        entry = attempt.base_files.get(path)
        return attempt.tree.texts({path: entry}, lambda _: True).get(path) if entry else None

    edited = (attempt.changed & attempt.base_files.keys()) - set(attempt.assignment.task.get("changes_tests", []))
    scripts = CheckScripts(check["argv"], check.get("cwd", "."), read)
    files = scripts.files
    if (sources := list(filter(language_of, files))) and any(map(is_a_checks_script, edited)):
        files |= set(filter(is_a_checks_script, attempt.old.imports.reached_from(sources)))
    restored: Overlay = {path: attempt.base_files[path] for path in files & edited}
    if scripts.package in edited and scripts.package_scripts:
        package = scripts.restored_package(attempt.new.contents.get(scripts.package, b""))
        return {**restored, scripts.package: File(package)} if package else restored
    return restored


def _fault_with(attempt: Attempt, check: Check, restored: Overlay, base_value: str | None) -> str:
    """Empty if the check passes with these files."""
    command = Command.of(check, time_limit(check, attempt.assignment.contract), attempt.named_variables(check))
    try:
        result = attempt.executor.run(RunSpec(Tree(None, restored), command, watch=True))
        if result.process.status or result.process.timed_out:
            said = telling_line(result.output)
            return f"It exited {result.process.status}" + (f", and said: {quoted(said)}." if said else ".")
        if check["type"] == "metric":
            value = value_in(attempt, check, result.stdout)
            if bounds := broken_bounds(check, value, base_value):
                return f"It measured {value}, which breaks {listed(bounds)}."
    except (CannotRun, NoValue, Unsearched) as error:
        return str(error)
    reads = [reads_warning(result.checkout_reads)] if result.checkout_reads else []
    return " ".join(filter(None, [*result.warnings, *reads, attempt.executor.harm()]))
