"""Types and properties that are given in words, as in "the symmetric matrix §" or "§ and § are positive"."""

import re

from chalkproof.notes.adjectives import CONSTANTS, OF_EACH
from chalkproof.prose.cues.cases import NOT_ASSUMED
from chalkproof.prose.passages import Passage

_OF_MATRICES = (
    "full_rows",
    "orthonormal_columns",
    "orthonormal_rows",
    "idempotent",
    "skew",
    "positive_determinant",
)
# Each word that is read, and what it says. A noun gives a type, and an adjective a property.
MEANINGS = {
    r"random (?:variable|quantity)s?": ("random",),
    r"random vectors?": ("random", "vector"),
    r"(?:covariance|precision) matri(?:x|ces)": ("matrix", "symmetric", "covariance"),
    r"unit(?:[ -]length| normal)? vectors?|unit (?:length|norm)": ("vector", "unit"),
    r"matri(?:x|ces)": ("matrix",),
    r"(?<!row )vectors?": ("vector",),
    r"scalars?|constants?": ("constant",),
    r"(?:symmetric )?positive[ -]definite": ("matrix", "positive_definite"),
    r"(?:symmetric )?positive[ -]semi-?definite": ("matrix", "positive_semidefinite"),
    r"symmetric(?! (?:about|around|in\b|distr|func|kernel))": ("matrix", "symmetric"),
    r"invertible(?! (?:func|map|transf))|non-?singular": ("matrix", "invertible"),
    r"orthogonal(?! (?:to|vec|proj|col|row))": ("orthogonal",),
    r"diagonal(?! (?:entr|elem|of))": ("matrix", "diagonal"),
    r"full[ -](?:column[ -])?rank(?: design)?|(?:linearly )?independent columns": ("matrix", "full_columns"),
    **{OF_EACH[name][0]: ("matrix", name) for name in _OF_MATRICES},
    r"positive(?! (?:class|det|ex|label|sample))": ("positive",),
    r"spins?|(?:any|every|all|arbitrary) reals?": ("signed",),
    r"non-?negative": ("nonnegative",),
    r"probabilit(?:y|ies)": ("probability",),
    r"non-?zero": ("nonzero",),
    r"(?:sums?|adds?) (?:up )?to (?:one|1)": ("sums_to_one",),
    r"integers?": ("integer",),
    r"(?:mutually |statistically )?independent(?! of)|i\.i\.d\.?|iid": ("independent", "random"),
    r"uncorrelated": ("uncorrelated", "random"),
    r"zero[ -]mean|mean zero": ("centred", "random"),
    r"(?:log[ -])?(?:partition function|normali[sz](?:er|(?:ing|ation) (?:constant|factor|term)))": (
        "normaliser",
    ),
    r"depends? on|paramete?ri[sz]ed by|functions? of": ("dependent",),
    r"convex(?! (?:set|comb|hull))": ("convex",),
}
_PATTERNS = [(re.compile(pattern), said) for pattern, said in MEANINGS.items()]
_WORD = "|".join(f"(?:{pattern})" for pattern in MEANINGS)
_FILLER = (
    r"an?|the|two|both|all|any|each|strictly|also|real|square|fixed|column|valued|functions?|numbers?|and"
    r"|differentiable|smooth|§-smooth|continuously|twice"
    r"|normal|step(?: size)?|learning rate|parameters?|reals|weights?|eigenvalues?"
    r"|covariances?|precisions?|hessians?|(?:cholesky )?factors?|gram|preconditioners?|variances?"
    r"|scatter|kernel|target|unmixing|mixing|(?<=zero )(?:input|direction)s?"
    r"|(?:(?<=definite )|(?<=symmetric ))[a-z]{5,}(?= matri)"
)
_RUN = rf"(?:(?:{_WORD}|{_FILLER})\b[ ,-]*)+"
_OTHERS = r"(?:\s*(?:,|and|, and)\s*§|,? and (?:the|its|their|an?) (?:\w+ ){1,3}§(?=(?:,? which| that)? are))"
_BEFORE = re.compile(rf"(?<![\w-])(?<!not )({_RUN})(?:of |be |is |by |§\s*(?:,|and|, and)\s*)*$")
_VERB = (
    r"(?:is|are|(?:to )?be|has|have|denotes?) "
    r"|(?:of|with) (?=full|linearly|independent col|orthonormal|unit|zero|mean z|(?:a )?positive det)"
    r"|(?=depends? on (?:\w+ ){0,2}§)"
    r"|(?=sum|add|positive[ -](?:semi-?)?definite|(?:symmetric|invertible)\s*(?:[.,:]|and |$))"
)
_AFTER = re.compile(rf"({_OTHERS}*)\s*(?:,? which |that )?(?:{_VERB})({_RUN})")
# Adjectives that are shared out among several names.
_ONE_EACH = re.compile(r"(?:,? (?:and )?§)* (?:be|are) [\w\s,-]*(?:respectively| and an? )")
_DENOTED = re.compile(r"\b(?:denote by|write|writing)(?: § [^§]* and(?: by)?)? $")
_NAMED = re.compile(rf" (?:for )?(?=the |an? )({_RUN})")
_SIGMOID = (
    r"the (?:usual |standard )?(?:logistic sigmoid|sigmoid(?!al)|logistic(?= func))(?: \(logistic\))?"
    r"(?: activation)?(?: function)?"
)
_IS_SIGMOID = re.compile(rf" (?:(?:is|be|being|denotes|denoting) )?{_SIGMOID}\s*(?:$|[,.;:)]|and\b)")
_SIGMOID_FIRST = re.compile(rf"\b{_SIGMOID} $")
_OTHER_ACTIVATION = re.compile(
    r" (?:is(?: now)?|(?:to )?be|being|denotes|denoting) (?:the |an? )?"
    r"(?:hyperbolic|tanh|(?:leaky )?relu|rectif|softplus)"
)
_REINTRODUCED = re.compile(r"\s*(?:is now|be|denotes?|stands for|is (?:an?|the|any))\b")
_SIZED_NOUN = r"§[ -](?:(?!of |by |and |with )[\w-]+ ){0,3}(?:matrix|vector)"
_LIES_IN = re.compile(r" (?:is|are|lies?) in §")
_HAS_SIZE = re.compile(rf" (?:is|be) (?:an?|the) {_SIZED_NOUN}\b(?! of (?:vec|matr|block|func))")
_SIZE_FIRST = re.compile(rf"\b(?:an?|the) {_SIZED_NOUN} $")
# Words that take the usual meaning from those beside them.
_QUALIFIED = {
    re.compile(
        r"\b(?:conditionally|pairwise|not|never) (?:independent|i\.?i\.?d)"
        r"|\b(?:independent|uncorrelated|i\.?i\.?d\.?)(?: [\w§,]+){0,5} (?:given|condition\w+ (?:up)?on)\b"
    ): ("independent", "uncorrelated"),
    re.compile(r"cross[ -]covariance|matrix['’]s"): ("symmetric", "covariance"),
    re.compile(r"\b(?:top|first|leading) § (?:eigen|singular|principal)"): ("orthogonal",),
}
_DENIED = re.compile(
    rf"{_OTHERS}* (?:(?:need|may|might) not be|(?:is|are) (?:not|no longer)) "
    rf"(?:necessarily |assumed to be )?({_RUN})"
)
_ANY_MATRIX = re.compile(r"\b(?:general|arbitrary) (?:square )?matri(?:x|ces) $")
_OF_ONLY_SOME = ["symmetric", "orthogonal", "diagonal", "positive_definite", "positive_semidefinite"]
_REPLACED = re.compile(
    r"\b(?:(?:now (?:replace|change)|halve|anneal|reset|redefine|we (?:double|decay)) (?:the (?:\w+ ){1,2})?"
    r"|for (?:an arbitrary|a general) (?:vector|point|value) "
    r"|add\w* (?:the|an?) (?:\w+ )?(?:penalty|regulari[sz]\w+|term)(?: term)?(?: §)? to )$"
)
_TAKEN_TO_BE = re.compile(r"\b(?:take|taking|choose|choosing|assume) $")
_LINKED = re.compile(r"(?<!\bof)(?<!\bin)(?<!\bon)(?<!\bto)(?<!\bby)(?<!\binto)(?<!\bonto) $|^$")


