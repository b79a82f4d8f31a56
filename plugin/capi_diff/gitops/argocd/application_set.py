"""An Argo CD ApplicationSet: its template, filled in for each set of parameters that Git alone decides.

This restates argo-cd applicationset/generators, controllers/template/template.go and utils/utils.go.
"""

import contextlib
import fnmatch
import itertools
import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model import objects
from capi_normalizers.model.errors import Stall, Unknowable
from capi_normalizers.model.values import Json, Object, dig, leaves, list_at, map_at, merged, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from ...render.source_tree import RenderError, SourceTree
from ...sources import label_selector, recognition, storage
from ..context import HostContext, parsed
from ..host import Host
from .application import FINALIZER

MOST_APPLICATIONS = 5000
_DEEPEST_NESTING = 2


def normalized(name: str) -> str:
    return re.sub(r"[^-a-z0-9.]", "-", name.lower())[:253].strip("-.")


def _slug(*arguments: object) -> str:
    *options, name = arguments
    longest = next((one for one in options if type(one) is int), 50)
    slug = re.sub(r"[^a-z0-9]+", "-", str(name).lower()).strip("-")
    if len(slug) > longest and False not in options:
        return slug[: longest + 1].rpartition("-")[0] or slug[:longest]
    return slug[:longest].strip("-")


