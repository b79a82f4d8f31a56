"""Which release of each provider runs, and what its releases serve. A provider is known by clusterctl's label."""

import os
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ..kubeyaml import reader
from ..model import objects, paths, units
from ..model.objects import DEPLOYMENT, OPERATOR_GROUP, Context, GroupKind, Identity, Inventory
from ..model.values import Json, Object, list_at, text_at

if TYPE_CHECKING:
    from semver import Version

CORE = "cluster-api"
_LABEL = f"{objects.CORE_GROUP}/provider"
_INVENTORY = (f"clusterctl.{objects.CORE_GROUP}", "Provider")


class Provider(NamedTuple):
    """An entry of providers.yaml, which says what each field means."""

    source: str
    kinds: list[str]
    newest: str
    contracts: Mapping[str, str]
    stops_serving: Mapping[str, str]

    def installs(self, kind: GroupKind) -> bool:
        return any(paths.fits(pattern, "/".join(kind)) for pattern in self.kinds)

    def contract_of(self, release: "Version") -> str | None:
        """None where a release that is not known yet may have moved on."""
        reached = [name for name, first in self.contracts.items() if is_within(release, f">={first}")]
        is_known = is_within(release.replace(patch=0), f"<={self.newest}")
        return reached[-1] if reached and (is_known or reached[-1] == list(core_accepts())[-1]) else None

    def dropped_between(self, before: "Version", after: "Version") -> dict[str, str]:
        """The API versions that an upgrade stops serving, each with the first release that lacks it."""
        listed = self.stops_serving.items()
        return {name: at for name, at in listed if is_within(before, f"<{at}") and is_within(after, f">={at}")}


@cache
def _facts() -> Object:
    with open(os.path.join(os.path.dirname(__file__), "providers.yaml"), encoding="utf-8") as file:
        return reader.read(file.read(), "providers.yaml")[0].value  # type: ignore[no-any-return]


def prefixes() -> dict[str, str]:
    return dict(_facts()["prefixes"])


def core_accepts() -> dict[str, str]:
    return dict(_facts()["core_accepts"])


def refusing_dry_runs(kind: GroupKind) -> str:
    """The release that is known to, or the empty string."""
    return text_at(_facts(), "refuses_dry_runs", "/".join(kind))


def known(label: str) -> Provider | None:
    entry = _facts()["providers"].get(label)
    return Provider(**entry) if entry else None


def label_of(identity: Identity) -> str:
    """For an object of the Cluster API Operator; otherwise the empty string."""
    is_provider = identity.group == OPERATOR_GROUP and identity.kind in prefixes()
    return prefixes()[identity.kind] + identity.name if is_provider else ""


def is_within(release: "Version | None", ranges: str) -> bool:
    """For text such as `>=1.12.0 <1.13.6 || ==1.14.0`. A release that is not known counts as the newest there is."""

    def meets(bound: str) -> bool:
        return release.match(bound.replace("v", "")) if release else bound.startswith(">")

    return any(all(map(meets, bounds.split())) for bounds in ranges.split("||"))


def controllers(side: Inventory) -> dict[str, Object]:
    """Each provider's main Deployment."""
    found: dict[str, Object] = {}
    for identity, deployment in sorted(side.all(DEPLOYMENT).items()):
        label = text_at(objects.labels(deployment), _LABEL)
        if label and (paths.fits("ca*-controller-manager", identity.name) or label not in found):
            found[label] = deployment
    return found


def manager_container(deployment: Object) -> Json:
    """The container `manager`, or else the first, as the Cluster API Operator picks it."""
    containers = list_at(deployment, "spec", "template", "spec", "containers")
    return next((one for one in containers if text_at(one, "name") == "manager"), containers[0] if containers else {})


def image_release(deployment: Object) -> "Version | None":
    return units.release(text_at(manager_container(deployment), "image").partition("@")[0].rpartition(":")[2])


def releases_in(side: Inventory) -> dict[str, "Version"]:
    """By the operator's objects, or else clusterctl's inventory, or else the controllers' images."""
    found = {label: image_release(deployment) for label, deployment in controllers(side).items()}
    found |= {identity.name: units.release(obj.get("version")) for identity, obj in side.all(_INVENTORY).items()}
    for kind in prefixes():
        for identity, obj in side.all((OPERATOR_GROUP, kind)).items():
            stated = text_at(obj, "status", "installedVersion") or text_at(obj, "spec", "version")
            found[label_of(identity)] = units.release(stated) or found.get(label_of(identity))
    return {label: release for label, release in found.items() if release}


def _running(context: Context) -> dict[str, "Version"]:
    return releases_in(context.desired) | releases_in(context.live)


def running(label: str, context: Context) -> "Version | None":
    """The release that a sync meets. An upgrade in the same sync takes effect after the apply."""
    return context.index(_running).get(label)
