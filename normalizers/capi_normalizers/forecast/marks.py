"""What a GitOps tool's mark on a manifest, such as a hook's, does to a change between two revisions."""

from collections.abc import Iterator, Mapping

from ..drift.compare import Compared, Comparison
from ..model import objects
from ..model.objects import Identity
from ..ownership import gitops_markers
from ..ownership.gitops_markers import HOOK, Tool
from ..results import Doubt
from ..rules.rule import EffectName


def _marks(one: Compared, tools: Mapping[Identity, Tool]) -> tuple[str, str]:
    """Why a sync would pass the object over, before the change and after it."""
    tool = tools.get(one.identity)
    return gitops_markers.skipped_by(one.stored or {}, tool), gitops_markers.skipped_by(one.desired or {}, tool)


def _edited(comparison: Comparison) -> Iterator[Compared]:
    return (one for one in comparison.compared.values() if one.is_changed and one.desired and one.stored)


def deferred(comparison: Comparison, tools: Mapping[Identity, Tool]) -> dict[Identity, str]:
    """A mark that the change itself adds counts only where its tool is known, or any change could hide behind one."""
    found = {}
    for one in _edited(comparison):
        before, after = _marks(one, tools)
        is_credible = before or one.identity in tools or gitops_markers.is_stamped(one.stored or {})
        if after and after != HOOK and is_credible:
            found[one.identity] = f"Its host does not apply it, since {after}. Remove that mark to deliver the edit."
    return found


def doubts(comparison: Comparison, tools: Mapping[Identity, Tool]) -> Iterator[Doubt]:
    for one in _edited(comparison):
        before, after = _marks(one, tools)
        takes_others_along = one.identity.group_kind in (("", "Namespace"), objects.CRD)
        if not objects.is_cluster_api(one.identity.group) and not (takes_others_along and after == HOOK):
            continue
        if after == HOOK:
            reason = "it is a hook, and by default a hook is deleted and created anew each time that it is run"
            yield Doubt(str(one.identity), reason, frozenset((EffectName.DELETE, EffectName.ROLLOUT)))
        elif before and not after:
            reason = "it loses a mark that held back its edits, so every edit since that mark was set arrives now"
            yield Doubt(str(one.identity), reason, frozenset((EffectName.ROLLOUT, EffectName.SCALE)))
