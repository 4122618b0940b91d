"""What a worker does. It reads a file for itself and keeps it, so that no term has to be sent."""

from dataclasses import dataclass, replace
from functools import lru_cache

from chalkproof.cache import key_of
from chalkproof.checking.engine import Engine
from chalkproof.checking.findings import bare_result, with_outcome, with_repair
from chalkproof.checking.places import place_of, shown
from chalkproof.checking.plan import File, Helper, Mode, Outline, digest, digest_of_file
from chalkproof.checking.results import Notice, Place, StepResult
from chalkproof.checking.verdicts import judge_claim, within_domains
from chalkproof.documents.model import Document, Message, Section
from chalkproof.documents.reading import read_document
from chalkproof.errors import UserError
from chalkproof.notes.chains import shared_wrong_side
from chalkproof.notes.lemmas import cited_lemmas, earlier_lemma
from chalkproof.notes.model import Step
from chalkproof.notes.reading import read_notes
from chalkproof.prose.glossed import against_the_words
from chalkproof.prose.judging import judge_prose
from chalkproof.prose.model import ProseStep
from chalkproof.prose.steps import all_steps
from derive.problem import Fact

MAX_EARLIER_LEMMAS = 8


class ChangedFile(Exception):
    """The file was saved while it was being checked."""


@dataclass(frozen=True, slots=True)
class _Loaded:
    document: Document
    steps: list[Step]
    outline: Outline


def outline(file: File) -> Outline | Notice:
    try:
        return _read(file).outline
    except UserError as error:
        place = Place(shown(file.path) if error.path is None else shown(error.path), error.line or 1)
        return Notice(place, error.message, "error", unusable=True)


def prepare(file: File) -> None:
    outline(file)


def keep(file: File) -> None:
    """Hold on to this version of the file alone, so that no later check is given it for a newer one."""
    try:
        _load(file)
    finally:
        _read.cache_clear()


def judge(file: File, position: int, mode: Mode) -> StepResult:
    loaded, engine = _load(file), Engine(mode)
    step, bare = loaded.steps[position], loaded.outline.steps[position]
    if not isinstance(step, ProseStep):
        return with_outcome(bare, step, judge_claim(step, engine.decide))
    judged = judge_prose(step, engine.decide_prose, engine.find_repair)
    result = with_outcome(bare, judged.step, judged.outcome)
    result = replace(result, assumed=judged.assumed, evidence=judged.evidence, hint=judged.hint)
    if judged.repair:
        result = with_repair(result, judged.step, judged.repair, loaded.document)
    if slip := judged.misprint:
        grounds = tuple(index for index, each in enumerate(loaded.steps) if each.math in slip.rests_on)
        result = replace(result, is_misprint=True, rests_on=grounds)
    return replace(result, verdict="suspect") if judged.evidence else result


def repair(file: File, refuted: StepResult, mode: Mode) -> StepResult:
    """A task of its own, so that a search that is lost leaves the refutation standing."""
    loaded = _load(file)
    step = loaded.steps[refuted.index]
    if found := Engine(mode).find_repair(step):
        return with_repair(refuted, step, found, loaded.document)
    span = shared_wrong_side(step) if step.reading.goals else None
    return replace(refuted, culprit=place_of(step.math.locate(*span))) if span else refuted


def judge_with_lemmas(
    file: File, position: int, helpers: tuple[Helper, ...], mode: Mode
) -> StepResult | None:
    """The result of a claim's step if other steps help to prove it."""
    loaded = _load(file)
    step = loaded.steps[position]
    lemmas = _lemmas(step, helpers)
    if not lemmas or len(step.problems) != 1 or not step.reading.asserts or against_the_words(step):
        return None
    problem = replace(step.problems[0], lemmas=step.problems[0].lemmas + lemmas)
    decide = Engine(mode).decide
    outcome = within_domains(step, decide(problem), decide)
    if outcome.verdict not in ("proved", "conditional"):
        return None
    return with_outcome(loaded.outline.steps[position], step, outcome)


def read_steps(file: File) -> list[Step]:
    """The steps, in the order of their results' `index`."""
    return _read(file).steps


def _lemmas(step: Step, helpers: tuple[Helper, ...]) -> tuple[Fact, ...]:
    cited: list[Fact] = []
    earlier: list[Fact] = []
    for helper in helpers:
        other = _load(helper.file).steps[helper.position]
        if helper.cited_as:
            cited += cited_lemmas(other, step, helper.cited_as)
        elif fact := earlier_lemma(other, step):
            earlier.append(fact)
    return (*cited, *earlier[-MAX_EARLIER_LEMMAS:])


@lru_cache(maxsize=4)
def _load(file: File) -> _Loaded:
    loaded = _read(file._replace(version=""))
    if loaded.outline.file.version != file.version:
        raise ChangedFile("the file changed during the check")
    return loaded


@lru_cache(maxsize=4)
def _read(file: File) -> _Loaded:
    document = read_document(file.path, file.settings.macros, file.settings.root, file.text)
    notes = read_notes(document)
    steps = all_steps(notes)
    inputs = [(str(source.path), digest(source.text)) for source in document.sources]
    inputs += [(str(path), digest_of_file(path)) for path in dict.fromkeys(document.missing)]
    silenced = {math for _, math in document.silences}
    around = _ids_around(document.root, ())
    return _Loaded(
        document,
        steps,
        Outline(
            file._replace(version=key_of(inputs)),
            tuple(inputs),
            sources=tuple(dict.fromkeys(shown(source.path) for source in document.sources)),
            covers=tuple(map(shown, dict.fromkeys(math.place.path for math in document.formulas))),
            steps=tuple(bare_result(step, index, step.math in silenced) for index, step in enumerate(steps)),
            ids=tuple(around[step.section] for step in steps),
            cites=tuple(step.cites for step in steps),
            notices=_notices(document.messages),
            warnings=_notices(notes.warnings),
            unbound=_notices(notes.unbound),
        ),
    )


def _ids_around(section: Section, outer: tuple[str, ...]) -> dict[Section, tuple[str, ...]]:
    found = {section: (*outer, section.id)}
    for block in section.blocks:
        if isinstance(block, Section):
            found |= _ids_around(block, found[section])
    return found


def _notices(messages: list[Message]) -> tuple[Notice, ...]:
    return tuple(Notice(place_of(message.place), message.text) for message in messages)
