"""Words under which notation does not mean what it usually does."""

import re

from chalkproof.prose.cues.patterns import any_of

ENERGY = re.compile(r"(?<!free )(?<!mean )(?<!average )(?<!expected )\b(?:energy|functional)(?: function)? §")
STOCHASTIC_CALCULUS = any_of(r"it[oôō]|brownian|wiener|stochastic (?:differential|calculus)|sdes?")
OTHER_ALGEBRA = any_of(
    r"complex(?:-valued)? (?:vector|matri|inner|entr)\w*|quaternions?|non-?commut\w+",
    r"group elements?|elements?(?: §| and)* (?:of|in) (?:a|any|the) (?:non-?abelian )?(?:group|ring)(?! of)",
)
TUPLE = any_of(r"(?<!each )(?<!every )(?<!all )(?<!of )(?<!per )(?:pair|tuple)s?(?=\W*$)")
SQUARE = any_of(r"(?<!not )(?<!non-)(?:is|are|and|for|a|with) square(?! (?:loss|error|root))")
VECTORS = any_of(r"vectors?|(?:dot|inner|scalar) products?|kernels?|perceptron|hyperplanes?")
MIXES_ENTRIES = any_of(r"softmax|(?:layer|batch)[ -]?norm\w*")
TWO_DISTRIBUTIONS = any_of(r"(?:true|data|target) (?:law|distribution|density)|approximat\w+|empirical")
# A bar may stand for something other than the plain mean of all the members.
OTHER_MEAN = any_of(
    r"weighted|running|moving|batch\w*|subs(?:et|ample)\w*|population|within|group\w*",
    r"(?:test|validation|held-out) (?:set|data|points)",
)
# The sums of a formula run over different terms.
OWN_RANGE = any_of(
    r"(?:first|second|last|other|left|right)(?:-hand)? sum (?:runs|ranges|goes|is taken|is) over"
)
LAYOUT = any_of(r"layout|rows?|convention|jacobian")
SAID_TO_BE_A_ROW = re.compile(r"§ ?(?:\(|,? (?:is|be|as) )(?:an? |the )?row vector|row vectors? §")
# Shapes that seem to clash may be meant to fit.
RESHAPING = any_of(
    r"append\w*|augment\w*|pad(?:s|ded|ding)?|flatten\w*|reshap\w+|vectori[sz]ed as",
    r"column of (?:ones|1s|§)|keep (?:writing|calling)",
    r"absorb\w*|agree|indicators?|convol\w+|(?:omit|drop|suppress|leave out)\w* (?:\w+ )?transposes",
    r"(?:same|equal) (?:length|size|dimension|shape|width)\w*|as (?:wide|long|large|many \w+) as",
    r"broadcast\w*|(?:element|entry|component|coordinate|row|column|point)[ -]?wise|each entry",
)
# This says how a gradient is laid out, and makes no two shapes fit.
LIKE_ITS_VARIABLE = re.compile(r"\b(?:gradient|derivative)s? (?:[\w§]+ ){0,4}same (?:size|dimension|shape)")
ENTROPY = any_of(r"entrop(?:y|ies)|mutual information|information gain|kullback|kl")
# Some inequalities of entropies hold for discrete variables only.
CONTINUOUS = any_of(r"differential|continuous|densit(?:y|ies)|gaussian|normal")
NEGATED_ENTROPY = any_of(
    r"(?:neg(?:ative|ated)?|minus)\W+(?:of )?(?:the )?(?:[\w-]+ ){0,2}(?:entropy|divergence|kl)|negentropy",
    r"(?:opposite|other|its|reversed?) sign|sign convention|entrop\w+ (?:regulari[sz]er|term)|mirror map",
    r"boltzmann's",
    r"(?:strongly )?convex (?:function\w*|on)",
)
BITS, NATS = any_of("bits"), any_of("nats")
OTHER_ROOT = any_of(r"cholesky|triangular|projection|idempotent")
OPERATOR_NORM = any_of(r"(?:spectral|operator) norm")
RANDOM_PARAMETER = any_of(r"priors?")
