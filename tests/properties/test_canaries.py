"""A canary is planted in every place where a secret may stand. No output shows it, and each shows what changed."""

import base64
import gzip
import json
import random
import string
import urllib.parse

import pytest

from support.objects import CLUSTER, CONFIG_MAP, THING, dump, load, make
from support.programs import FORMATS, commit
from support.repository import SOURCE, Repository, application, kustomization

SEEDS = range(3)
CLASS = "cluster.x-k8s.io/v1beta2 ClusterClass"
BUILT_SECRET = '{{ dict "kind" "Secret" "stringData" (dict "a" .built) | toJson | quote }}'
JOINED_SECRET = r'{{ list "kind: Secret" "stringData:" (printf "  a: %s" .joined) | join "\n" | b64enc }}'


class Canaries:
    """Each is drawn anew, so that a place is never masked only because another gave its value away."""

    def __init__(self, seed):
        self._random, self.planted = random.Random(seed), {}

    def word(self, place):
        word = "Z" + "".join(self._random.choices(string.ascii_letters + string.digits, k=self._random.randint(11, 40)))
        self.planted[word] = place
        return word

    def awkward(self, place):
        """With characters that quoting and escaping change."""
        return "".join(self._random.choices("&<>\"'\\ é%=", k=2)).join(["a", self.word(place), "z"])

    def number(self, place):
        self.planted[str(number := self._random.randrange(10**8, 10**9))[1:8]] = place
        return number

    def shown_in(self, done):
        text = (done.stdout + done.stderr).lower()
        return {place for word, place in self.planted.items() if any(one.lower() in text for one in spellings(word))}


def spellings(word):
    """Those of its start, wherever it lies in a longer encoded text."""
    yield word[:7]
    yield word[:7].encode().hex()
    yield " ".join(map(str, word[:7].encode()))
    for shift in range(5):
        data = b"." * shift + word.encode()
        yield base64.b64encode(data).decode()[8:14] if len(word) > 11 else word
        yield base64.b32encode(data).decode()[8:17] if len(word) > 11 else word


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def secret(value, name="creds", key="cloud"):
    return make("v1 Secret", {"stringData": {key: value}}, name)


def patched(path, **operation):
    selector = {"apiVersion": "bootstrap.cluster.x-k8s.io/v1beta2", "kind": "KubeadmConfigTemplate"}
    operations = [{"op": "add", "path": f"/spec/template/spec/{path}", **operation}]
    return {"name": path, "definitions": [{"selector": selector, "jsonPatches": operations}]}


def defined(name, **schema):
    return {"name": name, "schema": {"openAPIV3Schema": schema}}


