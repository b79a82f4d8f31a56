"""A hook is an object that Argo CD or Helm runs at some point of a sync, and does not keep in step with Git."""

from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, text_at
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.ownership.gitops_markers import Tool

from .host import Host, Removal

_RUN_BY_A_SYNC = {"PreSync", "Sync", "PostSync", "pre-install", "post-install", "pre-upgrade", "post-upgrade"}
_RUN_BY_AN_UPGRADE = {"pre-upgrade", "post-upgrade"}
_DELETING = {"BeforeHookCreation", "HookSucceeded", "before-hook-creation", "hook-succeeded"}
_SAFE_WAY = "Make no hook of an object that must last. Take the annotation off the live object too."


def removal(host: Host, stored: Object, hook: Object) -> Removal | None:
    """As gitops-engine/pkg/sync/hook in argo-cd, and pkg/action/hooks.go in helm."""
    is_run = not _stated(hook, "hook").isdisjoint(_RUN_BY_A_SYNC if host.tool is Tool.ARGO_CD else _RUN_BY_AN_UPGRADE)
    policies = _stated(hook, "hook-delete-policy")
    if is_run and (not policies or not policies.isdisjoint(_DELETING)):
        return Removal(f"It is a hook, which {host.name} deletes each time that it runs it.", _SAFE_WAY)
    if not gitops_markers.is_hook(stored) and host.prunes(stored):
        return Removal(f"It becomes a hook, so {host.name} prunes the object that it has applied.", _SAFE_WAY)
    return None


def _stated(hook: Object, name: str) -> set[str]:
    values = (text_at(objects.annotations(hook), f"{prefix}/{name}") for prefix in ("argocd.argoproj.io", "helm.sh"))
    return {word.strip() for value in values for word in value.split(",")} - {""}
