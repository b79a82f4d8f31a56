"""Which source of the head each source of the base has become, and whether the change touches it."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Flag, auto

from capi_normalizers.model import objects
from capi_normalizers.model.values import same

from ..gitops.follow import Follower
from ..gitops.host import Host
from ..gitops.rendering import Rendering
from ..gitops.unhosted import Folder, Place, Unhosted

_COMPARED_PLACES = (Place.NAMED, Place.FREE, Place.BENEATH_A_KUSTOMIZATION)


class Scope(Flag):
    """What a plan compares."""

    HOSTED = auto()
    UNHOSTED = auto()


@dataclass(eq=False)
class Source:
    """A side is None where the source does not exist."""

    base: Rendering | None
    head: Rendering | None
    in_head: Callable[[str], str]
    is_compared: bool = True
    """False for a file or a folder that was only searched for hosts."""
    interim: Rendering | None = None
    """What the base's host makes of the head's files, since it may see the commit before its own new settings."""

    @property
    def sides(self) -> list[Rendering]:
        return [side for side in (self.base, self.head) if side]

    @property
    def host(self) -> Host:
        return self.sides[-1].host

    @property
    def is_hosted(self) -> bool:
        return bool(self.host.obj)

    @functools.cached_property
    def delivered_its_own_host(self) -> bool:
        return self.base is not None and self.base.host.identity in map(objects.identify, self.base.delivered)

    @property
    def is_waiting(self) -> bool:
        return any(side.is_waiting for side in self.sides) and not self.error and not self.passed_over

    @property
    def is_rendered(self) -> bool:
        return all(side.is_rendered for side in self.sides) and not self.passed_over

    @property
    def passed_over(self) -> str:
        return self.sides[0].passed_over if all(side.passed_over for side in self.sides) else ""

    @property
    def error(self) -> Exception | None:
        return next((side.error for side in reversed(self.sides) if side.error and not side.passed_over), None)

    @functools.cached_property
    def paths(self) -> set[str]:
        """The files that either side reads, by their absolute paths in the head."""
        return {*(self.head.paths if self.head else ()), *map(self.in_head, self.base.paths if self.base else ())}

    @functools.cached_property
    def reads_other_files(self) -> bool:
        return not self.head or self.differs_in_files(self.head)

    def differs_in_files(self, later: Rendering) -> bool:
        if not self.base:
            return True
        before = {name._replace(path=self.in_head(name.path)): data for name, data in self.base.usage.files.items()}
        return before != later.usage.files

    @functools.cached_property
    def is_told_otherwise(self) -> bool:
        """Whether its host's settings, or the objects that those refer to, have changed."""
        if not self.base or not self.head:
            return True
        return not same(_settings_of(self.base), _settings_of(self.head))

    @functools.cached_property
    def is_touched(self) -> bool:
        """An untouched source gives the same objects on both sides, or the same failure."""
        states = {(side.jobs == [] and side.error is not None, side.passed_over) for side in self.sides}
        return self.reads_other_files or self.is_told_otherwise or len(states) > 1


def _settings_of(side: Rendering) -> list[object]:
    referred = [obj and {key: obj[key] for key in obj if key != "metadata"} for obj in side.usage.objects.values()]
    return [side.host.modelled_settings(), referred, side.generated]


