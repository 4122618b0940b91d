"""Functions and quantities of which free prose says nothing, each read as a symbol of its own."""

import re
from dataclasses import replace

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import index
from chalkproof.formulas.inference import (
    POSITIVE,
    PROBABILITY,
    entry,
    is_bold,
    is_random,
    keep_in_range,
    lower_indices,
    plain,
)
from chalkproof.formulas.lookup import TRANSPOSES, transposed_bases
from chalkproof.formulas.scope import family_key
from chalkproof.formulas.shapes import fitted, is_capital
from chalkproof.formulas.state import Guess, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    leaves,
    names,
    parts,
    scripted,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from derive.terms import ONE, REALS, Symbol, Term, Var

FUNCTION_LETTERS = re.compile(
    r"[fghpqFGLJPKH]|\\(ell|kappa|phi|varphi|psi|sigma|Phi|Pr|mathcal|mathbb|operatorname|text)\b"
)
_PARAMETERS = ("\\theta", "\\phi", "\\varphi", "\\psi", "\\lambda", "\\beta", "\\omega", "w")
DERIVATIVE_SIGNS = (*DIFFERENTIALS, "\\partial", "\\nabla")


def is_call(state: State, head: Node, following: Node) -> bool:
    """Is an undeclared name before a bracket a function, rather than a factor?"""
    bracket, name = core(following), core(head).text
    is_word = name.startswith(("\\operatorname", "\\mathbb", "\\mathrm", "\\Pr", "\\text"))
    if not is_group(bracket, "()") and not (is_word and is_group(bracket, "[]", "{}")):
        return False
    inside, above = bracket.children[0], scripts(head)[2]
    if inside.kind in ("list", "relation"):
        return True
    if spelling(above) in TRANSPOSES:
        return False
    if is_word or is_always_called(state, head):
        return True
    is_usual = bool(FUNCTION_LETTERS.match(name)) and not _is_matrix_before(state, name, bracket)
    if None in _brackets(state, head) or above.kind in ("number", "signed"):
        return is_usual and _needs_no_bracket(inside)
    return is_usual and not is_bold(name)


def _is_matrix_before(state: State, name: str, bracket: Node) -> bool:
    """Is it the `H` of `(w - v)^T H (w - v)`, or already known as a matrix?"""
    guess = state.plan.guesses.get(name)
    return (
        name.isupper()
        and bracket.children[0].kind == "sum"
        and (bool(guess and guess.rank == 2) or bracket in transposed_bases(state.plan.nodes))
    )


def _needs_no_bracket(inside: Node) -> bool:
    """Is it one name, or one call of a name? No product would put that in brackets."""
    first, *others = parts(inside, "product")
    is_called = len(others) == 1 and is_group(others[0], "()") and FUNCTION_LETTERS.match(core(first).text)
    return core(first).kind == "name" and scripts(first)[2].kind != "number" and bool(not others or is_called)


def is_always_called(state: State, head: Node) -> bool:
    """Has the name a bracket after it wherever it stands, and once a bracket that no product would need?"""
    found = _brackets(state, head)
    return None not in found and any(
        scripts(inside)[0].kind in ("name", "number") or _needs_no_bracket(inside)
        for inside in found
        if inside
    )


def _brackets(state: State, head: Node) -> list[Node | None]:
    """What is in the bracket after each use of a name, apart from the uses as the operand of a derivative."""
    found = []
    for parent, position in state.plan.places.get(core(head).text, []):
        inside = _argument(parent, position)
        before = core(parent.children[position - 1]).text if parent.kind == "product" and position else ""
        _, below, above = scripts(parent.children[position])
        is_value = before not in DERIVATIVE_SIGNS and not is_mark(above, "*")  # `f^*` is another name.
        if below == scripts(head)[1] and (inside or is_value):
            found.append(inside)
    return found


def _argument(parent: Node, position: int) -> Node | None:
    following = parent.children[position + 1 : position + 2] if parent.kind == "product" else ()
    return core(following[0]).children[0] if following and is_group(core(following[0]), "()", "[]") else None


