"""Secrets inside free text, known by their shape or by the name before them. This can only be a best effort."""

import binascii
import re
from collections.abc import Callable
from functools import cache

KNOWN: set[str] = set()
"""The values that rendering copied out of Secrets in this run."""
_SHORTEST = 6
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
    r"(?:\\\"(.{1,2000}?)\\\"|\"((?:[^\"\\\n]|\\.)++)|'([^'\n]++)|(?!(?:true|false|null)\b|[$|>\"'])(\S++))",
    rf"--[\w-]{{0,40}}?(?i:{_NAMES})[ \t]++(?![-$])(\S++)",
)
_BASE64 = r"[A-Za-z0-9+/\s]{16,}+={0,2}\s*+"
# Compiled on first use, since most runs print no value at all.
_any_shape = cache(lambda: re.compile("|".join(_SHAPES)))
_secret_name = cache(lambda: re.compile(rf"(?:{_NAMES})$", re.IGNORECASE))
_base64 = cache(lambda: re.compile(_BASE64))


def names_a_secret(name: object) -> bool:
    """`DB_PASSWORD` and `--client-secret` do; `secretName` and `tokenFile` name where one is kept."""
    return isinstance(name, str) and _secret_name().search(name[-40:]) is not None


def found_in(text: str) -> set[str]:
    return {found[found.lastindex or 0] for found in _any_shape().finditer(text)}


def replaced(text: str, mask_for: Callable[[str], str]) -> str:
    """The text with a mask in place of each secret. Base64 that holds one goes whole."""
    if len(text) < _SHORTEST:
        return text
    for secret in sorted((one for one in KNOWN if len(one) >= _SHORTEST and one in text), key=len, reverse=True):
        text = text.replace(secret, mask_for(secret))
    if _base64().fullmatch(text) and found_in(_decoded(text)):
        return mask_for(text)

    def without_secret(found: re.Match[str]) -> str:
        start, end = found.span(found.lastindex or 0)
        secret = text[start:end].rstrip()
        return text[found.start() : start] + mask_for(secret) + text[start + len(secret) : found.end()]

    return _any_shape().sub(without_secret, text)


def _decoded(text: str) -> str:
    try:
        return binascii.a2b_base64(text).decode()
    except ValueError:
        return ""
