"""The environment variables that a check sees, and those that must not be kept."""

import os
import re
from collections.abc import Iterable, Mapping

from veridelta.core.redaction import is_secret_name

_ANY_PROGRAM_NEEDS = re.compile(
    r"PATH|HOME|USER|LOGNAME|SHELL|LANG(UAGE)?|LC_\w+|TZ|TMPDIR|CI|LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR)|XDG_\w+_HOME"
    r"|VIRTUAL_ENV|CONDA_PREFIX|PYENV_(ROOT|VERSION)|PYTHONDONTWRITEBYTECODE|NVM_DIR|JAVA_HOME|GO(PATH|ROOT|CACHE)"
    r"|(CARGO|RUSTUP)_HOME"
)
# A git hook's, which would point a test's git at the user's repository.
_OF_ONE_REPOSITORY = re.compile(r"GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)")
_OF_ONE_SHELL = re.compile(r"_|(OLD)?PWD|SHLVL|(TERM|SSH|TMUX|WINDOW|XDG_SESSION|GITHUB|RUNNER|_VERIDELTA)\w*")
# REC-7 fixes the names of secret options. Those of variables are ours to choose, and are more varied.
_TELLS_OF_A_SECRET = re.compile(
    r"PASS(WORD|WD|PHRASE)|(^|_)(SECRETS?|TOKENS?|CREDENTIALS?|WEBHOOK)(_|$)|_(KEY|PASS|PWD|PAT|AUTH|DSN)$"
)
_IS_ABOUT_ONE = re.compile(r"_(FILE|PATH|DIR|NAME|ID|TYPE|ENDPOINT)$|TOKEN_UR[IL]$|^GOOGLE_APPLICATION_")


def filtered(named: Iterable[str]) -> dict[str, str]:
    wanted = set(named)
    return {name: value for name, value in whole().items() if name in wanted or _ANY_PROGRAM_NEEDS.fullmatch(name)}


def whole() -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if not _OF_ONE_REPOSITORY.fullmatch(name)}
    # Git puts its own folder first for a hook. Left there, it would pass for new surroundings, and excuse a failure.
    if (of_git := variables.get("GIT_EXEC_PATH")) and variables.get("PATH", "").startswith(of_git + os.pathsep):
        variables["PATH"] = variables["PATH"].removeprefix(variables.pop("GIT_EXEC_PATH") + os.pathsep)
    return variables


def lasting(variables: Mapping[str, str]) -> dict[str, str]:
    """Without those that differ from one terminal to the next. Of a secret, only that it is set."""
    kept = {name: value for name, value in variables.items() if not _OF_ONE_SHELL.fullmatch(name)}
    return {name: "" if _holds_a_secret(name) else value for name, value in kept.items()}


def known_secrets() -> list[str]:
    """A short value of letters alone, such as `postgres`, is an ordinary word wherever else it stands."""
    values = (value for name, value in os.environ.items() if _holds_a_secret(name))
    return [value for value in values if len(value) >= 16 or not value.isalpha()]


def _holds_a_secret(name: str) -> bool:
    return is_secret_name(name) or bool(_TELLS_OF_A_SECRET.search(name) and not _IS_ABOUT_ONE.search(name))
