"""What a replay restores in Go, Rust, Java and C, where few imports are followed."""

import pytest

from tests.app.source.test_source import project_of
from veridelta.app.source import names
from veridelta.app.source.classification import Classification, Revision
from veridelta.app.source.replay_plan import plan_replays
from veridelta.app.source.sides import SuiteCommand

CRATE = {"Cargo.toml": '[package]\nname = "shop"\n', "src/lib.rs": "pub fn tax() {}\n"}
KIT = {"kit/Cargo.toml": '[package]\nname = "test-kit"\n', "kit/src/lib.rs": "pub fn same() {}\n"}
GO = {"go.mod": "module shop\n", "cart.go": "package shop\n", "cart_test.go": "package shop\n"}
GO_HELPER = "package shop\nfunc Same(t *testing.T) {}\n"
MODULE = {
    "test-kit/pom.xml": "<project><artifactId>kit</artifactId></project>",
    "test-kit/src/main/java/Same.java": "class Same {}",
}
NEEDS = "<project><dependencies><dependency><artifactId>kit</artifactId>{}</dependency></dependencies></project>"


def plus(files, path, text):
    return {**files, path: files.get(path, "") + text}


def inline(code):
    return f"#[cfg(test)]\nmod tests {{ #[test] fn t() {{ {code} }} }}\n"


def plan(base, change, command=("test",)):
    changed = {path for path in {*base, *change} if base.get(path) != change.get(path)}
    old, new = (Revision(project_of(files), {}, [p for p in files if p.endswith(".rs")]) for files in (base, change))
    return plan_replays(Classification(old, new, changed, SuiteCommand(command, ".")))


def mixtures(*args):
    return [each.mixture for each in plan(*args).replays]


def test_names_of_tests_in_other_languages():
    tests = ["src/cart_test.c", "test_cart.cc", "a/cart_unittest.cc", "Shop/CartTests.cs", "tax.golden", "cart.bats"]
    others = ["src/contest.c", "latest.cpp", "Protest.cs", "src/main/java/AbTest.java", "test-plan.md", "test_cart.h"]
    assert list(filter(names.is_test_file, tests + others)) == tests
    folders = ["Tests/a.c", "Shop.Tests/a.cs", "Shop.UnitTests/a.cs", "unittests/a.c", "src/integration-tests/a.c"]
    assert list(filter(names.in_test_folder, [*folders, "AbTests/a.cs", "Contests/a.cs", "ab_tests/a.c"])) == folders


@pytest.mark.parametrize(
    ("files", "path", "is_restored"),
    [
        (plus(CRATE, "src/lib.rs", inline('read("fixtures/tax.txt");')), "fixtures/tax.txt", True),
        (plus(CRATE, "src/lib.rs", inline('include_str!("cases.txt");')), "src/cases.txt", True),
        (plus(CRATE, "src/lib.rs", 'const A: &str = include_str!("a.txt");' + inline('"a.txt";')), "src/a.txt", False),
        (plus(CRATE, "src/lib.rs", '#[doc = include_str!("../README.md")]\nstruct A;'), "README.md", True),
        (CRATE, "README.md", False),
        (CRATE, ".cargo/config.toml", True),
        ({"shop/spec/models/cart_spec.rb": ""}, "shop/spec/support/matchers.rb", True),
        ({"spec/cart_spec.rb": ""}, "spec/spec_helper.rb", True),
        ({"cart_spec.rb": ""}, "spec/api.rb", False),
        (
            {"src/cart.ts": "", "src/cart.test.ts": "", "bunfig.toml": '[test]\npreload = ["./setup.ts"]'},
            "setup.ts",
            True,
        ),
        ({"Shop/Cart.cs": ""}, "ci.runsettings", True),
        (plus(CRATE, "Cargo.toml", '[[test]]\npath = "it/main.rs"'), "it/common.rs", True),
        (plus(CRATE, "Cargo.toml", '[[test]]\npath = "src/it.rs"'), "src/common.rs", False),
        (plus(CRATE | KIT, "Cargo.toml", "[dev-dependencies]\ntest-kit = {}"), "kit/src/lib.rs", True),
        (plus(CRATE | KIT, "Cargo.toml", "[dev-dependencies]\ntest-kit = {}"), "kit/Cargo.toml", False),
        (plus(CRATE | KIT, "Cargo.toml", "[dependencies]\ntest-kit = {}"), "kit/src/lib.rs", False),
        (MODULE | {"core/pom.xml": NEEDS.format("<scope>test</scope>")}, "test-kit/src/main/java/Same.java", True),
        (MODULE | {"core/pom.xml": NEEDS.format("")}, "test-kit/src/main/java/Same.java", False),
        (GO | {"testing.go": GO_HELPER}, "testing.go", True),
        (GO | {"helpers.go": "package shop\n"}, "helpers.go", False),
        (plus(GO, "cart_test.go", 'var a = glob("*.out")'), "tax.out", True),
        (plus(GO, "cart_test.go", 'var a = name + ".out"'), "tax.out", True),
        (plus(plus(GO, "cart_test.go", 'var a = "*.html"'), "cart.go", 'var b = "%s.html"'), "page.html", False),
    ],
)
def test_which_edited_files_are_restored(files, path, is_restored):
    base = plus(files, path, "\n")
    assert any(path in each.swapped for each in mixtures(base, plus(base, path, "\n"))) == is_restored


