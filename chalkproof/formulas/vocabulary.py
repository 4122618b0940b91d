"""The LaTeX commands that are read, and the one spelling to which their synonyms come."""


def _commands(words: str) -> frozenset[str]:
    return frozenset("\\" + word for word in words.split())


def _synonyms(table: dict[str, str]) -> dict[str, str]:
    return {spelt: meant for meant, spellings in table.items() for spelt in spellings.split()}


GREEK = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi "
    "Sigma Upsilon Phi Psi Omega ell imath jmath hbar"
)
FUNCTION_COMMANDS = _commands(
    "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arctan arcsin arccos det dim ker gcd deg Pr"
)
OTHER_NAMES = _commands("infty emptyset")
BIG_OPERATORS = _commands("sum prod int lim min max argmin argmax sup inf bigcup bigcap limsup liminf")
INFIX_MARKS = _commands("cdot times odot circ otimes oslash oplus cup cap setminus bmod") | {"/", "*"}
OTHER_MARKS = _commands("nabla partial top dagger dots vdots ddots perp lnot")
IDENTITIES = ("I", "\\mathbf{I}", "\\mathbb{I}", "\\mathrm{I}", "\\vec{I}", "\\operatorname{Id}")
ONES = ("\\mathbf{1}", "\\mathbb{1}", "\\vec{1}")
ZEROS = ("\\mathbf{0}", "\\vec{0}")
DIFFERENTIALS = ("d", "\\mathrm{d}")
INDEX_LETTERS = frozenset("ijklmnt") | {"\\ell"}
BOTH_SIGNS = {"\\pm": "+-", "\\mp": "-+"}
ACCENTS = _commands("hat bar tilde dot ddot vec check breve overleftarrow underline mathring")
FONTS = _commands("mathbf mathbb mathcal mathfrak mathscr mathsf")
UPRIGHT = _commands("mathrm operatorname operatornamewithlimits mathtt")
TEXTS = _commands("text textrm textit textbf textsf texttt textnormal textup textsc mbox hbox emph")
TRANSPARENT = _commands(
    "mathit mathop mathrel mathbin mathord mathopen mathclose mathnormal smash ensuremath mathclap mathrlap "
    "mathllap cancel bcancel boxed lefteqn shoveleft shoveright substack"
)
ANNOTATED = _commands("underbrace overbrace underbracket overbracket")
IGNORED = _commands(
    ", ; : ! > / displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag "
    "enspace thinspace medspace thickspace negthinspace space hfill allowbreak qedhere mathstrut strut hline "
    "it small footnotesize scriptsize normalsize large Large tiny qed checkmark"
) | {"~", "\\ ", "\\\n", "\\\t", "\\"}
END_MARKS = _commands("square blacksquare Box")  # Elsewhere in a row they are blanks to fill in.
SIZES = {
    "\\left": "open",
    "\\right": "close",
    "\\middle": "middle",
    **{
        f"\\{size}{end}": side
        for size in ("big", "Big", "bigg", "Bigg")
        for end, side in (("", ""), ("l", "open"), ("r", "close"), ("m", "middle"))
    },
}
DECLARATIONS = {
    "\\bf": "\\mathbf",
    "\\cal": "\\mathcal",
    "\\rm": "\\mathrm",
    "\\sf": "\\mathsf",
    "\\tt": "\\mathtt",
}

_OPERATOR_WORDS = "Var var Cov cov Corr KL tr Tr trace diag rank sign sgn softmax erf"

