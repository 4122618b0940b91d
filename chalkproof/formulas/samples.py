r"""A sum over the members of a data set, such as `\sum_{(x, y) \in D}`, as one over their numbers."""

from dataclasses import replace
from itertools import pairwise

from chalkproof.formulas.indices import is_index_letter, whole_number
from chalkproof.formulas.inference import is_bold, is_integer, plain
from chalkproof.formulas.known_functions import builtin
from chalkproof.formulas.lookup import entry_for, is_function
from chalkproof.formulas.state import Guess, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    items,
    joined,
    leaves,
    names,
    parts,
    rewritten,
    scripted,
    scripts,
    spelling,
)
from chalkproof.formulas.unknowns import is_call
from derive.terms import Definition, Symbol, Term, Var


def count_of(data: Node) -> Node:
    """The name of the number of members of a set."""
    return Node("name", f"|{spelling(data)}|", (), data.span)


def cardinality(state: State, data: Node) -> Node | None:
    """What `|D|` stands for, if the formula sums over `D`."""
    for node in state.plan.nodes:
        base, below, _ = scripts(node)
        if is_mark(base, "\\sum") and below.text == "in" and below.children[1] == data:
            is_subset = is_index_letter(below.children[0].text)
            return (
                Node("product", "", (node, Node("number", "1")), data.span) if is_subset else count_of(data)
            )
    return None


def takes_any_values(state: State, name: str, conditions: list[Node]) -> bool:
    """Is it the `x` of a sum over all `x` with which the formula calculates? That need be no whole number.

    Where it is only the argument of unknown functions, the numbers of its values serve as well.
    """
    is_counted = any(
        node.kind == "relation" and node.text != "in" for node in conditions if name in names(node)
    )
    if is_index_letter(name) or is_counted or name in state.plan.indexing or is_integer(state.declared(name)):
        return False
    return state.knows(_values_key(name)) or any(
        _calculates_with(state, name, root) for root in state.plan.roots
    )


def _calculates_with(state: State, name: str, node: Node) -> bool:
    if spelling(node) == name and core(node).kind == "name":
        return True
    if node.kind == "script":
        base, _, power = node.children
        is_primed = spelling(node).rstrip("'") == name
        return (
            base.kind != "mark"
            and not is_primed
            and any(_calculates_with(state, name, each) for each in (base, power))
        )
    inner = list(node.children)
    for at, (head, bracket) in enumerate(pairwise(node.children) if node.kind == "product" else (), 1):
        if is_group(core(bracket), "()", "[]") and _is_unknown_function(state, head, bracket):
            given = (side for leaf in leaves(core(bracket).children[0]) for side in parts(leaf, "relation"))
            inner[at] = Node("list", ",", tuple(side for side in given if spelling(side) != name))
    return any(_calculates_with(state, name, child) for child in inner)


def _is_unknown_function(state: State, head: Node, bracket: Node) -> bool:
    if core(head).kind != "name" or builtin(head, (bracket,)) or (head, core(bracket)) in state.scope.phrases:
        return False
    entry = state.declared(core(head).text)
    return (
        entry is None and is_call(state, head, bracket) or bool(entry and entry.guess and is_function(entry))
    )


def _values_key(name: str) -> str:
    return f"the values of {_unprimed(name)}"


def _unprimed(name: str) -> str:
    return name.rstrip("'")


def number_of_values(state: State, name: str) -> Term:
    r"""Of an `x` that runs over no named set: that of `\mathcal{X}`, in every formula alike."""
    letter = plain(_unprimed(name))
    space = f"\\mathcal{{{letter.upper()}}}" if len(letter) == 1 else letter
    return whole_number(state, count_of(Node("name", space)), size=True)


def value_at(state: State, index: Symbol) -> Definition:
    """The value of a name whose values are numbered by this index."""
    key, name = _values_key(index.name), _unprimed(index.name)
    if not state.declared(key):
        state.plan.guesses.setdefault(
            key, Guess(name, int(is_bold(name)), indices=1, endless=True, like=name)
        )
    values = entry_for(state, key)
    assert values and isinstance(values.meaning, Symbol)
    state.uses.add(key)
    return Definition(index.name, Var(values.meaning, (Var(index),)))


def numbered(head: Node, body: Node, depth: int) -> tuple[Node, Node] | None:
    """The operator and its body, with each name of a member as a family that belongs to the set.

    `depth` tells its index from those of the operators around it.
    """
    base, below, _ = scripts(head)
    if (
        below.kind != "relation"
        or not below.text.startswith("in")
        or below.text.split()[1:2] not in ([], ["colon"])
    ):
        return None
    member, data, *condition = below.children
    written = items(member.children[0]) if is_group(member, "()") else (member,)
    if core(data).kind != "name" or any(node.kind != "name" for node in written):
        return None
    if len(written) == 1 and not is_bold(member.text):
        return None
    letters = {node.text for node in written}
    if any(
        node.kind == "script" and node.children[0].text in {*map(plain, letters)} - letters
        for node in body.walk()
    ):
        return None  # an entry in plain type would stay behind
    index = Node("name", "\\imath" + "'" * depth, (), member.span)

    def of_member(node: Node) -> Node | None:
        if node.kind != "name" or node.text not in letters:
            return None
        name = replace(node, text=scripted(node.text, spelling(data)))
        return Node("script", "", (name, EMPTY, Node("group", "()", (index,))), node.span)

    remarks = [Node("relation", "eq", (index, Node("number", "1")), below.span)]
    if condition:
        remarks.append(rewritten(joined("relation", condition, below.text.partition("colon ")[2]), of_member))
    return replace(head, children=(base, joined("list", remarks, ","), count_of(data))), rewritten(
        body, of_member
    )
