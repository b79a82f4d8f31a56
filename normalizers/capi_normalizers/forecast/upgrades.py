"""What a provider's new release means for the other providers, and for the objects that use its API.

What follows from the two releases alone, such as a downgrade, is in the operator's pack.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ..clusterapi import providers, references
from ..clusterapi.providers import CORE
from ..drift.compare import Compared
from ..model import objects, paths, units
from ..model.objects import CLUSTER_CLASS, Context, Identity
from ..model.values import Object, text_at
from ..refusals import Refusal
from ..results import Refused
from ..rules import rule as engine_rules

if TYPE_CHECKING:
    from semver import Version

_VERSION = ("spec", "version")


def _new_release(one: Compared) -> "Version | None":
    is_changed = not one.stored or any(change.finding.path == _VERSION for change in one.changes)
    if not is_changed or not providers.label_of(one.identity):
        return None
    return units.release(text_at(one.desired, *_VERSION))


def refusals(one: Compared, context: Context) -> Iterator[Refusal]:
    """As in cluster-api cmd/clusterctl/client/cluster/upgrader.go, which the operator calls."""
    if not (release := _new_release(one)):
        return
    own = providers.label_of(one.identity)
    after = providers.releases_in(context.live) | providers.releases_in(context.desired) | {own: release}
    for label in sorted(after) if own == CORE else [own]:
        provider = providers.known(label)
        contract = provider and provider.contract_of(after[label])
        if contract and CORE in after and not providers.is_within(after[CORE], providers.core_accepts()[contract]):
            complaint = f"leaves {label} v{after[label]} on the contract {contract}, which {CORE} v{after[CORE]} lacks"
            yield Refusal(_VERSION, complaint, engine_rules.OTHER_CONTRACT)


def unserved(upgraded: list[Compared], compared: Mapping[Identity, Compared], context: Context) -> Iterator[Refused]:
    """The objects in Git that no sync can apply after an upgrade, whether they change or not."""
    for one in upgraded:
        if not (release := _new_release(one)):
            continue
        label = providers.label_of(one.identity)
        provider, before = providers.known(label), providers.running(label, context)
        dropped = provider.dropped_between(before, release) if provider and before else {}
        for identity, other in compared.items() if dropped else ():
            for where, kind, version in _versions_used(other.desired or {}):
                if provider and version in dropped and provider.installs(kind):
                    reason = f"{where} {version}, which {label} stops serving in {dropped[version]}; convert it first"
                    yield Refused(identity, reason, (engine_rules.NO_LONGER_SERVED.id,))
                    break


def _versions_used(obj: Object) -> Iterator[tuple[str, objects.GroupKind, str]]:
    """The controllers follow a class's reference at the version that it names, and any other at the contract's."""
    yield "it is at", objects.group_kind(obj), objects.version(obj)
    for location, target, version in references.of(obj) if objects.group_kind(obj) == CLUSTER_CLASS else ():
        yield f"{paths.show(location)} names", target.group_kind, version
