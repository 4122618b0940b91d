r"""Put a clause such as `X \sim \mathcal{N}(\mu, \sigma^2)` in force."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.laws import LAWS, Distribution
from chalkproof.formulas.lookup import shape_of
from chalkproof.formulas.reading import read_term
from chalkproof.formulas.relations import compared, conjunction
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import Node
from chalkproof.formulas.templates import stated
from chalkproof.notes.assumptions import assume_words
from chalkproof.notes.clauses import Clause, members_of
from chalkproof.notes.draft import Draft
from derive import build
from derive.terms import ONE, REALS, SCALAR, ZERO, Domain, Shape, Symbol, Term
from derive.walk import free_symbols

COIN = Domain(integer=True, values=(Fraction(0), Fraction(1)))


def shape_of_law(draft: Draft, clause: Clause, law: Distribution) -> Shape | None:
    """The shape of a value, or None if no parameter shows it, as with mean 0 and covariance `I`."""
    shapes = []
    for node in law.parameters:
        reading = read_term(node, draft.scope, remarks=clause.remarks)
        if isinstance(reading.error, Undeclared):
            raise reading.error
        if any(symbol.random for symbol in free_symbols(*reading.goals)):
            raise Unreadable("a distribution with a random parameter is not read", node.span)
        draft.move_to(draft.scope.following(reading.scope))  # a name may have become a size
        shapes += [Shape(goal.shape.rows, ONE) for goal in reading.goals if goal != ZERO]
    return next((shape for shape in shapes if shape != SCALAR), SCALAR if len(shapes) > 0 else None)


def assume_law(draft: Draft, clause: Clause, law: Distribution, keys: list[str], shape: Shape | None) -> None:
    for key in keys:
        _make_random(draft, key, law, shape)
    for member, remarks in members_of([clause.node]):
        roots, remarks = [member, *law.parameters], remarks or clause.remarks
        if shape_of(draft.scope.entries[keys[0]].meaning) == SCALAR:  # a covariance matrix may be singular
            draft.suppose(partial(_valid, law, member), roots, remarks)
        draft.suppose(partial(_two_moments, law, member), roots, remarks, of_law=True)
    is_sample = keys[1:] or "#" in keys[0]  # which authors take to be independent without saying so
    if is_sample and not (clause.described and "independent" in clause.described.says):
        draft.weakened = True
    if clause.described:
        assume_words(
            draft, clause, replace(clause.described, says=clause.described.says - {"identical"}), clause.node
        )


def _make_random(draft: Draft, key: str, law: Distribution, shape: Shape | None) -> None:
    entry = draft.scope.entries[key]
    old = entry.meaning
    if not isinstance(old, Symbol) or old.arguments or entry.law:
        raise Unreadable(f"${old.name}$ cannot take a distribution")
    is_new = entry.origin is draft.sentence and old.shape == SCALAR
    shape = shape if is_new and shape else old.shape
    if shape != SCALAR and law.name != "normal" or old.domain not in (REALS, COIN):
        raise Unreadable(f"the distribution does not fit the declaration of ${old.name}$")
    low = ZERO if LAWS[law.name].ends[0] == "0" else None
    domain = COIN if law.name == "bernoulli" else Domain(low=low)
    draft.move_to(draft.scope.amended(old, replace(old, random=True, shape=shape, domain=domain)))
    names = {part.text for node in law.parameters for part in node.walk()} & draft.scope.entries.keys()
    draft.move_to(draft.scope.changing(key, law=law, uses=entry.uses | names))
    draft.amended += [(key, old)] if draft.sentence.keyword == "Assume" else []


def _values(law: Distribution, member: Node, state: State) -> tuple[Term, ...]:
    return state.term(member), *map(state.term, law.parameters)


def _valid(law: Distribution, member: Node, state: State) -> Term:
    return stated(state, LAWS[law.name].valid, *_values(law, member, state))


def _two_moments(law: Distribution, member: Node, state: State) -> Term:
    values, formulas = _values(law, member, state), LAWS[law.name]
    pairs = (("expect", formulas.mean), ("variance", formulas.variance))
    return conjunction(
        [
            compared(state, build.op(name, values[0]), "eq", stated(state, formula, *values), member.span)
            for name, formula in pairs
        ]
    )
