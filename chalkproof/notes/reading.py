"""Walk a document, keeping track of what is in force, and collect its steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby

from chalkproof.documents.model import Document, Math, Message, Paragraph, Section
from chalkproof.formulas.errors import Clash, Undeclared, Unreadable
from chalkproof.formulas.heads import head_of
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.statements import split
from chalkproof.formulas.syntax import items
from chalkproof.notes.claims import statement_of, steps_of
from chalkproof.notes.clauses import parse_clauses
from chalkproof.notes.draft import Draft
from chalkproof.notes.effects import apply_clauses
from chalkproof.notes.model import Context, Loose, Notes, Sentence, Step
from chalkproof.notes.phrase import Phrase
from chalkproof.notes.sentences import Found, keyword_sentences, text_of
from derive.terms import REALS, SIZES, Op, Symbol, Var


def read_notes(document: Document) -> Notes:
    reader = _Reader(Notes(document))
    with reader.region():
        reader.section(document.root)
    return reader.notes


@dataclass(slots=True)
class _Region:
    """A section, or a theorem with its proof: where an `Assume` holds."""

    sentences: set[Sentence] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)
    amendments: list[tuple[str, Symbol, object]] = field(default_factory=list)


@dataclass(slots=True)
class _Reader:
    """`shadows` holds, by key, a sentence that may still restrict a name but is not used as a fact."""

    notes: Notes
    context: Context = field(default_factory=Context)
    regions: list[_Region] = field(default_factory=list)
    shadows: dict[str, Sentence] = field(default_factory=dict)
    undefined: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def region(self, lingers: bool = False) -> Iterator[None]:
        """An `Assume` that `lingers` may be meant for the outer region too, so no step fails without it."""
        self.regions.append(_Region())
        yield
        region, context = self.regions.pop(), self.context
        ended = {sentence for sentence in region.sentences if sentence.keyword == "Assume"}
        if lingers:
            self.regions[-1].sentences |= ended
            for hypothesis in context.hypotheses:
                if hypothesis.sentence and hypothesis.sentence in ended:
                    self.shadows |= dict.fromkeys(hypothesis.uses, hypothesis.sentence)
        else:
            self.shadows = {key: sentence for key, sentence in self.shadows.items() if sentence not in ended}
        self.context = Context(
            context.scope,
            tuple(hypothesis for hypothesis in context.hypotheses if hypothesis.sentence not in ended),
            tuple(sentence for sentence in context.unread if sentence not in region.sentences),
            tuple(hypothesis for hypothesis in context.consequences if hypothesis.sentence not in ended),
        )
        for key, before, origin in reversed(region.amendments):
            self._restore(key, before, origin)

    def _restore(self, key: str, before: Symbol, origin: object) -> None:
        entry = self.context.scope.entries.get(key)
        if entry and entry.origin is origin and isinstance(now := entry.meaning, Symbol):
            adjectives = {
                name: getattr(before, name) for name in ("properties", "smoothness", "strong_convexity")
            }
            self.context = self.context.moved_to(self.context.scope.amended(now, replace(now, **adjectives)))

    def section(self, section: Section) -> None:
        for unit in _units(section):
            first = unit[0]
            if isinstance(first, Paragraph):
                self.paragraphs([block for block in unit if isinstance(block, Paragraph)], section)
            elif first.kind == "frame":
                self.section(first)
            else:
                with self.region(lingers=_is_subsection(first, section)):
                    for inner in unit:
                        assert isinstance(inner, Section)
                        self.section(inner)

    def paragraphs(self, paragraphs: list[Paragraph], section: Section) -> None:
        text = text_of(paragraphs)
        sentences = list(keyword_sentences(text))
        sentences.reverse()
        taken: set[Math] = set()
        claims: dict[Math, Sentence] = {}
        for offset, (part, paragraph) in text.parts.items():
            while sentences and sentences[-1].start < offset + (
                len(part.text) if part.__class__ is not Math else 1
            ):
                found = sentences.pop()
                if found.sentence.keyword in ("Claim", "Erratum"):
                    bound = self.claim(found, section)
                    taken.update(bound)
                    claims |= dict.fromkeys(found.sentence.formulas, found.sentence)
                elif self.declaration(found, section):
                    taken.update(found.sentence.formulas)
            if isinstance(part, Math):
                self.notes.contexts[part] = self.context
                if part not in taken and not paragraph.hidden:
                    self.notes.loose.append(Loose(part, paragraph, section, self.context, claims.get(part)))

    def claim(self, found: Found, section: Section) -> list[Math]:
        """Add the steps of a claim, and return the formulas that it binds."""
        sentence = found.sentence
        self.notes.sentences.append((section, sentence))
        try:
            statement = statement_of(Phrase(found.words, found.parts))
            self.notes.steps += map(self._shadowed, steps_of(statement, sentence, section, self.context))
        except Unreadable as error:
            reason = self._missing(error.name) if isinstance(error, Undeclared) else error.message
            message = Message(f"this {sentence.keyword} is not checked as one: {reason}", sentence.place)
            self.notes.unbound.append(message)
            self.notes.warnings += [message] if isinstance(error, Undeclared) else []
            return []
        return statement.formulas

    def _missing(self, name: str) -> str:
        stem = name.partition("_")[0]
        if why := self.undefined.get(name) or self.undefined.get(stem):
            return f"${name}$ is not declared, since its Let or Define was not read ({why})"
        return f"${name}$ is not declared. Add a sentence such as `Let ${name} \\in \\mathbb{{R}}$.`"

    def _shadowed(self, step: Step) -> Step:
        scope, uses = step.context.scope, step.reading.uses
        more = [sentence for key, sentence in self.shadows.items() if uses & scope.dependents([key])]
        more += _on_sizes(step.context) if isinstance(step.reading.error, Clash) else []
        unread = tuple(dict.fromkeys((*step.context.unread, *more)))
        return replace(step, context=replace(step.context, unread=unread)) if more else step

    def declaration(self, found: Found, section: Section) -> bool:
        """Put a `Let`, `Define` or `Assume` in force, and say if it was read whole."""
        sentence, phrase, region = found.sentence, Phrase(found.words, found.parts), self.regions[-1]
        draft = Draft(self.context, sentence, region.declared)
        region.sentences.add(sentence)
        try:
            apply_clauses(draft, parse_clauses(phrase, sentence.keyword))
        except Unreadable as error:
            self._unread(sentence, error.message, self._forget(sentence, error.message))
            return False
        self.context = draft.context
        self._declared(draft.declared)
        entries = self.context.scope.entries
        region.amendments += [(key, before, entries[key].origin) for key, before in draft.amended]
        self.notes.sentences.append((section, sentence))
        if phrase.partial:
            self._unread(sentence, "some of its words are not understood", draft.declared)
        return not phrase.partial

    def _declared(self, keys: list[str]) -> None:
        self.regions[-1].declared.update(keys)
        lifted = {self.shadows.pop(key) for key in keys if key in self.shadows} - set(self.shadows.values())
        unread = tuple(sentence for sentence in self.context.unread if sentence not in lifted)
        self.context = replace(self.context, unread=unread)
        for key in keys:
            self.undefined.pop(key.partition("_#")[0], None)

    def _unread(self, sentence: Sentence, reason: str, keys: list[str]) -> None:
        self.notes.unread.append(Message(f"this {sentence.keyword} is not read: {reason}", sentence.place))
        self.shadows |= dict.fromkeys(keys, sentence)
        if sentence.keyword != "Define":
            self.context = replace(self.context, unread=(*self.context.unread, sentence))

    def _forget(self, sentence: Sentence, reason: str) -> list[str]:
        """What an unread `Let` or `Define` speaks of keeps at most its shape: the rest may have changed."""
        keys = _subject_keys(sentence) if sentence.keyword != "Assume" else []
        scope = self.context.scope
        for key in keys:
            self.undefined[key.partition("_#")[0]] = reason
            scope = _widened(scope, key) if sentence.keyword == "Let" else scope.without(key)
        self.context = self.context.moved_to(scope, keys)
        return keys


def _on_sizes(context: Context) -> list[Sentence]:
    """The sentences that assume an equation of a size, by which shapes may match although they differ."""
    return [
        hypothesis.sentence
        for hypothesis in context.hypotheses
        if hypothesis.sentence and isinstance(term := hypothesis.fact.statement, Op) and term.name == "eq"
        if any(isinstance(side, Var) and side.symbol.domain == SIZES for side in term.args)
    ]


def _subject_keys(sentence: Sentence) -> list[str]:
    keys = []
    for position, math in enumerate(sentence.formulas):
        for chain in split(math.text, remarks=False)[:1]:
            tree, signs = chain.sides[0].tree, [sign.name for sign in chain.signs]
            is_subject = position == 0 or signs[:1] in (["in"], ["colon"], ["define"])
            heads = [head_of(item) for item in items(tree)] if tree and is_subject else []
            keys += [head.key for head in heads if head]
    return keys


def _widened(scope: Scope, key: str) -> Scope:
    entry = scope.entries.get(key)
    if entry is None or not isinstance(symbol := entry.meaning, Symbol):
        return scope.without(key)
    if symbol.domain.integer and not symbol.domain.values or symbol.domain == REALS and not symbol.properties:
        return scope
    wide = Symbol(symbol.name, symbol.shape, REALS, symbol.ranges, symbol.arguments, random=symbol.random)
    return scope.adding(key, replace(entry, meaning=replace(wide, index_style=symbol.index_style)))


def _units(section: Section) -> Iterator[list[Paragraph | Section]]:
    """Each run of paragraphs, and each inner section. A theorem comes with its proof."""
    units: list[list[Paragraph | Section]] = []
    for is_text, blocks in groupby(section.blocks, key=lambda block: isinstance(block, Paragraph)):
        for unit in [list(blocks)] if is_text else [[block] for block in blocks]:
            first, before = unit[0], units[-1][-1] if units else None
            if (
                isinstance(first, Section)
                and first.kind == "proof"
                and getattr(before, "kind", "") == "theorem"
            ):
                units[-1] += unit
            else:
                units.append(unit)
    return iter(units)


def _is_subsection(inner: Section, outer: Section) -> bool:
    """In Markdown the first level is the title, so a subsection has three hashes."""
    depth = 2 if inner.place.path.suffix == ".tex" else 3
    return inner.kind == outer.kind == "section" and inner.level >= depth
