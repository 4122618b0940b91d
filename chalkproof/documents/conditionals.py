"""TeX's conditionals. Where the answer is known one branch is read, and otherwise both are."""

import re
from operator import eq, gt, lt

from chalkproof.documents.definitions import Macros
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, is_blank, text_of

# What a switch keeps from students is still meant to be right.
ANSWERS = re.compile("sol|ans|key|proof|teacher|instructor", re.IGNORECASE)
_COMPARISON = re.compile(r"\s*(\d{1,9})\s*([=<>])\s*(\d{1,9})\s*")
_TAKE_BRACES = re.compile(r"\\if(f|thenelse|toggle|bool|.*(empty|equal|blank)|def|csdef|undef|valid.*)")


class Conditionals:
    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.switches = {"\\iftrue": True, "\\iffalse": False}

    def run(self, command: Token, stream: Stream) -> bool:
        """Carry out a command if it is a switch, or a conditional whose answer is known."""
        name = command.text
        if name == "\\newif":
            if not ANSWERS.search(switch := text_of(stream.argument())):
                self.switches[switch] = False
            return True
        if name.endswith(("true", "false")) and len(self.switches) > 2:
            switch = "\\if" + name[1:].removesuffix("true").removesuffix("false")
            if switch in self.switches and switch != "\\if":
                self.switches[switch] = name.endswith("true")
                return True
        answer = self._answer(name, stream) if name.startswith("\\if") else None
        if answer is not None:
            _keep_branch(answer, stream)
        return answer is not None

    def _answer(self, name: str, stream: Stream) -> bool | None:
        if name == "\\if" and stream.next_shown() == "0":  # the idiom of C
            return False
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


def _keep_branch(is_first: bool, stream: Stream) -> None:
    pending, depth, middle, end = stream.pending, 0, None, 0
    for at in reversed(range(len(pending))):
        text = pending[at].text
        if depth == 0 and text == "\\fi":
            end = at
            break
        if depth == 0 and text == "\\else":
            middle = at
        is_declared = at + 1 < len(pending) and pending[at + 1].text == "\\newif"
        opens = text.startswith("\\if") and not is_declared and not _TAKE_BRACES.fullmatch(text)
        depth += opens - (text == "\\fi")
    else:
        if is_first:
            stream.work += len(pending)
            return
    stream.work += len(pending) - end
    if is_first:
        del pending[end : (end if middle is None else middle) + 1]
    else:
        pending[end:] = [] if middle is None else pending[end + 1 : middle]
