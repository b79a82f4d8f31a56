"""Converting what kustomizations and hosts say about the converted objects: patches, targets and field paths."""

import re
from collections.abc import Iterable, Iterator

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import Document, reader, writer
from capi_normalizers.migration import overlay_patches
from capi_normalizers.migration.overlay_patches import Rest, Target
from capi_normalizers.model import objects
from capi_normalizers.model.drafts import Draft
from capi_normalizers.model.values import Json, Location, Object, dig, leaves, list_at, map_at, same, text_at
from capi_normalizers.versions import NEW
from capi_normalizers.versions.fields import Fields

from . import manifests
from .kustomizations import Kustomizations, Overlay, Patch, Resource
from .manifests import Manifests
from .workspace import File, Mention, Workspace

_STEP = re.compile(r"\[[^\]]*\]|[^.]+")
_TARGETS_ARE_NOT_KNOWN = "this patch is left as it is, since its targets are not known"


class Overlays:
    def __init__(self, found: Kustomizations, converted: Manifests, workspace: Workspace) -> None:
        self._found, self._manifests, self._workspace = found, converted, workspace
        self._converter = converted.converter
        self._moves_any = False
        self._drafts: dict[tuple[File, int], tuple[str, Document, Draft]] = {}
        self._added: dict[tuple[Overlay, Location], list[Json]] = {}
        """The entries to put after one of a list of patches."""

    def settings_files(self, overlay: Overlay) -> Iterator[tuple[str, File]]:
        settings = overlay.settings
        entries = [*list_at(settings, "configurations"), *list_at(settings, "transformers")]
        entries += (text_at(one, "path") for one in list_at(settings, "replacements"))
        return filter(None, (self._found.file_named(overlay, entry) for entry in entries if entry))

    def convert(self) -> None:
        self._moves_any = any(self._workspace.changed())
        for patch in self._found.patches.values():
            self._convert_patch(patch)
        for (overlay, location), text in self._found.inline.items():
            if text.is_changed:
                self._set(overlay, location, text.rewritten().text)
        for overlay in self._found.overlays.values():
            self._convert_field_paths(overlay)
        for (overlay, location), added in sorted(self._added.items(), key=lambda item: -int(item[0][1][-1])):
            listed = self._draft(overlay.path, overlay.file, overlay.document).items_at(*location[:-1])
            listed[int(location[-1]) + 1 : int(location[-1]) + 1] = map(Draft.of, added)
            words = "added a patch after this one, whose targets need different edits to keep their arguments sorted"
            self._workspace.notes.append(Mention(overlay.file, (overlay.document, location), words))
        for (file, _), (path, document, draft) in self._drafts.items():
            if not same(draft.value(), document.value):
                self._edit(path, file, document, draft)

    def _edit(self, path: str, file: File, document: Document, draft: Draft) -> None:
        if path not in self._workspace.files:
            words = "this depends on what is being converted, and is not among the named paths; name it too"
            self._workspace.broken.append(Mention(file, (document, ()), words))
        elif not file.edit(document, draft):
            self._workspace.broken.append(Mention(file, (document, ()), manifests.LAYOUT_IS_IN_THE_WAY))

    def _draft(self, path: str, file: File, document: Document) -> Draft:
        if (file, document.start) not in self._drafts:
            self._drafts[file, document.start] = path, document, Draft.of(document.value, ())
        return self._drafts[file, document.start][2]

    def _set(self, overlay: Overlay, location: Location, text: str) -> None:
        if part := self._draft(overlay.path, overlay.file, overlay.document).at(*location):
            part.content = text

    def _fields(self, resource: Resource) -> Fields | None:
        return self._converter.fields_of(resource.obj) if self._manifests.is_converted(resource.stated) else None

    def _target(self, resource: Resource) -> Target:
        if not self._manifests.is_converted(resource.stated):
            return Target(resource.obj, None, lambda obj: obj)
        find = self._manifests.finder(resource.home)
        return Target(resource.obj, self._fields(resource), lambda obj: self._converter.converted(obj, find))

    def _convert_patch(self, patch: Patch) -> None:
        by_content = {id(one.obj): one for targets in patch.uses.values() for one in targets}
        resources = sorted(by_content.values(), key=lambda one: self._fields(one) is None)
        if not any(self._manifests.is_converted(one.stated) for one in resources):
            if not resources and self._found.is_of_an_unused_component(patch) and self._moves_any:
                self._workspace.broken += self._by_hand(patch, _TARGETS_ARE_NOT_KNOWN)
            elif not resources and patch.path in self._workspace.files:
                self._workspace.left += self._by_hand(
                    patch, "its target is not among the files, so it is left as it is"
                )
            return
        draft, fields = Draft.of(patch.document.value, ()), self._fields(resources[0])
        rests = overlay_patches.convert(draft, list(map(self._target, resources)))
        own = rests and _own_patches(patch, {id(one.obj): rest for one, rest in zip(resources, rests, strict=True)})
        if not isinstance(own, dict) or not self._retarget(patch, draft):
            self._workspace.broken += self._by_hand(patch, _why_nothing_fits(rests or []), fields)
            return
        for entry, added in own.items():
            self._added.setdefault(entry, []).extend(added)
        if patch.text.source.name:
            self._drafts[patch.text, patch.document.start] = patch.path, patch.document, draft
        elif not patch.text.edit(patch.document, draft):
            self._workspace.broken += self._by_hand(patch, manifests.LAYOUT_IS_IN_THE_WAY, fields)

    def _retarget(self, patch: Patch, draft: Draft) -> bool:
        """Whether each entry that selects by version can go on selecting what it did."""
        own = self._converter.fields_of(map_at(patch.document.value))
        retargeted = []
        for (overlay, location), resources in patch.uses.items():
            target = map_at(dig(overlay.document.value, *location), "target")
            moving = {self._fields(resource) is not None for resource in resources}
            if True in moving and (text_at(target, "version") if target else own):
                if False in moving:
                    return False
                retargeted.append((overlay, (*location, "target", "version")))
        for overlay, location in retargeted:
            self._set(overlay, location, NEW)
        if own and (version := draft.at("apiVersion")):
            version.content = own.api_version
        return True

    def _by_hand(self, patch: Patch, why: str, fields: Fields | None = None) -> Iterator[Mention]:
        overlay, location = next(iter(patch.uses))
        target = map_at(dig(overlay.document.value, *location), "target")
        edits = edits_by_hand(patch.document.value, target, self._manifests, fields)
        if edits or fields:
            words = f"{why}: {'; '.join(edits)}" if edits else why
            if patch.text.source.name:
                yield Mention(patch.text, (patch.document, ()), words)
            else:
                yield Mention(overlay.file, (overlay.document, location), words)

    def _convert_field_paths(self, overlay: Overlay) -> None:
        """Replacements, vars and the settings of transformers name a kind, and paths in it."""
        kinds = {fields.kind[1]: fields for resource in overlay.seen if (fields := self._fields(resource))}
        if not kinds or overlay.is_host:
            return
        whole = self._draft(overlay.path, overlay.file, overlay.document)
        drafts = [part for name in ("replacements", "vars", "labels") if (part := whole.at(name))]
        for path, file in self.settings_files(overlay):
            if not any((file, document.start) in self._drafts for document in file.documents):
                drafts += (self._draft(path, file, document) for document in file.documents)
        for draft in drafts:
            for _, part in draft.walk():
                _convert_selection(part, kinds)

    def unresolved(self, files: Iterable[File]) -> None:
        """Patches in objects whose sources cannot be followed from here, such as an ApplicationSet's.

        So are those which another patch gives a host, and those in the fields that Flux had before v1.
        """
        resolved = {(overlay.file, overlay.document.start) for overlay in self._found.overlays.values()}
        holders = {(file, one.start): one for file in files for one in file.documents}
        holders |= {key: one.document for key, one in self._found.patches.items() if one.text.source.name}
        holders |= {(one.file, one.document.start): one.document for one in self._found.overlays.values()}
        for (file, start), document in holders.items():
            for location, patch, target in _inline_patches(document.value, is_resolved=(file, start) in resolved):
                if edits := edits_by_hand(patch, target, self._manifests):
                    words = f"{_TARGETS_ARE_NOT_KNOWN}: {'; '.join(edits)}"
                    is_of_a_chart = "postRenderers" in location
                    listed = self._workspace.left if is_of_a_chart else self._workspace.broken
                    listed.append(Mention(file, (document, location), words))


