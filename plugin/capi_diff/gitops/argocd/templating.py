"""The two template styles of an ApplicationSet, as in argo-cd applicationset/utils/utils.go."""

import re
from collections.abc import Callable
from typing import NamedTuple

from capi_normalizers.model.values import Json, Object, leaves

from ...render.source_tree import RenderError
from .. import templates
from ..context import parsed

_TAG = re.compile(r"\{\{(?:(.*?)\}\}|.*)")
"""An unclosed one matches too, so that the search does not start again inside it."""


def normalized(name: str) -> str:
    return re.sub(r"[^-a-z0-9.]", "-", name.lower())[:253].strip("-.")


def _slug(*arguments: object) -> str:
    *options, name = arguments
    longest = next((one for one in options if type(one) is int), 50)
    return templates.slug(str(name), longest, keeps_words_whole=False not in options)


def _from_yaml(text: str) -> object:
    return parsed(text)


def _to_yaml(value: object) -> str:
    return templates.to_yaml(value).removesuffix("\n")


_FUNCTIONS: dict[str, Callable[..., object]] = {
    "normalize": normalized,
    "slugify": _slug,
    "toYaml": _to_yaml,
    "fromYaml": _from_yaml,
    "fromYamlArray": _from_yaml,
}


class Templating(NamedTuple):
    is_go: bool
    missing_key_fails: bool
    allowance: templates.Allowance

    def filled(self, template: Json, parameters: Object) -> Json:
        """Each string is a template by itself, keys too. As in deeplyReplace, a mapping loses its nulls."""
        self.allowance.spend(len(template) if isinstance(template, str) else 1)
        if isinstance(template, dict):
            stated = ((key, inner) for key, inner in template.items() if inner is not None)
            return {self.filled(key, parameters): self.filled(inner, parameters) for key, inner in stated}
        if isinstance(template, list):
            return [self.filled(inner, parameters) for inner in template]
        if not isinstance(template, str) or "{{" not in template:
            return template
        if self.is_go:
            return self._paid(templates.rendered(template, parameters, _FUNCTIONS, self.missing_key_fails))
        return _TAG.sub(lambda tag: self._paid(_value_of(tag, parameters)), template)

    def _paid(self, text: str) -> str:
        self.allowance.spend(len(text))
        return text

    def filled_if_known(self, template: Json, parameters: Object) -> Json:
        try:
            return self._replace(missing_key_fails=True).filled(template, parameters)
        except RenderError:
            return template

    def as_parameters(self, values: Object) -> Object:
        return values if self.is_go else flattened(values)


def _value_of(tag: re.Match[str], parameters: Object) -> str:
    value = parameters.get(tag[1].strip()) if tag[1] else None
    return value if isinstance(value, str) else tag[0]


def flattened(values: Object) -> dict[str, str]:
    """Plain templates know only strings, under names with dots."""
    found = ((location, value) for location, value in leaves(values) if location and not isinstance(value, dict | list))
    return {".".join(map(str, at)): as_text(value) for at, value in found}


def as_text(value: Json) -> str:
    """As Go's %v prints what was decoded from JSON, where each number is a float."""
    if isinstance(value, str):
        return value
    from capi_normalizers.gotemplate import builtins

    return builtins.sprint(float(value) if type(value) is int else value)
