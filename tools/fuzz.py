"""Fuzz capi-diff's own parsers with mutated samples: fuzz.py TARGET SECONDS [SEED].

Bad input may raise InputError. Any other exception, or a broken invariant, is a find.
"""

import contextlib
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

import capi_normalizers as library
from capi_normalizers import InputError
from capi_normalizers.authoring import cases
from capi_normalizers.kubeyaml import block_style, events, reader, writer
from capi_normalizers.model import paths, units
from capi_normalizers.model.values import Json, same
from capi_normalizers.rules import parser

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
_PIECES = [*"\n\t :-,[]{}&*!|>'\"#?%.=\\$~0189eE_x+\r\x00\x85\u2028\ufeff\u00b5\u0663", "<<", "---", "...", "!!int "]
_PIECES += [
    "!!binary ",
    "&a ",
    "*a",
    "null",
    "${*}",
    "**",
    "[*]",
    "\n  ",
    ": ",
    "- ",
    "1e999",
    "9" * 30,
    "Mi",
    "ms",
    "{}",
]
_FIELDS = 'm:\n- fieldsV1:\n    f:a:\n      .: {}\n      k:{"id":"a"}:\n        f:id: {}\n    f:b: {}\n  manager: x\n'
_BLOCKS = """# c
items:
- a: |+
    x

    # y:
  "on": 'p:
    q'
  c:
    - d e
      f
    - - g
    - h: []
  # i
-  j: "1"
k:
l: [1,
  2]
"""


def mutate(text: str, chance: random.Random) -> str:
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randint(0, len(text)), chance.randint(0, len(text))
        piece = chance.choice([chance.choice(_PIECES), chance.choice(_PIECES), "", text[other : other + 20]])
        text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 3, 12]) :]
    return text


def _values(text: str) -> list[Json] | None:
    with contextlib.suppress(InputError):
        return [document.value for document in reader.read(text, "fuzz")]
    return None


def _yaml(text: str) -> None:
    if "---" not in text and (short := block_style.document(text, 1)):
        whole = events.Builder().document(text, 1)
        assert repr(short._replace(item_lines=())) == repr(whole._replace(item_lines=()))
    for value in _values(text) or ():
        assert same(_values(writer.dump({"v": value})), [{"v": value}])


def _path(text: str) -> None:
    with contextlib.suppress(InputError):
        for path in map(paths.parse, paths.alternatives(text)):
            assert paths.parse(paths.show(path)) == path


def _quantity(text: str) -> None:
    if spelled := units.spell_quantity(text):
        assert units.nano_units(spelled) == units.nano_units(text)


def _duration(text: str) -> None:
    if (length := units.nanoseconds(text)) is not None:
        assert units.nanoseconds(units.spell_duration(length)) == length


def _pack(text: str) -> None:
    with contextlib.suppress(InputError):
        in_force = library.Catalog([library.load_pack(text.replace("- id: ", "- id: x"), "fuzz")])
        for entry in in_force.packs[0].entries[:3]:
            list(cases.failures(parser.parse_rule(entry, "fuzz"), in_force, []))


def _pack_samples() -> list[str]:
    built_in = library.Catalog()
    return [writer.dump({"format": 1, "rules": [built_in.spelling(rule.id)]}) for rule in built_in.rules()]


def _yaml_samples() -> list[str]:
    return [
        _FIELDS,
        _BLOCKS,
        "a: &a {b: 1}\nc: {<<: *a}\nd: |\n  x\n",
        '{"a": [1.5, "b"]}\n{}',
        (EXAMPLES / "subnets/desired.yaml").read_text(),
    ]


TARGETS: dict[str, tuple[Callable[[str], None], Callable[[], list[str]]]] = {
    "yaml": (_yaml, _yaml_samples),
    "paths": (_path, lambda: ['a.b["x.y/z*"][*].c[name=x,port=1].**', 'a.{b,c}[0][k="v w"]']),
    "quantities": (_quantity, lambda: ["1024Mi", "0.25", "1e3", "-500m"]),
    "durations": (_duration, lambda: ["1h30m", "1.5s", "-10ms", "0"]),
    "packs": (_pack, _pack_samples),
}


def fuzz(target: str, seed: int, goes_on: Callable[[int], bool]) -> tuple[int, list[str]]:
    """How many inputs were tried, and the first ten finds."""
    check, make_samples = TARGETS[target]
    samples, chance, tried = make_samples(), random.Random(seed), 0
    finds: list[str] = []
    while goes_on(tried) and len(finds) < 10:
        text, tried = mutate(chance.choice(samples), chance), tried + 1
        try:
            check(text)
        except Exception as error:
            finds.append(f"{error!r} on {text!r}")
    return tried, finds


if __name__ == "__main__":
    end = time.monotonic() + float(sys.argv[2])
    count, found = fuzz(sys.argv[1], int(sys.argv[3]) if sys.argv[3:] else 0, lambda _: time.monotonic() < end)
    print(*found, f"{sys.argv[1]}: {count:,} inputs, {len(found)} finds", sep="\n")
    sys.exit(bool(found))
