import pytest

from chalkproof.documents.model import Paragraph, Section


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand{\n}[1]{\|#1\|}$\n{x}^2 + \n yz$", r"\|x\|^2 + \|y\|z"),
        (r"\newcommand\x[1][i]{x^{(#1)}}$\x + \x[j]$", "x^{(i)} + x^{(j)}"),
        (r"\def\p(#1,#2){#2-#1}$\p(a,b)$", "b-a"),
        (r"\global\long\def\a{\alpha}\def\b#1{\a#1}$\b x$", r"\alpha x"),
        (r"\DeclareMathOperator*{\am}{argmin}$\am$", r"\operatorname*{argmin}"),
        (
            r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}$\abs*{x}\abs[\big]{y}$",
            r"\lvert x\rvert\lvert y\rvert",
        ),
        (r"\NewDocumentCommand{\e}{O{p} m}{E_#1[#2]}$\e{x}$", "E_p[x]"),
        (r"\let\old\vec\renewcommand{\vec}[1]{\old{\bm #1}}$\vec x$", r"\vec{\bm x}"),
        (r"\def\a{1}\providecommand{\a}{2}$\a$", "1"),
        (r"\newcommand{\mk}[2]{\newcommand{#1}[1]{#2(##1)}}\mk{\f}{g}$\f{x}$", "g(x)"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a \ee", "a"),
        (r"\newenvironment{eq}{\begin{align*}}{\end{align*}}\begin{eq}a\end{eq}", "a"),
        (r"\newcommand{\R}{\ensuremath{\mathbb R}\xspace}In \R.", r"\mathbb R"),
        (r"\[a \textcolor{red}{+ b} \alert<2>{= c} \pause < d \label{x}\nonumber\]", "a + b = c < d"),
        (r"\[x^\alert{2a}\]", "x^{2a}"),
        (r"\[a = \only<1>{?}\only<2->{b} \alt<1>{+ 1}{+ 2} \onslide<3->{= c}\]", "a = b + 2 = c"),
        ("\\[a % = b\n = c\\]", "a = c"),
        (r"$a \text{ if $b$}$", r"a \text{ if $b$}"),
        (r"\begin{alignat*}{2} a &= b \end{alignat*}", "a &= b"),
    ],
)
def test_a_formula_is_read_as_it_is_shown(formulas, text, expected):
    assert formulas(text, "n.tex") == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "% $a = b$",
        r"\iffalse \ifx a $a = b$ \fi $c$ \fi",
        r"\begin{verbatim}$a = b$\end{verbatim} \verb|$c$|",
        r"\begin{tikzpicture}\node{$a = b$};\end{tikzpicture}",
        r"\documentclass{article}\author{$a$}\begin{document}\end{document}$b$",
    ],
)
def test_what_is_not_shown_is_not_read(formulas, text):
    assert formulas(text, "n.tex") == []


def test_text_between_rows_splits_a_formula(formulas):
    assert formulas(r"\begin{align} a \intertext{so} b \end{align}$c$$d$", "n.tex") == ["a", "b", "c", "d"]


def test_positions_point_at_what_the_author_wrote(read):
    (math,) = read("\\newcommand{\\n}[1]{\\lVert #1 \\rVert}\n$2 \\n{x + y} = z$", "n.tex").formulas
    norm, plus = (math.text.index(r"\lVert"), math.text.index(" =")), math.text.index("+")
    assert math.locate(*norm).text == r"\n{x + y}"
    assert (math.locate(plus, plus + 1).line, math.locate(plus, plus + 1).column) == (2, 9)


def test_frames_theorems_and_ids(read):
    text = r"""\newtheorem{satz}{Satz}\section{One}\label{first}
        \begin{vbframe}[fragile]{Two $x$}\begin{satz}[Three]\label{third} a \end{satz}
        \begin{proof} By \cref{first}. \end{proof}\end{vbframe}
        \frame{\frametitle{Four} b}\begin{frame}[label=fifth] c \end{frame}"""
    sections = [block for block in read(text, "n.tex").root.walk() if isinstance(block, Section)]
    assert [(section.kind, section.id) for section in sections] == [
        *(("section", "first"), ("frame", "two-x"), ("theorem", "third")),
        *(("proof", ""), ("frame", "four"), ("frame", "fifth")),
    ]
    assert sections[3].links[0].target == "first"


