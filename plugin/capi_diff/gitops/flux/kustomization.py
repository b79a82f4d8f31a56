"""A Flux Kustomization, built by the flux CLI as kustomize-controller internal/controller would build it."""

import json
import os
from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

from capi_normalizers import Finding, Identity, Rule
from capi_normalizers.model import objects, paths, units
from capi_normalizers.model.values import Object, list_at, map_at, text_at
from capi_normalizers.ownership.gitops_markers import Tool
from capi_normalizers.rules.rule import RuleType

from ...render import kustomize
from ...render.sandbox import Job, Output, Sandbox
from ...render.source_tree import RenderError, SourceTree, word
from ...sources import label_selector
from ...system.texts import Source
from ..context import HostContext
from ..host import Host
from . import ciphertexts
from .sources import FluxHost, SourceReference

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
_IGNORED = Rule(
    "flux/ignored",
    RuleType.IGNORED,
    "The Kustomization's spec.ignore names this path, so no change of it is applied.",
    "the Flux Kustomization",
)


class IgnoreRule(NamedTuple):
    """An entry of `spec.ignore`, as fluxcd/pkg ssa/jsondiff reads it."""

    pointers: list[str]
    patterns: dict[str, str]
    """Anchored regular expressions for the group, version, kind, namespace and name."""
    label_selector: str
    annotation_selector: str

    @classmethod
    def parse(cls, entry: Object) -> Self:
        target = map_at(entry, "target")
        patterns = {key: text_at(target, key) for key in ("group", "version", "kind", "namespace", "name")}
        pointers = list(map(str, list_at(entry, "paths")))
        return cls(pointers, patterns, text_at(target, "labelSelector"), text_at(target, "annotationSelector"))

    def covers(self, obj: Object, finding: Finding) -> bool:
        places = [paths.pointer(location) + "/" for location in (finding.desired_location, finding.live_location)]
        if not any(place.startswith(f"{pointer}/") for place in places for pointer in self.pointers):
            return False
        names = objects.identify(obj)._asdict() | {"version": objects.version(obj)}
        for key, pattern in self.patterns.items():
            if pattern and not units.regex_finds(f"^(?:{pattern})$", names[key]):
                return False
        selectors = ((self.label_selector, objects.labels(obj)), (self.annotation_selector, objects.annotations(obj)))
        return all(label_selector.parse(text)({"metadata": {"labels": held}}) for text, held in selectors if text)


