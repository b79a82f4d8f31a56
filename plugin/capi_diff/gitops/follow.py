"""Following the hosts' own objects to what they deliver, recursively."""

import contextlib
from collections.abc import Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from capi_normalizers import Identity, InputError, Skipped
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, dig, same, text_at
from capi_normalizers.pairing.objects import in_namespace
from capi_normalizers.schemas import registry

from ..render.sandbox import Job, Sandbox
from ..settings import Settings
from ..sources.manifests import Reader
from ..system.parallel import Pool
from .argocd.application import Application
from .argocd.application_set import ApplicationSet
from .context import HostContext, NotInGit, Repositories
from .delivery import Delivery, Host
from .flux.helm_release import HelmRelease
from .flux.kustomization import Kustomization

HOSTS: tuple[type[Host], ...] = (HelmRelease, Kustomization, Application, ApplicationSet)
"""Every kind of host. Where a live object has the marks of several, the first of them applied it."""
BY_KIND = {host.kind: host for host in HOSTS}
_DEEPEST = 12
_MOST_HOSTS = 10_000


class Found(NamedTuple):
    """An object that the search came across, and its file, if it has one."""

    obj: Object
    file: str = ""


class _Phase(Enum):
    """Where a host may find an object that it refers to."""

    DELIVERED = auto()
    """Only among what has been delivered, since a host may patch an object on its way."""
    LAST_RESORT = auto()
    """No more is going to be delivered, so one that merely lies in the paths will do."""


class _Rendered(NamedTuple):
    delivered: Sequence[Object] = ()
    generated: Sequence[Object] = ()
    inputs: Sequence[str] = ()
    error: Exception | None = None
    passed_over: str = ""


