"""What is masked in a text, to the character, and the nearest thing that is not."""

import base64
import gzip
import json
import textwrap
import urllib.parse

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
        "# é\nkind: Secret\nmetadata: {name: a}\nstringData:\n  a: <x>  # <x>\n  b: '<x>'\n---\nkind: ConfigMap\ndata: {a: b}",
        '{"kind": "Secret", "type": "Opaque", "data": {"a": "<x>"}}',
        "kind: Secret\ndata: {a: <x>} # <x>\ntype: Opaque # why\n",
        "kind: Secret\nstringData:\n  a: | # <x>\n    <x>\n",
        "kind: Secret\nstringData:\n  a: '' # <x>\n",
        "kind: Secret\r\nstringData:\r\n  a: <x>\r\ntype: Opaque\r\n",
        "a: |\n  kind: Secret\n  data:\n    a: <x>\n  ---\n  data: {a: b}\nb: c\n",
        "cat <<EOF\nkind: Secret\nstringData:\n  a: <x>\n  b: |\n    <x>\ntype: Opaque\nEOF\necho done\n",
        "cat <<EOF\nkind: Secret\nstringData:\n  a: <x>\n# why\n{{- if .b }}\n  b: <x>\n{{- end }}\ntype: Opaque\nEOF\n",
        "kind: Secret\nstringData:\n{% if a %}\n  a: <x>\n{% endif %}\n",
        "cat <<EOF\nkind: Secret\nmetadata:\n  annotations:\n    a: <x>\n  name: a\nEOF\n",
        "# kind: Secret\n# stringData:\n#   a: <x>\n#   b: |\n#     <x>\n# type: Opaque\n",
        "kind: Secret\nstringData:\n  # earlier: <x>\n  a: <x>\n# Rotate it yearly.\ntype: Opaque\n",
        "# kind: ConfigMap\n# data:\n#   key: a\n",
        "echo 'kind: Secret\nstringData:\n  a: <x>\n' | kubectl apply -f -\n",
        "ssh a <<A\ncd b\ncat <<B\nsecretGenerator:\n- literals: [b=<x>]\nB\nA\n",
        r"printf 'secretGenerator:\n- literals:\n  - b=<x>\n' > a",
        'echo "data:\n  a: <x>\nkind: Secret" | kubectl apply -f -\n',
        "echo 'kind: ConfigMap\ndata:\n  key: a' | kubectl apply -f -\n",
        "a: b\n{{/*\nkind: Secret\ndata:\n  a: <x>\n*/}}\n",
        "cat <<'END' >a\nsecretGenerator:\n- literals: [b=<x>]\nconfigMapGenerator:\n- literals: [b=c]\nEND\necho done",
        "run: |\n  cd a\n  echo 'secretGenerator:\n  - literals: [b=<x>]' > b\n",
        "cat <<A\ntarget: {kind: Secret}\npatch: |\n  - {op: add, path: /data/a, value: <x>}\nA\n",
        """echo '{"secretGenerator": [{"literals": ["b=<x>"]}]}' > a""",
        r"printf 'login\n--password <x> --user ops'",
        "kind:\tSecret\ndata:\t{a:\t<x>}",
        "kind: SecretList\nitems:\n- data: {a: <x>}\n",
        "target: {kind: Secret|ConfigMap}\npatch: |\n  - {op: add, path: /data/a, value: <x>}\n",
        "kind: SecretGenerator\nliterals: [a=<x>]\n",
        "SecretGenerator:\n- Literals: [a=<x>]\n",
        "- {name: cloud.credentials.id, value: <x>}\n- {name: cloud.credentials.secretName, value: a}\n",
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


