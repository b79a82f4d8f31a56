"""Who made a drift. Each answer claims no more than managedFields and the last-applied annotation show."""

from . import explain
from .findings import Cause, Finding
from .ownership import APPLIER, PERSON, Manager
from .spots import Spot
from .values import ABSENT, same


def cause(finding: Finding) -> Cause:
    spot = finding.spot
    record = spot.scene.record
    applied = record.applied(spot)
    has_annotation = record.last_applied is not ABSENT
    applier = _latest([manager for manager in record.managers if manager.role == APPLIER])
    from_git = "removed-from-git" if spot.desired is ABSENT else "changed-in-git"

    if spot.live is ABSENT:
        if not has_annotation or (spot.scene.prediction and spot.in_list):
            return Cause()  # managedFields keep no trace of a field that is gone.
        return _by(from_git, applier) if applied is ABSENT else Cause("edited-in-cluster" if _kept(spot) else "unknown")

    claims = record.claims(spot)
    direct = [claim.manager for claim in claims if claim.reach == "itself"] if not finding.is_order else []
    if any(manager.role == APPLIER and manager.applies for manager in direct):
        return _by(from_git, applier)
    if has_annotation and applied is not ABSENT and (spot.desired is ABSENT or _still_live(spot)):
        return _by(from_git, applier)
    if writer := _latest([manager for manager in direct if manager.role != APPLIER]):
        return _by("edited-in-cluster" if writer.role == PERSON else "written-by-controller", writer)
    # Inside an atomic value the record names only the last writer of all of it.
    last = _latest([claim.manager for claim in claims if claim.reach == "whole" or not claim.itemized])
    if last and last.role == APPLIER and last.applies:
        return _by(from_git, last)
    if has_annotation and not record.managers and not finding.is_order and _kept(spot):
        return Cause("edited-in-cluster")
    return _by("unknown", last)


def _kept(spot: Spot) -> bool:
    """Whether Git says here what it said at the last sync."""
    return same(spot.scene.record.applied(spot), spot.desired)


def _still_live(spot: Spot) -> bool:
    then = spot.with_desired(spot.scene.record.applied(spot))
    return same(then.desired, spot.live) or explain.equivalent(then) is not None


def _latest(managers: list[Manager]) -> Manager | None:
    return max(managers, key=lambda manager: manager.time, default=None)


def _by(name: str, manager: Manager | None) -> Cause:
    return Cause(name, manager.name, manager.time) if manager else Cause(name)
