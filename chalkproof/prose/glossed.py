"""Where the reading of a step goes against what the words say of its names, so that no verdict counts."""

from collections import Counter
from collections.abc import Iterator

from chalkproof.formulas import doubts
from chalkproof.formulas.inference import EXPECTATIONS
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import is_group, is_mark, names, scripts
from chalkproof.notes.model import Gloss, Step
from chalkproof.notes.ties import left_in_place
from chalkproof.prose.forms import variable_letters
from chalkproof.prose.names import letters, stem
from derive.build import MOMENTS
from derive.terms import SCALAR, Bind, Derivative, Op, Symbol, Term, Var
from derive.walk import children, free_symbols, subterms


def against_the_words(step: Step) -> str:
    """The reason why the step stays unchecked, or nothing."""
    reasons = (_of_name(gloss, step) if gloss.name else _of_notation(gloss, step) for gloss in step.glosses)
    said = next(filter(None, reasons), "")
    return said or _through_a_recurrence(step) or left_in_place(step.reading.scope, step.reading.goals)


def _through_a_recurrence(step: Step) -> str:
    """After `h_{t+1} = w h_t` for all `t`, nobody takes `h_2` for a constant under a derivative by `w`."""
    rates = [term for term in subterms(*step.reading.goals) if isinstance(term, Derivative)]
    for fact in step.problems[0].hypotheses if rates else ():
        if not isinstance(fact.statement, Bind):
            continue
        members = {term for term in subterms(fact.statement) if isinstance(term, Var) and term.indices}
        counts = Counter(member.symbol for member in members)
        for rate in rates:
            is_parameter = not rate.variable.indices and rate.variable.symbol in free_symbols(fact.statement)
            is_member = (
                counts[rate.variable.symbol] > 1 and isinstance(rate.body, Var) and rate.body != rate.variable
            )
            if (is_parameter or is_member) and any(counts[each] > 1 for each in free_symbols(rate.body)):
                return f"its derivative may be meant along ${fact.label}$"
    return ""


def _of_name(gloss: Gloss, step: Step) -> str:
    if _moves_a_law(gloss, step):
        return f"its distribution ${gloss.name}$ would count as fixed, and the text says that it is not"
    named = [each for each in free_symbols(*step.reading.goals) if stem(each) == gloss.name]
    if not named:
        return ""
    # A `Let` may leave out what a name is worked out from, but it does say what kind of thing it is.
    untyped = [each for each in named if each in step.guessed]
    if gloss.kind == "no_number" and any(not each.arguments and each.shape == SCALAR for each in untyped):
        return f"its ${gloss.name}$ may not be a real number"
    if gloss.kind == "complex" and untyped and _needs_real_numbers(step):
        return f"its ${gloss.name}$ is complex, and only real numbers are read"
    if gloss.kind == "matrix" and _commutes_by_guess(untyped, step):
        return f"its ${gloss.name}$ was taken for a number, and may be a matrix"
    doubted = [] if gloss.kind == "varying" and step.role != "prose" else named
    for term in subterms(*step.reading.goals):
        held = (use for use in _uses(term) if use.symbol in doubted)
        if any(_would_vary(use, term, gloss) for use in held):
            return f"its ${gloss.name}$ would count as a constant, and the text says that it is none"
    return ""


def _moves_a_law(gloss: Gloss, step: Step) -> bool:
    trees = [side.tree for side in step.editable_sides if side.tree] if gloss.sources else []
    scripted = (scripts(node) for tree in trees for node in tree.walk())
    laws = [
        below
        for base, below, _ in scripted
        if EXPECTATIONS.fullmatch(base.text) and gloss.name in names(below)
    ]
    varied = gloss.sources & variable_letters(*trees)
    return any(varied - letters(law) for law in laws)


def _needs_real_numbers(step: Step) -> bool:
    """A rational identity that holds for real numbers holds for complex ones."""
    names = {term.name for term in subterms(*step.reading.goals) if isinstance(term, Op)}
    return not names.isdisjoint(
        ("lt", "le", "gt", "ge", "ne", "implies", "iff", "abs", "norm", "dot", "sqrt", "log")
    )


