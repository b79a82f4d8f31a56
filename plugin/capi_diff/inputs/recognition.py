"""Telling manifests from the other YAML that repositories hold."""

import re

_KEY = re.compile(r"""(?mi)(?:^["']?|")(apiVersion|kind|metadata|items)["']?\s*:""")
"""At the start of a line, or quoted as in JSON."""
_FLOW_OR_INDENTED = re.compile(r"(?m)^(?:\{.*\b(?:apiVersion|kind) *:|(?:\A|---\n)\s+apiVersion:)")
_API_VERSION = re.compile(r"""(?m)^apiVersion:\s*["']?([\w.-]*)""")
_OF_A_TOOL = re.compile(
    r"kind\.x-k8s\.io|k3d\.io|skaffold|backstage\.io|(kubeadm|audit|[\w.]*config)\.k8s\.io"
    r"|clusterctl\.cluster\.x-k8s\.io|(kapp|kbld|vendir|imgpkg)\.(k14s\.io|carvel\.dev)"
)


def is_meant_as_manifests(text: str) -> bool:
    """Two of an object's keys will do, so that a misspelt or broken manifest is an error, and not passed over."""
    keys = set()
    for found in _KEY.finditer(text):
        keys.add(found[1].lower())
        if len(keys) > 1:
            groups = (version[1] for version in _API_VERSION.finditer(text))
            return not _OF_A_TOOL.fullmatch(next(groups, "")) or not all(map(_OF_A_TOOL.fullmatch, groups))
    return bool(_FLOW_OR_INDENTED.search(text))


def is_ytt_template(text: str) -> bool:
    return re.search(r"""(?m)^#@ ?load\(["']@ytt:""", text) is not None
