"""Corners of logs that hold several runs, and of output in UTF-16."""

from collections.abc import Iterator

from conformance_suite.builders.captures import go_events, node_summary
from tools.cases.adapter.hard_lines import GO_GREEN, SPEC_PASSED, TAP_PASSED, UNKNOWN
from tools.cases.adapter.junit import read, suite, verdicts
from tools.cases.adapter.lines import CUT, ONE_FAILED, OUTSIDE, TAP_GREEN, names
from tools.cases.drafting import Draft

TAP = "TAP version 13\n"


def several_runs() -> Iterator[Draft]:
    go_red, go_cut = go_events("fail T", "fail"), verdicts("pass", problems=CUT)
    for name, reason, log, facts in (
        (
            "go-names-in-row-order",
            "Its own come first, then each row's, once each.",
            f"✖ m (1ms)\n✖ t (1ms)\n{TAP}not ok 1 - t\n{go_red}",
            {"/failing": ["shop/cart::T", "t", "m"]},
        ),
        (
            "spec-names-in-row-order",
            "Its own come first, then each row's.",
            f"Failed tests:\n✖ d\n{TAP}not ok 1 - t\n{TAP}not ok 1 - u\n{ONE_FAILED}✖ s (1ms)\n",
            names("spec", "s", "t", "u", "d"),
        ),
        (
            "block-before-the-tap-run",
            "Blocks count only from its first line on.",
            f"---\n{TAP}not ok 1 - t\n  ---\nnot ok 1 - x\n  ...\nnot ok 2 - y # TODO\n{SPEC_PASSED}",
            names("spec", "t"),
        ),
        (
            "marks-that-tap-ignores",
            "Each has an indent, or no final duration.",
            f" ✖ a (1ms)\nFailed tests:\n✖ b\n✖ c (1ms) # TODO\n{TAP_GREEN}",
            names("tap", green=True),
        ),
        ("mark-in-a-block", "That row knows no blocks.", f"---\n✖ a (1ms)\n...\n{TAP_GREEN}", names("tap", "a")),
        (
            "tap-quoted-in-a-block",
            "The first row is not for TAP itself.",
            f"---\n{TAP}not ok 1 - t\n...\n{TAP_GREEN}",
            names("tap", green=True),
        ),
        ("go-beside-a-suite", "A run of Node has begun.", f"▶ a\n{GO_GREEN}", go_cut),
        (
            "go-beside-near-starts",
            "None starts a line as the row has it.",
            f" ✔ a\n▶a\nTAP version\nnot ok 1 - a\n{GO_GREEN}..\n",
            verdicts("pass", green=True),
        ),
        (
            "failed-and-cancelled-in-an-earlier-summary",
            "Either is not 0.",
            node_summary("#", fail=1, cancelled=1) + TAP_PASSED,
            names("tap", problems=OUTSIDE),
        ),
        (
            "red-summary-in-the-middle",
            "Any but the last counts.",
            TAP_PASSED + ONE_FAILED + TAP_PASSED * 2,
            names("tap", problems=OUTSIDE),
        ),
        (
            "go-text-after-the-summary",
            "It counts wherever it stands.",
            f"{TAP_GREEN}FAIL\tx\n",
            names("tap", problems=OUTSIDE),
        ),
        ("go-text-without-a-summary", "That row needs one.", f"{TAP}FAIL\tx\n", names("tap", problems=CUT)),
        (
            "unfinished-before-the-last-summary",
            "Only later lines count.",
            f"{TAP_PASSED}..\n{go_events('run T')}{TAP_GREEN}",
            names("tap", green=True),
        ),
        (
            "nearly-unfinished-runs",
            "None is dots alone, or an event.",
            f"{TAP_GREEN}\n. .\n.x\n{{\nFAIL x\n",
            names("tap", green=True),
        ),
        ("dots-right-after-the-summary", "They need not be last.", f"{TAP_GREEN}X\nend\n", names("tap", problems=CUT)),
        (
            "cut-event-after-a-whole-run",
            "ADP-12 reads every later line.",
            f"{TAP_GREEN}{GO_GREEN}{{\n",
            names("tap", problems=CUT),
        ),
    ):
        yield read(name, "ADP-18 ADP-3", reason, log, facts)


def encodings() -> Iterator[Draft]:
    text = f"\ufeff{TAP}not ok 1 - \U0001f600\u0a0d\ud800a\nnot ok 2 - b"
    facts = names("tap", "\U0001f600\u0a0d\ufffda", "b\ufffd", problems=CUT)
    for order in ("le", "be"):
        output = text.encode(f"utf-16-{order}", "surrogatepass") + b"x"
        yield read(
            f"malformed-utf-16-{order}", "ADP-1", "A lone half and an odd byte are each replaced.", output, facts
        )
    for declared in ("UTF-16", "ISO-8859-1"):
        report = "\ufeff" + suite('<testcase name="é"><failure/></testcase>').replace("?>", f' encoding="{declared}"?>')
        output, facts = report.encode("utf-16-le"), {"/failing": ["shop::é"]}
        yield read(f"utf-16-declared-as-{declared.lower()}", "ADP-1", "The declaration is ignored.", output, facts)
    twice = f"\ufeff\ufeff{suite('')}".encode("utf-16-le")
    yield read("two-marks-in-utf-16", "ADP-1", "Only one is dropped.", twice, UNKNOWN)
    yield read("utf-16-without-a-mark", "ADP-1", "It is not detected.", TAP_GREEN.encode("utf-16-le"), UNKNOWN)
