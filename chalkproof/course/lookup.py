"""Find a formula or a definition in a passage, and read it with the declarations in force there."""

from chalkproof.course.formula import Formula
from chalkproof.course.names import python_name
from chalkproof.course.passages import Passage, as_written
from chalkproof.documents.model import Math
from chalkproof.formulas.reading import Reading, read_link, read_term
from chalkproof.formulas.statements import split
from chalkproof.formulas.syntax import Chain
from derive.latex import latex
from derive.terms import Apply, Definition, Term, Var


def find_formula(passage: Passage, containing: str) -> Formula:
    """Claimed formulas are tried first, then displayed ones, then those in the text."""
    claimed = list(dict.fromkeys(step.math for step in passage.steps.values()))
    displayed = [math for math in passage.formulas if math.display]
    for candidates in (claimed, displayed, passage.formulas):
        chains = [(math, k, chain) for math in candidates for k, chain in enumerate(split(math.text))]
        found = [(math, k, chain) for math, k, chain in chains if _squeezed(containing) in _text(math, chain)]
        leading = [
            (math, k, chain)
            for math, k, chain in found
            if _text(math, chain).startswith(_squeezed(containing))
        ]
        found = leading or found
        if containing and len({_text(math, chain) for math, _, chain in found}) > 1:
            both = " and ".join(f"`{math.text[slice(*chain.span)]}`" for math, _, chain in found[:2])
            raise LookupError(f"`{containing}` is in more than one formula of `{passage.id}`: {both}")
        if found:
            return _read(passage, *found[-1])
    raise LookupError(
        f"the section `{passage.id}` has no formula" + f" with `{containing}`" * bool(containing)
    )


def _squeezed(latex: str) -> str:
    return "".join(latex.replace("&", "").split())


def _text(math: Math, chain: Chain) -> str:
    return _squeezed(math.text[slice(*chain.span)])


def _read(passage: Passage, math: Math, number: int, chain: Chain) -> Formula:
    steps = [step for step in passage.steps.values() if step.math is math and step.chain_number == number]
    readings = [step.reading for step in steps]
    scope = passage.notes.contexts[math].scope
    if not chain.signs:
        readings.append(read_term(math.text[slice(*chain.span)], scope, infer=True))
    for position in range(len(readings), len(chain.signs)):
        readings.append(read_link(chain, position, scope, infer=True))
        scope = readings[-1].scope
    return Formula(*(_only_term(reading, math) for reading in readings), written=as_written(math, chain.span))


def _only_term(reading: Reading, math: Math) -> Term:
    if len(reading.goals) != 1:
        why = reading.error or f"it has two readings, {' and '.join(reading.descriptions)}"
        raise LookupError(
            f"the formula at line {math.place.line} of {math.place.path.name} cannot be used: {why}"
        )
    return reading.goals[0]


def _head(definition: Definition) -> str:
    return latex(
        Apply(definition, tuple(map(Var, definition.indices)), tuple(map(Var, definition.parameters)))
    )


def find_definition(passage: Passage, name: str) -> Formula:
    """The latest meaning that the name had in the passage."""
    for scope in reversed(passage.scopes):
        meanings = [entry.meaning for entry in scope.entries.values()]
        for meaning in reversed(meanings):
            if isinstance(meaning, Definition) and python_name(meaning.name) == python_name(name):
                return Formula(meaning.body, written=f"{_head(meaning)} = {latex(meaning.body)}")
    raise LookupError(f"no `Define` of `{name}` is in force in the section `{passage.id}`")
