"""Files as tools export them: what is proposed, and what the command line makes of them."""

import gzip
import io
import json
import pickle
import sys
from pathlib import Path

import pandas as pd
import pytest

from estimation import Binomial, Categorical, Exponential, InputError, Poisson
from estimation.cli import main
from estimation.scenario import Scenario
from estimation.tables import Layout, Question, Selection, propose, read_table, summarise
from estimation.tables.provenance import settings_of

EXPORTS = Path(__file__).parents[1] / "data" / "exports"


def content(source):
    return source.encode() if "\n" in source else (EXPORTS / source).read_bytes()


def proposed(source, **layout):
    table = read_table(content(source), layout=Layout(**layout))
    return {each.name: each.data for each in summarise(table, *propose(table)).groups}


@pytest.fixture
def fit(tmp_path, monkeypatch, capsys):
    """Gives the first MLE of each group and the notes, or the message of a refusal."""

    def command(source, options):
        (file := tmp_path / "data").write_bytes(content(source))
        arguments = ["priorlab", "fit", str(file), "--json", "--model", *options.split()]
        monkeypatch.setattr(sys, "argv", arguments)
        try:
            main()
        except SystemExit:
            return capsys.readouterr().err
        result = json.loads(capsys.readouterr().out)
        mles = {group["name"]: group["parameters"][0]["mle"] for group in result["groups"]}
        return mles, " ".join(result["table"]["notes"])

    return command


@pytest.mark.parametrize(
    ("source", "groups"),
    [
        ("percent.csv", {"A": Binomial(120, 1000), "B": Binomial(600, 4000)}),
        ("sorted.csv", {"A": Binomial(25, 250), "B": Binomial(50, 250)}),
        ("defects.csv", {"1": Binomial(31, 1200), "2": Binomial(12, 900), "3": Binomial(40, 1500)}),
        ("censored.csv", {"A": Exponential(3, 100)}),
        ("marks.csv", {"A": Binomial(1, 2), "B": Binomial(2, 3)}),
        ("frequencies.csv", {"A": Binomial(14, 100), "B": Binomial(8, 100)}),
        ("hits.csv", {"P": Binomial(18, 45), "Q": Binomial(7, 45)}),
        ("cp1251.csv", {"тест": Binomial(1, 2), "контроль": Binomial(0, 1)}),
        ("cp1252.csv", {"Ação": Binomial(10, 10), "Controle": Binomial(0, 10)}),
        ("outcomes.csv.gz", {"A": Binomial(2, 3)}),
        (
            "Seite;Käufe;Besucher\nalt;3;90\nneu;9;80\n",
            {"alt": Binomial(3, 90), "neu": Binomial(9, 80)},
        ),
        (
            "arm,ctr,clicks,views\nx,2,4,200\ny,3,9,300\n",
            {"x": Binomial(4, 200), "y": Binomial(9, 300)},
        ),
        ("time,status\n5,2\n7,1\n8,2\n", {"A": Exponential(2, 20)}),
        ("months,state\n5,dead\n7,alive\n8,dead\n", {"A": Exponential(2, 20)}),
        (
            "town,cases,population\nX,3,1500\nY,1,800\n",
            {"X": Poisson(3, 1500), "Y": Poisson(1, 800)},
        ),
        ("deaths,freq\n0,109\n1,65\n2,22\n3,3\n4,1\n", {"A": Poisson(122, 200)}),
        (
            "rownames,n56,Freq\n1,0,18\n2,1,11\n3,2,3\n",
            {"A": Categorical((18, 11, 3), tuple("012"))},
        ),
        ("g,y,n\na,0,20\nb,1,19\n", {"a": Binomial(0, 20), "b": Binomial(1, 19)}),
        ("visitor,pages,signup\n7,3,1\n9,2,0\n8,4,0\n", {"A": Binomial(1, 3)}),
        (
            "Page,Views,Goals\na,90,9\nb,80,4\nc,7,1\n,250,20\n",
            {"a": Binomial(9, 90), "b": Binomial(4, 80), "c": Binomial(1, 7)},
        ),
        ("Id,Done\nNumber,Done\n{a},{b}\n7,yes\n9,no\n", {"A": Binomial(1, 2)}),
        ("treatment,cured\n0,0\n1,1\n0,1\n1,1\n", {"0": Binomial(1, 2), "1": Binomial(2, 2)}),
    ],
)
def test_proposals(source, groups):
    assert proposed(source) == groups


def test_measurements_are_judged_by_the_whole_column():
    means = {name: data.mean for name, data in proposed("order_values.csv").items()}
    assert means == pytest.approx({"A": 118 / 3, "B": 124 / 3})
    late = proposed("id,revenue\n" + "".join(f"{at},0\n" for at in range(999)) + "999,50\n")
    assert (late["A"].name, late["A"].mean) == ("normal", pytest.approx(0.05))
    assert [data.mean for data in proposed("wide.csv").values()] == [2.5, 20]


