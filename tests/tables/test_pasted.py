import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estimation import Beta, Dirichlet, Discrete, Gamma, InputError, Jeffreys, Mixture, Normal
from estimation.distributions.notation import read_prior_call
from estimation.fields import fields_of
from estimation.models import Poisson
from estimation.models.base import COUNT, MEASUREMENT, OUTCOME
from estimation.tables import read_table
from estimation.tables.pasted import (
    read_labels,
    read_number,
    read_numbers,
    read_observed_labels,
    write_labels,
)
from support.server import ROOT


@pytest.mark.parametrize("text", ["0.25", ".25", "0,25", "25%", "25 %", "1/4", "2.5e-1", " +0.25 "])
def test_spellings_of_one_number(text):
    assert read_number(text, MEASUREMENT) == 0.25


@pytest.mark.parametrize("text", ["", "abc", "1/0", "nan", "inf", "1e999", "1.2.3", "1,500", "1_0"])
def test_what_is_not_one_number_is_refused(text):
    with pytest.raises(InputError):
        read_number(text, MEASUREMENT)


def test_a_comma_in_a_count_parts_thousands():
    assert read_number("16,500", COUNT) == 16500


@pytest.mark.parametrize(
    "text",
    [
        *["HTTHH", "h t t h h", "H,T,T,H,H", "HTT HH", "10011", "1 0 0 1 1", "[1, 0, 0, 1, 1]"],
        *["TRUE\r\nFALSE\r\nFALSE\r\nTRUE\r\nTRUE\r\n", "T F F T T", "Yes; no; NO; yes; yes"],
        *["bought\n1\n0\n\n0\n1\n1", "heads tails tails heads heads"],
    ],
)
def test_outcomes_as_they_come(text):
    assert read_numbers(text, OUTCOME).values == [1, 0, 0, 1, 1]


def test_a_run_of_tails_is_a_coin():
    assert read_numbers("TTT", OUTCOME).values == [0, 0, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1 0 2", "“2”"), ("H T 1", "mix"), ("T\nT", "tails or true"), ("2\n1\n0", "“2”")],
)
def test_outcomes_that_cannot_be_told(text, cause):
    with pytest.raises(InputError, match=cause):
        read_numbers(text, OUTCOME)


@pytest.mark.parametrize(
    "text",
    [
        *["1.5, 2.25, -3", "1.5,2.25,-3", "1.5 2.25 −3", "1,5; 2,25; -3", "1,5\n2,25\n-3"],
        *["length (mm)\n1.5\n\n2.25\n-3\n", "1.5\t2.25\t-3", "[1.5, 2.25, -3]", "1.5,2.25\n-3"],
    ],
)
def test_measurements_as_they_come(text):
    assert read_numbers(text, MEASUREMENT).values == [1.5, 2.25, -3]


def test_counts_with_commas():
    assert read_numbers("1,200\n950", COUNT).values == [1200, 950]
    assert read_numbers("2,0,3", COUNT).values == [2, 0, 3]


def test_a_wrapped_list_is_not_decimals_and_decimals_are_remarked_on():
    assert read_numbers("1,2,\n3,4", MEASUREMENT) == ([1, 2, 3, 4], "")
    assert "decimal marks" in read_numbers("1,2\n3,4", MEASUREMENT).remark


@pytest.mark.parametrize(
    ("text", "field", "cause"),
    [
        ("1,5", MEASUREMENT, "one number or a list"),
        ("1,200\n950", MEASUREMENT, "1200 or 1.200"),
        ("1\n2\nthree\n4", MEASUREMENT, "Entry 3.*three"),
        ("1 2.5", COUNT, "Entry 2.*whole"),
        ("1,5\n2,5", COUNT, "Entry 1.*whole"),
        ("1\t2\n3\t4", MEASUREMENT, "several columns"),
        ("1 " * 1_000_001, COUNT, "2 million"),
    ],
    ids=range(7),
)
def test_lists_that_cannot_be_told(text, field, cause):
    with pytest.raises(InputError, match=cause):
        read_numbers(text, field)


@pytest.mark.parametrize("text", ["1, 3, 6", "1 3 6", "136", "roll\n1\n3\n6", "1;3;6"])
def test_die_rolls(text):
    assert read_labels(text, list("123456"))[0] == ["1", "3", "6"]


def test_labels_take_the_known_spelling_and_may_hold_spaces():
    assert read_labels("new york\nOslo\nNEW YORK", ["New York"])[0] == [
        "New York",
        "Oslo",
        "New York",
    ]


