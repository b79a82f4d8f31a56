"""A source that fails early is concerned by every file that it would have read later, and by no other."""

import pytest

from support.changes import NEW, chart, release, synced, workers
from support.fleet import URL
from support.objects import make
from support.programs import commit, git
from support.repository import SOURCE, application_set, config, kustomization

SHARED = {"shared/kustomization.yaml": {"resources": ["web.yaml"]}, "shared/web.yaml": workers()}
IN_SHARED = ("shared/web.yaml", workers(NEW))
IN_THE_FOLDER = ("c/z.yaml", workers(NEW))
IN_VALUES = ("env/prod.yaml", {"version": NEW})
VALUES = {"env/prod.yaml": {}}
ARGO_CD, FLUX = [synced("c")], [SOURCE, kustomization("{path: c}")]
SUBMODULE, LINK_OUT, LINK_IN = object(), object(), object()
LIBRARY = chart("library", name="library")
IN_THE_LIBRARY = ("library/values.yaml", {"version": NEW, "annotations": {}})
DEPENDENCIES = [{"name": name, "version": "1.0.0", "repository": f"file://../{name}"} for name in ("gone", "library")]


def overlay(first, **more):
    return SHARED | {"c/kustomization.yaml": more | {"resources": [*first, "../shared"]}}


def with_source(**source):
    return [synced("c", source=source)]


def of_each_cluster(source, **spec):
    return [application_set("clusters: {}", "{{name}}", source, **spec)]


def from_git(**spec):
    library = make("source.toolkit.fluxcd.io/v1 GitRepository", {"spec": {"url": "https://example.com/a"}}, "library")
    return [SOURCE | {"spec": SOURCE["spec"] | spec}, library, FLUX[1]]


