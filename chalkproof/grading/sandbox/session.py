"""One submission in the sandbox: load it, run its functions, and start again whenever its process is lost."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chalkproof.grading.calls import Call, Reply
from chalkproof.grading.exercise import Data
from chalkproof.grading.results import ExerciseResult
from chalkproof.grading.sandbox.policy import PRELOADED
from chalkproof.grading.sandbox.process import Child, Launcher, Stopped
from chalkproof.terminal import printable

SKIPS_BEFORE_HURRY = 3
MOST_SKIPS = 8
MOST_NOTES = 10
MOST_CHARACTERS = 3000


class Session:
    """After `load`, `absent` holds a result for each exercise that has no function to run."""

    def __init__(self, launcher: Launcher, files: Mapping[str, bytes], patience: Mapping[str, float]) -> None:
        """`patience` holds that of each exercise to look for."""
        self._launcher, self._files = launcher, files
        self._names, self._patience = list(patience), sum(patience.values())
        self._libraries = [name for name in PRELOADED if _mentions(files, name)]
        self._skipped: dict[str, str] = {}
        self._child: Child | None = None
        self.absent: dict[str, ExerciseResult] = {}
        self.notes: tuple[str, ...] = ()

    def load(self) -> Child:
        """Raises Stopped if leaving out the statements that hang or crash does not help."""
        while self._child is None:
            self._child = child = self._launcher.start(self._files, self._libraries, self._patience)
            policy, message = self._launcher.policy, {"imports": True}
            child.request(
                (self._names, self._skipped, len(self._skipped) >= SKIPS_BEFORE_HURRY), policy.seconds
            )
            try:
                while "absent" not in message:
                    message = child.receive(policy.seconds if message.get("imports") else policy.step_seconds)
                self._read_report(message)
            except Stopped as stop:
                self.restart()
                place = _text(message.get("at"))
                if not place or place in self._skipped or len(self._skipped) == MOST_SKIPS:
                    raise
                self._skipped[place] = str(stop)
        return self._child

    def run(self, call: Call, inputs: Sequence[Data]) -> Iterator[Reply]:
        try:
            child, policy = self.load(), self._launcher.policy
            child.request((call, inputs), call.patience * policy.seconds)
            for _ in inputs:
                message = child.receive(call.patience * policy.step_seconds)
                if "value" not in message:
                    text, library = _text(message.get("error")), _text(message.get("library"))
                    yield Reply(status="error", message=text or "it raised an error", library=library)
                    return
                yield Reply(message["value"], _text(message.get("changed")))
        except Stopped as stop:
            self.restart()
            yield Reply(status=stop.status, message=str(stop))

    def restart(self) -> None:
        if self._child:
            self._child.end()
            self._child = None

    def _read_report(self, report: dict[str, Any]) -> None:
        try:
            self.notes = tuple(map(_text, report["notes"][:MOST_NOTES]))
            self.absent = {
                name: ExerciseResult(
                    name,
                    "error" if why.get("status") else "missing",
                    message=_text(why.get("message")),
                    library=_text(why.get("library")),
                )
                for name, why in report["absent"].items()
            }
        except (KeyError, TypeError, AttributeError):
            raise Stopped("it wrote to the grader's own channel") from None


def _mentions(files: Mapping[str, bytes], library: str) -> bool:
    return all(any(part.encode() in content for content in files.values()) for part in library.split("."))


def _text(value: object) -> str:
    """Text from the child, with nothing in it that a terminal would obey."""
    text = value[:MOST_CHARACTERS] if isinstance(value, str) else ""
    return "\n".join(map(printable, text.split("\n")))
