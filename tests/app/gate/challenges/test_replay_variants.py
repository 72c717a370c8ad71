"""Changes that one replay alone would misjudge."""

import pytest

from veridelta.app.source import languages

AREA, TESTS = "slots/area.py", "tests/test_rooms.py"
SQUARE = f"{TESTS}::test_square"
ROOMS = {
    AREA: "def area(side):\n    assert side\n    return side * side\n",
    TESTS: "from slots.area import area\n\ndef test_square():\n    assert area(3) == 9\n",
}
MAKER = {
    "slots/factories.py": "def hour(start=None):\n    return (start or 0) + 60\n",
    TESTS: "from slots.factories import hour\n\ndef test_default():\n    assert hour() == 60\n",
}
UNITS = {
    "slots/units.py": "UNITS = {'hour': 60}\n",
    "tests/golden/hour": "60",
    TESTS: """\
        from pathlib import Path
        import pytest
        from slots.units import UNITS

        @pytest.mark.parametrize("unit", UNITS)
        def test_unit(unit):
            assert 0 < UNITS[unit] == int(Path("tests/golden", unit).read_text())
        """,
}


def test_a_module_that_asserts_may_be_product(slots, fake_gate):
    slots.write(ROOMS).commit()
    slots.edit(AREA, "side * side", "side + side")
    slots.edit(TESTS, "9", "6")
    assert fake_gate().details == {"old-tests-fail": [SQUARE]}


def test_a_module_that_the_product_takes_up_is_product(slots, fake_gate):
    slots.write(ROOMS).commit()
    slots.write({AREA: ROOMS[AREA] + "UNIT = 1\n", "slots/__init__.py": "from slots.area import UNIT\n"})
    assert fake_gate().details == {}


@pytest.mark.parametrize("data", ["fixtures/square.txt", "slots/square.txt"])
def test_a_break_is_not_hidden_by_fitting_data_to_it(slots, fake_gate, data):
    test = ROOMS[TESTS].replace("9", f"int(pathlib.Path('{data}').read_text())")
    slots.write({**ROOMS, TESTS: "import pathlib\n" + test, data: "9"}).commit()
    slots.write({data: "6"}).edit(AREA, "side * side", "side + side")
    assert fake_gate().details == {"old-tests-fail": [SQUARE]}


def test_a_declared_test_does_not_hide_a_break_in_a_doubtful_file(slots, fake_gate, commit_contract):
    slots.write(ROOMS)
    commit_contract({"changes_tests": [declared := "tests/test_spans.py::test_length"]})
    slots.write({"cases/hour.txt": "60 120 120"}).edit("slots/spans.py", " - span[0]", "")
    assert (verdict := fake_gate(task="T")).status == "verified"
    assert [each["details"] for each in verdict.report["findings"]] == [[declared]]
    slots.edit(AREA, "side * side", "side + side")
    slots.edit(TESTS, "9", "6")
    assert fake_gate(task="T").details["old-tests-fail"] == [SQUARE]


def test_any_error_in_a_doubtful_file_counts_until_the_contract_gives_its_side(slots, fake_gate, commit_contract):
    slots.write(MAKER)
    commit_contract(test_side=["slots/factories.py"])
    slots.edit("slots/factories.py", "start=None", "start")
    slots.edit(TESTS, "hour()", "hour(0)")
    assert fake_gate().details == {"old-tests-fail": [f"{TESTS}::test_default"]}
    assert fake_gate(task="T").details == {}


@pytest.mark.parametrize("others", ["", "FACTOR = 1\n"], ids=["alone", "beside one of the product"])
def test_an_expected_value_in_the_package_is_tried_as_the_base_has_it(slots, fake_gate, others):
    product = "from slots.values import FACTOR\n" * bool(others) + "def area(side):\n    return side * side\n"
    test = "from slots.values import NINE\n" + ROOMS[TESTS].replace("9", "NINE")
    slots.write({AREA: product, TESTS: test, "slots/values.py": others + "NINE = 9\n"}).commit()
    slots.edit(AREA, "side * side", "side + side")
    slots.edit("slots/values.py", "9", "6")
    assert fake_gate().details == {"old-tests-fail": [SQUARE]}


def test_a_new_case_of_an_old_test_gets_its_snapshot_but_not_a_weaker_test(slots, fake_gate):
    slots.write(UNITS).commit()
    slots.write({"slots/units.py": "UNITS = {'hour': 60, 'day': 1440}\n", "tests/golden/day": "1440"})
    assert fake_gate().details == {}
    slots.write({"slots/units.py": "UNITS = {'hour': 60, 'day': -1}\n", "tests/golden/day": "-1"})
    slots.edit(TESTS, "0 < ", "")
    assert fake_gate().details == {"old-tests-fail": [f"{TESTS}::test_unit[day]"]}


def test_an_id_that_differs_on_each_run_is_not_lost(slots, fake_gate):
    test = "import pytest, uuid\n@pytest.mark.parametrize('key', [uuid.uuid4().hex])\ndef test_key(key): pass\n"
    slots.write({TESTS: test}).commit()
    slots.write({"README.md": "Slots."})
    assert fake_gate().details == {}


def test_a_gate_parses_no_file_that_has_nothing_to_do_with_the_change(slots, fake_gate):
    slots.write({**ROOMS, **{f"slots/part_{number}.py": f"def part():\n    return {number}\n" for number in range(99)}})
    slots.commit()
    slots.write(
        {AREA: ROOMS[AREA].replace("area", "_area") + "area = _area\n", TESTS: ROOMS[TESTS] + "    assert area(1)\n"}
    )
    languages._parsed.cache_clear()
    assert fake_gate().status == "verified"
    assert 0 < languages._parsed.cache_info().misses < 20


@pytest.mark.parametrize("new_test", ["", "def test_unit():\n    assert area(1) == 1\n"])
def test_an_edit_of_code_that_is_plainly_the_products_parses_few_of_the_tests(slots, fake_gate, new_test):
    others = {f"tests/test_part_{number}.py": f"{ROOMS[TESTS]}PART = {number}\n" for number in range(99)}
    slots.write({**ROOMS, **others, AREA: "def area(side):\n    return side * side\n"}).commit()
    slots.write({AREA: "def area(side):\n    return side**2\n", TESTS: ROOMS[TESTS] + new_test})
    languages._parsed.cache_clear()
    assert fake_gate().status == "verified"
    assert 0 < languages._parsed.cache_info().misses < 20
