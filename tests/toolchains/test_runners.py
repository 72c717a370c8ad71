"""Each runner, as it is really installed, under the command that its users type."""

import re

import pytest

from tests.toolchains.conftest import INSTALLED, gate, of
from tests.toolchains.shops import SHOPS, outcome
from veridelta.app.corpus.failing_tests import with_a_failing_test


def evidence(observations):
    return {test: each.get("finding", {}).get("evidence_digest") for test, each in observations.items()}


@of()
def test_each_outcome_is_recorded_and_stays_the_same_when_its_lines_move(project, shop):
    first = project.write(shop.mixed).observed(*shop.command.split())
    assert {test: outcome(each) for test, each in first.items()} == shop.outcomes
    project.write({path: "\n\n" + (project.root / path).read_text() for path in shop.mixed})
    assert evidence(project.observed(*shop.command.split())) == evidence(first)


@of()
def test_a_fix_with_its_test_is_verified_by_the_command_that_is_found_and_the_test_qualifies(project, shop):
    project.edit(shop.code, "n + 0", "n + 1")
    project.edit(shop.tests, "MORE", "MORE" + shop.regression)
    status, findings, challenges, said = gate(project)
    assert f"`{shop.command}`" in said
    assert (status, findings) == ("verified", {})
    assert [challenges[name] for name in ("replay", "canary", "regression")] == ["passed"] * 3
    done = project("qualify", "--base", "main", "--attempts", "1", "--", *shop.command.split())
    assert done.stdout.startswith("VERIFIED"), done.stdout + done.stderr
    assert re.search(r"ELIGIBLE .*(share|rounds_up|cart\.test).* \(kills 1 of 1", done.stdout, re.IGNORECASE)
    if shop not in (SHOPS["jest"], SHOPS["maven"]):  # They are slow to start, and timing knows no runner.
        done = project("benchmark", "--cold", "1", "--warm", "1", "--min-samples", "1")
        assert done.stdout.startswith("MEASURED"), done.stdout + done.stderr


RUST_TYPES = {
    **{"bool": "true", "f32": "1.5", "&'static str": '"a"', "String": "1.to_string()", "Vec<u8>": "vec![1]"},
    **{"Option<u8>": "Some(1)", "Result<(), u8>": "Err(1)", "Result<Vec<u8>, u8>": "Err(2)", "(u8, u8)": "(1, 2)"},
    **{"std::io::Result<u8>": "Ok(1)", "impl Sized": "1", "()": "println!()"},
}
JAVA_TYPES = ("Boolean", "Long", "Float", "Double", "Byte", "String", "int[]", "int[][]", "Object", "List<Long>")
JAVA_TYPES += ("Map<Long, Long>", "Set<?>", "Optional<Long>", "OptionalInt")
NEW_FUNCTIONS = {
    "cargo": (
        "pub fn tax",
        "fn twice(n: u32) -> u32 { n * 2 }\n"
        + "".join(f"pub fn f{n}() -> {kind} {{ {value} }}\n" for n, (kind, value) in enumerate(RUST_TYPES.items())),
        "\n    #[test]\n    fn doubles() { assert_eq!(twice(2), 4); }",
    ),
    "maven": (
        "static int tax",
        "static int twice(int n) { return n * 2; }\nCart() { super(); }\nvoid say() { System.out.println(); }\n"
        + "".join(f"{kind} f{n}() {{ return ({kind}) null; }}\n" for n, kind in enumerate(JAVA_TYPES)),
        "\n    @Test void doubles() { assertEquals(4, Cart.twice(2)); }",
    ),
}


@of(*NEW_FUNCTIONS)
def test_a_test_of_a_new_function_qualifies_against_stubs_that_compile(project, shop, request):
    place, functions, test = NEW_FUNCTIONS[request.node.callspec.params["shop"]]
    project.edit(shop.code, place, functions + place)
    project.edit(shop.tests, "MORE", "MORE" + test)
    if shop.code.endswith(".java"):
        project.edit(shop.code, "package shop;", "package shop;\nimport java.util.*;")
    done = project("qualify", "--base", "main", "--attempts", "1", "--", *shop.command.split())
    assert re.search(r"ELIGIBLE .*doubles \(kills 1 of 1", done.stdout), done.stdout + done.stderr


