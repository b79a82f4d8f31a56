"""The external diff: two directories from `kubectl diff`, or two files from `argocd app diff`.

The host does not say which cluster it read, so this never reads one. It is also started often, so it does
without typer and parses only the files whose bytes differ.
"""

import os
from collections.abc import Iterator

from capi_normalizers import Identity, UsageError
from capi_normalizers.drift.compare import Comparison
from capi_normalizers.model import objects
from capi_normalizers.model.objects import Context, GroupKind, Inventory
from capi_normalizers.model.values import Object, text_at
from capi_normalizers.pairing.objects import Basis, Pair
from capi_normalizers.results import Status

from .. import pipeline, project_file, settings
from ..diagnostics import Diagnostics
from ..pipeline import Run
from ..settings import Apply, Options
from ..sources import manifests
from ..system import texts
from ..system.console import Outcome, count

_VALUED = ("output", "color", "rules", "crds", "fail-on", "apply", "max-input")
_REPEATABLE = ("rules", "crds", "fail-on")
_OWN_SWITCHES = ("explain", "no-fold", "allow-unknown")
_SWITCHES = {f"--{name}": name for name in _OWN_SWITCHES} | {word: word for word in ("-u", "-N", "-r", "diff")}
_Files = dict[str, tuple[str, bytes]]


def _parse(arguments: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    paths: list[str] = []
    options: dict[str, list[str]] = {}
    words = iter(arguments)
    for word in words:
        flag, equals, value = word.partition("=")
        name = "output" if flag == "-o" else flag.removeprefix("--")
        if word in _SWITCHES:
            options[_SWITCHES[word]] = []
        elif not word.startswith("-"):
            paths.append(word)
        elif name not in _VALUED:
            raise UsageError(f"the external diff has no option {flag}; see capi-diff --help")
        elif value := value if equals else next(words, ""):
            options.setdefault(name, []).append(value)
        else:
            variable = f"CAPI_DIFF_{name.upper().replace('-', '_')}"
            raise UsageError(f"{flag} has no value. kubectl drops words that hold / . , or _, so set {variable}")
    if len(paths) != 2:
        raise UsageError("the external diff takes two paths, LIVE and PREDICTED; for manifests use `capi-diff diff`")
    return paths, options


def _read(path: str, reader: manifests.Reader) -> _Files:
    if not os.path.isdir(path):
        return {"": (path, reader.data(path))}
    return {name: (file := os.path.join(path, name), reader.data(file)) for name in os.listdir(path)}


def _options(parsed: dict[str, list[str]]) -> Options:
    """As typer would give them."""
    options: dict[str, object] = {name.replace("-", "_"): name in parsed or None for name in _OWN_SWITCHES}
    for name in _VALUED:
        values = parsed.get(name)
        options[name.replace("-", "_")] = values if name in _REPEATABLE else values and values[-1]
    if "-u" in parsed and not options["output"]:
        options["output"] = "unified"
    return options


def run(arguments: list[str], diagnostics: Diagnostics) -> Outcome:
    paths, parsed = _parse(arguments)
    this = Run(settings.resolve(_options(parsed), project_file.find()), diagnostics)
    live_files, predicted_files = (_read(path, this.reader) for path in paths)
    if os.path.isdir(paths[0]) != os.path.isdir(paths[1]):
        raise UsageError("the external diff takes two directories or two files, not one of each")
    alike: _Files = {}
    for name, (path, data) in live_files.items():
        if name and name in predicted_files and data == predicted_files[name][1] and not _may_need_a_notice(data):
            alike[name] = path, data
    live, predicted = (_changed(files, alike, this.reader) for files in (live_files, predicted_files))
    context = Context(_inventory(predicted, alike, this.reader), _inventory(live, alike, this.reader))
    pairs = []
    for identity, obj in predicted.items():
        pairs.append(Pair(identity, obj, live.get(identity), _basis(this.settings.apply, obj, live.get(identity))))
    extra = [obj for identity, obj in live.items() if identity not in predicted]
    sides = pipeline.against_prediction(this, context, pairs, extra, sum(bool(data) for _, data in alike.values()))
    outcome = sides.reported()
    return outcome._replace(notes=[*outcome.notes, *_still_written(sides.comparison)])


def _changed(files: _Files, alike: _Files, reader: manifests.Reader) -> dict[Identity, Object]:
    entries = []
    for name in sorted(files.keys() - alike):
        path, data = files[name]
        entries += reader.entries_of(texts.decode(data, path))
    return {one.identity: one.value for one in manifests.distinct(entries, allow_copies=False)}


def _inventory(changed: dict[Identity, Object], alike: _Files, reader: manifests.Reader) -> Inventory:
    """A file that is alike on both sides is parsed only if a rule asks for objects of its kind."""

    def load(kind: GroupKind) -> Iterator[Object]:
        found = list(changed.values())
        for path, data in alike.values():
            if _may_hold(data, kind):
                found += (entry.value for entry in reader.entries_of(texts.decode(data, path)))
        return (obj for obj in found if objects.group_kind(obj) == kind)

    return Inventory(load)


def _may_need_a_notice(data: bytes) -> bool:
    return b" deletionTimestamp:" in data or b"/paused:" in data or b" paused: true" in data


def _may_hold(data: bytes, kind: GroupKind) -> bool:
    return b"kind: " + kind[1].encode(errors="replace") in data


def _basis(apply: Apply, predicted: Object, live: Object | None) -> Basis:
    """A client-side dry run leaves the last-applied annotation as it was. Doubt means the stricter server-side."""
    before, after = (text_at(objects.annotations(obj or {}), objects.LAST_APPLIED) for obj in (live, predicted))
    is_client_side = apply is Apply.CLIENT or (apply is Apply.AUTO and bool(before) and before == after)
    return Basis.CLIENT_SIDE_PREDICTION if is_client_side else Basis.SERVER_SIDE_PREDICTION


def _still_written(comparison: Comparison) -> list[str]:
    results = comparison.compared.values()
    quiet = sum(result.status is Status.IN_SYNC and bool(result.explained) for result in results)
    if not any(result.explained for result in results):
        return []
    where = f", in {count(quiet, 'object')} with no drift too" if quiet else ""
    return [f"note: the apply would still write the explained differences{where}"]
