"""How many machines a group has, and how many it gets."""

from ..drift.impacts import Change
from ..machines import Size
from ..model import objects
from ..model.objects import AUTOSCALER_BOUNDS, MACHINE_DEPLOYMENT, MACHINE_POOL, Context, Identity
from ..model.values import Object, dig, text_at
from ..rules.rule import EffectName

_EXTERNAL_AUTOSCALER = f"{objects.CORE_GROUP}/replicas-managed-by"
_NAME_LABELS = {
    MACHINE_DEPLOYMENT: f"topology.{objects.CORE_GROUP}/deployment-name",
    MACHINE_POOL: f"topology.{objects.CORE_GROUP}/pool-name",
}


def stated(obj: Object) -> int | None:
    replicas = dig(obj, "spec", "replicas")
    return max(replicas, 0) if type(replicas) is int else None


def _bounds(obj: Object) -> tuple[int, int] | None:
    """Nothing refuses a minimum above the maximum."""
    low, high = (text_at(objects.annotations(obj), name) for name in AUTOSCALER_BOUNDS)
    if all(bound.isdecimal() and len(bound) < 10 for bound in (low, high)):
        return int(low), int(high)
    return None


def defaulted(obj: Object, before: int | None = None) -> int:
    """This restates calculateMachineDeploymentReplicas in cluster-api core/webhooks/admission/machinedeployment.go."""
    if (replicas := stated(obj)) is not None:
        return replicas
    if not (bounds := _bounds(obj)):
        return 1
    least, most = bounds
    return least if before is None or before < least else min(before, most)


def of_manifest(obj: Object) -> Size | None:
    """What Git alone shows. None where a cloud's own autoscaler decides."""
    if bounds := _bounds(obj):
        return Size(min(bounds), max(bounds))
    if objects.annotations(obj).get(_EXTERNAL_AUTOSCALER, "false") != "false":
        return None
    return Size.exactly(defaulted(obj))


def of_live(obj: Object) -> Size | None:
    replicas = stated(obj)
    return of_manifest(obj) if replicas is None else Size.exactly(replicas)


def after_sync(before: Object, after: Object, present: Size | None) -> Size | None:
    """A count that Git changes is written. Otherwise an autoscaler's count stays, within its new bounds."""
    replicas = stated(after)
    if replicas == stated(before):
        return present
    if replicas is not None:
        return Size.exactly(replicas)
    if not present:
        return of_manifest(after)
    return Size(*sorted((defaulted(after, present.least), defaulted(after, present.most))))


def made_by_topologies(context: Context) -> dict[tuple[Identity, str, str], Size]:
    """The live size of each group that a topology made, by its Cluster, its kind and its name in the topology."""
    found = {}
    for kind, label in _NAME_LABELS.items():
        for identity, obj in context.live.all(kind).items():
            cluster = Identity(*objects.CLUSTER, identity.namespace, text_at(obj, "spec", "clusterName"))
            if (name := text_at(objects.labels(obj), label)) and (replicas := stated(obj)) is not None:
                found[cluster, identity.kind, name] = Size.exactly(replicas)
    return found


def is_idle_scaling(change: Change, before: Object, after: Object) -> bool:
    """Git may start or cease to state a size, and the size stay."""
    if change.finding.path != ("spec", "replicas") or change.impact.name is not EffectName.SCALE:
        return False
    if stated(before) is None and of_manifest(before) != Size.exactly(defaulted(before)):
        return False  # The autoscaler may have any other count.
    return defaulted(after, defaulted(before)) == defaulted(before)
