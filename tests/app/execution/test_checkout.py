"""Each copy tests its own code, and the user's repository stays as it is."""

import os
import shutil
import sys
from pathlib import Path

import orjson
import pytest

from veridelta.app.host.limits import MAX_COPIED_BYTES

CODE = "def twice(number):\n    return number * {}\n"
TEST = "from sums import twice\n\ndef test_twice():\n    assert twice(1) == {}\n"
TWICE, ROUNDS = "tests/test_sums.py::test_twice", "packages/till/till.test.js::rounds"
# As setuptools writes it, where a path on `sys.path` would expose too much.
FINDER = """\
    import sys
    from importlib.util import spec_from_file_location

    MAPPING = {{"sums": {!r}}}

    class Finder:
        @classmethod
        def find_spec(cls, name, path=None, target=None):
            return spec_from_file_location(name, MAPPING[name] + "/__init__.py") if name in MAPPING else None

    sys.meta_path.append(Finder)
    """
JUNIT_RUNNER = """\
    import pathlib, runpy

    cases = ""
    for file in pathlib.Path("tests").glob("test_*.py"):
        for name, test in runpy.run_path(str(file)).items():
            if name.startswith("test_") and name != "test_veridelta_canary":
                try:
                    failure = test() or ""
                except AssertionError:
                    failure = "<failure message='It is false'/>"
                cases += f"<testcase classname='{file}' name='{name}'>{failure}</testcase>"
    pathlib.Path("out.xml").write_text(f"<testsuite>{cases}</testsuite>")
    raise SystemExit("<failure" in cases)
    """


@pytest.fixture
def sums(project):
    project.write({"src/sums/__init__.py": CODE.format(2), "tests/test_sums.py": TEST.format(2)}).commit()
    return project


def change_the_factor(project):
    project.write({"src/sums/__init__.py": CODE.format(3), "tests/test_sums.py": TEST.format(3)})


def finder(project, name):
    return {"sums.pth": f"import {name}\n", f"{name}.py": FINDER.format(str(project.root / "src" / "sums"))}


@pytest.mark.parametrize("kind", ["path", "finder"])
def test_a_copy_imports_its_own_code_under_an_editable_install(sums, gate, install, kind):
    path = {"__editable__.sums.pth": f"{sums.root / 'src'}\n"}
    command = install(path if kind == "path" else finder(sums, "__editable___sums_finder"))
    sums.write({"src/sums/__init__.py": CODE.format("(1 + 1)")})
    assert gate(*command).status == "verified"
    change_the_factor(sums)
    verdict = gate(*command)
    # The new test can fail only if the base's copy ran the base's code.
    assert (verdict.details, verdict.subjects["regression"]) == ({"old-tests-fail": [TWICE]}, [TWICE])


@pytest.mark.parametrize("kind", ["unknown finder", "not editable"])
def test_a_copy_that_loads_other_code_is_unverified(sums, gate, install, kind):
    command = install(finder(sums, "own_hook") if kind == "unknown finder" else {"sums/__init__.py": CODE.format(2)})
    sums.write({"src/sums/__init__.py": CODE.format("2.0")})
    verdict = gate(*command)
    assert (verdict.status, verdict.exit) == ("unverified", 2)
    statement = verdict.findings["challenge-inconclusive"]["statement"]
    assert "src/sums/__init__.py" in statement
    assert "pip install -e ." in statement


@pytest.mark.usefixtures("warm_pytest")
def test_a_stale_extension_is_unverified_until_a_contract_says_how_to_build_it(slots, gate, commit_contract):
    real = Path(orjson.orjson.__file__)  # It stands in for a build, so that no compiler is needed.
    slots.write({".git/info/exclude": "*.so", "slots/orjson.c": "", "slots/__init__.py": "from . import orjson\n"})
    built = shutil.copy(real, slots.root / "slots")
    commit_contract(prepare=["cp", str(real), "slots"])

    os.utime(built, (0, 0))
    slots.write({"README.md": "Slots."})
    verdict = gate()
    assert verdict.status == "unverified"
    assert "Build it again" in verdict.findings["challenge-inconclusive"]["statement"]

    os.utime(built)
    slots.write({"slots/orjson.c": "int edited;"})
    verdict = gate()
    assert verdict.status == "unverified"
    assert "Name a `prepare` command" in verdict.findings["challenge-inconclusive"]["statement"]
    assert gate(task="T").status == "verified"


def test_a_copy_of_a_workspace_links_to_its_own_packages(workspace, gate):
    workspace.edit("packages/money/main.js", "amount * 100", "100 * amount")
    assert gate("node", "--test").details == {}
    workspace.edit("packages/money/main.js", "round", "floor")
    workspace.edit("packages/till/till.test.js", "124", "123")
    verdict = gate("node", "--test")
    assert (verdict.details, verdict.subjects["regression"]) == ({"old-tests-fail": [ROUNDS]}, [ROUNDS])


