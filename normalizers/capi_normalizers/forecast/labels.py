"""Bringing each finding's effect into line with the forecast, which knows more than a path can tell."""

from collections.abc import Sequence

from ..model.objects import CLUSTER, CLUSTER_CLASS, Identity
from ..model.paths import Path
from ..results import Effect, Finding, Result
from ..rules import rule as engine_rules
from ..rules.rule import REFUSALS, EffectName
from .reasons import Edit, Outlook, overlap
from .refusals import Objection

_RENAMED_IN_V1BETA2 = {"ref": "templateRef", "classNamespace": "classRef"}

Rolled = dict[Identity, dict[Path, dict[tuple[Identity, str], int]]]
"""For each object and edit in it: the groups that it rolls, with their machines."""


def rolled_by(outlooks: Sequence[Outlook]) -> Rolled:
    found: Rolled = {}
    for outlook in outlooks:
        edits: set[Edit] = {one.edit for one in outlook.reasons if one.edit and one.effect is EffectName.ROLLOUT}
        for identity, path in edits:
            found.setdefault(identity, {}).setdefault(path, {})[outlook.cluster, outlook.name] = outlook.machines or 0
    return found


def by_topologies(result: Result, rolled: Rolled, is_certain: bool) -> Result:
    """For a Cluster, a class or its template. `is_certain` says that all that it reaches was computed."""

    def labelled(finding: Finding) -> Finding:
        path, (name, rule, _) = _at_v1beta2(result.identity, finding.path), finding.effect
        edits = rolled.get(result.identity, {}).items()
        groups = {group: count for edit, reached in edits if overlap(edit, path) for group, count in reached.items()}
        if groups and name not in (*REFUSALS, EffectName.DELETE):
            rule = rule if name is EffectName.ROLLOUT else engine_rules.ROLLS
            return finding._replace(effect=Effect(EffectName.ROLLOUT, rule, sum(groups.values())))
        is_a_guess = name is EffectName.ROLLOUT or (
            name is EffectName.UNKNOWN and result.identity.group_kind != CLUSTER
        )
        harmless = Effect(EffectName.IN_PLACE, engine_rules.ROLLS_NOTHING)
        return finding._replace(effect=harmless) if is_a_guess and is_certain else finding

    return result._replace(drift=tuple(map(labelled, result.drift)))


def _at_v1beta2(identity: Identity, path: Path) -> Path:
    if identity.group_kind == CLUSTER and path[2:3] == ("class",):
        return (*path[:2], "classRef")
    if identity.group_kind not in (CLUSTER, CLUSTER_CLASS):
        return path
    return tuple(_RENAMED_IN_V1BETA2.get(str(step), step) for step in path if step != "template")


def as_refused(result: Result, objections: Sequence[Objection], is_recreated: bool) -> Result:
    def labelled(finding: Finding) -> Finding:
        path = _at_v1beta2(result.identity, finding.path)
        objection = next((one for one in objections if one.path and overlap(one.path, path)), None)
        if finding.effect.name in REFUSALS or objection:
            if is_recreated:
                return finding._replace(effect=Effect(EffectName.DELETE, engine_rules.RECREATED))
            if objection and finding.effect.name not in REFUSALS:
                return finding._replace(effect=Effect(EffectName.REFUSED, objection.rule))
        return finding

    return result._replace(drift=tuple(map(labelled, result.drift)), is_refused=not is_recreated)
