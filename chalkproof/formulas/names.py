"""The meaning of a factor that starts with a name: declared, standard, a free index, or guessed."""

from dataclasses import replace

from chalkproof.formulas import inference
from chalkproof.formulas.calls import Factors, derivative_order, derived, used, whole_family
from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.functions import apply_builtin, builtin
from chalkproof.formulas.indices import index, index_lists, is_index_letter, range_domain, whole_number
from chalkproof.formulas.lookup import find, is_function, is_label, unfolded
from chalkproof.formulas.scope import family_key
from chalkproof.formulas.scripts import decorated, raised, rewrapped
from chalkproof.formulas.shapes import fresh_indices, operation
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.syntax import EMPTY, Node, core, is_group, items, names, scripted, scripts, spelling
from derive import build
from derive.terms import ONE, ZERO, Const, Range, Shape, Symbol, Tabulate, Term, Var

IDENTITIES = ("I", "\\mathbf{I}", "\\mathbb{I}", "\\mathrm{I}", "\\operatorname{Id}")
ONES = ("\\mathbf{1}", "\\mathbb{1}")
INDICATORS = (*IDENTITIES, *ONES, "1", "\\chi", "\\operatorname{ind}", "\\delta")
ORDERS = ("O", "o", "\\mathcal{O}", "\\mathrm{O}", "\\Theta", "\\Omega")
CONSTANTS = {"e": Const("e"), "\\mathrm{e}": Const("e"), "\\pi": Const("pi"), "\\infty": Const("infinity")}


def named(state: State, factors: Factors) -> tuple[Term, Factors]:
    """The value that the first factors stand for, and the factors that are left."""
    head, rest = _with_prefix(state, factors)
    head = unfolded(head)
    if head.kind == "factorial" or head.kind == "script" and head.children[0].kind != "name":
        inner, rest = named(state, (head.children[0], *rest))
        return rewrapped(state, inner, replace(head, children=(EMPTY, *head.children[1:]))), rest
    if indicated := indicator(state, head, rest):
        return indicated
    found = find(state, head)
    may_be_call = state.plan.infer and bool(rest) and not (found and is_function(found.entry))
    if found and not (may_be_call and _is_reused(state, found.key, head, rest[0])):
        return used(state, found, head, rest)
    if name := builtin(head, rest):
        return apply_builtin(state, name, head, rest)
    if rest and head.text in ORDERS and is_group(rest[0], "()") and rest[0].children[0].kind != "list":
        state.asserts = False
        return ZERO, rest[1:]
    if may_be_call and _standard_first(head) is False and inference.is_call(state, head, rest[0]):
        return rewrapped(state, _unknown_call(state, head, core(rest[0])), rest[0]), rest[1:]
    return _standard(state, head) or _undeclared(state, head), rest


def _standard_first(head: Node) -> bool:
    base, below, above = scripts(head)
    return base.text in (*IDENTITIES, *ONES) or base.text == "e" and above != EMPTY and below == EMPTY


def _is_reused(state: State, key: str, head: Node, following: Node) -> bool:
    """In free prose a letter for a number may also name a function, as in `p(x, y)`."""
    if not is_group(core(following), "()") or key in state.local:
        return False
    inside = core(following).children[0]
    return (
        inside.kind in ("list", "relation")
        or inside.kind == "name"
        and inference.is_call(state, head, following)
    )


def _unknown_call(state: State, head: Node, bracket: Node) -> Term:
    base, below, above = scripts(head)
    order = derivative_order(above) if above.kind == "mark" else 0
    if not order and above.kind != "number":
        return inference.unknown_call(state, head, bracket)
    bare = base if below == EMPTY else Node("script", "", (base, below, EMPTY), head.span)
    call = inference.unknown_call(state, bare, bracket)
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


def indicator(state: State, head: Node, rest: Factors) -> tuple[Term, Factors] | None:
    base, below, above = scripts(head)
    if base.text not in INDICATORS or above != EMPTY:
        return None
    holder, left = (below, rest) if below != EMPTY or not rest else (core(rest[0]), rest[1:])
    condition = holder.children[0] if is_group(holder, "()", "[]", "{}") else holder
    if condition.kind not in ("relation", "logic") or holder is condition and below == EMPTY:
        return None
    value = operation(state, "indicator", state.term(condition), span=(head.span[0], holder.span[1]))
    return (value if left is rest else rewrapped(state, value, rest[0])), left