def held_as_text(canaries):
    word, awkward = canaries.word, canaries.awkward
    other = dump(make(CONFIG_MAP, {"data": {"é": "b"}}))
    texts = {
        "yaml": dump(secret(awkward("yaml"))),
        "json": json.dumps(secret(awkward("json"))),
        "block": dump(secret(f"{word('block')}\n{word('block')}\n")),
        "data": dump(make("v1 Secret", {"data": {"a": encoded(word("data"))}})),
        "stream": f"{other}---\n{dump(secret(word('stream')))}---\n{other}",
        "list": dump({"kind": "List", "items": [secret(word("list"))]}),
        "base64": encoded(dump(secret(word("base64")))),
        "wrapped": base64.encodebytes((other + "---\n" + dump(secret(word("wrapped")))).encode()).decode(),
        "gzip": base64.b64encode(gzip.compress(dump(secret(word("gzip"))).encode())).decode(),
        "twice": dump(make(CONFIG_MAP, {"data": {"a": f"{other}---\n{dump(secret(word('twice')))}"}})),
        "json-twice": json.dumps({"a": json.dumps(secret(word("json-twice")))}),
        "script": f"set -e\nkubectl apply -f - <<EOF\n{dump(secret(word('script')))}EOF\n",
        "patch-command": f"kubectl patch -n a secret b -p '{json.dumps({'data': {'a': word('patch command')}})}'",
        "data-url": "data:," + urllib.parse.quote(dump(secret(word("data url")))),
        "etcd": f"kind: EncryptionConfiguration\nkeys:\n- name: a\n  secret: {encoded(word('etcd').ljust(32)[:32])}\n",
        "command": f"kubectl create secret generic a --from-literal=cloud={word('command')}",
        "template": "{{ if .on }}\n" + dump(secret(word("template"))) + "  other: {{ .other }}\n{{ end }}\n",
        "action-before": "{{ if .on }}kind: Secret\ndata:\n  a: " + word("action before") + "\n{{ end }}",
        "action-after": "kind: Secret{{/* why */}}\ndata:\n  a: " + word("action after"),
        "either-kind": "kind: {{ if .a }}ConfigMap{{ else }}Secret{{ end }}\ndata:\n  a: " + word("either kind"),
        "either-key": "kind: Secret\n{{ if .a }}data:{{ else }}stringData:{{ end }}\n  a: " + word("either key"),
        "action-at-key": "kind: Secret\nstringData:{{ if .a }}\n  a: b\n{{ else }}  a: " + word("at key") + "{{ end }}",
        "expansion": f"cat <<EOF\nkind: Secret\nstringData:\n$MORE\n  a: {word('after an expansion')}\nEOF\n",
        "continued": f"cat <<E\nkind: Secret\nstringData:\n  a: $(cat f \\\n| base64)\n  b: {word('continued')}\nE\n",
        "anchored": f"kind: &k Secret\na: b: c\ndata:\n  b: {word('anchored')}\n",
        "slashes": f"// kind: Secret\n// stringData:\n//   b: {word('slashes')}\n",
        "url-with-commas": "data:," + urllib.parse.quote(dump(secret(f"a,{word('url with commas')}")), safe=":,"),
        "url-with-plus": "data:," + urllib.parse.quote_plus(dump(secret(word("url with plus")))),
        "after-a-value": f"kind: Secret\nstringData:\n  a: b # was {word('comment after a value')}\n",
        "in-pieces": f"echo 'kind: Secret' > f\necho 'data:' >> f\necho '  a: {word('in pieces')}1a' >> f",
        "alias": f"a: &a {word('alias')}\nkind: Secret\nstringData: {{b: *a}}\n",
        "repeated": f"kind: Secret\nstringData: {{a: {word('repeated')}}}\nstringData: {{a: b}}\n",
        "generator": f"secretGenerator:\n- name: a\n  literals: [cloud={word('generator')}]\n",
        "values-block": f"auth:\n  password: |\n    {word('values-block')}\n",
        "values-pair": f"env:\n- name: DB_PASSWORD\n  value: {word('values-pair')}\n",
        "values-words": f"password: two {word('values-words')}",
        "values-beneath": f"credentials:\n  cloud:\n    id: {word('values-beneath')}\n",
    }
    operations = dump([{"op": "add", "path": "/data/cloud", "value": word("operations")}])
    patches = [
        {"patch": dump(secret(word("merge patch")))},
        {"target": {"kind": "Secret"}, "patch": operations},
        {"target": {"kind": "Secret"}, "patch": f"data: {{cloud: {word('partial patch')}}}"},
        {"target": {"name": "creds"}, "patch": dump([{"op": "add", "path": "/data/a", "value": word("no kind")}])},
    ]
    yield make(CONFIG_MAP, {"data": texts | {"copied": (copied := word("copied") + "a1")}}, "texts")
    yield secret(copied, "original")
    yield secret(word("misspelt group"), "misspelt") | {"apiVersion": "core/v1"}
    yield make("v1 Secret", {"stringData": {"a": {word("in braces"): None}}}, "slip")
    yield make(THING, {"spec": {"patches": patches, "args": ["--from-literal", f"cloud={word('next argument')}"]}})


