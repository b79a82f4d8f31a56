"""An Argo CD ApplicationSet: its template, filled in for each set of parameters.

This restates argo-cd applicationset/controllers/template/template.go.
"""

import re

from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, dig, list_at, map_at, merged, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from ...render.source_tree import RenderError
from ..context import HostContext, parsed
from ..delivery import Host
from . import generators
from .application import FINALIZER
from .generators import Templating


class ApplicationSet(Host):
    kind = ("argoproj.io", "ApplicationSet")
    tool = Tool.OTHER

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        spec = map_at(obj, "spec")
        self.prunes = text_at(spec, "syncPolicy", "applicationsSync") not in ("create-only", "create-update")
        self._preserves_resources = dig(spec, "syncPolicy", "preserveResourcesOnDeletion") is True
        self._templating = Templating(
            spec.get("goTemplate") is True, "missingkey=error" in list_at(spec, "goTemplateOptions")
        )
        self._generators = list(map(map_at, list_at(spec, "generators")))
        self._template, self._template_patch = map_at(spec, "template"), text_at(spec, "templatePatch")

    def generated(self, context: HostContext) -> list[Object]:
        made = []
        for generator in self._generators:
            own = next(filter(None, (map_at(settings, "template") for settings in generator.values())), {})
            template = merged(self._template, _stated(own))
            for parameters in generators.parameters(generator, self._templating, context):
                made.append(self._application(template, parameters))
        if len({objects.identify(app) for app in made}) < len(made):
            raise RenderError("it makes two Applications of one name")
        return made

    def _application(self, template: Object, parameters: Object) -> Object:
        app = self._templating.filled(template, parameters)
        if self._template_patch:
            patch = self._templating.filled(self._template_patch, parameters)
            app = merged(app, map_at(parsed(patch, "its templatePatch")))
        metadata = map_at(app, "metadata") | {"namespace": self.identity.namespace}
        if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", text_at(metadata, "name")):
            raise RenderError(f"it makes an Application with the invalid name {text_at(metadata, 'name')[:80]!r}")
        if not list_at(metadata, "finalizers"):
            metadata["finalizers"] = [] if self._preserves_resources else [FINALIZER]
        return {
            "apiVersion": self.obj["apiVersion"],
            "kind": "Application",
            "metadata": metadata,
            "spec": map_at(app, "spec"),
        }


def _stated(template: Object) -> Object:
    """A generator's own template must spell out required fields, and leaves those empty that it does not mean."""
    return {key: _stated(value) if isinstance(value, dict) else value for key, value in template.items() if value != ""}