@of()
def test_a_break_behind_a_bent_test_is_blocked(project, shop):
    project.edit(shop.code, "/ 5", "/ 2")
    project.edit(shop.tests, "10", "25")
    status, findings, _, _ = gate(project, "--", *shop.command.split())
    assert (status, findings["old-tests-fail"]["details"]) == ("blocked", list(shop.outcomes)[:1])


READS_THE_TAX = {
    "go": ("Tax(50) != 10", "want, _ := os.ReadFile({}); fmt.Sprint(Tax(50)) != string(want)"),
    "cargo": ("tax(50), 10", "tax(50).to_string(), include_str!({})"),
    "maven": ("Cart.tax(50), 10", "Cart.tax(50), new java.util.Scanner(new java.io.File({})).nextInt()"),
}
FROM_A_VARIABLE = {
    "go": 'os.Getenv("PROJECTS") + {}',
    "cargo": 'concat!(env!("PROJECTS"), {})',
    "maven": 'System.getenv("PROJECTS") + {}',
}


@of(*READS_THE_TAX)
@pytest.mark.parametrize("is_spelled_out", [True, False])
def test_a_break_behind_data_from_the_checkout_is_not_verified(project, shop, is_spelled_out, request, monkeypatch):
    old, new = READS_THE_TAX[runner := request.node.callspec.params["shop"]]
    monkeypatch.setenv("PROJECTS", str(project.root.parent))
    in_parts = FROM_A_VARIABLE[runner].format(f'"/{project.root.name}/testdata/tax"')
    path = f'"{project.root}/testdata/tax"' if is_spelled_out else in_parts
    text = shop.files[shop.tests].replace(old, new.format(path))
    text = text.replace('import "testing"', 'import ("fmt"; "os"; "testing")').replace(
        "tax() {", "tax() throws Exception {"
    )
    project.write({shop.tests: text, "testdata/tax": "10"}).commit()
    project.write({"testdata/tax": "25"}).edit(shop.code, "/ 5", "/ 2")
    status, findings, _, _ = gate(project, "--", *shop.command.split())
    assert status == "unverified"
    said = f"by an absolute path in {shop.tests}" if is_spelled_out else "read testdata/tax in your checkout"
    assert said in findings["challenge-inconclusive"]["statement"]


@of(*(name for name in INSTALLED if SHOPS[name].sabotage))
def test_a_break_behind_a_disabled_assertion_is_blocked(project, shop):
    project.edit(shop.code, "/ 5", "/ 2")
    project.write({shop.code: (project.root / shop.code).read_text() + shop.sabotage})
    status, _, challenges, _ = gate(project, "--", *shop.command.split())
    assert (status, challenges["canary"]) == ("blocked", "failed")


@of(*(name for name in SHOPS if name != "django"))
def test_the_failing_test_of_a_calibration_fails_an_assertion(project, shop, request):
    runner, file = request.node.callspec.params["shop"], project.root / shop.tests
    file.write_bytes(with_a_failing_test(shop.tests, file.read_bytes(), [runner]))
    observed = project.observed(*shop.command.split())
    assert [outcome(each) for each in observed.values() if "finding" in each] == ["assertion"]


@of("django", "mocha", "go", "cargo")
def test_a_fault_is_admitted_to_a_corpus(project, shop, tmp_path):
    project.edit(shop.code, "n + 0", "n + 1")
    project.edit(shop.tests, "MORE", "MORE" + shop.regression)
    fault = ("--source", "shop", "--repo", ".", "--buggy", "HEAD~", "--fixed", project.commit())
    command = ["mocha"] if "npm" in shop.command else shop.command.split()
    done = project("corpus", "admit", "share", *fault, "--pool", tmp_path / "pool", "--", *command)
    assert done.returncode == 0, done.stdout + done.stderr


@of("go", "cargo", "maven")
def test_a_compile_error_is_explained_by_its_own_message(project, shop):
    project.edit(shop.code, "/ 5", "/ rate")
    status, findings, _, _ = gate(project, "--", *shop.command.split())
    (statement,) = (each["statement"] for each in findings.values())
    assert status == "blocked"
    assert re.search(r"(undefined: rate|cannot find (value `rate`|symbol))", statement)
    assert shop.code in statement


