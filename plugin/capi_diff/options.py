"""The options that commands share, in groups. A command names a group by the type that the group gives."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, NewType

import typer

from capi_normalizers import UsageError

from .cluster.scope import Scope, Target
from .config import settings
from .config.settings import Extras, Rendering, View

Text = str | None
Texts = list[str] | None


def option(*names: str, metavar: str | None = None, about: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=about, show_default=False)


Paths = Annotated[
    Texts,
    typer.Argument(
        metavar="[PATH]...",
        help="Files, folders, kustomizations, charts or -. Default: the project file's, or standard input.",
        show_default=False,
    ),
]
Live = Annotated[Texts, option("--live", metavar="PATH", about="Live objects, in place of the cluster. Repeatable.")]
Rules = Annotated[Texts, option("--rules", metavar="PATH", about="A rule pack, or a folder of them. Repeatable.")]
Crds = Annotated[Texts, option("--crds", metavar="PATH", about="CRDs that override the bundled facts. Repeatable.")]
Namespace = Annotated[Text, option("--namespace", "-n", about="The namespace of objects that state none.")]
Context = Annotated[Text, option("--context", about="The kubeconfig context.")]
Kubeconfig = Annotated[Text, option("--kubeconfig", metavar="PATH", about="The kubeconfig file.")]
Timeout = Annotated[
    float, typer.Option("--timeout", min=0.001, max=86400, help="Seconds to wait for each request or renderer.")
]
MaxInput = Annotated[Text, option("--max-input", metavar="SIZE", about="The most input to read. Default: 512Mi.")]
Color = Annotated[Text, option("--color", metavar="WHEN", about="auto, always or never.")]
TextOrJson = Annotated[str, typer.Option("--output", "-o", metavar="FORMAT", help="text or json.")]
Offline = NewType("Offline", Target)


def _view(
    output: Annotated[
        Text, option("--output", "-o", metavar="FORMAT", about="text, unified, json, patch or markdown.")
    ] = None,
    explain: Annotated[bool, option("--explain", about="List each explained difference, with its rule.")] = False,
    fail_on: Annotated[
        Texts, option("--fail-on", metavar="EFFECTS", about="Exit 1 only for these, such as rollout,delete; or any.")
    ] = None,
    no_fold: Annotated[
        bool, option("--no-fold", about="List a change that many clusters share for each of them.")
    ] = False,
    color: Color = None,
) -> View:
    return settings.view(output, explain, color, no_fold, fail_on)


def _scope(
    prune: Annotated[bool, option("--prune", about="Also find what an applier owns and Git no longer holds.")] = False,
    selector: Annotated[
        Text, option("--selector", "-l", about="The labels of the objects that --prune looks at.")
    ] = None,
    namespace: Namespace = None,
) -> Scope:
    if prune != (selector is not None):
        raise UsageError("--prune and --selector go together, as in: --prune -l kustomize.toolkit.fluxcd.io/name=fleet")
    return Scope(prune_selector=selector, only_namespace=namespace)


def _rendering(
    follow: Annotated[
        bool | None,
        option("--follow/--no-follow", about="Read what the Argo CD and Flux objects in the paths deliver."),
    ] = None,
    allow_remote: Annotated[bool, option("--allow-remote", about="Fetch remote charts and bases.")] = False,
    values: Annotated[Texts, option("--values", metavar="FILE", about="Values for a chart. Repeatable.")] = None,
    release_name: Annotated[
        Text, option("--release-name", metavar="NAME", about="The release name for a chart.")
    ] = None,
    repo: Annotated[
        Texts, option("--repo", metavar="URL=FOLDER", about="The local checkout of another repository. Repeatable.")
    ] = None,
    destination: Annotated[
        Text, option("--destination", metavar="NAME", about="The Argo CD destination that is the management cluster.")
    ] = None,
) -> Rendering:
    return settings.rendering(follow, allow_remote, values, release_name, repo, destination)


def _extras(rules: Rules = None, crds: Crds = None, max_input: MaxInput = None) -> Extras:
    return Extras(rules, crds, max_input)


def _target(
    context: Context = None, kubeconfig: Kubeconfig = None, namespace: Namespace = None, timeout: Timeout = 60
) -> Target:
    return Target(context, kubeconfig, namespace, timeout)


def _offline(namespace: Namespace = None, timeout: Timeout = 60) -> Offline:
    return Offline(Target(namespace=namespace, timeout=timeout))


_GROUPS: dict[object, Callable[..., object]] = {
    group.__annotations__["return"]: group for group in (_view, _scope, _rendering, _extras, _target, _offline)
}


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the options of each group that a command takes, and give the command what the group makes of them."""
    own = inspect.signature(command).parameters
    groups = {name: _GROUPS[one.annotation] for name, one in own.items() if one.annotation in tuple(_GROUPS)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    shown = {name: one for name, one in own.items() if name not in groups}
    shown |= {name: one for parameters in members.values() for name, one in parameters.items()}

    @functools.wraps(command)
    def grouped(**given: Any) -> None:
        made = {name: group(**{key: given[key] for key in members[name]}) for name, group in groups.items()}
        command(**{name: given[name] for name in own if name not in groups}, **made)

    parameters = [one.replace(kind=inspect.Parameter.KEYWORD_ONLY) for one in shown.values()]
    grouped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    grouped.__annotations__ = {one.name: one.annotation for one in parameters}
    return grouped
