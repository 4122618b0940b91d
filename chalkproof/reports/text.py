"""Show an author's Markdown, safely, as HTML or as the Markdown that GitHub renders.

Raw HTML stays text. A link to an id leads to its page, and one to an unpublished file leads nowhere.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

LONGEST_PLAIN = 8
WEB = re.compile(r"(?i)https?://|mailto:")
PIECE = re.compile(
    r"(?P<code>^ *(?P<fence>```+|~~~+).*?^ *(?P=fence)|(?P<ticks>`+).+?(?P=ticks)|\\.)"
    r"|\$\$\s*(?P<display>.+?)\s*\$\$"
    r"|\$(?P<inline>(?:[^$\\]|\\.)+)\$"
    r"|(?P<image>!?)\[(?P<label>(?:[^][]|\[[^][]*\])*)\]\((?P<target>[^()\s]*)(?: +\"[^\"]*\")?\)"
    r"|<(?!https?://)",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Text:
    links: Mapping[str, tuple[str, str]]
    images: Mapping[str, bytes]
    suffix: str

    def address(self, target: str) -> str:
        """Where a link leads from one of our pages, or nothing."""
        name = unquote(target.removeprefix("#"))
        if target.startswith("#") and name in self.links:
            page, anchor = self.links[name]
            return quote(page) + self.suffix + (f"#{quote(anchor)}" if anchor else "")
        return target if WEB.match(target) or target in self.images else ""

    def markdown(self, text: str) -> str:
        """GitHub reads `_` and `\\{` inside plain dollars as Markdown, but not inside these delimiters."""

        def rewrite(piece: re.Match[str]) -> str:
            if piece["display"]:
                starts_line = piece.start() == 0 or text[piece.start() - 1] == "\n"
                return ("" if starts_line else "\n") + github_math(piece["display"], display=True)
            if piece["inline"]:
                return github_math(piece["inline"])
            if piece["label"] is not None:
                label, address = self.markdown(piece["label"]), self.address(piece["target"])
                return f"{piece['image']}[{label}]({address})" if address else label
            return piece["code"] or "&lt;"

        return PIECE.sub(rewrite, text)

    def markdown_line(self, text: str) -> str:
        """For a heading, a list item or a cell of a table."""
        return self.markdown(" ".join(text.replace("$$", "$").split()))

    def html(self, text: str) -> Markup:
        return Markup(self._parser.render(text))

    def html_line(self, text: str) -> Markup:
        return Markup(self._parser.renderInline(" ".join(text.replace("$$", "$").split())))

    @cached_property
    def _parser(self) -> MarkdownIt:
        parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
        parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
        for kind in ("math_inline", "math_inline_double", "math_block"):
            parser.add_render_rule(kind, _render_math)
        parser.core.ruler.push("addresses", lambda state: self._set_addresses(state.tokens))
        return parser

    def _set_addresses(self, blocks: Sequence[Token]) -> None:
        for token in (token for block in blocks for token in block.children or ()):
            if token.type == "link_open":
                address = self.address(str(token.attrs.pop("href")))
                token.attrs |= {"href": address} if address else {}
            elif token.type == "image" and token.attrs["src"] not in self.images:
                token.type = "text"  # The site makes no request to another host.


def github_math(latex: str, display: bool = False) -> str:
    latex = latex.replace("`", "'").strip()
    return f"```math\n{latex}\n```" if display else f"$`{' '.join(latex.split())}`$"


def html_math(latex: str, display: bool = False) -> Markup:
    """The site's script typesets these."""
    return Markup(f'<span class="math{" display" * display}">{escape(latex.strip())}</span>')


def _render_math(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return str(html_math(tokens[index].content, display=tokens[index].type != "math_inline"))


def plain(text: str) -> str:
    """Without markup, and without formulas that would not read as words. For a label or a search."""
    text = re.sub(r"(\$\$?)([^$]+)\1", lambda math: math[2] if len(math[2]) <= LONGEST_PLAIN else "…", text)
    text = re.sub(r"\]\([^()\s]*\)|\\(?:math\w+|text\w*|operatorname|left|right)\b", "", text)
    return " ".join(re.sub(r"[][$*`\\{}]", "", text).split())
