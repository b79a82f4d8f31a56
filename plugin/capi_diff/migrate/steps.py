"""A migration from its inputs to what is to be proved: for a stream, and for the files of a repository."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import writer
from capi_normalizers.migration.converter import Converter
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, dig, list_at, text_at

from ..render import kustomize
from ..render.sandbox import Sandbox
from ..render.source_tree import SourceTree
from ..sources import manifests
from ..sources.manifests import Reader
from ..system import parallel
from ..system.texts import Source
from . import by_hand, repository
from .kustomizations import Kustomizations, Overlay
from .manifests import Manifests
from .overlays import Overlays
from .proof import Objection, Risk, Unit
from .repository import Repository
from .workspace import File, Workspace

_ALL = ".capi-diff-all.yaml"


class Migration(NamedTuple):
    workspace: Workspace
    units: list[Unit]
    unrendered: Sequence[Objection] = ()


def of_stream(sources: Sequence[Source], reader: Reader, converter: Converter) -> Migration:
    workspace = Workspace()
    workspace.files = {source.name: repository.of_objects(source, reader) for source in sources}
    converted = Manifests(workspace, converter)
    for file in workspace.files.values():
        converted.convert(file)
    return Migration(workspace, list(map(_unit, workspace.files.values())))


def _objects_in(source: Source) -> list[Object]:
    return [entry.value for entry in manifests.entries_again(source) if text_at(entry.value, "metadata", "name")]


def _unit(file: File) -> Unit:
    """The new text is read back, so that what is proved is what is written."""
    named = [entry for entries in file.entries for entry in entries if text_at(entry.value, "metadata", "name")]
    before = [entry.value for entry in manifests.distinct(named, allow_copies=False)]
    return Unit(file.source.name, before, _objects_in(file.rewritten()) if file.is_changed else before)


def of_repository(files: Repository, converter: Converter, sandbox: Sandbox) -> Migration:
    workspace, found = Workspace(), Kustomizations(files)
    for path in files.patching:
        found.add_hosts(path)
    files.name_too([*sorted(found.used), *(patch.path for patch in found.patches.values())])
    plain = _enter_files(files, found, workspace)
    converted = Manifests(workspace, converter, files.others())
    overlays = Overlays(found, converted, workspace)
    settings = {path: file for overlay in found.overlays.values() for path, file in overlays.settings_files(overlay)}
    workspace.files |= {path: file for path, file in settings.items() if path in files.named}
    plain = {path: file for path, file in plain.items() if path not in settings}
    for path, file in plain.items():
        files.refuse_if_broken(path)
        if file.entries:
            converted.convert(file)
        else:
            workspace.left += by_hand.within_template(file, converter)
    overlays.convert()
    if any(workspace.changed()):
        outside = (files.file(path) for path in files.patching if path not in files.named)
        overlays.unresolved([*plain.values(), *outside])
    units = [_unit(file) for path, file in plain.items() if file.entries and path not in found.used]
    if any(_holds_a_class(file) for _, file in workspace.changed()):
        units += map(_unit, _read_outside(files, found))
    built, unrendered = _Builds(files, found, workspace, sandbox).units()
    return Migration(workspace, units + built, unrendered)


def _holds_a_class(file: File) -> bool:
    return any(objects.group_kind(one.value) == objects.CLUSTER_CLASS for entries in file.entries for one in entries)


def _read_outside(files: Repository, found: Kustomizations) -> Iterator[File]:
    """A class reaches its Clusters, wherever in the repository they are."""
    patches = {patch.path for patch in found.patches.values()}
    for path in files.outside:
        if path not in files.named and path not in patches and files.mentions_cluster_api(path):
            yield files.file(path)


def _enter_files(files: Repository, found: Kustomizations, workspace: Workspace) -> dict[str, File]:
    """Gives back those that are neither a kustomization nor a patch."""
    of_kustomize = {*files.kustomizations, *(one.path for one in found.patches.values() if one.text.source.name)}
    hosts = {overlay.path for overlay in found.overlays.values()}
    for path in files.named:
        if path in of_kustomize or path in hosts or files.mentions_cluster_api(path) or path in files.patching:
            workspace.files[path] = files.file(path)
    return {path: file for path, file in workspace.files.items() if path not in of_kustomize or path in found.used}


class _Builds:
    """What kustomize makes of each overlay that no other one uses, before the migration and after it."""

    def __init__(self, files: Repository, found: Kustomizations, workspace: Workspace, sandbox: Sandbox) -> None:
        self._files, self._found, self._workspace, self._sandbox = files, found, workspace, sandbox
        rewritten = {path: file.rewritten() for path, file in workspace.changed()}
        self._rewritten = sandbox.new_folder({path: new.text.encode(new.encoding) for path, new in rewritten.items()})
        self._after = files.with_files(self._rewritten)

    def units(self) -> tuple[list[Unit], list[Objection]]:
        editable = set(self._workspace.files.values())
        tops = [
            overlay
            for overlay in self._found.overlays.values()
            if (overlay.is_host or overlay.folder not in self._found.used)
            and any(
                one.home in editable and objects.is_cluster_api(objects.group_kind(one.obj)[0]) for one in overlay.seen
            )
        ]
        with parallel.bar("Rendering") as advance:
            pool = parallel.Pool((os.cpu_count() or 1) + 1, advance)
            outcomes = pool.map(self._unit, tops if any(self._workspace.changed()) else [])
        return [one for one in outcomes if isinstance(one, Unit)], [
            one for one in outcomes if isinstance(one, Objection)
        ]

    def _unit(self, overlay: Overlay) -> Unit | Objection:
        name, moment = self._files.tree.shown(overlay.path), "as it is, so nothing is proved of it"
        try:
            before = self._built(overlay, self._files.tree, overlay.file)
            moment = "after the migration"
            rewritten = overlay.file.rewritten()
            after = File(rewritten, repository.documents_in(rewritten))
            return Unit(name, before, self._built(overlay, self._after, after))
        except (InputError, OSError) as error:
            return Objection(Risk.UNKNOWN, f"{name} cannot be built {moment}: {error}")

    def _built(self, overlay: Overlay, tree: SourceTree, file: File) -> list[Object]:
        if not overlay.is_host:
            return self._of_part(overlay.folder, tree)
        host = dig(file.documents[overlay.file.documents.index(overlay.document)].value, *overlay.location)
        added: Object = {
            "components": list_at(host, "components"),
            "patches": kustomize.inline_patches(list_at(host, "patches")),
        }
        if not kustomize.file_in(tree, overlay.folder):
            tree = self._with_a_kustomization(overlay.folder, tree)
        return self._of_folder(
            overlay.folder, tree, lambda own: own | {name: [*list_at(own, name), *added[name]] for name in added}
        )

    def _with_a_kustomization(self, folder: str, tree: SourceTree) -> SourceTree:
        """As a host writes one for a folder that has none."""
        made = [obj for part in self._found.parts_of(folder) for obj in self._of_part(part, tree)]
        texts = {_ALL: "---\n".join(map(writer.dump, made)), "kustomization.yaml": writer.dump({"resources": [_ALL]})}
        added = {os.path.normpath(os.path.join(folder, name)): text.encode() for name, text in texts.items()}
        rewritten = [self._rewritten] if tree is self._after else []
        return self._files.with_files(self._sandbox.new_folder(added), *rewritten)

    def _of_folder(self, path: str, tree: SourceTree, edit: Callable[[Object], Object] | None = None) -> list[Object]:
        output = kustomize.job(tree, path, self._sandbox, edit).run()
        return [obj for source in output.texts for obj in _objects_in(source)]

    def _of_part(self, path: str, tree: SourceTree) -> list[Object]:
        if tree.is_folder(path):
            return self._of_folder(path, tree)
        return _objects_in(tree.text(path)) if self._files.mentions_cluster_api(path) else []
