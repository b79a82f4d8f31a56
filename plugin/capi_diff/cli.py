"""The command line: options and help. The work is in `commands`, each of which is imported when it is chosen."""

from typing import Annotated, NoReturn

import typer

from capi_normalizers import UsageError

from . import __version__
from .cluster.scope import Scope, Target
from .commands import session
from .config import settings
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

Text = str | None
Texts = list[str] | None
Paths = Annotated[
    Texts, typer.Argument(metavar="[PATH]...", help="Manifests: files, folders or -. Default: standard input.")
]
Live = Annotated[
    Texts, typer.Option("--live", metavar="PATH", help="Live objects, in place of the cluster. Repeatable.")
]
Rules = Annotated[Texts, typer.Option("--rules", metavar="PATH", help="A rule pack, or a folder of them. Repeatable.")]
Crds = Annotated[
    Texts, typer.Option("--crds", metavar="PATH", help="CRDs that override the bundled facts. Repeatable.")
]
Namespace = Annotated[Text, typer.Option("--namespace", "-n", help="The namespace of objects that state none.")]
Context = Annotated[Text, typer.Option("--context", help="The kubeconfig context.")]
Kubeconfig = Annotated[Text, typer.Option("--kubeconfig", metavar="PATH", help="The kubeconfig file.")]
Timeout = Annotated[float, typer.Option("--timeout", min=0.001, max=86400, help="Seconds to wait for each request.")]
MaxInput = Annotated[Text, typer.Option("--max-input", metavar="SIZE", help="The most input to read. Default: 512Mi.")]
Color = Annotated[Text, typer.Option("--color", metavar="WHEN", help="auto, always or never.")]
TextOrJson = Annotated[str, typer.Option("--output", "-o", metavar="FORMAT", help="text or json.")]
Prune = Annotated[bool, typer.Option("--prune", help="Also find what an applier owns and Git no longer holds.")]
Selector = Annotated[Text, typer.Option("--selector", "-l", help="The labels of the objects that --prune looks at.")]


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


def _scope(prune: bool, selector: Text, namespace: Text) -> Scope:
    if prune != (selector is not None):
        raise UsageError("--prune and --selector go together, as in: --prune -l kustomize.toolkit.fluxcd.io/name=fleet")
    return Scope(prune_selector=selector, only_namespace=namespace)