def _uses(term: Term) -> Iterator[Var]:
    """The names under a derivative, mean, sum, integral or limit."""
    is_operator = isinstance(term, Derivative | Bind) or _is_moment(term)
    return (each for each in subterms(*children(term) * is_operator) if isinstance(each, Var))


def _is_moment(term: Term) -> bool:
    return isinstance(term, Op) and term.name in MOMENTS


def _would_vary(use: Var, operator: Term, gloss: Gloss) -> bool:
    if _is_moment(operator):
        sources = {stem(each) for each in free_symbols(operator) if each.random} & gloss.sources
        is_said = gloss.kind in ("random", "varying") or gloss.kind == "computed" and bool(sources)
        return is_said and not any(each.random for each in free_symbols(use))
    if isinstance(operator, Derivative):
        variable = operator.variable.symbol
        is_said = gloss.kind == "varying" or stem(variable) in gloss.sources
        return is_said and variable not in free_symbols(use) and not use.symbol.domain.integer
    assert isinstance(operator, Bind)
    is_inside = use.symbol in free_symbols(operator.body) and operator.kind != "forall"
    is_said = gloss.kind == "varying" or gloss.kind == "computed" and stem(operator.symbol) in gloss.sources
    return is_said and is_inside and operator.symbol not in free_symbols(use)


def _commutes_by_guess(symbols: list[Symbol], step: Step) -> bool:
    """A lone matrix commutes with itself, but neither with another one nor with its derivative."""
    matrices = {gloss.name for gloss in step.glosses if gloss.kind == "matrix"}
    numbers = [each for each in step.guessed if stem(each) in matrices and _is_plain_number(each)]
    derivatives = [term for term in subterms(*step.reading.goals) if isinstance(term, Derivative)]
    is_varied = any(each.arguments and each in free_symbols(*derivatives) for each in numbers)
    members = {
        term for term in subterms(*step.reading.goals) if isinstance(term, Var) and term.symbol in numbers
    }
    return any(each in numbers for each in symbols) and (len(members) > 1 or is_varied)


def _is_plain_number(symbol: Symbol) -> bool:
    """With two indices it is an entry."""
    is_entry = len(symbol.ranges) > 1 or sum(map(str.isalnum, symbol.name.partition("_")[2])) > 1
    return symbol.shape == SCALAR and not (symbol.domain.integer or symbol.random or is_entry)


def _of_notation(gloss: Gloss, step: Step) -> str:
    nodes = [node for side in (step.left, step.right) if side.tree for node in side.tree.walk()]
    marked = {id(base) for base, below, _ in map(scripts, nodes) if below.text or below.children}
    bare = [node for node in nodes if id(node) not in marked]
    match gloss.kind:
        case "norm" if any(is_group(node, "\\Vert") for node in bare):
            return "its norm may not be the Euclidean one"
        case "matrix_norm" if doubts.FROBENIUS_NORM in step.reading.doubts:
            return "its norm may not be the Frobenius norm"
        case "inner_product" if any(is_group(node, "<>") for node in bare):
            return "its inner product may not be the usual one"
        case "log_base" if any(node.text == "\\log" for node in bare) and _needs_base_e(step):
            return "its logarithm may be to another base"
        case "product" if any(is_mark(node, "*", "\\times") for node in nodes) and step.guessed:
            return "its product may be a convolution or a cross product"
        case "division" if any(node.kind == "frac" or is_mark(node, "/") for node in nodes):
            return "its division may be one of whole numbers"
        case "sets" if step.guessed and all(is_capital(each.name) for each in step.guessed):
            return "its names may be sets"
        case "withdrawn" if step.context.hypotheses or any(
            each.properties for each in free_symbols(*step.reading.goals)
        ):
            return (
                "the text withdraws an assumption that is still in force. Declare its names again with `Let`"
            )
    return ""


def _needs_base_e(step: Step) -> bool:
    return any(
        isinstance(term, Derivative) or isinstance(term, Op) and term.name == "exp"
        for term in subterms(*step.reading.goals)
    )
