"""What Argo CD's, Flux's and Helm's marks say about a whole object: left alone, or due to be pruned.

A mark counts only for a tool that honours it, so the first question is which tool delivers the object.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from ..model import objects
from ..model.values import Object, list_at, text_at
from . import managers
from .managers import ReputationOf, Role

HOOK = "it is a hook, which is run and not synced"
_FLUX = "kustomize.toolkit.fluxcd.io"
_TRACKING_ID = "argocd.argoproj.io/tracking-id"


class Tool(Enum):
    ARGO_CD = auto()
    FLUX = auto()
    """Flux's kustomize-controller. Its helm-controller is Helm."""
    HELM = auto()
    OTHER = auto()


_BY_MANAGER = (("argocd-", Tool.ARGO_CD), ("kustomize-controller", Tool.FLUX), ("helm", Tool.HELM))


def _stamped_by(obj: Object) -> Iterator[Tool]:
    if _TRACKING_ID in objects.annotations(obj) or "argocd.argoproj.io/instance" in objects.labels(obj):
        yield Tool.ARGO_CD
    if f"{_FLUX}/name" in objects.labels(obj):
        yield Tool.FLUX
    if objects.HELM_RELEASE in objects.annotations(obj):
        yield Tool.HELM


def _applied_by(live: Object, reputation_of: ReputationOf) -> set[Tool]:
    appliers = [one for one in managers.read(live, reputation_of) if one.role is Role.APPLIER]
    named = {tool for one in appliers for prefix, tool in _BY_MANAGER if one.name.startswith(prefix)}
    return named or ({Tool.OTHER} if any(not one.stands_in_for_all for one in appliers) else set())


def tools(desired: Object | None, live: Object | None, reputation_of: ReputationOf) -> set[Tool]:
    """The tools that deliver an object, by the best evidence that there is. Empty if there is none."""
    return set(_stamped_by(desired or {})) or _applied_by(live or {}, reputation_of) or set(_stamped_by(live or {}))


def _has_flux_mark(obj: Object | None, name: str, value: str) -> bool:
    holders = (objects.labels(obj), objects.annotations(obj)) if obj else ()
    return any(text_at(holder, f"{_FLUX}/{name}").lower() == value for holder in holders)


def _is_helm_hook(obj: Object) -> bool:
    return bool(objects.annotations(obj).get("helm.sh/hook", "crd-install") != "crd-install")


def is_hook(obj: Object) -> bool:
    return ("argocd.argoproj.io/hook" in objects.annotations(obj) or _is_helm_hook(obj)) and not has_hook_skip(obj)


def has_hook_skip(obj: Object) -> bool:
    return text_at(objects.annotations(obj), "argocd.argoproj.io/hook").strip() == "Skip"


def _skip_marks(desired: Object, live: Object | None) -> Iterator[tuple[set[Tool], str]]:
    """Each mark that stops a sync, with the tools that honour it."""
    if is_hook(desired):
        runners = {Tool.ARGO_CD, Tool.HELM} if _is_helm_hook(desired) else {Tool.ARGO_CD}
        yield runners, HOOK
    if has_hook_skip(desired):
        yield {Tool.ARGO_CD}, "argocd.argoproj.io/hook is Skip"
    for name, value in (("reconcile", "disabled"), ("ssa", "ignore")):
        for side, obj in (("Git", desired), ("the cluster", live)):
            if _has_flux_mark(obj, name, value):
                yield {Tool.FLUX}, f"{_FLUX}/{name} is {value} in {side}"
    if live and _has_flux_mark(desired, "ssa", "ifnotpresent"):
        yield {Tool.FLUX}, f"it exists, and {_FLUX}/ssa is IfNotPresent"


def _may_be_marked(obj: Object) -> bool:
    return any(
        key.endswith(("/hook", "/reconcile", "/ssa")) for key in (*objects.labels(obj), *objects.annotations(obj))
    )


def skip_reason(desired: Object, live: Object | None, reputation_of: ReputationOf) -> str:
    """Why no sync would touch this object, or the empty string. With no other evidence, a mark shows its own tool."""
    if not any(map(_may_be_marked, (desired, live or {}))):
        return ""
    marks = _skip_marks(desired, live)
    return next((reason for honouring, reason in marks if tools(desired, live, reputation_of) <= honouring), "")