def _own_patches(patch: Patch, rests: dict[int, Rest]) -> dict[tuple[Overlay, Location], list[Json]] | None:
    """An inline patch for each target that needs one. None if two targets of one name need different ones."""
    added: dict[tuple[Overlay, Location], list[Json]] = {}
    for (overlay, location), resources in patch.uses.items():
        by_name: dict[tuple[str, str], Json] = {}
        for resource in resources:
            identity, rest = objects.identify(resource.stated), rests[id(resource.obj)]
            target = map_at(dig(overlay.document.value, *location), "target") | {"kind": identity.kind}
            target = {"group": identity.group} | target | {"version": NEW, "name": _as_pattern(identity.name)}
            entry: Json = {"target": target, "patch": writer.dump(rest.as_operations())}
            if location[-2] == "patchesStrategicMerge":
                entry = writer.dump(rest.as_merge())
            entry = entry if rest.as_operations() else None
            if by_name.setdefault((identity.kind, identity.name), entry) != entry:
                return None
        if entries := list(filter(None, by_name.values())):
            added[overlay, location] = entries
    return added


def _why_nothing_fits(rests: list[Rest]) -> str:
    if places := sorted({operation["path"] for rest in rests for operation in rest.as_operations()[:1]}):
        return f"at v1beta2 its targets need different patches for {places[0]}, so give each overlay its own copy"
    return "no patch could be found that gives each of its targets the same meaning at v1beta2"


