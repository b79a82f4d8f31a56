"""OCI charts and artifacts, which the real helm and flux push to a registry on loopback."""

import hashlib
import http.server
import json
import threading
from urllib.parse import urlsplit

import pytest

from support.objects import load, make
from support.programs import run, save
from support.repository import application, config, kustomization, release


class Registry(http.server.BaseHTTPRequestHandler):
    """As much of the OCI distribution API as those two use."""

    timeout = 1  # flux tries TLS first, whose greeting may hold no end of line.

    def log_message(self, *_):
        self.server.asked.append(self.requestline)

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        headers |= {"Content-Length": len(body), "Docker-Content-Digest": headers.pop("digest", digest(body))}
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def body(self):
        if "chunked" not in self.headers.get("Transfer-Encoding", ""):
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        data = b""
        while size := int(self.rfile.readline(), 16):
            data += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return data

    def do_GET(self):
        path, held = urlsplit(self.path).path, self.server.held
        if path.endswith("/tags/list"):
            start = path.replace("tags/list", "manifests/")
            tags = [one.removeprefix(start) for one in held if one.startswith(start) and ":" not in one]
            return self.answer(200, json.dumps({"tags": tags}).encode())
        kind, data = held.get(path, ("", b""))
        self.answer(200 if kind or path == "/v2/" else 404, data, Content_Type=kind)

    def do_HEAD(self):
        self.do_GET()

    def do_POST(self):
        self.answer(202, Location=f"{urlsplit(self.path).path}one")

    def do_PATCH(self):
        data, folder = self.body(), self.path.partition("/uploads/")[0]
        self.server.held[f"{folder}/{digest(data)}"] = "blob", data
        self.answer(202, Location=self.path)

    def do_PUT(self):
        data, path = self.body(), urlsplit(self.path).path
        folder = path.partition("/uploads/")[0] if "/uploads/" in path else path.rpartition("/")[0]
        self.server.held[path] = self.server.held[f"{folder}/{digest(data)}"] = self.headers["Content-Type"], data
        self.answer(201, digest=digest(data))


def digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


@pytest.fixture
def registry():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server:
        server.asked, server.held, server.url = [], {}, f"oci://127.0.0.1:{server.server_port}/team"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def oci_repository(url, ref):
    return make("source.toolkit.fluxcd.io/v1 OCIRepository", {"spec": {"url": url, "ref": load(ref)}}, "oci")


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
