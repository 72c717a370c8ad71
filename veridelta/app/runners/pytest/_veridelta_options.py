"""A pytest plugin that makes a run follow its `Selection` and `RunOptions`. It runs in the user's interpreter."""

from __future__ import annotations

import atexit
import contextlib
import gc
import os
import re
import sys
import unittest
import warnings
from time import perf_counter_ns
from types import FunctionType
from typing import Any, Callable, Iterator

import pytest

CANARY = "test_veridelta_canary"
FALSEHOODS: dict[str, Callable[[], object]] = {
    "assertEqual": lambda: unittest.TestCase().assertEqual(1, 2),
    "assertTrue": lambda: unittest.TestCase().assertTrue(False),
    "pytest.raises": lambda: pytest.raises(KeyError).__exit__(None, None, None),
    "pytest.approx": lambda: unittest.TestCase().assertTrue(pytest.approx(2.0) == 1.0),
}


def allow_deprecations() -> None:
    """Pytest sets its filters afresh for each phase, so this is called within each, and then outranks them all."""
    for category in (DeprecationWarning, PendingDeprecationWarning, FutureWarning):
        warnings.filterwarnings("default", category=category)
    warnings.filterwarnings("default", message=".*deprecat")


class AllowDeprecations:
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_collection(self) -> Any:
        allow_deprecations()
        yield

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_protocol(self) -> Any:
        allow_deprecations()
        yield


class Options:
    def __init__(self, config: Any, options: dict[str, Any]) -> None:
        self._only, self._canary = options["tests"], options["canary"]
        self._unneeded, self._disabled = set(options["unneeded"]), options["disabled_assertions"]
        self._files, self._times = options["files"], options["timed"]
        # A worker of xdist is given its tests by number, so it must keep them all.
        self._listed_only = set() if hasattr(config, "workerinput") else set(options["listed_only"])
        if self._listed_only and not sys.flags.optimize:
            # Rewriting asserts is half the cost of a list. It only adds to a failure's message.
            sys.meta_path[:] = [each for each in sys.meta_path if type(each).__name__ != "AssertionRewritingHook"]
        self._excluded = _excluded_marks(config.option.markexpr) if options["keep_going"] else set()
        if options["keep_going"]:
            config.option.continue_on_collection_errors, config.option.maxfail = True, 0
            # pytest-cov's threshold is for the change's whole suite. Older or fewer tests cannot reach it.
            if coverage := config.pluginmanager.getplugin("_cov"):
                coverage.options.cov_fail_under = 0
        if options["allow_deprecations"]:
            config.pluginmanager.register(AllowDeprecations())

    def pytest_ignore_collect(self, collection_path: Any) -> bool | None:
        if self._files is None or collection_path.name == "__init__.py":
            return str(collection_path) in self._unneeded or None
        return None if any(f"{file}/".startswith(f"{collection_path}/") for file in self._files) else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[Any] | None:
        """Pytest would make each case of a test that `-m` then drops, which can take longer than running the rest."""
        marks = vars(obj).get("pytestmark") if self._excluded and type(obj) is FunctionType else None
        return [] if isinstance(marks, list) and any(mark.name in self._excluded for mark in marks) else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Any:
        is_tuned = _can_tune_the_collector() and not self._times
        with _collecting_garbage_rarely() if is_tuned else contextlib.nullcontext():
            yield from self._timed("collection")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self, session: Any) -> Any:
        # They have been reported as collected. Before pytest 8, the session that directs xdist's workers has no items.
        if self._listed_only and hasattr(session, "items"):
            session.items[:] = [item for item in session.items if _id_of(item) not in self._listed_only]
        yield from self._timed("execution")

    def _timed(self, phase: str) -> Any:
        start = perf_counter_ns()
        yield
        if self._times:
            log = os.open(self._times, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            os.write(log, f"{phase} {(perf_counter_ns() - start) // 1000}\n".encode())
            os.close(log)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Any:
        canaries = _canaries(items) if self._canary else []
        # Other plugins see the canaries, and may spoil them, but no selection takes them out.
        items[:] = [*(item for item in items if not item.name.startswith(CANARY)), *canaries]
        yield
        if self._canary:
            items[:] = canaries
        elif self._only is not None:
            starts = tuple(name + joint for name in self._only for joint in ("::", "["))
            items[:] = [item for item in items if f"{_id_of(item)}::".startswith(starts)]

    def pytest_sessionfinish(self) -> None:
        """Code may replace an assertion only once a test calls it, which the canary alone would not see."""
        for name, falsehood in FALSEHOODS.items():
            with contextlib.suppress(Exception, pytest.fail.Exception):
                falsehood()
                with open(self._disabled, "a") as file:
                    print(name, file=file)
        if (self._canary or self._listed_only) and _can_tune_the_collector():
            # Pytest scans every object again as it ends, for warnings that only the suite's own run needs.
            gc.freeze()
            atexit.register(gc.unfreeze)  # So that finalisers still run.


def _can_tune_the_collector() -> bool:
    """PyPy's has neither thresholds nor `freeze`."""
    return hasattr(gc, "set_threshold")


@contextlib.contextmanager
def _collecting_garbage_rarely() -> Iterator[None]:
    """A fresh copy compiles every file, and the collector would walk each syntax tree again and again."""
    usual = gc.get_threshold()
    rare = (usual[0] and max(usual[0], 100_001), *usual[1:])  # At 0 it is off.
    gc.set_threshold(*rare)
    yield
    if gc.get_threshold() == rare:  # Otherwise the project has chosen its own.
        gc.set_threshold(*usual)


def _excluded_marks(expression: str) -> set[str]:
    """Those that deselect a test whatever other marks it has or is given, as in `not slow and not network`."""
    is_conjunction = not re.search(r"\bor\b|\(", expression)
    return set(re.findall(r"(?:^|\band)\s*not\s+(?!not\b)(\w+)(?=\s|$)", expression)) if is_conjunction else set()


def _id_of(item: Any) -> str:
    return f"{item.path}::{item.nodeid.partition('::')[2]}"


def _canaries(items: list[Any]) -> list[Any]:
    """One for each file. Pytest's own has the parameters that its fixtures need, but a selection may have missed it."""
    modules = dict.fromkeys(item.getparent(pytest.Module) for item in items if isinstance(item, pytest.Function))
    collected = {item.parent: item for item in reversed(items) if item.name.startswith(CANARY)}
    holders = (each for each in modules if each and hasattr(each.obj, CANARY))
    return [collected.get(each) or pytest.Function.from_parent(each, name=CANARY) for each in holders]
