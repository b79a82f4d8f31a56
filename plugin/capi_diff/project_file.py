"""`.capi-diff.yaml`: a repository's own settings, and its waivers."""

import fnmatch
import os
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from capi_normalizers import ABSENT, Finding, Identity, Rule, UsageError, format_path
from capi_normalizers.drift.compare import Compared
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, same
from capi_normalizers.results import Waived, WaiverState
from capi_normalizers.rules.rule import RuleType

from . import limits
from .limits import Limit
from .system import checkouts, texts

NAME = ".capi-diff.yaml"
_TEXT = {"type": "string", "minLength": 1}
_RULE_ID = "project/waiver"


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
        "exclude": _texts(
            "Paths, or Argo CD and Flux objects as Kind/name or Kind/namespace/name, to leave out. * is any text."
        ),
        "repositories": {"description": "Local folders by URL.", "type": "object", "additionalProperties": _TEXT},
        "destination": _TEXT | {"description": "The Argo CD destination that is the management cluster."},
        "cluster-secrets": _texts("Files with Argo CD's cluster Secrets, for the clusters generator."),
        "values": _texts("Values files for each chart that no Application or HelmRelease delivers."),
        "namespace": _TEXT | {"description": "The namespace of objects that state none."},
        "allow-remote": {"description": "Fetch remote charts and bases.", "type": "boolean"},
        "kube-version": _TEXT | {"description": "The management cluster's Kubernetes version, for charts."},
        "api-versions": _texts("The API versions that the management cluster serves, for charts."),
        "rules": _texts("Rule packs, or folders of them."),
        "crds": _texts("CRDs that override the bundled facts."),
        "fail-on": {"type": "array", "items": {"enum": limits.GATE_WORDS}},
        "allow-unknown": {"description": "Let an unknown effect pass the gate.", "type": "boolean"},
        "limits": limits.SCHEMA,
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


class Exclusions(NamedTuple):
    """A project file's `exclude`. Paths start at `folder`."""

    patterns: Sequence[str] = ()
    folder: str = "."

    def has_path(self, absolute: str) -> bool:
        steps = os.path.relpath(absolute, os.path.realpath(self.folder)).split(os.sep) if self.patterns else []
        return self._fit_any(["/".join(steps[:depth]) for depth in range(1, len(steps) + 1)])

    def has_host(self, identity: Identity) -> bool:
        return self._fit_any(
            [f"{identity.kind}/{identity.name}", f"{identity.kind}/{identity.namespace}/{identity.name}"]
        )

    def _fit_any(self, names: list[str]) -> bool:
        globs = (glob.removeprefix("./").removesuffix("/**").strip("/") for glob in self.patterns)
        return any(fnmatch.fnmatchcase(name, glob) for glob in globs for name in names)


class LocalRepository(NamedTuple):
    """The folder that stands for a repository which hosts read."""

    url: str
    folder: str
    is_trusted: bool
    """Whether it may be any folder of this machine, since no pull request can have named it."""


