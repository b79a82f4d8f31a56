"""Which cluster to read, and how much of it."""

from typing import NamedTuple


class Target(NamedTuple):
    """Which cluster to read, and how long to wait for each answer."""

    context: str | None = None
    kubeconfig: str | None = None
    namespace: str | None = None
    timeout: float = 60


class Scope(NamedTuple):
    """What to read besides the manifests' own objects."""

    context: bool = True
    prune_selector: str | None = None
    only_namespace: str | None = None
    controllers: bool = False
