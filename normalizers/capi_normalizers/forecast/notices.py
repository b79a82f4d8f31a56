"""What is admitted, and will go wrong all the same: a reference to nothing, version skew, a variable left unfilled."""

import re
from collections.abc import Iterator, Sequence

from ..clusterapi import references
from ..drift.compare import Compared
from ..model import objects, paths, units
from ..model.objects import CLUSTER, CLUSTER_CLASS, MACHINE_DEPLOYMENT, MACHINE_POOL, Context, Identity
from ..model.values import Location, Object, leaves, text_at
from ..results import Status
from . import standalone
from .groups import GroupForecast
from .states import States

_VARIABLE = re.compile(r"\$\{[A-Z_][A-Z0-9_]*(?=[}:=-])")
_SCRIPT = re.compile(r"(?i).*commands?|args|content|data|stringData|.*script|patches|valuesTemplate|additionalConfig")
_WIDEST_SKEW = 3


def of(states: States, touched: Sequence[GroupForecast]) -> Iterator[tuple[Identity, str]]:
    for identity in dict.fromkeys(group.cluster for group in touched):
        if objects.is_paused(states.after(identity) or {}):
            yield identity, "it is paused, so its machines change only once it is resumed"
    changed = {identity: one for identity, one in states.changed.items() if one.status is not Status.IN_SYNC}
    for identity, one in changed.items():
        yield from ((identity, words) for words in (*_unfilled(one), *_new_dangling(one, states)))
        if one.status is Status.EXTRA and identity.kind.endswith("Template"):
            users = states.knowledge.context.index(_referrers).get(identity, ())
            for user in (user for user in users if identity in _templates(states.after(user))):
                yield identity, f"it is removed, and {user} still refers to it"
        if one.desired and standalone.is_group(identity, states.knowledge.context) and _sets_a_version(one):
            yield from ((identity, words) for words in _skew(identity, one.desired, states))


def _unfilled(one: Compared) -> Iterator[str]:
    """A shell script has such variables of its own."""
    places = [(finding.desired_location, finding.desired) for finding in one.drift if not finding.is_order]
    for location, whole in places if one.stored else [((), one.desired)]:
        for inner, value in leaves(whole, location):
            if isinstance(value, str) and (found := _VARIABLE.search(value)) and not _is_script(inner, value):
                yield f"{paths.show_named(inner)} holds {found[0]}}}, which nothing has substituted"
                return


def _is_script(location: Location, value: str) -> bool:
    return "\n" in value or any(isinstance(step, str) and _SCRIPT.fullmatch(step) for step in location)


def _templates(obj: Object | None) -> set[Identity]:
    return {one.target for one in references.of(obj or {}) if one.target.kind.endswith("Template")}


def _new_dangling(one: Compared, states: States) -> Iterator[str]:
    for target in sorted(_templates(one.desired) - _templates(one.stored)):
        if not states.after(target):
            yield f"it refers to {target}, which exists nowhere in the inputs"


def _referrers(context: Context) -> dict[Identity, list[Identity]]:
    planes = {one.target.group_kind for cluster in context.all(CLUSTER).values() for one in references.of(cluster)}
    found: dict[Identity, list[Identity]] = {}
    for kind in sorted({CLUSTER_CLASS, MACHINE_DEPLOYMENT, *planes}):
        for identity, obj in context.all(kind).items():
            for target in _templates(obj):
                found.setdefault(target, []).append(identity)
    return found


def _sets_a_version(one: Compared) -> bool:
    return not one.stored or any(finding.path[-1] == "version" for finding in one.drift)


def _workers(context: Context) -> dict[tuple[str, str], list[Identity]]:
    found: dict[tuple[str, str], list[Identity]] = {}
    for identity, obj in (context.all(MACHINE_DEPLOYMENT) | context.all(MACHINE_POOL)).items():
        found.setdefault((identity.namespace, text_at(obj, "spec", "clusterName")), []).append(identity)
    return found


def _skew(identity: Identity, obj: Object, states: States) -> Iterator[str]:
    cluster = standalone.cluster_of(identity, obj, states)
    planes = (one.target for one in references.of(states.after(cluster) or {}) if "controlPlaneRef" in one.location)
    leading = text_at(next(map(states.after, planes), None), "spec", "version")
    is_workers = identity.group == objects.CORE_GROUP
    for group in [identity] if is_workers else states.knowledge.context.index(_workers).get(cluster[2:], ()):
        own = text_at(states.after(group), "spec", "template", "spec", "version")
        plane, workers = units.minor_release(leading), units.minor_release(own)
        if plane and workers and (workers > plane or plane[1] - workers[1] > _WIDEST_SKEW):
            how = "ahead of" if workers > plane else f"more than {_WIDEST_SKEW} minor versions behind"
            yield f"{group.name} at {own} is {how} the control plane at {leading}, so no new machine is made for it"
