"""The ways in which an implementer lives with the suite from day to day."""

import json
import re
import sys
from pathlib import Path

import pytest

from conformance_suite import bundle, cases, lookup
from conformance_suite.answers import Refused
from conformance_suite.corners.catalogue import KINDS
from conformance_suite.judging import judge
from tests.conftest import run_program
from tests.suite.manual import write_the_tutorials_driver
from tools import ROOT
from veridelta.driver import _reply

FLAWED = ("--", sys.executable, Path(__file__).with_name("flawed_driver.py"))
FAILS_ONE = (*FLAWED, "spaced", "[NaN]")
LISTING = ("--expected-failures", "known.txt")
FEW = ("--only", "canonical/syntax")


@pytest.fixture
def known(tmp_path):
    return tmp_path / "known.txt"


def test_an_expected_failure_keeps_ci_green_and_earns_no_badge(conform, known, tmp_path):
    known.write_text("\ufeff# Soon.\r\n  canonical/syntax/not-a-number  # See the parser.\r\n", newline="")
    done = conform("--role", "canonical", "--examples", 0, *LISTING, *FAILS_ONE)
    assert (done.returncode, done.statuses) == (0, {"canonical": "nonconformant"})
    assert "1 failed, 1 as expected" in done.stdout and "FAIL" not in done.stdout
    assert not (tmp_path / "conformance-results/certificate.json").exists()
    assert 'failures="0" errors="0" skipped="1"' in (tmp_path / "conformance-results/junit.xml").read_text()


def test_an_entry_that_passes_fails_until_the_file_is_rewritten(conform, known):
    kept = "# Soon.\ngate/verdicts/green # Not run here.\n"
    known.write_text(f"{kept}canonical/syntax/not-a-number\n")
    done = conform(*FEW, *LISTING)
    assert done.returncode == 1 and "it passes now, and is listed in known.txt" in done.stdout
    assert (conform(*FEW, *LISTING, "--update-expected-failures").returncode, known.read_text()) == (0, kept)
    assert conform(*FEW, *LISTING, *FAILS_ONE).returncode == 1
    assert conform(*FEW, *LISTING, "--update-expected-failures", *FAILS_ONE).returncode == 0
    assert known.read_text() == f"{kept}canonical/syntax/not-a-number\n"


def test_a_generated_failure_is_listed_with_its_seed(conform, known):
    call = ("--only", "canonical/generated/digest", *LISTING)
    seed = conform(*call, "--update-expected-failures", *FLAWED, "spaced").report["seed"]
    assert known.read_text().splitlines()[1:] == ["canonical/generated/digest", f"seed {seed}"]
    again = conform(*call, *FLAWED, "spaced")
    assert (again.returncode, again.report["seed"]) == (0, seed)


def test_a_driver_that_keeps_crashing_cannot_be_expected_to(conform):
    assert conform(*FEW, *LISTING, "--update-expected-failures", *FLAWED, "crash").returncode == 1


def test_an_entry_that_is_no_case_is_placed(conform, known):
    known.write_text("\ncanonical/*\n")
    done = conform(*FEW, *LISTING)
    assert done.returncode == 2 and "known.txt, line 2" in done.stderr


def test_jobs_change_no_result(conform):
    call = (
        "--role",
        "canonical",
        "--role",
        "coordinator",
        "--only",
        "*/generated",
        "--only",
        "*/syntax",
        "--examples",
        10,
        "--seed",
        5,
    )
    serial, parallel = (conform(*call, "--jobs", jobs, *FLAWED, "spaced", "null").report for jobs in (1, 2))
    assert serial == parallel and any("/generated/" in failure["case"] for failure in serial["failures"])


def test_cases_are_listed_and_explained(suite):
    listed = suite("list", "--role", "gate").stdout.split()
    assert listed == [*cases.names("gate"), "gate/generated/decide", *(f"gate/corners/decide/{kind}" for kind in KINDS)]
    assert "constructor" in suite("explain", "gate/corners/decide/hostile-names").stdout
    case = suite("explain", "canonical/syntax/not-a-number").stdout
    assert all(part in case for part in ("[NaN]", "Expected refusal: invalid-json", "> CAN-5."))
    assert "canonical/order/letter-case: Capitals" in suite("explain", "can-9").stdout
    assert suite("explain", "VER-19").stdout.count("\n  verifier/") == 20
    assert "> GAT-1." in suite("explain", "gate/generated/decide").stdout
    done = suite("explain", "canonical/order/leter-case")
    assert done.returncode == 2 and "did you mean canonical/order/letter-case?" in done.stderr


def test_roles_operations_and_shapes_are_explained(suite):
    role = suite("explain", "coordinator").stdout
    assert all(part in role for part in ("VER-19", str(bundle.HOME / "spec/delivery/lifecycle.md"), ".advance"))
    operation = suite("explain", "coordinator.advance").stdout
    assert all(part in operation for part in ("Takes steps, in order.", "| `steps` |", "| `trail` |"))
    assert "Default 3." in suite("explain", "Defaults").stdout
    assert "not empty" in suite("explain", "Label").stdout


def test_every_name_in_the_drivers_schema_can_be_explained():
    names = {name.removesuffix(".input").removesuffix(".output") for name in bundle.schema(bundle.PROTOCOL)["$defs"]}
    for name in names | bundle.roles().keys():
        assert len(list(lookup.explanation(name))) > 2


@pytest.mark.parametrize(
    ("wanted", "pointer", "said"),
    [(None, "", "refusal no"), (None, "/a", "refusal no at '/a'"), ("/a", "", "refusal no at ''")],
)
def test_an_empty_pointer_is_shown_only_where_a_pointer_is_wanted(wanted, pointer, said):
    assert judge(Refused("other", wanted), Refused("no", pointer)).summary.endswith(f"got the {said}")


def test_an_export_serves_a_harness_that_knows_nothing_of_the_suite(suite, tmp_path):
    assert suite("export", "kit", "--role", "canonical", "--role", "gate", "--profile", "plain").returncode == 0
    assert not (tmp_path / "kit/fixtures/canonical/depth/one-too-many").exists()
    lines = [json.loads(line) for line in (tmp_path / "kit/cases.jsonl").read_text().splitlines()]
    assert len(lines) > 100 and (tmp_path / "kit/schemas/driver-protocol.schema.json").exists()
    for case in lines:
        reply = _reply(json.dumps({"id": 1, "op": case["op"], "input": case["input"]}).encode())
        assert reply.get("output") == case.get("output")
        assert case.get("error", {}).items() <= reply.get("error", {}).items()
    assert suite("export", "kit").returncode == 2


def test_the_manuals_pytest_module_has_a_test_for_each_case(tmp_path):
    [source] = re.findall(r"```py\n(.*?)```", (ROOT / "docs/certifying.md").read_text(), re.DOTALL)
    role = write_the_tutorials_driver(tmp_path)
    role.write_text(role.read_text().replace("> 128", "> 129"))
    (tmp_path / "test_conformance.py").write_text(source)
    done = run_program("pytest", "-q", "-k", "not corners and not (TestCommand and generated)", cwd=tmp_path)
    failed = re.findall(r"^FAILED \S+::(\w+)::test_case\[canonical/", done.stdout, re.MULTILINE)
    assert set(failed) == {"TestCommand"} and "wanted the refusal too-deep" in done.stdout
    assert f"{len(failed)} failed, {2 * len(cases.names('canonical')) + 2 - len(failed)} passed" in done.stdout
