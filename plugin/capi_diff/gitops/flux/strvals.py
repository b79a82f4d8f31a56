"""Setting a value by its path, as helm's --set does (helm pkg/strvals/parser.go)."""

import re

from capi_normalizers.model.values import Json, Object

from ...render.source_tree import RenderError

_PAIR = re.compile(r"(?s)((?:\\.|[^\\=,])+)=(?:\{((?:\\.|[^\\}])*)\}|(?!\{)((?:\\.|[^\\,])*))(?:,|\Z)")
_STEP = re.compile(r"(?s)\[([0-9]+)\]|((?:\\.|[^\\.\[])+)")
_WORDS = {"true": True, "false": False, "null": None}
_WIDEST_GAP = 100
"""helm fills a list up to any index below 65,536, so that a few characters could take a great deal of memory."""
_DEEPEST = 30


def parse_into(values: Object, text: str, as_strings: bool) -> None:
    """`text` is a list such as `a.b=c,d[0]=e`. This changes `values` in place."""
    position = 0
    while position < len(text):
        if not (pair := _PAIR.match(text, position)):
            raise RenderError("helm cannot read the value for one of its targetPaths; escape commas, or set literal")
        if pair[2] is None:
            set_at(values, pair[1], _typed(pair[3], as_strings))
        else:
            items = re.findall(r"(?s)((?:\\.|[^\\,])*),", pair[2] + ",")
            set_at(values, pair[1], [_typed(item, as_strings) for item in items])
        position = pair.end()


def set_at(values: Object, path: str, value: Json) -> None:
    steps = [int(index[:9]) if index else _unescaped(key) for index, key in _STEP.findall(path)]
    if len(steps) > _DEEPEST:
        raise RenderError(f"one of its targetPaths is past the limit of {_DEEPEST} steps")
    holder: Json = values
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        fits = isinstance(holder, list if isinstance(step, int) else dict)
        if not fits:
            raise RenderError(f"its targetPath {path} does not fit its other values")
        if isinstance(step, int):
            if step > len(holder) + _WIDEST_GAP:
                raise RenderError(f"an index for its targetPaths is past the limit of {_WIDEST_GAP} after a list's end")
            holder += [None] * (step + 1 - len(holder))
        if following is None:
            holder[step] = value
        elif (holder[step] if isinstance(step, int) else holder.get(step)) is None:
            holder[step] = [] if isinstance(following, int) else {}
        holder = holder[step]


def _unescaped(text: str) -> str:
    return re.sub(r"(?s)\\(.)", r"\1", text)


def _typed(escaped: str, as_strings: bool) -> Json:
    text = _unescaped(escaped)
    if as_strings:
        return text
    if re.fullmatch(r"0|[-+][0-9]{1,19}|[1-9][0-9]{0,18}", text) and -(2**63) <= int(text) < 2**63:
        return int(text)
    return _WORDS.get(text.lower(), text)
