"""What history proves about a value that only the live side has."""

from enum import StrEnum

from ..model import objects
from ..model.values import ABSENT
from ..ownership.managers import Manager, Role
from ..pairing.objects import Basis
from ..schemas import registry
from . import history
from .cursor import Cursor
from .history import Claim, Reach
from .table import Row, Table, always


class Origin(StrEnum):
    CLAIMED = "claimed"
    """Git used to set it, a person set it, or the apply would remove it."""
    DOUBTFUL = "doubtful"
    """Its writer cannot be told."""
    UPDATED = "updated"
    """An applier that updates owns it, so it is either Git's or a default that the update set off."""
    CONTROLLER = "controller"
    NOBODY = "nobody"
    METADATA = "metadata"
    NEVER_APPLIED = "never-applied"
    UNRECORDED = "unrecorded"


class Writers:
    """The facts that the tables ask for."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.in_last_applied = history.applied(cursor) is not ABSENT
        claims = history.claims(cursor)
        if history.has_last_applied(cursor):
            claims = [claim for claim in claims if not _restates_last_applied(claim)]
        self.of_itself = [claim.manager for claim in claims if claim.reach is Reach.ITSELF]
        self.direct = [claim.manager for claim in claims if claim.reach is not Reach.WHOLE]
        self.of_atomic_value = [claim.manager for claim in claims if claim.reach is Reach.WHOLE]

    @property
    def is_a_persons_outside_metadata(self) -> bool:
        return _any_is(Role.PERSON, self.direct) and not self.cursor.in_metadata

    @property
    def has_no_record(self) -> bool:
        return not history.has_last_applied(self.cursor)

    @property
    def in_replaced_list(self) -> bool:
        pair = self.cursor.pair
        may_be_any_list = pair.basis is Basis.CLIENT_SIDE_PREDICTION or bool(pair.history.managers)
        return self.cursor.in_list if may_be_any_list else self.cursor.in_atomic_list

    @property
    def in_described_atomic_list(self) -> bool:
        """Any apply replaces an atomic list whole, so all else in one must be a default or a known fill."""
        cursor = self.cursor
        is_replaced = cursor.pair.described and cursor.in_atomic_list and cursor.in_list_that_git_sets
        return is_replaced and not cursor.in_metadata

    @property
    def predates_the_record(self) -> bool:
        return any(manager.stands_in_for_all for manager in self.direct)

    @property
    def in_controllers_atomic_value(self) -> bool:
        if not _all_are(Role.CONTROLLER, self.of_atomic_value) or self.cursor.in_list_that_git_sets:
            return False
        return not any(place.schema.atomic and place.desired is not ABSENT for place in self.cursor.lineage())

    @property
    def in_list_that_only_git_wrote(self) -> bool:
        """No controller has written there, and what a webhook filled in is in the prediction too."""
        owners = self.of_atomic_value
        return self.cursor.in_list and bool(owners) and all(manager.applies_git for manager in owners)

    @property
    def was_added_to_gits_list(self) -> bool:
        """A controller wrote the whole list last, and the record of the last apply has the item without this field."""
        cursor = self.cursor
        if not _all_are(Role.CONTROLLER, self.of_atomic_value) or _any_applied_git(cursor.pair.history.managers):
            return False  # A server-side apply leaves the annotation as some earlier apply wrote it.
        if registry.bundled_facts(objects.group_kind(cursor.pair.desired)):
            return False  # Its pack names what the provider adds, so anything else may be a hand edit from before.
        item = next((place for place in cursor.lineage() if place.indexes), None)
        return item is not None and item.desired is not ABSENT and history.applied(item) is not ABSENT


def _restates_last_applied(claim: Claim) -> bool:
    """A client-side applier owns defaults too, and its annotation already says what Git gave it."""
    return claim.reach is not Reach.WHOLE and not claim.manager.applies and claim.manager.writes_last_applied


def _any_is(role: Role, managers: list[Manager]) -> bool:
    return any(manager.role is role for manager in managers)


def _all_are(role: Role, managers: list[Manager]) -> bool:
    return {manager.role for manager in managers} == {role}


def _any_applied_git(managers: list[Manager]) -> bool:
    return any(manager.applies_git for manager in managers)


BY_MANAGED_FIELDS: Table[Writers, Origin] = Table(
    "With managedFields",
    Row("The last-applied annotation holds it", lambda w: w.in_last_applied, Origin.CLAIMED),
    Row("Git's applier applied it", lambda w: _any_applied_git(w.direct), Origin.CLAIMED),
    Row("A person wrote it, outside metadata", lambda w: w.is_a_persons_outside_metadata, Origin.CLAIMED),
    Row("It is older than managedFields", lambda w: w.predates_the_record, Origin.DOUBTFUL),
    Row("An applier that updates owns it", lambda w: _any_is(Role.APPLIER, w.direct), Origin.UPDATED),
    Row("It lies in a controller's atomic value", lambda w: w.in_controllers_atomic_value, Origin.CONTROLLER),
    Row("A controller added it to an item of Git's list", lambda w: w.was_added_to_gits_list, Origin.CONTROLLER),
    Row("It lies in any other atomic value", lambda w: w.of_atomic_value, Origin.DOUBTFUL),
    Row("It has no owner", lambda w: not w.direct, Origin.NOBODY),
    Row("Only controllers own it", lambda w: _all_are(Role.CONTROLLER, w.direct), Origin.CONTROLLER),
    Row("A person wrote it in metadata", always, Origin.METADATA),
)
BY_LAST_APPLIED: Table[Writers, Origin] = Table(
    "Without managedFields",
    Row("There is no last-applied annotation either", lambda w: w.has_no_record, Origin.UNRECORDED),
    Row("The annotation holds it", lambda w: w.in_last_applied, Origin.CLAIMED),
    Row("It lies in an atomic list that Git sets", lambda w: w.in_described_atomic_list, Origin.DOUBTFUL),
    Row("The annotation does not hold it", always, Origin.NEVER_APPLIED),
)
BY_PREDICTION: Table[Writers, Origin] = Table(
    "Against a prediction",
    Row("The last-applied annotation holds it", lambda w: w.in_last_applied, Origin.CLAIMED),
    Row("Git's applier applied it", lambda w: _any_applied_git(w.of_itself), Origin.CLAIMED),
    Row("A person wrote it", lambda w: _any_is(Role.PERSON, w.of_itself), Origin.CLAIMED),
    Row("It lies in a list that only Git's applier wrote", lambda w: w.in_list_that_only_git_wrote, Origin.CLAIMED),
    Row("It lies in a list that the apply replaces whole", lambda w: w.in_replaced_list, Origin.DOUBTFUL),
    Row("The apply would remove it", always, Origin.CLAIMED),
)


def of(cursor: Cursor) -> Origin:
    if cursor.pair.is_prediction:
        table = BY_PREDICTION
    elif history.only_a_controller_owns(cursor):
        return Origin.CONTROLLER  # By far the most common answer, and the one that the table would give.
    else:
        table = BY_MANAGED_FIELDS if cursor.pair.history.managers else BY_LAST_APPLIED
    return table.first(Writers(cursor))[0].outcome
