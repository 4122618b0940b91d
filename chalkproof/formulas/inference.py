"""Give a type to a name that the author did not declare, by convention and by use."""

import re
from dataclasses import replace

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import index, index_lists, is_index_letter
from chalkproof.formulas.scope import Entry, family_key
from chalkproof.formulas.shapes import described, fitted, is_capital
from chalkproof.formulas.state import Guess, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    leaves,
    names,
    parts,
    scripted,
    scripts,
    spelling,
)
from derive.terms import ONE, REALS, SCALAR, ZERO, Domain, Range, Shape, Symbol, Term, Var

FUNCTION_LETTERS = re.compile(
    r"[fghpqFGLJPKH]|\\(ell|phi|varphi|psi|sigma|Phi|Pr|mathcal|mathbb|operatorname|text)\b"
)
PROBABILITY = re.compile(r"[pqP]($|[_^])|\\(Pr|mathbb\{P\}|mathrm\{[pP]\}|operatorname\{Pr\})")
EXPECTATIONS = re.compile(r"E|\\math\w+\{[EV]\}|\\operatorname\{([Vv]ar|[Cc]ov)\}")
RANDOM_LETTERS = ("X", "Y", "Z")
POSITIVE = Domain(low=ZERO, low_open=True)
BOLD = re.compile(r"\\(?:mathbf|boldsymbol|vec)\{(\\?\w+)\}")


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
    if guess.like and (model := state.declared(guess.like)) and isinstance(model.meaning, Symbol):
        return model.meaning.shape
    if guess.rank == 0:
        return SCALAR
    return Shape(state.size((key, "rows")), state.size((key, "columns"), True) if guess.rank == 2 else ONE)


def _in_words(symbol: Symbol) -> str:
    value = "an integer" if symbol.domain.integer else described(symbol.shape).partition(" of length")[0]
    value = "a matrix" if symbol.shape.columns != ONE else value
    if symbol.arguments:
        return f"${symbol.name}$ is an unknown function"
    subject = f"each member of the family ${symbol.name}$" if symbol.ranges else f"${symbol.name}$"
    return f"{subject} is {value}{', and random' if symbol.random else ''}"


def guess_name(state: State, base: Node, below: Node, label: str, above: tuple[Node, ...]) -> None:
    """Add the guess under which a lookup of this name, with this label or upper indices, will succeed."""
    lower = _indices(state, base.text, below)
    name = scripted(base.text, "" if lower else spelling(below), label)
    key = family_key(name, len(lower), len(above))
    if key in state.plan.guesses:
        raise Unreadable(f"${name}$ is used in ways that do not agree", base.span)
    rank = (2 if is_capital(base.text) else 1) if is_bold(base.text) else 0
    model = state.declared(base.text)
    inherits = model and key != base.text and (rank or not lower) and not is_capital(base.text)
    random = state.in_expectation and _is_random(state, base.text)
    guess = Guess(
        name, rank, len(lower) + len(above), bool(above), random=random, like=base.text * bool(inherits)
    )
    state.plan.guesses[key] = guess
    _drop_superseded(state, key, guess)


def _drop_superseded(state: State, key: str, guess: Guess) -> None:
    """A family takes over its numbered members, and a bold name its entries."""
    if guess.indices:
        member = re.escape(guess.name) + (r"\^\{\([0-9]+\)\}" if guess.above else r"_\{?[0-9nmNT,]+\}?")
    elif guess.rank and not guess.above:
        member = re.escape(plain(guess.name)) + r"(_#|_[1-9])+"
    else:
        return
    superseded = [other for other in state.plan.guesses if other != key and re.fullmatch(member, other)]
    for other in superseded:
        del state.plan.guesses[other]
    if superseded:
        state.start_again()


def _indices(state: State, name: str, script: Node) -> tuple[Node, ...]:
    """The indices in a subscript, or none if it is a label such as `0`, `x` or `new`."""
    ways = index_lists(script, 1, 3)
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
    for term, extent in zip(indices, symbol.ranges, strict=True):
        name = term.symbol if isinstance(term, Var) else None
        is_open = name is not None and name not in state.limits and (name.name in state.free | state.local)
        fits = term in (ONE, extent.high) or name is not None and state.limits.get(name) == extent
        if not fits and not is_open:
            state.revise(key, replace(guess, endless=True))


