"""Label selectors, in kubectl's syntax."""

import re
from collections.abc import Callable

from capi_normalizers import UsageError
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, list_at, map_at, text_at

_KEY = r"[A-Za-z0-9][A-Za-z0-9._/-]*"
_VALUE = r"[A-Za-z0-9._-]*"
_TERM = re.compile(
    rf"\s*(?:!\s*(?P<absent>{_KEY})|(?P<key>{_KEY})"
    rf"(?:\s*(?P<sign>==|=|!=)\s*(?P<value>{_VALUE})|\s+(?P<word>in|notin)\s*\((?P<values>[A-Za-z0-9._,\s-]*)\))?)\s*"
)


def parse(text: str) -> Callable[[Object], bool]:
    """Whether an object's labels meet every term."""
    terms = [_TERM.fullmatch(term) for term in re.split(r",(?![^()]*\))", text)]
    if not all(terms):
        raise UsageError(f"cannot read the selector {text!r}; write terms such as a=b, a!=b, a in (b,c), a or !a")
    return lambda obj: all(_meets(term, objects.labels(obj)) for term in terms if term)


def _meets(term: re.Match[str], labels: Object) -> bool:
    if term["absent"]:
        return term["absent"] not in labels
    if not term["sign"] and not term["word"]:
        return term["key"] in labels
    values = [term["value"]] if term["sign"] else [value.strip() for value in term["values"].split(",")]
    return (labels.get(term["key"]) in values) != (term["sign"] == "!=" or term["word"] == "notin")


def admits(selector: Object, labels: Object) -> bool:
    """For a selector as manifests spell it, with `matchLabels` and `matchExpressions`."""

    def holds(term: Object) -> bool:
        key, operator = text_at(term, "key"), text_at(term, "operator")
        is_met = key in labels if "Exist" in operator else labels.get(key) in list_at(term, "values")
        return is_met != ("Not" in operator)

    has_labels = all(labels.get(key) == value for key, value in map_at(selector, "matchLabels").items())
    return has_labels and all(map(holds, list_at(selector, "matchExpressions")))
