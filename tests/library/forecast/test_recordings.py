"""Classes against what Cluster API's real topology controller made of them, and the providers' own classes."""

import json
import re

import pytest

from capi_normalizers import plan
from capi_normalizers.drift.compare import with_base
from capi_normalizers.forecast.managed_topology import Forecaster
from capi_normalizers.forecast.scopes import Scopes
from capi_normalizers.forecast.states import States
from capi_normalizers.knowledge import Knowledge
from capi_normalizers.model import objects
from capi_normalizers.model.values import dig
from capi_normalizers.topology import desired_state
from capi_normalizers.topology.sections import Section, Slot
from support.objects import load_all
from support.places import ROOT, SHARED, needs_shared

WRITTEN_LATER = (("spec", "controlPlaneEndpoint"), ("spec", "replicas"))
"""By the provider, and by the MachineDeployment's webhook for an autoscaled group."""


def read(path):
    return load_all(path.read_text())


def folders(pattern):
    return pytest.mark.parametrize(
        "folder",
        sorted([*ROOT.glob(f"tests/recorded/{pattern}"), *SHARED.glob(pattern)]),
        ids=lambda folder: folder.name,
    )


def generated(manifests):
    """Each group, with the objects that we make for it."""
    states = States(with_base(Knowledge.of(manifests, [], None, ()), manifests, [], "default"))
    scopes, forecaster = Scopes(states), Forecaster(states)
    for topology in filter(None, map(scopes.after, scopes.touched())):
        shared = desired_state.shared_variables(topology.cluster)
        for group in desired_state.groups_of(*topology).values():
            yield group, forecaster.generator.objects_of(group, desired_state.variables_of(group, shared))


def recorded_for(group, recorded):
    """The controller's own objects for a group, found by their references."""

    def target(holder, *path):
        return recorded.get((dig(holder, "spec", *path, "kind"), dig(holder, "spec", *path, "name")))

    cluster = recorded["Cluster", objects.identify(group.cluster).name]
    if group.section is Section.INFRASTRUCTURE:
        return {Slot.OWN: target(cluster, "infrastructureRef")}
    if group.section is Section.CONTROL_PLANE:
        plane = target(cluster, "controlPlaneRef")
        return {Slot.OWN: plane, Slot.MACHINES: target(plane, "machineTemplate", "spec", "infrastructureRef")}
    prefix = f"{objects.identify(cluster).name}-{group.name}"
    (workers,) = (
        obj for (kind, name), obj in recorded.items() if kind == "MachineDeployment" and name.startswith(prefix)
    )
    return {
        None: workers,
        Slot.BOOTSTRAP: target(workers, "template", "spec", "bootstrap", "configRef"),
        Slot.INFRASTRUCTURE: target(workers, "template", "spec", "infrastructureRef"),
    }


def variables(cluster):
    return {entry["name"]: entry["value"] for entry in dig(cluster, "spec", "topology", "variables")}


def without_random_names(obj, names):
    text = re.sub("|".join(map(re.escape, names)), lambda name: name[0][:-5] + "xxxxx", json.dumps(obj))
    return json.loads(text) | {"metadata": {"name": "one"}}


@folders("classes/*")
def test_a_class_makes_what_the_topology_controller_made(folder):
    recorded = {(obj["kind"], obj["metadata"]["name"]): obj for obj in read(folder / "generated.yaml")}
    names = [name for _, name in recorded if re.search("-[b-df-hj-np-tv-z2-9]{5}$", name)]
    differences, count = set(), 0
    for group, ours in generated(read(folder / "input.yaml")):
        cluster = recorded["Cluster", objects.identify(group.cluster).name]
        assert variables(group.cluster) == variables(cluster)
        for slot, theirs in recorded_for(group, recorded).items():
            (result,) = plan([without_random_names(ours[slot], names)], [without_random_names(theirs, names)]).objects
            differences |= {(theirs["kind"], one.path, str(one.desired), str(one.live)) for one in result.drift}
            count += 1
    assert count >= 6
    assert [one for one in differences if not (one[1][:2] in WRITTEN_LATER and one[2] in ("ABSENT", "", "0"))] == []


@needs_shared
@folders("templates/*class*")
def test_a_providers_class_is_accepted_and_evaluated(folder):
    manifests = read(folder / "desired.yaml")
    report = plan(manifests, [], namespace="default")
    assert (report.refused, report.stalled) == ((), ())
    assert {one.effect for one in report.groups} <= {"create"}
