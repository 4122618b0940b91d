"""Read the blocks of Markdown in its dialects: GitHub, MyST, Quarto and kramdown."""

import re

from chalkproof.documents.definitions import DEFINITION
from chalkproof.documents.expansion import Expander
from chalkproof.documents.markdown_text import INLINE, TextReader
from chalkproof.documents.model import Section, SectionKind
from chalkproof.documents.outline import THEOREMS, Outline
from chalkproof.documents.project import Project
from chalkproof.documents.site import tabled_macros
from chalkproof.documents.tokens import Excerpt

_BLOCKS = r"""
      ^(?P<margin>[ \t>]{0,40}(?:[-*+][ ])?)(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+|:{3,}+)[ \t]*(?P<info>[^\n]*)
    | ^[ ]{0,3}(?P<hashes>\#{1,6})[^\S\n]+(?P<title>[^\n]*)
    | ^(?P<underlined>[^\s|$>\\<=-][^\n]*)\n(?P<rule>={3,}|-{3,})[ \t]*$
    | ^(?P<aside>%(?!%)|\[(?://|comment)\]:)[^\n]*
    | ^\((?P<anchor>[^()\s]+)\)=[ \t]*$
    | \{\{<[ ]*include[ ]+(?P<include>[^\s>]+)[ ]*>\}\}
    | (?P<html_code><(?P<tag>pre|code|script|style)\b[^>\n]{0,200}>)
    | (?P<gap>\n(?>(?:[^\S\n]|>)*)(?=\n))
    | (?P<item>\n(?=[ \t>]*+(?:[-*+]|\d{1,3}[.)])[ \t]))
"""
_ELEMENT = re.compile(f"{_BLOCKS} | {INLINE}", re.VERBOSE | re.MULTILINE)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w#\n])(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_ATTRIBUTES = re.compile(
    r"\{:?\s*(?:[.-][\w-]*\s+)*#([^\s}]+)[^{}]*\}|\{:?\s*[.-][^{}]*\}|<a (?:id|name)=\"(.+?)\".*"
)
_OPTIONS = re.compile(r"(?:\n[ \t]*:[\w-]+:[^\n]*)*")
_INDENTED_CODE = re.compile(r"(?:\n(?: {4}|\t)(?![ \t]*(?:\$|\\|[-*+] |<))[^\n]*(?:\n(?=\n(?: {4}|\t)))?)+")
_PROSE_DIRECTIVE = re.compile(
    r"\{(?:prf:(?!algorithm)\w+|admonition|note|tip|hint|important|warning|caution|attention|seealso|margin"
    r"|sidebar|dropdown|toggle|exercise|solution|proof|card|tab-item|tab-set|topic|div|epigraph)\}"
)


