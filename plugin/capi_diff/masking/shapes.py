"""Secrets in free text, known by their shape or by the name before them. This can only be a best effort."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from . import Span

_NAMES = (
    r"pass(?:word|wd|phrase)|pwd|token|credentials?|(?:api|private|secret|access|license|signing|encryption)[-_.]?key"
    r"|(?:client|app|api|shared|jwt|webhook|hmac)[-_.]?secret|_secret|key-data"
)
# In each shape, the one group that matches is the secret.
_SHAPES = (
    r"(?<![A-Za-z0-9])([a-z0-9]{6}\.[a-z0-9]{16})(?![A-Za-z0-9])",  # A bootstrap token.
    r"PRIVATE KEY(?: BLOCK)?-----\s*+((?:[^-]++|-(?!----))++)",
    r"://[^\s/:@]{0,200}+:([^\s/]{1,500})@",
    r"://([^\s/:@]{20,500}+)@",
    r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",  # A JSON Web Token.
    r"(?i:authorization\W{1,4}(?:bearer|basic|token) )([^\s\"']++)",
    rf"(?i:{_NAMES})\\?[\"']?[ \t]{{0,9}}+[=:][ \t]{{0,9}}+"
    r"(?:\\\"(.{1,2000}?)\\\"|\"((?:[^\"\\\n]|\\.)++)|'([^'\n]++)|(?!(?:true|false|null)\b|[$|>\"']|\{\{)(\S++))",
    rf"(?:(?<![\w-])|(?<=\\[nt]))--[\w-]{{0,40}}?(?i:{_NAMES})[ \t]++(?![-$]|[{{]{{2}})(\S++)",
    r"--from-literal[= ](?:\"[\w.-]{1,253}+=([^\"$\n]++)|'[\w.-]{1,253}+=([^'\n]++))",
    r"--from-literal[= ][\"']?[\w.-]{1,253}+=(?:\"([^\"$\n]++)|'([^'\n]++)|(?![$\"])([^\s\"']++))",
)
_SIGNS = ("://", "eyj", "authorization", "pass", "pwd", "token", "credential", "key", "secret", "literal")
"""Every shape but the first holds one of these."""
_MAKES_A_SECRET = (
    r"(?i:kind)\W{1,20}+Secret(?:List)?\b|stringData|\bsecrets?\s++(?:generic|tls|docker-registry)\b|--from-literal"
    r"|(?<!to )\b(?:create|patch|edit)[\s\\]++"
    r"(?:-\S{1,200}+[\s\\]++(?:(?!secret)[^\s-]\S{0,200}+\s++)?){0,9}+secrets?\b"
)
SHORTEST_PASSWORD = 8
_SHORTEST_OF_TWO_SORTS = 12
"""Of the three sorts of signs: small letters, capitals and digits."""
# Compiled on first use, which most runs never come to.
_compiled = cache(lambda count: re.compile("|".join(_SHAPES[:count])))


def names_a_secret(name: object) -> bool:
    """`DB_PASSWORD` and `--client-secret` do; `secretName` and `tokenFile` name where one is kept."""
    return isinstance(name, str) and _ends_in_a_name(name[-40:])


@lru_cache(maxsize=4096)
def _ends_in_a_name(text: str) -> bool:
    return re.search(rf"(?i)(?:{_NAMES})$", text) is not None


def is_a_plain_word(value: str) -> bool:
    """Such as `postgres`, which may be a chart's default."""
    return re.fullmatch("[a-z]{,15}", value) is not None


def looks_random(value: str) -> bool:
    """One word, with a long stretch that no words spell, or of hexadecimal or base32."""
    if re.search(r"\s", value):
        return False
    if any(map(_spells_no_words, re.findall(r"[A-Za-z0-9]{10,}", value))):
        return True
    return re.search(r"(?<!sha256:)(?<![0-9a-fA-F])[0-9a-fA-F]{32}|^(?=.*[2-7])[A-Z2-7]{16,}=*$", value) is not None


def looks_like_a_password(value: str) -> bool:
    """One word of both cases, digits and signs such as `!`."""
    is_mixed = all(re.search(signs, value) for signs in ("[a-z]", "[A-Z]", "[0-9]", r"[^\w.:/-]"))
    return is_mixed and len(value) >= SHORTEST_PASSWORD and not re.search(r"\s|^\.*/|://", value)


def makes_a_secret(text: str) -> bool:
    """Whether a text holds a Secret's manifest, or a command that makes or patches one."""
    return ("ecret" in text or "stringData" in text) and re.search(_MAKES_A_SECRET, text) is not None


def _spells_no_words(stretch: str) -> bool:
    """A number, or a cloud's id in hexadecimal, is an ordinary setting."""
    if all(re.search(signs, stretch) for signs in ("[a-z]", "[A-Z]", "[0-9]")):
        return True
    if len(stretch) < _SHORTEST_OF_TWO_SORTS or re.fullmatch("[0-9a-fA-F]+|[A-Za-z]?[0-9]+[A-Za-z]?", stretch):
        return False
    parts = re.findall(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|[0-9]++", stretch)
    has_short_parts = len(stretch) < 3 * len(parts)
    has_few_vowels = len(stretch) > 5 * len(re.findall("(?i)[aeiouy]", stretch))
    return has_short_parts or has_few_vowels or any(re.search("(?i)[^aeiouy0-9]{7}", part) for part in parts)


def has_a_sign(text: str) -> bool:
    """A quick test that most ordinary text fails."""
    folded = text.casefold()
    return any(sign in folded for sign in _SIGNS)


def spans(text: str) -> Iterator[Span]:
    for found in _compiled(len(_SHAPES) if has_a_sign(text) else 1).finditer(text):
        group = found.lastindex or 0
        yield found.start(group), found.start(group) + len(found[group].rstrip())
