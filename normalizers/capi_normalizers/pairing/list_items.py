"""Which items of two lists are the same item.

A pairing only decides how differences are told, and whether order counts: every pair is still compared in full.
"""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ..model import objects
from ..model.paths import Key, Member, Step
from ..model.values import ABSENT, Json, dig, fingerprint, leaves, same
from ..rules.rule_types import Keyed, Order
from ..schemas.registry import Node

_MOST_COMPARISONS = 40_000
_NAMELESS = Key(())
_Matches = dict[int, int]


class Pairing(NamedTuple):
    """Which items of two lists are the same item: a desired index and a live index each, -1 where one lacks it."""

    pairs: list[tuple[int, int]]
    steps: list[Step]
    reordered: bool = False
    order_matters: bool = False


def pair(desired: list[Json], live: list[Json], schema: Node, rules: Sequence[Keyed]) -> Pairing:
    """Pair by the keys of `keyed` rules, else by the schema's keys, else as a set, else by position."""
    choices = [keys for keyed in rules for keys in keyed.keys]
    choices = choices or ([schema.keys] if schema.keys else [])
    if choices:
        matches, names = _by_keys(desired, live, choices, schema.item())
    elif schema.is_set or any(keyed.order is Order.ANY for keyed in rules):
        matches, names = _by_content(desired, live), {}
    else:
        pairs = _in_order(_by_position(desired, live), len(desired), len(live))
        return Pairing(pairs, [d if d >= 0 else i for d, i in pairs])
    if len(matches) < min(len(desired), len(live)):
        _match_placeholders(matches, desired, live, _all_fields(choices))

    pairs = _in_order(matches, len(desired), len(live))
    steps: list[Step] = []
    for d, i in pairs:
        item = desired[d] if d >= 0 else live[i]
        if choices:
            steps.append(_key(item, names.get(d) or _first_stated(item, choices, schema.item()), schema.item()))
        else:
            steps.append(_NAMELESS if isinstance(item, dict | list) else Member(item))
    uses = Counter(steps)
    for position, (d, i) in enumerate(pairs):
        if steps[position] == _NAMELESS or uses[steps[position]] > 1:
            steps[position] = d if d >= 0 else i
    order = [matches[d] for d in sorted(matches)]
    reordered = _descends(order)
    return Pairing(pairs, steps, reordered, reordered and any(_order_matters(keyed, order, live) for keyed in rules))


def _descends(numbers: Iterable[int]) -> bool:
    return any(one > other for one, other in pairwise(numbers))


def _order_matters(keyed: Keyed, indexes: list[int], live: list[Json]) -> bool:
    if not keyed.within:
        return keyed.order is Order.KEPT
    groups: dict[Hashable, list[int]] = {}
    for index in indexes:
        groups.setdefault(tuple(fingerprint(dig(live[index], name)) for name in keyed.within), []).append(index)
    return any(map(_descends, groups.values()))


def _in_order(matches: _Matches, desired_count: int, live_count: int) -> list[tuple[int, int]]:
    extra = sorted(set(range(live_count)).difference(matches.values()))
    return [(d, matches.get(d, -1)) for d in range(desired_count)] + [(-1, i) for i in extra]


def _key_value(item: Json, name: str, schema: Node) -> Json:
    value = item.get(name) if type(item) is dict else None
    value = schema.field(name).default if value is None else value
    return ABSENT if value == "" else value


def _key(item: Json, names: tuple[str, ...], schema: Node) -> Key:
    fields = [(name, _key_value(item, name, schema)) for name in names]
    return Key(tuple([field for field in fields if type(field[1]) in (str, int, bool, float)]))


def _first_stated(item: Json, choices: list[tuple[str, ...]], schema: Node) -> tuple[str, ...]:
    """The first key that the item states in full. Failing that all key fields count, the absent ones too."""
    for names in choices:
        if ABSENT not in [_key_value(item, name, schema) for name in names]:
            return names
    return _all_fields(choices)


def _all_fields(choices: list[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for names in choices for name in names))


