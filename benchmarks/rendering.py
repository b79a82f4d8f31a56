"""Following the example fleet's ApplicationSet to 100 Applications, and planning one edit among 500."""

import shutil
import subprocess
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
    yield race("`render --follow`: 100 Applications", ours, "helm on one after another", theirs, 0.85, 3)
    few, many = (_one_edit_among(home / f"fleet-{size}", size) for size in (5, 500))
    yield race("`plan`: one edited values file among 500 Applications", many, "among 5", few, 3, 5)


def _one_edit_among(repository: Path, size: int) -> Job:
    shutil.copytree(EXAMPLE_FLEET, repository, ignore=shutil.ignore_patterns("clusters", "flux"))
    (repository / "clusters").mkdir()
    for number in range(size):
        (repository / f"clusters/edge-{number:03d}.yaml").write_text("version: v1.33.1\n")
    git = ["git", "-C", str(repository), "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for step in (["init", "-b", "main"], ["add", "-A"], ["commit", "-m", "Add the fleet"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    (repository / "clusters/edge-003.yaml").write_text("version: v1.33.2\n")
    return Job(["env", "-C", str(repository), PROGRAM, "plan", "argocd"], 0, "This change replaces")