class Follower:
    def __init__(
        self, given: Settings, reader: Reader, sandbox: Sandbox, repositories: Repositories, pool: Pool
    ) -> None:
        self.delivery, self._settings, self._reader, self._pool = Delivery(HOSTS), given, reader, pool
        self._contexts = {phase: HostContext(repositories, sandbox, partial(self._find, phase)) for phase in _Phase}
        self._delivered: dict[Identity, Object] = {}
        self._in_the_paths: dict[Identity, list[Object]] = {}
        self._consumed: set[str] = set()
        """The files that rendering has read."""

    def follow(self, found: Sequence[Found]) -> Delivery:
        for obj, _ in found:
            self._in_the_paths.setdefault(objects.identify(obj), []).append(obj)
        seeds = {host: file for obj, file in found if (host := _host(obj, None))}
        while seeds:
            roots = self._roots(seeds)
            self._expand(roots)
            for root in roots:
                del seeds[root]
            seeds = {host: file for host, file in seeds.items() if file not in self._consumed}
        return self.delivery

    def _find(self, phase: _Phase, identity: Identity, is_optional: bool) -> Object | None:
        for spelled in (identity, Identity(identity.group, identity.kind, "", identity.name)):
            if spelled in self._delivered:
                return self._delivered[spelled]
            if phase is _Phase.LAST_RESORT and (copies := self._in_the_paths.get(spelled)):
                if not all(same(copies[0], other) for other in copies):
                    raise NotInGit(f"{identity} stands in several files that differ")
                return copies[0]
        if is_optional and phase is _Phase.LAST_RESORT:
            return None
        raise NotInGit(f"it refers to {identity}, which is not in Git")

    def _roots(self, seeds: dict[Host, str]) -> list[Host]:
        """Those that no other one delivers. The rest are taken as delivered, since they may be patched on the way."""
        hosts = [host for host in seeds if not host.is_delivered_by_others] or list(seeds)
        if len(hosts) == 1:
            return hosts
        readers: dict[str, set[Host]] = {}
        for host, inputs in zip(hosts, self._pool.map(self._inputs_of, hosts), strict=True):
            for file in inputs:
                readers.setdefault(file, set()).add(host)
        return [host for host in hosts if readers.get(seeds[host], set()) <= {host}] or hosts[:1]

    def _inputs_of(self, host: Host) -> list[str]:
        context, inputs = self._contexts[_Phase.LAST_RESORT], []
        with contextlib.suppress(InputError, OSError):
            inputs += [file for job in host.jobs(context) for file in job.inputs]
            for child in _hosts_among(host.generated(context), host):
                inputs += self._inputs_of(child)
        return inputs

    def _expand(self, hosts: list[Host]) -> None:
        """Render the hosts and all that they lead to. One that lacks an object waits for the others to deliver it."""
        batch = list(filter(self._is_new, hosts))
        while batch:
            children, waiting = self._round(batch, _Phase.DELIVERED)
            if len(waiting) == len(batch):
                children, waiting = self._round(batch, _Phase.LAST_RESORT)
            if len(waiting) == len(batch):
                for host, error in waiting.items():
                    self.delivery.fail(host.name, str(error))
                return
            batch = [*children, *waiting]

    def _round(self, batch: list[Host], phase: _Phase) -> tuple[list[Host], dict[Host, NotInGit]]:
        """Gives back the hosts that these deliver, and those of them that must wait."""
        children: list[Host] = []
        waiting = {}
        for host, rendered in zip(batch, self._pool.map(partial(self._render, phase), batch), strict=True):
            self._consumed.update(rendered.inputs)
            if isinstance(rendered.error, NotInGit):
                waiting[host] = rendered.error
            else:
                self._take(host, rendered)
                children += filter(self._is_new, _hosts_among([*rendered.delivered, *rendered.generated], host))
        return children, waiting

    def _is_new(self, host: Host) -> bool:
        """A host may deliver itself, as Flux's own Kustomization does."""
        chain = [one.name for one in host.lineage()]
        if host.name in chain[2:] and host.name != chain[1]:
            self.delivery.fail(f"the cycle at {host.name}", " delivers ".join(reversed(chain)))
        elif host.name in self.delivery.hosts:
            if not host.parent and not same(dig(host.obj, "spec"), dig(self.delivery.hosts[host.name].obj, "spec")):
                self.delivery.fail(f"a second {host.name}", "the paths hold two that differ; name one cluster's folder")
        elif len(chain) > _DEEPEST or len(self.delivery.hosts) >= _MOST_HOSTS:
            limits = f"{_DEEPEST} levels or {_MOST_HOSTS:,} sources"
            self.delivery.fail(chain[-1], f"it leads to more than {limits}; is there a cycle or a runaway generator?")
        else:
            self.delivery.add_host(host)
            return chain[-1] not in self.delivery.unread
        return False

    def _render(self, phase: _Phase, host: Host) -> _Rendered:
        context, exclusions = self._contexts[phase], self._settings.exclusions
        if exclusions.has_host(host.identity):
            return _Rendered(inputs=self._inputs_of(host), passed_over="the project file excludes it")
        if cluster := host.other_cluster(self._settings.destination):
            return _Rendered(inputs=self._inputs_of(host), passed_over=f"it delivers to another cluster: {cluster}")
        inputs: list[str] = []
        try:
            jobs = list(host.jobs(context))
            inputs = [file for job in jobs for file in job.inputs]
            if inputs and all(map(exclusions.has_path, inputs)):
                return _Rendered(inputs=inputs, passed_over="the project file excludes its files")
            # Of several sources that hold an object, the last one wins.
            delivered = {objects.identify(obj): obj for job in jobs for obj in self._objects(job, host.namespace)}
            return _Rendered(list(delivered.values()), host.generated(context), inputs)
        except (InputError, OSError) as error:
            return _Rendered(inputs=inputs, error=error)

    def _objects(self, job: Job, namespace: str) -> list[Object]:
        placed = []
        for obj in self._reader.named([entry for source in job.run() for entry in self._reader.entries_of(source)]):
            is_namespaced = registry.bundled_facts(objects.group_kind(obj)).get("namespaced", True)
            placed.append(in_namespace(obj, namespace) if is_namespaced else obj)
        return placed

    def _take(self, host: Host, rendered: _Rendered) -> None:
        delivery = self.delivery
        if rendered.error:
            delivery.fail(host.name, str(rendered.error))
        elif rendered.passed_over:
            delivery.unread.add(host.name)
            delivery.skipped.append(Skipped(host.identity, text_at(host.obj, "apiVersion"), rendered.passed_over))
        elif host.is_suspended:
            self._reader.diagnostics.warn(f"{host.name} is suspended, so nothing of it is applied until it is resumed")
        for obj in rendered.delivered:
            first = self._delivered.setdefault(identity := objects.identify(obj), obj)
            if first is obj:
                delivery.add(obj, host)
            elif not same(_without_marks(first), _without_marks(obj)):
                other = delivery.host_of(identity)
                delivery.fail(f"{identity} of {host.name}", f"{other.name} delivers it too, and the two differ")


def _host(obj: Object, parent: Host | None) -> Host | None:
    kind = BY_KIND.get(objects.group_kind(obj))
    return kind(obj, parent) if kind else None


def _hosts_among(found: Sequence[Object], parent: Host) -> list[Host]:
    return [host for obj in found if (host := _host(obj, parent))]


def _without_marks(obj: Object) -> Object:
    prefixes = tuple(host.label_prefix for host in HOSTS if host.label_prefix)
    labels = {key: value for key, value in objects.labels(obj).items() if not key.startswith(prefixes)}
    return obj | {"metadata": obj["metadata"] | {"labels": labels}}
