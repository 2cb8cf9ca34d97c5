"""Files that are easily taken for something else."""

import pytest

from estimation import Binomial, Categorical, Exponential, InputError, Poisson
from estimation.tables import Question, Selection, propose, read_table, summarise


def reading(text, model=None, **columns):
    table = read_table(text.encode())
    return summarise(table, *((model, Selection(columns)) if model else propose(table)))


def data(text, model=None, **columns):
    return {each.name: each.data for each in reading(text, model, **columns).groups}


@pytest.mark.parametrize(
    "text",
    [
        "arm;Besucher;Quote;Käufe\nA;1000;12;120\nB;2000;9;180\n",
        "arm;Besucher;Quote;Käufe\nA;1000;12,0;120\nB;2000;9,0;180\n",
        "arm,visitors,conversion,orders\nA,1000,12,120\nB,2000,9,180\n",
        "Variation ID,Variation Name,orders,users\n7701,A,120,1000\n7705,B,180,2000\n",
        "Row Labels,Count of id,Sum of won\nA,1000,120\nB,2000,180\nGrand Total,3000,300\n",
        "arm,shop,visits,orders\nA,x,400,50\nA,y,600,70\nA Total,,1000,120\n"
        "B,x,2000,180\nB Total,,2000,180\nGrand Total,,3000,300\n",
        "arm,visits,orders\nA,400,50\nA,600,70\nB,2000,180\nYhteensä,3000,300\n",
        '"arm" "visits" "orders"\n"1" "A" 1000 120\n"2" "B" 2000 180\n',
        '"arm"\t"visits"\t"orders"\n"x"\t"A"\t1000\t120\n"y"\t"B"\t2000\t180\n',
    ],
    ids=range(9),
)
def test_one_experiment_however_it_is_exported(text):
    found = {name: (each.successes, each.trials) for name, each in data(text).items()}
    assert found == {"A": (120, 1000), "B": (180, 2000)}


def test_exposures_and_frequencies_are_not_trials():
    assert data("ward,infections,patient days\nA,3,1200\nB,7,1500\n")["B"] == Poisson(7, 1500)
    goals = data("goals,matches\n0,20\n1,35\n2,25\n3,12\n4,5\n")["A"]
    assert (goals.events, goals.exposure) == (141, 97)


@pytest.mark.parametrize(
    ("name", "event", "censored"),
    [("zensiert", 0, 1), ("CNSR", 0, 1), ("censuré", "non", "oui"), ("result", "fail", "pass")],
)
def test_censoring_in_other_words(name, event, censored):
    text = f"hours,{name}\n10,{event}\n20,{censored}\n30,{censored}\n"
    assert data(text) == {"A": Exponential(1, 60)}
    with pytest.raises(Question, match="censored"):
        data(text, Exponential, value="hours")


@pytest.mark.parametrize(
    ("text", "model", "columns", "words"),
    [
        ("t,state\n1,F\n2,S\n", Exponential, {"event": "state"}, "which label"),
        ("t,x\n1,0\n2,2\n3,1\n4,2\n", Exponential, {"event": "x"}, "which label"),
        ("t,censored\n1,\n2,x\n", Exponential, {"value": "t"}, "mark durations"),
        ("weeks\n6\n6+\n7\n", Exponential, {}, "column of censoring"),
        ("call\n00:03:20\n00:01:05\n", Exponential, {}, "is a time"),
        ("n,Won (%)\n1000,12\n2000,9\n", Binomial, {"trials": "n"}, "percentages"),
        ("Day,Users\nMon,5\nTue,6\nPage,Views\n/a,50\n", Poisson, {"value": "2"}, "rows 4-5"),
        ("g,x\na,0\na,5\n" + "a,\n" * 8, Poisson, {"value": "x"}, "blank mean zero"),
    ],
    ids=range(8),
)
def test_doubts_stop_the_reading(text, model, columns, words):
    with pytest.raises(InputError, match=words):
        reading(text, model, **columns)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("days,cens\n10,1\n20,0\n", "Some files mean the opposite"),
        ("time,status\n10,0\n90,2\n3,1\n5,2\n", "mark durations"),
        ("arm,spent\n" + "a,NULL\nb,NULL\na,1.5\nb,2.5\n" * 5, "If it means zero"),
        ("arm,x\na,1.5\nb,2\n\narm,x\na,7\nb,9\n", "leave out rows 5-7"),
    ],
    ids=range(4),
)
def test_lesser_doubts_are_noted(text, words):
    assert words in " ".join(reading(text).notes)


def test_rows_that_only_look_odd_are_used():
    likert = "answer,city\nStrongly disagree,New York\n" + "Agree,Rome\nNeutral,Oslo\n" * 2
    assert reading(likert, Categorical, value="answer").used == 5
    assert reading("brand,sold\nAim,10\nAim Total,14\nZest,12\n", Poisson, value="sold").used == 3


def test_a_first_column_of_numbers_names_the_groups():
    assert list(data("machine,defects,units\n3,5,100\n4,9,120\n8,2,130\n")) == ["3", "4", "8"]


def test_tables_of_labels_alone():
    stacked = "name,plan\nann,Pro\nbob,Basic\ncy,Pro\n\ncity,area\nOslo,N\nRome,S\nBari,S\n"
    assert data(stacked, Categorical, value="plan")["A"] == Categorical((2, 1), ("Pro", "Basic"))
    assert data(stacked, Categorical, value="area")["A"] == Categorical((1, 2), ("N", "S"))
    spaced = "arm,plan\nA,Pro\nA,Basic\nA,Pro\n\nB,Team\nB,Free\nB,Free\n"
    assert reading(spaced, Categorical, value="plan").used == 6
    survey = "Q1,Q2\nFavourite colour,Your region\nRed,N\nBlue,S\nRed,N\nGreen,S\nBlue,N\n"
    assert data(survey, Categorical, value="Q1")["A"].counts == (2, 2, 1)
