"""Repositories and files of any size."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

GIT = ("git", "-c", "user.name=Sizes", "-c", "user.email=sizes@example.org", "-c", "commit.gpgsign=false")
GATE = ("gate", "--base", "HEAD")


def write(folder: Path, files: Mapping[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def repository(folder: Path, files: Mapping[str, str]) -> Path:
    """With `files` committed, and an edit since."""
    write(folder, {".gitignore": "__pycache__/\n", "notes.txt": "old\n", **files})
    for words in (("init", "-q"), ("add", "-A"), ("-c", "gc.auto=0", "commit", "-q", "-m", "Base")):
        subprocess.run([*GIT, *words], cwd=folder, check=True)
    write(folder, {"notes.txt": "new\n"})
    return folder


def contract(script: str) -> dict[str, str]:
    """The file of a contract whose one check is a shell's `script`."""
    criterion = {"id": "AC-1", "text": "It passes", "check": {"type": "command", "argv": ["sh", "-c", script]}}
    task = {"id": "T-1", "title": "Grow", "criteria": [criterion]}
    return {"veridelta.json": json.dumps({"schema_version": "veridelta-contract/1", "version": 1, "tasks": [task]})}


def zeros(path: Path, size: int) -> None:
    """It takes no room on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.truncate(path, size)