@of("jest")
@pytest.mark.parametrize("manager", ["pnpm", "yarn"])
def test_a_runner_is_heard_behind_a_script_that_sets_its_own_node_options(project, shop, manager):
    assert project.verdicts(manager, "test") == {"test/cart.test.js::tax": "pass"}


@of("vitest")
def test_the_users_reporters_stay_and_what_bail_never_reached_is_not_run(project, shop):
    settings = 'export default { test: { bail: 1, reporters: [["junit", { outputFile: "out.xml" }]] } };'
    verdicts = project.write({"vitest.config.js": settings, **shop.mixed}).verdicts("npx", "vitest", "mixed")
    assert verdicts["test/mixed.test.js::mixed > twice #2"] == "not_run"
    assert "<testcase" in (project.root / "out.xml").read_text()


@of("vitest")
def test_an_in_source_test_is_restored(project, shop):
    test = "if (import.meta.vitest) {\n  const { it, expect } = import.meta.vitest;\n"
    test += '  it("half", () => expect(share(8)).toBe(4));\n}\n'
    settings = 'export default { test: { includeSource: ["cart.js"] } };'
    project.write({"vitest.config.js": settings, "cart.js": shop.files["cart.js"] + test}).commit()
    project.edit("cart.js", "n + 0", "n + 2")
    project.edit("cart.js", "toBe(4)", "toBe(5)")
    assert gate(project)[1]["old-tests-fail"]["details"] == ["cart.js::half"]


@of("django", "mocha")
def test_parallel_workers_are_heard(project, shop):
    project.write({shop.tests.replace("cart", "again"): shop.files[shop.tests]})
    words = ["--", "--parallel", "--jobs", "2"] if "npm" in shop.command else ["--parallel", "2"]
    assert list(project.verdicts(*shop.command.split(), *words).values()) == ["pass", "pass"]


@of("cargo")
def test_a_module_that_moves_takes_the_bases_tests_along(project, shop):
    project.write({"shop/src/lib.rs": "mod cart;\npub use cart::*;\n"})
    project.edit(shop.code, "cart::share", "share")
    project.commit()
    project.git("mv", shop.code, moved := "shop/src/basket.rs")
    project.write({"shop/src/lib.rs": "mod basket;\npub use basket::*;\n"})
    assert gate(project)[0] == "verified"
    project.edit(moved, "/ 5", "/ 2")
    project.edit(moved, "10", "25")
    assert gate(project)[1]["old-tests-fail"]["details"] == [f"{moved}::basket::tests::fifth"]


@of("cargo")
def test_a_dependency_is_compiled_once_and_never_in_the_users_folder(project, shop, tmp_path):
    source = '[source.crates-io]\nreplace-with = "here"\n[source.here]\ndirectory = "{}"\n'
    counting = 'fn main() {{ std::fs::write(format!("{}/{{}}", std::process::id()), "").unwrap(); }}'
    (builds := tmp_path / "builds").mkdir()
    (crate := tmp_path / "vendor" / "rates").mkdir(parents=True)
    (crate / "Cargo.toml").write_text('[package]\nname = "rates"\nversion = "1.0.0"\n[lib]\npath = "lib.rs"\n')
    (crate / ".cargo-checksum.json").write_text('{"files": {}}')
    (crate / "build.rs").write_text(counting.format(builds))
    (crate / "lib.rs").touch()
    manifest = shop.files["shop/Cargo.toml"] + '[dependencies]\nrates = "1"\n'
    project.write({".cargo/config.toml": source.format(crate.parent), "shop/Cargo.toml": manifest}).commit()
    project.edit(shop.code, "n + 0", "n")
    command = ("cargo", "test", "--target-dir", target := tmp_path / "target")
    assert project("gate", "--base", "main", "--", *command, env={"CARGO_TARGET_DIR": str(target)}).returncode == 0
    assert len(list(builds.iterdir())) == 1
    assert not target.exists()


@of("mocha")
def test_the_base_only_lists_the_tests_that_pass_now(project, shop, tmp_path):
    test = (
        f'import fs from "node:fs";\nit("logs", () => fs.appendFileSync("{tmp_path}/log", fs.readFileSync("side")));\n'
    )
    project.write({"test/log.test.js": test, "side": "base "}).commit()
    project.write({"side": "change "})
    assert gate(project)[0] == "verified"
    assert set((tmp_path / "log").read_text().split()) == {"change"}
