"""The example fleet, as files and as objects, and edits of objects by JSON pointer."""

import json
import shutil

from support.objects import CLUSTER, load, load_all, make
from support.places import ROOT
from support.programs import commit, git

EXAMPLE = ROOT / "examples/fleet"
URL = "https://git.example.com/platform/fleet.git"


def repository(folder):
    shutil.copytree(EXAMPLE, folder)
    commit(folder)
    git(folder, "remote", "add", "origin", URL)
    return folder


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def objects():
    found = [obj for name in ("class", "templates") for obj in load_all((EXAMPLE / f"class/{name}.yaml").read_text())]
    for file in sorted(EXAMPLE.glob("clusters/*.yaml")):
        values = load((EXAMPLE / "chart/values.yaml").read_text()) | load(file.read_text())
        topology = {"classRef": {"name": "standard"}, "version": values["version"]}
        topology |= {
            "controlPlane": {"replicas": values["controlPlane"]},
            "workers": {"machineDeployments": values["workers"]},
        }
        topology |= {"variables": values["variables"]} if "variables" in values else {}
        found.append(make(CLUSTER, {"spec": {"topology": topology}}, file.stem))
    return found


def edited(objects, edits):
    """`edits` gives `Kind/name /a/pointer` its new value. None removes, and the step `-` appends."""
    objects = json.loads(json.dumps(objects))
    for place, value in edits.items():
        name, _, pointer = place.partition(" ")
        holder, step = objects, [f"{obj['kind']}/{obj['metadata']['name']}" for obj in objects].index(name)
        for word in pointer.split("/")[1:]:
            holder, step = holder[step], int(word) if word.isdecimal() else word
        if value is None:
            del holder[step]
        elif step == "-":
            holder.append(value)
        else:
            holder[step] = json.loads(json.dumps(value))
    return objects
