"""Read LaTeX and Beamer."""

import re
from collections.abc import Callable

from chalkproof.documents.conditionals import ANSWERS
from chalkproof.documents.definitions import DEFINERS, DEFINITION
from chalkproof.documents.expansion import Expander, is_frame
from chalkproof.documents.formula import ENVIRONMENTS
from chalkproof.documents.latex_text import TextReader
from chalkproof.documents.model import Paragraph, Section, SectionKind, Source
from chalkproof.documents.outline import THEOREMS, Outline
from chalkproof.documents.overlays import take_overlay
from chalkproof.documents.project import Project
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Excerpt, Token, split, text_of, tokenize

_LEVELS = {
    "\\part": -1,
    "\\chapter": 0,
    "\\section": 1,
    "\\subsection": 2,
    "\\subsubsection": 3,
    "\\paragraph": 4,
}
_WHOLE_INPUT = re.compile(r"\\\w+(?:\{[^{}\n]*\})+")
_PACKAGES = {
    "\\usepackage": ".sty",
    "\\RequirePackage": ".sty",
    "\\documentclass": ".cls",
    "\\LoadClass": ".cls",
}
_INCLUDES = ("\\input", "\\include", "\\subfile", "\\import", "\\subimport", "\\InputIfFileExists")
# Drawings and pseudocode hold labels and assignments, not statements.
_SKIPPED = re.compile(r"tikzpicture|tikzcd|pspicture|picture|axis|algorithmic|algorithm|thebibliography")
_COLUMN_ARGUMENTS = {"tabular": 1, "tabularx": 2, "minipage": 1, "column": 1, "multicols": 1, "wrapfigure": 2}
_FLOATS = ("figure", "table", "enumerate")


