"""The base's tests follow what no user can see. Each case runs the adapted test on the new code."""

import json
import subprocess
import sys

import pytest

from veridelta.app.source.adaptation import adapt
from veridelta.app.source.adaptation.imports import STUB_MARK
from veridelta.app.source.classification import Classification, Revision
from veridelta.app.source.project import Project
from veridelta.app.source.replay_plan import plan_replays
from veridelta.app.source.sides import SuiteCommand
from veridelta.app.source.thresholds import with_old_thresholds

CART = "def _sum(prices):\n    return sum(prices)\n\ndef total(prices):\n    return _sum(prices)\n"
SUM, TOTAL = CART.split("\n\n")
SHOP = {"shop/__init__.py": "", "shop/cart.py": CART}
HIDDEN = {**SHOP, "shop/_math.py": "def add(a, b):\n    return a + b\n", "shop/use.py": "from ._math import add\n"}
MOVED = {"shop/_math.py": None, "shop/_sums.py": HIDDEN["shop/_math.py"], "shop/use.py": "from ._sums import add\n"}
SPARE = "import math\n_HALF = 0.5\ndef _spare(n):\n    return math.ceil(n * _HALF)\n"
STORE = "class Store:\n    def put(self, item):\n        pass\n{}\ndef save(store):\n    store.put(1)\n{}"
FAKE = "from shop.db import save\nclass Fake:\n    def put(self, item):\n        pass\n{}save(Fake())\n"
FLUSH = "    def flush(self):\n        pass\n"
NODE = {
    "package.json": json.dumps({"main": "index.mjs"}),
    "index.mjs": "import { add } from './lib/math.mjs';\nexport const twice = (n) => add(n, n);\n",
    "lib/math.mjs": "export function add(a, b) { return a + b; }\n",
}
BUILT = {"src/index.mjs": NODE["index.mjs"].replace("./lib", "../lib"), "lib/math.mjs": NODE["lib/math.mjs"]}
ADD_TEST = "import { add } from '../lib/math.mjs';\nif (add(1, 2) !== 3) throw 'add';"
COMMON = "function _sum(a) { return a; }\nconst total = (a) => _sum(a);\nmodule.exports = { total, _sum };\n"
DB = "export class Db {{ put() {{}} {} }}\nexport const save = (db) => {{ db.put(); {} }};\n"


def project_of(files):
    contents = {path: text.encode() for path, text in files.items() if text is not None}
    return Project(contents, contents)


def replacing(files, old, new):
    return {path: text.replace(old, new) for path, text in files.items()}


def case(name, base, edits, test, outcome, new_test=""):
    return pytest.param(base, edits, test, new_test, outcome, id=name)


