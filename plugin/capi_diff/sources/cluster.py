"""Reading a cluster: finding kinds, fetching objects in few requests, and what a set of manifests needs of it."""

import contextlib
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from capi_normalizers import Identity
from capi_normalizers.clusterapi import cluster_class, references
from capi_normalizers.model import objects
from capi_normalizers.model.objects import AUTOSCALER, CLUSTER, CLUSTER_CLASS, CRD, DEPLOYMENT, SECRET, GroupKind
from capi_normalizers.model.values import Object, dig, list_at, text_at
from capi_normalizers.results import Unseen, Unserved

from ..diagnostics import Diagnostics
from ..settings import Settings
from ..system import parallel
from ..system.parallel import Advance, Pool
from ..system.processes import Runner
from .kubectl import Forbidden, Kubectl, NoContext, NoSuchPath, Prompting, Resource, base_url

_WORKERS = 8
_FEW = 3
_NAMES_PER_REQUEST = 50
_CONTROLLER_LABELS = ("cluster.x-k8s.io/provider", "clusterctl.cluster.x-k8s.io/core")
_ALWAYS_PRUNED = [
    *(("", kind) for kind in ("ConfigMap", "Namespace", "PersistentVolumeClaim", "Service", "ServiceAccount")),
    *(("apps", kind) for kind in ("DaemonSet", "Deployment", "StatefulSet")),
    *(("batch", kind) for kind in ("CronJob", "Job")),
    ("networking.k8s.io", "Ingress"),
]


class Client:
    def __init__(self, kubectl: Kubectl, namespace: str | None = None, advance: Advance = parallel.unshown) -> None:
        self.kubectl = kubectl
        self.namespace = namespace or kubectl.access.namespace
        self.each = Pool(_WORKERS, advance).map
        self._served: dict[str, dict[str, Resource]] = {}
        self._groups: dict[str, list[str]] = {}

    def capabilities(self) -> tuple[str, str]:
        """The version, and each API version with and without its kinds, as Argo CD and Flux give them to a chart."""
        versions = [version for group in self.groups().values() for version in group]
        kinds = [f"{resource.api_version}/{resource.kind}" for resource in self.served(versions)]
        return self.kubectl.server_version(), ",".join((*versions, *kinds))

    def groups(self) -> dict[str, list[str]]:
        """The API versions of each group, the preferred one first."""
        if not self._groups:
            listing = self.kubectl.get("/apis", "APIGroupList")
            groups = {"": ["v1"]}
            for group in list_at(listing, "groups"):
                versions = [dig(group, "preferredVersion"), *list_at(group, "versions")]
                groups[group["name"]] = list(dict.fromkeys(text_at(v, "groupVersion") for v in versions))
            self._groups = groups
        return self._groups

    def served(self, api_versions: Iterable[str]) -> list[Resource]:
        wanted = list(dict.fromkeys(api_versions))
        new = [version for version in wanted if version not in self._served]
        for version, answer in zip(new, self.each(self._discovered, new), strict=True):
            entries = [e for e in list_at(answer, "resources") if "/" not in e["name"] and "get" in e["verbs"]]
            self._served[version] = {
                e["kind"]: Resource(version, e["kind"], e["name"], e["namespaced"]) for e in entries
            }
        return [resource for version in wanted for resource in self._served[version].values()]

    def _discovered(self, api_version: str) -> Object:
        """A 404 looks the same from the server and from a proxy, so the server's list of groups must agree."""
        try:
            return self.kubectl.get(base_url(api_version), "APIResourceList")
        except NoSuchPath:
            if api_version in self.groups().get(api_version.rpartition("/")[0], ()):
                raise
            return {}

    def resource(self, kind: GroupKind, api_version: str = "") -> Resource | None:
        """The kind at that version, or else at one that is served. None means that it is not installed."""
        found = (r for r in self.served([api_version] if api_version else []) if r.kind == kind[1])
        if exact := next(found, None):
            return exact
        return next((r for r in self.served(self.groups().get(kind[0], ())) if r.kind == kind[1]), None)

    def fetch(self, resource: Resource, wanted: Sequence[Identity]) -> list[Object]:
        """The objects that exist. Secrets are never listed, since a list would hold other people's."""
        names = sorted({(one.namespace if resource.namespaced else "", one.name) for one in wanted})
        kind = (resource.api_version.rpartition("/")[0], resource.kind)
        if len(names) > _FEW and kind not in (objects.SECRET, objects.CRD):
            with contextlib.suppress(Forbidden):
                keep = set(names)
                return [
                    obj for obj in self.listing(resource, {n[0] for n in names}) if objects.identify(obj)[2:] in keep
                ]
        size = 1 if len(names) <= _FEW or kind == objects.CRD else _NAMES_PER_REQUEST
        batches = [names[at : at + size] for at in range(0, len(names), size)]
        return [
            obj for found in self.each(lambda batch: self.kubectl.get_named(resource, batch), batches) for obj in found
        ]

    def if_allowed(self, identity: Identity) -> Object | None:
        """None also if it may not be read."""
        resource, placed = (
            self.resource(identity.group_kind),
            identity._replace(namespace=identity.namespace or self.namespace),
        )
        with contextlib.suppress(Forbidden):
            return next(iter(self.fetch(resource, [placed])), None) if resource else None
        return None

    def listing(self, resource: Resource, namespaces: set[str], selector: str = "") -> list[Object]:
        """The objects in some namespaces; with many of them, in all namespaces if that is allowed."""
        if len(namespaces) > _FEW:
            with contextlib.suppress(Forbidden):
                return self.kubectl.list(resource, "", selector)
        spaces = sorted(namespaces) if resource.namespaced else [""]
        return [
            obj for page in self.each(lambda one: self.kubectl.list(resource, one, selector), spaces) for obj in page
        ]


