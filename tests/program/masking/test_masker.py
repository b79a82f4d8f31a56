"""What is masked in a text, to the character, and the nearest thing that is not."""

import base64

import pytest

from capi_diff.masking import quotations
from capi_diff.masking.known import KnownSecrets
from capi_diff.masking.masker import Masker
from capi_diff.masking.zones import Zone
from capi_diff.reports.redact import Redactor
from capi_normalizers import compare
from support.objects import CONFIG_MAP, load, make


def masker(*secrets, side=""):
    known = KnownSecrets()
    known.add(list(secrets))
    return Masker(known, side)


@pytest.mark.parametrize(
    "text",
    [
        "# é\nkind: Secret\nmetadata: {name: a}\nstringData:\n  a: <x>  # why\n  b: '<x>'\n---\nkind: ConfigMap\ndata: {a: b}",
        '{"kind": "Secret", "type": "Opaque", "data": {"a": "<x>"}}',
        "kind: Secret\r\nstringData:\r\n  a: <x>\r\ntype: Opaque\r\n",
        "a: |\n  kind: Secret\n  data:\n    a: <x>\n  ---\n  data: {a: b}\nb: c\n",
        "cat <<EOF\nkind: Secret\nstringData:\n  a: <x>\n  b: |\n    <x>\ntype: Opaque\nEOF\necho done\n",
        "password: |\n  <x>\nuser: ops\n",
        "env:\n- {name: DB_PASSWORD, value: <x>}\n- {name: DB_HOST, value: db}\n",
        "credentials:\n  id: <x>\n  enabled: true\n  secretRef: {name: a, key: b}\n  existingSecret: a\n",
        "- {op: add, path: /users/0/passwd, value: <x>}\n- {op: add, path: /users/0/name, value: ops}\n",
        "- op: add\n  path: /users/0/passwd\n  valueFrom:\n    variable: hash\n",
        "{{ if .a }}\npasswd: {{ .hash }}\ntoken: <x>\n{{ end }}\n",
        "secretGenerator:\n- name: a\n  literals: [b=<x>]\nconfigMapGenerator:\n- literals: [b=c]\n",
        "name: adminPassword\nschema:\n  openAPIV3Schema: {type: string, minLength: 8, default: <x>}\n",
        "openAPIV3Schema:\n  properties:\n    token:\n      type: string\n      default: <x>\n    zone: {default: a}\n",
        "target: {kind: Secret, labelSelector: a=b}\npatch: |\n  - {op: add, path: /data/a, value: <x>}\n  - {op: add, path: /type, value: a}\n",
        "target: {kind: ConfigMap}\npatch: |\n  - {op: add, path: /data/key, value: a}\n",
    ],
)
def test_only_the_secrets_of_a_text_are_masked(text):
    assert masker()(Zone.PLAIN, text.replace("<x>", "pin")) == text.replace("<x>", "***")


def test_each_side_shows_which_key_changed():
    def text(a, b, c):
        return f"kind: Secret\nstringData:\n  a: {a}\n  b: {b}\n  c: {c}\n"

    shown = masker(side="live")(Zone.PLAIN, text("one", "two", "six"), text("two", "one", "six"))
    assert shown == text("*** (live)", "*** (live)", "***")


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("url: https://a/?b=hunter2&c", "url: https://a/?b=***&c"),
        ("pin=4821, not 48210", "pin=***, not 48210"),
        ([4821, 3, True, "true", "ops"], ["***", 3, True, "true", "ops"]),
        (["prod", "prod-workers"], ["***", "prod-workers"]),
        (base64.b64encode(b"nothing to hide in here").decode(),) * 2,
    ],
)
def test_a_known_secret_goes_and_ordinary_values_stay(value, shown):
    secrets = "{word: hunter2, pin: 4821, replicas: 3, enabled: true, user: ops, stage: prod}"
    assert masker(secrets)(Zone.PLAIN, value) == shown


def test_a_long_secret_that_was_cut_short_is_still_found():
    secret = "".join(map(str, range(100, 140)))
    assert masker(secret).sentence(f"a {secret[:64]}...") == "a ***..."


def test_a_message_keeps_its_reason():
    message = "Secret fleet/token, key a: it is missing"
    assert Redactor().text(message) == message


def test_a_renderers_warning_is_masked_and_its_other_words_stay():
    files = {"a.yaml": b"kind: Secret\nmetadata: {name: creds}\nstringData: {a: hunter2}\n"}
    message = "creds: hunter2 is odd; cannot unmarshal !!str `abcdefg...` into int"
    expected = "creds: *** is odd; cannot unmarshal !!str `***...` into int"
    assert quotations.masked(message, [], files, KnownSecrets()) == expected


def test_a_snapshot_withholds_a_secret_in_a_text_and_still_shows_a_change_beside_it():
    def holder(name):
        return make(CONFIG_MAP, {"data": {"a": f"kind: Secret\nmetadata: {{name: {name}}}\ndata: {{a: hunter2}}\n"}})

    stored = Redactor().stored(holder("a"))
    assert "hunter2" not in str(stored)
    assert not compare([holder("a")], [stored]).has_drift and compare([holder("b")], [stored]).has_drift


def test_a_variable_that_reaches_no_secret_field_is_shown(diff):
    patch = load("{op: add, path: /spec/users, valueFrom: {template: '[{name: {{ .user }}, passwd: {{ .hash }} }]'}}")
    owner = make(
        "cluster.x-k8s.io/v1beta2 ClusterClass", {"spec": {"patches": [{"definitions": [{"jsonPatches": [patch]}]}]}}
    )

    def side(word):
        stated = [{"name": name, "value": f"{name}-{word}"} for name in ("user", "hash")]
        return [owner, make("cluster.x-k8s.io/v1beta2 Cluster", {"spec": {"topology": {"variables": stated}}})]

    text = diff(side("new"), side("old"), status=1).stdout
    assert "user-old -> user-new" in text and "hash-" not in text and "[name=hash]" in text


BOMB = "token: a\na0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize("text", [BOMB, "token: " + "[" * 50_000, "a: \ud800 token", "? [a]\n: token", "token: *a"])
def test_a_text_that_is_hard_to_read_still_loses_its_secret(text):
    assert "hunter2" not in masker()(Zone.PLAIN, text + "\nkind: Secret\ndata:\n  a: hunter2\n")
