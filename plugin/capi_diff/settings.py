"""The options that commands share. An option wins over its CAPI_DIFF_* variable."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from capi_normalizers import Catalog, InputError, load_pack, objects
from capi_normalizers.rules import EFFECTS
from capi_normalizers.values import Object

from . import manifests

COLOURS = ("auto", "always", "never")
REPORT_FORMATS = ("text", "unified", "json", "patch", "markdown")


def variable(name: str, default: str = "") -> str:
    return os.environ.get(f"CAPI_DIFF_{name}") or default


def choice(name: str, given: str | None, allowed: Sequence[str]) -> str:
    """The first of `allowed` is the default."""
    value = given or variable(name.upper().replace("-", "_"), allowed[0])
    if value not in allowed:
        raise InputError(f"--{name} cannot be {value!r}; use one of {', '.join(allowed)}")
    return value


def switch(name: str, given: bool = False) -> bool:
    value = variable(name, "false").lower()
    if value not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise InputError(f"CAPI_DIFF_{name} must be true or false")
    return given or value in ("1", "true", "yes", "on")


def words(name: str, given: Sequence[str] | None) -> list[str]:
    """A repeatable option whose values may also be joined by commas."""
    return [word.strip() for value in given or [variable(name)] for word in value.split(",") if word.strip()]


def _paths(name: str, given: Sequence[str] | None) -> list[str]:
    return list(given or filter(None, variable(name).split(os.pathsep)))


class View(NamedTuple):
    """How to report a comparison."""

    output: str
    explain: bool
    color: str
    fold: bool
    fail_on: list[str]


def view(output: str | None, explain: bool, color: str | None, no_fold: bool, fail_on: Sequence[str] | None) -> View:
    effects = [choice("fail-on", effect, EFFECTS) for effect in words("FAIL_ON", fail_on)]
    colour = choice("color", color, COLOURS)
    fold = not switch("NO_FOLD", no_fold)
    return View(choice("output", output, REPORT_FORMATS), switch("EXPLAIN", explain), colour, fold, effects)


class Setup(NamedTuple):
    """What a run knows before it reads its manifests."""

    reader: manifests.Reader
    catalog: Catalog
    crds: list[Object]


def setup(rules: Sequence[str] | None = None, crds: Sequence[str] | None = None, max_input: str | None = None) -> Setup:
    size = re.fullmatch(r"([0-9]{1,12}) ?([KMG]?)(?:i?B|i)?", max_input or variable("MAX_INPUT", "512Mi"))
    if not size:
        raise InputError("--max-input takes a size such as 512Mi or 2Gi")
    reader = manifests.Reader(int(size[1]) * 1024 ** " KMG".index(size[2] or " "))
    packs = [load_pack(source.text, source.name) for path in _paths("RULES", rules) for source in reader.sources(path)]
    definitions: list[Object] = []
    for path in _paths("CRDS", crds):
        found = [entry.value for entry in reader.entries([path]) if objects.group_kind(entry.value) == objects.CRD]
        if not found:
            raise InputError(f"{path} holds no CustomResourceDefinition; --crds takes files or folders of them")
        definitions += found
    return Setup(reader, Catalog(packs), definitions)
