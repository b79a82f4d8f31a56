"""An entry of an Application's `ignoreDifferences`, as argo-cd util/argo/normalizers/diff_normalizer.go reads it."""

import fnmatch
import re
from typing import NamedTuple, Self

from capi_normalizers import ABSENT, Finding, Rule
from capi_normalizers.model import objects, paths
from capi_normalizers.model.values import Object, list_at, text_at
from capi_normalizers.rules.rule import RuleType

IGNORED = Rule(
    "argocd/ignored",
    RuleType.IGNORED,
    "The Application respects its ignoreDifferences, which name this path, so no change of it is applied.",
    "the Argo CD Application",
)
_PLAIN_JQ_PATH = re.compile(r"(\.[A-Za-z_]\w*)+")


class IgnoreDifferences(NamedTuple):
    """Of jq, only a plain path counts. An edit that any other expression covers is forecast as if it arrived."""

    group: str
    kind: str
    namespace: str
    name: str
    pointers: list[str]

    @classmethod
    def parse(cls, entry: Object) -> Self:
        plain = filter(_PLAIN_JQ_PATH.fullmatch, map(str, list_at(entry, "jqPathExpressions")))
        pointers = [*map(str, list_at(entry, "jsonPointers")), *(path.replace(".", "/") for path in plain)]
        group, kind, namespace, name = (text_at(entry, key) for key in ("group", "kind", "namespace", "name"))
        return cls(group, kind, namespace, name, pointers)

    def covers(self, obj: Object, finding: Finding) -> bool:
        group, kind, namespace, name = objects.identify(obj)
        if not fnmatch.fnmatchcase(group, self.group) or not fnmatch.fnmatchcase(kind, self.kind):
            return False
        place = paths.pointer(finding.live_location) + "/"
        is_named = self.namespace in ("", namespace) and self.name in ("", name)
        # Only what the live object holds is put back, so a field that Git adds does arrive.
        return is_named and finding.live is not ABSENT and any(place.startswith(f"{one}/") for one in self.pointers)
