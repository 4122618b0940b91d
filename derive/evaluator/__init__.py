"""Evaluate terms as they were parsed, at concrete sizes: a witness that shares no rule with the prover."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
