"""A source's `kustomize` section, and what `kustomize edit` makes of it (argo-cd util/kustomize/kustomize.go)."""

import re
from collections.abc import Callable
from typing import NamedTuple, Self

from capi_normalizers.model.values import Json, Object, list_at, map_at, text_at

from ...render.source_tree import RenderError
from .build_environment import BuildEnvironment

_IMAGE = re.compile(r"(?s)(?:(?P<old>[^=]+)=)?(?P<name>.+?)(?::(?P<newTag>[^:/@]+))?(?:@(?P<digest>.+))?")
_AS_BEFORE = "*"


class SourceKustomize(NamedTuple):
    """ApplicationSourceKustomize, with the build environment filled in."""

    replaced: Object
    images: list[str]
    replicas: list[Object]
    patches: list[Json]
    components: list[str]
    ignore_missing_components: bool
    labels: Object
    force_labels: bool
    label_without_selector: bool
    label_include_templates: bool
    annotations: Object
    force_annotations: bool

    @classmethod
    def parse(cls, own: Object, environment: BuildEnvironment) -> Self:
        def expanded(key: str) -> Object:
            return {name: environment.expanded(str(value)) for name, value in map_at(own, key).items()}

        expands_annotations = own.get("commonAnnotationsEnvsubst") is True
        return cls(
            replaced={key: own[key] for key in ("namePrefix", "nameSuffix", "namespace") if own.get(key)},
            images=[environment.expanded(str(image)) for image in list_at(own, "images")],
            replicas=[_replica(map_at(one)) for one in list_at(own, "replicas")],
            patches=list_at(own, "patches"),
            components=list(map(str, list_at(own, "components"))),
            ignore_missing_components=own.get("ignoreMissingComponents") is True,
            labels=expanded("commonLabels"),
            force_labels=own.get("forceCommonLabels") is True,
            label_without_selector=own.get("labelWithoutSelector") is True,
            label_include_templates=own.get("labelIncludeTemplates") is True,
            annotations=expanded("commonAnnotations") if expands_annotations else map_at(own, "commonAnnotations"),
            force_annotations=own.get("forceCommonAnnotations") is True,
        )

    def edited(self, settings: Object, exists: Callable[[str], bool]) -> Object:
        """`exists` is asked for a path from the kustomization's folder."""
        components = [one for one in self.components if not self.ignore_missing_components or exists(one)]
        replicas = {text_at(one, "name"): one for one in (*list_at(settings, "replicas"), *self.replicas)}
        annotations = map_at(settings, "commonAnnotations")
        edits = {
            "images": self._images(list_at(settings, "images")) if self.images else [],
            "replicas": list(replicas.values()),
            "patches": [*list_at(settings, "patches"), *self.patches],
            "components": list(dict.fromkeys(map(str, (*list_at(settings, "components"), *components)))),
            "commonAnnotations": _added(annotations, self.annotations, self.force_annotations, "Annotations"),
        }
        edits |= self._labelled(settings) if self.labels else {}
        return settings | self.replaced | {key: value for key, value in edits.items() if value}

    def _images(self, stated: list[Json]) -> list[Object]:
        before = {text_at(image, "name"): map_at(image) for image in stated}
        after = dict(before)
        for text in self.images:
            if not (found := _IMAGE.fullmatch(text)):
                raise RenderError("one of its images is empty")
            name = found["old"] or found["name"]
            given = {"newName": found["old"] and found["name"], "newTag": found["newTag"], "digest": found["digest"]}
            kept = {key: before.get(name, {}).get(key) for key, value in given.items() if value == _AS_BEFORE}
            after[name] = {"name": name} | {key: value for key, value in (given | kept).items() if value}
        return [after[name] for name in sorted(after)]

    def _labelled(self, settings: Object) -> Object:
        entries = list(map(map_at, list_at(settings, "labels")))
        if self.label_without_selector:
            return {"labels": self._without_selector(entries)}
        if self.label_include_templates:
            raise RenderError("labelIncludeTemplates needs labelWithoutSelector, or kustomize refuses it")
        if common := map_at(settings, "commonLabels"):
            return {"commonLabels": _added(common, self.labels, self.force_labels, "Labels")}
        # This means the same as commonLabels, of which kustomize would warn.
        return {"labels": [*entries, {"pairs": self.labels, "includeSelectors": True}]}

    def _without_selector(self, entries: list[Object]) -> list[Object]:
        """A label joins the entry of the same reach that has its key, or else the first such entry."""
        entries = [*map(dict, entries), {"pairs": {}, "includeTemplates": self.label_include_templates}]
        reach = (False, self.label_include_templates)
        alike = [
            one for one in entries if (bool(one.get("includeSelectors")), bool(one.get("includeTemplates"))) == reach
        ]
        for key, value in self.labels.items():
            entry = next((one for one in alike if key in map_at(one, "pairs")), alike[0])
            entry["pairs"] = _added(map_at(entry, "pairs"), {key: value}, self.force_labels, "Labels")
        return entries


def _added(stated: Object, own: Object, is_forced: bool, what: str) -> Object:
    if not is_forced and (both := sorted(stated.keys() & own.keys())):
        raise RenderError(f"its common{what} set {both[0]}, which the kustomization sets too; add forceCommon{what}")
    return stated | own


def _replica(stated: Object) -> Object:
    count = stated.get("count")
    is_a_text = isinstance(count, str) and count.isdecimal()
    return {"name": text_at(stated, "name"), "count": int(str(count)) if is_a_text else count}
