"""Why a group is touched, and what its reasons add up to."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..model import objects, paths
from ..model.objects import Identity
from ..model.paths import Key, Member, Path
from ..model.values import Object, dig, text_at
from ..results import Finding, Group
from ..rules.rule import EffectName
from ..topology.sections import AUTOSCALER_BOUNDS

_GRAVEST_FIRST = tuple(map(EffectName, ("delete", "create", "rollout", "unknown", "scale", "in-place")))
"""What is unknown may be a rollout, so it outranks a change of size."""
_MOST_FIELDS_NAMED = 3
_MAY = "may roll"
"""A rule whose reason has these words cannot tell from Git alone, and its reason is passed on."""


class Edit(NamedTuple):
    """A place in Git. The path is spelled as at v1beta2."""

    identity: Identity
    path: Path = ()

    def __str__(self) -> str:
        return f"{self.identity} {shown(self.path)}".rstrip()


class Reason(NamedTuple):
    effect: EffectName
    edit: Edit | None
    words: str = ""
    changes: str = ""
    """The kind and the field that the edit changes in a generated object."""


class Outlook(NamedTuple):
    """One group, with every reason for which it is touched."""

    cluster: Identity
    name: str
    machines: int | None
    reasons: Sequence[Reason]

    @property
    def effect(self) -> EffectName:
        return min((reason.effect for reason in self.reasons), key=_GRAVEST_FIRST.index)

    def as_group(self) -> Group:
        because = tuple(dict.fromkeys(_sentences(one for one in self.reasons if one.effect is self.effect)))
        return Group(self.cluster.namespace, self.cluster.name, self.name, self.effect, self.machines, because)


def _sentences(reasons: Iterable[Reason]) -> Iterator[str]:
    fields: dict[tuple[Edit | None, str], dict[str, None]] = {}
    for reason in reasons:
        fields.setdefault((reason.edit, reason.words), {}).update(dict.fromkeys(filter(None, [reason.changes])))
    for (edit, words), changed in fields.items():
        listed = ", ".join(list(changed)[:_MOST_FIELDS_NAMED])
        more = f" and {len(changed) - _MOST_FIELDS_NAMED} more" if len(changed) > _MOST_FIELDS_NAMED else ""
        subject = f"{edit or ''}{' changes ' + listed + more if changed else ''}"
        yield ": ".join(filter(None, (subject, words)))


def shown(path: Path) -> str:
    """A list's key may hold a secret beside the item's name, so only its first field is told."""
    steps = (Key(step.fields[:1]) if isinstance(step, Key) else step for step in path if not isinstance(step, Member))
    return paths.show(tuple(steps))


def overlap(one: Path, other: Path) -> bool:
    """Whether one path leads to the other. An index may be any item."""
    return all(a == b for a, b in zip(one, other, strict=False) if type(a) is type(b) and not isinstance(a, int))


def caveat(finding: Finding) -> str:
    """What a reader must know beside a finding's effect."""
    name, rule, _ = finding.effect
    if name is EffectName.UNKNOWN and not rule:
        return "no rule says what this does to machines"
    return rule.reason if rule and _MAY in rule.reason else ""


def size(obj: Object, before: int | None = None) -> int:
    """How many machines a group gets, as its webhook defaults that. An autoscaled one counts with its least size."""
    if type(stated := dig(obj, "spec", "replicas")) is int:
        return stated
    low, high = (text_at(objects.annotations(obj), name) for name in AUTOSCALER_BOUNDS)
    if not all(bound.isdecimal() and len(bound) < 10 for bound in (low, high)):
        return 1
    return min(max(before or 0, int(low)), int(high))


def without_idle_scaling(found: Iterable[Finding], before: Object, after: Object) -> list[Finding]:
    """Git may start or cease to state a size, and the size stay."""
    stays = size(after, size(before)) == size(before)
    return [one for one in found if not (stays and one.path == ("spec", "replicas") and one.effect.name == "scale")]
