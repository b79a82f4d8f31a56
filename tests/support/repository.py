"""A small Git repository that `capi-diff render` is run on, and the hosts' objects to put into it."""

from support.fleet import URL
from support.objects import load, load_all, make
from support.programs import capi_diff, git, require, save

TEMPLATE = """apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data: {{ toJson (omit .Values "global") }}
"""
SOURCE = make("source.toolkit.fluxcd.io/v1 GitRepository", {"spec": {"url": URL}}, "git")


def config(name, **data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}


def application_spec(source="{}", **spec):
    destination = {"server": "https://kubernetes.default.svc", "namespace": "apps"}
    return {"source": {"repoURL": URL} | load(source), "destination": destination} | spec


def application(source="{}", name="app", **spec):
    return make("argoproj.io/v1alpha1 Application", {"spec": application_spec(source, **spec)}, name)


def application_set(generator, name, source, **spec):
    template = {"metadata": {"name": name}, "spec": application_spec(source)}
    generators = [load(generator.replace(" URL", f' "{URL}"'))]
    return make(
        "argoproj.io/v1alpha1 ApplicationSet", {"spec": {"generators": generators, "template": template} | spec}
    )


def release(spec):
    chart = {"chart": {"spec": {"chart": "./chart", "sourceRef": {"kind": "GitRepository", "name": "git"}}}}
    return make("helm.toolkit.fluxcd.io/v2 HelmRelease", {"spec": chart | load(spec)})


def kustomization(spec, name="sync"):
    spec = {"prune": True, "sourceRef": {"kind": "GitRepository", "name": "git"}} | load(spec)
    return make("kustomize.toolkit.fluxcd.io/v1 Kustomization", {"spec": spec}, name)


class Repository:
    def __init__(self, root):
        require("git", "helm", "kustomize", "flux")
        self.root = root
        root.mkdir()
        git(root, "init")
        git(root, "remote", "add", "origin", "git@git.example.com:platform/fleet")

    def save(self, path, *contents):
        return save(self.root / path, *contents)

    def chart(self, folder="chart", **description):
        self.save(f"{folder}/Chart.yaml", {"apiVersion": "v2", "name": folder, "version": "1.0.0"} | description)
        self.save(f"{folder}/templates/a.yaml", TEMPLATE)
        self.save(f"{folder}/values.yaml", "{a: chart}")

    def run(self, *arguments, **options):
        return capi_diff(*arguments, cwd=self.root, env={"XDG_CACHE_HOME": str(self.root.parent / "cache")}, **options)

    def rendered(self, *arguments):
        """The data of each ConfigMap, by namespace and name."""
        found = load_all(self.run("render", *arguments, status=0).stdout)
        maps = (obj for obj in found if obj["kind"] == "ConfigMap")
        return {f"{obj['metadata'].get('namespace', '')}/{obj['metadata']['name']}": obj.get("data") for obj in maps}

    def followed(self, *hosts, flags=()):
        self.save("hosts/all.yaml", *hosts)
        return self.rendered("--follow", "hosts", *flags)

    def refusal(self, *hosts):
        self.save("hosts/all.yaml", *hosts)
        done = self.run("render", "--follow", "hosts", status=2)
        assert done.stdout == ""
        return done.stderr
