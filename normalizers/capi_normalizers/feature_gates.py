"""The providers' feature gates: which objects need one, and whether the inputs show it to be on."""

import os
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from .clusterapi import providers
from .kubeyaml import reader
from .model import objects, paths
from .model.objects import OPERATOR_GROUP, Context, GroupKind
from .model.values import ABSENT, Json, Object, dig, list_at
from .rules import comparators
from .rules.parser import parse_kinds

FLAG = "--feature-gates"


class Need(NamedTuple):
    kinds: frozenset[GroupKind]
    paths: tuple[str, ...]
    value: Json


class Gate(NamedTuple):
    """An entry of feature_gates.yaml, which says what each field means. `provider` is clusterctl's label."""

    provider: str
    name: str
    variable: str
    stage: str
    default: bool | None
    needs: tuple[Need, ...]
    outcome: str = ""
    on_from: str = ""
    since: str = ""
    until: str = ""
    requires: str = ""

    @property
    def kinds(self) -> set[GroupKind]:
        return {kind for need in self.needs for kind in need.kinds}

    def needed_by(self, obj: Object) -> paths.Path | None:
        """The field by which an object needs the gate, an empty path if it does by its kind, or None."""
        for need in self.needs:
            if objects.group_kind(obj) not in need.kinds:
                continue
            if not need.paths:
                return ()
            for path in (path for text in need.paths for path in paths.parse_all(text)):
                for location, value in paths.find(obj, path):
                    if value not in ([], "") if need.value is ABSENT else value == need.value:
                        return location
        return None

    def is_on_in(self, deployment: Object) -> bool | None:
        """None if the Deployment does not tell."""
        stated, version = dict(settings(deployment)), providers.image_release(deployment)
        if version and ((self.since and version < self.since) or (self.until and version >= self.until)):
            return True  # The release has no such gate, so it holds nothing back.
        if self.name in stated:
            return comparators.gate_switch(stated[self.name])
        if not version and (self.on_from or self.since):
            return None
        is_promoted = bool(self.on_from and version and version >= self.on_from)
        if (blanket := f"All{'Beta' if is_promoted else self.stage}") in stated:
            return comparators.gate_switch(stated[blanket])
        return True if is_promoted else self.default

    def deployments(self, context: Context) -> list[Object]:
        """A sync brings Git's Deployment, so that comes first."""
        sides = (providers.controllers(context.desired), providers.controllers(context.live))
        return [side[self.provider] for side in sides if self.provider in side]

    def is_on(self, context: Context) -> bool | None:
        """None if no input tells."""
        states = (*self._set_by_operator(context), *map(self.is_on_in, self.deployments(context)))
        return next((state for state in states if isinstance(state, bool)), None)

    def _set_by_operator(self, context: Context) -> Iterator[Json]:
        for kind in providers.prefixes():
            for identity, obj in context.desired.all((OPERATOR_GROUP, kind)).items():
                if providers.label_of(identity) == self.provider:
                    yield dig(obj, "spec", "manager", "featureGates", self.name)


def settings(deployment: Object) -> list[tuple[str, str]]:
    container = providers.manager_container(deployment)
    words = [str(word) for word in (*list_at(container, "command"), *list_at(container, "args"))]
    joined = [f"{FLAG}={word}" if before == FLAG else word for before, word in pairwise(["", *words])]
    lists = [word.partition("=")[2] for word in joined if word.startswith(f"{FLAG}=")]
    return [setting for text in lists for setting in comparators.gate_settings(text)]


@cache
def known() -> list[Gate]:
    with open(os.path.join(os.path.dirname(__file__), "feature_gates.yaml"), encoding="utf-8") as file:
        listed = reader.read(file.read(), "feature_gates.yaml")[0].value["controllers"]
    return [
        Gate(provider, name, **entry | {"needs": tuple(map(_need, entry["needs"]))})
        for provider, gates in listed.items()
        for name, entry in gates.items()
    ]


def _need(entry: Object) -> Need:
    return Need(frozenset(parse_kinds(entry["kinds"])), tuple(list_at(entry, "paths")), dig(entry, "value"))
