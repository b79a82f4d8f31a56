"""Kinds and API versions that the API server does not serve. An applier then finds no place to send the object."""

from collections.abc import Iterator

from ..knowledge import Knowledge
from ..model.objects import CORE_GROUP, GroupKind, Inventory
from ..model.values import Object, list_at, text_at
from ..ownership import managers
from ..rules import rule as engine_rules
from ..rules.rule import EffectName
from ..schemas import from_openapi, registry
from . import Refusal, origin

API_VERSION = ("apiVersion",)
_SHARED_BY_PROVIDERS = [f"{role}.{CORE_GROUP}" for role in ("infrastructure", "bootstrap", "controlplane")]
_LONGEST_KIND = 63
_PROVIDER_PREFIX = 3
"""The kinds of two providers may differ in just one of their first letters."""


def refusals(kind: GroupKind, version: str, knowledge: Knowledge) -> Iterator[Refusal]:
    """A CRD among the inputs decides. Otherwise the bundled facts do, unless the cluster shows them to be too old."""
    if crd := knowledge.schemas.definition(kind):
        if version not in from_openapi.served_versions(crd):
            yield _refusal(API_VERSION, f"is {version}, which the CRD of {kind[1]} does not serve")
        return
    facts, live = registry.bundled_facts(kind), knowledge.context.live
    if not facts:
        if (meant := _meant_by(kind)) and not live.all(kind):
            yield _refusal(("kind",), f"is not served in {kind[0] or 'the core group'}; did you mean {_named(meant)}?")
    elif version not in facts["versions"] and not _is_in_use(kind, version, live):
        release = facts["from"][facts.get("storage") or max(facts["from"])]
        if "storage" in facts:
            yield _refusal(API_VERSION, f"is {version}, at which {kind[1]} is not served{origin(release)}")
        else:  # Of these kinds only one release is known, and a cluster may well run another.
            complaint = f"is {version}, at which {release} does not serve {kind[1]}; your release was not checked"
            yield _refusal(API_VERSION, complaint)._replace(effect=EffectName.UNKNOWN)


def _refusal(path: tuple[str], complaint: str) -> Refusal:
    return Refusal(path, complaint, engine_rules.NOT_SERVED)


def _named(kind: GroupKind) -> str:
    return f"{kind[1]} in {kind[0]}" if kind[0] else kind[1]


def _is_in_use(kind: GroupKind, version: str, live: Inventory) -> bool:
    return any(version in _versions_written(obj) for obj in live.all(kind).values())


def _versions_written(obj: Object) -> set[str]:
    """A live object may have been fetched at another version than it was applied at."""
    records = (obj, managers.last_applied(obj), *list_at(obj, "metadata", "managedFields"))
    return {text_at(record, "apiVersion").rpartition("/")[2] for record in records}


def _meant_by(kind: GroupKind) -> GroupKind | None:
    """The known kind of which this one is a misspelling. A group may hold kinds of which nothing is known."""
    group, name = kind
    known = registry.bundled_kinds()
    if group in (CORE_GROUP, *_SHARED_BY_PROVIDERS):
        for other in (CORE_GROUP, *_SHARED_BY_PROVIDERS):
            if (other, name) in known:
                return other, name
    start, slips = name[:_PROVIDER_PREFIX].lower(), _less_a_letter(name)
    alike = (one for one in known if one[0] == group and one[1].lower().startswith(start))
    return next((one for one in alike if slips & _less_a_letter(one[1])), None)


def _less_a_letter(name: str) -> set[str]:
    """Two names share one of these if they differ in case, in one letter, or by two letters that are swapped."""
    lower = name.lower()[:_LONGEST_KIND]
    return {lower[:index] + lower[index + 1 :] for index in range(len(lower) + 1)}
