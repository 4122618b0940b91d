"""Facts that no formula states: those given in words, and those that the use of a name implies."""

from itertools import combinations

from chalkproof.formulas.inference import is_integer
from chalkproof.formulas.reading import Reading, read_term, read_with
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.templates import stated
from chalkproof.notes.adjectives import OF_EACH, OF_PAIRS
from chalkproof.notes.members import for_all
from chalkproof.notes.model import guessed_in
from chalkproof.prose.knowledge import Known
from chalkproof.prose.typing_names import without_bound
from derive import build
from derive.build import op
from derive.latex import latex
from derive.problem import Fact
from derive.terms import MATRIX_PROPERTIES, NATURALS, ONE, SCALAR, ZERO, Bind, Op, Symbol, Term, Var
from derive.walk import free_symbols, subterms


def worded_facts(scope: Scope, known: list[Known]) -> tuple[Scope, list[Fact]]:
    """What adjectives say beyond the type of a symbol. "Independent" holds among one paragraph's names."""
    statements: list[Term] = []
    groups: dict[tuple[str, int], list[Term]] = {}
    for old in known:
        if old.word not in (*OF_EACH, *OF_PAIRS, *MATRIX_PROPERTIES, "independent", "sums_to_one"):
            continue
        reading = read_term(old.tree, scope, infer=True)
        if len(reading.goals) != 1:
            continue
        scope, term = without_bound(reading), reading.goals[0]
        groups.setdefault((old.word, old.passage.paragraph), []).append(term)
        if old.word == "sums_to_one":
            statements += _total_is_one(term, reading.bound)
        statements += [for_all(each, reading.bound) for each in _of_one(old.word, term)]
    for (word, _), terms in groups.items():
        statements += _of_several(word, terms)
    return scope, [Fact(statement, latex(statement)) for statement in statements]


def _of_one(word: str, term: Term) -> list[Term]:
    is_square = term.shape.rows == term.shape.columns != ONE
    if word in MATRIX_PROPERTIES and is_square:
        return [] if isinstance(term, Var) and word in term.symbol.properties else [op(word, term)]
    return _stated(OF_EACH[word][1], term) if word in OF_EACH else []


def _stated(formula: str, *values: Term) -> list[Term]:
    """Words that do not fit the shapes say nothing."""
    return list(read_with(lambda state: stated(state, formula, *values), (), (), Scope()).goals)


def _total_is_one(term: Term, bound: tuple[Symbol, ...]) -> list[Term]:
    if term.shape == SCALAR and len(bound) == 1 and (domain := bound[0].domain).high is not None:
        return [op("eq", Bind("sum", bound[0], term, domain.low, domain.high), ONE)]
    is_vector = term.shape != SCALAR and term.shape.columns == ONE and not bound
    return [op("eq", op("dot", term, build.filled(ONE, term.shape)), ONE)] if is_vector else []


def _of_several(word: str, terms: list[Term]) -> list[Term]:
    names = [term for term in terms if isinstance(term, Var)]
    if word == "independent":
        random = [Var(name.symbol) for name in names if name.symbol.random]
        return [op("independent", *random)] if len(random) > 1 or random and random[0].symbol.ranges else []
    pairs = combinations([name for name in names if not name.indices and name.shape.columns == ONE], 2)
    return [fact for pair in pairs if word in OF_PAIRS for fact in _stated(OF_PAIRS[word], *pair)]


def bounds_on_integers(scope: Scope, known: list[Known]) -> list[Fact]:
    """A size keeps its declaration, so `n > 1` is a fact about it."""
    bounds = [old for old in known if old.kind == "bound" and is_integer(scope.entries.get(old.key))]
    readings = [read_term(old.tree, scope) for old in bounds]
    return [Fact(each.statement, latex(each.statement)) for each in readings if len(each.goals) == 1]


def facts_from_use(reading: Reading) -> list[Fact]:
    """Who divides by a name that has no type, its norm or a count of terms means one that is not zero."""
    quotients = (term for term in subterms(*reading.goals) if isinstance(term, Op) and term.name == "div")
    free = set(free_symbols(*reading.goals))
    names = dict.fromkeys(name for quotient in quotients for name in _factors(quotient.args[1]))
    sums = [term for term in subterms(*reading.goals) if isinstance(term, Bind) and term.kind == "sum"]
    counts = free_symbols(*(term.high for term in sums if term.low == ONE and term.high is not None))
    untyped = {
        each for each in guessed_in(reading.scope) if each.domain.low is None or each.domain == NATURALS
    }
    open_names = [name for name in names if name.symbol in free & untyped.union(counts)]
    return [Fact(_is_nonzero(name), latex(_is_nonzero(name))) for name in open_names]


def _is_nonzero(term: Term) -> Term:
    return op("ne", term, ZERO) if term.shape == SCALAR else op("gt", op("dot", term, term), ZERO)


def _factors(term: Term) -> list[Var]:
    match term:
        case Var(_, (), ()) if term.shape == SCALAR:
            return [term]
        case Op("norm", (Var(_, (), ()) as vector,)):
            return [vector]
        case Op("mul", args):
            return [name for arg in args for name in _factors(arg)]
        case Op("pow", (base, _)):
            return _factors(base)
    return []
