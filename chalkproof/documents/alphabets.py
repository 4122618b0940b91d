r"""The loops and built names by which a preamble defines a macro for each letter, such as `\cA` to `\cZ`."""

import re
from collections.abc import Callable

from chalkproof.documents.definitions import DEFINERS, Macros
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, split, text_of
from chalkproof.formulas import vocabulary

MAX_NAME_TOKENS = 20
_STANDARD = {*vocabulary.GREEK, *vocabulary.RELATIONS, *vocabulary.FUNCTION_COMMANDS, "\\pm", "\\mp"}
_RANGE = re.compile(r"([A-Za-z]),\.\.\.,([A-Za-z])")


def _definition_of_built_name(token: Token, stream: Stream, macros: Macros) -> bool:
    if stream.peek() not in DEFINERS:
        return False
    definer = stream.pop()
    if stream.take("\\csname") and (inside := stream.until("\\endcsname", MAX_NAME_TOKENS)):
        stream.push(token.making([_new_name(inside[0], macros)]))
    stream.push([definer])
    return True


def _named_definition(token: Token, stream: Stream, macros: Macros) -> bool:
    stream.push(token.making(["\\def", _new_name(stream.argument(), macros)]))
    return True


def _new_name(letters: list[Token], macros: Macros) -> str:
    r"""Such a loop is mostly guarded or local, so it leaves `\mu` and the author's own macros alone."""
    name = "\\" + "".join(text_of(letters).split())
    return "\\@unused" if name in macros or name in _STANDARD else name


def _for_each_item(token: Token, stream: Stream, _: Macros) -> bool:
    call, members = stream.argument(), _members(stream.argument())
    stream.push([part for each in members for part in (*call, *token.making(("{", *split(each), "}")))])
    return True


def _foreach(token: Token, stream: Stream, _: Macros) -> bool:
    """Only one whose definitions all have built names. The others draw pictures or keep state."""
    ahead = Stream(stream.pending[:-200:-1])
    size, variable = len(ahead.pending), text_of(ahead.argument())
    members, body = (_members(ahead.argument()), ahead.argument()) if ahead.take("in") else ([], [])
    if sum(part.text in DEFINERS for part in body) != sum(
        part.text == "\\expandafter" for part in body
    ) or not any(part.text == "\\csname" for part in body):
        return False
    del stream.pending[len(stream.pending) - size + len(ahead.pending) :]
    texts = (each if part.text == variable else part.text for each in members for part in body)
    stream.push(token.making(texts))
    return True


def _members(written: list[Token]) -> list[str]:
    def spelled_out(ends: re.Match[str]) -> str:
        return ",".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1)))

    return list(filter(None, _RANGE.sub(spelled_out, "".join(text_of(written).split())).split(",")))


# Each says whether it has done its work on the stream.
BUILDERS: dict[str, Callable[[Token, Stream, Macros], bool]] = {
    "\\expandafter": _definition_of_built_name,
    "\\noexpand": lambda *_: True,
    **dict.fromkeys(("\\csdef", "\\csgdef"), _named_definition),
    "\\forcsvlist": _for_each_item,
    "\\foreach": _foreach,
}
