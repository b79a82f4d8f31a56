"""An Argo CD Application: where it delivers, and what it deletes."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Self

from capi_normalizers import Finding, Identity, Rule
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, list_at, map_at, text_at
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.ownership.gitops_markers import Tool

from ...render.sandbox import Job
from .. import hooks
from ..context import HostContext
from ..host import Host, Propagation, Removal, UnsureMarks, unmarked
from . import source
from .build_environment import BuildEnvironment
from .ignore_differences import IGNORED, IgnoreDifferences
from .source import ApplicationSource

FINALIZER = "resources-finalizer.argocd.argoproj.io"
_SKIP_RECONCILE = "argocd.argoproj.io/skip-reconcile"
_TRUE = ("1", "t", "T", "true", "True", "TRUE")
"""As Go's strconv.ParseBool has it."""
_ITS_OWN_CLUSTER = ("https://kubernetes.default.svc", "https://kubernetes.default.svc:443", "in-cluster")
_ONLY_UPDATED = (objects.CRD, ("", "Namespace"))
_TAKE_FORCE_OFF = (
    "Argo CD reads these options from the live object too, so take Force=true off in the cluster and in Git."
)


class Application(Host):
    kind = ("argoproj.io", "Application")
    tool = Tool.ARGO_CD
    reads_release_history = False
    takes_the_last_copy = True
    selector_of_marks = ""
    keep_mark = "the annotation argocd.argoproj.io/sync-options: Prune=false,Delete=false"
    way_to_orphan = f"take the finalizer {FINALIZER} off the Application"
    way_to_resume = f"Remove its annotation {_SKIP_RECONCILE}"
    spares_what_has_an_owner = True  # GetManagedLiveObjs in gitops-engine/pkg/cache/cluster.go.
    spares_what_another_took = True
    waits_for_its_own_deletion = True  # finalizeApplicationDeletion in controller/appcontroller.go.

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        spec, automated = map_at(obj, "spec"), map_at(obj, "spec", "syncPolicy", "automated")
        self.mark = self.identity.name
        self.namespace = text_at(spec, "destination", "namespace")
        self._prunes_by_itself = automated.get("prune") is True and automated.get("enabled") is not False
        self.is_suspended = text_at(objects.annotations(obj), _SKIP_RECONCILE) in _TRUE
        self.prunes_its_last_object = automated.get("allowEmpty") is True
        self._sync_options = list(map(str, list_at(spec, "syncPolicy", "syncOptions")))
        finalizers = [name for name in map(str, list_at(obj, "metadata", "finalizers")) if name.startswith(FINALIZER)]
        self._has_finalizer = bool(finalizers)
        self.propagation_of_cascade = _propagation(finalizers[0].partition("/")[2] if finalizers else "")
        self.propagation_of_pruning = _propagation(self._option({}, "PrunePropagationPolicy"))
        self._ignored = [IgnoreDifferences.parse(map_at(entry)) for entry in list_at(spec, "ignoreDifferences")]
        self._environment = BuildEnvironment(self.identity.name, self.namespace, text_at(spec, "project"))
        self._cluster = (text_at(spec, "destination", "server") or text_at(spec, "destination", "name")).rstrip("/")
        self._sources = ApplicationSource.all_of(spec)
        if parent and parent.misses_removed_fields(obj):
            self.way_to_orphan = "give the Application the sync option Delete=false"

    @classmethod
    def mark_on(cls, live: Object) -> str:
        """An Application outside Argo CD's own namespace has that namespace and `_` before its name."""
        name = gitops_markers.application_name(live) or text_at(objects.labels(live), "app.kubernetes.io/instance")
        return name.rpartition("_")[2]

    @classmethod
    def inventory(cls, live: Object) -> list[Identity] | None:
        return resources_in_status(live)

    def other_cluster(self, destination: str) -> str:
        ours = (destination.rstrip("/"),) if destination else (*_ITS_OWN_CLUSTER, "")
        return "" if self._cluster in ours else self._cluster or "Argo CD's own cluster"

    def _option(self, obj: Object, name: str) -> str:
        """An object's own sync option goes before the Application's."""
        options = (*gitops_markers.sync_options(obj), *self._sync_options)
        return next((option.partition("=")[2] for option in options if option.startswith(f"{name}=")), "")

    def prunes(self, obj: Object) -> bool:
        """As pruneObject in argo-cd gitops-engine/pkg/sync/sync_context.go."""
        return self._option(obj, "Prune") != "false" and not gitops_markers.skipped_by(obj, self.tool)

    def prunes_only_by_hand(self, obj: Object) -> str:
        if not self._prunes_by_itself:
            return "syncs it with pruning"
        return "confirms the pruning" if self._option(obj, "Prune") == "confirm" else ""

    def cascades_to(self, obj: Object) -> bool:
        """As shouldBeDeleted in argo-cd controller/appcontroller.go, for which Prune=false does not count."""
        policies = text_at(objects.annotations(obj), "helm.sh/resource-policy").split(",")  # Here the case counts.
        is_spared = self._option(obj, "Delete") == "false" or "keep" in map(str.strip, policies)
        return self._has_finalizer and not is_spared and objects.group_kind(obj) != objects.CRD

    def unsure_marks(self, manifest: Object) -> UnsureMarks | None:
        if gitops_markers.has_hook_skip(manifest):
            reason = "Under the hook Skip, Argo CD writes no mark from Git to the object."
            return UnsureMarks(unmarked(manifest), reason, f"Give the live object {self.keep_mark} with kubectl.")
        if objects.group_kind(manifest) == self.kind and self.misses_removed_fields(manifest):
            return UnsureMarks(
                with_finalizer(manifest),
                f"Under Replace=true, {self.name} does not notice that a finalizer leaves Git.",
                "In an earlier change, give the Application the sync option Delete=false.",
            )
        return None

    def misses_removed_fields(self, manifest: Object) -> bool:
        """What it makes by replacing has no last-applied annotation, so a removal alone starts no sync."""
        return self._replaces(manifest)

    def catches_up(self, earlier: Self) -> str:
        if earlier.prunes({}) or not self.prunes({}):
            return ""
        return "it no longer has Prune=false, so it prunes every object that an earlier change left behind"

    def forces(self, obj: Object) -> bool:
        """As applyObject in sync_context.go. kubectl forces no server-side apply."""
        return "Force=true" in gitops_markers.sync_options(obj) and self._option(obj, "ServerSideApply") != "true"

    def recreates(self, stored: Object, desired: Object) -> Removal | None:
        """As applyObject in sync_context.go, which takes each option from the live object too."""
        if gitops_markers.is_hook(desired):
            return hooks.removal(self, stored, desired)
        if objects.group_kind(desired) in _ONLY_UPDATED or not self._replaces_by_force(stored, desired):
            return None
        cause = f"With the sync options Force=true and Replace=true, {self.name} deletes and recreates it at each sync."
        if self._replaces_by_force(desired):
            return Removal(cause, _TAKE_FORCE_OFF)
        cause += " The live object keeps them until the next sync, even if a later change starts that."
        return Removal(cause, _TAKE_FORCE_OFF, is_certain=False)

    def _replaces(self, obj: Object) -> bool:
        return "Replace=true" in (*gitops_markers.sync_options(obj), *self._sync_options)

    def _replaces_by_force(self, *copies: Object) -> bool:
        is_forced = any("Force=true" in gitops_markers.sync_options(one) for one in copies)
        return is_forced and any(map(self._replaces, copies))

    def stops_at(self, refused: Object, other: Object | None) -> bool:
        """A sync ends with the first wave in which something fails."""
        return other is not None and _wave(other) > _wave(refused)

    def ignoring_rule(self, desired: Object, finding: Finding) -> Rule | None:
        """Without that option a sync writes an ignored field all the same (argo-cd controller/sync.go)."""
        is_respected = "RespectIgnoreDifferences=true" in self._sync_options
        return IGNORED if is_respected and self.overlooks(desired, finding) else None

    def overlooks(self, desired: Object, finding: Finding) -> bool:
        return any(one.covers(desired, finding) for one in self._ignored)

    def own_text(self) -> str:
        return json.dumps([(one.chart, one.sections) for one in self._sources])

    def jobs(self, context: HostContext) -> Iterator[Job]:
        return source.jobs(self._sources, self._environment, context)

    def readings(self, context: HostContext) -> Iterator[Callable[[], object]]:
        return source.readings(self._sources, self._environment, context)

    def ignored_paths(self) -> Sequence[object]:
        return self._ignored if "RespectIgnoreDifferences=true" in self._sync_options else []


def with_finalizer(application: Object) -> Object:
    return application | {"metadata": map_at(application, "metadata") | {"finalizers": [FINALIZER]}}


def resources_in_status(live: Object) -> list[Identity] | None:
    entries = list_at(live, "status", "resources")
    return [Identity(*(text_at(entry, key) for key in Identity._fields)) for entry in entries] or None


def _propagation(name: str) -> Propagation:
    return Propagation(name) if name in tuple(Propagation) else Propagation.FOREGROUND


def _wave(obj: Object) -> int:
    wave = text_at(objects.annotations(obj), "argocd.argoproj.io/sync-wave")
    return int(wave) if re.fullmatch(r"[-+]?[0-9]{1,18}", wave) else 0
