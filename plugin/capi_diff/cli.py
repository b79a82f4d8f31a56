"""The command line: options and help. The work is in `commands`, each of which is imported when it is chosen."""

from typing import Annotated, NoReturn

import typer

from capi_normalizers import UsageError

from . import __version__
from .cluster.scope import Scope, Target
from .commands import session
from .config import project_file, settings
from .config.settings import Extras, Rendering, View
from .options import (
    Color,
    Context,
    Crds,
    Kubeconfig,
    Live,
    MaxInput,
    Offline,
    Paths,
    Rules,
    Text,
    TextOrJson,
    Texts,
    option,
    with_groups,
)
from .system.console import Colour, Outcome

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


def execute(arguments: list[str]) -> Outcome:
    try:
        typer.main.get_command(app).main(arguments, prog_name="capi-diff")
    except _Done as done:
        return done.outcome
    except SystemExit as end:
        if end.code == 130:
            raise KeyboardInterrupt from None
        return Outcome(status=2 if end.code or not arguments else 0)
    return Outcome()


def _version(asked: bool) -> None:
    if asked:
        _finish(Outcome(f"capi-diff {__version__}\n"))


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    pass


def _setup(extras: Extras) -> session.Setup:
    return session.setup(extras, project_file.find())


@app.command()
@with_groups
def diff(
    paths: Paths = None,
    live: Live = None,
    *,
    view: View,
    scope: Scope,
    rendering: Rendering,
    extras: Extras,
    target: Target,
) -> None:
    """Compare manifests with the cluster, or with --live files, and print the real drift."""
    from .commands.diff import run

    _finish(run(session.Request(paths or [], live or [], _setup(extras), target, rendering, scope), view))


@app.command()
@with_groups
def plan(
    paths: Paths = None,
    base: Annotated[Texts, option("--base", metavar="PATH", about="The earlier manifests. Repeatable.")] = None,
    base_ref: Annotated[
        Text,
        option(
            "--base-ref", metavar="REV", about="The same paths at the merge base with REV. Default: the default branch."
        ),
    ] = None,
    *,
    view: View,
    rendering: Rendering,
    extras: Extras,
    target: Offline,
) -> None:
    """Compare two revisions of Git, and say which machines the change replaces and what will be refused."""
    from .commands.plan import Options, run

    _finish(run(Options(paths or [], base or [], base_ref, extras, rendering, target), view))


@app.command()
@with_groups
def render(paths: Paths = None, max_input: MaxInput = None, *, rendering: Rendering, target: Offline) -> None:
    """Print the manifests that the other commands would read."""
    from .commands.render import run

    _finish(run(session.Request(paths or [], [], _setup(Extras(max_input=max_input)), target, rendering)))


@app.command()
@with_groups
def normalize(
    paths: Paths = None,
    live: Annotated[
        Texts, option("--live", metavar="PATH", about="Take spelling and order from these objects.")
    ] = None,
    cluster: Annotated[bool, option("--cluster", about="Take spelling and order from the cluster.")] = False,
    write: Annotated[bool, option("--write", about="Make the edits in the files themselves.")] = False,
    check: Annotated[bool, option("--check", about="Exit 1 if a file would change.")] = False,
    enable: Annotated[
        Texts, option("--enable", metavar="RULE", about="Switch on an opt-in rewrite. Repeatable.")
    ] = None,
    skip_other_files: Annotated[
        bool,
        option("--skip-other-files", about="With --write or --check, pass over any file that is no plain manifest."),
    ] = False,
    allow_empty: Annotated[
        bool, option("--allow-empty", about="Take input with no object, as Helm 3 gives a post-renderer.")
    ] = False,
    *,
    extras: Extras,
    target: Target,
) -> None:
    """Print manifests of the same meaning, spelled as the cluster will store them."""
    from .commands.normalize import Mode, Options, run

    if (live and cluster) or (write and check):
        raise UsageError("choose one of " + ("--write and --check" if write and check else "--live and --cluster"))
    if skip_other_files and not (write or check):
        raise UsageError("--skip-other-files needs --write or --check, since printed output must be whole")
    request = session.Request(paths or [], live or [], _setup(extras), target)
    mode = Mode.WRITE if write else Mode.CHECK if check else Mode.PRINT
    _finish(run(request, Options(mode, not cluster, settings.words("ENABLE", enable), skip_other_files, allow_empty)))


