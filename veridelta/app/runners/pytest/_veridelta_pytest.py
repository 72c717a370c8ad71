"""A pytest plugin that writes the events that events.py reads.

It runs in the user's interpreter, from Python 3.8 and pytest 7 on, and imports only pytest and the standard library.
"""

from __future__ import annotations

import linecache
import os
import platform
import re
import sys
import time
import traceback
from json import JSONEncoder, loads
from typing import Any

import pytest

OPTIONS_THAT_SHAPE_EVIDENCE = ("assertmode", "tbstyle", "verbose", "runxfail", "reruns", "importmode", "timeout")
SETTINGS_THAT_SHAPE_EVIDENCE = (
    "verbosity_assertions",
    "truncation_limit_lines",
    "truncation_limit_chars",
    "xfail_strict",
    "strict_xfail",
    "reruns",
    "timeout",
)
WORST_FIRST = ("error", "fail", "xfail", "xpass", "skip", "pass", None)
CONSOLE_CHARACTERS = 2**17
# Bound now, since tests replace these.
_write, _encode = os.write, JSONEncoder().encode
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# A mock's id, an address that pytest cut short, and the folders of tmp_path.
_VOLATILE = re.compile(r"(?<= id=')\d+(?='>)|(?<=\.\.\.)\w*[0-9a-f]{5}(?=>)|(?<=/pytest-)\d+(?:/popen-gw\d+)?(?=/)")


def _options() -> dict[str, Any]:
    if "VERIDELTA_OPTIONS" not in os.environ:
        return {}
    with open(os.environ["VERIDELTA_OPTIONS"], "rb") as file:
        return dict(loads(os.fsdecode(file.read())))


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests() -> None:
    if _options().get("allow_deprecations"):
        __import__("_veridelta_options").allow_deprecations()


def pytest_configure(config: Any) -> None:
    session = os.environ.get("VERIDELTA_SESSION")
    if session and not config.option.collectonly:
        config.pluginmanager.register(Evidence(config, session))
        if not hasattr(config, "workerinput"):
            config.pluginmanager.register(Recorder(config, session))
        if options := _options():
            config.pluginmanager.register(__import__("_veridelta_options").Options(config, options))


class Evidence:
    """Runs beside the tests, and puts each exception's details on its report, which xdist carries home."""

    def __init__(self, config: Any, session: str) -> None:
        self._config, self._session = config, session
        self._comparisons: list[tuple[Any, int, str, object, object]] = []
        self._hidden: dict[str, str] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        """Give the tests their own environment back, so that a runner that they start is not recorded."""
        if self._config.pluginmanager.has_plugin("dsession"):  # It runs no tests, and may have to restart workers.
            return
        for name, value in list(os.environ.items()):
            separator = "," if name == "PYTEST_PLUGINS" else os.pathsep
            parts = value.split(separator)
            kept = [part for part in parts if part != __name__ and not part.startswith(self._session)]
            if name.startswith("VERIDELTA_") or kept != parts:
                self._hidden[name] = os.environ.pop(name)
                if kept and not name.startswith("VERIDELTA_"):
                    os.environ[name] = separator.join(kept)
        sys.path[:] = [entry for entry in sys.path if not str(entry).startswith(self._session)]

    def pytest_unconfigure(self) -> None:
        if self._hidden:  # A script may call pytest.main again.
            os.environ.update(self._hidden)
            sys.path.append(os.path.dirname(__file__))

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        frame: Any = sys._getframe(1)
        while frame and frame.f_globals.get("__name__", "").startswith(("_pytest", "pluggy")):
            frame = frame.f_back
        self._comparisons.append((frame, frame.f_lineno if frame else 0, op, left, right))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        outcome = yield
        if call.excinfo is not None and outcome.excinfo is None and outcome.get_result().failed:
            outcome.get_result().veridelta = self._failure(call.excinfo.value, str(item.path))
        self._comparisons.clear()

    def _failure(self, exception: BaseException, test_file: str) -> dict[str, Any]:
        stack = [(frame, line) for frame, line in traceback.walk_tb(exception.__traceback__)]
        places = [(frame.f_code.co_filename, line or 0) for frame, line in stack]
        error = {"exception_type": type(exception).__name__, "message": _message(exception), "rel_offsets": []}
        if isinstance(exception, (AssertionError, pytest.fail.Exception)):
            error["operator"] = "assert"
        compared = [each[1:] for each in self._comparisons if stack and each[0] is stack[-1][0]]
        if compared and isinstance(exception, AssertionError):
            last = [each[1:] for each in compared if each[0] == compared[-1][0]]
            error.update(_with_values(str(error["message"]), last))
        if self._config.getoption("tbstyle", "auto") in ("no", "line") and "\n" in str(error["message"]):
            error.setdefault("whole", error["message"])
            error["message"] = str(error["message"]).partition("\n")[0]
        in_test = [line for file, line in places if file == test_file]
        if in_test:
            # The line's text, unlike its number, stays the same when lines above it come and go.
            error["source_region"] = linecache.getline(test_file, in_test[-1]).strip()
        frames = [{"file": file, "line": line, "column": 0} for file, line in places if not _is_pytests(file)]
        return {"errors": [error], "frames": frames[-50:]}


