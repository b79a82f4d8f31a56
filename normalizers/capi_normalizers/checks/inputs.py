"""What the checks work on, and what they give back."""

import os
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from .. import paths, rule_parser, yaml_reader
from ..findings import Report
from ..objects import GroupKind, Identity
from ..stage import Knowledge
from ..values import Json, Object, list_at, text_at

if TYPE_CHECKING:
    import semver

FINDING, NOTICE, UNCHECKED = "finding", "notice", "unchecked"
DEPLOYMENT = ("apps", "Deployment")


class Remark(NamedTuple):
    """A finding, a notice, or something that could not be checked. `id` is stable."""

    level: str
    id: str
    identity: Identity | None
    cause: str
    fix: str


class Inputs(NamedTuple):
    report: Report
    knowledge: Knowledge

    @property
    def manifests(self) -> list[tuple[Identity, Object]]:
        return [(result.identity, result.desired) for result in self.report.objects if result.desired]


@cache
def facts() -> Object:
    with open(os.path.join(os.path.dirname(__file__), "facts.yaml"), encoding="utf-8") as file:
        return yaml_reader.read(file.read(), "facts.yaml")[0].value  # type: ignore[no-any-return]


def kinds(texts: Iterable[str]) -> set[GroupKind]:
    return {rule_parser.parse_kind(one) for text in texts for one in paths.alternatives(text)}


def release(text: Json) -> "semver.Version | None":
    """A version such as v1.33 or 1.33.1, without any suffix, or None if it is not one."""
    import semver

    try:
        return semver.Version.parse(text.removeprefix("v"), optional_minor_and_patch=True).finalize_version()
    except (ValueError, AttributeError):
        return None


def manager_container(deployment: Object) -> Json:
    """The container `manager`, or else the first, as the Cluster API Operator picks it."""
    containers = list_at(deployment, "spec", "template", "spec", "containers")
    return next((one for one in containers if text_at(one, "name") == "manager"), containers[0] if containers else {})


def image_release(deployment: Object) -> "semver.Version | None":
    tag = text_at(manager_container(deployment), "image").partition("@")[0].rpartition(":")[2]
    return release(tag) if "." in tag else None
