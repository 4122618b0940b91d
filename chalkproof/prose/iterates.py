r"""Tell the `x^k` that is an iterate, a layer or a pattern from the one that is a power."""

import re
from dataclasses import replace

from chalkproof.formulas.differentials import is_derivative
from chalkproof.formulas.inference import is_bold, plain
from chalkproof.formulas.lookup import TRANSPOSES
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import (
    EMPTY,
    Chain,
    Node,
    core,
    introduced,
    is_group,
    is_mark,
    names,
    parts,
    rewritten,
    scripts,
    spelling,
)
from chalkproof.prose.forms import has_derivative, has_moment
from chalkproof.prose.names import PI, calls

_ACCENT = re.compile(r"\\(?:hat|tilde|bar)\{(.*)\}")
_STEPS = ("k", "t")
_LAYERS = ("l", "\\ell", "L")
_PATTERNS = ("\\mu", "\\nu")
_VECTORS = (*"dgpruvwxyz", "\\theta")
_OF_PATTERNS = (*"hstxyzM", "\\xi", "\\zeta", "\\sigma", "\\alpha", "\\delta")
_OF_POLICIES = (*"APQRTVdqrv", "\\rho", "\\mu")
_POLICY = "\\mathrm{\\pi}"
_OF_LAYERS = (*"abhwzW", "\\delta")


def with_upper_indices(chains: list[Chain]) -> list[Chain]:
    """The chains, with brackets around each superscript that is an index."""
    chains = _with_policies_as_labels(chains)
    nodes = [node for chain in chains for tree in chain.trees for node in tree.walk()]
    counted = [node for node in nodes if _counter(node)]
    families = {core(node).text for node in counted if _is_member(node, nodes, chains)}
    if not families:
        return chains
    counters = {_counter(node) for node in counted if core(node).text in families}
    families |= {core(node).text for node in counted if _counter(node) in counters and _is_usual(node)}

    def bracketed(node: Node) -> Node | None:
        base, below, above = scripts(node)
        if base.text in families and (_counter(node) in counters or above.text in ("0", "1")):
            return replace(node, children=(base, below, Node("group", "()", (above,), above.span)))
        return None

    return [chain.rewritten(lambda tree: rewritten(tree, bracketed)) for chain in chains]


def _with_policies_as_labels(chains: list[Chain]) -> list[Chain]:
    r"""`V^\pi` is one name, unless the formula varies `\pi` or calls something that has it."""
    trees = [tree for chain in chains for tree in chain.trees]
    labelled = {node for tree in trees for node in tree.walk() if _has_policy(node)}
    is_called = any(head in labelled and given and given[0].kind != "sum" for head, given in calls(*trees))
    if not labelled or is_called or any(has_derivative(tree) or has_moment(tree) for tree in trees):
        return chains

    def named(node: Node) -> Node | None:
        if node not in labelled:
            return None
        return replace(node, children=(*node.children[:2], Node("name", _POLICY, (), node.children[2].span)))

    renamed = [chain.rewritten(lambda tree: rewritten(tree, named)) for chain in chains]
    return chains if any(PI in names(tree) for chain in renamed for tree in chain.trees) else renamed


def _has_policy(node: Node) -> bool:
    base, _, above = scripts(node)
    return above.text == PI and plain(base.text) in _OF_POLICIES


def _counter(node: Node) -> str:
    """The `k` of `x^k` or `x^{k+1}`."""
    base, _, above = scripts(node)
    first, *offset = parts(above, "sum")
    is_near = not offset or len(offset) == 1 and offset[0].children[0].kind == "number"
    return (
        first.text
        if base.kind == "name" and first.text in (*_STEPS, *_LAYERS, *_PATTERNS) and is_near
        else ""
    )


def _is_usual(node: Node) -> bool:
    if _counter(node) in _PATTERNS:
        return plain(core(node).text) in _OF_PATTERNS
    return _ACCENT.sub(r"\1", plain(core(node).text)) in (
        _OF_LAYERS if _counter(node) in _LAYERS else _VECTORS
    )


def _is_member(node: Node, nodes: list[Node], chains: list[Chain]) -> bool:
    name, counter = core(node).text, _counter(node)
    is_shifted = any(_counter(each) == counter and scripts(each)[2].kind == "sum" for each in nodes)
    if counter == "L":  # the last layer
        return (
            plain(name) == "\\delta" or plain(name) in ("a", "z") and scripts(node)[1].text in ("i", "j", "k")
        )
    if counter == "t" and not is_shifted and not any(counter in introduced(each) for each in nodes):
        return False  # It may be a transpose.
    if is_bold(name) and (counter in _LAYERS or not is_capital(name)):
        return True
    if not _is_usual(node) or any(_is_derivative_by(each, name) for each in nodes):
        return False
    if counter in _PATTERNS:
        return _counts_patterns(counter, nodes)
    if counter in _LAYERS:
        return (
            not any(counter in introduced(each) for each in nodes)
            and name not in "ab"
            or is_shifted
            and name == "W"
        )
    has_optimum = any(core(each).text == name and is_mark(scripts(each)[2], "*") for each in nodes)
    has_first = is_shifted and any(core(each).text == name and scripts(each)[2].text == "1" for each in nodes)
    is_vector = any(node in _vectors_in(each) for each in nodes)
    return has_optimum or has_first or is_vector or any(_is_update(chain, node) for chain in chains)


def _counts_patterns(counter: str, nodes: list[Node]) -> bool:
    """Does it only label names? An exponent also occurs as a value, and a power series starts at 0."""
    signs = [spelling(each) for each in nodes if counter in introduced(each)]
    is_series = any("0" in each or "\\infty" in each for each in signs)
    labels = sum(
        base.kind == "name" and counter in (below.text, above.text)
        for base, below, above in map(scripts, nodes)
    )
    return not is_series and sum(each.text == counter for each in nodes) == labels + len(signs)


def _is_derivative_by(node: Node, name: str) -> bool:
    variable = (
        parts(node.children[1], "product")[-1] if node.kind == "frac" and is_derivative(node) else EMPTY
    )
    return core(variable).text == name and scripts(variable)[2] == EMPTY


def _vectors_in(node: Node) -> list[Node]:
    """The terms of a norm, an inner product or a transposed bracket, and the point of a gradient."""
    base, _, above = scripts(node)
    factors = parts(node, "product")
    holders = [base] * (
        is_group(base, "\\Vert", "<>") or base.kind == "group" and spelling(above) in TRANSPOSES
    )
    holders += [factors[at + 2] for at in range(len(factors) - 2) if is_mark(core(factors[at]), "\\nabla")]
    insides = (item for holder in holders for child in holder.children[:1] for item in parts(child, "list"))
    terms = (term for inside in insides for term in parts(inside, "sum"))
    return [term.children[0] if term.kind == "signed" else term for term in terms]


def _is_update(chain: Chain, node: Node) -> bool:
    """`x^{k+1} = x^k - ...`, in which no power of `x` would be added to something without an `x`."""
    first, second = (side.tree for side in (*chain.sides, *chain.sides)[:2])
    if first != node or second is None or second.kind != "sum":
        return False
    start, *others = second.children
    is_bare = any(
        each.text == core(node).text for term in others for each in parts(term.children[0], "product")
    )
    return core(start) == core(node) and bool(_counter(start)) and not is_bare and bool(names(second)[2:])
