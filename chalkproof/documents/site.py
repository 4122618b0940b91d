"""The macros that a site gives to all its pages: files of definitions, and MathJax's or KaTeX's tables."""

import re
from collections.abc import Iterator
from pathlib import Path

from chalkproof.documents.definitions import DEFINITION, Macro, Macros, Parameter
from chalkproof.documents.latex import LatexReader
from chalkproof.documents.model import Source
from chalkproof.documents.tokens import split

MACRO_FILES = (
    *(f"{stem}{suffix}" for stem in ("_macros", "macros") for suffix in (".tex", ".qmd", ".md", ".jax")),
    "_includes/macros.html",
)
CONFIGURATIONS = ("_quarto.yml", "_config.yml", "myst.yml", "mkdocs.yml", "conf.py")
MAX_HEADER_BYTES = 100_000  # a larger script is a library
_HEADER = re.compile(r"(?<![\w./:-])([\w][\w./-]{0,200}\.(?:jax|js|html|tex))\b")
# Groups are atomic and not possessive, since Python before 3.11.5 matches possessive groups wrongly.
# The same table is written in YAML, JSON, JavaScript and Python.
_TABLE = re.compile(r"""(?im)(?:\bmacros['"]?[ \t]*[:=]\s*+\{?|^[ \t]*math:[ \t]*$)""")
_ENTRY = re.compile(
    r"""(?>(?:[\s,]++|(?://|\#)[^\n]*+)*)
    ['"]?\\*+(?P<name>[A-Za-z]++)['"]?[ \t]*+:[ \t]*+
    (?:(?P<list>\[\s*+)?(?:r|String\.raw)?(?P<quote>['"`])(?P<body>(?>(?:\\.|(?!(?P=quote))[^\\\n])*))(?P=quote)
       (?(list)(?:\s*+,\s*+\d(?:\s*+,\s*+['"](?P<default>[^'"\n]*+)['"])?)?\s*+\])
      |(?P<bare>[\\\w][^\n]*+))""",
    re.VERBOSE,
)


def read_site_macros(reader: LatexReader) -> None:
    project = reader.project
    place = project.document.root.place

    def read(name: str) -> Source | None:
        if source := project.include([name], place, optional=True):
            reader.expander.macros.update(tabled_macros(source.text))
            if DEFINITION.search(source.text) or "\\input" in source.text:
                reader.read_macros(source)
            project.leave()
        return source

    if (configuration := project.nearest(CONFIGURATIONS)) and (source := read(str(configuration))):
        for header in _headers(configuration.parent, source.text):
            read(str(header))
    for name in MACRO_FILES:
        read(name)


def _headers(site: Path, configuration: str) -> Iterator[Path]:
    """The small files that a configuration names, and Jekyll's layouts."""
    folders = (site, site / "docs", site / "_static")
    named = [
        folder / name for name in _HEADER.findall(re.sub("#.*", "", configuration)) for folder in folders
    ]
    layouts = sorted(path for folder in ("_layouts", "_includes") for path in site.glob(f"{folder}/*.html"))
    for path in dict.fromkeys((*named, *layouts)):
        if path.is_file() and path.stat().st_size <= MAX_HEADER_BYTES:
            yield path


def tabled_macros(text: str) -> Macros:
    macros: Macros = {}
    for table in _TABLE.finditer(text):
        position, is_yaml = table.end(), not table[0].endswith("{")
        while entry := _ENTRY.match(text, position):
            if is_yaml and _indent(text, entry.start("name")) <= _indent(text, table.start()):
                break
            position = entry.end()
            body = _unescaped(entry["bare"] or entry["body"])
            parameters = [Parameter()] * max(map(int, re.findall(r"#([1-9])", body)), default=0)
            if entry["default"] is not None:
                parameters[:1] = [Parameter(split(_unescaped(entry["default"])))]
            if not DEFINITION.search(body):  # Its first use would define it anew, by that use's arguments.
                macros[f"\\{entry['name']}"] = Macro(split(body), tuple(parameters))
    return macros


def _indent(text: str, position: int) -> int:
    line = text[text.rfind("\n", 0, position) + 1 : position + 80]
    return len(line) - len(line.lstrip(" "))


def _unescaped(body: str) -> str:
    """A string with no single backslash before a letter is of a kind that has escapes."""
    is_raw = re.search(r"\\[A-Za-z]", body.replace("\\\\", ""))
    return body if is_raw or "\\\\" not in body else re.sub(r"\\(.)", r"\1", body)
