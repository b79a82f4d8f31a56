"""What we write, as the real kubectl reads it."""

import json

from support.objects import dump, load, make

TRICKY = [
    "y",
    "No",
    "on",
    "089",
    "0o644",
    "0X1f",
    "1e3",
    "-.5",
    "012345678901",
    "<<",
    "=",
    "2024-01-02",
    "12:30:45",
    "~",
    "",
]


TRICKY += [
    "a\x85b",
    "a\u2028b",
    " a\nb",
    "a\n\n",
    "a: b",
    "a #b",
    "- a",
    "---",
    "a\n---\nb",
    "\x1b[2J",
    "\U0001f600",
    "a\r\nb",
    ".inf",
]


def test_every_written_string_reads_back_the_same_in_kubectl(server):
    obj = make("acme.example/v1 Thing", {"values": TRICKY, "keys": dict.fromkeys(TRICKY, "a")})
    read = json.loads(server.kubectl("label", "--local", "-f", "-", "a-", "-o", "json", stdin=dump(obj)))
    assert (read["values"], read["keys"]) == (obj["values"], obj["keys"])
    assert load(dump(obj)) == obj
