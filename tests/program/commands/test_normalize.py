"""`normalize` as a filter and on files."""

import itertools
import json
import os
import resource
import shlex

import pytest

from capi_diff.rewriting import files
from capi_diff.system.texts import Source
from capi_normalizers import normalize
from support.objects import AWS_CLUSTER, PLANE, WORKERS, dump, load, load_all, make
from support.places import ROOT
from support.programs import capi_diff, run, save

HEAD = (
    "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2\nkind: AWSCluster\nmetadata: {name: shop, namespace: fleet}\n"
)


SUBNETS = HEAD + "spec:\n  network:\n    subnets:"


TIMED = HEAD + "spec:\n  s3Bucket:\n    presignedURLDuration: "


EKS = "controlplane.cluster.x-k8s.io/v1beta2 AWSManagedControlPlane"


def normalized(text, *flags):
    return capi_diff("normalize", *flags, stdin=text, status=0).stdout


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (TIMED + "2h  # why\n", TIMED + "2h0m0s  # why\n"),
        (TIMED + "'2h'\n", TIMED + "'2h0m0s'\n"),
        (TIMED + '"2h"', TIMED + '"2h0m0s"'),
        (
            SUBNETS + "\n    - id: a\n      isIpv6: false\n      tags: {}\n    - id: b\n",
            SUBNETS + "\n    - id: a\n    - id: b\n",
        ),
        (SUBNETS + "\n    - isIpv6: false\n      id: a\n", SUBNETS + "\n    - id: a\n"),
        (SUBNETS + "\n    - id: a\n      isIpv6: no # soon\n", SUBNETS + "\n    - id: a\n      # soon\n"),
        (SUBNETS + " [{tags: {}, id: a, isIpv6: false}]\n", SUBNETS + " [{id: a}]\n"),
        (HEAD + "spec:\n  bastion:\n    ami: ''\n    instanceType: ''\n", HEAD + "spec:\n  bastion:\n    {}\n"),
    ],
)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_write_keeps_comments_layout_and_encoding(tmp_path, before, after, newline, encoding):
    def saved(text):
        return f"# gr\u00fc\u00dfe \U0001f600\n---\n{text}".replace("\n", newline).encode(encoding)

    file = tmp_path / "a.yaml"
    file.write_bytes(saved(before))
    file.chmod(0o640)
    capi_diff("normalize", "--check", file, status=1)
    assert file.read_bytes() == saved(before)
    capi_diff("normalize", "--write", file, status=0)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (saved(after), 0o640)
    capi_diff("normalize", "--check", file, status=0)


@pytest.mark.parametrize(
    "text",
    [
        "# odd   layout\r\n" + HEAD + "spec: {  region:   eu }\r\n--- # next\n\n",
        TIMED + "${TIMEOUT:=2h}\n",
        TIMED + "2h\nsops: {mac: m}\n",
        HEAD + "spec: {sshKeyName: '', network: {cni: {}}}\n",
        dump(make("v1 Secret", "{stringData: {a: ''}, data: {}}")),
        dump(make(WORKERS, "{spec: {paused: false, replicas: 0}}")),
        dump(
            make(
                PLANE,
                "{spec: {kubeadmConfigSpec: {initConfiguration: {nodeRegistration: {taints: [], kubeletExtraArgs: {t: 2m}}}}}}",
            )
        ),
        dump(make(EKS, "{spec: {version: v1.22.10, eksClusterName: ''}}")),
    ],
)
def test_what_must_not_change_passes_through_byte_for_byte(text):
    assert normalized(text) == text


def test_an_opt_in_rewrite_is_enabled_by_id():
    text = dump(make(EKS, "{spec: {version: 1.22.10}}"))
    assert load(normalized(text, "--enable", "aws/eks-version"))["spec"]["version"] == "v1.22"
    assert "did you mean aws/eks-version" in capi_diff("normalize", "--enable=aws/eks", stdin=text, status=2).stderr


