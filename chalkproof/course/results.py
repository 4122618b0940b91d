"""What running a course's evidence gives, as plain data. Text is Markdown, and values are LaTeX."""

from dataclasses import dataclass
from textwrap import indent

from derive.outcome import Line, Verdict


@dataclass(frozen=True, slots=True)
class Result:
    """`place` is the file and line of the function, within the course. `failure` is plain text.

    A `lost` one ran out of time or memory, or crashed, and might not another time.
    """

    name: str
    claim: str
    description: str
    place: str
    failure: str = ""
    lost: bool = False

    @property
    def passed(self) -> bool:
        return not self.failure

    @property
    def complaint(self) -> str:
        """What is not as expected, as plain text."""
        return self.failure


@dataclass(frozen=True, slots=True)
class CheckResult(Result):
    """`formulas` are those that it evaluated. A failure comes with its shrunk input."""

    cases: int = 0
    seed: int = 0
    part: str = ""
    sizes: str = ""
    worst_error: float | None = None
    formulas: tuple[str, ...] = ()
    failing_input: str = ""

    @property
    def complaint(self) -> str:
        shrunk = f"\non this input, the smallest found:\n{indent(self.failing_input, '  ')}"
        return self.failure + shrunk * bool(self.failing_input)


@dataclass(frozen=True, slots=True)
class Settled:
    holds: bool
    because: str
    values: dict[str, str]

    def __str__(self) -> str:
        return " ".join(
            [self.because, ", ".join(f"{name} = {value}" for name, value in self.values.items())]
        ).strip()


@dataclass(frozen=True, slots=True)
class ExactResult(Result):
    certificate: Settled | None = None
    erratum: bool = False

    @property
    def verdict(self) -> Verdict:
        if self.certificate is None:
            return "unchecked"
        return "proved" if self.certificate.holds else "refuted"

    @property
    def complaint(self) -> str:
        if self.certificate and self.certificate.holds == self.erratum:
            return f"the statement is {'true' if self.erratum else 'false'}: {self.certificate}"
        return self.failure


@dataclass(frozen=True, slots=True)
class InstancesResult(Result):
    certificates: tuple[Settled, ...] = ()
    part: str = ""

    @property
    def held(self) -> int:
        return sum(certificate.holds for certificate in self.certificates)

    @property
    def complaint(self) -> str:
        return next(
            (f"an instance is false: {each}" for each in self.certificates if not each.holds), self.failure
        )


@dataclass(frozen=True, slots=True)
class DerivationResult(Result):
    """Each derivation is a title and its lines."""

    derivations: tuple[tuple[str, tuple[Line, ...]], ...] = ()


@dataclass(frozen=True, slots=True)
class FigureResult(Result):
    svg: bytes = b""