@pytest.mark.parametrize(
    ("word", "is_random"),
    [
        ("QzxvKmfXwjLpRqtNbgUe", True),
        ("nqz7vkm2xw9lpr4tnb8", True),
        ("xkcdqwrtzpvbnm", True),
        ("Summer-2024!", True),
        ("dop_v1_" + "0a" * 32, True),
        ("WaitForFirstConsumer", False),
        ("runAsNonRoot", False),
        ("ami-0abcdef1234567890", False),
        ("107374182400m", False),
    ],
)
def test_a_random_word_is_masked_in_a_document_that_makes_a_secret(word, is_random):
    for text in (
        "echo 'kind: Secret' > f\necho '  a: <x>' >> f\n---\nb: <shown>\n",
        "A=<x>\nkubectl apply -f - <<E\nkind: Namespace\n---\nkind: Secret\nE\n",
        "A=<x>\nkubectl create -n a secret generic b --from-literal=c=$A",
        "A='<x>'\n$KUBECTL edit -n a secret b",
        "# It needs to create secrets.\nname: <shown>\n",
        f"kind: Secret\nname: a\nimage: a@sha256:{'0a' * 32}\nb: <x>",
    ):
        text = text.replace("<shown>", word)
        assert masker()(Zone.PLAIN, text.replace("<x>", word)) == text.replace("<x>", "***" if is_random else word)


@pytest.mark.parametrize(
    ("command", "shown"), [("kubectl create secret generic a", "***"), ("kubectl get secret a", "Xk9mQ2vLp7Rw")]
)
def test_a_list_of_commands_is_one_script(command, shown):
    def holders(word):
        commands = [f"export A={word}", command]
        patches = [{"op": "add", "path": "/spec/postKubeadmCommands/-", "value": one} for one in commands]
        return [{"postK0sCommands": commands}, {"jsonPatches": patches}]

    assert masker()(Zone.CLUSTER_API, holders("Xk9mQ2vLp7Rw")) == holders(shown)


@pytest.mark.parametrize("password", ["Tr0u(b4d!x", "C0r;r3ct#H", "Tr0u/b4dor!x"])
def test_a_quoted_password_may_hold_any_sign(password):
    text = "echo '<x>' > a; kubectl create secret generic a --from-file a"
    assert masker()(Zone.PLAIN, text.replace("<x>", password)) == text.replace("<x>", "***")


@pytest.mark.parametrize("quote", "'\"")
def test_a_literal_is_masked_up_to_its_closing_quote(quote):
    text = f"kubectl create secret generic a --from-literal={quote}a=<x>{quote} -n b"
    assert masker()(Zone.PLAIN, text.replace("<x>", "two words")) == text.replace("<x>", "***")


@pytest.mark.parametrize(("content", "shown"), [("Xk9mQ2vLp7Rw\n", "***"), ("br_netfilter\n", "br_netfilter\n")])
def test_a_file_of_one_random_word_is_a_token(content, shown):
    assert masker()(Zone.CLUSTER_API, {"path": "/a", "content": content}) == {"path": "/a", "content": shown}
    for text in ("write_files:\n- path: /a\n  content: <x>", "contents:\n  inline: <x>"):
        assert masker()(Zone.PLAIN, text.replace("<x>", content)).strip() == text.replace("<x>", shown).strip()
    file = {"path": "/a", "encoding": "base64", "content": base64.b64encode(content.encode()).decode()}
    assert (masker()(Zone.CLUSTER_API, file) == file) == (shown == content)


def test_a_here_document_may_have_a_command_for_each_line():
    def script(first, second):
        head = ["cat <<E", "kind: Secret", "metadata:", "  name: a", "stringData:"]
        return {"preKubeadmCommands": [*head, first, second, "E", "  ls"]}

    assert masker()(Zone.CLUSTER_API, script("  a: |", "    walnut")) == script("***", "***")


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
    assert_that_only_the_hash_is_masked(diff, patch)


def assert_that_only_the_hash_is_masked(diff, patch):
    owner = make(
        "cluster.x-k8s.io/v1beta2 ClusterClass", {"spec": {"patches": [{"definitions": [{"jsonPatches": [patch]}]}]}}
    )

    def side(word):
        stated = [{"name": name, "value": f"{name}-{word}"} for name in ("user", "hash")]
        return [owner, make("cluster.x-k8s.io/v1beta2 Cluster", {"spec": {"topology": {"variables": stated}}})]

    text = diff(side("new"), side("old"), status=1).stdout
    assert "user-old -> user-new" in text and "hash-" not in text and "[name=hash]" in text


BOMB = "token: a\na0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


DEEP = "".join(f"a{n + 1}: &a{n + 1} {'[' * 150}*a{n}{']' * 150}\n" for n in range(80)) + "#" * 1_000_000