class LatexReader(TextReader):
    """Adds to running text the sections, environments and includes of a document."""

    def __init__(self, outline: Outline, expander: Expander, project: Project) -> None:
        super().__init__(outline, expander)
        self.project = project
        self.theorems = set(THEOREMS)
        self.excluded: set[str] = set()
        self.environments: list[tuple[str, Section | None]] = []
        self.in_preamble = False
        self.commands |= {
            **dict.fromkeys(_LEVELS, self._heading),
            **dict.fromkeys(_PACKAGES, self._package),
            **dict.fromkeys(_INCLUDES, self._input),
            **dict.fromkeys(("\\newtheorem", "\\declaretheorem", "\\newtcbtheorem"), self._new_theorem),
            "\\excludecomment": lambda _, stream: self.excluded.add(text_of(stream.argument())),
            "\\frame": self._frame_command,
            "\\frametitle": self._frame_title,
            "\\title": self._document_title,
            "\\label": self._label,
            "\\IfFileExists": self._if_file_exists,
            "\\endinput": lambda _, stream: stream.pending.clear(),
        }

    def read_source(self, source: Source) -> None:
        self.in_preamble |= bool(re.search(r"^[^%\n]*\\documentclass", source.text, re.MULTILINE)) and (
            "\\begin{document}" in source.text
        )
        self.read(tokenize(Excerpt.of(source)))

    def read_macros(self, source: Source, stop: int | None = None) -> None:
        """Take only the definitions of a file, up to an offset, and of the files that it loads."""
        stream = Stream(tokenize(Excerpt.of(source).cut(0, len(source.text) if stop is None else stop)))
        while stream:
            token = stream.pop()
            if token.text[0] != "\\":
                continue
            self.expander.charge(stream, token)
            if token.text in DEFINERS:
                self.expander.define(token, stream)
            elif token.text in _INCLUDES:
                self._include(
                    self._included_names(token, stream), token, self._read_any_macros, optional=True
                )
            elif token.text in (
                *_PACKAGES,
                "\\newtheorem",
                "\\excludecomment",
                "\\IfFileExists",
                "\\endinput",
            ):
                self.commands[token.text](token, stream)
            else:
                self.expander.run(token, stream)

    def _read_any_macros(self, source: Source) -> None:
        if DEFINITION.search(source.text) or re.search(r"\\(input|usepackage|newtheorem)", source.text):
            self.read_macros(source)

    @property
    def is_shown(self) -> bool:
        return not self.in_preamble or self.outline.hidden

    def _include(self, names: list[str], at: Token, read: Callable[[Source], None], optional: bool) -> None:
        if source := self.project.include(names, at.place, optional):
            read(source)
            self.project.leave()

    def _included_names(self, token: Token, stream: Stream) -> list[str]:
        folder = text_of(self.expander.expand(stream.argument())) if "import" in token.text else ""
        if stream.take("{"):
            written = (stream.until("}") or ([], None))[0]
        else:
            written = stream.argument()
            while stream and not stream.peek().isspace() and stream.peek()[0] not in "\\}%":
                written.append(stream.pop())
        name = (folder and folder.rstrip("/") + "/") + text_of(self.expander.expand(written)).strip('"')
        return [name] if name.endswith(".tex") else [f"{name}.tex", name]

    def _input(self, token: Token, stream: Stream) -> None:
        names = self._included_names(token, stream)
        command = _WHOLE_INPUT.match(token.source.text, token.start) if token.is_literal else None
        token = token._replace(end=command.end()) if command else token
        # TeX's own installation supplies these, and a name with a parameter is not yet a name.
        optional = "If" in token.text or bool(re.fullmatch(r"glyphtounicode|epsf|xy|xypic|.*#.*", names[-1]))
        self._include(names, token, self._read_included, optional)

    def _read_included(self, source: Source) -> None:
        if source.path.suffix in (".sty", ".cls", ".def", ".pgf", ".tikz", ".pdf_tex"):
            self.read_macros(source)
        else:
            was_in_preamble = self.in_preamble
            self.read_source(source)
            self.in_preamble &= was_in_preamble

    def _if_file_exists(self, token: Token, stream: Stream) -> None:
        name = text_of(self.expander.expand(stream.argument()))
        found, missing = stream.argument(), stream.argument()
        stream.push(found if self.project.find([name, f"{name}.tex"], token.place) else missing)

    def _package(self, token: Token, stream: Stream) -> None:
        stream.option()
        for name in text_of(self.expander.expand(stream.argument())).split(","):
            self._include([name.strip() + _PACKAGES[token.text]], token, self.read_macros, optional=True)

    def _new_theorem(self, token: Token, stream: Stream) -> None:
        stream.take("*")
        stream.option()
        self.theorems.add(text_of(stream.argument()))
        stream.option()
        if stream.peek() == "{":
            stream.argument()
        stream.option()

    def _heading(self, token: Token, stream: Stream) -> None:
        stream.take("*")
        take_overlay(stream)
        stream.option()
        title, anchor = self._title(stream.argument())
        if not self.in_preamble:
            self.outline.heading(
                Section("section", title.one_line, token.place, anchor, _LEVELS[token.text], heading=title)
            )

    def _title(self, tokens: list[Token] | None) -> tuple[Paragraph, str]:
        """A title, and the label inside it."""
        label = re.search(r"\\label\{([^}]*)\}", text_of(tokens))
        return self.as_heading(tokens or []), label[1] if label else ""

    def _document_title(self, token: Token, stream: Stream) -> None:
        stream.option()
        self.outline.document.root.title = self._title(stream.argument())[0].one_line

    def _frame_title(self, token: Token, stream: Stream) -> None:
        take_overlay(stream)
        stream.option()
        title, anchor = self._title(stream.argument())
        if (frame := self.outline.current).kind == "frame":
            frame.title, frame.heading, frame.anchor = title.one_line, title, frame.anchor or anchor

    def _frame_command(self, token: Token, stream: Stream) -> None:
        options = split(f"[{text_of(stream.option())}]")
        begin = token.making(["\\begin", "{", "frame", "}", *options, "\\relax"])
        stream.push([*begin, *stream.argument(), *token.making(["\\end", "{", "frame", "}"])])

    def _label(self, token: Token, stream: Stream) -> None:
        label, section = text_of(stream.argument()), self.outline.current
        in_float = any(name.rstrip("*") in _FLOATS for name, _ in self.environments[-2:])
        if not section.anchor and (self.outline.is_fresh or section.kind != "section" and not in_float):
            section.anchor = label

    def begin(self, name: str, token: Token, stream: Stream) -> None:
        plain = name.rstrip("*")
        if plain in (*ENVIRONMENTS, "math"):
            super().begin(name, token, stream)
            return
        is_excluded = name in self.excluded and not ANSWERS.search(name)
        if take_overlay(stream) == "0" or is_excluded or _SKIPPED.fullmatch(plain):
            _skip_environment(name, stream)
            return
        self.outline.end_paragraph()
        self.in_preamble &= name != "document"
        self.expander.open_group()
        section = self._section_for(plain, token, stream)
        if section and not self.in_preamble:
            self.outline.begin(section)
        self.environments.append((name, section))

    def _section_for(self, name: str, token: Token, stream: Stream) -> Section | None:
        option = stream.option()
        if is_frame(name):
            options = f"{text_of(option)},{text_of(stream.option())}"
            title, anchor = self._title(stream.argument() if _group_follows(stream) else [])
            if _group_follows(stream, across_lines=False):
                stream.argument()
            label = re.search(r"\blabel\s*=\s*\{?([^,}]+)", options)
            return Section(
                "frame", title.one_line, token.place, label[1].strip() if label else anchor, heading=title
            )
        if name == "proof" or name in self.theorems or name.lower() in THEOREMS:
            kind: SectionKind = "proof" if name == "proof" else "theorem"
            title, anchor = self._title(option)
            return Section(kind, title.one_line, token.place, anchor, name=name.lower())
        for _ in range(_COLUMN_ARGUMENTS.get(name, 0)):
            stream.argument()
        if name.endswith("block") and _group_follows(stream):
            stream.push([*stream.argument(), *token.making(["\\par"])])
        return None

    def end(self, name: str, token: Token, stream: Stream) -> None:
        self.outline.end_paragraph()
        names = [each for each, _ in self.environments[-20:]]
        while name in names:
            closed, section = self.environments.pop()
            self.expander.close_group()
            if section:
                self.outline.end(section)
            if closed == name:
                break
        if name == "document":
            stream.pending.clear()


def _group_follows(stream: Stream, across_lines: bool = True) -> bool:
    if across_lines and stream.peek().isspace() and stream.peek().count("\n") < 2 and len(stream.pending) > 2:
        following = stream.pending[-2].text, stream.pending[-3].text
        return following[0] == "{" and (following[1][0] != "\\" or "\n" not in stream.peek())
    return stream.peek() == "{"


def _skip_environment(name: str, stream: Stream) -> None:
    while stream:
        if stream.pop().text == "\\end" and text_of(stream.argument()) == name:
            return
