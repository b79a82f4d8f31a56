"""Whether a file that was found in a folder holds manifests. That is decided by parsing it."""

import os
import re

from capi_normalizers import ManifestError
from capi_normalizers.kubeyaml import Document, reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import Json, list_at, text_at
from capi_normalizers.schemas import registry

from ..system.texts import Source

_ENDINGS = (".yaml", ".yml", ".json")
_LEFT_BY_EDITORS = ("._", ".#")
_KEYS = ("apiversion", "kind", "metadata", "items")
_KEY_IN_TEXT = r"""(?i)(?:^|[\s{,"'])(apiVersion|kind|metadata)["']?\s*:"""
_OF_A_TOOL = (
    r"kind\.x-k8s\.io|k3d\.io|skaffold|backstage\.io|eksctl\.io|(kubeadm|audit|[\w.]*config)\.k8s\.io"
    r"|clusterctl\.cluster\.x-k8s\.io|(kapp|kbld|vendir|imgpkg)\.(k14s\.io|carvel\.dev)|ctlptl\.dev|kuttl\.dev"
)
_FOLDERS_OF_TOOLS = (".github", ".gitlab", ".circleci", ".vscode", ".devcontainer", ".tekton", ".idea", ".renovate")
_YTT = r"""(?m)^#@ ?load\(["']@ytt:"""
_LFS_POINTER = r"version https://git-lfs\."
_STAND_IN = (
    r"\$ANSIBLE_VAULT;|-----BEGIN (AGE ENCRYPTED FILE|PGP MESSAGE)|# STRONGBOX ENCRYPTED|U2FsdGVkX1|/annex/objects/"
    r'|\{\s*+"data": *+"ENC\[|[\w./][\w ./+@-]*\.(yaml|yml|json)\Z'
)
"""What Ansible, age, PGP, strongbox, transcrypt, git-annex and SOPS leave, and Git where it cannot make a symlink."""


def has_data_ending(path: str) -> bool:
    return path.lower().endswith(_ENDINGS) and not os.path.basename(path).startswith(_LEFT_BY_EDITORS)


def lies_in_a_tools_folder(path: str) -> bool:
    return not set(os.path.normpath(path).split(os.sep)).isdisjoint(_FOLDERS_OF_TOOLS)


def is_for_ytt(text: str) -> bool:
    """To a host that applies such a file, ytt's code is only comments."""
    return "@ytt:" in text and re.search(_YTT, text) is not None


def manifests_in(source: Source) -> list[Document]:
    """Every document but a tool's own configuration, if any is meant as a manifest. Otherwise none."""
    if re.match(_LFS_POINTER, source.text):
        raise ManifestError(f"{source.name} only points to a file in Git LFS; fetch that with `git lfs pull`")
    if re.match(_STAND_IN, source.text):
        advice = "check out its real text, or if it is no manifest, list it under `exclude` in the project file"
        raise ManifestError(f"{source.name} is encrypted, or only points to another file; {advice}")
    try:
        documents = reader.read(source.text, source.name)
    except ManifestError:
        if len({key.lower() for key in re.findall(_KEY_IN_TEXT, source.text)}) > 1:
            raise
        return []
    candidates = [document for document in documents if not is_configuration(document.value)]
    return candidates if any(_is_meant_as_manifest(document.value) for document in candidates) else []


def _is_meant_as_manifest(value: Json) -> bool:
    """Two of an object's keys will do, so that a misspelt manifest is an error, and not passed over."""
    if isinstance(value, list):
        return any(text_at(item, "apiVersion") and text_at(item, "kind") for item in value)
    return isinstance(value, dict) and sum(key.lower() in _KEYS for key in value) > 1


def is_configuration(value: Json) -> bool:
    """Many tools, such as kind and clusterawsadm, give their own files a kind. Few give them metadata."""
    group, kind = objects.group_kind(value)
    if not kind or not text_at(value, "apiVersion") or list_at(value, "items"):
        return False
    if re.fullmatch(_OF_A_TOOL, group):
        return True
    has_no_place_in_a_cluster = not any(key.lower() in ("metadata", "items") for key in value)
    return has_no_place_in_a_cluster and not registry.bundled_facts((group, kind))