def _is_random(state: State, name: str) -> bool:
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

    if plain(name) in RANDOM_LETTERS:
        return True
    has_capitals = any(plain(node.text) in RANDOM_LETTERS for node in state.plan.nodes if node.kind == "name")
    is_constant = (
        is_index_letter(name) or name in "abc" or has_capitals and not is_capital(name) and "{" not in name
    )
    return (not is_constant or "epsilon" in name) and not any(map(outside, state.plan.roots))


def is_call(state: State, head: Node, following: Node) -> bool:
    """Is an undeclared name before a bracket a function, rather than a factor?"""
    bracket, name = core(following), core(head).text
    is_word = name.startswith(("\\operatorname", "\\mathbb", "\\mathrm", "\\Pr", "\\text"))
    if not is_group(bracket, "()") and not (is_word and is_group(bracket, "[]", "{}")):
        return False
    inside, above = bracket.children[0], scripts(head)[2]
    if inside.kind in ("list", "relation"):
        return True
    if above.kind in ("number", "signed") and not is_word or spelling(above) in ("T", "\\top", "\\mathrm{T}"):
        return False
    calls = [_argument(node, k) for node, k in _occurrences(state, scripts(head)[:2])]
    if None in calls and not is_word:
        return inside.kind == "name" and bool(FUNCTION_LETTERS.match(name))
    simple = [call for call in calls if call and scripts(call)[0].kind in ("name", "number")]
    return bool(simple or FUNCTION_LETTERS.match(name) and not is_bold(name))


def _occurrences(state: State, name: tuple[Node, ...]) -> list[tuple[Node, int]]:
    nodes = [Node("root", "", state.plan.roots), *state.plan.nodes]
    return [
        (node, k)
        for node in nodes
        for k, child in enumerate(node.children)
        if scripts(child)[:2] == name and (node.kind != "script" or k)
    ]


def _argument(parent: Node, position: int) -> Node | None:
    following = parent.children[position + 1 : position + 2] if parent.kind == "product" else ()
    return core(following[0]).children[0] if following and is_group(core(following[0]), "()", "[]") else None


def unknown_call(state: State, head: Node, bracket: Node) -> Term:
    """A function of which nothing is known. A probability is a different one for each list of variables."""
    base, below, above = scripts(head)
    inside = bracket.children[0]
    written = [side for leaf in leaves(inside) for side in parts(leaf, "relation")]
    lower = _indices(state, base.text, below)
    name = scripted(base.text, "" if lower else spelling(below), spelling(above))
    labels = [label for script in (EMPTY if lower else below, above) for label in names(script)]
    try:
        if any(label in state.local for label in labels):
            raise Unreadable("the name of the function varies", head.span)
        arguments = tuple(state.term(node) for node in written)
    except Unreadable:
        return opaque(state, Node("product", "", (head, bracket), (head.span[0], bracket.span[1])))
    is_probability = bool(PROBABILITY.match(name))
    outline = [
        node.text
        for node in inside.walk()
        if node.kind == "relation" or node.kind == "list" and node.text != ","
    ]
    outline += [" ".join(names(core(node))) for node in written if is_probability]
    outline += [described(argument.shape).partition(" of")[0][:8].partition("$")[0] for argument in arguments]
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


def opaque(state: State, node: Node) -> Term:
    """An unknown quantity that depends on each bound name in it, for notation that has no other reading."""
    bound = [name for name in names(node) if name in state.local or name in state.plan.guessable]
    state.hidden += [name for name in names(node) if name not in bound]
    arguments = tuple(state.term(Node("name", name, (), node.span)) for name in bound)
    name = spelling(node)
    return _applied(state, f"({name})", Guess(f"\\left[{name}\\right]"), arguments)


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


def indexed_guess(state: State, base: Node, below: Node) -> Guess:
    """An undeclared parameter with a subscript is a vector or a matrix."""
    guess = Guess(base.text, 2 if below.kind != "number" and index_lists(below, 2, 2) else 1)
    if state.plan.guesses.get(base.text) == guess:
        raise Unreadable(f"the subscript of ${base.text}$ is not understood", below.span)
    return guess
