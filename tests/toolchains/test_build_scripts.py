"""Replays under the real CMake, Meson and Gradle, whose scripts describe both the product and its tests."""

import shlex
import subprocess

import pytest

from tests.toolchains.conftest import gate
from tests.toolchains.test_compiled_replays import append

CMAKE = {
    ".gitignore": "build/\n",
    "CMakeLists.txt": """\
        cmake_minimum_required(VERSION 3.21)
        project(shop C)
        enable_testing()
        add_executable(cart_test cart.c cart_test.c)
        add_test(NAME tax COMMAND cart_test)
        """,
    "cart.c": "int tax(int n) { return n / 5; }\n",
    "cart_test.c": "int tax(int);\nint main(void) { return tax(50) != 10; }\n",
}
CMAKE_BUILD = ("--prepare", "sh -c 'cmake -S . -B build && cmake --build build'", "--junit", "build/junit.xml")
CTEST = (*CMAKE_BUILD, "--", "ctest", "--test-dir", "build", "--output-junit", "junit.xml")


def test_ctest_takes_a_new_test_and_no_bent_one(project):
    project.write(CMAKE).commit()
    project.write({"zero_test.c": CMAKE["cart_test.c"].replace("50", "0").replace("10", "0")})
    append(project, "CMakeLists.txt", "add_executable(zero cart.c zero_test.c)\nadd_test(NAME zero COMMAND zero)\n")
    assert gate(project, *CTEST)[0] == "verified"
    project.edit("cart.c", "/ 5", "/ 2")
    append(project, "CMakeLists.txt", "set_tests_properties(tax PROPERTIES WILL_FAIL TRUE)\n")
    assert "old-tests-fail" in gate(project, *CTEST)[1]


def test_ctest_takes_a_new_layout_and_no_bent_variable(project):
    expects = "set(FAILS FALSE)\nset_tests_properties(tax PROPERTIES WILL_FAIL ${FAILS})\n"
    lines = (CMAKE["CMakeLists.txt"] + expects).splitlines(keepends=True)
    project.write({**CMAKE, "CMakeLists.txt": "".join(lines)}).commit()
    project.write(
        {"CMakeLists.txt": "".join([*lines[:2], "if(UNIX)\n", *(f"  {each}" for each in lines[2:]), "endif()\n"])}
    )
    assert gate(project, *CTEST)[0] == "verified"
    project.edit("cart.c", "/ 5", "/ 2")
    project.edit("CMakeLists.txt", "FALSE", "TRUE")
    assert "old-tests-fail" in gate(project, *CTEST)[1]


WITH_A_WANTED_VALUE = {
    **CMAKE,
    "cart_test.c": "int tax(int), atoi(char *);\nint main(int n, char **args) { return tax(50) != atoi(args[1]); }\n",
    "CMakeLists.txt": """\
        cmake_minimum_required(VERSION 3.21)
        project(shop C)
        enable_testing()
        function(check name wanted)
          add_executable(${name} cart.c cart_test.c)
          target_link_libraries(${name} ${ARGN})
          add_test(NAME ${name} COMMAND ${name} ${wanted})
        endfunction()
        check(tax 10)
        """,
    "meson.build": """\
        project('shop', 'c')
        libraries = []
        test('tax', executable('tax', 'cart.c', 'cart_test.c', link_args: libraries), args: ['10'])
        """,
}
MESON = ("--prepare", "meson setup build", "--junit", "build/meson-logs/*.junit.xml", "--", "meson", "test", "-Cbuild")
TOOLS = pytest.mark.parametrize(
    ("script", "command", "linking"),
    [("CMakeLists.txt", CTEST, ("tax 10", "tax 10 m")), ("meson.build", MESON, ("[]", "['-lm']"))],
    ids=["cmake", "meson"],
)


@TOOLS
def test_an_edit_that_the_build_needs_stays_and_a_bent_one_beside_it_does_not(project, script, command, linking):
    project.write(WITH_A_WANTED_VALUE).commit()
    project.write({"cart.c": "double sqrt(double);\nint tax(int n) { return sqrt(n * n) / 5; }\n"})
    project.edit(script, *linking)
    status, findings, _, _ = gate(project, *command)
    assert status == "verified"
    assert f"the tests' build needs the edit at {script}:" in findings["old-tests-adapted"]["details"][0]
    project.edit("cart.c", "/ 5", "/ 2")
    project.edit(script, "10", "25")
    status, findings, _, _ = gate(project, *command)
    assert (status, "old-tests-fail" in findings) == ("blocked", True)


