"""Converting whole objects."""

from collections.abc import Callable

from ..model import objects
from ..model.drafts import Draft
from ..model.objects import CLUSTER_CLASS, Identity
from ..model.values import Object, leaves
from ..rules.catalog import Catalog
from ..versions import NEW, Log, Step, fields
from ..versions.fields import Fields
from . import classes

_AREAS = ("", "bootstrap.", "controlplane.", "addons.", "ipam.")
Find = Callable[[Identity], Object | None]
"""Gives a class's template as Git has it."""


class Converter:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def fields_of(self, obj: Object) -> Fields | None:
        """None for an object or a reference that needs no conversion, or has none."""
        return fields.of(objects.group_kind(obj), objects.version(obj), self._catalog)

    def fields_named(self, kind: str) -> Fields | None:
        """For a target of kustomize, which may state nothing but the kind."""
        found = (fields.of((f"{area}{objects.CORE_GROUP}", kind), "v1beta1", self._catalog) for area in _AREAS)
        return next(filter(None, found), None)

    def concerns(self, obj: Object) -> bool:
        """A class at v1beta2 may still use its templates at v1beta1."""
        kind = objects.group_kind(obj)
        return kind == CLUSTER_CLASS or (fields.is_cluster_apis_own(kind) and objects.version(obj) != NEW)

    def convert(self, draft: Draft, find: Find) -> Log:
        """Edit the draft of an object that it concerns."""
        log, obj, top = Log(), draft.value(), draft.origin or ()
        if objects.is_encrypted(obj) and objects.version(obj) != NEW:
            log.obstacles.append(Step(top, "decrypt it, migrate it and encrypt it again; an edit would break its MAC"))
        elif own := self.fields_of(obj):
            log.edits.append(Step((*top, "apiVersion"), f"set apiVersion to {own.api_version}"))
            draft.content["apiVersion"].content = own.api_version
            _drop_status(draft, log)
            own.convert(draft, log)
        elif objects.version(obj) != NEW:
            advice = f"no release that serves {NEW} converts {objects.version(obj)}; move it to v1beta1 first"
            log.obstacles.append(Step((*top, "apiVersion"), advice))
        if objects.group_kind(obj) == CLUSTER_CLASS and not log.obstacles and not objects.is_encrypted(obj):
            classes.convert(draft, self.fields_of, lambda identity: self._template(identity, find), log)
        return log

    def converted(self, obj: Object, find: Find) -> Object | None:
        """The object at v1beta2, or None if that takes an edit by hand."""
        if not self.concerns(obj):
            return obj
        draft = Draft.of(obj, ())
        return None if self.convert(draft, find).obstacles else draft.value()

    def _template(self, identity: Identity, find: Find) -> Object | None:
        template = find(identity)
        return template and self.converted(template, find)


def _drop_status(draft: Draft, log: Log) -> None:
    status = draft.content.pop("status", None)
    if status and any(value for _, value in leaves(status.value())):
        log.notes.append(
            Step(status.origin or (), "dropped status. The controllers write it, and an apply ignores it.")
        )
