"""The clusters that Argo CD knows, as argo-cd applicationset/generators/cluster.go reads them from their Secrets."""

import binascii
from collections.abc import Sequence
from typing import NamedTuple, Self

from capi_normalizers import Identity
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, map_at, text_at

from ...render.source_tree import NotAtHand, RenderError
from ...sources import label_selector
from ..context import HostContext
from .templating import Templating, normalized

_SECRET_TYPE = "argocd.argoproj.io/secret-type"
_IN_CLUSTER = "https://kubernetes.default.svc"
_HOW_TO_GIVE_THEM = (
    f"Save the Secrets that have the label {_SECRET_TYPE}=cluster to a file, without their `config`, and name that "
    "file with --cluster-secrets, or with cluster-secrets in the project file"
)


class ClusterSecret(NamedTuple):
    """All but its credentials."""

    name: str
    server: str
    project: str
    labels: Object
    annotations: Object

    @classmethod
    def parse(cls, secret: Object) -> Self | None:
        """None if it is encrypted."""
        values = [_value(secret, key) for key in ("name", "server", "project")]
        if any(objects.is_placeholder_for(value, "") for value in values):
            return None
        name, server, project = values
        # This annotation holds the whole Secret once more.
        annotations = {key: value for key, value in objects.annotations(secret).items() if key != objects.LAST_APPLIED}
        return cls(name, server, project, objects.labels(secret), annotations)

    def parameters(self, templating: Templating) -> Object:
        own = {"name": self.name, "nameNormalized": normalized(self.name), "server": self.server}
        metadata = {key: held for key, held in (("labels", self.labels), ("annotations", self.annotations)) if held}
        return templating.as_parameters(own | {"project": self.project} | ({"metadata": metadata} if metadata else {}))


def _value(secret: Object, key: str) -> str:
    if key in map_at(secret, "stringData"):
        return text_at(secret, "stringData", key)
    encoded = text_at(secret, "data", key)
    try:
        return encoded if objects.is_placeholder_for(encoded, "") else binascii.a2b_base64(encoded).decode()
    except ValueError:
        raise RenderError(f"the {key} of {objects.identify(secret)} is not base64") from None


def known(context: HostContext, namespace: str) -> list[ClusterSecret]:
    """Git's copy of a Secret goes before the live one, and that before the named file's."""
    in_git, in_files = context.find_all(objects.SECRET, _SECRET_TYPE), context.cluster_secrets()
    secrets = [
        obj
        for obj in (*(in_files or ()), *context.live.listed(), *in_git)
        if objects.group_kind(obj) == objects.SECRET and objects.labels(obj).get(_SECRET_TYPE) == "cluster"
    ]
    if not secrets and in_files is None:
        raise NotAtHand(f"its clusters generator needs Argo CD's clusters, and Git holds none. {_HOW_TO_GIVE_THEM}")
    # Argo CD reads its own namespace alone, which is the ApplicationSet's unless it may take them from any.
    beside = [obj for obj in secrets if objects.identify(obj).namespace in ("", namespace)]
    found: dict[Identity, ClusterSecret | None] = {}
    for secret in beside or secrets:
        identity = objects.identify(secret)._replace(namespace="")
        cluster, other = ClusterSecret.parse(secret), found.get(identity)
        if cluster:
            context.sandbox.follow_annotations(cluster.annotations)
        found[identity] = cluster or (other and other._replace(labels=objects.labels(secret)))
    for identity in (identity for identity, cluster in found.items() if not cluster):
        raise NotAtHand(f"its clusters generator needs {identity}, which is encrypted. {_HOW_TO_GIVE_THEM}")
    return sorted(filter(None, found.values()), key=lambda cluster: cluster.name)


def selected(clusters: Sequence[ClusterSecret], selector: Object) -> list[ClusterSecret]:
    """Argo CD's own cluster needs no Secret, and then has no label for a selector to find."""
    chosen = list({one.name: one for one in clusters if label_selector.admits(selector, one.labels)}.values())
    if any(selector.values()) or any(cluster.server == _IN_CLUSTER for cluster in chosen):
        return chosen
    return [*chosen, ClusterSecret("in-cluster", _IN_CLUSTER, "", {}, {})]
