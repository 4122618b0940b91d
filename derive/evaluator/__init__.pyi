from .arrays import as_function as as_function
from .scalars import Undefined as Undefined
from .scalars import Unknown as Unknown
from .searching import Effort as Effort
from .searching import Search as Search
from .searching import Sieve as Sieve
from .searching import search as search
