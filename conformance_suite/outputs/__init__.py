"""The files that a run leaves in its results folder."""

import json
from collections.abc import Sequence
from pathlib import Path

from conformance_suite import bundle
from conformance_suite.certificates import certificate_for
from conformance_suite.certify import Certification
from conformance_suite.outputs import badges, junit, pages
from conformance_suite.outputs.report import report_of
from conformance_suite.plan import Options
from conformance_suite.shapes import CertifiedSubject, ConformanceReport

REPORT, CERTIFICATE, PAGE = "report.json", "certificate.json", "report.html"
JUNIT, SUMMARY = "junit.xml", "summary.md"


def clear(out: Path) -> None:
    """A run that ends early must not leave an earlier pass standing."""
    stems = ("badge", *(f"badges/{role}" for role in bundle.roles()))
    pictures = (f"{stem}.{kind}" for stem in stems for kind in ("svg", "json"))
    for name in (REPORT, CERTIFICATE, PAGE, JUNIT, SUMMARY, *pictures):
        (out / name).unlink(missing_ok=True)


def write(done: Certification, options: Options, files: Sequence[CertifiedSubject]) -> ConformanceReport:
    report = report_of(done, options)
    texts = {JUNIT: junit.document(done), SUMMARY: pages.summary(report), PAGE: pages.html(report, done)}
    for stem, badge in badges.of(report).items():
        texts |= {f"{stem}.svg": badge.svg(), f"{stem}.json": _laid_out(badge.endpoint())}
    if done.passes and (certificate := certificate_for(report, files)):
        texts[CERTIFICATE] = _laid_out(certificate)
    clear(options.out)  # Another run may have left its pass here meanwhile.
    (options.out / "badges").mkdir(exist_ok=True)
    for name, text in {**texts, REPORT: _laid_out(report)}.items():
        (options.out / name).write_text(text, "utf-8")
    return report


def _laid_out(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"