def _whole_numbers(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _whole_numbers(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(_whole_numbers, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _to_yaml(value: object) -> str:
    return writer.dump(_whole_numbers(value)).removesuffix("\n")


def _from_yaml(text: str) -> object:
    return parsed(text)


_FUNCTIONS: dict[str, Callable[..., object]] = {
    "normalize": normalized,
    "slugify": _slug,
    "toYaml": _to_yaml,
    "fromYaml": _from_yaml,
    "fromYamlArray": _from_yaml,
}


class Templating(NamedTuple):
    is_go: bool
    missing_key_fails: bool

    def filled(self, template: Json, parameters: Object) -> Json:
        """Each string is a template by itself, keys too."""
        if isinstance(template, dict):
            return {self.filled(key, parameters): self.filled(inner, parameters) for key, inner in template.items()}
        if isinstance(template, list):
            return [self.filled(inner, parameters) for inner in template]
        if not isinstance(template, str) or "{{" not in template:
            return template
        if self.is_go:
            return self._by_go(template, parameters)
        return re.sub(r"\{\{(.*?)\}\}", lambda tag: parameters.get(tag[1].strip(), tag[0]), template)

    def _by_go(self, template: str, parameters: Object) -> str:
        from capi_normalizers.topology import go_templates

        try:
            dialect = go_templates.Dialect(tuple(_FUNCTIONS.items()), self.missing_key_fails)
            return go_templates.render(template, parameters, dialect)
        except (Stall, Unknowable) as error:
            raise RenderError(f"{error}: {template[:120]}") from None

    def as_parameters(self, values: Object) -> Object:
        return values if self.is_go else flattened(values)


def flattened(values: Object) -> dict[str, str]:
    """Plain templates know only strings, under names with dots."""
    found = ((location, value) for location, value in leaves(values) if location and not isinstance(value, dict | list))
    return {".".join(map(str, at)): value if isinstance(value, str) else writer.scalar(value) for at, value in found}


def _parameters(generator: Object, templating: Templating, context: HostContext, depth: int = 0) -> list[Object]:
    found = list(itertools.islice(_generated(generator, templating, context, depth), MOST_APPLICATIONS + 1))
    if len(found) > MOST_APPLICATIONS:
        raise RenderError(f"its generators give more than {MOST_APPLICATIONS:,} Applications")
    return [one for one in found if label_selector.admits(map_at(generator, "selector"), flattened(one))]


def _generated(generator: Object, templating: Templating, context: HostContext, depth: int) -> Iterator[Object]:
    kind = next((key for key in generator if key != "selector"), "")
    settings = map_at(generator, kind)
    if kind == "list":
        elements = [*list_at(settings, "elements"), *list_at(parsed(text_at(settings, "elementsYaml"), "elementsYaml"))]
        yield from (templating.as_parameters(map_at(element)) for element in elements)
    elif kind == "git":
        yield from _of_git(settings, templating, context)
    elif kind in ("matrix", "merge") and depth < _DEEPEST_NESTING:
        combine = _of_matrix if kind == "matrix" else _of_merge
        yield from combine(settings, templating, context, depth + 1)
    elif kind in ("matrix", "merge"):
        raise RenderError("its generators are nested deeper than Argo CD allows")
    else:
        raise RenderError(f"its {kind or 'empty'} generator needs more than Git")


def _of_matrix(settings: Object, templating: Templating, context: HostContext, depth: int) -> Iterator[Object]:
    children = list(map(map_at, list_at(settings, "generators")))
    if len(children) != 2:
        raise RenderError("a matrix takes exactly two generators")
    for first in _parameters(children[0], templating, context, depth):
        # The second generator may use the first one's parameters. Its own `values` wait for its own.
        second, values = dict(children[1]), map_at(children[1], "git", "values")
        if values:
            second["git"] = second["git"] | {"values": {}}
        second = templating.filled(second, first)
        for own in _parameters(second, templating, context, depth):
            yield _with_values(merged(own, first), values, templating)


def _of_merge(settings: Object, templating: Templating, context: HostContext, depth: int) -> Iterator[Object]:
    def key(one: Object) -> tuple[str | None, ...]:
        return tuple(flattened(one).get(str(name)) for name in list_at(settings, "mergeKeys"))

    sets = [_parameters(map_at(child), templating, context, depth) for child in list_at(settings, "generators")]
    result = {key(one): one for one in (sets[0] if sets else ())}
    for one in (one for later in sets[1:] for one in later if key(one) in result):
        result[key(one)] = merged(result[key(one)], one)
    yield from result.values()


def _with_values(own: Object, values: Object, templating: Templating) -> Object:
    return merged(own, templating.as_parameters({"values": templating.filled(values, own)})) if values else own


def _of_git(settings: Object, templating: Templating, context: HostContext) -> Iterator[Object]:
    tree = context.tree(text_at(settings, "repoURL"), text_at(settings, "revision"))
    files = tree.shared(_all_files)
    prefix, values = text_at(settings, "pathParamPrefix"), map_at(settings, "values")
    folders = sorted(
        {"/".join(steps[:depth]) for steps in (one.split("/") for one in files) for depth in range(1, len(steps))}
    )
    visible = (folder for folder in folders if not any(step.startswith(".") for step in folder.split("/")))
    for folder in _chosen(visible, list_at(settings, "directories"), is_folders=True):
        yield _with_values(_path_parameters(folder, "", prefix, templating), values, templating)
    for file in _chosen(iter(files), list_at(settings, "files"), is_folders=False):
        place = _path_parameters(os.path.dirname(file) or ".", os.path.basename(file), prefix, templating)
        yield from (
            _with_values(templating.as_parameters(one) | place, values, templating) for one in _sets_in(tree, file)
        )


def _all_files(tree: SourceTree) -> list[str]:
    return sorted(path for path, _ in storage.files_beneath(tree.storage, os.curdir))


def _chosen(paths: Iterator[str], requests: list[Object], is_folders: bool) -> Iterator[str]:
    for path in paths if requests else ():
        fitting = [one for one in requests if _fits(text_at(one, "path"), path, is_folders)]
        if fitting and not any(dig(one, "exclude") is True for one in fitting):
            yield path


def _fits(glob: str, path: str, is_folder: bool) -> bool:
    """For folders `*` stops at a slash. For files Argo CD asks `git ls-files` by default, where it does not."""
    if not is_folder:
        return fnmatch.fnmatchcase(path, glob.removeprefix("./"))
    wanted, steps = glob.split("/"), path.split("/")
    return len(wanted) == len(steps) and all(map(fnmatch.fnmatchcase, steps, wanted))


def _sets_in(tree: SourceTree, file: str) -> list[Object]:
    content = parsed(tree.text(file).text, tree.shown(file))
    return list(map(map_at, content if isinstance(content, list) else [content]))


def _path_parameters(folder: str, file: str, prefix: str, templating: Templating) -> Object:
    names = {"basename": os.path.basename(folder)} | ({"filename": file} if file else {})
    names |= {f"{key}Normalized": normalized(name) for key, name in names.items()}
    if templating.is_go:
        own = {"path": names | {"path": folder, "segments": folder.split("/")}}
        return {prefix: own} if prefix else own
    flat = {"path": folder} | {f"path.{key}": name for key, name in names.items()}
    flat |= {f"path[{index}]": step for index, step in enumerate(folder.split("/"))}
    return {f"{prefix}.{key}".removeprefix("."): name for key, name in flat.items()}


class ApplicationSet(Host):
    kind = ("argoproj.io", "ApplicationSet")
    tool = Tool.OTHER
    is_a_generator = True
    way_to_orphan = "set syncPolicy.preserveResourcesOnDeletion: true in the ApplicationSet"

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        spec = map_at(obj, "spec")
        self._policy = text_at(spec, "syncPolicy", "applicationsSync") or "sync"
        self._has_finalizer = bool(list_at(obj, "metadata", "finalizers"))
        self._preserves_resources = dig(spec, "syncPolicy", "preserveResourcesOnDeletion") is True
        self._templating = Templating(
            spec.get("goTemplate") is True, "missingkey=error" in list_at(spec, "goTemplateOptions")
        )
        self._generators = list(map(map_at, list_at(spec, "generators")))
        self._template, self._template_patch = map_at(spec, "template"), text_at(spec, "templatePatch")

    def prunes(self, obj: Object) -> bool:
        return self._policy not in ("create-only", "create-update")

    def cascades_to(self, obj: Object) -> bool:
        """It owns its Applications. Only a finalizer gives its controller the time to disown them."""
        return self.prunes(obj) or not self._has_finalizer

    def holds_back_edits(self) -> str:
        if self._policy not in ("create-only", "create-delete"):
            return ""
        return f"{self.name} updates no Application, since its applicationsSync is {self._policy}. Set that to sync."

    def generated(self, context: HostContext) -> list[Object]:
        try:
            return self._applications(context)
        except InputError:
            self._read_what_the_template_may_name(context.watched(context.repositories().own))
            raise

    def _read_what_the_template_may_name(self, tree: SourceTree) -> None:
        """Its Applications are not known, so a change to any file that they could read concerns it."""
        named = [value for at, value in leaves(self._template) if "path" in at[-1:] or "valueFiles" in at[-2:]]
        starts = tuple(re.sub(r"^(\$[\w-]+)?[./]*", "", str(path).partition("{{")[0]) for path in named)
        for path in tree.shared(_all_files):
            is_for_a_renderer = recognition.has_data_ending(path) or path.endswith(".tpl")
            if path.startswith(starts) and is_for_a_renderer and not path.startswith("."):
                with contextlib.suppress(InputError):
                    tree.read(path)

    def _applications(self, context: HostContext) -> list[Object]:
        made = []
        for generator in self._generators:
            own = next(filter(None, (map_at(settings, "template") for settings in generator.values())), {})
            template = merged(self._template, _stated(own))
            for parameters in _parameters(generator, self._templating, context):
                made.append(self._application(template, parameters))
        if len({objects.identify(app) for app in made}) < len(made):
            raise RenderError("it makes two Applications of one name")
        return made

    def _application(self, template: Object, parameters: Object) -> Object:
        app = self._templating.filled(template, parameters)
        finalizers = list_at(app, "metadata", "finalizers") or ([] if self._preserves_resources else [FINALIZER])
        if self._template_patch:
            patch = map_at(parsed(self._templating.filled(self._template_patch, parameters), "its templatePatch"))
            app = merged(app, patch)
            if dig(patch, "metadata", "finalizers") is None:
                finalizers = []
            finalizers = list(dict.fromkeys(map(str, (*finalizers, *list_at(patch, "metadata", "finalizers")))))
        metadata = map_at(app, "metadata") | {"namespace": self.identity.namespace, "finalizers": finalizers}
        if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", text_at(metadata, "name")):
            raise RenderError(f"it makes an Application with the invalid name {text_at(metadata, 'name')[:80]!r}")
        return {
            "apiVersion": self.obj["apiVersion"],
            "kind": "Application",
            "metadata": metadata,
            "spec": map_at(app, "spec"),
        }


def _stated(template: Object) -> Object:
    """A generator's own template must spell out required fields, and leaves those empty that it does not mean."""
    return {key: _stated(value) if isinstance(value, dict) else value for key, value in template.items() if value != ""}
