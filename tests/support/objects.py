"""Building small objects, with their history."""

import json

from capi_normalizers import format_path
from capi_normalizers.kubeyaml import reader, writer
from capi_normalizers.model import objects

AWS_CLUSTER = "infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster"
WORKERS = "cluster.x-k8s.io/v1beta1 MachineDeployment"
PLANE = "controlplane.cluster.x-k8s.io/v1beta1 KubeadmControlPlane"
CLUSTER = "cluster.x-k8s.io/v1beta2 Cluster"
CONFIG_MAP = "v1 ConfigMap"
THING = "acme.example/v1 Thing"
_SIZE = "cluster.x-k8s.io/cluster-api-autoscaler-node-group"
AUTOSCALED = {f"{_SIZE}-min-size": "0", f"{_SIZE}-max-size": "8"}

dump = writer.dump


def load_all(text):
    values = [document.value for document in reader.read(text, "test")]
    return [item for value in values for item in (value.get("items", [value]))]


def load(text):
    return reader.read(text, "test")[0].value


def make(kind, body="{}", name="shop", **metadata):
    """`make("apps/v1 Deployment", "{spec: {replicas: 1}}")`, in the namespace fleet."""
    api_version, kind = kind.split()
    body = load(body) if isinstance(body, str) else body
    metadata = {"name": name, "namespace": "fleet", **metadata, **body.get("metadata", {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": {}} | body | {"metadata": metadata}


def applied_as(live, manifest):
    """The live object with `manifest` in its last-applied annotation."""
    annotations = objects.annotations(live) | {objects.LAST_APPLIED: json.dumps(manifest)}
    return live | {"metadata": live["metadata"] | {"annotations": annotations}}


def owned(live, *entries):
    """Each entry is `manager operation fieldsV1`. An API version or a `/subresource` may stand before the fields."""
    records = []
    for entry in entries:
        head, _, tree = entry.partition(" {")
        manager, operation, *more = head.split()
        record = {"manager": manager, "operation": operation, "time": "2026-01-01T00:00:00Z"}
        record |= {"apiVersion": live["apiVersion"], "fieldsV1": load("v: {" + tree)["v"]}
        for word in more:
            record |= {"subresource": word[1:]} if word.startswith("/") else {"apiVersion": word}
        records.append(record)
    return live | {"metadata": live["metadata"] | {"managedFields": records}}


def drift(report):
    return [format_path(finding.path) for result in report.objects for finding in result.drift]
