"""Words that say what a formula is: a condition, a consequence, a rewriting or a definition."""

import re

from chalkproof.prose.cues.patterns import any_of

_CALCULATE = (
    r"(?:now )?(?:differentiate|expand|multiply (?:\w+ )?out|rewrite|rearrange|simplify|take the de"
    r"|(?:add|sum) (?:up|the|all|over)|collect|regroup|complete the|unroll|integrate)"
)
_REQUIRE = r"(?<!the )required|require(?:s|ments?)?|requiring"
# The formula restricts its variables: it is a premise, a constraint or an equation to be solved.
CONDITION = any_of(
    rf"(?:(?<!even )if|when)(?! (?:we|you) {_CALCULATE})",
    r"iff|whenever|unless|provided|such that|so that|s\.?t\.?|subject to|(?:for|at) which|only (?:for|at)",
    rf"assum\w+|suppos\w+|{_REQUIRE}|constrain\w+|conditions?",
    r"satisf\w+|fulfil\w*|obeys?|impos\w+|demand\w*",
    r"solves?|solutions? (?:of|to)|hypothesis|to make|would like",
    r"(?<!this )(?<!that )(?<!last )(?<!above )(?<!previous )equations?(?=\W*$)",
    r"(?<!we )must|we must(?! (?:be careful|apply|use|compute|differentiate|expand|remember))",
    r"(?:points|values) with(?=\W*$)|(?:a|any|every) fixed point|(?:point|root|zero)s? (?:is|are) found",
    r"(?:find|want|seek|look for)(?! (?:\w+ ){0,3}(?:gradient|deriv|hessian|slope|partial|varian|expect))",
    r"setting|(?:we|and) set|equat(?:e|ing)|agree|coincide|intersect\w*",
    r"(?:cross|meet|points?|is|occurs?) where",
)
# Of those, the ones that cover every row of a display. After the others, rows follow from the first.
REQUIREMENT = any_of(
    r"subject to|s\.?t\.?|constrain\w+|conditions|satisf\w+|assum\w+|suppos\w+|requir\w+|if|system"
)
# Of those, the ones that ask for the values at which it holds, whatever its form.
SOME_VALUES = any_of(
    r"only (?:for|at|if|when)|(?:for|at) which|such that|iff|exactly (?:if|when)|find all",
    _REQUIRE,
    r"satisf\w+|solv\w+|solutions?|obeys?|demand\w*|must|equations?|equilibri\w+|balanc\w+",
)
# The formula says when something else holds, and is not taken to hold itself.
CRITERION = re.compile(
    r"\b(?:iff|only (?:if|when)|unless|(?:exactly|precisely) (?:if|when)|equality .{0,20}(?:if|when)"
    r"|away from|except(?: at| for| when)?)\W*$"
)
# Between two displays, these draw a conclusion.
GOING_ON = re.compile(r"\W*(?:so that|(?:(?:and|then|now|we|which|can) )*solve (?:it |this )?for §)\W*")
# So do these, if the second display has the names of the first.
NAMED_RESULT = re.compile(
    r"\b(?:giv|yield|produc|lead|obtain|get|arriv)\w* (?:\w+ ){0,2}the (?:[\w-]+ ){1,2}equations?\W*$"
)
# This ends a condition in words, and the formula is the reason for the whole sentence.
_REASON = re.compile(r", (?:since|because)\W*$")
# So does a main clause that works something out, as in "to find the optimum, we differentiate".
_WORKING = re.compile(rf"\bwe (?:first |then )?(?:{_CALCULATE}|compute|calculate|take the (?:grad|partial))")
ASSUMING = any_of(r"assum\w+|suppose|loss of generality|w\.?l\.?o\.?g|throughout|from now on|normali[sz]\w+")
GIVEN = re.compile(r"\b(?:given|if|when|at|event|condition\w* on)(?: that)?\W*$")
SET_TO_ZERO = re.compile(r"\b(?:set|equat)\w* .{0,70}\b(?:to|with|equal) (?:zero|§|0)|\bvanish")
# The formula is said to come from the one before, or to be another form of it.
_DRAWN = any_of(
    r"follows? (?:that|from)|from (?:this|which|here|there)|(?:from|by|using) the (?:above|last|previous)",
    r"whence|ergo|accordingly|as a (?:result|consequence)|(?:conclude|deduce)s?|infer that|entails",
    r"end up|left with|read off|comes? to|leads? us to|(?:amounts|boils down) to|which we (?:can )?write",
    r"(?:this|that|which|it|line|equation) (?:in turn |just )?(?:means|says|tells us|produces)",
    r"(?:turns?|translates?|transforms?) (?:this |it )?into|(?:this|that|which) is (?:just|the same as)",
    r"in other words|(?:put|written|said|stated) (?:differently|another way)",
    r"(?:some|little|after|basic|simple|of) (?:algebra|manipulations?)|(?:pull|factor)(?:ing)? (?:§ )?out",
    r"(?:move|moving|bring\w*) (?:[\w§]+ ){1,5}(?:to (?:the|one) (?:other|left|right|side)|around|over)",
    r"in (?:compact|shorter|simpler) form|(?:put|brought) in(?:to)? the form",
)
CONSEQUENCE = any_of(
    _DRAWN.pattern,
    r"then|thus|hence|therefore|so(?! that)|gives?|giving|yields?|yielding|gets?|obtains?",
    r"implies|leads? to|leaves|arrives? at|results? in|becomes?|consequently|we (?:find|have|see)|shows?",
    r"and find(?=(?: that)?\W*$)",
    r"rearrang\w+|solving|equivalent(?:ly)?|i\.e|that is|reduces to|simplif\w+|or",
    r"(?:divid|multiply|subtract|add|exponentiat|differentiat|isolat|invert|squar|cancell?)ing|multiplied",
)
REWRITING = any_of(
    r"expand\w*|expansion|multipl\w+ (?:it |this |them )?out|simplif\w+|rewrit\w+|rearrang\w+|identity",
    r"(?:be|is) (?:written|expressed|developed|split|decomposed)|decomposes?|(?:re)?grouping",
    r"factor(?:ing|is\w+|iz\w+)|collect\w*|complet\w+ the square",
    r"substitut\w+|plugg?\w*|insert\w*|(?:chain|product|quotient|power) rule|linearity",
    r"taking (?:the )?log\w*|(?:holds )?for (?:all|any|every)|always",
)
# The formula is put forward as the value of something.
VALUE = re.compile(r"\b(?:is|are|gives?|becomes?|equals?|yields?|(?:reduces|simplifies|comes) to)\W*$")
# Stronger than a "thus", which after a definition often starts another one.
DEDUCTION = any_of(
    r"(?:both|each) sides?|follows (?:that|from)|(?:this|it|which) becomes|other side|conclude|deduce"
)
_WITH = r"with(?! (?:its |the )?(?:partial |first |second )?(?:deriv|gradient|hessian|jacobian|slope))"
# The formula is put forward as what something means, or as known.
DEFINING = re.compile(
    rf"\b(?:where|{_WITH}|let|since|because|fact that|recall(?: that)?|using|defin\w+|denot\w+)\b"
    r"[^§]{0,12}$"
    r"|\b(?:the|a|an) (?:\w+ )?function\W*$"
    r"|\b(?:defin(?:e|es|ed|ing)|denot\w+|by definition|introduce the)\b"
    r"(?!.*\b(?:then|thus|hence|so|get|obtain|gives)\b)"
)
# What stands after these words explains the formula before them, until a new clause begins.
EXPLANATION = re.compile(
    rf"[\s,(]*(?:where|{_WITH}|here|for|in which|since|because|as|using|provided|if|when\w*)\b"
)
JOINERS = re.compile(r"(?:[\s,(§]|where|with|for|all|any|every|and|since|because|as|if|when|is|are)*")
NEW_CLAUSE = any_of(r"then|thus|hence|therefore|so|we|gives|yields|it follows|such that|which")
# With no clause before it, which might state a property.
WRITING = re.compile(r"^\W*(?:note that |with §,? )?we (?:can|may) (?:also |now )?write\W*$")
STATEMENT_OR_PROOF = re.compile(r"\s*(theorem|lemma|proposition|corollary|claim|proof|solution)\b")
AFTER_A_PROOF = re.compile(r"\s*(?:remark|example|note|exercise|definition|problem)\b")
TOMBSTONE = re.compile(r"\s*(?:\\hfill\s*)?\\(?:(?:black)?square|Box|qed)\b|.*(?:[∎□■◻]|\bQ\.?E\.?D\b)")
END_OF_PROOF = re.compile(
    r"[\s.,¶§]*(?:$|q\.?e\.?d|[□■◻]|as (?:claimed|required|desired)[.\s§]*(?:¶|$)"
    r"|(?:which|this) (?:proves|completes|concludes|finishes)[^.§]*(?:\.|¶|$))"
)
SOME_CONSTANT = any_of(r"(?:a|some|universal|absolute) constants?")


def is_condition(lead: str) -> bool:
    """Do the words before a formula make it a condition? In "if §, then" that is the other formula."""
    cue = max((found.end() for found in CONDITION.finditer(lead)), default=0)
    if not cue or any(found.end() >= cue for found in CONSEQUENCE.finditer(lead) if found[0] != "or"):
        return False
    if _REASON.search(lead[cue:]) or _WORKING.search(lead[cue:]):
        return False
    _, formula, rest = lead[cue:].rpartition("§")
    return not formula or rest.strip(" :") in ("", "and", ", and", "or") or bool(SET_TO_ZERO.search(lead))


MARGIN_REASON = re.compile(r"\W*(?:since|because|using|as)\W*")
