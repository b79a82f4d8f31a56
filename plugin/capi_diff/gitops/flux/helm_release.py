"""A Flux HelmRelease, rendered as helm-controller would install it."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Self

from capi_normalizers.model.values import Object, list_at, map_at, merged, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from ...render import helm
from ...render.fetching import RemoteChart
from ...render.helm import Release
from ...render.sandbox import Job
from ...render.source_tree import RenderError
from ...system.texts import Source
from ..context import HostContext, parsed
from ..delivery import Host
from .ciphertexts import is_unknown
from .sources import FluxHost, SourceReference

_LONGEST_NAME = 53


class HelmChartSpec(NamedTuple):
    chart: str
    version: str
    source: SourceReference
    values_files: list[str]
    ignore_missing_values_files: bool

    @classmethod
    def parse(cls, spec: Object, namespace: str) -> Self:
        return cls(
            text_at(spec, "chart"),
            str(spec.get("version", "")),
            SourceReference.parse(map_at(spec, "sourceRef"), namespace),
            list(map(str, list_at(spec, "valuesFiles"))),
            spec.get("ignoreMissingValuesFiles") is True,
        )


class HelmRelease(FluxHost):
    kind = ("helm.toolkit.fluxcd.io", "HelmRelease")
    tool = Tool.HELM
    is_delivered_by_others = True

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        spec, own = map_at(obj, "spec"), self.identity.namespace
        target, chart_ref = text_at(spec, "targetNamespace"), map_at(spec, "chartRef")
        self.namespace = target or own
        self._release_name = _shortened(
            text_at(spec, "releaseName") or "-".join(filter(None, (target, self.identity.name)))
        )
        self._chart = HelmChartSpec.parse(map_at(spec, "chart", "spec"), own)
        self._chart_ref = SourceReference.parse(chart_ref, own) if chart_ref else None
        self._values, self._values_from = map_at(spec, "values"), self.references(list_at(spec, "valuesFrom"))
        self._with_crds = text_at(spec, "install", "crds") != "Skip"
        self._post_renderers = list(_post_renderers(spec))

    def jobs(self, context: HostContext) -> Iterator[Job]:
        job = self._of_chart(context)
        yield Job(job.inputs, lambda: [self._post_rendered(source, context) for source in job.run()])

    def _of_chart(self, context: HostContext) -> Job:
        chart, without_files = self._chart, partial(self._release, [], context)
        if reference := self._chart_ref:
            spec = reference.spec(context)
            if reference.kind == "OCIRepository":
                registry, _, name = text_at(spec, "url").rpartition("/")
                version = text_at(spec, "ref", "tag") or text_at(spec, "ref", "semver")
                return helm.of_remote(RemoteChart(registry, name, version), without_files, context.sandbox)
            chart = HelmChartSpec.parse(spec, reference.namespace)
        if chart.source.kind == "HelmRepository":
            remote = RemoteChart(text_at(chart.source.spec(context), "url"), chart.chart, chart.version)
            if chart.values_files:
                raise RenderError("its valuesFiles lie inside a remote chart")
            return helm.of_remote(remote, without_files, context.sandbox)
        tree, _ = chart.source.files(context)
        files = [helm.value_file(tree, ".", name, chart.ignore_missing_values_files) for name in chart.values_files]
        folder = tree.join(".", chart.chart.lstrip("/"), f"the chart {chart.chart}")
        return helm.of_folder(tree, folder, partial(self._release, files, context), context.sandbox)

    def _release(self, files: list[bytes | str], context: HostContext) -> Release:
        """`files` replace the chart's values. Then come referred values, inline ones, and those with a target path.

        The order is that of ChartValuesFromReferences in fluxcd/pkg chartutil/values.go.
        """
        values: Object = {}
        settings, diagnostics = [], context.sandbox.diagnostics
        for reference in self._values_from:
            data, key, what = reference.data(context), reference.values_key, f"{reference.kind} {reference.name}"
            if data is None:
                diagnostics.warn(f"{self.name} was rendered without its optional {what}, which is not in Git")
            elif key not in data:
                raise RenderError(f"its {what} has no key {key}")
            elif reference.target_path:
                settings.append(("set-string" if is_unknown(data[key]) else "set", reference.target_path, data[key]))
            elif is_unknown(data[key]):
                raise RenderError(f"its values in {what} are encrypted as a whole")
            else:
                values = merged(values, map_at(parsed(data[key], what)))
        inline = json.dumps(merged(values, self._values)).encode()
        return Release(
            self._release_name,
            self.namespace,
            [*files, inline],
            settings,
            with_crds=self._with_crds,
            with_own_values=not any(files),
        )

    def _post_rendered(self, source: Source, context: HostContext) -> Source:
        for settings in self._post_renderers:
            kustomization = json.dumps(settings | {"resources": ["all.yaml"]})
            files = {"all.yaml": source.text.encode(), "kustomization.yaml": kustomization.encode()}
            source = context.sandbox.output_of(["kustomize", "build", "."], files, self.name)
        return source


def _shortened(name: str) -> str:
    """As ShortenName in helm-controller internal/release/name.go fits it into Helm's limit."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _post_renderers(spec: Object) -> Iterator[Object]:
    """A kustomization for each step of helm-controller internal/postrender. Only inline patches: no file is named."""
    for renderer in list_at(spec, "postRenderers"):
        patches = map(map_at, list_at(renderer, "kustomize", "patches"))
        inline = [{key: patch[key] for key in ("patch", "target") if key in patch} for patch in patches]
        yield {"images": list_at(renderer, "kustomize", "images"), "patches": inline}
    if common := map_at(spec, "commonMetadata"):
        yield {"labels": [{"pairs": map_at(common, "labels")}], "commonAnnotations": map_at(common, "annotations")}
