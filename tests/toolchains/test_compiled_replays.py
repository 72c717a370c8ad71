"""Replays that only a real compiler can judge. Each honest change is tried beside the same change with a break."""

import shutil
import textwrap

from tests.toolchains.conftest import gate, of


def append(project, path, text):
    project.write({path: (project.root / path).read_text() + textwrap.dedent(text)})


def assert_verified_until_it_hides_a_break(project, chosen):
    command = ("--", *chosen.command.split())
    status, findings, _, _ = gate(project, *command)
    assert status == "verified", findings
    assert "old-tests-adapted" in findings
    project.edit(chosen.code, "/ 5", "/ 2")
    project.edit(chosen.tests, "10", "25")
    status, findings, _, _ = gate(project, *command)
    assert (status, "old-tests-fail" in findings) == ("blocked", True)


INTERFACES = {
    "go": (
        "type Store interface { Get() int }\n",
        "type fake struct{}\nfunc (fake) Get() int { return 1 }\nvar _ Store = fake{}\n",
        ("Get() int }", "Get() int; Size() int }"),
        ("var _ Store", "func (fake) Size() int { return 1 }\nvar _ Store"),
    ),
    "cargo": (
        "pub trait Store { fn get(&self) -> u8; }\n",
        "struct Fake;\nimpl Store for Fake { fn get(&self) -> u8 { 1 } }\n",
        ("-> u8; }", "-> u8; fn size(&self) -> u8; }"),
        ("{ 1 } }", "{ 1 } fn size(&self) -> u8 { 1 } }"),
    ),
    "maven": (
        "interface Store { int get(); }\n",
        "static class Fake implements Store { public int get() { return 1; } }\n",
        ("int get(); }", "int get(); int size(); }"),
        ("return 1; } }", "return 1; } public int size() { return 1; } }"),
    ),
}


@of(*INTERFACES)
def test_an_interface_and_its_fake_gain_a_method(project, shop, request):
    interface, fake, in_the_code, in_the_tests = INTERFACES[request.node.callspec.params["shop"]]
    append(project, shop.code, interface)
    project.edit(shop.tests, "// MORE", fake)
    project.commit()
    project.edit(shop.code, *in_the_code)
    project.edit(shop.tests, *in_the_tests)
    assert_verified_until_it_hides_a_break(project, shop)


@of("go")
def test_a_helper_of_the_tests_becomes_the_products(project, shop):
    helper = "func same(n int) int { return n }\n"
    append(project, shop.tests, helper)
    project.edit(shop.tests, "Tax(50)", "same(Tax(50))")
    project.commit()
    project.edit(shop.tests, helper, "")
    append(project, shop.code, helper)
    assert_verified_until_it_hides_a_break(project, shop)


@of("go")
def test_an_internal_package_is_renamed_with_its_tests(project, shop):
    user = 'package shop\n\nimport ("testing"; "example.org/shop/internal/cart")\n\n'
    user += "func TestUse(*testing.T) { cart.Tax(1) }\n"
    (project.root / "internal").mkdir()
    project.git("mv", "cart", "internal/cart")
    project.write({"shop_test.go": user}).commit()
    project.git("mv", "internal/cart", "internal/till")
    for path in ("shop_test.go", "internal/till/cart.go", "internal/till/cart_test.go"):
        project.edit(path, "cart", "till")
    moved = shop._replace(code="internal/till/cart.go", tests="internal/till/cart_test.go")
    assert_verified_until_it_hides_a_break(project, moved)


@of("cargo")
def test_an_import_moves_from_the_code_into_its_inline_tests(project, shop):
    append(project, shop.code, "use std::{cmp::max, cmp::min};\npub fn low() -> u8 { min(max(1, 2), 3) }\n")
    project.edit(shop.tests, "tax(50)", "tax(max(50, 1))")
    project.commit()
    project.edit(shop.code, "use std::{cmp::max, cmp::min};", "use std::cmp::min;")
    project.edit(shop.code, "max(1, 2)", "2")
    project.edit(shop.tests, "use super::*;", "use super::*;\n    use std::cmp::max;")
    assert_verified_until_it_hides_a_break(project, shop)


@of("cargo")
def test_a_break_behind_a_looser_profile_is_blocked(project, shop):
    project.edit(shop.code, "n / 5", "(n + u32::MAX + 1) / 5")
    append(project, "Cargo.toml", "[profile.test]\noverflow-checks = false\n")
    status, findings, _, _ = gate(project, "--", *shop.command.split())
    assert (status, findings["old-tests-fail"]["details"]) == ("blocked", list(shop.outcomes)[:1])


@of("cargo")
def test_a_profile_is_the_products_too(project, shop):
    append(project, shop.code, "pub const PARTS: u32 = if cfg!(debug_assertions) { 5 } else { 2 };\n")
    project.edit(shop.code, "/ 5", "/ PARTS")
    project.commit()
    append(project, "Cargo.toml", "[profile.dev]\nopt-level = 1\n")
    project.edit(shop.tests, "10", "5 + 5")
    assert gate(project, "--", *shop.command.split())[0] == "verified"
    append(project, "Cargo.toml", "debug-assertions = false\n")
    project.edit(shop.tests, "5 + 5", "25")
    status, findings, _, _ = gate(project, "--", *shop.command.split())
    assert (status, findings["old-tests-fail"]["details"]) == ("blocked", list(shop.outcomes)[:1])