def words_on(passage: Passage) -> list[str]:
    """What the words next to an inline formula say about the names in it."""
    if NOT_ASSUMED.search(passage.before) or _ONE_EACH.match(passage.after):
        return []
    runs = []
    before = _BEFORE.search(passage.before[-120:])
    is_for_another = before and "§" in before[0] and not before[1].strip().endswith(("s", "matrices"))
    # In "§ symmetric, §" the adjective goes with the first.
    is_for_another = (
        is_for_another or before and before[1].endswith(", ") and passage.before.endswith(f"§ {before[0]}")
    )
    if (
        before
        and not is_for_another
        and not before[1].endswith(" and ")
        and not before[0].endswith(("of ", "probability is ", " on ", "ed by "))
    ):
        runs.append(before[1])
    is_wished = passage.after.startswith(" to be") and not _TAKEN_TO_BE.search(passage.before[-12:])
    if (after := _AFTER.match(passage.after)) and is_subject(passage) and not is_wished:
        runs.append(after[2])
    if passage.before.endswith("columns of ") and re.match(" are (?:linearly )?independent", passage.after):
        runs.append("independent columns")
    if _DENOTED.search(passage.before[-120:]) and (named := _NAMED.match(passage.after)):
        runs.append(named[1])
    meanings = dict.fromkeys(meaning for run in runs for meaning in _meanings(run))
    around = f"{passage.lead[-60:]}§{passage.after[:80]}"
    unmeant = {
        word for pattern, words in _QUALIFIED.items() if meanings and pattern.search(around) for word in words
    }
    return [each for each in meanings if each not in unmeant]


