"""What a path's name says of its file. Folders match whole: `pkg/tests/` holds tests, and `testing.py` does not."""

import re
import sys

_TEST_FOLDER = re.compile(
    r"(^|/)([tT]ests?|(unit|integration|functional)[_-]?tests|testsuite|testdata|__(tests|snapshots|mocks|fixtures)__)/"
    r"|\.\w{0,12}Tests/"
)
# Their runners are known only by their JUnit XML.
_IN_ANOTHER_LANGUAGE = re.compile(
    r"((^|/)tests?([_-][^/]*)?|[._-](unit)?tests?)\.(c|cc|cpp|cxx|m|mm|cs|fs|swift|kt|scala|groovy|rb|php|sh|lua|dart|exs"
    r"|zig|f90)$|[a-z](Tests?|Spec)\.(cpp|cs|swift|scala|groovy|php)$"
)
_TEST_FILE = re.compile(
    r"(^|/)(test_[^/]*\.py|tests?\.py|test(-[^/]*)?\.[cm]?[jt]sx?)$"
    r"|_test\.(py|go)$|([._-]test|\.(spec|e2e-spec|cy|test-d|spec-d|tst))\.[cm]?[jt]sx?$|_spec\.(rb|lua)$|\.(snap|golden|bats)$"
    r"|(^|/)tests/[^/]*\.rs$|(^|/)src/test/.*(Tests?|IT)\.(java|kt)$"
)
_RUNNER_CONFIG = re.compile(
    r"(^|/)(conftest\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc|\.npmrc|node\.config\.json"
    r"|(vitest|jest|ava|karma)\.(config|conf|setup|workspace)\.\w+|\.(mocharc|taprc|c8rc|nycrc)(\.\w+)?|\.rspec"
    r"|junit-platform\.properties|phpunit(\.dist)?\.xml(\.dist)?|bunfig\.toml|[^/]*\.runsettings"
    r"|xunit\.runner\.json)$"
)
# Unlike those, a developer may have one of these for their own machine, which git ignores.
_BUILD_TOOL_CONFIG = re.compile(r"(^|/)(\.cargo/config(\.toml)?|\.config/nextest\.toml|\.mvn/(jvm|maven)\.config)$")
_HELPER_NAME = re.compile(
    r"(^|[/_.-])(test(ing|kit|lib|utils?|helpers?|support)?|helpers?|support|fixtures?|fakes?|mocks?|stubs?"
    r"|factories|assert(s|ions?)?|matchers?|expected|golden|snapshots?)(?=[/_.-])",
    re.IGNORECASE,
)
# What an interpreter or a runner loads without being asked to.
_LOADS_ITSELF = re.compile(r"(^|/)((site|user)customize(\.py|/__init__\.py)|[^/]*\.(dist|egg)-info/entry_points\.txt)$")
_TOOLING = re.compile(
    r"^(scripts?|tools|docs?|_?examples?|bench(marks?)?|e2e|cypress|\.\w+)/|^(setup|tasks|fabfile)\.py$"
    r"|\.(config|stories|bench)\.[cm]?[jt]sx?$"
)
BY_PRODUCT = re.compile(
    r"(^|/)(__pycache__/|\.hypothesis/|\.pytest_cache/|\.coverage(\.(?!toml$)[^/]*)?$|coverage\.xml$|htmlcov/)"
)
_RUNNER_MODULES = frozenset({"pytest", "_pytest", "pluggy", "iniconfig", "py", "xdist", "pytest_cov", "coverage"})


def in_test_folder(path: str) -> bool:
    return bool(_TEST_FOLDER.search(path))


def outermost_test_folder(path: str) -> str:
    """With its final slash, or empty if `path` is in none."""
    return path[: found.end()] if (found := _TEST_FOLDER.search(path)) else ""


def folders_above(path: str) -> list[str]:
    """Each with its final slash, the nearest first, and last the root, which is the empty text."""
    return [path[: at + 1] for at in reversed(range(-1, len(path))) if at < 0 or path[at] == "/"]


def is_tooling(path: str) -> bool:
    return bool(_TOOLING.search(path))


def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(path)) or is_test_in_another_language(path)


def is_test_in_another_language(path: str) -> bool:
    return bool(_IN_ANOTHER_LANGUAGE.search(path))


def subject_of_test(path: str) -> str:
    """`cart` for `tests/cart_test.c`."""
    return re.sub(r"^tests?[_-]|[_-](unit)?tests?$", "", path.rpartition("/")[2].partition(".")[0])


def is_runner_config(path: str) -> bool:
    return bool(_RUNNER_CONFIG.search(path) or _LOADS_ITSELF.search(path))


def is_build_tool_config(path: str) -> bool:
    return bool(_BUILD_TOOL_CONFIG.search(path))


def is_named_as_a_helper(path: str) -> bool:
    """A folder needs its final slash."""
    return bool(_HELPER_NAME.search(path))


def shadows_the_runner(path: str, cwd: str) -> bool:
    """`python -m` puts the working folder first on the path, ahead of the runner and the standard library."""
    for folder in {"", "src/", f"{cwd}/"}:
        name, _, rest = path.removeprefix(folder).removesuffix(".py").partition("/")
        is_module = path.startswith(folder) and path.endswith(".py") and rest in ("", "__init__", "__main__")
        if is_module and (name in _RUNNER_MODULES or name in sys.stdlib_module_names):
            return True
    return False