def test_keyword_sentences_in_comments(read):
    document = read("\\def\\R{R}a % Let $x \\in \\R$\n% and $y$.\n% old $z$\n% Claim:\n\\[x\\]", "n.tex")
    hidden = [block for block in document.root.walk() if isinstance(block, Paragraph) and block.hidden]
    assert [paragraph.markdown for paragraph in hidden] == ["Let $x \\in R$ and $y$.", "Claim:"]


def test_includes_and_style_files(read):
    beside = {"mine.sty": r"\newcommand{\a}{1}", "parts/one.tex": "\n$\\a$"}
    document = read(r"\usepackage{amsmath,mine}\input{parts/one}\input parts/one.tex $2$", "n.tex", beside)
    assert [(math.text, math.place.path.name, math.place.line) for math in document.formulas] == [
        *[("1", "one.tex", 2)] * 2,
        ("2", "n.tex", 1),
    ]
    assert document.messages == []


@pytest.mark.parametrize("first_line", ["", "% !TEX root = ../main.tex\n"])
def test_a_fragment_uses_the_macros_of_its_parent(formulas, first_line):
    main = r"\documentclass{book}\input{macros}\begin{document}$m$\include{parts/one}\def\a{2}\end{document}"
    beside = {"main.tex": main, "macros.tex": r"\def\a{1}"}
    assert formulas(first_line + r"$\a$", "parts/one.tex", beside) == ["1"]


def test_includes_stay_inside_the_project(read, tmp_path):
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "link.tex").symlink_to(tmp_path / "private.tex")
    text = rf"\input{{../private}}\input{{link}}\input{{{tmp_path}/private}}"
    document = read(text, "course/n.tex", {"private.tex": "$s$"}, root=tmp_path / "course")
    assert document.formulas == []
    assert ["outside the project" in message.text for message in document.messages] == [True] * 3


def test_a_full_path_of_another_machine_is_found_by_its_end(formulas):
    header = {"style/head.tex": r"\newcommand{\grad}{\nabla}"}
    assert formulas(r"\input{/no/such/course/style/head}$\grad f$", "week/n.tex", header) == [r"\nabla f"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (r"\input{absent}", "absent.tex was not found"),
        (r"\input{n}", "n.tex includes itself"),
        (r"\input{" + "long " * 60 + "}", "was not found"),
        (r"\def\a{x\a}$\a$", r"the macro \a never ends"),
        (r"\def\a#1{\b{#1#1}}\def\b#1{\a{#1}}$\a x$", r"the macro \a never ends"),
        (r"\def\a#1{#1#1}\a\a", r"the macro \a never ends"),
    ],
)
def test_a_fault_is_located_and_the_rest_is_read(read, fault, message):
    document = read(f"\n{fault}\n\n$y$", "n.tex")
    assert [(message in each.text, each.place.line) for each in document.messages] == [(True, 2)]
    assert document.formulas[-1].text == "y"


def test_an_open_formula_ends_with_its_paragraph(read):
    document = read("$a\n\n$b$ \\[" + "(" * 50_000 + "\\] $c$", "n.tex")
    assert [math.error or math.text for math in document.formulas] == [
        *("it is not closed by $", "b"),
        *("it is longer than 20,000 tokens", "c"),
    ]


def test_an_include_is_also_looked_for_in_the_folders_above(formulas):
    beside = {"lectures/common.tex": r"\def\a{1}"}
    assert formulas(r"\input{common}$\a$", "lectures/week1/n.tex", beside) == ["1"]