def _is_pytests(file: str) -> bool:
    return "/_pytest/" in file or "/pluggy/" in file


def _message(exception: BaseException) -> str:
    try:
        text = "\n".join([str(exception), *map(_message, getattr(exception, "exceptions", ()))])
    except Exception:
        text = "(no message)"
    return _steady(text)


def _steady(text: str) -> str:
    return _VOLATILE.sub("N", _COLOUR.sub("", text))


def _with_values(message: str, comparisons: list[tuple[str, object, object]]) -> dict[str, str]:
    """Only values that pytest printed whole. It shortens others, which would hide a change in the middle of one."""
    own_words, explained, _ = ("\n" + message).partition("\nassert ")
    if not explained:  # It was raised by hand, after some comparison that was caught.
        return {}
    shown = [(_shown(left), op, _shown(right)) for op, left, right in comparisons]
    whole = "\n".join([own_words.strip(), *("assert " + " ".join(each) for each in shown)]).strip()
    values = [value for _, left, right in comparisons for value in (left, right)]
    if all(_shown(value, repr) in message for value in values):
        return {"message": whole, **dict(zip(("actual", "operator", "expected"), shown[-1]))}
    if any(map(_holds_a_set, values)) or " at 0x" in whole:  # Pytest's words would differ from run to run.
        kinds = (f"assert <{type(left).__name__}> {op} <{type(right).__name__}>" for op, left, right in comparisons)
        message = "\n".join([own_words.strip(), *kinds]).strip()
    return {"message": message, "operator": shown[-1][1], "whole": whole}


def _shown(value: object, show: Any = None) -> str:
    try:
        return _steady((show or _ordered_repr)(value))
    except Exception:
        return f"<{type(value).__name__}>"


def _holds_a_set(value: Any, depth: int = 4) -> bool:
    items = value.values() if type(value) is dict else value if type(value) in (list, tuple) else ()
    return type(value) in (set, frozenset) or (depth > 0 and any(_holds_a_set(item, depth - 1) for item in items))


def _ordered_repr(value: Any) -> str:
    """As `repr`, but a set's order does not depend on the hash seed."""
    if type(value) in (set, frozenset) and value:
        return "{" + ", ".join(sorted(map(_ordered_repr, value))) + "}"
    if type(value) is dict:
        return "{" + ", ".join(f"{_ordered_repr(k)}: {_ordered_repr(v)}" for k, v in value.items()) + "}"
    if type(value) in (list, tuple):
        return ("[{}]" if type(value) is list else "({})").format(", ".join(map(_ordered_repr, value)))
    return repr(value)


class Recorder:
    """Runs where the reports arrive, and writes a result as each test ends."""

    def __init__(self, config: Any, session: str) -> None:
        self._config = config
        self._root = os.path.realpath(config.rootpath)
        self._path = os.path.join(session, "events", f"pytest-{time.time_ns()}-{os.getpid()}")
        self._log: int | None = None
        self._under_way: dict[str, dict[str, Any]] = {}
        self._interrupted = False
        self._has_time_limit = bool(_options())

    def _emit(self, kind: str, content: object) -> None:
        if self._log is None:
            return
        data = (_encode({kind: content}) + "\n").encode()
        try:
            while data:
                data = data[_write(self._log, data) :]
        except OSError:
            self._log = None  # With no end event, the run counts as cut short.

    def _id(self, node: str) -> str:
        return f"{self._root}/{node}"

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        self._log = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self._emit("start", _description(self._config))

    def pytest_collection_finish(self, session: Any) -> None:
        self._emit("collected", [self._id(item.nodeid) for item in session.items])

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._emit("collected", [self._id(node) for node in ids])

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self._emit("error", self._id(report.nodeid.partition("::")[0]))
        elif report.skipped:
            self._emit("result", {"test_id": self._id(report.nodeid), **_suppressed(report)})

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        if self._has_time_limit:
            self._emit("running", self._id(nodeid))

    def pytest_runtest_logreport(self, report: Any) -> None:
        test = self._under_way.setdefault(report.nodeid, {"duration_us": 0})
        test["duration_us"] += max(0, int(report.duration * 1e6))
        if report.outcome == "rerun":
            attempts = test.get("attempts", [])
            attempts.append({"retry": len(attempts), **_failure_of(report)})
            self._under_way[report.nodeid] = {"duration_us": test["duration_us"], "attempts": attempts}
            return
        _take(test, report)
        # A worker's crash is reported in a phase of its own, and no teardown follows.
        if report.when not in ("setup", "call") and "verdict" in test:
            file, line, _ = report.location
            if line is not None:
                test["source_ref"] = {"file": os.path.join(self._root, file), "line": line + 1}
            if "errors" in test:
                wanted = self._config.getoption("showcapture", "all")
                printed = (each for each in report.sections if wanted == "all" or wanted in each[0].split())
                test["console"] = [{"type": title, "content": _start_of(text)} for title, text in printed]
            self._emit("result", {"test_id": self._id(report.nodeid), **self._under_way.pop(report.nodeid)})

    def pytest_keyboard_interrupt(self) -> None:
        self._interrupted = True

    def pytest_internalerror(self) -> None:
        self._emit("error", "")

    def pytest_unconfigure(self) -> None:
        for node, test in self._under_way.items():
            if "errors" in test:  # It failed, and the run ended in its teardown.
                self._emit("result", {"test_id": self._id(node), **test})
        plugins = [getattr(plugin, "__file__", None) or "" for plugin in self._config.pluginmanager.get_plugins()]
        self._emit("config", [os.path.realpath(file) for file in plugins if file.endswith("conftest.py")])
        self._emit("end", self._interrupted)


