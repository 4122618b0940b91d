"""Bind a `Claim` or `Erratum` to the formulas that follow it."""

from dataclasses import dataclass, field, replace

from chalkproof.documents.model import Link, Math, Section
from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.reading import Reading, read_link
from chalkproof.formulas.statements import RESTRICTS, approaching, split
from chalkproof.formulas.syntax import Chain, Node, Side, Sign, spelling
from chalkproof.notes.laplacian import with_laplacian_doubt
from chalkproof.notes.model import Context, Sentence, Step
from chalkproof.notes.phrase import Phrase
from chalkproof.notes.sentences import DISPLAY, FORMULA, INLINE, LINK
from chalkproof.notes.unread import Failures
from derive.terms import Symbol

LABEL = rf" ?(?:[0-9.]*[0-9])? ?(?:\((?!by |using )[^(){INLINE}{DISPLAY}{LINK}]*\))?"
INDUCTION = rf"[,(]? ?(?:and )?by induction(?: (?:on|over|in) (?={INLINE}))?"
CITATION = rf"[,(]? ?(?:and )?(?:(?:using|by|from) )?(?:[A-Z]\w+ )?\(?(?={LINK})"
METHOD = rf"[,(]? ?(?:and )?(?:using|by) [^:,(){INLINE}{DISPLAY}{LINK}]+"
COMMENTARY = r",? ?(?:and )?(?:which|so|hence|thus|therefore|that is|i\.e|as (?:claimed|required|desired))\b"


@dataclass(slots=True)
class Statement:
    formulas: list[Math] = field(default_factory=list)
    remarks: list[Node] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)
    induction: str = ""
    approach: Node | None = None


def statement_of(phrase: Phrase) -> Statement:
    statement = Statement()
    phrase.take(LABEL)
    while _hint(phrase, statement):
        phrase.take(r"\)")
    phrase.take(r" ?[:.]")
    if not phrase.sees(f" ?{FORMULA}"):
        raise Unreadable("no formula follows it directly")
    while not statement.formulas or phrase.take(rf",? ?and(?= {FORMULA})|,(?= {FORMULA})"):
        statement.formulas.append(phrase.formula())
    trees = [side.tree for math in statement.formulas for chain in split(math.text) for side in chain.sides]
    is_display = phrase.words[phrase.at - 1] == DISPLAY
    if phrase.take(rf",? as (?={INLINE})"):
        statement.approach = phrase.nodes()[0]
    statement.remarks += phrase.remarks([tree for tree in trees if tree])
    if phrase.rest() and not (is_display and phrase.sees(COMMENTARY)):
        raise Unreadable(f'the formula is not its whole statement, which goes on with "{phrase.rest()}"')
    return statement


def _hint(phrase: Phrase, statement: Statement) -> bool:
    if phrase.take(INDUCTION):
        statement.induction = spelling(phrase.nodes()[0]) if phrase.sees(INLINE) else ""
    elif phrase.take(CITATION) and isinstance(link := phrase.part(), Link):
        statement.cites.append(link.target)
    elif remarks := phrase.remarks([]):
        statement.remarks += remarks
    else:
        method = phrase.take(METHOD)
        if method and RESTRICTS.search(method.group()):
            raise Unreadable("its hint may be a condition")
        return bool(method)
    return True


def steps_of(
    statement: Statement, sentence: Sentence, section: Section, context: Context, failures: Failures
) -> list[Step]:
    """Raises `Undeclared` for a name with no `Let`, and `Unreadable` if a formula states no relation."""
    steps = []
    for math in statement.formulas:
        chains = [_unexpanded(math)] if math.error else split(math.text)
        if not any(chain.signs for chain in chains):
            raise Unreadable("its formula states no relation")
        for number, chain in enumerate(chains):
            chain = replace(chain, conditions=(*chain.conditions, *statement.remarks))
            chain = _with_approach(chain, statement.approach) if statement.approach else chain
            for position in range(len(chain.signs)):
                reading = read_link(chain, position, context.scope)
                if isinstance(reading.error, Undeclared):
                    reading = Reading.failed(failures.clash_behind(reading.error), context.scope)
                reading = with_laplacian_doubt(reading, chain, position, section)
                steps.append(
                    Step(
                        "claim" if sentence.keyword == "Claim" else "erratum",
                        math,
                        section,
                        chain,
                        number,
                        position,
                        reading,
                        context,
                        sentence,
                        tuple(statement.cites),
                        _symbol(reading, statement.induction),
                    )
                )
    return steps


def _with_approach(chain: Chain, approach: Node) -> Chain:
    if limit := approaching(chain, approach):
        return limit
    raise Unreadable('its words after "as" may be a condition')


def _unexpanded(math: Math) -> Chain:
    side = Side((0, len(math.text)), None, math.error)
    return Chain((side, side), (Sign("eq", side.span),))


def _symbol(reading: Reading, name: str) -> Symbol | None:
    entry = reading.scope.entries.get(name)
    return entry.meaning if entry and isinstance(entry.meaning, Symbol) else None
