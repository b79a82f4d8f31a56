"""No format shows a secret."""

import base64
import json

import pytest

from support.objects import PLANE, applied_as, make
from support.programs import FORMATS, capi_diff, save


def secrets(word):
    """Every place where a secret may stand, with a value that `word` makes different."""
    clear, token = f"hunter2-{word}", f"abcdef.0123456789{word}"
    encoded = base64.b64encode(clear.encode()).decode()
    body = {"stringData": {"a": clear, word: clear}, "data": {"b": encoded, "c": encoded + "\n"}}
    copied = {"kapp.k14s.io/original": json.dumps(body)}
    config = {
        "initConfiguration": {"bootstrapTokens": [{"token": token}] * len(set(word))},
        "joinConfiguration": {"discovery": {"bootstrapToken": {"token": clear}}},
        "users": [{"name": "a", "passwd": clear}],
        "preKubeadmCommands": [f"kubeadm join --token {token}"],
        "clusterConfiguration": {"apiServer": {"extraArgs": [{"name": "t", "value": token}]}},
    }
    objects = [
        make("v1 Secret", body, annotations=copied),
        make("v1 Secret", body, name=word),
        make("v1 Secret", {"data": clear}, name="malformed"),
        make(PLANE.replace("v1beta1", "v1beta2"), {"spec": {"kubeadmConfigSpec": config}}),
        make("acme.example/v1 Bundle", {"spec": {"resources": [make("v1 Secret", body)]}}),
    ]
    return [applied_as(obj, obj) for obj in objects]


@pytest.mark.parametrize(
    "arguments",
    [("diff", "--explain", "-o", f) for f in FORMATS] + [("check",), ("ignore-rules", "--for=argocd")],
    ids=" ".join,
)
def test_no_secret_is_ever_printed(tmp_path, arguments):
    done = capi_diff(
        *arguments, save(tmp_path / "a", *secrets("newnew")), "--live", save(tmp_path / "b", *secrets("oldold"))
    )
    assert done.returncode == (arguments[0] == "diff") and done.stdout
    assert not [part for part in ("hunter2", "aHVudGVy", "0123456789") if part in done.stdout + done.stderr]


@pytest.mark.parametrize(
    "value", ["*hunter2", "!!int hunter2", "'hunter2", "hunter2: : [", '"hunter2\\q"', "!!binary hunter2", "@hunter2"]
)
def test_an_error_never_quotes_a_secret(diff, value):
    text = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\nstringData:\n  a: {value}\n"
    assert "hunter2" not in diff([text], [], status=2).stderr


def test_masked_values_are_never_folded_as_identical(diff):
    def side(word):
        labelled = ({"cluster.x-k8s.io/cluster-name": f"c{n}"} for n in range(4))
        return [
            make("v1 Secret", {"stringData": {"a": f"{word}{n}"}}, f"s{n}", labels=labels)
            for n, labels in enumerate(labelled)
        ]

    assert diff(side("new"), side("old")).stdout.count("data.a") == 4
