"""Following the example fleet's ApplicationSet to 100 Applications."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from measuring import EXAMPLE_FLEET, PROGRAM, Job, Row, race

_ONE_AFTER_ANOTHER = (
    'for file in clusters/*; do helm template "${file:9:-5}" chart --namespace fleet --values "$file"; done'
)


def measure(home: Path) -> Iterator[Row]:
    shutil.copytree(EXAMPLE_FLEET, repository := home / "fleet", ignore=shutil.ignore_patterns("clusters"))
    (repository / "clusters").mkdir()
    for number in range(100):
        (repository / f"clusters/edge-{number:02d}.yaml").write_text(f"version: v1.33.{number}\n")
    ours = Job(["env", "-C", str(repository), PROGRAM, "render", "argocd/clusters.yaml"], 0, "v1.33.99")
    theirs = Job(["env", "-C", str(repository), "bash", "-c", _ONE_AFTER_ANOTHER], 0, "v1.33.99")
    yield race("`render --follow`: 100 Applications", ours, "helm on one after another", theirs, 0.7, 3)
