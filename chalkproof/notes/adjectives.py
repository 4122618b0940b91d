"""The words after "be" or "is": symmetric, positive definite, L-smooth, independent random variables."""

from dataclasses import dataclass, field, replace
from math import inf

from chalkproof.formulas.declarations import PLAIN, Adjectives
from chalkproof.formulas.inference import POSITIVE
from chalkproof.formulas.laws import EVENT
from chalkproof.formulas.syntax import EMPTY, Node
from chalkproof.notes.phrase import Phrase
from chalkproof.notes.sentences import FORMULA, INLINE
from derive.terms import NATURALS, ZERO, Domain

# The words that state a formula of their subject `x`.
OF_EACH = {
    "nonzero": ("non-?zero", r"x \ne 0"),
    "unit": ("unit(?= vector)|unit[- ](?:norm|length)", r"\|x\| = 1"),
    "centred": ("zero[- ]mean|mean[- ]zero", r"\mathbb{E}[x] = 0"),
    "standard": ("unit variance", r"\operatorname{Var}(x) = 1"),
    "simplex": ("probability(?= vector)", r"\sum_i x_i = 1 \land x \ge 0"),
    "positive_entries": ("(?:strictly )?positive entries", "x > 0"),
    "nonnegative_entries": ("non-?negative entries", r"x \ge 0"),
    "stochastic": ("row[- ]stochastic", r"x \mathbf{1} = \mathbf{1} \land x \ge 0"),
    "row_sums": ("rows (?:that )?(?:sum|add up) to (?:one|1)", r"x \mathbf{1} = \mathbf{1}"),
    "column_sums": ("columns (?:that )?(?:sum|add up) to (?:one|1)", r"x^\top \mathbf{1} = \mathbf{1}"),
    "entry_sum": ("entries (?:that )?(?:sum|add up) to (?:one|1)", r"\sum_i x_i = 1"),
    "full_columns": ("full column rank|linearly independent columns", r"x^\top x \succ 0"),
    "full_rows": ("full row rank|linearly independent rows", r"x x^\top \succ 0"),
    "full_rank": ("full[- ]rank", r"\det x \ne 0"),
    "positive_determinant": ("positive determinant", r"\det x > 0"),
    "orthonormal_columns": ("orthonormal columns", r"x^\top x = I"),
    "orthonormal_rows": ("orthonormal rows", r"x x^\top = I"),
    "projection": ("orthogonal project(?:ion|or)", r"x x = x \land x^\top = x"),
    "scalar_matrix": ("scalar(?= matri)", "x = x_{11} I"),
    "idempotent": ("idempotent", "x x = x"),
    "skew": ("skew[- ]symmetric|anti-?symmetric", r"x^\top = -x"),
    "negative_definite": ("negative[- ]definite", r"-x \succ 0"),
    "negative_semidefinite": ("negative[- ]semi[- ]?definite", r"-x \succeq 0"),
}
# What is said of any two different subjects.
OF_PAIRS = {"orthogonal": r"\langle x, y \rangle = 0", "uncorrelated": r"\operatorname{Cov}(x, y) = 0"}
REGULARITIES = {
    "differentiable": 1,
    "continuously[- ]differentiable": 1.5,
    "twice[- ]differentiable": 2,
    "(?:twice[- ]continuously|continuously[- ]twice)[- ]differentiable": 2.5,
    "smooth|infinitely[- ](?:continuously[- ])?differentiable": inf,
}
# What each word adds to a declaration, and what else it says.
WORDS: dict[str, tuple[Adjectives, str]] = {
    **{words: (PLAIN, name) for name, (words, _) in OF_EACH.items()},
    "(?:pairwise )?uncorrelated": (Adjectives(random=True), "number uncorrelated"),
    "orthonormal(?! matri)": (PLAIN, "orthogonal unit"),
    "(?:pairwise |mutually )orthogonal|orthogonal(?= vectors)": (PLAIN, "orthogonal"),
    "standard (?:normal|Gaussian)": (Adjectives(random=True), "number gaussian"),
    "events?": (Adjectives(random=True, domain=EVENT), "number"),
    "concave": (Adjectives(frozenset({"convex"})), "concave"),
    "symmetric": (Adjectives(frozenset({"symmetric"})), ""),
    "invertible|non-?singular": (Adjectives(frozenset({"invertible"})), ""),
    "positive[- ]definite": (Adjectives(frozenset({"positive_definite"})), ""),
    "positive[- ]semi[- ]?definite|PSD": (Adjectives(frozenset({"positive_semidefinite"})), ""),
    "orthogonal(?! columns| rows)|orthonormal": (Adjectives(frozenset({"orthogonal"})), ""),
    "diagonal(?= matri)|(?<=be positive )diagonal|"
    "(?<!positive )(?<!negative )(?<!zero )(?<!constant )diagonal": (
        Adjectives(frozenset({"diagonal"})),
        "",
    ),
    **{
        words: (Adjectives(frozenset({"smooth"}), regularity=regularity), "")
        for words, regularity in REGULARITIES.items()
    },
    "convex": (Adjectives(frozenset({"convex"})), "convex"),
    "positive": (Adjectives(domain=POSITIVE), "number"),
    "non-?negative": (Adjectives(domain=Domain(low=ZERO)), "number"),
    "negative": (Adjectives(domain=Domain(high=ZERO, high_open=True)), "number"),
    "natural": (Adjectives(integer=True, domain=NATURALS), "number"),
    "integers?": (Adjectives(integer=True), "number"),
    "random(?: variables?)?": (Adjectives(random=True), "number"),
    r"i\.?i\.?d\b\.?|IID|independent(?:,| and)? identically distributed": (
        Adjectives(random=True),
        "number independent identical",
    ),
    "(?:mutually )?independent": (PLAIN, "independent"),
    "real(?:-valued)?|numbers?|scalars?|constants": (PLAIN, "number"),
    "constant": (PLAIN, "number constant"),
    "(?:column )?vectors?|(?:square )?matri(?:x|ces)|functions?|sequences?": (PLAIN, "array"),
    "any|arbitrary": (PLAIN, "any"),
    "an?|two|three|some|both|fixed|given": (PLAIN, ""),
}
CONSTANTS = {
    r" ?- ?smooth\b": ("smoothness", "smooth"),
    r" ?- ?strongly[- ]convex\b": ("strong_convexity", "convex"),
    r" ?- ?strongly[- ]concave\b": ("strong_convexity", "convex"),
    r" ?- ?Lipschitz(?:[- ]continuous)? gradients?\b": ("smoothness", "smooth"),
}
LIPSCHITZ = r" ?- ?Lipschitz(?:[- ]continuous)?\b"