class Project(NamedTuple):
    """Its paths are relative to `folder`."""

    folder: str = "."
    paths: tuple[str, ...] = ()
    follow: bool | None = None
    exclude: tuple[str, ...] = ()
    repositories: tuple[tuple[str, str], ...] = ()
    destination: str = ""
    cluster_secrets: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    namespace: str | None = None
    allow_remote: bool = False
    kube_version: str = ""
    api_versions: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    crds: tuple[str, ...] = ()
    fail_on: tuple[str, ...] = ()
    allow_unknown: bool = False
    limits: tuple[Limit, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    is_merged: bool = False
    """Whether these are the settings of a change's base."""

    def resolved(self, paths: tuple[str, ...]) -> list[str]:
        return [os.path.normpath(os.path.join(self.folder, path)) for path in paths]

    def local_repositories(self) -> list[LocalRepository]:
        return [LocalRepository(url, os.path.join(self.folder, at), self.is_merged) for url, at in self.repositories]


def find(start: str = ".") -> Project:
    """The nearest project file from a folder up to the top of its repository, or an empty project."""
    for folder in list(checkouts.folders_up_to_root(start)) or [start]:
        if os.path.isfile(file := os.path.relpath(os.path.join(folder, NAME))):
            return load(file)
    return Project(start)


def load(file: str) -> Project:
    checkouts.refuse_link_out(file)
    with open(file, "rb") as stream:
        return parse(stream.read(), file, os.path.dirname(file) or ".")


def parse(contents: bytes, name: str, folder: str) -> Project:
    data = _checked(texts.decode(contents, name).text, name, folder)
    lists: dict[str, Any] = {key: tuple(data.get(key, ())) for key in ("paths", "exclude", "rules", "crds", "values")}
    return Project(
        folder,
        follow=data.get("follow"),
        namespace=data.get("namespace"),
        allow_remote=data.get("allow-remote", False),
        kube_version=data.get("kube-version", ""),
        api_versions=tuple(data.get("api-versions", ())),
        repositories=tuple(data.get("repositories", {}).items()),
        destination=data.get("destination", ""),
        cluster_secrets=tuple(data.get("cluster-secrets", ())),
        fail_on=tuple(data.get("fail-on", ())),
        allow_unknown=data.get("allow-unknown", False),
        limits=tuple(map(limits.parse, data.get("limits", ()))),
        waivers=tuple(Waiver(**entry) for entry in data.get("accept", ())),
        **lists,
    )


def _checked(text: str, name: str, folder: str) -> Object:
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
        from datetime import date

        try:
            date.fromisoformat(entry["until"])
        except ValueError:
            line = reader.line_of(text, document, ("accept", index, "until"))
            raise UsageError(f"{name}:{line}: `until` is no day of the calendar") from None
    for index, path in enumerate(document.value.get("paths", ())):
        if os.path.isabs(path) or os.path.normpath(path).split(os.sep)[0] == os.pardir or path == "-":
            line = reader.line_of(text, document, ("paths", index))
            raise UsageError(f"{name}:{line}: each of `paths` must lie beneath the file's own folder")
    root = checkouts.root_of(folder)
    for key in ("rules", "crds", "values", "cluster-secrets"):
        for index, path in enumerate(document.value.get(key, ())):
            if root and not checkouts.holds(root, os.path.normpath(os.path.join(folder, path))):
                line = reader.line_of(text, document, (key, index))
                raise UsageError(f"{name}:{line}: {path} lies outside the repository; give it with --{key}")
    return document.value  # type: ignore[no-any-return]


class Waivers:
    """Each accepts one drift, for two values and until one day."""

    def __init__(self, waivers: Sequence[Waiver]) -> None:
        self._waivers, self._today = waivers, time.strftime("%Y-%m-%d")

    def excuse(self, desired: Object, finding: Finding) -> Rule | None:
        if not (waiver := self._accepting(desired, finding)):
            return None
        reason = f"Accepted until {waiver.until}: {waiver.reason}"
        return Rule(_RULE_ID, RuleType.WAIVER, reason, waiver.owner or "the project", NAME)

    def _accepting(self, desired: Object, finding: Finding) -> Waiver | None:
        identity = objects.identify(desired)
        for waiver in self._waivers:
            is_its_object = (waiver.kind, waiver.name) == (identity.kind, identity.name)
            if not is_its_object or waiver.namespace not in ("", identity.namespace) or waiver.until < self._today:
                continue
            has_its_values = same([waiver.desired, waiver.live], [finding.desired, finding.live])
            if has_its_values and waiver.path == format_path(finding.path):
                return waiver
        return None

    def account(self, compared: Iterable[Compared]) -> tuple[Waived, ...]:
        used = [
            self._accepting(one.desired, finding)
            for one in (compared if self._waivers else ())
            for finding in one.explained
            if one.desired and finding.rule and finding.rule.id == _RULE_ID
        ]
        return tuple(
            Waived(
                self._state(one, used), one.kind, one.namespace, one.name, one.path, one.until, one.owner, one.reason
            )
            for one in self._waivers
        )

    def _state(self, waiver: Waiver, used: list[Waiver | None]) -> WaiverState:
        if waiver.until < self._today:
            return WaiverState.EXPIRED
        return WaiverState.IN_FORCE if any(one is waiver for one in used) else WaiverState.UNMATCHED
