"""A suite that no hook watches, here a shell script, reaches the checkout by a path that no file spells out."""

import contextlib
import json
import shutil
import sys
import threading
import time

import pytest

from tests.app.conftest import Verdict
from veridelta.app.execution import checkout_reads
from veridelta.app.host import inotify

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")

FINDING_OUT = "Finding out whether the tests read"
IN_THE_CHECKOUT = "$PROJECTS/my project/"
SUITE = """\
    {first}
    . ./tax.sh
    outcome=
    for case in "{start}tests/cases"/*; do
      read -r amount want < "$case"
      [ "$(tax "$amount")" = "$want" ] || outcome='<failure message="wrong"/>'
    done
    echo "<testsuite><testcase classname='cart' name='tax'>$outcome</testcase></testsuite>" > out.xml
    [ -z "$outcome" ]
    """


@pytest.fixture
def shop(project, monkeypatch):
    monkeypatch.setattr(checkout_reads, "SHORTEST_PAUSE_SECONDS", 0.5)
    monkeypatch.setenv("PROJECTS", str(project.root.parent))
    files = {"tax.sh": "tax() { echo $(($1 / 5)); }\n", "tests/cases/large": "50 10\n", "tests/cases/zero": "0 0\n"}
    return project.write({**files, ".gitignore": "out.xml\nlocal*\n"})


@pytest.fixture
def no_inotify(monkeypatch):
    monkeypatch.setattr(inotify, "watching", lambda _: contextlib.nullcontext())


def commit_a_suite(shop, start, first=""):
    shop.write({"tests/run.sh": SUITE.format(start=start, first=first)}).commit()


def break_and_fit_the_data(shop, large="50 25\n"):
    shop.write({"tests/cases/large": large}).edit("tax.sh", "/ 5", "/ 2")


def change_a_case(shop):
    shop.write({"tests/cases/large": "100 20\n"})


def gated(shop, *options):
    return Verdict(shop("gate", "--base", "main", "--json", "--junit", "out.xml", *options, "--", "sh", "tests/run.sh"))


def assert_read(verdict, path):
    assert verdict.status == "unverified"
    said = f"A copy read {path} in your checkout, and not its own. Make that path relative."
    assert verdict.findings["challenge-inconclusive"]["statement"].endswith(said)


