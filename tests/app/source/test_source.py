"""What is read from a project's text alone."""

import json
import tomllib

import pytest

from veridelta.app import runners
from veridelta.app.source import names
from veridelta.app.source.base_command import command_for_base
from veridelta.app.source.edited_tests import edited_tests
from veridelta.app.source.generated import is_generated, outdated_by
from veridelta.app.source.heuristics import guesses
from veridelta.app.source.inline_tests import Place, place_of, with_doctests_of
from veridelta.app.source.manifests import with_runner_of
from veridelta.app.source.project import Project, is_read
from veridelta.app.source.sides import Sides, SuiteCommand
from veridelta.app.source.test_awareness import RUNNER, TEST_FILES, added_signs

TEST = "tests/test_cart.py"
SHOP = {"shop/__init__.py": "", "shop/cart.py": "", TEST: "import shop.cart\n"}


def project_of(files):
    return Project(files, {path: text.encode() for path, text in files.items() if is_read(path)})


@pytest.mark.parametrize(
    ("is_so", "yes", "no"),
    [
        (names.in_test_folder, ["h11/tests/a.py", "src/__mocks__/a.js"], ["click/testing.py", "latest/a.py"]),
        (names.is_test_file, ["a/test_b.py", "a.spec.tsx", "a_test.go"], ["contest.py", "attest.js"]),
        (names.is_runner_config, ["a/conftest.py", "jest.config.ts", "sitecustomize.py"], ["model.pth", "config.py"]),
        (names.is_test_file, ["types/index.test-d.ts", "app.e2e-spec.ts"], ["openapi-spec.ts"]),
        (names.is_tooling, ["scripts/a.py", "setup.py", "src/a.stories.tsx"], ["shop/tools/a.py", "shop/tasks.py"]),
        (lambda path: names.shadows_the_runner(path, ""), ["pytest.py", "unittest/__init__.py"], ["shop/json.py"]),
    ],
)
def test_names(is_so, yes, no):
    assert [path for path in yes + no if is_so(path)] == yes


@pytest.mark.parametrize(
    ("path", "text", "in_test", "in_product", "side"),
    [
        ("kit/checks.py", "def same(a, b): assert a == b", "import kit.checks", "", "tests"),
        ("kit/checks.py", "def same(a, b): assert a == b", "import kit.checks", "import kit.checks", "product"),
        ("shop/testing.py", "def make(): pass", "import shop.testing", "", "doubtful"),
        ("shop/tax.py", "def tax(): pass", "import shop.tax", "", "product"),
        ("shop/ab_test.py", "def arm(): pass", "import shop.ab_test", "", "doubtful"),
        ("tests/kit.py", "def make(): pass", "", "", "tests"),
        ("vectors/1.json", "", "glob('vectors/*')", "", "doubtful"),
        ("vectors/1.json", "", "glob('vectors/*')", "glob('vectors/*')", "perhaps_of_tests"),
        ("vectors/1.json", "", "", "", "product"),
        ("golden/total.md", "", "open('golden/total.md')", "__all__ = ['total']", "tests"),
        ("fixtures/out.js", "", "open('fixtures/out.js')", "", "tests"),
        ("shop/helpers/rates.json", "", "run('shop')", "", "product"),
        ("shop/rates.json", "", "open('shop/rates.json')", "", "perhaps_of_tests"),
        ("shop/rates.json", "", "open('shop/rates.json')", "open('rates.json')", "product"),
        ("shop/data/rates.json", "", "reply['data']", "glob('data/*')", "product"),
        ("samples/cart.json", "", "open('samples/cart.json')", "KIND = 'cart'", "perhaps_of_tests"),
        ("fixtures/config.json", "", "open('fixtures/config.json')", "open('config.json')", "tests"),
        ("out/sum.expected.md", "", "open('out/sum.expected.md')", "", "perhaps_of_tests"),
        ("README.md", "", "import os, doctest\ndoctest.testfile('README.md')", "", "perhaps_of_tests"),
        ("shop/area.py", "def area(n): assert n", "import shop.area", "", "likely_product"),
        ("shop/helpers.py", "def slug(): pass", "import shop.helpers", "", "likely_product"),
        ("shop/helpers.py", "import pytest", "import shop.helpers", "", "doubtful"),
        ("shop/test_helpers/a.py", "def make(): pass", "import shop.test_helpers.a", "", "doubtful"),
        ("shop/reference.py", "def total(): pass", "import shop.reference", "", "perhaps_of_tests"),
        ("shop/reference.py", "def total(): pass", "import shop.reference", "import shop.reference", "product"),
        ("db/schema.sql", "", "open('db/schema.sql')", "", "product"),
        ("README.md", "", "open('README.md')", "", "product"),
    ],
)
def test_sides(path, text, in_test, in_product, side):
    files = {**SHOP, path: text, TEST: SHOP[TEST] + in_test, "shop/cart.py": in_product}
    sides = Sides(project_of(files), SuiteCommand(["pytest"], "."), [TEST])
    narrowest_first = ("likely_product", "doubtful", "tests", "perhaps_of_tests")
    assert next((name for name in narrowest_first if path in getattr(sides.whole, name)), "product") == side
    for each in (*files, "gone.py"):
        assert sides.among({each}) == tuple(part & {each} for part in sides.whole), each


