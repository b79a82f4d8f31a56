"""A Flux Kustomization, built by the flux CLI."""

import json
import os
from collections.abc import Callable, Iterator

from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, list_at, map_at, text_at
from capi_normalizers.ownership.gitops_markers import Tool

from ..system.texts import Source
from . import flux_ciphertexts, flux_sources, kustomize
from .confinement import RenderError, Tree, word
from .delivery import Policy
from .surroundings import Surroundings
from .workshop import Job

KIND = ("kustomize.toolkit.fluxcd.io", "Kustomization")
_NAME = r"[a-z0-9][a-z0-9.-]*"
_FOR_THE_BUILD = (
    "targetNamespace",
    "patches",
    "images",
    "components",
    "namePrefix",
    "nameSuffix",
    "commonMetadata",
    "ignoreMissingComponents",
    "patchesStrategicMerge",
    "patchesJson6902",
)


def policy(obj: Object) -> Policy:
    spec = map_at(obj, "spec")
    prunes, on_deletion = spec.get("prune") is True, text_at(spec, "deletionPolicy") or "MirrorPrune"
    cascades = prunes if on_deletion == "MirrorPrune" else on_deletion != "Orphan"
    return Policy(Tool.FLUX, prunes, cascades, spec.get("force") is True, list_at(spec, "ignore"))


def other_cluster(obj: Object, _: Surroundings) -> str:
    """For a HelmRelease too."""
    access = map_at(obj, "spec", "kubeConfig")
    name = text_at(access, "secretRef", "name") or text_at(access, "configMapRef", "name")
    return f"the cluster of the kubeConfig {name}" if access else ""


def namespace(obj: Object) -> str:
    return text_at(obj, "spec", "targetNamespace")


def jobs(obj: Object, here: Surroundings) -> Iterator[Job]:
    spec, identity = map_at(obj, "spec"), objects.identify(obj)
    tree, is_left_out = flux_sources.files_of(map_at(spec, "sourceRef"), identity.namespace, here)
    folder = tree.join(".", text_at(spec, "path").lstrip("/") or ".", f"the path {text_at(spec, 'path')}")
    if not tree.is_folder(folder):
        raise RenderError(f"its path {folder} does not exist")
    closure = kustomize.Closure(tree, here.workshop, is_left_out)
    _add_folder(closure, tree, folder, is_left_out)
    closure.add_named_by({key: spec[key] for key in ("components", "patches") if key in spec}, folder)

    def run() -> list[Source]:
        closure.check_remotes()
        name, space = word(identity.name, _NAME, "name"), word(identity.namespace or "default", _NAME, "namespace")
        built, is_strict = _for_the_build(obj, name, space, here)
        files = {os.path.join("source", path): data for path, data in closure.files.items()}
        files |= {"kustomization.json": json.dumps(built).encode(), os.path.join("source", folder, ".keep"): b""}
        command = [
            "flux",
            "build",
            "kustomization",
            name,
            f"--namespace={space}",
            f"--path=source/{folder}",
            "--dry-run",
        ]
        command += ["--kustomization-file=kustomization.json", *["--strict-substitute"] * is_strict]
        return [flux_ciphertexts.restored(here.workshop.output_of(command, files, tree.shown(folder)), closure.files)]

    yield Job(closure.inputs, run)


def _add_folder(closure: kustomize.Closure, tree: Tree, folder: str, is_left_out: Callable[[str], bool]) -> None:
    """Without a kustomization Flux takes every YAML file, and each folder that has one."""
    if (file := kustomize.file_in(tree, folder)) and not is_left_out(file):
        closure.add_kustomization(folder)
        return
    for path in tree.entries(folder):
        if tree.is_folder(path) and not os.path.islink(tree.absolute(path)):
            _add_folder(closure, tree, path, is_left_out)
        elif path.endswith((".yaml", ".yml")):
            closure.add_file(path)


def _for_the_build(obj: Object, name: str, space: str, here: Surroundings) -> tuple[Object, bool]:
    """The Kustomization with its variables spelled out, and whether an unset one may be set in the cluster alone."""
    spec, is_strict = map_at(obj, "spec"), False
    variables: Object = {}
    for reference in map(map_at, list_at(spec, "postBuild", "substituteFrom")):
        found = here.data_of(reference, objects.identify(obj).namespace)
        is_strict |= found is None
        variables |= {key: flux_ciphertexts.as_variable(value) for key, value in (found or {}).items()}
    built = {key: spec[key] for key in _FOR_THE_BUILD if key in spec}
    if variables := variables | map_at(spec, "postBuild", "substitute"):
        built["postBuild"] = {"substitute": variables}
    built |= {"interval": "1h", "prune": False, "sourceRef": {"kind": "GitRepository", "name": "source"}}
    metadata = {"name": name, "namespace": space}
    return {"apiVersion": f"{KIND[0]}/v1", "kind": KIND[1], "metadata": metadata, "spec": built}, is_strict
