"""A changed values file that lies inside a chart. helm passes it over, so the chart is rendered with it once more."""

import os
import re
from collections.abc import Iterator, Sequence

from capi_normalizers import InputError
from capi_normalizers.model.values import map_at

from ..gitops.rendering import word_pattern
from ..gitops.unhosted import Folder
from ..render import helm
from ..sources import recognition
from .base import Change
from .pairing import Pairing, Scope, Source

_NO_VALUES = re.compile(r"(templates|charts|crds|files|tests)/.*|(Chart|values|requirements)\.yaml|.*\.json|\..*")


def files_to_try(
    change: Change, pairing: Pairing, sources: Sequence[Source], scope: Scope
) -> Iterator[tuple[Source, str]]:
    """Each chart with such a file's path in it, unless a host or `--values` has already said what the chart gets."""
    if Scope.UNHOSTED not in scope or change.head.settings.value_files:
        return
    for chart in pairing.charts():
        top = os.path.dirname(chart.in_head(_folder(chart).marker))
        for one in (one for one in change.paths if one.absolute in chart.paths):
            file, name = os.path.relpath(one.absolute, top), word_pattern(os.path.basename(one.absolute))
            hosts = (
                side for source in sources if source.is_hosted and one.absolute in source.paths for side in source.sides
            )
            if _may_be_values(_folder(chart), file) and not any(
                name.search(side.host.own_text().encode()) for side in hosts
            ):
                yield chart, file


def _folder(chart: Source) -> Folder:
    assert isinstance(chart.host, Folder)
    return chart.host


def _may_be_values(chart: Folder, file: str) -> bool:
    if not recognition.has_data_ending(file) or _NO_VALUES.fullmatch(file) or file.startswith(os.pardir):
        return False
    try:
        own, defaults = (map_at(helm.description(chart.tree, chart.folder, name)) for name in (file, "values.yaml"))
    except InputError:
        own = defaults = {}
    return "values" in file.lower() or not own.keys().isdisjoint(defaults)
