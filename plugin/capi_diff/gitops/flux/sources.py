"""What Flux's hosts share: the files behind a source, and the values in a ConfigMap or a Secret."""

import binascii
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Self

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, dig, list_at, map_at, text_at

from ...render.fetching import OciArtifact
from ...render.source_tree import NotAtHand, RenderError
from ..context import HostContext, NotInGit
from ..host import Host
from .artifact import Artifact, Include
from .ciphertexts import is_unknown

SOURCE_GROUP = "source.toolkit.fluxcd.io"
_DEEPEST_INCLUDE = 5
_INVENTORY_ID = re.compile(r"([^_]*)_(.+)_([^_]*)_([^_]+)")
_FIRST_LAYER = ("", "application/vnd.cncf.flux.content.v1.tar+gzip")


class SourceReference(NamedTuple):
    kind: str
    namespace: str
    name: str

    @classmethod
    def parse(cls, reference: Object, namespace: str) -> Self:
        return cls(text_at(reference, "kind"), text_at(reference, "namespace") or namespace, text_at(reference, "name"))

    def __str__(self) -> str:
        """As --repo takes it."""
        return f"{self.kind}/{self.name}"

    def spec(self, context: HostContext) -> Object:
        if not self.kind or not self.name:
            raise NotAtHand("its sourceRef lacks a kind or a name; if a patch sets them, follow what applies that")
        return map_at(context.find(Identity(SOURCE_GROUP, *self)), "spec")

    def published(self, context: HostContext, path: str) -> OciArtifact | None:
        """The OCI artifact that must be fetched for a host, if no local folder stands for it."""
        if self.kind != "OCIRepository" or context.repositories().knows(str(self)):
            return None
        try:
            spec = self.spec(context)
        except NotInGit:
            return None  # `artifact` says what to do.
        if not context.is_published(text_at(spec, "url"), path):
            return None
        is_a_range = text_at(spec, "ref", "semver") and not text_at(spec, "ref", "digest")
        if is_a_range or text_at(spec, "layerSelector", "mediaType") not in _FIRST_LAYER:
            cause = f"{self} picks its artifact by semver or its layer by type, which is followed only for a chart"
            raise NotAtHand(f"{cause}; name a folder with its files with --repo {self}=FOLDER")
        return oci_artifact(spec)

    def artifact(self, context: HostContext, path: str, depth: int = 0) -> Artifact:
        """The host is going to read the folder `path`."""
        name, path = str(self), path or os.curdir
        try:
            spec = self.spec(context)
        except NotInGit as error:
            if not context.is_last_resort:
                raise
            return Artifact(context.tree(name, "", path, f"{error}; name its checkout with --repo {name}=FOLDER"))
        is_git, is_named = self.kind == "GitRepository", context.repositories().knows(name)
        revision = _revision(map_at(spec, "ref")) if is_git and not is_named else ""
        tree = context.tree(name if is_named else text_at(spec, "url") or name, revision, path)
        includes = list(self._includes(spec, context, depth))
        for taken in (one.to_path for one in includes if tree.exists(one.to_path)):
            context.usage.obstacle = f"{name} includes a repository at {taken}, which exists already, so Flux fails"
        sparse_checkout = list(map(str, list_at(spec, "sparseCheckout")))
        without_submodules = is_git and spec.get("recurseSubmodules") is not True
        return Artifact(tree, text_at(spec, "ignore"), sparse_checkout, without_submodules, includes)

    def _includes(self, spec: Object, context: HostContext, depth: int) -> Iterator[Include]:
        """Without one of them, the source's own files still show whether a change concerns a host."""
        try:
            for entry in list_at(spec, "include"):
                yield self._included(map_at(entry), context, depth)
        except NotInGit:
            raise
        except RenderError as error:
            context.usage.obstacle = context.usage.obstacle or str(error)

    def _included(self, entry: Object, context: HostContext, depth: int) -> Include:
        if depth >= _DEEPEST_INCLUDE:
            raise RenderError(f"{self} is part of a cycle of includes, or of more than {_DEEPEST_INCLUDE} in a row")
        other = self._replace(name=text_at(entry, "repository", "name"))
        from_path, to_path = _inside(text_at(entry, "fromPath")), _inside(text_at(entry, "toPath") or other.name)
        artifact = other.artifact(context, from_path, depth + 1)
        if not artifact.tree.exists(from_path):
            raise RenderError(f"{self} includes {from_path} of {other}, which does not exist")
        return Include(artifact, artifact.tree.real(from_path), to_path)


