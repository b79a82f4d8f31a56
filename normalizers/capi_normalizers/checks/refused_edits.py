"""Edits in Git that the API server or a webhook will refuse."""

from collections.abc import Iterator

from ..clusterapi import cluster_class
from ..drift.compare import Compared
from ..model import objects, paths
from ..model.objects import Identity
from ..model.values import Json, Location, Object, map_at
from ..results import Status
from ..rules.parser import parse_kinds
from ..rules.rule import EffectName
from ..schemas import registry
from ..schemas.registry import Node
from .inputs import Inputs, facts, release
from .remarks import Level, Remark


def check(inputs: Inputs) -> Iterator[Remark]:
    versions = {
        kind: paths.parse(path)
        for text, path in facts()["control_plane_versions"].items()
        for kind in parse_kinds([text])
    }
    for one in inputs.compared:
        result = one.result
        if result.status is Status.IN_SYNC or not one.desired:
            continue
        yield from _unquoted(result.identity, one.desired, inputs)
        refused = [finding for finding in result.drift if finding.effect.name is EffectName.IMMUTABLE]
        if refused and (rule := refused[0].effect.rule):
            cause = f"{', '.join(paths.show(finding.path) for finding in refused)} differs, and is immutable"
            yield Remark(Level.FINDING, "immutable-edit", result.identity, cause, rule.reason)
        if result.identity.group_kind in versions:
            yield from _skipped_minor(one, versions[result.identity.group_kind], inputs)
    absent = sum(one.result.status is Status.MISSING for one in inputs.compared)
    if absent and inputs.unserved is None:
        cause = f"the live side lacks {absent} of the objects; if they do exist, edits to them were not checked"
        yield Remark(Level.UNCHECKED, "immutable-edit", None, cause, inputs.how_to_supply("their live objects"))


def _unquoted(identity: Identity, desired: Object, inputs: Inputs) -> Iterator[Remark]:
    kind, version = identity.group_kind, objects.version(desired)
    roots = (inputs.knowledge.schemas.root(kind, version), registry.bundled(kind, version) or registry.UNKNOWN)
    for location in dict.fromkeys(found for root in roots for found in _not_strings(desired, root, ())):
        cause = f"{paths.show(location)} takes a string, and YAML reads it as a number or a boolean (1.30 is 1.3)"
        yield Remark(Level.FINDING, "unquoted-string", identity, cause, "quote the value in Git")


def _not_strings(value: Json, node: Node, location: Location) -> Iterator[Location]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _not_strings(inner, node.field(name), (*location, name))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _not_strings(inner, node.item(), (*location, index))
    elif isinstance(value, int | float) and node.type == "string":
        yield location


def _skipped_minor(one: Compared, path: paths.Path, inputs: Inputs) -> Iterator[Remark]:
    result = one.result
    for finding in (finding for finding in result.drift if finding.path == path):
        target, current = release(finding.desired), release(finding.live)
        if not target or not current or (target.major, target.minor) <= (current.major, current.minor + 1):
            continue
        # From v1.12 a class may plan the steps in between.
        plan = cluster_class.class_of(inputs.knowledge.context, one.desired or {})
        if map_at(plan, "spec").keys() & {"kubernetesVersions", "upgrade"}:
            continue
        step = current.bump_minor()
        cause = f"the upgrade from {finding.live} to {finding.desired} skips a minor version, which is refused"
        yield Remark(
            Level.FINDING,
            "minor-version-skipped",
            result.identity,
            cause,
            f"upgrade to v{step.major}.{step.minor} first",
        )
