"""A checked course, as plain data that the terminal, the pages and `claims.json` all render."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import networkx as nx

from chalkproof.checking.results import StepResult
from chalkproof.course.results import (
    CheckResult,
    DerivationResult,
    ExactResult,
    FigureResult,
    InstancesResult,
    Result,
)
from derive.outcome import WEAKEST_FIRST, Verdict

EXPECTED_OF_ERRATA = ("refuted", "conditional")
Kind = TypeVar("Kind", bound=Result)


class Part(NamedTuple):
    """One thing that a claim asserts, in Markdown, with the kind of evidence that decided it."""

    statement: str
    verdict: Verdict
    evidence: str
    erratum: bool = False

    @property
    def stands(self) -> bool:
        return self.verdict in EXPECTED_OF_ERRATA if self.erratum else self.verdict not in WEAKEST_FIRST[:2]


@dataclass
class Statement:
    """The formula of one `Claim` or `Erratum` sentence, and the verdict on each of its steps."""

    latex: str
    erratum: bool
    steps: list[StepResult] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        verdicts: list[Verdict] = [step.verdict for step in self.steps if step.verdict != "suspect"]
        return _combined(verdicts, self.erratum)


def _combined(verdicts: list[Verdict], erratum: bool) -> Verdict:
    """The weakest. An erratum is shown up by one bad step, whatever became of the others."""
    shown_up = [verdict for verdict in verdicts if erratum and verdict in EXPECTED_OF_ERRATA]
    return min(shown_up or verdicts, key=WEAKEST_FIRST.index, default="unchecked")


@dataclass(eq=False)
class Entry:
    """A passage of the notes. It is a claim if it has a `page`. Text is Markdown.

    `unbound` holds why each `Claim` that binds no formula does not. `suspects` are steps outside any.
    """

    id: str
    title: str
    place: str
    level: int
    page: str = ""
    text: str = ""
    source: str = ""
    correction: str = ""
    slips: list[str] = field(default_factory=list)
    hypotheses: list[str] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    unbound: list[tuple[str, bool]] = field(default_factory=list)
    suspects: list[StepResult] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)

    def _of(self, kind: type[Kind]) -> list[Kind]:
        return [result for result in self.results if isinstance(result, kind)]

    @property
    def steps(self) -> list[StepResult]:
        return [step for statement in self.statements for step in statement.steps]

    @property
    def cross_checks(self) -> list[CheckResult]:
        return self._of(CheckResult)

    @property
    def exacts(self) -> list[ExactResult]:
        return self._of(ExactResult)

    @property
    def instances(self) -> list[InstancesResult]:
        return self._of(InstancesResult)

    @property
    def derivations(self) -> list[DerivationResult]:
        return self._of(DerivationResult)

    @property
    def figures(self) -> list[FigureResult]:
        return self._of(FigureResult)

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.failure]

    @cached_property
    def parts(self) -> list[Part]:
        """Samples make a part only of what nothing else supports, so they never weaken a proof."""
        parts = [Part(f"${each.latex}$", each.verdict, "symbolic", each.erratum) for each in self.statements]
        parts += [Part(reason, "unchecked", "symbolic", erratum) for reason, erratum in self.unbound]
        parts += [
            Part(exact.description or self.title, exact.verdict, "exact computation", exact.erratum)
            for exact in self.exacts
        ]
        unsupported = not parts
        samples: list[CheckResult | InstancesResult] = [*self.instances, *self.cross_checks]
        for sampled in samples:
            verdict = _sampled_verdict(sampled)
            if sampled.part or unsupported or verdict == "refuted":
                evidence = "cross-check" if isinstance(sampled, CheckResult) else "exact instances"
                parts.append(Part(sampled.part or sampled.description or self.title, verdict, evidence))
        return list(dict.fromkeys(parts))

    @property
    def erratum(self) -> bool:
        return any(part.erratum for part in self.parts)

    @property
    def verdict(self) -> Verdict:
        """That of an erratum is the verdict on what was printed, and not on a correction beside it."""
        erratum = self.erratum
        return _combined([part.verdict for part in self.parts if part.erratum == erratum], erratum)

    @property
    def kind(self) -> str:
        """Errata are counted apart, since they are meant to fail."""
        return "erratum" if self.erratum else self.verdict

    @property
    def is_mixed(self) -> bool:
        """Does the verdict alone hide that some part has another?"""
        return len({part.verdict for part in self.parts}) > 1 or bool(self.unbound)

    @property
    def stands(self) -> bool:
        return not self.trouble

    @property
    def trouble(self) -> str:
        """Why it does not stand as expected."""
        fallen = next((part for part in self.parts if not part.stands), None)
        if self.failures and not (fallen and fallen.evidence == "symbolic"):
            return _what_failed(self.failures[0])
        if fallen and fallen.erratum:
            return f"an erratum must be refuted or conditional, but this one is {fallen.verdict}"
        return f"{'a part of it' if len(self.parts) > 1 else 'it'} is {fallen.verdict}" if fallen else ""


def _what_failed(result: Result) -> str:
    if isinstance(result, FigureResult):
        return "a figure could not be drawn"
    if isinstance(result, DerivationResult):
        return "a derivation could not be computed"
    if result.lost:
        return "a check did not finish"
    return "a check failed, so the formula and the code do not match"


def _sampled_verdict(result: CheckResult | InstancesResult) -> Verdict:
    """A cross-check that fails may be the fault of the code, so only an exact instance refutes."""
    if isinstance(result, InstancesResult) and result.held < len(result.certificates):
        return "refuted"
    return "tested" if result.passed else "unchecked"


@dataclass(eq=False)
class Topic:
    """One file of notes. `other_steps` counts the verdicts on its steps that no `Claim` states."""

    title: str
    page: str
    path: Path
    entries: list[Entry]
    other_steps: Counter[str] = field(default_factory=Counter)

    @cached_property
    def claims(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.page]


@dataclass(eq=False)
class Report:
    """`links` gives the page, and the anchor on it, of each id. `command` repeats the run."""

    title: str
    command: str
    topics: list[Topic]
    links: dict[str, tuple[str, str]]

    @cached_property
    def images(self) -> dict[str, bytes]:
        return {name: content for entry in self.entries for name, content in entry.images.items()}

    @property
    def entries(self) -> list[Entry]:
        return [entry for topic in self.topics for entry in topic.entries]

    @cached_property
    def claims(self) -> dict[str, Entry]:
        return {claim.id: claim for topic in self.topics for claim in topic.claims}

    @cached_property
    def graph(self) -> nx.DiGraph:
        """An edge leads from a claim to one that uses it."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self.claims)
        graph.add_edges_from((used, claim.id) for claim in self.claims.values() for used in claim.uses)
        return graph

    @property
    def tally(self) -> Counter[str]:
        return Counter(claim.kind for claim in self.claims.values())

    def used_by(self, claim: Entry) -> list[Entry]:
        return [self.claims[user] for user in self.graph[claim.id]]

    def rests_on(self, claim: Entry) -> list[Entry]:
        """The claims below this one, at any depth, that are not proved. The weakest comes first."""
        return self._weak_below[claim.id]

    @cached_property
    def _weak_below(self) -> dict[str, list[Entry]]:
        below: dict[str, list[Entry]] = {}
        for name in nx.topological_sort(self.graph):
            claim = self.claims[name]
            # An erratum links to its correction, and does not rest on it.
            used = [] if claim.erratum else [self.claims[other] for other in claim.uses]
            weak = [other for other in used if other.verdict != "proved"]
            weak += [deeper for other in used for deeper in below[other.id]]
            below[name] = sorted(dict.fromkeys(weak), key=lambda entry: WEAKEST_FIRST.index(entry.verdict))
        return below
