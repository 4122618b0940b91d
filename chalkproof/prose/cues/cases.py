"""Words that take up a special case, stay in it or leave it."""

import re

from chalkproof.prose.cues.patterns import any_of

# What is said after these holds in one case only.
OPENING = re.compile(
    r"(?:\b(?:if|when|whenever|unless|in the (?:\w+ ){1,2}case)\b"
    r"|^\W*for\b(?! (?:all|any|each|every|ex|inst|simp)))"
    r"(?:(?!\b(?:then|we|so|let|where)\b)[^.:;∎])*$"
)
# A value is only mentioned, and no calculation starts from it.
USUAL_VALUE = re.compile(r"\b(?:(?:common|typical|popular|usual) (?:choice|value)|typically)\b[^§]{0,12}$")
# It holds at the start, or in a library, and no formula is derived for it.
SETTING = re.compile(r"\b(?:defaults?|initiali[sz]\w+)\b[^§]{0,12}$")
# The assumption is that of a model, which the text may leave for another.
OF_A_MODEL = re.compile(r"(?<!\bone )(?<!\bwhich )(?<!\bthis )\bassumes (?:that )?$")
OTHER_MODEL = any_of(r"(?:its|their) own|different|separate|relax\w*|drops? (?:this|that)")
ZERO_OR_ONE = any_of(r"0 (?:or|and) 1|0/1|zero or one")
NAMES_A_CASE = re.compile(r" (?:gives|yields|recovers|corresponds to|is) (?:the|an?|ordinary|plain|back) ")
STAYING = re.compile(
    r"^\W*(?:then|thus|hence|therefore|so|and|here|this|it follows|we (?:then|get|have|obtain|find)"
    r"|since|proof)\b"
    r"|\b(?:(?:this|that|such a|the (?:first|same)) (?:case|condition|assumption|property|constraint)"
    r"|substitut\w+|plugg\w+|insert\w+|using|by (?:assumption|hypothesis))\b"
)
LEAVING = re.compile(
    r"(?:^|[.¶] *)(?:in general|more generally|otherwise|for a general|in the general case)\b"
)
GENERALISING = any_of(r"in general|an? general|general case|away from")
MAY_BE_LEAVING = any_of(
    r"general(?:ly)?|arbitrary|otherwise|away from|need not|no longer|in (?:reality|contrast)|unrestricted",
    r"on the other hand|(?:negative|other|opposite) (?:side|case|branch)",
    r"for (?:larger|smaller)|do(?:es)? not",
)
ONE_OF_SEVERAL = any_of(
    r"if|when|cases?|otherwise|first|second|similarly|analogous\w*|likewise|instead|contradict\w*|suppose",
    r"induct\w+|up to|^\W*for|in (?:general|practice)|by definition",
)
NEXT_CASE = re.compile(r"(?:^|[.¶] *)(?:if|when|otherwise|in general|for a general)\b(?! we)")
CONDITIONAL_RESULT = re.compile(r"^\W*(?:if|when) (?!we|you)")
UNRESTRICTING = any_of(r"unrestricted|no longer|need not|general case")
DEPENDENCE = any_of(r"(?<!not )(?<!linearly )(?:correlated|dependent)(?! (?:on|variable))")
NOT_ASSUMED = re.compile(
    r"(?:\bnot|n't|\bnever|\bwithout) (?:\w+ )?(?:assum|requir|suppos)\w*(?:(?! but | let )[^.,;:])*$"
)
