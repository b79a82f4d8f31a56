"""A copy of the cluster's CRDs, ClusterClasses and autoscalers, kept current in the background."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator

from capi_normalizers import Catalog, Identity, InputError
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.objects import AUTOSCALER, CLUSTER_CLASS, CRD, GroupKind
from capi_normalizers.model.values import Json, Object, list_at, map_at, text_at

from ..settings import Settings
from ..sources import manifests
from ..sources.cluster import Client
from ..sources.kubectl import Kubectl, Resource
from ..system.processes import Runner

KINDS = (CRD, CLUSTER_CLASS, AUTOSCALER)
_PAGE_SIZE = 20  # Parsing a page holds up every request, and one CRD can be a megabyte.
_SECONDS_TO_RETRY = 30
_SHORTEST_PAUSE = 0.5
_log = logging.getLogger(__name__)


class Mirror:
    """`knowledge` can be read at any time, from any thread. Each change replaces it whole."""

    def __init__(self, catalog: Catalog, crds: list[Object], on_failure: Callable[[GroupKind], None]) -> None:
        self._catalog, self._given_crds, self._on_failure = catalog, crds, on_failure
        self.held: dict[GroupKind, dict[Identity, Object]] = {kind: {} for kind in KINDS}
        self.knowledge = Knowledge.of((), (), catalog, crds)
        self._untried = set(KINDS)
        self._changing = threading.Lock()
        self._try_again = {kind: threading.Event() for kind in KINDS}
        self._has_stopped = False

    @property
    def has_tried_all(self) -> bool:
        return not self._untried

    @contextlib.contextmanager
    def following(self, given: Settings) -> Iterator[None]:
        with Runner(given.timeout) as runner:
            for kind in KINDS:
                threading.Thread(target=self._follow, args=(kind, runner, given), daemon=True).start()
            try:
                yield
            finally:
                self._has_stopped = True

    def _follow(self, kind: GroupKind, runner: Runner, given: Settings) -> None:
        last_failure = ""
        while not self._has_stopped:
            self._try_again[kind].clear()
            try:
                kubectl = Kubectl(runner, given.context, given.kubeconfig)
                if resource := Client(kubectl).resource(kind):
                    self._list_and_watch(kind, kubectl, resource)
                    last_failure = ""
                    continue
            except (InputError, LookupError, OSError) as error:
                if str(error) != last_failure and not self._has_stopped:
                    _log.warning("going on without news of %s objects: %s", kind[1], error)
                last_failure = str(error)
                self._on_failure(kind)
            # An autoscaler or a class that may be gone must not excuse anything. An old schema is better than none.
            self._hold(kind, self.held[kind] if kind == CRD else {})
            self._try_again[kind].wait(_SECONDS_TO_RETRY)

    def _list_and_watch(self, kind: GroupKind, kubectl: Kubectl, resource: Resource) -> None:
        """Returns when the server no longer has the events since the last one seen."""
        listed: dict[Identity, Object] = {}
        version = ""
        for page in kubectl.pages(resource, _PAGE_SIZE if kind == CRD else 10 * _PAGE_SIZE):
            items = (_essentials(manifests.typed(item, page)) for item in list_at(page, "items"))
            listed |= {objects.identify(item): item for item in items}
            version = text_at(page, "metadata", "resourceVersion")
        self._hold(kind, listed)
        while not self._has_stopped:
            for event in kubectl.watch(resource, version):
                if event["type"] == "ERROR":
                    return
                version = text_at(event, "object", "metadata", "resourceVersion")
                if event["type"] != "BOOKMARK":
                    self._note(kind, _essentials(event["object"]), is_gone=event["type"] == "DELETED")
            time.sleep(_SHORTEST_PAUSE)

    def _note(self, kind: GroupKind, obj: Object, is_gone: bool) -> None:
        identity = objects.identify(obj)
        others = {other: held for other, held in self.held[kind].items() if other != identity}
        self._hold(kind, others if is_gone else others | {identity: obj})
        if kind == CRD and text_at(obj, "spec", "names", "kind") == CLUSTER_CLASS[1]:
            self._try_again[CLUSTER_CLASS].set()

    def _hold(self, kind: GroupKind, current: dict[Identity, Object]) -> None:
        with self._changing:
            if current != self.held[kind]:
                self.held[kind] = current
                everything = [obj for held in self.held.values() for obj in held.values()]
                if kind == CRD:
                    self.knowledge = Knowledge.of((), everything, self._catalog, self._given_crds)
                else:
                    self.knowledge = self.knowledge.about((), everything)
            self._untried.discard(kind)


def _essentials(obj: Object) -> Object:
    """Without what no verdict reads, an object is small, and changes only when its meaning does."""
    identity = objects.identify(obj)
    head = {"apiVersion": obj["apiVersion"], "kind": identity.kind}
    head["metadata"] = {"name": identity.name, "namespace": identity.namespace}
    spec = map_at(obj, "spec")
    body = {"spec": _without_descriptions(spec) if identity.group_kind == CRD else spec}
    return head | body | {"status": {"variables": list_at(obj, "status", "variables")}}


def _without_descriptions(value: Json) -> Json:
    if isinstance(value, list):
        return list(map(_without_descriptions, value))
    if not isinstance(value, dict):
        return value
    kept = ((name, inner) for name, inner in value.items() if name != "description" or not isinstance(inner, str))
    return {name: inner if name == "default" else _without_descriptions(inner) for name, inner in kept}
