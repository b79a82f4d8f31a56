"""A fleet of 200 clusters with one shared upgrade and three outliers."""

import json

from capi_normalizers.model.objects import LAST_APPLIED
from capi_normalizers.model.values import Object

_OUTLIERS = {17: ("v1.32.1", "v1.33.1"), 88: ("v1.32.4", "v1.33.0"), 142: ("v1.31.9", "v1.32.4")}


def _cluster(number: int, version: str) -> Object:
    workers = {"machineDeployments": [{"name": "md-0", "class": "worker", "replicas": 3}]}
    topology = {
        "classRef": {"name": "standard"},
        "version": version,
        "controlPlane": {"replicas": 3},
        "workers": workers,
    }
    metadata = {"name": f"edge-{number:03d}", "namespace": "fleet"}
    return {
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "Cluster",
        "metadata": metadata,
        "spec": {"topology": topology},
    }


def sides() -> tuple[list[Object], list[Object]]:
    """The manifests and the live objects."""
    desired, live = [], []
    for number in range(200):
        running, wanted = _OUTLIERS.get(number, ("v1.32.4", "v1.33.1"))
        stored = _cluster(number, running)
        stored["metadata"]["annotations"] = {LAST_APPLIED: json.dumps(stored)}
        stored["spec"]["controlPlaneEndpoint"] = {"host": f"edge-{number}.example.com", "port": 6443}
        desired.append(_cluster(number, wanted))
        live.append(stored)
    return desired, live
