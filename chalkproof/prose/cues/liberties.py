"""Words that say that something was left out, renamed or calculated by other rules."""

import re

from chalkproof.prose.cues.patterns import any_of

# A name or a side may have been exchanged for another, which leaves only a wrong sign unexplained.
RESCALING = any_of(
    r"absorb\w*|soak\w*|swallow\w*|subsum\w+|(?:fold|lump|bak|roll)\w* (?:[\w§]+ ){0,4}in(?:to)?|in units of",
    r"keep\w* the (?:letter|name|symbol)|renam\w+|hid(?:e|es|den|ing) (?:\w+ ){0,2}in(?:side)? (?:the|§)",
    r"rescal\w+(?![^,.]{0,60}\b(?:changes|multiplies|scales|affects)\b)",
    r"correct(?:ing|ed) for|bias[- ]correct\w+|bessel's",
    r"relabel\w*|surrogate|instead(?! of)|stop[-_ ]?grad\w*|detach\w*|held fixed",
    r"(?:moved?|put|go(?:es)?|merged?) (?:\w+ ){0,3}(?:in)?to the (?:step|learning)",
)
# Terms may have been left out, but no factor.
TRUNCATION = any_of(
    r"(?:first|second|leading|higher)[ -]order(?! (?:cond|deriv|optim|part|obj|meth|mom))|lineari[sz]\w+",
    r"approximation(?! err)|for large (?:§|samples?|data)|asymptotically|(?:leading|dominant) term",
)
# Or terms and factors may have been left out on purpose.
LOOSENESS = any_of(
    TRUNCATION.pattern,
    RESCALING.pattern,
    r"(?<!sum )(?<!sums )(?<!add )(?<!adds )up to|drop(?!out)\w*|ignor\w+|neglect\w*|discard\w*",
    r"omit\w*\b(?![ -]variable)",
    r"(?<!error of )(?<!error in )approximat(?:e(?! post)|es|ed|ely|ing)|roughly|rounded",
    r"(?:not|n't) (?:affect|matter|change)|irrelevant|negligible|orders? of magnitude|suppress\w+",
    r"le(?:ave|aves|aving|ft) out|disregard\w*",
)
# Nothing in these words says that a factor is among what is left out.
_MULTIPLYING = (
    r"factors?\b|constants?\b(?! (?:term|offset))|coeffic|normali[sz]|denomin|up to|proport|scal|half"
)
_DISPOSAL = (
    r"drop(?:s|ped|ping)?|ignor\w+|omit\w*|discard\w*|absorb\w*|throw\w*|soak\w*|le(?:ave|aving|ft) out"
    r"|rid of|suppress\w+|swallow\w*|disregard\w*"
)
ONLY_TERMS_LOST = re.compile(
    rf"^(?!.*(?:{_MULTIPLYING})).*\b(?:{_DISPOSAL}) (?:[\w-]+ ){{0,3}}(?:terms?|factorials?)\b"
)
# The same, said once for the formulas of a whole paragraph.
LOST_CONSTANTS = any_of(
    rf"(?:{_DISPOSAL})\b[^.¶]{{0,40}}\b(?:constants?|(?:pre)?factors?|up the)",
    rf"(?:constants?|prefactors?|terms that)\b[^.¶]{{0,80}}\b(?:{_DISPOSAL})",
    r"stop[-_ ]?grad\w*|detach\w*",
)
# One letter stands for any constant.
GENERIC_CONSTANT = any_of(
    r"constants?\b[^.¶]{0,80}\b(?:chang|var[yi]|differ)\w* (?:from|at each|between)",
    r"generic (?:\w+ )?constants?|differ\w+ (?:\w+ )?(?:at|in|on) each (?:appear|occurr|use)\w*",
)
# What follows a result, and may be in another unit than what it was worked out from.
UNIT = re.compile(
    r"\W*(?:per ?cent|%|(?:thousand|[mb]illion|trillion|(?:kilo|mega|giga|tera|milli|micro|centi)\w+"
    r"|[kmgt]i?b|k[mg]|[cm]m|ms|minute|hour|day|week|month|year|byte|degree)s?\b)"
)
# Numbers are added, or derivatives taken, by other rules, also in the sentences around.
OTHER_ARITHMETIC = any_of(
    r"mod|modulo|xor|exclusive[ -]or|boolean|parity (?:bit|check)s?|finite field|field (?:with|of) (?:two|§)",
    r"gradient reversal",
)
# Even signs are not meant as they usually are.
OTHER_RULES = any_of(
    r"by convention|abus\w+|up to (?:a |the )?sign",
    r"flip\w* (?:\w+ ){0,2}(?:signs?|direction|order|kernel|filter|inequality)|signs? (?:\w+ )?flip\w*",
    r"flipped(?! (?:\w+ ){0,2}(?:coins?|heads|tails))",
    r"in (?:binary|octal|hex\w*|base|(?:thousand|million|billion)s)|(?:single|double|half) precision",
    r"floating[ -]point|wraps?(?! (?:it|this|them|in|up|the|each)\b)|overflow\w*|parity|anti-?commut\w+",
    r"in (?:per ?cent|degrees)|as a percentage",
    r"in place of the (?:true|exact)|straight-through",
    r"pretend\w*\b(?! (?:to|(?:that )?we) (?:know|knew|observe|ha[vd]))",
    r"(?:even|odd) functions?|§ is (?:even|odd)|(?:skew|anti)-?symmetric",
)
# An objective or a gradient may have been exchanged for one that serves as well.
OTHER_GOAL = any_of(
    r"descent direction|(?:equivalent\w*|same as|as well|may|can|instead) (?:\w+ ){0,3}(?:min|max)imi[sz]\w+"
)
# A function that was defined may have been given another factor.
NEW_FACTOR = any_of(
    r"halves? (?:it|this)|(?:multipl(?:y|ies)|scales?) it by|divides by|we (?:divide it by|average over)",
    r"(?:put|includ|insert)\w* a factor|count\w* (?:\w+ ){0,4}twice",
)
# A name that was defined may have been given a new meaning in words.
RENAMING = any_of(
    r"(?:again|still|now) (?:call|denot|writ|stand)\w*|also (?:call|denot|writ|stand)\w* (?:\w+ ){0,3}§",
    r"(?:from now on|henceforth),? §|redefin\w+",
    r"reus\w+\b(?! (?:\w+ ){0,2}(?:values?|results?|outputs?|computations?))",
    r"from here on|hereafter|same (?:letter|symbol|name)|(?:next|now),? consider|this time",
    r"from now on(?=[.;])|in (?:their|that|the (?:new|other)|[a-z]+'s) (?:notation|convention)",
    r"(?:other|opposite|different) (?:sign )?convention",
    r"(?:without|no|(?:not|n't) (?:include|have|use)) (?:the |a |that |this )?(?:half|factor)|surrogate",
    r"(?:objective|loss|penalty|residual|margin|cost) is (?:now )?(?:the|what|minus|twice|half)",
    r"(?:error|residual) is (?:now )?(?:the )?\w+ minus",
    r"we work with the (?:[\w-]+ ){0,2}(?:loss|cost|objective)",
    r"literature|statisticians|physicists|economists|engineers|(?:other|some) (?:authors|books|texts)",
)
