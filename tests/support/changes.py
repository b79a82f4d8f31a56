"""A repository with a base commit and a change on top, and what `plan` says about that."""

import json

from support.fleet import URL
from support.objects import load, make
from support.programs import commit
from support.repository import Repository

FINALIZER = "resources-finalizer.argocd.argoproj.io"
WORKERS_TEMPLATE = """apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: web, namespace: fleet, annotations: {{ toJson .Values.annotations }}}
spec:
  clusterName: shop
  replicas: 5
  selector: {}
  template:
    spec:
      clusterName: shop
      version: {{ .Values.version }}
      bootstrap: {dataSecretName: boot}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: small}
"""
OLD, NEW = "v1.33.1", "v1.33.2"


def workers(version=OLD, name="web", namespace="fleet", **annotations):
    text = WORKERS_TEMPLATE.replace("{{ .Values.version }}", version)
    obj = load(text.replace("{{ toJson .Values.annotations }}", json.dumps(annotations)))
    obj["metadata"] |= {"name": name, "namespace": namespace}
    return obj


def marked(key, value, version=OLD):
    return workers(version, **{key: value})


def synced(path, name="app", finalizers=(FINALIZER,), **spec):
    """An Application that prunes by itself."""
    destination = {"server": "https://kubernetes.default.svc", "namespace": "fleet"}
    source = {"repoURL": URL, "path": path} | spec.pop("source", {})
    spec = {"source": source, "destination": destination, "syncPolicy": {"automated": {"prune": True}}} | spec
    return make("argoproj.io/v1alpha1 Application", {"metadata": {"finalizers": list(finalizers)}, "spec": spec}, name)


def release(spec="{}", **chart):
    chart = {"chart": "chart", "sourceRef": {"kind": "GitRepository", "name": "git"}} | chart
    return make("helm.toolkit.fluxcd.io/v2 HelmRelease", {"spec": {"chart": {"spec": chart}} | load(spec)}, "shop")


def behind(condition):
    return f"{{{{ if {condition} }}}}\n{WORKERS_TEMPLATE}{{{{ end }}}}"


def chart(folder="chart", template=WORKERS_TEMPLATE, values=None, **description):
    return {
        f"{folder}/Chart.yaml": {"apiVersion": "v2", "name": "chart", "version": "1.0.0"} | description,
        f"{folder}/templates/web.yaml": template,
        f"{folder}/values.yaml": {"version": OLD, "annotations": {}} | (values or {}),
    }


class Plan:
    def __init__(self, done):
        self.status, self.errors = done.returncode, done.stderr
        self.report = json.loads(done.stdout or "{}")
        self.groups = sorted(f"{one['effect']} {one['group']}" for one in self.report.get("groups", ()))
        self.fates = {one["path"]: one["fate"] for one in self.report.get("ledger", ())}
        self.doubts = " ".join(f"{one['what']}: {one['reason']}" for one in self.report.get("doubts", ()))
        self.deletions = self.report.get("deletions", [])


class Changing(Repository):
    def write(self, files):
        """A list is several documents, and None removes a file."""
        for path, contents in files.items():
            if contents is None:
                (self.root / path).unlink()
            else:
                self.save(path, *(contents if isinstance(contents, list) else [contents]))

    def change(self, base, head):
        self.write(base)
        commit(self.root)
        self.write(head)
        return self

    def plan(self, *arguments, **options):
        return Plan(self.run("plan", "--base-ref", "main", "-o", "json", *arguments, **options))

    def headline(self, *arguments):
        return self.run("plan", "--base-ref", "main", *arguments).stdout.partition("\n")[0]
