import pytest

from support.changes import Changing


@pytest.fixture
def repo(tmp_path):
    return Changing(tmp_path / "repo")
