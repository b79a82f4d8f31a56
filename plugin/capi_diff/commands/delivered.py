"""A command's manifests as their hosts deliver them, and what that means for a comparison."""

import os
import re
import select
from collections.abc import Callable
from functools import partial

from capi_normalizers import Finding, Identity, InputError, Rule, UsageError
from capi_normalizers.checks.remarks import Unserved
from capi_normalizers.comparing import with_forecast
from capi_normalizers.drift import compare
from capi_normalizers.drift.compare import Comparison
from capi_normalizers.knowledge import Excuse
from capi_normalizers.model import objects, paths
from capi_normalizers.model.values import Object, list_at, map_at, text_at
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.rules.rule import RuleType

from ..inputs import label_selector, manifests
from ..render import workshop
from ..render.delivery import Delivery, Exclusions, Host
from ..render.reading import Reading
from ..render.workshop import Workshop
from ..reports import redact
from ..system import two_cores
from . import session
from .session import Request

_IGNORED = Rule(
    "flux/ignored",
    RuleType.EXCUSE,
    "The Kustomization's spec.ignore names this path, so no change of it is applied.",
    "the Flux Kustomization",
)


def reading(request: Request, shop: Workshop) -> Reading:
    project, given = request.setup.project, request.rendering
    folders = [(url, os.path.join(project.folder, folder)) for url, folder in project.repositories]
    rendering = given._replace(
        follow=request.follows,
        repositories=[*folders, *given.repositories],
        destination=given.destination or project.destination,
    )
    exclusions = Exclusions(project.exclude, project.folder)
    return Reading(request.setup.reader, shop, rendering, exclusions, request.target.namespace)


def read(request: Request) -> Delivery:
    named = request.manifest_paths
    with workshop.opened(request.target.timeout, request.rendering.allow_remote) as shop:
        delivery = reading(request, shop).delivery({path: path for path in named})
    take_note(delivery, request, shop)
    if not request.paths and manifests.STDIN not in named and _is_piped_into():
        request.setup.reader.warnings.append(
            "standard input was not read, since the project names its paths; pass - to read it"
        )
    if not delivery.objects and not (request.follows and delivery.unseen):
        raise nothing_delivered(delivery, request)
    return delivery


def _is_piped_into() -> bool:
    try:
        return not os.isatty(0) and bool(select.select([0], [], [], 0)[0] and os.read(0, 1))
    except OSError:
        return False


def take_note(delivery: Delivery, request: Request, shop: Workshop) -> None:
    request.setup.reader.warnings += shop.notes
    request.setup.reader.unseen += delivery.unseen
    redact.also_mask(delivery.secrets)


def nothing_delivered(delivery: Delivery, request: Request) -> InputError:
    where = ", ".join(request.manifest_paths)
    if delivery.unseen:
        return UsageError("; ".join(f"{what}: {reason}" for what, reason in delivery.unseen[:3]))
    if delivery.skipped:
        first = delivery.skipped[0]
        advice = "--destination names the one that is the management cluster"
        return UsageError(f"{where}: nothing is delivered to this cluster ({first.identity}: {first.reason}); {advice}")
    if request.follows and not delivery.hosts:
        return UsageError(f"{where}: there is no Application, ApplicationSet, Kustomization or HelmRelease to follow")
    return manifests.no_objects(request.manifest_paths)


def compared(request: Request) -> tuple[Comparison, Unserved | None]:
    selects = session.pruning(request.scope)
    delivery = read(request)
    sides = session.with_live(request, delivery.objects, offline=not delivery.objects)
    knowledge = sides.knowledge._replace(excuses=excuses(request, delivery))
    left_behind: list[Object] = []
    prune = selects and partial(_is_pruned, selects=selects, delivery=delivery, left_behind=left_behind)
    comparison = compare.compare_with(knowledge, sides.desired, sides.live, sides.namespace, prune, two_cores.spread)
    reputation_of = knowledge.catalog.reputation_of
    delivery.skipped += [
        compare.left_behind(obj) for obj in left_behind if gitops_markers.would_be_pruned(obj, reputation_of)
    ]
    return finished(comparison, request, delivery), sides.unserved


def _is_pruned(live: Object, selects: Callable[[Object], bool], delivery: Delivery, left_behind: list[Object]) -> bool:
    """What was not rendered may hold the object, so it never reads as deleted."""
    host = delivery.host_that_made(live)
    if not selects(live) or (host.name in delivery.unread if host else delivery.unread):
        return False
    if host and not host.policy.prunes:
        left_behind.append(live)
    return not host or host.policy.prunes


def excuses(request: Request, delivery: Delivery) -> tuple[Excuse, ...]:
    ignores = any(host.policy.ignored for host in delivery.hosts.values())
    return (*request.setup.excuses, *[partial(_ignored_by_flux, delivery)] * ignores)


def _ignored_by_flux(delivery: Delivery, desired: Object, finding: Finding) -> Rule | None:
    host = delivery.host_of(objects.identify(desired))
    places = [paths.pointer(location) + "/" for location in (finding.desired_location, finding.live_location)]
    for entry in host.policy.ignored if host else ():
        is_named = any(place.startswith(f"{path}/") for place in places for path in list_at(entry, "paths"))
        if is_named and _is_target(map_at(entry, "target"), desired):
            return _IGNORED
    return None


def _is_target(target: Object, obj: Object) -> bool:
    names = objects.identify(obj)._asdict() | {"version": objects.version(obj)}
    selectors = {"labelSelector": objects.labels(obj), "annotationSelector": objects.annotations(obj)}
    return all(_matches(text_at(target, key), name) for key, name in names.items()) and all(
        label_selector.parse(text_at(target, key))({"metadata": {"labels": held}})
        for key, held in selectors.items()
        if text_at(target, key)
    )


def _matches(pattern: str, name: str) -> bool:
    if pattern in ("", name) or re.fullmatch(r"[\w-]*", pattern):
        return pattern in ("", name)
    from capi_normalizers.topology import go_templates

    return bool(go_templates.matches(f"^(?:{pattern})$", name))


def finished(comparison: Comparison, request: Request, *deliveries: Delivery) -> Comparison:
    """With its forecast, and with the host of each object: that of the first delivery which has it."""

    def host_of(identity: Identity) -> Host:
        stored = comparison.compared[identity].stored or {}
        known = (*(one.host_of(identity) for one in deliveries), deliveries[0].host_that_made(stored))
        return next(filter(None, known), Host(""))

    if any(one.hosts for one in deliveries):
        results = tuple(one._replace(source=host_of(one.identity).name) for one in comparison.report.objects)
        comparison = comparison._replace(report=comparison.report._replace(objects=results))
    drifted = (result.identity for result in comparison.report.objects if result.drift)
    forced = {identity for identity in drifted if host_of(identity).policy.forces}
    comparison = with_forecast(comparison, forced, two_cores.spread)
    report = request.setup.accounted(comparison)
    ignored = [
        f"{result.identity}: a change at a path in its Kustomization's spec.ignore never arrives"
        for result in (report.objects if report.is_plan else ())
        if any(finding.rule == _IGNORED for finding in result.explained)
    ]
    skipped = {*report.skipped, *(left for one in deliveries for left in one.skipped)}
    return comparison._replace(report=report._replace(skipped=tuple(sorted(skipped)))).warning(then=ignored)
