"""Rendered manifests, with who delivers each of them and what could not be rendered."""

import fnmatch
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import Identity, Skipped
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, Object, text_at
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.ownership.gitops_markers import Tool
from capi_normalizers.results import Unseen


class Policy(NamedTuple):
    """What a host does beyond applying."""

    tool: Tool | None = None
    prunes: bool = True
    cascades: bool = True
    """Whether deleting the host deletes what it delivered."""
    forces: bool = False
    ignored: Sequence[Json] = ()
    """A Flux Kustomization's `spec.ignore`."""


class Host(NamedTuple):
    """An Application, an ApplicationSet, a Kustomization or a HelmRelease; or a folder, which has no `obj`."""

    name: str
    obj: Object | None = None
    policy: Policy = Policy()
    parent: "Host | None" = None

    def lineage(self) -> Iterator["Host"]:
        yield self
        yield from self.parent.lineage() if self.parent else ()


class Exclusions(NamedTuple):
    """A project file's `exclude`. Paths start at `folder`."""

    patterns: Sequence[str] = ()
    folder: str = "."

    def has_path(self, absolute: str) -> bool:
        steps = os.path.relpath(absolute, os.path.realpath(self.folder)).split(os.sep) if self.patterns else []
        return self._fit_any(["/".join(steps[:depth]) for depth in range(1, len(steps) + 1)])

    def has_host(self, identity: Identity) -> bool:
        return self._fit_any(
            [f"{identity.kind}/{identity.name}", f"{identity.kind}/{identity.namespace}/{identity.name}"]
        )

    def _fit_any(self, names: list[str]) -> bool:
        globs = (glob.removeprefix("./").removesuffix("/**").strip("/") for glob in self.patterns)
        return any(fnmatch.fnmatchcase(name, glob) for glob in globs for name in names)


class Delivery:
    def __init__(self) -> None:
        self.objects: list[Object] = []
        self.hosts: dict[str, Host] = {}
        self.unread: set[str] = set()
        """The names of the hosts whose objects are not known, for whatever reason."""
        self.may_lack_hosts = False
        """Whether something that may hold hosts could not be searched."""
        self.unseen: list[Unseen] = []
        self.skipped: list[Skipped] = []
        self.secrets: set[str] = set()
        """What was copied out of Secrets into other objects."""
        self._by_name: dict[Identity, dict[str, Host]] = {}

    def add(self, obj: Object, host: Host) -> None:
        identity = objects.identify(obj)
        self.objects.append(obj)
        self._by_name.setdefault(identity._replace(namespace=""), {})[identity.namespace] = host

    def fail(self, name: str, reason: str) -> None:
        self.unread.add(name)
        self.unseen.append(Unseen(name, reason))

    def fail_to_search(self, name: str, reason: str) -> None:
        self.may_lack_hosts = True
        self.fail(name, reason)

    def unread_beside(self, other: "Delivery") -> set[str]:
        """`unread`, and the hosts of another revision that may lie in what could not be searched in this one."""
        return self.unread | (other.hosts.keys() - self.hosts.keys() if self.may_lack_hosts else set())

    def host_of(self, identity: Identity) -> Host | None:
        """A comparison may have given the object a namespace, or taken it away."""
        by_namespace = self._by_name.get(identity._replace(namespace=""), {})
        only = next(iter(by_namespace.values())) if len(by_namespace) == 1 and not identity.namespace else None
        return by_namespace.get(identity.namespace) or by_namespace.get("") or only

    def host_that_made(self, live: Object) -> Host | None:
        """By the marks that hosts leave on what they apply."""
        labels = objects.labels(live)
        for kind, group in (("HelmRelease", "helm"), ("Kustomization", "kustomize")):
            namespace, name = (text_at(labels, f"{group}.toolkit.fluxcd.io/{key}") for key in ("namespace", "name"))
            if name:
                return self.hosts.get(f"{kind} {namespace}/{name}")
        application = gitops_markers.application_name(live) or text_at(labels, "app.kubernetes.io/instance")
        named = (host for host in self.hosts.values() if host.policy.tool is Tool.ARGO_CD)
        return next(
            (one for one in named if text_at(one.obj, "metadata", "name") == application.rpartition("_")[2]), None
        )

    def without(self, unread: set[str]) -> list[Object]:
        """The objects that none of these hosts has a hand in."""
        hosts = (self.host_of(objects.identify(obj)) for obj in self.objects)
        return [
            obj
            for obj, host in zip(self.objects, hosts, strict=True)
            if not host or unread.isdisjoint(one.name for one in host.lineage())
        ]


def is_pruned(obj: Object, base: Delivery, head: Delivery) -> bool:
    """Whether a sync to the head deletes an object that only the base holds."""
    host = base.host_of(objects.identify(obj))
    return not gitops_markers.is_kept_by(obj, host and host.policy.tool) and (not host or _drops(host, head))


def _drops(host: Host, head: Delivery) -> bool:
    if host.name in head.hosts:
        return head.hosts[host.name].policy.prunes
    is_kept = host.parent and host.obj and gitops_markers.is_kept_by(host.obj, host.parent.policy.tool)
    return host.policy.cascades and not is_kept and (not host.parent or _drops(host.parent, head))
