import json
from pathlib import Path

import pytest

from chalkproof.documents.model import Paragraph, Section
from chalkproof.documents.reading import read_document
from chalkproof.documents.site import tabled_macros
from chalkproof.errors import UserError
from chalkproof.formulas.statements import split


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("So $a_1 = b$.", False),
        ("So $`a_1 = b`$.", False),
        ("So {math}`a_1 = b`.", False),
        ("So $$a_1 = b$$ holds.", False),
        (r"So \(a_1 = b\).", False),
        (r"So \\(a\_1 = b\\).", False),
        ("$$a_1 = b$$", True),
        ("$$\n\na_1\n= b\n\n$$ {#eq-one}", True),
        (r"\[a_1 = b\]", True),
        (r"\\[a_1 = b\\]", True),
        ("```math\na_1 = b\n```", True),
        ("```{math}\n:label: one\n\na_1 = b\n```", True),
        ("\\begin{equation*}\na_1 = b\n\\end{equation*}", True),
        ("$$\\begin{align}a_1 = b \\tag{3}\\end{align}$$", True),
        ("> $$\n> a_1 = b\n> $$", True),
        ("- item\n\n    $$a_1 = b$$", True),
        ("```{note}\nSee $a_1 = b$.\n```", False),
        ("\ufeff$$a₁\u00a0= b$$\r\n", True),
    ],
)
def test_each_dialect_gives_the_same_formula(read, text, display):
    (math,) = read(text).formulas
    assert " ".join(math.text.replace("{1}", "1").split()) == "a_1 = b"
    assert math.display == display
    sign = math.text.index("=")
    assert math.locate(sign, sign + 1).text == "="


@pytest.mark.parametrize(
    "text",
    [
        "```python\nx = '$a = b$'\n```",
        "````\n```\n$a = b$\n```\n````",
        "~~~\n$$a = b$$\n~~~",
        "Run `echo $a = b$` now.",
        "Text.\n\n    echo $a = b$\n",
        "It costs $5 or $6.",
        r"It costs \$a = b\$.",
        "<!-- $$a = b$$ -->",
        "<pre>$a = b$</pre>",
        "---\ntitle: $a = b$\n---\n",
        r"As in \[12\].",
    ],
)
def test_code_prices_and_comments_hold_no_formula(formulas, text):
    assert formulas(text) == []


def test_a_price_does_not_swallow_the_formula_after_it(formulas):
    assert formulas("Pay $5 for $x = 1$.") == ["x = 1"]


def test_rows_survive_unescaping(formulas):
    assert formulas(r"$$a \\ \\{b\\} \\\\ c\_1 &lt; 2$$") == [r"a \\ \{b\} \\ c_1 < 2"]


def test_typed_symbols_become_commands(formulas):
    assert formulas("$αx − β² ≤ A⁻¹ ∈ ℝ$") == [r"\alpha x - \beta^{2} \le A^{-1} \in \mathbb{R}"]


def test_headings_nest_and_have_ids(read):
    text = (
        "# Top\n## Newton's step\n(named)=\n## B\n## C {#own}\n:::{prf:lemma} D\n:label: dd\nx\n:::\nE\n===\n"
    )
    sections = [block for block in read(text).root.walk() if isinstance(block, Section)]
    assert [section.id for section in sections] == ["top", "newtons-step", "named", "own", "dd", "e"]
    assert sections[3].blocks == [sections[4]] and sections[4].kind == "theorem"


def test_links_and_labels(read):
    document = read(
        'See [the\n$[0,1]$ one](a.md#one "t"), [two]: {eq}`three`, @thm-four.\n$$a = b$$\n:eqlabel:`five`\n'
    )
    assert [link.target for link in document.root.links] == ["one", "two", "three", "thm-four"]
    assert document.formulas[0].labels == ("five",)


def test_only_keyword_sentences_are_kept_from_comments(read):
    document = read("<!-- to do: $z$\nLet $x > 0$\nand $y > 0$.\nold $w$ -->\nText.")
    hidden = [block for block in document.root.walk() if isinstance(block, Paragraph) and block.hidden]
    assert [paragraph.markdown for paragraph in hidden] == ["Let $x > 0$\nand $y > 0$."]
    assert document.root.markdown.strip() == "Text."


def test_words_are_plain_and_pages_keep_their_markup(read):
    document = read("$\\newcommand{\\R}{\\mathbb{R}}$\n\n- **Let** $x \\in \\R$ be *small*.")
    (paragraph,) = document.root.paragraphs
    assert [paragraph.parts[0].text, paragraph.parts[2].text] == ["Let ", " be small."]
    assert paragraph.markdown == "- **Let** $x \\in \\mathbb{R}$ be *small*."


