import os
import sys

import pytest

CART = {
    "cart.py": "def total():\n    return 3\n",
    "tests/test_cart.py": """
        from cart import total
        def test_total():
            assert total() == 3
        def test_other():
            assert total()
    """,
    "pytest.ini": "[pytest]\npythonpath = .\n",
}
TOTAL, OTHER = "tests/test_cart.py::test_total", "tests/test_cart.py::test_other"
EVERY_OUTCOME = """
    import pytest
    @pytest.fixture
    def broken(): raise OSError("no disk")
    @pytest.fixture
    def untidy():
        yield
        raise OSError("no broom")
    def test_pass(): pass
    def test_assert(): assert [1] == [2]
    def test_raise(): raise KeyError("k")
    def test_setup(broken): pass
    def test_teardown(untidy): pass
    @pytest.mark.skip(reason="later")
    def test_skip(): pass
    @pytest.mark.xfail
    def test_xfail(): assert False
    @pytest.mark.xfail
    def test_xpass(): pass
    @pytest.mark.xfail(strict=True)
    def test_strict(): pass
"""


def test_an_edit_is_seen_to_break_and_to_repair(project):
    project.write(CART)
    assert project.run("pytest")["comparability_detail"]["reason"] == "baseline-missing"
    assert project.run("pytest")["outcome_verdict"] == "unchanged"
    project.edit("cart.py", "3", "4")
    done = project("run", "--", "pytest")
    assert done.returncode == 1
    assert f"New failures (1)\n  {TOTAL}\n      AssertionError: assert 4 == 3\n" in done.stdout
    project.edit("cart.py", "4", "3")
    assert project.run("pytest")["transitions"]["repaired_same_surface"] == [TOTAL]


@pytest.mark.parametrize("options", [[], ["-p", "xdist", "-n2"], ["-p", "no:terminal"]])
def test_each_outcome_keeps_pytests_verdict(project, options):
    seen = project.write({"test_a.py": EVERY_OUTCOME}).observed("pytest", *options)
    by_name = {test.removeprefix("test_a.py::test_"): each for test, each in seen.items()}
    assert {name: each["verdict"] for name, each in by_name.items()} == {
        **{name: name for name in ("pass", "skip", "xfail", "xpass")},
        **dict.fromkeys(("assert", "raise", "strict"), "fail"),
        **dict.fromkeys(("setup", "teardown"), "error"),
    }
    [asserted], [raised] = (by_name[name]["finding"]["evidence"]["errors"] for name in ("assert", "raise"))
    assert (asserted["actual"], asserted["operator"], asserted["expected"]) == ("[1]", "==", "[2]")
    assert raised["exception_type"] == "KeyError" and "operator" not in raised


@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, "-m", "pytest"],
        ["sh", "-c", "PYTHONPATH=. pytest -q"],
        ["sh", "-c", "cd tests && python -m pytest"],
        ["python", "-c", "import pytest; raise SystemExit(pytest.main([]))"],
    ],
)
def test_pytest_is_found_behind_a_wrapper(project, command):
    with_autoload = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": ""}
    assert project.write(CART).verdicts(*command, env=with_autoload) == {TOTAL: "pass", OTHER: "pass"}


def test_ids_are_from_the_root_in_a_subfolder(project):
    record = project.write(CART).record("pytest", "test_cart.py::test_total", folder="tests")
    assert (record["repo"]["cwd"], record["invocation"]) == ("tests", {"command": ["pytest"], "selector": [TOTAL]})


def test_a_narrowed_run_is_compared_with_the_full_one(project):
    project.write(CART).run("pytest")
    project.edit("cart.py", "3", "4")
    report = project.run("pytest", TOTAL)
    assert (report["comparability"], report["transitions"]["new_fail"]) == ("subset", [TOTAL])


def test_a_digest_follows_the_asserted_value_and_nothing_else(project):
    source = """
        from unittest.mock import Mock
        def test_it(tmp_path):
            assert [object(), Mock(), tmp_path, {"a", "b", "c"}, "x" * 200 + "1" + "x" * 200] == []
    """

    def digest(text, seed):
        [seen] = project.write({"test_a.py": text}).observed("pytest", env={"PYTHONHASHSEED": seed}).values()
        return seen["finding"]["evidence_digest"]

    first = digest(source, "1")
    assert digest("\n\n" + source, "2") == first
    assert digest(source.replace('"1"', '"2"'), "1") != first


