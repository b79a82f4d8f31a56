"""The formats in JSON: the report, patches and a snapshot. Keys may be added, and none changes."""

import json
from collections.abc import Iterable

from capi_normalizers import ABSENT, Finding, Group, Identity, Report, Result, Size, format_path
from capi_normalizers.model import objects, paths
from capi_normalizers.model.values import Json, Object
from capi_normalizers.results import Deletion
from capi_normalizers.traces import TemplateChange

from ..system.workflow_commands import out_of_json
from . import counts, wording
from .redact import ObjectPatch

VERSION = 1


def dumps(value: Json) -> str:
    """ASCII only, so that no character of the input can act on a terminal."""
    return out_of_json(json.dumps(value, indent=2).replace("\x7f", "\\u007f")) + "\n"


def named(identity: Identity, api_version: str) -> Object:
    return {"apiVersion": api_version, "kind": identity.kind, "namespace": identity.namespace, "name": identity.name}


def render(report: Report, explain: bool) -> str:
    summary: Object = {"objects": len(report.objects) + report.identical}
    summary |= {status: report.with_status(status) for status in wording.OUT_OF_SYNC}
    summary |= {"skipped": len(report.skipped), "explained": wording.explained_count(report)}
    if report.groups:
        summary["machines"] = {name: _total(total) for name, total in counts.of(report.groups)._asdict().items()}
    head = {"version": VERSION, "summary": summary | {"effects": dict(wording.effect_counts(report.objects))}}
    skipped = [named(left.identity, left.api_version) | {"reason": left.reason} for left in report.skipped]
    lists = {"objects": [_object(result, explain) for result in report.objects], "skipped": skipped}
    lists["groups"] = list(map(_group, report.groups))
    lists["refused"] = [
        one.identity._asdict() | {"reason": one.reason, "rules": one.rules, "waived": one.waived}
        for one in report.refused
    ]
    lists["stalled"] = [one._asdict() | {"waiting": list(map(_group, one.waiting))} for one in report.stalled]
    if report.deletions:
        lists["deletions"] = list(map(_deletion, report.deletions))
    if report.doubts:
        lists["doubts"] = [
            {"what": what, "reason": why, "couldBe": sorted(could_be)} for what, why, could_be in report.doubts
        ]
    if report.is_plan:
        lists["ledger"] = [one._asdict() for one in report.ledger]
    if report.waivers:
        lists["waivers"] = [one._asdict() for one in report.waivers]
    if report.unseen:
        lists["unseen"] = [one._asdict() for one in report.unseen]
    if report.unchecked:
        lists["unchecked"] = [one._asdict() for one in report.unchecked]
    if report.breaches:
        lists["breaches"] = [{"reason": words} for words in report.breaches]
    return dumps(head | lists | {"warnings": list(report.warnings)})


def _size(size: Size | None) -> Object | None:
    return size and size._asdict()


def _total(total: counts.Total) -> Object:
    return total.size._asdict() | {"uncountedGroups": total.uncounted}


def _group(group: Group) -> Object:
    entry = group._asdict() | {"before": _size(group.before), "after": _size(group.after), "also": sorted(group.also)}
    could_be = entry.pop("could_be")
    del entry["trace"]
    if changes := group.trace.template_changes:
        entry["templateChanges"] = [{"kind": one.kind} | _sides(one) for one in changes]
    return entry | {"couldBe": sorted(could_be)} if could_be else entry


def _deletion(one: Deletion) -> Object:
    told = {"cause": one.cause, "safeWay": one.safe_way, "certain": one.is_certain}
    return told | {
        "clusters": one.clusters,
        "machines": one.machines,
        "objects": [obj._asdict() for obj in one.objects],
    }


def _object(result: Result, explain: bool) -> Object:
    entry = named(result.identity, result.api_version) | {"status": result.status}
    if result.cluster:
        entry["cluster"] = result.cluster
    if result.source:
        entry["source"] = result.source
    if result.places:
        entry["places"] = [place._asdict() for place in result.places]
    if result.effects:
        entry["effects"] = sorted(result.effects)
    if result.reaches:
        entry["reaches"] = [f"{cluster.namespace}/{cluster.name}" for cluster in result.reaches]
    if result.notices:
        entry["notices"] = list(result.notices)
    if result.overwrites:
        entry["overwrites"] = [_finding(one, explain) | {"effect": one.effect.name} for one in result.overwrites]
    drift, explained = ([_finding(one, explain) for one in found] for found in (result.drift, result.explained))
    return entry | {"drift": drift, "explained": explained}


def _sides(change: Finding | TemplateChange) -> Object:
    sides = {"desired": change.desired, "live": change.live}
    entry = {"path": format_path(change.path)} | {name: side for name, side in sides.items() if side is not ABSENT}
    return entry | {"order": True} if change.is_order else entry


def _finding(finding: Finding, explain: bool) -> Object:
    entry = _sides(finding)
    if finding.places:
        entry["places"] = [place._asdict() for place in finding.places]
    if finding.red_under:
        entry["redUnder"] = finding.red_under
    if rule := finding.rule:
        return entry | {"rule": rule.id} | ({"reason": rule.reason, "source": rule.source} if explain else {})
    name, rule, replicas, could_be, _ = finding.effect
    optional: Object = {"effectRule": rule and rule.id, "advice": rule and rule.reason, "replicas": replicas}
    optional |= {
        key: value or None for key, value in (("manager", finding.cause.manager), ("time", finding.cause.time))
    }
    optional |= {"hint": finding.hint or None, "couldBe": sorted(could_be) or None}
    return entry | {"effect": name, "cause": finding.cause.name} | {k: v for k, v in optional.items() if v is not None}


def patches(found: list[ObjectPatch]) -> tuple[str, list[str]]:
    """The patches, and notes on what they leave out."""
    notes = [
        f"the patch for {patch.identity.kind} {patch.identity.name} is withheld, since it would hold a secret; "
        "apply its manifest instead"
        for patch in found
        if patch.withheld
    ]
    return dumps(list(map(_patch, found))), notes


def _patch(patch: ObjectPatch) -> Object:
    entry = named(patch.identity, patch.api_version) | {"status": patch.status}
    entry["patch"] = [operation.as_json() for operation in patch.operations]
    return entry | {"withheld": list(map(paths.pointer, patch.withheld))} if patch.withheld else entry


def snapshot(live: Iterable[Object]) -> str:
    """A JSON List with one object a line, in order of identity, so that two snapshots diff well."""
    items = (json.dumps(obj, sort_keys=True) for obj in sorted(live, key=objects.identify))
    return '{"apiVersion": "v1", "kind": "List", "items": [\n' + out_of_json(",\n".join(items)) + "\n]}\n"
