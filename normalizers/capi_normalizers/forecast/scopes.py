"""Each Cluster that has a class, as its topology controller sees it before a sync and after it."""

from collections.abc import Callable, Iterator

from ..clusterapi import cluster_class
from ..model import objects
from ..model.objects import CLUSTER, CLUSTER_CLASS, GroupKind, Identity
from ..model.values import Object, map_at
from ..refusals import Refusal, by_class
from ..topology import variables
from ..topology.blueprint import Blueprint, ClusterScope
from . import obstacles
from .states import States

_Lookup = Callable[[Identity], Object | None]


class Scopes:
    def __init__(self, states: States) -> None:
        self._states = states
        self._blueprints: dict[tuple[_Lookup, Identity], Blueprint | None] = {}
        self._settled: dict[Identity, ClusterScope | None] = {}

    def touched(self) -> list[Identity]:
        """The Clusters that a change reaches, directly or through their class."""
        context, changed = self._states.knowledge.context, self._states.changed
        reached = {cluster for identity in changed for cluster in cluster_class.clusters_reached(context, identity)}
        return sorted(reached.union(identity for identity in changed if identity.group_kind == CLUSTER))

    def settle_refusals(self) -> None:
        """A host applies one object at a time, and tries again until nothing more goes through."""
        while self._refuse(CLUSTER_CLASS, self._of_class) or self._refuse(CLUSTER, self._of_cluster):
            self._blueprints = {key: one for key, one in self._blueprints.items() if key[0] == self._states.before}

    def _refuse(self, kind: GroupKind, find: Callable[[Identity], list[Refusal]]) -> bool:
        found = {}
        for identity, one in self._states.changed.items():
            is_open = identity.group_kind == kind and identity not in self._states.refusals
            if is_open and not one.basis.is_prediction and (refusals := find(identity)):
                found[identity] = refusals
        return self._states.refuse(found)

    def _of_class(self, identity: Identity) -> list[Refusal]:
        before, after = self._blueprint(self._states.before, identity), self._blueprint(self._states.after, identity)
        return list(by_class.of_class(before, after, self._users(identity)))

    def _users(self, identity: Identity) -> Iterator[tuple[Identity, Object]]:
        states = self._states
        for user in cluster_class.clusters_reached(states.knowledge.context, identity):
            cluster = states.before(user) if self._waits_for_its_class(user) else states.after(user)
            if cluster and cluster_class.class_identity(cluster) == identity:
                yield user, states.in_version(cluster, objects.TOPOLOGY_VERSION)

    def _waits_for_its_class(self, identity: Identity) -> bool:
        """Whether only the new class admits a Cluster's change. That class must then first admit the old Cluster."""
        states = self._states
        if not states.is_changed(identity) or not (settled := self.before(identity)):
            return False
        early = self._changed(identity, states.before)
        refusals = by_class.of_cluster(settled, early, states.before(identity)) if early else ()
        return any(refusal.is_certain for refusal in refusals)

    def _of_cluster(self, identity: Identity) -> list[Refusal]:
        before, after = self.before(identity), self.after(identity)
        if not after:
            return []
        if before and (lost := obstacles.lost_class(before, after, self._states)):
            return [lost]
        is_unready = obstacles.is_never_reconciled(before.blueprint if before else None, after.blueprint, self._states)
        return list(by_class.of_cluster(before, after, self._states.before(identity), with_variables=not is_unready))

    def _blueprint(self, side: _Lookup, identity: Identity) -> Blueprint | None:
        states = self._states

        def find(template: Identity, version: str) -> Object | None:
            found = side(template)
            return found and states.stored_at(found, version)

        if (side, identity) not in self._blueprints:
            obj = side(identity) if identity.group_kind == CLUSTER_CLASS else None
            status = map_at(states.before(identity), "status")
            made = Blueprint(states.in_version(obj, objects.TOPOLOGY_VERSION), status, find) if obj else None
            self._blueprints[side, identity] = made
        return self._blueprints[side, identity]

    def _converted(self, cluster: Object | None) -> Object | None:
        converted = cluster and self._states.in_version(cluster, objects.TOPOLOGY_VERSION)
        return converted if converted and cluster_class.class_identity(converted) else None

    def _defaulted(self, side: _Lookup, cluster: Object) -> ClusterScope:
        used = cluster_class.class_identity(cluster)
        blueprint = self._blueprint(side, used) if used else None
        return ClusterScope(variables.defaulted(cluster, blueprint.definitions) if blueprint else cluster, blueprint)

    def _under_the_new_class(self, settled: ClusterScope) -> ClusterScope:
        """Most changes to a class leave its variables alone, and then nothing is defaulted anew."""
        old = settled.blueprint
        new = old and self._blueprint(self._states.after, old.identity)
        if old and new and old.definitions.by_name == new.definitions.by_name:
            return ClusterScope(settled.cluster, new)
        return self._defaulted(self._states.after, settled.cluster)

    def before(self, identity: Identity) -> ClusterScope | None:
        if identity not in self._settled:
            cluster = self._converted(self._states.before(identity))
            self._settled[identity] = self._defaulted(self._states.before, cluster) if cluster else None
        return self._settled[identity]

    def after(self, identity: Identity) -> ClusterScope | None:
        if self._states.is_changed(identity):
            return self._changed(identity, self._states.after)
        settled = self.before(identity)
        return settled and self._under_the_new_class(settled)

    def _changed(self, identity: Identity, classes: _Lookup) -> ClusterScope | None:
        """The head's Cluster, under the classes of one side."""
        states, settled = self._states, self.before(identity)
        cluster, base = self._converted(states.after(identity)), self._converted(states.before(identity))
        if cluster and base and settled:
            cluster = variables.keeping_defaults(cluster, base, settled.cluster)
        return self._defaulted(classes, cluster) if cluster else None