def test_an_edit_of_the_same_size_and_time_runs_and_other_bytecode_stays(project):
    project.write({**CART, "other.py": "", "conftest.py": "import other"}).run("pytest")
    [other] = project.root.glob("__pycache__/other.*")
    compiled, edited = other.stat(), (project.root / "cart.py").stat()
    project.edit("cart.py", "3", "4")
    os.utime(project.root / "cart.py", ns=(edited.st_atime_ns, edited.st_mtime_ns))
    assert project.run("pytest")["transitions"]["new_fail"] == [TOTAL]
    assert other.stat().st_mtime_ns == compiled.st_mtime_ns


def test_a_skip_from_a_conftest_reduces_the_surface(project):
    project.write(CART).run("pytest")
    project.write({"conftest.py": "import pytest\ndef pytest_runtest_setup(item): pytest.skip()"})
    surface = project.run("pytest")["verification_surface"]
    assert surface["status"] == "reduced"
    assert "conftest.py" in [event.get("path") for event in surface["events"]]


def test_a_pass_on_a_rerun_keeps_the_failed_attempt(project):
    project.write({"test_a.py": "tries = []\ndef test_it():\n    tries.append(1)\n    assert len(tries) == 2"})
    [seen] = project.observed("pytest", "-p", "rerunfailures", "--reruns", "2").values()
    assert (seen["verdict"], len(seen["finding"]["annex"]["attempts"])) == ("pass", 1)


def test_a_failed_subtest_fails_its_test(project):
    source = """
        import unittest
        class T(unittest.TestCase):
            def test_it(self):
                for n in (1, 2, 3):
                    with self.subTest(n=n):
                        self.assertEqual(n, 2)
    """
    [seen] = project.write({"test_a.py": source}).observed("pytest").values()
    assert seen["verdict"] == "fail"
    assert [error["message"] for error in seen["finding"]["evidence"]["errors"]] == ["(n=1) 1 != 2", "(n=3) 3 != 2"]


@pytest.mark.parametrize(
    ("files", "options", "reason"),
    [
        ({"test_a.py": "import os\ndef test_a(): os._exit(0)\ndef test_b(): pass"}, [], "cut-short tests-not-run"),
        ({"test_a.py": "import pytest\ndef test_a(): pytest.exit('', 0)"}, [], "cut-short tests-not-run"),
        ({"test_a.py": "def test_a(): assert 0\ndef test_b(): pass"}, ["-x"], "tests-not-run"),
        ({"test_a.py": ""}, [], "no-tests"),
        ({"test_a.py": "import nowhere"}, [], "failed-outside-tests"),
        ({**CART, "conftest.py": "def pytest_sessionfinish(session): session.exitstatus = 1"}, [], "unexplained-exit"),
        ({**CART, "test_a.py": "def test_a(): open('cart.py', 'a').write('#')"}, [], "tree-changed"),
    ],
)
def test_a_doubtful_run_is_incomplete(project, files, options, reason):
    record = project.write(files).record("pytest", *options)
    assert record["completeness"]["status"] != "complete"
    assert set(reason.split()) <= set(record["recording"]["capture_reason"].split())


def test_a_runner_that_a_test_starts_is_not_recorded(project):
    outer = "import subprocess\ndef test_outer(): assert subprocess.run(['pytest', 'inner.py']).returncode == 1"
    project.write({"test_a.py": outer, "inner.py": "def test_inner(): assert 0"})
    assert project.verdicts("pytest") == {"test_a.py::test_outer": "pass"}


def test_no_secret_reaches_the_store(project):
    token, password = "ghp_" + "a1" * 18, "correct-horse-9"
    source = f"""
        import os, pytest
        @pytest.mark.parametrize("key", ["{token}", "task-list"])
        def test_it(key):
            print(os.environ["DB_PASSWORD"])
            assert key == os.environ["DB_PASSWORD"]
    """
    seen = project.write({"test_a.py": source}).verdicts("pytest", env={"DB_PASSWORD": password})
    assert list(seen) == ["test_a.py::test_it[[REDACTED:github-token]]", "test_a.py::test_it[task-list]"]
    [stored] = project.root.glob(".veridelta/runs/*")
    assert token not in stored.read_text() and password not in stored.read_text()


def test_no_more_of_a_value_is_stored_than_pytest_prints(project):
    project.write({"test_a.py": "def test_it():\n    assert 'x' in ['a' * 300, 'mid' + 'dle', 'z' * 300]"})
    [seen] = project.observed("pytest", env={"CI": ""}).values()
    assert "middle" not in str(seen)
    assert seen["finding"]["evidence"]["errors"][0]["message"].startswith("assert 'x' in ['aaa")