def _standard(state: State, head: Node) -> Term | None:
    base, below, above = scripts(head)
    text, span = base.text, head.span
    value: Term | None = None
    if text in CONSTANTS and below == EMPTY and not is_label(above) and not state.knows(family_key(text, 1)):
        value = replace(CONSTANTS[text], span=base.span)
    elif text in (*IDENTITIES, *ONES, "\\mathbf{0}", "\\vec{0}"):
        if text in IDENTITIES and index_lists(below, 2, 2):
            return _kronecker(state, below)
        value = _fitting(state, text, below, base)
    elif text == "\\delta" and index_lists(below, 2, 2) and below.kind != "number":
        value = _kronecker(state, below)
    elif inference.plain(text) == "e" and below != EMPTY and not state.plan.infer:
        size, (row, column) = state.size(base.span), fresh_indices()
        chosen = build.op("eq", Var(row), index(state, below, Range(ONE, size)))
        value = Tabulate(row, column, build.op("indicator", chosen), Shape(size, ONE), span=span)
    return value and raised(state, value, above, span)


def _kronecker(state: State, below: Node) -> Term:
    first, second = (index(state, node, None) for node in index_lists(below, 2, 2)[0])
    return build.op("indicator", build.op("eq", first, second), span=below.span)


def _fitting(state: State, text: str, below: Node, base: Node) -> Term:
    written = [
        part for item in items(below) for part in (item.children[::2] if item.kind == "product" else [item])
    ]
    if len(written) > 2 or below.kind == "product" and spelling(below.children[1]) != "\\times":
        raise Unreadable(f"the size of ${text}$ is not understood", below.span)
    sizes = [whole_number(state, node, size=True) for node in written]
    rows = sizes[0] if sizes else state.size(base.span)
    if text in IDENTITIES:
        return build.identity(rows, base.span)
    columns = sizes[1] if sizes[1:] else ONE if text in ONES else state.size((base.span, "columns"), True)
    return build.filled(ONE if text in ONES else ZERO, Shape(rows, columns), base.span)


def _undeclared(state: State, head: Node) -> Term:
    base, below, above = scripts(head)
    label = spelling(above) if above != EMPTY and is_label(above) else ""
    bracketed = items(above.children[0]) if is_group(above, "()", "[]") else ()
    if below == EMPTY and not bracketed:
        name, left = scripted(base.text, "", label), EMPTY if label else above
        value = _free_index(state, name, base) or (
            None if label or name in state.plan.guessable else whole_family(state, base)
        )
        if value:
            return decorated(state, value, EMPTY, left, head.span)
    if not state.may_guess(base.text):
        shown = scripted(base.text, spelling(below), label or (spelling(above) if bracketed else ""))
        raise Undeclared(shown, head.span)
    if not state.plan.infer and below != EMPTY:
        state.revise(base.text, inference.indexed_guess(state, base, below))
    if bracketed and not all(
        item.kind == "number" or set(names(item)) <= _index_names(state) for item in bracketed
    ):
        label, bracketed = (spelling(above), ()) if above.children[0].kind == "name" else ("", ())
    inference.guess_name(state, base, below, label, bracketed)
    found = find(state, head)
    if found is None:
        return inference.opaque(state, head)
    return used(state, found, head, ())[0]


def _index_names(state: State) -> set[str]:
    return {*state.local, *"ijklmnstLNT", "\\ell", "\\tau"}


def _free_index(state: State, name: str, node: Node) -> Term | None:
    if name not in state.free:
        letter = name.rstrip("'")
        is_index = letter in state.plan.subscripts
        if state.plan.infer:
            is_index = is_index and is_index_letter(name) and not state.plan.dotted
        else:
            is_index = is_index or letter in state.scope.indices
        if not is_index and name not in state.plan.quantified or name in state.plan.guessable:
            return None
        extent = state.plan.ranges.get(name)
        state.free[name] = Symbol(name, domain=range_domain(extent) if extent else INTEGERS)
    return Var(state.free[name], span=node.span)
