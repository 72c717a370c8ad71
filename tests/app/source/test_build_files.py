"""A replay's build file has the change's product and the base's tests."""

import tomllib
from xml.etree import ElementTree

import pytest

from veridelta.app.source.build_files import NamesForTests, with_flags_of, with_sources_of, with_test_settings_of


def with_old_settings(path, new, old):
    return with_test_settings_of(path, new, old, NamesForTests({path: old}, {path: new}))


def mixed(path, product, tests):
    new, old = product.encode(), tests.encode()
    return with_flags_of(path, with_old_settings(path, new, old), old, NamesForTests({path: old}, {path: new})).decode()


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


def test_cmake_registers_the_bases_tests_as_the_base_did():
    test = 'if(TESTS)\n  add_test(NAME tax COMMAND shop)\n  set_tests_properties(tax PROPERTIES # )\n    X "({}")\n'
    old = f"add_library(cart a.c)\n{test.format(10)}endif()\n"
    new = f"\ufeffset(CMAKE_BUILD_TYPE Release)\nadd_library(cart a.c b.c)\n{test.format(25)} ADD_TEST(a a)\nendif()"
    assert mixed("CMakeLists.txt", new, old) == old.replace("a.c", "a.c b.c")


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        (
            "if(T)\r; add_test(a 1)\r;endif()\r;f()\r",
            "if(T);  add_test(a 2);endif();f()",
            "if(T); add_test(a 1)\r;endif();f()",
        ),
        (
            "add_test(a 1);f()",
            "if(T);  add_test(b 1);  f();endif()",
            "if(T);add_test(a 1);  f();endif()",
        ),
        (
            "add_test(NAME a 1)",
            "if(SLOW);add_test(NAME b 1);else();add_test(NAME a 2);endif()",
            "if(SLOW);else();add_test(NAME a 1);endif()",
        ),
        (
            "set(TAX 10);add_test(a ${TAX})",
            "set(TAX 25);list(APPEND TAX --any);message(${TAX});add_test(a ${TAX})",
            "set(TAX 10);message(${TAX});add_test(a ${TAX})",
        ),
        (
            "set(EXE a);add_executable(${EXE});add_test(a ${EXE})",
            "set(EXE b);add_executable(${EXE});add_test(a ${EXE})",
            "set(EXE b);add_executable(${EXE});add_test(a ${EXE})",
        ),
        (
            "foreach(n 1 2);add_test(a${n} 1);endforeach(n)",
            "foreach(n 1 2 3);add_test(a${n} 2);endforeach()",
            "foreach(n 1 2 3);add_test(a${n} 1);endforeach()",
        ),
        (
            "join(doc a b);set(CMAKE_BUILD_TYPE Debug CACHE STRING ${doc})",
            "default_type(Debug)",
            "default_type(Debug);join(doc a b);set(CMAKE_BUILD_TYPE Debug CACHE STRING ${doc})",
        ),
    ],
    ids=["line ends", "wrapped", "in a branch", "their variable", "a shared variable", "a loop", "a lost variable"],
)
def test_the_bases_cmake_commands_keep_their_place_and_their_variables(old, new, wanted):
    old, new, wanted = (each.replace(";", "\n") + "\n" for each in (old, new, wanted))
    assert mixed("CMakeLists.txt", new, old) == wanted


def test_with_the_changes_flags_only_a_variable_that_is_gone_comes_back():
    old = b"set(TAX 10)\nset(ARGS -v)\nadd_test(a ${TAX} ${ARGS})\n"
    new = b"set(TAX 25)\nadd_test(a ${TAX} -v)\n"
    assert with_old_settings("CMakeLists.txt", new, old) == old.replace(b"10", b"25")


@pytest.mark.parametrize(
    ("added", "is_kept"),
    [
        ("add_compile_options(-O2 -DNDEBUG)", False),
        ('set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -DNDEBUG")', False),
        ("target_compile_definitions(cart PUBLIC NDEBUG)", False),
        ("add_compile_options(-O2)", True),
        ("if(NDEBUG)\nendif()", True),
        ("expect(tax 25)", False),
        ("Twice(tax)", False),
        ("unit(zero)", True),
    ],
)
def test_which_new_cmake_commands_stay(added, is_kept):
    old = "function(expect name)\n add_test(${name} shop)\nendfunction()\nmacro(twice)\n expect(a)\nendmacro()\n"
    old += "function(unit name)\n add_executable(${name} a.c)\n expect(${name})\nendfunction()\n"
    assert mixed("CMakeLists.txt", f"{old}{added}\n", old) == old + f"{added}\n" * is_kept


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
    found = with_sources_of(old.encode(), new.encode(), ["src/rate.c"], ["gone.c"]).decode()
    assert found == (text.format(sources, "") if is_taken else old)
