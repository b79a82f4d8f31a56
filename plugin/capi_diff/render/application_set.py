"""The Applications that an ApplicationSet makes: its template, filled in for each set of parameters."""

import re
from collections.abc import Iterator

from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, list_at, map_at, merged, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from . import argocd_app, generators
from .confinement import RenderError
from .delivery import Policy
from .surroundings import Surroundings
from .templating import Templating, parsed

KIND = ("argoproj.io", "ApplicationSet")


def policy(owner: Object) -> Policy:
    sync = text_at(owner, "spec", "syncPolicy", "applicationsSync")
    return Policy(Tool.OTHER, prunes=sync not in ("create-only", "create-update"))


def applications(owner: Object, here: Surroundings) -> list[Object]:
    made = list(_applications(owner, here))
    if len({objects.identify(app) for app in made}) < len(made):
        raise RenderError("it makes two Applications of one name")
    return made


def _applications(owner: Object, here: Surroundings) -> Iterator[Object]:
    spec = map_at(owner, "spec")
    templating = Templating(spec.get("goTemplate") is True, "missingkey=error" in list_at(spec, "goTemplateOptions"))
    keeps_resources = map_at(spec, "syncPolicy").get("preserveResourcesOnDeletion") is True
    for generator in map(map_at, list_at(spec, "generators")):
        own = next(
            (map_at(settings, "template") for settings in generator.values() if map_at(settings, "template")), {}
        )
        template = merged(map_at(spec, "template"), _stated(own))
        for parameters in generators.parameters(generator, templating, here):
            app = templating.filled(template, parameters)
            if patch := text_at(spec, "templatePatch"):
                app = merged(app, map_at(parsed(templating.filled(patch, parameters), "its templatePatch")))
            metadata = map_at(app, "metadata") | {"namespace": objects.identify(owner).namespace}
            if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", text_at(metadata, "name")):
                raise RenderError(f"it makes an Application with the invalid name {text_at(metadata, 'name')[:80]!r}")
            metadata["finalizers"] = list_at(metadata, "finalizers") or [argocd_app.FINALIZER] * (not keeps_resources)
            yield {
                "apiVersion": owner["apiVersion"],
                "kind": "Application",
                "metadata": metadata,
                "spec": map_at(app, "spec"),
            }


def _stated(template: Object) -> Object:
    """A generator's own template must spell out required fields, and leaves those empty that it does not mean."""
    return {key: _stated(value) if isinstance(value, dict) else value for key, value in template.items() if value != ""}
