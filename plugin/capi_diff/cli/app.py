"""The command line: each command with its options. typer hands their values over in `ctx.params`."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Annotated, NoReturn

import typer

from capi_normalizers import UsageError

from .. import __version__, pipeline, project_file, settings
from ..diagnostics import Diagnostics
from ..pipeline import Run
from ..system.console import FAILURE, Outcome
from . import commands
from . import options as o

_HELP = """A Kubernetes diff that knows what Cluster API's controllers write, and prints only real drift.

As an external diff it takes two paths and no command: KUBECTL_EXTERNAL_DIFF=capi-diff kubectl diff -f FILE

Exit status: 0 for no drift, 1 for drift, 2 for any failure.
"""
app = typer.Typer(help=_HELP, no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]})
rules_app = typer.Typer(help="The rules in force, and a test runner for your own.", no_args_is_help=True)
argocd_app = typer.Typer(help="The Argo CD plugin.", no_args_is_help=True)
app.add_typer(rules_app, name="rules")
app.add_typer(argocd_app, name="argocd")


class _Done(Exception):
    """Carries an outcome past typer, which would turn a closed pipe into exit status 1."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def _finish(outcome: Outcome) -> NoReturn:
    raise _Done(outcome)


_commands = functools.cache(typer.main.get_command)


def execute(arguments: list[str], diagnostics: Diagnostics) -> Outcome:
    try:
        _commands(app).main(arguments, prog_name="capi-diff", obj=diagnostics)
    except _Done as done:
        return done.outcome
    except SystemExit as end:
        if end.code == 130:
            raise KeyboardInterrupt from None
        return Outcome(status=FAILURE if end.code or not arguments else 0)
    return Outcome()


def _run(ctx: typer.Context) -> Run:
    return Run(settings.resolve(ctx.params, project_file.find()), ctx.obj)


