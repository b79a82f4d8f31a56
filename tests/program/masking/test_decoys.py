"""What a renderer makes of a secret is masked in whatever form, and what it makes of other values is not."""

import base64
import hashlib

import pytest

from support.objects import CONFIG_MAP, dump, make
from support.programs import FORMATS, commit
from support.repository import SOURCE, Repository, application, kustomization

OLD, NEW = "Kq7!vexWm-3tRa", "Jd4!holNz-8pEu"
RESHAPINGS = {
    "reversed": ('splitList "" $v | reverse | join ""', lambda secret: secret[::-1]),
    "hashed": ("sha256sum $v", lambda secret: hashlib.sha256(secret.encode()).hexdigest()),
    "cut short": ("substr 4 9 $v", lambda secret: secret[4:9]),
    "spread out": ('splitList "" $v | join "."', ".".join),
    "in single letters": ('splitList "" $v | join " "', " ".join),
    "encoded four times": ("b64enc $v | b64enc | b64enc | b64enc", lambda secret: encoded(secret, 4)),
    "decoded and reversed": ('splitList "" (b64dec .Values.packed) | reverse | join ""', lambda secret: secret[::-1]),
}


def encoded(text, times=1):
    return encoded(base64.b64encode(text.encode()).decode(), times - 1) if times else text


def release_with(repo, template, secret, beside=None, **settings):
    chart = {"spec": {"chart": "chart", "sourceRef": {"kind": "GitRepository", "name": "git"}}}
    spec = {"chart": chart, "valuesFrom": [{"kind": "Secret", "name": "shop"}], "values": settings}
    values = dump({"cloud": secret, "packed": encoded(str(secret)), "mode": "replicated"} | (beside or {}))
    repo.chart()
    head = "{{ $v := .Values.cloud }}\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n"
    repo.save("chart/templates/a.yaml", head + template)
    release = make("helm.toolkit.fluxcd.io/v2 HelmRelease", {"spec": spec})
    repo.save("hosts/all.yaml", SOURCE, release, make("v1 Secret", {"stringData": {"values.yaml": values}}))


def drift_of(repo):
    """Against a live ConfigMap that has none of the keys."""
    live = repo.save("live.yaml", make(CONFIG_MAP, {"data": {"b": "c"}}))
    return repo.run("diff", "--follow", "hosts", "--live", live, status=1).stdout


@pytest.mark.parametrize("name", RESHAPINGS)
def test_a_reshaped_secret_is_masked_on_both_sides(tmp_path, name):
    repo, (code, reshaped) = Repository(tmp_path / "repo"), RESHAPINGS[name]
    template = '{{ if eq .Values.mode "replicated" }}\n  a: join {{ ' + code + " }} in {{ .Values.zone }}\n{{ end }}"
    release_with(repo, template, OLD, zone="north")
    commit(repo.root)
    release_with(repo, template, NEW, zone="south")
    shown = repo.run("plan", "--follow", "hosts", status=1).stdout
    assert "join *** (live) in north" in shown and "join *** (desired) in south" in shown

    live = repo.save("live.yaml", make(CONFIG_MAP, {"data": {"a": f"join {reshaped(OLD)} in north"}}))
    shown = repo.run("diff", "--follow", "hosts", "--live", live, "-o", "json", status=1).stdout
    assert reshaped(OLD) not in shown and reshaped(NEW) not in shown and "in south" in shown


@pytest.mark.parametrize("secret", [3456, "3456", 7392.0418, "ПарольЖираф", "marigold", "MTIzNDU2", "ISEhISEh"])
def test_any_kind_of_value_gets_a_decoy(tmp_path, secret):
    repo = Repository(tmp_path / "repo")
    release_with(repo, "  a: join {{ toString $v | sha256sum }}", secret)
    assert "join ***" in drift_of(repo)


@pytest.mark.parametrize(
    ("made", "setting"),
    [
        ("demo-controlplane-{{ sha256sum $v | trunc 8 }}", "controlplane-large"),
        ("demo-controlplane-{{ sha256sum $v | trunc 5 }}", "controlplane-large"),
        ("https://downloads.example.com/releases/agent?id={{ $v }}", "https://downloads.example.com/releases/v2"),
        ('{{ hasPrefix "Jd4" $v }}', "True"),
        ('{{ hasPrefix "Jd4" $v | ternary "https" "ftp" }}', "https"),
        ('[{{ if hasPrefix "Jd4" $v }}first step, {{ end }}{{ .Values.setting }}, last]', "swapoff all"),
    ],
)
def test_what_stands_around_a_secret_is_shown_elsewhere(tmp_path, made, setting):
    repo = Repository(tmp_path / "repo")
    release_with(repo, f"  a: {made}\n  b: {{{{ quote .Values.setting }}}}", NEW, setting=setting)
    earlier = made.partition("{{")[0] + "0a1b2c3d"
    live = repo.save("live.yaml", make(CONFIG_MAP, {"data": {"a": earlier, "b": "old"}}))
    shown = repo.run("diff", "--follow", "hosts", "--live", live, "-o", "json", status=1).stdout
    assert f'"desired": "{setting}"' in shown