@pytest.mark.parametrize(
    "text",
    [
        r"\iftrue $a$ \else $b$ \fi",
        r"\iftrue \iffalse $b$ \else $a$ \fi \else $b$ \fi",
        r"\newif\ifdraft \ifdraft $b$ \fi $a$",
        r"\newif\ifdraft \drafttrue \ifdraft $a$ \else $b$ \fi",
        r"\newif\ifdraft \ifdraft \def\x{b} \else \def\x{a} \fi $\x$",
        r"\newif\ifsolutions \ifsolutions $a$ \fi",
        r"\iffalse \newif\ifdraft $b \iff c$ \fi $a$",
        r"\newif\ifdraft \ifdraft \ifnumcomp{1}{<}{2}{}{} $b$ \fi $a$",
        r"\newif\ifdraft \ifdraft $a$",
        r"\newif\iflong \setboolean{long}{true} \iflong $a$ \else $b$ \fi",
        r"\newif\iflong \let\iflong\iftrue \iflong $a$ \fi",
        r"\newif\iflong \ifx\short\undefined \longtrue \else \longfalse \fi \iflong $a$ \fi",
        r"\def\blind{0} \if0\blind $a$ \fi",
        r"\def\x{b} \mode<presentation>{\def\x{a}} $\x$",
        r"\iffalse \ifthenelse {x}{y}{z} \ifx{a}{b} \fi $b$ \fi $a$",
        r"\if0 $b$ \fi $a$",
        r"\def\version{2} \ifnum\version=1 $b$ \else $a$ \fi",
        r"\def\x{} \ifdefined\x $a$ \else $b$ \fi",
        r"\ifdefined\unknown $a$ \fi",
        r"\excludecomment{old} \begin{old} $b$ \end{old} $a$",
        r"\excludecomment{solution} \begin{solution} $a$ \end{solution}",
        r"\begin{frame}<0> $b$ \end{frame} $a$",
        r"\phantom{$b$} \st{$b$} \deleted{$b$} \replaced{$a$}{$b$}",
        r"\def\x{a} {\def\x{b}} $\x$",
        r"\def\x{a} \begingroup \renewcommand{\x}{b} \endgroup $\x$",
        r"\def\x{a} \begin{frame} \renewcommand{\x}{b} \end{frame} $\x$",
        r"\def\x{b} {\def\x{c} \gdef\x{a}} $\x$",
        r"\def\x{b} {\global\long\def\x{a}} $\x$",
    ],
)
def test_only_what_is_typeset_is_read(text, formulas):
    assert formulas(text, "notes.tex") == ["a"]


def test_displays_in_two_columns_stay_apart(formulas):
    assert formulas(r"\[ a = b \] \column{5cm} \[ -c \]", "notes.tex") == ["a = b", "-c"]


@pytest.mark.parametrize(
    "preamble",
    [
        r"\foreach \x in {A,...,Z}{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathcal{\x}}}",
        r"\newcommand{\one}[1]{\csdef{c#1}{\mathcal{#1}}} \forcsvlist{\one}{G, H}",
        r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
        r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}} \each FGHI\each",
    ],
)
def test_a_loop_defines_a_macro_for_each_letter(preamble, formulas):
    assert formulas(rf"{preamble} $\cH$", "notes.tex") == [r"\mathcal{H}"]
    assert formulas(r"\usepackage{own} $\cH$", "notes.tex", {"own.sty": preamble}) == [r"\mathcal{H}"]


def test_a_loop_over_letters_that_lacks_its_end_stops(formulas):
    assert formulas(r"\def\each#1{\ifx\each#1\else\expandafter\each\fi} {\each AB} $a$", "notes.tex") == ["a"]


def test_a_star_picks_the_branch_of_a_document_command(formulas):
    pair = r"\NewDocumentCommand{\pair}{smm}{\IfBooleanTF#1{[#2,#3]}{(#2,#3)}}"
    assert formulas(pair + r"$\pair{a}{b} + \pair*{c}{d}$", "notes.tex") == ["(a,b) + [c,d]"]


def test_a_built_name_replaces_neither_a_greek_letter_nor_a_macro(formulas):
    loop = r"\def\mw{k} \newcommand{\one}[1]{\csdef{m#1}{\mathbf{#1}}} \forcsvlist{\one}{u,v,w}"
    assert formulas(loop + r"$\mu + \mv + \mw$", "notes.tex") == [r"\mu + \mathbf{v} + k"]


def test_a_loop_may_run_over_the_names_of_greek_letters(formulas):
    loop = r"\newcommand{\one}[1]{\csdef{v#1}{\bm{\csname#1\endcsname}}} \forcsvlist{\one}{xi,nought}"
    assert formulas(loop + r"$\vxi + \vnought$", "notes.tex") == [r"\bm{\xi} + \vnought"]
