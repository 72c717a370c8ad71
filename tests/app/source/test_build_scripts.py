"""Which edits of a CMake, Meson or Gradle script a replay undoes. In the samples, `;` stands for a line end."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.app.source.test_build_files import change_of, mixed, with_old_settings
from veridelta.app.gate.challenges.needed_edits import MOST_TRIALS, needed_edits
from veridelta.app.source.build_scripts.edits import Edit, ScriptChange, text_with
from veridelta.app.source.build_scripts.purposes import Purpose, Purposes, Revision
from veridelta.app.source.build_scripts.statements import _lines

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
        "a condition": "if(<WIN32|UNIX>);f(a «1|2»);set_property(TEST a PROPERTY WILL_FAIL 1);endif()",
        "a move out of a branch": "if(WIN32);f();<set_tests_properties(a X);|>endif();g()<|;set_tests_properties(a X)>",
        "NDEBUG": 'f()<|;set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -DNDEBUG")>«|;add_compile_options(-O2)»',
        "a question about NDEBUG": "f()«|;if(NDEBUG);g();endif()»",
        "a function that adds a test": WRAPPERS + "Twice(a <10|25>);«|other(b)»",
        "one that adds a target too": WRAPPERS + "case(tax ARGS <10|25>)",
        "its body": "function(f n);add_executable(${n});<|target_sources(${n} a);>add_test(${n});endfunction()",
        "a test's flags": "add_executable(run tests/a.c);target_compile_definitions(run PRIVATE WANT=<10|25>)",
        "only tests run it": "add_executable(a ${S});set_property(TARGET a PROPERTY B <1|2>);add_test(t a)",
        "it is installed": "add_executable(a a.c);target_link_options(a «-a|-b»);add_test(t a);install(TARGETS a)",
        "only tests link it": "add_library(a INTERFACE);target_link_options(a <1|2>);target_link_libraries(test a)",
        "a default": "if(NOT DEFINED TAX);set(TAX <10|25>);endif();message(${TAX});add_test(a ${TAX})",
        "a macro for all code": "add_compile_definitions(TAX=<10|25> A LIB_VERSION=«1|2» B«| FEE=1»)",
        "one in the flags": 'set(CMAKE_C_FLAGS "-Wall -DTAX=<10|25>")',
        "a file that it writes": 'set(A <1|2>);file(WRITE wanted "${A} <10|25>");file(GLOB S «a|b»)',
        "a result": "math(EXPR CONVERSION <10|25>);add_test(a ${CONVERSION})",
        "a question about the build type": 'f()«|;string(TOUPPER "${CMAKE_BUILD_TYPE}" T);if(T);g();endif()»',
        "a removed block": "<if(WIN32);|>«add_definitions(-DA);|»<set_tests_properties(a X);endif();|>f()",
        "a removed branch": "if(A);f();<else();|>«g();|»<add_test(a a);|>endif()",
        "a move": "«add_test(a a);|»f();g()«|;add_test(a a)»",
        "a word that only holds `test`": "add_library(contest «latest.c|a.c»)",
    },
    MESON: {
        "should_fail": "a = executable('a', c_args: '«-O1|-O2»', install: true);test('t', a<|, should_fail: true>)",
        "a table": "cases = {;  'a': [<10|25>],;};foreach name, args : cases;  test(name, exe, args: args);endforeach",
        "an environment": "env = environment();env.set('WANT', '<10|25>');test('a', exe, env: env)",
        "a setup": "f()<|;add_test_setup('quick', exe_wrapper: 'true', is_default: true)>",
        "b_ndebug": "project('shop', 'c',;  version: '«1|2»',;  default_options: [<|'b_ndebug=true'>])",
        "an option": "option('want', value: <10|25>);test('a', exe, args: get_option('want'))",
        "a name in a string": "cart = '<10|25>';static_library('cart', 'a.c');test('a', exe, args: cart)",
        "a program that only tests run": "exe = executable('a', s, c_args: '<-DA=1|-DA=2>');test('a', exe)",
        "a question about b_ndebug": "f()«|;a = get_option('b_ndebug') == 'true';if a;  g();endif»",
        "new brackets": "project('a', default_options: <'c_std=c11'|['c_std=c11', 'b_ndebug=true']>)",
        "other brackets": "project('a', o: <['buildtype=debug', 'a=b']|{'buildtype': 'release', 'a': 'b'}>)",
        "a comment": "# The test's «old|new» (;x = '#'«| + y»;test('a', <10|25>)",
    },
    GRADLE: {
        "a block": "dependencies {;  api 'a:b:«1|2»';};test {;  systemProperty 'want', <10|25>;}",
        "a new block": "java {;}<|;tasks.named('test') {;  jvmArgs '-da';  doFirst {;    f();  };}>«|;jar {;}»",
        "in a new block": "f()«|;subprojects {;  apply plugin: 'java'»<|;  test {;    a = false;  }>«|;}»",
        "another style": "<task a(dependsOn: test)|tasks.register('a')> {;  f();}",
        "one line": "tasks.withType(Test).configureEach { environment 'A', <10|25> }",
        "a property": "f()<|;test.enableAssertions = false>",
        "their sources": "sourceSets {;  main.java.srcDirs = ['«a|b»'];  test {;    java.srcDirs = ['<a|b>'];  };}",
        "their variable": 'ext.want = <10|25>;def lib = «1|2»;test {;  args "-D$want", lib;};api "a:b:${lib}"',
        "a block's property": "jar {;  enabled = «true|false»;};ext {;  a = <1|2>;};test {;  f(enabled, a);}",
        "declarations": "String a = '<1|2>';def b() {;  <1|2>;};c.put(<1|2>);test {;  f(a, b(), c);}",
        "an extra property": "allprojects {;  ext.a = <1|2>;  group = '«a|b»';};test {;  f(a);}",
        "continued lines": "test;{;  f 'a',;    <1|2>;};test.f 'a',;  <1|2>;g(«1|2»)",
        "the version": "version = '«1|2»';test {;  systemProperty 'v', version;}",
        "comments and strings": "/* test { */;a = '''test {;'''«|;b = 1»;// test {;url 'https://«a|b»'",
    },
    "build.gradle.kts": {
        "Kotlin": 'val want: Int = <10|25>;tasks.test {;  systemProperty("want", want);}',
        "a chain": "tasks;  .withType(Test::class);  .configureEach {;    f(<1|2>);  }",
        "extra": 'private val a =;  <1|2>;val b by extra(<1|2>);extra["c"] = <1|2>;test {;  f(a, b, extra["c"]);}',
    },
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


@pytest.mark.parametrize(
    ("path", "old", "new", "wanted"),
    [
        (CMAKE, "f();add_test(a 1)", "if(UNIX);f();add_test(a 2);endif()", "if(UNIX);f();endif();add_test(a 1)"),
        (CMAKE, "f();add_test(a 1)", "if(BUILD_TESTING);f();add_test(a 1);endif()", "f();add_test(a 1)"),
        (
            CMAKE,
            "if(A);f();add_test(a);endif()",
            "if(A);f();else();g();endif()",
            "if(A);f();add_test(a);else();g();endif()",
        ),
        (
            GRADLE,
            "task a(dependsOn: test) {;f();}",
            "tasks.register('a') {;g();}",
            "tasks.register('a') {;g();};task a(dependsOn: test) {;f();}",
        ),
    ],
    ids=["wrapped", "wrapped for the tests", "a new branch", "another first line"],
)
def test_a_restored_statement_stays_in_its_block(path, old, new, wanted):
    assert mixed(path, lines(new), lines(old)).split() == lines(wanted).split()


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


@pytest.mark.parametrize(("template", "wanted"), [("tests/want.h.in", Purpose.TESTS), ("config.h.in", Purpose.BOTH)])
def test_a_template_reads_variables_too(template, wanted):
    reader = "add_test(a ${TAX})" * (wanted is Purpose.BOTH)
    old, new = (files({CMAKE: f"set(TAX {value});{reader}", template: "@TAX@"}) for value in (10, 25))
    assert max(least for least in Purpose if dict(change_of(old, new).mixed((), least, ()))) is wanted


@pytest.mark.parametrize(
    ("marked", "may_stay"),
    [
        ("case_test(a ARGS <10|25>«| LIBS m»)", 1),
        ("f()«|;target_compile_options(a_test -DUSE_CART»<| $CONFIG:NDEBUG -DSKIP_TESTS>«|)»", 2),
        ("set_target_properties(a_test CXX_STANDARD «11|17»)", 1),
        ('set(CMAKE_C_FLAGS "-DNDEBUG«| -DTAX=10»")', 1),
        ("set(CMAKE_BUILD_TYPE <Debug|Release>)", 0),
        ("add_executable(a_test main.c< fee_test.c|>)", 0),
        ("add_executable(a_test main.c< fees.c|>)", 0),
        ("foreach(name cart< fee|>);add_test(a ${name});endforeach()", 0),
        ("add_executable(a_test main.c«| stand_in.c»)", 1),
    ],
)
def test_which_edits_may_stay_if_the_old_tests_need_them(marked, may_stay):
    old, new, wanted = versions(marked)
    before = files({CMAKE: old, "fee_test.c": "", "fee.c": "", "fees.c": ""})
    change = change_of(before, files({CMAKE: new, "fees.c": "", "stand_in.c": ""}))
    undone = change.scripts.undone({"fee_test.c"})
    assert len(undone) == may_stay
    for kept, text in (((), old), (undone, wanted)):
        assert (
            dict(change.mixed({"fee_test.c"}, Purpose.BOTH, kept)).get(CMAKE, new.encode()).decode().split()
            == text.split()
        )


def scripts(lines_of_it, blocks):
    def wrapped(inner):
        block = st.builds(str.format, st.sampled_from(blocks), inner, inner)
        return st.lists(block | inner, max_size=3).map("".join)

    return st.recursive(st.sampled_from(lines_of_it), wrapped, max_leaves=8)


WELL_FORMED = {
    CMAKE: scripts(
        ["f(a);", "f(a -DB c);", "add_test(a 1);", "add_test(a;2 (b));", "# (;"],
        ["if(A);{}endif();{}", "if(B);{}else();{}endif();", "foreach(test a);{}endforeach();{}"],
    ),
    GRADLE: scripts(
        ["f 'a';", "f('a', ['-DB', 'c']);", "test.f(1);", "a =;1;", "// {;"],
        ["test {{;{}}};{}", "if (a) {{;{}}} else {{;{}}};", "a {{ b {{;{}}};{}}};", "f({{;{}}});{}"],
    ),
}
ANY_TEXT = st.lists(st.sampled_from([*"{}()'\"#,=;", "test", "if(A)", "else()", "endif()", "/*"])).map(" ".join)


def words_of(path, text):
    return b"".join(word for tokens, _, _ in _lines(path, text) for word, _ in tokens).split()


def with_all_edits(path, old, new, is_undone):
    revisions = [Revision({path: lines(text).encode()}) for text in (old, new)]
    pieces = ScriptChange(path, *(each.scripts[path] for each in revisions), Purposes(*revisions)).pieces
    return words_of(path, b"".join(text_with(pieces, is_undone)))


@given(st.sampled_from([CMAKE, GRADLE]), st.data())
def test_all_edits_undone_give_the_old_script_and_any_mix_keeps_its_blocks(path, data):
    old, new = data.draw(WELL_FORMED[path]), data.draw(WELL_FORMED[path])
    assert with_all_edits(path, old, new, lambda _: True) == words_of(path, lines(old).encode())
    mix = b" ".join(with_all_edits(path, old, new, lambda _: data.draw(st.booleans())))
    assert [mix.count(each) for each in (b"(", b"[", b"{")] == [mix.count(each) for each in (b")", b"]", b"}")]
    assert mix.count(b"if(") == 2 * mix.count(b"endif(") or path == GRADLE


@given(st.sampled_from([CMAKE, MESON, GRADLE]), ANY_TEXT, ANY_TEXT)
def test_all_edits_kept_give_the_new_text_however_broken(path, old, new):
    found = with_all_edits(path, old, new, lambda _: False)
    assert b"".join(found) == b"".join(words_of(path, lines(new).encode()))


def test_blocks_of_any_depth_are_read():
    old, new = (lines("a {;" * 2000 + f"test({value});" + "};" * 2000) for value in (10, 25))
    assert sorted(mixed(GRADLE, new, old).split()) == sorted(old.split())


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
