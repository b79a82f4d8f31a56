import gc
import os
import sys

import pytest

import apiserver
from support.programs import capi_diff, save


def pytest_configure():
    """No test may see the developer's own cluster or settings."""
    for name in [name for name in os.environ if name.startswith(("CAPI_DIFF_", "KUBERNETES_", "KUBECTL_", "NO_COLOR"))]:
        del os.environ[name]
    os.environ["KUBECONFIG"] = os.devnull
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + apiserver.search_path()


def pytest_collection_finish():
    """The program runs without the garbage collector. In here that would walk all the collected tests again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def diff(tmp_path):
    """Run `capi-diff diff` on two lists of objects or texts."""

    def go(desired, live, *flags, **options):
        files = save(tmp_path / "desired.yaml", *desired), save(tmp_path / "live.yaml", *live)
        return capi_diff("diff", files[0], "--live", files[1], *flags, **options)

    return go