def unknown_call(state: State, head: Node, bracket: Node) -> Term:
    """A function of which nothing is known. A probability is a different one for each list of variables."""
    base, below, above = scripts(head)
    inside = bracket.children[0]
    written = [side for leaf in leaves(inside) for side in parts(leaf, "relation")]
    written = [word for node in written for word in _words(node)] if PROBABILITY.match(base.text) else written
    lower = lower_indices(state, base.text, below)
    name = scripted(base.text, "" if lower else spelling(below), spelling(above))
    # Under a derivative by it, the parameter of `p_\theta(x)` is an argument too.
    is_parametric = plain(below.text) in _PARAMETERS and below.text in state.plan.varied
    written += [below] * is_parametric
    labels = [
        label for script in (EMPTY if lower or is_parametric else below, above) for label in names(script)
    ]
    if state.in_expectation and _is_estimate(state, head, bracket):
        whole = spelling(Node("product", "", (head, bracket)))
        return replace(
            _applied(state, f"({whole})", Guess(whole, random=True), ()), span=(head.span[0], bracket.span[1])
        )
    try:
        if any(label in state.local for label in labels):
            raise Unreadable("the name of the function varies", head.span)
        arguments = tuple(state.term(node) for node in written)
    except Unreadable:
        return opaque(state, Node("product", "", (head, bracket), (head.span[0], bracket.span[1])))
    is_probability = (
        bool(PROBABILITY.match(name)) or base.text == "\\pi" and (inside.text == "\\mid" or is_parametric)
    )
    outline = [
        node.text
        for node in inside.walk()
        if node.kind == "relation" or node.kind == "list" and node.text != ","
    ]
    outline += [" ".join(names(core(node))) for node in written if is_probability]
    outline += [str(sum(size != ONE for size in argument.shape)) for argument in arguments]
    key = f"{family_key(name, len(lower))}({';'.join(outline)})"
    state.hidden += labels
    rank = (2 if is_capital(name) else 1) if is_bold(name) else 0
    guess = Guess(name, rank, len(lower), domain=POSITIVE if is_probability else REALS)
    call = _applied(state, key, guess, arguments)
    indices = tuple(
        index(state, node, extent) for node, extent in zip(lower, call.symbol.ranges, strict=True)
    )
    keep_in_range(state, key, indices)
    return replace(call, indices=indices, span=(head.span[0], bracket.span[1]))


def _words(argument: Node) -> tuple[Node, ...]:
    """The `w_1 w_2` of a language model is a sequence, and no product."""
    factors = parts(argument, "product")
    are_members = all(scripts(each)[1] != EMPTY and core(each) == core(factors[0]) for each in factors)
    return factors if are_members else (argument,)


def _is_estimate(state: State, head: Node, bracket: Node) -> bool:
    r"""A fitted function, such as `\hat f_D(x)`, is random at a point that stays."""
    name = core(head).text
    varying = state.local.keys() | state.plan.guessable | state.plan.quantified | state.plan.varied
    is_fitted = name.startswith("\\hat") and not is_bold(name) and is_random(state, name)
    return is_fitted and varying.isdisjoint((*names(head), *names(bracket)))


def opaque(state: State, node: Node, rank: int = 0) -> Term:
    """An unknown quantity that depends on each bound name in it, for notation that has no other reading."""
    varying = state.local.keys() | state.plan.guessable | state.plan.quantified
    bound = [name for name in names(node) if name in varying]
    state.hidden += [name for name in names(node) if name not in bound]
    arguments = tuple(state.term(Node("name", name, (), node.span)) for name in bound)
    name = spelling(node)
    return _applied(state, f"({name})", Guess(f"\\left[{name}\\right]", rank), arguments)


def _applied(state: State, key: str, guess: Guess, arguments: tuple[Term, ...]) -> Var:
    known = state.scope.entries.get(key)
    if known is None:
        state.plan.guesses.setdefault(key, guess)
        known = entry(state, key, tuple(argument.shape for argument in arguments))
    state.uses.add(key)
    symbol = known.meaning
    assert isinstance(symbol, Symbol)
    if len(symbol.arguments) != len(arguments):
        raise Unreadable(f"${symbol.name}$ is used in ways that do not agree")
    pairs = zip(arguments, symbol.arguments, strict=True)
    return Var(symbol, (), tuple(fitted(state, term, shape, term.span, "a call") for term, shape in pairs))
