"""Inputs and results as Python that a student can read and paste."""

import ast
import inspect
import textwrap
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from chalkproof.grading.calls import Call
from chalkproof.grading.exercise import Data, Exercise


@cache
def call_of(exercise: Exercise) -> Call:
    """What the sandbox needs to know of an exercise."""
    if exercise.call is None:
        return Call(exercise.name, exercise.parameters, patience=exercise.patience)
    source = _without_annotations(textwrap.dedent(inspect.getsource(exercise.call)))
    _, *parameters = inspect.signature(exercise.call).parameters
    return Call(exercise.name, tuple(parameters), source, exercise.call.__name__, exercise.patience)


def _without_annotations(source: str) -> str:
    """They name types that only the course has."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return ast.unparse(tree)


def literal(value: Any) -> str:
    """Exact, since a rounded input may no longer fail."""
    return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)


def assignments(values: Mapping[str, Any]) -> str:
    return "\n".join(f"{name} = {literal(value)}" for name, value in values.items())


def arguments(call: Call, data: Data) -> str:
    """The inputs that reach the student's function or its callbacks."""
    return assignments({name: data[name] for name in call.parameters})


def reproduction(call: Call, data: Data, changed: str = "") -> str:
    """Lines that repeat a call, to paste below the student's own function."""
    names = ", ".join(call.parameters)
    if call.source:
        call_lines = _inlined(call) or [call.source, f"print({call.caller}({call.name}, {names}))"]
    else:
        call_lines = [f"print({call.name}({names}))"]
    after = [f"print({changed})  # should be as it was"] if changed else []
    return "\n".join(["import numpy as np", arguments(call, data), *call_lines, *after])


def _inlined(call: Call) -> list[str]:
    """The body of `call`, if it is callbacks followed by one `return`."""
    definition = ast.parse(call.source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    *callbacks, last = definition.body[bool(ast.get_docstring(definition)) :]
    simple = all(isinstance(statement, ast.FunctionDef | ast.Assign) for statement in callbacks)
    if not (simple and isinstance(last, ast.Return) and last.value):
        return []
    function = definition.args.args[0].arg
    alias = [f"{function} = {call.name}"] if function != call.name else []
    return [*alias, *map(ast.unparse, callbacks), f"print({ast.unparse(last.value)})"]