def test_a_chart_that_fails_on_a_decoy_shows_only_what_its_files_hold(tmp_path):
    repo = Repository(tmp_path / "repo")
    template = '{{ if ne .Values.pull "IfNotPresent" }}{{ fail "no" }}{{ end }}\n  a: join {{ sha256sum $v }} in {{ .Values.zone }}'
    release_with(repo, template, NEW, {"pull": "IfNotPresent"}, zone="south")
    assert "join *** in south" in drift_of(repo)


def test_a_block_that_a_decoy_switches_off_is_shown(tmp_path):
    repo = Repository(tmp_path / "repo")
    template = '  always: there\n{{ if hasPrefix "Jd4" $v }}\n  zone: {{ .Values.zone }}\n{{ end }}'
    release_with(repo, template, NEW, zone="north")
    commit(repo.root)
    release_with(repo, template, NEW, zone="south")
    assert "north -> south" in repo.run("plan", "--follow", "hosts", status=1).stdout


@pytest.mark.parametrize("condition", ["true", 'hasPrefix "Jd4" $v'], ids=["both runs fail", "only the real one"])
def test_an_error_that_quotes_a_reshaped_secret_is_masked(tmp_path, condition):
    repo = Repository(tmp_path / "repo")
    release_with(repo, "{{ if " + condition + ' }}{{ sha256sum $v | printf "weak: %s" | fail }}{{ end }}', NEW)
    errors = repo.run("diff", "--follow", "hosts", "--live", "/dev/null", status=2).stderr
    assert "execution error at (chart/templates/a.yaml:" in errors and "weak: ***" in errors


@pytest.mark.parametrize(("secret", "is_shown"), [("maple-otter-4471", False), ("replicas", True)])
def test_a_value_that_becomes_a_key_is_masked_unless_it_is_an_ordinary_name(tmp_path, secret, is_shown):
    repo = Repository(tmp_path / "repo")
    release_with(repo, "  {{ $v }}: read", secret)
    assert (secret in drift_of(repo)) == is_shown


@pytest.mark.parametrize("code", ["$token", "sha256sum $token | trunc 40"])
def test_a_secret_that_is_a_key_is_masked(tmp_path, code):
    repo, tokens = Repository(tmp_path / "repo"), ["Qv7mZk2Rw9TxLp4H", "Bn3sYd8Fc5GuJe6K", "Wa1oHi4Mx7PzCr2V"]
    template = "  all: {{ toJson .Values.clients | quote }}\n{{ range $token, $role := .Values.clients }}"
    template += "\n  {{ " + code + " }}: {{ $role }}\n{{ end }}"
    release_with(repo, template, OLD, {"clients": dict.fromkeys(tokens[:1], "read")})
    commit(repo.root)
    release_with(repo, template, OLD, {"clients": dict.fromkeys(tokens[1:], "write")})
    hidden = [*tokens, *(hashlib.sha256(token.encode()).hexdigest()[:12] for token in tokens)]
    for output in FORMATS:
        done = repo.run("plan", "--follow", "hosts", "-o", output, status=1)
        assert [word for word in hidden if word in done.stdout + done.stderr] == [], output


@pytest.mark.parametrize(
    ("beside", "code"),
    [
        ({"account": '{"key": "a\\nb1234", "on": true}'}, "(mustFromJson .Values.account).key"),
        ({"version": "v1.31.2"}, 'semverCompare ">1.0.0" .Values.version'),
    ],
)
def test_settings_beside_a_secret_do_not_break_a_release(tmp_path, beside, code):
    repo = Repository(tmp_path / "repo")
    release_with(repo, "{{ $_ := " + code + " }}\n  disk: {{ .Values.size }}Gi", NEW, beside, size=80)
    assert "80Gi" in drift_of(repo)


def test_a_limit_that_only_the_decoy_passes_fails_no_release(tmp_path):
    repo = Repository(tmp_path / "repo")
    release_with(repo, '  a: {{ repeat (hasPrefix "Jd4" $v | ternary 1 2000000) "x" }}', NEW)
    live = repo.save("live.yaml", make(CONFIG_MAP, {"data": {"b": "c"}}))
    assert "data.a: x" in repo.run("diff", "--follow", "hosts", "--live", live, "--max-input", "1Mi", status=1).stdout


