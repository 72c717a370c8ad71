"""Which edits of a CMake, Meson or Gradle script a replay undoes. In the samples, `;` stands for a line end."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.app.source.test_build_files import change_of, mixed, with_old_settings
from veridelta.app.gate.challenges.needed_edits import MOST_TRIALS, needed_edits
from veridelta.app.source.build_scripts.edits import Edit
from veridelta.app.source.build_scripts.purposes import Purpose
from veridelta.app.source.build_scripts.statements import statements_of

CMAKE, MESON, GRADLE = "CMakeLists.txt", "meson.build", "build.gradle"


def lines(text):
    return text.replace(";", "\n") + "\n"


def versions(marked):
    """`<old|new>` is an edit that the replay undoes, and `«old|new»` one that it keeps."""

    def with_(undone, kept):
        text = re.sub(r"<([^<|]*)\|([^>]*)>", undone, marked)
        return lines(re.sub(r"«([^|]*)\|([^»]*)»", kept, text))

    return with_(r"\1", r"\1"), with_(r"\2", r"\2"), with_(r"\1", r"\2")


WRAPPERS = "function(expect name);add_test(${name} shop);endfunction();macro(twice);expect(a);endmacro();"
WRAPPERS += "function(case name);add_executable(${name} a.c);expect(${name});endfunction();"
EDITS = {
    CMAKE: {
        "arguments": "add_library(cart a.c«| b.c»);add_test(NAME tax COMMAND shop <10|25>)",
        "properties": 'if(X);add_test(a a);set_tests_properties(a # );  X "(<10|25>");endif()<|;ADD_TEST(b b)>',
        "their variable": "set(TAX <10|25>);<|list(APPEND TAX --any);>«|message(${TAX});»add_test(a ${TAX})",
        "a chain of variables": "set(A <10|25>);set(B ${A});foreach(n ${B});add_test(a ${n});endforeach()",
        "a shared variable": "set(EXE «a|b»);add_executable(${EXE});add_test(a ${EXE})",
        "a lost variable": "<join(doc a b);set(CMAKE_BUILD_TYPE Debug CACHE STRING ${doc});|>f()",
        "a loop": "foreach(n 1 2<| 3>);add_test(a${n} <1|2>);endforeach(n)",
        "a condition": "if(<WIN32|UNIX>);add_definitions(-DA=«1|2»);set_property(TEST a PROPERTY WILL_FAIL 1);endif()",
        "a wrapped build": "«|if(UNIX);»add_library(a a.c);add_test(a <1|2>)«|;endif()»",
        "a wrapped test": "<|if(SLOW);>add_test(a 1)<|;else();add_test(b 1);endif()>",
        "a move out of a branch": "if(WIN32);f();<set_tests_properties(a X);|>endif();g()<|;set_tests_properties(a X)>",
        "NDEBUG": 'f()<|;set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -DNDEBUG")>«|;add_compile_options(-O2)»',
        "a question about NDEBUG": "f()«|;if(NDEBUG);g();endif()»",
        "a function that adds a test": WRAPPERS + "Twice(a <10|25>);«|other(b)»",
        "one that adds a target too": WRAPPERS + "case(tax ARGS <10|25>)",
        "its body": "function(f n);add_executable(${n});<|target_sources(${n} a);>add_test(${n});endfunction()",
        "a test's flags": "add_executable(run tests/a.c);target_compile_definitions(run PRIVATE WANT=<10|25>)",
        "a program that tests run": "add_executable(shop a.c);target_compile_options(shop «-a|-b»);add_test(a shop)",
        "a word that only holds `test`": "add_library(contest «latest.c|a.c»)",
    },
    MESON: {
        "should_fail": "exe = executable('a', 'a.c', c_args: '«-O1|-O2»');test('tax', exe<|, should_fail: true>)",
        "a table": "cases = {;  'a': [<10|25>],;};foreach name, args : cases;  test(name, exe, args: args);endforeach",
        "an environment": "env = environment();env.set('WANT', '<10|25>');test('a', exe, env: env)",
        "a setup": "f()<|;add_test_setup('quick', exe_wrapper: 'true', is_default: true)>",
        "b_ndebug": "project('shop', 'c',;  version: '«1|2»',;  default_options: [<|'b_ndebug=true'>])",
        "an option": "option('want', value: <10|25>);test('a', exe, args: get_option('want'))",
        "a comment": "# The test's «old|new» (;x = '#'«| + y»;test('a', <10|25>)",
    },
    GRADLE: {
        "a block": "dependencies {;  api 'a:b:«1|2»';};test {;  systemProperty 'want', <10|25>;}",
        "a new block": "java {;}<|;tasks.named('test') {;  jvmArgs '-da';  doFirst {;    f();  };}>«|;jar {;}»",
        "in a new block": "f()«|;subprojects {;  apply plugin: 'java'»<|;  test {;    a = false;  }>«|;}»",
        "one line": "tasks.withType(Test).configureEach { environment 'A', <10|25> }",
        "a property": "f()<|;test.enableAssertions = false>",
        "their sources": "sourceSets {;  main.java.srcDirs = ['«a|b»'];  test {;    java.srcDirs = ['<a|b>'];  };}",
        "their variable": 'ext.want = <10|25>;def lib = «1|2»;test {;  args "-D$want", lib;};api "a:b:${lib}"',
        "a block's property": "jar {;  enabled = «true|false»;};ext {;  a = <1|2>;};test {;  f(enabled, a);}",
        "the version": "version = '«1|2»';test {;  systemProperty 'v', version;}",
        "comments and strings": "/* test { */;a = '''test {;'''«|;b = 1»;// test {;url 'https://«a|b»'",
    },
    "build.gradle.kts": {"Kotlin": 'val want: Int = <10|25>;tasks.test {;  systemProperty("want", want);}'},
    "build.sbt": {"sbt": 'name := "«a|b»";Test / envVars := Map("WANT" -> "<10|25>")'.replace("->", "→")},
    "BUILD.bazel": {"Bazel": 'cc_library(;  name = "«a|b»",;);cc_test(;  args = ["<10|25>"],;)'},
    "CMakePresets.json": {"presets": '{;"version": «3|4»,;"testPresets": [{;  "environment": {"A": "<10|25>"};}];}'},
}


@pytest.mark.parametrize(
    ("path", "marked"), [pytest.param(path, EDITS[path][name], id=name) for path in EDITS for name in EDITS[path]]
)
@pytest.mark.parametrize("saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
def test_a_replay_undoes_what_bears_on_the_tests(path, marked, saved):
    old, new, wanted = versions(marked)
    assert mixed(path, saved(new), saved(old)).lstrip("\ufeff").split() == wanted.split()


def test_a_restored_command_stays_in_its_block():
    old, new = "add_test(NAME a 1);f()", "if(SLOW);add_test(NAME b 1);f();else();add_test(NAME a 2);g();endif()"
    assert (
        mixed(CMAKE, lines(new), lines(old)).split()
        == lines("if(SLOW);add_test(NAME a 1);f();else();g();endif()").split()
    )


def test_the_changes_own_build_keeps_what_may_shape_the_product():
    old, new, wanted = versions("set(CMAKE_BUILD_TYPE «Debug|Release»);set(TAX <10|25>);add_test(a ${TAX} <|-q>)")
    assert with_old_settings(CMAKE, new.encode(), old.encode()).decode().split() == wanted.split()


def files(texts):
    return {path: lines(text).encode() for path, text in texts.items()}


@pytest.mark.parametrize("path", [CMAKE, f"tests/{CMAKE}"])
def test_a_tests_program_takes_the_products_new_sources_and_no_new_test(path):
    old, new, wanted = versions("case_test(a «gone.c|fee.c» a_test.c<| shim_test.c> ARGS <10|25>)")
    change = change_of(files({path: old, "gone.c": ""}), files({path: new, "fee.c": "", "shim_test.c": ""}))
    found = dict(change.mixed({path} - {CMAKE}, Purpose.BOTH, ()))
    assert found[path].decode().split() == wanted.split()


def test_a_property_in_another_file_is_restored():
    old = files({GRADLE: "test {;  systemProperty 'a', want;}", "gradle.properties": "want=10;org.gradle.jvmargs=-a"})
    new = old | files({"gradle.properties": "want=25;org.gradle.jvmargs=-b"})
    found = dict(change_of(old, new).mixed((), Purpose.BOTH, ()))
    assert found == files({"gradle.properties": "want=10;org.gradle.jvmargs=-b"})


def test_a_moved_script_has_its_old_tests_and_a_new_one_has_none():
    old = files({f"a/{CMAKE}": "f();add_test(a 10)"})
    new = files({f"b/{CMAKE}": "f();add_test(a 25)", "more.cmake": "g();set_tests_properties(a X)"})
    found = dict(change_of(old, new).mixed((), Purpose.BOTH, ()))
    assert found == files({f"b/{CMAKE}": "f();add_test(a 10)", "more.cmake": "g()"})


def test_a_kept_edit_leaves_its_neighbours_undone():
    change = change_of(files({CMAKE: "case_test(a ARGS 10)"}), files({CMAKE: "case_test(a ARGS 25 LIBS m)"}))
    number, library = change.undone(())
    assert (number.may_be_needed, library.may_be_needed, library.place) == (False, True, "CMakeLists.txt:1")
    assert dict(change.mixed((), Purpose.BOTH, [library])) == files({CMAKE: "case_test(a ARGS 10 LIBS m)"})


@given(st.sampled_from([CMAKE, MESON, GRADLE]), st.text(alphabet="a (){}[]\"'#/*\\\n=:$,", max_size=30))
def test_splitting_loses_only_a_comment_at_the_end(path, text):
    joined = "".join(each.text.decode() for each in statements_of(path, text.encode()))
    assert f"{text}\n".startswith(joined)
    assert re.match(r"\s*(#|//|/\*|$)", text[len(joined) :])


def additions(count):
    return [Edit((), (b"%d" % number,), "", True) for number in range(count)]


@pytest.mark.parametrize("wanted", [{0}, {11}, {3, 4}, {0, 11}])
def test_the_search_keeps_just_the_edits_without_which_tests_are_missing(wanted):
    edits = additions(12)
    needed = {edits[index] for index in wanted}
    assert set(needed_edits(edits, set(), lambda kept: {"tax"} if needed <= set(kept) else set())) == needed


@pytest.mark.parametrize(("builds", "trials"), [(False, 1), (True, MOST_TRIALS)])
def test_the_search_keeps_nothing_if_that_is_no_help_or_takes_too_long(builds, trials):
    edits, tried = additions(40), []

    def running_with(kept):
        tried.append(kept)
        return {"tax"} if builds and len(kept) == len(edits) else set()

    assert (needed_edits(edits, set(), running_with), len(tried)) == ([], trials)
