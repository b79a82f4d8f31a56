"""From an AdmissionReview to its answer. It never denies. No log line or metric holds a value of an object."""

import base64
import json
from collections import Counter as Tally
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from capi_normalizers import Finding, InputError, format_path
from capi_normalizers.admission import admit_with
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects, paths
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import Object, map_at, text_at
from capi_normalizers.rulings import Admission, Ruling

from ..diagnostics import internal_error
from ..settings import WebhookMode
from . import mirror

_HEAD = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}
_MOST_PATHS_LOGGED = 20
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2)


class Malformed(InputError):
    """A request that is no review, and so has no id to answer to."""


class Action(StrEnum):
    """What became of a review, as the metrics and the log name it."""

    KEPT = "kept"
    WOULD_KEEP = "would-keep"
    NOTHING_TO_KEEP = "nothing-to-keep"
    NOT_AN_APPLY = "not-an-apply"
    NOT_A_DRY_RUN = "not-a-dry-run"
    DOUBT = "doubt"
    ERROR = "error"
    MALFORMED = "malformed"


class Answer(NamedTuple):
    action: Action
    kept: tuple[Finding, ...] = ()
    patch: list[Object] | None = None
    why: str = ""
    """Why nothing was kept, although something might have been."""


def parse(body: bytes) -> Object:
    """The review's request."""
    try:
        review = json.loads(body)
    except (ValueError, RecursionError):
        raise Malformed("the body is not JSON") from None
    if any(text_at(review, name) != value for name, value in _HEAD.items()) or not text_at(review, "request", "uid"):
        raise Malformed("the body is no AdmissionReview of admission.k8s.io/v1 with a request.uid")
    return map_at(review, "request")


def answer(request: Object, knowledge: Knowledge, mode: WebhookMode) -> Answer:
    if request.get("operation") != "UPDATE" or request.get("subResource") or request.get("requestSubResource"):
        return Answer(Action.NOT_AN_APPLY)
    if mode is WebhookMode.DRY_RUN and request.get("dryRun") is not True:
        return Answer(Action.NOT_A_DRY_RUN)
    requested, live = map_at(request, "object"), map_at(request, "oldObject")
    if not all(text_at(obj, name) for obj in (requested, live) for name in _HEAD):
        return Answer(Action.DOUBT, why="the review lacks its object or oldObject")
    try:
        admission = admit_with(knowledge, requested, live, _manager(request))
    except Exception as error:
        return Answer(Action.ERROR, why=internal_error(error))
    if admission.ruling is not Ruling.KEPT:
        return Answer(Action(admission.ruling), why=admission.doubt)
    if mode is WebhookMode.OBSERVE:
        return Answer(Action.WOULD_KEEP, admission.kept)
    return Answer(Action.KEPT, admission.kept, list(_patch(requested, admission)))


def _manager(request: Object) -> str:
    return text_at(request, "options", "fieldManager")


def _patch(requested: Object, admission: Admission) -> Iterator[Object]:
    """Whole sections, since the server applies it to the very object that it sent."""
    for name in requested.keys() - admission.object.keys():
        yield {"op": "remove", "path": paths.pointer((name,))}
    for name, section in admission.object.items():
        if section is not requested.get(name):
            yield {"op": "add", "path": paths.pointer((name,)), "value": section}


def response(request: Object, given: Answer) -> bytes:
    inner = {"uid": request["uid"], "allowed": True}
    if given.patch:
        inner |= {"patchType": "JSONPatch", "patch": base64.b64encode(json.dumps(given.patch).encode()).decode()}
    if given.why:
        inner["warnings"] = [f"capi-diff left this request as it is: {given.why}"]
    return json.dumps(_HEAD | {"response": inner}).encode()


def log_line(request: Object, given: Answer) -> str:
    """Names, paths and rule ids. A list's key is a value, so every item stands as [*]."""
    places = dict.fromkeys(
        (tuple([step if type(step) is str else paths.ANY_ITEM for step in found.path]), found.rule.id)
        for found in given.kept
        if found.rule
    )
    listed = [f"{format_path(path)} ({rule})" for path, rule in list(places)[:_MOST_PATHS_LOGGED]]
    if len(places) > len(listed):
        listed.append(f"and {len(places) - len(listed)} more")
    what = "dry run" if request.get("dryRun") else "apply"
    subject = f"{objects.identify(map_at(request, 'object'))}, {what} by {_manager(request)}"
    return f"{given.action}: {subject}: {given.why or ', '.join(listed)}"


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        reviews = Counter("capi_diff_reviews", "Reviews, by what became of them.", ["action"], registry=registry)
        self._reviews = {action: reviews.labels(action.value) for action in Action}
        self._kept = Counter(
            "capi_diff_kept_differences", "Differences kept, or in observe mode to keep.", ["rule"], registry=registry
        )
        self._seconds = Histogram("capi_diff_review_seconds", "Time to answer.", buckets=_SECONDS, registry=registry)
        self._known = Gauge("capi_diff_known_objects", "Objects learnt from the cluster.", ["kind"], registry=registry)
        self._failures = Counter("capi_diff_read_failures", "Failed reads of the cluster.", ["kind"], registry=registry)

    def reviewed(self, answer: Answer, seconds: float) -> None:
        self._reviews[answer.action].inc()
        self._seconds.observe(seconds)
        for rule, number in Tally(found.rule.id for found in answer.kept if found.rule).items():
            self._kept.labels(rule).inc(number)

    def read_failed(self, kind: GroupKind) -> None:
        self._failures.labels(kind[1]).inc()

    def measure(self, copy: mirror.Mirror) -> None:
        for kind in mirror.KINDS:
            self._known.labels(kind[1]).set(len(copy.held[kind]))
