from chalkproof.checking.proofs import condensed
from derive.outcome import Line

GIVEN, HALF = Line("given", "x > 0"), Line("expand", "a = c")


def test_a_line_takes_over_one_that_only_restates_it():
    proof = Line("it fits", "a = b", (GIVEN, Line("algebra", "a = b", (HALF,))))
    assert condensed((proof,)) == (Line("it fits; algebra", "a = b", (GIVEN, HALF)),)


def test_the_same_formula_under_a_case_stays():
    proof = (Line("by cases", "a = b", (Line("case", "x = 0"), Line("algebra", "a = b"))),)
    assert condensed(proof) == proof
