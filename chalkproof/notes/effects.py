"""What the clauses of one `Let`, `Define` or `Assume` do to what is in force."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from chalkproof.formulas.attempts import attempts, only
from chalkproof.formulas.declarations import PLAIN, declared, index_ranges, keys_of, subjects, with_constants
from chalkproof.formulas.definitions import defined
from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.heads import head_of, script_names
from chalkproof.formulas.lookup import is_function
from chalkproof.formulas.reading import read_with
from chalkproof.formulas.relations import proposition
from chalkproof.formulas.scope import Entry, Scope, family_key
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import Node, core, items, names, parts, scripts, spelling
from chalkproof.notes import properties
from chalkproof.notes.clauses import Clause
from chalkproof.notes.model import Context, Hypothesis, Sentence
from derive.latex import latex
from derive.problem import Fact
from derive.terms import ONE, REALS, SIZES, Symbol, Term

TYPE_WORDS = {"real", "number", "numbers", "scalar", "scalars", "constant", "constants"}
NOT_NUMBERS = {
    "vector",
    "vectors",
    "random vector",
    "random vectors",
    "matrix",
    "matrices",
    "function",
    "functions",
}


@dataclass(slots=True)
class Effects:
    """`recent` holds the keys that were declared in this section, and `amendments` what an `Assume` changed."""

    context: Context
    sentence: Sentence
    recent: Collection[str]
    declared: list[str] = field(default_factory=list)
    amendments: list[tuple[str, Symbol]] = field(default_factory=list)

    @property
    def scope(self) -> Scope:
        return self.context.scope

    def apply(self, clauses: Sequence[Clause]) -> None:
        """A clause may use a name that a later one declares, as in "Let z = 2x, where x > 0"."""
        postponed, defines = [], self.sentence.keyword != "Assume"
        for clause in sorted(clauses, key=lambda clause: defines and _is_definition(clause.node)):
            before = self.context
            try:
                self._clause(clause)
            except Undeclared:
                self.context = before
                postponed.append(clause)
        for clause in reversed(postponed):
            self._clause(clause)

    def _clause(self, clause: Clause) -> None:
        is_new = any(not self._knows(subject) for subject in subjects(clause.node))
        if clause.extremum:
            self._extremum(clause, *clause.extremum)
        elif self.sentence.keyword == "Assume" and not (is_new and clause.node.text in ("in", "colon to")):
            self._assume(clause)
        elif _is_definition(clause.node):
            self._define(clause)
        elif (
            self.sentence.keyword == "Define"
            and clause.node.text not in ("in", "colon to")
            and not subjects(clause.node)
        ):
            raise Unreadable("it defines no name")
        else:
            self._let(clause, is_new)

    def _knows(self, subject: Node) -> bool:
        heads = (head_of(subject, indices) for indices in ((), script_names(subject)))
        return (
            any(head and head.key in self.scope.entries for head in heads)
            or core(subject).text in self.scope.entries
            and self.sentence.keyword == "Assume"
        )

    def _moved(self, scope: Scope, keys: Sequence[str] = ()) -> None:
        self.context = self.context.moved_to(scope, keys)
        self.declared += keys

    def _let(self, clause: Clause, is_new: bool) -> None:
        node, adjectives = clause.node, clause.adjectives
        is_bare = node.kind != "relation"
        has_type = (
            adjectives.random or adjectives.integer or adjectives.domain != REALS or clause.said & TYPE_WORDS
        )
        if not subjects(node) or not is_new and (is_bare and not has_type or self._refines(node)):
            self._declare_reals(node)
            return self._assume(clause)
        if is_bare and (not has_type or clause.said & NOT_NUMBERS):
            raise Unreadable(f"it does not give the type of ${spelling(node)}$")
        remarks = [remark.children[0] if remark.kind == "forall" else remark for remark in clause.remarks]
        letters = {name for subject in subjects(node) for name in script_names(subject)}
        own = [
            remark
            for remark in remarks
            if not subjects(remark) or {head.text for head in subjects(remark)} & letters
        ]
        if (
            remarks
            and not own
            and not letters
            and all(name not in names(node) for r in remarks for name in names(r))
        ):
            raise Unreadable("its remark speaks of no index")
        scope, ranges = index_ranges(own, self.scope)
        try:
            self._moved(*declared(node, scope, ranges, adjectives, origin=self.sentence))
        except Undeclared:
            if node.text[0] not in "lg" or node.text.count(" ") != 1:
                raise
            self._declare_reals(node)
            return self._assume(clause)
        self._what_types_cannot_say(clause)

    def _what_types_cannot_say(self, clause: Clause) -> None:
        listed = Node("list", ",", subjects(clause.node))
        is_typed = clause.node.kind == "relation"
        rest = replace(PLAIN, domain=clause.adjectives.domain) if is_typed else PLAIN
        if rest != PLAIN or "nonzero" in clause.said:
            extra = replace(clause, adjectives=rest)
            self._hypothesis(
                lambda state: properties.described(state, extra, listed), [listed], clause.remarks
            )
        self._independence(clause)

    def _independence(self, clause: Clause) -> None:
        if "independent" in clause.said and clause.company:
            written = [item for node in clause.company for item in subjects(node) or items(node)]
            self._hypothesis(lambda state: properties.independent(state, written), written, ())

    def _refines(self, node: Node) -> bool:
        """Does a bound add to what is known of a name, rather than declare it afresh?"""
        if node.kind != "relation" or node.text[0] not in "lg":
            return False
        heads = [
            head
            for subject in subjects(node)
            for letters in ((), script_names(subject))
            if (head := head_of(subject, letters))
        ]
        keys = [head.key for head in heads if head.key in self.scope.entries]
        is_size = any(getattr(self.scope.entries[key].meaning, "domain", None) == SIZES for key in keys)
        mentions_others = len(names(node)) > len(
            {name for subject in subjects(node) for name in names(subject)}
        )
        is_recent = all(key in self.recent for key in keys)
        return (
            all(key in self.declared for key in keys)
            or is_size
            and is_recent
            or mentions_others
            and is_recent
        )

    def _declare_reals(self, node: Node) -> None:
        """In `Let 0 < a < b` or `Let x != 0`, each new bare name is a real number."""
        sides = (
            node.children
            if node.kind == "relation" and set(node.text.split()) <= {"lt", "le", "gt", "ge", "ne"}
            else ()
        )
        for item in (item for side in sides for item in items(side)):
            if item.kind == "name" and item.text not in (*self.scope.entries, "e", "\\pi", "\\infty"):
                self._moved(
                    self.scope.adding(item.text, Entry(Symbol(item.text), origin=self.sentence)), [item.text]
                )

    def _define(self, clause: Clause) -> None:
        head, body = clause.node.children
        if clause.adjectives != PLAIN:
            raise Unreadable("a defined name takes no adjectives")
        if self._is_constraint(head):
            return self._assume(clause)
        scope, key = defined(head, body, self.scope, clause.remarks, origin=self.sentence)
        self._moved(scope, [key])

    def _is_constraint(self, head: Node) -> bool:
        """An equation for one member of a declared family, or for the entries of a declared matrix, defines nothing."""
        plain = head_of(head, script_names(head))
        if plain is None:
            return self.sentence.keyword == "Let"
        base, below, above = scripts(parts(head, "product")[-1])
        name = plain.name.partition("_")[0].partition("^{(")[0]
        count = len(items(below)) if above.kind != "group" else 0
        key = family_key(name, count, int(above.kind == "group"))
        member = self.scope.entries.get(key) if key != name else None
        if not plain.indices and member and isinstance(member.meaning, Symbol) and not is_function(member):
            return (
                key in (*self.recent, *self.declared)
                and plain.key not in self.scope.entries
                or bool(script_names(head))
            )
        whole = self.scope.entries.get(base.text)
        is_array = (
            whole is not None and isinstance(whole.meaning, Symbol) and whole.meaning.shape.columns != ONE
        )
        return is_array and len(plain.indices) == 2 and base.text in (*self.recent, *self.declared)

    def _assume(self, clause: Clause) -> None:
        node = clause.node
        if node.kind in ("relation", "logic"):
            roots = node.children if node.kind == "relation" else [node]
            self._hypothesis(lambda state: proposition(state, node), roots, clause.remarks)
            node = node.children[0]
        elif not clause.said:
            raise Unreadable(f"it says nothing of ${spelling(node)}$")
        if self._amend_functions(clause, node):
            return
        if clause.adjectives != PLAIN and not clause.adjectives.random or "nonzero" in clause.said:
            self._hypothesis(lambda state: properties.described(state, clause, node), [node], clause.remarks)
        elif clause.adjectives.random and "independent" not in clause.said:
            raise Unreadable("only a `Let` can declare a random variable")
        self._independence(clause)

    def _amend_functions(self, clause: Clause, node: Node) -> bool:
        """A declared function takes an assumed adjective into its declaration, for as long as it is assumed."""
        heads = [head_of(item) for item in items(node)]
        keys = [head.key for head in heads if head and head.key in self.scope.entries]
        symbols = [self.scope.entries[key].meaning for key in keys]
        if len(keys) < len(heads) or not all(
            isinstance(symbol, Symbol) and symbol.arguments for symbol in symbols
        ):
            return False
        if not clause.adjectives.properties or not clause.adjectives.properties <= {"smooth", "convex"}:
            return False
        constants, scope, _ = with_constants(clause.adjectives, self.scope)
        self._moved(scope)
        for key in keys:
            old = self.scope.entries[key].meaning
            assert isinstance(old, Symbol)
            new = replace(
                old,
                properties=old.properties | clause.adjectives.properties,
                smoothness=constants.get("smoothness", old.smoothness),
                strong_convexity=constants.get("strong_convexity", old.strong_convexity),
            )
            self._moved(self.scope.amended(old, new))
            self.amendments += [(key, old)] if self.sentence.keyword == "Assume" else []
        return True

    def _extremum(self, clause: Clause, kind: str, function: Node) -> None:
        point = clause.node
        if point.text == "in":
            self._moved(*declared(point, self.scope, {}, origin=self.sentence))
            point = point.children[0]
        head = head_of(point, ())
        if head and not head.parameters and head.key not in self.scope.entries:
            call = only(attempts(lambda state: properties.function_of(state, function), self.scope, ())).value
            symbol = Symbol(head.name, call.arguments[0].shape)
            uses = frozenset(keys_of(self.scope, symbol.shape))
            self._moved(self.scope.adding(head.key, Entry(symbol, uses, origin=self.sentence)), [head.key])
        self._hypothesis(lambda state: properties.extremal(state, point, kind, function), [point], ())
        stated = self.context.hypotheses[-1]
        if gradient := properties.zero_gradient(stated.fact.statement):
            consequence = replace(stated, fact=Fact(gradient, latex(gradient)))
            self.context = replace(self.context, consequences=(*self.context.consequences, consequence))

    def _hypothesis(
        self, read: Callable[[State], Term], roots: Sequence[Node], remarks: Sequence[Node]
    ) -> None:
        reading = read_with(read, roots, remarks, self.scope)
        if reading.error:
            raise reading.error
        if len(reading.goals) != 1:
            raise Unreadable(
                f"it has two readings: {', or '.join(reading.descriptions)}"
                if reading.goals
                else "it is no exact statement"
            )
        self._moved(self.scope.following(reading.scope))
        statement = reading.statement
        uses = frozenset(key for key in reading.uses if key in self.scope.entries)
        hypothesis = Hypothesis(Fact(statement, latex(statement)), uses, self.sentence)
        self.context = replace(self.context, hypotheses=(*self.context.hypotheses, hypothesis))


def _is_definition(node: Node) -> bool:
    return node.kind == "relation" and node.text in ("eq", "define") and not subjects(node)
