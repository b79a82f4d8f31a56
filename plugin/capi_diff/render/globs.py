"""Patterns for paths, as Go's programs read them."""

import functools
import re

from capi_normalizers.model import paths, units

_PART = re.compile(r"(?s)(?<![^/])\*\*(?:/|$)|\\.|\[(?:\\.|[^\]\\])++(?:\]|(?P<unclosed>))|.")


def path_match(pattern: str, path: str) -> bool:
    """As Go's path.Match: `*` stops at a slash, and only `^` negates a class."""
    return bool(units.regex_finds(_regex(pattern, "[^/]*", "^", has_double_star=False), path))


def doublestar_match(pattern: str, path: str) -> bool:
    """As bmatcuk/doublestar, which adds `{a,b}`, and `**` for any number of folders."""
    spellings = paths.alternatives(pattern)
    return any(units.regex_finds(_regex(one, "[^/]*", "^!", has_double_star=True), path) for one in spellings)


def pathspec_match(pattern: str, path: str) -> bool:
    """As `git ls-files`: `*` crosses slashes, and a folder's name stands for all that is in it."""
    plain = "/".join(step for step in pattern.split("/") if step not in ("", "."))
    if not plain or f"{path}/".startswith(f"{plain}/"):
        return True
    return bool(units.regex_finds(_regex(plain, ".*", "^!", has_double_star=False), path))


@functools.lru_cache(maxsize=1024)
def _regex(pattern: str, star: str, negations: str, has_double_star: bool) -> str:
    """For RE2, which takes linear time whatever a pull request's pattern is."""
    parts = []
    for found in _PART.finditer(pattern):
        part = found[0]
        if found["unclosed"] is not None:
            parts.append(re.escape(part))
        elif part.startswith("**") and has_double_star:
            parts.append("(?:.*/)?" if part.endswith("/") else ".*")
        elif part.startswith("*"):
            parts.append(star + part.lstrip("*"))
        elif part == "?":
            parts.append(star.removesuffix("*"))
        elif part.startswith("[") and len(part) > 1:
            is_negated = part[1] in negations
            members = re.findall(r"(?s)\\.|.", part[2:-1] if is_negated else part[1:-1])
            spelled = "".join(one if one == "-" else re.escape(one[-1]) for one in members)
            parts.append(f"[^{spelled}]" if is_negated else f"[{spelled}]")
        else:
            parts.append(re.escape(part[-1]))
    return "(?s)^" + "".join(parts) + "$"