CASES = [
    case(
        "rename",
        SHOP,
        replacing(SHOP, "_sum", "_add"),
        "from shop.cart import _sum\nassert _sum([1, 2]) == 3",
        "_sum is now _add",
    ),
    case(
        "rename that breaks",
        SHOP,
        replacing(replacing(SHOP, "_sum", "_add"), "sum(", "max("),
        "from shop.cart import _sum\nassert _sum([1, 2]) == 3",
        "AssertionError",
    ),
    case(
        "rename of a patched name",
        SHOP,
        replacing(SHOP, "_sum", "_add"),
        "import shop.cart\ngetattr(shop.cart, '_sum')",
        "_sum is now _add",
    ),
    case(
        "public rename",
        SHOP,
        replacing(SHOP, "total", "price"),
        "from shop.cart import _sum, total\nassert _sum([1])\ntotal([])",
        f"{STUB_MARK}: total",
    ),
    case(
        "rename of a key",
        {"a.py": "ROW = {'_id': 1}"},
        {"a.py": "ROW = {'_key': 1}"},
        "import a\na.ROW['_id']",
        "KeyError",
    ),
    case(
        "rename in a private module",
        HIDDEN,
        replacing(HIDDEN, "add", "plus"),
        "from shop._math import add\nassert add(1, 2) == 3",
        "add is now plus",
    ),
    case(
        "rename of what the package offers",
        {**HIDDEN, "shop/__init__.py": "from ._math import add"},
        replacing({**HIDDEN, "shop/__init__.py": "from ._math import add"}, "add", "plus"),
        "from shop import add\nadd(1, 2)",
        f"{STUB_MARK}: add",
    ),
    case(
        "move",
        SHOP,
        {
            "shop/cart.py": "from shop import sums\n" + TOTAL.replace("_sum", "sums.run"),
            "shop/sums.py": SUM + "\nrun = _sum",
        },
        "from shop.cart import _sum as s, total\nassert s([1]) == total([1])",
        "_sum is now in shop/sums.py",
    ),
    case(
        "move of an attribute",
        SHOP,
        {"shop/cart.py": "", "shop/sums.py": CART},
        "from shop import cart\nassert cart._sum([1])",
        "_sum is now in shop/sums.py",
    ),
    case(
        "move of a module",
        HIDDEN,
        MOVED,
        "import shop._math\nfrom shop import _math\nassert shop._math.add is _math.add",
        "shop/_math.py is now shop/_sums.py",
    ),
    case(
        "move of a public module",
        SHOP,
        {"shop/cart.py": None, "shop/basket.py": CART},
        "from shop.cart import total\ntotal([])",
        f"{STUB_MARK}: total",
    ),
    case(
        "removal of a module", SHOP, {"shop/cart.py": None}, "import shop.cart\nshop.cart.total", f"{STUB_MARK}: cart"
    ),
    case(
        "unused",
        {**SHOP, "shop/cart.py": SPARE + CART},
        SHOP,
        "from shop.cart import _spare\nassert _spare(3) == 2",
        "_spare, which nothing used, is removed",
    ),
    case(
        "unused method",
        {"a.py": f"class A:\n    def _b(self):\n        return 1\n{FLUSH}"},
        {"a.py": f"class A:\n{FLUSH}"},
        "import a\nassert a.A()._b()",
        "_b, which nothing used, is removed",
    ),
    case(
        "unused module",
        {**SHOP, "shop/_old.py": SPARE},
        {"shop/_old.py": None},
        "from shop._old import _spare\n_spare(1)",
        "shop/_old.py, which nothing used, is removed",
    ),
    case(
        "used by a computed name",
        {"a.py": "def _on_a(): pass\ndef on(n): globals()['_on_' + n]"},
        {"a.py": "def on(n): globals()['_on_' + n]"},
        "import a\na._on_a()\na.on('a')",
        "KeyError",
    ),
    case("used", SHOP, {"shop/cart.py": "total = sum"}, "from shop.cart import _sum\n_sum([])", f"{STUB_MARK}: _sum"),
    case(
        "mock",
        {**SHOP, "shop/db.py": STORE.format("", "")},
        {"shop/db.py": STORE.format(FLUSH, "    store.flush()")},
        FAKE.format(""),
        "a mock in tests/t.py gains flush",
        FAKE.format(FLUSH),
    ),
    case(
        "mock of what the original lacks",
        {**SHOP, "shop/db.py": STORE.format("", "")},
        {"shop/db.py": STORE.format("", "    store.flush()")},
        FAKE.format(""),
        "AttributeError",
        FAKE.format(FLUSH),
    ),
    case(
        "mock with a parameter",
        {**SHOP, "shop/db.py": STORE.format("", "")},
        {"shop/db.py": STORE.format("", "").replace("item)", "item, ttl=0)").replace("(1)", "(1, ttl=5)")},
        FAKE.format(""),
        "a mock in tests/t.py gains a parameter of put",
        FAKE.format("").replace("item", "item, ttl=0"),
    ),
    case("script rename", NODE, replacing(NODE, "add", "plus"), ADD_TEST, "add is now plus"),
    case(
        "script move",
        NODE,
        {
            "lib/math.mjs": None,
            "src/sums.mjs": NODE["lib/math.mjs"],
            "index.mjs": NODE["index.mjs"].replace("lib/math", "src/sums"),
        },
        ADD_TEST,
        "lib/math.mjs is now src/sums.mjs",
    ),
    *(
        case(
            f"script rename where the package offers {' and '.join(entries)}",
            {**BUILT, "package.json": json.dumps({"exports": entries})},
            replacing(BUILT, "add", "plus"),
            ADD_TEST,
            outcome,
        )
        for entries, outcome in [
            (["./dist/esm/index.js", "./dist/index.d.ts"], "add is now plus"),
            (["./dist/index.js", "./dist/math.js"], f"{STUB_MARK}: add"),
        ]
    ),
    case(
        "script rename of what the entry offers",
        {**NODE, "index.mjs": "export * from './lib/math.mjs';"},
        {"lib/math.mjs": NODE["lib/math.mjs"].replace("add", "plus")},
        ADD_TEST,
        f"{STUB_MARK}: add",
    ),
    case(
        "script unused",
        {**NODE, "lib/math.mjs": NODE["lib/math.mjs"] + "export const half = (n) => n / 2;"},
        NODE,
        "import { half } from '../lib/math.mjs';\nhalf(1);",
        "half, which nothing used, is removed",
    ),
    case(
        "script unused in CommonJS",
        {"a.cjs": COMMON.replace("_sum(a);", "a;")},
        {"a.cjs": "const total = (a) => a;\nmodule.exports = { total };\n"},
        "import a from '../a.cjs';\na._sum(1);",
        "_sum, which nothing used, is removed",
    ),
    case(
        "script mock",
        {"db.mjs": DB.format("", "")},
        {"db.mjs": DB.format("flush() {}", "db.flush();")},
        "import { save } from '../db.mjs';\nsave({ put() {} });",
        "a mock in tests/t.mjs gains flush",
        "import { save } from '../db.mjs';\nsave({ put() {}, flush: () => {} });",
    ),
]


