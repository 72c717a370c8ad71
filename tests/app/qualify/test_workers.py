"""A campaign's decision does not depend on who makes its runs, or on being interrupted."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
import tracemalloc

import pytest

from tests.app.qualify.conftest import world
from veridelta.app.execution.archive import pack, unpack
from veridelta.app.execution.journal import Journal
from veridelta.app.host.errors import Inconclusive

# Each worker's tests tell where they ran. Those of one never end, and the others wait until that one has begun.
ON_A_WORKER = """
import os, pathlib, time
if name := os.environ.get("WORKER"):
    logs = pathlib.Path(os.environ["LOGS"])
    with open(logs / name, "a") as log:
        print(__file__, os.environ.get("OF_THE_CALLER"), os.path.exists(".env"), os.path.exists("made"), file=log)
    while name == "doomed" or not (logs / "doomed").exists():
        time.sleep(0.05)
"""


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_for(path):
    wait_until(lambda: path.exists() and path.read_text())
    return path.read_text()


@pytest.fixture
def start(tmp_path):
    """Starts a module, and kills it when the test ends."""
    with contextlib.ExitStack() as stack:

        def run(module, *words, cwd=tmp_path, **variables):
            command, pipe = [sys.executable, "-m", module, *map(str, words)], subprocess.PIPE
            environment, quiet = os.environ | variables, subprocess.DEVNULL
            # A shell ignores SIGINT in a background job, and each child of that job would too.
            earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
            child = stack.enter_context(subprocess.Popen(command, cwd=cwd, env=environment, stdout=pipe, stderr=quiet))
            signal.signal(signal.SIGINT, earlier)
            stack.callback(child.kill)
            return child

        yield run


def test_this_machine_and_a_cluster_that_loses_a_worker_decide_alike(fix, start, tmp_path):
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    local += ("--scheduler-file", file := tmp_path / "scheduler.json")
    start("distributed.cli.dask_scheduler", "--port", 0, *local)
    for name in ("doomed", "lasting"):
        (tmp_path / f"{name}-home").mkdir()
    workers = {
        name: start(
            *(
                "distributed.cli.dask_worker",
                "--no-nanny",
                "--nthreads",
                1,
                "--local-directory",
                tmp_path / f"{name}-home",
            ),
            *local,
            WORKER=name,
            LOGS=str(tmp_path),
            TMPDIR=str(tmp_path / f"{name}-home"),
        )
        for name in ("doomed", "lasting")
    }
    # Here the code is found as an editable install finds it, which the workers do not have.
    fix.write({"conftest.py": ON_A_WORKER, "pytest.ini": ""}).git("add", "conftest.py", "pytest.ini")
    fix.git("commit", "-qm", "Tell where the tests run")
    fix.add("\ndef test_low():\n    assert clamp(-5) == 0\n")
    fix.write({".git/info/exclude": ".env\nmade\n", ".env": "TOKEN=1", "made": ""})
    here = {"PYTHONPATH": str(fix.root / "src"), "OF_THE_CALLER": "a secret"}
    # The command names the tests through a link, by the shell's path, which means nothing to a worker.
    (link := tmp_path / "link").symlink_to(fix.root)
    fix.command, here["PWD"] = [*fix.command, f"{link}/tests"], str(link)
    threads = fix.qualify("--json", "--jobs", 2, env=here).json

    options = ("--base", "HEAD", "--attempts", 1, "--json", "--scheduler", json.loads(wait_for(file))["address"])
    caller = start("veridelta", "qualify", *options, "--", *fix.command, cwd=fix.root, **here)
    wait_for(tmp_path / "doomed")
    workers["doomed"].kill()
    remote = json.loads(caller.communicate(timeout=120)[0])
    assert threads["decision"]["status"] == "VERIFIED"
    assert threads["decisionDigest"] == remote["decisionDigest"]
    places = (tmp_path / "lasting").read_text().splitlines()
    assert len(set(places)) == 6
    assert all(line.startswith(f"{tmp_path}/lasting-home/") and line.endswith(" None False True") for line in places)


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_campaign_resumes(words, start, tmp_path, interrupt):
    words.file.write_text(json.dumps(words.request))
    count, held, journals = tmp_path / "count", tmp_path / "held", words.root / ".veridelta/journals"
    hook = f'echo >> {count}; [ "$(wc -l < {count})" -ne 8 ] || {{ echo now > {held}; sleep 60; }}'
    surroundings = {"HOOK": hook, "PYTHONDONTWRITEBYTECODE": "", "PATH": os.environ["PATH"]}
    caller = start("veridelta", "qualify", "--request", words.file, cwd=words.root, **surroundings)
    wait_for(held)
    wait_until(lambda: [len(Journal(path).results()) for path in journals.iterdir()] == [7])
    caller.send_signal(interrupt)
    caller.wait(30)
    done = words.ask("--json", env=surroundings)
    assert "Resuming after 7 runs" in done.stderr and len(count.read_text()) == 21
    assert done.json["decision"]["selectedCandidateIds"] == ["red", "blue"]
    assert list(journals.iterdir()) == []


def test_one_job_runs_one_command_at_a_time_and_decides_as_two_do(words, tmp_path):
    alone = f"mkdir {tmp_path}/busy || exit 9; sleep 0.02; rmdir {tmp_path}/busy"
    serial, parallel = words.ask("--json", env={"HOOK": alone}), words.ask("--json", "--jobs", 2)
    assert serial.returncode == 0 and serial.json["decisionDigest"] == parallel.json["decisionDigest"]


def test_a_service_that_gives_out_kills_no_target(words, tmp_path):
    words.request["worlds"][2:] = [world("unbroken", "TARGET", "green", weight=1)]
    words.request["candidates"][:2] = []
    words.request["policy"]["requiredAttempts"] = 3
    count = tmp_path / "count"
    quota = f'[ "$VERIDELTA_CANDIDATE" = null ] || {{ echo >> {count}; [ $(wc -l < {count}) -le 6 ] || : > code.txt; }}'
    assert words.ask("--json", env={"HOOK": quota}).json["candidates"][0]["status"] == "UNSTABLE"


def test_a_journal_keeps_what_is_whole(tmp_path):
    journal = Journal(tmp_path / "journal")
    for name in ("kept", "edited", "cut"):
        journal.add(name, {"outcome": name})
    journal.path.write_bytes(journal.path.read_bytes().replace(b':"edited"', b':"forged"')[:-9])
    journal.add("later", 1)
    assert journal.results() == {"kept": {"outcome": "kept"}, "later": 1}


def test_packing_takes_memory_in_proportion(tmp_path):
    for number in range(12):
        (tmp_path / str(number)).write_text("")
    tracemalloc.start()
    pack(tmp_path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**20


def test_a_snapshot_is_named_by_its_content_and_checked_on_arrival(tmp_path):
    (folder := tmp_path / "sent").mkdir()
    (folder / "a").write_text("one")
    name, data = pack(folder)
    os.utime(folder / "a", (5, 5))
    assert pack(folder)[0] == name
    with pytest.raises(Inconclusive, match="damaged"):
        unpack(name, data.replace(b"one", b"two"), tmp_path / "home")


def test_a_link_within_a_snapshot_leads_to_the_file_that_arrived(tmp_path):
    (folder := tmp_path / "sent" / "inner").mkdir(parents=True)
    (folder / "link").symlink_to(tmp_path / "sent" / "a")
    name, data = pack(tmp_path / "sent")
    arrived = unpack(name, data, tmp_path / "home")
    assert (arrived / "inner" / "link").resolve() == arrived / "a"
