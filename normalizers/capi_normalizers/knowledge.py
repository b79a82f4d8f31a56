"""All that a comparison knows beyond the pair of objects in hand."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .model.objects import Context, Inventory
from .model.values import Object
from .results import Finding
from .rules.catalog import Catalog
from .rules.rule import Rule
from .schemas.registry import Schemas

Excuse = Callable[[Object, Finding], Rule | None]
"""Given a desired object and one of its drifts: the rule by which that is accepted, if it is."""


class Knowledge(NamedTuple):
    catalog: Catalog
    schemas: Schemas
    context: Context
    excuses: tuple[Excuse, ...] = ()

    @classmethod
    def of(
        cls,
        desired: Iterable[Object],
        live: Iterable[Object],
        catalog: Catalog | None = None,
        crds: Iterable[Object] = (),
    ) -> "Knowledge":
        return cls.within(Context(Inventory.of(desired), Inventory.of(live)), catalog or Catalog(), crds)

    @classmethod
    def within(
        cls, context: Context, catalog: Catalog, crds: Iterable[Object], excuses: Iterable[Excuse] = ()
    ) -> "Knowledge":
        return cls(catalog, Schemas.of(context, list(crds)), context, tuple(excuses))

    def about(self, desired: Iterable[Object], live: Iterable[Object]) -> "Knowledge":
        """The same rules and schemas, with other objects as context."""
        return self._replace(context=Context(Inventory.of(desired), Inventory.of(live)))
