"""A Flux HelmRelease."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial

from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, leaves, list_at, map_at, merged, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from ..system.texts import Source
from . import flux_sources, helm, surroundings
from .charts import Remote
from .confinement import RenderError
from .delivery import Policy
from .helm import Release
from .surroundings import Surroundings
from .templating import parsed
from .workshop import Job

KIND = ("helm.toolkit.fluxcd.io", "HelmRelease")
_LONGEST_NAME = 53


def policy(_: Object) -> Policy:
    return Policy(Tool.HELM)


def namespace(obj: Object) -> str:
    return text_at(obj, "spec", "targetNamespace") or objects.identify(obj).namespace


def jobs(obj: Object, here: Surroundings) -> Iterator[Job]:
    job = _of_chart(obj, here)
    yield job._replace(run=lambda: [_post_rendered(obj, source, here) for source in job.run()])


def _of_chart(obj: Object, here: Surroundings) -> Job:
    chart, space = map_at(obj, "spec", "chart", "spec"), objects.identify(obj).namespace
    if reference := map_at(obj, "spec", "chartRef"):
        chart, space = (
            map_at(flux_sources.referred(reference, space, here), "spec"),
            text_at(reference, "namespace") or space,
        )
    if text_at(reference, "kind") == "OCIRepository":
        registry, _, name = text_at(chart, "url").rpartition("/")
        version = text_at(chart, "ref", "tag") or text_at(chart, "ref", "semver")
        return helm.of_remote(Remote(registry, name, version), partial(_release, obj, [], here), here.workshop)
    source, names = map_at(chart, "sourceRef"), list(map(str, list_at(chart, "valuesFiles")))
    if text_at(source, "kind") == "HelmRepository":
        url = text_at(flux_sources.referred(source, space, here), "spec", "url")
        if names:
            raise RenderError("its valuesFiles lie inside a remote chart")
        remote = Remote(url, text_at(chart, "chart"), str(chart.get("version", "")))
        return helm.of_remote(remote, partial(_release, obj, [], here), here.workshop)
    tree, _ = flux_sources.files_of(source, space, here)
    files = [helm.value_file(tree, ".", name, chart.get("ignoreMissingValuesFiles") is True) for name in names]
    folder = tree.join(".", text_at(chart, "chart").lstrip("/"), f"the chart {text_at(chart, 'chart')}")
    return helm.of_folder(tree, folder, partial(_release, obj, files, here), here.workshop)


def _release(obj: Object, files: list[bytes | str], here: Surroundings) -> Release:
    """`files` replace the chart's values. Then come referred values, inline ones, and those with a target path."""
    spec, identity = map_at(obj, "spec"), objects.identify(obj)
    values: Object = {}
    settings = []
    for reference in map(map_at, list_at(spec, "valuesFrom")):
        data, key = here.data_of(reference, identity.namespace), text_at(reference, "valuesKey") or "values.yaml"
        what = f"{text_at(reference, 'kind')} {text_at(reference, 'name')}"
        if data is None:
            here.workshop.notes.append(f"{identity} was rendered without its optional {what}, which is not in Git")
        elif key not in data:
            raise RenderError(f"its {what} has no key {key}")
        elif path := text_at(reference, "targetPath"):
            settings.append(("set-string" if surroundings.is_unknown(data[key]) else "set", path, data[key]))
        elif surroundings.is_unknown(data[key]):
            raise RenderError(f"its values in {what} are encrypted as a whole")
        else:
            values = merged(values, own := map_at(parsed(data[key], what)))
            here.secrets.update(one for _, one in leaves(own) if isinstance(one, str) and what.startswith("Secret"))
    inline = json.dumps(merged(values, map_at(spec, "values"))).encode()
    return Release(
        _release_name(obj),
        namespace(obj),
        [*files, inline],
        settings,
        with_crds=text_at(spec, "install", "crds") != "Skip",
        with_own_values=not any(files),
    )


def _release_name(obj: Object) -> str:
    """As helm-controller's `release.ShortenName` fits it into Helm's limit."""
    parts = (text_at(obj, "spec", "targetNamespace"), objects.identify(obj).name)
    name = text_at(obj, "spec", "releaseName") or "-".join(filter(None, parts))
    digest = hashlib.sha256(name.encode()).hexdigest()
    return name if len(name) <= _LONGEST_NAME else f"{name[:40]}-{digest[:12]}"


def _post_rendered(obj: Object, source: Source, here: Surroundings) -> Source:
    kustomizations = [_step(map_at(renderer, "kustomize")) for renderer in list_at(obj, "spec", "postRenderers")]
    if common := map_at(obj, "spec", "commonMetadata"):
        kustomizations.append(
            {"labels": [{"pairs": map_at(common, "labels")}], "commonAnnotations": map_at(common, "annotations")}
        )
    for settings in kustomizations:
        files = {
            "all.yaml": source.text.encode(),
            "kustomization.yaml": json.dumps(settings | {"resources": ["all.yaml"]}).encode(),
        }
        source = here.workshop.output_of(["kustomize", "build", "."], files, str(objects.identify(obj)))
    return source


def _step(settings: Object) -> Object:
    """Only inline patches, so that no file is named."""
    patches = [
        {key: one[key] for key in map_at(one).keys() & {"patch", "target"}} for one in list_at(settings, "patches")
    ]
    return {"images": list_at(settings, "images"), "patches": patches}
