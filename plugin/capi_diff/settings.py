"""The settings of a run. Each is its option, else its CAPI_DIFF_* variable, else the project file's, else a default.

This reads the variables itself, and not through typer, since the external diff has them too and starts without typer.
"""

import os
import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from capi_normalizers import UsageError

from .limits import GATE_WORDS, Limit
from .project_file import Exclusions, LocalRepository, Project, Waiver
from .system.console import Colour

STDIN = "-"
Options = Mapping[str, Any]
"""A command's options by name, with None for one that was left out. Only an option that it has takes a variable."""
_Choice = TypeVar("_Choice", bound=str)
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
_NO_PROJECT = Project()


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    UNIFIED = "unified"
    PATCH = "patch"
    MARKDOWN = "markdown"


class Apply(StrEnum):
    """How kubectl made the prediction that the external diff gets."""

    AUTO = "auto"
    CLIENT = "client"
    SERVER = "server"


class WebhookMode(StrEnum):
    APPLY = "apply"
    DRY_RUN = "dry-run"
    OBSERVE = "observe"


class Settings(NamedTuple):
    """docs/commands.md says what each means."""

    paths: Sequence[str]
    paths_are_the_projects: bool
    live: Sequence[str]
    base: Sequence[str]
    base_ref: str
    namespace: str | None
    prune_selector: str | None
    context: str | None
    kubeconfig: str | None
    timeout: float
    max_input: int
    rules: Sequence[str]
    crds: Sequence[str]
    waivers: Sequence[Waiver]
    follow: bool | None
    """None if nothing says."""
    allow_remote: bool
    value_files: Sequence[str]
    release_name: str
    kube_version: str
    api_versions: Sequence[str]
    repositories: Sequence[LocalRepository]
    destination: str
    cluster_secrets: Sequence[str]
    exclusions: Exclusions
    output: Format
    explain: bool
    fold: bool
    color: Colour
    fail_on: Sequence[str]
    allow_unknown: bool
    limits: Sequence[Limit]
    enable: Sequence[str]
    apply: Apply
    mode: WebhookMode
    argocd_live: bool


def resolve(options: Options, project: Project = _NO_PROJECT) -> Settings:
    given = _Given(options)
    follow = given.stated_switch("follow", project.follow)
    named, in_project = list(options.get("paths") or ()), project.resolved(project.paths)
    if bool(options.get("prune")) != (options.get("selector") is not None):
        raise UsageError("--prune and --selector go together, as in: --prune -l kustomize.toolkit.fluxcd.io/name=fleet")
    if options.get("base") and options.get("base_ref"):
        raise UsageError("choose one of --base and --base-ref")
    if "text_or_json" in options:
        output = _one_of("output", options["text_or_json"], [Format.TEXT, Format.JSON])
    else:
        output = given.choice("output", list(Format))
    return Settings(
        paths=named or in_project or [project.folder if follow else STDIN],
        paths_are_the_projects=not named and bool(in_project or follow),
        live=options.get("live") or (),
        base=options.get("base") or (),
        base_ref=given.text("base_ref"),
        namespace=options.get("namespace") or project.namespace,
        prune_selector=options.get("selector"),
        context=options.get("context"),
        kubeconfig=options.get("kubeconfig"),
        timeout=options.get("timeout", 60),
        max_input=_size(given.text("max_input") or "512Mi"),
        rules=given.paths("rules") or project.resolved(project.rules),
        crds=given.paths("crds") or project.resolved(project.crds),
        waivers=project.waivers,
        follow=follow,
        allow_remote=bool(given.stated_switch("allow_remote", project.allow_remote)),
        value_files=given.paths("values") or project.resolved(project.values),
        kube_version=given.text("kube_version") or project.kube_version,
        api_versions=given.words("api_versions") or project.api_versions,
        release_name=given.text("release_name") or "release",
        repositories=[*project.local_repositories(), *map(_checkout, given.words("repo"))],
        destination=given.text("destination") or project.destination,
        cluster_secrets=given.paths("cluster_secrets") or project.resolved(project.cluster_secrets),
        exclusions=Exclusions(project.exclude, project.folder),
        output=output,
        explain=given.switch("explain"),
        fold=not given.switch("no_fold"),
        color=given.choice("color", list(Colour)),
        fail_on=_effects(given.words("fail_on")) or project.fail_on,
        allow_unknown=bool(given.stated_switch("allow_unknown", project.allow_unknown)),
        limits=project.limits,
        enable=given.words("enable"),
        apply=given.choice("apply", list(Apply)),
        mode=given.choice("mode", list(WebhookMode)),
        argocd_live=given.switch("argocd_live"),
    )


class _Given(NamedTuple):
    """An option, or else its variable."""

    options: Options

    def _variable(self, name: str) -> str:
        return os.environ.get(f"CAPI_DIFF_{name.upper()}", "") if name in self.options else ""

    def text(self, name: str) -> str:
        return self.options.get(name) or self._variable(name)

    def switch(self, name: str) -> bool:
        return bool(self.stated_switch(name, None))

    def stated_switch(self, name: str, default: bool | None) -> bool | None:
        if self.options.get(name) is not None:
            return bool(self.options[name])
        value = self._variable(name).lower()
        if value and value not in _YES + _NO:
            raise UsageError(f"CAPI_DIFF_{name.upper()} must be true or false")
        return value in _YES if value else default

    def words(self, name: str) -> list[str]:
        """For a repeatable option whose values may also be joined by commas."""
        joined = ",".join(self.options.get(name) or [self._variable(name)])
        return [word.strip() for word in joined.split(",") if word.strip()]

    def paths(self, name: str) -> list[str]:
        return list(self.options.get(name) or filter(None, self._variable(name).split(os.pathsep)))

    def choice(self, name: str, allowed: list[_Choice]) -> _Choice:
        """The first of `allowed` is the default."""
        return _one_of(name, self.text(name) or allowed[0], allowed)


def _one_of(option: str, value: str, allowed: list[_Choice]) -> _Choice:
    for choice in allowed:
        if choice == value:
            return choice
    raise UsageError(f"--{option} cannot be {value!r}; use one of {', '.join(allowed)}")


def _effects(words: list[str]) -> list[str]:
    return GATE_WORDS if "any" in words else [_one_of("fail-on", word, GATE_WORDS) for word in words]


def _size(text: str) -> int:
    size = re.fullmatch(r"([0-9]{1,12}) ?([KMG]?)(?:i?B|i)?", text)
    if not size:
        raise UsageError("--max-input takes a size such as 512Mi or 2Gi")
    return int(size[1]) << 10 * " KMG".index(size[2] or " ")


def _checkout(entry: str) -> LocalRepository:
    url, _, folder = entry.rpartition("=")
    if not url or not os.path.isdir(folder):
        raise UsageError("--repo takes URL=FOLDER, where the folder is a checkout of that repository")
    return LocalRepository(url, folder, is_trusted=True)
