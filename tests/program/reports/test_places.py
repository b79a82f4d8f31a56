"""Each finding names its file and line, or for rendered output its source and the changed file."""

import json

import pytest

from support.objects import CONFIG_MAP, dump, make
from support.programs import capi_diff, commit, save
from support.repository import SOURCE, Repository, application, config, kustomization, release

TEXT = """# A comment, and a first document.
apiVersion: v1
kind: ConfigMap
metadata: {name: first}
---

# More
apiVersion: v1
kind: ConfigMap
metadata: {name: shop, namespace: fleet}
data:
  text: |
    é
    size: 1
  size: "2"
"""


def places(done):
    found = {}
    for obj in json.loads(done.stdout)["objects"]:
        for one in obj["drift"] or [obj]:
            shown = [":".join(str(part) for part in place.values() if part) for place in one.get("places", ())]
            found |= {one.get("path", obj["name"]): ", ".join(shown)} if obj["status"] != "in-sync" else {}
    return found


@pytest.mark.parametrize(
    "saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda t: t.encode("utf-16")]
)
def test_a_plain_manifest_however_it_was_saved(tmp_path, saved):
    (tmp_path / "a.yaml").write_bytes(saved(TEXT))
    save(tmp_path / "b.yaml", TEXT.replace('"2"', '"1"\n  gone: a').replace("first", "other"))
    done = capi_diff("plan", "a.yaml", "--base", "b.yaml", "-o", "json", cwd=tmp_path)
    assert places(done) == {
        "first": "a.yaml:2",
        "other": "a.yaml",
        "data.size": "a.yaml:15",
        "data.gone": "a.yaml:11",
    }


def test_an_item_of_a_list_in_json(tmp_path):
    listed = {"apiVersion": "v1", "kind": "List", "items": [config("a"), config("b", size="2")]}
    text = json.dumps(listed, indent=1)
    save(tmp_path / "a.json", text), save(tmp_path / "live.yaml", config("a"), config("b", size="1"))
    done = capi_diff("diff", "a.json", "--live", "live.yaml", "-o", "json", cwd=tmp_path)
    line = text[: text.index("size")].count("\n") + 1
    assert places(done) == {"data.size": f"a.json:{line}"}


def test_standard_input_has_no_line_to_look_at(tmp_path):
    live = save(tmp_path / "live.yaml", config("a", size="1"))
    assert places(capi_diff("diff", "--live", live, "-o", "json", stdin=dump(config("a", size="2")))) == {
        "data.size": ""
    }


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


def planned(repo):
    return places(repo.run("plan", "--base-ref", "main", "-o", "json", status=1))


def test_a_kustomize_patch_that_overrides_its_base(repo):
    repo.save("app/kustomization.yaml", {"resources": ["a.yaml"], "patches": [{"path": "patch.yaml"}]})
    repo.save("app/a.yaml", config("a", size="1", zone="x"))
    repo.save("app/patch.yaml", config("a", size="2"))
    repo.save("hosts/all.yaml", SOURCE, kustomization("{path: app}"))
    commit(repo.root)
    repo.save("app/a.yaml", config("a", size="9", zone="y"))
    repo.save("app/patch.yaml", config("a", size="3"))
    assert planned(repo) == {"data.size": "app/patch.yaml:6", "data.zone": "app/a.yaml:7"}
    live = repo.save("../live.yaml", config("a", size="1", zone="y"))
    assert places(repo.run("diff", "app", "--live", live, "-o", "json")) == {"data.size": "app/patch.yaml:6"}


def test_a_field_that_one_of_two_changed_files_drops(repo):
    repo.save("app/kustomization.yaml", {"resources": ["a.yaml", "b.yaml"]})
    repo.save("app/a.yaml", config("a", size="1", zone="x")), repo.save("app/b.yaml", config("b", size="1"))
    commit(repo.root)
    repo.save("app/a.yaml", config("a", size="1")), repo.save("app/b.yaml", config("b", size="2"))
    assert planned(repo) == {"data.zone": "app/a.yaml:5", "data.size": "app/b.yaml:6"}


def test_each_value_of_a_chart_leads_to_the_file_that_set_it(repo):
    repo.chart()
    repo.save("hosts/all.yaml", application("{path: chart, helm: {valueFiles: [../env/values.yaml]}}"))
    repo.save("env/values.yaml", "b: one\nc: two\n")
    commit(repo.root)
    repo.save("chart/values.yaml", "# The default\na: other\n")
    repo.save("env/values.yaml", "b: uno\nc: dos\n")
    assert planned(repo) == {
        "data.a": "chart/values.yaml:2",
        "data.b": "env/values.yaml:1",
        "data.c": "env/values.yaml:2",
    }


def test_values_inside_a_helm_release_or_in_what_it_refers_to(repo):
    def write(word):
        repo.save(
            "hosts/release.yaml", release(f"{{values: {{a: a{word}}}, valuesFrom: [{{kind: ConfigMap, name: v}}]}}")
        )
        repo.save("hosts/values.yaml", make(CONFIG_MAP, {"data": {"values.yaml": f"b: b{word}"}}, "v"))

    repo.chart()
    repo.save("hosts/source.yaml", SOURCE)
    write("one")
    commit(repo.root)
    write("two")
    found = planned(repo)
    assert found["data.a"] == found["spec.values.a"] and found["data.b"].startswith("hosts/values.yaml:")


def test_a_value_that_no_line_holds_names_the_changed_files_and_the_source(repo):
    repo.chart()
    repo.save("chart/values.yaml", "a: x\nb: x\n")
    commit(repo.root)
    repo.save("chart/values.yaml", "c: 1\nd: 1\nb: x\n")
    assert planned(repo)["data.a"] == "chart/values.yaml"
    assert "(from the folder chart)" in repo.run("plan", "--base-ref", "main").stdout


def test_objects_of_one_name_in_two_namespaces(repo):
    def write(size):
        for space in ("one", "two"):
            repo.save(f"app/{space}.yaml", config("a", size=size) | {"metadata": {"name": "a", "namespace": space}})

    repo.save("app/kustomization.yaml", {"resources": ["one.yaml", "two.yaml"]})
    write("1")
    commit(repo.root)
    write("2")
    report = json.loads(repo.run("plan", "--base-ref", "main", "-o", "json").stdout)
    found = {obj["namespace"]: obj["drift"][0]["places"][0]["file"] for obj in report["objects"]}
    assert found == {"one": "app/one.yaml", "two": "app/two.yaml"}


def test_an_object_that_a_kustomization_renames(repo):
    repo.save("app/kustomization.yaml", {"resources": ["a.yaml"], "namePrefix": "prod-"})
    repo.save("app/a.yaml", config("shop", size="2"))
    live = repo.save("../live.yaml", config("prod-shop", size="1"))
    assert places(repo.run("diff", "app", "--live", live, "-o", "json")) == {"data.size": "app/a.yaml:6"}


def test_a_new_line_beside_another_edit_is_not_blamed(repo):
    repo.chart()
    repo.save("chart/values.yaml", "a: x\nb: x\n")
    commit(repo.root)
    repo.save("chart/values.yaml", "b: x\n# A comment\n")
    assert planned(repo)["data.a"] == "chart/values.yaml"
