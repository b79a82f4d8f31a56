"""An Argo CD Application, rendered as argo-cd reposerver/repository/repository.go does."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Self

from capi_normalizers import Finding, Rule, UsageError
from capi_normalizers.kubeyaml import reader, writer
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, dig, list_at, map_at, merged, text_at
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.ownership.gitops_markers import Tool

from ...render import helm, kustomize
from ...render.fetching import RemoteChart
from ...render.helm import Release
from ...render.sandbox import Job
from ...render.source_tree import RenderError, SourceTree
from ..context import HostContext
from ..host import Advice, Host
from . import plugin
from .ignore_differences import IGNORED, IgnoreDifferences
from .plugin import Directory

FINALIZER = "resources-finalizer.argocd.argoproj.io"
_ITS_OWN_CLUSTER = ("https://kubernetes.default.svc", "https://kubernetes.default.svc:443", "in-cluster")
_IMAGE = re.compile(r"(?:(?P<old>[^=]+)=)?(?P<name>.+?)(?::(?P<tag>[^:/@]+))?(?:@(?P<digest>.+))?")
_VALUE_FILE = re.compile(r"(?s)(?P<scheme>secrets://|)(?:\$(?P<ref>[\w-]+)/)?")


class HelmParameter(NamedTuple):
    name: str
    value: str
    force_string: bool


class SourceHelm(NamedTuple):
    """ApplicationSourceHelm."""

    release_name: str
    namespace: str
    value_files: list[str]
    ignore_missing_value_files: bool
    values: str
    parameters: list[HelmParameter]
    file_parameters: list[tuple[str, str]]
    kube_version: str
    api_versions: list[str]
    skip_crds: bool

    @classmethod
    def parse(cls, helm: Object) -> Self:
        return cls(
            release_name=text_at(helm, "releaseName"),
            namespace=text_at(helm, "namespace"),
            value_files=list(map(str, list_at(helm, "valueFiles"))),
            ignore_missing_value_files=helm.get("ignoreMissingValueFiles") is True,
            values=writer.dump(helm["valuesObject"]) if helm.get("valuesObject") else text_at(helm, "values"),
            parameters=[
                HelmParameter(text_at(one, "name"), text_at(one, "value"), dig(one, "forceString") is True)
                for one in list_at(helm, "parameters")
            ],
            file_parameters=[(text_at(one, "name"), text_at(one, "path")) for one in list_at(helm, "fileParameters")],
            kube_version=text_at(helm, "kubeVersion"),
            api_versions=list(map(str, list_at(helm, "apiVersions"))),
            skip_crds=helm.get("skipCrds") is True,
        )


class ApplicationSource(NamedTuple):
    """As in argo-cd pkg/apis/application/v1alpha1/types.go."""

    repo_url: str
    path: str
    target_revision: str
    chart: str
    ref: str
    explicit_type: str
    """`helm`, `kustomize` or `directory`, if it has that section."""
    helm: SourceHelm
    kustomize: Object
    directory: Directory
    plugin: Object
    stated: Object
    """All of it, for the files that override a part."""

    @classmethod
    def parse(cls, source: Object) -> Self:
        directory = map_at(source, "directory")
        return cls(
            repo_url=text_at(source, "repoURL"),
            path=text_at(source, "path"),
            target_revision=str(source.get("targetRevision") or ""),
            chart=text_at(source, "chart"),
            ref=text_at(source, "ref"),
            explicit_type=next(
                (key for key in ("helm", "kustomize", "directory") if isinstance(source.get(key), dict)), ""
            ),
            helm=SourceHelm.parse(map_at(source, "helm")),
            kustomize=map_at(source, "kustomize"),
            directory=Directory(
                directory.get("recurse") is True, text_at(directory, "include"), text_at(directory, "exclude")
            ),
            plugin=map_at(source, "plugin"),
            stated=source,
        )

    def tree(self, context: HostContext) -> SourceTree:
        return context.tree(self.repo_url, self.target_revision, self.path)


class Application(Host):
    kind = ("argoproj.io", "Application")
    tool = Tool.ARGO_CD
    reads_release_history = False
    keep_mark = "the annotation argocd.argoproj.io/sync-options: Prune=false,Delete=false"
    way_to_orphan = f"take the finalizer {FINALIZER} off the Application"

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        spec, automated = map_at(obj, "spec"), map_at(obj, "spec", "syncPolicy", "automated")
        self.mark = self.identity.name
        self.namespace = text_at(spec, "destination", "namespace")
        self._prunes_by_itself = automated.get("prune") is True and automated.get("enabled") is not False
        self._has_finalizer = any(str(name).startswith(FINALIZER) for name in list_at(obj, "metadata", "finalizers"))
        self._sync_options = list(map(str, list_at(spec, "syncPolicy", "syncOptions")))
        self._ignored = [IgnoreDifferences.parse(map_at(entry)) for entry in list_at(spec, "ignoreDifferences")]
        self._project = text_at(spec, "project")
        self._cluster = (text_at(spec, "destination", "server") or text_at(spec, "destination", "name")).rstrip("/")
        stated = list_at(spec, "sources") or [dig(spec, "source")]
        self._sources = [ApplicationSource.parse(map_at(source)) for source in stated]

    @classmethod
    def mark_on(cls, live: Object) -> str:
        """An Application outside Argo CD's own namespace has that namespace and `_` before its name."""
        name = gitops_markers.application_name(live) or text_at(objects.labels(live), "app.kubernetes.io/instance")
        return name.rpartition("_")[2]

    def other_cluster(self, destination: str) -> str:
        ours = (destination.rstrip("/"),) if destination else (*_ITS_OWN_CLUSTER, "")
        return "" if self._cluster in ours else self._cluster or "Argo CD's own cluster"

    def _option(self, obj: Object, name: str) -> str:
        """An object's own sync option goes before the Application's."""
        options = (*gitops_markers.sync_options(obj), *self._sync_options)
        return next((option.partition("=")[2] for option in options if option.startswith(f"{name}=")), "")

    def prunes(self, obj: Object) -> bool:
        """As pruneObject in argo-cd gitops-engine/pkg/sync/sync_context.go."""
        return self._option(obj, "Prune") != "false" and not gitops_markers.is_hook(obj)

    def prunes_only_by_hand(self, obj: Object) -> str:
        if not self._prunes_by_itself:
            return "syncs it with pruning"
        return "confirms the pruning" if self._option(obj, "Prune") == "confirm" else ""

    def cascades_to(self, obj: Object) -> bool:
        """As shouldBeDeleted in argo-cd controller/appcontroller.go, for which Prune=false does not count."""
        is_spared = self._option(obj, "Delete") == "false" or gitops_markers.has_helms_keep(obj)
        return self._has_finalizer and not is_spared and objects.group_kind(obj) != objects.CRD

    def forces(self, obj: Object) -> bool:
        """As applyObject in sync_context.go. kubectl forces no server-side apply."""
        return "Force=true" in gitops_markers.sync_options(obj) and self._option(obj, "ServerSideApply") != "true"

    def recreates(self, obj: Object) -> Advice | None:
        own = gitops_markers.sync_options(obj)
        is_only_updated = objects.group_kind(obj) in (objects.CRD, ("", "Namespace"))
        if "Force=true" not in own or "Replace=true" not in (*own, *self._sync_options) or is_only_updated:
            return None
        return Advice(
            f"With the sync options Force=true and Replace=true, {self.name} deletes and recreates it at each sync.",
            "Argo CD reads these options from the live object too, so take Force=true off in the cluster and in Git.",
        )

    def stops_at(self, refused: Object, other: Object | None) -> bool:
        """A sync ends with the first wave in which something fails."""
        return other is not None and _wave(other) > _wave(refused)

    def ignoring_rule(self, desired: Object, finding: Finding) -> Rule | None:
        """Without that option a sync writes an ignored field all the same (argo-cd controller/sync.go)."""
        is_respected = "RespectIgnoreDifferences=true" in self._sync_options
        return IGNORED if is_respected and any(one.covers(desired, finding) for one in self._ignored) else None

    def own_text(self) -> str:
        parts = ("chart", "helm", "kustomize", "plugin")
        return json.dumps([source.stated.get(part) for source in self._sources for part in parts])

    def jobs(self, context: HostContext) -> Iterator[Job]:
        for source in self._sources:
            if source.chart:
                remote = RemoteChart(source.repo_url, source.chart, source.target_revision)
                yield helm.of_remote(remote, self._release(source, None, context), context.sandbox)
            elif source.path or not source.ref:
                yield self._of_path(source, context)

    def _of_path(self, source: ApplicationSource, context: HostContext) -> Job:
        tree, sandbox = source.tree(context), context.sandbox
        folder = tree.join(".", source.path or ".", f"the path {source.path}")
        if not tree.is_folder(folder):
            raise RenderError(f"its path {folder} does not exist")
        source = self._with_overrides(source, tree, folder)
        if source.plugin and text_at(source.plugin, "name") != "capi-diff":
            tree.read_all(folder)
        if source.plugin:
            return plugin.job(
                tree, folder, _plugin_parameters(source.plugin), Release(self.mark, self.namespace), sandbox
            )
        if source.explicit_type == "helm" or (not source.explicit_type and helm.is_chart(tree, folder)):
            return helm.of_folder(tree, folder, partial(self._release, source, (tree, folder), context), sandbox)
        if source.explicit_type == "kustomize" or (not source.explicit_type and kustomize.file_in(tree, folder)):
            edit = partial(_edited, own=source.kustomize) if source.kustomize else None
            return kustomize.job(tree, folder, sandbox, edit)
        return source.directory.job(tree, folder)

    def _with_overrides(self, source: ApplicationSource, tree: SourceTree, folder: str) -> ApplicationSource:
        """Files in the source's folder may change all of it but where it is (mergeSourceParameters)."""
        for name in (".argocd-source.yaml", f".argocd-source-{self.identity.name}.yaml"):
            if tree.is_file(path := tree.join(folder, name)):
                for document in reader.read(tree.text(path).text, tree.shown(path)):
                    source = ApplicationSource.parse(merged(source.stated, map_at(document.value)))
        return source

    def _release(
        self, source: ApplicationSource, place: tuple[SourceTree, str] | None, context: HostContext
    ) -> Release:
        """`place` is the chart's folder, unless the chart is remote."""
        own, file = source.helm, partial(self._file, source, place, context)
        values = [file(name, own.ignore_missing_value_files) for name in own.value_files]
        settings: list[tuple[str, str, str | bytes]] = []
        for name, value, force_string in own.parameters:
            settings.append(("set-string" if force_string else "set", name, self._expanded(value, source)))
        for name, path in own.file_parameters:
            if isinstance(contents := file(path, False), str):
                raise RenderError("a file parameter cannot be a URL")
            settings.append(("set-file", name, contents))
        return Release(
            own.release_name or self.identity.name,
            own.namespace or self.namespace,
            [*values, own.values.encode()],
            settings,
            own.kube_version,
            ",".join(own.api_versions),
            with_crds=not own.skip_crds,
        )

    def _file(
        self,
        source: ApplicationSource,
        place: tuple[SourceTree, str] | None,
        context: HostContext,
        name: str,
        is_optional: bool,
    ) -> bytes | str:
        start = _VALUE_FILE.match(name)
        referred = [other for other in self._sources if start and other.ref == start["ref"]]
        if start and referred:
            path = start["scheme"] + self._expanded(name[start.end() :], source)
            return helm.value_file(referred[-1].tree(context), ".", path, is_optional)
        if place:
            return helm.value_file(*place, self._expanded(name, source), is_optional)
        if "://" not in name:
            raise RenderError(f"the value file {name} lies inside a remote chart, or names no source")
        return name

    def _expanded(self, text: str, source: ApplicationSource) -> str:
        """Argo CD fills in its build environment, and any other name with nothing (newEnv, and Env.Envsubst)."""
        environment = {
            "ARGOCD_APP_NAME": self.identity.name,
            "ARGOCD_APP_NAMESPACE": self.namespace,
            "ARGOCD_APP_PROJECT_NAME": self._project,
            "ARGOCD_APP_SOURCE_PATH": source.path,
            "ARGOCD_APP_SOURCE_REPO_URL": source.repo_url,
            "ARGOCD_APP_SOURCE_TARGET_REVISION": source.target_revision,
        }

        def value(found: re.Match[str]) -> str:
            name = found[1] or found[2]
            if name and name.startswith(("ARGOCD_APP_REVISION", "KUBE_")):
                raise RenderError(f"it uses ${name}, which only Argo CD knows")
            return environment.get(name, "") if name else "$"

        return re.sub(r"\$\$|\$\{(\w+)\}|\$(\w+)", value, text)


def _wave(obj: Object) -> int:
    wave = text_at(objects.annotations(obj), "argocd.argoproj.io/sync-wave")
    return int(wave) if re.fullmatch(r"[-+]?[0-9]{1,18}", wave) else 0


def _plugin_parameters(settings: Object) -> plugin.Parameters:
    if (name := text_at(settings, "name")) != "capi-diff":
        raise RenderError(f"it needs the plugin {name or 'that Argo CD discovers'}, and none is run")
    try:
        return plugin.parameters(list_at(settings, "parameters"))
    except UsageError as error:
        raise RenderError(str(error)) from None


def _edited(settings: Object, own: Object) -> Object:
    """What `kustomize edit` does for Argo CD (argo-cd util/kustomize/kustomize.go)."""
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
