"""Under each package manager, a gate finds the user's environment, tests each copy's own code, and changes nothing.

These need the tools and a package index, which `tox -e toolchains` provides. A missing tool is a failure.
"""

import hashlib
import os
import subprocess

import pytest

from tests.conftest import BIN

PYPROJECT = """\
    [project]
    name = "shop"
    version = "1"
    requires-python = ">=3.9"

    [dependency-groups]
    dev = ["pytest"]

    [build-system]
    requires = ["flit_core"]
    build-backend = "flit_core.buildapi"
    """
PYTHON = {
    ".gitignore": "__pycache__/\n.pytest_cache/\n.venv/\n.tox/\n.nox/\n.pdm-python\n",
    "pyproject.toml": PYPROJECT.replace("    version", '    description = ""\n    version'),
    "src/shop/__init__.py": "def tax():\n    return 10\n",
    "tests/test_tax.py": "from shop import tax\n\ndef test_tax():\n    assert tax() == 10\n",
}
NODE = {
    "package.json": '{"private": true, "workspaces": ["packages/*"], "scripts": {"test": "node --test"}}',
    "pnpm-workspace.yaml": "packages: [packages/*]\nlinkWorkspacePackages: true\nverifyDepsBeforeRun: install\n",
    "packages/tax/package.json": '{"name": "shop-tax", "version": "1.0.0", "dependencies": {"is-number": "7.0.0"}}',
    "packages/tax/index.js": 'exports.tax = () => require("is-number")(1) && 10;\n',
    "packages/till/package.json": '{"name": "shop-till", "version": "1.0.0", "dependencies": {"shop-tax": "1.0.0"}}',
    "packages/till/tax.test.js": """\
        const { tax } = require("shop-tax");
        require("node:test")("tax", () => require("assert").equal(tax(), 10));
        """,
}
NOXFILE = """\
    import nox

    @nox.session(reuse_venv=True)
    def tests(session):
        session.install("pytest", "-e", ".")
        session.run("pytest")
    """
OLDEST_PYTEST = {
    "pyproject.toml": PYTHON["pyproject.toml"].replace('"pytest"', '"pytest==7.0.1", "pytest-xdist==3.6.1"'),
    "tests/test_other.py": "def test_that_the_base_only_lists():\n    pass\n",
}
HATCH = {"hatch.toml": '[envs.default]\ndependencies = ["pytest"]\ninstaller = "uv"\n'}
PDM = "pdm config venv.in_project false && pdm config venv.with_pip true && pdm run python -m pip install pytest -e ."
ACTIVE = 'uv venv -q --seed "$VIRTUAL_ENV" && pip install -q pytest -e .'
# Further files, what sets the project up, and the options and command of the gate.
MANAGERS = {
    "uv": (PYTHON, "", "-- uv run pytest"),
    "uv sync": (PYTHON, "uv sync", "--prepare=uv_sync -- uv run pytest"),
    # Pytest 7 imports more once a test fails, and Python would then cache that.
    "pytest 7 with xdist": (PYTHON | OLDEST_PYTEST, "uv sync --compile-bytecode", "-- uv run pytest -n2"),
    "poetry": (PYTHON, "poetry run pip install -q pytest -e .", "-- poetry run pytest"),
    "pdm": (PYTHON, PDM, "-- pdm run pytest"),
    "hatch": (PYTHON | HATCH, "", "-- hatch run pytest"),
    "tox": (PYTHON | {"tox.ini": "[testenv]\ndeps = pytest\npackage = wheel\ncommands = pytest\n"}, "", "-- tox -e py"),
    "nox": (PYTHON | {"noxfile.py": NOXFILE}, "", "-- nox"),
    "pip": (PYTHON, ACTIVE, "--prepare=pip_install_-e_. -- pytest"),
    "npm": (NODE, "npm install", "--prepare=npm_ci -- npm test"),
    "pnpm": (NODE, "pnpm install", "-- pnpm test"),
}


def everything_in(*folders):
    """Each file's content, link's target and folder's name, but for our own records."""
    found = {}
    for path in (path for folder in folders for path in folder.rglob("*") if ".veridelta" not in path.parts):
        if path.is_symlink():
            found[path] = path.readlink()
        else:
            found[path] = path.is_dir() or hashlib.sha256(path.read_bytes()).digest()
    return found


@pytest.fixture
def variables(tmp_path):
    """Every manager keeps its environments and settings in `home`. Their download caches stay where they are."""
    (home := tmp_path / "home").mkdir()
    return {
        "XDG_DATA_HOME": str(home / "data"),
        "XDG_CONFIG_HOME": str(home / "config"),
        "POETRY_VIRTUALENVS_PATH": str(home / "poetry"),
        "POETRY_KEYRING_ENABLED": "false",
        "PDM_CHECK_UPDATE": "false",
        "PDM_IGNORE_ACTIVE_VENV": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "UV_PYTHON_DOWNLOADS": "never",
        "npm_config_audit": "false",
        "npm_config_update_notifier": "false",
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "",
        "PYTHONDONTWRITEBYTECODE": "",
    }


@pytest.mark.parametrize("manager", MANAGERS)
def test_a_gate_tests_its_copies_and_changes_nothing_of_the_users(project, variables, tmp_path, monkeypatch, manager):
    files, set_up, line = MANAGERS[manager]
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)
    if manager == "pip":
        variables |= {"VIRTUAL_ENV": f"{tmp_path}/home/env", "PATH": f"{tmp_path}/home/env/bin:{variables['PATH']}"}
    project.write(files)
    for script in filter(None, [set_up, line.partition("-- ")[2]]):
        done = subprocess.run(script, shell=True, cwd=project.root, env=os.environ | variables, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
    project.commit()
    for path in (path for path in files if "tax" in path or path.startswith("src/")):
        if "10" in (project.root / path).read_text():
            project.edit(path, "10", "12")
    before = everything_in(project.root, tmp_path / "home")

    words = (word.replace("_", " ") for word in line.split())
    report = project("gate", "--base", "HEAD", "--json", *words, env=variables).json

    assert everything_in(project.root, tmp_path / "home") == before
    # The old test fails only on the new code, and the new one only on the old.
    assert [each["rule"] for each in report["findings"]] == ["old-tests-fail"], report["findings"]
    challenges = (each for each in report["delivery"]["evidence"] if "challenge" in each)
    assert {each["challenge"]["name"]: each["result"] for each in challenges}["regression"] == "passed"