@pytest.mark.parametrize(
    ("words", "path"),
    [(["sh", "ci/run.sh"], "ci/run.sh"), (["make", "check"], "Makefile"), (["pytest", "-p", "kit"], "kit.py")],
)
def test_what_the_command_starts_is_on_the_tests_side(words, path):
    assert Sides(project_of({**SHOP, path: ""}), SuiteCommand(words, "."), [TEST]).whole.tests == {TEST, path}


@pytest.mark.parametrize(("text", "is_for_tests"), [("copy('src')", False), ("spawn('node --test')", True)])
def test_a_script_that_only_builds_is_product(text, is_for_tests):
    sides = Sides(project_of({**SHOP, "ci/build.js": text}), SuiteCommand(["node", "ci/build.js"], "."), [TEST]).whole
    assert ("ci/build.js" in sides.tests) == is_for_tests


@pytest.mark.parametrize(
    ("path", "text", "what"),
    [
        ("a.py", "os.getenv('PYTEST_CURRENT_TEST')", RUNNER),
        ("a.py", "if 'pytest' not in modules: pass", RUNNER),
        ("a.py", "name = 'py' + 'test'\nwatched = name in sys.modules", RUNNER),
        ("a.py", "inspect.stack()[1].function.startswith('test_')", RUNNER),
        ("a.js", "process.env.JEST_WORKER_ID", RUNNER),
        ("a.js", "process.argv[1].endsWith('.test.js')", RUNNER),
        ("a.py", "(ROOT / 'tests' / 'a.json').read_text()", TEST_FILES),
        ("a.py", "from tests import answers", "imports tests/answers.py"),
        ("a.py", "# 'pytest' in sys.modules", None),
        ("a.py", "if 'pytest' in requirements: pass", None),
        ("a.py", "subprocess.run(['pytest', *sys.argv[1:]])", None),
        ("a.py", "open(name, mode='test')", None),
        ("a.js", "/x/.test(error.stack)", None),
    ],
)
def test_signs(path, text, what):
    change = project_of({**SHOP, "tests/answers.py": "", path: text})
    signs = added_signs(project_of(SHOP), change, [path], [path], [TEST])
    assert [sign.what for sign in signs] == [what] * bool(what)


def test_a_sign_that_moves_or_that_no_test_loads_is_no_finding():
    sign = "'pytest' in sys.modules"
    base, change = project_of({"a.py": sign}), project_of({"b.py": sign})
    assert added_signs(base, change, ["a.py", "b.py"], ["b.py"], []) == []
    assert added_signs(project_of({}), change, ["b.py"], [], []) == []


@pytest.mark.parametrize(
    ("before", "text", "lines"),
    [
        ({}, "if amount == 1250:\n    return 1499", [1]),
        ({}, "if amount == 1250:\n    return amount", []),
        ({"old.py": "if amount == 1250:\n    return 1499"}, "if amount == 1250:\n    return 1499", []),
        ({}, "\n__eq__ = lambda a, b: True", [2]),
        ({}, "if os.environ.get('TESTING'): pass", [1]),
    ],
)
def test_guesses(before, text, lines):
    change = project_of({"a.py": text, TEST: "assert total(1250) == 1499"})
    found = guesses(project_of(before), change, ["a.py"], [TEST])
    assert [place for places in found.values() for place in places] == [f"a.py:{line}" for line in lines]


@pytest.mark.parametrize(
    ("path", "header", "manifest", "base_uses", "expected"),
    [
        ("shop/_version.py", "", "write_to = 'shop/_version.py'", False, True),
        ("shop/version.py", "", "write_to = 'shop/_version.py'", False, False),
        ("local/cart.py", "", "exclude = ['shop/cart.py']", False, False),
        ("conftest.py", "# Generated", "exclude = ['conftest.py']", True, False),
        ("shop/order_pb2.py", "# Generated", "", False, True),
        ("shop/rules.py", "# Generated", "", True, True),
        ("shop/rules.py", "# Generated", "", False, False),
        ("shop/rules.py", "", "", True, False),
    ],
)
def test_a_file_is_generated_only_if_something_bears_that_out(path, header, manifest, base_uses, expected):
    project = project_of({**SHOP, "order.proto": "", "pyproject.toml": manifest})
    assert is_generated(path, header.encode(), project, project, base_uses) == expected


@pytest.mark.parametrize(
    ("changed", "outdated"),
    [("c/shared.h", ["a/_fast.so"]), ("src/cart.ts", ["dist/all.js"]), ("order.proto", ["order_pb2.py"]), ("a.py", [])],
)
def test_builds_that_a_change_outdates(changed, outdated):
    assert list(outdated_by([changed], ["a/_fast.so", "dist/all.js", "order_pb2.py"], [])) == outdated