@app.command()
def diff(
    paths: Paths = None,
    live: Live = None,
    output: Annotated[
        Text, typer.Option("--output", "-o", metavar="FORMAT", help="text, unified, json, patch or markdown.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="List each explained difference, with its rule.")] = False,
    fail_on: Annotated[
        Texts,
        typer.Option("--fail-on", metavar="EFFECTS", help="Exit 1 only for these, such as rollout,delete,unknown."),
    ] = None,
    no_fold: Annotated[
        bool, typer.Option("--no-fold", help="List a change that many clusters share for each of them.")
    ] = False,
    prune: Prune = False,
    selector: Selector = None,
    rules: Rules = None,
    crds: Crds = None,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
    timeout: Timeout = 60,
    max_input: MaxInput = None,
    color: Color = None,
) -> None:
    """Compare manifests with the cluster, or with --live files, and print the real drift."""
    from .commands.diff import run

    view, scope = settings.view(output, explain, color, no_fold, fail_on), _scope(prune, selector, namespace)
    target = Target(context, kubeconfig, namespace, timeout)
    _finish(run(session.Request(paths or [], live or [], session.setup(rules, crds, max_input), target, scope), view))


@app.command()
def normalize(
    paths: Paths = None,
    live: Annotated[
        Texts, typer.Option("--live", metavar="PATH", help="Take spelling and order from these objects.")
    ] = None,
    cluster: Annotated[bool, typer.Option("--cluster", help="Take spelling and order from the cluster.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Make the edits in the files themselves.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if a file would change.")] = False,
    enable: Annotated[
        Texts, typer.Option("--enable", metavar="RULE", help="Switch on an opt-in rewrite. Repeatable.")
    ] = None,
    skip_other_files: Annotated[
        bool,
        typer.Option(
            "--skip-other-files", help="With --write or --check, pass over files that are not plain manifests."
        ),
    ] = False,
    allow_empty: Annotated[
        bool, typer.Option("--allow-empty", help="Take input with no object, as Helm 3 gives a post-renderer.")
    ] = False,
    rules: Rules = None,
    crds: Crds = None,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
    timeout: Timeout = 60,
    max_input: MaxInput = None,
) -> None:
    """Print manifests of the same meaning, spelled as the cluster will store them."""
    from .commands.normalize import Mode, Options, run

    if (live and cluster) or (write and check):
        raise UsageError("choose one of " + ("--write and --check" if write and check else "--live and --cluster"))
    if skip_other_files and not (write or check):
        raise UsageError("--skip-other-files needs --write or --check, since printed output must be whole")
    target = Target(context, kubeconfig, namespace, timeout)
    request = session.Request(paths or [], live or [], session.setup(rules, crds, max_input), target)
    mode = Mode.WRITE if write else Mode.CHECK if check else Mode.PRINT
    _finish(run(request, Options(mode, not cluster, settings.words("ENABLE", enable), skip_other_files, allow_empty)))


@app.command("ignore-rules")
def ignore_rules(
    host: Annotated[str, typer.Option("--for", metavar="HOST", help="argocd or flux.")],
    paths: Paths = None,
    live: Live = None,
    rules: Rules = None,
    crds: Crds = None,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
    timeout: Timeout = 60,
    max_input: MaxInput = None,
) -> None:
    """Print the narrowest Argo CD or Flux configuration that silences what is explained."""
    from .commands.ignore_rules import HostName, run

    name, target = settings.choice("for", host, HostName), Target(context, kubeconfig, namespace, timeout)
    _finish(run(session.Request(paths or [], live or [], session.setup(rules, crds, max_input), target), name))


@app.command()
def check(
    paths: Paths = None,
    live: Live = None,
    output: TextOrJson = "text",
    rules: Rules = None,
    crds: Crds = None,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
    timeout: Timeout = 60,
    max_input: MaxInput = None,
    color: Color = None,
) -> None:
    """Find drift that no sync will cure."""
    from .commands.check import run

    formats = _text_or_json(output), settings.choice("color", color, Colour)
    target = Target(context, kubeconfig, namespace, timeout)
    _finish(run(session.Request(paths or [], live or [], session.setup(rules, crds, max_input), target), *formats))


@app.command()
def snapshot(
    paths: Paths = None,
    prune: Prune = False,
    selector: Selector = None,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
    timeout: Timeout = 60,
    max_input: MaxInput = None,
) -> None:
    """Print what diff would read from the cluster, without secrets, for later use as --live."""
    from .commands.snapshot import run

    target, scope = Target(context, kubeconfig, namespace, timeout), _scope(prune, selector, namespace)
    _finish(run(session.Request(paths or [], [], session.setup(max_input=max_input), target, scope)))


@app.command()
def webhook(
    cert: Annotated[str, typer.Option("--cert", metavar="FILE", help="The serving certificate, in PEM.")],
    key: Annotated[str, typer.Option("--key", metavar="FILE", help="Its private key.")],
    host: Annotated[str, typer.Option("--host", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option("--port", min=0, max=65535, help="The port to listen on.")] = 9443,
    mode: Annotated[
        Text, typer.Option("--mode", metavar="MODE", help="dry-run (the default), observe or apply.")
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
    server.run(server.Listener(host, port, cert, key), chosen, session.setup(rules, crds), Target(context, kubeconfig))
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

    _finish(listing(session.setup(rules), _text_or_json(output)))


@rules_app.command("show")
def show_rule(
    rule: Annotated[str, typer.Argument(metavar="ID")], rules: Rules = None, output: TextOrJson = "text"
) -> None:
    """Print one rule in full."""
    from .commands.rules import show

    _finish(show(session.setup(rules), rule, _text_or_json(output)))


@rules_app.command("test")
def test_rules(
    packs: Annotated[Texts, typer.Argument(metavar="[PACK]...", help="Default: the built-in packs.")] = None,
    rules: Rules = None,
    crds: Crds = None,
) -> None:
    """Run each rule's cases: the noise that it explains, and the nearest real change."""
    from .commands.rules import test

    _finish(test(session.setup([*(packs or []), *(rules or [])], crds)))
