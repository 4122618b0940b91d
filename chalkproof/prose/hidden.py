"""Names that the reading holds fixed, although their definitions have a letter that the step varies."""

from collections.abc import Iterator

from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import stem
from chalkproof.prose.selection import NEAR
from derive.terms import Apply, At, Bind, Definition, Derivative, Symbol, Term, Var
from derive.walk import children, free_symbols, subterms

_WEIGHTS = ("w", "W", "\\theta", "\\Theta", "\\beta", "\\phi", "z")
_PREDICTION = "\\hat{y}"


def hidden_variable(step: ProseStep) -> str:
    """The reason why the step stays unchecked, or nothing."""
    for name, letter in (*_pulled_out(step), *_left_behind(step)):
        return f"its ${name}$ would count as a constant, and may vary with ${letter}$"
    return ""


def _meaning(use: Var | Apply) -> Symbol | Definition:
    return use.symbol if isinstance(use, Var) else use.definition


def _uses(*terms: Term) -> list[Var | Apply]:
    return [each for each in subterms(*terms) if isinstance(each, Var | Apply)]


def _behind(step: ProseStep, use: Var | Apply) -> set[str]:
    return step.knowledge.sources(stem(_meaning(use)), step.passage, NEAR)


def _pulled_out(step: ProseStep) -> Iterator[tuple[str, str]]:
    r"""As `\delta = y_i - w x_i` is from a sum over `i`."""
    operators = [each for each in subterms(*step.reading.goals) if isinstance(each, Bind | At)]
    for operator in (each for each in operators if isinstance(each, At) or each.kind != "forall"):
        letter = stem(operator.symbol)
        outside = {use for goal in step.reading.goals for use in _outside(goal, letter)}
        for use in (each for each in _uses(operator.body) if each in outside):
            is_held = operator.symbol not in free_symbols(use) and _has_a_formula(step, use, operator)
            if is_held and letter in _behind(step, use):
                yield _meaning(use).name, letter


def _has_a_formula(step: ProseStep, use: Var | Apply, operator: Bind | At) -> bool:
    """`A = a` gives a value. A model of the data `y` has the true weight, and not the one that is fitted."""
    name = _meaning(use).name
    old = step.knowledge.definition(name)
    is_data = stem(_meaning(use)) in ("y", "Y") and stem(operator.symbol) in _WEIGHTS
    return old is not None and old.tree.children[1].kind != "name" and not is_data


def _outside(term: Term, letter: str) -> Iterator[Var | Apply]:
    if isinstance(term, Var | Apply):
        yield term
    if not (isinstance(term, Bind | At) and stem(term.symbol) == letter):
        yield from (use for child in children(term) for use in _outside(child, letter))


def _left_behind(step: ProseStep) -> Iterator[tuple[str, str]]:
    r"""As the `\hat y_i` of a loss `L(w)` is, after `\hat y = X w`."""
    terms = list(subterms(*step.reading.goals))
    is_moving = any(isinstance(each, Derivative | At) for each in terms)
    varied = {each.variable.symbol.name for each in terms if isinstance(each, Derivative)}
    for call in (each for each in _uses(*step.reading.goals) if isinstance(each, Apply)):
        for parameter, argument in zip(call.definition.parameters, call.arguments, strict=False):
            if is_moving or not (isinstance(argument, Var) and argument.symbol.name == parameter.name):
                tied = _tied_to(step, call.definition, parameter)
                yield from ((name, parameter.name) for name in tied if name not in varied)


def _tied_to(step: ProseStep, function: Definition, parameter: Symbol) -> Iterator[str]:
    """The names in a formula that may move with its parameter, and do not."""
    letter, is_used = stem(parameter), parameter in free_symbols(function.body)
    if is_used and letter not in _WEIGHTS:
        return  # The `\bar x` of an `f(x)` is that of some data.
    for use in _uses(function.body):
        if parameter in free_symbols(use) or not _is_free(use, function):
            continue
        name, own = _meaning(use).name, stem(_meaning(use))
        is_tied = letter in _behind(step, use) or own == _PREDICTION and letter != "z"
        if is_used:
            yield from [name] * (is_tied and letter not in name)  # A `w^*` stays where it is.
        elif is_tied or letter in (*_WEIGHTS, own):
            yield name


def _is_free(use: Var | Apply, function: Definition) -> bool:
    """Is it no index, size or other parameter?"""
    if isinstance(use, Apply):
        return True
    return not use.symbol.domain.integer and use.symbol not in function.parameters
