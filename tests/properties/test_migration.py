"""Whatever is done to a manifest's text or values, `migrate` loses no comment and never crashes."""

import random
from pathlib import Path

import pytest

import support
from capi_normalizers import Catalog
from capi_normalizers.kubeyaml import editor, reader, reshaping
from capi_normalizers.migration.converter import Converter
from capi_normalizers.model import objects
from capi_normalizers.model.drafts import Draft

SAMPLES = sorted((Path(support.__file__).with_name("v1beta1")).glob("*.yaml"))
TEXTS = [part for file in SAMPLES for part in file.read_text().split("---\n") if "/v1beta1\n" in part]
OBJECTS = {objects.identify(obj): obj for text in TEXTS for obj in [reader.read(text, "")[0].value]}
ODD_VALUES = (None, "", "${X}", "{{ .x }}", 0, True, [], {}, ["a"], [{}], {"a": None}, "/spec/-/0")
CONVERTER = Converter(Catalog())


@pytest.mark.parametrize("seed", range(4))
def test_comments_on_any_line_stay(seed):
    chance = random.Random(seed)
    for text in TEXTS:
        lines = []
        for number, line in enumerate(text.splitlines()):
            indent = line[: len(line) - len(line.lstrip())]
            lines += chance.choice(([], [], [f"{indent}# above {number}"], ["", f"{indent}# apart {number}"]))
            lines.append(line + chance.choice(("", f"  # beside {number}")))
        commented = "\n".join(lines) + "\n"
        value = reader.read(commented, "")[0].value
        draft = Draft.of(value, ())
        CONVERTER.convert(draft, OBJECTS.get)
        result = reshaping.rewritten(commented, value, draft)
        assert reader.read(result, "")[0].value == draft.value()
        assert editor.comments(result) == editor.comments(commented)


@pytest.mark.parametrize("seed", range(4))
def test_an_odd_value_is_converted_or_listed(seed):
    chance = random.Random(seed)
    for obj in list(OBJECTS.values()) * 15:
        draft = Draft.of(obj, ())
        chance.choice([part for _, part in draft.at("spec").walk()]).become(chance.choice(ODD_VALUES))
        once = CONVERTER.converted(draft.value(), OBJECTS.get)
        assert once is None or CONVERTER.converted(once, OBJECTS.get) == once
