"""Provider objects that the Cluster API Operator will never install or upgrade."""

from collections.abc import Iterator

from ..model import objects
from ..model.objects import DEPLOYMENT, OPERATOR_GROUP, Identity
from ..model.values import Object, dig, map_at, text_at
from .inputs import Inputs, facts, image_release
from .remarks import Level, Remark

_FIXED_IN = "0.17.1"


def _named_after_label(identity: Identity) -> str:
    """The name without its kind's prefix, if it has that prefix. No built-in name does."""
    prefix: str = facts()["provider_prefixes"][identity.kind]
    return identity.name.removeprefix(prefix) if prefix and identity.name.startswith(prefix) else ""


def check(inputs: Inputs) -> Iterator[Remark]:
    context = inputs.knowledge.context
    providers: dict[Identity, Object] = {}
    for kind in facts()["provider_prefixes"]:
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
