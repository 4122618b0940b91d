"""Words with which the author does not stand behind a formula."""

import re

from chalkproof.prose.cues.patterns import any_of

# The author says that the formula is wrong, or asks whether it is.
_DENIAL = any_of(
    r"mistakes?|mistaken\w*|wrong|incorrect|erroneous|tempt\w+|fallac\w+",
    r"(?<!thus )false(?! (?:pos|neg|alarm|disc|accept|reject))",
    r"(?:not|n't|never) (?:\w+ ){0,2}(?:true|hold|holds|satisfy|obey|valid|correct|right|the case)",
    r"(?:of you|students?|beginners) (?:\w+ )?(?:wrote|write|claim\w*)|los[et] (?:the |a )?marks?",
    r"misconception|typo|faulty|flawed|buggy|classmate",
    r"(?:spot|find|is|where is) the (?:error(?! (?:func|term|rate|of))|slip|bug|flaw)",
    r"disprove|pitfall|which of(?! course)|myth|misprint\w*|bogus|nonsense|oops|blunders?|howlers?",
    r"should (?:have (?:been|read)|read)|(?:no|zero) (?:credit|marks)",
    r"is (?:it|this|that) (?:true|right|correct)|what about",
)
QUIZ = any_of(
    r"quiz|self-test|which (?:one|of the(?:se| following))|true or false|multiple[ -]choice|select all",
    r"clicker|(?:warm-up|quick|class) poll|exactly one (?:of these|line|statement|formula)",
    r"(?:seen on|from) (?:[\w']+ ){0,3}exams",
    r"sabotag\w+|(?:planted|hidden|contains? (?:an?|one|two)) (?:\w+ )?(?:bug|mistake|slip)s?",
    r"myths|errata|corrections to the (?:\w+ )?(?:handout|notes|slides|book)|examiners?'?s? (?:re|comm)\w+",
)
# It is a classifier that errs here, and not the formula.
_MISCLASSIFICATION = any_of(
    r"(?:after|on|at|per|each|every|number of|makes|§(?:-?th)?) (?:an? |the |one )?mistakes?",
    r"mistakes? (?:on §|bound)",
    r"(?:wrong|incorrect) (?:(?:side|class|label|prediction|logit|score|token|output)\w*|one)",
    r"(?:wrong|incorrect) (?:with prob\w+|(?:code|model|distribution|direction|action|arm|guess|cluster)s?)",
    r"(?:point|example|sample|input|instance)s? (?:\w+ ){0,3}(?:got|gets?) wrong",
    r"(?:counts?|counting|bounds?|fewer|no|many|total|most) (?:the |its )?mistakes",
)
# As a denial, but only just before the formula.
HESITATION = any_of(
    r"(?:might|may|would) (?:\w+ )?(?:expect|think|guess|hope|believe)|fails|flaw\w*",
    r"would (?:\w+ )?(?:mean|require|imply|force|say|read|need)",
    r"naive(?! (?:\w+ )?(?:bayes|estimat|mean[ -]field))\w*",
    r"(?:not|n't|never) (?:\w+ ){0,2}(?:have|write|equal)|counterexample",
    r"whether(?! or not| it (?!is|holds))(?=[^,;:]{0,40}\W*$)",
)
# The formula of such a heading is what the section argues about, and no fact.
DISPUTED = re.compile(r"\?|\b(?:why|what|beyond|without|not|unless|versus|vs|if|when|is|does)\b")
ABSURDITY = any_of(r"absurd\w*|contradict\w+|impossible")
CONTRADICTION = any_of(ABSURDITY.pattern, r"forc(?:es?|ing)|reverse")


def denial(words: str) -> re.Match[str] | None:
    return _DENIAL.search(_MISCLASSIFICATION.sub("", words))
