"""Label selectors, in kubectl's syntax."""

import re
from collections.abc import Callable

from capi_normalizers import UsageError
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object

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
