"""What each ClusterClass makes of its Clusters, for a reader."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..drift import compare
from ..knowledge import Knowledge
from ..model.errors import Stall, Unknowable
from ..model.objects import CLUSTER, Identity
from ..model.values import Object
from ..topology import desired_state
from ..topology.blueprint import ClusterScope
from .generated import Generator
from .scopes import Scopes
from .states import States


class Topology(NamedTuple):
    cluster: Identity
    objects: list[Object]
    """The Cluster with its variables defaulted, and all that the topology controller makes of it."""
    fault: str = ""
    """Why they cannot be worked out."""


def of(manifests: Sequence[Object], knowledge: Knowledge, namespace: str | None) -> Iterator[Topology]:
    states = States(compare.with_base(knowledge, manifests, (), namespace))
    scopes, generator = Scopes(states), Generator(states)
    for identity in sorted(states.changed):
        if identity.group_kind == CLUSTER and (scope := scopes.after(identity)):
            try:
                yield Topology(identity, [scope.cluster, *_made_of(scope, generator)])
            except (Stall, Unknowable) as fault:
                yield Topology(identity, [], str(fault))


def _made_of(scope: ClusterScope, generator: Generator) -> Iterator[Object]:
    if not scope.blueprint:
        raise Unknowable("its class is not among the inputs")
    if scope.blueprint.external_patches:
        raise Unknowable("its class has an external patch, which only the cluster can run")
    shared = desired_state.shared_variables(scope.cluster)
    for group in desired_state.groups_of(*scope).values():
        if group.worker_class and not group.defaults:
            raise Stall(f"its class has no worker class {group.worker_class}")
        seen = desired_state.variables_of(group, shared)
        for template in group.templates.values():
            if failures := generator.patch(template, seen).result.failures:
                raise Stall(failures[0])
        yield from generator.objects_of(group, seen).values()