class Pairing:
    def __init__(self, base: Follower, head: Follower, scope: Scope) -> None:
        self.base, self.head, self._scope = base, head, scope
        self._made: dict[tuple[Rendering | None, Rendering | None], Source] = {}
        self._with_own_values: list[Source] = []

    def sources(self) -> list[Source]:
        """There are more of them each time that rendering finds more hosts."""
        unhosted = list(self._unhosted()) if Scope.UNHOSTED in self._scope else []
        taken = {source.host.name for source in unhosted}
        return [*self._hosted(), *unhosted, *self._with_own_values, *self._only_searched(taken)]

    def _source(self, base: Rendering | None, head: Rendering | None, is_compared: bool = True) -> Source:
        if (base, head) not in self._made:
            self._made[base, head] = Source(base, head, self.base.revision.in_head)
        self._made[base, head].is_compared = is_compared
        return self._made[base, head]

    def charts(self) -> Iterator[Source]:
        """Each chart that stands by itself in the head's paths, whether a host delivers it or not."""
        before = _by_name(self.base)
        for one, made in self.head.found.items():
            if isinstance(one, Folder) and one.is_chart:
                yield Source(before.get(one.name), made, self.base.revision.in_head)

    def add_with_values(self, chart: Source, file: str) -> None:
        """A chart that no host delivers, once more with a values file that lies inside it."""

        def side(follower: Follower, plain: Rendering | None) -> Rendering | None:
            folder = plain.host if plain else None
            return (
                follower.prepared(folder.with_values(file)) if isinstance(folder, Folder) and folder.has(file) else None
            )

        self._with_own_values.append(self._source(side(self.base, chart.base), side(self.head, chart.head)))

    def _only_searched(self, taken: set[str]) -> Iterator[Source]:
        names = {root.host.name for root in (*self.base.roots, *self.head.roots)} - taken
        before, after = (_by_name(follower) for follower in (self.base, self.head))
        for name in sorted(names):
            yield self._source(before.get(name), after.get(name), is_compared=False)

    def _unhosted(self) -> Iterator[Source]:
        """What stood by itself at the base still does, so that no new overlay or host can hide a change to it."""
        before, after = (_by_name(follower) for follower in (self.base, self.head))
        for name in sorted(before.keys() | after.keys()):
            old, new = before.get(name), after.get(name)
            if old and _marker(old) in self.base.consumed:
                continue
            if old and _stands_by_itself(old, self.base):
                yield self._source(old, new if new and _place(new) in _COMPARED_PLACES else None)
            elif new and _stands_by_itself(new, self.head) and not self._is_accounted_for(old, new, after):
                yield self._source(None, new)

    def _is_accounted_for(self, old: Rendering | None, new: Rendering, after: dict[str, Rendering]) -> bool:
        """Whether a host now delivers it, or a kustomization that is still there has dropped it."""
        users = (made for made in self.base.found.values() if old and made is not old and _marker(old) in made.paths)
        return _marker(new) in self.head.consumed or any(user.host.name in after for user in users)

    def _hosted(self) -> Iterator[Source]:
        before, after = _by_host(self.base.hosted), _by_host(self.head.hosted)
        roots_of_the_head = {root.host.name for root in self.head.roots}
        for key in dict.fromkeys((*before, *after)):
            old, new = dict(before.get(key, {})), dict(after.get(key, {}))
            is_contested = len(old) > 1 or len(new) > 1
            for root in [root for root in old if root in new]:
                yield self._source(old.pop(root), new.pop(root))
            if len(old) == len(new) == 1 and not (is_contested and roots_of_the_head.issuperset(old)):
                ((old_root, was),), ((new_root, now),) = old.items(), new.items()
                if not self.are_two_clusters(old_root, new_root):
                    yield self._source(was, now)
                    continue
            yield from (self._source(was, None) for was in old.values())
            yield from (self._source(None, now) for now in new.values())

    def are_two_clusters(self, one: str, other: str) -> bool:
        """For the names of two roots."""
        claims = self.installations()
        return any(claims.get(other, {}).get(key, root) != root for key, root in claims.get(one, {}).items())

    def installations(self) -> dict[str, dict[str, str]]:
        """Two roots that lead to different hosts of one name stand for two management clusters.

        This gives each such root those names, each with the root's own.
        """
        found: dict[str, dict[str, str]] = {}
        for follower in (self.base, self.head):
            for (_, name), by_root in _by_host(follower.hosted).items():
                first, *others = (made.host.obj.get("spec") for made in by_root.values())
                if not all(same(first, other) for other in others):
                    for root in by_root:
                        found.setdefault(root, {})[name] = root
        return found


def _by_name(follower: Follower) -> dict[str, Rendering]:
    return {one.name: made for one, made in (follower.found | follower.used).items()}


def _by_host(hosted: Sequence[Rendering]) -> dict[tuple[str, str], dict[str, Rendering]]:
    found: dict[tuple[str, str], dict[str, Rendering]] = {}
    for made in hosted:
        found.setdefault((made.host.cluster_that_holds_it(), made.host.name), {})[made.host.root.name] = made
    return found


def _marker(made: Rendering) -> str:
    assert isinstance(made.host, Unhosted)
    return made.host.marker


def _place(made: Rendering) -> Place:
    assert isinstance(made.host, Unhosted)
    return made.host.place


def _stands_by_itself(made: Rendering, follower: Follower) -> bool:
    return made.host in follower.found and _place(made) in _COMPARED_PLACES
