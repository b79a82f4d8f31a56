"""OCI charts and artifacts, which the real helm and flux push to a registry on loopback."""

import pytest

from support.objects import make
from support.programs import run, save
from support.registry import digest, oci_repository, running
from support.repository import application, config, kustomization, release


@pytest.fixture
def registry():
    with running() as server:
        yield server


def test_each_way_to_name_a_chart_in_a_registry(repo, registry, tmp_path):
    for version in ("1.0.0", "1.1.0"):
        repo.chart(version=version)
        repo.save("chart/values.yaml", {"a": version})
        repo.save("chart/prod.yaml", {"a": "prod"})
        run("helm", "package", repo.root / "chart", "--destination", tmp_path, status=0)
        run("helm", "push", tmp_path / f"chart-{version}.tgz", registry.url, "--plain-http", status=0)
    first = registry.held["/v2/team/chart/manifests/latest"] = registry.held["/v2/team/chart/manifests/1.0.0"]
    url, by_ref = f"{registry.url}/chart", release("{chartRef: {kind: OCIRepository, name: oci}, chart: null}")
    helm_repository = make("source.toolkit.fluxcd.io/v1 HelmRepository", {"spec": {"url": registry.url, "type": "oci"}})
    by_name = release("{chart: {spec: {chart: chart, version: 1.x, sourceRef: {kind: HelmRepository, name: shop}}}}")
    without_scheme = registry.url.removeprefix("oci://")
    ways = [
        ("1.0.0", by_ref, oci_repository(url, "{tag: 1.0.0}")),
        ("1.0.0", by_ref, oci_repository(url, "{}")),
        ("1.1.0", by_ref, oci_repository(url, "{tag: 1.0.0, semver: '>=1.0.0'}")),
        ("1.0.0", by_ref, oci_repository(url, f"{{tag: 1.1.0, digest: '{digest(first[1])}'}}")),
        ("1.1.0", by_name, helm_repository),
        ("1.0.0", application(f"{{repoURL: '{without_scheme}', chart: chart, targetRevision: 1.0.0}}")),
        ("1.1.0", application(f"{{repoURL: '{url}', path: ., targetRevision: 1.1.0}}")),
        ("prod", application(f"{{repoURL: '{url}', targetRevision: 1.1.0, helm: {{valueFiles: [prod.yaml]}}}}")),
    ]
    for value, *hosts in ways:
        registry.asked.clear()
        assert "--allow-remote" in repo.refusal(*hosts) and registry.asked == []
        assert list(repo.followed(*hosts, flags=["--allow-remote"]).values()) == [{"a": value}]


def test_an_artifact_of_manifests(repo, registry, tmp_path):
    save(tmp_path / "published/deploy/a.yaml", config("a", key="${v}"))
    url, flags = (
        f"{registry.url}/manifests",
        [f"--path={tmp_path}/published", "--source=a", "--revision=a", "--timeout=20s"],
    )
    run("flux", "push", "artifact", f"{url}:stable", *flags, status=0)
    sync = kustomization("{path: deploy, sourceRef: {kind: OCIRepository, name: oci}, postBuild: {substitute: {v: w}}}")
    app = application(f"{{repoURL: '{url}', targetRevision: stable, path: deploy}}")
    for value, *hosts in [("w", sync, oci_repository(url, "{tag: stable}")), ("${v}", app)]:
        registry.asked.clear()
        assert "--allow-remote" in repo.refusal(*hosts) and registry.asked == []
        assert list(repo.followed(*hosts, flags=["--allow-remote"]).values()) == [{"key": value}]
    repo.save("deploy/a.yaml", config("a", key="not yet published"))
    assert "--repo" in repo.run("render", "--follow", "hosts", "--allow-remote", status=2).stderr
    assert repo.followed(app, flags=["--repo", f"{url}=."]) == {"apps/a": {"key": "not yet published"}}
