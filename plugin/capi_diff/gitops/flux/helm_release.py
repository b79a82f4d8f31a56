"""A Flux HelmRelease, rendered as helm-controller would install it."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Self

from capi_normalizers import Identity
from capi_normalizers.kubeyaml import reader, writer
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, clone, dig, list_at, map_at, merged, text_at
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.ownership.gitops_markers import Tool

from ...render import chart_files, helm, kustomize, named_files
from ...render.fetching import RemoteChart
from ...render.helm import ChartFile, Release, ValueFile
from ...render.sandbox import Job, Output, Sandbox
from ...render.source_tree import NotAtHand, RenderError
from .. import hooks
from ..context import HostContext, parsed
from ..host import Host, Removal
from . import strvals
from .ciphertexts import is_unknown
from .sources import FluxHost, SourceReference, ValuesReference, oci_artifact, with_common_metadata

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
    selector_of_marks = "helm.toolkit.fluxcd.io/name"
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
        self._values = map_at(spec, "values")
        crds = text_at(spec, "install", "crds")
        self._with_crds = crds != "Skip" if crds else dig(spec, "install", "skipCRDs") is not True
        self._checks_schema = not any(
            dig(spec, key, "disableSchemaValidation") is True for key in ("install", "upgrade")
        )
        self._common_metadata = map_at(spec, "commonMetadata")
        self._uninstalls_on_failure = _uninstalls_on_failure(map_at(spec, "upgrade"))
        self._post_renderers = list(_post_renderers(spec))
        self._storage_namespace = text_at(spec, "storageNamespace") or own
        self._updates_in_place = text_at(spec, "upgrade", "chartNameChangeStrategy") == "InPlaceUpdate"
        self._found = _Chart()

    def prunes(self, obj: Object) -> bool:
        """An upgrade knows `keep` only in lower case (helm pkg/kube/client.go), and an uninstall in any."""
        return objects.annotations(obj).get("helm.sh/resource-policy") != "keep" and not self._is_hook(obj)

    def _is_uninstalled(self, obj: Object) -> bool:
        return not gitops_markers.has_helms_keep(obj) and not self._is_hook(obj)

    def _is_hook(self, obj: Object) -> bool:
        return bool(gitops_markers.skipped_by(obj, self.tool))

    def cascades_to(self, obj: Object) -> bool:
        return not self.is_suspended and self._is_uninstalled(obj)

    def recreates(self, stored: Object, desired: Object) -> Removal | None:
        return hooks.removal(self, stored, desired) if self._is_hook(desired) else None

    def remedies(self, refused: Identity, obj: Object) -> Removal | None:
        if not self._uninstalls_on_failure or not self._is_uninstalled(obj):
            return None
        return Removal(
            f"{refused} is refused, and {self.name} remedies a failed upgrade by uninstalling its release.",
            "Mend that refusal. To be safe from the next, first merge upgrade.remediation.strategy: rollback.",
        )

    def uninstalls(self, earlier: Self, obj: Object) -> Removal | None:
        """As ReleaseTargetChanged in helm-controller internal/action/verify.go."""
        if not self._is_uninstalled(obj):
            return None
        targets = [
            ("storage namespace", earlier._storage_namespace, self._storage_namespace, "Set storageNamespace to"),
            ("namespace", earlier.namespace, self.namespace, "Leave targetNamespace at"),
            ("release name", earlier._release_name, self._release_name, "Set releaseName to"),
        ]
        for what, old, new, verb in targets:
            if old != new:
                cause = f"{self.name} uninstalls its release, since its {what} goes from {old} to {new}."
                return Removal(cause, f"{verb} {old}, or in an earlier change give each object {self.keep_mark}.")
        return self._for_another_chart(earlier)

    def _for_another_chart(self, earlier: Self) -> Removal | None:
        """A chart that gets its new name at the same address may be there before the HelmRelease's new settings."""
        old, new = earlier._found.name, self._found.name
        has_the_same_address = (self._chart, self._chart_ref) == (earlier._chart, earlier._chart_ref)
        if old == new or (self._updates_in_place and (earlier._updates_in_place or not has_the_same_address)):
            return None
        return Removal(
            f"{self.name} uninstalls its release, since its chart's name goes from {old} to {new}.",
            "In an earlier change, set upgrade.chartNameChangeStrategy: InPlaceUpdate.",
            is_certain=not self._updates_in_place,
        )

    def holds_back_files(self, earlier: Self) -> str:
        """As in source-controller internal/helm/chart/builder_local.go, which keeps the chart that it has packaged."""
        chart = self._found
        if not chart.spec or chart != earlier._found or chart.spec.reconcile_strategy != "ChartVersion":
            return ""
        return (
            f"Flux packages the chart of {self.name} anew only when the chart's version changes. "
            "Raise the version in Chart.yaml, or set reconcileStrategy: Revision."
        )

    def file_that_releases(self) -> str:
        return "Chart.yaml" if self.holds_back_files(self) else ""

    def readings(self, context: HostContext) -> list[Callable[[], object]]:
        return [*super().readings(context), partial(self._read_named, context)]

    def _read_named(self, context: HostContext) -> None:
        chart = self._chart_spec(context)
        if chart.chart and chart.source.kind != "HelmRepository":
            tree = chart.source.artifact(context, chart.chart).tree
            named_files.read(tree, os.curdir, [chart.chart, *chart.values_files])

    def _chart_spec(self, context: HostContext) -> HelmChartSpec:
        reference = self._chart_ref
        if reference and reference.kind == "HelmChart":
            return HelmChartSpec.parse(reference.spec(context), reference.namespace)
        return self._chart

    def jobs(self, context: HostContext) -> Iterator[Job]:
        job = self._of_chart(context)
        yield job._replace(run=lambda: self._post_rendered(job.run(), context.sandbox))

    def _of_chart(self, context: HostContext) -> Job:
        if (reference := self._chart_ref) and reference.kind != "HelmChart":
            spec = reference.spec(context)
            if reference.kind == "OCIRepository":
                return self._of_remote(oci_artifact(spec).as_chart(), [], context)
            raise NotAtHand(f"its chart comes from {reference}, whose files only the cluster holds")
        chart = self._chart_spec(context)
        inside = [ChartFile(name, chart.ignore_missing_values_files) for name in chart.values_files]
        if chart.source.kind == "HelmRepository":
            spec = chart.source.spec(context)
            remote = RemoteChart(text_at(spec, "url"), chart.chart, chart.version, spec.get("insecure") is True)
            return self._of_remote(remote, inside, context)
        artifact, sandbox = chart.source.artifact(context, chart.chart), context.sandbox
        tree = artifact.tree
        path = tree.join(".", chart.chart.lstrip("/"), f"the chart {chart.chart}")
        if tree.is_file(path):
            packed = chart_files.unpacked(tree.read(path), tree.shown(path))
            self._found = _Chart(*helm.name_and_version(packed, tree.shown(path)), chart)
            return helm.of_archive(packed, self._release(inside, context), sandbox, tree.shown(path))
        files = [helm.value_file(tree, ".", name, chart.ignore_missing_values_files) for name in chart.values_files]
        description = helm.description(tree, path)
        self._found = _Chart(text_at(description, "name"), str(description.get("version", "")), chart)
        return helm.of_folder(tree, path, partial(self._release, files, context), sandbox, artifact.is_left_out)

    def _of_remote(self, remote: RemoteChart, files: Sequence[ValueFile], context: HostContext) -> Job:
        """The chart's address stands in for its name, until the chart has been fetched."""
        self._found, sandbox = _Chart(remote.name.rpartition("/")[2]), context.sandbox
        job = helm.of_remote(remote, self._release(files, context), sandbox)

        def run() -> Output:
            name, _ = helm.name_and_version(sandbox.once(helm.unpacked, remote, sandbox), str(remote))
            self._found = _Chart(name)
            return job.run()

        return job._replace(run=run)

    def _release(self, files: Sequence[ValueFile], context: HostContext) -> Release:
        """`files` replace the chart's own values."""
        return Release(
            self._release_name,
            self.namespace,
            [*files, writer.dump(self._composed_values(context)).encode()],
            with_crds=self._with_crds,
            replacing_own_values=len(files),
            checks_schema=self._checks_schema,
        )

    def _composed_values(self, context: HostContext) -> Object:
        """As ChartValuesFromReferences in fluxcd/pkg chartutil/values.go: the references in order, then inline values.

        There as here, a merge shares the mappings that only one side has. So a targetPath beats an inline value if it
        leads into such a mapping, and loses to it otherwise.
        """
        values: Object = {}
        inline, diagnostics = clone(self._values), context.sandbox.diagnostics
        for reference in self.references:
            data, key, what = reference.data(context), reference.values_key, f"{reference.kind} {reference.name}"
            if data is None:
                diagnostics.warn(f"{self.name} was rendered without its optional {what}, which is not in Git")
            elif key not in data:
                if not reference.optional:
                    raise RenderError(f"its {what} has no key {key}")
            elif reference.target_path:
                values = merged(values, inline)
                _set_at_target_path(values, reference, data[key])
            elif is_unknown(data[key]):
                raise NotAtHand(f"its values in {what} are encrypted as a whole, or lie only in the cluster")
            else:
                values = merged(values, clone(map_at(parsed(data[key], what))))
        return map_at(merged(values, inline))

    def _post_rendered(self, output: Output, sandbox: Sandbox) -> Output:
        (source,) = output.texts
        for settings in self._post_renderers:
            source = kustomize.transformed(source, settings, sandbox, self.name)
        if self._common_metadata:
            built = (map_at(document.value) for document in reader.read(source.text, source.name))
            marked = (writer.dump(with_common_metadata(obj, self._common_metadata)) for obj in built)
            source = source._replace(text="---\n".join(marked))
        return output._replace(texts=[source])


