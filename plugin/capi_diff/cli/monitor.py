"""`capi-diff monitor`: from its options to those of the `diff` that it repeats."""

import re
from collections.abc import Iterator

from capi_normalizers import UsageError

from .. import settings
from ..servers import monitor
from ..settings import STDIN, Options
from ..system.console import Outcome

_ITS_OWN = ("paths", "interval", "host", "port", "directory")
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_DURATION = r"([0-9]{1,9}(?:\.[0-9]+)?)(ms|s|m|h|d)"


def execute(options: Options) -> Outcome:
    settings.resolve(options)  # An option that no run could take is refused now.
    paths = options["paths"] or ()
    if STDIN in (*paths, *(options["live"] or ())):
        raise UsageError("the monitor reads its input again and again, so it cannot be standard input")
    schedule = monitor.Schedule([*_flags(options), "--", *paths], options["directory"], _seconds(options["interval"]))
    monitor.serve(schedule, options["host"], options["port"])
    return Outcome()


def _flags(options: Options) -> Iterator[str]:
    for name, value in options.items():
        flag = name.replace("_", "-")
        if name in _ITS_OWN or value is None:
            continue
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        else:
            yield from (f"--{flag}={one}" for one in (value if isinstance(value, list | tuple) else [value]))


def _seconds(interval: str) -> float:
    seconds = sum(float(number) * _SECONDS_IN[unit] for number, unit in re.findall(_DURATION, interval))
    if not re.fullmatch(f"(?:{_DURATION})+", interval) or not seconds:
        raise UsageError("--interval takes a time such as 30s, 5m or 1h30m")
    return seconds
