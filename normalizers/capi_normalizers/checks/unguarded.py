"""Fields that only the webhook protects: without it, each sync writes Git's value over another actor's."""

from collections.abc import Iterator

from ..drift import json_patch
from ..drift.compare import Compared
from ..drift.judgement import Judgement, judge
from ..engine import conditions, history
from ..engine.cursor import Cursor
from ..engine.verdicts import Verdict
from ..model import objects
from ..model.paths import show_named
from ..model.values import ABSENT, dig
from ..ownership.managers import Role
from ..rules.rule import RuleType
from ..rules.rule_types import Delegated
from .inputs import Inputs
from .remark import Level, Remark

_Advice = tuple[str, str]
"""A cause and its fix."""


def check(inputs: Inputs) -> Iterator[Remark]:
    if inputs.findings_only:
        return
    for one in filter(_may_be_exposed, inputs.compared):
        assert one.desired is not None
        judged = judge(one.desired, one.stored or one.desired, inputs.knowledge, one.basis)
        for cause, fix in dict.fromkeys((*_count(judged), *_fills(judged))):
            yield Remark(Level.NOTICE, "only-webhook-protects", one.identity, cause, fix)


def _may_be_exposed(one: Compared) -> bool:
    is_guarded_kind = one.desired is not None and objects.is_cluster_api(one.identity.group)
    return is_guarded_kind and (bool(one.explained) or dig(one.desired, "spec", "replicas") is not ABSENT)


def _count(judged: Judgement) -> Iterator[_Advice]:
    """A count is exposed even while it equals Git's, since the autoscaler may move it at any time."""
    count = judged.root.field("spec").field("replicas")
    terms = [conditions.delegation(typed.scope, count) for typed, _ in count.rules.here(Delegated)]
    if count.desired is ABSENT or not any(terms):
        return
    fix = "remove spec.replicas from Git"
    if not any(one and one.bounds for one in terms):
        # With no bounds, calculateMachinePoolReplicas in cluster-api core/webhooks/admission defaults it to 1.
        fix += (
            ", in a commit that is synced while the webhook runs, or by server-side apply once the autoscaler has set"
        )
        fix += " the count; any other sync sets it to 1"
    yield "an autoscaler sets spec.replicas, and without the webhook each sync puts Git's count back", fix


def _fills(judged: Judgement) -> Iterator[_Advice]:
    for verdict in filter(_is_a_providers_value, judged.explained):
        cursor = verdict.cursor
        whole = _replaced_list(cursor)
        if whole and not _comes_back(cursor):
            place = show_named(whole.path)
            cause = f"the provider has written into {place}, and without the webhook each sync replaces that list whole"
            fix = f"copy the live {place} into Git"
            yield cause, f"{fix}, or sync by server-side apply" if whole.schema.merges else fix
        elif cursor.desired is not ABSENT:
            place = show_named(cursor.path)
            cause = f"the provider has filled in {place}, and without the webhook each sync writes Git's blank over it"
            fix = f"copy the live {place} into Git"
            outlives_removal = _is_applied_server_side(cursor) and not history.has_owner(cursor, Role.APPLIER)
            yield cause, f"remove {place} from Git, or {fix}" if outlives_removal else fix


def _is_a_providers_value(verdict: Verdict) -> bool:
    is_filled = verdict.rule is not None and verdict.rule.type in (RuleType.FILLED, RuleType.ADDED)
    return is_filled and not verdict.cursor.in_metadata and json_patch.is_anothers(verdict)


def _replaced_list(cursor: Cursor) -> Cursor | None:
    """The outermost list of Git's around a value that an apply replaces. A client-side apply replaces any list."""
    lists = [item.parent for item in cursor.lineage() if item.indexes and item.parent and item.git_sets_parent]
    is_server_side = _is_applied_server_side(cursor)
    return next((one for one in reversed(lists) if not (one.schema.merges and is_server_side)), None)


def _comes_back(cursor: Cursor) -> bool:
    """What no controller owns was filled in by a provider's webhook, which does so again at each sync."""
    return bool(cursor.pair.history.managers) and not history.has_owner(cursor, Role.CONTROLLER)


def _is_applied_server_side(cursor: Cursor) -> bool:
    return any(manager.applies_git for manager in cursor.pair.history.managers)