@contextlib.contextmanager
def connect(given: Settings) -> Iterator[Client]:
    with Runner(given.timeout, may_prompt=True) as runner:
        kubectl = Kubectl(runner, given.context, given.kubeconfig)
        # A bar would draw over a credential plugin's prompt.
        with parallel.bar("Reading the cluster", shown=kubectl.access.prompting is Prompting.NEVER) as advance:
            yield Client(kubectl, given.namespace, advance)


def is_named(given: Settings) -> bool:
    """Whether an option, a kubeconfig or the pod that this runs in says which cluster to read."""
    if given.context or given.kubeconfig:
        return True
    if not shutil.which("kubectl"):
        return False
    try:
        with connect(given):
            return True
    except NoContext:
        return False


class Survey:
    def __init__(self, client: Client, desired: Sequence[Object], diagnostics: Diagnostics) -> None:
        self._client, self._desired = client, desired
        self.found: dict[Identity, Object] = {}
        self._diagnostics = diagnostics
        client.served(obj["apiVersion"] for obj in desired)
        versions = dict.fromkeys((objects.group_kind(obj), obj["apiVersion"]) for obj in desired)
        self._resources = {key: client.resource(*key) for key in versions}
        self._namespaces = {self._placed(objects.identify(obj)).namespace for obj in desired}

    @property
    def unserved(self) -> Unserved:
        return {
            (kind, api_version): resource.api_version if resource else None
            for (kind, api_version), resource in self._resources.items()
            if resource is None or resource.api_version != api_version
        }

    def _placed(self, identity: Identity) -> Identity:
        return identity._replace(namespace=identity.namespace or self._client.namespace)

    def _keep(self, found: Iterable[Object]) -> None:
        for obj in found:
            self.found.setdefault(objects.identify(obj), obj)

    def read(self, with_context: bool = True, with_controllers: bool = False) -> list[Object]:
        wanted: dict[Resource, list[Identity]] = {}
        for obj in self._desired:
            if resource := self._resources[objects.group_kind(obj), obj["apiVersion"]]:
                wanted.setdefault(resource, []).append(self._placed(objects.identify(obj)))
        own = [partial(self._client.fetch, *entry) for entry in wanted.items()]
        extras = self._context(list(wanted), with_controllers) if with_context else []
        jobs = [*own, *(partial(self._optional, *entry) for entry in extras)]
        for found in self._client.each(lambda job: job(), jobs):
            self._keep(found)
        if with_context:
            self._keep(self._optional("templates", self._templates))
        return list(self.found.values())

    def _optional(self, what: str, job: Callable[[], list[Object]]) -> list[Object]:
        try:
            return job()
        except Forbidden:
            self._diagnostics.warn(f"not allowed to read {what}; going on without them, which may raise false alarms")
            return []

    def _named(self, kind: GroupKind, identities: Sequence[Identity], api_version: str = "") -> list[Object]:
        resource = self._client.resource(kind, api_version) if identities else None
        return self._client.fetch(resource, identities) if resource else []

    def _everywhere(self, resource: Resource | None, selector: str = "") -> list[Object]:
        if not resource:
            return []
        try:
            return self._client.kubectl.list(resource, "", selector)
        except Forbidden:
            found = self._client.listing(resource, self._namespaces, selector)
            self._diagnostics.warn(
                f"not allowed to list {resource.plural} everywhere; read only the manifests' namespaces"
            )
            return found

    def _context(self, in_play: list[Resource], controllers: bool) -> list[tuple[str, Callable[[], list[Object]]]]:
        client, kinds = self._client, {kind for kind, _ in self._resources}
        classes = {self._placed(used) for obj in self._desired if (used := cluster_class.class_identity(obj))}
        jobs: list[tuple[str, Callable[[], list[Object]]]] = [
            ("CustomResourceDefinitions", lambda: self._definitions(in_play, controllers)),
            ("ClusterClasses", lambda: self._named(CLUSTER_CLASS, sorted(classes))),
        ]
        if any(kind[0] == "apps" for kind in kinds):
            jobs.append(("HorizontalPodAutoscalers", self._autoscalers))
        if any(
            kind == CLUSTER_CLASS or (objects.is_cluster_api(kind[0]) and kind[1].endswith("Template"))
            for kind in kinds
        ):
            jobs.append(("the Clusters of a class", self._class_users))
        if CLUSTER_CLASS in kinds or classes:
            jobs.append(("the groups that topologies made", self._topology_groups))
        if controllers:
            deployments = client.resource(DEPLOYMENT, "apps/v1")
            providers = client.served(client.groups().get(objects.OPERATOR_GROUP, [])[:1])
            jobs.append(
                ("controllers", lambda: [o for name in _CONTROLLER_LABELS for o in self._everywhere(deployments, name)])
            )
            jobs.append(("providers", lambda: [obj for kind in providers for obj in self._everywhere(kind)]))
        return jobs

    def _definitions(self, in_play: list[Resource], referred_too: bool) -> list[Object]:
        if referred_too:
            targets = {target.group_kind for obj in self._desired for _, target, _ in references.of(obj)}
            in_play = in_play + [
                found for kind in sorted(targets | {CLUSTER}) if (found := self._client.resource(kind))
            ]
        names = {f"{resource.plural}.{resource.api_version.rpartition('/')[0]}" for resource in in_play}
        custom = [Identity(*CRD, "", name) for name in names if name.count(".") > 1]
        definitions = Resource(f"{CRD[0]}/v1", CRD[1], "customresourcedefinitions", False)
        return self._client.fetch(definitions, custom)

    def _autoscalers(self) -> list[Object]:
        spaces = {self._placed(i).namespace for i in map(objects.identify, self._desired) if i.group == "apps"}
        resource = self._client.resource(AUTOSCALER, "autoscaling/v2")
        return self._client.listing(resource, spaces) if resource else []

    def _templates(self) -> list[Object]:
        """Those that the manifests or their classes refer to, and that Git does not hold."""
        held = {self._placed(objects.identify(obj)) for obj in self._desired}
        classes = (obj for identity, obj in self.found.items() if identity.group_kind == CLUSTER_CLASS)
        wanted: dict[tuple[GroupKind, str], set[Identity]] = {}
        for _, target, version in (reference for obj in (*self._desired, *classes) for reference in references.of(obj)):
            if target.kind.endswith("Template") and self._placed(target) not in held:
                api_version = version and f"{target.group}/{version}"
                wanted.setdefault((target.group_kind, api_version), set()).add(self._placed(target))
        found = self._client.each(lambda key: self._named(key[0], sorted(wanted[key]), key[1]), wanted)
        return [obj for some in found for obj in some]

    def _topology_groups(self) -> list[Object]:
        """They hold the size that an autoscaler has chosen."""
        resources = map(self._client.resource, (objects.MACHINE_DEPLOYMENT, objects.MACHINE_POOL))
        listings = (self._client.listing(one, self._namespaces, objects.TOPOLOGY_OWNED) for one in resources if one)
        return [obj for listing in listings for obj in listing]

    def _class_users(self) -> list[Object]:
        """Classes live beside their templates, while their Clusters may be in any namespace."""
        resource = self._client.resource(CLUSTER_CLASS)
        classes = self._client.listing(resource, self._namespaces) if resource else []
        return classes + self._everywhere(self._client.resource(CLUSTER)) if classes else []

    def read_hosts(self, hosts: Sequence[Identity]) -> dict[Identity, Object]:
        """Those that exist, and may be read."""
        for kind, wanted in self._unread_by_kind(hosts).items():
            with contextlib.suppress(Forbidden):
                self._keep(self._named(kind, wanted))
        return {host: self.found[self._placed(host)] for host in hosts if self._placed(host) in self.found}

    def read_applied(self, applied: Iterable[Identity]) -> None:
        """What the hosts' inventories name. The manifests' own objects have been asked for already."""
        desired = {self._placed(objects.identify(obj)) for obj in self._desired}
        for kind, wanted in self._unread_by_kind(one for one in applied if self._placed(one) not in desired).items():
            try:
                self._keep(self._named(kind, wanted))
            except Forbidden:
                reason = "Argo CD or Flux has applied it and Git no longer holds it, but it is not allowed to read it"
                self._diagnostics.unseen += [Unseen(str(identity), reason) for identity in wanted]

    def _unread_by_kind(self, identities: Iterable[Identity]) -> dict[GroupKind, list[Identity]]:
        unread: dict[GroupKind, list[Identity]] = {}
        for identity in identities:
            if identity not in self.found and self._placed(identity) not in self.found:
                unread.setdefault(identity.group_kind, []).append(self._placed(identity))
        return unread

    def read_prunable(self, selector: str, namespace: str | None, more: Sequence[GroupKind] = ()) -> None:
        """What a selector finds of the manifests' kinds, common ones, all of Cluster API, and `more`."""
        client = self._client
        ours = {kind: resource for (kind, _), resource in self._resources.items() if resource}
        groups = [versions for group, versions in client.groups().items() if objects.is_cluster_api(group)]
        served = client.served(version for versions in groups for version in versions)
        others = [(resource.api_version.rpartition("/")[0], resource.kind) for resource in served] + _ALWAYS_PRUNED
        resources = {kind: found for kind in (*others, *more) if (found := client.resource(kind))} | ours
        resources.pop(SECRET, None)
        self._diagnostics.warn(
            "Secrets are never listed, so only Argo CD's or Flux's own record shows one that Git no longer holds"
        )
        pages = client.each(lambda resource: self._to_prune(resource, selector, namespace), resources.values())
        self._keep(obj for page in pages for obj in page)

    def _to_prune(self, resource: Resource, selector: str, namespace: str | None) -> list[Object]:
        with contextlib.suppress(Forbidden):
            return self._client.kubectl.list(resource, namespace or "", selector)
        reason, found = "not allowed to list them, so it is not known what Git no longer holds", []
        if resource.namespaced and not namespace:
            with contextlib.suppress(Forbidden):
                found = self._client.listing(resource, self._namespaces, selector)
                reason = "not allowed to list them outside the manifests' namespaces; give --prune a --namespace"
        self._diagnostics.unseen.append(Unseen(f"{resource.kind} objects", reason))
        return found
