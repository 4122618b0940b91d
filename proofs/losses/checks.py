"""The losses of `numeric`, against the likelihoods of the notes."""

import numpy as np
from hypothesis import strategies as st

import numeric
from chalkproof import Note, assert_close, cross_check
from chalkproof.strategies import matrices, numbers, vectors
from numeric.arrays import Array

EXAMPLES = st.shared(st.integers(1, 5), key="examples")
CLASSES = EXAMPLES.flatmap(lambda count: st.lists(st.integers(0, 11), min_size=count, max_size=count))


@cross_check("gaussian-nll", y=vectors(EXAMPLES), t=vectors(EXAMPLES), beta=numbers(0.25, 2), cases=30)
def squared_error_is_the_notes_error(note: Note, y: Array, t: Array, beta: float) -> None:
    """`squared_error` is $E$, and the identity holds in floating point."""
    assert_close(numeric.squared_error(y, t)[0], note.definition("E")(y=y, t=t))
    note.formula().check(y=y, t=t, beta=beta)


@cross_check("sigmoid-range", a=numbers(-30, 30), cases=30)
def sigmoid_is_the_notes_function(note: Note, a: float) -> None:
    """`sigmoid` is the middle of the chain."""
    assert_close(numeric.sigmoid(a), note.formula().sides[1](a=a))


@cross_check("bernoulli-nll", a=vectors(EXAMPLES), classes=CLASSES, cases=30)
def binary_cross_entropy_is_the_likelihood(note: Note, a: Array, classes: list[int]) -> None:
    """`binary_cross_entropy` of the scores equals both sides, at the sigmoid of those scores."""
    t = np.mod(classes, 2)
    for side in note.formula().sides:
        assert_close(numeric.binary_cross_entropy(a, t)[0], side(y=numeric.sigmoid(a), t=t))


@cross_check("softmax-distribution", y=vectors(), shift=st.sampled_from([0, 1e4, -1e4]), cases=40)
def softmax_is_the_notes_distribution(note: Note, y: Array, shift: float) -> None:
    """`softmax` gives each $p_k$, also after a shift that would overflow the formula."""
    assert_close(numeric.softmax([y + shift]), note.definition("p")(y=y))


@cross_check("multiclass-nll", Y=matrices(EXAMPLES, (1, 4)), classes=CLASSES, cases=40)
def cross_entropy_is_the_likelihood(note: Note, Y: Array, classes: list[int]) -> None:
    """`cross_entropy` equals both forms of the loss, neither is negative, and its gradient is as claimed."""
    T = np.eye(Y.shape[1])[np.mod(classes, Y.shape[1])]
    loss, gradient = numeric.cross_entropy(Y, T)
    likelihood, slope = note.formula(r"\log \prod"), note.formula(r"\partial z_k").right
    assert_close(loss, likelihood.left(y=Y, t=T))
    likelihood.check(y=Y, t=T)
    assert_close(gradient[0], slope(z=Y[0], u=T[0]))
