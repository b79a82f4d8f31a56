import pytest

from capi_normalizers.gotemplate import go_templates
from capi_normalizers.model.errors import Stall, Unknowable


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ .small }} {{ .large }} {{ int .large }}", "3 2e+07 20000000"),
        ("{{ .missing }} {{ default 1 .missing }}", "<no value> 1"),
        ("{{ range $k, $v := .map }}{{ $k }}={{ $v }},{{ end }}", "a=2,b=1,"),
        ('{{ semverCompare ">=1.30" "v1.33.4" }} {{ toJson .map }}', 'true {"a":2,"b":1}'),
    ],
)
def test_variables_are_as_go_decodes_them_from_json(template, expected):
    assert go_templates.render(template, {"small": 3, "large": 20_000_000, "map": {"b": 1, "a": 2}}) == expected


DATA = {"text": "a-b", "null": None, "list": ["a", 1, None], "map": {"k": "v"}, "count": 3}


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ('{{ eq .unset "a" }} {{ ne .unset.inner "a" }} {{ eq .unset .null }}', "false true true"),
        ("{{ .unset | toJson }} {{ .unset | toString }} {{ .unset | quote }}|{{ .null }}", "null <nil> |<no value>"),
        ('{{ .unset | default "a" }} {{ (.null).inner }} {{ hasKey .unset "a" }}', "a <no value> false"),
        ('{{ printf "%s %v %q" .list .unset .map }}', '[a %!s(float64=1) <nil>] <nil> map["k":"v"]'),
        ('{{ printf "%s %d" .unset .count }}', "%!s(<nil>) %!d(float64=3)"),
        ('{{ round 2.55 1 }} {{ "{{ template" }}', "2.6 {{ template"),
        ('{{ regexReplaceAll "(a)-(?P<x>b)" .text "${1}$x$1x$$" }} {{ regexSplit "" "abc" -1 }}', "ab$ [a b c]"),
        ('{{ regexReplaceAll "x*" "\u00e9a" "-" }} {{ regexMatch "(a{1,1000}){1,1000}" "a" }}', "-\u00e9-a- false"),
        ("{{ $a := 0 }}{{ range .list }}{{ $a = . }}{{ break }}{{ end }}{{ $a }}", "a"),
        ('{{ (semver "v1.33.4").Minor }} {{ block "b" .text }}{{ . }}{{ end }}', "33 a-b"),
    ],
)
def test_what_go_prints(template, expected):
    assert go_templates.render(template, DATA) == expected


@pytest.mark.parametrize(
    "template",
    [
        "{{ .null.inner }}",
        "{{ .text.inner }}",
        "{{ upper .unset }}",
        "{{ upper .count }}",
        "{{ eq .count 3 }}",
        "{{ len .unset }}",
        "{{ index .list 3 }}",
        "{{ range .count }}{{ end }}",
        '{{ repeat (add 1 1) "a" }}',
        '{{ semverCompare ">1" .text }}',
    ],
)
def test_what_fails_in_go_stalls(template):
    with pytest.raises(Stall):
        go_templates.render(template, DATA)


@pytest.mark.parametrize(
    "template",
    [
        '{{ repeat 2000000000 "a" }}',
        "{{ range 2000000000 }}{{ end }}",
        '{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}',
        '{{ $a := "a" }}{{ range until 99 }}{{ $a = print $a $a }}{{ end }}',
        '{{ printf "%999999999d" 1 }}',
    ],
)
def test_a_runaway_ends(template):
    with pytest.raises(Unknowable, match="too much work"):
        go_templates.render(template, {})


@pytest.mark.parametrize(
    "template", ['{{ env "HOME" }}', '{{ getHostByName "localhost" }}', '{{ genPrivateKey "rsa" }}']
)
def test_a_template_sees_only_its_variables(template):
    with pytest.raises(Unknowable):
        go_templates.render(template, {})


def test_a_failure_quotes_no_value():
    with pytest.raises(Stall) as raised:
        go_templates.render("{{ fail .password }}", {"password": "hunter2"})
    assert "hunter2" not in str(raised.value)