def test_one_bad_cell_is_named_and_every_answer_leaves_it_out():
    with pytest.raises(Question, match="Row 32, column “converted”: “maybe”") as raised:
        proposed("typo.csv")
    assert "counts as 1" not in raised.value.message
    assert pickle.loads(pickle.dumps(raised.value)).answers == raised.value.answers
    rows = len(content("typo.csv").splitlines()) - 1
    for layout in ({"leave_out": "32"}, {"missing": ("maybe",)}):
        groups = proposed("typo.csv", **layout)
        assert (list(groups), sum(each.trials for each in groups.values())) == (
            ["A", "B"],
            rows - 1,
        )


@pytest.mark.parametrize(
    ("source", "options", "mles"),
    [
        ("survey_two_headers.csv", "categorical --value Plan", {"A": 1 / 3}),
        ("survey_two_headers.csv", "binomial --value Renew", {"A": 2 / 3}),
        ("survey_three_headers.csv", "categorical --value Q1", {"A": 1 / 3}),
        ("survey_three_headers.csv", "binomial --value Q2", {"A": 2 / 3}),
        ("unlabelled_total.csv", "binomial --value Goals --trials Sessions", {"A": 21 / 205}),
        ("stacked.csv", "poisson --value Users", {"A": 6}),
        ("stacked.csv", "poisson --value Views", {"A": 60}),
        ("stacked.csv", "poisson --value 2 --header 7", {"A": 60}),
        ("wide.csv", "normal --value A --value B", {"A": 2.5, "B": 20}),
        (
            "frequencies.csv",
            "binomial --value outcome --count n --group arm",
            {"A": 0.14, "B": 0.08},
        ),
        ("hits.csv", "binomial --value hits --trials 45 --each-row", {"P": 18 / 45, "Q": 7 / 45}),
        ("hits.csv", "binomial --value hits --failures misses", {"A": 25 / 90}),
        ("hits.csv", "poisson --value hits --exposure 2.5", {"A": 5}),
        ("censored.csv", "exponential --value days --censored censored", {"A": 0.03}),
        ("censored.csv", "exponential --value days --all-events", {"A": 0.05}),
        ("marks.csv", "binomial --value outcome --success converted", {"A": 0.6}),
        ("sorted.csv", "binomial --where variant=b", {"A": 0.2}),
        (
            "a,b,x\n1,u,2\n1,v,4\n2,u,oops\n1,w,9\n",
            "normal --value x --where a=1 --where b=u --where b=v",
            {"A": 3},
        ),
        ("x,n\n1.5,3\n5.5,1\n9,0\n", "normal --value x --count n", {"A": 2.5}),
        ("x,n\n2,3000000000\n6,1000000000\n", "exponential --value x --count n", {"A": 1 / 3}),
        ("p,q\nred,blue\nblue,blue\n", "categorical --value p --value q", {"p": 0.5, "q": 0}),
        ("1,4\n2,6\n3,10\n", "binomial --value 1 --trials 2 --separator ,", {"A": 0.3}),
        ("toss\nH\nT\nh\nH\n", "binomial", {"A": 0.75}),
        ("test\n+\n-\n-\n+\n", "binomial --success +", {"A": 0.5}),
        ("x\n6\n\n\n2\n", "normal --blank-is-zero", {"A": 2}),
    ],
)
def test_command_line(fit, source, options, mles):
    assert fit(source, options)[0] == pytest.approx(mles)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("censored.csv", "exponential --value days", "--censored censored"),
        ("t,status\n3,2\n4,1\n", "exponential --value t", "--event status"),
        ("percent.csv", "binomial --value 3 --trials visitors", "percentage"),
        ("start,x\n2024-01-05,7\n2024-02-01,9\n", "exponential --value start", "is a date"),
        ("start,x\n20240105,7\n20240201,9\n", "exponential --value start", "like a date"),
        ("Users\n5\n7\n\nViews\n50\n70\n", "poisson", "--header 5"),
        ("hits.csv", "binomial --value hits --trials 45 --trials 50", "--trials is given twice"),
        ("hits.csv", "binomial --value hits --trials 45 --failures misses", "not for both"),
        ("hits.csv", "binomial --value hits --trials 10", "Row 2"),
        ("hits.csv", "poisson --value hits --where name=R", "only “P”, “Q”"),
        ("hits.csv", "poisson --value hits --where name", "--where device=phone"),
        ("hits.csv", "poisson --value hits --leave-out two", "40-45"),
    ],
)
def test_command_line_asks_or_refuses(fit, source, options, cause):
    assert cause in fit(source, options)