def test_macros_come_from_front_matter_includes_and_settings(formulas, tmp_path):
    beside = {"_m.qmd": r"\def\b{2}", "m.tex": r"\newcommand{\c}{3}"}
    text = "---\nmath:\n  '\\a': '1'\n---\n{{< include _m.qmd >}}\n\n$\\a \\b \\c$"
    assert formulas(text, "n.qmd", beside, macro_files=[tmp_path / "m.tex"]) == ["1 2 3"]


def test_a_silence_names_the_formula_after_or_beside_it(read):
    document = read(
        "<!-- chalkproof: ignore -->\nFor $a$, $b = 1$, $c = 1$.\n\n$d = 1$ <!-- chalkproof: ignore -->"
    )
    assert [math.text for _, math in document.silences] == ["b = 1", "d = 1"]


def test_an_open_formula_costs_only_itself(read):
    assert [math.error or math.text for math in read("$$a\n# Next\n$b$").formulas] == [
        "it is never closed, or is past the limit on length",
        "b",
    ]


def test_a_notebook_is_located_in_its_json(read):
    cells = [
        {"cell_type": "code", "source": ["'$no$'"]},
        {"cell_type": "markdown", "source": ["é\n", "$$\\alpha\n", "= b$$"]},
    ]
    (math,) = read(json.dumps({"cells": cells}, indent=1), "n.ipynb").formulas
    sign = math.locate(math.text.index("="), math.text.index("=") + 1)
    assert math.text == "\\alpha\n= b"
    assert sign.source.line_text(sign.line).strip() == '"= b$$"'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("n.ipynb", '{"cells":\n[', "n.ipynb:2: a broken notebook"),
        ("n.ipynb", "[" * 100_000, "nested too deeply"),
        ("n.ipynb", '{"cells": [{"cell_type": "markdown", "source": 3}]}', "is not text"),
        ("n.ipynb", "[]", "no list of cells"),
        ("n.pdf", "%PDF", "Markdown"),
        ("n.md", "a\0b", "not UTF-8"),
        ("n.md", "a" * 5_000_001, "limit of 5 MB"),
    ],
    ids=range(7),
)
def test_an_unusable_file_is_told_why(read, name, text, message):
    with pytest.raises(UserError) as raised:
        read(text, name)
    assert message in str(raised.value)


def test_a_misspelt_instruction_is_reported():
    document = read_document(Path("notes.md"), text="<!-- chalkproof: ignroe -->\n$$1 = 2$$\n")
    assert "`chalkproof: ignroe` is not understood" in document.messages[0].text


def test_a_place_in_a_notebook_knows_its_cell():
    cells = [{"cell_type": "code", "source": '"cell_type": 1'}, {"cell_type": "markdown", "source": "$a$"}]
    (formula,) = read_document(Path("notes.ipynb"), text=json.dumps({"cells": cells})).formulas
    assert formula.place.cell == 2


@pytest.mark.parametrize(
    ("space", "count"), [(r"\hspace{0.5in}", 2), (r"\hfill", 2), ("~~~~", 2), (r"\hspace{1mm}", 1)]
)
def test_a_wide_space_parts_two_formulas(space, count):
    (formula,) = read_document(Path("notes.md"), text=f"$$a = b {space} c = d$$").formulas
    assert len(split(formula.text)) == count


def test_a_page_sees_the_macros_of_its_site(tmp_path):
    (tmp_path / "_macros.tex").write_text(r"\newcommand{\loss}{L}")
    (tmp_path / "part").mkdir()
    (page := tmp_path / "part" / "page.qmd").write_text(r"$\loss$")
    document = read_document(page, root=tmp_path)
    assert document.formulas[0].text == "L"
    assert [source.path.name for source in document.sources] == ["page.qmd", "_macros.tex"]


JAVASCRIPT = r"""MathJax = {tex: {macros: {loss: "\\mathcal{L}", // ours
  vv: ['\\mathbf{#1}', 1]}, tags: "ams"}};"""
YAML = r"""
  macros:
    "loss" : "\\mathcal{L}"
    vv: ['\mathbf{#1}', 1]
"""