def _start_of(text: str) -> str:
    """Far more than a record keeps. It is cut between lines, so that no secret is left half recognisable."""
    return text if len(text) <= CONSOLE_CHARACTERS else text[: text.rfind("\n", 0, CONSOLE_CHARACTERS) + 1] + "..."


def _take(test: dict[str, Any], report: Any) -> None:
    """Fold one phase, or one subtest, into the test's result."""
    is_subtest = hasattr(report, "context")
    if report.failed:
        failure = _failure_of(report)
        if is_subtest:
            label = _steady(_subtest_label(report.context))
            failure["errors"] = [{**error, "message": f"{label} {error['message']}"} for error in failure["errors"]]
        for name, items in failure.items():
            test[name] = test.get(name, []) + items
        found = {"verdict": "fail" if report.when == "call" else "error"}
    elif is_subtest or (report.passed and report.when != "call"):
        return
    else:
        found = _suppressed(report) if report.skipped or hasattr(report, "wasxfail") else {"verdict": "pass"}
    if WORST_FIRST.index(found["verdict"]) < WORST_FIRST.index(test.get("verdict")):
        test.pop("suppression", None)
        test.update(found)


def _subtest_label(context: Any) -> str:
    """Pytest 9 holds each value as its text already, and pytest-subtests holds the value."""
    show = str if type(context).__module__.startswith("_pytest") else repr
    values = ", ".join(f"{name}={show(value)}" for name, value in context.kwargs.items())
    return " ".join([f"[{context.msg}]"] * (context.msg is not None) + [f"({values})"] * bool(values)) or "(<subtest>)"


def _failure_of(report: Any) -> dict[str, Any]:
    """Some failures have no exception: a strict xpass, or a worker's crash."""
    message = re.sub(r"'gw\d+'", "'gw'", _steady(str(report.longrepr)))
    plain = {"errors": [{"exception_type": "Failed", "message": message, "rel_offsets": []}], "frames": []}
    return dict(getattr(report, "veridelta", plain))


def _suppressed(report: Any) -> dict[str, Any]:
    if hasattr(report, "wasxfail"):
        marker, note = "xfail", report.wasxfail
    else:
        marker, note = "skip", report.longrepr[2] if isinstance(report.longrepr, (tuple, list)) else ""
    suppression = {"marker": marker, "note": str(note)} if note else {"marker": marker}
    return {"verdict": "xpass" if report.passed else marker, "suppression": suppression}


def _description(config: Any) -> dict[str, Any]:
    settings = {name: str(getattr(config.option, name, None)) for name in OPTIONS_THAT_SHAPE_EVIDENCE}
    for name in SETTINGS_THAT_SHAPE_EVIDENCE:
        try:
            settings[f"ini {name}"] = str(config.getini(name) or None)
        except ValueError:  # This version, or these plugins, do not have it.
            settings[f"ini {name}"] = "None"
    settings["optimize"] = str(sys.flags.optimize)
    # On CI, pytest stops shortening its explanations.
    settings["ci"] = str(any(os.environ.get(name) for name in ("CI", "BUILD_NUMBER")))
    plugins = {f"plugin {dist.project_name}": dist.version for _, dist in config.pluginmanager.list_plugin_distinfo()}
    plugins.pop("plugin veridelta-recorder", None)
    selector = {}
    for word in set(config.args) & set(map(str, config.invocation_params.args)):
        path, separator, name = word.partition("::")
        if os.path.exists(path):
            selector[word] = os.path.realpath(path) + separator + name
    return {
        "adapter": "pytest",
        "lacks": ["failure-evidence"] if config.option.assertmode == "plain" else [],
        "runner_version": pytest.__version__,
        "runtime": f"{sys.implementation.name} {platform.python_version()}",
        "settings": settings,
        "variables": plugins,
        "selector": selector,
        "config_files": [os.path.realpath(config.inipath)] if config.inipath else [],
    }
