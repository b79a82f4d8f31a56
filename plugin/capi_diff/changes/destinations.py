"""Which of the hosts' destinations are management clusters. Without `--destination`, only words show that."""

import re
from collections.abc import Iterator, Sequence

from . import needs, wrappers
from .needs import CLUSTER_API
from .pairing import Source

_VALUES_OF_A_CLUSTER = re.compile(
    rb"""(?i)\b(kubernetesVersion|controlPlane|machineDeployments|machinePools|nodeGroups|nodePools|clusterClass"""
    rb"""|instanceType|machineType|machineFlavor)["']?:|[-"](capi|cluster)["]|"cluster-(?!api|autoscaler|issuer)"""
)
"""A key of a chart that makes clusters, or such a chart's name in its host."""
_GROUP_KINDS = re.compile(rb"kind\W+(Cluster|ClusterClass|MachineDeployment|MachinePool)\b")


def shows_clusters(unrendered: Source) -> bool:
    return needs.mentions(unrendered, CLUSTER_API, _GROUP_KINDS) or needs.mentions(unrendered, _VALUES_OF_A_CLUSTER)


def only_for_workload_clusters(sources: Sequence[Source]) -> Iterator[tuple[Source, str]]:
    """Each source with its destination, if that is another cluster and no source shows that it manages clusters."""
    elsewhere = {source: [side.host.cluster_of_its_objects() for side in source.sides] for source in sources}
    elsewhere = {source: clusters for source, clusters in elsewhere.items() if all(clusters)}
    managing = {name for source, names in elsewhere.items() if _holds_clusters(source) for name in names}
    for source, clusters in elsewhere.items():
        is_opaque = any(side.is_remote or side.error for side in source.sides)
        is_ours = needs.mentions(source, CLUSTER_API) or (is_opaque and shows_clusters(source))
        if managing.isdisjoint(clusters) and not is_ours:
            yield source, clusters[-1]


def _holds_clusters(source: Source) -> bool:
    return needs.mentions(source, CLUSTER_API, _GROUP_KINDS) or needs.mentions(source, wrappers.mention_of_clusters())
