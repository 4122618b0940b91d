r"""A sum over the members of a data set, such as `\sum_{(x, y) \in D}`, as one over their numbers."""

from dataclasses import replace

from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import is_bold, plain
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    items,
    joined,
    rewritten,
    scripted,
    scripts,
    spelling,
)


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