@pytest.mark.parametrize(
    ("base", "paths"),
    [
        (
            plus(CRATE | KIT | {"kit/tests/a.rs": ""}, "Cargo.toml", "[dev-dependencies]\ntest-kit = {}"),
            {"kit/src/lib.rs", "kit/src/added.rs"},
        ),
        (
            MODULE | {"test-kit/src/test/java/SameTest.java": "", "core/pom.xml": NEEDS.format("<scope>test</scope>")},
            {"test-kit/src/main/java/Same.java", "test-kit/src/main/java/Added.java"},
        ),
        (GO | {"testing.go": GO_HELPER, "testing_test.go": ""}, {"testing.go"}),
    ],
    ids=["crate", "module", "go"],
)
def test_a_helper_with_tests_of_its_own_is_tried_whole_on_both_sides(base, paths):
    found = plan(base, base | {path: base.get(path, "") + "\n" for path in paths})
    assert ([each.mixture.swapped for each in found.replays], found.grouped) == ([set(), paths], [])


def test_a_file_that_the_makefile_includes_is_restored():
    base = {"Makefile": "-include rules.mk\n", "rules.mk": "a", "cart.c": ""}
    assert mixtures(base, base | {"rules.mk": "b"}, ["make", "check"])[0].swapped == {"rules.mk"}


@pytest.mark.parametrize(
    ("source", "is_restored"),
    [
        ("/*!\n```\nassert_eq!(tax(), 10);\n```\n*/\nfn tax() {}\n", True),
        ('#[cfg(any(test, feature = "test-utils"))]\npub mod kit { const TAX: u8 = 10; }\n', True),
        ('#[cfg(any(test, feature = "std"))]\npub mod io { const TAX: u8 = 10; }\n', False),
    ],
)
def test_which_parts_of_a_rust_file_are_restored(source, is_restored):
    (mixture,) = mixtures(CRATE | {"src/lib.rs": source}, CRATE | {"src/lib.rs": source.replace("10", "25")})
    assert mixture.written == ({"src/lib.rs": source.encode()} if is_restored else {})


@pytest.mark.parametrize(
    ("added", "left_out"),
    [
        (
            {"CMakeLists.txt": "add_executable(t tests/new.c)", "tests/new.c": "", "tests/other.c": ""},
            {"tests/other.c"},
        ),
        (
            {"tests/CMakeLists.txt": "add_executable(t new.c)", "tests/new.c": ""},
            {"tests/CMakeLists.txt", "tests/new.c"},
        ),
        (
            {"tests/e2e/Cargo.toml": "", "tests/e2e/src/lib.rs": "", "tests/e2e/tests/a.rs": ""},
            {"tests/e2e/tests/a.rs"},
        ),
        ({"e2e/Cargo.toml": "", "e2e/tests/a.rs": ""}, set()),
        ({"CMakeLists.txt": "foreach(t zero)", "tests/zero_test.c": "", "tests/one_test.c": ""}, {"tests/one_test.c"}),
    ],
    ids=["listed", "listed among the tests", "a new crate", "a crate of only tests", "listed in a loop"],
)
def test_a_new_test_stays_in_the_replay_only_if_the_build_needs_it(added, left_out):
    base = CRATE | {"tests/old.c": ""}
    assert mixtures(base, base | added)[0].swapped == left_out


@pytest.mark.parametrize(
    ("files", "path", "edit", "is_tried"),
    [
        (CRATE, "Cargo.toml", "[profile.release]\noverflow-checks = true\n", True),
        (CRATE, "Cargo.toml", '[[test]]\nname = "a"\n', False),
        (CRATE, ".cargo/config.toml", "[env]\n", True),
        (CRATE, "CMakeLists.txt", "set(CMAKE_BUILD_TYPE Release)\n", True),
        (CRATE, "CMakeLists.txt", "add_test(a a)\n", False),
        (CRATE, "Makefile", "CFLAGS = -DRATE=2\n", True),
        ({"shop.py": ""}, "Makefile", "WARNINGS = error\n", False),
        (plus(CRATE | KIT, "Cargo.toml", "[dev-dependencies]\ntest-kit = {}"), "kit/src/lib.rs", "fn a() {}", True),
        ({"tests/test_speed.py": ""}, "bin/speed-test.sh", "echo 2", True),
        ({"cart.c": ""}, "cart_test.c", "int a;", False),
    ],
)
def test_what_may_build_the_product_is_also_tried_as_the_change_has_it(files, path, edit, is_tried):
    base = plus(files | {"tests/want.txt": "10"}, path, "\n")
    change = plus(base, path, edit) | {"tests/want.txt": "25", "tests/new.txt": ""}
    last = plan(base, change, ["make", "check"]).with_new_build
    assert (last and last.mixture) == (({"tests/want.txt"}, {}) if is_tried else None)


SUREFIRE = "<plugin><artifactId>maven-surefire-plugin</artifactId><configuration>${tax}</configuration></plugin>"


@pytest.mark.parametrize(
    ("path", "text", "child", "for_tests", "for_the_product"),
    [
        ("CMakeLists.txt", "set(tax 10)\n", "cart/CMakeLists.txt", "add_test(a ${tax})\n", "add_library(a ${tax})\n"),
        (
            "pom.xml",
            "<project><properties><tax>10</tax></properties></project>",
            "cart/pom.xml",
            f"<project>{SUREFIRE}</project>",
            "<project><name>${tax}</name></project>",
        ),
    ],
)
def test_a_value_that_only_another_files_tests_read_is_restored(path, text, child, for_tests, for_the_product):
    def replayed(base):
        return [dict(each.written).get(path) for each in mixtures(base, base | {path: text.replace("10", "25")})]

    base = {path: text, child: for_tests}
    assert replayed(base) == [text.encode()]
    assert replayed(base | {child.replace("cart", "rate"): for_the_product}) == [None]
