"""Go through the formulas that no keyword sentence took, and find the steps among them."""

import re
from dataclasses import replace
from itertools import pairwise

from chalkproof.documents.model import Math
from chalkproof.formulas.reading import Reading
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.syntax import Chain, Node
from chalkproof.notes.model import Loose, Notes, Step
from chalkproof.prose.conventions import with_conventions
from chalkproof.prose.cues import disowning, framing, notation
from chalkproof.prose.evidence import STANDARD, evidence
from chalkproof.prose.forms import has_derivative, is_standard_call, is_zero
from chalkproof.prose.glosses import glosses_in_force
from chalkproof.prose.knowledge import Knowledge, Known
from chalkproof.prose.learning import Learner, relation
from chalkproof.prose.misprints.finding import misprint_in
from chalkproof.prose.misprints.model import Misprint
from chalkproof.prose.misprints.statements import unproved_statements
from chalkproof.prose.model import ProseStep, all_chains, continued
from chalkproof.prose.names import known_as
from chalkproof.prose.passages import DISPLAY, Passage, passages
from chalkproof.prose.restating.measures import has_usual_measures
from chalkproof.prose.restating.sums import is_about_measures
from chalkproof.prose.roles import IMPLICATIONS, Role, role
from chalkproof.prose.shapes import declared_clash
from chalkproof.prose.site import Site
from chalkproof.prose.wording import membership_in_words
from derive.terms import Span

ZERO = Node("number", "0")
_ROW_START = re.compile(r"\\\\(?:\[[^\]]*\])?[\s&]*$")
_ONLY_LAYOUT = re.compile(r"(?:[\s&{}]|\\[,;:!\\]|\\q?quad|\\begin\{\w+\})*")
_BEGUN_INLINE = re.compile(r"\W*(?:so|then|thus|hence|therefore|and|now)?,? ?§\W*")
_NAME = re.compile(r"[^=<>+|,(-]{1,40}")
_CASE = re.compile(r"\W*\b(when|if|for) §(?:[\s,:§¶]|and|then)*$")
NOT_YET_READ = Reading((), Scope())


def all_steps(notes: Notes) -> list[Step]:
    """Those of the claims and then the others, with what the words say of their names."""
    around = passages(notes.document)
    glosses = glosses_in_force(around)
    steps = (*notes.steps, *_prose_steps(notes, around))
    return [replace(step, glosses=glosses[step.math]) if glosses.get(step.math) else step for step in steps]


def _prose_steps(notes: Notes, around: dict[Math, Passage]) -> list[ProseStep]:
    """In the order of the text. `judge_prose` gives them their types."""
    walk = _Walk(unproved_statements(around))
    for loose in _explanations_first(_with_worded_types(notes.loose, around), around):
        walk.read(loose, around[loose.math])
    order = {math: number for number, math in enumerate(around)}
    return _without_options(sorted(walk.steps, key=lambda step: (order[step.math], step.sign.span)))


def _without_options(steps: list[ProseStep]) -> list[ProseStep]:
    """Inline formulas with one left side and no words between them are answers to choose from."""
    options = {
        step
        for pair in pairwise(steps)
        if pair[0].left.tree == pair[1].left.tree and pair[0].math is not pair[1].math
        if not any(each.math.display or len(each.chain.signs) > 1 for each in pair)
        if not re.search(
            "[a-z]{2}", pair[1].passage.earlier[pair[0].passage.offset - pair[1].passage.offset :]
        )
        for step in pair
    }
    return [step for step in steps if step not in options]


def _with_worded_types(formulas: list[Loose], around: dict[Math, Passage]) -> list[Loose]:
    """Read a name whose size is given in words as if it were a membership."""
    texts = ["", *(math.text for math in around), ""]
    stated = {
        math: membership_in_words(texts[at], math.text, texts[at + 2], around[math])
        for at, math in enumerate(around)
        if not math.display and _NAME.fullmatch(math.text)
    }
    found = []
    for loose in formulas:
        if text := stated.get(loose.math):
            around[math := replace(loose.math, text=text)] = around[loose.math]
            loose = replace(loose, math=math)
        found.append(loose)
    return found