def in_a_class(canaries):
    word = canaries.word
    variables = [
        defined("adminPassword", type="string", default=word("default")),
        defined("vcenter", type="object", properties={"password": {"type": "string", "default": word("property")}}),
        defined("cloudCredentials", type="object", default={"id": word("default beneath")}),
        defined("hash", type="string", default=word("default by a patch"), enum=["a"]),
    ]
    template = (
        "{{ with .admin }}\n- name: a\n  passwd: {{ .digest }}\n{{ end }}\n"
        f"- name: b\n  passwd: >-\n    {word('patch template')}\n"
    )
    patches = [
        patched("users/0/passwd", value=word("patch")),
        patched("users/1/passwd", valueFrom={"variable": "hash"}),
        patched("users/2/passwd", valueFrom={"template": '{{ default "' + word("fallback") + '" .hash }}'}),
        patched("users", valueFrom={"template": template}),
        patched("users/3/passwd", valueFrom={"template": '{{ index .builtin.cluster.metadata.annotations "a/b" }}'}),
        patched("users/4", valueFrom={"template": '{{ $own := "' + word("own variable") + '" }}passwd: {{ $own }}'}),
        patched("users/5", valueFrom={"template": '{{ $h := .x | default "' + word("own") + '" }}passwd: {{ $h }}'}),
        patched("files/2/content", valueFrom={"template": BUILT_SECRET}),
        patched("files/3/content", valueFrom={"template": "kind: {{ .sort }}\ndata:\n  a: {{ .seed }}"}),
        patched("args", valueFrom={"template": "- --client-secret\n- {{ .argument }}"}),
        patched("files/1/content", valueFrom={"template": '{{ $a := printf "password = %s" .line }}{{ b64enc $a }}'}),
        patched("files/0/content", valueFrom={"template": JOINED_SECRET}),
    ]
    stated = [
        {"name": "vcenterCredentials", "value": {"pass": word("variable beneath")}},
        {"name": "hash", "value": word("variable by a patch")},
        {"name": "joined", "value": word("joined lines")},
        {"name": "built", "value": word("built by dict")},
        {"name": "seed", "value": word("beside a kind that is a variable")},
        {"name": "argument", "value": word("after a flag")},
        {"name": "line", "value": word("in a declaration")},
        {"name": "admin", "value": {"digest": word("variable by a template")}},
    ]
    workers = [{"name": "a", "variables": {"overrides": [{"name": "hash", "value": word("override")}]}}]
    topology = {"classRef": {"name": "shop"}, "variables": stated, "workers": {"machineDeployments": workers}}
    yield make(CLASS, {"spec": {"variables": variables, "patches": patches}})
    yield make(CLUSTER, {"metadata": {"annotations": {"a/b": word("annotation")}}, "spec": {"topology": topology}})


RESHAPINGS = {
    "plain": "$v",
    "b64enc": "b64enc $v",
    "longer": 'printf "user:%s:rest" $v | b64enc',
    "joined": 'printf "Basic-x%s" (b64enc (printf "u:%s" $v))',
    "docker": 'dict "auth" (printf "us:%s" $v | b64enc) | toJson | b64enc',
    "b32enc": "b32enc $v",
    "hex": 'printf "%x" $v',
    "indent": "nindent 6 $v",
    "toJson": "toJson $v | toJson",
    "toYaml": 'dict "a" $v | toYaml',
    "quote": "quote $v",
    "upper": "upper $v",
    "urlquery": "urlquery $v",
    "urlquery-lower": "urlquery $v | lower",
    "html": "html $v",
    "dollars": 'replace "Z" "Z$$" $v',
    "snakecase": "snakecase $v",
    "xml": 'replace "\'" "&apos;" $v',
}


def release(values_from, values=None):
    chart = {"spec": {"chart": "chart", "sourceRef": {"kind": "GitRepository", "name": "git"}}}
    spec = {"chart": chart, "valuesFrom": values_from, "values": values or {}}
    return make("helm.toolkit.fluxcd.io/v2 HelmRelease", {"spec": spec})


