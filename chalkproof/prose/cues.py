"""What the words around a formula say about it. In the text that is searched, `§` stands for a formula."""

import re


def _any_of(*lines: str) -> re.Pattern[str]:
    return re.compile(r"(?<![a-z])(?:" + "|".join(lines) + r")(?![a-z])")


_CALCULATE = (
    r"(?:now )?(?:differentiate|expand|multiply (?:\w+ )?out|rewrite|rearrange|simplify|take the de"
    r"|(?:add|sum) (?:up|the|all|over)|collect|regroup|complete the|unroll|integrate)"
)
_REQUIRE = r"(?<!the )required|require(?:s|ments?)?|requiring"
# The formula restricts its variables: it is a premise, a constraint or an equation to be solved.
CONDITION = _any_of(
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
REQUIREMENT = _any_of(
    r"subject to|s\.?t\.?|constrain\w+|conditions|satisf\w+|assum\w+|suppos\w+|requir\w+|if|system"
)
# Of those, the ones that ask for the values at which it holds, whatever its form.
SOME_VALUES = _any_of(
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
GIVEN = re.compile(r"\b(?:given|if|when|at|event|condition\w* on)(?: that)?\W*$")
SET_TO_ZERO = re.compile(r"\b(?:set|equat)\w* .{0,70}\b(?:to|with|equal) (?:zero|§|0)|\bvanish")
# The formula is said to come from the one before, or to be another form of it.
_DRAWN = _any_of(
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
CONSEQUENCE = _any_of(
    _DRAWN.pattern,
    r"then|thus|hence|therefore|so(?! that)|gives?|giving|yields?|yielding|gets?|obtains?",
    r"implies|leads? to|leaves|arrives? at|results? in|becomes?|consequently|we (?:find|have|see)|shows?",
    r"and find(?=(?: that)?\W*$)",
    r"rearrang\w+|solving|equivalent(?:ly)?|i\.e|that is|reduces to|simplif\w+|or",
    r"(?:divid|multiply|subtract|add|exponentiat|differentiat|isolat|invert|squar|cancell?)ing|multiplied",
)
REWRITING = _any_of(
    r"expand\w*|expansion|multipl\w+ (?:it |this |them )?out|simplif\w+|rewrit\w+|rearrang\w+|identity",
    r"(?:be|is) (?:written|expressed|developed|split|decomposed)|decomposes?|(?:re)?grouping",
    r"factor(?:ing|is\w+|iz\w+)|collect\w*|complet\w+ the square",
    r"substitut\w+|plugg?\w*|insert\w*|(?:chain|product|quotient|power) rule|linearity",
    r"taking (?:the )?log\w*|(?:holds )?for (?:all|any|every)|always",
)
# The formula is put forward as the value of something.
VALUE = re.compile(r"\b(?:is|are|gives?|becomes?|equals?|yields?|(?:reduces|simplifies|comes) to)\W*$")
# Stronger than a "thus", which after a definition often starts another one.
DEDUCTION = _any_of(
    r"(?:both|each) sides?|follows (?:that|from)|(?:this|it|which) becomes|other side|conclude|deduce"
)
_WITH = r"with(?! (?:its |the )?(?:partial |first |second )?(?:deriv|gradient|hessian|jacobian|slope))"
# The formula is put forward as what something means, or as known.
DEFINING = re.compile(
    rf"\b(?:where|{_WITH}|let|since|because|fact that|recall(?: that)?|using|defin\w+|denot\w+)\b"
    r"[^§]{0,12}$"
    r"|\b(?:the|a|an) (?:\w+ )?function\W*$"
    r"|\b(?:defin(?:e|es|ed|ing)|denot\w+|by definition)\b(?!.*\b(?:then|thus|hence|so|get|obtain|gives)\b)"
)
# The author says that the formula is wrong, or asks whether it is.
_DENIAL = _any_of(
    r"mistakes?|mistaken\w*|wrong|incorrect|erroneous|tempt\w+|fallac\w+",
    r"(?<!thus )false(?! (?:pos|neg|alarm|disc|accept|reject))",
    r"(?:not|n't|never) (?:\w+ ){0,2}(?:true|hold|holds|satisfy|obey|valid|correct|right|the case)",
    r"(?:of you|students?|beginners) (?:\w+ )?(?:wrote|write|claim\w*)|los[et] (?:the |a )?marks?",
    r"misconception|typo|faulty|flawed|buggy|classmate",
    r"(?:spot|find|is|where is) the (?:error(?! (?:func|term|rate|of))|slip|bug|flaw)",
    r"disprove|pitfall|which of|myth|misprint\w*|bogus|nonsense|oops|blunders?|howlers?",
    r"should (?:have (?:been|read)|read)|(?:no|zero) (?:credit|marks)",
    r"is (?:it|this|that) (?:true|right|correct)|what about",
)
QUIZ = _any_of(
    r"quiz|self-test|which (?:one|of the(?:se| following))|true or false|multiple[ -]choice|select all",
    r"clicker|(?:warm-up|quick|class) poll|exactly one (?:of these|line|statement|formula)",
    r"(?:seen on|from) (?:[\w']+ ){0,3}exams",
    r"sabotag\w+|(?:planted|hidden|contains? (?:an?|one|two)) (?:\w+ )?(?:bug|mistake|slip)s?",
    r"myths|errata|corrections to the (?:\w+ )?(?:handout|notes|slides|book)|examiners?'?s? (?:re|comm)\w+",
)
# It is a classifier that errs here, and not the formula.
_MISCLASSIFICATION = _any_of(
    r"(?:after|on|at|per|each|every|number of|makes|§(?:-?th)?) (?:an? |the |one )?mistakes?",
    r"mistakes? (?:on §|bound)",
    r"(?:wrong|incorrect) (?:(?:side|class|label|prediction|logit|score|token|output)\w*|one)",
    r"(?:wrong|incorrect) (?:with prob\w+|(?:code|model|distribution|direction|action|arm|guess|cluster)s?)",
    r"(?:point|example|sample|input|instance)s? (?:\w+ ){0,3}(?:got|gets?) wrong",
    r"(?:counts?|counting|bounds?|fewer|no|many|total|most) (?:the |its )?mistakes",
)
# As a denial, but only just before the formula.
HESITATION = _any_of(
    r"(?:might|may|would) (?:\w+ )?(?:expect|think|guess|hope|believe)|fails|flaw\w*",
    r"would (?:\w+ )?(?:mean|require|imply|force|say|read|need)",
    r"naive(?! (?:\w+ )?(?:bayes|estimat|mean[ -]field))\w*",
    r"(?:not|n't|never) (?:\w+ ){0,2}(?:have|write|equal)|counterexample",
    r"whether(?! it (?!is|holds))(?=[^,;:]{0,40}\W*$)",
)
# A name or a side may have been exchanged for another, which leaves only a wrong sign unexplained.
RESCALING = _any_of(
    r"absorb\w*|soak\w*|swallow\w*|subsum\w+|(?:fold|lump|bak|roll)\w* (?:\w+ ){0,2}in(?:to)?|in units of",
    r"keep\w* the (?:letter|name|symbol)|renam\w+|hid(?:e|es|den|ing) (?:\w+ ){0,2}in(?:side)? (?:the|§)",
    r"rescal\w+(?![^,.]{0,60}\b(?:changes|multiplies|scales|affects)\b)",
    r"relabel\w*|surrogate|instead(?! of)|stop[-_ ]?grad\w*|detach\w*|held fixed",
    r"(?:moved?|put|goes|merged?) (?:\w+ ){0,3}(?:in)?to the (?:step|learning)",
)
# Terms may have been left out, but no factor.
TRUNCATION = _any_of(
    r"(?:first|second|leading|higher)[ -]order(?! (?:cond|deriv|optim|part|obj|meth|mom))|lineari[sz]\w+",
    r"approximation(?! err)|for large (?:§|samples?|data)|asymptotically|(?:leading|dominant) term",
)
# Or terms and factors may have been left out on purpose.
LOOSENESS = _any_of(
    TRUNCATION.pattern,
    RESCALING.pattern,
    r"(?<!sum )(?<!sums )(?<!add )(?<!adds )up to|drop(?!out)\w*|ignor\w+|neglect\w*|discard\w*",
    r"omit\w*\b(?![ -]variable)",
    r"approximat(?:e(?! post)|es|ed|ely|ing)|roughly|rounded",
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
NO_SYMMETRY = re.compile(
    r"\bno symmetry|(?:not|n't) (?:(?:be|necessarily|assumed?|to) )*symmetric|\b(?:non-?|un|a)symmetric"
)
# The same, said once for the formulas of a whole paragraph.
LOST_CONSTANTS = _any_of(
    rf"(?:{_DISPOSAL})\b[^.¶]{{0,40}}\b(?:constants?|(?:pre)?factors?|up the)",
    rf"(?:constants?|prefactors?|terms that)\b[^.¶]{{0,80}}\b(?:{_DISPOSAL})",
    r"stop[-_ ]?grad\w*|detach\w*",
)
# One letter stands for any constant.
GENERIC_CONSTANT = _any_of(
    r"constants?\b[^.¶]{0,80}\b(?:chang|var[yi]|differ)\w* (?:from|at each|between)",
    r"generic (?:\w+ )?constants?",
)
# What follows a result, and may be in another unit than what it was worked out from.
UNIT = re.compile(
    r"\W*(?:per ?cent|%|(?:thousand|[mb]illion|trillion|(?:kilo|mega|giga|tera|milli|micro|centi)\w+"
    r"|[kmgt]i?b|k[mg]|[cm]m|ms|minute|hour|day|week|month|year|byte|degree)s?\b)"
)
# Numbers are added by other rules, also in the sentences around.
OTHER_ARITHMETIC = _any_of(
    r"mod|modulo|xor|exclusive[ -]or|boolean|parity (?:bit|check)s?|finite field|field (?:with|of) (?:two|§)"
)
# Even signs are not meant as they usually are.
OTHER_RULES = _any_of(
    r"by convention|abus\w+|descent direction|up to (?:a |the )?sign",
    r"flip\w* (?:\w+ ){0,2}(?:signs?|direction|order|kernel|filter|inequality)|signs? (?:\w+ )?flip\w*",
    r"flipped(?! (?:\w+ ){0,2}(?:coins?|heads|tails))",
    r"(?:equivalent\w*|same as|as well|may|can|instead) (?:\w+ ){0,3}(?:min|max)imi[sz]\w+",
    r"in (?:binary|octal|hex\w*|base|(?:thousand|million|billion)s)|(?:single|double|half) precision",
    r"floating[ -]point|wraps?|overflow\w*|parity|anti-?commut\w+",
    r"in (?:per ?cent|degrees)|as a percentage",
    r"in place of the (?:true|exact)|straight-through",
    r"pretend\w*\b(?! (?:to|(?:that )?we) (?:know|knew|observe|ha[vd]))",
    r"(?:even|odd) functions?|§ is (?:even|odd)|(?:skew|anti)-?symmetric",
)
# A name that was defined may have been given a new meaning in words.
RENAMING = _any_of(
    r"(?:again|still|now) (?:call|denot|writ|stand)\w*|also (?:call|denot|writ|stand)\w* (?:\w+ ){0,3}§",
    r"(?:from now on|henceforth),? §|redefin\w+",
    r"reus\w+\b(?! (?:\w+ ){0,2}(?:values?|results?|outputs?|computations?))",
    r"from here on|hereafter|same (?:letter|symbol|name)|(?:next|now),? consider|this time",
    r"from now on(?=[.;])|in (?:their|that|the (?:new|other)|[a-z]+'s) (?:notation|convention)",
    r"(?:other|opposite|different) (?:sign )?convention",
    r"(?:without|no|(?:not|n't) (?:include|have|use)) (?:the |a |that |this )?(?:half|factor)|surrogate",
    r"(?:objective|loss|penalty|residual|margin|cost) is (?:now )?(?:the|what|minus|twice|half)",
    r"we work with the (?:[\w-]+ ){0,2}(?:loss|cost|objective)",
    r"literature|statisticians|physicists|economists|engineers|(?:other|some) (?:authors|books|texts)",
)
# Words for facts on which a step may rest without a formula for them.
SYMMETRIC_NOUNS = _any_of(r"hessian|covariance|precision|kernel|gram")
SYMMETRY = _any_of(
    SYMMETRIC_NOUNS.pattern,
    r"\w*symmetric|symmetry|commut\w+|project\w+",
    r"diagonal(?! (?:of|entr|elem|term))|(?:either|any) order",
    r"own transpose|self-adjoint|hermitian|laplacian|undirected|(?:semi-?)?definite",
)
TIED_ENTRIES = _any_of(r"symmetr\w+|undirected|tied|(?:boltzmann|hopfield|ising) (?:machine|net|model)\w*")
# Some number or length is 1.
UNIT_SIZE = _any_of(
    r"(?<!hidden )(?<!output )(?<!linear )(?<!each )(?<!one )(?<!recurrent )(?<!single )"
    r"unit(?! (?:computes|feeds|has|is|with))",
    r"orthonormal\w*|normali[sz]ed|standardi[sz]ed|standard normal|whiten\w*",
    r"(?:length|norm|is|are|equals?|always) (?:one|1)|at the default|undiscounted|episodic",
    r"(?:back|set|sets|fix\w*|ke(?:ep|pt)|h[eo]ld|stays?) (?:\w+ ){0,2}(?:to|at) (?:one|1|unity)",
    r"positive (?:example|point|class|label|instance|sample)s?",
)
# The step may be one case of a general formula, in which a name is 1.
SPECIAL_CASE = _any_of(
    r"cases?|special\w*|particular\w*|if|when\w*|without|no|none|not|set(?:s|ting)?|tak(?:e|es|ing)|choos\w+",
    r"choice|pick\w*|put\w*|fix\w*|plain|vanilla|simpl\w+|default|standard|usual\w*|ordinary|basic|classic\w*",
    r"single|only|just|unity?|identity|here|now|our|this|us(?:e|es|ing)|recover\w*|reduc\w+|becomes?|off",
    r"equal\w*|same|full\w*|pure\w*|raw|un\w+ed|trivial\w*|original|canonical|natural|neutral|convention\w*",
    r"(?:is|are|be|of|at|to) (?:one|1)|assum\w+|suppos\w+|example|instance|say|since|because|as|at|under|so",
)
# Some number is 0 or 1, or else -1 or 1.
TWO_VALUES = _any_of(
    r"(?<!summation )(?<!sum )(?<!minus )(?<!integral )signs?",
    r"one-hot|binary|bits?|indicators?|labels|(?<!with )label|bernoulli|rademacher|masks?",
    r"coins?|(?:0|zero)e?s? (?:or|and) (?:1|one)s?|yes(?:/|[ -]or[ -])no|on(?:/|[ -]or[ -])off|spins",
)
# Something equals its own square.
IDEMPOTENCE = _any_of(TWO_VALUES.pattern, r"ortho\w+|idempotent|project\w+")
UNITY = _any_of(
    UNIT_SIZE.pattern,
    IDEMPOTENCE.pattern,
    r"unitary|right angles|rotation|permutation|eigen(?!value)\w+",
    r"(?:sums?|adds?|integrates?) (?:up )?to|stochastic matrix",
)
# The formula itself gives this sum, so the words state no fact.
ANNOUNCED_SUM = re.compile(r"\b(?:sums?|adds?) (?:up )?to[\s:]*$")
ORTHOGONALITY = _any_of(r"ortho\w+|unitary|rotation|reflect\w+|permutation|idempotent|eigen(?!value)\w+")
INVOLUTION = _any_of(
    r"ortho\w+\b(?! to)|unitary|rotation|reflect\w+|permutation|involut\w+|signs?|labels?|identity matrix"
)
WEIGHTING = _any_of(
    r"probabilit\w+|distribution|softmax|simplex|convex combination|mixture|responsibilit\w+|posteriors?",
    r"attention|weighted (?:average|mean)|proportions|shares|policy",
)
CENTRING = _any_of(r"cent(?:er|r)(?:ed|ing)|(?:we|to) cent(?:er|re)|zero[ -]mean|mean (?:is )?zero|demean\w*")
VANISHING = _any_of(
    CENTRING.pattern,
    r"zero|vanish\w*|cancel\w*|perpendicular|unbiased|independen\w+|uncorrelated|i\.?i\.?d",
    r"optim(?:um|al\w*)|minimi[sz]er|stationary|residuals?(?! (?:block|conn|net|lay))",
    r"noise|odd|inactive|no bias|(?:not|n't) depend",
    r"eigenvalues?|disappears?|drops? (?:out|away)|survives?|exact fit|fit\w* (?:\w+ ){0,2}exactly",
    r"perfect\w*|interpolat\w+|at (?:\w+ ){1,2}points? (?:where|at which)",
)
# The terms of a sum may be zero from some point on.
ZERO_TERMS = _any_of(r"zeros?|vanish\w*|cancel\w*|disappears?|drops? (?:out|away)|survives?|rank|inactive")
# The logarithm of these is often given up to terms in the data alone.
UNNORMALISED = _any_of(r"likelihoods?|posteriors?|elbo")
MONOTONY = _any_of(r"monoton\w+|increasing|equivalent\w*|instead|log[ -](?:space|scale|domain)")
SAMENESS = _any_of(r"identical\w*|i\.?i\.?d|equal(?:ly)?|same|share[sd]?|tied|uniform\w*|balanced|exchang\w+")
ONE_TERM = _any_of(
    r"single|only|online|stochastic\w*|sgd|contribut\w+|one (?:\w+ )?(?:example|sample|point|term)"
)
EQUAL_TERMS = _any_of(r"(?:the|have|has) same|equal (?!to)\w+|constant|copies|times")
APPEAL = re.compile(
    r"\b(?:since|because|due to|fact|property|recall\w*|by construction|by definition|assum\w+|distribution"
    r"|probabilit\w+|density|weights)\b(?!(?: that)? §)"
)
# The arguments of a conditional probability may be two states of one variable.
TRANSITION = _any_of(r"states|bigram|balance|reversib\w+|transitions?|proposals?|symmetr\w+")
# An integral or a series may keep its value although what is inside it changes.
MIRRORING = _any_of(r"symmetr\w+|even|odd|invarian\w+|reflect\w+|mirror\w*")
# So may it after these, which speak of their own sentence only.
SUBSTITUTION = _any_of(r"substitut\w+|change of \w+|shift\w*|re-?index\w*")
NAMED_INEQUALITY = _any_of(r"cauchy\W+schwar\w+|triangle inequality|am\W+gm|young's inequality")
GENERALITY = _any_of(r"in general|(?:any|all|arbitrary|two) (?:\w+ )?random variables|always|correlated")
# The step is drawn from a statement that has no formula in it.
FROM_WORDS = re.compile(r"^[^§]{20,}, (?:so|hence|thus)\W*$")
# A name may reach the loss in more than one way, or its gradient may be changed on purpose.
OTHER_PATHS = _any_of(
    r"penalt\w+|decay|regulari[sz]\w+|tied|shar(?:ed|ing)|skip|residual|recurren\w+|branch\w*|fan\w* out",
    r"reversal|straight-through|multiplier|clip\w*|loss scal\w+",
)
# The formula of such a heading is what the section argues about, and no fact.
DISPUTED = re.compile(r"\?|\b(?:why|what|beyond|without|not|unless|versus|vs|if|when|is|does)\b")
ABSURDITY = _any_of(r"absurd\w*|contradict\w+|impossible")
CONTRADICTION = _any_of(ABSURDITY.pattern, r"forc(?:es?|ing)|reverse")
# The reverse of a law may be derived from these, to show that its two sides are equal.
SQUEEZE = _any_of(
    r"optim\w+|m(?:in|ax)im\w+|since|because|assum\w+|suppos\w+|hypothes\w+|equal\w*|unique\w*|tight",
    r"parallel|fixed points?|coincide\w*|(?:so|hence|thus|therefore),? §",
)
# Notation that has rules of its own here.
ENERGY = re.compile(r"(?<!free )(?<!mean )(?<!average )(?<!expected )\b(?:energy|functional)(?: function)? §")
STOCHASTIC_CALCULUS = _any_of(r"it[oôō]|brownian|wiener|stochastic (?:differential|calculus)|sdes?")
OTHER_ALGEBRA = _any_of(
    r"complex(?:-valued)? (?:vector|matri|inner|entr)\w*|quaternions?|non-?commut\w+",
    r"group elements?|elements?(?: §| and)* (?:of|in) (?:a|any|the) (?:non-?abelian )?(?:group|ring)(?! of)",
)
TUPLE = _any_of(r"(?:pair|tuple)s?(?=\W*$)")
NOT_SQUARE = _any_of(r"design|tall|thin|wide|fat|rectangular|non-?square|not square|more (?:rows|columns)")
MIXES_ENTRIES = _any_of(r"softmax|(?:layer|batch)[ -]?norm\w*")
TWO_DISTRIBUTIONS = _any_of(r"(?:true|data|target) (?:law|distribution|density)|approximat\w+|empirical")
# A bar may stand for something other than the plain mean of all the members.
OTHER_MEAN = _any_of(r"weighted|running|moving|batch\w*|subs(?:et|ample)\w*|population|within|group\w*")
# The sums of a formula run over different terms.
OWN_RANGE = _any_of(
    r"(?:first|second|last|other|left|right)(?:-hand)? sum (?:runs|ranges|goes|is taken|is) over"
)
LAYOUT = _any_of(r"layout|rows?|convention|jacobian")
# Shapes that seem to clash may be meant to fit.
RESHAPING = _any_of(
    r"append\w*|augment\w*|pad(?:s|ded|ding)?|flatten\w*|reshap\w+|vectori[sz]ed as",
    r"absorb\w*|agree|indicators?|convol\w+|(?:omit|drop|suppress|leave out)\w* (?:\w+ )?transposes",
    r"(?:same|equal) (?:length|size|dimension|shape|width)\w*|as (?:wide|long|large|many \w+) as",
    r"broadcast\w*|(?:element|entry|component|coordinate|row|column|point)[ -]?wise|each entry",
)
# This says how a gradient is laid out, and makes no two shapes fit.
LIKE_ITS_VARIABLE = re.compile(r"\b(?:gradient|derivative)s? (?:[\w§]+ ){0,4}same (?:size|dimension|shape)")
# What stands after these words explains the formula before them, until a new clause begins.
EXPLANATION = re.compile(
    rf"[\s,(]*(?:where|{_WITH}|here|for|in which|since|because|as|using|provided|if|when\w*)\b"
)
JOINERS = re.compile(r"(?:[\s,(§]|where|with|for|all|any|every|and|since|because|as|if|when|is|are)*")
NEW_CLAUSE = _any_of(r"then|thus|hence|therefore|so|we|gives|yields|it follows|such that|which")
STATEMENT_OR_PROOF = re.compile(r"\s*(theorem|lemma|proposition|corollary|claim|proof|solution)\b")


def denial(words: str) -> re.Match[str] | None:
    return _DENIAL.search(_MISCLASSIFICATION.sub("", words))


def is_condition(lead: str) -> bool:
    """Do the words before a formula make it a condition? In "if §, then" that is the other formula."""
    cue = max((found.end() for found in CONDITION.finditer(lead)), default=0)
    if not cue or any(found.end() >= cue for found in CONSEQUENCE.finditer(lead) if found[0] != "or"):
        return False
    if _REASON.search(lead[cue:]) or _WORKING.search(lead[cue:]):
        return False
    _, formula, rest = lead[cue:].rpartition("§")
    return not formula or rest.strip(" :") in ("", "and", ", and", "or") or bool(SET_TO_ZERO.search(lead))