@TOOLS
def test_a_test_may_be_renamed_in_a_checkout_that_has_been_built(project, script, command, linking):
    project.write(WITH_A_WANTED_VALUE).commit()
    subprocess.run(shlex.split(command[1]), cwd=project.root, check=True, capture_output=True)
    (project.root / "build/CACHEDIR.TAG").unlink(missing_ok=True)  # Only the latest Meson writes one.
    built = {path: path.stat().st_mtime_ns for path in (project.root / "build").rglob("*")}
    project.edit(script, "tax", "duty")
    assert gate(project, *command)[0] == "verified"
    status, findings, _, _ = gate(project, *command[2:])
    assert status != "verified" and "A copy lacks the configuration of build" in str(findings)
    assert {path: path.stat().st_mtime_ns for path in (project.root / "build").rglob("*")} == built


@pytest.mark.parametrize(("folder", "tracked"), [("build", "README"), (".", "README"), (".", "Makefile")])
def test_a_build_that_git_does_not_ignore_is_left_alone(project, folder, tracked):
    project.write({**CMAKE, ".gitignore": "", tracked: ""}).commit()
    build = f"cmake -B {folder} && cmake --build {folder}"
    subprocess.run(build, shell=True, cwd=project.root, check=True, capture_output=True)
    built = {path: path.stat().st_mtime_ns for path in (project.root / folder / "CMakeFiles").rglob("*")}
    test = ("--junit", f"{folder}/junit.xml", "--", "ctest", "--test-dir", folder, "--output-junit", "junit.xml")
    project.edit("cart.c", "/ 5", "/ 5 + 0")
    assert gate(project, "--prepare", f"sh -c '{build}'", *test)[0] == "verified"
    project.edit("cart.c", "/ 5", "/ 2")
    project.edit("cart_test.c", "10", "25")
    assert "old-tests-fail" in gate(project, "--prepare", f"sh -c '{build}'", *test)[1]
    for unconfigured in (f"cmake --build {folder}", f"make -C {folder}"):
        assert gate(project, "--prepare", unconfigured, *test)[0] != "verified"
    assert {path: path.stat().st_mtime_ns for path in (project.root / folder / "CMakeFiles").rglob("*")} == built


def test_a_value_that_the_script_writes_for_a_test_cannot_be_bent(project):
    project.write({**CMAKE, "cart_test.c": '#include "build/wanted"\n' + CMAKE["cart_test.c"].replace("10", "TAX")})
    append(project, "CMakeLists.txt", 'file(WRITE ${CMAKE_BINARY_DIR}/wanted "enum { TAX = 10 };")\n')
    project.commit()
    project.edit("cart.c", "/ 5", "/ 2")
    project.edit("CMakeLists.txt", "= 10", "= 25")
    assert "old-tests-fail" in gate(project, *CTEST)[1]


def test_a_test_that_no_longer_builds_cannot_be_dropped_from_its_program(project):
    fee = {"fee.c": "int fee(void) { return 1; }\n", "fee_test.c": "int fee(void);\nint one(void) { return fee(); }\n"}
    project.write(CMAKE | fee).edit("CMakeLists.txt", "cart_test.c", "cart_test.c fee.c fee_test.c")
    project.commit()
    project.write({"fee.c": None}).edit("CMakeLists.txt", " fee.c fee_test.c", "")
    assert gate(project, *CTEST)[0] == "unverified"


GRADLE = {
    ".gitignore": "build/\n.gradle/\n",
    "settings.gradle": "rootProject.name = 'shop'\n",
    "gradle.properties": "wanted=10\n",
    "build.gradle": """\
        plugins { id 'java' }
        dependencies {
            testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar')
        }
        tasks.named('test') {
            systemProperty 'tax', wanted
        }
        """,
    "src/main/java/Cart.java": "class Cart { static int tax(int n) { return n / 5; } }\n",
    "src/test/java/CartTest.java": """\
        public class CartTest {
            @org.junit.Test public void tax() { assert Cart.tax(50) == Integer.getInteger("tax"); }
        }
        """,
}
GRADLE_TEST = ("--junit", "**/build/test-results/**/*.xml", "--", "gradle", "--offline", "--no-daemon", "test")


@pytest.mark.parametrize(
    ("code", "edit", "expected"),
    [
        ("/ 5 + 0", ("build.gradle", "systemProperty", "exclude '**/Slow*'\n    systemProperty"), "verified"),
        ("/ 2", ("build.gradle", "systemProperty", "enableAssertions = false\n    systemProperty"), "blocked"),
        ("/ 2", ("gradle.properties", "10", "25"), "blocked"),
    ],
    ids=["honest", "assertions off", "a bent property"],
)
def test_gradle_runs_the_old_tests_with_their_old_settings(project, code, edit, expected):
    project.write(GRADLE).commit()
    project.edit("src/main/java/Cart.java", "/ 5", code)
    project.edit(*edit)
    status, findings, _, _ = gate(project, *GRADLE_TEST)
    assert (status, "old-tests-fail" in findings) == (expected, expected == "blocked")