def handed_over(canaries, repo):
    values = {"word": canaries.word("chart word"), "awkward": canaries.awkward("chart awkward")}
    values["lines"] = f"user=ops\nkey={canaries.word('chart lines')}\n"
    lines = [f"  {{{{ $k }}}}-{name}: {{{{ {code} | toJson }}}}" for name, code in RESHAPINGS.items()]
    lines = ["{{- range $k, $v := .Values.texts }}", *lines, "{{- end }}", "  number: '{{ .Values.number }}'"]
    lines += ["  cut: {{ trunc 14 .Values.long }}", '  split: {{ splitList ":" .Values.pair | last }}']
    lines += ["  parameter: a{{ toString .Values.vcenter.password | b64enc }}"]
    lines += ["  default: join {{ .Values.hcloud.token }}", "  env: {{ (first .Values.env).value | b64enc }}"]
    lines += ["  digits: {{ .Values.db.password | int64 | quote }}", "  beneath: join {{ .Values.credentials.a }}"]
    lines += ["  parsed: join {{ (fromYaml .Values.text).password }}"]
    lines += ["  integer: {{ int .Values.number }}", "  decoded: {{ b64dec .Values.encoded }}"]
    repo.chart()
    repo.save("chart/values.yaml", {"hcloud": {"token": canaries.word("the chart's own values")}})
    repo.save(
        "chart/templates/a.yaml", "\n".join(["apiVersion: v1\nkind: ConfigMap\nmetadata: {name: chart}\ndata:", *lines])
    )
    repo.save("app/a.yaml", make(CONFIG_MAP, {"data": {"substituted": "a${cloud}z ${API_TOKEN}"}}, "flux"))
    whole = {"texts": values, "number": canaries.number("number"), "encoded": encoded(canaries.word("b64dec"))}
    whole |= {"long": canaries.word("trunc") + "0123456789", "pair": "ops:" + canaries.word("splitList")}
    own = {"vcenter": {"password": canaries.word("the release's own values")}}
    own["env"] = [{"name": "DB_PASSWORD", "value": canaries.word("a named pair").lower() + "1"}]
    own["text"] = f"user: ops\npassword: {canaries.word('a text among the values')}a1\n"
    own["db"] = {"password": canaries.number("a password of digits")}
    own["credentials"] = {"a": canaries.word("beneath a name")[:8] + "-a1!"}
    by_path = {"kind": "Secret", "name": "one", "valuesKey": "cloud", "targetPath": "texts.set"}
    yield from (secret(dump(whole), "values", "values.yaml"), secret(canaries.word("targetPath"), "one"))
    yield from (SOURCE, release([{"kind": "Secret", "name": "values"}, by_path], own))
    yield secret(canaries.word("substituteFrom"))
    stated = f"substitute: {{API_TOKEN: {canaries.word('substitute')}}}"
    yield kustomization(f"{{path: app, postBuild: {{{stated}, substituteFrom: [{{kind: Secret, name: creds}}]}}}}")


@pytest.mark.parametrize("seed", SEEDS)
def test_no_report_shows_a_canary(tmp_path, seed):
    repo, canaries = Repository(tmp_path / "repo"), Canaries(seed)

    def plant():
        repo.save("plain/all.yaml", *held_as_text(canaries), *in_a_class(canaries))
        repo.save("hosts/all.yaml", application("{path: plain}"), *handed_over(canaries, repo))

    plant()
    commit(repo.root)
    plant()
    for output in FORMATS:
        done = repo.run("plan", "--follow", "hosts", "--explain", "-o", output, status=1)
        assert canaries.shown_in(done) == set(), output
    text = repo.run("plan", "--follow", "hosts").stdout
    changed = [*next(held_as_text(Canaries(seed)))["data"], "substituted", *(f"word-{name}" for name in RESHAPINGS)]
    assert [key for key in changed if f"data.{key}" not in text] == []

    empty = [make(CONFIG_MAP, name=name) for name in ("texts", "chart", "flux")]
    live = repo.save("live.yaml", *empty, make(CLASS), make(CLUSTER), make(THING))
    for command in (["check"], ["rules", "suggest"], ["ignore-rules", "--for=flux"], ["diff", "-o", "unified"]):
        done = repo.run(*command, "--follow", "hosts", "--live", live)
        assert done.returncode != 2 and canaries.shown_in(done) == set(), command


@pytest.mark.parametrize("seed", SEEDS)
def test_no_report_shows_what_the_cluster_holds_in_a_secrets_place(tmp_path, seed):
    repo, canaries = Repository(tmp_path / "repo"), Canaries(seed)

    def settings(rotated, encrypted, zone):
        text = f"cloud: {rotated()}\nzone: {zone}\nvault={encrypted()}\n"
        return make(CONFIG_MAP, {"data": {"a": rotated(), "b": f"x {encrypted()}", "c": text, "zone": zone}})

    repo.save("app/a.yaml", settings(lambda: "${cloud}", lambda: "${vault}", "north"))
    values = {"cloud": canaries.word("new"), "vault": "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]"}
    sync = kustomization("{path: app, postBuild: {substituteFrom: [{kind: Secret, name: shop}]}}")
    repo.save("hosts/all.yaml", SOURCE, sync, make("v1 Secret", {"stringData": values}))
    live = repo.save(
        "live.yaml", settings(lambda: canaries.word("earlier"), lambda: canaries.word("decrypted"), "south")
    )
    for output in FORMATS:
        done = repo.run("diff", "--follow", "hosts", "--live", live, "--explain", "-o", output, status=1)
        assert canaries.shown_in(done) == set() and (output == "patch" or "south" in done.stdout), output


