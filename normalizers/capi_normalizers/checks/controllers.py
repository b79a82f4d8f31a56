"""What the providers' controllers stand in the way of: feature gates, and the Cluster API Operator's upgrades."""

from collections.abc import Iterator

from .. import feature_gates
from ..clusterapi.providers import controllers, image_release, prefixes
from ..feature_gates import FLAG, Gate
from ..model import objects, paths
from ..model.objects import DEPLOYMENT, OPERATOR_GROUP, Identity
from ..model.values import Object, dig, map_at, text_at
from ..rules import comparators
from .inputs import Inputs, facts
from .remark import Level, Remark

_LABEL = "cluster.x-k8s.io/provider"
_FIXED_IN = "0.17.1"


def check_gates(inputs: Inputs) -> Iterator[Remark]:
    context = inputs.knowledge.context
    live, desired = controllers(context.live), controllers(context.desired)
    for label, deployment in live.items():
        if label not in desired or any(_startup_faults(label, desired[label])):
            yield from _startup_faults(label, deployment)
    by_kind = inputs.manifests_by_kind
    for gate in feature_gates.known():
        needs = ((i, gate.needed_by(obj)) for kind in sorted(gate.kinds & by_kind.keys()) for i, obj in by_kind[kind])
        if needing := [(identity, field) for identity, field in needs if field is not None]:
            yield from _gate_off(inputs, gate, needing)


def _gate_off(inputs: Inputs, gate: Gate, needing: list[tuple[Identity, paths.Path]]) -> Iterator[Remark]:
    is_on, deployments = gate.is_on(inputs.knowledge.context), gate.deployments(inputs.knowledge.context)
    identity, field = needing[0]
    who = f"{identity} ({paths.show(field)})" if field else str(identity)
    if needing[1:]:
        who += f" and {len(needing) - 1} more"
    controller = objects.identify(deployments[0]).name if deployments else f"the {gate.provider} controller"
    if is_on is None:
        cause = f"{who} needs {gate.name} in {controller}, and the input does not show whether it is on"
        fix = inputs.how_to_supply(f"the Deployments labelled {_LABEL}")
        yield Remark(Level.UNCHECKED, "gate-off", identity, cause, fix)
    elif not is_on:
        cause = f"{who} needs the feature gate {gate.name}, which is off in {controller}, so {gate.outcome}"
        fix = (
            f"set {gate.name}=true in that controller's {FLAG}: install it with {gate.variable}=true, or under the "
            "operator set it in that provider's spec.manager.featureGates"
        )
        yield Remark(Level.FINDING, "gate-off", identity, cause, fix)


def _startup_faults(label: str, deployment: Object) -> Iterator[Remark]:
    identity = objects.identify(deployment)
    settings = feature_gates.settings(deployment)
    unreadable = [(name, value) for name, value in settings if comparators.gate_switch(value) is None]
    if placeholders := [f"{name}={value}" for name, value in unreadable if "${" in value]:
        cause = f"{identity.name} cannot start, since its {FLAG} still holds {', '.join(placeholders)}"
        fix = "expand the variables before applying, with `clusterctl generate provider` or Flux's postBuild.substitute"
        yield Remark(Level.FINDING, "gate-placeholder", identity, cause, fix)
    # Kubernetes itself expands $(VAR) from the container's environment.
    elif invalid := [f"{name}={value}" for name, value in unreadable if "$(" not in name + value]:
        cause = f"{identity.name} cannot start, since its {FLAG} holds {', '.join(invalid)}"
        yield Remark(Level.FINDING, "gate-invalid", identity, cause, "give each gate true or false")
    gates = {gate.name: gate for gate in feature_gates.known() if gate.provider == label}
    for gate in gates.values():
        other = gates.get(gate.requires)
        if other and gate.is_on_in(deployment) and other.is_on_in(deployment) is False:
            cause = f"{identity.name} cannot start, since {gate.name} is on and {other.name} is off"
            yield Remark(Level.FINDING, "gate-invalid", identity, cause, f"set {other.name}=true ({other.variable})")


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
