"""Draw the head of a real plan on the example fleet as an SVG, for the README."""

import html
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

_FLEET = Path(__file__).resolve().parents[1] / "examples/fleet"
_STYLES = {"1": 'font-weight="bold"', "2": 'fill="#9198a1"', "31": 'fill="#ff7b72"', "32": 'fill="#3fb950"'}
_STYLES |= {"33": 'fill="#e3b341"', "36": 'fill="#56d4dd"'}
_COLOURED = re.compile(r"\x1b\[(\d+)m(.*?)\x1b\[0m")


def draw(output: str) -> str:
    lines = output.splitlines()
    width, height = 8 * max(len(_COLOURED.sub(r"\2", line)) for line in lines) + 32, 18 * len(lines) + 28
    spans = (_COLOURED.sub(lambda m: f"<tspan {_STYLES[m[1]]}>{m[2]}</tspan>", html.escape(line)) for line in lines)
    rows = "".join(f'<text x="16" y="{28 + 18 * n}" xml:space="preserve">{row}</text>\n' for n, row in enumerate(spans))
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="monospace"'
    return (
        f'{head} font-size="13" fill="#e6edf3">\n<rect width="100%" height="100%" rx="6" fill="#0d1117"/>\n{rows}</svg>'
    )


def _plan() -> str:
    with tempfile.TemporaryDirectory() as folder:
        base, head = (Path(shutil.copytree(_FLEET, f"{folder}/{name}")) for name in ("base", "head"))
        (head / "clusters/prod.yaml").write_text((base / "clusters/prod.yaml").read_text().replace("m6i", "m7i"))
        (head / "clusters/stage.yaml").write_text((base / "clusters/stage.yaml").read_text() + "version: v1.35.0\n")
        command = ["capi-diff", "plan", "--base", str(base), "--color", "always"]
        return subprocess.run(command, cwd=head, stdout=subprocess.PIPE, text=True).stdout


if __name__ == "__main__":
    print(draw("\n\n".join(_plan().split("\n\n")[:3])))
