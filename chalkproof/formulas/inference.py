"""Give a type to a name that the author did not declare, by convention and by use."""

import re
from dataclasses import replace
from functools import lru_cache

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import index_lists, is_index_letter
from chalkproof.formulas.scope import Entry, family_key
from chalkproof.formulas.shapes import described, is_capital
from chalkproof.formulas.state import Guess, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    names,
    parts,
    scripted,
    spelling,
)
from derive.terms import ONE, SCALAR, ZERO, Domain, Range, Shape, Symbol, Term, Var

PROBABILITY = re.compile(r"[pqP]($|[_^])|\\(Pr|mathbb\{P\}|mathrm\{[pP]\}|operatorname\{Pr\})")
EXPECTATIONS = re.compile(r"E|\\math\w+\{[EV]\}|\\operatorname\{([Vv]ar|[Cc]ov)\}")
RANDOM_LETTERS = ("X", "Y", "Z")
POSITIVE = Domain(low=ZERO, low_open=True)
BOLD = re.compile(r"\\(?:mathbf|boldsymbol|vec)\{(\\?\w+)\}")


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    return BOLD.sub(r"\1", name)


def is_bold(name: str) -> bool:
    return bool(BOLD.search(re.split(r"[_^]", name)[0]))


def entry(state: State, key: str, arguments: tuple[Shape, ...] = ()) -> Entry:
    """The symbol of a guess, which is made once in each attempt."""
    if key not in state.inferred:
        guess = state.plan.guesses[key]
        ranges = [
            Range(ZERO, None) if guess.endless else Range(ONE, state.size((key, "index", position)))
            for position in range(guess.indices)
        ]
        symbol = Symbol(
            guess.name,
            _shape(state, key, guess),
            guess.domain,
            tuple(ranges),
            arguments,
            frozenset(["smooth"] if arguments else []),
            random=guess.random,
            index_style="superscript" if guess.above else "subscript",
        )
        if symbol.shape == SCALAR and not ranges and not arguments:
            symbol = state.plan.scalars.setdefault(guess, symbol)  # a size may mention it in the next attempt
        state.inferred[key] = Entry(symbol, guess=_in_words(symbol))
    return state.inferred[key]


def _shape(state: State, key: str, guess: Guess) -> Shape:
    model = state.declared(guess.like) or state.inferred.get(guess.like)
    if model and isinstance(model.meaning, Symbol):
        return model.meaning.shape
    if guess.rank == 0:
        return SCALAR
    rows = state.size((key, "rows"))
    return Shape(rows, state.size((key, "columns"), not guess.is_wide) if guess.rank == 2 else ONE)


def _in_words(symbol: Symbol) -> str:
    value = "an integer" if symbol.domain.integer else described(symbol.shape).partition(" of length")[0]
    value = "a matrix" if symbol.shape.columns != ONE else value
    if symbol.arguments:
        return f"${symbol.name}$ is an unknown function"
    subject = f"each member of the family ${symbol.name}$" if symbol.ranges else f"${symbol.name}$"
    return f"{subject} is {value}{', and random' if symbol.random else ''}"


def guess_name(state: State, base: Node, below: Node, label: str, above: tuple[Node, ...]) -> None:
    """Add the guess under which a lookup of this name, with this label or upper indices, will succeed."""
    lower = lower_indices(state, base.text, below)
    name = scripted(base.text, "" if lower else spelling(below), label)
    key = family_key(name, len(lower), len(above))
    if key in state.plan.guesses:
        raise Unreadable(f"${name}$ is used in ways that do not agree", base.span)
    rank = (2 if is_capital(base.text) else 1) if is_bold(base.text) else 0
    model = state.declared(base.text)
    inherits = model and key != base.text and (rank or not lower) and not is_capital(base.text)
    random = state.in_expectation and is_random(state, base.text)
    guess = Guess(
        name, rank, len(lower) + len(above), bool(above), random=random, like=base.text * bool(inherits)
    )
    state.plan.guesses[key] = guess
    _drop_superseded(state, key, guess)


def _drop_superseded(state: State, key: str, guess: Guess) -> None:
    """A family takes over its numbered members, and a bold name its entries."""
    if guess.indices:
        member = re.escape(guess.name) + (r"\^\{\([0-9]+\)\}" if guess.above else r"_\{?[0-9nmNT,]+\}?")
        member += r"|" + re.escape(key + "_#") if guess.rank == 1 and key.endswith("_#") else ""
    elif guess.rank and not guess.above:
        member = re.escape(plain(guess.name)) + r"(_#|_[1-9])+"
    else:
        return
    superseded = [other for other in state.plan.guesses if other != key and re.fullmatch(member, other)]
    for other in superseded:
        del state.plan.guesses[other]
    if superseded:
        state.start_again()


