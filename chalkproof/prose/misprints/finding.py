"""The misprint, if any, that belongs to a link of a chain."""

from chalkproof.prose.misprints import binding, repeats, series, variables
from chalkproof.prose.misprints.model import Misprint, Rule, Written
from chalkproof.prose.site import Site

RULES: tuple[Rule, ...] = (
    binding.wrong_index,
    variables.wrong_differential,
    variables.wrong_marginal,
    variables.wrong_optimised,
    variables.density_of_another_variable,
    variables.activation_of_another_variable,
    variables.wrong_order,
    variables.lost_partial,
    repeats.twin_terms,
    repeats.twin_conditions,
    series.wrong_number,
    series.wrong_letter,
)


def misprint_in(site: Site, link: int) -> Misprint | None:
    """Each side belongs to one link, and a slip that is carried along is found where it starts."""
    if link:
        own = _first_in(site, link + 1)
        before = _first_in(site, link) if own else None
        found = None if own and before and before.reason == own.reason else own
    else:
        found = _first_in(site, 0) or _first_in(site, 1)
    return None if found and site.passage.denial else found


def _first_in(site: Site, position: int) -> Misprint | None:
    side = site.chain.sides[position]
    if side.tree is None or side.chains or side.span[0] == side.span[1]:
        return None
    written = Written(side.tree, position, site)
    return next((misprint for rule in RULES for misprint in rule(written)), None)
