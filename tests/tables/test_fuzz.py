"""Random files give the right answer or an InputError."""

import csv
import io
import random
from contextlib import suppress

import pytest

from estimation import InputError
from estimation.models import MODELS
from estimation.tables import Layout, read_table, suggest, summarise

ROUNDS = 300
LABELS = ["a", "New York", "Paris, TX", 'the "best"', "two\nlines", "x;y", "Zürich"]
PIECES = [
    *",,,;\t\n\n\n\r\"  #.-%$", "1", "0", "2.5", "1,200", "1e308", "-1e308", "1e999", "9" * 30,
    "NA", "yes", "n", "Total", "Mean", "a", "é", "값", "\ufeff", "# c", "Note: x", "2019", "2020",
]  # fmt: skip


def written(generator, labels, values):
    """The columns in one of the many ways that a program might save them."""
    separator = generator.choice(",;\t|")
    style = generator.choice(["{:.2f}", "{:,.2f}", "{:.6e}", " {} "])
    marks = generator.choice([{}, str.maketrans(".,", ",.")])
    rows = [
        [label, style.format(value).translate(marks)]
        for label, value in zip(labels, values, strict=True)
    ]
    if generator.random() < 0.3:
        rows.insert(generator.randrange(len(rows)), [])
    above = generator.choice([[], [["Trial, 2024"], []], [["# made; by, hand"]], [["Title", ""]]])
    below = generator.choice([[], [["Source: lab"]], [["Total", "1"]], [["", ""]]])
    output = io.StringIO()
    quoting = generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(output, delimiter=separator, quoting=quoting)
    writer.writerows([*above, ["group", "value"], *rows, *below])
    return output.getvalue().encode(generator.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def test_tables_come_back_as_written():
    generator, refused = random.Random(0), 0
    for _ in range(ROUNDS):
        labels = generator.choices(LABELS, k=generator.randint(2, 8))
        values = [generator.randint(-9000, 9000) / 4 for _ in labels]
        data = written(generator, labels, values)
        try:
            table = read_table(data, "")
            assert (table.labels("group"), table.numbers("value").tolist()) == (labels, values), (
                data
            )
        except InputError:
            refused += 1
    assert refused <= ROUNDS // 100


def test_a_cell_is_its_own_number_or_an_error():
    generator = random.Random(1)
    for _ in range(ROUNDS):
        cell = "".join(generator.choices("0123456789.-+e", k=generator.randint(3, 6)))
        table = read_table(f"g,v\na,0.5\nb,0.5\nc,{cell}\n".encode(), "", Layout(decimal="."))
        try:
            expected = float(cell)
        except ValueError:
            expected = float("inf")
        if abs(expected) < float("inf"):
            assert table.numbers("v")[-1] == expected
        else:
            with pytest.raises(InputError, match="Row 4"):
                table.numbers("v")


def test_nonsense_is_accounted_for_or_refused():
    generator, read = random.Random(2), 0
    for _ in range(ROUNDS):
        data = "".join(generator.choices(PIECES, k=generator.randint(1, 30))).encode()
        data += generator.randbytes(generator.choice([0, 0, 0, 4]))
        layout = Layout(header=generator.choice([None, None, 0, 2]))
        model = generator.choice(list(MODELS.values()))
        with suppress(InputError):
            table = read_table(data, "", layout)
            assert {len(cells) for cells in table.preview(100).values()} == {len(table)}, data
            reading = summarise(table, model, suggest(table, model))
            dropped = sum(reading.left_out.values()) - sum(table.left_out.values())
            assert reading.used + dropped == len(table), data
            read += 1
    assert read > 10
