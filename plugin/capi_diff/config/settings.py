"""The options that commands share. An option wins over its CAPI_DIFF_* variable."""

import os
import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, TypeVar

from capi_normalizers import UsageError
from capi_normalizers.rules.rule import EffectName

from ..system.console import Colour
from .project_file import Project

_Choice = TypeVar("_Choice", bound=StrEnum)
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


class Format(StrEnum):
    TEXT = "text"
    UNIFIED = "unified"
    JSON = "json"
    PATCH = "patch"
    MARKDOWN = "markdown"


class TextOrJson(StrEnum):
    TEXT = "text"
    JSON = "json"


class WebhookMode(StrEnum):
    APPLY = "apply"
    DRY_RUN = "dry-run"
    OBSERVE = "observe"


def variable(name: str, default: str = "") -> str:
    return os.environ.get(f"CAPI_DIFF_{name}") or default


def choice(option: str, given: str | None, allowed: type[_Choice]) -> _Choice:
    """The first of `allowed` is the default."""
    value = given or variable(option.upper().replace("-", "_"), next(iter(allowed)))
    try:
        return allowed(value)
    except ValueError:
        raise UsageError(f"--{option} cannot be {value!r}; use one of {', '.join(allowed)}") from None


def switch(name: str, given: bool = False) -> bool:
    value = variable(name, "false").lower()
    if value not in _YES + _NO:
        raise UsageError(f"CAPI_DIFF_{name} must be true or false")
    return given or value in _YES


def words(name: str, given: Sequence[str] | None) -> list[str]:
    """A repeatable option whose values may also be joined by commas."""
    return [word.strip() for value in given or [variable(name)] for word in value.split(",") if word.strip()]


def paths(name: str, given: Sequence[str] | None) -> list[str]:
    return list(given or filter(None, variable(name).split(os.pathsep)))


def input_limit(given: str | None) -> int:
    """The most bytes to read."""
    size = re.fullmatch(r"([0-9]{1,12}) ?([KMG]?)(?:i?B|i)?", given or variable("MAX_INPUT", "512Mi"))
    if not size:
        raise UsageError("--max-input takes a size such as 512Mi or 2Gi")
    return int(size[1]) << 10 * " KMG".index(size[2] or " ")


class View(NamedTuple):
    """How to report a comparison."""

    output: Format
    explain: bool
    color: Colour
    fold: bool
    fail_on: list[EffectName]

    def within(self, project: Project) -> "View":
        return self._replace(fail_on=self.fail_on or list(project.fail_on))


def view(output: str | None, explain: bool, color: str | None, no_fold: bool, fail_on: Sequence[str] | None) -> View:
    effects = words("FAIL_ON", fail_on)
    return View(
        fail_on=list(EffectName) if effects == ["any"] else [choice("fail-on", one, EffectName) for one in effects],
        color=choice("color", color, Colour),
        fold=not switch("NO_FOLD", no_fold),
        output=choice("output", output, Format),
        explain=switch("EXPLAIN", explain),
    )


class Extras(NamedTuple):
    """What a run is given besides its manifests."""

    rules: Sequence[str] | None = None
    crds: Sequence[str] | None = None
    max_input: str | None = None


class Rendering(NamedTuple):
    """How folders become manifests. `follow` is None if nothing says."""

    follow: bool | None = None
    allow_remote: bool = False
    value_files: Sequence[str] = ()
    release_name: str = "release"
    repositories: Sequence[tuple[str, str]] = ()
    destination: str = ""


def rendering(
    follow: bool | None,
    allow_remote: bool,
    value_files: Sequence[str] | None,
    release_name: str | None,
    repositories: Sequence[str] | None,
    destination: str | None,
) -> Rendering:
    folders = [entry.rpartition("=")[::2] for entry in words("REPO", repositories)]
    if not all(url and os.path.isdir(folder) for url, folder in folders):
        raise UsageError("--repo takes URL=FOLDER, where the folder is a checkout of that repository")
    return Rendering(
        switch("FOLLOW") if follow is None and variable("FOLLOW") else follow,
        switch("ALLOW_REMOTE", allow_remote),
        paths("VALUES", value_files),
        release_name or variable("RELEASE_NAME", "release"),
        folders,
        destination or variable("DESTINATION"),
    )