def slips(canaries):
    """The files of a repository that a renderer fails on, and a word of its error that must remain."""
    word, awkward = canaries.word, canaries.awkward
    hosts = "hosts/all.yaml"

    def built(settings, **files):
        named = {f"app/{name.replace('_', '.')}": [content] for name, content in files.items()}
        return {hosts: [application("{path: app}")], "app/kustomization.yaml": [settings], **named}

    def placed(namespace):
        one = secret(awkward("clash"))
        return one | {"metadata": {"name": "creds", "namespace": namespace}, "data": {"a": encoded(word("clash"))}}

    yield built({"namespace": "a", "resources": ["a.yaml", "b.yaml"]}, a_yaml=placed("a"), b_yaml=placed("b")), "creds"
    crooked = f"kind: Secret\nmetadata:\n  name: creds\n namespace: a\nstringData:\n  cloud: {word('crooked')}\n"
    yield built({"patches": [{"patch": crooked}]}), "cloud"
    yield built({"patches": [{"path": "a.yaml"}]}, a_yaml=crooked), "patch"
    operation = f"- op: add\n  path: /data/a\n   value: {word('operation')}\n"
    yield built({"patches": [{"target": {"kind": "Secret"}, "patch": operation}]}), "patch"
    yield built({"secretGenerator": [{"name": "a", "literals": [f"a={awkward('literal')}", "region"]}]}), "literal"
    yield built({"secretGenerator": [{"name": "a", "envs": ["a.env"]}]}, a_env=f"a={word('env')}\udcff\n"), "a.env"
    nameless = {"apiVersion": "v1", "kind": "Secret", "stringData": {"a": word("nameless")}}
    yield built({"resources": ["a.yaml"]}, a_yaml=nameless), "metadata.name"

    sync = kustomization("{path: app, postBuild: {substituteFrom: [{kind: Secret, name: creds}]}}")
    used = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: ${cloud}\n"
    yield {hosts: [SOURCE, sync, secret(f"*{word('alias')} a")], "app/a.yaml": [used]}, "anchor"

    chart = {"chart/Chart.yaml": [load("{apiVersion: v2, name: chart, version: 1.0.0}")]}
    from_a_secret = [SOURCE, release([{"kind": "Secret", "name": "creds"}])]
    for code, says in [("range .Values.a }}{{ end", "range"), ("fail (b64enc .Values.a)", "execution error")]:
        values = secret(dump({"a": awkward(code)}), key="values.yaml")
        yield chart | {hosts: [*from_a_secret, values], "chart/templates/a.yaml": ["{{ " + code + " }}"]}, says
    ranging = {"chart/templates/a.yaml": ["{{ range .Values.password }}{{ end }}"]}
    for helm in [
        {"valuesObject": {"password": awkward("values")}},
        {"parameters": [{"name": "password", "value": f"two {word('parameter')}"}]},
    ]:
        yield chart | ranging | {hosts: [application(json.dumps({"path": "chart", "helm": helm}))]}, "range"


@pytest.mark.parametrize("seed", SEEDS)
def test_no_renderers_error_shows_a_canary(tmp_path, seed):
    canaries = Canaries(seed)
    for number, (files, says) in enumerate(slips(canaries)):
        repo = Repository(tmp_path / str(number))
        for path, contents in files.items():
            (file := repo.root / path).parent.mkdir(parents=True, exist_ok=True)
            text = "---\n".join(part if isinstance(part, str) else dump(part) for part in contents)
            file.write_text(text, errors="surrogateescape")
        output = FORMATS[(seed + number) % len(FORMATS)]
        done = repo.run("diff", "--follow", "hosts", "--live", "/dev/null", "-o", output, status=2)
        assert says in done.stderr and canaries.shown_in(done) == set()