def _set_at_target_path(values: Object, reference: ValuesReference, text: str) -> None:
    """As ReplacePathValue in fluxcd/pkg chartutil/values.go."""
    if reference.literal or is_unknown(text):
        strvals.set_at(values, reference.target_path, text)
        return
    is_quoted = text[:1] in ("'", '"') and text.endswith(text[0])
    bare = text.strip("'\"") if is_quoted else text
    strvals.parse_into(values, f"{reference.target_path}={bare}", as_strings=is_quoted)


def _uninstalls_on_failure(upgrade: Object) -> bool:
    """By default helm-controller remedies a failed upgrade only if it may try again."""
    remediation = map_at(upgrade, "remediation")
    is_remedied = bool(remediation.get("retries")) or remediation.get("remediateLastFailure") is True
    only_retries = text_at(upgrade, "strategy", "name") == "RetryOnFailure"
    return text_at(remediation, "strategy") == "uninstall" and is_remedied and not only_retries


def _shortened(name: str) -> str:
    """As ShortenName in helm-controller internal/release/name.go fits it into Helm's limit."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _post_renderers(spec: Object) -> Iterator[Object]:
    """A kustomization for each step of helm-controller internal/postrender. Only inline patches: no file is named."""
    for renderer in list_at(spec, "postRenderers"):
        inline = kustomize.inline_patches(list_at(renderer, "kustomize", "patches"))
        yield {"images": list_at(renderer, "kustomize", "images"), "patches": inline}
