"""No format shows a secret."""

import base64
import gzip
import json

import pytest

from capi_diff.reports.redact import Redactor
from capi_normalizers import compare
from support.objects import CONFIG_MAP, PLANE, THING, applied_as, make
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


BLOB = base64.b64encode(gzip.compress(b'{"data": {"a": "hunter2"}}' + bytes(range(60)), mtime=0)).decode()
PEM = "-----BEGIN RSA PRIVATE KEY-----\nhunter2\n-----END RSA PRIVATE KEY-----\n"
PLACES = {
    "misspelt section": make("v1 Secret", {"stringdata": {"a": "hunter2"}, "Data": ["hunter2"]}),
    "misplaced section": make("v1 Secret", {"metadata": {"data": {"a": "hunter2"}, "annotations": {"a": "hunter2"}}}),
    "a key called kind": make("v1 Secret", {"stringData": {"kind": "Secret", "type": "hunter2"}}),
    "embedded": make(THING, {"spec": {"a": [{"kind": "Secret", "stringdata": {"a": "hunter2"}}]}}),
    "compressed copy": make(PLANE, annotations={"a.example/applied": BLOB}),
    "json copy": make(PLANE, annotations={"a.example/copy": json.dumps({"spec": {"certificateKey": "hunter2"}})}),
    "env": make(
        "v1 Pod", {"spec": {"containers": [{"name": "a", "env": [{"name": "DB_PASSWORD", "value": "hunter2"}]}]}}
    ),
    "argument": make(THING, {"args": ["--client-secret", "hunter2", "--api-key=hunter2", "run --password hunter2"]}),
    "key": make(CONFIG_MAP, {"data": {"AWS_SECRET_ACCESS_KEY": "hunter2", "adminPassword": "hunter2"}}),
    "text": make(CONFIG_MAP, {"data": {"a": 'a=b\npassword = hunter2\n{"token": "x hunter2"}\npwd: \'x hunter2\''}}),
    "pem": make(CONFIG_MAP, {"data": {"a": PEM, "b": base64.b64encode(PEM.encode()).decode()}}),
    "url": make(CONFIG_MAP, {"data": {"a": "postgres://me:hunter2@db/a", "b": "Authorization: Bearer hunter2"}}),
    "list key": make(
        PLANE.replace("v1beta1", "v1beta2"),
        "{spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: password, value: hunter2}]}}}}}",
    ),
}


def leaks(text):
    return [part for part in ("hunter2", BLOB, base64.b64encode(PEM.encode()).decode()) if part in text]


def changed(value):
    return json.loads(json.dumps(value).replace("hunter2", "hunter2-old"))


@pytest.mark.parametrize("output", FORMATS)
def test_a_secret_is_masked_wherever_it_stands(diff, output):
    desired, live = [], []
    for place, obj in PLACES.items():
        whole, edited, new = (obj | {"metadata": obj["metadata"] | {"name": f"{place} {n}"}} for n in range(3))
        desired += [whole, edited, new]
        live += [changed(edited), make(f"{obj['apiVersion']} {obj['kind']}", name=new["metadata"]["name"])]
    done = diff(desired, live, "--explain", "-o", output, status=1)
    assert leaks(done.stdout + done.stderr) == []


@pytest.mark.parametrize("place", PLACES)
def test_a_snapshot_withholds_it_and_still_matches(place):
    stored = Redactor().stored(applied_as(PLACES[place], PLACES[place]))
    assert leaks(json.dumps(stored)) == [] and not compare([PLACES[place]], [stored]).has_drift


def test_what_only_names_a_secret_is_shown(diff):
    def side(word):
        reference = {"kind": "Secret", "name": word}
        body = {"secretName": word, "tokenFile": word, "ref": reference, "url": f"https://{word}:443/a@b"}
        return [make(THING, body), make("v1 Secret", {"type": word}, labels={"a": word})]

    assert "***" not in diff(side("new"), side("old"), status=1).stdout


def test_a_snapshot_still_shows_a_change_beside_a_secret():
    stored = Redactor().stored(make(CONFIG_MAP, {"data": {"a": "host=old password=hunter2"}}))
    assert compare([make(CONFIG_MAP, {"data": {"a": "host=new password=hunter2"}})], [stored]).has_drift


@pytest.mark.parametrize("unit", ["password", "password=", "--", "://a", "PRIVATE KEY-----", "eyJ-", 'token:\\"', "a"])
def test_a_long_run_of_near_misses_is_masked_to_its_end(unit):
    assert "hunter2" not in Redactor().text(unit * 20_000 + "\n-----END\n'\" password=hunter2")
