"""The variables that Argo CD fills into a source's settings (newEnv in argo-cd reposerver/repository/repository.go)."""

import re
from typing import NamedTuple

from ...render.source_tree import NotAtHand

_VARIABLE = re.compile(r"\$(?:\{([^}]{0,253}+)\}|\{|([-*#$@!?0-9])|(\w+))", re.ASCII)


class BuildEnvironment(NamedTuple):
    """Each field is a variable, with `ARGOCD_APP_` before its name."""

    name: str
    namespace: str
    project_name: str
    source_path: str = ""
    source_repo_url: str = ""
    source_target_revision: str = ""

    def expanded(self, text: str) -> str:
        """As Go's os.Expand does. Any other name stands for nothing."""
        known = {f"ARGOCD_APP_{key.upper()}": value for key, value in self._asdict().items()} | {"$": "$"}

        def value(found: re.Match[str]) -> str:
            name = "".join(found.groups(""))
            if name.startswith(("ARGOCD_APP_REVISION", "KUBE_")):
                raise NotAtHand(f"it uses ${name}, which only Argo CD knows")
            return str(known.get(name, ""))

        return _VARIABLE.sub(value, text)