def _explanations_first(formulas: list[Loose], around: dict[Math, Passage]) -> list[Loose]:
    """What follows a formula after "where" is needed to read it."""
    ordered: list[Loose] = []
    held: Loose | None = None
    for loose in formulas:
        passage = around[loose.math]
        is_display_after_inline = held and loose.math.display and not held.math.display
        if held and (
            is_display_after_inline or not _explains(passage, around[held.math], not held.math.display)
        ):
            ordered.append(held)
            held = None
        is_statement = loose.math.display or loose.math.text.count("=") > 0
        is_explained = framing.EXPLANATION.match(passage.after) and not _leads_next_case(passage)
        if held is None and is_statement and is_explained:
            held = loose
        else:
            ordered.append(loose)
    return [*ordered, *([held] if held else [])]


def _leads_next_case(passage: Passage) -> bool:
    """After "when §, ∎", another "when §, ∎" is the next case, and says nothing of the first."""
    between, display, _ = passage.later.partition(DISPLAY)
    own, following = _CASE.search(passage.lead), _CASE.match(between)
    return bool(own and display and following and own[1] == following[1])


def _explains(passage: Passage, held: Passage, is_inline: bool) -> bool:
    distance = passage.offset - held.offset
    if passage.region != held.region or not 0 < distance <= held.reach:
        return False
    between = passage.earlier[-distance:]
    return bool(framing.JOINERS.fullmatch(between)) if is_inline else not framing.NEW_CLAUSE.search(between)


