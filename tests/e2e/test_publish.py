"""examples/flux/publish.sh, with the real flux, against a small registry of our own on loopback."""

import hashlib
import http.server
import io
import tarfile
import threading

from support.places import ROOT
from support.programs import require, run, save


class Registry(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        body = self.body()
        if body.startswith(b"\x1f\x8b"):
            self.server.layers.append(body)
        self.send_response({"GET": 200, "HEAD": 404, "POST": 202, "PATCH": 202, "PUT": 201}[self.command])
        self.send_header("Location", "/v2/fleet/blobs/uploads/1")
        self.send_header("Docker-Content-Digest", "sha256:" + hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", "0")
        self.end_headers()

    def body(self):
        if "Transfer-Encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while not chunks or chunks[-1]:
            chunks.append(self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2])
        return b"".join(chunks)

    do_GET = do_HEAD = do_POST = do_PATCH = do_PUT = answer


def test_what_is_pushed_is_normalized(server, tmp_path):
    require("flux", "kustomize", "git")
    save(tmp_path / "clusters/workers.yaml", (ROOT / "examples/kustomize/workers.yaml").read_text())
    save(tmp_path / "clusters/kustomization.yaml", "resources: [workers.yaml]")
    commit = "git init -q && git remote add origin https://git.example.com/a && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a"
    run("sh", "-c", commit, cwd=tmp_path, status=0)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Registry) as registry:
        registry.layers = []
        threading.Thread(target=registry.serve_forever, daemon=True).start()
        target = f"oci://127.0.0.1:{registry.server_port}/fleet:1"
        run(
            ROOT / "examples/flux/publish.sh",
            "clusters",
            target,
            "--insecure-registry",
            cwd=tmp_path,
            env=server.env,
            status=0,
        )
        registry.shutdown()
    with tarfile.open(fileobj=io.BytesIO(registry.layers[0])) as layer:
        assert b"nodeDrainTimeout: 10m0s" in layer.extractfile("manifests.yaml").read()
