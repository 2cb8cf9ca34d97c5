import json

import pytest
from scipy import stats

from estimation import analyze, links
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from estimation.scenario.examples import COMPARISONS, EXAMPLES
from support.tab import Tab

HOSTILE = "<b>x</b> [a](b) %{y} $1$ =1+1"


def set_exercise(tab, **texts):
    tab.send("exercise:open")
    for key, text in texts.items():
        tab.send(f"exercise.{key.strip('_')}", text)
    tab.send("exercise.posterior")


def test_the_question_is_the_heading_while_its_data_stand():
    tab = Tab(Explore)
    assert "How biased is this coin?Beta(2, 2) prior → Beta(9, 5) posterior" in tab.text()
    assert tab.named("start:lessons")
    tab.type("groups.0.trials", "12")
    assert "What is the probability?" in tab.text()
    assert "coin?" not in tab.text()


@pytest.mark.parametrize(
    ("text", "level"), [("90", 0.9), ("99.9", 0.999), ("90%", 0.9), (".5", 0.5)]
)
def test_a_level_can_be_typed_in_percent(text, level):
    tab = Tab(Explore)
    tab.type("level", text)
    assert links.decode(tab.address["s"]).level == level


def test_a_student_sees_the_teacher_s_words_and_no_posterior_until_a_guess():
    teacher = Tab(Explore)
    set_exercise(
        teacher,
        title="Week 3",
        question=HOSTILE,
        parameter="chance of heads",
        _0="heads",
        _1="flips",
    )
    student = Tab(Explore, teacher.address)
    text = student.text()
    assert f"Week 3{HOSTILE}" in text
    assert "After 7 heads in 10 flips, what do you think the chance of heads is?" in text
    assert student.named("groups.0.successes")[1]["aria-label"] == "Heads"
    assert not student.named("exercise:open")
    student.send("guess:chart", "0.4,1,0.45,1,0.001,0.01", dragging=True)
    for secret in ("0.667", "Beta(9, 5)", '"Posterior"'):
        assert secret not in json.dumps(student.reply["view"], ensure_ascii=False).replace(
            "bdata", ""
        )
    student.send("guess:chart", "0.4,1,0.5,1,0.001,0.01")
    assert student.number_shown("map") == "0.667"
    assert f"With {stats.beta(9, 5).cdf(0.5):.1%} probability, the chance of" in student.text()
    assert student.address == teacher.address
    saved = json.loads(student.download("scenario:save"))
    assert saved["exercise"]["outcomes"] == ["heads", "flips"]
    assert "7 heads in 10 flips" in repr(analyze(saved))


@pytest.mark.parametrize(
    ("page", "key"),
    [*((Explore, key) for key in EXAMPLES), *((Compare, key) for key in COMPARISONS)],
)
def test_any_scenario_can_be_guessed_at(page, key):
    tab = Tab(page)
    tab.send("example", key)
    set_exercise(tab)
    assert not [node for node in tab.elements() if "data-number" in node[1]]
    tab.send("guess", "about half")
    assert "must be a number" in tab.problems[0]
    tab.send("guess", "0.5")
    assert "You guessed 0.5." in tab.text()


def test_a_name_stays_text_on_an_axis():
    tab = Tab(Explore)
    tab.send("exercise:open")
    tab.send("exercise.parameter", "<b>x</b>")
    assert tab.figures[0]["layout"]["xaxis"]["title"]["text"].startswith("&lt;b&gt;x")
