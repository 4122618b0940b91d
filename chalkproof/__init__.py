"""Check the mathematics of a machine-learning course, and grade code against it.

`__init__.pyi` lists all that a course's Python needs. Each name is imported on first use, to keep commands
quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
