"""A Flux Kustomization, built by the flux CLI as kustomize-controller internal/controller would build it."""

import json
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Self

from capi_normalizers import Finding, Identity, Rule
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model import objects, paths, units
from capi_normalizers.model.values import Object, list_at, map_at, text_at
from capi_normalizers.ownership import gitops_markers
from capi_normalizers.ownership.gitops_markers import Tool
from capi_normalizers.rules.rule import RuleType

from ...render import kustomize, named_files
from ...render.sandbox import Job, Output, Sandbox
from ...render.source_tree import RenderError, word
from ...sources import label_selector
from ...system.texts import Source
from ..context import HostContext
from ..host import Host, UnsureMarks, unmarked
from . import ciphertexts
from .artifact import Artifact
from .sources import FluxHost, SourceReference

_NAME = r"[a-z0-9][a-z0-9.-]*"
_UNSET = re.compile(r"variable not set \(strict mode\): \W*(\w+)")
_ANY_VARIABLE = {"CAPI_DIFF_SUBSTITUTES": "true"}
"""flux substitutes only if it has a variable."""
_ALL_MARKS = ("", "/metadata", "/metadata/annotations", "/metadata/labels")
_FOR_THE_BUILD = (
    "targetNamespace",
    "patches",
    "images",
    "components",
    "namePrefix",
    "nameSuffix",
    "commonMetadata",
    "ignoreMissingComponents",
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
    selector_of_marks = "kustomize.toolkit.fluxcd.io/name"
    keep_mark = "the annotation kustomize.toolkit.fluxcd.io/prune: disabled"
    way_to_orphan = "set deletionPolicy: Orphan in the Kustomization"
    spares_what_another_took = True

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
        self._build_metadata = list_at(spec, "buildMetadata")
        self._substitutes_always = text_at(spec, "postBuild", "substituteStrategy") == "Always"
        self._substitute = map_at(spec, "postBuild", "substitute")

    def prunes(self, obj: Object) -> bool:
        return self._prunes and super().prunes(obj)

    def cascades_to(self, obj: Object) -> bool:
        """As finalizerShouldDeleteResources in kustomize-controller."""
        return self._cascades and not self.is_suspended and super().prunes(obj)

    def unsure_marks(self, manifest: Object) -> UnsureMarks | None:
        """Pruning reads the marks of the live object, and shouldSkipApply in fluxcd/pkg ssa writes none to it."""
        if gitops_markers.skipped_by(manifest, self.tool):
            reason = "Its marks in Git make Flux pass it over, so none of them may have reached the cluster."
        elif any(pointer.rstrip("/") in _ALL_MARKS for rule in self._ignore for pointer in rule.pointers):
            reason = "The Kustomization ignores labels or annotations, so a mark may not have reached the cluster."
        else:
            return None
        return UnsureMarks(unmarked(manifest), reason, f"Give the live object {self.keep_mark} with kubectl.")

    def forces(self, obj: Object) -> bool:
        return self._forces

    def waits_for(self, other: Host) -> bool:
        """checkDependencies waits for the same revision only where the two share their source."""
        return isinstance(other, Kustomization) and other.identity in self._depends_on and other._source == self._source

    def stops_at(self, refused: Object, other: Object | None) -> bool:
        """Each stage of ApplyAllStaged in fluxcd/pkg ssa/manager_apply.go tries all its objects before it writes."""
        return other is None or _stage(other) >= _stage(refused)

    def ignored_paths(self) -> list[IgnoreRule]:
        return self._ignore

    def ignoring_rule(self, desired: Object, finding: Finding) -> Rule | None:
        return _IGNORED if any(rule.covers(desired, finding) for rule in self._ignore) else None

    def readings(self, context: HostContext) -> list[Callable[[], object]]:
        return [*super().readings(context), partial(self._read_named, context)]

    def _read_named(self, context: HostContext) -> None:
        if not self._source.published(context, self._path):
            tree = self._source.artifact(context, self._path).tree
            components = list_at(self._for_the_build, "components")
            named_files.read(tree, self._path.lstrip("/"), [os.curdir, *map(str, components)])

    def jobs(self, context: HostContext) -> Iterator[Job]:
        if not (published := self._source.published(context, self._path)):
            yield self._job(self._source.artifact(context, self._path), context, lambda: self._referred(context))
            return
        ignore, referred = text_at(self._source.spec(context), "ignore"), self._referred(context)
        yield Job(lambda: self._job(Artifact(context.pulled(published), ignore), context, lambda: referred).run(), True)

    def _referred(self, context: HostContext) -> list[dict[str, str] | None]:
        return [reference.data(context) for reference in self.references]

    def _job(
        self, artifact: Artifact, context: HostContext, variables: Callable[[], list[dict[str, str] | None]]
    ) -> Job:
        """The files are read first, so that they are known even if a ConfigMap with variables is not."""
        folder = artifact.folder(self._path)

        def fill(closure: kustomize.Closure) -> None:
            self._add_root(closure, artifact, folder)
            closure.add_named_by({key: self._for_the_build.get(key) for key in ("components", "patches")}, folder)

        closure = kustomize.Closure(artifact.tree, context.sandbox, fill, artifact.is_left_out)
        referred, shown = variables(), artifact.tree.shown(folder)

        def run() -> Output:
            return Output([self._built(closure.ready_for("flux"), folder, shown, referred, context.sandbox)])

        return Job(run, closure.has_remotes)

    def _add_root(self, closure: kustomize.Closure, artifact: Artifact, folder: str) -> None:
        """`buildMetadata` goes into the kustomization here, since flux knows the field only from 2.9."""
        own = {"buildMetadata": self._build_metadata} if self._build_metadata else {}
        if _has_kustomization(artifact, folder):
            closure.add_kustomization(folder, lambda settings: settings | own)
            return
        resources = [os.path.relpath(path, folder) for path in _add_resources(closure, artifact, folder)]
        if own and resources:
            file = os.path.normpath(os.path.join(folder, "kustomization.yaml"))
            closure.files[file] = writer.dump(own | {"resources": resources}).encode()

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
        command += ["--dry-run", "--strict-substitute", "--kustomization-file=kustomization.json"]
        command.append("--ignore-paths=!*")  # It gets only the artifact's files, and would leave out more by itself.
        variables = {key: ciphertexts.as_variable(value) for data in referred for key, value in (data or {}).items()}
        spec = self._for_the_build | {"interval": "1h", "prune": False}
        spec["sourceRef"] = {"kind": "GitRepository", "name": "source"}
        # A ConfigMap that was not found may well be in the cluster, so the variables that it would set count as unset.
        if variables or self._substitute or self._substitutes_always or None in referred:
            spec["postBuild"] = {"substitute": _ANY_VARIABLE | variables | self._substitute}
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
        try:
            built = sandbox.output_of(command, files, shown, {"kustomization.json": ("spec", "postBuild")})
            return ciphertexts.restored(built)
        except RenderError as error:
            if unset := _UNSET.search(str(error)):
                raise RenderError(self._about_unset(unset[1], referred)) from None
            raise

    def _about_unset(self, variable: str, referred: list[dict[str, str] | None]) -> str:
        pairs = zip(self.references, referred, strict=True)
        if absent := [f"{one.kind} {one.name}" for one, data in pairs if data is None]:
            return f"its variable {variable} is not set, unless by the {' or the '.join(absent)}, which is not in Git"
        return (
            f"its variable {variable} is not set. kustomize-controller 1.9 fails on that, and earlier releases blank "
            f"it. Set it in postBuild, give it a default as in ${{{variable}:=}}, or write $${{{variable}}} to keep it"
        )


def _stage(obj: Object) -> int:
    kind = text_at(obj, "kind")
    if kind in ("CustomResourceDefinition", "Namespace", "ClusterRole"):
        return 0
    return 1 if kind.endswith("Class") else 2


def _has_kustomization(artifact: Artifact, folder: str) -> bool:
    file = kustomize.file_in(artifact.tree, folder)
    return file is not None and not artifact.is_left_out(file)


def _add_resources(closure: kustomize.Closure, artifact: Artifact, folder: str) -> list[str]:
    """Without a kustomization Flux takes every YAML file, and each folder that has one (fluxcd/pkg kustomize)."""
    tree, added = artifact.tree, []
    for path in tree.entries(folder):
        if tree.storage.is_submodule(path) and artifact.is_left_out(path):
            continue
        if not tree.is_folder(path) or tree.is_link(path):
            if path.endswith((".yaml", ".yml")) and not artifact.is_left_out(path):
                closure.add_file(path)
                added.append(path)
        elif _has_kustomization(artifact, path):
            closure.add_kustomization(path)
            added.append(path)
        else:
            added += _add_resources(closure, artifact, path)
    return added
