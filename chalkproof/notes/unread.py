"""What is left of a sentence that could not be read."""

import re
from dataclasses import dataclass, field, replace

from chalkproof.formulas.errors import Clash, Undeclared, Unreadable
from chalkproof.formulas.heads import head_of
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.statements import split
from chalkproof.formulas.syntax import items
from chalkproof.notes.model import Context, Sentence
from derive.terms import REALS, SCALAR, SIZES, Op, Symbol, Var

NOT_REAL = re.compile(r"\\mathbb\s*\{?[CHFK]|\\C\b|\bGF\b|\\mathbb\s*\{?Z\}?(?:_\{?[2-9a-z]|/)|\bcomplex\b")
_NO_NUMBER = re.compile(
    r"^[^$]*\$+[^$]*\\in\s*(?:\\mathbb\s*\{?R\}?|\\RR?)\s*\^"
    r"|\b(?:be|denote) (?:(?!of |in |for )[\w-]+ ){0,4}"
    r"(?:matri(?:x|ces)|(?:operator|vector|tensor|set|map)s?)\b(?! norm)"
)


@dataclass(slots=True)
class Failures:
    """Why the `Let` or `Define` of a name was not read."""

    reasons: dict[str, Unreadable] = field(default_factory=dict)

    def record(self, sentence: Sentence, error: Unreadable, context: Context) -> tuple[Context, list[str]]:
        """What the sentence speaks of keeps at most its shape, since the rest may have changed."""
        keys = _subject_keys(sentence) if sentence.keyword != "Assume" else []
        scope = context.scope
        for key in keys:
            keeps_shape = sentence.keyword == "Let" and not _gives_another_type(sentence, key, scope)
            self.reasons[_stem(key)] = error
            scope = _with_shape_only(scope, key) if keeps_shape else scope.without(key)
        return context.moved_to(scope, keys), keys

    def clear(self, keys: list[str]) -> None:
        for key in keys:
            self.reasons.pop(_stem(key), None)

    def _reason(self, name: str) -> Unreadable | None:
        return self.reasons.get(name) or self.reasons.get(name.partition("_")[0])

    def clash_behind(self, missing: Undeclared) -> Clash:
        """The clash of shapes in the definition of a missing name. If there is none, it stays undeclared."""
        reason = self._reason(missing.name)
        if not isinstance(reason, Clash) or reason.guessed or reason.broadcast:
            raise missing
        return Clash(f"in the definition of ${missing.name}$, {reason.message}", missing.span)

    def advice(self, name: str) -> str:
        if reason := self._reason(name):
            return f"${name}$ is not declared, since its Let or Define was not read ({reason})"
        is_word = name.startswith("\\operatorname")
        example = f"Define ${name}(x) = ...$" if is_word else f"Let ${name} \\in \\mathbb{{R}}$."
        return f"${name}$ is not declared. Add a sentence such as `{example}`"


def _stem(key: str) -> str:
    return key.partition("_#")[0]


def on_sizes(context: Context) -> list[Sentence]:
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


def _gives_another_type(sentence: Sentence, key: str, scope: Scope) -> bool:
    """Does it put a number in a space of vectors, or call it a matrix or the like?"""
    meaning = scope.entries[key].meaning if key in scope.entries else None
    is_number = isinstance(meaning, Symbol) and meaning.shape == SCALAR and not meaning.arguments
    return bool(NOT_REAL.search(sentence.markdown) or is_number and _NO_NUMBER.search(sentence.markdown))


def _with_shape_only(scope: Scope, key: str) -> Scope:
    entry = scope.entries.get(key)
    if entry is None or not isinstance(symbol := entry.meaning, Symbol):
        return scope.without(key)
    if symbol.domain.integer and not symbol.domain.values or symbol.domain == REALS and not symbol.properties:
        return scope
    return scope.adding(key, replace(entry, meaning=widened(symbol)))


def widened(symbol: Symbol) -> Symbol:
    """With its shape, and with no bound or property."""
    wide = Symbol(symbol.name, symbol.shape, REALS, symbol.ranges, symbol.arguments, random=symbol.random)
    return replace(wide, index_style=symbol.index_style)
