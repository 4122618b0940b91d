"""Steps that hold, as lemmas for a later step."""

from chalkproof.formulas.relations import conjunction, membership
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.substitution import Substitution
from chalkproof.notes.model import Step
from derive import build
from derive.latex import latex
from derive.problem import Fact
from derive.terms import MATRIX_PROPERTIES, REALS, SIZES, Apply, At, Bind, Definition, Symbol, Term, Var
from derive.walk import declaration_terms, free_symbols


def earlier_lemma(earlier: Step, step: Step) -> Fact | None:
    """The earlier step, if all that it rested on still holds and it shares a symbol with this one."""
    if len(earlier.reading.goals) != 1 or not step.reading.goals:
        return None
    before, now = earlier.context.scope, step.reading.scope
    if (
        now.history[: len(before.history)] != before.history
        or earlier.reading.scope.history != before.history
    ):
        return None
    given = {fact.statement for fact in step.problems[0].hypotheses}
    if any(
        now.carried(hypothesis.fact.statement, before) not in given
        for hypothesis in earlier.context.hypotheses
    ):
        return None
    statement = now.carried(earlier.reading.statement, before)
    if set(free_symbols(statement)).isdisjoint(free_symbols(step.reading.goals[0], *given)):
        return None
    return Fact(statement, latex(statement))


def cited_lemmas(cited: Step, step: Step, label: str) -> tuple[Fact, ...]:
    """The cited step, from its hypotheses: for the names of this step, and then for all values."""
    if len(cited.reading.goals) != 1:
        return ()
    scopes = (cited.context.scope, cited.reading.scope)
    given = [hypothesis.carried(*scopes).fact.statement for hypothesis in cited.context.hypotheses]
    claim = cited.reading.statement
    statement = build.op("implies", conjunction(given), claim) if given else claim
    transfer = _Transfer(cited.reading.scope, step.reading.scope)
    if not transfer.match(free_symbols(statement)):
        return ()
    statement = transfer.change.term(statement)
    forms = [transfer.closed(statement, by_name) for by_name in (True, False)]
    return tuple(Fact(form, label) for form in dict.fromkeys(forms))


class _Transfer:
    """Finds a meaning here for each symbol of a cited step. Their declarations become conditions."""

    def __init__(self, there: Scope, here: Scope) -> None:
        self.keys = {entry.meaning: key for key, entry in there.entries.items()}
        self.here = here
        self.change = Substitution({})
        self.conditions: list[Term] = []
        self.open: list[tuple[Symbol, Term | None]] = []

    def match(self, symbols: list[Symbol]) -> bool:
        structural = set(free_symbols(*(term for symbol in symbols for term in declaration_terms(symbol))))
        for symbol in symbols:
            wanted = self.change.declaration(symbol)
            entry = self.here.entries.get(self.keys.get(symbol, symbol.name))
            local = entry.meaning if entry else None
            if symbol in structural or symbol.ranges or symbol.arguments or symbol.random:
                if not isinstance(local, Symbol) or not self._adopt(wanted, local):
                    return False
                self.change.values[symbol] = local
            else:
                self.change.values[symbol] = wanted
                self.open.append((wanted, _value(local, wanted)))
        return True

    def _adopt(self, wanted: Symbol, local: Symbol) -> bool:
        """Can the local symbol stand for the wanted one, under conditions that the prover can show?"""
        fixed = ("shape", "ranges", "arguments")
        if (
            any(getattr(wanted, name) != getattr(local, name) for name in fixed)
            or local.random > wanted.random
        ):
            return False
        if local.ranges or local.arguments or local.random:
            constants = [
                (getattr(wanted, name), getattr(local, name)) for name in ("smoothness", "strong_convexity")
            ]
            has_domain = wanted.domain in (local.domain, REALS)
            return (
                has_domain
                and wanted.properties <= local.properties
                and all(a in (None, b) for a, b in constants)
            )
        self.conditions += _demands(wanted, Var(local))
        return wanted.domain != SIZES or local.domain.integer

    def closed(self, statement: Term, by_name: bool) -> Term:
        """With each remaining symbol set to its namesake here, or else bound by a quantifier."""
        demands = list(self.conditions)
        values = {symbol: value for symbol, value in self.open if value and by_name}
        demands += [term for symbol, value in values.items() for term in _demands(symbol, value)]
        term = statement
        for symbol, _ in reversed(self.open):
            term = term if symbol in values else Bind("forall", symbol, term)
        term = build.op("implies", conjunction(demands), term) if demands else term
        plain = {symbol: value.symbol for symbol, value in values.items() if isinstance(value, Var)}
        term = Substitution(plain).term(term)
        for symbol, value in values.items():
            term = term if symbol in plain else At(term, symbol, value)
        return term


def _value(local: Symbol | Definition | None, wanted: Symbol) -> Term | None:
    value: Term | None = None
    if isinstance(local, Symbol) and not (local.ranges or local.arguments or local.random):
        value = Var(local)
    elif isinstance(local, Definition) and not (local.indices or local.parameters):
        value = Apply(local)
    is_constant = value is not None and not any(symbol.random for symbol in free_symbols(value))
    return value if value and is_constant and value.shape == wanted.shape else None


def _demands(wanted: Symbol, value: Term) -> list[Term]:
    has = value.symbol if isinstance(value, Var) else Symbol("")
    properties = [name for name in MATRIX_PROPERTIES if name in wanted.properties - has.properties]
    domain = [] if has.domain == wanted.domain else membership(value, wanted.domain)
    return domain + [build.op(name, value) for name in properties]