def test_what_flux_cuts_out_of_a_variable_is_masked(tmp_path):
    repo = Repository(tmp_path / "repo")
    repo.save("app/a.yaml", make(CONFIG_MAP, {"data": {"a": "join ${cloud:4:5} now"}}))
    sync = kustomization("{path: app, postBuild: {substituteFrom: [{kind: Secret, name: shop}]}}")
    repo.save("hosts/all.yaml", SOURCE, sync, make("v1 Secret", {"stringData": {"cloud": NEW}}))
    shown = drift_of(repo)
    assert "join *** now" in shown


@pytest.mark.parametrize(
    "place",
    ["the chart's values", "a value file", "inline values", "a parameter", "a file parameter", "a kustomization"],
)
def test_the_hash_of_a_value_with_a_telling_name_is_masked(tmp_path, place):
    repo = Repository(tmp_path / "repo")
    repo.chart("app/charts/a", name="a")
    template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n"
    template += "  a: join {{ sha256sum .Values.password }} in {{ sha256sum .Values.a | trunc 8 }}"
    repo.save("app/charts/a/templates/a.yaml", template)
    values = {"password": NEW, "a": "chart"}
    helm = {
        "a value file": {"valueFiles": ["/prod.yaml"]},
        "inline values": {"valuesObject": values},
        "a parameter": {"parameters": [{"name": "password", "value": NEW}]},
        "a file parameter": {"fileParameters": [{"name": "password", "path": "/password"}]},
    }
    source = {"path": "app/charts/a", "helm": helm.get(place, {})}
    repo.save("app/charts/a/values.yaml" if place == "the chart's values" else "prod.yaml", values)
    repo.save("password", f"[default]\nkey = {NEW}")
    if place == "a kustomization":
        repo.save("app/kustomization.yaml", {"helmCharts": [{"name": "a", "valuesInline": values}]})
        source = {"path": "app"}
    repo.save("hosts/all.yaml", application(dump(source)))
    live = repo.save(
        "live.yaml", make(CONFIG_MAP, {"data": {"b": "c"}}) | {"metadata": {"name": "shop", "namespace": "apps"}}
    )
    shown = repo.run("diff", "--follow", "hosts", "--live", live, status=1).stdout
    assert f"join *** in {hashlib.sha256(b'chart').hexdigest()[:8]}" in shown


def test_a_decoy_keeps_the_prefix_of_a_token(tmp_path):
    repo = Repository(tmp_path / "repo")
    template = (
        '{{ if not (hasPrefix "ghp_" $v) }}{{ fail "no" }}{{ end }}\n  a: {{ sha256sum $v }} {{ b64enc "region" }}'
    )
    release_with(repo, template, "ghp_Xk9mQ2vLp7RwT4zNb8YcF3dH")
    assert f"*** {encoded('region')}" in drift_of(repo)


def test_a_password_in_a_file_of_the_chart_gets_a_decoy(tmp_path):
    repo = Repository(tmp_path / "repo")
    release_with(repo, '  a: join {{ .Files.Get "cloud.conf" | sha256sum }}', OLD)
    repo.save("chart/cloud.conf", f"[Global]\npassword = {NEW}\n")
    assert "join ***" in drift_of(repo)


def test_a_short_hash_in_a_key_is_masked(tmp_path):
    repo = Repository(tmp_path / "repo")
    release_with(repo, "  k-{{ sha256sum $v | trunc 10 }}: read\n  k-1234: read", NEW)
    shown = drift_of(repo)
    assert hashlib.sha256(NEW.encode()).hexdigest()[:10] not in shown and "k-1234" in shown


@pytest.mark.parametrize("secret", ["tiger", NEW])
@pytest.mark.parametrize("otherwise", ["", '{{ else }}{{ fail "no" }}'])
def test_a_setting_beside_a_secret_hides_nothing_that_is_made_of_it(tmp_path, secret, otherwise):
    repo, digest = Repository(tmp_path / "repo"), hashlib.sha256(secret.encode()).hexdigest()
    template = '  k-{{ sha256sum $v | trunc 8 }}: read\n{{ if eq .Values.mode "replicated" }}\n  a: {{ sha256sum $v }}'
    template += '\n  zone: {{ b64enc "south" }}\n' + otherwise + "{{ end }}"
    release_with(repo, template, secret, {"packed": ""})
    shown = drift_of(repo)
    assert digest[:8] not in shown and encoded("south") in shown