def test_a_workspaces_test_package_and_scripts_are_restored(workspace, gate):
    workspace.edit("packages/money/main.js", "round", "floor")
    # Either would hide the break by itself.
    workspace.edit("packages/test-kit/index.js", "equal(a, b)", "ok(a)")
    workspace.write({"boot.js": 'require("@shop/money").cents = () => 124;\n'})
    workspace.edit("package.json", "node --test", "node -r ./boot.js --test")
    assert gate("npm", "test").details == {"old-tests-fail": [ROUNDS]}


def test_any_runner_is_replayed_through_its_junit_report(sums):
    sums.write({"runner.py": JUNIT_RUNNER}).commit()
    change_the_factor(sums)
    words = ("gate", "--base", "main", "--json", "--junit", "out.xml", "--", sys.executable, "runner.py")
    report = sums(*words, env={"PYTHONPATH": "src"}).json
    assert report["status"] == "blocked"
    assert [each["details"] for each in report["findings"] if each["rule"] == "old-tests-fail"] == [[TWICE]]


def test_files_index_and_refs_stay_as_they_are(slots, gate):
    def state():
        files = (path for path in slots.root.rglob("*") if path.is_file() and ".veridelta" not in path.parts)
        # Git renews the time of an object that a copy borrows.
        return {path: (path.read_bytes(), "objects" in path.parts or path.stat().st_mtime_ns) for path in files}

    meddling = """\
        import pathlib, subprocess

        def test_meddles():
            pathlib.Path("notes.log").write_text("overwritten")
            subprocess.run("git tag -f meddled && git add -A", shell=True, check=True)
        """
    slots.write({"tests/test_meddles.py": meddling, ".gitignore": "*.log", "notes.log": "mine"})
    slots.edit("slots/spans.py", "span[1] - span[0]", "-span[0] + span[1]")
    slots.git("add", "slots/spans.py")
    slots.edit("slots/spans.py", "def length", "# Not staged.\ndef length")
    before = state()
    assert gate().status == "verified"
    assert state() == before


@pytest.mark.parametrize(("kind", "status"), [("large", "unverified"), ("repository", "verified")])
def test_a_test_cannot_delete_from_an_ignored_folder(slots, gate, kind, status):
    purge = "import os\n\ndef test_purge():\n    os.remove('data/results.csv')\n"
    slots.write({".gitignore": "data/", "data/results.csv": "precious", "tests/test_purge.py": purge}).commit()
    if kind == "large":
        with (slots.root / "data/big.bin").open("wb") as file:
            file.truncate(MAX_COPIED_BYTES + 1)
    else:
        slots.git("init", "-q", "data")
    slots.write({"README.md": "Slots."})
    verdict = gate()
    assert (slots.root / "data/results.csv").read_text() == "precious"
    assert verdict.status == status
    assert kind != "large" or "veridelta.share data`" in verdict.findings["check-inconclusive"]["statement"]


def test_what_a_run_installs_does_not_reach_the_users_environment(sums, gate, install):
    install({"sums.pth": (source := f"{sums.root / 'src'}\n")})
    sums.write({"src/sums/__init__.py": CODE.format("(1 + 1)")})
    # As `uv run` and `pip install -e .` do.
    repoint = "import os, site; open(site.getsitepackages()[0] + '/sums.pth', 'w').write(os.path.abspath('src'))"
    script = f'.venv/bin/python -c "{repoint}" && .venv/bin/python -m pytest -q -p _veridelta_pytest'
    assert gate("sh", "-c", script).status == "verified"
    assert [each.read_text() for each in sums.root.glob(".venv/lib/*/site-packages/sums.pth")] == [source]


def test_a_secret_from_a_dotenv_file_is_stored_nowhere(slots, gate):
    leak = "def test_leak():\n    raise OSError({'login': open('api/.env').read().partition('=')[2]})\n"
    slots.write({".gitignore": ".env", "api/.env": "SMTP_PASSWORD=Correct\\HorseBattery", "tests/test_leak.py": leak})
    assert "[REDACTED:secret]" in gate().findings["check-failed"]["statement"]
    assert not [each for each in slots.root.glob(".veridelta/*/*") if b"HorseBattery" in each.read_bytes()]


def test_a_python_with_another_garbage_collector_is_gated(sums, gate):
    as_in_pypy = "del gc.get_threshold, gc.set_threshold, gc.freeze\n"
    sums.write({"conftest.py": f"import gc, sys\nsys.path.insert(0, 'src')\n{as_in_pypy}"}).commit()
    sums.write({"README.md": "Sums."})
    assert gate().status == "verified"


@pytest.mark.parametrize("threshold", ["", "5000"])
def test_the_tests_get_the_garbage_collector_as_the_project_set_it(sums, gate, warm_pytest, threshold):
    chosen = f"gc.set_threshold({threshold})" * bool(threshold)
    test = f"import gc\n{chosen}\ndef test_gc():\n    assert gc.get_threshold()[0] == {threshold or 'gc.AT_START'}\n"
    conftest = "import gc, sys\nsys.path.insert(0, 'src')\ngc.AT_START = gc.get_threshold()[0]\n"
    sums.write({"tests/test_gc.py": test, "conftest.py": conftest}).commit()
    sums.write({"README.md": "Sums."})
    assert gate().status == "verified"
