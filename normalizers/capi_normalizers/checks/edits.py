"""Edits in Git that the API server or a webhook will refuse."""

from collections.abc import Iterator

from .. import objects, paths, schema, topology
from ..findings import IN_SYNC, MISSING, Result
from ..schema import Node
from ..values import Json, Location, map_at
from .inputs import FINDING, UNCHECKED, Inputs, Remark, facts, kinds, release


def check(inputs: Inputs) -> Iterator[Remark]:
    versions = {
        kind: paths.parse(path) for text, path in facts()["control_plane_versions"].items() for kind in kinds([text])
    }
    for result in inputs.report.objects:
        if result.status == IN_SYNC or not result.desired:
            continue
        yield from _unquoted(result, inputs)
        refused = [finding for finding in result.drift if finding.effect.name == "immutable"]
        if refused and (rule := refused[0].effect.rule):
            cause = f"{', '.join(paths.show(finding.path) for finding in refused)} differs, and is immutable"
            yield Remark(FINDING, "immutable-edit", result.identity, cause, rule.reason)
        if result.identity.group_kind in versions:
            yield from _skipped_minor(result, versions[result.identity.group_kind], inputs)
    if absent := inputs.report.with_status(MISSING):
        cause = f"the live side lacks {absent} of the objects; if they do exist, edits to them were not checked"
        yield Remark(UNCHECKED, "immutable-edit", None, cause, "include their live objects")


def _unquoted(result: Result, inputs: Inputs) -> Iterator[Remark]:
    assert result.desired
    kind, version = result.identity.group_kind, objects.version(result.desired)
    roots = (inputs.knowledge.schemas.root(kind, version), schema.bundled(kind, version) or schema.UNKNOWN)
    for location in dict.fromkeys(found for root in roots for found in _not_strings(result.desired, root, ())):
        cause = f"{paths.show(location)} takes a string, and YAML reads it as a number or a boolean (1.30 is 1.3)"
        yield Remark(FINDING, "unquoted-string", result.identity, cause, "quote the value in Git")


def _not_strings(value: Json, node: Node, location: Location) -> Iterator[Location]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _not_strings(inner, node.field(name), (*location, name))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _not_strings(inner, node.item(), (*location, index))
    elif isinstance(value, int | float) and node.type == "string":
        yield location


def _skipped_minor(result: Result, path: paths.Path, inputs: Inputs) -> Iterator[Remark]:
    for finding in (finding for finding in result.drift if finding.path == path):
        target, current = release(finding.desired), release(finding.live)
        if not target or not current or (target.major, target.minor) <= (current.major, current.minor + 1):
            continue
        # From v1.12 a class may plan the steps in between.
        plan = topology.class_of(inputs.knowledge.context, result.desired or {})
        if map_at(plan, "spec").keys() & {"kubernetesVersions", "upgrade"}:
            continue
        step = current.bump_minor()
        cause = f"the upgrade from {finding.live} to {finding.desired} skips a minor version, which is refused"
        yield Remark(
            FINDING, "minor-version-skipped", result.identity, cause, f"upgrade to v{step.major}.{step.minor} first"
        )