class MarkdownReader(TextReader):
    def __init__(self, outline: Outline, expander: Expander, project: Project) -> None:
        super().__init__(outline, expander)
        self.project, self.pattern = project, _ELEMENT
        self.containers: list[tuple[str, Section | None]] = []
        self.anchor = ""
        self.may_be_code = True

    def read_source(self, text: Excerpt) -> None:
        start = 0
        if (front := _FRONT_MATTER.match(text.text)) and re.search(r"(?m)^[\w-]+:", front[1]):
            self._front_matter(text.cut(*front.span(1)))
            start = front.end()
        self.read(text.cut(start, len(text.text)))
        self.outline.end_paragraph()

    def _front_matter(self, front: Excerpt) -> None:
        """Take the title, and the macros of Pandoc's header or of MyST's `math` table."""
        if title := re.search(r"""(?m)^title:[ \t]*(['"]?)(.*)\1[ \t]*$""", front.text):
            self.outline.document.root.title = self.outline.document.root.title or title[2]
        for found in DEFINITION.finditer(front.text):
            self.definition(front, found.start())
        self.expander.macros.update(tabled_macros(front.text))

    def element(self, text: Excerpt, match: re.Match[str]) -> int:
        if match["gap"] or match["item"]:
            return self._paragraph_break(text, match)
        if match["fence"]:
            return self._fence(text, match)
        if match["html_code"]:
            end = text.text.find(f"</{match['tag']}>", match.end())
            return self._verbatim(text, match.start(), end if end >= 0 else len(text.text))
        if match["hashes"]:
            self._heading(text.cut(*match.span("title")), len(match["hashes"]))
        elif match["rule"]:
            self._heading(text.cut(*match.span("underlined")), 1 if "=" in match["rule"] else 2)
        elif match["aside"]:
            self.outline.comment(match[0], text.place(*match.span()))
        elif match["anchor"]:
            self.anchor = match["anchor"]
        elif match["include"]:
            self._include(match["include"], text, match)
        else:
            return super().element(text, match)
        return match.end()

    def _paragraph_break(self, text: Excerpt, match: re.Match[str]) -> int:
        """Indented lines are code, unless they continue a list item or an admonition."""
        if self.outline.parts:
            first = self.outline.parts[0].markdown.lstrip("\n")
            self.may_be_code = not re.match(r"[ \t]|[-*+] |\d+[.)]|!!!|\?\?\?|<|:", first)
        self.outline.end_paragraph()
        code = _INDENTED_CODE.match(text.text, match.end()) if self.may_be_code and match["gap"] else None
        return self._verbatim(text, *code.span()) if code and not self.containers else match.end()

    def _verbatim(self, text: Excerpt, start: int, end: int) -> int:
        self.outline.words("", text.text[start:end], text.place(start, end))
        return end

    def _heading(self, written: Excerpt, level: int) -> None:
        attributes = _ATTRIBUTES.search(written.text[:1000])
        plain = written.text[: attributes.start() if attributes else None].rstrip().rstrip("#")
        heading = self.as_heading(written.cut(0, len(plain)))
        anchor = attributes and (attributes[1] or attributes[2]) or self.anchor
        self.anchor, self.may_be_code = "", True
        inside = self.containers[-1][1] if self.containers else None
        if inside and self.outline.is_fresh and not inside.title:
            inside.title = heading.one_line
        else:
            place = written.place(0, len(plain))
            self.outline.heading(Section("section", heading.one_line, place, anchor, level, heading=heading))

    def _fence(self, text: Excerpt, match: re.Match[str]) -> int:
        fence, info = match["fence"], match["info"].strip()
        if not info and self.containers and self.containers[-1][0] == fence or not info and fence[0] == ":":
            self._close_container()
            return match.end()
        options = _OPTIONS.match(text.text, match.end())
        assert options is not None
        label = re.search(r":(?:label|name):[ \t]*(\S+)|#([\w:.-]+)", info + options[0])
        anchor = (label[1] or label[2]) if label else ""
        is_prose = fence[0] == ":" and not re.match(r"\{(math|code|include|\.(content-)?hidden ?\})", info)
        if is_prose or _PROSE_DIRECTIVE.match(info):
            self._open_container(fence, _theorem(info, anchor, text, match))
            return options.end()
        closing = re.compile(rf"\n[ \t>]*{fence}{fence[0]}*[ \t]*(?=\n|\Z)").search(text.text, match.end())
        inside_end, end = closing.span() if closing else (len(text.text),) * 2
        if re.match(r"math\b|\{math\}", info):
            self.formula(
                text, (match.start("fence"), end), (min(options.end(), inside_end), inside_end), True
            )
            self.outline.label_formula(anchor)
        elif info.startswith("{include}"):
            self._include(info.removeprefix("{include}").strip(), text, match)
        else:
            self.outline.end_paragraph()
            self._verbatim(text, match.start(), end)
            self.outline.end_paragraph()
        return end

    def _open_container(self, fence: str, section: Section | None) -> None:
        self.outline.end_paragraph()
        self.containers.append((fence, section))
        if section:
            self.outline.begin(section)

    def _close_container(self) -> None:
        self.outline.end_paragraph()
        if self.containers and (section := self.containers.pop()[1]):
            self.outline.end(section)

    def _include(self, name: str, text: Excerpt, match: re.Match[str]) -> None:
        if source := self.project.include([name.strip("\"'").lstrip("/")], text.place(*match.span())):
            self.read_source(Excerpt.of(source))
            self.project.leave()


def _theorem(info: str, anchor: str, text: Excerpt, match: re.Match[str]) -> Section | None:
    """MyST writes `{prf:lemma} Title`, and Quarto `{#lem-id}` or `{.proof}`."""
    named = re.match(r"\{?[ ]*(?:prf:|[.#])?([a-z]+)[^}]*\}?(.*)", info)
    if not named or named[1] not in (*THEOREMS, "proof"):
        return None
    kind: SectionKind = "proof" if named[1] == "proof" else "theorem"
    title = re.search(r'name="([^"]*)"', info)
    return Section(
        kind, title[1] if title else named[2].strip(), text.place(*match.span()), anchor, name=named[1]
    )
