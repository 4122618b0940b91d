"""Cover's count, for students to write."""

from math import comb

from hypothesis import strategies as st

from chalkproof import Exercise, Notes, integer

notes = Notes(__file__)
SMALL = [(P, N) for P in range(1, 6) for N in range(1, 5)]
EDGES = [(1, 200), (199, 30), (56, 30), (64, 64), (66, 40), *((200, N) for N in (1, 100, 180, 199, 200))]

cover_count = Exercise(
    "cover_count(P, N)",
    contract="""Return Cover's C(P, N) as an exact integer, for P and N from 1 to 200: how many labellings
    of P points in general position in R^N a plane through the origin separates.""",
    inputs=[
        st.fixed_dictionaries({"P": st.integers(1, most), "N": st.integers(1, most // 2)})
        for most in (24, 200)
    ],
    cases=8,
    examples=[{"P": P, "N": N} for P, N in SMALL + EDGES],
    returns={"count": integer},
    reference="numeric:cover_count",
)


@cover_count.fact
def claimed(P: int, N: int) -> int:
    return notes["cover-formula"].formula().right.exact(P=P, N=N)


@cover_count.property("cover-formula", weight=2)
def equals_the_formula(claimed: int, count: int) -> None:
    """C(P, N) is twice the sum of binom(P - 1, i) for i from 0 to N - 1."""
    assert count == claimed, f"the count is {count}, but the claim gives {claimed}"


@cover_count.property("cover-small")
def few_points_take_any_labels(P: int, N: int, count: int) -> None:
    """For P <= N all 2^P labellings are separable."""
    if P <= N:
        equals_the_formula(notes["cover-small"].formula().right.exact(P=P), count)


@cover_count.property("cover-half")
def half_at_capacity(P: int, N: int, count: int) -> None:
    """At P = 2N exactly half of the labellings are separable."""
    if P == 2 * N:
        equals_the_formula(notes["cover-half"].formula().right.exact(N=N), count)


@cover_count.misconception
def floats(claimed: int, count: int) -> bool:
    """Only the last digits are wrong, so it passes through floats. Use `math.comb` and `//`."""
    return abs(count - claimed) * 10**9 < claimed


@cover_count.misconception
def wraps_round(claimed: int, count: int) -> bool:
    """NumPy's integers wrap round beyond 2**63. Python's own do not."""
    return (count - claimed) % 2**64 == 0


@cover_count.misconception
def a_term_too_many(P: int, N: int, claimed: int, count: int) -> bool:
    """The sum runs to N, which counts planes with an offset. It should end at N - 1."""
    return count == claimed + 2 * comb(P - 1, N)


@cover_count.misconception
def chooses_from_all_points(P: int, N: int, count: int) -> bool:
    """It uses binom(P, i) for binom(P - 1, i)."""
    return count == claimed(P + 1, N)


@cover_count.misconception
def no_factor_two(claimed: int, count: int) -> bool:
    """The factor 2 is missing: each plane separates a labelling and its opposite."""
    return 2 * count == claimed
