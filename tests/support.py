"""What the tests share: running the program as a user does, and building small objects."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import apiserver
from capi_diff import yaml_writer
from capi_normalizers import format_path, objects, yaml_reader

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(
    not (SHARED / "cases").is_dir(), reason="the recorded cases are not beside the checkout"
)
dump = yaml_writer.dump


def require(*programs):
    if missing := apiserver.lacking(*programs):
        reason = f"needs {', '.join(missing)}: install micromamba or conda, or set KUBEBUILDER_ASSETS"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def run(*command, stdin="", env=None, status=None, **options):
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    done = subprocess.run(
        list(map(str, command)), input=data, env=os.environ | (env or {}), capture_output=True, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr, done.stderr
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def capi_diff(*arguments, **options):
    return run("capi-diff", *arguments, **options)


def load_all(text):
    values = [document.value for document in yaml_reader.read(text, "test")]
    return [item for value in values for item in (value.get("items", [value]))]


def load(text):
    return yaml_reader.read(text, "test")[0].value


def save(path, *contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("---\n".join(part if isinstance(part, str) else dump(part) for part in contents).encode())
    return str(path)


def make(kind, body="{}", name="shop", **metadata):
    """`make("apps/v1 Deployment", "{spec: {replicas: 1}}")`, in the namespace fleet."""
    api_version, kind = kind.split()
    head = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": "fleet", **metadata}}
    return head | (load(body) if isinstance(body, str) else body)


def applied_as(live, manifest):
    """The live object with `manifest` in its last-applied annotation."""
    annotations = objects.annotations(live) | {objects.LAST_APPLIED: json.dumps(manifest)}
    return live | {"metadata": live["metadata"] | {"annotations": annotations}}


def drift(report):
    return [format_path(finding.path) for result in report.objects for finding in result.drift]


def recorded_cases(ending=""):
    return sorted(SHARED.glob(f"cases/*{ending}"))


AWS_CLUSTER = "infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster"
WORKERS = "cluster.x-k8s.io/v1beta1 MachineDeployment"
PLANE = "controlplane.cluster.x-k8s.io/v1beta1 KubeadmControlPlane"
CLUSTER = "cluster.x-k8s.io/v1beta2 Cluster"
CONFIG_MAP = "v1 ConfigMap"
FORMATS = ("text", "unified", "json", "patch", "markdown")