def test_many_blanks_raise_a_question(fit):
    spending = "arm,spent\nA,30\nA,\nA,\nB,20\nB,20\nB,\n"
    options = "normal --value spent --group arm"
    assert "Does a blank mean zero?" in fit(spending, options)
    assert fit(spending, f"{options} --blank-is-zero")[0] == pytest.approx({"A": 10, "B": 40 / 3})
    assert fit(spending, f"{options} --blank-is-missing")[0] == {"A": 30, "B": 20}
    assert "--blank-is-zero" in fit("spent\n6\n\n\n2\n", "normal")[1]
    assert "--blank-is-zero" in fit(spending + "B,0\n", options)[1]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Day,x\n1,5\n2,7\nDay,y\n1,50\n2,70\n", [5, 7], [50, 70]),
        ("Control\nDay,x\n1,5\n2,7\n\nTreated\nDay,x\n1,50\n2,70\n", [5, 7], [50, 70]),
        ("a,x,b\np,5,1\nq,7,3\n\nDay,y\n" + "1,9\n" * 300, [5, 7], [9] * 300),
        ("Page,x,y\n,112,4\na,5,1\nb,107,3\n\n\nDay,z\n1,2\n", [5, 107], [2]),
        ("a,x,b\np,5,1\nq,7,3\n,,\na,y,\n1,9,\n2,8,\n", [5, 7], [9, 8]),
    ],
    ids=range(5),
)
def test_several_tables_are_never_added_together(text, first, second):
    table = read_table(text.encode())
    other = read_table(text.encode(), layout=Layout(header=table.tables[1]))
    assert (table.numbers("2").tolist(), other.numbers("2").tolist()) == (first, second)


def test_rows_keep_their_lines_for_the_model_check():
    table = read_table(b"Title\n\ng,x\na,1\nb,2\n\na,3\n")
    reading = summarise(table, Poisson, Selection(group="g"))
    assert reading.groups[0].data.rows.lines.tolist() == [4, 7]


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", ["£5", "£12.50"]),
        ("cp932", ["対照群", "テスト群"]),
        ("gb18030", ["对照组", "实验组"]),
        ("cp950", ["對照組", "實驗組"]),
        ("cp949", ["대조군", "실험군"]),
        ("cp1250", ["kontrolní skupina", "léčená skupina"]),
    ],
)
def test_encodings_are_found_and_named(encoding, labels):
    table = read_table(("g,x\n" + "".join(f"{each},1\n" for each in labels * 40)).encode(encoding))
    assert table.labels("g")[:2] == labels
    assert "Read the text as" in table.notes[0]


def test_a_long_file_with_only_its_header_in_korean():
    data = ("일시,평균기온,최고기온\n" + "2016-01,3.2,9.5\n" * 20_000).encode("cp949")
    assert read_table(data).columns == ("일시", "평균기온", "최고기온")


@pytest.mark.parametrize(
    ("data", "name", "kind"),
    [
        (b"$FL2@(#) IBM SPSS\0", "a.csv", "SPSS"),
        (b"<stata_dta><header>\0", "a", "Stata"),
        (b"\x89PNG\r\n\x1a\n\0", "a", "PNG image"),
        (gzip.compress(b"X\n\0\0\0\3"), "a", "R data"),
        (b"\1\2\0\0", "a.mat", "MATLAB"),
        (b'[{"a": 1}]', "a", "JSON"),
        (gzip.compress(b"x\n1\n")[:-5], "a", "gzip file is damaged"),
        (b"PAR1\0\0", "a", "Parquet file is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_refused_by_name(data, name, kind):
    with pytest.raises(InputError, match=kind):
        read_table(data, name)


def test_frames_and_parquet():
    frame = pd.DataFrame(
        {
            "arm": pd.Categorical(["é", "b", None]),
            "x": [0.1, None, 1.234],
            "won": [True, False, True],
        }
    )
    frame.to_parquet(file := io.BytesIO())
    for source in (frame, frame.set_index("arm"), file.getvalue()):
        table = read_table(source)
        assert table.labels("arm") == ["é", "b", None]
        assert table.numbers("x")[[0, 2]].tolist() == [0.1, 1.234]
        assert summarise(table, Binomial, Selection({"value": "won"})).groups[0].data == Binomial(
            2, 3
        )


def test_limits_hold_after_unpacking(monkeypatch):
    with pytest.raises(InputError, match="once it is unpacked"):
        read_table(gzip.compress(b"1\n" * 2**20), limit=2**20)
    monkeypatch.setattr("estimation.tables.grid.BROWSER_CELLS", 100)
    for source in (b"1,2,3\n" * 40, pd.DataFrame({"x": range(101)})):
        with pytest.raises(InputError, match="at most 100 cells"):
            read_table(source)


def test_a_scenario_keeps_enough_to_read_its_table_again():
    table = read_table(content("hits.csv"), "hits.csv", Layout(missing=("-1",)))
    reading = summarise(table, Binomial, Selection({"value": "2", "trials": 45}, "NAME"))
    saved = Scenario(reading.groups, Binomial.default_prior, source=reading.source).to_json()
    source = Scenario.from_json(saved).source
    assert (source.file, source.metric, source.group) == ("hits.csv", "hits", "name")
    layout, selection = settings_of(source)
    again = summarise(read_table(content("hits.csv"), "", layout), Binomial, selection)
    assert (layout.missing, again.groups) == (("-1",), reading.groups)