@pytest.mark.parametrize(
    "text",
    [BOMB, pytest.param(DEEP, id="deep"), "token: " + "[" * 50_000, "a: \ud800 token", "? [a]\n: token", "token: *a"],
)
def test_a_text_that_is_hard_to_read_still_loses_its_secret(text):
    assert "hunter2" not in masker()(Zone.PLAIN, text + "\nkind: Secret\ndata:\n  a: hunter2\n")


@pytest.mark.parametrize(
    "text",
    [
        """echo '{"kind":"Secret","stringData":{"a":"${A}","b":"}","c":"hunter2"}}' | kubectl apply -f -""",
        'cat <<EOF\n{\n\t"kind" : "Secret",\n\t"data" : {\n\t\t"a" : "hunter2"\n\t}\n}\nEOF',
        '# {"kind":"Secret","data":{"a":"hunter2"}}\na: b\n',
        "a: &a {kind: Secret}\nb:\n  <<: *a\n  data: {a: hunter2}\n",
        "a: {{ `kind: Secret\ndata:\n  a: hunter2` | quote }}\n",
        "echo 'kind: Secret\nstringData:\n  a: hunter2' | kubectl apply -f -\n",
        'echo "kind: Secret\nmetadata:\n  name: "a"\ndata:\n  a: hunter2" | kubectl apply -f -\n',
        "kind: Secret\ndata:\n  a: {[hunter2]: b}\n",
        "cat <<EOF\r\nkind: Secret\r\ndata:\r\n  a: hunter2\r\nEOF\r\n",
        'cat <<EOF\nkind: Secret\ndata: {{ "hunter2" | b64enc }}\nEOF',
        """kubectl patch secret a -p '{"stringData":{"a":"hunter2"}}'""",
        """target: {kind: Secret}\npatch: '[{"op":"add","path":"/data/a","value":"hunter2"}'""",
        r"printf 'kind: Secret\nstringData:\n  a: hunter2\n' | kubectl apply -f -",
    ],
)
def test_a_secret_in_a_script_or_in_unusual_yaml_is_masked(text):
    assert "hunter2" not in masker()(Zone.PLAIN, text)


def test_base64_with_a_stray_byte_is_still_a_text():
    assert masker()(Zone.PLAIN, base64.b64encode(b"# \xe9\nkind: Secret\ndata: {a: hunter2}").decode()) == "***"


@pytest.mark.parametrize(
    ("secret", "reshaped"),
    [
        ("Qz7k", b"Qz7k".hex()),
        ("Qz7k", base64.b32encode(b"Qz7k").decode()),
        ("Qz7k", "QZ7K"),
        ('a<"9z', r"a\u003c\"9z"),
        ("hunter2", "a" + b"hunter2".hex()),
        ("hunter2", "ID" + base64.b32encode(b"hunter2").decode()),
        ("hunter2", base64.b32encode(b"hunter2").decode().lower()),
        (">>>???9xK2~~", "Pj4%2BPz8%2FOXhLMn5%2B"),
        ("hun%41ter", "hun%2541ter"),
        ("hunter2", b"hunter2".hex(" ")),
        ("hunter2", b"hunter2".hex(":").upper()),
        ("a/b é@c", "a%252Fb%2B%25C3%25A9%2540c"),
        ("<hun&ter>", r"\u0026lt;hun\u0026amp;ter\u0026gt;"),
        ("hunter2", "%68%75%6E%74%65%72%32"),
        ("{first,hunter2}", "hunter2"),
        ("first,b=hunter2,c={d,e}", "hunter2"),
        ("hun&amp;ter", "hun&amp;amp;ter"),
        ("hun\U0001f511\ater", r"hun\U0001F511\ater"),
    ],
)
def test_a_known_secret_is_found_in_each_spelling(secret, reshaped):
    assert masker(secret).sentence(f"is {reshaped}, here") == "is ***, here"


def test_a_flood_of_errors_is_cut_where_no_part_of_a_secret_stays():
    known = KnownSecrets()
    known.add("hunter2")
    shown = quotations.masked("a " + "hunter2 and " * 100_000, [], {}, known)
    assert "h" not in shown and len(shown) < 2**14


