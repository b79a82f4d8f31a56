"""The Flux Operator's FluxInstance. Its `sync` makes a source and a Kustomization.

This restates flux-operator internal/builder/templates.go.
"""

from capi_normalizers.model.values import Object, list_at, map_at, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from ...render import kustomize
from ..context import HostContext
from ..host import Host
from .kustomization import Kustomization
from .resource_set import GROUP, is_disabled
from .sources import SOURCE_GROUP

_REFERENCE_FIELDS = {"GitRepository": "name", "OCIRepository": "tag"}


class FluxInstance(Host):
    kind = (GROUP, "FluxInstance")
    tool = Tool.OTHER
    starts_flux = True

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        self.is_suspended = is_disabled(obj)
        self._sync = map_at(obj, "spec", "sync")
        self._patches = [
            patch
            for patch in list_at(obj, "spec", "kustomize", "patches")
            if text_at(patch, "target", "kind") in (Kustomization.kind[1], *_REFERENCE_FIELDS)
        ]

    def cascades_to(self, obj: Object) -> bool:
        """On uninstalling, the operator takes the finalizers off Flux's objects first."""
        return False

    def generated(self, context: HostContext) -> list[Object]:
        if not (sync := self._sync):
            return []
        kind, name = text_at(sync, "kind"), text_at(sync, "name") or self.identity.namespace
        metadata = {"name": name, "namespace": self.identity.namespace}
        place: Object = {"url": text_at(sync, "url")}
        if field := _REFERENCE_FIELDS.get(kind):
            place["ref"] = {field: text_at(sync, "ref")}
        spec = {"path": text_at(sync, "path"), "prune": True, "sourceRef": {"kind": kind, "name": name}}
        made = [
            {"apiVersion": f"{SOURCE_GROUP}/v1", "kind": kind, "metadata": metadata, "spec": place},
            {"apiVersion": f"{Kustomization.kind[0]}/v1", "kind": "Kustomization", "metadata": metadata, "spec": spec},
        ]
        return kustomize.patched(made, self._patches, context.sandbox, self.name) if self._patches else made
