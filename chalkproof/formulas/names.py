"""The meaning of a factor that starts with a name: declared, standard, a free index, or guessed."""

from dataclasses import replace

from chalkproof.formulas import inference, unknowns
from chalkproof.formulas.calls import Factors, derivative_order, derived, used, whole_family
from chalkproof.formulas.eigenvalues import extreme_eigenvalue
from chalkproof.formulas.errors import Clash, Undeclared, Unreadable
from chalkproof.formulas.functions import apply_builtin
from chalkproof.formulas.indices import is_index_letter, range_domain
from chalkproof.formulas.known_functions import builtin, has_other_arity
from chalkproof.formulas.lookup import find, is_function, is_label, unfolded
from chalkproof.formulas.moments import probability
from chalkproof.formulas.scripts import decorated, raised, rewrapped
from chalkproof.formulas.standard import indicator, is_standard_before_bracket, standard
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    items,
    names,
    scripted,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import INFIX_MARKS
from derive.terms import ZERO, Symbol, Term, Var

MEANINGS = ("the function as it was given", "another function of that name")
ORDERS = ("O", "o", "\\mathcal{O}", "\\mathrm{O}", "\\Theta", "\\Omega")
LAYER_LETTERS = (*"ijklmnstLNT", "\\ell", "\\tau")


def named(state: State, factors: Factors) -> tuple[Term, Factors]:
    """The value that the first factors stand for, and the factors that are left."""
    phrases = state.scope.phrases
    if phrases and factors[1:] and (phrase := phrases.get((factors[0], core(factors[1])))):
        value = replace(state.term(phrase), span=(factors[0].span[0], core(factors[1]).span[1]))
        return rewrapped(state, value, factors[1]), factors[2:]
    head, rest = _with_prefix(state, factors)
    head = _with_transpose(state, unfolded(head), rest)
    if head.kind == "factorial" or head.kind == "script" and head.children[0].kind != "name":
        inner, rest = named(state, (head.children[0], *rest))
        return rewrapped(state, inner, replace(head, children=(EMPTY, *head.children[1:]))), rest
    if indicated := indicator(state, head, rest):
        return indicated
    found = find(state, head)
    if not found and (extreme := extreme_eigenvalue(state, head, rest)):
        return extreme
    may_be_call = state.plan.infer and bool(rest) and not (found and is_function(found.entry))
    if found and not (may_be_call and _is_reused(state, found.key, head, rest[0])):
        try:
            return used(state, found, head, rest)
        except Unreadable as error:
            if not (state.plan.infer and rest and error.span == (head.span[0], core(rest[0]).span[1])):
                raise
            if (
                not is_group(core(rest[0]), "()")
                or isinstance(error, Clash)
                and not state.choose(head.span, *MEANINGS, True)
            ):
                raise
        state.doubts.append(
            f"${spelling(head)}$ is taken for another function where its arguments do not fit"
        )
        return rewrapped(state, _unknown_call(state, head, core(rest[0])), rest[0]), rest[1:]
    if chance := probability(state, head, rest):
        return chance
    if (name := builtin(head, rest)) and not (state.plan.infer and has_other_arity(name, rest[0])):
        return apply_builtin(state, name, head, rest)
    if rest and head.text in ORDERS and is_group(rest[0], "()") and rest[0].children[0].kind != "list":
        state.asserts = False
        return ZERO, rest[1:]
    if (
        may_be_call
        and not is_standard_before_bracket(head, core(rest[0]))
        and unknowns.is_call(state, head, rest[0])
    ):
        return rewrapped(state, _unknown_call(state, head, core(rest[0])), rest[0]), rest[1:]
    return standard(state, head) or _undeclared(state, head), rest


