"""A replay's build file has the change's product and the base's tests."""

import tomllib
from xml.etree import ElementTree

import pytest

from veridelta.app.source.build_change import BuildChange
from veridelta.app.source.build_files import Sources
from veridelta.app.source.build_scripts.purposes import Purpose
from veridelta.app.source.project import Project


def change_of(old, new):
    changed = {path for path in {*old, *new} if old.get(path) != new.get(path)}
    return BuildChange(Project(old.keys(), old), Project(new.keys(), new), changed)


def with_old_settings(path, new, old, least=Purpose.TESTS):
    return dict(change_of({path: old}, {path: new}).mixed((), least, ())).get(path, new)


def mixed(path, product, tests):
    return with_old_settings(path, product.encode(), tests.encode(), Purpose.BOTH).decode()


def test_cargo_keeps_its_dependencies_and_loses_its_new_test_settings():
    old = '[package]\nname = "shop"\n[[test]]\nname = "ui"\nharness = false\n'
    needs = "[target.'cfg(any(unix, windows))'.dependencies]\nlibc = \"1\"\n"
    new = f'{old}test = false\n{needs}[profile.dev.package."*"]\noverflow-checks = false\n'
    assert tomllib.loads(mixed("Cargo.toml", new, old)) == tomllib.loads(old + needs)


def test_cargo_settings_in_another_form_do_not_slip_through():
    old = '[package]\nname = "shop"\n'
    assert mixed("Cargo.toml", f"profile.test.overflow-checks = false\n{old}", old) == old


def pom(dependency, plugin=None, properties="<a>1</a>"):
    surefire = f"<plugin><artifactId>maven-surefire-plugin</artifactId>{plugin}</plugin>"
    build = "" if plugin is None else f"<build><plugins>{surefire}</plugins></build>"
    needs = f"<dependencies><dependency><artifactId>{dependency}</artifactId></dependency></dependencies>"
    return f'<project xmlns="urn:pom"><properties>{properties}</properties>{needs}{build}</project>'


STRICT, LOOSE = (
    f"<configuration><enableAssertions>{each}</enableAssertions></configuration>" for each in ("true", "false")
)
EXPECTS = "<configuration><argLine>-Dtax=${tax} -Dlib=${lib}</argLine></configuration>"
IN_A_RUN = "<executions><execution><id>unit</id>{}</execution></executions>"


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        (pom("a", STRICT), pom("b", f"<version>3</version>{LOOSE}"), pom("b", f"<version>3</version>{STRICT}")),
        (pom("a"), pom("b", LOOSE), pom("b", "")),
        (pom("a", STRICT), pom("b"), pom("b", STRICT)),
        (pom("a", IN_A_RUN.format(STRICT)), pom("b", IN_A_RUN.format(LOOSE)), pom("b", IN_A_RUN.format(STRICT))),
        (
            pom("a", None, "<argLine>-ea</argLine>"),
            pom("b", None, "<surefire.version>3</surefire.version><argLine>-da</argLine>"),
            pom("b", None, "<surefire.version>3</surefire.version><argLine>-ea</argLine>"),
        ),
        (
            pom("${lib}", EXPECTS, "<tax>10</tax><lib>a</lib>"),
            pom("${lib}", EXPECTS, "<lib>b</lib><tax>25</tax>"),
            pom("${lib}", EXPECTS, "<lib>b</lib><tax>10</tax>"),
        ),
    ],
    ids=["edited", "added", "removed", "of an execution", "a property", "a property that only they use"],
)
def test_a_pom_has_the_bases_surefire_settings(old, new, wanted):
    assert ElementTree.canonicalize(mixed("pom.xml", new, old)) == ElementTree.canonicalize(wanted)


def test_a_pom_keeps_its_licence_and_its_letters_in_any_encoding():
    text = f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<!-- © Shop -->\n{pom("café", LOOSE)}'
    found = with_old_settings("pom.xml", text.encode("latin-1"), pom("a", STRICT).encode()).decode()
    assert found == f"<!-- © Shop -->{pom('café', STRICT)}"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "Cargo.toml",
            '[profile.dev]\ndebug = 1\n[package]\nversion = "1"',
            '[profile.dev]\ndebug=1\n[package]\nversion = "2"',
        ),
        ("pom.xml", pom("a", STRICT), pom("b", f"\n  {STRICT}\n")),
        ("pom.xml", pom("a", STRICT), "<project>"),
        ("CMakeLists.txt", "add_test(NAME a COMMAND a)", "find_package(ZLIB)\nadd_test(NAME a COMMAND a)"),
    ],
)
def test_a_file_whose_test_settings_stay_is_left_byte_for_byte(path, old, new):
    assert mixed(path, new, old) == new


@pytest.mark.parametrize(
    ("sources", "is_taken"),
    [
        ("cart.o \\\n  gone.o \\\n  src/rate.o", True),
        ("cart.o rate.o", True),
        ("gone.o rate.o", False),
        ("cart.o rate.o -DNDEBUG", False),
    ],
)
def test_the_bases_makefile_follows_only_added_and_removed_sources(sources, is_taken):
    text = "OBJECTS = {}\n\ntest:\n\t./run{}\n"
    old, new = text.format("cart.o gone.o", ""), text.format(sources, " || true")
    found = Sources(["src/rate.c"], ["gone.c"]).listed_in(old.encode(), new.encode()).decode()
    assert found == (text.format(sources, "") if is_taken else old)
