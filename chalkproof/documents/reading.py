"""Read a file of any format into a `Document`."""

from collections.abc import Sequence
from pathlib import Path

from chalkproof.documents.expansion import MAX_TOKENS_PER_DOCUMENT, Expander, TooMuchWork
from chalkproof.documents.latex import LatexReader
from chalkproof.documents.markdown import MarkdownReader
from chalkproof.documents.model import Document, Message, Place, Section, Source
from chalkproof.documents.notebook import markdown_cells
from chalkproof.documents.outline import Outline
from chalkproof.documents.parents import ancestors
from chalkproof.documents.project import Project, load_source
from chalkproof.documents.site import read_site_macros
from chalkproof.documents.tokens import Excerpt, spell
from chalkproof.errors import UserError

SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".tex", ".ipynb")
FORMATS = "Markdown (.md, .qmd), LaTeX and Beamer (.tex) or notebooks (.ipynb)"


def read_document(
    path: Path, macro_files: Sequence[Path] = (), root: Path | None = None, text: str | None = None
) -> Document:
    """Read the file, or `text` in its place. Includes stay inside `root`, by default the file's folder."""
    if path.suffix.lower() not in SUFFIXES:
        raise UserError(f"this kind of file is not read; give the source of the notes, in {FORMATS}", path)
    source = load_source(path) if text is None else Source(path, text.replace("\r\n", "\n"))
    document = Document(Section("document", "", Place(source, 0, 0)), [source])
    outline, expander = Outline(document), Expander(document.messages)
    latex = LatexReader(outline, expander, Project(root or path.parent, document))
    try:
        for macro_file in macro_files:
            document.sources.append(load_source(macro_file))
            latex.read_macros(document.sources[-1])
        if path.suffix.lower() == ".tex":
            _read_latex(source, latex)
        else:
            read_site_macros(latex)
            _read_markdown(source, MarkdownReader(outline, expander, latex.project))
    except TooMuchWork as stop:
        limit = f"macros and unclosed groups take more than {MAX_TOKENS_PER_DOCUMENT:,} tokens to read"
        document.messages.append(Message(f"{limit}, so the file is not read past here", stop.token.place))
    outline.end_paragraph()
    document.abbreviations = {
        name: spell(macro.body).strip() for name, macro in expander.macros.items() if not macro.parameters
    }
    return document


def _read_latex(source: Source, reader: LatexReader) -> None:
    for parent, offset in ancestors(source, reader.project):
        reader.project.folders.append(parent.path.parent)
        reader.project.document.sources.append(parent)
        reader.read_macros(parent, offset)
    reader.read_source(source)


def _read_markdown(source: Source, reader: MarkdownReader) -> None:
    for text in markdown_cells(source) if source.path.suffix.lower() == ".ipynb" else [Excerpt.of(source)]:
        reader.read_source(text)
