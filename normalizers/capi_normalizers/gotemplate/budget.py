"""How much work one template may do."""

import math
import re
from collections.abc import Sequence

from ..model.errors import Unknowable

_MOST_WORK = 1_000_000
"""In characters and items that the functions of one template take and give, and that it prints."""
_WORK_OF_A_STEP = 10
_MULTIPLYING = re.compile(r"repeat|until.*|seq|n?indent|replace|join|wrapWith|(must)?(regex.*|without)", re.IGNORECASE)
_WIDE_VERB = re.compile(r"%[-+# 0-9.\[\]]*(\*|[0-9]{4})")


def too_much() -> Unknowable:
    return Unknowable(f"its template does too much work, past the limit of {_MOST_WORK:,} steps", is_runaway=True)


class Budget:
    def __init__(self) -> None:
        self._left = _MOST_WORK

    def step(self) -> None:
        self._spend(_WORK_OF_A_STEP)

    def pay_for(self, value: object) -> None:
        self._spend(_size(value))

    def pay_for_call(self, name: str, arguments: Sequence[object]) -> None:
        """It is paid before the call, since one call can fill the memory."""
        self.pay_for(list(arguments))
        if _MULTIPLYING.fullmatch(name):
            sizes = sorted(max(1, abs(one) if isinstance(one, int) else _size(one)) for one in arguments)
            self._spend(math.prod(sizes[-2:]))
        elif name in ("uniq", "mustUniq") and isinstance(arguments[0], list):
            self._spend(len(arguments[0]) ** 2)
        elif name == "printf" and _WIDE_VERB.search(str(arguments[0]).replace("%%", "")):
            raise too_much()

    def _spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise too_much()


def _size(value: object) -> int:
    """Counting stops at the limit, so a value that holds itself has a size too."""
    size, pending = 0, [value]
    while pending and size <= _MOST_WORK:
        value = pending.pop()
        size += len(value) if isinstance(value, str | list | tuple | dict) else 1
        if isinstance(value, list | tuple | dict):
            pending += [*value, *value.values()] if isinstance(value, dict) else value
    return size
