"""What a chart's output depends on beside its files and values: the cluster, the release's history, and chance."""

import os
import re
from collections.abc import Sequence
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
    Asks.KUBE_VERSION: re.compile(rb"(?<!Chart\.)(?<!Values\.)\bKubeVersion\b"),
    Asks.API_VERSIONS: re.compile(rb"\bAPIVersions\b"),
    Asks.REVISION: re.compile(rb'(?:\.Release|[\s($]|\$\w+)\.Revision\b|"Revision"'),
    Asks.IS_UPGRADE: re.compile(rb"\bIs(Upgrade|Install)\b"),
    Asks.LOOKUP: re.compile(rb"(?<![\w.$\"])lookup[\s(]"),
}
"""A template may reach a field through a variable or `with`, so only its last name counts."""
_TPL = re.compile(rb"(?<![\w.$])tpl\b")
_API_VERSION_OF_CLUSTER_API = re.compile(rb"cluster\.x-k8s\.io/v[0-9]")


class ChartTraits(NamedTuple):
    name: str
    asks: frozenset[Asks]
    """What it asks for and has not been told."""
    is_random: bool
    has_cluster_api: bool
    """Whether its templates, its other files or its values name an API group of Cluster API."""
    calls_tpl: bool
    """Whether any of its files and values may be run as a template."""

    def given(self, texts: Sequence[bytes]) -> "ChartTraits":
        """With what it may do because of these values or files."""
        return self._replace(
            asks=self.asks | _asked_by(_actions_in(texts)) if self.calls_tpl else self.asks,
            has_cluster_api=self.has_cluster_api or any(map(_API_VERSION_OF_CLUSTER_API.search, texts)),
        )

    def told(self, facts: ClusterFacts) -> "ChartTraits":
        answers = {Asks.KUBE_VERSION: facts.kube_version, Asks.API_VERSIONS: facts.api_versions}
        return self._replace(asks=frozenset(one for one in self.asks if not answers.get(one)))


def _is_template(path: str) -> bool:
    return "templates" in path.split(os.sep)[:-1] and os.path.basename(path) != "NOTES.txt"


def of(chart: Files, name: str) -> ChartTraits:
    templates, others = list[bytes](), list[bytes]()

    def note(path: str, data: bytes) -> bytes:
        if _is_template(path):
            templates.append(data)
        elif not path.endswith((".md", "NOTES.txt", ".md.gotmpl")) and "crds" not in path.split(os.sep):
            others.append(data)
        return data

    chart_files.edited(chart, note, name)
    actions = _actions_in(templates)
    return ChartTraits(
        name,
        _asked_by(actions),
        is_random=any(_RANDOM_CALL.findall(actions)),
        has_cluster_api=any(b"cluster.x-k8s.io" in template for template in templates),
        calls_tpl=_TPL.search(actions) is not None,
    ).given(others)


def _actions_in(texts: Sequence[bytes]) -> bytes:
    return b"\n".join(action for text in texts for action in _ACTION.findall(text))


def _asked_by(actions: bytes) -> frozenset[Asks]:
    return frozenset(asked for asked, pattern in _ASKING.items() if pattern.search(actions))


def steadied(chart: Files, name: str) -> Files:
    """The chart with the same output each time."""

    def steady_action(action: re.Match[bytes]) -> bytes:
        return _RANDOM_CALL.sub(lambda call: _STEADY.get(call[1], call[0]), action[0])

    def edit(path: str, data: bytes) -> bytes:
        return _ACTION.sub(steady_action, data) if _is_template(path) else data

    return chart_files.edited(chart, edit, name) | _STEADY_TEXT
