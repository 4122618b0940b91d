r"""Words that are typed in a formula with no command, as `RSS` or `log(x)`, and are no product of letters."""

import re
from collections.abc import Iterator
from dataclasses import replace

from chalkproof.formulas.syntax import Node, core, is_group, joined
from chalkproof.formulas.tokens import word_of

_QUANTITIES = re.compile(
    r"R?MSE|MAE|[RTE]SS|SS[ERT]|N?LL|logL|KL|BCE|ELBO|[Ll]oss|Cost|[Ee]rror|net|[TF][PN]"
)
# These may come straight after a factor, as in `ylog(p)`.
_FUNCTIONS = re.compile(r"(?:log|ln|exp|tanh|sin|cos|det|[Vv]ar|[Cc]ov|[Tt]r|diag|ReLU|sigmoid|softmax)$")
_COUNTS = re.compile("[TF][PN]")
_HAS_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2}")


def may_have_words(text: str) -> bool:
    return bool(_HAS_WORD.search(text))


def with_words(tree: Node, text: str) -> Node:
    """The tree of this text, with one name for the letters of each word."""
    children = tuple(with_words(child, text) for child in tree.children)
    if tree.kind != "product":
        return (
            tree
            if all(new is old for new, old in zip(children, tree.children, strict=True))
            else replace(tree, children=children)
        )
    factors = list(_merged(children, text))
    return replace(tree, children=tuple(factors)) if len(factors) > 1 else joined("product", factors)


def _merged(factors: tuple[Node, ...], text: str) -> Iterator[Node]:
    run: list[Node] = []
    for factor, following in zip(factors, (*factors[1:], None), strict=True):
        run.append(factor)
        if not (
            _is_letter(factor)
            and following
            and _is_letter(core(following))
            and factor.span[1] == following.span[0]
        ):
            yield from _as_word(run, following, text)
            run = []


def _is_letter(node: Node) -> bool:
    return node.kind == "name" and len(node.text) == 1


def _as_word(run: list[Node], following: Node | None, text: str) -> list[Node]:
    written, last = "".join(core(each).text for each in run), run[-1]
    is_called = following is not None and is_group(core(following), "()", "[]")
    word = _QUANTITIES.fullmatch(written) or is_called and _FUNCTIONS.search(written)
    # One pair such as `TP` may be two matrices.
    if len(run) < 2 or not word or _COUNTS.fullmatch(written) and len({*_COUNTS.findall(text)}) < 2:
        return run
    if written in ("KL", "LL") and re.search(rf"(?<![A-Za-z\\])[{written}](?![A-Za-z])|L ?\^", text):
        return run  # two names that also stand alone, or a Cholesky factor and its transpose
    if word.start() > 1 or word.start() and len(word[0]) < 3:
        return run  # the end of some other word
    start = run[word.start()].span[0]
    name = Node("name", word_of("\\mathrm", word[0])[1], (), (start, core(last).span[1]))
    whole = (
        name
        if last.kind == "name"
        else replace(last, children=(name, *last.children[1:]), span=(start, last.span[1]))
    )
    return [*run[: word.start()], whole]
