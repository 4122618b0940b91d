"""TeX's conditionals. Where the answer is known one branch is read, and otherwise both are."""

import re
from collections.abc import Collection
from operator import eq, gt, lt

from chalkproof.documents.definitions import Macros
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, is_blank, text_of

# What a switch keeps from students is still meant to be right.
ANSWERS = re.compile("sol|ans|key|proof|teacher|instructor", re.IGNORECASE)
# Others that take braces, as `\ifthenelse` does, have no `\fi`.
_PRIMITIVES = ("\\if", "\\ifx", "\\ifmmode", "\\ifpdf")
_COMPARISON = re.compile(r"\s*(\d{1,9})\s*([=<>])\s*(\d{1,9})\s*")


class Conditionals:
    """A switch that is set both ways may be set in a branch that is not known, so it is not known either."""

    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.switches = {"\\iftrue": True, "\\iffalse": False}
        self._settings: dict[str, bool] = {}

    def run(self, command: Token, stream: Stream) -> bool:
        """Carry out a command if it is a switch, or a conditional whose answer is known."""
        name = command.text
        if name == "\\IfBooleanTF":
            star, starred, plain = (stream.argument() for _ in range(3))
            stream.push(starred if text_of(star) == "*" else plain)
            return True
        if name == "\\newif":
            if not ANSWERS.search(switch := text_of(stream.argument())):
                self.switches[switch] = False
            return True
        if name in ("\\setboolean", "\\setbool"):
            self._set(text_of(stream.argument()), text_of(stream.argument()) == "true")
            return True
        if name in ("\\booltrue", "\\boolfalse"):
            self._set(text_of(stream.argument()), name.endswith("true"))
            return True
        if name.endswith(("true", "false")):
            self._set(name[1:].removesuffix("true").removesuffix("false"), name.endswith("true"))
        answer = self._answer(name, stream) if name.startswith("\\if") else None
        if answer is not None:
            _keep_branch(answer, stream, self.switches)
        return answer is not None

    def _set(self, name: str, value: bool) -> None:
        if self._settings.setdefault(name, value) != value:
            self.switches.pop(f"\\if{name}", None)
        elif f"\\if{name}" in self.switches:
            self.switches[f"\\if{name}"] = value

    def _answer(self, name: str, stream: Stream) -> bool | None:
        if name == "\\if":  # `\if0` is the idiom of C, unless a macro follows that may be 0 too.
            first, second, *_ = (
                *(token.text for token in stream.pending[:-6:-1] if not is_blank(token.text)),
                "",
                "",
            )
            return False if first == "0" and second != "0" and second not in self.macros else None
        if name == "\\ifdefined" and stream.next_shown() in self.macros:
            stream.argument()
            return True
        if name == "\\ifnum":
            return self._comparison(stream)
        return self.switches.get(name)

    def _comparison(self, stream: Stream) -> bool | None:
        shown = [at for at in range(len(stream.pending))[:-8:-1] if not is_blank(stream.pending[at].text)][:3]
        written = (stream.pending[at].text for at in shown)
        values = " ".join(
            "".join(self.macros[text].body) if text in self.macros else text for text in written
        )
        if not (found := _COMPARISON.fullmatch(values)):
            return None
        del stream.pending[shown[-1] :]
        return bool({"=": eq, "<": lt, ">": gt}[found[2]](int(found[1]), int(found[3])))


def _keep_branch(is_first: bool, stream: Stream, switches: Collection[str]) -> None:
    pending, depth, middle, end = stream.pending, 0, None, 0
    for at in reversed(range(len(pending))):
        text = pending[at].text
        if depth == 0 and text == "\\fi":
            end = at
            break
        if depth == 0 and text == "\\else":
            middle = at
        if text == "\\fi":
            depth -= 1
        elif text.startswith("\\if") and _opens(pending, at, switches):
            depth += 1
    else:
        stream.work += len(pending)
        return  # With no end to it, nothing is skipped unnoticed.
    stream.work += len(pending) - end
    if is_first:
        del pending[end : (end if middle is None else middle) + 1]
    else:
        pending[end:] = [] if middle is None else pending[end + 1 : middle]


def _opens(pending: list[Token], at: int, switches: Collection[str]) -> bool:
    """Has this command a `\\fi` of its own? The tokens are in reverse order."""
    text = pending[at].text
    if text == "\\iff" or at + 1 < len(pending) and pending[at + 1].text == "\\newif":
        return False
    following = (token.text for token in pending[max(at - 2, 0) : at][::-1] if not is_blank(token.text))
    return text in switches or text in _PRIMITIVES or next(following, "") != "{"
