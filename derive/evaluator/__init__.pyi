from .arrays import as_function as as_function
from .budgets import Effort as Effort
from .sampling import Search as Search
from .sampling import Sieve as Sieve
from .scalars import Undefined as Undefined
from .scalars import Unknown as Unknown
from .searching import has_easy_witness as has_easy_witness
from .searching import search as search
