"""`.capi-diff.yaml`: a repository's own settings. An option or a variable wins over it."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from capi_normalizers import ABSENT, UsageError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Json, Object
from capi_normalizers.rules.rule import EffectName

from ..system import texts

NAME = ".capi-diff.yaml"
_TEXT = {"type": "string", "minLength": 1}


def _texts(about: str) -> Object:
    return {"description": about, "type": "array", "items": _TEXT}


_WAIVER = {
    "type": "object",
    "additionalProperties": False,
    "required": ["kind", "name", "path", "until", "reason"],
    "properties": dict.fromkeys(("kind", "namespace", "name", "path", "owner", "reason"), _TEXT)
    | {
        "desired": {"description": "Git's value. Leave it out if Git has none."},
        "live": {"description": "The cluster's value, or under plan the base's. Leave it out if there is none."},
        "until": {"type": "string", "pattern": r"^\d{4}-\d\d-\d\d$", "examples": ["2027-01-31"]},
    },
}
SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "A capi-diff project file",
    "type": "object",
    "additionalProperties": False,
    "required": ["version"],
    "properties": {
        "version": {"enum": [1]},
        "paths": _texts("The manifests to read when a command names none."),
        "follow": {"description": "Read what Argo CD's and Flux's own objects deliver.", "type": "boolean"},
        "exclude": _texts("Paths, or hosts as Kind/name or Kind/namespace/name, to leave out. * is any text."),
        "repositories": {"description": "Local folders by URL.", "type": "object", "additionalProperties": _TEXT},
        "destination": _TEXT | {"description": "The Argo CD destination that is the management cluster."},
        "rules": _texts("Rule packs, or folders of them."),
        "crds": _texts("CRDs that override the bundled facts."),
        "fail-on": {"type": "array", "items": {"enum": [effect.value for effect in EffectName]}},
        "accept": {"description": "Drift to accept for a time.", "type": "array", "items": _WAIVER},
    },
}


class Waiver(NamedTuple):
    kind: str
    name: str
    path: str
    until: str
    reason: str
    namespace: str = ""
    owner: str = ""
    desired: Json = ABSENT
    live: Json = ABSENT


class Project(NamedTuple):
    """Its paths are relative to `folder`."""

    folder: str = "."
    paths: tuple[str, ...] = ()
    follow: bool = False
    exclude: tuple[str, ...] = ()
    repositories: tuple[tuple[str, str], ...] = ()
    destination: str = ""
    rules: tuple[str, ...] = ()
    crds: tuple[str, ...] = ()
    fail_on: tuple[EffectName, ...] = ()
    waivers: tuple[Waiver, ...] = ()

    def resolved(self, paths: tuple[str, ...]) -> list[str]:
        return [os.path.normpath(os.path.join(self.folder, path)) for path in paths]


def folders_up_to_git_root(start: str) -> Iterator[str]:
    """From a folder upwards. Outside a repository there is none."""
    folders = [os.path.realpath(start)]
    while not os.path.lexists(os.path.join(folders[-1], ".git")):
        if (above := os.path.dirname(folders[-1])) == folders[-1]:
            return
        folders.append(above)
    yield from folders


def find(start: str = ".") -> Project:
    """The nearest project file from a folder up to the top of its repository, or an empty project."""
    for folder in list(folders_up_to_git_root(start)) or [start]:
        if os.path.isfile(file := os.path.relpath(os.path.join(folder, NAME))):
            return load(file)
    return Project(start)


def load(file: str, name: str = "") -> Project:
    with open(file, "rb") as stream:
        text = texts.decode(stream.read(), name or file).text
    data, folder = _checked(text, name or file), os.path.dirname(file) or "."
    lists = {key: tuple(data.get(key, ())) for key in ("paths", "exclude", "rules", "crds")}
    return Project(
        folder,
        follow=data.get("follow", False),
        repositories=tuple(data.get("repositories", {}).items()),
        destination=data.get("destination", ""),
        fail_on=tuple(map(EffectName, data.get("fail-on", ()))),
        waivers=tuple(Waiver(**entry) for entry in data.get("accept", ())),
        **lists,
    )


def _checked(text: str, name: str) -> Object:
    from datetime import date

    from capi_normalizers.authoring import validation

    documents = reader.read(text, name)
    if len(documents) != 1:
        raise UsageError(f"{name}:1: a project file is one YAML document that starts with `version: 1`")
    (document,) = documents
    for line, key in document.duplicates:
        raise UsageError(f"{name}:{line}: the key {key!r} stands twice, and the first would be lost; merge them")
    if fault := validation.first_fault(document.value, SCHEMA, "the file"):
        raise UsageError(f"{name}:{reader.line_of(text, document, fault.location)}: {fault.words}")
    for index, entry in enumerate(document.value.get("accept", ())):
        try:
            date.fromisoformat(entry["until"])
        except ValueError:
            line = reader.line_of(text, document, ("accept", index, "until"))
            raise UsageError(f"{name}:{line}: `until` is no day of the calendar") from None
    for index, path in enumerate(document.value.get("paths", ())):
        if os.path.isabs(path) or os.path.normpath(path).split(os.sep)[0] == os.pardir or path == "-":
            line = reader.line_of(text, document, ("paths", index))
            raise UsageError(f"{name}:{line}: each of `paths` must lie beneath the file's own folder")
    return document.value  # type: ignore[no-any-return]