@pytest.mark.parametrize(
    "files",
    [
        {"_config.yml": "mathjax3_config:" + YAML},
        {"myst.yml": "project:\n  math:\n    '\\loss': '\\mathcal{L}'\n    \\vv: \\mathbf{#1}\n"},
        {"conf.py": r'config = {"macros": {"loss": r"\mathcal{L}", "vv": [r"\mathbf{#1}", 1]}}'},
        {"_quarto.yml": "include-in-header:\n  - file: head.html\n", "head.html": JAVASCRIPT},
        {"mkdocs.yml": "extra_javascript:\n  - js/math.js\n", "docs/js/math.js": JAVASCRIPT},
        {"_config.yml": "title: Notes", "_layouts/post.html": JAVASCRIPT},
        {
            "_config.yml": "",
            "_includes/k.html": r'macros: {"\\loss": "\\mathcal{L}", "\\vv": "\\mathbf{#1}"}',
        },
    ],
)
def test_a_page_sees_the_macro_table_of_its_site(tmp_path, files):
    for name, text in {**files, "part/page.md": r"$\loss(\vv{w}) \tags$"}.items():
        (tmp_path / "book" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "book" / name).write_text(text)
    document = read_document(tmp_path / "book/part/page.md", root=tmp_path)
    assert document.formulas[0].text == r"\mathcal{L}(\mathbf{w}) \tags"


def test_the_headers_of_a_site_stay_inside_the_project(tmp_path):
    (tmp_path / "private.js").write_text(JAVASCRIPT)
    (book := tmp_path / "book").mkdir()
    (book / "_quarto.yml").write_text("header: docs/../../private.js\nother: link.js")
    (book / "docs").mkdir()
    (book / "link.js").symlink_to(tmp_path / "private.js")
    (book / "page.qmd").write_text(r"$\loss$")
    assert read_document(book / "page.qmd", root=book).formulas[0].text == r"\loss"


def test_a_table_of_macros_ends_with_its_indentation(formulas):
    text = "---\nmath:\n  half: 0.5\n  '\\pair': 'a \\\\b \\alpha'\nbeta: '2'\n---\n$\\half \\pair \\beta$"
    assert formulas(text) == [r"0.5 a \\b \alpha \beta"]


def test_a_table_entry_that_defines_itself_is_left_out():
    table = r"""macros: {one: ["{\\newcommand*{\\one}{#1^2}}", 1], two: "2"}"""
    assert list(tabled_macros(table)) == [r"\two"]


@pytest.mark.parametrize(
    "unseen",
    [
        "~~so $b$~~",
        "<del>$$b$$</del>",
        "{% comment %}\n$b$\n\n$c$\n{% endcomment %}",
        "{::comment}\n$b$\n{:/comment}",
        "% $b$",
        "[//]: # ($b$)",
        "::: {.content-hidden}\n$b$\n:::",
        "It takes ~~ 5 or 10%% of the time. <del>",
    ],
)
def test_what_is_hidden_or_struck_out_is_not_read(unseen, formulas):
    assert formulas(f"{unseen}\n\n$a$") == ["a"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("$a = b$ $+ c$", ["a = b + c"]),
        ("$a = b +$\n$c$", ["a = b + c"]),
        ("$$a = b$$\n\n$$- c$$", [r"a = b \\ \quad - c"]),
        ("$$a = b$$\n\n$$-c = d$$", ["a = b", "-c = d"]),
        ("$a = b$ or $-c$", ["a = b", "-c"]),
        ("$a = b$ | $-c$", ["a = b", "-c"]),
        ("$a = b$<sub>i</sub><sup>2</sup>", ["a = b_{i}^{2}"]),
        ("$a = b<sup>n+1</sup>$", ["a = b^{n+1}"]),
        ("the $k$<sup>th</sup> of $a = b$<sup>[1](#note)</sup>", ["k", "a = b"]),
        ("$1$ $-1$", ["1", "-1"]),
        ("$a = b^+$ $c$", ["a = b^+", "c"]),
        ("```{math}\na = b\n\nc = d\n```", [r"a = b \\ c = d"]),
        ("$$a = b$$\n$$-c \\approx d$$", ["a = b", r"-c \approx d"]),
        ("Use %%time or <s>.\n\n$a$\n\nUse %%timeit or </s>.", ["a"]),
        ("- > $$a =\n  > b$$", ["a = b"]),
    ],
)
def test_where_a_formula_ends(text, found, formulas):
    assert formulas(text) == found


@pytest.mark.parametrize(
    ("text", "in_doubt"),
    [
        ("| $a = b$ | $+ c$ |", [True, True]),
        ("<td>$a = b -$</td> <td>$c$</td>", [True, True]),
        ("| $a = b$ | $c$ |", [False, False]),
        ("| $a = b$ | $-c = d$ |", [False, False]),
        ("$a = b$<sup>2</sup>", [True]),
    ],
)
def test_a_formula_that_may_go_on_is_in_doubt(text, in_doubt, read):
    assert [bool(math.doubt) for math in read(text).formulas] == in_doubt