class Kustomization(FluxHost):
    kind = ("kustomize.toolkit.fluxcd.io", "Kustomization")
    tool = Tool.FLUX
    label_prefix = "kustomize.toolkit.fluxcd.io"
    keep_mark = "the annotation kustomize.toolkit.fluxcd.io/prune: disabled"
    way_to_orphan = "set deletionPolicy: Orphan in the Kustomization"

    def __init__(self, obj: Object, parent: Host | None) -> None:
        super().__init__(obj, parent)
        spec = map_at(obj, "spec")
        on_deletion = text_at(spec, "deletionPolicy") or "MirrorPrune"
        self.namespace = text_at(spec, "targetNamespace")
        self._prunes, self._forces = spec.get("prune") is True, spec.get("force") is True
        self._cascades = self._prunes if on_deletion == "MirrorPrune" else on_deletion != "Orphan"
        self._depends_on = [
            Identity(*self.kind, text_at(one, "namespace") or self.identity.namespace, text_at(one, "name"))
            for one in list_at(spec, "dependsOn")
            if not text_at(one, "readyExpr")
        ]
        self._ignore = [IgnoreRule.parse(map_at(entry)) for entry in list_at(spec, "ignore")]
        self._source = SourceReference.parse(map_at(spec, "sourceRef"), self.identity.namespace)
        self._path = text_at(spec, "path")
        self._for_the_build = {key: spec[key] for key in _FOR_THE_BUILD if key in spec}
        self._substitute = map_at(spec, "postBuild", "substitute")
        self._substitute_from = self.references(list_at(spec, "postBuild", "substituteFrom"))

    def prunes(self, obj: Object) -> bool:
        return self._prunes and super().prunes(obj)

    def cascades_to(self, obj: Object) -> bool:
        """As finalizerShouldDeleteResources in kustomize-controller."""
        return self._cascades and not self.is_suspended and super().prunes(obj)

    def forces(self, obj: Object) -> bool:
        return self._forces

    def waits_for(self, other: Host) -> bool:
        """checkDependencies waits for the same revision only where the two share their source."""
        return isinstance(other, Kustomization) and other.identity in self._depends_on and other._source == self._source

    def stops_at(self, refused: Object, other: Object | None) -> bool:
        """Each stage of ApplyAllStaged in fluxcd/pkg ssa/manager_apply.go tries all its objects before it writes."""
        return other is None or _stage(other) >= _stage(refused)

    def ignoring_rule(self, desired: Object, finding: Finding) -> Rule | None:
        return _IGNORED if any(rule.covers(desired, finding) for rule in self._ignore) else None

    def jobs(self, context: HostContext) -> Iterator[Job]:
        tree, is_left_out = self._source.files(context, self._path)
        folder = tree.join(".", self._path.lstrip("/") or ".", f"the path {self._path}")
        if not tree.is_folder(folder):
            raise RenderError(f"its path {folder} does not exist")
        folder = tree.real(folder)

        def fill(closure: kustomize.Closure) -> None:
            _add_folder(closure, tree, folder, is_left_out)
            closure.add_named_by({key: self._for_the_build.get(key) for key in ("components", "patches")}, folder)

        closure = kustomize.Closure(tree, context.sandbox, fill, is_left_out)
        referred = [reference.data(context) for reference in self._substitute_from]

        def run() -> Output:
            return Output(
                [self._built(closure.ready_for("flux"), folder, tree.shown(folder), referred, context.sandbox)]
            )

        yield Job(run, closure.has_remotes)

    def _built(
        self,
        closure: kustomize.Closure,
        folder: str,
        shown: str,
        referred: list[dict[str, str] | None],
        sandbox: Sandbox,
    ) -> Source:
        name = word(self.identity.name, _NAME, "name")
        namespace = word(self.identity.namespace or "default", _NAME, "namespace")
        command = ["flux", "build", "kustomization", name, f"--namespace={namespace}", f"--path=source/{folder}"]
        command += ["--dry-run", "--kustomization-file=kustomization.json"]
        if None in referred:
            command.append("--strict-substitute")  # An unset variable may be set in the cluster alone.
        variables = {key: ciphertexts.as_variable(value) for data in referred for key, value in (data or {}).items()}
        spec = self._for_the_build | {"interval": "1h", "prune": False}
        spec["sourceRef"] = {"kind": "GitRepository", "name": "source"}
        if variables or self._substitute:
            spec["postBuild"] = {"substitute": variables | self._substitute}
        head = {
            "apiVersion": f"{self.kind[0]}/v1",
            "kind": self.kind[1],
            "metadata": {"name": name, "namespace": namespace},
        }
        files = {os.path.join("source", path): data for path, data in ciphertexts.with_stand_ins(closure.files).items()}
        files |= {
            "kustomization.json": json.dumps(head | {"spec": spec}).encode(),
            os.path.join("source", folder, ".keep"): b"",
        }
        return ciphertexts.restored(sandbox.output_of(command, files, shown))


def _stage(obj: Object) -> int:
    kind = text_at(obj, "kind")
    if kind in ("CustomResourceDefinition", "Namespace", "ClusterRole"):
        return 0
    return 1 if kind.endswith("Class") else 2


def _add_folder(closure: kustomize.Closure, tree: SourceTree, folder: str, is_left_out: Callable[[str], bool]) -> None:
    """Without a kustomization Flux takes every YAML file, and each folder that has one (fluxcd/pkg kustomize)."""
    if (file := kustomize.file_in(tree, folder)) and not is_left_out(file):
        closure.add_kustomization(folder)
        return
    for path in tree.entries(folder):
        if tree.storage.is_submodule(path) and is_left_out(path):
            continue
        if tree.is_folder(path) and not tree.is_link(path):
            _add_folder(closure, tree, path, is_left_out)
        elif path.endswith((".yaml", ".yml")):
            closure.add_file(path)
