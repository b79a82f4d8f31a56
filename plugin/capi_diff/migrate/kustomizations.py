"""Which objects each patch of kustomize is applied to, and what they hold by then.

This follows bases, components, patches and names, which is enough to convert a patch. It decides nothing about safety:
the proof runs kustomize itself. The order is that of kustomize api/internal/target/kusttarget_configplugin.go.
"""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import Document, reader
from capi_normalizers.migration import overlay_patches
from capi_normalizers.model import objects, units
from capi_normalizers.model.values import Json, Location, Object, dig, list_at, map_at, text_at

from ..render import kustomize
from ..sources import label_selector, manifests
from ..system.texts import Source
from .repository import Repository
from .workspace import File

_HOSTS = {
    ("kustomize.toolkit.fluxcd.io", "Kustomization"): ((), ()),
    ("argoproj.io", "Application"): (("source",), ("kustomize",)),
}
"""Where under `spec` a host has its `path`, and where from there its patches and components."""
_LISTS_OF_PATCHES = ("patchesStrategicMerge", "patches", "patchesJson6902")


class Resource(NamedTuple):
    obj: Object
    stated: Object
    """As its file has it."""
    home: File
    names: frozenset[str]
    namespaces: frozenset[str]
    """A patch selects by the present name and namespace, or by earlier ones."""


@dataclass(eq=False)
class Overlay:
    """A kustomization, or a host that patches the folder which it delivers."""

    path: str
    file: File
    document: Document
    location: Location
    folder: str
    is_host: bool = False
    seen: list[Resource] = field(default_factory=list)
    """What it has made, each time that it was used."""

    @property
    def settings(self) -> Object:
        return map_at(dig(self.document.value, *self.location))

    def entries(self, name: str) -> list[Json]:
        """kustomize reads its own keys in any letter case."""
        return [entry for key in self.settings if key.casefold() == name for entry in list_at(self.settings, key)]


@dataclass(eq=False)
class Patch:
    """One document of a patch. `text` is its file, or stands for its text inside the overlay."""

    text: File
    document: Document
    path: str
    uses: dict[tuple[Overlay, Location], list[Resource]] = field(default_factory=dict)
    """For each entry that names it, the targets just before it."""


