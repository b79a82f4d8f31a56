"""Refusing a bad pack, with the file, the rule and the fix. A typo must never widen a rule."""

import re
from collections.abc import Iterator

from ..engine import patterns
from ..model import paths
from ..model.errors import PackError
from ..model.objects import GroupKind
from ..model.paths import Path
from ..model.values import Json, Object, dig, leaves
from ..rules import parser, rule_types
from ..rules.rule_types import ANY_KIND, ANYTHING, Added, Delegated, Equivalent, Filled, Moved, Omitted, TypedRule
from ..schemas import registry
from . import format as pack_format
from . import validation


def check_pack(data: Json, name: str) -> None:
    """Raise PackError at a pack's first fault."""
    where = name
    try:
        if type(version := dig(data, "format")) is int and version > pack_format.FORMAT:
            raise PackError(f"format {version} is newer than this release reads; upgrade capi-diff")
        validation.check(data, pack_format.pack_schema({"type": "object"}), "the pack")
        for number, entry in enumerate(data.get("rules", ()), 1):
            where = f"{name}: rule {entry['id'] if isinstance(entry.get('id'), str) else number}"
            validation.check(entry.get("type"), {"enum": pack_format.RULE_TYPES}, "`type`")
            validation.check(entry, pack_format.rule_schema(entry["type"]), "the rule")
            _check_defaults(entry)
            _check_rule(parser.parse_rule(entry, name), entry)
    except PackError as error:
        raise PackError(f"{where}: {error}") from None


def _check_defaults(entry: Object) -> None:
    if "defaults" in entry and entry.keys() & {"paths", "value"}:
        raise PackError("`defaults` gives each path with its value, so drop `paths` and `value`")
    if not entry.keys() & {"paths", "defaults"}:
        raise PackError("the rule lacks `paths`; add it")


def _check_rule(typed: TypedRule, entry: Object) -> None:
    for group, kind in typed.scope.kinds:
        if (group, kind) != ANY_KIND and not re.fullmatch(r"[a-z0-9.-]*/[A-Z][A-Za-z0-9]*", f"{group}/{kind}"):
            raise PackError(f"{group}/{kind} is no kind; write group/Kind, such as apps/Deployment or core/Service")
    _check_options(typed)
    for roots in typed.scope.kinds.values():
        for path in (root + own for root in roots for own in typed.scope.paths):
            _check_width(typed, path)
    for text in _mentioned_paths(entry):
        paths.parse_all(text.lstrip("."))
    _check_conditions(typed)


def _check_options(typed: TypedRule) -> None:
    is_limited = bool(typed.scope.expectations or typed.scope.test)
    if isinstance(typed, Equivalent) and bool(typed.comparator) == bool(typed.aliases):
        raise PackError("give either `comparator` or `aliases`")
    if isinstance(typed, Delegated) and typed.values is None and not is_limited:
        raise PackError("this would ignore the value altogether; bound it with `value` or `when`")
    if isinstance(typed, Added) and typed.items == (ANYTHING,) and not is_limited:
        raise PackError("this would accept any extra item; describe the stock ones in `items`")
    if isinstance(typed, Moved):
        _check_moves(typed)


def _check_width(typed: TypedRule, path: Path) -> None:
    if isinstance(typed, Added) and isinstance(path[-1], str):
        raise PackError(f"name the items, as in {paths.show(path)}[*]")
    is_whole_section = len(path) == 1 and (path[0] in ("spec", "metadata") or isinstance(path[0], paths.Wild))
    is_wide = is_whole_section or (paths.BENEATH in path and not typed.scope.test)
    omits_anything = isinstance(typed, Omitted) and typed.values == (ANYTHING,)
    if is_wide and (isinstance(typed, Filled | Delegated | Added) or omits_anything):
        raise PackError(f"{paths.show(path)} is too wide for a `{typed.rule.type}` rule; name the fields")


def _check_conditions(typed: TypedRule) -> None:
    if not all(map(registry.bundled_facts, typed.scope.kinds)):
        return  # A comparison that uses the rule checks it against the CRD in force, or warns that it cannot.
    for expectation in filter(rule_types.asks_for_absence, typed.scope.expectations):
        places = (
            (kind, path)
            for kind in typed.scope.kinds
            for path in rule_types.places_read(expectation, typed.scope, kind)
        )
        if not any(rule_types.is_outside_schema(path) or is_known(kind, path) for kind, path in places):
            raise PackError(f"no kind of the rule has {expectation.path}, so `when` would never hold it back")


def _check_moves(moved: Moved) -> None:
    if len(moved.targets) != len(moved.scope.paths):
        raise PackError("`old` and `new` must stand for the same number of paths")
    for old, new in zip(moved.scope.paths, moved.targets, strict=True):
        wild = [[step for step in path if not isinstance(step, str | int)] for path in (old, new)]
        if wild[0] != wild[1] or set(wild[0]) - {paths.ANY_ITEM}:
            raise PackError("`old` and `new` may hold no wildcard but [*], and must hold it equally often")
    root_steps = (step for roots in moved.scope.kinds.values() for root in roots for step in root)
    if any(not isinstance(step, str) and step != paths.ANY_ITEM for step in root_steps):
        raise PackError("the roots of a `moved` rule may hold no wildcard but [*]")


def _mentioned_paths(entry: Object) -> Iterator[str]:
    when = entry.get("when", {})
    for side in ("live", "desired", "unless_desired"):
        yield from when.get(side, ())
    for location, value in leaves([entry.get(name) for name in ("when", "value", "defaults", "items", "blanks")]):
        if isinstance(value, str):
            yield from (r.partition(":-")[0] for r in patterns.REFERENCE.findall(value) if r != "*")
            if location[1:2] == ("test",) and location[-1] in ("path", "block"):
                yield value
    yield from (case["at"] for case in entry.get("cases", ()) if "at" in case)


def is_known(kind: GroupKind, path: Path) -> bool:
    """Whether some bundled version of a kind has the path."""
    roots = (registry.bundled(kind, version) for version in registry.bundled_facts(kind).get("versions", ()))
    return any(root and root.has(path) for root in roots)
