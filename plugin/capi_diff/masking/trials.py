"""The runs with decoys that show what a renderer made of the secrets which it was handed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from capi_normalizers.model.values import Location

from . import decoys, origins
from .decoys import Decoys
from .dependents import Dependents
from .known import KnownSecrets

_MOST_RUNS_FOR_WORDS = 8


class Printed(NamedTuple):
    output: str
    """Empty if the run failed."""
    errors: str
    has_failed: bool


class Trials(NamedTuple):
    """For one run of a renderer. `values` names the files with its values, each with their place in it."""

    command: list[str]
    files: dict[str, bytes]
    values: Mapping[str, Location]
    out_of_secrets: KnownSecrets
    run: Callable[[list[str], dict[str, bytes]], Printed]
    texts_among: Callable[[dict[str, bytes]], Iterable[str]]

    def dependents_in(self, real: Printed) -> Iterator[str]:
        if (trial := self._with_decoys()) != (self.command, self.files):
            other, dependents = self._tried(*trial)
            yield from dependents.in_output(real.output, other.output)
            yield from dependents.in_errors(real.errors, other.errors)
        for trial in self._with_decoys_for_words():
            # A word may be a setting, so what this run lacks or fails on means nothing.
            other, dependents = self._tried(*trial)
            yield from dependents.in_output(real.output, other.output, only_with_counterparts=True)
            if other.has_failed and real.has_failed:
                yield from dependents.in_errors(real.errors, other.errors)

    def _with_decoys(self) -> tuple[list[str], dict[str, bytes]]:
        """For the values out of Secrets, and for those with telling names."""
        handed_over, by_name = list(origins.handed_over(self.command, self.files)), KnownSecrets()
        by_name.add([value for _, value in handed_over])
        holders = {path: self.values.get(path, ()) for path, _ in handed_over if path}
        command, files = Decoys(self.out_of_secrets).in_run(self.command, self.files, self.values)
        return Decoys(by_name).in_run(command, files, holders)

    def _with_decoys_for_words(self) -> Iterator[tuple[list[str], dict[str, bytes]]]:
        """Each gets a run of its own, so that a setting cannot switch off what a chart makes of a secret."""
        if self.out_of_secrets.is_empty:
            return
        words = decoys.words_in((self.files[path] for path in self.values), self.out_of_secrets)
        runs = min(len(words), _MOST_RUNS_FOR_WORDS if self.command[0] == "helm" else 1)
        for some in (words[start::runs] for start in range(runs)):
            only_these = KnownSecrets()
            only_these.add(some)
            trial = Decoys(only_these, some).in_run(self.command, self.files, self.values)
            if trial != (self.command, self.files):
                yield trial

    def _tried(self, command: list[str], files: dict[str, bytes]) -> tuple[Printed, Dependents]:
        printed = self.run(command, files)
        return printed, Dependents([*command, *self.texts_among(files), printed.output, printed.errors])
