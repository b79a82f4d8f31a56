"""An OCI registry on loopback."""

import contextlib
import hashlib
import http.server
import json
import threading
from urllib.parse import urlsplit

from support.objects import load, make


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


@contextlib.contextmanager
def running():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server:
        server.asked, server.held, server.url = [], {}, f"oci://127.0.0.1:{server.server_port}/team"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def oci_repository(url, ref):
    return make("source.toolkit.fluxcd.io/v1 OCIRepository", {"spec": {"url": url, "ref": load(ref)}}, "oci")
