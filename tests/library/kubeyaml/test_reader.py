"""YAML as Kubernetes reads it."""

import json

import pytest

from capi_normalizers.model.values import same
from support.objects import load
from support.places import SHARED, needs_shared


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (
            "[y, No, oN, ~, 0644, 089, 0x1F, 1_000, 1.0, 1.20, 12e03, 1e999]",
            [True, False, "oN", None, 420, 89, 31, 1000, 1, 1.2, 12000, "1e999"],
        ),
        (
            "[2024-01-02, 12:30:45, =, <<, '1', !!str 1, !!int '1', !x 1]",
            ["2024-01-02", "12:30:45", "=", "<<", "1", "1", 1, "1"],
        ),
        ("{on: a, 0644: b, 1e7: c}", {"true": "a", "420": "b", "1e+07": "c"}),
        ("{a: 1, <<: [{a: 2, b: 2}, {b: 3, c: 3}], c: 4}", {"a": 2, "b": 2, "c": 4}),
        ("|\n  fieldsV1:\n    f:a: {}\n", "fieldsV1:\n  f:a: {}\n"),
        (
            "\n  fieldsV1:\n    f:a:\n      .: {}\n    f:b: {}\n  x: 1",
            {"fieldsV1": {"f:a": {".": {}}, "f:b": {}}, "x": 1},
        ),
    ],
)
def test_yaml_means_what_it_means_to_kubectl(text, value):
    assert same(load(f"v: {text}")["v"], value)


@needs_shared
def test_the_recorded_scalars():
    def agrees(row):
        try:
            value = load("kind: x\n" + row["yaml"]).get("v")
        except ValueError:
            return "error" in row
        return "kubectl" in row and (
            same(value, row["kubectl"]) or (type(value) is float and value == float(row["kubectl"]))
        )

    assert sum(map(agrees, json.loads((SHARED / "yaml-scalars.json").read_text()))) >= 233


def test_json_integers_past_int64_are_floats_as_in_yaml():
    assert same(load('{"v": 99999999999999999999999}'), load("v: 99999999999999999999999"))