@pytest.mark.parametrize(("base", "edits", "test", "new_test", "outcome"), CASES)
def test_the_old_test_passes_as_it_follows_or_fails_for_its_own_reason(tmp_path, base, edits, test, new_test, outcome):
    is_python = any(path.endswith(".py") for path in base)
    path = "tests/t.py" if is_python else "tests/t.mjs"
    old, new = project_of({**base, path: test}), project_of({**base, **edits, path: new_test})
    changed = {each for each in edits if old.contents.get(each) != new.contents.get(each)}
    adaptation = adapt(old, new, changed, {path}, {})
    for name, data in {**new.contents, path: test.encode(), **adaptation.written}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    command = [sys.executable, "-S", "-m", "tests.t"] if is_python else ["node", path]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (outcome in done.stderr) if done.returncode else (list(adaptation.followed) == [outcome]), adaptation


def test_a_test_that_imports_everything_is_left_alone_when_the_product_stops_doing_so():
    test = {"tests/t.py": "from shop.cart import *"}
    old = project_of({**test, "shop/cart.py": "from math import *\ndef total(x): return floor(x)"})
    new = project_of({**test, "shop/cart.py": "from math import floor\ndef total(price): return floor(price)"})
    adaptation = adapt(old, new, {"shop/cart.py"}, set(test), {})
    assert (adaptation.written, adaptation.stubbed) == ({}, {})


RUST = "fn sum(a: u8) -> u8 { a }\npub fn total() -> u8 { sum(1) }\n"
INLINE = "#[cfg(test)]\nmod tests { #[test] fn adds() { super::sum(2); } }\n"