@pytest.mark.parametrize(
    "template",
    [
        "{{ $a := .hash }}{{ $b := $a }}\n- passwd: {{ $b }}",
        "{{ with .hash }}{{ if $.user }}{{ end }}\n- passwd: {{ . }}\n{{ end }}",
        "- passwd: $6$\n{{- .hash }}",
        "- passwd: {{ if true -}}\n{{ .hash }}{{ end }}",
        '- {{ dict "passwd" .hash | toJson }}',
        r'- content: {{ printf "kind: Secret\ndata: {a: %s}" .hash | b64enc }}',
        '- passwd: {{ index . "hash" }}',
        '{{ define "a" }}\n- passwd: {{ . }}\n{{ end }}{{ template "a" .hash }}',
        '{{ define "a" }}{{ .hash }}{{ end }}\n- passwd: {{ template "a" $ }}',
        '{{ block "a" .hash }}\n- passwd: {{ . }}\n{{ end }}',
        "{{ range $key, $one := .hash }}\n- passwd: {{ $one }}\n{{ end }}",
        "- content: |\n    kind: Secret\n    stringData:\n      {{- toYaml .hash | nindent 6 }}",
        "- content: |\n    kind: Secret\n    stringData:\n      a: |\n{{ .hash | indent 8 }}",
    ],
)
def test_a_variable_is_followed_through_a_template(diff, template):
    patch = {"op": "add", "path": "/spec/users", "valueFrom": {"template": template + "\n- name: {{ .user }}"}}
    assert_that_only_the_hash_is_masked(diff, patch)


def test_a_secret_that_an_error_prints_whole_is_masked():
    message = "Error: it failed\n---\nkind: Secret\nstringData:\n  a: hunter2\n  b: [\n\nError: on line 5"
    shown = quotations.masked(message, [], {}, KnownSecrets())
    assert "hunter2" not in shown and "on line 5" in shown


def packed(*members):
    return base64.b64encode(b"".join(gzip.compress(text.encode()) for text in members)).decode()


SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: creds}\nstringData: {cloud: hunter2}\n"


@pytest.mark.parametrize("width", [16, 40, 57, 76])
def test_base64_is_read_across_lines_of_any_width(width):
    def wrapped(text):
        return "\n".join(textwrap.wrap(base64.b64encode(text.encode()).decode(), width))

    harmless = wrapped(SECRET.replace("Secret", "Thing").replace("stringData", "spec"))
    assert masker()(Zone.PLAIN, [wrapped(SECRET), harmless]) == ["***", harmless]


def test_every_member_of_a_gzip_file_is_read_as_far_as_it_is_undamaged():
    harmless = packed("# a\n", "b: c\n")
    assert masker()(Zone.PLAIN, [packed("# a\n", SECRET), packed(SECRET)[:-8], harmless]) == ["***", "***", harmless]


@pytest.mark.parametrize("known", [(), ("hunter2",)])
def test_what_unpacks_past_the_limit_is_masked_unread(known):
    nested = "a b\n" * 200
    for _ in range(5):
        nested = f"{packed(nested)},\n" * 20
    ordinary = packed(f"content: {packed('swapoff -a')}\n")
    shown = masker(*known)(Zone.PLAIN, [packed("a b\n" * 100_000), packed(nested), ordinary])
    assert shown == ["***", "***", ordinary]


@pytest.mark.parametrize(
    "spelled",
    [
        lambda data: json.dumps({"a": base64.encodebytes(data).decode()}),
        lambda data: json.dumps(json.dumps("one\n" + base64.b64encode(data).decode())),
        lambda data: base64.b64encode(data).decode().replace("/", r"\/").replace("+", r"\u002B"),
        lambda data: "echo " + base64.encodebytes(data).decode().replace("\n", "\\\n"),
        lambda data: urllib.parse.quote(base64.encodebytes(data), safe=""),
        lambda data: base64.b64encode(data.decode().encode("utf-16")).decode(),
    ],
)
def test_base64_is_read_however_it_is_escaped(spelled):
    start = b"# ???>>>???>>>\n"
    harmless = spelled(start + SECRET.replace("Secret", "Thing").replace("stringData", "spec").encode())
    masked, shown = masker()(Zone.PLAIN, [spelled(start + SECRET.encode()), harmless])
    assert "***" in masked and len(masked) < 24 and shown == harmless


def test_a_text_past_the_limit_is_masked_unread_and_still_shows_as_changed():
    text = "a b, " * 900_000
    assert masker("hunter2", side="live")(Zone.PLAIN, text + "one", text + "two") == "*** (live)"
