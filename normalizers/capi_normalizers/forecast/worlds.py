"""The cluster's objects before a sync and after it."""

from collections.abc import Callable

from ..drift import findings, json_patch
from ..drift.compare import Compared, Comparison
from ..drift.judgement import judge
from ..model import objects
from ..model.objects import Identity
from ..model.values import Object, map_at
from ..pairing import moved_fields
from ..pairing.objects import Basis
from ..results import Finding, Status
from ..rules.rule import RuleType

Side = Callable[[Identity], Object | None]


class Worlds:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.knowledge = comparison, comparison.knowledge
        self.changed = {identity: one for identity, one in sorted(comparison.compared.items()) if _changes(one)}
        self.turned_down: set[Identity] = set()
        """The changes that do not happen."""
        self._synced: dict[Identity, Object | None] = {}

    def before(self, identity: Identity) -> Object | None:
        return self.knowledge.context.live.get(identity)

    def after(self, identity: Identity) -> Object | None:
        return self.asked_for(identity) if self.is_changed(identity) else self.before(identity)

    def is_changed(self, identity: Identity) -> bool:
        return identity in self.changed and identity not in self.turned_down

    def asked_for(self, identity: Identity) -> Object | None:
        """What a changed object would be if its change were admitted: Git's part of it, beside what others wrote."""
        one = self.changed[identity]
        is_all_gits = one.basis is Basis.REVISION and not any(map(_is_excused, one.result.explained))
        if not one.desired or not one.stored or is_all_gits or one.result.overwrites:
            return one.desired
        if identity not in self._synced:
            body = json_patch.mended(self.comparison.judgement(identity), as_stored=False)
            self._synced[identity] = blank(one.desired) | body
            body["metadata"] |= {"name": identity.name, "namespace": identity.namespace}
        return self._synced[identity]

    def in_version(self, obj: Object, version: str) -> Object:
        """The object at another API version, or itself if no rule converts it."""
        kind, have = objects.group_kind(obj), objects.version(obj)
        if have == version:
            return obj
        moves = moved_fields.version_moves(obj, kind, have, version, self.knowledge.catalog.moves(kind))
        return obj if moves is None else moved_fields.convert(obj, moves) | {"apiVersion": f"{kind[0]}/{version}"}

    def differences(self, before: Object | None, after: Object, any_order_counts: bool = False) -> list[Finding]:
        """How one manifest differs in meaning from another, with the effect of each difference."""
        judged = judge(after, before or blank(after), self.knowledge, Basis.REVISION)
        reordered = [verdict for verdict in judged.explained if verdict.is_order and any_order_counts]
        return [findings.drift(verdict) for verdict in (*judged.drift, *reordered)]


def _changes(one: Compared) -> bool:
    """Between revisions even an explained edit may count, such as dropping a variable whose default has changed."""
    result = one.result
    is_edited = one.basis is Basis.REVISION and bool(result.explained)
    return result.status is not Status.IN_SYNC or is_edited or bool(result.overwrites)


def _is_excused(finding: Finding) -> bool:
    return bool(finding.rule and finding.rule.type is RuleType.EXCUSE)


def blank(obj: Object) -> Object:
    """Nothing but the object's identity."""
    names = {name: value for name, value in map_at(obj, "metadata").items() if name in ("name", "namespace")}
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": names}