DEEP = {f"b{number}/kustomization.yaml": {"resources": [f"../b{number + 1}"]} for number in range(102)}
PLUGIN = "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: p}\npath: ../env/prod.yaml\n"
OVERLAYS = {
    "a submodule": (overlay(["../vendor/base"]) | {"vendor": SUBMODULE}, IN_SHARED),
    "a path that leads out": (overlay(["../../out.yaml"]), IN_SHARED),
    "a file's URL": (overlay(["file:///repo//base"]), IN_SHARED),
    "a folder with no kustomization": (overlay(["empty"]) | {"c/empty/a.txt": ""}, IN_SHARED),
    "helm's arguments": (overlay([], helmCharts=[{"name": "x", "extraArgs": []}]), IN_SHARED),
    "too many bases": (overlay(["../b0"]) | DEEP, IN_SHARED),
    "before a plugin's file": (
        VALUES | {"c/kustomization.yaml": {"resources": ["file:///x"], "transformers": ["p.yaml"]}, "c/p.yaml": PLUGIN},
        IN_VALUES,
    ),
    "before a generator's file": (
        {"c/kustomization.yaml": "resources: ['file:///x']\nconfigMapGenerator: [{name: a, files: [k=../my files/a]}]"}
        | {"my files/a": "1"},
        ("my files/a", "2"),
    ),
    "before a chart": (
        chart("c/charts/x") | {"c/kustomization.yaml": {"resources": ["file:///x"], "helmCharts": [{"name": "x"}]}},
        ("c/charts/x/values.yaml", {"version": NEW}),
    ),
}
CASES = {
    f"{tool}: {name}": (hosts, *case)
    for tool, hosts in {"Argo CD": ARGO_CD, "Flux": FLUX, "no host": []}.items()
    for name, case in OVERLAYS.items()
} | {
    "a link in a folder": (ARGO_CD, {"c/a.yaml": LINK_OUT, "c/z.yaml": workers()}, IN_THE_FOLDER),
    "a link in Flux's folder": (FLUX, {"c/a.yaml": LINK_OUT, "c/z.yaml": workers()}, IN_THE_FOLDER),
    "an include": (from_git(include=[{"repository": {"name": "library"}}]), {"c/z.yaml": workers()}, IN_THE_FOLDER),
    "a folder of an include": (
        from_git(include=[{"repository": {"name": "library"}, "fromPath": "deploy"}]),
        {"c/z.yaml": workers()},
        IN_THE_FOLDER,
    ),
    "a pattern to ignore": (from_git(ignore="[z-a]"), {"c/z.yaml": workers()}, IN_THE_FOLDER),
    "a value file of another source": (
        [
            synced(
                "",
                sources=[
                    {"repoURL": URL, "ref": "values"},
                    {
                        "repoURL": "https://example.com",
                        "chart": "a",
                        "helm": {"valueFiles": ["$values/gone.yaml", "$values/env/*.yaml"]},
                    },
                ],
            )
        ],
        VALUES,
        IN_VALUES,
    ),
    "braces": (with_source(directory={"exclude": "{a,b}" * 12}), {"c/z.yaml": workers()}, IN_THE_FOLDER),
    "a submodule in a folder": (
        with_source(directory={"recurse": True}),
        {"c/a": SUBMODULE, "c/z.yaml": workers()},
        IN_THE_FOLDER,
    ),
    "Jsonnet's import": (ARGO_CD, VALUES | {"c/a.jsonnet": "std.parseYaml(importstr '../env/prod.yaml')"}, IN_VALUES),
    "a plugin's chart": (
        with_source(plugin={"name": "other"}),
        LIBRARY | chart("c", dependencies=DEPENDENCIES),
        IN_THE_LIBRARY,
    ),
    "a plugin's variable": (
        with_source(plugin={"name": "other", "env": [{"name": "ARGS", "value": "-f ../env/prod.yaml"}]}),
        VALUES | chart("c"),
        IN_VALUES,
    ),
    "a dependency": (ARGO_CD, LIBRARY | chart("c", dependencies=DEPENDENCIES), IN_THE_LIBRARY),
    "a dependency, with no host": ([], LIBRARY | chart("c", dependencies=DEPENDENCIES), IN_THE_LIBRARY),
    "a chart before its values": (
        with_source(helm={"valueFiles": ["../env/prod.yaml"]}),
        VALUES | chart("c") | {"c/charts/x": SUBMODULE},
        IN_VALUES,
    ),
    "an earlier value file": (
        with_source(helm={"valueFiles": ["$KUBE_VERSION.yaml", "/env/prod.yaml"]}),
        VALUES | chart("c"),
        IN_VALUES,
    ),
    "a variable in a value file's name": (
        with_source(helm={"valueFiles": ["../env/$KUBE_VERSION.yaml"]}),
        VALUES | chart("c"),
        IN_VALUES,
    ),
    "a parameter before a file parameter": (
        with_source(
            helm={
                "parameters": [{"name": "a", "value": "$ARGOCD_APP_REVISION"}],
                "fileParameters": [{"name": "b", "path": "../env/prod.yaml"}],
            }
        ),
        VALUES | chart("c"),
        IN_VALUES,
    ),
    "the value files of an override": (
        ARGO_CD,
        VALUES | chart("c") | {"c/.argocd-source.yaml": {"helm": {"valueFiles": ["gone.yaml", "../env/prod.yaml"]}}},
        IN_VALUES,
    ),
    "an Application's component": (
        with_source(kustomize={"components": ["../shared"], "namePrefix": "$ARGOCD_APP_REVISION", "images": [""]}),
        SHARED | {"c/kustomization.yaml": {"resources": []}},
        IN_SHARED,
    ),
    "a Kustomization's component": (
        [SOURCE, kustomization("{path: c, components: [../shared]}")],
        SHARED | {"c/kustomization.yaml": {"resources": ["file:///x"]}},
        IN_SHARED,
    ),
    "a HelmRelease's values file": (
        [SOURCE, release(chart="c", valuesFiles=["gone.yaml"])],
        chart("c"),
        ("c/values.yaml", {"version": NEW}),
    ),
    "Jsonnet's libraries": (
        with_source(directory={"jsonnet": {"libs": ["env"]}}),
        VALUES | {"c/a.jsonnet": "importstr 'prod.yaml'"},
        IN_VALUES,
    ),
    "a template's hidden folder": (
        of_each_cluster("{path: c, helm: {valueFiles: ['../.env/{{name}}.yaml']}}"),
        chart("c") | {".env/a.yaml": {}},
        (".env/a.yaml", {"a": 1}),
    ),
    "a template's component": (of_each_cluster("{path: c, kustomize: {components: [../shared]}}"), SHARED, IN_SHARED),
    "a template's plugin": (
        of_each_cluster("{path: c, plugin: {env: [{name: A, value: '-f ../env/p{{name}}.yaml'}]}}"),
        VALUES,
        IN_VALUES,
    ),
    "a template's file parameter": (
        of_each_cluster("{path: c, helm: {fileParameters: [{name: a, path: ../version}]}}"),
        {"version": "1"},
        ("version", "2"),
    ),
    "a template's patch": (
        of_each_cluster("{path: c}", templatePatch="spec: {source: {helm: {valueFiles: [/env/{{ .a }}.yaml]}}}"),
        VALUES,
        IN_VALUES,
    ),
    "a template's linked folder": (
        of_each_cluster("{path: c, helm: {valueFiles: [../link/prod.yaml]}}"),
        VALUES | {"link": LINK_IN},
        IN_VALUES,
    ),
    "a template's file with a tool's name": (
        of_each_cluster("{path: c, helm: {valueFiles: ['/{{name}}/ct.yaml']}}"),
        {"eu/ct.yaml": {}},
        ("eu/ct.yaml", {"a": 1}),
    ),
    "a template's script": (
        of_each_cluster("{path: c, helm: {fileParameters: [{name: a, path: '../{{name}}/a.sh'}]}}"),
        {"eu/a.sh": "1"},
        ("eu/a.sh", "2"),
    ),
    "a patch's file parameter": (
        of_each_cluster("{path: c}", templatePatch="spec: {source: {helm: {fileParameters: [{path: ../version}]}}}"),
        {"version": "1"},
        ("version", "2"),
    ),
    "a generator before another's files": (
        [
            application_set(
                "matrix: {generators: [{clusters: {}}, {git: {repoURL: URL, files: [{path: env/*.yaml}]}}]}",
                "{{name}}",
                "{path: c}",
            )
        ],
        VALUES | chart("c"),
        IN_VALUES,
    ),
}


