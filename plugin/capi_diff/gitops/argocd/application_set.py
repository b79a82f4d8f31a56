"""An Argo CD ApplicationSet: its template, filled in for each set of parameters.

This restates argo-cd applicationset/controllers/template.
"""

import os
import re
from typing import Self

from capi_normalizers import Identity, InputError
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, dig, leaves, list_at, map_at, merged, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from ...render.source_tree import RenderError
from .. import templates
from ..context import HostContext, NotInGit, parsed
from ..host import Host, Propagation, UnsureMarks
from ..template_paths import TemplatePaths, with_stars
from .application import FINALIZER, resources_in_status, with_finalizer
from .generators import Generators
from .source import ApplicationSource, merge_patched
from .templating import Templating


class ApplicationSet(Host):
    kind = ("argoproj.io", "ApplicationSet")
    tool = Tool.OTHER
    is_a_generator = True

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        spec = map_at(obj, "spec")
        self.mark = f"{self.identity.namespace}/{self.identity.name}"
        self._policy = text_at(spec, "syncPolicy", "applicationsSync") or "sync"
        self._has_finalizer = bool(list_at(obj, "metadata", "finalizers"))
        self._preserves_resources = dig(spec, "syncPolicy", "preserveResourcesOnDeletion") is True
        self._is_go = spec.get("goTemplate") is True
        self._missing_key_fails = "missingkey=error" in list_at(spec, "goTemplateOptions")
        self._generators = list(map(map_at, list_at(spec, "generators")))
        self._template, self._template_patch = map_at(spec, "template"), text_at(spec, "templatePatch")
        self._deletes_in_reverse = text_at(spec, "strategy", "deletionOrder").lower() == "reverse"
        self._ignored = " ".join(str(value) for _, value in leaves(spec.get("ignoreApplicationDifferences", "")))
        self._may_keep_removed_fields = bool(parent and parent.misses_removed_fields(obj))
        self.way_to_orphan = self._way_to_orphan()

    def _way_to_orphan(self) -> str:
        if self._may_keep_removed_fields and not self._never_updates("syncPolicy"):
            return "give the template of the ApplicationSet the sync option Delete=false"
        way = "set syncPolicy.preserveResourcesOnDeletion: true in the ApplicationSet"
        if FINALIZER in f"{list_at(self._template, 'metadata', 'finalizers')} {self._template_patch}":
            way += f" and take the finalizer {FINALIZER} off its template"
        if self._never_updates("finalizers"):
            way += " and take the resources finalizer off its live Applications with kubectl"
        return way

    def _never_updates(self, field: str) -> bool:
        return bool(self.holds_back_edits()) or field in self._ignored

    @classmethod
    def mark_on(cls, live: Object) -> str:
        owners = (one for one in list_at(live, "metadata", "ownerReferences") if text_at(one, "kind") == cls.kind[1])
        return next((f"{objects.identify(live).namespace}/{text_at(one, 'name')}" for one in owners), "")

    @classmethod
    def inventory(cls, live: Object) -> list[Identity] | None:
        return resources_in_status(live)

    def prunes(self, obj: Object) -> bool:
        return self._policy not in ("create-only", "create-update")

    def cascades_to(self, obj: Object) -> bool:
        """It owns its Applications. Only a finalizer gives its controller the time to disown them."""
        return self.prunes(obj) or not self._has_finalizer or self._deletes_in_reverse

    def cascades_under(self, propagation: Propagation, obj: Object) -> bool:
        """In the foreground, the garbage collector does not wait for the finalizer."""
        if propagation is Propagation.ORPHAN:
            return self._deletes_in_reverse
        return propagation is Propagation.FOREGROUND or self.cascades_to(obj)

    def may_disown_in_time(self, propagation: Propagation) -> bool:
        """A deletion in the foreground keeps it in the cluster for a moment, as a finalizer does."""
        lingers = propagation is Propagation.FOREGROUND or self._has_finalizer
        return propagation is Propagation.ORPHAN or (lingers and not self.prunes({}))

    def unsure_marks(self, manifest: Object) -> UnsureMarks | None:
        """An Application keeps what it was made with, in each field that is not updated."""
        patch: Object = {}
        if self._never_updates("finalizers"):
            patch["metadata"] = {"finalizers": [FINALIZER]}
        if self._never_updates("syncPolicy"):
            patch["spec"] = {"syncPolicy": {"syncOptions": None}}
        if self._may_keep_removed_fields and "metadata" not in patch:
            reason = f"Under Replace=true, the live {self.name} may still have a finalizer in its template."
            stored = with_finalizer(merge_patched(manifest, patch))
            return UnsureMarks(stored, reason, f"In an earlier change, {self.way_to_orphan}.")
        reason = f"{self.name} does not update all of an Application, so the live one may not be as Git has it."
        safe_way = "With kubectl, give the live Application the finalizers and sync options that Git has."
        return UnsureMarks(merge_patched(manifest, patch), reason, safe_way) if patch else None

    def catches_up(self, earlier: Self) -> str:
        if self.prunes({}) and not earlier.prunes({}):
            return (
                "its applicationsSync now allows deleting, so it deletes each Application that lost its element earlier"
            )
        if earlier.holds_back_edits() and not self.holds_back_edits():
            return "its applicationsSync now allows updates, so every earlier edit to its Applications arrives"
        return ""

    def holds_back_edits(self) -> str:
        if self._policy not in ("create-only", "create-delete"):
            return ""
        return f"{self.name} updates no Application, since its applicationsSync is {self._policy}. Set that to sync."

    def generated(self, context: HostContext) -> list[Object]:
        try:
            return self._applications(context)
        except InputError as error:
            if context.is_last_resort or not isinstance(error, NotInGit):
                self._paths().read(context)
            raise

    def _paths(self) -> TemplatePaths:
        """Those that its templates, its patch and its generators state."""
        named = TemplatePaths()
        specs = [map_at(template, "spec") for template in map(self._template_of, self._generators)]
        for source in (source for spec in specs for source in ApplicationSource.all_of(_with_stars(spec))):
            named.files.update(source.names_of_files())
            if source.path or not (source.chart or source.ref):
                named.folders.add(source.path)
            if "plugin" in source.sections:
                named.files.add(os.path.join(source.path, "*"))
        for location, value in leaves(self._generators):
            if location[-3:-2] == ("files",) and location[-1] == "path":
                named.files.add(with_stars(str(value)))
        named.add_those_in(with_stars(self._template_patch))
        return named

    def _template_of(self, generator: Object) -> Object:
        own = next(filter(None, (map_at(settings, "template") for settings in generator.values())), {})
        return map_at(merged(self._template, _stated(own)))

    def _applications(self, context: HostContext) -> list[Object]:
        templating = Templating(self._is_go, self._missing_key_fails, templates.Allowance(context))
        made, generators = [], Generators(templating, context, self.identity.namespace)
        for generator in self._generators:
            template = self._template_of(generator)
            for parameters in generators.parameters(generator):
                made.append(self._application(template, parameters, templating))
        if len({objects.identify(app) for app in made}) < len(made):
            raise RenderError("it makes two Applications of one name")
        return made

    def _application(self, template: Object, parameters: Object, templating: Templating) -> Object:
        app = templating.filled(template, parameters)
        finalizers = list_at(app, "metadata", "finalizers") or ([] if self._preserves_resources else [FINALIZER])
        if self._template_patch:
            patch = map_at(parsed(templating.filled(self._template_patch, parameters), "its templatePatch"))
            project = {"spec": {"project": map_at(app, "spec").get("project")}}
            app = merge_patched(merge_patched(app, patch), project)
            if dig(patch, "metadata", "finalizers") is None:
                finalizers = []
            finalizers = list(dict.fromkeys(map(str, (*finalizers, *list_at(patch, "metadata", "finalizers")))))
        metadata = map_at(app, "metadata") | {"namespace": self.identity.namespace, "finalizers": finalizers}
        if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", text_at(metadata, "name")):
            raise RenderError(f"it makes an Application with the invalid name {text_at(metadata, 'name')[:80]!r}")
        return {
            "apiVersion": self.obj["apiVersion"],
            "kind": "Application",
            "metadata": metadata,
            "spec": map_at(app, "spec"),
        }


def _stated(template: Object) -> Object:
    """A generator's own template must spell out required fields, and leaves those empty that it does not mean."""
    return {key: _stated(value) if isinstance(value, dict) else value for key, value in template.items() if value != ""}


def _with_stars(part: Json) -> Json:
    if isinstance(part, dict):
        return {key: _with_stars(value) for key, value in part.items()}
    if isinstance(part, list):
        return list(map(_with_stars, part))
    return with_stars(part) if isinstance(part, str) else part
