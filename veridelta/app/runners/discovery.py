"""Which command runs a project's tests, going by its files alone. Each function here is pure."""

import posixpath
import re
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from veridelta.app.source.code import text_of
from veridelta.app.source.manifests import member, package_of
from veridelta.app.source.names import in_test_folder, is_test_file, is_tooling

DEEPEST_PROJECT = 2
_PYTHON_SETTINGS = re.compile(
    r"pyproject\.toml|setup\.(cfg|py)|tox\.(ini|toml)|noxfile\.py|Pipfile|.*requirements.*\.(txt|in)"
)
_MANIFEST = re.compile(
    rf"{_PYTHON_SETTINGS.pattern}|\.?pytest\.(ini|toml)|manage\.py|package\.json|go\.mod|Cargo\.toml|pom\.xml"
    r"|(GNUm|M|m)akefile"
)
_NOT_A_PROJECT = re.compile(r"(^|/)(vendor|third.party|node_modules|fixtures?|examples?|templates?|fuzz)/")
_UNITTEST = re.compile(r"TestCase\b|\bself\.assert")
_NEEDS_PYTEST = re.compile(r"^(async )?def test|^(import|from) pytest\b|^class Test\w*:", re.MULTILINE)
# For runners that we cannot hear: the words that start one, the options that make it write JUnit XML, and where.
_WRITING_JUNIT = (
    (r"pytest", "--junitxml=junit.xml", "junit.xml"),  # Behind a wrapper that resets the environment.
    (r"gradlew?", "", "**/build/test-results/**/*.xml"),
    (r"sbt", "", "**/target/test-reports/*.xml"),
    (r"rspec", "--format RspecJunitFormatter --out junit.xml", "junit.xml"),
    (r"phpunit|pest", "--log-junit junit.xml", "junit.xml"),
    (r"dotnet test", "--logger junit", "**/TestResults/*.xml"),
    (r"ctest", "--output-junit junit.xml", "**/junit.xml"),
    (r"meson test", "", "**/meson-logs/testlog*.junit.xml"),
    (r"bun test", "--reporter=junit --reporter-outfile=junit.xml", "junit.xml"),
    (r"deno test", "--junit-path=junit.xml", "junit.xml"),
    (r"swift test", "--parallel --xunit-output junit.xml", "junit*.xml"),
)


class TestCommand(NamedTuple):
    argv: list[str]
    cwd: str
    """From the root, which is `.`."""

    def __str__(self) -> str:
        return f"`{shlex.join(self.argv)}`" + f" in {self.cwd}" * (self.cwd != ".")


class Folder(NamedTuple):
    """A folder that may be a project's, with paths from itself."""

    paths: Collection[str]
    texts: Mapping[str, str]
    python: str


def is_needed(path: str) -> bool:
    """Whether `test_commands` reads this file."""
    return bool(_MANIFEST.fullmatch(posixpath.basename(path))) or (path.endswith(".py") and is_test_file(path))


def test_commands(
    paths: Collection[str], contents: Mapping[str, bytes], python: Callable[[str], str]
) -> list[TestCommand]:
    """One for each language of each project. `python` gives the interpreter for a folder.

    A project's command covers those of its language below it, but in Go, where each module stands alone. `make test`
    may do anything, so it is taken only if nothing else is found.
    """
    found: list[tuple[object, str, list[str]]] = []
    for home in _homes(paths):
        inside = [path.removeprefix(home) for path in paths if path.startswith(home)]
        texts = {path: text_of(contents[home + path]) for path in inside if home + path in contents}
        folder = Folder(set(inside), texts, python(home))
        for finder in (_python, _javascript, _go, _cargo, _maven):
            is_covered = finder is not _go and any(each is finder and home.startswith(at) for each, at, _ in found)
            found += [(finder, home, argv)] if not is_covered and (argv := finder(folder)) else []
    commands = [TestCommand(argv, home.rstrip("/") or ".") for _, home, argv in found]
    makefiles = (text_of(contents.get(name, b"")) for name in ("GNUmakefile", "makefile", "Makefile"))
    has_target = any(re.search(r"^test *:(?!=)", text, re.MULTILINE) for text in makefiles)
    return commands or [TestCommand(["make", "test"], ".")] * has_target


def _homes(paths: Collection[str]) -> list[str]:
    """Outermost first, with their final slash."""
    manifests = (path for path in paths if _MANIFEST.fullmatch(posixpath.basename(path)) and "requirements" not in path)
    near = (path for path in manifests if path.count("/") <= DEEPEST_PROJECT)
    own = (path for path in near if not (in_test_folder(path) or is_tooling(path) or _NOT_A_PROJECT.search(path)))
    return sorted({"", *(path[: path.rfind("/") + 1] for path in own)})