def _version(asked: bool) -> None:
    if asked:
        _finish(Outcome(f"capi-diff {__version__}\n"))


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def diff(
    ctx: typer.Context,
    paths: o.Paths = None, live: o.Live = None,
    output: o.Output = None, explain: o.Explain = None, fail_on: o.FailOn = None, no_fold: o.NoFold = None,
    allow_unknown: o.AllowUnknown = None, color: o.Color = None,
    prune: o.Prune = None, selector: o.Selector = None,
    follow: o.Follow = None, allow_remote: o.AllowRemote = None, values: o.Values = None,
    release_name: o.ReleaseName = None, kube_version: o.KubeVersion = None, api_versions: o.ApiVersions = None,
    repo: o.Repo = None, destination: o.Destination = None, cluster_secrets: o.ClusterSecrets = None,
    rules: o.Rules = None, crds: o.Crds = None, max_input: o.MaxInput = None,
    context: o.Context = None, kubeconfig: o.Kubeconfig = None, namespace: o.Namespace = None, timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Compare manifests with the cluster, or with --live files, and print the real drift."""
    _finish(commands.diff(_run(ctx)))


@app.command()
def plan(
    ctx: typer.Context,
    paths: o.Paths = None, base: o.Base = None, base_ref: o.BaseRef = None,
    output: o.Output = None, explain: o.Explain = None, fail_on: o.FailOn = None, no_fold: o.NoFold = None,
    allow_unknown: o.AllowUnknown = None, color: o.Color = None,
    follow: o.Follow = None, allow_remote: o.AllowRemote = None, values: o.Values = None,
    release_name: o.ReleaseName = None, kube_version: o.KubeVersion = None, api_versions: o.ApiVersions = None,
    repo: o.Repo = None, destination: o.Destination = None, cluster_secrets: o.ClusterSecrets = None,
    rules: o.Rules = None, crds: o.Crds = None, max_input: o.MaxInput = None, namespace: o.Namespace = None,
    timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Compare two revisions of Git, and say which machines the change replaces and what will be refused."""
    with pipeline.watched(timeout, ctx.obj):
        _finish(pipeline.against_base(ctx.params, ctx.obj).reported())


@app.command()
def init(ctx: typer.Context, max_input: o.MaxInput = None, timeout: o.Timeout = 60) -> None:
    """Write a first project file, with a comment on each thing that this repository needs."""
    from .init import execute

    _finish(execute(Run(settings.resolve(ctx.params), ctx.obj)))


@app.command()
def render(
    ctx: typer.Context,
    paths: o.Paths = None, topology: o.Topology = False, max_input: o.MaxInput = None,
    follow: o.Follow = None, allow_remote: o.AllowRemote = None, values: o.Values = None,
    release_name: o.ReleaseName = None, kube_version: o.KubeVersion = None, api_versions: o.ApiVersions = None,
    repo: o.Repo = None, destination: o.Destination = None, cluster_secrets: o.ClusterSecrets = None,
    namespace: o.Namespace = None, timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Print the manifests that the other commands would read."""
    with pipeline.watched(timeout, ctx.obj):
        _finish((commands.render_topologies if topology else commands.render)(_run(ctx)))


@app.command()
def normalize(
    ctx: typer.Context,
    paths: o.Paths = None, live: o.Spelling = None,
    cluster: o.Cluster = False, write: o.Write = False, check: o.Check = False,
    enable: o.Enable = None, skip_other_files: o.SkipOtherFiles = False, allow_empty: o.AllowEmpty = False,
    rules: o.Rules = None, crds: o.Crds = None, max_input: o.MaxInput = None,
    context: o.Context = None, kubeconfig: o.Kubeconfig = None, namespace: o.Namespace = None, timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Print manifests of the same meaning, spelled as the cluster will store them."""
    from .normalize import Flags, execute

    _finish(execute(_run(ctx), Flags(cluster, write, check, skip_other_files, allow_empty, bool(paths))))


@app.command()
def migrate(
    ctx: typer.Context,
    paths: o.Paths = None, write: o.Write = False, check: o.Check = False, allow: o.Allow = None,
    allow_remote: o.AllowRemote = None,
    rules: o.Rules = None, crds: o.Crds = None, max_input: o.MaxInput = None, namespace: o.Namespace = None,
    timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Move manifests from Cluster API's v1beta1 to v1beta2, and prove that no machine is replaced."""
    from .migrate import Flags, execute

    _finish(execute(_run(ctx), Flags(write, check, allow or (), bool(paths))))


@app.command("ignore-rules")
def ignore_rules(
    ctx: typer.Context,
    tool: Annotated[commands.GitOpsTool, typer.Option("--for", help="Whose configuration to print.")],
    paths: o.Paths = None, live: o.Live = None,
    follow: o.Follow = None, allow_remote: o.AllowRemote = None, values: o.Values = None,
    release_name: o.ReleaseName = None, kube_version: o.KubeVersion = None, api_versions: o.ApiVersions = None,
    repo: o.Repo = None, destination: o.Destination = None, cluster_secrets: o.ClusterSecrets = None,
    rules: o.Rules = None, crds: o.Crds = None, max_input: o.MaxInput = None,
    context: o.Context = None, kubeconfig: o.Kubeconfig = None, namespace: o.Namespace = None, timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Print the narrowest Argo CD or Flux configuration that silences what is explained."""
    _finish(commands.ignore_rules(_run(ctx), tool))


@app.command()
def check(
    ctx: typer.Context,
    paths: o.Paths = None, live: o.Live = None,
    text_or_json: o.TextOrJson = "text", color: o.Color = None,
    follow: o.Follow = None, allow_remote: o.AllowRemote = None, values: o.Values = None,
    release_name: o.ReleaseName = None, kube_version: o.KubeVersion = None, api_versions: o.ApiVersions = None,
    repo: o.Repo = None, destination: o.Destination = None, cluster_secrets: o.ClusterSecrets = None,
    rules: o.Rules = None, crds: o.Crds = None, max_input: o.MaxInput = None,
    context: o.Context = None, kubeconfig: o.Kubeconfig = None, namespace: o.Namespace = None, timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Find drift that no sync will cure."""
    from .check import execute

    _finish(execute(_run(ctx)))


@app.command()
def snapshot(
    ctx: typer.Context,
    paths: o.Paths = None, max_input: o.MaxInput = None,
    prune: o.Prune = None, selector: o.Selector = None,
    follow: o.Follow = None, allow_remote: o.AllowRemote = None, values: o.Values = None,
    release_name: o.ReleaseName = None, kube_version: o.KubeVersion = None, api_versions: o.ApiVersions = None,
    repo: o.Repo = None, destination: o.Destination = None, cluster_secrets: o.ClusterSecrets = None,
    context: o.Context = None, kubeconfig: o.Kubeconfig = None, namespace: o.Namespace = None, timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Print what diff would read from the cluster, without secrets, for later use as --live."""
    _finish(commands.snapshot(_run(ctx)))


@app.command()
def comment(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A report in Markdown.")],
    request: Annotated[int, typer.Option(metavar="NUMBER", help="The pull request or merge request.")],
    name: Annotated[str, typer.Option(help="Each name has a comment of its own.")] = "",
) -> None:
    """From a job on GitHub or GitLab, post a report as a comment, or update the one that an earlier run posted."""
    from .comment import execute

    _finish(execute(file, request, name))


@app.command()
def monitor(
    ctx: typer.Context,
    paths: o.WatchedPaths = None, interval: o.Interval = "5m", host: o.Address = "127.0.0.1", port: o.Port = 9464,
    directory: o.Directory = None, live: o.Live = None, explain: o.Explain = None,
    prune: o.Prune = None, selector: o.Selector = None,
    follow: o.Follow = None, allow_remote: o.AllowRemote = None, values: o.Values = None,
    release_name: o.ReleaseName = None, kube_version: o.KubeVersion = None, api_versions: o.ApiVersions = None,
    repo: o.Repo = None, destination: o.Destination = None, cluster_secrets: o.ClusterSecrets = None,
    rules: o.Rules = None, crds: o.Crds = None, max_input: o.MaxInput = None,
    context: o.Context = None, kubeconfig: o.Kubeconfig = None, namespace: o.Namespace = None, timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Repeat diff, and serve its drift as Prometheus metrics, and its latest report."""
    with _needing_the_extra("the monitor"):
        from .monitor import execute
    _finish(execute(ctx.params))


@contextlib.contextmanager
def _needing_the_extra(server: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = "install capi-diff with its extra, as in: pip install '.[webhook]'"
        raise UsageError(f"{server} needs {error.name}; {advice}") from None


@app.command("webhook")
def serve_webhook(
    ctx: typer.Context, cert: o.Cert, key: o.Key,
    host: o.Address = "127.0.0.1", port: o.Port = 9443, mode: o.Mode = None,
    rules: o.Rules = None, crds: o.Crds = None,
    context: o.Context = None, kubeconfig: o.Kubeconfig = None,
) -> None:  # fmt: skip
    """Serve the admission webhook through which Argo CD, Flux and kubectl see only real drift."""
    with _needing_the_extra("the webhook"):
        from ..servers import webhook
    webhook.serve(webhook.Listener(host, port, cert, key), Run(settings.resolve(ctx.params), ctx.obj))
    _finish(Outcome())


@argocd_app.command()
def generate(ctx: typer.Context) -> None:
    """Render the source in the working directory, then normalize it. This is what plugin.yaml runs."""
    from . import argocd_plugin

    _finish(argocd_plugin.generate(ctx.obj))


@rules_app.command("list")
def list_rules(ctx: typer.Context, rules: o.Rules = None, text_or_json: o.TextOrJson = "text") -> None:
    """List the rules in force."""
    from .rules import listing

    _finish(listing(_run(ctx)))


@rules_app.command("show")
def show_rule(
    ctx: typer.Context,
    rule: Annotated[str, typer.Argument(metavar="ID")],
    rules: o.Rules = None,
    text_or_json: o.TextOrJson = "text",
) -> None:
    """Print one rule in full."""
    from .rules import show

    _finish(show(_run(ctx), rule))


@rules_app.command("suggest")
def suggest_rules(
    ctx: typer.Context,
    paths: o.Paths = None, live: o.Live = None,
    follow: o.Follow = None, allow_remote: o.AllowRemote = None, values: o.Values = None,
    release_name: o.ReleaseName = None, kube_version: o.KubeVersion = None, api_versions: o.ApiVersions = None,
    repo: o.Repo = None, destination: o.Destination = None, cluster_secrets: o.ClusterSecrets = None,
    rules: o.Rules = None, crds: o.Crds = None, max_input: o.MaxInput = None,
    context: o.Context = None, kubeconfig: o.Kubeconfig = None, namespace: o.Namespace = None, timeout: o.Timeout = 60,
) -> None:  # fmt: skip
    """Draft a pack from manifests whose live objects you know to be settled."""
    from .rules import suggest

    _finish(suggest(_run(ctx)))


@rules_app.command("test")
def test_rules(
    ctx: typer.Context,
    packs: Annotated[list[str] | None, typer.Argument(metavar="[PACK]...", help="Default: the built-in packs.")] = None,
    rules: o.Rules = None,
    crds: o.Crds = None,
) -> None:
    """Run each rule's cases: the noise that it explains, and the nearest real change."""
    from .rules import test

    given = {"rules": [*(packs or []), *(rules or [])], "crds": crds}
    _finish(test(Run(settings.resolve(given, project_file.find()), ctx.obj)))