def skipped_by(manifest: Object, tool: Tool | None) -> str:
    """Like `skip_reason`, for a manifest whose object exists. `tool` is its host's, if that is known."""
    delivering = {tool} if tool else set(_stamped_by(manifest))
    marks = _skip_marks(manifest, manifest) if _may_be_marked(manifest) else ()
    return next((reason for honouring, reason in marks if delivering <= honouring), "")


def is_stamped(manifest: Object) -> bool:
    return any(True for _ in _stamped_by(manifest))


def sync_options(obj: Object) -> list[str]:
    """Argo CD's, as an object's own annotation gives them."""
    return re.findall(r"[^,\s]+", text_at(objects.annotations(obj), "argocd.argoproj.io/sync-options"))


def has_helms_keep(obj: Object) -> bool:
    return text_at(objects.annotations(obj), "helm.sh/resource-policy").strip().lower() == "keep"


def _sparing(live: Object) -> Iterator[Tool]:
    """The tools that would leave an object behind, once Git no longer holds it."""
    yield from (tool for honouring, _ in _skip_marks(live, None) for tool in honouring)
    if _has_flux_mark(live, "prune", "disabled"):
        yield Tool.FLUX
    if has_helms_keep(live):
        yield Tool.HELM
    if "Prune=false" in sync_options(live):
        yield Tool.ARGO_CD
    if _TRACKING_ID in objects.annotations(live) and not _tracks_itself(live):
        yield Tool.ARGO_CD


def _tracks_itself(live: Object) -> bool:
    """Controllers copy annotations to the objects that they create, and the id then names another object."""
    group, kind, namespace, name = objects.identify(live)
    place = text_at(objects.annotations(live), _TRACKING_ID).partition(f":{group}/{kind}:")[2]
    stated_namespace, _, stated_name = place.partition("/")
    return stated_name == name and namespace in ("", stated_namespace)


def _pruners(live: Object, reputation_of: ReputationOf) -> set[Tool]:
    stamped = set(_stamped_by(live))
    tracked = {Tool.ARGO_CD} if _tracks_itself(live) else set()
    if list_at(live, "metadata", "managedFields"):
        return (_applied_by(live, reputation_of) - ({Tool.OTHER} if tracked else set())) | tracked
    if text_at(managers.last_applied(live), "metadata", "name") == objects.identify(live).name:
        tracks_by_label = "app.kubernetes.io/instance" in objects.labels(live)
        return stamped or {Tool.ARGO_CD if tracks_by_label else Tool.OTHER}
    return tracked if list_at(live, "metadata", "ownerReferences") else stamped


def would_be_pruned(live: Object, reputation_of: ReputationOf) -> bool:
    """Whether a GitOps applier owns an object that Git no longer holds, and is free to delete it."""
    return bool(_pruners(live, reputation_of).difference(_sparing(live)))


def is_kept_by(manifest: Object, tool: Tool | None) -> bool:
    """Whether a manifest has a keep mark that its tool honours. Without a tool, the manifest must show one."""
    delivering = {tool} if tool else set(_stamped_by(manifest))
    return delivering <= set(_sparing(manifest)) if delivering else is_hook(manifest)


def is_forced(desired: Object, live: Object, reputation_of: ReputationOf) -> bool:
    """Whether Flux answers a refusal by deleting the object and creating it again."""
    is_marked = any(_has_flux_mark(obj, "force", "enabled") for obj in (desired, live))
    return is_marked and tools(desired, live, reputation_of) <= {Tool.FLUX, Tool.OTHER}


def is_applied_server_side(desired: Object, live: Object, reputation_of: ReputationOf) -> bool:
    """False if nothing shows it."""
    if Tool.FLUX in _stamped_by(desired) or "ServerSideApply=true" in sync_options(desired):
        return True
    return any(manager.applies_git for manager in managers.read(live, reputation_of))


def shows_no_writer(live: Object) -> bool:
    """Whether nothing on an object tells if an applier or a controller made it."""
    is_recorded = list_at(live, "metadata", "managedFields") or objects.LAST_APPLIED in objects.annotations(live)
    return not (is_recorded or list_at(live, "metadata", "ownerReferences") or set(_stamped_by(live)))


def application_name(live: Object) -> str:
    """The Argo CD Application that a tracking id names, or the empty string."""
    return text_at(objects.annotations(live), _TRACKING_ID).partition(":")[0]
