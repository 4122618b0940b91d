"""Words for facts on which a step may rest without a formula for them."""

import re

from chalkproof.prose.cues.patterns import any_of

NO_SYMMETRY = re.compile(
    r"\bno symmetry|(?:not|n't) (?:(?:be|necessarily|assumed?|to) )*symmetric|\b(?:non-?|un|a)symmetric"
)
SYMMETRIC_NOUNS = any_of(r"hessian|covariance|precision|kernel|gram")
SYMMETRY = any_of(
    r"the hat",
    SYMMETRIC_NOUNS.pattern,
    r"\w*symmetric|symmetry|commut\w+|project\w+",
    r"diagonal(?! (?:of|entr|elem|term))|(?:either|any) order",
    r"own transpose|self-adjoint|hermitian|laplacian|undirected|(?:semi-?)?definite",
)
TIED_ENTRIES = any_of(r"symmetr\w+|undirected|tied|(?:boltzmann|hopfield|ising) (?:machine|net|model)\w*")
# Some number or length is 1.
UNIT_SIZE = any_of(
    r"(?<!hidden )(?<!output )(?<!linear )(?<!each )(?<!one )(?<!recurrent )(?<!single )"
    r"unit(?! (?:computes|feeds|has|is|with))",
    r"orthonormal\w*|normali[sz]ed|standardi[sz]ed|standard normal|whiten\w*",
    r"(?:length|norm|is|are|equals?|always) (?:one|1)|at the default|undiscounted|episodic",
    r"(?:back|set|sets|fix\w*|ke(?:ep|pt)|h[eo]ld|stays?) (?:\w+ ){0,2}(?:to|at) (?:one|1|unity)",
    r"positive (?:example|point|class|label|instance|sample)s?",
)
# The step may be one case of a general formula, in which a name is 1.
SPECIAL_CASE = any_of(
    r"cases?|special\w*|particular\w*|if|when\w*|without|no|none|not|set(?:s|ting)?|tak(?:e|es|ing)|choos\w+",
    r"choice|pick\w*|put\w*|fix\w*|plain|vanilla|simpl\w+|default|standard|usual\w*|ordinary|basic|classic\w*",
    r"single|only|just|unity?|identity|here|now|our|this|us(?:e|es|ing)|recover\w*|reduc\w+|becomes?|off",
    r"equal\w*|same|full\w*|pure\w*|raw|un\w+ed|trivial\w*|original|canonical|natural|neutral|convention\w*",
    r"(?:is|are|be|of|at|to) (?:one|1)|assum\w+|suppos\w+|example|instance|say|since|because|as|at|under|so",
)
# Some number is 0 or 1, or else -1 or 1.
TWO_VALUES = any_of(
    r"(?<!summation )(?<!sum )(?<!minus )(?<!integral )signs?",
    r"one-hot|binary|bits?|indicators?|labels|(?<!with )label|bernoulli|rademacher|masks?",
    r"coins?|(?:0|zero)e?s? (?:or|and) (?:1|one)s?|yes(?:/|[ -]or[ -])no|on(?:/|[ -]or[ -])off|spins",
)
# Something equals its own square.
REPEATING = any_of(r"idempoten\w+|twice (?:\w+ ){1,7}once")
IDEMPOTENCE = any_of(TWO_VALUES.pattern, REPEATING.pattern, r"ortho\w+|project\w+")
UNITY = any_of(
    UNIT_SIZE.pattern,
    IDEMPOTENCE.pattern,
    r"unitary|right angles|rotation|permutation|eigen(?!value)\w+",
    r"(?:sums?|adds?|integrates?) (?:up )?to|stochastic matrix",
)
# The formula itself gives this sum, so the words state no fact.
ANNOUNCED_SUM = re.compile(r"\b(?:sums?|adds?) (?:up )?to[\s:]*$")
ORTHOGONALITY = any_of(r"ortho\w+|unitary|rotation|reflect\w+|permutation|idempotent|eigen(?!value)\w+")
INVOLUTION = any_of(
    r"ortho\w+\b(?! to)|unitary|rotation|reflect\w+|permutation|involut\w+|signs?|labels?|identity matrix"
)
WEIGHTING = any_of(
    r"probabilit\w+|distribution|softmax|simplex|convex combination|mixture|responsibilit\w+|posteriors?",
    r"attention|weighted (?:average|mean)|proportions|shares|policy",
)
CENTRING = any_of(
    r"cent(?:er|r)(?:ed|ing)|(?:we|to) cent(?:er|re)|zero[ -]mean|mean (?:is )?zero|demean\w*",
    r"(?:subtracted|removed) (?:[\w-]+ ){1,2}means?",
    r"means? (?:was|were|ha(?:s|ve) been) (?:subtracted|removed)",
)
VANISHING = any_of(
    CENTRING.pattern,
    r"zero|vanish\w*|cancel\w*|perpendicular|unbiased|independen\w+|uncorrelated|i\.?i\.?d",
    r"optim(?:um|al\w*)|minimi[sz]er|stationary|residuals?(?! (?:block|conn|net|lay))",
    r"noise|odd|inactive|no bias|(?:not|n't) depend",
    r"eigenvalues?|disappears?|drops? (?:out|away)|survives?|exact fit|fit\w* (?:\w+ ){0,2}exactly",
    r"perfect\w*|interpolat\w+|at (?:\w+ ){1,2}points? (?:where|at which)",
)
# The terms of a sum may be zero from some point on.
ZERO_TERMS = any_of(r"zeros?|vanish\w*|cancel\w*|disappears?|drops? (?:out|away)|survives?|rank|inactive")
# The logarithm of these is often given up to terms in the data alone.
UNNORMALISED = any_of(r"likelihoods?|posteriors?|elbo")
MONOTONY = any_of(r"monoton\w+|increasing|equivalent\w*|instead|log[ -](?:space|scale|domain)")
SAMENESS = any_of(r"identical\w*|i\.?i\.?d|equal(?:ly)?|same|share[sd]?|tied|uniform\w*|balanced|exchang\w+")
ONE_TERM = any_of(
    r"single|only|online|stochastic\w*|sgd|contribut\w+|one (?:\w+ )?(?:example|sample|point|term)"
)
EQUAL_TERMS = any_of(r"(?:the|have|has) same|equal (?!to)\w+|constant|frozen|copies|times")
GATHERING = any_of(
    r"zero|vanish\w*|cancel\w*|twice|doubl\w+|itself|same|identical\w*|cop(?:y|ies)",
    r"equal (?!to)\w+|coincid\w+|plug\w*|substitut\w+|setting|put(?:ting)?|insert\w*|evaluat\w+",
)
AT_A_VALUE = any_of(r"at|under|when|if|(?:for|with) §|matched|both|subtracting|relative to|reference")
SHARING = any_of(r"shar\w+|tied|restrict\w+|duplicat\w+|null|hypothes\w+|test|constrain\w+|impos\w+")
TYING = any_of(
    r"substitut\w+|change of \w+|reparam\w+|transform\w*|(?:is|as) a function of|depend\w*",
    r"in terms of|along|curve|path",
    r"standardi[sz]\w+|residuals?|errors?|noise|symmetr\w+|linear combination|weighted sum|logits?|scores?",
)
APPEAL = re.compile(
    r"\b(?:since|because|due to|fact|property|recall\w*|by construction|by definition|assum\w+|distribution"
    r"|probabilit\w+|density|weights)\b(?!(?: that)? §)"
)
# The arguments of a conditional probability may be two states of one variable.
TRANSITION = any_of(r"states|bigram|balance|reversib\w+|transitions?|proposals?|symmetr\w+")
# An integral or a series may keep its value although what is inside it changes.
MIRRORING = any_of(r"symmetr\w+|even|odd|invarian\w+|reflect\w+|mirror\w*")
# So may it after these, which speak of their own sentence only.
SUBSTITUTION = any_of(r"substitut\w+|change of \w+|shift\w*|re-?index\w*")
NAMED_INEQUALITY = any_of(r"cauchy\W+schwar\w+|triangle inequality|am\W+gm|young's inequality")
GENERALITY = any_of(r"in general|(?:any|all|arbitrary|two) (?:\w+ )?random variables|always|correlated")
# The step is drawn from a statement that has no formula in it.
FROM_WORDS = re.compile(r"^[^§]{20,}, (?:so|hence|thus)\W*$")
# A name may reach the loss in more than one way, or its gradient may be changed on purpose.
OTHER_PATHS = any_of(
    r"penalt\w+|decay|regulari[sz]\w+|tied|shar(?:ed|ing)|skip|residual|recurren\w+|branch\w*|fan\w* out",
    r"reversal|straight-through|multiplier|clip\w*|loss scal\w+",
)
# The reverse of a law may be derived from these, to show that its two sides are equal.
SQUEEZE = any_of(
    r"optim\w+|m(?:in|ax)im\w+|since|because|assum\w+|suppos\w+|hypothes\w+|equal\w*|unique\w*|tight",
    r"parallel|fixed points?|coincide\w*|(?:so|hence|thus|therefore),? §",
)
SKEW = any_of(r"(?:skew|anti)[- ]?(?:symmetr|commut)\w+")
