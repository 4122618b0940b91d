import pytest

from chalkproof.formulas.declarations import declare
from chalkproof.formulas.definitions import define
from chalkproof.formulas.parser import parse
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.statements import split

DECLARATIONS = [
    r"m, n \in \mathbb{N}",
    r"k \in \mathbb{N}",
    r"a, b, s \in \mathbb{R}",
    r"p \in (0, 1)",
    r"r > 0",
    r"x, y, w^*, \hat{y}, \boldsymbol{\theta} \in \mathbb{R}^n",
    r"c \in \mathbb{R}^m",
    r"A \in \mathbb{R}^{m \times n}",
    r"B \in \mathbb{R}^{n \times m}",
    r"S \in \mathbb{R}^{n \times n}",
    r"u^{(i)} \in \mathbb{R}^n, i = 1, \dots, m",
    r"\alpha_i \in \mathbb{R}, i = 1, \dots, m",
    r"g_t \in \mathbb{R}, t \in \mathbb{N}",
    r"f: \mathbb{R} \to \mathbb{R}",
    r"h: \mathbb{R}^n \to \mathbb{R}",
]
DEFINITIONS = [
    (r"\sigma(z)", r"\frac{1}{1 + e^{-z}}"),
    ("q(x)", r"\frac12 \|A x\|^2"),
    ("F(x)", "A x - c"),
    ("G(a, b)", "a^2 b"),
    ("z", "A x + c"),
    ("L", r"\frac12 \|z\|^2"),
    ("K(v)", r"\|v\|^2"),
]


@pytest.fixture(scope="session")
def scope():
    found = Scope()
    for text in DECLARATIONS:
        found = declare(split(text, remarks=False), found)
    for head, body in DEFINITIONS:
        found = define(parse(head), parse(body), found)
    return found