class Kustomizations:
    def __init__(self, repository: Repository) -> None:
        self._repository, self._tree = repository, repository.tree
        self.overlays: dict[str | tuple[str, int], Overlay] = {}
        self.patches: dict[tuple[File, int], Patch] = {}
        self.inline: dict[tuple[Overlay, Location], File] = {}
        self.used: set[str] = set()
        """The files and folders that an overlay takes objects from."""
        self._built: dict[str, list[Resource]] = {}
        self._open: set[str] = set()
        for path in repository.kustomizations:
            self.resources(os.path.dirname(path) or os.curdir)

    def add_hosts(self, path: str) -> None:
        file = self._repository.file(path)
        for document in file.documents:
            if not (places := _HOSTS.get(objects.group_kind(document.value))):
                continue
            source = ("spec", *places[0])
            folder = self._path(os.curdir, text_at(document.value, *source, "path").lstrip("/") or os.curdir)
            host = Overlay(path, file, document, (*source, *places[1]), folder or "", is_host=True)
            if folder and self._tree.is_folder(folder) and any(map(host.settings.get, ("patches", "components"))):
                self.overlays[path, document.start] = host
                self._deliver(host)

    def _deliver(self, host: Overlay) -> None:
        """A host adds its components to those of the folder's kustomization, so they precede that one's patches."""
        components = list_at(host.settings, "components")
        if components and kustomize.file_in(self._tree, host.folder):
            self.used.add(host.folder)
            resources = self._build(host.folder, [], components)
        else:
            resources = [one for part in self.parts_of(host.folder) for one in self._taken(part)]
            resources = self._with_components(host.folder, components, resources)
        self._apply(host, resources)

    def parts_of(self, folder: str) -> list[str]:
        """What a host delivers from a folder: its kustomization, or else the files and kustomizations beneath it."""
        paths = self._repository.beneath(folder)
        own = {os.path.dirname(one) or os.curdir for one in paths if os.path.basename(one) in manifests.KUSTOMIZATIONS}
        parts = []
        for path in paths:
            steps = path.split(os.sep)
            around = (os.sep.join(steps[:depth]) or os.curdir for depth in range(len(steps)))
            parts.append(next((one for one in around if one in own), path))
        return list(dict.fromkeys(parts))

    def resources(self, folder: str) -> list[Resource]:
        if folder not in self._built:
            self._built[folder] = self._build(folder, [])
        return self._built[folder]

    def _path(self, folder: str, entry: Json) -> str | None:
        """None for what is remote, missing or outside the repository."""
        with contextlib.suppress(InputError, OSError):
            if (
                isinstance(entry, str)
                and "\n" not in entry
                and self._tree.exists(path := self._tree.join(folder, entry))
            ):
                return self._tree.real(path)
        return None

    def file_named(self, overlay: Overlay, entry: Json) -> tuple[str, File] | None:
        path = self._path(overlay.folder, entry)
        return (path, self._repository.file(path)) if path and self._tree.is_file(path) else None

    def _build(self, folder: str, given: list[Resource], components: Sequence[Json] = ()) -> list[Resource]:
        """`given` is what a component is applied to, and `components` are those that a host adds."""
        path = kustomize.file_in(self._tree, folder)
        file = self._repository.file(self._tree.real(path)) if path else None
        if not path or not file or not file.documents or folder in self._open:
            return given
        overlay = self.overlays.setdefault(folder, Overlay(self._tree.real(path), file, file.documents[0], (), folder))
        self._open.add(folder)
        given = list(given)
        for entry in (*overlay.entries("resources"), *overlay.entries("bases")):
            given += self._taken(self._path(folder, entry))
        given = self._with_components(folder, [*overlay.entries("components"), *components], given)
        result = self._apply(overlay, given)
        self._open.remove(folder)
        return result

    def _taken(self, path: str | None) -> list[Resource]:
        if not path:
            return []
        self.used.add(path)
        if self._tree.is_folder(path):
            return self.resources(path)
        if not self._repository.mentions_cluster_api(path):
            return []
        file = self._repository.file(path)
        stated = ((entry.value, entry.identity) for entries in file.entries for entry in entries)
        return [
            Resource(obj, obj, file, frozenset([one.name]), frozenset([one.namespace or "default"]))
            for obj, one in stated
        ]

    def _with_components(self, folder: str, entries: list[Json], resources: list[Resource]) -> list[Resource]:
        for entry in entries:
            if component := self._path(folder, entry):
                self.used.add(component)
                resources = self._build(component, resources)
        return resources

    def is_of_an_unused_component(self, patch: Patch) -> bool:
        """Something that cannot be followed from here may apply it, such as an ApplicationSet."""
        overlays = (overlay for overlay, _ in patch.uses)
        return any(text_at(one.settings, "kind") == "Component" and one.folder not in self.used for one in overlays)

    def _apply(self, overlay: Overlay, resources: list[Resource]) -> list[Resource]:
        settings = overlay.settings
        for name in _LISTS_OF_PATCHES:
            if name == _LISTS_OF_PATCHES[-1] and not overlay.is_host:
                resources = [_renamed(one, settings) for one in resources]
            for index, entry in enumerate(list_at(settings, name)):
                location = (*overlay.location, name, index)
                for patch in self._patches(overlay, location, entry):
                    resources = list(_patched(resources, patch, (overlay, location), map_at(entry, "target")))
        overlay.seen += resources
        return resources

    def _patches(self, overlay: Overlay, location: Location, entry: Json) -> Iterator[Patch]:
        path, text = self.file_named(overlay, text_at(entry, "path") or entry) or (overlay.path, None)
        if not text and (inline := entry if isinstance(entry, str) else text_at(entry, "patch")):
            place = overlay, location if isinstance(entry, str) else (*location, "patch")
            with contextlib.suppress(InputError):
                text = self.inline.get(place) or File(Source("", inline, ""), reader.read(inline, ""))
                self.inline[place] = text
        for document in text.documents if text else ():
            if text and isinstance(document.value, dict | list):
                yield self.patches.setdefault((text, document.start), Patch(text, document, path))


def _renamed(resource: Resource, settings: Object) -> Resource:
    prefix, suffix = text_at(settings, "namePrefix"), text_at(settings, "nameSuffix")
    return resource._replace(
        names=resource.names | {prefix + name + suffix for name in resource.names},
        namespaces=resource.namespaces | ({text_at(settings, "namespace")} - {""}),
    )


def _patched(
    resources: list[Resource], patch: Patch, entry: tuple[Overlay, Location], target: Object
) -> Iterator[Resource]:
    value, targets = patch.document.value, patch.uses.setdefault(entry, [])
    for resource in resources:
        if not (_is_selected(resource, target) if target else _is_named(resource, map_at(value))):
            yield resource
            continue
        targets.append(resource)
        if result := overlay_patches.applied(value, resource.obj):
            yield resource._replace(obj=result, names=resource.names | {text_at(result, "metadata", "name")})


def _is_named(resource: Resource, patch: Object) -> bool:
    is_of_its_type = all(text_at(patch, name) == resource.obj[name] for name in ("apiVersion", "kind"))
    named = objects.identify(patch)
    return is_of_its_type and named.name in resource.names and named.namespace in ("", *resource.namespaces)


def _is_selected(resource: Resource, target: Object) -> bool:
    group, kind = objects.group_kind(resource.obj)
    texts = {"group": [group], "version": [objects.version(resource.obj)], "kind": [kind]}
    texts |= {"name": list(resource.names), "namespace": list(resource.namespaces)}
    labelled = {"labelSelector": objects.labels(resource.obj), "annotationSelector": objects.annotations(resource.obj)}
    try:
        for name, choices in texts.items():
            if (pattern := text_at(target, name)) and not any(_matches(pattern, text) for text in choices):
                return False
        selectors = ((text_at(target, name), labels) for name, labels in labelled.items())
        return all(label_selector.parse(text)({"metadata": {"labels": labels}}) for text, labels in selectors if text)
    except InputError:
        return False


def _matches(pattern: str, text: str) -> bool:
    return pattern == text or bool(units.regex_finds(f"^(?:{pattern})$", text))
