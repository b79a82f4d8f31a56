"""`migrate` on a fleet in which half of the clusters share a class."""

from collections.abc import Iterator
from pathlib import Path

from measuring import PROGRAM, Job, Row, peak_megabytes, race

_SAMPLES = Path(__file__).resolve().parents[1] / "tests/support/v1beta1"


def _job(home: Path, count: int) -> Job:
    """Each cluster has a file, and each of the class's has a value of its own."""
    folder = home / str(count)
    folder.mkdir()
    *shared, cluster, _ = (_SAMPLES / "class.yaml").read_text().split("---\n")
    standalone = (_SAMPLES / "standalone.yaml").read_text()
    (folder / "class.yaml").write_text("---\n".join(shared))
    for number in range(count // 2):
        (folder / f"mill-{number}.yaml").write_text(standalone.replace("mill", f"mill-{number}"))
        (folder / f"prod-{number}.yaml").write_text(
            cluster.replace("prod", f"prod-{number}").replace('"4"', f'"{number}"')
        )
    return Job([PROGRAM, "migrate", "--check", str(folder)], 1, "would rewrite")


def measure(home: Path) -> Iterator[Row]:
    large, small = _job(home, 2000), _job(home, 200)
    yield race("`migrate --check`: 2,000 clusters", large, "200 clusters", small, 11, 1)
    more, less = peak_megabytes(large), peak_megabytes(small)
    yield Row("Its peak memory", f"{more:.0f} MB", f"200 clusters: {less:.0f} MB", more / less, 11)
