"""A prior written as a call, as on the command line."""

import ast
from typing import Any

from estimation.distributions import FAMILIES, Family, read_prior
from estimation.errors import InputError, quoted
from estimation.fields import Several, fields_of


def read_prior_call(text: str) -> Family:
    """A prior written as a call, such as beta(2, 2) or discrete([0.5, 0.6], weights=[4, 1])."""
    try:
        # Parsed only: nothing in the text is ever run.
        call = _call_as_json(ast.parse(text.strip().replace("−", "-"), mode="eval").body)
    except InputError:
        raise
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(f"{quoted(text)} is not a prior. Write one like beta(2, 2).") from None
    return read_prior(call)


def _call_as_json(node: ast.expr) -> Any:
    if isinstance(node, ast.List | ast.Tuple):
        return [_call_as_json(entry) for entry in node.elts]
    if isinstance(node, ast.Name):
        return {"family": node.id.lower()}
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
        return ast.literal_eval(node)
    name = node.func.id.lower()
    if name not in FAMILIES:
        return {"family": name}
    fields = fields_of(FAMILIES[name])
    values = [_call_as_json(argument) for argument in node.args]
    if len(values) > 1 and [type(field) for field in fields.values()] == [Several]:
        values = [values]  # dirichlet(1, 1, 1)
    named = {str(keyword.arg): _call_as_json(keyword.value) for keyword in node.keywords}
    if len(values) > len(fields) or named.keys() & list(fields)[: len(values)]:
        raise InputError(f"{name} takes {', '.join(fields) or 'nothing'}.")
    return {**dict(zip(fields, values, strict=False)), **named, "family": name}
