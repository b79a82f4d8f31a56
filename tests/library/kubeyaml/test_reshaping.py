import pytest

from capi_normalizers.kubeyaml import reader, reshaping
from capi_normalizers.model.drafts import Draft


def rewritten(text, edit):
    document = reader.read(text, "")[0]
    draft = Draft.of(document.value, ())
    edit(draft)
    result = reshaping.rewritten(text, document.value, draft, document.is_json)
    assert reader.read(result, "")[0].value == draft.value()
    return result


def nest_b(draft):
    draft.insert("new", Draft({"c": draft.content["b"]}), before="b")
    del draft.content["b"]


def drop_a(draft):
    del draft.content["a"]


def change_a(draft):
    draft.at("a", "x").content = 2


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        (
            "# top\na: 1\n\n# why\nb: '2'  # two\n# end\n",
            nest_b,
            "# top\na: 1\n\n# why\nnew:\n  c: '2'  # two\n# end\n",
        ),
        ("b: | # text\n  # one\n\n  two\nz: 1\n", nest_b, "new:\n  c: | # text\n    # one\n\n    two\nz: 1\n"),
        ("b:\n- x: 1\n  # why\n  w: 2\n", nest_b, "new:\n  c:\n  - x: 1\n    # why\n    w: 2\n"),
        ('a: ${A}\r\nb: "${B}"', nest_b, 'a: ${A}\r\nnew:\r\n  c: "${B}"'),
        ("\ufeffa: é # ü\nb: 1\n", nest_b, "\ufeffa: é # ü\nnew:\n  c: 1\n"),
        ('{\n    "a": 1,\n    "b": 2\n}', nest_b, '{\n    "a": 1,\n    "new": {\n        "c": 2\n    }\n}'),
        ("{a: 1, b: 2} # one line\n", nest_b, "# one line\n{a: 1, new: {c: 2}}\n"),
        ("z: 1\n# why\na:\n  x: 1 # one\nb: 2\n", drop_a, "z: 1\n# why\n# one\nb: 2\n"),
        ("z: 1\na: 1 # last\n", drop_a, "z: 1\n# last\n"),
        ("a: &it {x: '1'}\nb: *it\n", drop_a, "b:\n  x: '1'\n"),
        ("a: &it {x: 1}\nb: *it\n", nest_b, "a: &it {x: 1}\nnew:\n  c: *it\n"),
        ("a: &it {x: 1}\nb: *it\n", change_a, "a: &it {x: 2}\nb:\n  x: 1\n"),
        ("a: &it {x: 1}\nb:\n  <<: *it\n  w: 2\n", nest_b, "a: &it {x: 1}\nnew:\n  c:\n    <<: *it\n    w: 2\n"),
        ("a: &it {x: 1}\nb:\n  <<: *it\n  w: 2\n", change_a, "a: &it {x: 2}\nb:\n  <<: *it\n  x: 1\n  w: 2\n"),
        ("a: &it {x: 1}\nb:\n  <<: *it # base\n  w: 2\n", drop_a, "b:\n  # base\n  x: 1\n  w: 2\n"),
        ("a: {\n  x: 1, # one\n  w: 3\n}\n", change_a, "a: {x: 2, w: 3} # one\n"),
    ],
)
def test_the_text_follows_its_values(before, edit, after):
    assert rewritten(before, edit) == after
