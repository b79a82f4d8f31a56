"""What Flux's hosts share: the files behind a source, and the values in a ConfigMap or a Secret."""

import binascii
import itertools
import os
from collections.abc import Callable
from typing import NamedTuple, Self

from pathspec import GitIgnoreSpec

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, dig, map_at, text_at

from ...render.source_tree import RenderError, SourceTree
from ..context import HostContext, NotInGit
from ..host import Host
from .ciphertexts import is_unknown

SOURCE_GROUP = "source.toolkit.fluxcd.io"
_NEVER_SHIPPED = (
    ".github/",
    ".circleci/",
    ".travis.yml",
    ".gitlab-ci.yml",
    "appveyor.yml",
    ".drone.yml",
    "cloudbuild.yaml",
    "codeship-services.yml",
    "codeship-steps.yml",
    ".goreleaser.yml",
    ".sops.yaml",
    ".flux.yaml",
)


class SourceReference(NamedTuple):
    kind: str
    namespace: str
    name: str

    @classmethod
    def parse(cls, reference: Object, namespace: str) -> Self:
        return cls(text_at(reference, "kind"), text_at(reference, "namespace") or namespace, text_at(reference, "name"))

    def spec(self, context: HostContext) -> Object:
        return map_at(context.find(Identity(SOURCE_GROUP, *self)), "spec")

    def files(self, context: HostContext, path: str) -> tuple[SourceTree, Callable[[str], bool]]:
        """The source's tree, and whether Flux leaves a path out of its artifact. The host reads the folder `path`."""
        name, path = f"{self.kind}/{self.name}", path or os.curdir
        if context.repositories().knows(name):
            return _with_exclusions(context.tree(name), None)
        try:
            spec = self.spec(context)
        except NotInGit as error:
            if not context.is_last_resort:
                raise
            if_unknown = f"{error}; name its checkout with --repo {name}=FOLDER"
            return _with_exclusions(context.tree(name, "", path, if_unknown), None)
        if spec.get("include"):
            context.usage.obstacle = f"{name} includes other repositories, which is not supported"
        pin = map_at(spec, "ref") if self.kind == "GitRepository" else {}
        tag = text_at(pin, "tag") and f"refs/tags/{pin['tag']}"
        revision = (
            text_at(pin, "commit") or text_at(pin, "name") or text_at(pin, "semver") or tag or text_at(pin, "branch")
        )
        tree = context.tree(text_at(spec, "url") or name, revision, path)
        without_submodules = self.kind == "GitRepository" and spec.get("recurseSubmodules") is not True
        return _with_exclusions(tree, spec.get("ignore"), without_submodules)


class ValuesReference(NamedTuple):
    """A ConfigMap or a Secret that a host takes values from."""

    kind: str
    namespace: str
    name: str
    optional: bool
    values_key: str
    target_path: str

    def data(self, context: HostContext) -> dict[str, str] | None:
        """None if it is optional, and not in Git."""
        obj = context.find(Identity("", self.kind, self.namespace, self.name), self.optional)
        if obj is None:
            return None
        values = {key: str(value) for key, value in map_at(obj, "data").items()}
        if self.kind == "Secret":
            values = {key: _decoded(value) for key, value in values.items()}
            values |= {key: str(value) for key, value in map_at(obj, "stringData").items()}
            context.sandbox.diagnostics.secrets.add([value for value in values.values() if not is_unknown(value)])
        return values


class FluxHost(Host):
    """What a Kustomization and a HelmRelease have in common."""

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        self.mark = f"{self.identity.namespace}/{self.identity.name}"
        self.is_suspended = dig(obj, "spec", "suspend") is True
        self._kube_config = map_at(obj, "spec", "kubeConfig")

    @classmethod
    def mark_on(cls, live: Object) -> str:
        namespace, name = (text_at(objects.labels(live), f"{cls.kind[0]}/{key}") for key in ("namespace", "name"))
        return f"{namespace}/{name}" if name else ""

    def other_cluster(self, destination: str) -> str:
        name = text_at(self._kube_config, "secretRef", "name") or text_at(self._kube_config, "configMapRef", "name")
        return f"the cluster of the kubeConfig {name}" if self._kube_config else ""

    def references(self, entries: list[Json]) -> list[ValuesReference]:
        return [
            ValuesReference(
                text_at(entry, "kind"),
                self.identity.namespace,
                text_at(entry, "name"),
                optional=dig(entry, "optional") is True,
                values_key=text_at(entry, "valuesKey") or "values.yaml",
                target_path=text_at(entry, "targetPath"),
            )
            for entry in entries
        ]


def _decoded(text: str) -> str:
    try:
        return text if is_unknown(text) else binascii.a2b_base64(text).decode(errors="replace")
    except ValueError:
        raise RenderError("a Secret that it refers to holds a value that is not base64") from None


def _with_exclusions(
    tree: SourceTree, own: object, without_submodules: bool = False
) -> tuple[SourceTree, Callable[[str], bool]]:
    """As fluxcd/pkg sourceignore reads the files."""

    def rules_in(folder: str) -> GitIgnoreSpec:
        file = os.path.join(folder, ".sourceignore")
        lines = tree.text(file).text.splitlines() if tree.is_file(file) else []
        if not folder:
            lines = [*lines, *own.splitlines()] if isinstance(own, str) else [*_NEVER_SHIPPED, *lines]
        try:
            return GitIgnoreSpec.from_lines(lines)
        except ValueError as error:
            raise RenderError(f"its source's `ignore`, or {tree.shown(file)}, cannot be read: {error}") from None

    by_folder: dict[str, GitIgnoreSpec] = {}

    def is_left_out(path: str) -> bool:
        steps = path.split(os.sep)
        if without_submodules and any(map(tree.storage.is_submodule, itertools.accumulate(steps, os.path.join))):
            return True
        for depth in range(len(steps)):
            if (folder := os.sep.join(steps[:depth])) not in by_folder:
                by_folder[folder] = rules_in(folder)
            if by_folder[folder].match_file(os.sep.join(steps[depth:])):
                return True
        return False

    return tree, is_left_out
