"""Corners of the payloads of hosts other than Claude Code. `corners.py` gathers them."""

from collections.abc import Iterator
from dataclasses import replace

from conformance_suite.builders.records import Json
from tools.cases.drafting import Draft
from tools.cases.observer.hooks import CALL, ROOT, made, normalized
from tools.cases.observer.hosts import (
    CHANGED,
    COMMAND,
    COMPLETED,
    REQUESTED,
    STOPPED,
    call,
    case,
    error,
    hook,
    slug,
    unnumbered,
)

AFTER_TOOL = {"codex": "PostToolUse", "copilot": "PostToolUse", "gemini": "AfterTool", "cursor": "postToolUse"}


def hosted(host: str, name: str, requirements: str, reason: str, sent: Json, *events: Json) -> Draft:
    return case(f"{host}/{host}-{name}", requirements, reason, sent, *events)


def foreign_names() -> Iterator[Draft]:
    for host, hooks in (
        ("codex", "afterAgentResponse"),
        ("copilot", "afterAgentResponse"),
        ("gemini", "constructor PermissionRequest PostToolUseFailure SubagentStop PreToolUse"),
        ("cursor", "constructor permissionRequest SessionStart"),
    ):
        for name in hooks.split():
            sent = call(name, "Bash", COMMAND, text="Done.")
            yield hosted(host, f"hook-{slug(name)}", "OBS-8", "The host has no hook of this name.", sent)
    for host, tools in (
        ("codex", "Edit Write"),
        ("copilot", "write Delete"),
        ("gemini", "Write edit"),
        ("cursor", "Edit"),
    ):
        for tool in tools.split():
            result = {} if host == "codex" else {"result": "passed"}
            event = made(COMPLETED, **unnumbered(tool, paths=["a"]), **result)
            sent = call(AFTER_TOOL[host], tool, {"path": "a"})
            yield hosted(
                host, f"tool-{slug(tool)}", "OBS-12", "It is not among this host's tools that edit.", sent, event
            )


def patches() -> Iterator[Draft]:
    def adding(*paths: str) -> str:
        return "".join(f"*** Add File: {path}\n" for path in paths)

    odd = ["10", "9", "__proto__", "constructor", "a", "A", " a", "a "]
    ends = ["a\r*** Add File: b", "c\u2028*** Add File: d", "e\x85f\fg"]
    untidy, many = ["./a", "../a", "~/a", "C:\\a"], [str(number) for number in range(100)]
    table: list[tuple[str, str, str, object, list[str]]] = [
        ("odd-paths", "Only equal paths are repeats, and the first stays.", adding(*odd, *reversed(odd)), None, odd),
        ("other-line-ends", "Only a line feed ends a line.", adding(*ends), None, ends),
        (
            "nearly-headers",
            "A header is matched exactly.",
            "*** add file: a\n*** Add File:b\n*** Move File: c\n"
            "**** Add File: d\n*** Add File: \r\n*** End Patch\n*** Move to: e\r",
            None,
            ["e"],
        ),
        (
            "one-path-two-ways",
            "Repeats go before cwd and the root are applied.",
            adding("a", f"{ROOT}/a") + "*** Delete File: a",
            ROOT,
            ["a", "a"],
        ),
        (
            "paths-not-tidied",
            "Each only gets cwd in front.",
            adding(*untidy),
            f"{ROOT}/src/",
            [f"src//{path}" for path in untidy],
        ),
        ("cwd-outside-the-root", "The path stays absolute.", adding("a"), "/tmp", ["/tmp/a"]),
        ("cwd-not-a-string", "It is not given.", adding("a"), ["/tmp"], ["a"]),
        ("empty-path-before-100", "It takes no place.", adding("", *many), None, many),
    ]
    for name, reason, patch, cwd, paths in table:
        sent = call("PreToolUse", "apply_patch", {"command": patch, "file_path": "unread"}, cwd=cwd)
        yield hosted("codex", name, "OBS-11", reason, sent, made(REQUESTED, **unnumbered("apply_patch", paths=paths)))


def inputs() -> Iterator[Draft]:
    patch = "*** Add File: a"
    table: list[tuple[str, str, str, object, Json]] = [
        ("patch-for-any-tool", "A string is a patch.", "Shell", patch, {"paths": ["src/a"]}),
        ("input-as-json-text", "It is a patch with no path.", "Shell", '{"command": "ls", "path": "a"}', {}),
        ("patch-in-a-command", "Only apply_patch is read so.", "Apply_patch", {"command": patch}, {"text": patch}),
        ("patch-tool-with-a-path", "Its row comes first.", "apply_patch", {"path": "a"}, {}),
        (
            "empty-file-path",
            "It gives way, and path starts at cwd.",
            "Read",
            {"file_path": "", "path": "a"},
            {"paths": ["src/a"]},
        ),
        ("notebook-path", "It is not read.", "Read", {"notebook_path": "a", "path": ["a"]}, {}),
        ("null-input", "The request is still seen.", "apply_patch", None, {}),
    ]
    for name, reason, tool, given, members in table:
        sent = call("preToolUse", tool, given, cwd=f"{ROOT}/src", tool_use_id="")
        yield hosted("cursor", name, "OBS-10 OBS-11", reason, sent, made(REQUESTED, **unnumbered(tool, **members)))


