"""`plan` on a fleet that shares the example's class."""

from collections.abc import Iterator
from pathlib import Path

from capi_normalizers.model.values import Object
from measuring import EXAMPLE_FLEET, PROGRAM, Job, Row, race, write


def cluster(number: int) -> Object:
    """Each has a value of its own, so that no two share a patched template."""
    groups = [{"name": "web", "class": "general", "replicas": 3}, {"name": "train", "class": "gpu", "replicas": 2}]
    topology = {
        "classRef": {"name": "standard"},
        "version": "v1.33.4",
        "controlPlane": {"replicas": 3},
        "workers": {"machineDeployments": groups},
        "variables": [{"name": "auditDays", "value": number + 1}],
    }
    metadata = {"name": f"cluster-{number:05d}"}
    return {
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "Cluster",
        "metadata": metadata,
        "spec": {"topology": topology},
    }


def _side(folder: Path, count: int, argument: str) -> str:
    write(folder / "clusters.yaml", map(cluster, range(count)))
    for name in ("class.yaml", "templates.yaml"):
        (folder / name).write_text((EXAMPLE_FLEET / "class" / name).read_text().replace("audit-log-maxage", argument))
    return str(folder)


def measure(home: Path) -> Iterator[Row]:
    def job(count: int, argument: str, answer: str) -> Job:
        head, base = (_side(home / f"{one}-{count}", count, one) for one in (argument, "audit-log-maxage"))
        return Job([PROGRAM, "plan", head, "--base", base], int(head != base), answer)

    def changed(count: int) -> Job:
        return job(count, "audit-log-maxbackup", f"replaces {3 * count:,} machines in {count:,} of {count:,} clusters")

    unchanged = job(500, "audit-log-maxage", "replaces no machine")
    yield race(
        "`plan`: a changed template in a patch that 500 clusters share", changed(500), "no change", unchanged, 4, 11
    )
    yield race("The same for 5,000 clusters", changed(5000), "500 clusters", changed(500), 11, 3)
