"""No input crashes a parser."""

import pytest

import fuzz


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_a_short_fuzz_run_finds_nothing(target):
    assert fuzz.fuzz(target, 1, lambda tried: tried < 1500)[1] == []
