"""A generated fleet of AWSClusters: what Git holds, and what CAPA adds."""

import json

from capi_normalizers.model.values import Object

KIND = ("infrastructure.cluster.x-k8s.io", "AWSCluster")
CONTROLLER = "cluster-api-provider-aws-controller"
DRIFT_EVERY = 20


def name(number: int) -> str:
    return f"cluster-{number:05d}"


def manifest(number: int, subnets: int = 4, drifted: bool = False) -> Object:
    items = [
        {
            "id": f"net-{index}",
            "availabilityZone": f"eu-west-1{'abc'[index % 3]}",
            "cidrBlock": f"10.{index // 256}.{index % 256}.0/24",
            "tags": {"team": "search" if drifted and index % (4 * DRIFT_EVERY) == 0 else "payments"},
        }
        for index in range(subnets)
    ]
    return {
        "apiVersion": f"{KIND[0]}/v1beta2",
        "kind": KIND[1],
        "metadata": {"name": name(number), "namespace": "fleet"},
        "spec": {"region": "eu-west-1", "sshKeyName": "fleet", "network": {"subnets": items}},
    }


def reconciled(applied: Object) -> Object:
    """The fields that CAPA writes, as an object to apply."""
    subnets = [
        {"id": item["id"], "resourceID": f"subnet-{index:08x}", "routeTableId": f"rtb-{index:08x}", "isPublic": False}
        | {"zoneType": "availability-zone", "tags": {"Name": item["id"]}}
        for index, item in enumerate(applied["spec"]["network"]["subnets"])
    ]
    own = applied["metadata"]["name"]
    network = {"subnets": subnets, "vpc": {"id": "vpc-01", "cidrBlock": "10.0.0.0/8", "internetGatewayId": "igw-01"}}
    marks = {
        "finalizers": ["awscluster.infrastructure.cluster.x-k8s.io"],
        "labels": {"cluster.x-k8s.io/cluster-name": own},
    }
    spec = {"network": network, "controlPlaneEndpoint": {"host": f"{own}.elb.example.com", "port": 6443}}
    return applied | {"metadata": applied["metadata"] | marks, "spec": spec}


def renamed(obj: Object, number: int) -> Object:
    """A copy of a stored object, managedFields and all, as another cluster of the fleet."""
    return json.loads(json.dumps(obj).replace(obj["metadata"]["name"], name(number)))  # type: ignore[no-any-return]
