"""Input past each limit. The command must say why it refuses, within caps that reading it all would break."""

import json
import math
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from conformance_suite import bundle
from conformance_suite.limits import MAX_HELLO_CHARACTERS
from tools.bench.measuring import Cost, Figure, of_command, processor_figure
from tools.sizes.projects import contract, repository, write, zeros
from veridelta.strength.lanes import MAX_LANES

MEMORY_CAP_MIB, PROCESSOR_CAP_SECONDS, WAITING_CAP_SECONDS = 256, 10, 120
HUGE_BYTES = 2**30
BOUND = 10
# `ulimit` is the shell's setrlimit. The cap is on data, since threads reserve far more addresses than they use.
PREAMBLE = f"""
ulimit -d {MEMORY_CAP_MIB * 1024}; ulimit -t {PROCESSOR_CAP_SECONDS}; exec >../said 2>&1
veridelta() {{ timeout {WAITING_CAP_SECONDS} "$0" -m veridelta "$@"; }}
conform() {{ timeout {WAITING_CAP_SECONDS} "$0" -m conformance_suite "$@"; }}
"""
CAMPAIGN = bundle.FIXTURES / "profiler/profile-v1/marginal-weight-of-a-third/source.json"


class Excess(NamedTuple):
    what: str
    script: str
    status: int
    says: str


LANES = " ".join(f"--lane lane{number}={number}" for number in range(1, MAX_LANES + 2))
FLOOD = f"head -c {(MEMORY_CAP_MIB + 1) * 2**20} /dev/zero"
LAST_ENTRY = "tail -n 1 .veridelta/ledger/entries.jsonl"
ONE_CASE = "conform run --out ../out --only canonical/syntax/not-a-number"
LONG_HELLO = shlex.quote(json.dumps({"id": 0, "output": " " * (MAX_HELLO_CHARACTERS + 1)}))
EXCESSES = (
    Excess("a document", "veridelta compare ../huge ../huge", 4, "limit of 512 MiB"),
    Excess("a deep document", "veridelta validate contract ../deep", 4, "more than 128 levels"),
    Excess("a runner's report", "veridelta read ../huge", 4, "limit of 128 MiB"),
    Excess("a report under `run`", "veridelta run --junit ../huge -- touch ../huge", 0, "limit of 128 MiB"),
    Excess("XML with entities", "veridelta read ../entities", 4, "xml-doctype"),
    Excess("claims without end", "veridelta gate --claims /dev/zero", 4, "limit of 1 MiB"),
    Excess("a review", "veridelta gate --review ../huge", 4, "limit of 1 MiB"),
    Excess("approvals", "veridelta gate --approvals ../huge", 4, "limit of 512 MiB"),
    Excess("a hook's payload", f"{FLOOD} | veridelta hook claude-code; {LAST_ENTRY}", 0, "too-large"),
    Excess("a line for `observe`", f"{FLOOD} | veridelta observe", 4, "longer than 1 MiB"),
    Excess("lanes", f"veridelta profile ../campaign.json {LANES}", 2, f"1 to {MAX_LANES} are due"),
    Excess("a file of a corpus", "veridelta corpus status ../corpus", 4, "limit of 16 MiB"),
    Excess("a certificate", "conform verify ../huge", 2, "limit of 1 MiB"),
    Excess("expected failures", f"{ONE_CASE} --expected-failures /dev/zero", 2, "limit of 4 MiB"),
    Excess("a saved case", "conform run --out ../out --case ../saved", 2, "limit of 16 MiB"),
    Excess("a reply without end", f"{ONE_CASE} -- cat /dev/zero", 1, "longer than 64 MiB"),
    Excess("a hello", f"{ONE_CASE} -- echo {LONG_HELLO}", 1, f"longer than {MAX_HELLO_CHARACTERS} characters"),
)
USUAL = Excess("a small contract", "veridelta validate contract veridelta.json", 0, "a valid contract")


def figures(folder: Path) -> Iterator[Figure]:
    project = _prepared(folder)
    usual = min((_cost(USUAL, project) for _ in range(3)), key=lambda cost: cost.processor_seconds)
    for excess in EXCESSES:
        what = f"refusing {excess.what}: processor time / validating {USUAL.what}"
        try:
            yield processor_figure(what, [(_cost(excess, project), usual)], BOUND)
        except RuntimeError:
            yield Figure(what, math.inf, BOUND, f"it ended otherwise, with {_said(project)[-300:]!r}")


def _prepared(folder: Path) -> Path:
    for name in ("huge", "corpus/public/huge.case.json", "saved/case.json"):
        zeros(folder / name, HUGE_BYTES)
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    write(folder, {"deep": "[" * 10**6, "entities": f'<!DOCTYPE a [<!ENTITY e0 "x">{entities}]><a>&e10;</a>'})
    write(folder, {"campaign.json": CAMPAIGN.read_text()})
    return repository(folder / "project", contract("true"))


def _cost(excess: Excess, project: Path) -> Cost:
    cost = of_command(["sh", "-c", PREAMBLE + excess.script, sys.executable], project, status=excess.status)
    if excess.says not in (said := _said(project)) or "Traceback" in said:
        raise RuntimeError(f"{excess.script} said: {said}")
    return cost


def _said(project: Path) -> str:
    return (project.parent / "said").read_text(errors="replace")
