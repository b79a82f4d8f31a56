"""An ApplicationSet's two styles of template: Go's, and plain `{{name}}`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from capi_normalizers.kubeyaml import reader, writer
from capi_normalizers.model.values import Json, Object, leaves
from capi_normalizers.topology.failures import Stall, Unknowable

from .confinement import RenderError


def parsed(text: str, name: str = "a template's YAML") -> Json:
    documents = reader.read(text, name)
    return documents[0].value if documents else None


def normalized(name: str) -> str:
    return re.sub(r"[^-a-z0-9.]", "-", name.lower())[:253].strip("-.")


def _slug(*arguments: object) -> str:
    *options, name = arguments
    longest = next((one for one in options if type(one) is int), 50)
    slug = re.sub(r"[^a-z0-9]+", "-", str(name).lower()).strip("-")
    if len(slug) > longest and False not in options:
        return slug[: longest + 1].rpartition("-")[0] or slug[:longest]
    return slug[:longest].strip("-")


def _whole_numbers(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _whole_numbers(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(_whole_numbers, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _to_yaml(value: object) -> str:
    return writer.dump(_whole_numbers(value)).removesuffix("\n")


def _from_yaml(text: str) -> object:
    return parsed(text)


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

    def filled(self, template: Json, parameters: Object) -> Json:
        """Each string is a template by itself, keys too."""
        if isinstance(template, dict):
            return {self.filled(key, parameters): self.filled(inner, parameters) for key, inner in template.items()}
        if isinstance(template, list):
            return [self.filled(inner, parameters) for inner in template]
        if not isinstance(template, str) or "{{" not in template:
            return template
        if self.is_go:
            return self._by_go(template, parameters)
        return re.sub(r"\{\{(.*?)\}\}", lambda tag: parameters.get(tag[1].strip(), tag[0]), template)

    def _by_go(self, template: str, parameters: Object) -> str:
        from capi_normalizers.topology import go_templates

        try:
            dialect = go_templates.Dialect(tuple(_FUNCTIONS.items()), self.missing_key_fails)
            return go_templates.render(template, parameters, dialect)
        except (Stall, Unknowable) as error:
            raise RenderError(f"{error}: {template[:120]}") from None

    def as_parameters(self, values: Object) -> Object:
        return values if self.is_go else flattened(values)


def flattened(values: Object) -> dict[str, str]:
    """Plain templates know only strings, under names with dots."""
    found = ((location, value) for location, value in leaves(values) if location and not isinstance(value, dict | list))
    return {".".join(map(str, at)): value if isinstance(value, str) else writer.scalar(value) for at, value in found}