@pytest.mark.parametrize(
    "labels", [["a, b", 'c "d"', "e"], ["a;b", "c d"], ["AA", "Aa", "aa"], ["(a)", "[b]"]]
)
def test_written_labels_read_back(labels):
    assert read_labels(write_labels(labels), labels)[0] == labels


@pytest.mark.parametrize(
    ("text", "prior"),
    [
        ("beta(2, 2)", Beta(2, 2)),
        (" Beta(alpha=2,beta=3.5) ", Beta(2, 3.5)),
        ("gamma(2, rate=1e-3)", Gamma(2, 0.001)),
        ("normal(-2, .5)", Normal(-2, 0.5)),
        ("jeffreys", Jeffreys()),
        ("dirichlet(1, 2, 3)", Dirichlet((1, 2, 3))),
        ("dirichlet([1, 2, 3])", Dirichlet((1, 2, 3))),
        ("discrete([0.5, 0.6], [4, 1])", Discrete((0.5, 0.6), (4, 1))),
        ("mixture([beta(1, 2), beta(3, 4)], [1, 1])", Mixture((Beta(1, 2), Beta(3, 4)), (1, 1))),
    ],
)
def test_priors_as_calls(text, prior):
    assert read_prior_call(text) == prior


@pytest.mark.parametrize(
    "text",
    [
        "",
        "beta(2",
        "beta(2)",
        "beta(1, 2, 3)",
        "beta(0, 1)",
        "cauchy(0, 1)",
        "print(1)",
        "3",
        "(" * 500,
    ],
)
def test_calls_that_are_not_priors(text):
    with pytest.raises(InputError):
        read_prior_call(text)


@pytest.mark.parametrize(
    ("entries", "values"),
    [
        (["1 200", "1 300", "950"], [1200, 1300, 950]),
        (["1\u00a0200,5", "3"], [1200.5, 3]),
        (["NA", "1.5", "-", "?", "2"], [1.5, 2]),
        (["$1,200.50", "$3"], [1200.5, 3]),
        (["12%", "15 %"], [12, 15]),
        (["1.234,5", "1'000", "−2"], [1234.5, 1000, -2]),
    ],
)
def test_a_pasted_column_reads_as_it_does_in_a_file(entries, values):
    text = "\n".join(entries)
    assert read_numbers(text, MEASUREMENT).values == values
    for heading in ("", "x\n"):
        numbers = read_table((heading + text).encode()).numbers("1").tolist()
        assert [number for number in numbers if number == number] == values


def test_what_was_made_of_a_list_is_said():
    assert read_numbers("1 200\n1 300", COUNT) == ([1200, 1300], "“1 200” was read as 1200.")
    assert read_numbers("1, NA, 0", OUTCOME) == ([1, 0], "Left out 1 missing value.")
    assert read_numbers("98 102 105", MEASUREMENT).values == [98, 102, 105]
    with pytest.raises(InputError, match="one number or a list"):
        read_numbers("100 200\n300 400", MEASUREMENT)


def test_an_exposure_is_read_as_the_page_prints_it():
    assert read_number("12,500", fields_of(Poisson)["exposure"]) == 12500


@pytest.mark.parametrize("text", ["1 3 6\n2 2", "136\n22", "roll\n1 3 6\n2 2", "1, 3, 6\n2, 2"])
def test_die_rolls_on_two_lines(text):
    assert read_labels(text, list("123456"))[0] == list("13622")


def test_missing_labels_are_left_out_as_in_a_file():
    assert read_observed_labels("1, NA, 6", "123456") == (["1", "6"], "Left out 1 missing value.")
    assert read_observed_labels("EU, NA", ()) == (["EU", "NA"], "")


def test_reading_a_box_needs_no_arrow():
    check = "import sys, estimation.tables.pasted; sys.exit('pyarrow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


PIECES = [
    *"0123456789,.;-+e%/ \t\n\"'()[]=HT−",
    "beta(",
    "mixture(",
    "yes",
    "\r\n",
    "\0",
    "²",
    "9" * 400,
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_read_within_bounds_or_refused(text):
    for field in (OUTCOME, COUNT, MEASUREMENT):
        try:
            values = read_numbers(text, field).values
        except InputError:
            continue
        assert all(field.low <= value <= field.high for value in values)
    for read in (read_labels, read_prior_call):
        try:
            read(text)
        except InputError:
            continue
