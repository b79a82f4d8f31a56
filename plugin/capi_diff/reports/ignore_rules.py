"""What the hosts' ignore rules have in common: which noise may get one, and how they are printed."""

from collections.abc import Callable
from typing import NamedTuple

from capi_normalizers import ABSENT, Finding, Identity, format_path, normalization
from capi_normalizers.drift import noise as noise_records
from capi_normalizers.drift.compare import Compared, Comparison
from capi_normalizers.drift.noise import Noise
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.paths import Path
from capi_normalizers.model.values import Location, Object, same
from capi_normalizers.rules.rule import RuleType

from ..system.console import inert
from .redact import Redactor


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
