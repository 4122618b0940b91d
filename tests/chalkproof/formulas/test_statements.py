import pytest

from chalkproof.formulas.statements import split
from chalkproof.formulas.syntax import spelling


def outline(text):
    """Each chain, as its sides and the names of its signs."""
    found = []
    for chain in split(text):
        sides = [spelling(side.tree) if side.tree else "?" for side in chain.sides]
        links = (f" {sign.name} {side}" for sign, side in zip(chain.signs, sides[1:], strict=True))
        found.append(sides[0] + "".join(links))
    return found


@pytest.mark.parametrize(
    ("text", "chains"),
    [
        (r"a = b \le c.", ["a eq b le c"]),
        (r"a &= b \\ &\ge c, \\ d &= e", ["a eq b ge c", "d eq e"]),
        (r"a &=& b \\ &=& c", ["a eq b eq c"]),
        (r"\begin{aligned} a &= b \\ &\quad + c \\[2pt] &= d \end{aligned}", ["a eq b+c eq d"]),
        (r"a &= b \\ -c &= d", ["a eq b", "-c eq d"]),
        (r"a &= b \\ &\quad - c", ["a eq b-c"]),
        (r"a &= b + \\ & c", ["a eq b+c"]),
        (r"a &= b \\ &\quad c \\ &= d", ["a eq b c eq d"]),
        (r"&a = b \\ &c \\ &= d", ["a eq b", "c eq d"]),
        (r"a &= b & c &= d", ["a eq b", "c eq d"]),
        (r"a = b, \qquad c = d \quad\text{and}\quad e = f", ["a eq b", "c eq d", "e eq f"]),
        (r"a &= b && \text{(expand)} \\ &= c && \text{by symmetry}", ["a eq b eq c"]),
        (r"a = b \quad -1 < x < 1", ["a eq b", "-1 lt x lt 1"]),
        (r"a = 1,500", ["a eq 1,500"]),
        (r"a = 1,500 + b = c", ["a eq 1,500+b eq c"]),
        (r"a = \foo = c = d", ["a eq ? eq c eq d"]),
        (r"= b", ["? eq b"]),
        (r"a = b \\ \Rightarrow c = d", ["a eq b implies c eq d"]),
        (r"a > 0, b > 0 \implies c > 0", ["a gt 0 and b gt 0 implies c gt 0"]),
        (r"a = 1 \text{ or } a = 2", ["a eq 1 or a eq 2"]),
        (r"α − β ≤ 1", [r"\alpha-\beta le 1"]),
    ],
)
def test_a_display_splits_into_chains(text, chains):
    assert outline(text) == chains


@pytest.mark.parametrize(
    "text",
    [
        r"x_i = 1 \quad \forall i",
        r"x_i = 1, \quad i = 1, \dots, n",
        r"x = 1 \quad \text{for } x > 0",
        r"x = 1 \quad \text{for $x > 0$}",
        r"x = 1 \qquad (x > 0)",
        r"\forall x \in \mathbb{R}: x = 1",
        r"x_t = 1, \; t \ge 1",
    ],
)
def test_a_side_remark_is_a_condition_and_no_step(text):
    (chain,) = split(text)
    assert (len(chain.signs), len(chain.conditions), chain.doubt) == (1, 1, "")


@pytest.mark.parametrize(
    "text",
    [r"a = b \quad \text{for large } n", r"a = b \quad \text{(if it converges)}", r"a^2 = b, \quad a > 0"],
)
def test_a_remark_that_may_restrict_is_a_doubt(text):
    assert split(text)[0].doubt


def test_spans_point_at_the_signs_and_sides():
    text = r"\left( a \right)^2 \overset{!}{=} \mathbf{b}"
    (chain,) = split(text)
    assert [text[slice(*side.span)] for side in chain.sides] == [r"\left( a \right)^2", r"\mathbf{b}"]
    assert chain.signs[0].label == "!"


def test_two_implications_in_a_row_stay_apart():
    chains = split(r"a = 0 \implies b = 0, \quad c = 0 \implies d = 0")
    assert [[sign.name for sign in chain.signs] for chain in chains] == [["implies"], ["implies"]]
