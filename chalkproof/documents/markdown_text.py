"""Read running Markdown text: words, formulas in each dialect's delimiters, links and comments."""

import html
import re
from dataclasses import replace

from chalkproof.documents.definitions import DEFINERS, DEFINITION
from chalkproof.documents.expansion import Expander
from chalkproof.documents.formula import ENVIRONMENTS, make_formulas, unreadable
from chalkproof.documents.model import Document, Link, Paragraph, Section
from chalkproof.documents.outline import Outline, keyword_passages
from chalkproof.documents.stream import Stream
from chalkproof.documents.tokens import Excerpt, tokenize

_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"
_MATH_CHARACTER = r"(?:[^$\\\n]|\\.|\n(?![ \t]*\n))"
_TEXT_WITH_MATH = r"\\(?:text\w*|mbox)\{[^{}$]*(?:\$[^$]*\$[^{}$]*)+\}"
_CAPTION = r"(?>(?:[^\[\]\n]|\[[^\[\]\n]{0,40}\]|\n(?!\s*\n)){0,300})"
# What is struck out or hidden, by what begins and ends it.
_UNSEEN = {
    **{f"<{tag}>": f"</{tag}>" for tag in ("del", "strike")},
    "{% comment %}": "{% endcomment %}",
    "{::comment}": "{:/",
}
INLINE = rf"""
      (?P<comment><!--)
    | (?P<struck>~~(?=[^\s~]){_IN_PARAGRAPH}{{1,2000}}?(?<=\S)~~)
    | (?P<unseen>{"|".join(map(re.escape, _UNSEEN))})
    | (?:\$`|\{{math\}}`|:math:`)(?P<quoted>[^`]+)`\$?
    | (?:\{{(?:eq|ref|numref|prf:ref)\}}|:(?:eqref|numref|ref):)`(?:[^`<]*<)?(?P<role>[^`>]+)>?`
    | :(?P<labelled>(?:eq)?label):`(?P<label>[^`]+)`
    | (?<!`)(?P<code>`+)(?!`){_IN_PARAGRAPH}{{1,2000}}?(?<!`)(?P=code)(?!`)
    | (?P<opener>\$\$|\\\\?[\[(])
    | \$(?P<inline>(?>(?:{_TEXT_WITH_MATH}|{_MATH_CHARACTER})+))\$
    | \\begin\{{(?P<environment>(?:{"|".join(ENVIRONMENTS)}|aligned)\*?)\}}
    | \\(?:eq|auto|c)?ref\{{(?P<reference>[^}}\n]+)\}}
    | (?P<definition>{DEFINITION.pattern})
    | (?P<escape>\\[$`\\])
    | (?<!!)\[(?P<caption>{_CAPTION})\]
      \((?!https?:)[^()\s\#]{{0,300}}\#(?P<target>[^()\s]+)(?:[ ]"[^"\n]*")?\)
    | (?<![!\]\w])\[(?P<bare>[A-Za-z][\w:.-]*)\](?![(\[]|:[ ]*(?:<|https?:|[\w.]*/))
    | (?<!\w)@(?P<cited>(?:eq|thm|lem|cor|prp|def|sec)-[\w-]*\w)
    | (?P<address>https?://[^\s)>]+)
"""
_INLINE = re.compile(INLINE, re.VERBOSE)
_DISPLAY_END = re.compile(r"\$\$|\n(?:\#{1,6}[ ]|```)")
_TRAILING_LABEL = re.compile(r"[ \t]*(?:\{#([\w:.-]+)[^}\n]*\}|\(([A-Za-z][\w:.-]*)\)(?=[ \t]*(?:\n|\Z)))")
_MARKUP = re.compile(
    r"\{% *(?:end)?(?:m|math|raw) *%\}|"
    r"</?[A-Za-z][^<>\n]*>|\]\([^()\s]*\)|(?<!\\)[*`\[]|(?<![^\W_])_+|_+(?![^\W_])|\\(?=\W)"
)
_LINE_MARKS = re.compile(r"(?m)(?:\A|(?<=\n))[ \t]*(?:>[ \t]*)*(?:(?:[-+*]|\d{1,3}[.)])[ \t]+)?")
_ESCAPES = r"\\(?=[_*])|&(?:lt|gt|amp|nbsp);|\\\\(?=\\\\)|(?:(?<=\d)|(?<=\d ))\\(?=\\%)"
_BLANK_LINE = re.compile(r"(?<=\S)[ \t]*\n[ \t]*\n(?=\s*\S)")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": "~"}
_QUOTE_MARKS = r"(?<=\n)[ \t]*(?:>[ \t]?)+"
# After a formula a script may be the mark of a footnote. A link or the ending of an ordinal is no part of it.
_SCRIPTS_AFTER = re.compile(r"(?:<(su[pb])>(?!(?:st|nd|rd|th)<)[-+−*\w(), ]{1,12}</\1>){1,2}")
_ENDS_IN_POWER = re.compile(r"\^(?:\w|\\[A-Za-z]+|\{[^{}]*\})\s*$")
_SCRIPT_TAG = re.compile(r"\$?<(/?su[pb])>")
_BRACES = {"sup": "^{", "sub": "_{", "/sup": "}", "/sub": "}"}
MAX_SEARCH = 100_000  # characters between the delimiters of a formula


