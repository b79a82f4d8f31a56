"""The sources of an Application, rendered as argo-cd reposerver/repository/repository.go does."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Self

from capi_normalizers import UsageError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Json, Object, dig, leaves, list_at, map_at, text_at

from ...render import fetching, helm, kustomize, named_files
from ...render.fetching import OciArtifact, RemoteChart
from ...render.helm import Release
from ...render.sandbox import Job, Output
from ...render.source_tree import NotAtHand, RenderError, SourceTree
from .. import fields
from ..context import HostContext
from . import plugin
from .build_environment import BuildEnvironment
from .plugin import Directory
from .source_helm import Places, SourceHelm
from .source_kustomize import SourceKustomize

_TYPES = ("helm", "kustomize", "directory", "plugin")
_ONLY_QUALIFY = ("forceCommonLabels", "forceCommonAnnotations", "commonAnnotationsEnvsubst")
_ONLY_QUALIFY_LABELS = ("labelWithoutSelector", "labelIncludeTemplates")
_LISTS_OF_FILES = (("valueFiles",), ("components",))
_LISTS_WITH_PATHS = (("fileParameters",), ("patches",))


class ApplicationSource(NamedTuple):
    """As in argo-cd pkg/apis/application/v1alpha1/types.go."""

    repo_url: str
    path: str
    target_revision: str
    chart: str
    ref: str
    sections: Object
    """Those that say how it is rendered."""

    @classmethod
    def parse(cls, source: Object) -> Self:
        """An empty section is taken out, as by NormalizeSource in argo-cd util/argo/argo.go."""
        return cls(
            repo_url=text_at(source, "repoURL"),
            path=text_at(source, "path"),
            target_revision=str(source.get("targetRevision") or ""),
            chart=text_at(source, "chart"),
            ref=text_at(source, "ref"),
            sections={key: source[key] for key in _TYPES if _counts(key, source.get(key))},
        )

    @classmethod
    def all_of(cls, spec: Object) -> list[Self]:
        """The hydrator renders its drySource, and Argo CD syncs that output as it is."""
        stated = [dry] if (dry := map_at(spec, "sourceHydrator", "drySource")) else list_at(spec, "sources")
        return [cls.parse(map_at(source)) for source in stated or [dig(spec, "source")]]

    def tree(self, context: HostContext) -> SourceTree:
        return context.tree(self.repo_url, self.target_revision, self.path)

    def names_of_files(self) -> Iterator[str]:
        """All that may be one. A plugin can take any word for a path."""
        for location, value in leaves(self.sections):
            if location[:1] == ("plugin",):
                yield from named_files.names_in(str(value))
            elif location[1:3] == ("jsonnet", "libs"):
                yield f"/{value}"
            elif location[1:2] in _LISTS_OF_FILES or (location[1:2] in _LISTS_WITH_PATHS and location[-1] == "path"):
                yield str(value)


def _counts(name: str, section: Json) -> bool:
    if not isinstance(section, dict) or name == "plugin":
        return isinstance(section, dict)
    values = [value for key, value in section.items() if key not in (*_ONLY_QUALIFY, *_ONLY_QUALIFY_LABELS, "jsonnet")]
    return any((*values, *map_at(section, "jsonnet").values())) or section.get("valuesObject") == {}


def merge_patched(under: Json, patch: Json) -> Json:
    """As RFC 7386 has it, where a null removes its key."""
    if not isinstance(patch, dict):
        return patch
    result = map_at(under) | {key: merge_patched(map_at(under).get(key), value) for key, value in patch.items()}
    return {key: value for key, value in result.items() if value is not None or key not in patch}


def _with_places(
    sources: Sequence[ApplicationSource], environment: BuildEnvironment, context: HostContext
) -> Iterator[tuple[ApplicationSource, Places]]:
    by_ref = {source.ref: partial(source.tree, context) for source in sources if source.ref}
    for source in sources:
        own = environment._replace(
            source_path=source.path, source_repo_url=source.repo_url, source_target_revision=source.target_revision
        )
        yield source, Places(None, ".", by_ref, own)


def jobs(sources: Sequence[ApplicationSource], environment: BuildEnvironment, context: HostContext) -> Iterator[Job]:
    return filter(None, (_job(*one, context) for one in _with_places(sources, environment, context)))


def readings(
    sources: Sequence[ApplicationSource], environment: BuildEnvironment, context: HostContext
) -> Iterator[Callable[[], object]]:
    for source, places in _with_places(sources, environment, context):
        yield partial(_job, source, places, context)
        is_in_git = not source.chart and not context.is_published(source.repo_url, source.path)
        if has_a_folder := is_in_git and bool(source.path or not source.ref):
            yield partial(_read_named, source, os.curdir, places, context)
        for name in source.names_of_files():
            if has_a_folder or places.lender_of(name):
                yield partial(_read_named, source, name, places, context)


def _read_named(source: ApplicationSource, name: str, places: Places, context: HostContext) -> None:
    lender = places.lender_of(name)
    tree, folder = (lender(), os.curdir) if lender else (source.tree(context), source.path.lstrip("/"))
    path = name.partition("://")[2] or name
    path = "/" + path.partition("/")[2] if lender else path
    with contextlib.suppress(NotAtHand):  # A variable that is not known stands for anything.
        path = places.environment.expanded(path)
    named_files.read(tree, folder, [path])


def _job(source: ApplicationSource, places: Places, context: HostContext) -> Job | None:
    """None for a source that only lends its files to the others."""
    if not source.repo_url:
        raise NotAtHand("it has no source, or one without a repoURL")
    if source.chart:
        remote = RemoteChart(source.repo_url, source.chart, source.target_revision)
        return helm.of_remote(remote, _release(source.sections, places), context.sandbox)
    if context.is_published(source.repo_url, source.path):
        return _of_artifact(source, places, context)
    return _of_path(source, source.tree(context), places, context) if source.path or not source.ref else None


def _release(sections: Object, places: Places) -> Release:
    return SourceHelm.parse(map_at(sections, "helm")).release(places)


def _of_artifact(source: ApplicationSource, places: Places, context: HostContext) -> Job:
    """An OCI artifact holds a chart or a folder, and only the registry knows which."""
    artifact, sandbox = OciArtifact(source.repo_url, source.target_revision), context.sandbox
    as_a_chart = helm.of_remote(artifact.as_chart(), _release(source.sections, places), sandbox)

    def run() -> Output:
        if "helm" in source.sections or (not source.sections and fetching.is_a_chart(artifact, sandbox)):
            return as_a_chart.run()
        return _of_path(source, context.pulled(artifact), places, context).run()

    return Job(run, is_remote=True)


def _of_path(source: ApplicationSource, tree: SourceTree, places: Places, context: HostContext) -> Job:
    folder, sandbox = tree.join(".", source.path or ".", f"the path {source.path}"), context.sandbox
    if not tree.is_folder(folder):
        raise NotAtHand(f"its path {folder} does not exist")
    environment = places.environment
    sections = _with_overrides(source.sections, tree, folder, environment.name, context)
    stated = [name for name in _TYPES if isinstance(sections.get(name), dict)]
    if len(stated) > 1:
        context.usage.obstacle = f"its source has both {' and '.join(stated)}, which Argo CD refuses"
    kind = stated[0] if stated else _discovered(tree, folder)
    own = map_at(sections, kind)
    if "plugin" in stated:
        given = _plugin_parameters(map_at(sections, "plugin"), tree, folder)
        return plugin.job(tree, folder, given, Release(environment.name, environment.namespace), sandbox)
    if kind == "helm":
        release = partial(_release, sections, places._replace(tree=tree, folder=folder))
        return helm.of_folder(tree, folder, release, sandbox)
    if kind == "kustomize":

        def edit(settings: Object) -> Object:
            edits = SourceKustomize.parse(own, environment)
            return edits.edited(settings, lambda path: tree.exists(tree.join(folder, path)))

        return kustomize.job(tree, folder, sandbox, edit if own else None)
    return Directory(own.get("recurse") is True, text_at(own, "include"), text_at(own, "exclude")).job(tree, folder)


def _discovered(tree: SourceTree, folder: str) -> str:
    """In Discover of argo-cd util/app/discovery the later file name wins, and each kustomization's is the later."""
    if kustomize.file_in(tree, folder):
        return "kustomize"
    return "helm" if helm.is_chart(tree, folder) else "directory"


def _with_overrides(sections: Object, tree: SourceTree, folder: str, name: str, context: HostContext) -> Object:
    """Files in the source's folder may change all of it but where it is (mergeSourceParameters)."""
    for file in (".argocd-source.yaml", f".argocd-source-{name}.yaml"):
        if tree.is_file(path := tree.join(folder, file)):
            for document in reader.read(tree.text(path).text, tree.shown(path))[:1]:
                sections = merge_patched(sections, map_at(document.value))
            if obstacle := fields.obstacle_in(sections, "ApplicationSource"):
                context.usage.obstacle = f"{tree.shown(path)}: {obstacle}"
    return sections


def _plugin_parameters(settings: Object, tree: SourceTree, folder: str) -> plugin.Parameters:
    if (name := text_at(settings, "name")) != "capi-diff":
        named_files.read_all(tree, folder)
        raise NotAtHand(f"it needs the plugin {name or 'that Argo CD discovers'}, and none is run")
    try:
        return plugin.parameters(list_at(settings, "parameters"))
    except UsageError as error:
        raise RenderError(str(error)) from None
