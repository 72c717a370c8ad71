"""Runs tests on this machine, each time in a fresh copy. Every other executor ends up here."""

import contextlib
import hashlib
import os
import resource
import shutil
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from veridelta.app import runners
from veridelta.app.execution import environment, isolation, process
from veridelta.app.execution.builds import build_variables, builds_of
from veridelta.app.execution.checkout import Checkout
from veridelta.app.execution.checkout_reads import CheckoutReads
from veridelta.app.execution.diff import Diff, site_packages_of
from veridelta.app.execution.git_folder import GitFolder
from veridelta.app.execution.ignored import is_small
from veridelta.app.execution.package_managers import Environments
from veridelta.app.execution.spec import File, RunResult, RunSpec
from veridelta.app.execution.tracing import Tracing
from veridelta.app.execution.virtualenvs import site_folders
from veridelta.app.host.errors import Inconclusive
from veridelta.app.host.files import pieces_of
from veridelta.app.host.limits import MAX_CLAIMS_BYTES, MAX_RAW_OUTPUT_BYTES
from veridelta.app.host.output import STDERR, STDOUT
from veridelta.app.host.scratch import require_room, scratch_folder
from veridelta.app.host.snapshot import Entry, Snapshot, blob_id, tree_id
from veridelta.app.record.capture import FinishedRun, record_of
from veridelta.app.runners.base import Launch, RunnerReport
from veridelta.app.runners.events import TestCounter
from veridelta.app.source.names import BY_PRODUCT
from veridelta.delivery.wording import listed

CACHE_VARIABLES = ("PYTHONPYCACHEPREFIX", "NODE_COMPILE_CACHE", "VERIDELTA_CACHE")
Stamp = tuple[int, int] | None


class LocalExecutor:
    def __init__(
        self,
        diff: Diff,
        *,
        turn: threading.Semaphore | None = None,
        watcher: process.Watcher | None = None,
        variables: Mapping[str, str] = {},
        say: Callable[[str], None] = lambda step: None,
    ) -> None:
        """A command waits for its `turn`, while other threads make and remove copies. `variables` are added."""
        self.diff, self.turn, self.watcher = diff, turn or contextlib.nullcontext(), watcher
        self.variables, self.reads = variables, CheckoutReads(diff, self._new_copy, say)
        # To `make`, an overlay must be newer than an earlier build. To a warm cache, it must be as old in each copy.
        self.started = time.time_ns()
        self.git_folders = {prefix: GitFolder(each) for prefix, each in diff.tree.repositories.items()}
        self.answers: dict[str, str] = {}
        self.linked: set[Path] = set()
        self.site_folders: set[Path] = set()

    @cached_property
    def small_packages(self) -> list[str]:
        installed = self.diff.ignored.installed
        return [path for path in installed if path.endswith("node_modules") and is_small(self.diff.tree.root / path)]

    def run(self, spec: RunSpec) -> RunResult:
        pinned, program = spec.command.program_digest, spec.command.argv[0]
        if pinned and program_digest(program) != pinned:
            raise Inconclusive(f"{shutil.which(program)} is not the program that the plan pins; install that one")
        return self.reads.run(spec)

    def harm(self) -> str:
        changed = isolation.changed_since(self.started, list(self.linked), list(self.site_folders))
        names = [path.removeprefix(f"{self.diff.tree.root}/") for path in changed]
        return f"What the copies share with you changed while the tests ran: {listed(names)}." * bool(names)

    @contextlib.contextmanager
    def _new_copy(self, spec: RunSpec) -> Iterator[Callable[[], RunResult]]:
        with _fixed_folder(Path(f"{spec.options.cache}.run")) if spec.options.cache else scratch_folder() as folder:
            yield _Run(self, spec, folder).result


