"""What a chart's output depends on beside its files and values: the cluster, the release's history, and chance."""

import os
import re
from enum import StrEnum
from typing import NamedTuple

from . import chart_files
from .source_tree import Files

# What is never closed matches too, so that the search does not start again inside it.
_ACTION = re.compile(rb"(?s)\{\{(?!-?\s*/\*).*?(?:\}\}|\Z)")
_STRING = rb"""\"(?:[^"\\\n]|\\.)*+"?|'\\?.'|`[^`]*+`"""
_CERTIFICATE = b'dict "Cert" "steady" "Key" "steady" "Arguments"'
_STEADY = {
    **dict.fromkeys((b"randAlphaNum", b"randAlpha", b"randAscii", b"randNumeric", b"randBytes"), b'include "steady"'),
    **dict.fromkeys((b"genPrivateKey", b"htpasswd", b"bcrypt", b"encryptAES", b"shuffle"), b"print"),
    **dict.fromkeys((b"genCA", b"genSelfSignedCert", b"genSignedCert"), _CERTIFICATE),
    **dict.fromkeys((b"genCAWithKey", b"genSelfSignedCertWithKey", b"genSignedCertWithKey"), _CERTIFICATE),
    b"randInt": b"min",
    b"uuidv4": b'(print "00000000-0000-4000-8000-000000000000")',
    b"now": b'(toDate "2006" "2000")',
}
"""For each of sprig's functions that is not repeatable, one that takes the same arguments and is."""
_RANDOM_CALL = re.compile(_STRING + rb"|(?<![\w.$])(" + b"|".join(_STEADY) + rb")\b")
_STEADY_TEXT = {"templates/_steady.tpl": b'{{- define "steady" }}{{ repeat (int .) "7" }}{{ end }}'}


class ClusterFacts(NamedTuple):
    """Of the cluster that a chart is installed in. Each is empty if it is not known."""

    kube_version: str = ""
    api_versions: str = ""


class Asks(StrEnum):
    KUBE_VERSION = ".Capabilities.KubeVersion"
    API_VERSIONS = ".Capabilities.APIVersions"
    REVISION = ".Release.Revision"
    IS_UPGRADE = ".Release.IsUpgrade"
    LOOKUP = "lookup"


_ASKING = {
    Asks.KUBE_VERSION: re.compile(rb"\.Capabilities\.KubeVersion\b"),
    Asks.API_VERSIONS: re.compile(rb"\.Capabilities\.APIVersions\b"),
    Asks.REVISION: re.compile(rb"\.Release\.Revision\b"),
    Asks.IS_UPGRADE: re.compile(rb"\.Release\.Is(Upgrade|Install)\b"),
    Asks.LOOKUP: re.compile(rb"(?<![\w.$\"])lookup\s"),
}


class ChartTraits(NamedTuple):
    name: str
    asks: frozenset[Asks]
    """What it asks for and has not been told."""
    is_random: bool
    has_cluster_api: bool
    """Whether any of its templates names an API group of Cluster API."""

    def told(self, facts: ClusterFacts) -> "ChartTraits":
        answers = {Asks.KUBE_VERSION: facts.kube_version, Asks.API_VERSIONS: facts.api_versions}
        return self._replace(asks=frozenset(one for one in self.asks if not answers.get(one)))


def _is_template(path: str) -> bool:
    return "templates" in path.split(os.sep)[:-1] and os.path.basename(path) != "NOTES.txt"


def of(chart: Files, name: str) -> ChartTraits:
    templates: list[bytes] = []

    def note(path: str, data: bytes) -> bytes:
        if _is_template(path):
            templates.append(data)
        return data

    chart_files.edited(chart, note, name)
    actions = b"\n".join(action for template in templates for action in _ACTION.findall(template))
    return ChartTraits(
        name,
        frozenset(asked for asked, pattern in _ASKING.items() if pattern.search(actions)),
        is_random=any(_RANDOM_CALL.findall(actions)),
        has_cluster_api=any(b"cluster.x-k8s.io" in template for template in templates),
    )


def steadied(chart: Files, name: str) -> Files:
    """The chart with the same output each time."""

    def steady_action(action: re.Match[bytes]) -> bytes:
        return _RANDOM_CALL.sub(lambda call: _STEADY.get(call[1], call[0]), action[0])

    def edit(path: str, data: bytes) -> bytes:
        return _ACTION.sub(steady_action, data) if _is_template(path) else data

    return chart_files.edited(chart, edit, name) | _STEADY_TEXT