def _match(matches: _Matches, desired: Iterable[tuple[int, Hashable]], live: Iterable[tuple[int, Hashable]]) -> None:
    """Match equal marks. Where a mark repeats, the n-th is matched with the n-th."""
    taken = set(matches.values())
    waiting: dict[Hashable, deque[int]] = {}
    for index, mark in live:
        if index not in taken:
            waiting.setdefault(mark, deque()).append(index)
    for index, mark in desired:
        if waiting.get(mark):
            matches[index] = waiting[mark].popleft()


def _by_keys(
    desired: list[Json], live: list[Json], choices: list[tuple[str, ...]], schema: Node
) -> tuple[_Matches, dict[int, tuple[str, ...]]]:
    def mark(item: Json, names: tuple[str, ...]) -> Hashable:
        return tuple([fingerprint(_key_value(item, name, schema)) for name in names])

    used = {index: _first_stated(item, choices, schema) for index, item in enumerate(desired)}
    matches: _Matches = {}
    for names in dict.fromkeys([*choices, *used.values()]):
        if ours := [(index, mark(item, names)) for index, item in enumerate(desired) if used[index] == names]:
            _match(matches, ours, [(index, mark(item, names)) for index, item in enumerate(live)])
    return matches, used


def _match_placeholders(matches: _Matches, desired: list[Json], live: list[Json], names: tuple[str, ...]) -> None:
    """A secret may be part of a key, or a member of a set, and one side may hold a placeholder for it."""

    def key(item: Json) -> list[Json]:
        return [dig(item, name) for name in names] or [item]

    def may_be_one(ours: Json, theirs: Json) -> bool:
        differing = [sides for sides in zip(key(ours), key(theirs), strict=True) if not same(*sides)]
        return bool(differing) and all(objects.is_placeholder_for(*sides) for sides in differing)

    ours = [d for d in range(len(desired)) if d not in matches]
    theirs = sorted(set(range(len(live))).difference(matches.values()))
    for d in ours if len(ours) * len(theirs) <= _MOST_COMPARISONS else ():
        if (found := next((i for i in theirs if may_be_one(desired[d], live[i])), None)) is not None:
            matches[d] = found
            theirs.remove(found)


def _by_content(desired: list[Json], live: list[Json]) -> _Matches:
    """Equal items first; then, among mappings, those that have the most in common."""
    matches: _Matches = {}
    _match(matches, enumerate(map(fingerprint, desired)), enumerate(map(fingerprint, live)))
    taken = set(matches.values())
    ours = [d for d, item in enumerate(desired) if d not in matches and isinstance(item, dict)]
    theirs = [i for i, item in enumerate(live) if i not in taken and isinstance(item, dict)]
    if len(ours) * len(theirs) > _MOST_COMPARISONS:
        return matches | dict(zip(ours, theirs, strict=False))
    live_facts = {i: _facts(live[i]) for i in theirs}
    ranked = sorted(
        (len(facts - live_facts[i]), len(live_facts[i] - facts), d, i)
        for d, facts in ((d, _facts(desired[d])) for d in ours)
        for i in theirs
        if facts & live_facts[i]
    )
    for _, _, d, i in ranked:
        if d not in matches and i not in taken:
            matches[d] = i
            taken.add(i)
    return matches


def _facts(item: Json) -> set[Hashable]:
    return {(location, fingerprint(value)) for location, value in leaves(item)}


def _resembles(desired: Json, live: Json) -> bool:
    if isinstance(desired, dict) and isinstance(live, dict):
        return all(_resembles(value, live[name]) if name in live else not value for name, value in desired.items())
    return same(desired, live)


def _run(ours: Iterable[Json], theirs: Iterable[Json], fits: Callable[[Json, Json], bool]) -> int:
    pairs = zip_longest(ours, theirs, fillvalue=ABSENT)
    return next(n for n, (d, i) in enumerate([*pairs, (ABSENT, ABSENT)]) if ABSENT in (d, i) or not fits(d, i))


def _by_position(desired: list[Json], live: list[Json]) -> _Matches:
    """By index, but for a common tail, so that one inserted item is told as one difference."""
    tail = 0
    if len(desired) != len(live):
        head = _run(desired, live, _resembles)
        tail = _run(reversed(desired[head:]), reversed(live[head:]), _resembles)
    matches = {index: index for index in range(min(len(desired), len(live)) - tail)}
    return matches | {len(desired) - n: len(live) - n for n in range(1, tail + 1)}
