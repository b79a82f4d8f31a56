"""The short cut gives what libyaml gives, or declines."""

import pytest

from capi_normalizers import ManifestError
from capi_normalizers.kubeyaml import block_style, events, reader
from support.places import ROOT

TAKEN = {
    "nesting, with lists indented or not": "a:\n  b:\n  - 1\n  - c: d\n    e:\n      - f\ng: h",
    "words by kubectl's rules": 'a: on\nb: "on"\nc: 0644\nd: 1.20\ne: null\n"y": a#b\nf: ""',
    "empty values": "a:\nb: {}\nc: []\nd:\n- \n- {}\n",
    "a field set": 'f:a:\n  .: {}\n  k:{"id":"a"}:\n    f:id: {}\n',
    "comments and blank rows": "\n# a\nb:\n# c\n  d: e\n    # f\n\ng: h # i\n",
    "a block that looks like fields and comments": "a:\n- b: |+\n    c: d\n\n    # e\n\n  f: g\n",
    "folded text": "a: 'b:\n  c'\nd:\n- e, and more words than a phrase may have\n  g\n",
    "phrases": "a: b (c), d=e\nf:\n- -1\n- 1 2\n",
    "flow style and lists in lists": "a: {b: [1,\n  2]}\nc:\n- - d\n  - e\n- on: f\n",
    "a List": "items:\n- a:\n  - b\n# c\n- d: |\n    - e\n- f: g\nkind: List\n",
}
DECLINED = {
    "a repeated key": "a: 1\na: 2",
    "a repeated key in flow style": "a: {b: 1, b: 2}",
    "an alias": "a: &a 1\nb: *a",
    "an alias inside one value": "a: [&a 1, *a]",
    "a merge": "<<: {a: 1}",
    "a key that is no string": "on: a",
    "a word that goes on": "a: b\n  c",
    "a phrase that goes on": "a: b c\n  d",
    "a quote that goes on at the margin": 'a: "b\nc: d"',
    "uneven indentation": "a:\n    b: 1\n  c: 2",
    "an item beside a field": "a:\n  b: 1\n  - c",
    "another line break in a comment": "a: 1\n# b\u2028c: 2",
    "a tab": "a:\n\tb: 1",
    "the end of a document": "a: 1\n...\nb: 2",
    "infinity": "a: .inf",
    "a List in flow style": "items: [{a: b},\n  {c: d}]",
    "no mapping": "- a",
    "deep nesting": "".join(f"{' ' * depth}a:\n" for depth in range(150)),
}


@pytest.mark.parametrize("text", TAKEN.values(), ids=TAKEN)
def test_it_agrees_with_libyaml(text):
    assert repr(block_style.document(text, 5)) == repr(events.Builder().document(text, 5))


@pytest.mark.parametrize("text", DECLINED.values(), ids=DECLINED)
def test_it_declines(text):
    assert block_style.document(text, 1) is None


def test_it_takes_what_kubectl_printed():
    text = (ROOT / "examples/subnets/live.yaml").read_text()
    assert block_style.document(text, 1) == events.Builder().document(text, 1)


def test_no_two_documents_share_a_container():
    first, second = reader.read("a: {}\nb: [1]\n---\na: {}\nb: [1]\n", "test")
    assert all(first.value[key] is not second.value[key] for key in "ab")


def test_the_limit_on_aliases_holds_for_a_whole_stream():
    with pytest.raises(ManifestError, match="aliases expand past the limit"):
        reader.read(f"data: {{a: &a [{'0,' * 100}], b: [{'*a,' * 20}]}}\n---\n" * 600, "test")