class TextReader:
    def __init__(self, outline: Outline, expander: Expander) -> None:
        self.outline, self.expander = outline, expander
        self.pattern = _INLINE
        self.has_single_dollars = False

    def read(self, text: Excerpt) -> None:
        done = at = 0
        while match := self.pattern.search(text.text, at):
            if self._is_prose(match):
                at = match.start() + 1 if match["inline"] else match.end()
                continue
            self.words(text, done, match.start())
            done = at = self.element(text, match)
        self.words(text, done, len(text.text))

    def element(self, text: Excerpt, match: re.Match[str]) -> int:
        """Read what begins with the match, and say where it ends."""
        if match["comment"]:
            return self._comment(text, match)
        if match["struck"] or match["unseen"]:
            end = match.end() if match["struck"] else _end_of_unseen(match)
            shown = text.text[match.start() : end] if match[0][0] in "~<" else ""
            self.outline.words("", shown, text.place(match.start(), end))
            return end
        if match["opener"] or match["environment"]:
            return self._delimited(text, match)
        if match["definition"]:
            return self.definition(text, match.start())
        if match["label"]:
            self.label(match["label"], of_formula=match["labelled"] == "eqlabel")
        elif group := "inline" if match["inline"] else "quoted" if match["quoted"] else "":
            self.has_single_dollars = True
            is_open = match["inline"] and not _ENDS_IN_POWER.search(match["inline"])
            if is_open and (script := _SCRIPTS_AFTER.match(text.text, match.end())):
                whole = (match.start(), script.end())
                self.formula(text, whole, (match.start(group), script.end()), False, doubt=script[0])
                return script.end()
            self.formula(text, match.span(), match.span(group), display=False)
        else:
            target = next(
                match[name] for name in ("role", "reference", "target", "bare", "cited") if match[name]
            )
            self.outline.link(
                Link(target, match["caption"] or "", text.place(*match.span()), bool(match["bare"]))
            )
        return match.end()

    def _is_prose(self, match: re.Match[str]) -> bool:
        """Code, an escape, an address, a price (`$5 or $6`), or a bracket that is no delimiter."""
        if match["code"] or match["escape"] or match["address"]:
            return True
        if match["unseen"]:
            return not _end_of_unseen(match)
        if inside := match["inline"]:
            is_price = inside[0].isdigit() and (inside[-1].isspace() or re.search(r" [a-z]{3,} \w", inside))
            return bool(is_price and not re.search(r"[\\=^_<>]", inside)) or "`" in inside
        if (opener := match["opener"]) and opener != "$$":
            end = _closer(match)
            return (
                end is None
                or opener == "\\["
                and not re.search(r"[\\=^_<+]", match.string[match.end() : end[0]])
            )
        return False

    def words(self, text: Excerpt, start: int, end: int) -> None:
        if start < end:
            written = text.text[start:end]
            is_line_start = start == 0 or text.text[start - 1] == "\n"
            unmarked = _LINE_MARKS.sub("", written if is_line_start else "." + written)[
                0 if is_line_start else 1 :
            ]
            self.outline.words(html.unescape(_MARKUP.sub("", unmarked)), written, text.place(start, end))

    def as_heading(self, text: Excerpt) -> Paragraph:
        outline = Outline(Document(Section("document", "", text.place(0, 0))))
        TextReader(outline, self.expander).read(text)
        return outline.as_heading()

    def label(self, name: str, of_formula: bool) -> None:
        if of_formula:
            self.outline.label_formula(name)
        elif self.outline.is_fresh and not self.outline.current.anchor:
            self.outline.current.anchor = name

    def definition(self, text: Excerpt, start: int) -> int:
        """Pandoc, and so Quarto, takes a definition that stands outside any formula."""
        end = text.text.find("\n\n", start, start + 2000)
        rest = text.cut(start, min(end if end > 0 else start + 2000, len(text.text)))
        stream = Stream(tokenize(rest))
        command = stream.pop()
        if command.text in DEFINERS:
            DEFINERS[command.text](stream, self.expander.macros)
        self.expander.work += len(rest.text) // 10
        return start + len(rest.text) - sum(len(token.text) for token in stream.pending)

    def _comment(self, text: Excerpt, match: re.Match[str]) -> int:
        end = text.text.find("-->", match.end())
        comment = text.cut(match.end(), end if end >= 0 else len(text.text))
        self.outline.comment(comment.text, text.place(*match.span()))
        for start, stop in () if self.outline.hidden else keyword_passages(comment.text):
            with self.outline.hiding():
                TextReader(self.outline, self.expander).read(comment.cut(start, stop))
        return end + 3 if end >= 0 else len(text.text)

    def _delimited(self, text: Excerpt, match: re.Match[str]) -> int:
        closer = _closer(match)
        if closer is None:
            self.outline.formulas(
                [
                    unreadable(
                        text.place(*match.span()), True, "it is never closed, or is past the limit on length"
                    )
                ]
            )
            return match.end()
        whole = (match.start(), closer[1])
        if match["environment"]:
            self.formula(text, whole, whole, display=True)
            return closer[1]
        before = text.text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
        label = _TRAILING_LABEL.match(text.text, closer[1])
        after = text.text[closer[1] : closer[1] + 200].partition("\n")[0]
        # kramdown writes inline math with two dollars too, so it is told apart by the words around it.
        # An author who also writes single dollars means an equation in two to be displayed.
        in_line = re.search(r"[^\W\d]", before) and after.strip() and not label
        inside = text.text[match.end() : closer[0]]
        in_line = in_line and "\n" not in inside and not (self.has_single_dollars and "=" in inside)
        display = match["opener"].endswith("[") or match["opener"] == "$$" and not in_line
        self.formula(text, whole, (match.end(), closer[0]), display)
        if label and display:
            self.outline.label_formula(label[1] or label[2])
            return label.end()
        return closer[1]

    def formula(
        self, text: Excerpt, whole: tuple[int, int], inside: tuple[int, int], display: bool, doubt: str = ""
    ) -> None:
        written = text.cut(*inside).unescape(_SCRIPT_TAG, lambda tag: _BRACES[tag[1]])
        if text.text.startswith("{math}", whole[0] + 3) and "\\begin" not in written.text:
            written = written.unescape(_BLANK_LINE, lambda _: " \\\\ ")  # In MyST it parts two equations.
        escapes = _ESCAPES
        if text.text.startswith("\\\\", whole[0]) or "\\\\}" in written.text:
            escapes += r"|\\(?=\\[{}|,;!])"
        if re.match(
            r"[ \t]*(?:(?:[-*+]|\d{1,3}[.)])[ \t]+)?>",
            text.text[max(0, whole[0] - 200) : whole[0]].rpartition("\n")[2],
        ):
            escapes += f"|{_QUOTE_MARKS}"
        tokens = tokenize(_unescaped(written, escapes))
        formulas = make_formulas(self.expander.expand(tokens), text.place(*whole), display)
        self.outline.formulas([replace(each, doubt=doubt) for each in formulas] if doubt else formulas)


