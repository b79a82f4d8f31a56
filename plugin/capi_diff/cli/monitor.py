"""`capi-diff monitor`: from its options to those of the `diff` that it repeats."""

import re
from collections.abc import Iterator

from capi_normalizers import UsageError

from .. import project_file, settings
from ..project_file import Project
from ..servers import monitor
from ..settings import STDIN, Options
from ..system.console import Outcome

_ITS_OWN = ("paths", "interval", "host", "port", "directory")
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_DURATION = r"([0-9]{1,9}(?:\.[0-9]+)?)(ms|s|m|h|d)"


def execute(options: Options) -> Outcome:
    paths = options["paths"] or ()
    # An option that no run could take is refused now. What `--directory` holds may still be on its way.
    given = settings.resolve(options, Project(paths=(".",)) if options["directory"] else project_file.find())
    if STDIN in (*given.paths, *given.live):
        raise UsageError("the monitor reads its input again and again, so name paths in place of standard input")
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
    if not re.fullmatch(f"(?:{_DURATION})+", interval) or not 0 < seconds <= _SECONDS_IN["d"] * 7:
        raise UsageError("--interval takes a time such as 30s, 5m or 1h30m, and at most 7d")
    return seconds