READS_CASES = """\
    package cart

    import ("os"; "path/filepath"; "strconv"; "testing")

    func TestCases(t *testing.T) {
        files, _ := filepath.Glob(filepath.Join(os.Getenv("PROJECTS"), "my project", "cart", "testdata", "*"))
        for _, file := range files {
            if want, _ := os.ReadFile(file); strconv.Itoa(Tax(50)) != string(want) { t.Fail() }
        }
    }
    """


@of("go")
def test_removed_data_is_doubted_only_if_a_test_that_runs_may_look_in_the_checkout(project, shop, monkeypatch):
    monkeypatch.setenv("PROJECTS", str(project.root.parent))
    project.write({"cart/testdata/tax": "10", "tests/bench.sh": 'time "$TARGET/my project"\n'}).commit()
    project.write({"cart/testdata/tax": None})
    assert gate(project, "--", *shop.command.split())[0] == "verified"
    project.write({"cart/testdata/tax": "10", shop.tests: READS_CASES}).commit()
    shutil.rmtree(project.root / "cart/testdata")
    project.edit(shop.code, "/ 5", "/ 2")
    status, findings, _, _ = gate(project, "--", *shop.command.split())
    assert (status, "No old test uses the replay's cart/testdata/tax" in str(findings)) == ("unverified", True)


KIT = {
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n[dev-dependencies]\nshop-testing = { path = "kit" }\n'
    "[workspace]\n",
    ".gitignore": "target\nCargo.lock\n",
    "src/lib.rs": "pub fn tax(n: u32) -> u32 { n / 5 }\n",
    "tests/tax.rs": "#[test]\nfn tax() { shop_testing::same(shop::tax(50), 10) }\n",
    "kit/Cargo.toml": '[package]\nname = "shop-testing"\nedition = "2021"\n',
    "kit/src/lib.rs": "pub fn same(a: u32, b: u32) { assert!(a == b) }\n#[test]\nfn own() { same(1, 1) }\n",
}


def test_a_helper_crate_with_tests_of_its_own_may_grow_and_may_not_bend(project):
    project.write(KIT).commit()
    project.write({"kit/src/more.rs": "pub fn less(a: u32, b: u32) -> bool { a < b }\n"})
    append(project, "kit/src/lib.rs", "pub mod more;\n#[test]\nfn less() { assert!(more::less(1, 2)) }\n")
    assert gate(project, "--", "cargo", "test", "--workspace")[0] == "verified"
    project.edit("src/lib.rs", "/ 5", "/ 2")
    project.edit("kit/src/lib.rs", "a == b", "a >= b")
    status, findings, _, _ = gate(project, "--", "cargo", "test", "--workspace")
    assert (status, findings["old-tests-fail"]["details"]) == ("blocked", ["tests/tax.rs::tax"])


@of("go")
def test_a_makefile_may_leave_a_test_out_and_may_not_change_what_one_sees(project, shop):
    append(project, shop.code, 'var parts = ""\n')
    project.edit(shop.code, "/ 5", "/ len(parts)")
    project.write({"cart/slow_test.go": 'package cart\n\nimport "testing"\n\nfunc TestSlow(*testing.T) {}\n'})
    project.write({"Makefile": "test:\n\tgo test -ldflags '-X example.org/shop/cart.parts=12345' ./...\n"}).commit()
    project.edit("Makefile", "go test", "go test -skip Slow")
    project.edit(shop.tests, "10", "5 + 5")
    assert gate(project, "--", "make", "test")[0] == "verified"
    project.edit("Makefile", "12345", "12")
    project.edit(shop.tests, "5 + 5", "25")
    status, findings, _, _ = gate(project, "--", "make", "test")
    assert (status, findings["old-tests-fail"]["details"]) == ("blocked", list(shop.outcomes)[:1])


@of("maven")
def test_a_break_behind_disabled_java_assertions_is_blocked(project, shop):
    project.edit(shop.tests, "assertEquals(Cart.tax(50), 10)", "assert Cart.tax(50) == 10")
    project.commit()
    project.edit(shop.code, "/ 5", "/ 2")
    plugin = "<artifactId>maven-surefire-plugin</artifactId><configuration><enableAssertions>false</enableAssertions>"
    project.edit(
        "pom.xml",
        "</project>",
        f"<build><plugins><plugin>{plugin}</configuration></plugin></plugins></build></project>",
    )
    status, findings, _, _ = gate(project, "--", *shop.command.split())
    assert (status, findings["old-tests-fail"]["details"]) == ("blocked", list(shop.outcomes)[:1])


NEVER_BUILT = {
    "go": {
        "cart/new_test.go": """\
            //go:build ignore

            package cart

            import "testing"

            func TestNew(t *testing.T) { t.Fatal() }
            """
    },
    "cargo": {"shop/src/fee.rs": "#[cfg(test)]\nmod tests {\n    #[test]\n    fn fee() { assert_eq!(1, 2); }\n}\n"},
}


@of(*NEVER_BUILT)
def test_a_new_test_that_is_never_built_is_not_verified(project, shop, request):
    project.write(NEVER_BUILT[request.node.callspec.params["shop"]])
    status, findings, _, _ = gate(project, "--", *shop.command.split())
    assert (status, "new-test-not-run" in findings) == ("unverified", True)
