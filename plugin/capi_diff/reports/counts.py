"""How many machines a forecast replaces, removes and adds, and the words for such numbers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from capi_normalizers import Group, Size

from ..system.console import count
from .lines import Mark, Words


class Total(NamedTuple):
    size: Size
    uncounted: int
    """How many more groups there are, of unknown size."""

    @property
    def is_none(self) -> bool:
        return not self.size.most and not self.uncounted

    @property
    def number(self) -> str:
        least, most = self.size
        return "?" if self.uncounted else f"{least:,}" if least == most else f"{least:,} to {most:,}"

    def __str__(self) -> str:
        least, most = self.size
        counted = count(most, "machine") if least == most else f"{least:,} to {most:,} machines"
        if not self.uncounted:
            return counted
        if not most:
            return "an unknown number of machines"
        return f"{counted} and {count(self.uncounted, 'group')} of unknown size"


class Totals(NamedTuple):
    replaced: Total
    removed: Total
    added: Total


def total(sizes: Iterable[Size | None]) -> Total:
    least = most = uncounted = 0
    for size in sizes:
        if size:
            least, most = least + size.least, most + size.most
        else:
            uncounted += 1
    return Total(Size(least, most), uncounted)


def of(groups: Sequence[Group]) -> Totals:
    return Totals(
        total(group.replaced for group in groups),
        total(group.removed for group in groups),
        total(group.added for group in groups),
    )


def before_and_after(groups: Sequence[Group]) -> Words:
    before, after = total(group.before for group in groups), total(group.after for group in groups)
    if before == after:
        return () if before.uncounted and not before.size.most else (str(before),)
    return before.number, Mark.BECOMES, "? machines" if after.uncounted else str(after)
