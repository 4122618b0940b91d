"""The state of one attempt to give a tree a meaning.

Use can reveal late what an early part of a formula needed: the size of an identity matrix, the range of a
free index, that an undeclared name is a vector. The reader notes it in the `Plan` and starts again.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple, NoReturn

from chalkproof.formulas.scope import Entry, Scope
from chalkproof.formulas.syntax import Node, core, free_names, is_mark, names, scripts
from chalkproof.formulas.vocabulary import DIFFERENTIALS, IDENTITIES, INDEX_LETTERS, ONES, ZEROS
from derive.terms import ONE, REALS, SIZES, Definition, Domain, Range, Span, Symbol, Term, Var
from derive.walk import declaration_terms, free_symbols

INTEGERS = Domain(integer=True)
SIZED = (*IDENTITIES, *ONES, *ZEROS, "1", "0")
Reader = Callable[["State", Node], Term]


class Revised(Exception):
    """The plan has changed, so the reading must start again."""


@dataclass(frozen=True, slots=True)
class Guess:
    """An undeclared name. `rank` is 0 for a number, 1 for a vector and 2 for a matrix."""

    name: str
    rank: int = 0
    indices: int = 0
    above: bool = False
    endless: bool = False
    domain: Domain = REALS
    random: bool = False
    like: str = ""
    is_wide: bool = False  # a matrix that use may not make a column


class Choice(NamedTuple):
    """Two ways to read a span. A `fallback` second way is tried only if the first makes no sense."""

    span: Span
    first: str
    second: str
    fallback: bool


@dataclass
class Plan:
    """What outlasts a new start. `guessable` names may be inferred even when `infer` is off."""

    scope: Scope
    roots: tuple[Node, ...]
    infer: bool = False
    guessable: frozenset[str] = frozenset()
    quantified: frozenset[str] = frozenset()
    flipped: frozenset[Choice] = frozenset()
    choices: dict[Choice, None] = field(default_factory=dict)
    guesses: dict[str, Guess] = field(default_factory=dict)
    stretched: set[str] = field(default_factory=set)  # made vectors only to fit what stands beside them
    pinned: set[str] = field(default_factory=set)  # for which that led to nonsense
    scalars: dict[Guess, Symbol] = field(default_factory=dict)
    ranges: dict[str, Range] = field(default_factory=dict)
    unknown_sizes: dict[Hashable, Var] = field(default_factory=dict)
    may_be_one: set[Term] = field(default_factory=set)
    solved: dict[Term, Term] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    work: int = 0

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for root in self.roots for node in root.walk()]

    @cached_property
    def dotted(self) -> list[Node]:
        """The sums, products, lists and matrices that have dots among their terms."""
        holders = [node for node in self.nodes if node.kind in ("sum", "product", "list", "matrix")]
        return [
            node
            for node in holders
            if any(
                is_mark(part, "\\dots", "\\vdots")
                for child in node.children
                for part in (child, *child.children)
            )
        ]

    @cached_property
    def subscripts(self) -> set[str]:
        """The names that may index something: those in a subscript or a bracketed superscript."""
        scripted = [
            node.children for node in self.nodes if node.kind == "script" and node.children[0].kind != "mark"
        ]
        scripted = [
            parts for parts in scripted if not (parts[0].text in SIZED and core(parts[1]).kind == "name")
        ]
        holders = [below for _, below, _ in scripted] + [
            above for _, _, above in scripted if above.kind == "group"
        ]
        return {name for holder in holders for name in names(holder)}

    @cached_property
    def indexing(self) -> set[str]:
        """The names in the subscript or bracketed superscript of a name that has no bracket after it."""
        called = {
            id(head)
            for node in self.nodes
            for head, bracket in pairwise(node.children if node.kind == "product" else ())
            if core(bracket).kind == "group"
        }
        scripted = (node for node in self.nodes if core(node).kind == "name" and id(node) not in called)
        return {
            name
            for node in scripted
            for script in scripts(node)[1:]
            if script.kind == "group" or script is scripts(node)[1]
            for name in names(script)
        }

    @cached_property
    def only_indices(self) -> set[str]:
        """The letters that stand only in subscripts of two, or where an index does, as `c` in `z_c / z_k`."""
        scripted = [scripts(node)[:2] for node in self.nodes]
        indexed = {base.text for base, below in scripted if below.text in INDEX_LETTERS}
        vectors = {name for name in indexed if self.is_declared_vector(name)}
        inside = Counter(
            part.text
            for _, below in scripted
            if len(below.children) == 2 and below.kind == "product"
            for part in below.children
        )
        inside.update(below.text for base, below in scripted if base.text in vectors and len(below.text) == 1)
        families = {
            key.removesuffix("_#") for key in (*self.scope.entries, *self.guesses) if key.endswith("_#")
        }
        indices = (below.text for base, below in scripted if base.text in {*families, "\\sum"} - vectors)
        inside.update(letter for letter in indices if letter in ("a", "b", "c"))
        written = Counter(node.text for node in self.nodes if node.kind == "name")
        return {name for name, count in written.items() if inside[name] == count}

    def is_declared_vector(self, name: str) -> bool:
        entry = self.scope.entries.get(name)
        symbol = entry.meaning if entry and not entry.guess else None
        return isinstance(symbol, Symbol) and symbol.shape.rows != ONE == symbol.shape.columns

    @cached_property
    def varied(self) -> set[str]:
        """The names by which something may be differentiated."""
        bottoms = [node.children[1] for node in self.nodes if node.kind == "frac"]
        holders = [node for node in bottoms if {*DIFFERENTIALS, "\\partial"} & {n.text for n in node.walk()}]
        holders += [
            below for base, below, _ in map(scripts, self.nodes) if is_mark(base, "\\nabla", "\\partial")
        ]
        return {name for holder in holders for name in names(holder)}

    @cached_property
    def primes_transpose(self) -> bool:
        """Does a primed capital or bracket stand just before itself?"""
        products = (node.children for node in self.nodes if node.kind == "product")
        pairs = ((*scripts(first), second) for factors in products for first, second in pairwise(factors))
        return any(
            is_mark(above, "'")
            and base == second
            and (base.kind == "group" or base.text.rstrip("}")[-1:].isupper())
            for base, _, above, second in pairs
        )

    @cached_property
    def has_bold(self) -> bool:
        written = " ".join((*self.scope.entries, *(node.text for node in self.nodes)))
        return any(font in written for font in ("\\mathbf", "\\boldsymbol", "\\vec"))

    @cached_property
    def places(self) -> dict[str, list[tuple[Node, int]]]:
        """For each name, the parent of every factor that it heads and the position of that factor."""
        found: dict[str, list[tuple[Node, int]]] = {}
        for parent in (Node("root", "", self.roots), *self.nodes):
            for position, child in enumerate(parent.children):
                if parent.kind != "script" or position:
                    found.setdefault(scripts(child)[0].text, []).append((parent, position))
        return found

    @cached_property
    def earlier_sizes(self) -> set[str]:
        """The names of the sizes that earlier readings have put in the scope."""
        symbols = (entry.meaning for entry in self.scope.entries.values() if entry.guess)
        sizes = (size for each in symbols if isinstance(each, Symbol) for size in declaration_terms(each))
        return {size.symbol.name for size in sizes if isinstance(size, Var)}

    @cached_property
    def free(self) -> set[str]:
        return {name for root in self.roots for name in free_names(root)}


@dataclass(slots=True)
class State:
    """`local` holds bound names, `inferred` the guessed ones, and `free` the free indices.

    `indexings` holds, for each index, what it has indexed and at which offset.
    `hidden` lists the names that an unknown quantity mentions without having them as arguments.
    `constants` are the symbols that an expectation has held fixed. It `is_stale` once the plan knows a size
    that its terms do not. `demands` say that the arguments of its calls lie in their domains.
    """

    plan: Plan
    read: Reader
    local: dict[str, Entry] = field(default_factory=dict)
    inferred: dict[str, Entry] = field(default_factory=dict)
    free: dict[str, Symbol] = field(default_factory=dict)
    uses: set[str] = field(default_factory=set)
    indexings: dict[Term, list[tuple[Fraction, Range]]] = field(default_factory=dict)
    limits: dict[Symbol, Range] = field(default_factory=dict)
    instances: dict[Hashable, Definition] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    constants: set[Symbol] = field(default_factory=set)
    demands: list[Term] = field(default_factory=list)
    is_stale: bool = False
    depth: int = 0
    asserts: bool = True
    in_expectation: bool = False
    in_quantifier: bool = False

    @property
    def scope(self) -> Scope:
        return self.plan.scope

    def term(self, node: Node) -> Term:
        return self.read(self, node)

    def declared(self, key: str) -> Entry | None:
        return self.local.get(key) or self.plan.scope.entries.get(key)

    def knows(self, key: str) -> bool:
        return bool(self.declared(key)) or key in self.plan.guesses

    def may_guess(self, name: str) -> bool:
        return self.plan.infer or name in self.plan.guessable

    @contextmanager
    def binding(self, symbols: Mapping[str, Symbol | Definition], alone: bool = False) -> Iterator[None]:
        """Read with these names bound, and `alone` with no others."""
        outer = self.local
        self.local = ({} if alone else outer) | {key: Entry(symbol) for key, symbol in symbols.items()}
        try:
            yield
        finally:
            self.local = outer
            bound = set(symbols.values()) if self.demands else set()
            self.demands = [each for each in self.demands if bound.isdisjoint(free_symbols(each))]

    def choose(self, span: Span, first: str, second: str, fallback: bool = False) -> bool:
        """Is the second way to be taken in this attempt?"""
        choice = Choice(span, first, second, fallback)
        self.plan.choices[choice] = None
        return choice in self.plan.flipped

    def revise(self, key: str, guess: Guess) -> NoReturn:
        """A name that turns out to be a vector or matrix takes over the family of its entries."""
        guesses, entries = self.plan.guesses, key + "_#" * guess.rank
        if guess.rank and not guess.indices and entries in guesses and guesses[entries].rank == 0:
            del guesses[entries]
        guesses[key] = guess
        self.start_again()

    def narrow(self, symbol: Symbol, domain: Domain) -> NoReturn:
        key = next((key for key, entry in self.inferred.items() if entry.meaning is symbol), None)
        if key is not None:
            self.revise(key, replace(self.plan.guesses[key], domain=domain))
        self.plan.scope = self.scope.amended(symbol, replace(symbol, domain=domain))
        self.start_again()

    def start_again(self) -> NoReturn:
        """For a change of symbols, which all that was worked out about sizes may mention."""
        self.plan.solved.clear()
        self.plan.ranges.clear()
        raise Revised

    def size(self, key: Hashable, may_be_one: bool = False) -> Term:
        """The size that use has fixed for this key, or an unknown one."""
        unknown = self.plan.unknown_sizes
        if key not in unknown:
            taken = self.plan.earlier_sizes | {size.symbol.name for size in unknown.values()}
            name = next(name for number in count(1) if (name := f"d_{{{number}}}") not in taken)
            unknown[key] = Var(Symbol(name, domain=SIZES))
            self.plan.may_be_one.update([unknown[key]] if may_be_one else [])
        size: Term = unknown[key]
        while size in self.plan.solved:
            size = self.plan.solved[size]
        return size

    def is_unknown(self, size: Term | None) -> bool:
        return isinstance(size, Var) and size in self.plan.unknown_sizes.values()
