"""Whenever rendering everything on both sides shows a difference, `plan` reports it or exits 2."""

import json
import random

import pytest

from support.changes import WORKERS_TEMPLATE, Changing, chart, synced, workers
from support.fleet import URL
from support.objects import load_all, make
from support.programs import git
from support.repository import SOURCE, config, kustomization

TEMPLATE = WORKERS_TEMPLATE.replace("name: web,", "name: {{ .Values.name }},")
ROOT = {"root/root.yaml": synced("hosts", "root"), "hosts/source.yaml": SOURCE}


def by_directory(name, version):
    return {f"hosts/{name}.yaml": synced(f"plain/{name}", name), f"plain/{name}/web.yaml": workers(version, name)}


def by_overlay(name, version):
    return {
        f"hosts/{name}.yaml": synced(f"overlays/{name}", name),
        f"overlays/{name}/kustomization.yaml": {"resources": [f"../../bases/{name}"], "components": ["../../common"]},
        f"bases/{name}/kustomization.yaml": {"resources": ["web.yaml"]},
        f"bases/{name}/web.yaml": workers(version, name),
    }


def by_values_file(name, version):
    host = synced("chart", name, source={"helm": {"valueFiles": [f"/values/{name}.yaml"]}})
    return {f"hosts/{name}.yaml": host, f"values/{name}.yaml": {"name": name, "version": version}}


def by_inline_values(name, version):
    return {
        f"hosts/{name}.yaml": synced(
            "chart", name, source={"helm": {"valuesObject": {"name": name, "version": version}}}
        )
    }


def by_generator(name, version):
    generator = {"git": {"repoURL": URL, "files": [{"path": f"sets/{name}.json"}]}}
    spec = synced("chart", source={"helm": {"values": "{name: {{name}}, version: {{version}}}"}})["spec"]
    body = {"spec": {"generators": [generator], "template": {"metadata": {"name": name}, "spec": spec}}}
    host = make("argoproj.io/v1alpha1 ApplicationSet", body, name)
    return {f"hosts/{name}.yaml": host, f"sets/{name}.json": json.dumps({"name": name, "version": version})}


def by_variable(name, version):
    sync = kustomization(
        f"{{path: flux/{name}, postBuild: {{substituteFrom: [{{kind: ConfigMap, name: {name}}}]}}}}", name
    )
    return {
        f"hosts/{name}.yaml": [sync, synced(f"settings/{name}", name)],
        f"settings/{name}/map.yaml": config(name, version=version),
        f"flux/{name}/web.yaml": workers("${version}", name),
    }


WAYS = (by_directory, by_overlay, by_values_file, by_inline_values, by_generator, by_variable)


def files_of(fleet, shared):
    component = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
    files = ROOT | chart(template=TEMPLATE, values={"annotations": {"shared": shared}})
    files["common/kustomization.yaml"] = component | {"commonAnnotations": {"shared": shared}}
    for name, (way, version) in fleet.items():
        files |= way(name, version)
    return files


def everything(repo):
    found = load_all(repo.run("render", "--follow", "root", status=0).stdout)
    return {obj["metadata"]["name"]: obj for obj in found if obj["kind"] == "MachineDeployment"}


@pytest.mark.parametrize("seed", range(20))
def test_no_difference_is_missed(tmp_path, seed):
    chance, repo = random.Random(seed), Changing(tmp_path / "repo")
    fleet = {f"group-{number}": (chance.choice(WAYS), "v1.33.1") for number in range(4)}
    base = files_of(fleet, "a")
    before = everything(repo.change(base, {}))
    for name in chance.sample([*fleet, "group-new"], chance.randint(1, 2)):
        way = fleet[name][0] if name in fleet and chance.random() < 0.7 else chance.choice(WAYS)
        fleet[name] = way, chance.choice(["v1.33.1", "v1.33.2", "v1.33.2"])
        if chance.random() < 0.2:
            del fleet[name]
    head = files_of(fleet, chance.choice("aab"))
    gone = [path for path in base if path not in head and (path.startswith("hosts/") or chance.random() < 0.5)]
    repo.write(head | dict.fromkeys(gone))
    if chance.random() < 0.5:
        git(repo.root, "add", "-A")
    after = everything(repo)
    differing = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
    for arguments in ((), ("--follow", "root")):
        plan = repo.plan(*arguments)
        told = {
            one["name"]
            for one in plan.report["objects"]
            if one["kind"] == "MachineDeployment" and one["status"] != "in-sync"
        }
        assert told == differing or (plan.status == 2 and not arguments and told >= differing), plan.errors
