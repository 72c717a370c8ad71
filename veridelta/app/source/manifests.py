"""Manifests describe the product and configure its runner. A replay needs the new product and the old runner."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from veridelta.app.source.code import DEEPEST, is_shallow, text_of

MIXED = ("package.json", "pyproject.toml", "setup.cfg")
BUILD_FILES = (*MIXED, "setup.py")
_RUNNER_KEYS = ("jest", "jest-junit", "mocha", "ava", "tap", "c8", "nyc", "vitest", "config")
_SECTION = re.compile(r"""^(?=[ \t]*+\[\[?(?:[\w.: -]|"[^"\n]*+"|'[^'\n]*+')++\]\]?[ \t]*+(?:#.*)?$)""", re.MULTILINE)
_STARTS_A_RUNNER = re.compile(r"--test\b|(?<![\w./-])(jest|vitest|mocha|ava|tap|pytest)(?![\w./-])")
_RUNNER_SECTION = re.compile(r"[ \t]*\[+ *(tool *[.:] *[\"']?(pytest|coverage)\b|coverage:)")
# tomllib takes quadratic time and memory for such a key.
_ENDLESS_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{DEEPEST}}}""")


def is_mixed(path: str) -> bool:
    return posixpath.basename(path) in MIXED


def with_runner_of(path: str, product: bytes | None, runner: bytes | None, scripts: set[str]) -> bytes | None:
    """The manifest `product` with the runner's settings from `runner`. `scripts` are those that the command names."""
    if product is None or runner is None:
        if product is None:
            return runner if runner and _runner_part(path, runner, scripts) else None
        runner = _with_idle_tests(product, scripts) if path.endswith(".json") else b""
    scripts = scripts | _runner_scripts(product) | _runner_scripts(runner)
    if _runner_part(path, product, scripts) == _runner_part(path, runner, scripts):
        return product
    mixed = _mixed_package(product, runner, scripts) if path.endswith(".json") else mixed_sections(product, runner)
    # Settings in a form that was not foreseen must not slip through, so then the whole file is taken.
    return mixed if _runner_part(path, mixed, scripts) == _runner_part(path, runner, scripts) else runner


def _with_idle_tests(product: bytes, named: set[str]) -> bytes:
    """A new package has no old tests, but `npm test --workspaces` fails if it lacks the script."""
    named = named | _runner_scripts(product)
    idle = {name: "exit 0" for name in _scripts(package_of(product)) if _starts_tests(name, named)}
    return json.dumps({"scripts": idle}).encode()


def package_of(data: bytes) -> dict[str, Any]:
    return _read(json.loads, text_of(data)) or {}


def entries_of(package: dict[str, Any]) -> list[str]:
    """What a Node package offers, from its own folder."""
    return ["index", *texts_within([package.get(key) for key in ("main", "module", "exports", "bin", "browser")])]


def project_of(data: bytes) -> dict[str, Any] | None:
    """`None` if it cannot be read."""
    return None if _ENDLESS_KEY.search(text := text_of(data)) else _read(tomllib.loads, text)


def _read(parse: Callable[[str], Any], text: str) -> dict[str, Any] | None:
    try:
        value = parse(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) and is_shallow(value, items_of) else None


def items_of(value: Any) -> Iterable[Any]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def member(value: Any, *route: str) -> Any:
    for name in route:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def texts_within(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for item in items_of(value):
        yield from texts_within(item)


def runner_texts(path: str, data: bytes, scripts: set[str]) -> list[str]:
    return list(texts_within(_runner_part(path, data, scripts | _runner_scripts(data))))


def _scripts(package: dict[str, Any]) -> dict[str, Any]:
    return scripts if isinstance(scripts := package.get("scripts"), dict) else {}


def _runner_scripts(data: bytes) -> set[str]:
    """The script that the command names may only call another, which starts the runner."""
    return {name for name, line in _scripts(package_of(data)).items() if _STARTS_A_RUNNER.search(str(line))}


def _starts_tests(script: str, named: set[str]) -> bool:
    return "test" in script or bool({script, script.removeprefix("pre"), script.removeprefix("post")} & named)


def _runner_part(path: str, data: bytes, named: set[str]) -> Any:
    if path.endswith(".toml"):
        # The runner may read what we cannot, and then any of it may be a setting.
        if (project := project_of(data)) is None:
            return data
        return {tool: part for tool in ("pytest", "coverage") if (part := member(project, "tool", tool)) is not None}
    if path.endswith(".cfg"):
        return [section.strip() for section in _SECTION.split(text_of(data)) if _RUNNER_SECTION.match(section)]
    package = package_of(data)
    scripts = {f"scripts.{name}": line for name, line in _scripts(package).items() if _starts_tests(name, named)}
    return scripts | {key: package[key] for key in _RUNNER_KEYS if key in package}


def _mixed_package(product: bytes, runner: bytes, named: set[str]) -> bytes:
    new, old = package_of(product), package_of(runner)
    mixed = {key: value for key, value in new.items() if key not in _RUNNER_KEYS}
    mixed |= {key: old[key] for key in _RUNNER_KEYS if key in old}
    # The old test script may call one that is gone.
    mixed["scripts"] = _scripts(old) | {n: line for n, line in _scripts(new).items() if not _starts_tests(n, named)}
    return json.dumps(mixed, indent=2).encode()


def mixed_sections(product: bytes, runner: bytes, of_the_runner: re.Pattern[str] = _RUNNER_SECTION) -> bytes:
    kept = (section for section in _SECTION.split(text_of(product)) if not of_the_runner.match(section))
    taken = (section for section in _SECTION.split(text_of(runner)) if of_the_runner.match(section))
    return "\n".join(["".join(kept), "".join(taken)]).encode()