def test_live_gives_spelling_and_order_and_nothing_else(tmp_path):
    scaled = {"cluster.x-k8s.io/replicas-managed-by": "x"}
    pool = "cluster.x-k8s.io/v1beta2 MachinePool"
    addons = "\n  - name: a # first\n  # about b\n  - name: b\n  - name: new\n"
    desired = (
        dump(make(EKS))
        + f"spec:\n  version: v1.22.10\n  addons:{addons}---\n"
        + dump(make(pool, "{spec: {replicas: 1}}", annotations=scaled))
    )
    live = make(EKS, "{spec: {version: v1.22, region: eu, addons: [{name: b, version: v}, {name: c}, {name: a}]}}")
    result = normalized(
        desired, "--live", save(tmp_path / "live.yaml", live, make(pool, "{spec: {replicas: 5}}", annotations=scaled))
    )
    assert result == desired.replace("v1.22.10", "v1.22").replace(
        addons, "\n  # about b\n  - name: b\n  - name: a # first\n  - name: new\n"
    )


def test_a_zero_that_the_cluster_contradicts_or_keeps_stays(tmp_path):
    text = SUBNETS + " [{id: a, isIpv6: false}, {id: b, isIpv6: false}]\n"
    assert normalized(text, "--live", save(tmp_path / "live.yaml", text.replace("false", "true", 1))) == text


def test_json_stays_json_and_joins_other_files_as_yaml(tmp_path):
    one, two = (
        json.dumps(make(AWS_CLUSTER, {"spec": {"s3Bucket": {"presignedURLDuration": "2h"}, "region": "\U0001f600"}}, n))
        for n in "ab"
    )
    assert [json.loads(line)["spec"]["s3Bucket"] for line in normalized(f"{one}\n{two}").splitlines()] == [
        {"presignedURLDuration": "2h0m0s"}
    ] * 2
    joined = normalized("", save(tmp_path / "a.json", one + two), save(tmp_path / "b.yaml", HEAD.rstrip()))
    assert [obj["metadata"]["name"] for obj in load_all(joined)] == ["a", "b", "shop"]


def test_an_anchored_value_is_rewritten_in_a_stream_and_left_in_a_file(tmp_path):
    text = TIMED + "&t 2h\n    name: *t\n"
    assert load(normalized(text))["spec"]["s3Bucket"] == {"presignedURLDuration": "2h0m0s", "name": "2h"}
    assert "was left as it is" in capi_diff("normalize", "--write", save(tmp_path / "a.yaml", text), status=0).stderr
    assert (tmp_path / "a.yaml").read_text() == text


def test_a_file_with_an_alias_elsewhere_is_rewritten(tmp_path):
    file = save(tmp_path / "a.yaml", TIMED + "2h\n    name: &name shop\n  region: *name\n")
    assert "2h -> 2h0m0s" in capi_diff("normalize", "--check", file, status=1).stderr


def test_a_zero_stays_in_what_may_be_a_kustomize_patch(tmp_path):
    save(tmp_path / "kustomization.yaml", "patches: [{path: patches/a.yaml}]")
    capi_diff(
        "normalize", "--check", save(tmp_path / "patches/a.yaml", SUBNETS + " [{id: a, isIpv6: false}]\n"), status=0
    )


def test_a_failure_prints_and_writes_nothing(tmp_path):
    good, bad = save(tmp_path / "a.yaml", TIMED + "2h\n"), save(tmp_path / "b.yaml", "a: [")
    assert capi_diff("normalize", good, bad, status=2).stdout == capi_diff("normalize", status=2).stdout == ""
    capi_diff("normalize", "--write", good, bad, status=2)
    save(tmp_path / "b.yaml", TIMED + "2h\n" + "#" * 5000)
    run(
        "capi-diff",
        "normalize",
        "--write",
        good,
        bad,
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
    )
    assert (tmp_path / "a.yaml").read_text() == TIMED + "2h\n" and len(list(tmp_path.iterdir())) == 2


def test_the_pre_commit_hook_passes_over_other_files(tmp_path):
    files = [
        save(tmp_path / name, text)
        for name, text in (("a.yaml", TIMED + "2h\n"), ("values.yaml", "a: b"), ("t.yaml", "{{ x }}"))
    ]
    entry = load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]["entry"]
    assert run(*shlex.split(entry), *files, status=0).stdout == f"rewrote {files[0]}\n"


@pytest.mark.parametrize(
    ("kind", "spec", "change", "rule"),
    [
        (EKS, "{version: v1.31.4}", ("31.4", "31.0"), "aws/eks-version"),
        (
            "cluster.x-k8s.io/v1beta1 Cluster",
            "{infrastructureRef: {apiVersion: a.io/v1beta2}}",
            ("v1beta2", "v1beta1"),
            "core/reference-version",
        ),
    ],
)
def test_another_patch_release_or_an_older_api_version_is_copied_only_if_enabled(tmp_path, kind, spec, change, rule):
    desired, live = (dump(make(kind, f"{{spec: {text}}}")) for text in (spec, spec.replace(*change)))
    flags = ("--live", save(tmp_path / "live.yaml", live))
    assert normalized(desired, *flags) == desired
    assert normalized(desired, *flags, "--enable", rule) == live


