import errno
import json
import os
from pathlib import Path

import pytest

import support
from capi_normalizers.kubeyaml import editor
from support.objects import dump, load_all, make
from support.programs import capi_diff, commit, require, save

SAMPLES = Path(support.__file__).with_name("v1beta1")
STANDALONE, CLASS = ((SAMPLES / name).read_text() for name in ("standalone.yaml", "class.yaml"))
QUIET = "This migration replaces no machine."


def comments(text):
    return sum((editor.comments(part) for part in text.split("---\n")), start=editor.comments(""))


@pytest.mark.parametrize("text", [STANDALONE, CLASS], ids=["standalone", "class"])
def test_a_stream_keeps_its_comments_plans_quietly_and_a_second_run_changes_nothing(text, tmp_path):
    done = capi_diff("migrate", stdin=text, status=0)
    assert QUIET in done.stderr
    assert "/v1beta1" not in done.stdout
    assert comments(done.stdout) == comments(text)
    assert [part for part in text.split("---\n") if "\nkind: Dev" in part and part not in done.stdout] == []
    again = capi_diff("migrate", stdin=done.stdout, status=0)
    assert (again.stdout, again.stderr) == (done.stdout, "")
    head, base = save(tmp_path / "head.yaml", done.stdout), save(tmp_path / "base.yaml", text)
    report = json.loads(capi_diff("plan", head, "--base", base, "-o", "json").stdout)
    assert (report["groups"], report["refused"], report["stalled"]) == ([], [], [])


def test_arguments_are_sorted_with_their_comments_and_anchors_stay():
    output = capi_diff("migrate", stdin=STANDALONE, status=0).stdout
    arguments = """
        extraArgs:
          - name: audit-log-maxage
            value: '14' # days
          # The auditors asked for this.
          - name: profiling
            value: "false"
"""
    assert arguments in output
    assert "nodeRegistration: &node\n        taints: []" in output
    assert "nodeRegistration: *node" in output


def test_a_dropped_field_is_told_once_with_where_its_meaning_went():
    fleet = "---\n".join(STANDALONE.replace("mill", name) for name in ("a", "b", "c"))
    (line,) = [one for one in capi_diff("migrate", stdin=fleet, status=0).stderr.splitlines() if "clusterName" in one]
    assert "<stdin>:46 and 2 more places: dropped spec.kubeadmConfigSpec.clusterConfiguration.clusterName" in line
    assert "the Cluster's own name" in line


def test_variables_stay_as_they_are_written():
    text = STANDALONE.replace("replicas: 2", "replicas: ${WORKERS}").replace("'14'", '"${DAYS:=14}"')
    text = text.replace("      name: mill\n", "      name: ${CLUSTER_NAME}-machines\n")
    output = capi_diff("migrate", stdin=text, status=0).stdout
    for kept in ("replicas: ${WORKERS}\n", 'value: "${DAYS:=14}" # days', "name: ${CLUSTER_NAME}-machines\n"):
        assert kept in output


def test_an_object_that_takes_an_edit_by_hand_stays_whole(tmp_path):
    file = save(tmp_path / "a.yaml", STANDALONE.replace("90s", "${DRAIN}"))
    done = capi_diff("migrate", "--write", file, status=1)
    text = Path(file).read_text()
    line = text.splitlines().index("      nodeDrainTimeout: ${DRAIN}") + 1
    assert (
        f"a.yaml:{line}: MachineDeployment plain/mill-web is left as it is: move spec.template.spec.nodeDrain"
        in done.stderr
    )
    assert [obj["kind"] for obj in load_all(text) if obj["apiVersion"].endswith("v1beta1")] == ["MachineDeployment"]
    assert STANDALONE.split("---\n")[5].replace("90s", "${DRAIN}") in text


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\n")])
def test_check_and_write_keep_a_files_encoding(tmp_path, encoding, ending):
    file, wanted = tmp_path / "a.yaml", capi_diff("migrate", stdin=STANDALONE).stdout
    file.write_bytes(original := STANDALONE.replace("\n", ending).encode(encoding))
    assert capi_diff("migrate", "--check", ".", cwd=tmp_path, status=1).stdout == "would rewrite a.yaml\n"
    assert file.read_bytes() == original
    assert capi_diff("migrate", "--write", ".", cwd=tmp_path, status=0).stdout == "rewrote a.yaml\n"
    assert file.read_bytes() == wanted.replace("\n", ending).encode(encoding)
    assert capi_diff("migrate", "--check", ".", cwd=tmp_path, status=0).stdout == ""


