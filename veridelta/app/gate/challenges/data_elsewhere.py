"""Whether a replay took its data from outside its copy, where no watch of the checkout can tell."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from veridelta.app.execution.base_runs import passing_in
from veridelta.app.execution.change import Change
from veridelta.app.execution.diff import Diff
from veridelta.app.execution.spec import Executor, File, RunResult, RunSpec
from veridelta.app.source import names
from veridelta.app.source.build_files import is_build_file
from veridelta.app.source.code import SOURCE, suffix, text_of
from veridelta.app.source.embedded_tests import inline_tests_of
from veridelta.app.source.outward_paths import OutwardPaths
from veridelta.delivery.wording import listed

MOST_TRIED_ALONE = 3
SPOILED = File(b"spoiled\n")
REMEDY = "Make any such path relative. If there is none, approve this finding."


def warnings_about_data(
    change: Change, executor: Executor, spec: RunSpec, replay: RunResult, base: Callable[[], RunResult]
) -> Iterator[str]:
    """`replay` is the result of `spec`, and `base` gives one of the base that was made after the change's run."""
    diff = change.diff
    restored = (path for path, file in spec.tree.overlay.items() if file and file == diff.base_files.get(path))
    # A runner that shows what it loads is watched from within.
    if replay.shows_loaded or not (data := sorted(filter(_is_data, restored))):
        return
    outward = OutwardPaths(_old_tests(diff, replay), diff.tree.root)
    # The old code does not give the values that the change's data holds.
    doubted = [path for path in data if path in replay.unwatched or outward.may_keep_a_copy(path)]
    if doubted and (mended := [test for test in base().failing if replay.verdicts.get(test) == "pass"]):
        how = f"perhaps by reading {listed(doubted)} in your checkout or in a cache"
        yield f"{listed(mended)} failed on the base and passed in the replay, {how}. {REMEDY}"
    # An attempt to open a missing file is not seen.
    unseen = (path for path in data if path in replay.unwatched or path not in diff.tree.files)
    suspects = list(filter(outward.may_reach_the_checkout, unseen))
    for group in [suspects] if len(suspects) > MOST_TRIED_ALONE else [[path] for path in suspects]:
        change.say(f"Finding out whether the base's tests use their own {listed(group)}")
        if not _is_used(executor, spec, replay, group):
            yield f"No old test uses the replay's {listed(group)}, and one may look in your checkout instead. {REMEDY}"


def _is_used(executor: Executor, spec: RunSpec, replay: RunResult, paths: Collection[str]) -> bool:
    """A loop over a folder does not miss a file, and a test of bad input does not mind a spoiled one."""
    trees = (spec.tree.with_files(dict.fromkeys(paths, file)) for file in (None, SPOILED))
    results = (executor.run(replace(spec, tree=tree)) for tree in trees)
    return any(set(passing_in(replay)) - set(passing_in(result)) for result in results)


def _is_data(path: str) -> bool:
    is_a_setting = is_build_file(path) or names.is_runner_config(path) or names.is_build_tool_config(path)
    return suffix(path) not in SOURCE and not is_a_setting


def _old_tests(diff: Diff, replay: RunResult) -> Iterator[str]:
    """Those in the languages of the tests that ran, if their ids show that. Other scripts need not be run at all."""
    languages = SOURCE.intersection(suffix(test.file) for test in replay.tests) or {*SOURCE, ".bats"}

    def is_test_code(path: str) -> bool:
        is_named = names.is_test_file(path) or names.in_test_folder(path) or names.is_named_as_a_helper(path)
        return is_named and suffix(path) in languages

    yield from map(text_of, diff.tree.texts(diff.base_files, is_test_code).values())
    rust = (path for path in diff.old.contents if suffix(path) in languages & {".rs"})
    yield from (text_of(inline_tests_of(path, diff.old.contents[path])) for path in rust)