_SIZE_OF_A_MATRIX = rf"{INLINE} (?!(?:an?|the|be|is|are) )(?:\w+ )*?matri(?:x|ces)\b"


@dataclass(slots=True)
class Description:
    """`says` holds the second column of `WORDS`. `within` is the set in words such as "vectors in R^n"."""

    adjectives: Adjectives = PLAIN
    says: set[str] = field(default_factory=set)
    within: Node | None = None
    lipschitz: Node | None = None


def description(phrase: Phrase) -> Description | None:
    """As many known words as come next."""
    found, start = Description(), phrase.at
    while True:
        before = phrase.at
        phrase.take(rf",? ?(?:and )?(?:(?:with|of|has|have|whose) (?:an? )?(?=[\w{INLINE}]))?")
        if not (_word(phrase, found) or _constant(phrase, found) or _set(phrase, found)):
            phrase.at = before
            if {"convex", "concave"} <= found.says:  # A declaration has room for one of them.
                found.says.remove("concave")
                phrase.partial = True
            return found if before > start else None


def _word(phrase: Phrase, found: Description) -> bool:
    for pattern, (adds, says) in WORDS.items():
        if phrase.take(rf"(?:{pattern})(?!\w)"):
            had = found.adjectives
            found.adjectives = replace(
                had,
                properties=had.properties | adds.properties,
                random=had.random or adds.random,
                integer=had.integer or adds.integer,
                domain=adds.domain if had.domain == PLAIN.domain else had.domain,
                regularity=max(had.regularity, adds.regularity),
            )
            found.says.update(says.split(" "))
            return True
    return False


def _constant(phrase: Phrase, found: Description) -> bool:
    for pattern, (name, implied) in CONSTANTS.items():
        if phrase.sees(INLINE + pattern):
            had = found.adjectives
            constants = (*had.constants, (name, phrase.nodes()[0]))
            found.adjectives = replace(had, constants=constants, properties=had.properties | {implied})
            found.says.update(word for word in ("convex", "concave") if word in pattern)
            return bool(phrase.take(pattern))
    if phrase.sees(INLINE + LIPSCHITZ):
        found.lipschitz = phrase.nodes()[0]
        return bool(phrase.take(LIPSCHITZ))
    return False


def _set(phrase: Phrase, found: Description) -> bool:
    if found.says and phrase.take(f"in (?={FORMULA})"):
        found.within = phrase.nodes()[0]
    elif phrase.sees(_SIZE_OF_A_MATRIX) and phrase.words[phrase.at - 2].isalpha():
        sizes = phrase.nodes()[0]
        found.within = Node("script", "", (Node("name", "\\mathbb{R}"), EMPTY, sizes), sizes.span)
    else:
        return False
    return True
