"""Python code that reproduces a result."""

from pprint import pformat

from estimation.scenario import Scenario

_MOST_VALUES = 500  # beyond this their summaries, which give the same result


def python_code(scenario: Scenario, *, values: bool = True) -> str:
    content = scenario.to_dict(values=values and scenario.values_held <= _MOST_VALUES)
    # pformat writes every name as a string literal, so none can become code.
    literal = pformat(content, width=88, compact=True, sort_dicts=False).replace(
        "\n", "\n" + " " * 11
    )
    return (
        "import estimation\n\n"
        f"scenario = {literal}\n\n"
        "result = estimation.analyze(scenario)\n"
        "print(result)\n"
        "figure = estimation.plot(result)  # figure.show() opens it\n"
    )
