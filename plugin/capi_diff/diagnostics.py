"""The one log of a run: its warnings, what it could not read, and the secrets that no output may show."""

import os
from typing import NamedTuple

from capi_normalizers import Identity
from capi_normalizers.results import Unseen

from .masking.known import KnownSecrets


class DuplicateKey(NamedTuple):
    """A mapping key that overrode an earlier one."""

    where: str
    key: str

    def __str__(self) -> str:
        return f"{self.where}: the duplicate key {self.key!r} overrides an earlier one, which is lost"


class Diagnostics:
    """Any thread may add to it. `main` prints it, and fails a run in which something was not seen."""

    def __init__(self) -> None:
        self._warnings: dict[str, None] = {}
        self.unseen: list[Unseen] = []
        self.duplicate_keys: dict[Identity, DuplicateKey] = {}
        """The first one of each object."""
        self.warns_of_duplicate_keys = True
        self.characters_parsed = 0
        self.secrets = KnownSecrets()
        """The values that rendering copied out of Secrets."""

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings)

    def warn(self, *warnings: str) -> None:
        self._warnings.update(dict.fromkeys(warnings))

    def duplicate_key(self, identity: Identity, duplicate: DuplicateKey) -> None:
        self.duplicate_keys.setdefault(identity, duplicate)
        if self.warns_of_duplicate_keys:
            self.warn(f"{identity}: {duplicate} [duplicate-key]")


def internal_error(error: Exception) -> str:
    """Where a fault of our own happened, and not the exception's own text, which could quote a Secret."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    where = f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}" if trace else "?"
    return f"internal error ({type(error).__name__} at {where}); please report it"
