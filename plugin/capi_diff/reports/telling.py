"""Objects and their changes as lines. Each change is told in full once, where it matters most."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from capi_normalizers import Finding, Identity, Report, Result, format_path
from capi_normalizers.model.paths import Path
from capi_normalizers.results import CauseName, HostDiff, Place, Status
from capi_normalizers.traces import Edit

from ..system.console import count
from . import folding, lines, values, wording
from .folding import Change
from .lines import Line, Mark, Name, Words

GoesWithoutSaying = Callable[[Finding], bool]
"""Whether the lines around a finding have told its effect."""
_MOST_REACHED = 10
_IN_A_DIFF = {
    Status.MISSING: "missing: in Git, but not in the cluster",
    Status.EXTRA: "extra: gone from Git, so a sync deletes it",
}
_RED = {
    (HostDiff.CLIENT_SIDE,): "Argo CD, unless that uses server-side diff",
    (HostDiff.SERVER_SIDE,): "Flux, and Argo CD with server-side diff",
    (HostDiff.CLIENT_SIDE, HostDiff.SERVER_SIDE): "Argo CD and Flux",
}


def identity_words(identity: Identity) -> Words:
    return f"{identity.kind} ", Name(f"{identity.namespace}/{identity.name}".removeprefix("/"))


def object_words(result: Result) -> Words:
    return *identity_words(result.identity), *_source_words(result)


def _source_words(result: Result) -> Words:
    if source := re.fullmatch(r"((?:the )?\S+) (.+)", result.source, re.DOTALL):
        places = (*result.places, *(place for finding in result.drift for place in finding.places))
        if not any(place.file == source[2] for place in places):
            return f" (from {source[1]} ", Name(source[2]), ")"
    return ()


def cluster_words(clusters: Sequence[str]) -> Words:
    return ("cluster " if len(clusters) == 1 else f"{len(clusters):,} clusters: ", *lines.names(clusters))


class Teller:
    """It remembers what it has told."""

    def __init__(self, report: Report, fold: bool) -> None:
        self.report, self.fold = report, fold
        self.has_folded = False
        self._told: set[int] = set()
        self._results: dict[Identity, list[Result]] = {}
        self._at_path: dict[int, dict[Path, list[Change]]] = {}
        self._members: dict[str, list[Result]] = {}
        for result in report.objects:
            self._results.setdefault(result.identity, []).append(result)
            self._members.setdefault(result.cluster, []).append(result)

    def members(self, cluster: str) -> list[Result]:
        return self._members.get(cluster, [])

    def results(self, identity: Identity) -> list[Result]:
        """More than one only if several management clusters have an object of that name."""
        return self._results.get(identity, [])

    def behind(self, edit: Edit) -> list[Change]:
        found = []
        for result in (one for one in self.results(edit.identity) if one.source == edit.source):
            if id(result) not in self._at_path:
                by_path = self._at_path[id(result)] = {}
                for change in folding.changes_of(result):
                    by_path.setdefault(change.finding.path if change.finding else (), []).append(change)
            found += [change for path in ((), *edit.findings) for change in self._at_path[id(result)].get(path, ())]
        return found

    def untold(self, changes: Iterable[Change]) -> list[Change]:
        return list({change.key: change for change in changes if change.key not in self._told}.values())

    def tell(self, changes: Iterable[Change], is_known: GoesWithoutSaying, with_reach: bool = True) -> list[Line]:
        """What many clusters share, and then each object. What has been told is left out."""
        folds, rest = list[list[Change]](), self.untold(changes)
        if self.fold:
            folds, rest = folding.across_clusters(rest)
        told = [self.tell_fold(fold, is_known) for fold in folds]
        together: dict[Hashable, list[Change]] = {}
        for change in rest:
            result = change.result
            key = id(result) if change.finding else (result.source, result.places, self._fate(result))
            together.setdefault(key, []).append(change)
        self._told.update(change.key for change in rest)
        for own in together.values():
            told.append(self._changed(own, is_known, with_reach) if own[0].finding else self._come_or_go(own))
        return told

    def _changed(self, own: Sequence[Change], is_known: GoesWithoutSaying, with_reach: bool) -> Line:
        result = own[0].result
        beneath = [self._finding(one, one.places, one.effect.replicas, is_known) for _, one in own if one]
        if with_reach and result.reaches:
            reached = (f"{cluster.namespace}/{cluster.name}" for cluster in result.reaches)
            shown = lines.names(reached, _MOST_REACHED if self.fold else len(result.reaches))
            beneath.append(Line((f"reaches {count(len(result.reaches), 'Cluster')}: ", *shown), "yellow"))
        return Line(object_words(result), "bold", beneath)

    def _come_or_go(self, own: Sequence[Change]) -> Line:
        """Objects of one source and one place."""
        first = own[0].result
        if len(own) == 1:
            return self._whole(first, object_words(first), first.places)
        line = self._whole(first, (count(len(own), "object"), *_source_words(first)), first.places)
        return line._replace(beneath=[Line(identity_words(result.identity)) for result, _ in own])

    def tell_fold(self, fold: Sequence[Change], is_known: GoesWithoutSaying) -> Line:
        self._note_fold(fold)
        result, first = fold[0]
        subject = (count(len(fold), f"{result.identity.kind} object"),)
        if not first:
            return self._whole(result, subject, [place for one, _ in fold for place in one.places])
        findings = [finding for _, finding in fold if finding]
        counts = [one.effect.replicas for one in findings if one.effect.replicas is not None]
        managers = {one.cause.manager for one in findings}
        cause = first.cause._replace(manager=first.cause.manager if len(managers) == 1 else "", time="")
        shared = folding.general(first, result.cluster)._replace(cause=cause)
        places = [place for one in findings for place in one.places]
        replicas = sum(counts) if len(counts) == len(fold) else None
        return Line(subject, "bold", [self._finding(shared, places, replicas, is_known)])

    def tell_labels(self, fold: Sequence[Change]) -> Line:
        self._note_fold(fold)
        changed = folding.label_changes(fold)
        each = ((Name(key), ": ", Name(old), Mark.BECOMES, Name(new)) for key, old, new in changed)
        objects = count(len({id(change.result) for change in fold}), "object")
        return Line((f"The chart's labels change in {objects}: ", *lines.listed(each, len(changed))), "dim")

    def _note_fold(self, fold: Sequence[Change]) -> None:
        self._told.update(change.key for change in fold)
        self.has_folded = True

    def _fate(self, result: Result) -> str:
        fate = wording.status(self.report, result.status) if self.report.is_plan else _IN_A_DIFF[result.status]
        return f"{fate}, but deferred" if result.is_deferred else fate

    def _whole(self, result: Result, subject: Words, places: Sequence[Place]) -> Line:
        mark = Mark.ADDED if result.status is Status.MISSING else Mark.REMOVED
        notes = [Line(_where(places), "dim")] if places else []
        return Line((mark, *subject, f": {self._fate(result)}"), values.COLOURS[mark], notes=notes)

    def _finding(
        self, finding: Finding, places: Sequence[Place], machines: int | None, is_known: GoesWithoutSaying
    ) -> Line:
        notes = [Line(_where(places), "dim")] if places else []
        if not self.report.is_plan and (cause := _cause(finding)):  # In a plan, every change comes from Git.
            notes = [Line((*notes[0].words, "; ", *cause) if notes else cause, "dim")]
        if finding.effect.rule and not is_known(finding):
            size = f" ({count(machines, 'machine')})" if machines is not None else ""
            notes.append(Line((f"{finding.effect.name}{size}: {finding.effect.rule.reason}",), "dim"))
        if finding.hint:
            notes.append(Line((f"hint: {finding.hint}",), "bold"))
        return values.line(finding)._replace(notes=notes)


def _where(places: Sequence[Place]) -> Words:
    return "in ", *lines.names(dict.fromkeys(places))


def _cause(finding: Finding) -> Words:
    name, manager, time = finding.cause
    when = (" at ", Name(time)) if time else ()
    if name in (CauseName.CHANGED_IN_GIT, CauseName.REMOVED_FROM_GIT):
        what = "changed in Git" if name is CauseName.CHANGED_IN_GIT else "removed from Git"
        return (what, " since the last apply by ", Name(manager), *when) if manager else (what,)
    if name is CauseName.UNKNOWN:
        unknown = "who changed it is not recorded, but the list or value around it was last written by "
        return (unknown, Name(manager), *when) if manager else ()
    what = "edited in the cluster" if name is CauseName.EDITED_IN_CLUSTER else "written by a controller"
    if not manager:
        return (what,)
    by = " by " if name is CauseName.EDITED_IN_CLUSTER else ", "
    return (what, by, Name(manager), ", which last wrote", *when) if time else (what, by, Name(manager))


def explained(result: Result) -> Line:
    return Line(object_words(result), "bold", list(_explained(result)))


def _explained(result: Result) -> Iterator[Line]:
    for finding in sorted(result.explained, key=lambda one: not one.red_under):
        assert finding.rule
        live, desired = (Name(values.inline(side)) for side in (finding.live, finding.desired))
        notes = [
            Line(("live ", live, ", desired ", desired)),
            Line((Name(finding.rule.id), f": {finding.rule.reason} ({finding.rule.source})"), "dim"),
        ]
        if finding.red_under:
            notes.append(Line((f"Without the webhook, this can show as drift in {_RED[finding.red_under]}.",), "red"))
        yield Line((Mark.EXPLAINED, Name(values.cut(format_path(finding.path)))), "dim", notes=notes)
