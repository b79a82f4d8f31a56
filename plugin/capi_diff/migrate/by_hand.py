"""What cannot be converted here, such as a chart's template: finding it, and saying which edits it takes."""

import re
from collections.abc import Iterator

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import Document, reader
from capi_normalizers.migration.converter import Converter
from capi_normalizers.migration.template_text import Masked
from capi_normalizers.model import objects
from capi_normalizers.model.drafts import Draft
from capi_normalizers.model.values import Location, dig, leaves, map_at
from capi_normalizers.versions import NEW
from capi_normalizers.versions.fields import Fields

from ..sources.manifests import Entry
from ..system.texts import Source
from .workspace import File, Mention

_API_VERSION = re.compile(rf"(?m)^[^#\n]*?(?<![\w.])((?:\w+\.)?{re.escape(objects.CORE_GROUP)}/v1(?:alpha1|beta1))\b")
_KIND = re.compile(r"""\bkind["']?: *["']?(\w+)""")
_NEAR = 200
_DOCUMENT = re.compile(r"(?ms).+?(?:^---[^\n]*\n|\Z)")


def _named_versions(text: str, converter: Converter) -> Iterator[tuple[int, Fields]]:
    """Other providers share the groups of kubeadm's kinds, so a kind has to stand near."""
    for found in _API_VERSION.finditer(text):
        at = found.start(1)
        kinds = sorted(_KIND.finditer(text, max(at - _NEAR, 0), at + _NEAR), key=lambda kind: abs(kind.start() - at))
        fitting = (converter.fields_of({"apiVersion": found[1], "kind": kind[1]}) for kind in kinds[:2])
        if fields := next(filter(None, fitting), None):
            yield at, fields


def within_object(file: File, document: Document, entry: Entry, converter: Converter) -> Iterator[Mention]:
    """Another kind may refer to one of Cluster API's, as an autoscaler does, or hold its manifest as text."""
    if objects.group_kind(entry.value) == objects.CRD:
        return
    for location, value in leaves(entry.value):
        if not isinstance(value, str) or objects.CORE_GROUP not in value or _is_bookkeeping(location):
            continue
        place = document, entry.inside + location
        holder = map_at(dig(entry.value, *location[:-1]))
        if location[-1] == "apiVersion" and (fields := converter.fields_of(holder)):
            yield Mention(file, place, f"set this reference to a {fields.kind[1]} to {fields.api_version}")
        elif location[-1] != "patch" and (kinds := {one.kind[1] for _, one in _named_versions(value, converter)}):
            yield Mention(file, place, f"this text holds {', '.join(sorted(kinds))}; pipe it through capi-diff migrate")


def _is_bookkeeping(location: Location) -> bool:
    return location[0] == "status" or location[-1] in (objects.LAST_APPLIED, objects.CONVERSION_DATA)


def within_template(file: File, converter: Converter) -> Iterator[Mention]:
    """For a file that is no plain YAML. Where a document can be read without its actions, each edit is named."""
    for found in _DOCUMENT.finditer(file.source.text):
        named = list(_named_versions(found[0], converter))
        edits = _edits(found[0], converter) if named else []
        for at, words in edits or _likely_edits(found[0], named):
            yield Mention(file, found.start() + at, words)


def _edits(template: str, converter: Converter) -> list[tuple[int, str]]:
    masked = Masked(template)
    try:
        parsed = File(Source("", masked.text, ""), reader.read(masked.text, ""))
    except InputError:
        return []
    edits = []
    for document in parsed.documents:
        if document.duplicates or not converter.concerns(map_at(document.value)):
            return []
        log = converter.convert(Draft.of(document.value, ()), lambda identity: {"apiVersion": "", "kind": ""})
        hindered = {step.location for step in log.obstacles}
        has_patches = objects.group_kind(document.value) == objects.CLUSTER_CLASS and "jsonPatches" in template
        for step in (*(one for one in log.edits if one.location not in hindered), *log.obstacles):
            if has_patches and step.location[:2] in ((), ("spec", "patches")):
                continue  # What a patch needs depends on the class's templates, which were not read.
            before = masked.text[: parsed.offset_of(document, step.location)]
            edits.append((len(masked.unmasked(before)), masked.unmasked(step.words)))
        if has_patches:
            advice = "render the class with its templates, pipe that through capi-diff migrate, and copy its patches"
            edits.append((template.index("jsonPatches"), advice))
    return sorted(dict.fromkeys(edits), key=lambda edit: edit[0])


def _likely_edits(text: str, named: list[tuple[int, Fields]]) -> Iterator[tuple[int, str]]:
    """By the names of keys alone."""
    for at, fields in named:
        yield at, f"set apiVersion to {fields.api_version}"
    for fields in dict.fromkeys(fields for _, fields in named):
        for name, edit in fields.edits_by_name().items():
            for key in re.finditer(rf"(?m)^[ \t-]*({re.escape(name)}):", text):
                yield key.start(1), f"for {NEW}, {edit}"