SYNONYMS = _synonyms(
    {
        "\\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        "\\binom": r"\dbinom \tbinom",
        "\\mathbf": r"\bm \boldsymbol \pmb \bold \symbf \symbfit \symbfup \mathbfit",
        "\\mathbb": r"\mathbbm \mathds \Bbb \symbb",
        "\\hat": r"\widehat \Hat",
        "\\tilde": r"\widetilde \Tilde",
        "\\bar": r"\overline \Bar",
        "\\vec": r"\overrightarrow",
        "\\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots ... …",
        "\\top": r"\intercal ⊤ ᵀ",
        "\\cdot": r"\bullet \centerdot \cdotp · ⋅",
        "\\quad": r"\qquad",
        "\\left": r"\mleft",
        "\\right": r"\mright",
        "\\mathcal": r"\symcal",
        "\\mathrm": r"\symup",
        "\\mathsf": r"\symsfup",
        "\\\\": r"\cr \newline",
        "\\overset": r"\stackrel",
        "\\land": r"\wedge ∧",
        "\\lor": r"\vee ∨",
        "\\lnot": r"\neg",
        "\\emptyset": r"\varnothing",
        "\\setminus": r"\backslash",
        "\\bmod": r"\mod",
        "\\perp": r"\bot",
        "\\sharp": "#",  # In the key of a family it stands for an index.
        "\\|": r"\Vert \parallel ‖",
        "\\{": r"\lbrace",
        "\\}": r"\rbrace",
        "|": r"\vert",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "*": r"\ast \star ∗",
        "/": r"\div",
        "'": r"\prime ′ ’",
        ":": r"\colon",
        "-": "− –",
        "\\times": "×",
        "\\nabla": r"\triangledown \bigtriangledown ∇",
        "\\partial": "∂",
        "\\infty": "∞",
        "\\sum": "∑",
        "\\prod": "∏",
        "\\int": "∫",
        "\\forall": "∀",
        "\\langle": "⟨",
        "\\rangle": "⟩",
    }
)
# Sites often define their macros where the notes do not show it. `#` stands for an argument.
USUAL_MACROS = {
    **{f"\\{letter * count}": f"\\mathbb{{{letter}}}" for letter in "ERNZ" for count in (1, 2)},
    **{f"\\{word}": f"\\operatorname{{{word}}}" for word in _OPERATOR_WORDS.split()},
    **dict.fromkeys(("\\P", "\\PP"), "\\mathbb{P}"),
    "\\therefore": "\\text{thus}",
    "\\because": "\\text{because}",
    "\\T": "\\top",
    "\\given": "\\mid",
    "\\eps": "\\epsilon",
    "\\dd": "\\mathrm{d}",
    "\\odif": "\\mathrm{d}#",
    "\\norm": "\\lVert#\\rVert",
    "\\abs": "\\lvert#\\rvert",
}
# Those of the packages physics, derivative, esdiff and diffcoeff, with the sign that each prints.
DERIVATIVE_MACROS = _synonyms({"\\partial": r"\pdv \diffp", "\\mathrm{d}": r"\dv \odv"})
SIDED_BARS = {
    "\\lvert": ("|", "open"),
    "\\rvert": ("|", "close"),
    "\\lVert": ("\\|", "open"),
    "\\rVert": ("\\|", "close"),
    "\\mid": ("|", "middle"),
}

RELATIONS = _synonyms(
    {
        "eq": "=",
        "ne": r"\ne \neq ≠",
        "lt": r"< \lt",
        "le": r"\le \leq \leqslant \leqq <= ≤",
        "gt": r"> \gt",
        "ge": r"\ge \geq \geqslant \geqq >= ≥",
        "approx": r"\approx \simeq \cong \approxeq \thickapprox \lessapprox \gtrapprox "
        r"\lesssim \gtrsim \ll \gg \asymp ≈",
        "propto": r"\propto",
        "sim": r"\sim",
        "in": r"\in ∈",
        "notin": r"\notin",
        "subset": r"\subset \subseteq",
        "define": r":= \coloneqq \coloneq \triangleq \equiv \doteq \defeq",
        "assign": r"\leftarrow \gets \longleftarrow",
        "to": r"\to \rightarrow \longrightarrow \mapsto \longmapsto \downarrow \uparrow →",
        "succeq": r"\succeq \succcurlyeq",
        "succ": r"\succ",
        "preceq": r"\preceq \preccurlyeq",
        "prec": r"\prec",
        "colon": ":",
        "other": r"=: \eqqcolon \supset \supseteq \leftrightarrow \ni",
    }
)
IMPLICATIONS = _synonyms(
    {
        "implies": r"\implies \Rightarrow \Longrightarrow ⇒ => ==>",
        "implied_by": r"\impliedby \Leftarrow \Longleftarrow",
        "iff": r"\iff \Leftrightarrow \Longleftrightarrow ⇔ <=> <==>",
    }
)
OPENING = frozenset(("(", "[", "\\{", "\\langle", "\\lfloor", "\\lceil"))
CLOSING = frozenset((")", "]", "\\}", "\\rangle", "\\rfloor", "\\rceil"))

# Words that `\text` sets between formulas, and that are never the name of anything.
JOINING_WORDS = frozenset(
    word
    for line in (
        "and or if for all any each every some where with when whenever otherwise else then so thus hence",
        "since because by as iff st s.t. i.e. e.g. given while but is are be not in on of to from",
    )
    for word in line.split()
)
