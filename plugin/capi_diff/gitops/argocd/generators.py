"""The sets of parameters that an ApplicationSet's generators give. This restates argo-cd applicationset/generators."""

import functools
import itertools
import json
import os
from collections.abc import Callable, Iterable, Iterator

from capi_normalizers.model.values import Json, Object, dig, list_at, map_at, merged, text_at

from ...render import globs
from ...render.source_tree import NotAtHand, RenderError, SourceTree
from ...sources import label_selector
from .. import templates
from ..context import HostContext, parsed
from . import clusters
from .templating import Templating, as_text, flattened, normalized

MOST_APPLICATIONS = 5000
_MOST_SETS = 200_000
_DEEPEST_NESTING = 2


class Generators:
    """Those of one ApplicationSet, which lies in `namespace`."""

    def __init__(self, templating: Templating, context: HostContext, namespace: str) -> None:
        self._templating, self._context = templating, context
        self._count = 0
        self._clusters = functools.cache(lambda: clusters.known(context, namespace))

    def parameters(self, generator: Object, depth: int = 0) -> list[Object]:
        found = list(itertools.islice(self._generated(generator, depth), MOST_APPLICATIONS + 1))
        if len(found) > MOST_APPLICATIONS:
            raise RenderError(f"its generators give more than {MOST_APPLICATIONS:,} Applications")
        self._count += len(found)
        if self._count > _MOST_SETS:
            raise RenderError(f"its generators give more than {_MOST_SETS:,} sets of parameters before their selectors")
        selector = map_at(generator, "selector")
        return [one for one in found if not selector or label_selector.admits(selector, flattened(one))]

    def _generated(self, generator: Object, depth: int) -> Iterable[Object]:
        kinds = [key for key, value in generator.items() if key != "selector" and value is not None]
        if len(kinds) != 1:
            raise RenderError("each entry of its generators must hold exactly one generator")
        kind, settings = kinds[0], map_at(generator, kinds[0])
        if kind == "list":
            return self._of_list(settings)
        if kind == "git":
            return (self._with_values(one, settings) for one in self._of_git(settings))
        if kind == "clusters":
            return self._of_clusters(settings)
        if kind not in ("matrix", "merge"):
            raise NotAtHand(f"its {kind} generator needs more than Git")
        if depth >= _DEEPEST_NESTING:
            raise RenderError("its generators are nested deeper than Argo CD allows")
        children = list(map(map_at, list_at(settings, "generators")))
        if kind == "matrix":
            return self._of_matrix(children, depth + 1)
        return self._of_merge(children, list(map(str, list_at(settings, "mergeKeys"))), depth + 1)

    def _with_values(self, own: Object, settings: Object) -> Object:
        """In a Go template they take the place of any `values` that a file has."""
        values = self._templating.filled(map_at(settings, "values"), own)
        return own | self._templating.as_parameters({"values": values}) if values else own

    def _of_list(self, settings: Object) -> Iterator[Object]:
        for element in map(map_at, list_at(settings, "elements")):
            plain = {key: value for key, value in element.items() if key != "values"} | {
                f"values.{key}": value for key, value in map_at(element, "values").items()
            }
            if not self._templating.is_go and (odd := [key for key in plain if not isinstance(plain[key], str)]):
                raise RenderError(f"{odd[0]} in its list is no string, which Argo CD takes only with goTemplate: true")
            yield element if self._templating.is_go else plain
        yield from map(map_at, list_at(parsed(text_at(settings, "elementsYaml"), "elementsYaml")))

    def _of_clusters(self, settings: Object) -> list[Object]:
        chosen = clusters.selected(self._clusters(), map_at(settings, "selector"))
        sets = [self._with_values(cluster.parameters(self._templating), settings) for cluster in chosen]
        return [{"clusters": sets}] if settings.get("flatList") is True else sets

    def _of_matrix(self, children: list[Object], depth: int) -> Iterator[Object]:
        if len(children) != 2:
            raise RenderError("a matrix takes exactly two generators")
        for first in self.parameters(children[0], depth):
            for second in self.parameters(self._interpolated(children[1], first), depth):
                yield merged(second, first) if self._templating.is_go else _combined(first, second)

    def _interpolated(self, part: Json, parameters: Object, key: str = "") -> Json:
        """As RenderGeneratorParams. An entry of `values` that names what is not known yet waits for its generator."""
        if key == "generators" and isinstance(part, list):
            return [self._interpolated(one, parameters) for one in part]
        if key == "values" and isinstance(part, dict):
            return {name: self._templating.filled_if_known(value, parameters) for name, value in part.items()}
        if key in ("", "git", "clusters", "matrix", "merge") and isinstance(part, dict):
            return {name: self._interpolated(value, parameters, name) for name, value in part.items()}
        return self._templating.filled(part, parameters)

    def _of_merge(self, children: list[Object], merge_keys: list[str], depth: int) -> Iterable[Object]:
        if len(children) < 2 or not merge_keys:
            raise RenderError("a merge takes mergeKeys, and at least two generators")
        result, *later = (_by_keys(self.parameters(child, depth), merge_keys) for child in children)
        for overrides in later:
            result |= {key: merged(result[key], one) for key, one in overrides.items() if key in result}
        return result.values()

    def _of_git(self, settings: Object) -> Iterator[Object]:
        tree = self._context.tree(text_at(settings, "repoURL"), text_at(settings, "revision"))
        files, prefix = tree.shared(templates.all_files), text_at(settings, "pathParamPrefix")
        if directories := list_at(settings, "directories"):
            for folder in _chosen(_visible_folders(files), directories, globs.path_match):
                yield self._path_parameters(folder, "", prefix)
            return
        if not list_at(settings, "files"):
            raise RenderError("its git generator has neither directories nor files")
        for file in _chosen(files, list_at(settings, "files"), globs.pathspec_match):
            place = self._path_parameters(os.path.dirname(file) or ".", os.path.basename(file), prefix)
            yield from (self._templating.as_parameters(one) | place for one in _sets_in(tree, file))

    def _path_parameters(self, folder: str, file: str, prefix: str) -> Object:
        names = {"basename": os.path.basename(folder)} | ({"filename": file} if file else {})
        names |= {f"{key}Normalized": normalized(name) for key, name in names.items()}
        if self._templating.is_go:
            own = {"path": names | {"path": folder, "segments": folder.split("/")}}
            return {prefix: own} if prefix else own
        flat = {"path": folder} | {f"path.{key}": name for key, name in names.items()}
        flat |= {f"path[{index}]": step for index, step in enumerate(folder.split("/"))}
        return {f"{prefix}.{key}".removeprefix("."): name for key, name in flat.items()}