def _inside(path: str) -> str:
    """As SecureJoin has it, `..` ends at the top."""
    return os.path.normpath(os.path.join(os.sep, path)).lstrip(os.sep) or os.curdir


def _revision(ref: Object) -> str:
    tag = text_at(ref, "tag") and f"refs/tags/{ref['tag']}"
    return text_at(ref, "commit") or text_at(ref, "name") or text_at(ref, "semver") or tag or text_at(ref, "branch")


def oci_artifact(spec: Object) -> OciArtifact:
    """Of an OCIRepository."""
    reference = text_at(spec, "ref", "digest") or text_at(spec, "ref", "semver") or text_at(spec, "ref", "tag")
    return OciArtifact(text_at(spec, "url"), reference, spec.get("insecure") is True)


def with_common_metadata(obj: Object, common: Object) -> Object:
    """It goes on the object's own metadata, and on no template in it."""
    stated = [key for key in ("labels", "annotations") if map_at(common, key)]
    metadata = map_at(obj, "metadata")
    return obj | {"metadata": metadata | {key: map_at(metadata, key) | common[key] for key in stated}}


class ValuesReference(NamedTuple):
    """A ConfigMap or a Secret that a host takes values from."""

    kind: str
    namespace: str
    name: str
    optional: bool
    values_key: str
    target_path: str
    literal: bool

    def data(self, context: HostContext) -> dict[str, str] | None:
        """None if it is optional, and not in Git."""
        obj = context.find(Identity("", self.kind, self.namespace, self.name), self.optional)
        if obj is None:
            return None
        values = {key: str(value) for key, value in map_at(obj, "data").items()}
        if self.kind == "Secret":
            values = {key: _decoded(value) for key, value in values.items()}
            values |= {key: str(value) for key, value in map_at(obj, "stringData").items()}
            context.sandbox.follow_secrets([value for value in values.values() if not is_unknown(value)])
        return values


class FluxHost(Host):
    """What a Kustomization, a HelmRelease and a ResourceSet have in common."""

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        self.mark = f"{self.identity.namespace}/{self.identity.name}"
        self.is_suspended = dig(obj, "spec", "suspend") is True
        self._kube_config = map_at(obj, "spec", "kubeConfig")
        entries = [*list_at(obj, "spec", "valuesFrom"), *list_at(obj, "spec", "postBuild", "substituteFrom")]
        self.references = self._references(entries)

    def readings(self, context: HostContext) -> list[Callable[[], object]]:
        return [partial(reference.data, context) for reference in self.references]

    @classmethod
    def mark_on(cls, live: Object) -> str:
        prefix = cls.label_prefix or cls.kind[0]
        namespace, name = (text_at(objects.labels(live), f"{prefix}/{key}") for key in ("namespace", "name"))
        return f"{namespace}/{name}" if name else ""

    @classmethod
    def inventory(cls, live: Object) -> list[Identity] | None:
        """An id is `namespace_name_group_kind`, with two underscores for a colon in the name."""
        if not isinstance(dig(live, "status", "inventory"), dict):
            return None
        ids = (_INVENTORY_ID.fullmatch(text_at(one, "id")) for one in list_at(live, "status", "inventory", "entries"))
        return [Identity(one[3], one[4], one[1], one[2].replace("__", ":")) for one in ids if one]

    def other_cluster(self, destination: str) -> str:
        name = text_at(self._kube_config, "secretRef", "name") or text_at(self._kube_config, "configMapRef", "name")
        return f"the cluster of the kubeConfig {name}" if self._kube_config else ""

    def _references(self, entries: list[Json]) -> list[ValuesReference]:
        return [
            ValuesReference(
                text_at(entry, "kind"),
                self.identity.namespace,
                text_at(entry, "name"),
                optional=dig(entry, "optional") is True,
                values_key=text_at(entry, "valuesKey") or "values.yaml",
                target_path=text_at(entry, "targetPath"),
                literal=dig(entry, "literal") is True,
            )
            for entry in entries
        ]


def _decoded(text: str) -> str:
    try:
        return text if is_unknown(text) else binascii.a2b_base64(text).decode(errors="replace")
    except ValueError:
        raise RenderError("a Secret that it refers to holds a value that is not base64") from None