def lower_indices(state: State, name: str, script: Node) -> tuple[Node, ...]:
    """The indices in a subscript, or none if it is a label such as `0`, `x` or `new`."""
    ways = [] if leaves_out(script) else index_lists(script, 1, 3)
    if ways and _is_listed(state, name):
        return ways[0]
    bound = {name for name, entry in state.local.items() if is_integer(entry)}
    written = names(script)
    if not ways or not written or any(node.kind in ("relation", "mark", "group") for node in script.walk()):
        return ()
    if any(name in bound for name in written) and all(len(name) < 9 for name in written):
        return ways[0]
    is_word = len(parts(script, "product")) > 2 or spelling(script) in ("m l", "i n", "l m")
    return ways[0] if all(map(is_index_letter, written)) and not is_word else ()


def leaves_out(script: Node) -> bool:
    """In free prose, `x_{-j}` is all of `x` but for one entry."""
    return script.kind == "signed" and script.children[0].kind == "name"


def _is_listed(state: State, name: str) -> bool:
    """Does the name stand with a numeral for its subscript among terms that dots continue?"""
    return any(
        node.kind == "script" and node.children[0].text == name and node.children[1].kind == "number"
        for holder in state.plan.dotted
        for node in holder.walk()
    )


def is_integer(entry: Entry | None) -> bool:
    return entry is not None and isinstance(entry.meaning, Symbol) and entry.meaning.domain.integer


def keep_in_range(state: State, key: str, indices: tuple[Term, ...]) -> None:
    """A guessed family runs from 1 to some size, unless it is indexed like a sequence."""
    guess = state.plan.guesses.get(key)
    symbol = state.inferred[key].meaning if key in state.inferred else None
    if guess is None or guess.endless or not isinstance(symbol, Symbol):
        return
    for term, (low, high) in zip(indices, symbol.ranges, strict=True):
        extent = Range(low, high and state.plan.solved.get(high, high))
        name = term.symbol if isinstance(term, Var) else None
        is_open = name is not None and name not in state.limits and (name.name in state.free | state.local)
        fits = term in (ONE, extent.high) or name is not None and state.limits.get(name) == extent
        if not fits and not is_open:
            state.revise(key, replace(guess, endless=True))


def _subscripts_of_moments(state: State) -> set[Node]:
    nodes = state.plan.nodes
    operators = sum(bool(EXPECTATIONS.fullmatch(node.text)) or node.text == "<>" for node in nodes)
    scripted_nodes = (node.children for node in nodes if node.kind == "script")
    found = [
        below for base, below, _ in scripted_nodes if EXPECTATIONS.fullmatch(base.text) or base.text == "<>"
    ]
    return {*found, *[EMPTY] * (operators > len(found))}


def has_one_measure(state: State) -> bool:
    """Has every expectation in the formula the same subscript?"""
    return len(_subscripts_of_moments(state)) == 1


def averaged_names(state: State) -> list[str]:
    """The variables that a subscript such as `x ~ P` or `q(x)` names, if every expectation has the same."""
    if not has_one_measure(state):
        return []
    (below,) = _subscripts_of_moments(state)
    if below.kind == "relation":
        return names(below.children[0]) if below.text == "sim" else []
    bracket = parts(below, "product")[-1]
    inside = bracket.children[0] if is_group(bracket, "()") else EMPTY
    return names(inside.children[0] if inside.text in ("\\mid", ";") else inside)


def is_random(state: State, name: str) -> bool:
    """Of the names in an expectation, the usual capitals are random, or else those seen nowhere outside."""

    def outside(node: Node) -> bool:
        if node.kind == "name":
            return node.text == name
        before = (None, *node.children)
        return any(
            outside(child)
            for previous, child in zip(before, node.children, strict=False)
            if not (node.kind == "product" and previous and EXPECTATIONS.fullmatch(core(previous).text))
        )

    if averaged := averaged_names(state):
        return name in averaged
    if (
        plain(name) in RANDOM_LETTERS
        or has_one_measure(state)
        and name in names(*_subscripts_of_moments(state))
    ):
        return True
    has_capitals = any(plain(node.text) in RANDOM_LETTERS for node in state.plan.nodes if node.kind == "name")
    is_constant = (
        is_index_letter(name) or name in "abc" or has_capitals and not is_capital(name) and "{" not in name
    )
    return (not is_constant or "epsilon" in name) and not any(map(outside, state.plan.roots))


def indexed_guess(state: State, base: Node, below: Node) -> Guess:
    """An undeclared parameter with a subscript is a vector or a matrix."""
    guess = Guess(base.text, 2 if below.kind != "number" and index_lists(below, 2, 2) else 1)
    if state.plan.guesses.get(base.text) == guess:
        raise Unreadable(f"the subscript of ${base.text}$ is not understood", below.span)
    return guess
