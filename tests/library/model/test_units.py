"""Durations and quantities."""

import pytest

from capi_normalizers.model import units


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("1000m", "1"),
        (0.25, "250m"),
        ("1024Mi", "1Gi"),
        ("0.5Gi", "512Mi"),
        ("1.5Gi", "1536Mi"),
        (1000, "1k"),
        ("0.1Ki", "102400m"),
        ("1x", None),
    ],
)
def test_quantities_are_spelled_as_the_server_does(given, stored):
    assert units.spell_quantity(given) == stored


@pytest.mark.parametrize(
    ("given", "stored"), [("90s", "1m30s"), ("1h", "1h0m0s"), ("1.5s", "1.5s"), ("0.5s", "500ms"), ("0", "0s")]
)
def test_durations_are_spelled_as_go_does(given, stored):
    assert units.spell_duration(units.nanoseconds(given)) == stored