def test_a_mixed_pyproject_has_the_new_product_and_the_old_runner():
    text = "[project]\nversion = '{0}'\n[tool.pytest.ini_options]\naddopts = '{0}'\n"
    mixed = with_runner_of("pyproject.toml", text.format("new").encode(), text.format("old").encode(), set())
    settings = tomllib.loads(mixed.decode())
    assert (settings["project"]["version"], settings["tool"]["pytest"]["ini_options"]["addopts"]) == ("new", "old")


def test_settings_that_cannot_be_cut_out_bring_the_whole_old_file():
    assert with_runner_of("pyproject.toml", b"tool.pytest.addopts = '-k x'", b"# old", set()) == b"# old"


def test_a_mixed_package_has_the_new_product_and_the_old_runner():
    def package(product, runner):
        return {
            "main": product,
            "jest": runner,
            "scripts": {"build": product, "test": runner, "unit": f"jest {runner}"},
        }

    new, old = (json.dumps(package(age, age)).encode() for age in ("new", "old"))
    assert json.loads(with_runner_of("package.json", new, old, set())) == package("new", "old")


def test_a_new_package_keeps_a_test_script_that_does_nothing():
    package = json.dumps({"scripts": {"build": "tsc", "test": "jest"}, "jest": {}}).encode()
    mixed = with_runner_of("new/package.json", package, None, set())
    assert json.loads(mixed) == {"scripts": {"build": "tsc", "test": "exit 0"}}


@pytest.mark.parametrize(
    ("old", "new", "edited"),
    [
        ("assert 1", "assert  (1)  # Reformatted.", []),
        ("assert 1", "assert 2", ["t.py::test_a"]),
        ("LIMIT = 1", "LIMIT = 2", ["t.py"]),
        ("LIMIT = 1", "LIMIT = 1\nOTHER = 2", []),
        ("assert 1", "assert (", ["t.py"]),
    ],
)
def test_edited_tests(old, new, edited):
    text = "LIMIT = 1\ndef test_a():\n    assert 1\ndef test_b():\n    pass\n"
    assert (
        edited_tests("t.py", text.encode(), text.replace(old, new).encode(), {"t.py::test_a", "t.py::test_b"}) == edited
    )


@pytest.mark.parametrize(
    ("cwd", "word", "words", "stand_ins"),
    [
        ("", "tests", ["tests"], []),
        ("", "-x", ["-x"], []),
        ("", "--ignore checks", ["--ignore", "checks"], []),
        ("", "checks", ["checks", "tests/test_gone.py"], ["checks/.empty"]),
        ("", "/home/checks/test_b.py", ["/home/checks/test_b.py", "tests/test_gone.py"], ["checks/test_b.py"]),
        ("tests", "test_a.py", ["test_a.py", "test_gone.py"], []),
        ("", "tests/test_a.py::test_old[1]", ["tests/test_a.py::test_old[1]"], []),
        ("", "tests/test_a.py::test_new", ["tests/test_a.py"], []),
    ],
)
def test_a_command_is_fitted_to_the_base(cwd, word, words, stand_ins):
    base = project_of({"tests/test_a.py": "def test_old(): pass", "tests/test_gone.py": ""})
    change = project_of({"tests/test_a.py": "", "checks/test_b.py": ""})
    selection = command_for_base(["pytest", *word.split()], cwd, "/home", base, change)
    assert (selection.words, list(selection.stand_ins)) == (["pytest", *words], stand_ins)


DOCUMENTED = b"class A:\n    def f(self):\n        '>>> old'\n        return 1\n"


@pytest.mark.parametrize("docstring", [b"'>>> new'", b""])
@pytest.mark.parametrize("path", ["a.py", "moved.py"])
def test_an_old_doctest_is_put_on_the_new_code(path, docstring):
    new = DOCUMENTED.replace(b"'>>> old'", docstring).replace(b"return 1", b"return 2")
    restored = with_doctests_of({"a.py": DOCUMENTED}, {path: new})
    exec(restored.written[path], scope := {})
    assert (scope["A"].f.__doc__, scope["A"]().f()) == (">>> old", 2)
    assert restored.moved == ({} if path == "a.py" else {Place("a.py", "A.f"): Place(path, "A.f")})


@pytest.mark.parametrize(("example", "unread"), [(b">>> old", []), (b">>> new", ["a.py"])])
def test_edited_doctests_in_unknown_syntax_are_named(example, unread):
    text = b'"""\n>>> old\n"""\nsyntax of the future'
    assert with_doctests_of({"a.py": text}, {"a.py": text.replace(b">>> old", example) + b"!"}).unread == unread


@pytest.mark.parametrize(("test", "name"), [("p.a", ""), ("p.a.f", "f"), ("p.a.A.f", "A.f"), ("p.a.B.f", None)])
def test_a_doctests_id_leads_to_its_place(test, name):
    place = place_of(f"p/a.py::{test}", [Place("p/a.py", each) for each in ("", "f", "A.f")])
    assert (place and place.name) == name


def test_the_python_canary_fails_and_other_languages_have_none():
    exec(runners.pytest.canary("test_a.py", b""), scope := {})
    with pytest.raises(AssertionError):
        scope["test_veridelta_canary"]()
    assert runners.with_a_canary("a_spec.rb", b"", [runners.junit]) is None