def _unescaped(formula: Excerpt, escapes: str) -> Excerpt:
    """Undo what was done to get a formula past a Markdown processor. A row's `\\\\` stays as it is."""
    pattern = re.compile(rf"{escapes}|(?P<kept>\\\\)")
    plain = formula.unescape(pattern, lambda found: found["kept"] or _ENTITIES.get(found[0], ""))
    return replace(plain, text=re.sub(r"<!--.*?-->", lambda found: " " * len(found[0]), plain.text))


def _end_of_unseen(opening: re.Match[str]) -> int:
    closer = _UNSEEN[opening[0]]
    at = opening.string.find(closer, opening.end(), opening.end() + MAX_SEARCH // 10)
    return at + len(closer) if at >= 0 else 0


def _closer(opening: re.Match[str]) -> tuple[int, int] | None:
    text, start = opening.string, opening.end()
    if opening["opener"] == "$$":
        found = _DISPLAY_END.search(text, start, start + MAX_SEARCH)
        return found.span() if found and found[0] == "$$" else None
    if opening["environment"]:
        closer, stop = f"\\end{{{opening['environment']}}}", start + MAX_SEARCH
    else:
        closer, stop = opening["opener"].replace("[", "]").replace("(", ")"), start + MAX_SEARCH // 10
    at = text.find(closer, start, stop)
    if at < 0 or opening["opener"] and "\n\n" in text[start:at].strip():
        return None
    return at, at + len(closer)
