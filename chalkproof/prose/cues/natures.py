"""Words that say that a name is not the fixed number, or a norm not the one, for which it would be taken."""

import re
from typing import NamedTuple

from chalkproof.prose.cues.patterns import any_of


class Beside(NamedTuple):
    """What may stand just before a formula, and what just after it."""

    before: re.Pattern[str]
    after: re.Pattern[str]

    def fits(self, before: str, after: str) -> bool:
        return bool(self.before.search(before) or self.after.match(after))


def _beside(before: str, after: str) -> Beside:
    return Beside(re.compile(rf"\b(?:{before}) $"), re.compile(rf",? ?(?:{after})\b"))


# A word of a noun phrase.
_WORD = (
    r"(?:(?!(?:with|and|or|of|in|on|at|by|to|for|from|is|are|as|if|when|then|that|mean|variance) )[\w'’-]+ )"
)
_IS = r"(?:(?:which |that )?(?:is|are|be|being|for|denotes?|denoting|stands for|standing for) )"

FIXED = _beside(
    r"(?:fixed|constant|deterministic|non-?random|given)(?: \w+)?|(?:hold|keep|treat|fix)\w*",
    rf"{_IS}?(?:as )?(?:an? )?(?:held |kept )?(?:fixed|constants?|deterministic|non-?random|not random)",
)
VARYING = _beside(
    rf"(?:its|their) own (?:{_WORD}{{0,1}}[\w-]+)",
    rf"(?:of the {_WORD}{{1,2}})?"
    r"(?:shrinks|grows|drops|changes|varies|rises|falls|increases|decreases|decays) (?:as|with)|moves along",
)
_LAWS = r"poisson|gaussian|bernoulli|binomial|geometric|(?:normally|uniformly|exponentially) distributed"
RANDOM = _beside(
    rf"(?:random|stochastic|noisy)(?: {_WORD}{{0,1}}(?!mean|variance|with|and|of)[\w-]+)?"
    rf"|prior (?:on|over)(?: the {_WORD}{{0,2}}[\w-]+)?|draws? {_WORD}{{0,3}}[\w-]+",
    rf"(?:(?:in|per) {_WORD}{{1,2}})?{_IS}(?:an? |the )?(?:also |itself )?"
    rf"(?:random|drawn|sampled|chosen (?:uniformly|at random)|{_LAWS})|(?:drawn|sampled) from"
    r"|(?:is|are) computed (?:on|from) an? random",
)
ENTRIES_OF = re.compile(r"\b(?:entries|elements|rows|columns|components) of $")
_OPERATOR = (
    r"operator|backshift|differentiation|complex (?:number|amplitude)|phasor|quaternion|subgroup"
    r"|random matri(?:x|ce)"
)
NO_NUMBER = _beside(
    rf"(?:{_OPERATOR})s?(?: § and| is)?",
    rf"{_IS}?(?:an? |the )?{_WORD}{{0,2}}(?:{_OPERATOR})s?",
)
SETS = any_of(r"union|intersection|set difference")
MATRICES = any_of(
    r"matri(?:x|ces)|adjacency|generators|rotations|laplacians?|linear (?:map|transformation)s?"
)
# What follows a name that is worked out from the next formula.
_QUANTITY = (
    r"average|mean|sum|total|distance|norm|length|eigen\w+|m(?:in|ax)imi[sz]er|m(?:in|ax)imum|solution|root"
    r"|inverse|square|logarithm|determinant|trace|product|ratio|softmax|sigmoid"
)
DERIVED = re.compile(
    rf",? ?(?:{_IS}?(?:the|an?) {_WORD}{{0,2}}(?P<quantity>{_QUANTITY}) (?:of|to|between|over)"
    r"|(?:(?:is|are) )?(?:short(?:hand)? for|stands for|abbreviates"
    r"|(?:computed|calculated|obtained|estimated|derived) from|determined by|depends? on)"
    r"|(?:(?:is|are|be) )?(?:drawn|sampled) from)"
    rf" {_WORD}{{0,4}}§"
)
# The same, with a phrase of any kind before the formula.
PRODUCED = re.compile(
    rf",? ?{_IS}?(?:the (?:output|ratio|result) of [^§.,;]{{0,60}}\b(?:applied to|at|on)"
    r"|obtained by \w+ing [^§.,;]{0,60}\b(?:by|with)) §"
)
# It is worked out from all the data, which no formula names.
_SUMMARY = r"(?:mini-?)?(?:batch|sample|empirical) (?:mean|average|variance|standard deviation)"
STATISTIC = _beside(
    _SUMMARY, rf"{_IS}?the (?:{_SUMMARY}|sum of [^§.,;]{{0,40}}\b(?:logits|scores|inputs|activations))"
)

THROUGHOUT = any_of(r"throughout|always|in (?:this|these) (?:course|book|notes|chapter)")
USUAL_GEOMETRY = any_of(r"(?<!non-)euclidean|frobenius|(?:usual|standard) (?:inner|dot|scalar|norm)")
MATRIX_NORM = any_of(r"(?:spectral|operator|nuclear|induced|matrix) norm|singular values?")
OTHER_NORM = any_of(
    r"(?:max(?:imum)?|sup(?:remum)?|infinity|taxicab|manhattan|arbitrary|general|any)[ -]norm"
)
OTHER_INNER_PRODUCT = any_of(
    r"(?:weighted|empirical|normali[sz]ed|arbitrary|general|any) inner product|inner product induced"
)
OTHER_BASE = re.compile(r"\blog\w* [^.¶]{0,40}\bbase[ -](?:2|10|two|ten)\b|\bbase[ -](?:2|10|two|ten) log")
OTHER_PRODUCT = any_of(r"cross[ -]product|vector product|convol\w+")
INTEGER_DIVISION = any_of(r"(?:integer|floor) division|(?:throw|discard|drop)\w* (?:\w+ ){0,2}remainder")
SET_OPERATION = re.compile(r"§ (?:for|is|denotes|means) (?:the |their )?(?:union|set difference|minkowski)")
# With no new declaration or assumption after it.
WITHDRAWN = re.compile(
    r"\b(?:(?:drop|remove|abandon|give up) (?:the|this|that|our) (?:\w+ )?(?:assumption|hypothesis)"
    r"|no longer assume)(?!.*\b(?:let|assume|suppose)\b)"
)
