import pytest

THEOREM = (
    "**Theorem.** The cost is\n$$C(u) = {stated}.$$\n\n**Proof.** {lead}\n$$C(u) = {first} = {last}.$$\n"
)


def theorem(stated, first="(u + a)(u - a) + b", last="u^2 - a^2 + b", lead="By the lemma,"):
    return THEOREM.format(stated=stated, first=first, last=last, lead=lead)


def failing(answer):
    return [(step["line"], step["same_slip_as"]) for step in answer.steps if step["verdict"] == "suspect"]


def test_a_theorem_is_compared_with_the_end_of_its_proof(check):
    answer = check(theorem("u^2 + a^2 + b"))
    assert "notes.md:2:8: error[suspect]: its proof ends in another formula, on line 5" in answer.out
    assert "that has `-` where this has `+`" in answer.out


def test_a_slip_in_the_proof_is_not_blamed_on_the_theorem(check):
    assert failing(check(theorem("u^2 - a^2 + b", last="u^2 + a^2 + b"), "--format", "json")) == [(5, None)]


@pytest.mark.parametrize(
    "text",
    [
        theorem("u^2 - a^2 + b"),
        theorem("b - a^2 + u^2"),
        theorem("u^2 + a^2 + b", lead="In the second case,"),
        theorem("u^2 + a^2 + b") + "Here the middle term vanishes.",
        theorem("u^2 + a^2 + b", lead="Expand. $\\square$\n\nAnother cost is"),
        theorem("u^2 + a^2 + b").replace("**Proof.**", "## Another cost\n"),
    ],
)
def test_a_theorem_that_its_proof_may_bear_out_stands(text, check):
    assert check(text).status == 0


def test_two_misprints_in_a_section_are_two_findings_and_a_copy_is_none(check):
    text = (
        "$$m = \\sum_{i=1}^n x_j$$\n\n$$t = \\frac{a_1 - a_1}{a_2}$$\n\nNext,\n$$u = 2 \\sum_{i=1}^n x_j$$\n"
    )
    found = failing(check(text, "--format", "json"))
    assert [(line, first is None) for line, first in found] == [(1, True), (3, True), (6, False)]
