"""API versions that are not served, and CRDs that Cluster API cannot use."""

from collections.abc import Iterator

from ..clusterapi import references
from ..clusterapi.providers import controllers, image_release
from ..model import objects, paths
from ..model.objects import CORE_GROUP, CRD, GroupKind, Identity
from ..model.values import Object
from ..rules.parser import parse_kinds
from ..schemas.from_openapi import crd_kind, served_versions
from .inputs import Inputs, facts
from .remark import Level, Remark


def _has_v1beta2(inputs: Inputs, crds: dict[GroupKind, Object]) -> bool | None:
    """Whether core Cluster API is v1.11 or later, or None if nothing says."""
    core = controllers(inputs.knowledge.context.live).get("cluster-api")
    if core and (version := image_release(core)):
        return bool(version >= "1.11.0")
    if core_crds := [crd for kind, crd in crds.items() if kind[0] == CORE_GROUP]:
        return any("v1beta2" in served_versions(crd) for crd in core_crds)
    stored = (one.stored for one in inputs.compared if one.stored and one.identity.group == CORE_GROUP)
    return any(objects.version(obj) == "v1beta2" for obj in stored) or None


def _unserved(identity: Identity, obj: Object, crd: Object | None, inputs: Inputs) -> Iterator[Remark]:
    """A CRD decides if there is one, since Git may bring it along. Otherwise the cluster's own word does."""
    version, key = objects.version(obj), (identity.group_kind, obj["apiVersion"])
    if crd:
        served = served_versions(crd)
    elif inputs.unserved and key in inputs.unserved:
        served = [other.rpartition("/")[2]] if (other := inputs.unserved[key]) else []
    else:
        return
    if not served:
        cause, fix = f"{identity.kind} is not installed in the cluster", "install its provider or its CRD first"
        yield Remark(Level.FINDING, "kind-not-installed", identity, cause, fix)
    elif version not in served:
        cause = f"the cluster does not serve {identity.kind} at {version}"
        yield Remark(Level.FINDING, "version-not-served", identity, cause, f"convert it to {' or '.join(served)}")


def check(inputs: Inputs) -> Iterator[Remark]:
    crds = {crd_kind(crd): crd for crd in inputs.knowledge.schemas.definitions()}
    crds |= {crd_kind(crd): crd for crd in inputs.knowledge.context.desired.all(CRD).values()}
    if inputs.findings_only and not crds and not inputs.unserved:
        return  # Nothing then says what is served.
    is_new = _has_v1beta2(inputs, crds)
    referred: set[GroupKind] = set()
    for identity, obj in inputs.manifests:
        yield from _unserved(identity, obj, crds.get(identity.group_kind), inputs)
        for location, target, version in references.of(obj):
            referred.add(target.group_kind)
            crd = crds.get(target.group_kind)
            if crd and version and version not in served_versions(crd):
                cause = f"{paths.show(location)} names {target.kind} at {version}, which the cluster does not serve"
                served = " or ".join(served_versions(crd))
                fix = f"write {served} in the reference, or the cluster will never hold what Git says"
                yield Remark(Level.FINDING, "reference-version-not-served", identity, cause, fix)

    providers = sorted(kind for kind in referred if kind[0] not in ("", CORE_GROUP))
    contracts = [f"{CORE_GROUP}/v1beta1", *([] if is_new is False else [f"{CORE_GROUP}/v1beta2"])]
    for crd in (crds[kind] for kind in providers if kind in crds):
        if not any(objects.labels(crd).get(label) for label in contracts):
            identity = objects.identify(crd)
            cause = f"{identity.name} has no label {' or '.join(contracts)}, so no reference to it can be followed"
            fix = (
                "install the provider from its release manifest, which labels each CRD with the versions "
                "that meet a contract"
            )
            yield Remark(Level.FINDING, "contract-label-missing", identity, cause, fix)
    if unknown := [kind[1] for kind in providers if kind not in crds]:
        cause = f"references to {', '.join(unknown)} were not checked, since the input lacks their CRDs"
        yield Remark(Level.UNCHECKED, "reference-version-not-served", None, cause, inputs.how_to_supply("those CRDs"))

    ending = parse_kinds(facts()["ending_v1beta1"])
    old = [i for i, obj in inputs.manifests if i.group_kind in ending and objects.version(obj) == "v1beta1"]
    if old and is_new:
        cause = f"{len(old)} of the objects are at v1beta1, which Cluster API will stop serving in v1.16"
        yield Remark(Level.NOTICE, "v1beta1-ending", old[0], cause, "run capi-diff migrate before that upgrade")
