"""The names that a statement of a build script sets and reads: its variables, and the programs that it builds."""

import re
from collections.abc import Collection
from typing import NamedTuple

from veridelta.app.source.build_scripts.statements import Statement, each_in, is_cmake, is_meson

CONDITION = re.compile(rb"if|else|elseif|elif|while")
_NAME = re.compile(rb"\w++")
_REFERENCE = re.compile(rb"(?:\$\{?|@|#cmakedefine(?:01)?\s++)(\w++)")
_LOOKED_UP = re.compile(rb"""(?:get_option|[pP]roperty|extra|ext) [(\[] ["'](\w++)""")
_ONLY_PRINTS = re.compile(rb"message|warning|summary|mark_as_advanced|print(ln)?|logger\.\w+")
_ABOUT_A_TARGET = re.compile(rb"add_(executable|library|dependencies)|target_\w+|set_(target_properties|property)")
_SETS_ITS_FIRST = re.compile(rb"set|unset|option|list|foreach")
_MAKES_A_LIBRARY = re.compile(rb"librar|target")
# The tools read these with no reference in a script.
_IS_THE_BUILDS = re.compile(rb"(CMAKE|BUILD|PROJECT)_\w+|version|group")


class Names(NamedTuple):
    sets: Collection[bytes]
    reads: Collection[bytes]
    builds_a_program: bool = False
    """A program that only tests run may still be what the project makes."""


def program_made_by(statement: Statement) -> bytes | None:
    """In CMake. A library counts if it has no code, and only hands settings on."""
    is_a_program = statement.command == b"add_executable"
    is_made = is_a_program or (statement.command == b"add_library" and b"INTERFACE" in statement.words)
    return b"".join(statement.head[1:]) if is_made else None


def referred_to_in(text: bytes) -> set[bytes]:
    return set(_REFERENCE.findall(text))


def names_in(path: str, statement: Statement, programs: Collection[bytes]) -> Names:
    if not statement.head or _ONLY_PRINTS.fullmatch(statement.command):
        return Names((), ())
    sets, reads, builds_a_program = _in_cmake(statement, programs) if is_cmake(path) else _elsewhere(path, statement)
    if CONDITION.fullmatch(statement.command):  # To ask whether a variable is set, and then set it, is no use of it.
        sets, reads = (), {*reads} - {word for each in each_in(statement.inside) for word in _first_set_by(each)}
    return Names({name for name in sets if not _IS_THE_BUILDS.fullmatch(name)}, {*reads} - {*sets}, builds_a_program)


def _first_set_by(statement: Statement) -> tuple[bytes, ...]:
    return statement.head[1:] if _SETS_ITS_FIRST.fullmatch(statement.command) else statement.head[:1]


def _in_cmake(statement: Statement, programs: Collection[bytes]) -> Names:
    text, command, subject = b" ".join(statement.words[1:]), statement.command, statement.head[1:]
    bare = set(filter(_NAME.fullmatch, statement.words[1:]))
    reads = referred_to_in(text) | set(_NAME.findall(text)).intersection(programs)
    if _ABOUT_A_TARGET.fullmatch(command):
        return Names([name for name in subject if name in programs], reads, True)
    if CONDITION.fullmatch(command) or command == b"foreach":
        return Names(subject, reads | bare)
    # Any other command may be given the name of its result.
    return Names(subject if _SETS_ITS_FIRST.fullmatch(command) else bare.difference(programs), reads)


def _elsewhere(path: str, statement: Statement) -> Names:
    words, head = statement.words, statement.head
    text, code = b" ".join(words), b" ".join(word for word in words if word[:1] not in b"'\"")
    reads = {*_NAME.findall(code), *referred_to_in(text), *_LOOKED_UP.findall(text)}
    if statement.command == b"option" or (words[0] in (b"def", b"fun") and b"=" not in words):
        return Names(_NAME.findall(head[-1] if statement.command == b"option" else head[0])[:1], reads)
    if statement.command == b"foreach" and b":" in words:
        return Names(list(filter(_NAME.fullmatch, words[1 : words.index(b":")])), reads)
    sign = next((at for at, word in enumerate(words) if word in (b"=", b"by", b"(", b"{")), 0)
    if words[sign] not in (b"=", b"by"):  # A method may change its object.
        return Names(_NAME.findall(head[0])[:1] if b"." in head[0] and not head[0].startswith(b"task") else (), reads)
    left = [word for word in words[:sign] if word != b"+"]
    # In one of Gradle's blocks, a name that is not declared is a property of what the block sets up.
    is_declared = len(left) > 1 or head[0].startswith(b"ext") or not statement.around
    if not (is_meson(path) or is_declared or (statement.around and statement.around.command == b"ext")):
        return Names((), reads)
    name, call = _NAME.findall(b" ".join(left).partition(b":")[0])[-1:], b"".join(words[sign + 1 : sign + 2])
    is_product = _MAKES_A_LIBRARY.search(call) or (call == b"executable" and b"install" in words)
    return Names(() if is_product else name, reads, call == b"executable")
