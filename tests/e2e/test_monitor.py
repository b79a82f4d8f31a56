"""`capi-diff monitor` as a process on loopback, with a real Prometheus, and the chart that deploys it."""

import contextlib
import inspect
import json
import subprocess
import urllib.error
import urllib.parse
import urllib.request

import pytest

from apiserver import free_port
from capi_diff.cli import app
from support.changes import NEW, workers
from support.objects import load_all, make
from support.places import ROOT
from support.programs import require, run, save
from webhook_process import COMMAND, until

DRIFT = 'capi_diff_drifted_objects{cluster="shop",effect="rollout",namespace="fleet"}'
ENABLED = ("monitor.enabled=true", "monitor.repository.url=https://git.example.com/fleet.git", "webhook.enabled=false")
WATCHED = ("serviceMonitor.enabled=true", "alerts.enabled=true", "monitor.dashboard.enabled=true")


def get(port, path):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            f"http://127.0.0.1:{port}{path}"
        ) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()
    except urllib.error.URLError:
        return 0, ""


def metrics(port):
    lines = (line.rpartition(" ") for line in get(port, "/metrics")[1].splitlines() if not line.startswith("#"))
    return {name: float(value) for name, _, value in lines}


@contextlib.contextmanager
def started(*command):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


class Checkout:
    """As git-sync keeps it: each commit in a folder of its own, behind a link."""

    def __init__(self, home):
        self.link, self._home, self._commits = home / "current", home, 0

    def move_to(self, files):
        self._commits += 1
        for path, contents in files.items():
            save(self._home / f"commit-{self._commits}" / path, contents)
        (self._home / "next").symlink_to(f"commit-{self._commits}")
        (self._home / "next").replace(self.link)


@pytest.fixture
def monitored(tmp_path):
    checkout, port = Checkout(tmp_path), free_port()
    live = save(tmp_path / "live.yaml", workers(), make("v1 Secret", "{stringData: {word: hunter2hunter2}}"))
    checkout.move_to(
        {"c/web.yaml": workers(NEW), "c/secret.yaml": make("v1 Secret", "{stringData: {word: swordfish}}")}
    )
    flags = (f"--live={live}", f"--directory={checkout.link}", f"--port={port}", "--interval=100ms")
    with started(COMMAND[0], "monitor", "c", *flags) as process:
        until(lambda: get(port, "/readyz")[0] == 200)
        yield checkout, port
    assert process.returncode == 0


def test_only_a_whole_run_takes_drift_away(monitored):
    checkout, port = monitored
    assert metrics(port)[DRIFT] == metrics(port)["capi_diff_last_run_whole"] == 1
    assert json.loads(get(port, "/report")[1])["summary"]["drifted"] == 2
    assert not any(word in get(port, page)[1] for word in ("hunter2", "swordfish") for page in ("/report", "/metrics"))

    checkout.move_to({"c/web.yaml": "kind: [\napiVersion: v1\n"})
    until(lambda: metrics(port)["capi_diff_last_run_whole"] == 0)
    status, text = get(port, "/report")
    assert (metrics(port)[DRIFT], status) == (1, 503) and "c/web.yaml:" in text

    checkout.move_to({"c/web.yaml": workers(), "c/broken/kustomization.yaml": {"resources": ["../../../../out"]}})
    until(lambda: metrics(port)["capi_diff_unread_sources"] == 1)
    assert (metrics(port)[DRIFT], metrics(port)["capi_diff_last_run_whole"]) == (1, 0)

    waiver = {"kind": "MachineDeployment", "name": "web", "path": "spec.template.spec.version", "reason": "later"}
    waiver |= {"desired": NEW, "live": "v1.33.1", "until": "2999-01-01"}
    checkout.move_to({"c/web.yaml": workers(NEW), ".capi-diff.yaml": {"version": 1, "accept": [waiver]}})
    until(lambda: metrics(port)["capi_diff_last_run_whole"] == 1)
    found = metrics(port)
    assert DRIFT not in found
    assert (
        found['capi_diff_waiver_expiry_timestamp_seconds{kind="MachineDeployment",name="web",namespace=""}']
        == 32472230400
    )


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("-", "standard input"),
        ("--port=0", "standard input"),
        ("a --interval=5", "--interval takes"),
        ("a --interval=999999999d", "at most 7d"),
        ("a --host=a..b", "no host name"),
        ("--prune", "go together"),
    ],
)
def test_what_no_run_could_take_is_refused_at_once(tmp_path, arguments, says):
    assert says in run(COMMAND[0], "monitor", *arguments.split(), cwd=tmp_path, status=2).stderr


def test_a_checkout_that_is_not_there_yet_is_named(tmp_path):
    port = free_port()
    with started(COMMAND[0], "monitor", f"--directory={tmp_path}/current", f"--port={port}"):
        until(lambda: "/current of --directory does not exist" in get(port, "/report")[1])


def test_it_takes_each_option_of_diff_but_those_for_the_output():
    of_diff, own = (inspect.signature(command).parameters.keys() for command in (app.diff, app.monitor))
    assert of_diff - own == {"output", "fail_on", "no_fold", "allow_unknown", "color"}


def from_the_chart(*settings):
    require("helm")
    flags = (f"--set={one}" for one in settings)
    text = run("helm", "template", "capi-diff", ROOT / "chart", "--kube-version=1.34.0", *flags, status=0).stdout
    return {obj["kind"]: obj for obj in load_all(text)}


def test_the_chart_gives_it_the_nightly_jobs_access_and_no_more():
    (role,) = load_all((ROOT / "examples/nightly/clusterrole.yaml").read_text())
    made = from_the_chart(*ENABLED)
    assert made["ClusterRole"]["rules"] == role["rules"]
    assert "MutatingWebhookConfiguration" not in made


def test_prometheus_reads_the_metrics_the_alerts_and_the_dashboard(monitored, tmp_path):
    require("prometheus")
    (_, port), own_port, made = monitored, free_port(), from_the_chart(*ENABLED, *WATCHED)
    rules = save(tmp_path / "rules.yaml", made["PrometheusRule"]["spec"])
    target = {"targets": [f"127.0.0.1:{port}"], "labels": {"service": "capi-diff-monitor", "namespace": "default"}}
    scrape = {"job_name": "monitor", "honor_labels": True, "static_configs": [target]}
    every_second = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config = save(
        tmp_path / "config.yaml", {"global": every_second, "rule_files": [str(rules)], "scrape_configs": [scrape]}
    )

    def answer(query):
        status, text = get(own_port, "/api/v1/query?" + urllib.parse.urlencode({"query": query}))
        return json.loads(text)["data"]["result"] if status == 200 else None

    flags = (
        f"--config.file={config}",
        f"--storage.tsdb.path={tmp_path / 'data'}",
        f"--web.listen-address=127.0.0.1:{own_port}",
    )
    with started("prometheus", *flags):
        until(lambda: answer('ALERTS{alertname="CapiDiffDrift", namespace="fleet", cluster="shop", effect="rollout"}'))
        until(lambda: answer('ALERTS{alertname="CapiDiffMonitorIsBlind"}') == [])
        panels = json.loads(made["ConfigMap"]["data"]["capi-diff.json"])["panels"]
        answers = {panel["title"]: answer(panel["targets"][0]["expr"]) for panel in panels}
    assert None not in answers.values() and answers["Drifted objects"][0]["value"][1] == "2"
