"""Each Cluster that has a class, as its topology controller sees it before a sync and after it."""

from typing import NamedTuple

from ..clusterapi import cluster_class
from ..model.objects import CLUSTER, CLUSTER_CLASS, Identity
from ..model.values import Object, map_at
from ..topology import sections, variables
from ..topology.blueprint import Blueprint
from .worlds import Side, Worlds


class Topology(NamedTuple):
    cluster: Object
    """At v1beta2, with its variables defaulted."""
    blueprint: Blueprint | None
    """None if its class is not among the inputs."""


class Topologies:
    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds
        self._blueprints: dict[tuple[Side, Identity], Blueprint | None] = {}
        self._settled: dict[Identity, Topology | None] = {}

    def touched(self) -> list[Identity]:
        """The Clusters that a change reaches, directly or through their class."""
        context, changed = self._worlds.knowledge.context, self._worlds.changed
        reached = {cluster for identity in changed for cluster in cluster_class.clusters_reached(context, identity)}
        return sorted(reached.union(identity for identity in changed if identity.group_kind == CLUSTER))

    def forget_what_follows(self) -> None:
        """To be called when a change has been turned down."""
        self._blueprints = {key: one for key, one in self._blueprints.items() if key[0] == self._worlds.before}

    def class_before(self, identity: Identity) -> Blueprint | None:
        return self._blueprint(self._worlds.before, identity)

    def class_after(self, identity: Identity) -> Blueprint | None:
        return self._blueprint(self._worlds.after, identity)

    def _blueprint(self, side: Side, identity: Identity) -> Blueprint | None:
        worlds = self._worlds

        def find(template: Identity, version: str) -> Object | None:
            found = side(template)
            return found and worlds.in_version(found, version)

        if (side, identity) not in self._blueprints:
            obj = side(identity) if identity.group_kind == CLUSTER_CLASS else None
            status = map_at(worlds.before(identity), "status")
            made = Blueprint(worlds.in_version(obj, sections.VERSION), status, find) if obj else None
            self._blueprints[side, identity] = made
        return self._blueprints[side, identity]

    def _converted(self, cluster: Object | None) -> Object | None:
        converted = cluster and self._worlds.in_version(cluster, sections.VERSION)
        return converted if converted and cluster_class.class_identity(converted) else None

    def _defaulted(self, side: Side, cluster: Object) -> Topology:
        used = cluster_class.class_identity(cluster)
        blueprint = self._blueprint(side, used) if used else None
        return Topology(variables.defaulted(cluster, blueprint.definitions) if blueprint else cluster, blueprint)

    def before(self, identity: Identity) -> Topology | None:
        if identity not in self._settled:
            cluster = self._converted(self._worlds.before(identity))
            self._settled[identity] = self._defaulted(self._worlds.before, cluster) if cluster else None
        return self._settled[identity]

    def after(self, identity: Identity) -> Topology | None:
        worlds, settled = self._worlds, self.before(identity)
        if not worlds.is_changed(identity):
            return settled and self._defaulted(worlds.after, settled.cluster)
        cluster, base = self._converted(worlds.after(identity)), self._converted(worlds.before(identity))
        if cluster and base and settled:
            cluster = variables.keeping_defaults(cluster, base, settled.cluster)
        return self._defaulted(worlds.after, cluster) if cluster else None
