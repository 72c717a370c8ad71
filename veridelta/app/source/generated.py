"""Files that git ignores because a build makes them, and whether they can speak for the source beside them."""

import posixpath
import re
from collections.abc import Collection, Iterator

from veridelta.app.source.code import NATIVE, PYTHON, SCRIPT, SOURCE, stem, suffix, text_of
from veridelta.app.source.names import is_runner_config
from veridelta.app.source.project import Project

EXTENSIONS = (".so", ".pyd", ".node", ".dylib", ".dll", ".wasm")
HEADER_BYTES = 1024
_SAYS_GENERATED = re.compile(rb"generated|do not edit|don't change", re.IGNORECASE)
_GENERATED_GO = re.compile(rb"^// Code generated .* DO NOT EDIT\.\r?$", re.MULTILINE)
_BUILD_FOLDER = re.compile(r"(^|/)(dist|build|out|lib)/")
_COMPILED = SOURCE | {".proto", ".po"}


def is_generated(path: str, header: bytes, base: Project, change: Project, base_uses: bool) -> bool:
    """Anyone can write such a header, so something else must bear it out. Go fixes a whole line for its tools."""
    if suffix(path) == ".go":
        return says_generated(path, header)
    if is_runner_config(path):
        return False
    if suffix(path) in PYTHON and _is_announced(path, base):
        return True
    has_source = any(_is_built_from(path, each) and suffix(each) != suffix(path) for each in change.paths)
    return says_generated(path, header) and (base_uses or _is_announced(path, change) or has_source)


def says_generated(path: str, header: bytes) -> bool:
    return bool((_GENERATED_GO if suffix(path) == ".go" else _SAYS_GENERATED).search(header))


def _is_announced(path: str, project: Project) -> bool:
    """A manifest names it. A bare name that a file in git has too may mean that one."""
    name = posixpath.basename(path)
    is_shared = any(posixpath.basename(each) == name for each in project.paths)
    mention = re.compile(rf"(?<![\w.-]){re.escape(path if is_shared else name)}\b")
    return any(mention.search(text_of(data)) for data in project.manifests.values())


def outdated_by(changed: Collection[str], built: Collection[str], loaded: Collection[str]) -> Iterator[str]:
    """Those of the `built` files that may come from a `changed` one. One build cannot be both revisions'."""
    unread = [path for path in changed if path not in loaded and suffix(path) in _COMPILED]
    for path in built:
        is_bundle = suffix(path) in SCRIPT and _BUILD_FOLDER.search(path)
        if any(
            _is_built_from(path, source)
            or (path.endswith(EXTENSIONS) and suffix(source) in NATIVE)
            or (is_bundle and suffix(source) in SCRIPT and "src" in source.split("/"))
            for source in unread
        ):
            yield path


def _is_built_from(path: str, source: str) -> bool:
    is_named_alike = stem(path) == stem(source) or stem(path).startswith(f"{stem(source)}_pb")
    return is_named_alike and suffix(source) in _COMPILED
