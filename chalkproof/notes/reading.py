"""Walk a document, keeping track of what is in force, and collect its steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby

from chalkproof.documents.model import Document, Math, Message, Paragraph, Section
from chalkproof.formulas.declarations import keys_of
from chalkproof.formulas.errors import Clash, Undeclared, Unreadable
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.syntax import EMPTY, core, scripts
from chalkproof.notes.claims import statement_of, steps_of
from chalkproof.notes.clauses import parse_clauses
from chalkproof.notes.draft import Draft
from chalkproof.notes.effects import apply_clauses
from chalkproof.notes.model import Context, Loose, Notes, Sentence, Step
from chalkproof.notes.phrase import Phrase
from chalkproof.notes.sentences import Found, asides, keyword_sentences, text_of
from chalkproof.notes.unread import Failures, on_sizes
from derive.terms import Symbol


def read_notes(document: Document) -> Notes:
    reader = _Reader(Notes(document))
    with reader.region():
        reader.section(document.root)
    return reader.notes


@dataclass(slots=True)
class _Region:
    """A section, or a theorem with its proof: where an `Assume` holds. Its prose assumes the `asides`."""

    sentences: set[Sentence] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)
    asides: list[Sentence] = field(default_factory=list)
    amendments: list[tuple[str, Symbol, object]] = field(default_factory=list)


@dataclass(slots=True)
class _Reader:
    """`shadows` holds, by key, a sentence that may still restrict a name but is not used as a fact."""

    notes: Notes
    context: Context = field(default_factory=Context)
    regions: list[_Region] = field(default_factory=list)
    shadows: dict[str, Sentence] = field(default_factory=dict)
    failures: Failures = field(default_factory=Failures)

    @contextmanager
    def region(self, is_subsection: bool = False) -> Iterator[None]:
        """What a subsection assumes holds to the end of the section around it."""
        self.regions.append(_Region())
        yield
        region, context = self.regions.pop(), self.context
        if is_subsection:
            self.regions[-1].sentences |= region.sentences
            self.regions[-1].amendments += region.amendments
            return
        ended = {sentence for sentence in region.sentences if sentence.keyword == "Assume"}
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
            changed = ("domain",) if entry.law else ("properties", "smoothness", "strong_convexity")
            restored = replace(now, **{name: getattr(before, name) for name in changed})
            self.context = self.context.moved_to(
                self.context.scope.amended(now, restored).changing(key, law=None)
            )

    def _withdraw_constants(self, earlier: Scope, keys: list[str]) -> None:
        """That a function is `L`-smooth is assumed only until `L` is declared again."""
        for key, before, origin in reversed([each for region in self.regions for each in region.amendments]):
            now = earlier.entries[key].meaning if key in earlier.entries else None
            constants = [now.smoothness, now.strong_convexity] if isinstance(now, Symbol) else []
            if keys_of(earlier, list(filter(None, constants))).intersection(keys):
                self._restore(key, before, origin)

    def section(self, section: Section) -> None:
        in_heading = (part for part in section.heading.parts if isinstance(part, Math))
        self.notes.loose += [Loose(math, section.heading, section, self.context, None) for math in in_heading]
        for unit in _units(section):
            first = unit[0]
            if isinstance(first, Paragraph):
                self.paragraphs([block for block in unit if isinstance(block, Paragraph)], section)
            elif first.kind == "frame":
                self.section(first)
            else:
                with self.region(_is_subsection(first, section)):
                    for inner in unit:
                        assert isinstance(inner, Section)
                        self.section(inner)

    def paragraphs(self, paragraphs: list[Paragraph], section: Section) -> None:
        text = text_of(paragraphs)
        sentences = list(keyword_sentences(text))
        formulas = [(offset, part) for offset, (part, _) in text.parts.items() if isinstance(part, Math)]
        events: list[tuple[int, Found | Sentence | Math]] = [
            *((found.start, found) for found in sentences),
            *asides(text, sentences),
            *formulas,
        ]
        taken: set[Math] = set()
        claims: dict[Math, Sentence] = {}
        for offset, event in sorted(events, key=lambda event: event[0]):
            if isinstance(event, Sentence):
                self.regions[-1].asides.append(event)
            elif isinstance(event, Math):
                self.notes.contexts[event], paragraph = self.context, text.parts[offset][1]
                if event not in taken and not paragraph.hidden:
                    self.notes.loose.append(Loose(event, paragraph, section, self.context, claims.get(event)))
            elif event.sentence.keyword in ("Claim", "Erratum"):
                taken.update(self.claim(event, section))
                claims |= dict.fromkeys(event.sentence.formulas, event.sentence)
            elif self.declaration(event, section):
                taken.update(event.sentence.formulas)

    def claim(self, found: Found, section: Section) -> list[Math]:
        """Add the steps of a claim, and return the formulas that it binds."""
        sentence = found.sentence
        self.notes.sentences.append((section, sentence))
        try:
            statement = statement_of(Phrase(found.words, found.parts))
            steps = steps_of(statement, sentence, section, self.context, self.failures)
        except Unreadable as error:
            reason = self.failures.advice(error.name) if isinstance(error, Undeclared) else error.message
            message = Message(f"this {sentence.keyword} is not checked as one: {reason}", sentence.place)
            self.notes.unbound.append(message)
            self.notes.warnings += [message] if isinstance(error, Undeclared) else []
            return []
        self.notes.steps += map(self._shadowed, steps)
        return statement.formulas

    def _shadowed(self, step: Step) -> Step:
        """With the unread sentences on its names. An `x_t` that one defines was taken for an entry of `x`."""
        scope, uses = step.context.scope, step.reading.uses
        more = [sentence for key, sentence in self.shadows.items() if uses & scope.dependents([key])]
        nodes = (node for tree in step.chain.trees for node in tree.walk())
        members = tuple(f"{core(node).text}_" for node in nodes if scripts(node)[1] != EMPTY)
        more += [sentence for key, sentence in self.shadows.items() if key.startswith(members)]
        more += self.regions[-1].asides
        more += on_sizes(step.context) if isinstance(step.reading.error, Clash) else []
        unread = tuple(dict.fromkeys((*step.context.unread, *more)))
        return replace(step, context=replace(step.context, unread=unread)) if more else step

    def declaration(self, found: Found, section: Section) -> bool:
        """Put a `Let`, `Define` or `Assume` in force, and say if it was read whole."""
        sentence, phrase, region = found.sentence, Phrase(found.words, found.parts), self.regions[-1]
        draft = Draft(self.context, sentence, region.declared)
        region.sentences.add(sentence)
        try:
            if doubt := next((math.doubt for math in sentence.formulas if math.doubt), ""):
                raise Unreadable(f'"{doubt}" may or may not belong to its formula')
            apply_clauses(draft, parse_clauses(phrase, sentence.keyword))
        except Unreadable as error:
            self.context, keys = self.failures.record(sentence, error, self.context)
            self._unread(sentence, error.message, keys)
            return False
        earlier, self.context = self.context.scope, draft.context
        self._withdraw_constants(earlier, draft.declared)
        self._declared(draft.declared)
        entries = self.context.scope.entries
        region.amendments += [(key, before, entries[key].origin) for key, before in draft.amended]
        self.notes.sentences.append((section, sentence))
        if is_partial := phrase.partial or draft.weakened:
            self._unread(sentence, "some of its words are not understood", draft.declared)
        return not is_partial

    def _declared(self, keys: list[str]) -> None:
        self.regions[-1].declared.update(keys)
        lifted = {self.shadows.pop(key) for key in keys if key in self.shadows} - set(self.shadows.values())
        unread = tuple(sentence for sentence in self.context.unread if sentence not in lifted)
        self.context = replace(self.context, unread=unread)
        self.failures.clear(keys)

    def _unread(self, sentence: Sentence, reason: str, keys: list[str]) -> None:
        self.notes.unread.append(Message(f"this {sentence.keyword} is not read: {reason}", sentence.place))
        self.shadows |= dict.fromkeys(keys, sentence)
        if sentence.keyword != "Define":
            self.context = replace(self.context, unread=(*self.context.unread, sentence))


def _units(section: Section) -> Iterator[list[Paragraph | Section]]:
    """Each run of paragraphs, and each inner section. A theorem comes with its proof."""
    units: list[list[Paragraph | Section]] = []
    for is_text, blocks in groupby(section.blocks, key=lambda block: isinstance(block, Paragraph)):
        for unit in [list(blocks)] if is_text else [[block] for block in blocks]:
            first, before = unit[0], units[-1][-1] if units else None
            if [getattr(block, "kind", "") for block in (before, first)] == ["theorem", "proof"]:
                units[-1] += unit
            else:
                units.append(unit)
    return iter(units)


def _is_subsection(inner: Section, outer: Section) -> bool:
    """In Markdown the first level is the title, so a subsection has three hashes."""
    depth = 2 if inner.place.path.suffix == ".tex" else 3
    return inner.kind == outer.kind == "section" and outer.level >= depth - 1