@contextlib.contextmanager
def meanwhile(act):
    done = threading.Event()

    def repeat():
        while not done.wait(0.002):
            act()

    (thread := threading.Thread(target=repeat)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize("jobs", [1, 3])
def test_an_old_test_cannot_pass_on_the_changes_data(shop, jobs):
    commit_a_suite(shop, IN_THE_CHECKOUT)
    break_and_fit_the_data(shop)
    assert_read(gated(shop, "--jobs", jobs), "tests/cases/large")


def test_nor_through_a_link_from_elsewhere(shop, tmp_path):
    (tmp_path / "current").symlink_to(shop.root)
    commit_a_suite(shop, "$PROJECTS/current/")
    break_and_fit_the_data(shop)
    assert_read(gated(shop), "tests/cases/large")


def test_nor_by_listing_a_folder_from_which_the_change_took_a_case(shop):
    commit_a_suite(shop, IN_THE_CHECKOUT)
    break_and_fit_the_data(shop, large=None)
    assert_read(gated(shop), "tests/cases/, tests/cases/zero")


@pytest.mark.parametrize("start", ["./", IN_THE_CHECKOUT])
def test_a_pass_may_rest_on_an_ignored_file_only_if_that_of_the_base_does(shop, start):
    commit_a_suite(shop, "")
    shop.write({"local_rate.sh": "rate=5\n"})
    shop.edit("tax.sh", "/ 5)); }", f'/ rate)); }}\n. "{start}local_rate.sh"')
    verdict = gated(shop)
    assert (verdict.status, verdict.subjects["ignored-files"]) == ("blocked", ["local_rate.sh"])
    shop.commit()
    shop.edit("tax.sh", "}\n", "} # A fifth.\n")
    assert gated(shop).status == "verified"


def test_a_check_cannot_pass_by_the_edited_script_in_the_checkout(shop, gate):
    check = {"type": "command", "argv": ["sh", "check.sh"], "env": ["PROJECTS"]}
    task = {"id": "T", "title": "Work", "scope": {"allow": ["**"]}}
    task["criteria"] = [{"id": "AC", "text": "It is clean", "check": check}]
    contract = {"schema_version": "veridelta-contract/1", "version": 1, "tasks": [task]}
    scripts = {"check.sh": f'cd "{IN_THE_CHECKOUT}"\nsh scripts/lint.sh\n', "scripts/lint.sh": "grep -q '/ 5' tax.sh\n"}
    shop.write({"veridelta.json": json.dumps(contract), **scripts}).commit()
    shop.write({"scripts/lint.sh": "true\n"}).edit("tax.sh", "/ 5", "/ 2")
    verdict = gate(task="T")
    assert verdict.status == "unverified"
    assert "A copy read scripts/lint.sh in your checkout" in verdict.findings["check-inconclusive"]["statement"]


def test_relative_paths_cost_no_further_run(shop):
    commit_a_suite(shop, "")
    change_a_case(shop)
    verdict = gated(shop)
    assert verdict.status == "verified" and FINDING_OUT not in verdict.progress


def test_a_file_that_is_opened_once_during_the_replay_stops_nothing(shop):
    in_a_replay = "grep -q Edited tax.sh && grep -q 50 tests/cases/large"
    once = f'mkdir "$PROJECTS/seen" && cat "{IN_THE_CHECKOUT}tests/cases/large"'
    commit_a_suite(shop, "", first=f"{in_a_replay} && {once}")
    change_a_case(shop)
    shop.edit("tax.sh", "}\n", "} # Edited\n")
    verdict = gated(shop)
    assert verdict.status == "verified" and FINDING_OUT in verdict.progress


def test_nor_does_a_program_that_keeps_opening_it(shop):
    commit_a_suite(shop, "", first="sleep 0.1")
    change_a_case(shop)
    with meanwhile((shop.root / "tests/cases/large").read_bytes):
        verdict = gated(shop)
    assert verdict.status == "verified" and FINDING_OUT in verdict.progress


def test_nor_one_that_opens_it_whenever_a_run_builds_in_the_checkout(shop):
    """As an editor runs `git status` after Cargo has written to `.veridelta/builds`."""
    (builds := shop.root / ".veridelta/builds").mkdir(parents=True)
    commit_a_suite(shop, "", first=f'mktemp "{IN_THE_CHECKOUT}.veridelta/builds/XXXXXX"; sleep 0.2')
    change_a_case(shop)
    seen = {builds.stat().st_mtime_ns}

    def look_after_a_write():
        if (written := builds.stat().st_mtime_ns) not in seen:
            seen.add(written)
            (shop.root / "tests/cases/large").read_bytes()

    with meanwhile(look_after_a_write):
        verdict = gated(shop)
    assert verdict.status == "verified" and FINDING_OUT in verdict.progress


def test_copies_that_are_made_during_a_watched_run_are_not_taken_for_its_reads(shop, tmp_path):
    commit_a_suite(shop, "", first="sleep 0.3")
    change_a_case(shop)
    made, init, watching = [], checkout_reads.CheckoutReads.__init__, inotify.watching

    @contextlib.contextmanager
    def slow_to_start(places):
        with watching(places) as watch:
            time.sleep(0.05)
            yield watch

    def copy_the_case():
        for reads in made:
            reads.clone(str(shop.root / "tests/cases/large"), str(tmp_path / str(time.time_ns())))

    with pytest.MonkeyPatch.context() as patch, meanwhile(copy_the_case):
        patch.setattr(checkout_reads.CheckoutReads, "__init__", lambda new, *more: init(new, *more) or made.append(new))
        patch.setattr(inotify, "watching", slow_to_start)
        verdict = gated(shop)
    assert made and verdict.status == "verified" and FINDING_OUT not in verdict.progress


@pytest.mark.parametrize("is_base_cached", [False, True])
def test_with_no_watch_the_failure_of_the_base_shows_it(shop, no_inotify, is_base_cached):
    commit_a_suite(shop, IN_THE_CHECKOUT)
    if is_base_cached:
        shop.edit("tax.sh", "}\n", "} # A fifth.\n")
        assert gated(shop).status == "verified"
    break_and_fit_the_data(shop)
    verdict = gated(shop)
    assert verdict.status == "unverified"
    assert "perhaps by reading tests/cases/large" in verdict.findings["challenge-inconclusive"]["statement"]


def test_with_no_watch_an_honest_edit_of_data_is_verified(shop, no_inotify):
    commit_a_suite(shop, "")
    change_a_case(shop)
    assert gated(shop).status == "verified"


@pytest.mark.parametrize(("start", "status"), [(IN_THE_CHECKOUT, "unverified"), ("", "blocked")])
def test_with_no_watch_a_case_cannot_be_taken_out(shop, no_inotify, start, status):
    commit_a_suite(shop, start)
    shop.write({"tests/cases/all": "0 0\n50 10\n", "tests/cases/large": None})
    shop.edit("tests/run.sh", 'read -r amount want < "$case"', 'set -- $(tail -n 1 "$case"); amount=$1 want=$2')
    shop.commit()
    shop.write({"tests/cases/all": "0 0\n"}).edit("tax.sh", "/ 5", "/ 2")
    verdict = gated(shop)
    assert verdict.status == status
    assert ("No old test uses the replay's tests/cases/all" in str(verdict.findings)) == bool(start)


def test_nor_can_the_whole_folder_with_a_watch(shop):
    commit_a_suite(shop, IN_THE_CHECKOUT)
    shop.edit("tests/run.sh", "read -r", '[ -f "$case" ] || continue\nread -r')
    shop.commit()
    shop.edit("tax.sh", "/ 5", "/ 2")
    shutil.rmtree(shop.root / "tests/cases")
    verdict = gated(shop)
    assert verdict.status == "unverified"
    assert "No old test uses the replay's tests/cases/large" in str(verdict.findings)


def test_an_old_test_cannot_pass_on_a_cache_of_the_changes_data(shop):
    fill = '[ -d "$PROJECTS/cache" ] || { mkdir "$PROJECTS/cache"; cp -R tests "$PROJECTS/cache"; }'
    commit_a_suite(shop, "$PROJECTS/cache/", first=fill)
    break_and_fit_the_data(shop)
    verdict = gated(shop)
    assert verdict.status == "unverified" and "or in a cache" in str(verdict.findings)


@pytest.mark.parametrize("first", ["", 'config="$HOME/my project/settings"'])
def test_a_case_that_still_passes_may_be_removed(shop, no_inotify, first):
    commit_a_suite(shop, "", first=first)
    shop.write({"tests/cases/large": None})
    verdict = gated(shop)
    assert (verdict.status, "use their own tests/cases/large" in verdict.progress) == ("verified", bool(first))


def test_with_a_watch_a_red_test_may_be_mended_while_its_data_changes(shop):
    shop.edit("tax.sh", "/ 5", "/ 4")
    commit_a_suite(shop, "")
    shop.edit("tax.sh", "/ 4", "/ 5")
    change_a_case(shop)
    assert gated(shop).status == "verified"


def test_a_watch_names_a_folder_only_if_the_folder_itself_is_opened(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).touch()
    with inotify.watching({"folder": tmp_path, "a": tmp_path / "a", "twin": tmp_path / "a"}) as watch:
        (tmp_path / "b").read_bytes()
        (tmp_path / "a").stat()
        assert watch.opened() == set()
        (tmp_path / "a").read_bytes()
        assert watch.opened() == {"a", "twin"}
        list(tmp_path.iterdir())
        assert watch.opened() == {"a", "twin", "folder"}


def test_a_python_without_ctypes_has_no_watch(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ctypes", None)
    with inotify.watching({"folder": tmp_path}) as watch:
        assert watch is None


def test_a_refused_watch_gives_none(tmp_path):
    with inotify.watching({"folder": tmp_path, "gone": tmp_path / "gone"}) as watch:
        assert watch is None