def test_a_json_list_stays_one():
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": load_all(STANDALONE)}, indent=2)
    output = capi_diff("migrate", stdin=listing, status=0).stdout
    assert json.loads(output)["items"] == load_all(capi_diff("migrate", stdin=STANDALONE).stdout)


ROLLING = CLASS.replace(
    'value: [{path: /etc/audit.yaml, content: "rules: []", append: false}]',
    'valueFrom: {template: "- {path: /etc/audit.yaml, content: a, append: {{ not .audit }} }"}',
)


def test_a_rollout_is_named_and_nothing_is_written_unless_it_is_allowed(tmp_path):
    rolling, other = save(tmp_path / "a.yaml", ROLLING), save(tmp_path / "b.yaml", STANDALONE)
    done = capi_diff("migrate", "--write", tmp_path, status=2)
    assert "rollout: fleet/prod control-plane (3 machines)" in done.stderr
    assert "append" in done.stderr and "--allow rollout" in done.stderr and QUIET not in done.stderr
    assert (done.stdout, Path(rolling).read_text(), Path(other).read_text()) == ("", ROLLING, STANDALONE)
    assert capi_diff("migrate", stdin=ROLLING, status=2).stdout == ""
    assert capi_diff("migrate", "--write", tmp_path, "--allow", "refused", status=2).stdout == ""
    assert QUIET not in capi_diff("migrate", "--write", tmp_path, "--allow", "rollout", status=0).stderr
    assert "/v1beta1" not in Path(rolling).read_text()


def test_a_stall_stops_it():
    """v1beta1 took an empty list for none, and v1beta2 refuses it."""
    template = "valueFrom: {template: '{{ list | toJson }}'}"
    text = CLASS.replace("value: [swapoff -a]", template)
    assert "stalled: fleet/" in capi_diff("migrate", stdin=text, status=2).stderr


def test_rewritten_patches_are_not_passed_without_a_cluster():
    done = capi_diff("migrate", stdin="---\n".join(CLASS.split("---\n")[:-2]), status=2)
    assert "unknown: ClusterClass fleet/harbor: its patches could not be tried" in done.stderr


def test_an_external_patch_is_not_passed():
    external = "  patches:\n    - {name: ours, external: {generateExtension: generate.ours}}\n"
    assert "unknown: fleet/prod" in capi_diff("migrate", stdin=CLASS.replace("  patches:\n", external), status=2).stderr


TEMPLATE = """{{- range .Values.pools }}
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: {{ .name }}
spec:
  template:
    spec:
      nodeDrainTimeout: {{ .drain }}
---
{{- end }}
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata:
  {{- include "labels" . | nindent 2 }}
  name: a
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs: {{ toYaml .Values.flags | nindent 12 }}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: TalosConfigTemplate
"""
AUTOSCALER = """apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec:
  scaleTargetRef: {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, name: a}
"""


def test_a_chart_and_a_reference_are_listed_with_their_lines_and_the_rest_is_written(tmp_path):
    save(tmp_path / "chart/Chart.yaml", "name: chart\n")
    template = save(tmp_path / "chart/templates/a.yaml", TEMPLATE)
    save(tmp_path / "plain.yaml", STANDALONE)
    save(tmp_path / "scaler.yaml", AUTOSCALER)
    done = capi_diff("migrate", "--write", ".", cwd=tmp_path, status=1)
    assert (done.stdout, Path(template).read_text()) == ("rewrote plain.yaml\n", TEMPLATE)
    listed = dict(line.split(": ", 3)[2:] for line in done.stderr.splitlines() if "by hand" in line)
    assert list(listed) == [*(f"chart/templates/a.yaml:{line}" for line in (2, 9, 12, 22)), "scaler.yaml:5"]
    assert "spec.template.spec.deletion.nodeDrainTimeoutSeconds" in listed["chart/templates/a.yaml:9"]
    assert "sorted by name" in listed["chart/templates/a.yaml:22"]