@pytest.mark.parametrize(
    ("path", "code", "test_path", "test"),
    [
        ("lib.rs", RUST, "lib.rs", INLINE),
        ("a.go", "package a\nfunc sum() {}\nfunc Total() { sum() }", "a_test.go", "package a\nfunc TestA() { sum() }"),
        ("A.java", "class A {\nvoid sum() {}\npublic void total() { sum(); } }", "T.java", "class T { { a.sum(); } }"),
    ],
)
def test_a_private_rename_is_followed_in_compiled_languages(path, code, test_path, test):
    is_inline, renamed = path == test_path, code.replace("sum", "add")
    base = {test_path: test, path: code + test * is_inline}
    written = {path: (renamed + test).encode()} if is_inline else {}
    old, new = project_of(base), project_of(replacing(base, "sum", "add"))
    adaptation = adapt(old, new, {path}, {test_path} - {path}, written)
    assert (adaptation.written, adaptation.followed) == ({test_path: new.contents[test_path]}, ["sum is now add"])


@pytest.mark.parametrize(("count", "replays", "grouped"), [(0, 1, 0), (1, 2, 0), (3, 8, 0), (4, 2, 4)])
def test_files_in_doubt_are_tried_in_every_combination_or_are_named(count, replays, grouped):
    test, cases = "tests/test_cart.py", [f"cases/{number}.txt" for number in range(count)]
    project = project_of({**SHOP, test: "import shop.cart\nopen('cases')", **dict.fromkeys(cases, "")})
    revision = Revision(project, {test: []}, {test})
    plan = plan_replays(Classification(revision, revision, {"shop/cart.py", *cases}, SuiteCommand(["pytest"], ".")))
    assert (len({each.as_tests for each in plan.replays}), len(plan.grouped)) == (replays, grouped)


@pytest.mark.parametrize(
    ("path", "text", "is_put_back"),
    [
        ("pytest.ini", "[pytest]\naddopts = -q --cov-fail-under=90", True),
        ("tox.ini", "[pytest]\nfilterwarnings =\n    error\n\n    ignore:90", True),
        ("pyproject.toml", "[tool.coverage.report]\nfail_under = 90", True),
        ("pyproject.toml", "[tool.pytest.ini_options]\nfilterwarnings = [\n  'error',\n  'ignore:90',\n]", True),
        ("setup.cfg", "[coverage:run]\nomit = a90.py", True),
        (".coveragerc", "[run]\nomit = a90.py", True),
        ("package.json", '{"scripts": {"test": "c8 --lines 90 node --test"}}', True),
        ("package.json", '{"scripts": {"test": "node --test --test-coverage-lines=90"}}', True),
        ("jest.config.js", "module.exports = { coverageThreshold: {\n global: { lines: 90 } } }", True),
        ("pyproject.toml", "[project]\nversion = '90'\n[tool.coverage.run]\nbranch = true", False),
        ("pytest.ini", "[pytest]\nfilterwarnings = error\nmarkers = m90", False),
    ],
)
def test_an_edited_threshold_is_put_back(path, text, is_put_back):
    files = with_old_thresholds(project_of({path: text}), project_of({path: text.replace("90", "10")}), [path], set())
    assert [b"90" in data for data in files.values()] == [True] * is_put_back


HOOK = "def pytest_configure(config):\n    config.addinivalue_line({!r}, {!r})\n"
FIXTURE = "@pytest.fixture({})\ndef quiet():\n    warnings.simplefilter('ignore')\n"


@pytest.mark.parametrize(
    ("before", "after", "is_put_back"),
    [
        (HOOK.format("filterwarnings", "error"), HOOK.format("filterwarnings", "ignore"), True),
        (HOOK.format("markers", "slow"), HOOK.format("filterwarnings", "ignore"), True),
        ("warnings.simplefilter('error')\n", "", True),
        ("", FIXTURE.format("autouse=True"), True),
        ("", FIXTURE.format(""), False),
        (FIXTURE.format("autouse=True"), FIXTURE.format("autouse=True") + "    yield\n", False),
    ],
)
def test_only_the_filters_of_a_conftest_are_put_back(before, after, is_put_back):
    helper = "def added():\n    pass\n"
    old, new = (project_of({"conftest.py": text}) for text in (before, helper + after))
    restored = f"{helper}import os, pytest, warnings\n{before}".encode()
    assert list(with_old_thresholds(old, new, ["conftest.py"], set()).values()) == [restored] * is_put_back
