"""Parse the words of a `Let`, `Define` or `Assume` into clauses: formulas, what is said of them, and for what."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from chalkproof.documents.model import Link, Math
from chalkproof.formulas.declarations import PLAIN, Adjectives, subjects
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.inference import POSITIVE
from chalkproof.formulas.statements import is_stated, proposition, split
from chalkproof.formulas.syntax import Chain, Node, free_names, items, names, scripts
from chalkproof.notes.sentences import FORMULA, INLINE
from derive.terms import NATURALS, ZERO, Domain

SEPARATOR = re.compile(
    r"(?:[,;:]|(?:and|that|also|both|let|assume|define|further|now|with|where|such that|satisfy|satisfying)\b|\s)*"
)
QUANTIFIER = re.compile(
    rf",? ?\(?(?:holds? )?(?:(?P<all>for (?:all|each|every|any))|for|whenever) (?={FORMULA})"
)
VERB = re.compile(r" ?(?:be|is|are)\b")
EXTREMUM = re.compile(
    rf" ?(?:(?:be|is) (?:an?|the) (?:global )?)?(?P<kind>min|max)im(?:i[sz]es?|i[sz]er of|um of) (?={FORMULA})"
)
DESCRIPTION = re.compile(
    rf" ?(?:be|is|are|denotes?|represents?|the|an?)\b[^{FORMULA[1:-1]}]*?(?=(?:,| and) {FORMULA}|$)"
)
NAMING = re.compile(rf" ?(?:the|an?) (?:(?!if\b|for\b|not\b)[\w'’-]+:? )+(?={FORMULA})")
FILLERS = (
    r"an?|any|and|two|three|some|both|arbitrary|fixed|given|real(?:-valued)?|column|square|mutually"
    r"|(?:number|scalar|constant|vector|function|sequence)s?|matrix|matrices"
)
PROPERTIES = {
    "symmetric": {"symmetric"},
    "invertible|non-?singular": {"invertible"},
    "positive[- ]definite": {"positive_definite"},
    "positive[- ]semi[- ]?definite|PSD": {"positive_semidefinite"},
    "orthogonal": {"orthogonal"},
    "diagonal": {"diagonal"},
    "smooth|(?:(?:twice|continuously|infinitely)[- ])*differentiable": {"smooth"},
    "convex": {"convex"},
}
CONSTANTS = {"smooth": ("smoothness", "smooth"), "strongly convex": ("strong_convexity", "convex")}
DOMAINS = {
    "positive": POSITIVE,
    "non-?negative": Domain(low=ZERO),
    "negative": Domain(high=ZERO, high_open=True),
    "natural": NATURALS,
}


@dataclass(slots=True)
class Clause:
    """One relation, list of names or expression. `extremum` is "min" or "max" with the function that has it."""

    node: Node
    math: Math
    adjectives: Adjectives = PLAIN
    said: set[str] = field(default_factory=set)
    remarks: list[Node] = field(default_factory=list)
    extremum: tuple[str, Node] | None = None
    company: list[Node] = field(default_factory=list)


class Phrase:
    """A cursor over the words of a sentence. It is `partial` once it has passed over words it does not know."""

    def __init__(self, words: str, parts: Iterable[Math | Link]) -> None:
        self.words, self.parts, self.at, self.partial = words.rstrip(". "), list(parts), 0, False

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.words, self.at)
        self.at = match.end() if match else self.at
        return match

    def sees(self, pattern: re.Pattern[str] | str) -> bool:
        return bool(re.compile(pattern).match(self.words, self.at))

    def part(self) -> Math | Link:
        """The formula or link that was passed last."""
        return self.parts[len(re.findall("[\ue000-\ue002]", self.words[: self.at])) - 1]

    def formula(self) -> Math:
        part = self.part() if self.take(f" ?{FORMULA}") else None
        if not isinstance(part, Math):
            raise Unreadable(
                f'the words "{self.rest()}" are not understood' if self.rest() else "it has no formula"
            )
        if part.error:
            raise Unreadable(part.error)
        return part

    def rest(self) -> str:
        return re.sub("[\ue000-\ue002]", "…", self.words[self.at :]).strip()

    def remarks(self, about: list[Node]) -> list[Node]:
        """The quantifier that comes next, with all the formulas that go on to list what it binds."""
        found: list[Node] = []
        while match := self.take(QUANTIFIER):
            nodes = nodes_of(self.formula())
            while more := self._further(about, found + nodes):
                nodes += more
            found += [Node("forall", "", (node,)) if match["all"] else node for node in nodes]
            found += self._restriction(nodes)
            self.take(r"\)|,? ?and(?= for)")
        return found

    def _restriction(self, bound: list[Node]) -> list[Node]:
        """A formula after "with" restricts a quantifier only if it speaks of what that binds."""
        start = self.at
        nodes = nodes_of(self.formula()) if self.take(rf",? (?:with|such that) (?={FORMULA})") else []
        if any(
            head.text in free_names(node) for node in nodes for other in bound for head in subjects(other)
        ):
            return nodes
        self.at = start
        return []

    def _further(self, about: list[Node], listed: list[Node]) -> list[Node]:
        start = self.at
        if self.take(rf",? ?(?:and )?(?:all )?(?={FORMULA})") and not self.sees(
            rf"{FORMULA}(?: (?:be|is|are|for)\b)"
        ):
            nodes = nodes_of(self.formula())
            written = {name for node in about for name in names(node)}
            indices = {name for node in about for name in _index_names(node)}
            heads = [head for node in nodes for head in subjects(node)]
            is_bound = any(node.text[:1] in ("l", "g") and node.kind == "relation" for node in nodes)
            is_declaration = any(subjects(node) and node.text in ("in", "colon to") for node in about)
            allowed = indices if is_bound or is_declaration or not about else written
            if heads and all(head.kind == "name" and (head.text in allowed or not about) for head in heads):
                return nodes
        self.at = start
        return []


def nodes_of(math: Math) -> list[Node]:
    return [proposition(chain) for chain in _chains(math, remarks=False)]


def _chains(math: Math, remarks: bool) -> list[Chain]:
    chains = split(math.text, remarks)
    for chain in chains:
        if chain.doubt and not is_stated(chain.doubt, chains, math.text):
            raise Unreadable(f'the remark "{chain.doubt}" is not understood')
    if not chains:
        raise Unreadable("a formula is empty")
    return chains


def parse_clauses(phrase: Phrase, keyword: str) -> list[Clause]:
    clauses: list[Clause] = []
    undescribed = unquantified = 0
    phrase.take(SEPARATOR)
    leading = phrase.remarks([])
    while phrase.take(SEPARATOR) and (phrase.rest() or not clauses):
        if keyword == "Define":
            phrase.take(NAMING)
        clauses += _clauses_of(phrase.formula(), keyword)
        if keyword == "Define":
            _named_definition(phrase, clauses)
        if _predicate(phrase, clauses[undescribed:], keyword):
            undescribed = len(clauses)
        if remarks := phrase.remarks([clause.node for clause in clauses[unquantified:]]):
            _attach(remarks, clauses[unquantified:])
            unquantified = len(clauses)
            if _predicate(phrase, clauses[undescribed:], keyword) or not phrase.sees(
                r",? ?(?:and )?" + FORMULA
            ):
                undescribed = len(clauses)
    _attach(leading, clauses)
    return _without_ranges(clauses, keyword)


def _without_ranges(clauses: list[Clause], keyword: str) -> list[Clause]:
    """A range that follows a comma, as in "x_i > 0, i = 1, ..., n", is a quantifier for the clauses before it."""
    kept: list[Clause] = []
    for clause in clauses:
        letters = {head.text for head in subjects(clause.node)} if clause.node.kind == "relation" else set()
        is_run = clause.node.text == "eq" or keyword != "Assume"
        indexed = [other for other in kept if letters and letters <= _index_names(other.node) and is_run]
        indexed = [
            other for other in indexed if not any(letters & set(names(node)) for node in other.remarks)
        ]
        for other in indexed:
            other.remarks.append(clause.node)
        if not indexed or clause.node.text != "eq" and clause.math is not indexed[-1].math:
            kept.append(clause)
    return kept


def _index_names(node: Node) -> set[str]:
    """The free names that stand in a subscript, or in a superscript of the left side."""
    left = node.children[0] if node.kind == "relation" else node
    below = {name for part in node.walk() for name in names(scripts(part)[1])}
    bracketed = {
        name for part in node.walk() if scripts(part)[2].kind == "group" for name in names(scripts(part)[2])
    }
    above = {name for item in items(left) for name in names(scripts(item)[2])}
    return (below | bracketed | above) & free_names(node)


def _clauses_of(math: Math, keyword: str) -> list[Clause]:
    if keyword == "Assume" or any(chain.lead for chain in split(math.text, remarks=False)):
        return [
            Clause(proposition(chain), math, remarks=[*chain.conditions]) for chain in _chains(math, True)
        ]
    return [Clause(node, math) for node in nodes_of(math)]


def _named_definition(phrase: Phrase, clauses: list[Clause]) -> None:
    """`z` as `2x` is the equation of the two, and `f: R -> R` by `f(x) = x` its second formula."""
    if clauses and clauses[-1].node.kind != "relation" and phrase.take(r" (?:as|to be|by):? "):
        math = phrase.formula()
        body = nodes_of(math)[0]
        node = body if body.kind == "relation" else Node("relation", "eq", (clauses[-1].node, body))
        clauses[-1] = Clause(node, math)
    else:
        phrase.take(rf" (?:as|by)(?=:? {FORMULA})")


def _attach(remarks: list[Node], clauses: list[Clause]) -> None:
    """A quantifier is for the clauses that mention what it binds, and always for the last one."""
    for clause in clauses:
        written = set(names(clause.node))
        inner = [remark.children[0] if remark.kind == "forall" else remark for remark in remarks]
        bound = {head.text for node in inner for head in subjects(node)}
        if written & bound or clause is clauses[-1] and not any(bound & set(names(c.node)) for c in clauses):
            clause.remarks += remarks


def _predicate(phrase: Phrase, group: list[Clause], keyword: str) -> bool:
    if not group:
        return False
    if match := phrase.take(EXTREMUM):
        group[-1].extremum = (match["kind"], nodes_of(phrase.formula())[0])
        return True
    start = phrase.at
    if phrase.take(VERB):
        adjectives, said = _adjectives(phrase)
        if said and phrase.sees(
            rf"$|[,;]? ?(?:{FORMULA}|(?:for|with|where|such|let|that|assume)\b)|,? and |, "
        ):
            _describe(phrase, group, adjectives, said)
            return True
        phrase.at = start
    if keyword != "Assume" and phrase.take(DESCRIPTION):
        phrase.partial = phrase.partial or group[-1].node.text not in ("eq", "define")
        return True
    return False


def _adjectives(phrase: Phrase) -> tuple[Adjectives, set[str]]:
    found, said = PLAIN, set[str]()
    while True:
        start = phrase.at
        phrase.take(r",? ?(?:and )?")
        if match := phrase.take(rf"{INLINE}(?= ?- ?(smooth|strongly[- ]convex)\b)"):
            constant, (field_name, implied) = phrase.part(), CONSTANTS[match[1].replace("-", " ")]
            assert isinstance(constant, Math)
            constants = (*found.constants, (field_name, nodes_of(constant)[0]))
            found = replace(found, constants=constants, properties=found.properties | {implied})
            word = phrase.take(rf" ?- ?{match[1]}")
        elif known := next((pattern for pattern in PROPERTIES if phrase.sees(rf"(?:{pattern})\b")), None):
            found, word = replace(found, properties=found.properties | PROPERTIES[known]), phrase.take(known)
        elif known := next((pattern for pattern in DOMAINS if phrase.sees(rf"{pattern}\b")), None):
            found, word = replace(found, domain=DOMAINS[known]), phrase.take(known)
        elif word := phrase.take(r"random (?:variable|vector)s?\b|random\b"):
            found = replace(found, random=True)
        elif word := phrase.take(r"integers?\b"):
            found = replace(found, integer=True)
        elif not (word := phrase.take(rf"(?:independent|non-?zero|{FILLERS})\b")) or word.group() == "and":
            phrase.at = start
            return found, said
        said.add(word.group().replace("non-", "non") if word else "")


def _describe(phrase: Phrase, group: list[Clause], adjectives: Adjectives, said: set[str]) -> None:
    """Adjectives are for the last formula, the bare names before it, and a list of declarations like it."""
    last = group[-1].node
    alike = [clause for clause in group if _outline(clause.node) == _outline(last)]
    if last.kind == "relation" and (len(alike) < len(group) or not adjectives.properties):
        phrase.partial = phrase.partial or len(alike) > 1 and bool(adjectives.properties)
        alike = [group[-1]]
    for clause in alike:
        clause.adjectives, clause.said = adjectives, said
    group[-1].company = [clause.node for clause in alike]


def _outline(node: Node) -> tuple[str, bool]:
    if node.kind != "relation":
        return "", False
    sizes = scripts(node.children[-1])[2].children
    return node.text, node.text == "in" and len(sizes) == 3 and sizes[0] == sizes[2]
