"""Templates for the names of generated objects, as in cluster-api internal/topology/names/names.go."""

from ..gotemplate import go_templates
from ..model.errors import Stall
from ..model.values import Object
from . import formats

_RANDOM = "xxxxx"
_LONGEST = 63


def name(template: str, cluster: str, own: Object) -> str:
    """`own` is what the template may read beside `cluster` and `random`. Raises Stall and Unknowable."""
    whole = go_templates.render(template, {"cluster": {"name": cluster}, "random": _RANDOM} | own, go_templates.NAMING)
    return whole if len(whole) <= _LONGEST else whole[: _LONGEST - len(_RANDOM)] + _RANDOM


def complaint(template: str, own: Object) -> str:
    """Why a webhook refuses the template, if it does. Raises Unknowable."""
    if not go_templates.parses(template):
        return "cannot be parsed"
    try:
        is_valid = formats.is_dns_subdomain(name(template, "cluster", own))
    except Stall as stall:
        return f"fails: {stall}"
    return "" if is_valid else "gives a name that Kubernetes does not allow"
