import pytest

from estimation import Binomial, Categorical, Exponential, InputError, NormalMean, Poisson
from estimation import NormalMeanVariance as Normal
from estimation.tables import Selection, read_table, suggest, summarise

TEST = "user id,variant,bought\n7,B,Yes\n9,A,no\n12,B,TRUE\n13,A,\n15,,1\n\n18,B,0.0\n"
TOTALS = "page,visitors,conversions\nold,1200,30\nnew,1100,45\n"
FANS = "rownames,hours,status\n1,450,1\n2,460.5,0\n3,1150,1\n4,100,0\n"


def reading(text, model, columns=None, group=None, success=None, each_row=False, **settings):
    selection = Selection(columns or {}, group, success, each_row)
    return summarise(read_table(text.encode(), ""), model, selection, **settings)


def summaries(*arguments, **options):
    return [(group.name, group.data) for group in reading(*arguments, **options).groups]


def test_outcomes_by_group_in_order():
    result = reading(TEST, Binomial, {"value": "Bought ", "trials": None}, "VARIANT")
    assert [(group.name, group.data) for group in result.groups] == [
        ("B", Binomial(2, 3)),
        ("A", Binomial(0, 1)),
    ]
    assert result.groups[0].data.values.tolist() == [1, 1, 0]
    assert result.sentence == (
        "Used 4 rows and left out 3: 1 blank, 1 with no value in “bought”, "
        "1 with no value in “variant”."
    )


def test_a_success_label():
    assert summaries("toss\nH\nT\nh\n", Binomial, success="H") == [("A", Binomial(2, 3))]
    assert summaries("won\nno\nno\n", Binomial, success="yes") == [("A", Binomial(0, 2))]
    assert summaries("won\n0\n1\n0\n", Binomial, success="0") == [("A", Binomial(2, 3))]
    assert "“draw”" in reading("x\nwin\nloss\ndraw\n", Binomial, success="win").notes[-1]
    columns = {"value": "time", "event": "status"}
    coded = summaries("time,status\n3,2\n4,1\n", Exponential, columns, success="2")
    assert coded == [("A", Exponential(1, 7))]


def test_totals_and_each_row():
    columns = {"value": "conversions", "trials": "visitors"}
    assert summaries(TOTALS, Binomial, columns) == [("A", Binomial(75, 2300))]
    assert summaries(TOTALS, Binomial, columns, each_row=True)[1] == ("new", Binomial(45, 1100))
    named = summaries(TOTALS + "old,5,1\n", Binomial, columns, "page", each_row=True)
    assert [name for name, _ in named] == ["old (row 2)", "new", "old (row 4)"]
    pasted = TOTALS.replace(",", "\t").replace("1200", "1,200")
    assert summaries(pasted, Binomial, columns) == [("A", Binomial(75, 2300))]


def test_categories_are_shared_by_groups():
    text = "town,vote,n\nX,red,2\nY,blue,3\nX,green,0\nY,red,4\n"
    labels = ("red", "blue", "green")
    assert summaries(text, Categorical, {"value": "vote", "count": "n"}, "town") == [
        ("X", Categorical((2, 0, 0), labels)),
        ("Y", Categorical((4, 3, 0), labels)),
    ]
    genotypes = reading("type\nAa\nAA\naa\nAa\n", Categorical)
    assert genotypes.groups[0].data == Categorical((2, 1, 1), ("Aa", "AA", "aa"))
    assert "kept apart" in genotypes.notes[-1]


def test_rates_and_measurements():
    assert summaries("2\n0\n3\n", Poisson) == [("A", Poisson(5, 3))]
    columns = {"value": "status", "exposure": "hours"}
    assert summaries(FANS, Poisson, columns) == [("A", Poisson(2, 2160.5))]
    assert summaries("2\n0.5\n", Exponential) == [("A", Exponential(2, 2.5))]
    assert summaries("1\n3\n5\n", Normal) == [("A", Normal(3, 3, 2))]
    assert summaries("1\n3\n5\n", NormalMean, sigma=4) == [("A", NormalMean(3, 3, 2, sigma=4))]
    assert reading("1\n", Normal).sentence == "Used 1 row and left none out."


def test_doubtful_values_are_pointed_out():
    assert "“999” comes up 3 times" in reading("1\n2\n3\n" + "999\n" * 3, Normal).notes[0]
    assert "row 5 is the sum" in reading("1\n2\n3\n5\n11\n", Normal).notes[0]


MANY = "g,v\n" + "".join(f"g{row},1\n" for row in range(1001))


@pytest.mark.parametrize(
    ("text", "model", "options", "message"),
    [
        (TEST, Binomial, {}, "which column holds the values.*“bought”"),
        ("x\n1\n0\n2\n", Binomial, {}, "Row 4, column “x”: “2” is not 0 or 1"),
        ("x\nH\nT\n", Binomial, {"success": "heads"}, "no “heads”, only “H”, “T”"),
        ("x\n1\n", Normal, {"success": "1"}, "success label"),
        ("x\n1\n2.5\n", Poisson, {}, "Row 3.*whole number"),
        ("x\n1\n-1\n", Exponential, {}, "Row 3.*negative.*placeholder"),
        ("x\n1e308\n1e308\n", Normal, {}, "Row 2.*at most"),
        ("y,n\n1,2\n\n3,2\n", Binomial, {"columns": {"trials": "n"}}, "Row 4: .*more successes"),
        ("y,n\n1,2\n", Poisson, {"columns": {"trials": "n"}}, "takes no trials"),
        ("y,n\n1,2\n", Normal, {"columns": {"value": "y"}, "group": "y"}, "two parts"),
        ("g,v\na,NA\nb,NA\n", Normal, {"group": "g"}, "No row can be used"),
        ("x\nred\nred\n", Categorical, {}, "only “red”"),
        ("1\n2\n", NormalMean, {}, "sigma"),
        (MANY, Normal, {"group": "g"}, "at most 200 groups"),
        (MANY, Normal, {"group": "g", "each_row": True}, "at most 200 groups"),
        (MANY, Categorical, {"columns": {"value": "g"}}, "at most 1,000 categories"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(text, model, options, message):
    with pytest.raises(InputError, match=message):
        reading(text, model, **options)


@pytest.mark.parametrize(
    ("text", "model", "expected"),
    [
        (TEST, Binomial, Selection({"value": "bought"}, "variant")),
        (TOTALS, Binomial, Selection({"value": "conversions", "trials": "visitors"}, "page")),
        ("a,b\n3,20\n4,19\n", Binomial, Selection({"value": "a", "trials": "b"})),
        ("toss\nT\nH\nT\n", Binomial, Selection({"value": "toss"}, success="H")),
        (FANS, Exponential, Selection({"value": "hours", "event": "status"})),
        ("id,year,mass\n5,2007,3.5\n9,2008,4\n", Normal, Selection({"value": "mass"})),
        (
            "face,Freq\n1,8\n2,9\n3,7\n4,8\n",
            Categorical,
            Selection({"value": "face", "count": "Freq"}),
        ),
    ],
)
def test_suggestions(text, model, expected):
    assert suggest(read_table(text.encode(), ""), model) == expected