def _as_pattern(name: str) -> str:
    return re.sub(r"[^\w-]", lambda found: "\\" + found[0], name)


def _inline_patches(obj: Json, is_resolved: bool = False) -> Iterator[tuple[Location, Json, Object]]:
    """Each with its place and its target. Of a resolved overlay, only those that were not followed."""
    if objects.is_cluster_api(objects.group_kind(map_at(obj))[0]):
        return
    for index, entry in enumerate(list_at(obj, "spec", "patchesJson6902")):
        yield ("spec", "patchesJson6902", index), list_at(entry, "patch"), map_at(entry, "target")
    for index, entry in enumerate(list_at(obj, "spec", "patchesStrategicMerge")):
        yield ("spec", "patchesStrategicMerge", index), entry, {}
    for location, text in leaves(obj):
        if location[-1:] == ("patch",) and isinstance(text, str):
            try:
                patches = [document.value for document in reader.read(text, "")]
            except InputError:
                patches = [[]]
            for patch in patches:
                if not is_resolved:
                    yield location, patch, map_at(dig(obj, *location[:-1]), "target")
                for inner, nested, target in _inline_patches(patch):
                    yield (*location, *inner), nested, target


def edits_by_hand(patch: Json, target: Object, converted: Manifests, fields: Fields | None = None) -> list[str]:
    """A target that states no version may already be at v1beta2, which the patch's own paths then show."""
    named = converted.converter.fields_of(map_at(patch))
    is_at_another = text_at(target, "version") == NEW or objects.version(map_at(patch)) == NEW
    fields = fields or named or (None if is_at_another else converted.converter.fields_named(text_at(target, "kind")))
    if not fields:
        return []
    edits = [f"set its apiVersion to {fields.api_version}"] if named else []
    if text_at(target, "version"):
        edits.append(f"set its target's version to {NEW}")
    return edits + overlay_patches.edits_by_hand(patch, fields)


def _convert_selection(holder: Draft, kinds: dict[str, Fields]) -> None:
    selectors = filter(None, (holder, holder.at("select"), holder.at("objref")))
    selector = next((one for one in selectors if (kind := one.at("kind")) and str(kind.content) in kinds), None)
    if not selector:
        return
    fields = kinds[selector.content["kind"].content]
    for name, value in (("version", NEW), ("apiVersion", fields.api_version)):
        if part := selector.at(name):
            part.content = value
    dotted = [holder.at("fieldPath"), holder.at("fieldref", "fieldpath"), *holder.items_at("fieldPaths")]
    for part in filter(None, dotted):
        part.content = ".".join(_moved(_STEP.findall(str(part.content)), fields))
    if part := holder.at("path"):
        part.content = "/".join(_moved(str(part.content).split("/"), fields))


def _moved(steps: list[str], fields: Fields) -> list[str]:
    """A step that selects items stays as it is spelled, and so does the lack of one."""
    selecting = {at: step for at, step in enumerate(steps, 1) if re.fullmatch(r"\d+|\*|\[.*=.*\]", step)}
    location = fields.with_items(tuple(at if at in selecting else step for at, step in enumerate(steps, 1)))
    if fields.argument_list_around(location) == location[:-1]:
        location = (*location[:-1], f"[name={steps[-1].strip('[]')}]", "value")
    return [selecting[step] if isinstance(step, int) else step for step in fields.new_location(location) if step != 0]
