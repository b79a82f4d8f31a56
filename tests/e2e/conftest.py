import pytest

import apiserver
from support.programs import require

CRDS = [
    (("infrastructure.cluster.x-k8s.io", "AWSCluster"), "v1beta2"),
    (("infrastructure.cluster.x-k8s.io", "AWSMachineTemplate"), "v1beta2"),
    (("cluster.x-k8s.io", "MachineDeployment"), "v1beta1"),
    (("cluster.x-k8s.io", "Cluster"), "v1beta2"),
    (("cluster.x-k8s.io", "ClusterClass"), "v1beta2"),
    (("controlplane.cluster.x-k8s.io", "KubeadmControlPlaneTemplate"), "v1beta2"),
]


@pytest.fixture(scope="session")
def server():
    require("etcd", "kube-apiserver", "kubectl")
    with apiserver.running() as running:
        running.install([apiserver.crd_from_facts(*crd) for crd in CRDS])
        running.kubectl("create", "namespace", "fleet")
        yield running
