"""The external diff: two directories from `kubectl diff`, or two files from `argocd app diff`.

The host does not say which cluster it read, so this never reads one. It is also started often, so it does
without typer and parses only the files whose bytes differ.
"""

import os
from collections.abc import Iterator
from enum import StrEnum

from capi_normalizers import UsageError
from capi_normalizers.comparing import with_forecast
from capi_normalizers.drift import compare
from capi_normalizers.drift.compare import Compared
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.objects import Context, GroupKind, Inventory
from capi_normalizers.model.values import Object, text_at
from capi_normalizers.pairing.objects import Basis, Pair
from capi_normalizers.results import Status

from ..commands import session
from ..config import project_file, settings
from ..config.settings import Extras
from ..inputs import manifests
from ..reports.present import present
from ..system import texts
from ..system.console import Outcome, count

_VALUED = ("output", "color", "rules", "crds", "fail-on", "apply", "max-input")
_SWITCHES = {"--explain": "explain", "--no-fold": "no-fold", "-u": "-u", "-N": "-N", "-r": "-r", "diff": "diff"}
_Files = dict[str, tuple[str, bytes]]


class _Apply(StrEnum):
    AUTO = "auto"
    CLIENT = "client"
    SERVER = "server"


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


def run(arguments: list[str]) -> Outcome:
    paths, options = _parse(arguments)
    last = {name: values[-1] for name, values in options.items() if values}
    output = last.get("output") or ("unified" if "-u" in options else None)
    view = settings.view(output, "explain" in options, last.get("color"), "no-fold" in options, options.get("fail-on"))
    apply = settings.choice("apply", last.get("apply"), _Apply)
    setup = session.setup(Extras(options.get("rules"), options.get("crds"), last.get("max-input")), project_file.find())
    reader, catalog, crds, *_ = setup
    live_files, predicted_files = (_read(path, reader) for path in paths)
    if os.path.isdir(paths[0]) != os.path.isdir(paths[1]):
        raise UsageError("the external diff takes two directories or two files, not one of each")

    def parsed(path: str, data: bytes) -> list[manifests.Entry]:
        return reader.entries_of(texts.decode(data, path))

    alike = {
        name: (path, data)
        for name, (path, data) in live_files.items()
        if name and data == predicted_files.get(name, ("", None))[1] and not _may_need_a_notice(data)
    }
    live, predicted = (
        {
            objects.identify(obj): obj
            for obj in manifests.distinct([e for n in files.keys() - alike for e in parsed(*files[n])], False)
        }
        for files in (live_files, predicted_files)
    )

    def inventory(changed: list[Object]) -> Inventory:
        def load(kind: GroupKind) -> Iterator[Object]:
            unchanged = (e.value for file in alike.values() if _may_hold(file[1], kind) for e in parsed(*file))
            return (obj for obj in (*changed, *unchanged) if objects.group_kind(obj) == kind)

        return Inventory(load)

    knowledge = Knowledge.within(Context(inventory([*predicted.values()]), inventory([*live.values()])), catalog, crds)
    knowledge = knowledge._replace(excuses=setup.excuses)
    compared = [compare.extra(obj) for identity, obj in live.items() if identity not in predicted]
    for identity, obj in predicted.items():
        stored = live.get(identity)
        compared.append(compare.compare_pair(Pair(identity, obj, stored, _basis(apply, obj, stored)), knowledge))
    comparison = with_forecast(compare.conclude(compared, knowledge))
    report = setup.accounted(comparison)._replace(identical=sum(bool(data) for _, data in alike.values()))
    outcome = present(comparison._replace(report=report), view.within(setup.project))
    return outcome._replace(notes=[*outcome.notes, *_still_written(compared)])


def _may_need_a_notice(data: bytes) -> bool:
    return b" deletionTimestamp:" in data or b"/paused:" in data or b" paused: true" in data


def _may_hold(data: bytes, kind: GroupKind) -> bool:
    return b"kind: " + kind[1].encode(errors="replace") in data


def _basis(apply: _Apply, predicted: Object, live: Object | None) -> Basis:
    """A client-side dry run leaves the last-applied annotation as it was. Doubt means the stricter server-side."""
    before, after = (text_at(objects.annotations(obj or {}), objects.LAST_APPLIED) for obj in (live, predicted))
    is_client_side = apply is _Apply.CLIENT or (apply is _Apply.AUTO and bool(before) and before == after)
    return Basis.CLIENT_SIDE_PREDICTION if is_client_side else Basis.SERVER_SIDE_PREDICTION


def _still_written(compared: list[Compared]) -> list[str]:
    results = [one.result for one in compared]
    quiet = sum(result.status is Status.IN_SYNC and bool(result.explained) for result in results)
    if not any(result.explained for result in results):
        return []
    where = f", in {count(quiet, 'object')} with no drift too" if quiet else ""
    return [f"note: the apply would still write the explained differences{where}"]