@pytest.mark.parametrize(
    ("arguments", "stdin", "words"),
    [
        ((), "", "no Kubernetes object"),
        ((), "apiVersion: cluster.x-k8s.io/v1beta1\nkind: [\n", "<stdin>:"),
        (("--write", "-"), STANDALONE, "standard input"),
        (("--write", "--check", "."), "", "choose one"),
        (("--allow", "rolout"), STANDALONE, "did you mean rollout?"),
        (("--write", "missing"), "", "missing: No such file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input(arguments, stdin, words):
    done = capi_diff("migrate", *arguments, stdin=stdin, status=2)
    assert (done.stdout, words in done.stderr) == ("", True)


def test_a_broken_manifest_stops_every_write(tmp_path):
    good = save(tmp_path / "a.yaml", STANDALONE)
    save(tmp_path / "b.yaml", "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {name: [\n")
    assert "b.yaml:" in capi_diff("migrate", "--write", tmp_path, status=2).stderr
    assert Path(good).read_text() == STANDALONE


def test_plan_reads_the_untouched_folders_that_a_providers_upgrade_concerns(tmp_path):
    require("git", "kustomize")
    core = "apiVersion: operator.cluster.x-k8s.io/v1alpha2\nkind: CoreProvider\nmetadata: {name: cluster-api}\n"
    save(tmp_path / "providers/core.yaml", core + "spec: {version: v1.14.0}\n")
    save(tmp_path / "mill/kustomization.yaml", "resources: [all.yaml]\n")
    save(tmp_path / "mill/all.yaml", STANDALONE)
    commit(tmp_path)
    save(tmp_path / "providers/core.yaml", core + "spec: {version: v1.16.0}\n")

    def refused():
        report = json.loads(capi_diff("plan", ".", "--base-ref", "main", "-o", "json", cwd=tmp_path, status=1).stdout)
        return sorted(one["kind"] for one in report["refused"])

    assert refused() == ["Cluster", "MachineDeployment", "MachineHealthCheck"]
    capi_diff("migrate", "--write", ".", cwd=tmp_path, status=0)
    assert refused() == []


def test_a_template_that_stays_empty_stalls_nothing():
    assert QUIET in capi_diff("migrate", stdin=CLASS.replace('names: ["*"]', "names: [general]"), status=0).stderr


@pytest.mark.parametrize(("version", "status"), [("v1.10.9", 2), ("v1.11.0", 0)])
def test_a_release_that_lacks_v1beta2_stops_it(version, status):
    core = make("operator.cluster.x-k8s.io/v1alpha2 CoreProvider", {"spec": {"version": version}}, "cluster-api")
    done = capi_diff("migrate", stdin=f"{STANDALONE}---\n{dump(core)}", status=status)
    assert ("upgrade it to v1.11.0 first" in done.stderr) == bool(status)


def test_a_cluster_is_planned_with_the_nearest_class_of_its_name(tmp_path):
    for folder, text, cluster in (("a", CLASS, -1), ("b", ROLLING, -2)):
        parts = text.split("---\n")
        save(tmp_path / folder / "class.yaml", *parts[:-2])
        save(tmp_path / folder / "cluster.yaml", parts[cluster])
    assert "rollout: fleet/prod" in capi_diff("migrate", "--check", tmp_path, status=2).stderr


def test_a_file_that_cannot_be_replaced_leaves_the_others_as_they_were(tmp_path, monkeypatch):
    files = {tmp_path / f"{name}.yaml": STANDALONE.replace("mill", name) for name in "abc"}
    for file, text in files.items():
        save(file, text)
    replace = os.replace

    def unless_mounted(source, target):
        if target.endswith("b.yaml"):
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY), target)
        replace(source, target)

    monkeypatch.setattr(os, "replace", unless_mounted)
    assert "b.yaml" in capi_diff("migrate", "--write", tmp_path, status=2).stderr
    assert {file: file.read_text() for file in tmp_path.iterdir()} == files


def test_an_item_that_takes_its_type_from_its_list_is_not_called_done():
    listing = "apiVersion: cluster.x-k8s.io/v1beta1\nkind: ClusterList\nitems:\n- metadata: {name: a}\n"
    assert "by hand: <stdin>:4: this item" in capi_diff("migrate", stdin=listing, status=1).stderr


def test_a_class_is_proved_with_its_clusters_outside_the_named_paths(tmp_path):
    *shared, prod, dev = ROLLING.split("---\n")
    save(tmp_path / "classes/a.yaml", *shared, dev)
    save(tmp_path / "clusters/prod.yaml", prod)
    commit(tmp_path)
    assert "rollout: fleet/prod" in capi_diff("migrate", "--write", "classes", cwd=tmp_path, status=2).stderr


def test_a_class_in_a_chart_gets_no_edits_for_patches_that_it_does_not_have(tmp_path):
    save(tmp_path / "Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}")
    save(tmp_path / "templates/a.yaml", CLASS.split("---\n")[5])
    told = capi_diff("migrate", "--check", tmp_path, status=1).stderr
    assert "copy its patches" in told and "spec.patches[" not in told
