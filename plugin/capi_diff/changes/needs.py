"""The untouched sources that a forecast needs: the class of a changed Cluster, or the Clusters of a changed class.

Such a source has not been rendered, so it is chosen by the words in its files.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Identity
from capi_normalizers.clusterapi import cluster_class, references
from capi_normalizers.model import objects
from capi_normalizers.model.objects import CLUSTER, CLUSTER_CLASS, CRD
from capi_normalizers.model.values import Object, same, text_at

from ..gitops.rendering import Rendering, kind_pattern, word_pattern
from . import wrappers
from .pairing import Source

CLUSTER_API = re.compile(rb"cluster\.x-k8s\.io/[v{$%]")
_IN_CLUSTER_API = re.compile(rb"group\W++[\w.]{0,253}cluster\.x-k8s\.io")
_OPERATOR = re.compile(rb"operator\.cluster\.x-k8s\.io/v")
_Name = tuple[str, str]
"""A kind and a name. A source that has not been placed in its cluster yet may lack the rest."""


class Need(NamedTuple):
    sources: list[Source]
    what: str = ""
    """What they may hold, if the forecast is short without it."""


class _Changed(NamedTuple):
    source: Source
    before: Object | None
    after: Object | None

    @property
    def obj(self) -> Object:
        return self.after or self.before or {}

    @property
    def identity(self) -> Identity:
        return objects.identify(self.obj)


def by_identity(side: Rendering | None) -> dict[Identity, Object]:
    return {objects.identify(obj): obj for obj in (side.objects if side else ())}


def targets_of(obj: Object) -> list[Identity]:
    """The objects without which a change to this one cannot be forecast."""
    identity = objects.identify(obj)
    if not objects.is_cluster_api(identity.group):
        return []
    targets = [reference.target for reference in references.of(obj)]
    if used := cluster_class.class_identity(obj):
        targets.append(used)
    if cluster := text_at(obj, "spec", "clusterName"):
        targets.append(Identity(*CLUSTER, identity.namespace, cluster))
    return targets


def mentions(source: Source, *patterns: re.Pattern[bytes], but_for: frozenset[str] = frozenset()) -> bool:
    return any(all(side.mentions(pattern, but_for) for pattern in patterns) for side in source.sides)


class Needs:
    """`lost` holds the objects that are deleted, even if the head has them too."""

    def __init__(
        self, sources: Sequence[Source], are_hosts_followed: bool, lost: Sequence[tuple[Source, Object]]
    ) -> None:
        self._lost = [_Changed(source, obj, None) for source, obj in lost if source.head]
        compared = [source for source in sources if source.is_compared and not source.passed_over]
        self._rendered = [source for source in compared if source.is_rendered]
        self._others = [source for source in compared if not source.is_rendered and not source.is_touched]
        self._are_hosts_followed = are_hosts_followed

    def __iter__(self) -> Iterator[Need]:
        """A later need may fall away once an earlier one is met."""
        if not self._others:
            return
        changed = [one for source in self._rendered if source.is_touched for one in _changes_in(source)]
        yield from self._users_of_values(changed)
        changed += self._lost
        ours = [one for one in changed if objects.is_cluster_api(one.identity.group)]
        yield from self._definitions(changed)
        yield from self._dependents(changed)
        if ours:
            known = [(source, obj) for source in self._rendered for side in source.sides for obj in side.objects]
            yield from self._of_providers(ours)
            adopted = _files_of([one for one in ours if not one.before and one.source.is_hosted])
            yield Need(
                [source for source in self._others if not source.is_hosted and not adopted.isdisjoint(source.paths)]
            )
            yield from self._by_name(ours)
            yield from self._users_of_what_is_shared(ours, [obj for _, obj in known])
            yield from self._targets(ours, known)

    def _mentioning(self, *patterns: re.Pattern[bytes], but_for: frozenset[str] = frozenset()) -> list[Source]:
        return [source for source in self._others if mentions(source, *patterns, but_for=but_for)]

    def _that_may_hold_clusters(self) -> list[Source]:
        return [s for s in self._others if mentions(s, CLUSTER_API) or any(side.is_remote for side in s.sides)]

    def _users_of_values(self, changed: Sequence[_Changed]) -> Iterator[Need]:
        if names := {one.identity.name for one in changed if one.identity.group_kind in wrappers.HOLDERS_OF_VALUES}:
            users = self._mentioning(wrappers.mention(self._are_hosts_followed), word_pattern(*names))
            yield Need(users, "an object that takes values from a changed ConfigMap or Secret")

    def _definitions(self, changed: Sequence[_Changed]) -> Iterator[Need]:
        if custom := {one.identity.kind for one in changed if objects.is_cluster_api(one.identity.group)}:
            yield Need(self._mentioning(kind_pattern(CRD[1]), _IN_CLUSTER_API, kind_pattern(*custom)))

    def _dependents(self, changed: Sequence[_Changed]) -> Iterator[Need]:
        """A host may delete what it no longer delivers, even if another one takes it over."""
        for identity in (one.identity for one in changed if not one.after):
            if identity.group_kind == ("", "Namespace") or (
                identity.group_kind == CRD and "cluster.x-k8s.io" in identity.name
            ):
                yield Need(self._that_may_hold_clusters(), f"clusters that go with {identity}")

    def _of_providers(self, ours: Sequence[_Changed]) -> Iterator[Need]:
        """A rule may hold for some releases only, and a new release concerns every object that uses its API."""
        yield Need(self._mentioning(_OPERATOR))
        for one in (one for one in ours if one.identity.group == objects.OPERATOR_GROUP):
            if text_at(one.before, "spec", "version") != text_at(one.after, "spec", "version"):
                yield Need(self._that_may_hold_clusters(), f"objects that {one.identity} serves")

    def _by_name(self, ours: Sequence[_Changed]) -> Iterator[Need]:
        names = {one.identity.name for one in ours} | {text_at(one.obj, "spec", "clusterName") for one in ours}
        named = self._mentioning(word_pattern(*names - {""}), but_for=_files_of(ours))
        yield Need([source for source in named if mentions(source, CLUSTER_API)], "objects that name a changed one")

    def _users_of_what_is_shared(self, ours: Sequence[_Changed], known: Sequence[Object]) -> Iterator[Need]:
        used = {
            _name(target) for obj in known if objects.group_kind(obj) != CLUSTER_CLASS for target in targets_of(obj)
        }
        of_classes = {
            _name(target) for obj in known if objects.group_kind(obj) == CLUSTER_CLASS for target in targets_of(obj)
        }
        for identity in (one.identity for one in ours if one.before):
            name = _name(identity)
            is_shared_template = identity.kind.endswith("Template") and (name in of_classes or name not in used)
            if is_shared_template or identity.group_kind == CLUSTER_CLASS:
                yield Need(self._that_may_hold_clusters(), f"clusters that are made from {identity}")
                return

    def _targets(self, ours: Sequence[_Changed], known: Sequence[tuple[Source, Object]]) -> Iterator[Need]:
        holders: dict[_Name, list[tuple[Source, Object]]] = {}
        for source, obj in known:
            holders.setdefault(_name(objects.identify(obj)), []).append((source, obj))
        waiting = [(one.source, obj) for one in ours for obj in (one.before, one.after) if obj]
        seen, elsewhere = {id(obj) for _, obj in waiting}, set[_Name]()
        while waiting:
            source, obj = waiting.pop()
            for name in map(_name, targets_of(obj)):
                found = holders.get(name, [])
                if all(holder is not source for holder, _ in found):
                    elsewhere.add(name)
                waiting += [(holder, target) for holder, target in found if id(target) not in seen]
                seen.update(id(target) for _, target in found)
        for kind in sorted({kind for kind, _ in elsewhere}):
            names = [name for own, name in elsewhere if own == kind]
            yield Need(self._mentioning(kind_pattern(kind), word_pattern(*names), but_for=_files_of(ours)))
        for kind, missing in dict(sorted(elsewhere - holders.keys())).items():
            yield Need(self._mentioning(CLUSTER_API, _own_kind(kind)), f"the {kind} {missing}")
            if kind == CLUSTER_CLASS[1]:
                yield Need(self._that_may_hold_clusters(), f"the {kind} {missing}")


def _files_of(changed: Sequence[_Changed]) -> frozenset[str]:
    """A file that a touched source reads too, such as a shared chart, says nothing about who holds what."""
    return frozenset(path for source in {one.source for one in changed} for side in source.sides for path in side.paths)


def _own_kind(kind: str) -> re.Pattern[bytes]:
    """An object's own kind, and not that in a reference: it starts a line, or is quoted as in JSON."""
    return re.compile(rf"""(?m)(?:^kind:\s*["']?|kind"?:\s*"){re.escape(kind)}\b""".encode())


def _name(identity: Identity) -> _Name:
    return identity.kind, identity.name


def _changes_in(source: Source) -> Iterator[_Changed]:
    before, after = by_identity(source.base), by_identity(source.head)
    for identity in before.keys() | after.keys():
        old, new = before.get(identity), after.get(identity)
        if not old or not new or not same(old, new):
            yield _Changed(source, old, new)
