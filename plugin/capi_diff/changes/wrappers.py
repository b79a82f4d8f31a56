"""A *wrapper* is an object that makes other objects. Where one was not rendered, a change to it is never harmless."""

import functools
import re
from collections.abc import Collection, Iterator
from importlib import resources

from capi_normalizers import Identity
from capi_normalizers.drift.compare import Compared, Comparison
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import objects
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import dig, leaves
from capi_normalizers.results import Doubt, Status
from capi_normalizers.rules.rule import EffectName

from ..gitops import kinds
from ..gitops.flux.sources import SOURCE_GROUP

ROLLING = frozenset((EffectName.ROLLOUT, EffectName.SCALE))
ANYTHING = ROLLING | {EffectName.DELETE, EffectName.CREATE}
HOLDERS_OF_VALUES = (
    ("", "ConfigMap"),
    ("", "Secret"),
    *((SOURCE_GROUP, kind) for kind in ("HelmChart", "GitRepository", "OCIRepository")),
)
_MANIFEST_AS_TEXT = r"apiVersion\W{1,9}+[\w.]{0,99}cluster\.x-k8s\.io/v"
_OF_ADD_ONS_TOO = (
    "helm.cattle.io",
    "kappctrl.k14s.io",
    "packaging.carvel.dev",
    "kro.run",
    "crossplane.io",
    "projectsveltos.io",
)


@functools.cache
def known_kinds() -> frozenset[GroupKind]:
    (document,) = reader.read(resources.files(__package__).joinpath("wrappers.yaml").read_text(), "wrappers.yaml")
    return frozenset((group, kind) for group, names in document.value.items() for kind in names)


def mention(are_hosts_followed: bool) -> re.Pattern[bytes]:
    """Of a wrapper that is not going to be rendered."""
    followed = {SOURCE_GROUP, *(group for group, _ in kinds.BY_KIND)} if are_hosts_followed else set()
    return re.compile("|".join(re.escape(f"{group}/") for group, _ in known_kinds() if group not in followed).encode())


def mention_of_clusters() -> re.Pattern[bytes]:
    """Of a wrapper that only a management cluster has."""
    groups = {group for group, _ in known_kinds()} - {SOURCE_GROUP, *(group for group, _ in kinds.BY_KIND)}
    return re.compile(
        "|".join(sorted(re.escape(f"{one}/") for one in groups if not one.endswith(_OF_ADD_ONS_TOO))).encode()
    )


def _is_a_wrapper(one: Compared) -> bool:
    """One of a known kind, or any other object that holds a manifest of Cluster API."""
    group, kind = one.identity.group_kind
    if not known_kinds().isdisjoint({(group, kind), (group, "*")}):
        return True
    if one.status is Status.IN_SYNC or objects.is_cluster_api(group):
        return False
    if one.identity.group_kind in HOLDERS_OF_VALUES:
        return False
    body = {key: part for key, part in (one.desired or one.stored or {}).items() if key not in ("metadata", "status")}
    if any(isinstance(text, str) and re.search(_MANIFEST_AS_TEXT, text) and "spec" in text for _, text in leaves(body)):
        return True
    holders = (dig(body, *at[:-1]) for at, _ in leaves(body) if at[-1:] == ("apiVersion",))
    return any(objects.is_cluster_api(objects.group_kind(held)[0]) and "spec" in held for held in holders)


def doubts(comparison: Comparison, followed: Collection[Identity], are_hosts_followed: bool) -> Iterator[Doubt]:
    """`followed` holds the hosts whose objects are known, or none of this run's business."""
    unrendered = [
        one
        for one in comparison.compared.values()
        if _is_a_wrapper(one)
        and not (are_hosts_followed and one.identity.group == SOURCE_GROUP)
        and one.identity not in followed
        and one.identity._replace(namespace="") not in followed
    ]
    changed_values = [
        one.identity
        for one in comparison.compared.values()
        if one.identity.group_kind in HOLDERS_OF_VALUES and one.status is not Status.IN_SYNC
    ]
    for one in unrendered:
        advice = "; --follow renders it" if one.identity.group_kind in kinds.BY_KIND and not are_hosts_followed else ""
        if one.status is Status.MISSING:
            yield Doubt(
                str(one.identity),
                f"it is new, and what it makes was not rendered{advice}",
                frozenset([EffectName.CREATE]),
            )
        elif one.status is Status.EXTRA or any(finding.path[:1] != ("metadata",) for finding in one.drift):
            verb = "is removed" if one.status is Status.EXTRA else "changes"
            yield Doubt(str(one.identity), f"it {verb}, and what it makes was not rendered{advice}", ANYTHING)
        elif named := [values for values in changed_values if _names(one, values)]:
            yield Doubt(
                str(one.identity), f"{named[0]} changes, and what this makes of it was not rendered{advice}", ANYTHING
            )


def _names(wrapper: Compared, values: Identity) -> bool:
    return any(value == values.name for _, value in leaves((wrapper.desired or {}).get("spec")))
