"""How many fields of the bundled Cluster API kinds have a known effect, found by editing all of them at once."""

import os
import re

from capi_normalizers import Catalog
from capi_normalizers.drift.compare import compare_pair
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.objects import GroupKind
from capi_normalizers.model.values import Json
from capi_normalizers.pairing.objects import Basis, Pair
from capi_normalizers.rules.rule import EffectName
from capi_normalizers.schemas import registry
from capi_normalizers.schemas.registry import Node

_KEPT_IN_GIT = re.compile(
    r".*(Cluster|ControlPlane|Pool|Template|Deployment|Class|Check|ChartProxy|ResourceSet|Provider)"
)
_SCALARS: dict[str, tuple[Json, Json]] = {"integer": (3, 5), "number": (3, 5), "boolean": (False, True)}
_DEEPEST = 8
_OF_A_CLASS = ("controlPlane", "infrastructure", "kubernetesVersions", "patches", "upgrade", "variables", "workers")
_COMPUTED = {objects.CLUSTER: ("topology",), objects.CLUSTER_CLASS: _OF_A_CLASS}
"""The fields whose effect no rule gives, since the forecast computes it."""


def _sample(node: Node, side: int, depth: int = 0) -> Json:
    if node.fields and depth < _DEEPEST:
        return {name: _sample(inner, side, depth + 1) for name, inner in node.fields.items()}
    if node.items:
        return [_sample(node.items, side, depth + 1)]
    if node.values:
        return {"key": _sample(node.values, side, depth + 1)}
    return _SCALARS.get(node.type, ("v1.32.0", "v1.33.0"))[side]


def _counts(kind: GroupKind, version: str, knowledge: Knowledge) -> tuple[int, int]:
    spec = knowledge.schemas.root(kind, version).field("spec")
    head = {"apiVersion": f"{kind[0]}/{version}", "kind": kind[1], "metadata": {"name": "a"}}
    before, after = (head | {"spec": _sample(spec, side)} for side in (0, 1))
    changes = compare_pair(Pair(objects.identify(after), after, before, Basis.REVISION), knowledge).changes
    unknown = {finding.path[1] for finding, impact in changes if impact.name is EffectName.UNKNOWN}
    return len(spec.fields), len(unknown.difference(_COMPUTED.get(kind, ())))


def by_project() -> dict[str, tuple[int, int]]:
    knowledge, found = Knowledge.of([], [], Catalog()), dict[str, tuple[int, int]]()
    for name, _, group in (file.removesuffix(".json").partition(".") for file in os.listdir(registry.FOLDER)):
        if objects.is_cluster_api(group) and _KEPT_IN_GIT.fullmatch(name) and not group.startswith("clusterctl."):
            version, origin = max(registry.bundled_facts((group, name))["from"].items())
            project, (total, unknown) = origin.rpartition("-v")[0], _counts((group, name), version, knowledge)
            so_far = found.get(project, (0, 0))
            found[project] = so_far[0] + total, so_far[1] + unknown
    return dict(sorted(found.items()))
