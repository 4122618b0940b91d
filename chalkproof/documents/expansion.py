"""Expand the author's macros, within limits that stop one which never ends."""

import re
from collections import Counter
from collections.abc import Sequence

from chalkproof.documents.alphabets import BUILDERS
from chalkproof.documents.conditionals import Conditionals
from chalkproof.documents.definitions import DEFINERS, Macro, Macros, Parameter
from chalkproof.documents.model import Message, Source
from chalkproof.documents.overlays import take_overlay
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, split, text_of

MAX_TOKENS_PER_CALL = 50_000
MAX_TOKENS_PER_DOCUMENT = 5_000_000
MAX_GROUPS = 255  # TeX's own limit on nesting
RUNAWAY = "\\runaway{}"  # stands for a call that was given up; the tokenizer never makes it
WRITTEN_NAME = re.compile(r"\\[A-Za-z@]+")


class TooMuchWork(Exception):
    """The document has used up `MAX_TOKENS_PER_DOCUMENT`."""

    def __init__(self, token: Token) -> None:
        self.token = token


class Expander:
    """The macros in force, and the work that they have cost."""

    def __init__(self, messages: list[Message]) -> None:
        self.macros: Macros = {}
        self.conditionals = Conditionals(self.macros)
        self.messages = messages
        self._before_groups: list[Macros | None] = []
        self._is_global = False
        self.work = 0
        self._work_at: Counter[tuple[Source, int]] = Counter()
        self._runaways: Macros = {}
        self._reported: set[tuple[Source, int]] = set()

    def next(self, stream: Stream) -> Token | None:
        """The next token that is neither a definition nor the call of a macro."""
        while stream.pending:
            token = stream.pending.pop()
            if token.text[0] != "\\":
                return token
            self.charge(stream, token)
            if macro := self.macros.get(token.text):
                if macro.final:
                    return token.making(macro.body)[0]
                self.call(macro, token, stream)
            elif token.text in DEFINERS:
                self.define(token, stream)
            elif token.text == "\\global":
                self._is_global = True
            elif not (self.run(token, stream) or self._switch_environment(token, stream)):
                return token
        return None

    def run(self, token: Token, stream: Stream) -> bool:
        """Follow a conditional, or what may define macros under names that it builds. Is it either?"""
        macro = self.macros.get(token.text)
        is_building = macro and not BUILDERS.keys().isdisjoint(macro.body) and stream.next_shown() == "{"
        if macro and (macro.stops_at or is_building):
            self.call(macro, token, stream)
            return True
        builder = BUILDERS.get(token.text)
        return builder(token, stream, self.macros) if builder else self.conditionals.run(token, stream)

    def open_group(self, is_argument: bool = False) -> None:
        """The braces of an argument confine no definition."""
        self._before_groups.append(None if is_argument else {})

    def close_group(self) -> None:
        """A name gets back the meaning that it had. One that had none keeps its own, which does no harm."""
        if self._before_groups:
            self.macros.update(self._before_groups.pop() or {})

    def define(self, command: Token, stream: Stream) -> None:
        is_global, self._is_global = self._is_global or command.text in ("\\gdef", "\\xdef"), False
        name = next((token.text for token in stream.pending[:-8:-1] if token.text[0] == "\\"), "")
        self.conditionals.switches.pop(name, None)
        groups = [before for before in self._before_groups[-MAX_GROUPS:] if before is not None]
        if is_global:
            for before in groups:
                before.pop(name, None)
        elif groups and name in self.macros:
            groups[-1].setdefault(name, self.macros[name])
        DEFINERS[command.text](stream, self.macros)

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        stream = Stream(tokens)
        return list(iter(lambda: self.next(stream), None))

    def charge(self, stream: Stream, token: Token) -> None:
        self.work, stream.work = self.work + stream.work, 0
        if self.work > MAX_TOKENS_PER_DOCUMENT:
            raise TooMuchWork(token)

    def call(self, macro: Macro, name: Token, stream: Stream) -> None:
        """Put the macro's body in front of the stream, in place of its arguments."""
        site = (name.source, name.start)
        if self._work_at[site] > MAX_TOKENS_PER_CALL or self._runaways.get(name.text) is macro:
            self._give_up(name, stream)
            return
        if macro.starred:
            stream.take("*")
        for text in macro.opener:
            stream.take(text)
        overlay = take_overlay(stream) if macro.takes_overlay else None
        taken = [_argument(parameter, stream) for parameter in macro.parameters]
        if macro.stops_at and text_of(taken[0][0]) in (macro.stops_at, ""):
            return
        end = max([name.end, *(last.end for _, last in taken if last and last.source is name.source)])
        whole = name._replace(end=end)
        arguments = [
            whole.making(parameter.default or ()) if last is None else tokens
            for parameter, (tokens, last) in zip(macro.parameters, taken, strict=True)
        ]
        if macro.takes_overlay:
            overlay = overlay or take_overlay(stream)
            arguments.append(whole.making(split(f"<{overlay}>") if overlay else ()))
        body = _substitute(macro, whole, arguments)
        self._work_at[site] += len(body) + 1
        stream.push(body)

    def _give_up(self, name: Token, stream: Stream) -> None:
        """Blame the macro that the author called, and give up for good on one that always fails."""
        stream.push(name.making([RUNAWAY]))
        if (name.source, name.start) in self._reported:
            return
        self._reported.add((name.source, name.start))
        written = WRITTEN_NAME.match(name.place.text)
        called = written[0] if written else name.text
        if (macro := self.macros.get(called)) and (not macro.parameters or called in macro.body):
            self._runaways[called] = macro
        limit = f"never ends, or expands to more than {MAX_TOKENS_PER_CALL:,} tokens"
        self.messages.append(Message(f"the macro {called} {limit}", name.place))

    def _switch_environment(self, token: Token, stream: Stream) -> bool:
        """Expand the beginning or end of an environment that the author defined as a wrapper."""
        ahead = stream.pending[-3:]
        if token.text not in ("\\begin", "\\end") or len(ahead) < 3 or ahead[0].text != "}":
            return False
        name = ahead[1].text
        if f"\\begin{{{name}}}" not in self.macros or is_frame(name) or name == "proof":
            return False
        del stream.pending[-3:]
        if macro := self.macros.get(f"{token.text}{{{name}}}"):
            self.call(macro, token, stream)
        return True


def is_frame(environment: str) -> bool:
    return environment.lower().removesuffix("*").rstrip("0123456789").endswith(("frame", "slide"))


def _argument(parameter: Parameter, stream: Stream) -> tuple[list[Token], Token | None]:
    if parameter.is_star:
        return stream.argument_with_end() if stream.next_shown() == "*" else ([], None)
    if parameter.default is not None:
        return stream.option_with_end() or ([], None)
    if parameter.closer:
        return stream.until(parameter.closer) or ([], None)
    return stream.argument_with_end()


def _substitute(macro: Macro, call: Token, arguments: list[list[Token]]) -> list[Token]:
    result: list[Token] = []
    for text in macro.body:
        if text == "##":
            text = "#"
        if len(text) == 2 and text[0] == "#" and int(text[1]) <= len(arguments):
            result += arguments[int(text[1]) - 1]
            if len(result) > MAX_TOKENS_PER_DOCUMENT:
                raise TooMuchWork(call)
        elif result and result[-1].text == "#" and text.isdigit():
            result[-1] = result[-1]._replace(text=f"#{text[0]}")
        else:
            result.append(Token(text, call.source, call.start, call.end, True))
    return result
