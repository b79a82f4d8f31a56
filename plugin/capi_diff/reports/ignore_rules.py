"""The narrowest Argo CD or Flux configuration that silences what is explained."""

import json
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from capi_normalizers import ABSENT, Finding, Identity, format_path, normalization
from capi_normalizers.drift import noise as noise_records
from capi_normalizers.drift.compare import Compared, Comparison
from capi_normalizers.drift.noise import Noise, Stop
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model import paths
from capi_normalizers.model.paths import Path
from capi_normalizers.model.values import Json, Location, Object, dig, same
from capi_normalizers.rules.rule import RuleType
from capi_normalizers.rules.rule_types import Delegation

from ..system.console import inert
from .redact import Redactor

_HAND_EDIT = "Git dropping the field; and, without ServerSideDiff=true, a hand edit while Git keeps this value."


class NoRule(Exception):
    """Why a difference gets no rule, and what to do instead."""


class Mendable(NoRule):
    """Why a difference gets no rule, where Git could spell the value as the cluster does."""


class IgnoreEntry(NamedTuple):
    text: str
    could_hide: str


class Syntax(NamedTuple):
    header: str
    key: str
    entries_key: str
    target: Callable[[Identity], Object]
    entry: Callable[[Noise], IgnoreEntry]
    """Raises NoRule."""


class _Drift:
    """An object's drift, by the paths at which a rule would hide it."""

    def __init__(self, findings: tuple[Finding, ...]) -> None:
        self._beneath: dict[Path, Finding] = {}
        self._moving_items_of: dict[Path, Finding] = {}
        for finding in reversed(findings):
            self._beneath |= {finding.path[:depth]: finding for depth in range(1, len(finding.path) + 1)}
            if not isinstance(finding.path[-1], str):
                self._moving_items_of[finding.path[:-1]] = finding
            if finding.is_order:
                self._moving_items_of[finding.path] = finding

    def hidden_at(self, path: Path) -> Finding | None:
        lists_by_index = (path[:depth] for depth, step in enumerate(path) if isinstance(step, int))
        return self._beneath.get(path) or next(filter(None, map(self._moving_items_of.get, lists_by_index)), None)


def _vet(noise: Noise, one: Compared, drift: _Drift, redactor: Redactor) -> None:
    plain, shown = noise.finding, redactor.finding(noise.finding, one)
    if shown.path != plain.path or not same([shown.desired, shown.live], [plain.desired, plain.live]):
        raise Mendable("a rule would have to quote a secret.")
    if noise.rule.type is RuleType.MOVED:
        raise NoRule("the cluster keeps the value in another field. Write that field in Git.")
    if hidden := drift.hidden_at(plain.path):
        raise NoRule(f"it would hide the real drift at {format_path(redactor.finding(hidden, one).path)}. Sync first.")


def _normalized(one: Compared, comparison: Comparison) -> dict[Location, str]:
    """The places that normalize would edit, each with the simplest command that does."""
    found: dict[Location, str] = {}
    for live, command in (([one.stored or {}], "normalize --cluster"), ([], "normalize")):
        (edits,) = normalization.edits_for([one.desired or {}], live, comparison.knowledge, None, ())
        found |= {edit.location: command for edit in edits}
    return found


def _advice(noise: Noise, normalized: dict[Location, str]) -> str:
    finding = noise.finding
    if command := normalized.get(finding.desired_location):
        return f"Run {command}."
    if finding.live is ABSENT or noise.rule.type in (RuleType.DELEGATED, RuleType.FILLED):
        return "Drop the field from Git." if finding.desired is not ABSENT else "Write the cluster's value in Git."
    return "Write it in Git as the cluster has it."


def render(comparison: Comparison, syntax: Syntax, redactor: Redactor) -> tuple[str, list[str]]:
    """The configuration, and a note on each refusal."""
    body: list[str] = []
    refusals: list[str] = []
    for one in (one for one in comparison.compared.values() if one.explained):
        normalized = _normalized(one, comparison)
        drift, comments = _Drift(one.drift), dict[str, tuple[str, str]]()
        for noise in noise_records.of(comparison.judgement(one.identity)):
            try:
                _vet(noise, one, drift, redactor)
                text, risk = syntax.entry(noise)
                comments.setdefault(text, (f"Why: {noise.rule.reason} ({noise.rule.id})", f"Could hide: {risk}"))
            except NoRule as refusal:
                advice = f" {_advice(noise, normalized)}" if isinstance(refusal, Mendable) else ""
                place = f"{one.identity} {format_path(redactor.finding(noise.finding, one).path)}"
                refusals.append(f"no rule for {place}: {refusal}{advice}")
        if comments:
            body += [*writer.lines([syntax.target(one.identity)]), f"  {syntax.entries_key}:"]
        for text, notes in comments.items():
            body += [*(f"  # {inert(note)}" for note in notes), f"  - {_quoted(text)}"]
    head = [f"# {inert(line)}" for line in (*syntax.header.splitlines(), *refusals)]
    return "\n".join([*head, f"{syntax.key}:" + ("" if body else " []"), *body]) + "\n", refusals


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'" if text.isprintable() else writer.quoted(text)


