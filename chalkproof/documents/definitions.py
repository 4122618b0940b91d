"""The ways in which an author defines a macro."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Token, is_blank, split, text_of
from chalkproof.formulas.vocabulary import GREEK

Body = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Parameter:
    """An optional argument has a `default`, and a delimited one ends at `closer`. A star may be left out."""

    default: Body | None = None
    closer: str = ""
    is_star: bool = False


@dataclass(frozen=True, slots=True)
class Macro:
    """A call begins with `opener`, may have a star if `starred`, and is not expanded again if `final`.

    A loop over letters does nothing once its argument is what it `stops_at`.
    """

    body: Body
    parameters: tuple[Parameter, ...] = ()
    opener: Body = ()
    starred: bool = False
    final: bool = False
    takes_overlay: bool = False
    stops_at: str = ""


Macros = dict[str, Macro]
_STAR = Parameter(("\\BooleanFalse",), is_star=True)

# The reader gives these their usual meaning, whatever a style file does to their looks.
RESERVED = frozenset(
    split(
        r"\begin\end\section\subsection\subsubsection\chapter\paragraph\frametitle\frame\item\label\ref\eqref"
        r"\input\include\usepackage\newcommand\renewcommand\def\let\left\right\\\pause\only\alert\par\tag\text"
        r"\(\)\[\]\,\;\:\!\{\}\frac\textcolor\color\caption\footnote\underbrace\overbrace\overset\stackrel"
        r"\expandafter\csname"
    )
)
# Only TeX itself can run a body that branches, or that builds names other than to define them.
_BUILDING = ("\\expandafter", "\\csname")
_PROGRAM = re.compile(r"\\(if(?!f$).*|.*@.*|futurelet|foreach|loop|IfValue.*|IfNoValue.*)")
# The signs of TeX's own symbol font that a style file may give a second name.
_SYMBOL_FONT = {'"00': "-", '"21': "\\to", '"28': "\\Leftarrow", '"29': "\\Rightarrow", '"2C': "\\iff"}


def _body(tokens: list[Token]) -> Body:
    return tuple(token.text for token in tokens if token.text[0] != "%")


def _store(macros: Macros, name: str, macro: Macro) -> None:
    body = macro.body
    if body[:1] == ("\\ifmmode",) and "\\else" in body:
        macro = Macro(("\\ensuremath", "{", *body[1 : body.index("\\else")], "}"), macro.parameters)
    shown = [text for text in body if not is_blank(text)]
    is_loop = {*shown[:4]} == {"\\ifx", name, "#1", "\\else"} and shown[-3:] == [
        "\\expandafter",
        name,
        "\\fi",
    ]
    if is_loop:
        macro = Macro((*shown[4:-3], name), macro.parameters, stops_at=name)
    is_defining = any(text in DEFINERS or text == "\\csdef" for text in macro.body)
    if "\\csname" in macro.body and not is_defining:
        macro = replace(macro, body=_with_greek_named(macro.body))
    if any(_PROGRAM.fullmatch(text) or text in _BUILDING and not is_defining for text in macro.body):
        macros.pop(name, None)
    elif name[:1] == "\\" and name not in RESERVED:
        macros[name] = macro


def _with_greek_named(body: Body) -> Body:
    at = body.index("\\csname")
    inside = [text for text in body[at + 1 : at + 4] if not is_blank(text)]
    if inside[1:2] != ["\\endcsname"] or f"\\{inside[0]}" not in GREEK:
        return body
    return (*body[:at], f"\\{inside[0]}", *body[body.index("\\endcsname", at) + 1 :])


def _name(stream: Stream) -> str:
    stream.take("*")
    return text_of(stream.argument())


def _counted_parameters(stream: Stream) -> tuple[Parameter, ...]:
    written = text_of(stream.option())
    count = int(written) if re.fullmatch("[1-9]", written) else 0
    default = stream.option() if count else None
    if default is None:
        return (Parameter(),) * count
    return (Parameter(_body(default)), *(Parameter(),) * (count - 1))


def _new_command(stream: Stream, macros: Macros) -> None:
    takes_overlay = stream.option("<>") is not None
    name, parameters = _name(stream), _counted_parameters(stream)
    _store(macros, name, Macro(_body(stream.argument()), parameters, takes_overlay=takes_overlay))


def _provide_command(stream: Stream, macros: Macros) -> None:
    provided: Macros = {}
    _new_command(stream, provided)
    for name, macro in provided.items():
        macros.setdefault(name, macro)


def _def(stream: Stream, macros: Macros) -> None:
    name = text_of(stream.argument())
    opener: list[str] = []
    parameters: list[Parameter] = []
    while stream and stream.peek() not in ("{", "}") and len(opener) + len(parameters) < 12:
        text = stream.pop().text
        if text[0] == "#":
            parameters.append(Parameter())
        elif parameters and not is_blank(text):
            parameters[-1] = Parameter(closer=text)
        elif not is_blank(text):
            opener.append(text)
    if stream.peek() == "{":
        _store(macros, name, Macro(_body(stream.argument()), tuple(parameters), tuple(opener)))


def _let(stream: Stream, macros: Macros) -> None:
    name = text_of(stream.argument())
    stream.take("=")
    meaning = text_of(stream.argument())
    if meaning in ("\\relax", "\\undefined", ""):
        macros.pop(name, None)
    else:
        _store(macros, name, macros.get(meaning, Macro((meaning,), final=True)))


def _operator(stream: Stream, macros: Macros) -> None:
    star = ("*",) if stream.take("*") else ()
    name = _name(stream)
    _store(macros, name, Macro(("\\operatorname", *star, "{", *_body(stream.argument()), "}")))


def _symbol(stream: Stream, macros: Macros) -> None:
    name, _, font, slot = (text_of(stream.argument()) for _ in range(4))
    if font == "symbols" and slot in _SYMBOL_FONT:
        _store(macros, name, Macro((_SYMBOL_FONT[slot],), final=True))


def _paired_delimiter(stream: Stream, macros: Macros) -> None:
    name, left, right = _name(stream), _body(stream.argument()), _body(stream.argument())
    _store(macros, name, Macro((*left, "#2", *right), (Parameter(()), Parameter()), starred=True))


def _paired_delimiter_with_body(stream: Stream, macros: Macros) -> None:
    name, parameters = _name(stream), _counted_parameters(stream)
    left, right, inside = (_body(stream.argument()) for _ in range(3))
    _store(macros, name, Macro((*left, *inside, *right), parameters, starred=True))


def _document_command(stream: Stream, macros: Macros) -> None:
    name, signature, body = _name(stream), text_of(stream.argument()), _body(stream.argument())
    kinds = re.findall(r"O\s*\{(.*?)\}|(\S)", signature.replace("+", ""))
    if all(letter in ("", "m", "o", "s") for _, letter in kinds):
        parameters = (
            _STAR if letter == "s" else Parameter(None if letter == "m" else split(default))
            for default, letter in kinds
        )
        _store(macros, name, Macro(body, tuple(parameters)))


def _new_environment(stream: Stream, macros: Macros) -> None:
    stream.option("<>")
    name, parameters = _name(stream), _counted_parameters(stream)
    _store(macros, f"\\begin{{{name}}}", Macro(_body(stream.argument()), parameters))
    _store(macros, f"\\end{{{name}}}", Macro(_body(stream.argument())))


DEFINERS: dict[str, Callable[[Stream, Macros], None]] = {
    **dict.fromkeys(
        ("\\newcommand", "\\renewcommand", "\\DeclareRobustCommand", "\\newrobustcmd"), _new_command
    ),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _def),
    **dict.fromkeys(("\\NewDocumentCommand", "\\RenewDocumentCommand"), _document_command),
    **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), _new_environment),
    "\\providecommand": _provide_command,
    "\\let": _let,
    "\\DeclareMathSymbol": _symbol,
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _paired_delimiter,
    "\\DeclarePairedDelimiterX": _paired_delimiter_with_body,
}
DEFINITION = re.compile("(?:" + "|".join(map(re.escape, DEFINERS)) + r")(?![A-Za-z])")
