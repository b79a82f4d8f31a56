"""What every kind of host has in common."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import ClassVar, NamedTuple, Self

from capi_normalizers import Finding, Identity, Rule
from capi_normalizers.model import objects
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import Json, Object, map_at
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.ownership.gitops_markers import Tool

from ..render.sandbox import Job
from . import fields
from .context import HostContext


class Propagation(StrEnum):
    """How Kubernetes is asked to treat the objects that a deleted one owns."""

    BACKGROUND = "background"
    FOREGROUND = "foreground"
    ORPHAN = "orphan"


class Removal(NamedTuple):
    """Why an object is deleted."""

    cause: str
    safe_way: str
    is_certain: bool = True
    propagation: Propagation = Propagation.BACKGROUND


class UnsureMarks(NamedTuple):
    """Git says what spares an object, and the host may never have written that to the cluster."""

    stored: Object
    """The object without it."""
    reason: str
    safe_way: str


class Host:
    """What applies manifests. Each kind of host has a subclass, and so has what no known host delivers.

    A subclass parses its object once, in `__init__`, and is listed in `kinds.HOSTS`.
    """

    kind: ClassVar[GroupKind]
    tool: ClassVar[Tool | None] = None
    label_prefix: ClassVar[str | None] = None
    """That of the labels which rendering for this host adds."""
    is_delivered_by_others: ClassVar[bool] = False
    """Whether one that lies in the paths is followed only after the other hosts, which are likely to deliver it."""
    is_a_generator: ClassVar[bool] = False
    """Whether the hosts that it makes are in no file, so that only its own settings can change them."""
    starts_flux: ClassVar[bool] = False
    """Whether it is usual that what it leads to delivers it in turn."""
    reads_release_history: ClassVar[bool] = True
    """Whether a chart may be given the release's revision and the cluster's objects. `helm template` gives neither."""
    renders: ClassVar[bool] = False
    """Whether reports name it although it has no object, since no one file holds what it gives."""
    takes_the_last_copy: ClassVar[bool] = False
    """Whether an object may stand twice in what it renders."""
    selector_of_marks: ClassVar[str | None] = None
    """A label selector for all that hosts of this kind have applied. It is empty if their mark is no label."""
    keep_mark: ClassVar[str] = ""
    """What an object needs for this kind of host to leave it behind."""
    way_to_orphan = ""
    """What it needs, so that its objects stay when it is deleted."""
    way_to_resume: ClassVar[str] = "Resume it"
    spares_what_has_an_owner: ClassVar[bool] = False
    """Whether an owner reference keeps it from pruning an object, and from taking one along."""
    waits_for_its_own_deletion: ClassVar[bool] = False
    """Whether its cascade hangs if it is among its own objects."""
    spares_what_another_took: ClassVar[bool] = False
    """Whether it leaves an object alone once another host of its kind has applied that."""

    def __init__(self, obj: Object | None = None, parent: "Host | None" = None, name: str = "") -> None:
        self.obj, self.parent = obj or {}, parent
        self.identity = objects.identify(self.obj)
        self.name = str(self.identity) if obj else name
        self.mark = ""
        """What `mark_on` finds on the objects that it has applied."""
        self.namespace = ""
        """That of its objects which state none."""
        self.is_suspended = False
        self.prunes_its_last_object = True
        """Whether it goes ahead, unasked, with a commit that leaves it nothing to deliver."""
        self.propagation_of_pruning = self.propagation_of_cascade = Propagation.BACKGROUND

    @classmethod
    def mark_on(cls, live: Object) -> str:
        """The mark of the host of this kind that applied a live object, if one did."""
        return ""

    @classmethod
    def inventory(cls, live: Object) -> list[Identity] | None:
        """What a live host of this kind says that it has applied, if it says."""
        return None

    def other_cluster(self, destination: str) -> str:
        """The cluster that it delivers to, if that is not the one that `destination` names."""
        return ""

    def cluster_that_holds_it(self) -> str:
        """The empty string for that in which the first hosts run."""
        return self.parent.cluster_of_its_objects() if self.parent else ""

    def cluster_of_its_objects(self) -> str:
        return self.other_cluster("") or self.cluster_that_holds_it()

    def own_text(self) -> str:
        """What of its own object can end up in its output."""
        return json.dumps(self.obj.get("spec", ""))

    def jobs(self, context: HostContext) -> Iterable[Job]:
        return ()

    def readings(self, context: HostContext) -> Iterable[Callable[[], object]]:
        """Each step of `jobs` that reads an input. If one fails, the others still show what a change may concern."""
        return ()

    def generated(self, context: HostContext) -> list[Object]:
        """The hosts that it makes without applying any manifest."""
        return []

    def ignoring_rule(self, desired: Object, finding: Finding) -> Rule | None:
        """The rule by which it never applies this difference."""
        return None

    def overlooks(self, desired: Object, finding: Finding) -> bool:
        """Whether it is told not to show this difference."""
        return self.ignoring_rule(desired, finding) is not None

    def modelled_settings(self) -> Json:
        """All of its object that can change its output."""
        return [fields.without_harmless(self.obj).get("spec"), self.is_suspended]

    def prunes(self, obj: Object) -> bool:
        """Whether it deletes an object that it no longer delivers. `obj` is as it was last applied."""
        return not gitops_markers.is_kept_by(obj, self.tool)

    def prunes_only_by_hand(self, obj: Object) -> str:
        """What somebody must do before it prunes that object, if anything."""
        return ""

    def cascades_to(self, obj: Object) -> bool:
        """Whether deleting the host deletes an object that it delivered."""
        return self.prunes(obj)

    def cascades_under(self, propagation: Propagation, obj: Object) -> bool:
        """The same, if it is known how the host is deleted."""
        return self.cascades_to(obj)

    def may_disown_in_time(self, propagation: Propagation) -> bool:
        """Whether its objects may lose their owner before they are deleted, when it is deleted in that way."""
        return False

    def unsure_marks(self, manifest: Object) -> UnsureMarks | None:
        """For an object to which it does not apply every edit."""
        return None

    def misses_removed_fields(self, manifest: Object) -> bool:
        """Whether a field that leaves the manifest may stay on the live object."""
        return False

    def forces(self, obj: Object) -> bool:
        """Whether it deletes and recreates an object whose change is refused."""
        return False

    def recreates(self, stored: Object, desired: Object) -> Removal | None:
        """Why it deletes an object in order to apply it."""
        return None

    def uninstalls(self, earlier: Self, obj: Object) -> Removal | None:
        """Why it deletes an object that it delivered at the base, before it delivers anew."""
        return None

    def remedies(self, refused: Identity, obj: Object) -> Removal | None:
        """Why it deletes an object when the change to any of its objects is refused."""
        return None

    def catches_up(self, earlier: Self) -> str:
        """Why it now does what earlier changes asked for in vain, which neither revision shows."""
        return ""

    def holds_back_files(self, earlier: Self) -> str:
        """Why an edit to its files does not arrive, and what would deliver it."""
        return ""

    def file_that_releases(self) -> str:
        """The name of the file whose `version` must change before an edit to its files arrives, if there is one."""
        return ""

    def ignored_paths(self) -> Sequence[object]:
        """Its entries for paths that it never applies."""
        return ()

    def holds_back_edits(self) -> str:
        """The same for any edit to an object that exists."""
        return ""

    def waits_for(self, other: "Host") -> bool:
        """Whether it acts on a commit only after the other has."""
        return False

    def stops_at(self, refused: Object, other: Object | None) -> bool:
        """Whether a refusal keeps it from applying another object, or for None from pruning."""
        return False

    def lineage(self) -> Iterator["Host"]:
        yield self
        yield from self.parent.lineage() if self.parent else ()

    @property
    def root(self) -> "Host":
        """The folder or file in which the search found it, or the host that leads to it."""
        return self.parent.root if self.parent else self


def unmarked(obj: Object) -> Object:
    return obj | {"metadata": map_at(obj, "metadata") | {"labels": {}, "annotations": {}}}


NO_HOST = Host()
