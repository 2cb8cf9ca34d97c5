"""Python code that reproduces a result."""

from pprint import pformat

from estimation.analysis import Analysis, LearnedAnalysis
from estimation.wording import checks
from estimation.wording.sheet import Sheet, shared_notes

MOST_NUMBERS = 20_000  # single values that are written into a script
HOW_TO_RUN = """\
# This script needs Priorlab. Install it from a clone or a git URL, not by name:
#     python -m pip install PATH_OF_THE_CLONE
#     python -m pip install git+URL_OF_THE_REPOSITORY
# Then run it, from any folder:
#     python priorlab_result.py
# After `make run`, the clone has it installed already:
#     PATH_OF_THE_CLONE/.venv/bin/python priorlab_result.py

"""
SHOW = "print(result)\nfigure = estimation.plot(result)  # figure.show() opens it\n"
_FROM_THE_ROWS = """
# The single rows stay private. Their summaries, above, give the same estimates.
"""
_ALSO_FOUND = "# This is what only the rows could show, as it was found when they were at hand:\n"


def assignment(name: str, value: object) -> str:
    # pformat writes every text as a string literal, so none can become code.
    literal = pformat(value, width=96 - len(name), compact=True, sort_dicts=False)
    return f"{name} = " + literal.replace("\n", "\n" + " " * (len(name) + 3)) + "\n"


def leaves_out_rows(analysis: Analysis, *, private: bool) -> bool:
    return analysis.scenario.rows_held > (0 if private else MOST_NUMBERS)


def python_code(analysis: Analysis, *, private: bool = False) -> str:
    """A script that prints the result. `private` rows give way to their summaries."""
    whole = not leaves_out_rows(analysis, private=private)
    learn = ", learn_prior=True" * isinstance(analysis, LearnedAnalysis)
    return (
        f"{HOW_TO_RUN}import estimation\n\n"
        + assignment("scenario", analysis.scenario.to_dict(values=whole, rows=whole))
        + f"\nresult = estimation.analyze(scenario{learn})\n{SHOW}"
        + ("" if whole else _FROM_THE_ROWS + _findings(analysis))
    )


def _findings(analysis: Analysis) -> str:
    notes = [note for sheet in analysis.check_sheets for note in sheet.notes]
    said = [[checks.dispersion(fit.data), checks.capped(fit.data)] for fit in analysis.groups]
    notes += shared_notes(analysis.groups, [list(filter(None, each)) for each in said])
    if analysis.comparison and analysis.comparison.split_warning:
        notes.append(analysis.comparison.split_warning)
    if not notes:
        return ""
    sheet = Sheet("From the single rows", [], [], notes)
    lines = assignment("found", ["", *sheet.to_text().splitlines()])
    return f'{_ALSO_FOUND}{lines}print(*found, sep="\\n")\n'
