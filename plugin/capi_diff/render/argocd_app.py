"""An Argo CD Application's sources."""

import json
import re
from collections.abc import Iterator
from functools import partial

from capi_normalizers import UsageError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, dig, list_at, map_at, merged, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from . import charts, directory, helm, kustomize, plugin
from .charts import Remote
from .confinement import RenderError, Tree
from .delivery import Policy
from .helm import Release
from .surroundings import Surroundings
from .workshop import Job

KIND = ("argoproj.io", "Application")
FINALIZER = "resources-finalizer.argocd.argoproj.io"
_ITS_OWN_CLUSTER = ("https://kubernetes.default.svc", "https://kubernetes.default.svc:443", "in-cluster")
_IMAGE = re.compile(r"(?:(?P<old>[^=]+)=)?(?P<name>.+?)(?::(?P<tag>[^:/@]+))?(?:@(?P<digest>.+))?")


def policy(app: Object) -> Policy:
    automated = map_at(app, "spec", "syncPolicy", "automated")
    cascades = any(str(name).startswith(FINALIZER) for name in list_at(app, "metadata", "finalizers"))
    return Policy(Tool.ARGO_CD, automated.get("prune") is True and automated.get("enabled") is not False, cascades)


def other_cluster(app: Object, here: Surroundings) -> str:
    """The cluster that it goes to, if that is not this one."""
    named = [text_at(app, "spec", "destination", key).rstrip("/") for key in ("server", "name")]
    ours = (here.destination.rstrip("/"),) if here.destination else (*_ITS_OWN_CLUSTER, "")
    return "" if (named[0] or named[1]) in ours else named[0] or named[1] or "Argo CD's own cluster"


def namespace(app: Object) -> str:
    return text_at(app, "spec", "destination", "namespace")


def jobs(app: Object, here: Surroundings) -> Iterator[Job]:
    sources = list(map(map_at, list_at(app, "spec", "sources"))) or [map_at(app, "spec", "source")]
    named = {text_at(source, "ref"): source for source in sources if text_at(source, "ref")}
    for source in sources:
        if chart := text_at(source, "chart"):
            remote = Remote(text_at(source, "repoURL"), chart, str(source.get("targetRevision", "")))
            yield helm.of_remote(remote, partial(_release, app, source, None, named, here), here.workshop)
        elif text_at(source, "path") or not text_at(source, "ref"):
            yield _of_path(app, source, named, here)


def _tree_of(source: Object, here: Surroundings) -> Tree:
    return here.repositories.tree(text_at(source, "repoURL"), str(source.get("targetRevision") or ""))


def _of_path(app: Object, source: Object, named: Object, here: Surroundings) -> Job:
    tree = _tree_of(source, here)
    folder = tree.join(".", text_at(source, "path") or ".", f"the path {text_at(source, 'path')}")
    if not tree.is_folder(folder):
        raise RenderError(f"its path {folder} does not exist")
    source = _with_overrides(source, tree, folder, objects.identify(app).name)
    if "plugin" in source and dig(source, "plugin"):
        return _of_plugin(app, source["plugin"], tree, folder, here)
    stated = next((key for key in ("helm", "kustomize", "directory") if isinstance(source.get(key), dict)), "")
    if stated == "helm" or (not stated and charts.is_chart(tree, folder)):
        return helm.of_folder(tree, folder, partial(_release, app, source, (tree, folder), named, here), here.workshop)
    if stated == "kustomize" or (not stated and kustomize.file_in(tree, folder)):
        own = map_at(source, "kustomize")
        return kustomize.job(tree, folder, here.workshop, partial(_edited, own=own) if own else None)
    own = map_at(source, "directory")
    return directory.job(tree, folder, own.get("recurse") is True, text_at(own, "include"), text_at(own, "exclude"))


def _with_overrides(source: Object, tree: Tree, folder: str, name: str) -> Object:
    """Files in the source's folder may change all of it but where it is."""
    for path in filter(tree.is_file, (tree.join(folder, f".argocd-source{own}.yaml") for own in ("", f"-{name}"))):
        for document in reader.read(tree.text(path).text, tree.shown(path)):
            source = merged(source, map_at(document.value))
    return source


def _of_plugin(app: Object, settings: Object, tree: Tree, folder: str, here: Surroundings) -> Job:
    if text_at(settings, "name") != "capi-diff":
        raise RenderError(
            f"it needs the plugin {text_at(settings, 'name') or 'that Argo CD discovers'}, and none is run"
        )
    try:
        given = plugin.parameters(list_at(settings, "parameters"))
    except UsageError as error:
        raise RenderError(str(error)) from None
    return plugin.job(tree, folder, given, Release(objects.identify(app).name, namespace(app)), here.workshop)