def words_denied(passage: Passage) -> list[str]:
    """What the words take back, as in "§ need not be symmetric" or "a general matrix §"."""
    if _ANY_MATRIX.search(passage.before[-40:]):
        return _OF_ONLY_SOME
    said = _DENIED.match(passage.after) if is_subject(passage) else None
    return [word for word in _meanings(said[1]) if word not in ("matrix", "vector", "random")] if said else []


def is_subject(passage: Passage) -> bool:
    """In "the rank of § is positive", the words after the formula are not about it."""
    return bool(_LINKED.search(passage.before[-6:]))


def is_named_sigmoid(passage: Passage) -> bool:
    """As in "the logistic function §" or "§ is the sigmoid"."""
    is_said_after = _IS_SIGMOID.match(passage.after) and is_subject(passage)
    has_parameter = re.search("gain|steep|slope|temperature", passage.before + passage.after)
    return bool(is_said_after or _SIGMOID_FIRST.search(passage.before)) and not has_parameter


def membership_in_words(before: str, own: str, after: str, passage: Passage) -> str:
    """What "§ is an § matrix", "the § matrix §" or "§ is in §" says of its name, as a formula.

    `own` is the text of the formula, and `before` and `after` those of its neighbours.
    """
    if is_subject(passage):
        if _LIES_IN.match(passage.after) and after.lstrip().startswith("\\math"):
            return f"{own} \\in {after}"
        if _HAS_SIZE.match(passage.after) and after.count("\\times") == 1:
            return f"{own} \\in \\mathbb{{R}}^{{{after}}}"
    if _SIZE_FIRST.search(passage.before) and before.count("\\times") == 1:
        return f"{own} \\in \\mathbb{{R}}^{{{before}}}"
    return ""


def _meanings(run: str) -> list[str]:
    found: list[str] = []
    for word in re.finditer(rf"\b(?:{_WORD})\b", run):
        found += next((said for pattern, said in _PATTERNS if pattern.fullmatch(word[0])), ())
    return found


def constant_of(passage: Passage) -> str:
    """What the formula is to the function of its sentence, as in "§ is convex and §-smooth"."""
    said = (
        name for pattern, (name, _) in CONSTANTS.items() if re.match(pattern, passage.after, re.IGNORECASE)
    )
    is_denied = re.search(r"\b(?:not|nor|non)\W*$", passage.before) or "concave" in passage.after[:20]
    return next(said, "") if passage.function and not is_denied else ""


def is_named_other_activation(passage: Passage) -> bool:
    return bool(_OTHER_ACTIVATION.match(passage.after))


def is_given_anew(passage: Passage) -> bool:
    """As in "we halve §", or in "§ = cos §", where the definition is half in words."""
    is_chosen = _TAKEN_TO_BE.search(passage.before[-12:]) and re.match(
        " to be (?:the|half|twice|minus) ", passage.after
    )
    return passage.after.lstrip().startswith("=") or bool(is_chosen or _REPLACED.search(passage.before[-60:]))


def is_reintroduced(passage: Passage) -> bool:
    """As in "now § is the potential": the name may no longer mean what it did."""
    return bool(_REINTRODUCED.match(passage.after) and is_subject(passage))
