"""Finding the objects that hosts refer to, such as a GitRepository or a ConfigMap with values."""

import os
import pathlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import Object, same

from . import kinds
from .context import NotInGit
from .host import Host
from .rendering import Rendering, word_pattern
from .unhosted import Unhosted


class _Copy(NamedTuple):
    obj: Object
    path: str
    """Its file, or that of the root which leads to it."""


class Lookup:
    """A host may patch an object on its way, so one that has been delivered goes before one that lies in a file."""

    def __init__(self, in_the_paths: Callable[[], Sequence[Rendering]]) -> None:
        self._in_the_paths = in_the_paths
        self._delivered: dict[Identity, dict[str, Object]] = {}
        self._written: dict[Identity, list[_Copy]] = {}

    def add(self, host: Host, delivered: Iterable[Object]) -> None:
        root = _path_of(host.root)
        for obj in delivered:
            self._delivered.setdefault(objects.identify(obj), {}).setdefault(root, obj)

    def find(self, host: Host, is_last_resort: bool, identity: Identity, is_optional: bool) -> Object | None:
        """Until the last resort, only what the host's own root has led to counts. Two roots may be two clusters."""
        root, spellings = _path_of(host.root), (identity, identity._replace(namespace=""))
        for spelled in spellings:
            if own := self._delivered.get(spelled, {}).get(root):
                return own
        if not is_last_resort:
            raise NotInGit(identity)
        for spelled in spellings:
            delivered = [_Copy(obj, path) for path, obj in self._delivered.get(spelled, {}).items()]
            if best := _nearest([delivered, list(self._built(spelled)), self._written_copies(spelled)], root):
                if not all(same(kinds.without_marks(best[0]), kinds.without_marks(other)) for other in best):
                    raise NotInGit(identity, f"{identity} stands in several files that differ")
                return best[0]
        if is_optional:
            return None
        raise NotInGit(identity)

    def search(self, kind: GroupKind, label: str) -> list[Identity]:
        """The objects of a kind that Git holds or delivers. With a label, those that have it."""
        found = [obj for copies in self._delivered.values() for obj in copies.values()]
        pattern = word_pattern(label or kind[1])
        for made in self._in_the_paths():
            found += made.objects if made.is_rendered else [obj for obj, _ in made.written(pattern)]
        of_the_kind = (obj for obj in found if objects.group_kind(obj) == kind)
        return sorted({objects.identify(obj) for obj in of_the_kind if not label or label in objects.labels(obj)})

    def _built(self, identity: Identity) -> Iterator[_Copy]:
        for made in self._in_the_paths():
            if made.is_rendered and any(job.runs_a_program for job in made.jobs):
                yield from (
                    _Copy(obj, _path_of(made.host)) for obj in made.objects if objects.identify(obj) == identity
                )

    def _written_copies(self, identity: Identity) -> list[_Copy]:
        if identity not in self._written:
            pattern = word_pattern(identity.name)
            found = {
                path: obj
                for made in self._in_the_paths()
                for obj, path in made.written(pattern)
                if objects.identify(obj) == identity
            }
            self._written[identity] = [_Copy(obj, path) for path, obj in found.items()]
        return self._written[identity]


def _path_of(root: Host) -> str:
    return root.marker if isinstance(root, Unhosted) else ""


def nearness(one: str, other: str) -> int:
    """How many folders two absolute paths share."""
    return (
        len(pathlib.PurePath(os.path.commonpath([os.path.dirname(one), os.path.dirname(other)])).parts)
        if one and other
        else 0
    )


def _nearest(ranks: Sequence[Sequence[_Copy]], root: str) -> list[Object]:
    """The copies that lie nearest to a root, and of those the ones of the first rank."""
    most = max((nearness(copy.path, root) for copies in ranks for copy in copies), default=0)
    in_each_rank = ([copy.obj for copy in copies if nearness(copy.path, root) == most] for copies in ranks)
    return next(filter(None, in_each_rank), [])
