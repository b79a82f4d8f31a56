"""The cluster's objects before a sync and after it."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from .. import versions
from ..clusterapi import cluster_class, references
from ..drift import impacts, json_patch, judgement
from ..drift.compare import Compared, Comparison
from ..drift.impacts import Change
from ..drift.judgement import judge
from ..engine.verdicts import Verdict
from ..model import objects
from ..model.objects import CLUSTER, CLUSTER_CLASS, Identity
from ..model.values import Object, is_zero, map_at
from ..ownership import gitops_markers
from ..pairing import moved_fields
from ..pairing.objects import Basis
from ..refusals import Refusal
from ..rules import rule as engine_rules
from ..rules.rule import EffectName, Rule, RuleType
from . import sizes

if TYPE_CHECKING:
    from ..refusals.by_schema import Validation


class States:
    def __init__(self, comparison: Comparison, forced: Collection[Identity] = ()) -> None:
        self._comparison, self._forced, self.knowledge = comparison, forced, comparison.knowledge
        self.changed = {identity: one for identity, one in comparison.compared.items() if one.is_changed}
        self.is_plan = comparison.is_plan
        self.refusals: dict[Identity, list[Refusal]] = {}
        self.unchecked: dict[Identity, list[Refusal]] = {}
        """The checks that could not be made."""
        self.recreated: set[Identity] = set()
        """The refused objects that Flux deletes and creates anew (fluxcd/pkg ssa/manager_apply.go)."""
        self._asked_for: dict[Identity, Object | None] = {}
        self._schemas = self.knowledge.schemas.after_sync(self.knowledge.context)

    @cached_property
    def validation(self) -> "Validation":
        """A dry run has been through the server's own checks, so the external diff seldom loads ours."""
        from ..refusals.by_schema import Validation

        return Validation(self.knowledge._replace(schemas=self._schemas))

    def refuse(self, found: Mapping[Identity, list[Refusal]]) -> bool:
        """Whether any of them is certain."""
        count = len(self.refusals)
        for identity, refusals in found.items():
            for doubt in (refusal for refusal in refusals if not refusal.is_certain):
                self.unchecked.setdefault(identity, []).append(doubt)
            if certain := [refusal for refusal in refusals if refusal.is_certain]:
                self.refusals[identity] = certain
                if self._is_forced(self.changed[identity]):
                    self.recreated.add(identity)
        return len(self.refusals) > count

    def _is_forced(self, one: Compared) -> bool:
        if not one.desired or not one.stored:
            return False
        reputation_of = self.knowledge.catalog.reputation_of
        return one.identity in self._forced or gitops_markers.is_forced(one.desired, one.stored, reputation_of)

    def removal(self, identity: Identity) -> str:
        """Why an object goes."""
        return "its host deletes and recreates it" if identity in self.recreated else "removed"

    def before(self, identity: Identity) -> Object | None:
        return self.knowledge.context.live.get(identity)

    def after(self, identity: Identity) -> Object | None:
        if not self.is_changed(identity):
            return self.before(identity)
        if identity not in self._asked_for:
            self._asked_for[identity] = self._synced(self.changed[identity])
        return self._asked_for[identity]

    def is_changed(self, identity: Identity) -> bool:
        """Whether Git changes the object, and the change goes through."""
        return identity in self.changed and (identity not in self.refusals or identity in self.recreated)

    def _synced(self, one: Compared) -> Object | None:
        """Git's part of an object, beside what others wrote. A prediction that overwrites their part is just that."""
        is_all_gits = one.basis is Basis.REVISION and not any(_is(RuleType.IGNORED, f.rule) for f in one.explained)
        overwrites = one.basis.is_prediction and len(one.changes) > len(one.drift)
        if not one.desired or not one.stored or is_all_gits or overwrites:
            return one.desired
        judged = self._comparison.judgement(one.identity)
        body = json_patch.mended(judged.letting_through(lambda v: _is(RuleType.WAIVER, v.rule)), as_stored=False)
        body["metadata"] |= {"name": one.identity.name, "namespace": one.identity.namespace}
        return _blank(one.desired) | body

    def concerns_a_topology(self, identity: Identity) -> bool:
        is_used = bool(cluster_class.classes_using(self.knowledge.context, identity))
        if identity.group_kind != CLUSTER:
            return is_used or identity.group_kind == CLUSTER_CLASS
        sides = (self.knowledge.context.desired.get(identity), self.before(identity))
        return any(map_at(cluster, "spec", "topology") for cluster in sides)

    def changes_reaching(self, cluster: Identity) -> list[Identity]:
        """Those of a Cluster, its class and the class's templates that Git changes."""
        context, found = self.knowledge.context, [cluster]
        used = cluster_class.class_identity(self.after(cluster) or {})
        if used:
            found += [used, *(reference.target for reference in references.of(context.get(used) or {}))]
        return [identity for identity in found if identity in self.changed]

    def leaves_the_size(self, one: Compared, change: Change) -> bool:
        if change.impact.name is not EffectName.SCALE or not one.stored:
            return False
        return sizes.is_idle_scaling(change, one.stored, self.after(one.identity) or {})

    def in_version(self, obj: Object, version: str) -> Object:
        """The object at another API version, or itself if no rule converts it."""
        kind, have = objects.group_kind(obj), objects.version(obj)
        if have == version:
            return obj
        from ..versions import fields

        if version == versions.NEW and (own := fields.of(kind, have, self.knowledge.catalog)):
            return own.converted(obj) | {"apiVersion": own.api_version}
        moves = moved_fields.version_moves(obj, kind, have, version, self.knowledge.catalog.moves(kind))
        return obj if moves is None else moved_fields.convert(obj, moves) | {"apiVersion": f"{kind[0]}/{version}"}

    def stored_at(self, obj: Object, version: str) -> Object:
        """The object as the API server gives it back, at that version if a rule converts it."""
        from ..schemas import storage

        kind = objects.group_kind(obj)
        if served := self._schemas.served(kind, objects.version(obj)):
            obj = storage.as_stored(obj, served)
        converted = self.in_version(obj, version)
        if converted is not obj and (served := self._schemas.served(kind, version)):
            return storage.as_stored(storage.as_converted(converted, served.root), served)
        return converted

    def changes_between(self, before: Object | None, after: Object, as_stored: bool = False) -> list[Change]:
        """How one manifest differs in meaning from another; or, for two stored objects, in any way that lasts."""
        judged = judge(after, before or _blank(after), self.knowledge._replace(excuses=()), Basis.REVISION)
        lasting = [one for one in judged.explained if self._lasts(one, after)] if as_stored else []
        return [Change(judgement.explained(one), impacts.of(one.cursor)) for one in (*judged.drift, *lasting)]

    def _lasts(self, verdict: Verdict, obj: Object) -> bool:
        """A webhook puts its defaults back, and a trip through Go's types gives a value one spelling."""
        if verdict.is_order:
            return True
        served = self._schemas.served(objects.group_kind(obj), objects.version(obj))
        if _is(RuleType.OMITTED, verdict.rule):
            return not served or is_zero(verdict.cursor.desired) or is_zero(verdict.cursor.live)
        is_respelt = served is None or served.passes_through_go
        has_two_spellings = _is(RuleType.EQUIVALENT, verdict.rule) or verdict.rule is engine_rules.QUANTITY
        return has_two_spellings and not is_respelt


def _is(rule_type: RuleType, rule: Rule | None) -> bool:
    return rule is not None and rule.type is rule_type


def _blank(obj: Object) -> Object:
    """Nothing but the object's identity."""
    names = {name: value for name, value in map_at(obj, "metadata").items() if name in ("name", "namespace")}
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": names}