def _with_transpose(state: State, head: Node, rest: Factors) -> Node:
    """Who writes `X'X` means a transpose by the prime on any name that a factor follows. Others may."""
    base, below, above = scripts(head)
    if not (state.plan.infer and rest and is_mark(above, "'")) or core(rest[0]).text in INFIX_MARKS:
        return head
    is_derivative = is_group(core(rest[0]), "()") and unknowns.FUNCTION_LETTERS.match(base.text)
    if is_derivative or (found := find(state, head)) and not found.entry.guess:
        return head
    is_transpose = state.plan.primes_transpose or state.choose(
        head.span, "a primed name", "a transpose", True
    )
    return replace(head, children=(base, below, replace(above, text="\\top"))) if is_transpose else head


def _is_reused(state: State, key: str, head: Node, following: Node) -> bool:
    """In free prose a letter for a number may also name a function, as in `p(x, y)`."""
    if not is_group(core(following), "()") or key in state.local:
        return False
    inside = core(following).children[0]
    is_open = inside.kind == "name" or not state.declared(key)
    is_applied = is_open and unknowns.is_call(state, head, following)
    return is_applied or inside.kind in ("list", "relation")


def _unknown_call(state: State, head: Node, bracket: Node) -> Term:
    base, below, above = scripts(head)
    order = derivative_order(above) if above.kind == "mark" else 0
    if not order and above.kind != "number":
        return unknowns.unknown_call(state, head, bracket)
    bare = base if below == EMPTY else Node("script", "", (base, below, EMPTY), head.span)
    call = unknowns.unknown_call(state, bare, bracket)
    return derived(call, order) if order else raised(state, call, above, head.span)


def _with_prefix(state: State, factors: Factors) -> tuple[Node, Factors]:
    r"""`\Delta w` is one name, unless `\Delta` is declared and that name is not."""
    head, rest = factors[0], factors[1:]
    if head.kind != "name" or head.text not in ("\\Delta", "\\delta") or not rest:
        return head, rest
    base, below, above = scripts(rest[0])
    span = (head.span[0], rest[0].span[1])
    name = Node("name", f"{head.text} {base.text}", (), span)
    whole = name if rest[0] is base else Node("script", "", (name, below, above), span)
    is_one = base.kind == "name" and (
        find(state, whole) or head.text == "\\Delta" and not state.knows(head.text)
    )
    return (whole, rest[1:]) if is_one else (head, rest)


def _undeclared(state: State, head: Node) -> Term:
    base, below, above = scripts(head)
    label = spelling(above) if above != EMPTY and is_label(above) else ""
    upper = items(above.children[0]) if is_group(above, "()", "[]") else ()
    if below == EMPTY and not upper and base.text not in state.plan.guessable:
        value = _free_index(state, scripted(base.text, "", label), base)
        if value := value or (None if label else whole_family(state, base)):
            return decorated(state, value, EMPTY, EMPTY if label else above, head.span)
    if not state.may_guess(base.text):
        raise Undeclared(
            scripted(base.text, spelling(below), spelling(above) if label or upper else ""), head.span
        )
    if not state.plan.infer and below != EMPTY:
        state.revise(base.text, inference.indexed_guess(state, base, below))
    if upper and not set(names(above)) <= {*state.local, *LAYER_LETTERS}:
        label, upper = spelling(above) if above.children[0].kind == "name" else "", ()
    inference.guess_name(state, base, below, label, upper)
    found = find(state, head)
    return used(state, found, head, ())[0] if found else unknowns.opaque(state, head)


def _free_index(state: State, name: str, node: Node) -> Term | None:
    plan, letter = state.plan, name.rstrip("'")
    if plan.infer:
        is_index = (
            letter in plan.subscripts
            and (is_index_letter(name) or name in plan.only_indices)
            and not plan.dotted
        )
    else:
        is_index = letter in plan.subscripts or letter in state.scope.indices
    if name not in state.free and (is_index or name in plan.quantified):
        extent = plan.ranges.get(name)
        state.free[name] = Symbol(name, domain=range_domain(extent) if extent else INTEGERS)
    return Var(state.free[name], span=node.span) if name in state.free else None