class _Walk:
    def __init__(self, unproved: dict[tuple[Math, Span], Misprint]) -> None:
        self.unproved = unproved
        self.steps: list[ProseStep] = []
        self.knowledge = Knowledge()
        self.scope = Scope()
        self.previous: Known | None = None
        self.last_chain: Chain | None = None
        self.last_written: Chain | None = None

    def read(self, loose: Loose, passage: Passage) -> None:
        self._yield_to_keywords(loose.context.scope)
        learner = Learner(self.knowledge, loose.math, passage)
        is_heading = loose.paragraph is loose.section.heading
        if loose.math.error or is_heading and disowning.DISPUTED.search(loose.section.title.lower()):
            return
        if self.previous and not _is_just_before(self.previous.passage, passage):
            self.previous = None
        chains = all_chains(loose.math.text)
        arrows = [chain for chain in chains if chain.signs and chain.signs[0].name in IMPLICATIONS]
        is_first = True
        # A display that starts with its sign may go on from the inline formula just before it.
        begun = self.last_written if _BEGUN_INLINE.fullmatch(passage.lead) else self.last_chain
        self.last_written = chains[-1] if chains else None
        for number, chain in enumerate(chains):
            learner.is_in_margin = bool(number and framing.MARGIN_REASON.fullmatch(chain.lead))
            if chain not in arrows and learner.declaration(chain) or not chain.signs:
                continue
            earlier = self.last_chain if number else begun
            if earlier and loose.math.display and _goes_on(chain, chains[:number], loose.math):
                chain = continued(chain, earlier)
            self._imply_zero(learner, chain, passage)
            is_derived = any(chain in side.chains for arrow in arrows for side in arrow.sides[1:])
            is_new_row = bool(_ROW_START.search(loose.math.text[: chain.span[0]][-40:]))
            site = Site(
                chain,
                passage,
                with_conventions(learner, chain),
                loose.context,
                loose.math.display,
                self.previous,
                is_first,
                is_new_row,
                is_derived,
                chains[number + 1 :],
            )
            roles = [role(site, position) for position in range(len(chain.signs))]
            if self._is_covered(chain, arrows, loose.math):
                roles[0] = "premise" if roles[0] == "step" else roles[0]
            if is_heading:  # It may say what its names are, and claims nothing.
                roles = ["nothing" if each == "step" else each for each in roles]
            self._collect(loose, site, number, roles)
            if chain not in arrows:
                self._learn(learner, site, roles)
                is_first = False
        self.knowledge = learner.knowledge

    def _yield_to_keywords(self, scope: Scope) -> None:
        """A `Let` or `Define` replaces what the prose before it said of a name."""
        if scope is not self.scope:
            old = self.scope.entries
            new = [
                key
                for key, entry in scope.entries.items()
                if key not in old or old[key].origin is not entry.origin
            ]
            keys = set(map(known_as, new))
            self.knowledge, self.scope = self.knowledge.forgetting(keys, ("type", "word", "bound")), scope

    def _is_covered(self, chain: Chain, arrows: list[Chain], math: Math) -> bool:
        """Is it a single relation on a side of an arrow that is itself a step?"""
        checked = (step for step in self.steps[-8:] if step.math is math and step.chain in arrows)
        return len(chain.signs) == 1 and any(
            chain in (*step.left.chains, *step.right.chains) for step in checked
        )

    def _imply_zero(self, learner: Learner, chain: Chain, passage: Passage) -> None:
        """ "Setting it to zero gives" states an equation that is never written."""
        before = self.previous
        if before is None or before.passage is passage or not framing.SET_TO_ZERO.search(passage.lead):
            return
        is_written = any(
            side.tree and (is_zero(side.tree) or has_derivative(side.tree)) for side in chain.sides
        )
        if (
            has_derivative(before.tree.children[0])
            and not is_written
            and not is_zero(before.tree.children[-1])
        ):
            self.previous = learner.relation("premise", relation(before.tree.children[-1], "eq", ZERO))

    def _collect(self, loose: Loose, site: Site, number: int, roles: list[Role]) -> None:
        for position, each in enumerate(roles):
            slip = misprint_in(site, position) or self.unproved.get((loose.math, site.chain.span))
            if not slip and (each == "nothing" or each != "step" and not site.display):
                continue
            step = ProseStep(
                *(
                    "prose",
                    loose.math,
                    loose.section,
                    site.chain,
                    number,
                    position,
                    NOT_YET_READ,
                    loose.context,
                ),
                passage=site.passage,
                knowledge=site.knowledge,
                misprint=slip,
            )
            if each == "step":
                follows = site.follows(position)
                self.steps.append(replace(step, evidence=evidence(site, position), follows=follows))
            elif each != "update" and _gives_a_standard_formula(step, site, each):
                self.steps.append(replace(step, evidence=STANDARD))
            elif slip or declared_clash(step):
                self.steps.append(step)

    def _learn(self, learner: Learner, site: Site, roles: list[Role]) -> None:
        latest = learner.chain(site.chain, roles)
        if learner.is_in_margin:
            return
        is_first_premise = latest and latest.kind == "premise" and not latest.is_example and not self.previous
        if site.display or is_first_premise:
            self.previous = latest
        if site.display:
            self.last_chain = site.chain


def _gives_a_standard_formula(step: ProseStep, site: Site, role: Role) -> bool:
    """For a function that has one, or for an entropy or a divergence by others or by a sum."""
    left, right = step.left.tree, step.right.tree
    if left is None or role == "definition" and is_standard_call(left):
        return left is not None
    is_condition = site.is_condition and not framing.DEFINING.search(site.lead)
    if right is None or step.sign.name not in ("eq", "define") or is_condition:
        return False
    is_usual = has_usual_measures(site.passage, site.knowledge, left, right)
    is_negated = notation.NEGATED_ENTROPY.search(site.passage.nearby)
    return not is_negated and is_about_measures(left, right, is_usual)


def _goes_on(chain: Chain, earlier: tuple[Chain, ...], math: Math) -> bool:
    """Does the chain's first sign, which is no arrow, begin the formula or follow the chain before?"""
    start = earlier[-1].span[1] if earlier and earlier[-1].signs else 0
    before = math.text[start : chain.signs[0].span[0]]
    return chain.signs[0].name not in IMPLICATIONS and bool(_ONLY_LAYOUT.fullmatch(before))


def _is_just_before(earlier: Passage, later: Passage) -> bool:
    return earlier.region == later.region and later.paragraph - earlier.paragraph <= 3
