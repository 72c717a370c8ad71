"""Makes the runs of a pinned plan, and writes their receipts and the artifact."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

from veridelta.core.refusal import Refusal
from veridelta.corpus.evidence import Resolver
from veridelta.corpus.plans import ARMS, Plan, read_plan
from veridelta.corpus.receipts import Bindings, resolve_candidates
from veridelta.corpus.replay import artifact_for
from veridelta.corpus.shapes import AdmissionRecord, ArmName, H3Result, ReceiptReference, ScheduledRun
from veridelta.corpus.subjects import check_anchored, check_subjects, held_out
from veridelta.corpus.terms import VERSION, canonical, canonical_line, digest_of
from veridelta.host.corpus_folder import list_corpus
from veridelta.host.errors import CannotTell, InvalidFile
from veridelta.host.evidence_folder import EvidenceFolder
from veridelta.host.executors import Workers
from veridelta.host.files import read_document
from veridelta.host.git import Repository
from veridelta.workflows.corpus.checkouts import LogKeeper, Progress, rig_at, runner_on
from veridelta.workflows.corpus.files import FrozenFiles, Pinned, frozen_in, naming, require_absent, write_new
from veridelta.workflows.corpus.planning import OUR_ADAPTER, applies, record_of
from veridelta.workflows.corpus.trials import Trial, Tried

T = TypeVar("T")
RESULT_PROTOCOL = "TESTFORGE_H3_STRUCTURED_RESULT_V1"


class Prepared:
    """A plan that has passed every check which needs no run."""

    def __init__(self, files: FrozenFiles, plan: Pinned, evidence: Path, out: Path) -> None:
        require_absent(out)
        frozen, self._evidence, self._out = frozen_in(files), EvidenceFolder(evidence), out
        with naming(plan.path, files.by_kind()):
            self._plan = read_plan(read_document(plan.path), plan.pin)
            check_anchored(self._plan, frozen)
            check_subjects(self._plan, cases := held_out(frozen, list_corpus(files.corpus)))
        self._records = {case.case["caseId"]: record_of(case) for case in cases}
        _require_runnable(self._plan, plan.path)
        self._resolving(partial(resolve_candidates, self._plan))
        universe = self._plan.document["candidates"]
        self._contents = {each["candidateId"]: self._evidence.whole(each["candidateDigest"]) for each in universe}
        self._written = {(name, arm): self._files_of(name, arm) for name in self._records for arm in ARMS}

    def run(self, repositories: Sequence[Path], workers: Workers, scratch: Path, progress: Progress) -> H3Result:
        document, runners = self._plan.document, _runners(self._records, repositories, workers, scratch)
        calls = {run["runId"]: partial(runners[run["caseId"]], self._trial(run)) for run in document["schedule"]}
        results = workers.run(calls, journal := LogKeeper(self._evidence, document["planDigest"]), progress)
        bindings = Bindings(self._plan)
        references = [self._receipt(bindings.of(run), results[run["runId"]]) for run in document["schedule"]]
        artifact = self._resolving(partial(artifact_for, self._plan, references))
        write_new({self._out: canonical(artifact)})
        journal.remove()
        return artifact["result"]

    def _resolving(self, step: Callable[[Resolver], T]) -> T:
        resolver = Resolver(self._evidence.get)
        try:
            return step(resolver)
        except Refusal as refusal:
            raise InvalidFile(f"{self._evidence.path_of(resolver.current or '')}: {refusal}") from None

    def _files_of(self, case: str, arm: ArmName) -> dict[str, bytes]:
        chosen = {each["candidateId"] for each in self._plan.document["arms"][ARMS[arm]]["candidates"]}
        own = (each for each in self._plan.document["candidates"] if applies(each, self._plan.subjects[case]))
        return {each["path"]: self._contents[each["candidateId"]] for each in own if each["candidateId"] in chosen}

    def _trial(self, run: ScheduledRun) -> Trial:
        record, command = self._records[run["caseId"]], self._plan.commands[run["commandId"]]
        written = {} if run["state"] == "REQUIRED_SUITE" else self._written[run["caseId"], run["arm"]]
        tests = [word for word in command["arguments"] if word.partition("::")[0] in written]
        if not tests and run["state"] != "REQUIRED_SUITE":
            raise CannotTell(f"the plan's {command['commandId']} names none of its arm's files, so it cannot be judged")
        return Trial(
            record["buggyRevision" if run["state"] == "BUGGY" else "fixedRevision"],
            [command["executable"], *command["arguments"]],
            command["timeoutMs"] / 1000,
            written,
            tests,
            (command["maximumStdoutBytes"], command["maximumStderrBytes"]),
            command["executableDigest"],
        )

    def _receipt(self, bound: dict[str, object], tried: Tried) -> ReceiptReference:
        result = canonical_line({"schemaVersion": VERSION, "protocol": RESULT_PROTOCOL, **tried["reported"]})
        digests = dict(zip(("stdoutDigest", "stderrDigest"), tried["logs"], strict=True))
        digests["structuredResultDigest"] = self._evidence.put(result)
        receipt = {"schemaVersion": VERSION, **bound, **tried["ending"], **digests}
        content = self._evidence.put(canonical_line(receipt))
        return {"runId": str(bound["runId"]), "receiptDigest": digest_of(receipt), "receiptContentDigest": content}


def _require_runnable(plan: Plan, path: Path) -> None:
    """Any valid plan can be replayed, but one from elsewhere may ask for what this runner does not do."""
    if plan.document["adapters"] != [OUR_ADAPTER]:
        raise CannotTell(f"{path}: it pins another adapter than this release's")
    for index, candidate in enumerate(plan.document["candidates"]):
        place = PurePosixPath(given := candidate.get("path", ""))
        leaves = place.is_absolute() or not {"..", ".git"}.isdisjoint(map(str.lower, place.parts))
        if leaves or not place.parts or str(place) != given or not given.isprintable():
            raise InvalidFile(f"{path}: a candidate needs a plain path within the repository at /candidates/{index}")


def _runners(
    records: dict[str, AdmissionRecord], repositories: Sequence[Path], workers: Workers, scratch: Path
) -> dict[str, Callable[[Trial], Tried]]:
    """For each case, what runs it in the first repository that has both its commits."""
    rigs = [rig_at(path, scratch) for path in repositories]
    commits: dict[int, set[str]] = defaultdict(set)
    homes = {}
    for name, record in records.items():
        pair = {record["buggyRevision"], record["fixedRevision"]}
        holding = (index for index, rig in enumerate(rigs) if _has(rig.attempt.tree.repository, pair))
        if (home := next(holding, None)) is None:
            raise CannotTell("no --repo has both commits of a held-out case; fetch them, or name its repository too")
        homes[name] = home
        commits[home] |= pair
    runners = {index: runner_on(workers, rigs[index], needed) for index, needed in commits.items()}
    return {name: runners[home] for name, home in homes.items()}


def _has(repository: Repository, commits: set[str]) -> bool:
    """A name that can move, such as a branch's, is no commit."""
    return all(repository.resolve(f"{commit}^{{commit}}") == commit for commit in commits)
