"""Pages that a tool writes."""

import generate_docs


def test_generated_pages_are_current():
    assert [path.name for path, text in generate_docs.pages().items() if path.read_text(encoding="utf-8") != text] == []