COMMENTED = [
    TIMED + ">-  # KEEP\n      2h\n",
    SUBNETS
    + "\n    - {\n        id: a, # KEEP\n        isIpv6: false, # KEEP\n        # KEEP\n        cidrBlock: c\n      }\n",
    SUBNETS + "\n    - id: a\n      tags: {\n        # KEEP\n      }\n      isIpv6: false\n",
    HEAD + "spec:\n  region: a\n  additionalTags: # KEEP\n    {}\n",
]


@pytest.mark.parametrize("text", COMMENTED)
def test_every_comment_stays_and_an_edit_that_would_lose_one_is_a_warning(tmp_path, text):
    done = capi_diff("normalize", "--write", save(tmp_path / "a.yaml", text), status=0)
    for result in ((tmp_path / "a.yaml").read_text(), normalized(text)):
        assert result.count("KEEP") == text.count("KEEP")
    is_whole = load((tmp_path / "a.yaml").read_text()) == normalize([load(text)])[0]
    assert is_whole != ("was left as it is" in done.stderr)


def test_an_edit_that_no_splice_can_make_is_made_with_the_comments_kept():
    result = normalized(TIMED + "&t 2h # KEEP\n    name: *t\n")
    assert load(result)["spec"]["s3Bucket"] == {"presignedURLDuration": "2h0m0s", "name": "2h"} and "KEEP" in result


@pytest.mark.parametrize("name", ["patches/a.yaml", "link.yaml"])
def test_a_zero_stays_in_a_patch_that_lies_beside_its_kustomization(tmp_path, name):
    save(tmp_path / "overlay/kustomization.yaml", "patches: [{path: ../patches/a.yaml}]")
    blank = HEAD + "spec: {region: a, imageLookupOrg: ''}\n"
    (tmp_path / "link.yaml").symlink_to(save(tmp_path / "patches/a.yaml", blank))
    told = capi_diff("normalize", "--check", tmp_path / name, status=0).stderr
    assert f"{name}:1: spec.imageLookupOrg was left as it is, since kustomize reads this file" in told
    capi_diff("normalize", "--check", save(tmp_path / "patches/unused.yaml", blank), status=1)


def test_write_keeps_hard_links_and_the_owner(tmp_path):
    linked, single = (save(tmp_path / name, TIMED + "2h\n") for name in ("a.yaml", "b.yaml"))
    os.link(linked, tmp_path / "twin")
    owner = os.getuid() or 1234
    os.chown(single, owner, -1)
    capi_diff("normalize", "--write", tmp_path, status=0)
    assert (tmp_path / "twin").read_text() == (tmp_path / "b.yaml").read_text() == TIMED + "2h0m0s\n"
    assert os.stat(single).st_uid == owner


@pytest.mark.parametrize(("step", "text"), [("fsync", "old"), ("replace", "new")])
def test_an_interrupt_leaves_all_files_old_or_all_new_and_no_litter(tmp_path, monkeypatch, step, text):
    real, calls = getattr(os, step), itertools.count()

    def interrupted(*arguments):
        if next(calls) == 1:
            raise KeyboardInterrupt
        real(*arguments)

    monkeypatch.setattr(os, step, interrupted)
    with pytest.raises(KeyboardInterrupt):
        files.replace([Source(save(tmp_path / name, "old"), "new", "utf-8") for name in "abc"])
    assert [file.read_text() for file in tmp_path.iterdir()] == [text] * 3


def test_other_files_are_passed_over_whatever_is_wrong_with_them(tmp_path):
    (tmp_path / "latin.yaml").write_bytes(b"a: gr\xfc\xdfe\n")
    save(tmp_path / "mixed.yaml", TIMED + "2h\n", "metadata: {labels: {a: b}}\n")
    capi_diff("normalize", "--check", "--skip-other-files", *tmp_path.iterdir(), status=0)


def test_empty_input_is_taken_only_when_allowed():
    assert normalized("\n", "--allow-empty") == "\n"