def failing(repo, hosts, files):
    repo.write({path: one for path, one in files.items() if one not in (SUBMODULE, LINK_OUT, LINK_IN)})
    repo.write({"hosts/all.yaml": [*hosts, synced("other", "other")], "other/a.yaml": config("a")})
    for path in (path for path, one in files.items() if one in (LINK_OUT, LINK_IN)):
        (repo.root / path).symlink_to("env" if files[path] is LINK_IN else "/nowhere/a.yaml")
    for path in (path for path, one in files.items() if one is SUBMODULE):
        (repo.root / path).mkdir(parents=True)
        git(repo.root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")
    commit(repo.root)
    return ("--follow", "hosts") if hosts else ()


@pytest.mark.parametrize(("hosts", "files", "edit"), CASES.values(), ids=CASES)
def test_only_what_a_failed_source_names_concerns_it(repo, hosts, files, edit):
    arguments = failing(repo, hosts, files)
    repo.write({"other/a.yaml": config("a", b="c"), "Makefile": "all:", edit[0]: edit[1]})
    fates = repo.plan(*arguments, status=2).fates
    assert fates == {edit[0]: "not-understood", "other/a.yaml": "read", "Makefile": "unused"}


def test_a_file_that_a_sound_source_reads_too_is_still_not_understood(repo):
    arguments = failing(repo, [*ARGO_CD, synced("shared", "sound")], overlay(["file:///x"]))
    repo.write({"shared/web.yaml": workers(note="harmless")})
    assert repo.plan(*arguments, status=2).fates == {"shared/web.yaml": "not-understood"}


def test_a_base_that_is_commented_out_concerns_no_failed_source(repo):
    files = SHARED | {"c/kustomization.yaml": "resources:\n- file:///x\n# - ../shared\n"}
    arguments = failing(repo, ARGO_CD, files)
    repo.write(dict([IN_SHARED]))
    assert repo.plan(*arguments, status=0).fates == {"shared/web.yaml": "unused"}


def test_there_is_no_all_clear_once_the_input_is_past_its_limit(repo):
    arguments = failing(repo, ARGO_CD, {"c/a.yaml": config("a", b="x" * 2**21), "c/z.yaml": workers()})
    repo.write(dict([IN_THE_FOLDER]))
    assert "--max-input" in repo.plan(*arguments, "--max-input", "1M", status=2).errors


@pytest.mark.parametrize(
    ("path", "file", "fate"),
    [
        (".", "boot.sh", "not-understood"),
        ("{{name}}", "apps/a.yaml", "not-understood"),
        ("{{name}}", ".github/workflows/ci.yaml", "unused"),
        ("apps/{{name}}", "apps/README.md", "unused"),
        ("apps/{{name}}", "docs/apps/a/b.yaml", "unused"),
    ],
)
def test_the_path_of_a_template_starts_at_the_top(repo, path, file, fate):
    files = {"main.jsonnet": "importstr 'boot.sh'", file: "a: 1"}
    arguments = failing(repo, of_each_cluster(f"{{path: '{path}'}}"), files)
    repo.write({file: "a: 2"})
    assert repo.plan(*arguments).fates == {file: fate}
