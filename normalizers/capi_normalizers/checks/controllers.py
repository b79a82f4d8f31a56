"""What the providers' controllers stand in the way of: feature gates, and the Cluster API Operator's upgrades."""

from collections.abc import Iterator
from itertools import pairwise

from ..clusterapi.providers import controllers, image_release, manager_container, prefixes
from ..model import objects, paths
from ..model.objects import DEPLOYMENT, OPERATOR_GROUP, Identity
from ..model.values import ABSENT, Json, Object, dig, list_at, map_at, text_at
from ..rules import comparators
from ..rules.parser import parse_kinds
from .inputs import Inputs, facts
from .remark import Level, Remark

_LABEL = "cluster.x-k8s.io/provider"
_FLAG = "--feature-gates"
_FIXED_IN = "0.17.1"


def _settings(deployment: Object) -> list[tuple[str, str]]:
    container = manager_container(deployment)
    words = [str(word) for word in (*list_at(container, "command"), *list_at(container, "args"))]
    joined = [f"{_FLAG}={word}" if before == _FLAG else word for before, word in pairwise(["", *words])]
    lists = [word.partition("=")[2] for word in joined if word.startswith(f"{_FLAG}=")]
    return [setting for text in lists for setting in comparators.gate_settings(text)]


def _is_on(deployment: Object, name: str, gate: Object) -> bool | None:
    """None if the Deployment does not tell."""
    settings, version = dict(_settings(deployment)), image_release(deployment)
    if version and (version < gate.get("since", "0.0.0") or version >= gate.get("until", "999.0.0")):
        return True  # The release has no such gate, so it holds nothing back.
    if name in settings:
        return comparators.gate_switch(settings[name])
    if not version and gate.keys() & {"on_from", "since"}:
        return None
    promoted = "on_from" in gate and version is not None and version >= gate["on_from"]
    if (blanket := f"All{'Beta' if promoted else gate['stage']}") in settings:
        return comparators.gate_switch(settings[blanket])
    return True if promoted else gate["default"]


def _need(obj: Object, gate: Object) -> str | None:
    """The field by which an object needs the gate, "" if by its kind, or None."""
    for need in gate["needs"]:
        if objects.group_kind(obj) not in parse_kinds(need["kinds"]):
            continue
        if "paths" not in need:
            return ""
        for path in (path for text in need["paths"] for path in paths.parse_all(text)):
            for location, value in paths.find(obj, path):
                if value == need["value"] if "value" in need else value not in ([], ""):
                    return paths.show(location)
    return None


def _set_by_operator(inputs: Inputs, label: str, name: str) -> Json:
    for kind, prefix in prefixes().items():
        for identity, obj in inputs.manifests_by_kind.get((objects.OPERATOR_GROUP, kind), ()):
            if prefix + identity.name == label:
                return dig(obj, "spec", "manager", "featureGates", name)
    return ABSENT


def check_gates(inputs: Inputs) -> Iterator[Remark]:
    context = inputs.knowledge.context
    live, desired = controllers(context.live), controllers(context.desired)
    for label, deployment in live.items():
        if label not in desired or any(_startup_faults(label, desired[label])):
            yield from _startup_faults(label, deployment)
    by_kind = inputs.manifests_by_kind
    for label, gates in facts()["controllers"].items():
        for name, gate in gates.items():
            concerned = sorted(parse_kinds(text for need in gate["needs"] for text in need["kinds"]) & by_kind.keys())
            needs = ((i, _need(obj, gate)) for kind in concerned for i, obj in by_kind[kind])
            if needing := [(identity, field) for identity, field in needs if field is not None]:
                # A sync brings Git's Deployment, so the live one counts only where Git's does not tell.
                known = [side[label] for side in (desired, live) if label in side]
                yield from _gate_off(inputs, label, name, known, needing)


def _gate_off(
    inputs: Inputs, label: str, name: str, deployments: list[Object], needing: list[tuple[Identity, str]]
) -> Iterator[Remark]:
    gate = facts()["controllers"][label][name]
    states = (_set_by_operator(inputs, label, name), *(_is_on(one, name, gate) for one in deployments))
    is_on = next((state for state in states if isinstance(state, bool)), None)
    identity, field = needing[0]
    who = f"{identity}" + (f" ({field})" if field else "") + (f" and {len(needing) - 1} more" if needing[1:] else "")
    controller = objects.identify(deployments[0]).name if deployments else f"the {label} controller"
    if is_on is None:
        cause = f"{who} needs {name} in {controller}, and the input does not show whether it is on"
        yield Remark(
            Level.UNCHECKED,
            "gate-off",
            identity,
            cause,
            inputs.how_to_supply(f"the Deployments labelled {_LABEL}"),
        )
    elif not is_on:
        cause = f"{who} needs the feature gate {name}, which is off in {controller}, so {gate['outcome']}"
        fix = (
            f"set {name}=true in that controller's {_FLAG}: install it with {gate['variable']}=true, or under the "
            "operator set it in that provider's spec.manager.featureGates"
        )
        yield Remark(Level.FINDING, "gate-off", identity, cause, fix)


