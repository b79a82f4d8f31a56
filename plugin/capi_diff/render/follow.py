"""Following the hosts' own objects to what they deliver, recursively."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from capi_normalizers import Identity, InputError, Skipped
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, dig, same, text_at
from capi_normalizers.pairing.objects import in_namespace
from capi_normalizers.schemas import registry

from ..inputs.manifests import Reader
from ..system.parallel import Pool
from . import application_set, argocd_app, flux_kustomization, helm_release
from .delivery import Delivery, Exclusions, Host, Policy
from .repositories import Repositories
from .surroundings import NotInGit, Surroundings
from .workshop import Job, Workshop

_DEEPEST = 12
_MOST_HOSTS = 10_000


class Adapter(NamedTuple):
    """How one kind of host is read."""

    policy: Callable[[Object], Policy]
    jobs: Callable[[Object, Surroundings], Iterable[Job]] = lambda *_: ()
    namespace: Callable[[Object], str] = lambda _: ""
    other_cluster: Callable[[Object, Surroundings], str] = lambda *_: ""
    generates: Callable[[Object, Surroundings], list[Object]] = lambda *_: []


_FLUX = flux_kustomization
ADAPTERS = {
    argocd_app.KIND: Adapter(argocd_app.policy, argocd_app.jobs, argocd_app.namespace, argocd_app.other_cluster),
    application_set.KIND: Adapter(application_set.policy, generates=application_set.applications),
    _FLUX.KIND: Adapter(_FLUX.policy, _FLUX.jobs, _FLUX.namespace, _FLUX.other_cluster),
    helm_release.KIND: Adapter(helm_release.policy, helm_release.jobs, helm_release.namespace, _FLUX.other_cluster),
}


class Found(NamedTuple):
    """An object that the search came across, and its file, if it has one."""

    obj: Object
    file: str = ""


class _Rendered(NamedTuple):
    delivered: Sequence[Object] = ()
    generated: Sequence[Object] = ()
    inputs: Sequence[str] = ()
    error: Exception | None = None
    passed_over: str = ""


class Follower:
    def __init__(
        self, repositories: Repositories, workshop: Workshop, reader: Reader, destination: str, exclusions: Exclusions
    ) -> None:
        self.delivery, self._reader, self._exclusions = Delivery(), reader, exclusions
        self._here = Surroundings(repositories, workshop, destination, self._find, self.delivery.secrets)
        self._delivered: dict[Identity, Object] = {}
        self._lying_about: dict[Identity, list[Object]] = {}
        self._has_nothing_else = False
        """Whether no more is going to be delivered, so that objects which merely lie in the paths may be used."""

    def follow(self, found: Sequence[Found], pool: Pool) -> Delivery:
        for obj, _ in found:
            self._lying_about.setdefault(objects.identify(obj), []).append(obj)
        seeds = [one for one in found if objects.group_kind(one.obj) in ADAPTERS]
        consumed: set[str] = set()
        while roots := self._roots(seeds, pool):
            consumed |= self._expand([_host(root.obj, None) for root in roots], pool)
            taken = {id(root) for root in roots}
            seeds = [one for one in seeds if id(one) not in taken and one.file not in consumed]
        return self.delivery

    def _find(self, identity: Identity, is_optional: bool) -> Object | None:
        for spelled in (identity, identity._replace(namespace="")):
            if spelled in self._delivered:
                return self._delivered[spelled]
            if self._has_nothing_else and (lying := self._lying_about.get(spelled)):
                if not all(same(lying[0], other) for other in lying):
                    raise NotInGit(f"{identity} stands in several files that differ")
                return lying[0]
        if is_optional and self._has_nothing_else:
            return None
        raise NotInGit(f"it refers to {identity}, which is not in Git")

    def _roots(self, seeds: list[Found], pool: Pool) -> list[Found]:
        """Those that no other one delivers. The rest are taken as delivered, since they may be patched on the way."""
        seeds = [one for one in seeds if objects.group_kind(one.obj) != helm_release.KIND] or seeds
        self._has_nothing_else = True
        readers: dict[str, set[int]] = {}
        for number, inputs in enumerate(pool.map(self._inputs_of, [one.obj for one in seeds]) if seeds[1:] else ()):
            for file in inputs:
                readers.setdefault(file, set()).add(number)
        return [one for number, one in enumerate(seeds) if readers.get(one.file, set()) <= {number}] or seeds[:1]

    def _inputs_of(self, obj: Object) -> list[str]:
        adapter, inputs = ADAPTERS[objects.group_kind(obj)], []
        with contextlib.suppress(InputError, OSError):
            inputs += [file for job in adapter.jobs(obj, self._here) for file in job.inputs]
            inputs += [file for app in adapter.generates(obj, self._here) for file in self._inputs_of(app)]
        return inputs

    def _expand(self, hosts: list[Host], pool: Pool) -> set[str]:
        """Render the hosts and all that they lead to. Gives back the files that this read."""
        consumed: set[str] = set()
        ready, waiting = list(filter(self._is_new, hosts)), list[tuple[Host, Exception]]()
        self._has_nothing_else = False
        while ready:
            batch, ready, was_last_resort = [*ready, *(host for host, _ in waiting)], [], self._has_nothing_else
            waiting = []
            for host, rendered in zip(batch, pool.map(self._render, batch), strict=True):
                consumed.update(rendered.inputs)
                if isinstance(rendered.error, NotInGit):
                    waiting.append((host, rendered.error))
                else:
                    ready += filter(self._is_new, self._take(host, rendered))
            self._has_nothing_else = len(waiting) == len(batch)
            if not ready and not (self._has_nothing_else and was_last_resort):
                ready, waiting = [host for host, _ in waiting], []
        for host, error in waiting:
            self.delivery.fail(host.name, str(error))
        return consumed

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
            self.delivery.hosts[host.name] = host
            return chain[-1] not in self.delivery.unread
        return False

    def _render(self, host: Host) -> _Rendered:
        obj = host.obj or {}
        adapter = ADAPTERS[objects.group_kind(obj)]
        if self._exclusions.has_host(objects.identify(obj)):
            return _Rendered(inputs=self._inputs_of(obj), passed_over="the project file excludes it")
        if cluster := adapter.other_cluster(obj, self._here):
            return _Rendered(inputs=self._inputs_of(obj), passed_over=f"it delivers to another cluster: {cluster}")
        inputs: list[str] = []
        try:
            jobs = list(adapter.jobs(obj, self._here))
            inputs = [file for job in jobs for file in job.inputs]
            if inputs and all(map(self._exclusions.has_path, inputs)):
                return _Rendered(inputs=inputs, passed_over="the project file excludes its files")
            by_source = (self._objects(job, adapter.namespace(obj)) for job in jobs)
            delivered = {objects.identify(one): one for own in by_source for one in own}  # The last source wins.
            return _Rendered(list(delivered.values()), adapter.generates(obj, self._here), inputs)
        except (InputError, OSError) as error:
            return _Rendered(inputs=inputs, error=error)

    def _objects(self, job: Job, namespace: str) -> list[Object]:
        found = self._reader.named([entry for source in job.run() for entry in self._reader.entries_of(source)])
        is_namespaced = (registry.bundled_facts(objects.group_kind(obj)).get("namespaced", True) for obj in found)
        return [in_namespace(obj, namespace * own) for obj, own in zip(found, is_namespaced, strict=True)]

    def _take(self, host: Host, rendered: _Rendered) -> list[Host]:
        """Keep what a host delivers, and give back the hosts among that."""
        identity, delivery = objects.identify(host.obj or {}), self.delivery
        if rendered.error:
            delivery.fail(host.name, str(rendered.error))
        elif rendered.passed_over:
            delivery.unread.add(host.name)
            delivery.skipped.append(Skipped(identity, text_at(host.obj, "apiVersion"), rendered.passed_over))
        elif dig(host.obj, "spec", "suspend") is True:
            self._reader.warnings.append(f"{host.name} is suspended, so nothing of it is applied until it is resumed")
        for obj in rendered.delivered:
            first = self._delivered.setdefault(own := objects.identify(obj), obj)
            if first is obj:
                delivery.add(obj, host)
            elif not same(_without_marks(first), _without_marks(obj)):
                other = delivery.host_of(own)
                delivery.fail(f"{own} of {host.name}", f"{other and other.name} delivers it too, and the two differ")
        return [
            _host(obj, host)
            for obj in (*rendered.delivered, *rendered.generated)
            if objects.group_kind(obj) in ADAPTERS
        ]


def _host(obj: Object, parent: Host | None) -> Host:
    return Host(str(objects.identify(obj)), obj, ADAPTERS[objects.group_kind(obj)].policy(obj), parent)


def _without_marks(obj: Object) -> Object:
    labels = {key: value for key, value in objects.labels(obj).items() if not key.startswith(_FLUX.KIND[0])}
    return obj | {"metadata": obj["metadata"] | {"labels": labels}}
