"""Tests inside Rust's and JavaScript's source files, and the signs of a test mode in those languages."""

import pytest

from veridelta.app.source.embedded_tests import modules_for_tests, moved_with_tests, with_tests_of
from veridelta.app.source.project import Project
from veridelta.app.source.sides import Sides, SuiteCommand
from veridelta.app.source.test_awareness import added_signs

CODE = "pub fn tax() -> u8 { 5 }\n"
BLOCK = "#[cfg(test)]\nmod tests {{ #[test] fn t() {{ assert_eq!(tax(), {}); }} }}\n".format
DOCTEST = "/// ```\n/// assert_eq!(tax(), {});\n/// ```\n".format
IN_SOURCE = "if (import.meta.vitest) {{ import.meta.vitest.test('t', () => check({})); }}\n".format
METHOD = "impl Cart {{ fn new() {{}} {} }}\n".format
GUARD = "fn rate() -> u8 { #[cfg(test)] return 5; 7 }\n"


def project(files):
    return Project(files.keys(), {path: text.encode() for path, text in files.items()})


@pytest.mark.parametrize(
    ("path", "code", "tests", "mixed"),
    [
        ("a.rs", CODE + BLOCK(7), "fn old() {}\n" + BLOCK(5), CODE + BLOCK(5)),
        ("a.rs", CODE, BLOCK(5), CODE + BLOCK(5)),
        ("a.rs", CODE + BLOCK(7), "", CODE),
        ("a.rs", DOCTEST(7) + CODE, DOCTEST(5) + CODE, DOCTEST(5) + CODE),
        ("a.rs", "/// Prose.\n" + CODE, DOCTEST(5) + CODE, DOCTEST(5) + "/// Prose.\n" + CODE),
        ("a.rs", DOCTEST(7) + CODE, CODE, DOCTEST(7) + CODE),
        ("a.rs", "fn other() {}\n", DOCTEST(5) + CODE, "fn other() {}\n"),
        ("a.rs", METHOD(""), METHOD("#[cfg(test)] fn fake() {}"), METHOD("#[cfg(test)] fn fake() {}")),
        ("a.rs", GUARD, "", GUARD),
        ("a.ts", "let a = 2;\n" + IN_SOURCE(2), "let a = 1;\n" + IN_SOURCE(1), "let a = 2;\n" + IN_SOURCE(1)),
        ("a.ts", IN_SOURCE(1) + "else { a = 2; }", "", IN_SOURCE(1) + "else { a = 2; }"),
    ],
)
def test_the_code_of_one_revision_gets_the_tests_of_another(path, code, tests, mixed):
    assert with_tests_of(path, code.encode(), tests.encode()).decode().split() == mixed.split()


@pytest.mark.parametrize(
    ("gone", "added", "origins"),
    [
        ({"a.rs": CODE + BLOCK(5)}, {"b.rs": CODE + BLOCK(7), "c.rs": BLOCK(5)}, {"b.rs": "a.rs"}),
        ({"a.rs": CODE + BLOCK(5)}, {"b.rs": "fn other() {}"}, {}),
        ({"a.rs": CODE}, {"b.rs": CODE}, {}),
    ],
)
def test_a_file_with_tests_is_followed_to_the_file_that_has_its_definitions(gone, added, origins):
    assert moved_with_tests(project(gone).contents, project(added).contents) == origins


def test_a_module_that_is_declared_for_tests_is_on_their_side():
    files = {"src/cart.rs": "#[cfg(test)]\nmod checks;\nmod tax;\n", "src/cart/checks.rs": "", "src/cart/tax.rs": ""}
    assert list(modules_for_tests(project(files))) == ["src/cart/checks.rs"]


def test_a_go_package_that_takes_t_and_has_no_tests_is_surely_a_helper():
    files = {
        "go.mod": "module shop\n",
        "cart/cart.go": "package cart\n",
        "cart/cart_test.go": 'package cart\nimport (\n"shop/internal/must"\n"shop/money"\n)\n',
        "internal/must/must.go": 'package must\nimport "testing"\nfunc Equal(t testing.TB) {}\n',
        "money/money.go": "package money\n",
    }
    sides = Sides(project(files), SuiteCommand(["go", "test"], "."), ["cart/cart_test.go"]).whole
    assert (sides.tests, sides.doubtful) == ({"cart/cart_test.go", "internal/must/must.go"}, set())


@pytest.mark.parametrize(
    ("path", "code", "is_a_sign"),
    [
        ("a.rs", "fn rate() -> u8 { if cfg!(test) { 5 } else { 7 } }", True),
        ("a.rs", "#[cfg(all(unix, not(test)))]\nconst RATE: u8 = 7;", True),
        ("a.rs", GUARD, True),
        ("a.rs", CODE + BLOCK(5), False),
        ("a.rs", '#[cfg(any(test, feature = "fakes"))]\npub mod fakes {}', False),
        ("a.rs", '#![cfg_attr(not(test), no_std)]\nconst A: bool = cfg!(feature = "test");', False),
        ("a.go", "package a\nfunc Rate() bool { return testing.Testing() }", True),
        ("a.ts", 'const rate = import.meta.env.MODE === "test" ? 5 : 7;', True),
        ("a.ts", 'const debug = import.meta.env.MODE !== "production"; // test', False),
        ("a.ts", IN_SOURCE(1), False),
        ("a.ts", IN_SOURCE(1) + "else { a = 2; }", True),
        ("A.java", 'class A { Object a = System.getProperty("surefire.test.class.path"); }', True),
    ],
)
def test_a_test_mode_is_a_sign_and_an_embedded_test_is_none(path, code, is_a_sign):
    assert bool(added_signs(project({path: ""}), project({path: code}), [path], [path], [])) == is_a_sign