def _startup_faults(label: str, deployment: Object) -> Iterator[Remark]:
    identity = objects.identify(deployment)
    unreadable = [(name, value) for name, value in _settings(deployment) if comparators.gate_switch(value) is None]
    if placeholders := [f"{name}={value}" for name, value in unreadable if "${" in value]:
        cause = f"{identity.name} cannot start, since its {_FLAG} still holds {', '.join(placeholders)}"
        fix = "expand the variables before applying, with `clusterctl generate provider` or Flux's postBuild.substitute"
        yield Remark(Level.FINDING, "gate-placeholder", identity, cause, fix)
    # Kubernetes itself expands $(VAR) from the container's environment.
    elif invalid := [f"{name}={value}" for name, value in unreadable if "$(" not in name + value]:
        cause = f"{identity.name} cannot start, since its {_FLAG} holds {', '.join(invalid)}"
        yield Remark(Level.FINDING, "gate-invalid", identity, cause, "give each gate true or false")
    gates = facts()["controllers"].get(label, {})
    for name, gate in gates.items():
        other = gate.get("requires")
        if other and _is_on(deployment, name, gate) and _is_on(deployment, other, gates[other]) is False:
            cause = f"{identity.name} cannot start, since {name} is on and {other} is off"
            yield Remark(
                Level.FINDING, "gate-invalid", identity, cause, f"set {other}=true ({gates[other]['variable']})"
            )


def _named_after_label(identity: Identity) -> str:
    """The name without its kind's prefix, if it has that prefix. No built-in name does."""
    prefix: str = prefixes()[identity.kind]
    return identity.name.removeprefix(prefix) if prefix and identity.name.startswith(prefix) else ""


def check_operator(inputs: Inputs) -> Iterator[Remark]:
    context = inputs.knowledge.context
    providers: dict[Identity, Object] = {}
    for kind in prefixes():
        providers |= context.live.all((OPERATOR_GROUP, kind))
        providers.update(inputs.manifests_by_kind.get((OPERATOR_GROUP, kind), ()))
    for identity, provider in sorted(providers.items()):
        if (short := _named_after_label(identity)) and not map_at(provider, "spec", "fetchConfig"):
            cause = f"{identity.name} is the provider's label and not its name, and it has no fetchConfig"
            fix = f"name it {short}, or give it a spec.fetchConfig"
            yield Remark(Level.FINDING, "provider-named-after-label", identity, cause, fix)
        installed = text_at(context.live.get(identity), "status", "installedVersion")
        if installed and text_at(provider, "spec", "version") not in ("", installed):
            yield from _upgrade(
                inputs, identity, dig(provider, "spec", "version"), sorted(providers.keys() - {identity})
            )


def _upgrade(inputs: Inputs, identity: Identity, target: str, others: list[Identity]) -> Iterator[Remark]:
    unfamiliar = [other for other in others if other.name not in facts()["built_in_providers"]]
    deployments = inputs.knowledge.context.all(DEPLOYMENT).values()
    operators = [d for d in deployments if objects.labels(d).get("clusterctl.cluster.x-k8s.io/core") == "capi-operator"]
    version = image_release(operators[0]) if operators else None
    if not unfamiliar or (version and version >= _FIXED_IN):
        return
    unknown = [other for other in unfamiliar if _named_after_label(other)]
    names = ", ".join(other.name for other in unknown or unfamiliar)
    fix = f"upgrade the operator to v{_FIXED_IN} or later, or give each provider its built-in name"
    if version and unknown:
        cause = (
            f"the upgrade to {target} will fail: operator v{version} looks up every other provider and "
            f"does not know {names}"
        )
        yield Remark(Level.FINDING, "provider-upgrade-blocked", identity, cause, fix)
    elif version:
        cause = f"under operator v{version} the upgrade to {target} fails unless clusterctl knows {names}"
        yield Remark(Level.UNCHECKED, "provider-upgrade-blocked", identity, cause, fix)
    else:
        cause = f"the upgrade to {target} may fail over {names}, and the input does not show the operator's release"
        yield Remark(
            Level.UNCHECKED,
            "provider-upgrade-blocked",
            identity,
            cause,
            inputs.how_to_supply("the operator's Deployments"),
        )
