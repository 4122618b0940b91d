"""Any text gives a term or a reason."""

import random

import pytest

from chalkproof.formulas.reading import read_link, read_term
from chalkproof.formulas.statements import split

PIECES = [
    r"a",
    r"b",
    r"x",
    r"y",
    r"A",
    r"S",
    r"c",
    r"k",
    r"n",
    r"i",
    r"j",
    r"t",
    r"0",
    r"1",
    r"2",
    r".5",
    r"f",
    r"h",
    r"q",
    r"z",
    r"L",
    r"G",
    r"\sigma",
    r"\alpha",
    r"u",
    r"g",
    r"I",
    r"e",
    r"d",
    r"T",
    r"E",
    r"p",
    r"\mathbf{1}",
    r"\mathbf{v}",
    r"\infty",
    r"+",
    r"-",
    r"=",
    r"=",
    r"<",
    r"\le",
    r"\in",
    r"\implies",
    r",",
    r";",
    r":",
    r".",
    r"(",
    r")",
    r"(",
    r")",
    r"[",
    r"]",
    r"\{",
    r"\}",
    r"{",
    r"}",
    r"|",
    r"\|",
    r"\langle",
    r"\rangle",
    r"_",
    r"^",
    r"'",
    r"!",
    r"/",
    r"&",
    r"\\",
    r"\quad",
    r"*",
    r"\cdot",
    r"\odot",
    r"_i",
    r"_j",
    r"_{ij}",
    r"_{i=1}",
    r"^n",
    r"^T",
    r"^2",
    r"^{-1}",
    r"^{(i)}",
    r"(x)",
    r"(a)",
    r"(a,b)",
    r"\frac",
    r"\frac{d}{da}",
    r"\frac{\partial}{\partial\,x}",
    r"\sqrt",
    r"\binom",
    r"\sum",
    r"\prod",
    r"\int",
    r"\lim",
    r"\max",
    r"\min",
    r"\arg",
    r"\nabla",
    r"\nabla_x",
    r"\partial",
    r"\log",
    r"\exp",
    r"\det",
    r"\dots",
    r"\to",
    r"\mid",
    r"\left",
    r"\right",
    r"\hat",
    r"\mathbb{E}",
    r"\mathbb{R}",
    r"\operatorname{tr}",
    r"\operatorname{Var}",
    r"\text{if}",
    r"\text{",
    r"\forall",
    r"\begin{cases}",
    r"\end{cases}",
    r"\begin{pmatrix}",
    r"\end{pmatrix}",
    r"\underbrace",
    r"\overset",
    r"\over",
    r"da",
    r"\Delta",
    r"\tanh",
]


def fuzzed(seed):
    chance = random.Random(seed)
    left, right = (" ".join(chance.choices(PIECES, k=chance.randint(1, 6))) for _ in range(2))
    return f"{left} = {right}" if seed % 2 else f"{left} = a"


@pytest.mark.parametrize("infer", [False, True])
def test_random_text_is_read_or_refused(scope, infer):
    for text in map(fuzzed, range(3000)):
        for chain in split(text):
            for position in range(len(chain.signs)):
                reading = read_link(chain, position, scope, infer)
                assert bool(reading.goals) != bool(reading.error or not reading.asserts), text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("(" * 50_000 + "a" + ")" * 50_000, "longer than"),
        ("(" * 500 + "a" + ")" * 500, "nested"),
        ("{" * 500 + "a" + "}" * 500, "nested"),
        (r"\hat" * 500 + " a", "nested"),
        ("-" * 500 + "a", "nested"),
        ("a" + "^2" * 500, "scripts"),
        ("a " * 500, "factors"),
        (r"\log " * 90 + "a", "nested"),
        ("9" * 5000, "digits"),
        ("[" * 30 + "x_j x" + "]_j x" * 30, "attempts"),
    ],
    ids=range(10),
)
def test_input_past_a_limit_is_refused(text, reason, scope):
    assert reason in read_term(text, scope).error.message


def test_a_tower_of_powers_is_read_without_being_computed(scope):
    assert read_term(r"9^{9^{9^9}} + 1 + 2 + \dots + 9^{9^{9^9}}", scope).error
    assert read_term("9^{9^{9^9}}", scope).goals
