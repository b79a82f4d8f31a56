"""What the hosts' ignore rules have in common: which explained differences need one, and how they are printed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from capi_normalizers import ABSENT, Finding, Report, Result, Rule, format_path
from capi_normalizers.spots import Spot
from capi_normalizers.values import Object, same

from .. import redact, yaml_writer
from ..console import inert


class Noise(NamedTuple):
    """An explained difference that a host would count, at the outermost spot that holds nothing else."""

    spot: Spot
    rule: Rule
    is_order: bool


class Refusal(Exception):
    """Why a difference gets no rule, and what to do instead."""


class Host(NamedTuple):
    header: str
    key: str
    entries_key: str
    target: Callable[[Result], Object]
    entry: Callable[[Noise], tuple[str, str]]
    """The rule's text and what it could hide. Raises Refusal."""


def _inside_what_git_sets(spot: Spot) -> bool:
    """Every host leaves a field alone that Git does not set, unless it is an item or lies in an atomic value."""
    holders = [place.parent for place in spot.lineage() if place.parent and place.parent.desired is not ABSENT]
    if spot.in_metadata or not holders:
        return False
    return bool(spot.indexes) or spot.in_atomic_list or any(holder.schema.atomic for holder in holders)


def _noise(result: Result) -> Iterator[Noise]:
    drifted = {place.path for finding in result.drift for place in finding.spot.lineage()}
    seen = set()
    for finding in result.explained:
        spot = finding.spot
        for place in finding.spot.lineage():
            if ABSENT in (place.desired, place.live) and place.path not in drifted:
                spot = place
        if finding.rule and spot.path not in seen and (spot.desired is not ABSENT or _inside_what_git_sets(spot)):
            seen.add(spot.path)
            yield Noise(spot, finding.rule, finding.is_order)


def _vet(noise: Noise, result: Result) -> None:
    spot, kind = noise.spot, result.identity.group_kind
    plain = Finding(spot.path, spot.desired, spot.live, noise.rule, spot)
    shown = redact.finding(kind, plain)
    if shown.path != plain.path or not same([shown.desired, shown.live], [spot.desired, spot.live]):
        raise Refusal("a rule would have to quote a secret. Run normalize, or change the value in Git.")
    if noise.rule.type == "moved":
        raise Refusal("the cluster keeps the value in another field. Write that field in Git.")
    by_index = [place.parent.path for place in spot.lineage() if place.parent and isinstance(place.step, int)]
    for finding in result.drift:
        moves_items = (finding.spot.indexes and finding.path[:-1] in by_index) or (
            finding.is_order and finding.path in by_index
        )
        if moves_items or finding.path[: len(spot.path)] == spot.path:
            raise Refusal(
                f"it would hide the real drift at {format_path(redact.finding(kind, finding).path)}. Sync first."
            )


def render(report: Report, host: Host) -> tuple[str, list[str]]:
    """The configuration, and a note on each refusal."""
    body: list[str] = []
    refusals: list[str] = []
    for result in report.objects:
        entries: list[str] = []
        for noise in _noise(result):
            try:
                _vet(noise, result)
                text, risk = host.entry(noise)
            except Refusal as refusal:
                path = redact.masked(("", ""), (), format_path(noise.spot.path))
                refusals.append(f"no rule for {result.identity} {path}: {refusal}")
                continue
            notes = (f"Why: {noise.rule.reason} ({noise.rule.id})", f"Could hide: {risk}")
            entries += [*(f"  # {inert(note)}" for note in notes), f"  - {_quoted(text)}"] * (
                f"  - {_quoted(text)}" not in entries
            )
        if entries:
            body += [*yaml_writer.lines([host.target(result)]), f"  {host.entries_key}:", *entries]
    comments = [f"# {inert(line)}" for line in (*host.header.splitlines(), *refusals)]
    return "\n".join([*comments, f"{host.key}:" + ("" if body else " []"), *body]) + "\n", refusals


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'" if text.isprintable() else yaml_writer.quoted(text)