@app.command("ignore-rules")
@with_groups
def ignore_rules(
    host: Annotated[str, option("--for", metavar="HOST", about="argocd or flux.")],
    paths: Paths = None,
    live: Live = None,
    *,
    rendering: Rendering,
    extras: Extras,
    target: Target,
) -> None:
    """Print the narrowest Argo CD or Flux configuration that silences what is explained."""
    from .commands.ignore_rules import HostName, run

    name = settings.choice("for", host, HostName)
    _finish(run(session.Request(paths or [], live or [], _setup(extras), target, rendering), name))


@app.command()
@with_groups
def check(
    paths: Paths = None,
    live: Live = None,
    output: TextOrJson = "text",
    color: Color = None,
    *,
    rendering: Rendering,
    extras: Extras,
    target: Target,
) -> None:
    """Find drift that no sync will cure."""
    from .commands.check import run

    formats = _text_or_json(output), settings.choice("color", color, Colour)
    _finish(run(session.Request(paths or [], live or [], _setup(extras), target, rendering), *formats))


@app.command()
@with_groups
def snapshot(
    paths: Paths = None, max_input: MaxInput = None, *, scope: Scope, rendering: Rendering, target: Target
) -> None:
    """Print what diff would read from the cluster, without secrets, for later use as --live."""
    from .commands.snapshot import run

    _finish(run(session.Request(paths or [], [], _setup(Extras(max_input=max_input)), target, rendering, scope)))


@app.command()
def webhook(
    cert: Annotated[str, typer.Option("--cert", metavar="FILE", help="The serving certificate, in PEM.")],
    key: Annotated[str, typer.Option("--key", metavar="FILE", help="Its private key.")],
    host: Annotated[str, typer.Option("--host", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option("--port", min=0, max=65535, help="The port to listen on.")] = 9443,
    mode: Annotated[
        Text, typer.Option("--mode", metavar="MODE", help="apply (the default), observe or dry-run.")
    ] = None,
    rules: Rules = None,
    crds: Crds = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
) -> None:
    """Serve the admission webhook through which Argo CD, Flux and kubectl see only real drift."""
    try:
        from .hosts.admission import server
    except ModuleNotFoundError as error:
        advice = "install capi-diff with its extra, as in: pip install '.[webhook]'"
        raise UsageError(f"the webhook needs {error.name}; {advice}") from None

    chosen = settings.choice("mode", mode, settings.WebhookMode)
    server.run(
        server.Listener(host, port, cert, key), chosen, session.setup(Extras(rules, crds)), Target(context, kubeconfig)
    )
    _finish(Outcome())


@argocd_app.command()
def generate() -> None:
    """Render the source in the working directory, then normalize it. This is what plugin.yaml runs."""
    from .hosts import argocd_plugin

    _finish(argocd_plugin.generate())


def _text_or_json(output: str) -> settings.TextOrJson:
    return settings.choice("output", output, settings.TextOrJson)


@rules_app.command("list")
def list_rules(rules: Rules = None, output: TextOrJson = "text") -> None:
    """List the rules in force."""
    from .commands.rules import listing

    _finish(listing(_setup(Extras(rules)), _text_or_json(output)))


@rules_app.command("show")
def show_rule(
    rule: Annotated[str, typer.Argument(metavar="ID")], rules: Rules = None, output: TextOrJson = "text"
) -> None:
    """Print one rule in full."""
    from .commands.rules import show

    _finish(show(_setup(Extras(rules)), rule, _text_or_json(output)))


@rules_app.command("suggest")
@with_groups
def suggest_rules(
    paths: Paths = None, live: Live = None, *, rendering: Rendering, extras: Extras, target: Target
) -> None:
    """Draft a pack from manifests whose live objects you know to be settled."""
    from .commands.suggest import run

    _finish(run(session.Request(paths or [], live or [], _setup(extras), target, rendering)))


@rules_app.command("test")
def test_rules(
    packs: Annotated[Texts, typer.Argument(metavar="[PACK]...", help="Default: the built-in packs.")] = None,
    rules: Rules = None,
    crds: Crds = None,
) -> None:
    """Run each rule's cases: the noise that it explains, and the nearest real change."""
    from .commands.rules import test

    _finish(test(_setup(Extras([*(packs or []), *(rules or [])], crds))))
