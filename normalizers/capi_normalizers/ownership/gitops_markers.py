"""What Argo CD's, Flux's and Helm's marks say about a whole object: left alone, or due to be pruned."""

from ..model import objects
from ..model.values import Object, list_at, text_at
from .managers import Role, RoleOf

_FLUX = "kustomize.toolkit.fluxcd.io"


def _flux(obj: Object | None, name: str) -> set[str]:
    holders = (objects.labels(obj), objects.annotations(obj)) if obj else ()
    return {text_at(holder, f"{_FLUX}/{name}").lower() for holder in holders}


def is_hook(obj: Object) -> bool:
    annotations = objects.annotations(obj)
    return "argocd.argoproj.io/hook" in annotations or annotations.get("helm.sh/hook", "crd-install") != "crd-install"


def skip_reason(desired: Object, live: Object | None) -> str:
    """Why no applier would sync this object, or the empty string."""
    if is_hook(desired):
        return "it is a hook, which is run and not synced"
    for name, value in (("reconcile", "disabled"), ("ssa", "ignore")):
        for side, obj in (("Git", desired), ("the cluster", live)):
            if value in _flux(obj, name):
                return f"{_FLUX}/{name} is {value} in {side}"
    if live and "ifnotpresent" in _flux(desired, "ssa"):
        return f"it exists, and {_FLUX}/ssa is IfNotPresent"
    exemption = "helm.toolkit.fluxcd.io/driftDetection"
    if live and "disabled" in (objects.labels(desired).get(exemption), objects.annotations(desired).get(exemption)):
        return f"{exemption} is disabled"
    return ""


def would_be_pruned(live: Object, role_of: RoleOf) -> bool:
    """Whether a GitOps applier owns an object that Git no longer holds, and is free to delete it."""
    annotations, identity = objects.annotations(live), objects.identify(live)
    if (
        skip_reason(live, None)
        or "disabled" in _flux(live, "prune")
        or annotations.get("helm.sh/resource-policy") == "keep"
        or "Prune=false" in text_at(annotations, "argocd.argoproj.io/sync-options")
        or "IgnoreExtraneous" in text_at(annotations, "argocd.argoproj.io/compare-options")
    ):
        return False
    if tracking := text_at(annotations, "argocd.argoproj.io/tracking-id"):
        # Controllers copy annotations to the objects that they create, and the id then names another object.
        return f":{identity.group}/{identity.kind}:" in tracking and tracking.endswith(f"/{identity.name}")
    if entries := list_at(live, "metadata", "managedFields"):
        writers = (text_at(entry, "manager") for entry in entries if not text_at(entry, "subresource"))
        return any(role_of(name) is Role.APPLIER for name in writers)
    if applied := text_at(annotations, objects.LAST_APPLIED).replace(" ", ""):
        return f'"kind":"{identity.kind}"' in applied and f'"name":"{identity.name}"' in applied
    stamped = f"{_FLUX}/name" in objects.labels(live) or "meta.helm.sh/release-name" in annotations
    return stamped and not list_at(live, "metadata", "ownerReferences")