def _literal(value: Json) -> str:
    return json.dumps(value, sort_keys=True)


def _field(name: str) -> str:
    return f".{name}?" if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) else f".[{_literal(name)}]?"


def _annotation(key: str) -> str:
    return f".metadata.annotations[{_literal(key)}]"


def _selector(route: Sequence[Stop]) -> str:
    """Argo CD skips a rule for a side on which it fails, so every step is one that cannot fail."""
    stages: list[str] = []
    for place in route:
        step = place.step
        if isinstance(step, paths.Key):
            item = place.live if place.desired is ABSENT else place.desired
            tests = (
                f"({_field(name)} | . == null or . == {_literal(value)})"
                if dig(item, name) is ABSENT
                else f"{_field(name)} == {_literal(value)}"
                for name, value in step.fields
            )
            stages.append(f".[]? | select({' and '.join(tests)})")
        elif isinstance(step, int) and place.indexes and (min(place.indexes) < 0 or len(set(place.indexes)) == 1):
            stages.append(f".[{step}]?")
        elif isinstance(step, int):
            raise NoRule("the list has no key, and Git has the item at another index. Order it as the cluster does.")
        else:
            stages.append(_field(step) if isinstance(step, str) else ".[]?")
    return " | ".join(stages)


def _one_of(place: Stop) -> str:
    values = [side for side in (place.desired, place.live) if side is not ABSENT]
    if place.desired == []:
        values.append(None)  # A dry run answers an empty list with null.
    return f"select({' or '.join(f'. == {_literal(value)}' for value in values)})"


def _argocd_entry(noise: Noise) -> IgnoreEntry:
    """A jq expression for `ignoreDifferences`, pinned by list key and by value or bounds."""
    route = noise.route
    if noise.is_order and any(isinstance(item, dict) for item in route[-1].live):
        raise Mendable("no rule can ignore an order alone.")
    if noise.delegation:
        return _delegated_count(route, noise.delegation)
    if route[-1].indexes and route[-2].desired == [] and noise.rule.type is not RuleType.ADDED:
        route = route[:-1]  # An emptied list is told item by item, and a host sees it as one value.
    risk = "this very value, if Git comes to set it and later drops it." if route[-1].desired is ABSENT else _HAND_EDIT
    return IgnoreEntry(f"{_selector(route)} | {_one_of(route[-1])}", risk)


def _delegated_count(route: Sequence[Stop], terms: Delegation) -> IgnoreEntry:
    if terms.bounds is None:
        value = _annotation(terms.annotations[0])
        guard = f"select({value} != null and {value} != {_literal(terms.unless)})"
        return IgnoreEntry(f"{guard} | {_selector(route)}", "any count, as long as the annotation stays.")
    low, high = terms.bounds
    guards = "".join(f"select({_annotation(key)} != null) | " for key in terms.annotations)
    how_long = "." if terms.annotations else ", even once the autoscaler is gone."
    return IgnoreEntry(
        f"{guards}{_selector(route)} | select(. >= {low} and . <= {high})", f"any count from {low} to {high}{how_long}"
    )


def _argocd_target(identity: Identity) -> Object:
    named = {"group": identity.group, "kind": identity.kind, "name": identity.name}
    return named | ({"namespace": identity.namespace} if identity.namespace else {})


ARGOCD = Syntax(
    "For an Application's spec. Each rule holds only for the values that it names, so make them "
    "again when those change.\n"
    "Use them with ServerSideApply=true and ServerSideDiff=true, and never with RespectIgnoreDifferences=true.",
    "ignoreDifferences",
    "jqPathExpressions",
    _argocd_target,
    _argocd_entry,
)


def _flux_entry(noise: Noise) -> IgnoreEntry:
    """A JSON Pointer for `Kustomization.spec.ignore`, which knows no key and no value."""
    finding = noise.finding
    if finding.desired is not ABSENT:
        raise Mendable("Git sets this path, and a change to an ignored path never arrives.")
    if noise.route[-1].indexes:
        raise NoRule(
            "an index would also hide an item that Git adds. Flux keeps the item if the list is "
            "keyed; else list it in Git."
        )
    if finding.desired_location != finding.live_location:
        raise NoRule("Git has the item at another index than the cluster. Sync first.")
    where = ", in any item that moves to this index." if finding.positions else "."
    return IgnoreEntry(paths.pointer(finding.live_location), f"whatever Git or a person later puts at this path{where}")


def _flux_target(identity: Identity) -> Object:
    """Flux reads each of these as an anchored regular expression."""
    fields = identity._asdict()
    return {
        "target": {name: re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", value) for name, value in fields.items() if value}
    }


FLUX = Syntax(
    "For a Kustomization's spec, on Flux 2.9 or later. Make these again whenever a list changes, "
    "since they go by index.",
    "ignore",
    "paths",
    _flux_target,
    _flux_entry,
)
