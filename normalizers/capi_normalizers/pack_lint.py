"""Refusing a bad pack, with the file, the rule and the fix. A typo must never widen a rule."""

import re
from collections.abc import Iterator

from . import pack_schema, paths, patterns, reshape, rule_parser, schema
from .errors import InputError
from .objects import GroupKind
from .paths import Path
from .rules import ANY_KIND, Rule
from .values import Json, dig, leaves


def check_pack(data: Json, name: str) -> None:
    """Raise InputError at a pack's first fault."""
    where = name
    try:
        if type(version := dig(data, "format")) is int and version > pack_schema.FORMAT:
            raise InputError(f"format {version} is newer than this release reads; upgrade capi-diff")
        pack_schema.check(data, pack_schema.pack_schema({"type": "object"}), "the pack")
        for number, entry in enumerate(data.get("rules", ()), 1):
            where = f"{name}: rule {entry['id'] if isinstance(entry.get('id'), str) else number}"
            pack_schema.check(entry.get("type"), {"enum": pack_schema.RULE_TYPES}, "`type`")
            pack_schema.check(entry, pack_schema.rule_schema(entry["type"]), "the rule")
            _check_rule(rule_parser.parse_rule(entry, name))
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _check_rule(rule: Rule) -> None:
    has = rule.data.keys()
    limited = rule.data.get("when", {}).keys() - {"versions"}
    for group, kind in rule.kinds:
        if (group, kind) != ANY_KIND and not re.fullmatch(r"[a-z0-9.-]*/[A-Z][A-Za-z0-9]*", f"{group}/{kind}"):
            raise InputError(f"{group}/{kind} is no kind; write group/Kind, such as apps/Deployment or core/Service")
    if rule.type == "equivalent" and ("comparator" in has) == ("aliases" in has):
        raise InputError("give either `comparator` or `aliases`")
    if rule.type == "delegated" and "value" not in has and not limited:
        raise InputError("this would ignore the value altogether; bound it with `value` or `when`")
    if rule.type == "added" and "items" not in has and not limited:
        raise InputError("this would accept any extra item; describe the stock ones in `items`")
    full = [root + path for roots in rule.kinds.values() for root in roots for path in rule.paths]
    for path in full:
        if rule.type == "added" and isinstance(path[-1], str):
            raise InputError(f"name the items, as in {paths.show(path)}[*]")
        too_wide = _is_whole_section(path) or (paths.BENEATH in path and "test" not in limited)
        if too_wide and (rule.type in ("filled", "delegated", "added") or rule.option("value") == "${*}"):
            raise InputError(f"{paths.show(path)} is too wide for a `{rule.type}` rule; name the fields")
    if rule.type == "moved":
        _check_moves(rule)
    for text in _mentioned_paths(rule):
        paths.parse(text.lstrip("."))
    for text in rule.data.get("when", {}).get("unless_desired", ()):
        kinds = [kind for kind in rule.kinds if schema.bundled_facts(kind)]
        if kinds and not text.startswith(".") and not any(is_known(kind, paths.parse(text)) for kind in kinds):
            raise InputError(f"no kind of the rule has {text}, so `unless_desired` would never hold it back")


def _is_whole_section(path: Path) -> bool:
    return len(path) == 1 and (path[0] in ("spec", "metadata") or isinstance(path[0], paths.Wild))


def _check_moves(rule: Rule) -> None:
    targets = reshape.moved_to(rule)
    if len(targets) != len(rule.paths):
        raise InputError("`old` and `new` must stand for the same number of paths")
    for old, new in zip(rule.paths, targets, strict=True):
        wild = [[step for step in path if not isinstance(step, str | int)] for path in (old, new)]
        if wild[0] != wild[1] or set(wild[0]) - {paths.ANY_ITEM}:
            raise InputError("`old` and `new` may hold no wildcard but [*], and must hold it equally often")
    if any(not isinstance(step, str) and step != paths.ANY_ITEM for r in rule.kinds.values() for p in r for step in p):
        raise InputError("the roots of a `moved` rule may hold no wildcard but [*]")


def _mentioned_paths(rule: Rule) -> Iterator[str]:
    when = rule.data.get("when", {})
    for side in ("live", "desired", "unless_desired"):
        yield from when.get(side, ())
    for location, value in leaves([rule.option(name) for name in ("when", "value", "items", "blanks")]):
        if isinstance(value, str):
            yield from (r.partition(":-")[0] for r in patterns.REFERENCE.findall(value) if r != "*")
            if location[1:2] == ("test",) and location[-1] in ("path", "block"):
                yield value
    if "replicas" in rule.data:
        yield from paths.alternatives(rule.data["replicas"])
    yield from (case["at"] for case in rule.option("cases", ()) if "at" in case)


def is_known(kind: GroupKind, path: Path) -> bool:
    """Whether some bundled version of a kind has the path."""
    roots = (schema.bundled(kind, version) for version in schema.bundled_facts(kind).get("versions", ()))
    return any(root and _has(root, path) for root in roots)


def _has(node: schema.Node, path: Path) -> bool:
    if not path or path[0] == paths.BENEATH or node.opaque:
        return True
    step = path[0]
    if isinstance(step, str):
        inner = [node.fields.get(step) or node.values]
    elif isinstance(step, paths.Wild) and step != paths.ANY_ITEM:
        inner = [node.values, *(child for name, child in node.fields.items() if paths.fits(step.text, name))]
    else:
        inner = [node.items]
    return any(child and _has(child, path[1:]) for child in inner)
