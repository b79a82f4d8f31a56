"""A Flux HelmRelease, rendered as helm-controller would install it."""

import hashlib
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Self

from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.values import Object, list_at, map_at, merged, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from ...render import helm, kustomize
from ...render.fetching import RemoteChart
from ...render.helm import Release
from ...render.sandbox import Job, Output, Sandbox
from ...render.source_tree import RenderError
from ..context import HostContext, parsed
from ..host import Advice, Host
from .ciphertexts import is_unknown
from .sources import FluxHost, SourceReference

_LONGEST_NAME = 53


class HelmChartSpec(NamedTuple):
    chart: str
    version: str
    source: SourceReference
    values_files: list[str]
    ignore_missing_values_files: bool
    reconcile_strategy: str

    @classmethod
    def parse(cls, spec: Object, namespace: str) -> Self:
        return cls(
            text_at(spec, "chart"),
            str(spec.get("version", "")),
            SourceReference.parse(map_at(spec, "sourceRef"), namespace),
            list(map(str, list_at(spec, "valuesFiles"))),
            spec.get("ignoreMissingValuesFiles") is True,
            text_at(spec, "reconcileStrategy") or "ChartVersion",
        )


class _Chart(NamedTuple):
    """The chart that a HelmRelease turned out to name."""

    name: str = ""
    version_in_git: str = ""
    spec: HelmChartSpec | None = None


class HelmRelease(FluxHost):
    kind = ("helm.toolkit.fluxcd.io", "HelmRelease")
    tool = Tool.HELM
    is_delivered_by_others = True
    keep_mark = "the annotation helm.sh/resource-policy: keep"
    way_to_orphan = "set suspend: true in the HelmRelease"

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
        self._storage_namespace = text_at(spec, "storageNamespace") or own
        self._updates_in_place = text_at(spec, "upgrade", "chartNameChangeStrategy") == "InPlaceUpdate"
        self._found = _Chart()

    def cascades_to(self, obj: Object) -> bool:
        return not self.is_suspended and self.prunes(obj)

    def uninstalls(self, earlier: Self) -> Advice | None:
        """As ReleaseTargetChanged in helm-controller internal/action/verify.go."""
        keep = f"in an earlier change give each object {self.keep_mark}"
        targets = [
            ("storage namespace", earlier._storage_namespace, self._storage_namespace, "Set storageNamespace to"),
            ("namespace", earlier.namespace, self.namespace, "Leave targetNamespace at"),
            ("release name", earlier._release_name, self._release_name, "Set releaseName to"),
        ]
        changes = [(what, old, new, f"{verb} {old}, or {keep}.") for what, old, new, verb in targets]
        if not self._updates_in_place:
            safe_way = "Set upgrade.chartNameChangeStrategy: InPlaceUpdate in the same change."
            changes.append(("chart's name", earlier._found.name, self._found.name, safe_way))
        for what, old, new, safe_way in changes:
            if old != new:
                return Advice(
                    f"{self.name} uninstalls its release, since its {what} goes from {old} to {new}.", safe_way
                )
        return None

    def holds_back_files(self, earlier: Self) -> str:
        """As in source-controller internal/helm/chart/builder_local.go, which keeps the chart that it has packaged."""
        chart = self._found
        if not chart.spec or chart != earlier._found or chart.spec.reconcile_strategy != "ChartVersion":
            return ""
        return (
            f"Flux packages the chart of {self.name} anew only when the chart's version changes. "
            "Raise the version in Chart.yaml, or set reconcileStrategy: Revision."
        )

    def jobs(self, context: HostContext) -> Iterator[Job]:
        job = self._of_chart(context)
        yield job._replace(run=lambda: self._post_rendered(job.run(), context.sandbox))

    def _of_chart(self, context: HostContext) -> Job:
        chart = self._chart
        if reference := self._chart_ref:
            spec = reference.spec(context)
            if reference.kind == "OCIRepository":
                registry, _, name = text_at(spec, "url").rpartition("/")
                version = text_at(spec, "ref", "tag") or text_at(spec, "ref", "semver")
                self._found = _Chart(name)
                return helm.of_remote(RemoteChart(registry, name, version), self._release([], context), context.sandbox)
            chart = HelmChartSpec.parse(spec, reference.namespace)
        if chart.source.kind == "HelmRepository":
            remote = RemoteChart(text_at(chart.source.spec(context), "url"), chart.chart, chart.version)
            if chart.values_files:
                raise RenderError("its valuesFiles lie inside a remote chart")
            self._found = _Chart(chart.chart.rpartition("/")[2])
            return helm.of_remote(remote, self._release([], context), context.sandbox)
        tree, _ = chart.source.files(context, chart.chart)
        files = [helm.value_file(tree, ".", name, chart.ignore_missing_values_files) for name in chart.values_files]
        folder = tree.join(".", chart.chart.lstrip("/"), f"the chart {chart.chart}")
        description = helm.description(tree, folder)
        self._found = _Chart(text_at(description, "name"), str(description.get("version", "")), chart)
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
        inline = writer.dump(merged(values, self._values)).encode()
        return Release(
            self._release_name,
            self.namespace,
            [*files, inline],
            settings,
            with_crds=self._with_crds,
            with_own_values=not any(files),
        )

    def _post_rendered(self, output: Output, sandbox: Sandbox) -> Output:
        (source,) = output.texts
        for settings in self._post_renderers:
            source = kustomize.transformed(source, settings, sandbox, self.name)
        return output._replace(texts=[source])


def _shortened(name: str) -> str:
    """As ShortenName in helm-controller internal/release/name.go fits it into Helm's limit."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _post_renderers(spec: Object) -> Iterator[Object]:
    """A kustomization for each step of helm-controller internal/postrender. Only inline patches: no file is named."""
    for renderer in list_at(spec, "postRenderers"):
        inline = kustomize.inline_patches(list_at(renderer, "kustomize", "patches"))
        yield {"images": list_at(renderer, "kustomize", "images"), "patches": inline}
    if common := map_at(spec, "commonMetadata"):
        yield {"labels": [{"pairs": map_at(common, "labels")}], "commonAnnotations": map_at(common, "annotations")}
