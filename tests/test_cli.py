import json
import subprocess
import sys
from pathlib import Path

import pytest

from estimation.cli import main
from support.server import ROOT

SLOTS = {
    "model": "binomial",
    "prior": {"family": "beta", "alpha": 2, "beta": 2},
    "groups": [
        {"name": "A", "successes": 3, "trials": 4},
        {"name": "B", "successes": 81, "trials": 121},
    ],
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs `priorlab fit` on a file with this content. Gives the status, output and errors."""

    def command(content, *options, name="data.csv"):
        monkeypatch.chdir(tmp_path)
        Path(name).write_text(content, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["priorlab", "fit", name, *options])
        status = 0
        try:
            main()
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


def test_a_scenario_as_a_table_and_as_json(run):
    _, table, _ = run(json.dumps(SLOTS), name="slots.json")
    assert "0.315 to 0.919" in table
    assert "too early to tell" in table
    _, output, _ = run(
        "\ufeff" + json.dumps(SLOTS), "--json", "--special", "0.5", "0.67", name="slots.json"
    )
    comparison = json.loads(output)["comparison"]
    assert comparison["prob_best"][1] == pytest.approx(0.564664, abs=1e-6)
    assert comparison["prob_special"][1] == pytest.approx(0.998672, abs=1e-6)


@pytest.mark.parametrize(
    ("content", "options", "mles"),
    [
        ("arm,won\na,YES\nb,no\na,no\nb,No\n", "binomial --value won --group arm", [0.5, 0]),
        ("result\nok\nbad\nok\nok\n", "binomial --success bad", [0.25]),
        ("y;n\n1;4\n3;5\n", "binomial --value y --trials n --each-row", [0.25, 0.6]),
        ("face,times\nb,3\na,1\n", "categorical --value face --count times", [0.75]),
        ("calls,hours\n3,2\n6,2.5\n", "poisson --value calls --exposure hours", [2]),
        ("t,failed\n5,true\n15,false\n", "exponential --value t --event failed", [0.05]),
        ("1\n2\n-200\n6\n", "normal_mean --sigma 2 --missing -200", [3]),
        ("v\n1,5\n2,5\n", "normal --decimal ,", [2]),
    ],
)
def test_tables_for_every_model(run, content, options, mles):
    status, output, errors = run(content, "--json", "--model", *options.split())
    assert (status, errors) == (0, "")
    assert [group["parameters"][0]["mle"] for group in json.loads(output)["groups"]] == mles


def test_prior_goal_level_and_margin(run):
    options = (
        "--model binomial --value y --trials n --group g --goal min --level 0.5 --margin 0.5 --json"
    )
    _, output, _ = run("g,y,n\na,0,0\nb,1,1\n", *options.split(), "--prior", "beta(1, 1)")
    result = json.loads(output)
    # A is uniform and B has the density 2x, so P(A < B) = 2/3 and P(B − A > 1/2) = 5/24.
    assert result["groups"][0]["parameters"][0]["equal_tailed"] == pytest.approx([0.25, 0.75])
    assert result["comparison"]["prob_best"] == pytest.approx([2 / 3, 1 / 3])
    assert result["comparison"]["pair"]["difference"]["above"] == pytest.approx(5 / 24)
    assert result["table"]["used"] == 2


def test_groups_too_alike_for_a_learned_prior(run):
    options = "--model poisson --each-row --learn-prior"
    status, output, _ = run("events\n5\n5\n6\n", *options.split())
    assert status == 0
    assert "no prior can be learned" in " ".join(output.split())


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.json", "{", "", "not a scenario"),
        ("a.json", json.dumps(SLOTS | {"colour": 1}), "", "colour"),
        (
            "a.json",
            json.dumps(SLOTS).replace('"successes": 3', '"successes": 5'),
            "",
            "groups.0.successes",
        ),
        ("a.json", json.dumps(SLOTS), "--prior beta(0,1)", "greater than 0"),
        ("a.json", json.dumps(SLOTS), "--special 0.5 2", "at most 1"),
        ("a.json", json.dumps(SLOTS), "--pair A C", "“C”"),
        ("a.json", json.dumps(SLOTS), "--level 150", "at most"),
        ("a.json", json.dumps(SLOTS), "--report a.json", "being read"),
        ("a.json", json.dumps(SLOTS), "--report nowhere/r.html", "nowhere"),
        ("a.csv", "x\n1\n", "", "--model"),
        ("a.csv", "x\n1\n", "--model normal_mean", "--sigma"),
        ("a.csv", "x\n1\n", "--model normal --sigma 1", "does not apply"),
        ("a.csv", "x\n1\n", "--model normal --margin 1", "two or more"),
        ("a.csv", "x\n1\n2\nten\n4\n", "--model normal", "Row 4"),
        ("a.csv", "x\n1\n", "--model cauchy", "cauchy"),
    ],
)
def test_bad_input_is_one_message_and_status_2(run, name, content, options, cause):
    status, output, errors = run(content, *options.split(), name=name)
    assert (status, output) == (2, "")
    assert cause in errors
    assert errors.count("\n") == 1


def test_names_cannot_steer_the_terminal(run):
    scenario = SLOTS | {"groups": [{"name": "\x1b[2Jx", "successes": 1, "trials": 2}]}
    assert "\x1b" not in run(json.dumps(scenario), name="a.json")[1]


def test_a_console_that_lacks_a_character_still_gets_the_result(tmp_path):
    file = tmp_path / "a.json"
    file.write_text(json.dumps(SLOTS))
    command = [sys.executable, "-m", "estimation", "fit", file]
    done = subprocess.run(
        command, cwd=ROOT, env={"PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert done.returncode == 0
    assert b"0.315 to 0.919" in done.stdout


def test_importing_the_library_loads_nothing_heavy():
    check = "import sys, estimation; print(*sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True).split()
    assert not {"streamlit", "plotly", "pandas", "sklearn", "pyarrow", "scipy.stats"} & set(loaded)