def results() -> Iterator[Draft]:
    passed: Json = {"result": "passed"}
    table: list[tuple[str, str, str, str, Json, object, Json]] = [
        (
            "cursor",
            "edit-with-a-command",
            "It has no result, and still changes a file.",
            "Write",
            COMMAND,
            {},
            {"text": "pytest -q"},
        ),
        (
            "cursor",
            "empty-command",
            "The event has no text, and only Gemini's error is read.",
            "Write",
            {"command": ""},
            {"error": {}},
            passed,
        ),
        ("copilot", "error-in-the-response", "Only Gemini's is read.", "edit", {}, {"error": {}}, passed),
        ("gemini", "null-error", "It is no object.", "replace", {}, {"error": None}, passed),
        ("gemini", "error-as-text", "It is no object.", "replace", {}, {"error": "No match"}, passed),
        ("gemini", "null-response", "It is no object.", "replace", {}, None, passed),
    ]
    for host, name, reason, tool, given, response, members in table:
        sent = call(AFTER_TOOL[host], tool, given | {"path": "a"}, tool_response=response, tool_use_id=CALL)
        about: Json = {"name": tool, "correlation_id": CALL, "paths": ["a"], **members}
        changed = made(CHANGED, **{member: kept for member, kept in about.items() if member != "result"})
        yield hosted(host, name, "OBS-12", reason, sent, made(COMPLETED, **about), changed)


def stops() -> Iterator[Draft]:
    paused, done = made("agent_paused", name="stop"), made("agent_message", text="Done.")
    table: list[tuple[str, str, str, Json, list[Json]]] = [
        ("cursor", "status-in-capitals", "Letter case counts.", hook("stop", status="Aborted"), [STOPPED]),
        ("cursor", "status-in-a-list", "It is not made a string.", hook("stop", status=["error"]), [STOPPED]),
        (
            "cursor",
            "stop-with-a-message",
            "As under Claude Code.",
            hook("stop", last_assistant_message="Done."),
            [done, STOPPED],
        ),
        (
            "cursor",
            "aborted-with-a-bad-message",
            "It is no Stop.",
            hook("stop", status="aborted", last_assistant_message=7),
            [paused],
        ),
        (
            "cursor",
            "text-not-a-string",
            "It is not given, and that is no error.",
            hook("afterAgentResponse", text=7),
            [],
        ),
        (
            "cursor",
            "request-without-a-tool",
            "It is critical.",
            hook("preToolUse"),
            [error("incomplete-payload", name="preToolUse")],
        ),
        (
            "gemini",
            "message-of-claude-code",
            "It does not stand in.",
            hook("AfterAgent", prompt_response=None, last_assistant_message="Done."),
            [STOPPED],
        ),
    ]
    for host, name, reason, sent, events in table:
        yield hosted(host, name, "OBS-6 OBS-8", reason, sent, *events)


def unnamed() -> Iterator[Draft]:
    def incomplete(name: str) -> Json:
        return error("incomplete-payload", critical=name == "PreToolUse", name=name)

    bash = unnumbered("bash")
    table: list[tuple[str, str, Json, Json]] = [
        (
            "null-tool",
            "It is present, and not given.",
            {"toolName": None, "tool_name": "bash"},
            incomplete("PreToolUse"),
        ),
        (
            "result-without-a-tool",
            "Its own tool_name is ignored.",
            {"toolResult": None, "tool_name": "bash"},
            incomplete("PostToolUse"),
        ),
        ("null-error", "It is present.", {"toolName": "bash", "error": None}, made(COMPLETED, **bash, result="failed")),
        (
            "own-input",
            "It is ignored, and the id is not.",
            {"toolName": "bash", "tool_input": COMMAND, "tool_use_id": CALL},
            made(REQUESTED, name="bash", correlation_id=CALL),
        ),
        (
            "input-before-arguments",
            "toolInput is taken.",
            {"toolName": "bash", "toolInput": {"command": "ls"}, "toolArgs": COMMAND},
            made("approval_requested", name="bash", text="ls"),
        ),
        (
            "tool-before-a-subagent",
            "That row is earlier.",
            {"toolName": "bash", "stopReason": "a", "agentName": "a"},
            made(REQUESTED, **bash),
        ),
        (
            "null-subagent",
            "Both members are present.",
            {"stopReason": None, "agentName": None},
            made("agent_paused", name="SubagentStop"),
        ),
        (
            "empty-stop-reason",
            "It is present, and a number names no hook.",
            {"stopReason": "", "error": "a", "hook_event_name": 7},
            STOPPED,
        ),
        ("empty-prompt", "It is present.", {"prompt": "", "source": "a"}, made("run_started", name="UserPromptSubmit")),
        ("null-source", "It is present.", {"source": None, "reason": "a"}, made("run_started", name="SessionStart")),
        ("false-reason", "It is present.", {"reason": False}, made("agent_paused", name="SessionEnd")),
        (
            "named-with-other-members",
            "They are read only if no hook is named.",
            hook("PreToolUse", toolName="bash"),
            incomplete("PreToolUse"),
        ),
    ]
    for name, reason, sent, event in table:
        yield hosted("copilot", name, "OBS-9", reason, sent, event)
    about, sent = "copilot/copilot-only-the-rows-members", {"stopReason": "end_turn"}
    alone = normalized(about, "OBS-9", "The payload needs no other member.", sent, STOPPED)
    yield replace(alone, input={"host": "copilot", **alone.input})
    yield hosted(
        "copilot", "unknown-name", "OBS-9", "It is given, so no row is tried.", hook("Notification", reason="a")
    )


GROUPS = (foreign_names, patches, inputs, results, stops, unnamed)
