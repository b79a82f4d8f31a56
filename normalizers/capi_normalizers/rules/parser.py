"""From a rule as its pack spells it to its type. Outside `authoring`, nothing else reads a rule's raw keys."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..clusterapi import conversion
from ..model import paths
from ..model.errors import PackError
from ..model.objects import GroupKind
from ..model.paths import Path
from ..model.values import Json, Object
from .comparators import COMPARATORS
from .rule import EffectName, Rule, RuleType
from .rule_types import (
    ANY_KIND,
    ANYTHING,
    Added,
    Delegated,
    Equivalent,
    Expectation,
    Filled,
    Impact,
    Keyed,
    Moved,
    Omitted,
    Order,
    Patterns,
    Rewrite,
    Scope,
    Side,
    Significant,
    Test,
    TypedRule,
)

_BLANKS: Patterns = ("", 0, [], {})


def parse_kind(text: str) -> GroupKind:
    if text == "*":
        return ANY_KIND
    group, slash, kind = text.rpartition("/")
    if not slash or not group:
        raise PackError(f"the kind {text!r} needs its group, as in apps/Deployment or core/Service")
    return "" if group == "core" else group, kind


def parse_kinds(texts: Iterable[str]) -> set[GroupKind]:
    """Every kind that some texts with braces stand for."""
    return {kind for text in texts for kind in _kinds_in(text)}


@lru_cache(maxsize=4096)
def _kinds_in(text: str) -> tuple[GroupKind, ...]:
    return tuple(map(parse_kind, paths.alternatives(text)))


def applies_to(entry: Object, kind: GroupKind) -> bool:
    """Whether a rule names a kind, which is cheaper to tell than the rest of it."""
    return not parse_kinds(entry["kinds"]).isdisjoint((kind, ANY_KIND))


def rule_id(entry: Object) -> str:
    return str(entry["id"])


def parse_rule(entry: Object, pack: str) -> TypedRule:
    """The entry must have the shape that `authoring.format` describes."""
    rule = Rule(entry["id"], RuleType(entry["type"]), entry["reason"], entry["source"], pack)
    scope = _scope(entry)
    values = _choice(entry["value"]) if "value" in entry else None
    rewrite, despite_owner = Rewrite(entry.get("rewrite", Rewrite.NEVER)), entry.get("despite_owner", False)
    match rule.type:
        case RuleType.EQUIVALENT:
            comparator = COMPARATORS[entry["comparator"]] if "comparator" in entry else None
            return Equivalent(rule, scope, comparator, entry.get("aliases", {}), rewrite)
        case RuleType.KEYED:
            return Keyed(rule, scope, tuple(map(tuple, entry.get("keys", ()))), *_order(entry.get("order", Order.ANY)))
        case RuleType.FILLED:
            defaults = _defaults(entry.get("defaults", {}), scope)
            blanks = tuple(entry.get("blanks", () if defaults else _BLANKS))
            return Filled(rule, scope, values, blanks, despite_owner, defaults)
        case RuleType.ADDED:
            items = tuple(entry.get("items", [ANYTHING]))
            return Added(rule, scope, items, tuple(entry.get("unique", ())), despite_owner)
        case RuleType.OMITTED:
            return Omitted(rule, scope, values, rewrite)
        case RuleType.SIGNIFICANT:
            return Significant(rule, scope)
        case RuleType.DELEGATED:
            return Delegated(rule, scope, values)
        case RuleType.MOVED:
            convert = conversion.CONVERSIONS[entry["convert"]] if "convert" in entry else conversion.NONE
            targets = _paths(pair["new"] for pair in entry["paths"])
            return Moved(rule, scope, targets, tuple(entry.get("between", ())), convert)
        case RuleType.IMPACT:
            replicas = paths.parse_all(entry["replicas"]) if "replicas" in entry else ()
            return Impact(rule, scope, EffectName(entry["effect"]), replicas, entry.get("may_roll", False))
        case RuleType.ENGINE | RuleType.IGNORED | RuleType.WAIVER:
            raise PackError("a pack cannot hold a rule of the engine")


def _choice(patterns: Json) -> Patterns:
    return tuple(patterns) if isinstance(patterns, list) else (patterns,)


def _defaults(by_path: Object, scope: Scope) -> dict[Path, Patterns]:
    roots = {root for own in scope.kinds.values() for root in own} if by_path else ()
    return {
        root + path: _choice(value)
        for text, value in by_path.items()
        for path in paths.parse_all(text)
        for root in roots
    }


def _own_paths(entry: Object) -> list[str]:
    if entry["type"] == RuleType.MOVED:
        return [pair["old"] for pair in entry["paths"]]
    return list(entry.get("defaults") or entry["paths"])


def _order(order: Json) -> tuple[Order, tuple[str, ...]]:
    return (Order.ANY, tuple(order["within"])) if isinstance(order, dict) else (Order(order), ())


def _paths(texts: Iterable[str]) -> tuple[Path, ...]:
    return tuple(path for text in texts for path in paths.parse_all(text))


def _scope(entry: Object) -> Scope:
    when = entry.get("when", {})
    test = when.get("test")
    return Scope(
        _roots(entry["kinds"]),
        _paths(_own_paths(entry)),
        tuple(when.get("versions", ())),
        tuple(_expectations(when)),
        test and (Test(test, {}) if isinstance(test, str) else Test(*next(iter(test.items())))),
        tuple(when.get("releases", {}).items()),
    )


def _roots(kinds: list[str] | dict[str, str]) -> dict[GroupKind, tuple[Path, ...]]:
    roots: dict[GroupKind, tuple[Path, ...]] = {}
    for kinds_text, roots_text in (kinds if isinstance(kinds, dict) else dict.fromkeys(kinds, "")).items():
        own = tuple(paths.parse(one) if one else () for one in paths.alternatives(roots_text))
        for kind in _kinds_in(kinds_text):
            roots[kind] = roots.get(kind, ()) + own
    return roots


def _expectations(when: Object) -> Iterator[Expectation]:
    sections = (("live", Side.LIVE, True), ("desired", Side.DESIRED, True), ("unless_desired", Side.DESIRED, False))
    for key, side, wanted in sections:
        for path, patterns in when.get(key, {}).items():
            yield Expectation(side, path, _choice(patterns), wanted)
