"""The real kubectl behind proxies, gateways and credential plugins, all our own and on loopback."""

import contextlib
import http.server
import json
import os
import pty
import subprocess
import threading

import pytest

from support.objects import CONFIG_MAP, dump, make
from support.programs import capi_diff, older_tools, require, save

STORED = make(CONFIG_MAP, "{data: {a: old}}")
RESOURCES = [{"name": "configmaps", "kind": "ConfigMap", "namespaced": True, "verbs": ["get", "list"]}]
CLUSTER = {
    "/api": {"kind": "APIVersions", "versions": ["v1"]},
    "/apis": {"kind": "APIGroupList", "groups": []},
    "/api/v1": {"kind": "APIResourceList", "groupVersion": "v1", "resources": RESOURCES},
    "/api/v1/namespaces/fleet/configmaps": {"apiVersion": "v1", "kind": "ConfigMapList", "items": [STORED]},
    "/api/v1/namespaces/fleet/configmaps/shop": STORED,
}


@contextlib.contextmanager
def gateway(pages, folder, path=""):
    """A kubeconfig for a server with these pages. A number is an error page of that status."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages.get(self.path.partition("?")[0], 404)
            body = b"<html>error</html>" if isinstance(page, int) else json.dumps(page).encode()
            self.send_response(page if isinstance(page, int) else 200)
            self.send_header("Content-Type", "text/html" if isinstance(page, int) else "application/json")
            self.end_headers()
            self.wfile.write(body)

    require("kubectl")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        config = {
            "current-context": "a",
            "contexts": [{"name": "a", "context": {"cluster": "a"}}],
            "clusters": [{"name": "a", "cluster": {"server": f"http://127.0.0.1:{listener.server_port}{path}"}}],
        }
        yield {"KUBECONFIG": save(folder / "config", config), "KUBECACHEDIR": str(folder / "cache")}
        listener.shutdown()


def manifests(count):
    return "---\n".join(dump(make(CONFIG_MAP, "{data: {a: old}}", "shop" + "x" * n)) for n in range(count))


@pytest.mark.parametrize("page", [404, {"message": "please sign in"}], ids=["404", "foreign JSON"])
@pytest.mark.parametrize(
    ("url", "count"),
    [("/api/v1", 1), ("/api/v1/namespaces/fleet/configmaps/shop", 1), ("/api/v1/namespaces/fleet/configmaps", 5)],
)
def test_a_proxys_page_is_a_failure_and_never_missing(tmp_path, url, count, page):
    with gateway(CLUSTER | {url: page}, tmp_path) as env:
        done = capi_diff("diff", stdin=manifests(count), env=env, status=2)
    assert "proxy" in done.stderr and done.stdout == ""


def test_nor_is_it_missing_when_several_objects_are_got_by_name(tmp_path):
    with gateway(CLUSTER | {"/api/v1/namespaces/fleet/configmaps": 403}, tmp_path) as env:
        assert "proxy" in capi_diff("diff", stdin=manifests(5), env=env, status=2).stderr


@pytest.mark.parametrize("older", [False, True], ids=["kubectl 1.34", "kubectl 1.33"])
def test_a_path_in_the_servers_url_picks_the_cluster(tmp_path, older):
    behind_path = {
        f"/k8s/c-1{url}": json.loads(json.dumps(page).replace("old", "new")) for url, page in CLUSTER.items()
    }
    with gateway(CLUSTER | behind_path, tmp_path, "/k8s/c-1") as env:
        env |= older_tools() if older else {}
        assert "new -> old" in capi_diff("diff", stdin=manifests(1), env=env, status=1).stdout


def with_plugin(server, folder, user, mode, script):
    credential = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": user}}
    command = ["-c", f"{script}; echo '{json.dumps(credential)}'"]
    plugin = {"apiVersion": credential["apiVersion"], "command": "sh", "args": command, "interactiveMode": mode}
    config = json.loads(server.kubeconfig.read_text()) | {"users": [{"name": "admin", "user": {"exec": plugin}}]}
    return server.env | {"KUBECONFIG": save(folder / "config", config)}


def test_a_plugins_chatter_does_not_hide_that_a_list_is_forbidden(server, tmp_path):
    rules = [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get"]}]
    server.apply([make("rbac.authorization.k8s.io/v1 ClusterRole", {"rules": rules}, "getter")])
    server.kubectl("create", "clusterrolebinding", "getter", "--clusterrole=getter", "--user=getter")
    env = with_plugin(server, tmp_path, "getter", "Never", "echo signing in >&2")
    assert "5 missing" in capi_diff("diff", stdin=manifests(5), env=env, status=1).stdout


def test_a_plugin_may_ask_on_the_terminal(server, tmp_path):
    env = with_plugin(server, tmp_path, "admin", "Always", "printf 'Code: ' >&2; read code; test $code = 42 || exit")
    ours, theirs = pty.openpty()
    command = ["capi-diff", "diff", save(tmp_path / "a.yaml", manifests(1))]
    with subprocess.Popen(command, env=env, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE) as process:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
                os.write(ours, b"42\n" * chunk.count(b"Code:"))
        assert b"1 missing" in process.stdout.read() and b"Code:" in shown and b"NotFound" not in shown