def _release(app: Object, source: Object, place: tuple[Tree, str] | None, named: Object, here: Surroundings) -> Release:
    own, expand = map_at(source, "helm"), partial(_with_build_variables, app=app, source=source)

    def file(name: str, is_optional: bool = False) -> bytes | str:
        scheme, reference, rest = re.fullmatch(r"(?s)(secrets://)?(?:\$([\w-]+)/)?(.*)", name).groups("")  # type: ignore[union-attr]
        if reference in named:
            return helm.value_file(_tree_of(named[reference], here), ".", scheme + expand(rest), is_optional)
        if place is None and "://" not in name:
            raise RenderError(f"the value file {name} lies inside a remote chart, or names no source")
        return helm.value_file(*place, expand(name), is_optional) if place else name

    values = [file(str(name), own.get("ignoreMissingValueFiles") is True) for name in list_at(own, "valueFiles")]
    values.append((json.dumps(own["valuesObject"]) if own.get("valuesObject") else text_at(own, "values")).encode())
    settings: list[tuple[str, str, str | bytes]] = [
        (
            "set-string" if dig(one, "forceString") is True else "set",
            text_at(one, "name"),
            expand(text_at(one, "value")),
        )
        for one in list_at(own, "parameters")
    ]
    for one in list_at(own, "fileParameters"):
        if isinstance(contents := file(text_at(one, "path")), str):
            raise RenderError("a file parameter cannot be a URL")
        settings.append(("set-file", text_at(one, "name"), contents))
    return Release(
        text_at(own, "releaseName") or objects.identify(app).name,
        text_at(own, "namespace") or namespace(app),
        values,
        settings,
        text_at(own, "kubeVersion"),
        ",".join(map(str, list_at(own, "apiVersions"))),
        with_crds=own.get("skipCrds") is not True,
    )


def _with_build_variables(text: str, app: Object, source: Object) -> str:
    """Argo CD fills these in, and any other name with nothing."""
    known = {
        "NAME": objects.identify(app).name,
        "NAMESPACE": namespace(app),
        "PROJECT_NAME": text_at(app, "spec", "project"),
    }
    fields = {"PATH": "path", "REPO_URL": "repoURL", "TARGET_REVISION": "targetRevision"}
    known |= {f"SOURCE_{name}": text_at(source, field) for name, field in fields.items()}

    def value(found: re.Match[str]) -> str:
        name = found[1] or found[2] or ""
        if name.startswith(("ARGOCD_APP_REVISION", "KUBE_")):
            raise RenderError(f"it uses ${name}, which only Argo CD knows")
        return known.get(name.removeprefix("ARGOCD_APP_"), "") if name.startswith("ARGOCD_APP_") else "$" * (not name)

    return re.sub(r"\$\$|\$\{(\w+)\}|\$(\w+)", value, text)


def _edited(settings: Object, own: Object) -> Object:
    """What `kustomize edit` does for Argo CD."""
    edited = settings | {key: own[key] for key in ("namePrefix", "nameSuffix", "namespace") if own.get(key)}
    replicas = [
        {"name": text_at(one, "name"), "count": _count(map_at(one).get("count"))} for one in list_at(own, "replicas")
    ]
    for key, items in (("images", list(map(_image, list_at(own, "images")))), ("replicas", replicas)):
        edited[key] = list({text_at(item, "name"): item for item in (*list_at(settings, key), *items)}.values())
    edited |= {key: [*list_at(settings, key), *list_at(own, key)] for key in ("patches", "components")}
    edited["commonAnnotations"] = map_at(settings, "commonAnnotations") | map_at(own, "commonAnnotations")
    if labels := map_at(own, "commonLabels"):
        reach = {
            "includeSelectors": not own.get("labelWithoutSelector"),
            "includeTemplates": bool(own.get("labelIncludeTemplates")),
        }
        edited["labels"] = [*list_at(settings, "labels"), {"pairs": labels} | reach]
    return {key: value for key, value in edited.items() if value not in ([], {})}


def _count(value: Json) -> Json:
    return int(value) if isinstance(value, str) and value.isdecimal() else value


def _image(text: Json) -> Object:
    if not (found := _IMAGE.fullmatch(str(text))):
        raise RenderError("one of its images is empty")
    fields = {"name": found["old"] or found["name"], "newName": found["old"] and found["name"]}
    return {
        key: value for key, value in (fields | {"newTag": found["tag"], "digest": found["digest"]}).items() if value
    }
