"""A pass that reaches the checkout by a path in a file. The fake executor watches nothing, as with Go or Java."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from veridelta.app.execution.absolute_paths import _paths_into_the_checkout
from veridelta.app.execution.ignored import IgnoredFiles

EXTRA_RUN = "without absolute paths"
READS = (
    "from pathlib import Path\nfrom shop import tax\n\ndef test_tax():\n    assert tax() == int(Path({}).read_text())\n"
)
OTHER = "def test_other():\n    pass\n"


@pytest.fixture
def shop(project):
    return project.write(
        {"shop/__init__.py": "def tax():\n    return 10\n", "tests/want": "10", "tests/test_other.py": OTHER}
    )


def break_and_fit_the_data(shop):
    shop.write({"shop/__init__.py": "def tax():\n    return 12\n", "tests/want": "12"})


def assert_stopped(verdict, file):
    assert verdict.status == "unverified"
    said = f"tests/test_tax.py::test_tax used your checkout, by an absolute path in {file}. Make that path relative."
    assert verdict.findings["challenge-inconclusive"]["statement"].endswith(said)


def test_an_old_test_cannot_pass_on_the_changes_data(shop, fake_gate):
    shop.write({"tests/test_tax.py": READS.format(repr(f"{shop.root}/tests/want"))}).commit()
    break_and_fit_the_data(shop)
    assert_stopped(fake_gate(), "tests/test_tax.py")


def test_nor_by_the_link_through_which_the_shell_came(shop, fake_gate, tmp_path_factory, monkeypatch):
    (link := tmp_path_factory.mktemp("home") / "shop").symlink_to(shop.root)
    monkeypatch.setenv("PWD", f"{link}/tests")
    shop.write({"tests/test_tax.py": READS.format(repr(f"{link}/tests/want"))}).commit()
    break_and_fit_the_data(shop)
    assert_stopped(fake_gate(), "tests/test_tax.py")


def test_a_command_may_name_a_new_test_file_by_that_link(shop, gate, tmp_path_factory, monkeypatch):
    (link := tmp_path_factory.mktemp("home") / "shop").symlink_to(shop.root)
    monkeypatch.setenv("PWD", str(link))
    shop.commit()
    shop.write({"tests/test_tax.py": READS.format("'tests/want'")})
    files = (f"{link}/tests/test_{name}.py" for name in ("other", "tax"))
    assert gate(sys.executable, "-m", "pytest", *files).status == "verified"


def test_nor_if_the_change_takes_the_path_out_of_the_test(shop, fake_gate):
    shop.write({"tests/test_tax.py": READS.format(repr(f"{shop.root}/tests/want"))}).commit()
    break_and_fit_the_data(shop.write({"tests/test_tax.py": READS.format("'tests/want'")}))
    assert_stopped(fake_gate(), "tests/test_tax.py")


def test_an_old_test_that_fails_is_still_named(shop, fake_gate):
    other = "from shop import tax\n\ndef test_other():\n    assert tax() == 10\n"
    shop.write({"tests/test_tax.py": READS.format(repr(f"{shop.root}/tests/want")), "tests/test_other.py": other})
    shop.commit()
    break_and_fit_the_data(shop)
    shop.edit("tests/test_other.py", "10", "12")
    details = fake_gate().details
    assert details["old-tests-fail"] == ["tests/test_other.py::test_other"] and "challenge-inconclusive" in details


def test_a_new_test_may_not_pass_on_this_machine_alone_by_a_path_in_its_settings(shop, fake_gate):
    shop.commit()
    test = READS.format("Path('settings.conf').read_text(), 'tests/want'")
    shop.write({"settings.conf": str(shop.root), "tests/test_tax.py": test, "NOTES.md": f"In {shop.root}."})
    assert_stopped(fake_gate(), "settings.conf")


@pytest.mark.parametrize("check", ["HOME == {!r}", "len(HOME) == len(''.join({!r}.split('|')))"])
def test_a_text_that_is_not_used_as_a_path_stops_nothing(project, fake_gate, check):
    """The second test passes only on the text as it is."""
    home = str(project.root)
    expected = check.format("|".join(home) if "len" in check else home)
    test = f"from shop import HOME\n\ndef test_home():\n    assert {expected}\n"
    project.write({"shop/__init__.py": f"HOME = {home!r}\n", "tests/test_home.py": test}).commit()
    project.edit("shop/__init__.py", "HOME", "# Only shown.\nHOME")
    verdict = fake_gate()
    assert verdict.status == "verified" and EXTRA_RUN in verdict.progress


def test_a_path_in_notes_costs_no_run(shop, fake_gate):
    shop.commit()
    shop.write({"NOTES.md": f"See {shop.root}/shop/__init__.py.", "image.png": f"\0{shop.root}/shop/__init__.py"})
    verdict = fake_gate()
    assert verdict.status == "verified" and EXTRA_RUN not in verdict.progress


@pytest.mark.parametrize(
    ("root", "text", "is_found"),
    [
        ("/home/me/shop", 'Join("/home/me/shop", name)', True),
        ("/home/me/shop", "file:///home/me/shop/out/new.json", True),
        ("/home/me/shop", "/home/me/shop-2/a /home/me/shop.git /mnt/home/me/shop/a", False),
        ("/home/me/shop", "/home/me/shop/.venv/bin/python /home/me/shop/data/a", False),
        ("/home/me/shop", "/home/me/shop/database/a", True),
        ("/app", 'open("/app/testdata/want")', True),
        ("/app", 'get("/app/login"), get("/app"), "example.org/app/testdata"', False),
    ],
)
def test_what_counts_as_a_path_into_the_checkout(monkeypatch, root, text, is_found):
    monkeypatch.setattr(Path, "iterdir", lambda folder: [folder / "testdata"])
    ignored = IgnoredFiles(installed=[".venv"], shared=["data"])
    pattern = _paths_into_the_checkout(SimpleNamespace(ignored=ignored), Path(root))
    assert bool(re.search(pattern, text.encode())) == is_found
