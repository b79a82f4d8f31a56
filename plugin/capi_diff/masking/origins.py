"""Values that are followed from where they stand, although they may have been copied or encoded on their way.

Such a value is then masked wherever it appears. So it must be unlike an ordinary setting, such as a region.
"""

import contextlib
import re
from collections.abc import Iterable, Iterator

from capi_normalizers import ManifestError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import objects
from capi_normalizers.model.objects import Context
from capi_normalizers.model.values import Object, leaves, map_at

from .. import encoded
from ..system import texts
from . import shapes, zones
from .zones import Zone

_SHORTEST_NAMED = 8
_LONGEST = 1024


def in_secrets(context: Context) -> Iterator[str]:
    """kustomize's `replacements`, a chart or a person may have copied one elsewhere."""
    for side in (context.desired, context.live):
        for secret in side.all(objects.SECRET).values():
            for key, value in map_at(objects.comparable(secret), "data").items():
                if isinstance(value, str) and len(value) <= 2 * _LONGEST:
                    with contextlib.suppress(encoded.TooLarge):
                        yield from _unlike_a_setting(key, encoded.Decoder(value).as_text(value).strip())


def in_annotations(annotations: Object) -> Iterator[str]:
    """Those of a cluster's Secret, which Argo CD hands to templates. Most are settings."""
    for key, value in annotations.items():
        yield from _unlike_a_setting(key, str(value))


def in_chart_values(files: Iterable[bytes], settings: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Those at or beneath a telling name. A setting's key is a path with dots."""
    for key, value in settings:
        if zones.is_secret(zones.at_pointer(Zone.PLAIN, f".{key}".replace(".", "/")), value):
            yield from _unlike_a_setting(key, value)
    for text in filter(shapes.has_a_sign, map(texts.leniently, files)):
        with contextlib.suppress(ManifestError):
            for document in reader.read(text, ""):
                secrets = zones.scalars(Zone.PLAIN, document.value)
                named = {value for zone, value in secrets if isinstance(value, str) and zones.is_secret(zone, value)}
                for location, value in leaves(document.value):
                    if location and isinstance(value, str) and value in named:
                        yield from _unlike_a_setting(str(location[-1]), value)


def _unlike_a_setting(key: str, value: str) -> Iterator[str]:
    is_named = shapes.names_a_secret(key) and len(value) >= _SHORTEST_NAMED
    if len(value) <= _LONGEST and not objects.is_placeholder_for(value, "") and (is_named or _looks_random(value)):
        yield value


def _looks_random(value: str) -> bool:
    """One word, with a long stretch of both cases and digits, or of hexadecimal."""
    if re.search(r"\s", value):
        return False
    stretches = re.findall(r"[A-Za-z0-9]{10,}", value)
    is_mixed = any(all(re.search(signs, one) for signs in ("[a-z]", "[A-Z]", "[0-9]")) for one in stretches)
    return is_mixed or re.fullmatch(r"[0-9a-fA-F]{32,}", value) is not None