def _combined(first: Object, second: Object) -> Object:
    for key in sorted(first.keys() & second.keys()):
        if as_text(first[key]) != as_text(second[key]):
            raise RenderError(f"both generators of its matrix set {key}, which Argo CD refuses without goTemplate")
    return {key: as_text(value) for key, value in (first | second).items()}


def _by_keys(sets: list[Object], merge_keys: list[str]) -> dict[str, Object]:
    found = {json.dumps([one.get(key) for key in merge_keys], sort_keys=True): one for one in sets}
    if len(found) < len(sets):
        raise RenderError(f"a generator of its merge gives the same {', '.join(merge_keys)} twice")
    return found


def _visible_folders(files: list[str]) -> list[str]:
    folders = {one for file in files for one in itertools.accumulate(file.split("/")[:-1], os.path.join)}
    return sorted(folder for folder in folders if "/." not in f"/{folder}")


def _chosen(paths: list[str], requests: list[Json], fits: Callable[[str, str], bool]) -> Iterator[str]:
    for path in paths:
        fitting = [one for one in requests if fits(text_at(one, "path"), path)]
        if fitting and not any(dig(one, "exclude") is True for one in fitting):
            yield path


def _sets_in(tree: SourceTree, file: str) -> list[Object]:
    content = parsed(tree.text(file).text, tree.shown(file))
    sets = content if isinstance(content, list) else [content]
    if not all(isinstance(one, dict | None) for one in sets):
        raise RenderError(f"{tree.shown(file)} holds neither a mapping nor a list of them, so Argo CD cannot read it")
    return list(map(map_at, sets))
