"""Generate the manifests of examples/webhook from the Helm chart."""

import subprocess
from pathlib import Path

import apiserver

ROOT = Path(__file__).resolve().parent.parent
_TEMPLATES = ("access.yaml", "certificate.yaml", "network-policy.yaml", "registration.yaml", "server.yaml")
_VALUES = "fullnameOverride=webhook,image.repository=capi-diff"
_HEADING = "# Generated from chart/templates/{name} by `make docs`.\n"


def _rendered(name: str) -> str:
    command = ["helm", "template", "capi-diff", str(ROOT / "chart"), "--namespace=capi-diff", f"--set={_VALUES}"]
    command += [f"--show-only=templates/{name}"]
    done = subprocess.run(command, env={"PATH": apiserver.search_path()}, text=True, capture_output=True, check=True)
    lines = [line for line in done.stdout.splitlines() if line and not line.startswith("# Source:")]
    return _HEADING.format(name=name) + "\n".join(lines).removeprefix("---\n") + "\n"


def files() -> dict[Path, str]:
    return {ROOT / "examples/webhook" / name: _rendered(name) for name in _TEMPLATES}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