class _Run:
    def __init__(self, executor: LocalExecutor, spec: RunSpec, folder: Path) -> None:
        self._executor, self._diff, self._spec, self._folder = executor, executor.diff, spec, folder
        self._secrets, self._begun = executor.diff.workspace.secrets, time.perf_counter_ns()
        self._checkout = self._checked_out()
        # By this copy's own links, or the change could lead the base's run into a folder that has no tests.
        self._cwd = process.inside(self._checkout.root, spec.command.cwd)
        self._cwd.mkdir(parents=True, exist_ok=True)
        self._typed = environment.filtered(spec.command.env) | dict(executor.variables)
        environments = Environments(self._checkout, folder, spec.command, self._typed, executor.answers)
        self._variables = environments.for_the_run()
        if spec.options.cache:
            self._variables |= dict.fromkeys(CACHE_VARIABLES, spec.options.cache) | {"PYTHONDONTWRITEBYTECODE": ""}
        origin, ignored = self._checkout.origin, self._diff.ignored
        in_use = [*(origin / path for path in (*ignored.installed, *ignored.shared)), *environments.layered]
        temporary = [folder.parent] * (folder.parent != origin and folder.is_relative_to(origin))
        self._usable = tuple(
            {f"{each}/" for path in (*in_use, folder, builds_of(origin), *temporary) for each in (path, path.resolve())}
        )
        executor.linked.update(origin / path for path in self._checkout.shared)
        executor.site_folders.update(site for path in in_use for site in site_folders(path))

    def result(self) -> RunResult:
        with build_variables(self._checkout, self._variables) as added:
            self._variables |= added
            result = self._failure_to_prepare() or self._tested()
        if result.process.status:
            require_room(self._folder)
        return result

    def _checked_out(self) -> Checkout:
        executor, tree = self._executor, self._spec.tree
        checkout = Checkout(self._diff, self._folder / "copy", executor.reads.clone)
        # A step that builds or installs is likely to write among the packages.
        own_packages = self._diff.ignored.installed if self._spec.command.prepare else executor.small_packages
        checkout.fill(tree, executor.started, own_packages)
        for prefix, commit in self._diff.tree.commits_within(tree.commit).items():
            if (home := checkout.root / prefix).is_dir() and home.resolve() == home:
                executor.git_folders[prefix].write(home, commit)
        return checkout

    def _failure_to_prepare(self) -> RunResult | None:
        if not self._spec.command.prepare:
            return None
        variables = Tracing(self._checkout, self._folder / "preparing", self._usable).environment(self._variables)
        result, _ = self._started(self._launch(self._spec.command.prepare, variables))
        notes = ["Its `prepare` failed.", *result.notes]
        return replace(result, is_prepared=False, notes=notes) if result.process.status else None

    def _tested(self) -> RunResult:
        spec, tracing = self._spec, Tracing(self._checkout, self._folder / "tracing", self._usable)
        typed = self._launch(spec.command.argv, tracing.environment(self._variables))
        if spec.options.candidate is None:
            launch = runners.instrument(typed.with_env(**tracing.write_options(spec.select, spec.options)), spec.select)
            before = self._stamps(self._checkout.files)
            result, output = self._started(launch)
            result = self._with_record(result, typed, runners.read(launch, output, self._secrets), before)
        else:
            file = self._folder / "result.json"
            told = typed.with_env(VERIDELTA_RESULT=str(file), VERIDELTA_CANDIDATE=spec.options.candidate)
            result = replace(self._started(told)[0], structured=_start_of(file, MAX_CLAIMS_BYTES + 1))
        return self._with_traces(result, tracing)

    def _launch(self, argv: Sequence[str], variables: Mapping[str, str]) -> Launch:
        words, junit = (list(map(self._checkout.repointed, each)) for each in (argv, self._spec.command.junit))
        return Launch(words, variables, self._cwd, self._checkout.root, self._folder / "session", junit)

    def _started(self, launch: Launch) -> tuple[RunResult, process.CheckOutput]:
        seconds, output, tests_done = self._spec.command.timeout, process.CheckOutput(), TestCounter(launch.session)
        with self._executor.turn:
            cpu, start = _cpu_of_children(), time.perf_counter_ns()
            ended = process.start(
                launch.argv, launch.cwd, launch.env, seconds, output, self._executor.watcher, tests_done
            )
        spent = {"preparation": (start - self._begun) // 1000, "command": (time.perf_counter_ns() - start) // 1000}
        stdout, stderr = (self._cleaned(output.shortened(each, MAX_RAW_OUTPUT_BYTES)) for each in (STDOUT, STDERR))
        return RunResult(
            ended,
            stdout=stdout,
            stderr=stderr,
            notes=[f"It was ended at its time limit of {seconds:g} s."] * ended.timed_out,
            output_digests=(_digest_of(output.pieces(STDOUT)), _digest_of(output.pieces(STDERR))),
            microseconds=spent | {"cpu": _cpu_of_children() - cpu},
        ), output

    def _with_record(
        self, result: RunResult, launch: Launch, reports: list[RunnerReport], before: Mapping[str, Stamp]
    ) -> RunResult:
        if not reports:
            return result
        snapshot = self._snapshot()

        def edited(_: Collection[str], outputs: Collection[str]) -> list[str]:
            written = (path for path, stamp in self._stamps(before).items() if stamp != before[path])
            counted = (path for path in written if path not in outputs and not BY_PRODUCT.search(path))
            return sorted(path for path in counted if not self._still_holds(path, snapshot.files[path]))

        run = FinishedRun(replace(launch, env=self._typed), "DETACHED", snapshot, edited, result.process.status)
        record, notes = record_of(run, reports, self._secrets)
        # Each copy has a folder of its own, which must not make their commands differ.
        typed = dict(zip(map(self._secrets, launch.argv), map(self._secrets, self._spec.command.argv), strict=True))
        command = [typed.get(word, word) for word in record["invocation"]["command"]]
        record["invocation"]["command"] = [word.replace(str(self._checkout.origin), ".") for word in command]
        running = [self._secrets(test) for report in reports for test in report.running]
        hung = [f"Still running then: {listed(running)}."] * bool(running and result.process.timed_out)
        return replace(
            result,
            record=record,
            problems=[problem for report in reports for problem in report.problems],
            running=running,
            notes=[*(f"{self._cleaned(note)}." for note in notes), *result.notes, *hung],
        )

    def _with_traces(self, result: RunResult, tracing: Tracing) -> RunResult:
        diff, origin = self._diff, self._checkout.origin
        # Installed packages read alike, whether this copy has its own or shares them.
        packages = tuple(f"{path}/" for path in diff.ignored.installed if path.endswith("node_modules"))
        loaded = {f"{origin}/{path}" if path.startswith(packages) else path for path in tracing.loaded()}
        layers = tuple(f"{path}/" for path in (self._folder, *diff.ignored.installed))
        counted = {path for path in loaded if not path.startswith(layers)}
        # Tests and build tools make environments of their own, which are nobody else's.
        sites = (site for site in map(Path, site_packages_of(counted)) if site.is_dir())
        self._executor.site_folders.update(s for s in sites if s.parent.stat().st_ctime_ns < self._executor.started)
        ignored = {path for path, stamp in self._stamps(diff.ignored.files).items() if self._is_kept(path, stamp)}
        opened = tracing.opened_in_the_checkout()
        warnings = list(isolation.warnings_about(diff, self._checkout, self._usable, counted, opened, ignored))
        # A process that crashed had no chance to say what it loaded.
        if {runners.pytest, runners.unittest} & {*result.runners} and not loaded and not result.problems:
            warnings.append(isolation.UNTRACED)
        return replace(
            result,
            loaded=frozenset(counted) if loaded or result.shows_loaded else None,
            ignored=frozenset(ignored),
            disabled_assertions=tracing.disabled_assertions(),
            warnings=list(map(self._secrets, warnings)),
            microseconds={**result.microseconds, **tracing.times()},
        )

    def _is_kept(self, path: str, stamp: Stamp) -> bool:
        return stamp is not None and stamp[1] == self._diff.ignored.files[path][1]

    def _snapshot(self) -> Snapshot:
        """The copy's files are known, so git need not hash them."""
        worktree, head = self._diff.tree, self._spec.tree.commit or self._executor.git_folders[""].head
        files = {
            path: Entry(file.mode, blob_id(file.data, worktree.repository)) if isinstance(file, File) else file
            for path, file in sorted(self._checkout.files.items())
        }
        return Snapshot(head, tree_id(files, worktree.repository), files, worktree.at(head), True)

    def _stamps(self, paths: Iterable[str]) -> dict[str, Stamp]:
        root = f"{self._checkout.root}/"
        return {path: _stamp(root + path) for path in paths}

    def _still_holds(self, path: str, entry: Entry) -> bool:
        """Tests may write a file again just as it was, as they do a snapshot."""
        if (place := self._checkout.root / path).is_dir() or not place.is_file():
            return place.is_dir() and entry.mode != "100644"
        data = place.read_bytes()
        return entry.blob in (
            blob_id(each, self._diff.tree.repository) for each in (data, data.replace(b"\r\n", b"\n"))
        )

    def _cleaned(self, text: str) -> str:
        return self._secrets(text).replace(f"{self._checkout.root}/", "")


def program_digest(name: str) -> str:
    if (found := shutil.which(name)) is None or (os.sep in name and not Path(name).is_absolute()):
        raise Inconclusive(f"{name} is not a program on PATH; name one that is, or give an absolute path")
    return _digest_of_program(found, Path(found).stat().st_ctime_ns)


@cache
def _digest_of_program(path: str, _changed_at: int) -> str:
    return _digest_of(pieces_of(Path(path)))


def _digest_of(pieces: Iterable[bytes]) -> str:
    hashed = hashlib.sha256()
    for piece in pieces:
        hashed.update(piece)
    return f"sha256:{hashed.hexdigest()}"


def _start_of(file: Path, most: int) -> bytes | None:
    if not file.is_file():
        return None
    with file.open("rb") as opened:
        return opened.read(most)


def _stamp(path: str) -> Stamp:
    try:
        facts = os.lstat(path)
    except OSError:
        return None
    return facts.st_size, facts.st_mtime_ns


@contextlib.contextmanager
def _fixed_folder(folder: Path) -> Iterator[Path]:
    """Caches of compiled code go by path."""
    folder.mkdir(0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _cpu_of_children() -> int:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return round((usage.ru_utime + usage.ru_stime) * 10**6)
