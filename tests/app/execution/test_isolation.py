"""A run owns what it can write to, and its copy acts like the checkout."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time

import pytest

from tests.conftest import BIN, Project
from veridelta.app.execution import isolation
from veridelta.app.execution.diff import Diff
from veridelta.app.execution.local import LocalExecutor
from veridelta.app.execution.spec import Command, RunSpec, Tree
from veridelta.app.host.errors import Inconclusive
from veridelta.app.host.workspace import Workspace
from veridelta.app.host.worktree import Worktree

ASKS_GIT = (
    "git branch --show-current; git rev-parse other origin/HEAD; git describe --tags; git remote -v; git status -s"
)


@pytest.fixture
def run(project):
    """Runs a shell's script, or a command, in a copy. The result gains the executor's `harm`."""

    def in_a_copy(script, commit=None, **more):
        workspace = Workspace(project.root)
        executor = LocalExecutor(Diff(workspace, Worktree(workspace.repository), workspace.head()))
        argv = ["sh", "-ec", script] if isinstance(script, str) else script
        result = executor.run(RunSpec(Tree(commit), Command(argv, **more)))
        vars(result)["harm"] = executor.harm()
        return result

    return in_a_copy


@pytest.fixture
def link(project, tmp_path_factory):
    (path := tmp_path_factory.mktemp("home") / "shop").symlink_to(project.root)
    return path


def test_git_says_in_a_copy_what_it_says_in_the_checkout(project, run, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")  # Older versions of git have only files.
    shutil.rmtree(project.root / ".git")
    project.git("init", "-q", "-b", "main")
    base = project.write({"a": "1", "b": "1"}).commit()
    for words in ("tag v1", "branch other", "update-ref refs/remotes/origin/main HEAD", "config core.splitIndex true"):
        project.git(*words.split())
    project.git("remote", "add", "origin", 'odd "name"\\.git')
    project.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    project.commit()
    project.write({"a": "staged", "b": "not staged", "c": "new"}).git("add", "a")
    assert run(ASKS_GIT).output == subprocess.check_output(ASKS_GIT, shell=True, cwd=project.root, text=True)
    assert run("git branch --show-current; git rev-parse HEAD; git status -s", base).output == f"main\n{base}\n"


def test_a_copy_is_private_and_has_the_empty_ignored_folders(project, run):
    project.write({".gitignore": "tmp/\n"}).commit()
    (project.root / "tmp/logs").mkdir(parents=True)
    assert run("ls -d tmp/logs; ls -ld ../.. | cut -c1-10").output == "tmp/logs\ndrwx------\n"


def test_only_a_sparse_checkout_leaves_files_out_of_a_copy(project, run):
    project.write({"ours/a": "", "theirs/b": ""}).commit()
    project.git("update-index", "--skip-worktree", "theirs/b")
    project.write({"theirs/b": None})
    assert run("ls theirs").output == "b\n"
    project.git("sparse-checkout", "set", "ours")
    assert run("ls; git sparse-checkout list; git status -s").output == "ours\nours\n"


@pytest.mark.usefixtures("warm_pytest")
def test_tests_outside_a_sparse_checkout_are_named_and_an_edit_there_is_not_verified(slots, gate):
    slots.write({"other/test_other.py": "import absent\n"}).commit()
    slots.git("switch", "-qc", "work")
    slots.write({"other/code.py": ""}).commit()
    slots.git("sparse-checkout", "set", "slots", "support", "cases", "tests")
    verdict = gate()
    assert (verdict.status, verdict.details["concern"]) == ("unverified", ["other/test_other.py"])
    assert "other/code.py, outside your sparse checkout" in verdict.findings["challenge-inconclusive"]["statement"]


def test_a_copy_has_what_cmake_built_and_not_what_leads_back_to_the_checkout(project, run):
    project.write({".gitignore": "build/\nout/\n"}).commit()
    built = ("CMakeCache.txt", "CMakeFiles/a.o", "Makefile", "CTestTestfile.cmake", "shop")
    project.write({"out/Makefile": "", **{f"build/{name}": "" for name in built}})
    assert run("find build out -type f").output == "build/shop\nout/Makefile\n"


@pytest.mark.parametrize("tracked", ["README", "build/.gitkeep"])
def test_a_copy_lacks_a_configuration_that_git_does_not_ignore(project, run, tracked):
    project.write({tracked: ""}).commit()
    built = ("CMakeCache.txt", "CMakeFiles/cmake.check_cache", "CMakeFiles/a.o", "Makefile", "shop")
    project.write({"data/CMakeCache.txt": "", **{f"build/{name}": "" for name in built}})
    assert run("find build data -type f ! -name .gitkeep").output == "build/shop\ndata/CMakeCache.txt\n"


def test_a_copy_lacks_a_tracked_makefile_only_if_cmake_made_it_lead_to_the_checkout(project, run):
    project.write({".gitignore": "CMakeFiles\n", "lib/Makefile": "all:\n", "lib/own/Makefile": "all:\n"}).commit()
    project.write({"lib/CMakeFiles/a.o": "", "lib/own/CMakeFiles/a.o": ""})
    project.write({"lib/Makefile": f"CMAKE_BINARY_DIR = {project.root}/lib\n"})
    assert run("find lib -type f").output == "lib/own/Makefile\n"


@pytest.mark.parametrize("ignored", ["build/", "CMakeCache.txt"])
def test_a_run_with_no_tests_says_which_folder_is_not_configured(project, ignored):
    project.write({".gitignore": ignored}).commit()
    project.write({"build/CMakeCache.txt": ""})
    done = project("gate", "--base", "main", "--", "test", "-f", "build/CMakeCache.txt")
    assert "A copy lacks the configuration of build/" in done.stdout


def test_an_ignored_link_to_a_folder_elsewhere_is_copied(project, run, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "rows").write_text("precious")
    project.write({".gitignore": "data\n"}).commit()
    (project.root / "data").symlink_to(outside)
    assert (run("cat data/rows; rm data/rows").output, (outside / "rows").exists()) == ("precious", True)


@pytest.mark.parametrize(
    ("folder", "most_files", "script", "content", "harm"),
    [
        ("node_modules/a", 10, "echo new > node_modules/a/file", "old", ""),
        ("node_modules/a", 0, "cat node_modules/a/file; mkdir node_modules/.cache", "old", ""),
        ("node_modules/a", 0, "printf new > node_modules/a/file", "new", "node_modules/a/file"),
        ("data", 0, "cat data/file", "old", ""),
        ("data", 0, "rm data/other", "old", "data"),
    ],
)
def test_a_change_to_what_is_shared_is_told(project, run, monkeypatch, folder, most_files, script, content, harm):
    monkeypatch.setattr("veridelta.app.execution.ignored.MAX_COPIED_FILES", most_files)
    project.write({".gitignore": "node_modules/\ndata/\n", f"{folder}/file": "old", f"{folder}/other": ""}).commit()
    project.git("config", "veridelta.share", "data/")
    result = run(f"sleep 0.02; {script}")
    assert (result.process.status, (project.root / folder / "file").read_text()) == (0, content)
    assert result.harm.endswith(f": {harm}.") if harm else not result.harm


def test_a_gate_that_changed_a_shared_folder_is_not_verified(slots, gate):
    test = "def test_log():\n    open('data/log', 'w').close()\n"
    slots.write({".gitignore": "data/", "data/rows": "", "tests/test_log.py": test})
    slots.git("config", "veridelta.share", "data")
    verdict = gate()
    assert verdict.status == "unverified" and "data/log" in verdict.findings["check-inconclusive"]["statement"]


def test_an_environment_that_a_test_makes_is_not_shared(project, run, tmp_path):
    project.commit()
    site = tmp_path / "env/lib/site-packages"
    result = run(f"mkdir -p {site}; cd {site}; touch made.py; {sys.executable} -c 'import made'")
    assert f"{site}/made.py" in result.loaded and not result.harm


def test_an_installer_shows_among_the_packages_and_an_import_does_not(tmp_path):
    (tmp_path / "old.pth").touch()
    time.sleep(0.02)
    start = time.time_ns()
    time.sleep(0.02)
    (tmp_path / "__pycache__").mkdir()
    assert isolation.changed_since(start, [], [tmp_path]) == []
    (tmp_path / "shop-1.dist-info").mkdir()
    assert isolation.changed_since(start, [], [tmp_path]) == [f"{tmp_path}/shop-1.dist-info"]


@pytest.mark.parametrize(
    ("argv", "name", "source"),
    [
        ([sys.executable, "use.py"], "use.py", "import os\nopen({0!r} + '/read').read()\nos.remove({0!r} + '/kept')"),
        (
            ["node", "--test"],
            "a.test.mjs",
            "import {{ readFileSync as r, rmSync }} from 'fs'; r({0!r} + '/read'); rmSync({0!r} + '/kept')",
        ),
    ],
    ids=["python", "node"],
)
@pytest.mark.parametrize("is_linked", [False, True], ids=["direct", "linked"])
def test_an_absolute_path_into_the_checkout_is_noted_and_changes_nothing(
    project, run, link, argv, name, source, is_linked
):
    project.write({"read": "", "kept": "", name: source.format(str(link if is_linked else project.root))}).commit()
    result = run(argv)
    assert result.warnings == ["A copy used kept, read in your checkout, by an absolute path. Make that path relative."]
    assert result.process.status and (project.root / "kept").exists()


@pytest.mark.parametrize(
    ("argv", "source"),
    [
        ([sys.executable, "use.py"], "import os\nos.remove({!r})\nopen({!r}, 'w')"),
        (["node", "--test", "use.cjs"], "const fs = require('fs'); fs.unlinkSync({!r}); fs.writeFileSync({!r}, '')"),
    ],
    ids=["python", "node"],
)
def test_a_link_to_a_file_of_the_checkout_may_be_removed_and_not_written_through(project, run, link, argv, source):
    removed, written = link.with_name("removed"), link.with_name("written")
    removed.symlink_to(project.root / "other")
    written.symlink_to("shop/kept")
    project.write({"kept": "mine", "other": "", argv[-1]: source.format(str(removed), str(written))}).commit()
    assert run(argv).warnings == ["A copy used kept in your checkout, by an absolute path. Make that path relative."]
    assert (project.root / "kept").read_text() == "mine" and not removed.is_symlink()


@pytest.mark.parametrize(
    ("name", "error"), [("loop", "Too many levels"), ("a/" * 3000, "name too long")], ids=["loop", "deep"]
)
def test_a_path_that_leads_nowhere_fails_as_it_does_unwatched(project, run, link, name, error):
    link.with_name("loop").symlink_to("loop/inner")
    project.write({"use.py": f"open({str(link.parent / name)!r})"}).commit()
    assert error in run([sys.executable, "use.py"]).output


def test_the_shells_path_to_the_checkout_leads_into_the_copy(project, run, link, monkeypatch):
    project.write({"a": "mine", "b": "mine"}).commit()
    monkeypatch.setenv("PWD", str(link))
    monkeypatch.setenv("DATA", f"{link}/b")
    assert run(f"echo 1 > '{link}/a'; echo 2 > \"$DATA\"; cat a b", env=["DATA"]).output == "1\n2\n"
    assert (project.root / "a").read_text() == (project.root / "b").read_text() == "mine"


def test_a_path_that_only_passes_through_the_checkout_still_leads_to_its_neighbour(project, run):
    project.write({"src/name": "own\n"}).commit()
    (project.root.parent / "neighbour").write_text("beside\n")
    there_and_back = f"{project.root}/../../{project.root.parent.name}/{project.root.name}/src/name"
    result = run(f"cat '{project.root}/src/../../neighbour'; echo edited > '{there_and_back}'; cat src/name")
    assert result.output == "beside\nedited\n" and (project.root / "src/name").read_text() == "own\n"


def test_paths_in_an_ignored_env_file_lead_into_the_copy(project, run):
    project.write({".gitignore": ".env", ".env": f"DB='sqlite:///{project.root}/db'"}).commit()
    assert run(". ./.env; echo $DB").output == "sqlite:///db\n"


@pytest.mark.parametrize(
    ("use", "details"), [("", {}), ("from vendor.rate import NEW\n", {"ignored-source": ["vendor/rate.py"]})]
)
def test_a_pass_may_not_rest_on_an_uncommitted_edit_in_a_submodule(slots, fake_gate, tmp_path, use, details):
    Project(library := tmp_path / "library").write({"rate.py": ""}).commit()
    slots.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", str(library), "vendor")
    slots.commit()
    slots.write({"vendor/rate.py": "NEW = 1\n", "slots/__init__.py": use})
    assert fake_gate().details == details


@pytest.mark.parametrize(
    ("command", "name", "source", "hung"),
    [
        ("pytest", "test_a.py", "import time\ndef test_a(): pass\ndef test_hangs(): time.sleep(60)\n", "::test_hangs"),
        (
            "node --test",
            "a.test.js",
            "require('node:test')('hangs', () => new Promise((go) => setTimeout(go, 6e4)));",
            "::hangs",
        ),
    ],
    ids=["pytest", "node"],
)
def test_a_test_that_hangs_is_named_and_is_not_skipped(project, command, name, source, hung):
    project.write({name: source}).commit()
    done = project("gate", "--base", "HEAD", "--timeout", 5, "--", *command.split())
    assert done.returncode == 2 and "skipped" not in done.stdout
    assert f"time limit of 5 s. Still running then: {name}{hung}." in done.stdout


@pytest.mark.usefixtures("warm_pytest")
def test_prepare_runs_in_each_copy_and_its_failure_is_told(slots):
    slots.write({".gitignore": "built.py", "slots/__init__.py": "import built\n"}).commit()
    slots.write({"README.md": "Slots."})
    assert slots("gate", "--prepare", "echo > built.py", "--", "pytest").returncode == 0
    done = slots("gate", "--prepare", "ls absent", "--", "pytest")
    assert done.returncode == 1 and "Its `prepare` failed. It says: `ls: " in done.stdout
    assert not (slots.root / "built.py").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_copy_and_is_no_verdict(project, tmp_path, number):
    project.commit()
    (temporary := tmp_path / "temporary").mkdir()
    words = [BIN / "veridelta", "gate", "--", "sh", "-c", 'echo > "$0"; exec sleep 60', started := tmp_path / "started"]
    os.mkfifo(started)
    with subprocess.Popen(
        words,
        cwd=project.root,
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # noqa: PLW1509 (A background job ignores some.)
    ) as gate:
        started.read_text()
        gate.send_signal(number)
    assert (gate.returncode, list(temporary.iterdir())) == (128 + number, [])


@pytest.mark.parametrize("redirection", ["> gate.log 2>&1", "2>&1 | cat | tee gate.log"])
def test_the_gates_own_log_is_no_part_of_the_change(project, redirection):
    criteria = '[{"id": "A", "text": "It runs", "check": {"type": "command", "argv": ["true"]}}]'
    task = f'{{"id": "T", "title": "Do it", "scope": {{"allow": ["a"]}}, "criteria": {criteria}}}'
    project.write({"veridelta.json": f'{{"schema_version": "veridelta-contract/1", "version": 1, "tasks": [{task}]}}'})
    project.commit()
    project.write({"a": ""})
    subprocess.run(["sh", "-c", f'"$0" gate {redirection}', BIN / "veridelta"], cwd=project.root, capture_output=True)
    assert "VERIFIED: T, 1 file changed" in (project.root / "gate.log").read_text()


def test_files_that_are_edited_during_a_gate_are_named(slots, gate, tmp_path):
    (tmp_path / "link").symlink_to(slots.root)
    verdict = gate("sh", "-c", f"echo >> {tmp_path}/link/cases/hour.txt")
    assert (verdict.status, verdict.details["concern"]) == ("unverified", ["cases/hour.txt"])


def test_a_failure_on_a_full_disk_names_the_folder(project, run, monkeypatch):
    project.commit()
    monkeypatch.setattr("veridelta.app.host.scratch.NEARLY_FULL_BYTES", 2**62)
    assert run("true").process.status == 0
    with pytest.raises(Inconclusive, match=f"^{tempfile.gettempdir()}: the disk is full"):
        run("false")


def test_a_terminal_is_shown_the_tests_done_and_the_time(slots):
    screen, terminal = os.openpty()
    variables = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    slots.edit("slots/spans.py", " - span[0]", "")
    subprocess.run([BIN / "veridelta", "gate", "--", BIN / "pytest"], cwd=slots.root, env=variables, stderr=terminal)
    assert re.search(rb"2 tests done, \d+\.\d s\r\n", os.read(screen, 4096))


def test_a_link_that_is_not_staged_yet_reaches_a_copy_of_the_base(slots, fake_gate):
    (slots.root / "tests/hour.txt").symlink_to("../cases/hour.txt")
    slots.write({"tests/test_link.py": "def test_link():\n    assert open('tests/hour.txt').read()\n"})
    slots.edit("slots/spans.py", "span[1] - span[0]", "-span[0] + span[1]")
    verdict = fake_gate()
    assert verdict.status == "verified" and "on the base's code" in verdict.progress
