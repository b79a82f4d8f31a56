"""What the record proves about a value that only the live side has."""

from enum import Enum

from .ownership import APPLIER, CONTROLLER, PERSON, Claim
from .spots import Spot
from .values import ABSENT


class Origin(Enum):
    CLAIMED = "Git used to set it, a person set it, or the apply would remove it"
    DOUBTFUL = "its owner cannot be told, so only a default or a known fill explains it"
    CONTROLLER = "only controllers own it"
    NOBODY = "managedFields give it no owner"
    METADATA = "somebody other than Git put it in metadata"
    NEVER_APPLIED = "the last-applied annotation does not hold it"
    UNRECORDED = "nothing is recorded"


def origin(spot: Spot) -> Origin:
    scene, record = spot.scene, spot.scene.record
    if record.only_a_controller_owns(spot) and not scene.prediction:
        return Origin.CONTROLLER  # By far the most common answer, so it comes before the general reasoning.
    claims = record.claims(spot)
    if record.last_applied is not ABSENT:
        if record.applied(spot) is not ABSENT:
            return Origin.CLAIMED
        claims = [claim for claim in claims if not _restates_last_applied(claim)]
    if scene.prediction:
        return _predicted(spot, claims)
    if not record.managers:
        if record.last_applied is ABSENT:
            return Origin.UNRECORDED
        # Any apply replaces an atomic list whole, and the packs name all that controllers write into one.
        strict = scene.bundled and spot.in_atomic_list and _git_sets_list(spot) and not spot.in_metadata
        return Origin.DOUBTFUL if strict else Origin.NEVER_APPLIED

    direct = [claim.manager for claim in claims if claim.reach != "whole"]
    if any(manager.role == APPLIER and manager.applies for manager in direct):
        return Origin.CLAIMED
    if any(manager.role == PERSON for manager in direct) and not spot.in_metadata:
        return Origin.CLAIMED
    if any(manager.role == APPLIER for manager in direct):
        return Origin.DOUBTFUL  # An update, unlike an apply, also owns the defaults that it set off.
    if whole := [claim.manager for claim in claims if claim.reach == "whole"]:
        only_controllers = all(manager.role == CONTROLLER for manager in whole)
        return Origin.CONTROLLER if only_controllers and not _git_sets_atomic_value(spot) else Origin.DOUBTFUL
    if not direct:
        return Origin.NOBODY
    return Origin.CONTROLLER if all(manager.role == CONTROLLER for manager in direct) else Origin.METADATA


def _restates_last_applied(claim: Claim) -> bool:
    """A client-side applier owns defaults too, and its annotation already says what Git gave it."""
    return claim.reach != "whole" and not claim.manager.applies and claim.manager.writes_last_applied


def _predicted(spot: Spot, claims: list[Claim]) -> Origin:
    owners = [claim.manager for claim in claims if claim.reach == "itself"]
    if any(owner.role == PERSON or (owner.role == APPLIER and owner.applies) for owner in owners):
        return Origin.CLAIMED
    replaced_whole = spot.scene.prediction == "client" or bool(spot.scene.record.managers)
    return Origin.DOUBTFUL if (spot.in_list if replaced_whole else spot.in_atomic_list) else Origin.CLAIMED


def _git_sets_list(spot: Spot) -> bool:
    return any(place.indexes and place.parent and place.parent.desired is not ABSENT for place in spot.lineage())


def _git_sets_atomic_value(spot: Spot) -> bool:
    return _git_sets_list(spot) or any(p.schema.atomic and p.desired is not ABSENT for p in spot.lineage())
