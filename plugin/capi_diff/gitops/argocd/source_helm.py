"""A source's `helm` section, as helmTemplate in argo-cd reposerver/repository/repository.go reads it."""

import os
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple, Self

from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.values import Object, dig, list_at, text_at

from ...render import globs, helm
from ...render.helm import ChartFile, Release, ValueFile
from ...render.source_tree import NotAtHand, RenderError, SourceTree
from .build_environment import BuildEnvironment

_REFERENCE = re.compile(r"(?P<scheme>secrets://|)\$(?P<ref>[\w-]+)/")
_GLOB = re.compile(r"[*?\[]")


class HelmParameter(NamedTuple):
    name: str
    value: str
    force_string: bool


class Located(NamedTuple):
    """A file that a source names. Without a tree it lies inside a remote chart, or `name` is its URL."""

    tree: SourceTree | None
    folder: str
    name: str

    @property
    def key(self) -> tuple[str, str]:
        if not self.tree or "://" in self.name:
            return "", self.name
        return self.tree.root, os.path.normpath(os.path.join(os.sep, self.folder, self.name))

    def matches(self) -> list["Located"]:
        """In the order of doublestar.FilepathGlob, which takes a folder's own files before those beneath it."""
        if not self.tree:
            raise NotAtHand(f"the value files {self.name} lie inside a remote chart; name each of them")
        pattern = os.path.normpath(os.path.join(self.folder, self.name)).lstrip("/")
        top = self.tree.join(".", os.path.dirname(re.split(r"[*?\[{]", pattern)[0]), f"the value file {self.name}")
        paths = self.tree.walk(top, through_links=True) if self.tree.is_folder(top) else ()
        return [Located(self.tree, ".", path) for path in paths if globs.doublestar_match(pattern, path)]

    def contents(self, is_optional: bool) -> ValueFile:
        if self.tree:
            return helm.value_file(self.tree, self.folder, self.name, is_optional)
        return self.name if "://" in self.name else ChartFile(self.name, is_optional)


class Places(NamedTuple):
    """Where the files that a source names are looked for."""

    tree: SourceTree | None
    folder: str
    by_ref: Mapping[str, Callable[[], SourceTree]]
    environment: BuildEnvironment

    def lender_of(self, name: str) -> Callable[[], SourceTree] | None:
        """The source that a name such as `$values/prod.yaml` refers to."""
        start = _REFERENCE.match(name)
        return self.by_ref.get(start["ref"]) if start else None

    def located(self, name: str) -> Located:
        start = _REFERENCE.match(name)
        if start and start["ref"] in self.by_ref:
            path = start["scheme"] + self.environment.expanded(name[start.end() :])
            return Located(self.by_ref[start["ref"]](), ".", path)
        if start and not self.tree and not start["ref"].startswith("ARGOCD_"):
            raise RenderError(f"the value file {name} names no source")
        return Located(self.tree, self.folder, self.environment.expanded(name))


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
    skip_tests: bool
    skip_schema_validation: bool

    @classmethod
    def parse(cls, own: Object) -> Self:
        has_an_object = isinstance(own.get("valuesObject"), dict)
        return cls(
            release_name=text_at(own, "releaseName"),
            namespace=text_at(own, "namespace"),
            value_files=list(map(str, list_at(own, "valueFiles"))),
            ignore_missing_value_files=own.get("ignoreMissingValueFiles") is True,
            values=writer.dump(own["valuesObject"]) if has_an_object else text_at(own, "values"),
            parameters=[
                HelmParameter(text_at(one, "name"), text_at(one, "value"), dig(one, "forceString") is True)
                for one in list_at(own, "parameters")
            ],
            file_parameters=[(text_at(one, "name"), text_at(one, "path")) for one in list_at(own, "fileParameters")],
            kube_version=text_at(own, "kubeVersion"),
            api_versions=list(map(str, list_at(own, "apiVersions"))),
            skip_crds=own.get("skipCrds") is True,
            skip_tests=own.get("skipTests") is True,
            skip_schema_validation=own.get("skipSchemaValidation") is True,
        )

    def release(self, places: Places) -> Release:
        values = [file.contents(self.ignore_missing_value_files) for file in self._value_files(places)]
        settings: list[tuple[str, str, str | bytes]] = []
        for name, value, force_string in self.parameters:
            settings.append(("set-string" if force_string else "set", name, places.environment.expanded(value)))
        for name, path in self.file_parameters:
            if not isinstance(contents := places.located(path).contents(is_optional=False), bytes):
                raise NotAtHand("a file parameter cannot be a URL, or lie inside a remote chart")
            settings.append(("set-file", name, contents))
        return Release(
            self.release_name or places.environment.name,
            self.namespace or places.environment.namespace,
            [*values, self.values.encode(errors="replace")],
            settings,
            self.kube_version,
            ",".join(self.api_versions),
            with_crds=not self.skip_crds,
            with_tests=not self.skip_tests,
            checks_schema=not self.skip_schema_validation,
        )

    def _value_files(self, places: Places) -> list[Located]:
        """As getResolvedValueFiles: each file counts once, and where it is named rather than where a glob finds it."""
        stated = list(map(places.located, self.value_files))
        named, found = {one.key for one in stated}, dict[tuple[str, str], Located]()
        for one in stated:
            if "://" in one.name or not _GLOB.search(one.name):
                found.setdefault(one.key, one)
                continue
            if not (matches := one.matches()) and not self.ignore_missing_value_files:
                raise RenderError(f"no value file matches {one.name}")
            found |= {match.key: match for match in matches if match.key not in named}
        return list(found.values())