def _python(folder: Folder) -> list[str] | None:
    tests = {path: text for path, text in folder.texts.items() if path.endswith(".py") and is_test_file(path)}
    settings = [path for path in folder.paths if "/" not in path and _PYTHON_SETTINGS.fullmatch(path)]
    # Without settings of its own, a folder does not own the tests of a project below it.
    others = () if settings or "manage.py" in folder.paths else tuple(_homes(folder.paths)[1:])
    if not (tests := {path: text for path, text in tests.items() if not path.startswith(others)}):
        return None
    python = [folder.python]
    for tool in ("uv", "poetry", "pdm"):
        python = [tool, "run", "python"] if f"{tool}.lock" in folder.paths and "/" not in folder.python else python
    is_named = any("pytest" in folder.texts.get(path, "") for path in settings)
    is_configured = any(re.search(r"(^|/)(conftest\.py|\.?pytest\.(ini|toml))$", path) for path in folder.paths)
    if is_named or is_configured or any(map(_NEEDS_PYTEST.search, tests.values())):
        return [*python, "-m", "pytest"]
    if "manage.py" in folder.paths:
        return [*python, "manage.py", "test"]
    if sites := [home for home in _homes(folder.paths) if f"{home}manage.py" in folder.paths]:
        return [*python, f"{sites[0]}manage.py", "test", sites[0].rstrip("/")]
    start = _start_for_unittest(tests, folder.paths) if any(map(_UNITTEST.search, tests.values())) else None
    return (
        [*python, "-m", "pytest"]
        if start is None
        else [*python, "-m", "unittest", *["discover", "-s", start] * bool(start)]
    )


def _start_for_unittest(tests: Collection[str], paths: Collection[str]) -> str | None:
    """Discovery enters only packages, and takes only `test*.py`. `None` if no one start finds every test."""

    def start_of(path: str) -> str:
        folder = posixpath.dirname(path)
        return start_of(folder) if folder and f"{folder}/__init__.py" in paths else folder

    starts = set(map(start_of, tests))
    return starts.pop() if len(starts) == 1 and all(posixpath.basename(p).startswith("test") for p in tests) else None


def _javascript(folder: Folder) -> list[str] | None:
    tests = [
        path
        for path in folder.paths
        if re.search(r"\.[cm]?[jt]sx?$", path) and (is_test_file(path) or in_test_folder(path))
    ]
    if "package.json" not in folder.texts:
        packages = tuple(path.removesuffix("package.json") for path in folder.paths if path.endswith("/package.json"))
        plain = (path for path in tests if is_test_file(path) and path.endswith("js") and not path.startswith(packages))
        return ["node", "--test"] if any(not _NOT_A_PROJECT.search(path) for path in plain) else None
    package = package_of(folder.texts["package.json"].encode())
    manager = _package_manager(folder, str(package.get("packageManager", "")))
    script = str(member(package, "scripts", "test") or "")
    if script and "no test specified" not in script and (tests or re.search("vitest|jest|mocha|--test", script)):
        return [manager, "run", "test"] if manager == "bun" else [manager, "test"]
    if not tests:
        return None
    if "workspaces" in package or "pnpm-workspace.yaml" in folder.paths:
        every = {"pnpm": "pnpm -r test", "yarn": "yarn workspaces run test"}
        every |= {"yarn": "yarn workspaces foreach -A run test"} if ".yarnrc.yml" in folder.paths else {}
        return every.get(manager, "npm test --workspaces --if-present").split()
    for runner in ("vitest run", "jest", "mocha"):
        if member(package, "devDependencies", runner.split()[0]):
            return ["npx", "--no", *runner.split()]
    return ["node", "--test"] if any(map(is_test_file, tests)) else None


def _package_manager(folder: Folder, declared: str) -> str:
    locks = {"pnpm": "pnpm-lock.yaml", "yarn": "yarn.lock", "bun": "bun.lock"}
    named = (name for name in ("npm", *locks) if declared.startswith(f"{name}@"))
    return next(named, None) or next((name for name, lock in locks.items() if lock in folder.paths), "npm")


def _go(folder: Folder) -> list[str] | None:
    inner = tuple(path.removesuffix("go.mod") for path in folder.paths if path.endswith("/go.mod"))
    has_tests = any(path.endswith("_test.go") and not path.startswith(inner) for path in folder.paths)
    return ["go", "test", "./..."] if has_tests and "go.mod" in folder.paths else None


def _cargo(folder: Folder) -> list[str] | None:
    """Tests are mostly inline, so every crate is taken to have some."""
    if "Cargo.toml" not in folder.texts:
        return None
    return ["cargo", "test", *["--workspace"] * ("[workspace" in folder.texts["Cargo.toml"])]


def _maven(folder: Folder) -> list[str] | None:
    if "pom.xml" not in folder.paths or not any("src/test/" in path for path in folder.paths):
        return None
    return ["./mvnw" if "mvnw" in folder.paths else "mvn", "test"]


def junit_advice(argv: Sequence[str], ours: Sequence[str]) -> str:
    """What to type for a runner that was not seen. `ours` is our command, with its other options."""

    def line(report: str, options: str = "") -> str:
        return f"`{shlex.join(['veridelta', *ours, '--junit', report, '--', *argv, *options.split()])}`"

    # The options go last, so a word within a shell's script does not count.
    typed = " ".join(posixpath.basename(word) for word in argv if " " not in word)
    for name, options, report in _WRITING_JUNIT:
        if re.search(rf"(^| )({name})( |$)", typed):
            return f"Type {line(report, options)}"
    return f"If its runner can write JUnit XML, have it write junit.xml, and type {line('junit.xml')}"
