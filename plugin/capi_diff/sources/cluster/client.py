"""Finding kinds and fetching objects with as few requests as the credentials allow, several at a time."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import Object, dig, list_at, text_at

from ...settings import Settings
from ...system import parallel
from ...system.parallel import Advance, Pool
from ...system.processes import Runner
from .kubectl import Forbidden, Kubectl, NoSuchPath, Prompting, Resource, base_url

_WORKERS = 8
_FEW = 3
_NAMES_PER_REQUEST = 50


class Client:
    def __init__(self, kubectl: Kubectl, namespace: str | None = None, advance: Advance = parallel.unshown) -> None:
        self.kubectl = kubectl
        self.namespace = namespace or kubectl.access.namespace
        self.each = Pool(_WORKERS, advance).map
        self._served: dict[str, dict[str, Resource]] = {}
        self._groups: dict[str, list[str]] = {}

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
    with Runner(given.timeout) as runner:
        kubectl = Kubectl(runner, given.context, given.kubeconfig)
        # A bar would draw over a credential plugin's prompt.
        with parallel.bar("Reading the cluster", shown=kubectl.access.prompting is Prompting.NEVER) as advance:
            yield Client(kubectl, given.namespace, advance)
