"""Values that are followed from where they stand, although they may have been copied or encoded on their way.

Such a value is then masked wherever it appears. So it must be unlike an ordinary setting, such as a region.
"""

import contextlib
import functools
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence

from capi_normalizers import ManifestError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import objects
from capi_normalizers.model.objects import Context
from capi_normalizers.model.values import Json, Object, dig, leaves, map_at, text_at

from .. import encoded
from . import shapes, texts, zones
from .zones import Zone

_NO_CAMEL_CASE = r"(?=.*[A-Z][a-z][A-Z])[A-Za-z]{14,}"
"""Letters, with a small one by itself among capitals."""
_LONGEST = 16 << 10
_NO_VALUES = (".md", ".gotmpl", ".tgz", ".png", ".svg")
_FLUX_SETTINGS = "kustomization.json"


def in_secrets(context: Context) -> Iterator[str]:
    """kustomize's `replacements`, a chart or a person may have copied one elsewhere."""
    for side in (context.desired, context.live):
        for secret in side.all(objects.SECRET).values():
            for key, value in map_at(objects.comparable(secret), "data").items():
                if isinstance(value, str) and len(value) <= 2 * _LONGEST:
                    with contextlib.suppress(encoded.TooLarge):
                        if _is_unlike_a_setting(key, text := encoded.Decoder(value).as_text(value).strip()):
                            yield text


def in_annotations(annotations: Object) -> Iterator[str]:
    """Those of a cluster's Secret, which Argo CD hands to templates. Most are settings."""
    return (str(value) for key, value in annotations.items() if _is_unlike_a_setting(key, str(value)))


def handed_over(command: Sequence[str], files: Mapping[str, bytes]) -> Iterator[tuple[str, Json]]:
    """A chart's values and Flux's variables, at or beneath a telling name. Each after its file, if it is in one."""
    for key, value in settings_of(command):
        path, text = (value, files[value].decode(errors="replace")) if value in files else ("", value)
        if _is_unlike_a_setting(key, text):
            yield path, text
    charts = [os.path.dirname(path) for path in files if os.path.basename(path) == "Chart.yaml"]
    no_values = tuple(os.path.join(chart, folder, "") for chart in charts for folder in ("templates", "crds"))
    for path, data in files.items():
        if path == _FLUX_SETTINGS or (charts and not path.startswith(no_values) and not path.endswith(_NO_VALUES)):
            yield from ((path, value) for value in _in_values(data))


def settings_of(command: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Those of helm's `--set` that have a telling name."""
    for flag, _, setting in (word.partition("=") for word in command):
        key, _, value = setting.partition("=")
        if flag.startswith("--set") and zones.is_secret(zones.at_setting(key), value):
            yield key, value


@functools.lru_cache(maxsize=256)  # Many sources share a chart.
def _in_values(data: bytes) -> list[Json]:
    text = data.decode(json.detect_encoding(data), "replace")
    try:
        documents = reader.read(text, "") if shapes.has_a_sign(text) else []
    except ManifestError:
        return list(_in_a_text(text))
    return [secret for document in documents for secret in _in_a_document(document.value)]


def _in_a_document(values: Json) -> Iterator[Json]:
    named = {value for zone, value in zones.scalars(Zone.PLAIN, values) if zones.is_secret(zone, value)}
    for location, value in leaves(values):
        if location and isinstance(value, str | int | float) and value in named:
            beside = text_at(dig(values, *location[:-1]), "name") if location[-1] == "value" else ""
            if _is_unlike_a_setting(beside or str(location[-1]), str(value)):
                yield value
        elif isinstance(value, str) and shapes.has_a_sign(value):
            yield from _in_a_text(value)


def _in_a_text(text: str) -> Iterator[str]:
    """A chart may parse a text among its values or its files."""
    found = (text[start:end] for start, end in texts.spans(text, Zone.PLAIN)) if len(text) <= texts.LONGEST else ()
    return (one for one in found if shapes.looks_random(one) or shapes.looks_like_a_password(one))


def _is_unlike_a_setting(key: str, value: str) -> bool:
    if len(value) > _LONGEST or objects.is_placeholder_for(value, ""):
        return False
    is_named = shapes.names_a_secret(key) and not shapes.is_a_plain_word(value)
    if is_named and len(value) >= shapes.SHORTEST_PASSWORD:
        return True
    return (
        shapes.looks_random(value) or shapes.looks_like_a_password(value) or bool(re.fullmatch(_NO_CAMEL_CASE, value))
    )
