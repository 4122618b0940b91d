"""The doubts about a reading that free prose weighs each in its own way. Any other excuses every failure."""

ADDED_TO_EACH_ENTRY = "a number is added to each entry"
ATTAINED_EXTREMUM = "a supremum or infimum is read as an extremum that is attained"
CONDITIONAL_LAW = "the text may say more of the conditional distribution"
FROBENIUS_NORM = "the norm of a matrix is read as the Frobenius norm"
GUESSED_RANGE = "the range of the integral is guessed"
ONLY_TWO_MOMENTS = "of the distribution only the mean and the variance are used"
WHOLE_MEASURE = "the subscript of the mean is taken to cover all that is random"
