"""The options, as typer shows them. A parameter's name is the one by which `settings.resolve` knows the option."""

from typing import Annotated, Any

import typer

_Text = str | None
_Texts = list[str] | None
_Switch = bool | None
_PANELS = {
    "What to compare with": "live base base-ref context kubeconfig prune selector",
    "The report and the gate": "output explain fail-on allow-unknown no-fold color",
    "Argo CD and Flux": "follow repo destination cluster-secrets",
    "Charts": "values release-name kube-version api-versions allow-remote",
    "Rules and schemas": "rules crds",
}
"""The headings under which `--help` lists the options."""


def _option(names: str, about: str, metavar: str | None = None) -> Any:
    first = names.split()[0].partition("/")[0].removeprefix("--")
    panel = next((title for title, members in _PANELS.items() if first in members.split()), None)
    return typer.Option(*names.split(), metavar=metavar, help=about, show_default=False, rich_help_panel=panel)


_ABOUT_PATHS = "Files, folders, kustomizations, charts or -. Default: the project file's, or standard input."
Paths = Annotated[_Texts, typer.Argument(metavar="[PATH]...", help=_ABOUT_PATHS, show_default=False)]
_ABOUT_WATCHED = "Files, folders, kustomizations or charts. Default: the project file's."
WatchedPaths = Annotated[_Texts, typer.Argument(metavar="[PATH]...", help=_ABOUT_WATCHED, show_default=False)]
Live = Annotated[_Texts, _option("--live", "Live objects, in place of the cluster. Repeatable.", "PATH")]
Base = Annotated[_Texts, _option("--base", "The earlier manifests. Repeatable.", "PATH")]
BaseRef = Annotated[
    _Text, _option("--base-ref", "The same paths at the merge base with REV. Default: the default branch.", "REV")
]

Output = Annotated[_Text, _option("--output -o", "text, unified, json, patch or markdown.", "FORMAT")]
TextOrJson = Annotated[str, typer.Option("--output", "-o", metavar="FORMAT", help="text or json.")]
Explain = Annotated[_Switch, _option("--explain", "List each explained difference, with its rule.")]
FailOn = Annotated[_Texts, _option("--fail-on", "Exit 1 only for these, such as rollout,delete; or any.", "EFFECTS")]
AllowUnknown = Annotated[_Switch, _option("--allow-unknown", "Let an unknown effect pass the gate.")]
NoFold = Annotated[_Switch, _option("--no-fold", "List a change that many clusters share for each of them.")]
Color = Annotated[_Text, _option("--color", "auto, always or never.", "WHEN")]

Prune = Annotated[_Switch, _option("--prune", "Also find what an applier owns and Git no longer holds.")]
Selector = Annotated[_Text, _option("--selector -l", "The labels of the objects that --prune looks at.")]

Follow = Annotated[
    _Switch, _option("--follow/--no-follow", "Read what the Argo CD and Flux objects in the paths deliver.")
]
AllowRemote = Annotated[_Switch, _option("--allow-remote/--no-allow-remote", "Fetch remote charts and bases.")]
Values = Annotated[_Texts, _option("--values", "Values for a chart. Repeatable.", "FILE")]
ReleaseName = Annotated[_Text, _option("--release-name", "The release name for a chart.", "NAME")]
KubeVersion = Annotated[_Text, _option("--kube-version", "The cluster's Kubernetes version, for charts.", "VERSION")]
ApiVersions = Annotated[_Texts, _option("--api-versions", "What the cluster serves, for charts. Repeatable.", "LIST")]
Repo = Annotated[_Texts, _option("--repo", "The local checkout of another repository. Repeatable.", "URL=FOLDER")]
Destination = Annotated[
    _Text, _option("--destination", "The Argo CD destination that is the management cluster.", "NAME")
]
ClusterSecrets = Annotated[
    _Texts, _option("--cluster-secrets", "Argo CD's cluster Secrets, for the clusters generator. Repeatable.", "FILE")
]

Rules = Annotated[_Texts, _option("--rules", "A rule pack, or a folder of them. Repeatable.", "PATH")]
Crds = Annotated[_Texts, _option("--crds", "CRDs that override the bundled facts. Repeatable.", "PATH")]
MaxInput = Annotated[_Text, _option("--max-input", "The most input to read. Default: 512Mi.", "SIZE")]

Context = Annotated[_Text, _option("--context", "The kubeconfig context.")]
Kubeconfig = Annotated[_Text, _option("--kubeconfig", "The kubeconfig file.", "PATH")]
Namespace = Annotated[_Text, _option("--namespace -n", "The namespace of objects that state none.")]
Timeout = Annotated[
    float, typer.Option("--timeout", min=0.001, max=86400, help="Seconds to wait for each request or renderer.")
]

Topology = Annotated[bool, _option("--topology", "Print what its class makes of each Cluster.")]

Spelling = Annotated[_Texts, _option("--live", "Take spelling and order from these objects.", "PATH")]
Cluster = Annotated[bool, _option("--cluster", "Take spelling and order from the cluster.")]
Write = Annotated[bool, _option("--write", "Make the edits in the files themselves.")]
Check = Annotated[bool, _option("--check", "Exit 1 if a file would change.")]
Enable = Annotated[_Texts, _option("--enable", "Switch on an opt-in rewrite. Repeatable.", "RULE")]
SkipOtherFiles = Annotated[
    bool, _option("--skip-other-files", "With --write or --check, pass over any file that is no plain manifest.")
]
AllowEmpty = Annotated[bool, _option("--allow-empty", "Take input with no object, as Helm 3 gives a post-renderer.")]
Allow = Annotated[
    _Texts, _option("--allow", "Go on despite rollout, refused, stalled, change, unknown or unconverted.", "RISKS")
]

Cert = Annotated[str, _option("--cert", "The serving certificate, in PEM.", "FILE")]
Key = Annotated[str, _option("--key", "Its private key.", "FILE")]
Address = Annotated[str, typer.Option("--host", help="The address to listen on.")]
Port = Annotated[int, typer.Option("--port", min=0, max=65535, help="The port to listen on.")]
Interval = Annotated[str, typer.Option("--interval", metavar="TIME", help="From the start of one run to the next.")]
Directory = Annotated[_Text, _option("--directory", "Start each run here. It may be a link that moves.", "FOLDER")]
Mode = Annotated[_Text, _option("--mode", "apply (the default), observe or dry-run.", "MODE")]
