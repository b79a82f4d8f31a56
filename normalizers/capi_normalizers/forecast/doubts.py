"""What cannot be computed of a group: all that an absent class or an external patch may make of a change."""

from collections.abc import Iterator

from ..clusterapi import providers
from ..model import objects, paths
from ..model.values import Json, Location, Object, dig, map_at, same, text_at
from ..refusals import Refusal
from ..rules.catalog import Catalog
from ..rules.external_patches import Reach
from ..rules.rule import EffectName
from ..topology.desired_state import GroupTopology
from ..topology.sections import WORKERS, Section
from . import attribution
from .attribution import GroupChange
from .generated import Generator
from .groups import Reason

_SIZES = [("builtin", section.singular, "replicas") for section in (Section.CONTROL_PLANE, *WORKERS)]
"""An extension that made templates of these would roll at each scaling. A pack can say that one does."""


def of(change: GroupChange, generator: Generator, catalog: Catalog) -> Iterator[Reason]:
    old, new = change.old.blueprint, change.new.blueprint
    if not old or not new:
        if old or new or not same(change.old_variables, change.new_variables):
            yield from _unknown(change, list(_changed(change)), "the ClusterClass is not among the inputs")
        return
    both = {text_at(patch, "name"): patch for patch in (*old.external_patches, *new.external_patches)}
    for name, patch in both.items():
        sides = [
            patch in blueprint.external_patches and generator.is_enabled(text_at(patch, "enabledIf"), seen)
            for blueprint, seen in ((old, change.old_variables), (new, change.new_variables))
        ]
        is_edited = (patch in old.external_patches) != (patch in new.external_patches)
        if is_edited or sides[0] != sides[1] or (any(sides) and not _has_the_same_templates(change)):
            yield from _unknown(change, list(_changed(change)), f"the patch {name} is external")
        elif any(sides):
            reaches = catalog.reaches(text_at(patch, "external", "generatePatchesExtension"))
            yield from _of_variables(change, name, reaches)


def of_validation(group: GroupTopology) -> Iterator[Refusal]:
    """For a group of which a template comes out otherwise than before."""
    for extension in group.blueprint.validating_extensions if group.blueprint else ():
        words = f"what its class makes was not checked by the extension {extension}, which only the cluster can call"
        yield Refusal((), words, effect=EffectName.UNKNOWN)


def of_rotation(template: Object) -> Iterator[Refusal]:
    """Before the controller replaces a template, it tries the new content on the old one in a dry run."""
    if release := providers.refusing_dry_runs(objects.group_kind(template)):
        words = (
            f"it may stall instead: the webhook of {release} refuses the dry run by which a class changes a "
            f"{template['kind']}, and other releases were not checked"
        )
        yield Refusal((), words, effect=EffectName.UNKNOWN)


def _has_the_same_templates(change: GroupChange) -> bool:
    old, new = ([template.digest for template in group.templates.values()] for group in (change.old, change.new))
    return old == new


def _unknown(change: GroupChange, changed: list[Location], words: str) -> Iterator[Reason]:
    for edit in attribution.for_variables(change, set(changed)) or [change.in_class(())]:
        yield Reason(EffectName.UNKNOWN, edit, words)


def _of_variables(change: GroupChange, patch: str, reaches: list[Reach]) -> Iterator[Reason]:
    undeclared = []
    for location in _changed(change):
        declared = [reach for reach in reaches if any(paths.overlap(location, one) for one in reach.variables)]
        is_covered = any(location[: len(one)] == one for reach in declared for one in reach.variables)
        if not is_covered and location not in _SIZES:
            undeclared.append(location)
        for reach in declared:
            if _is_reached(change.new, reach):
                words = f"the patch {patch} is external. {reach.reason}"
                edits = attribution.for_variables(change, {location}) or [change.in_class(())]
                yield from (Reason(reach.effect, edit, words) for edit in edits)
    if undeclared:
        yield from _unknown(change, undeclared, f"the patch {patch} is external")


def _is_reached(group: GroupTopology, reach: Reach) -> bool:
    if group.section in WORKERS:
        return any(paths.fits(name, group.worker_class) for name in reach.worker_classes)
    return reach.control_plane if group.section is Section.CONTROL_PLANE else reach.infrastructure


def _changed(change: GroupChange) -> Iterator[Location]:
    return _differences(change.old_variables, change.new_variables, ())


def _differences(old: Json, new: Json, location: Location) -> Iterator[Location]:
    if same(old, new):
        return
    inner: Object = map_at(old) | map_at(new)
    if isinstance(old, dict) and isinstance(new, dict):
        for name in inner:
            yield from _differences(dig(old, name), dig(new, name), (*location, name))
    else:
        yield location
