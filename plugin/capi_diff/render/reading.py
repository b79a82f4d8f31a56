"""From the paths that a command is given to the manifests that it works on."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import reader as yaml_reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import list_at, text_at

from ..config.settings import Rendering
from ..inputs import git, manifests
from ..inputs.git import Checkout
from ..inputs.manifests import Entry, Reader
from ..system import progress
from ..system.parallel import Pool
from ..system.texts import Source
from . import folders, follow
from .confinement import Tree
from .delivery import Delivery, Exclusions, Host
from .follow import Found
from .helm import Release
from .repositories import Repositories
from .workshop import Job, Workshop

_WORTH_PARSING = (b"argoproj.io/", b".toolkit.fluxcd.io/", b"ConfigMap", b"Secret")
_VERSION_OF_A_HOST = rb"apiVersion\W+(argoproj|(kustomize|helm)\.toolkit\.fluxcd)\.io/"


class Reading(NamedTuple):
    reader: Reader
    workshop: Workshop
    rendering: Rendering
    exclusions: Exclusions
    namespace: str | None
    revision: Tree | None = None
    """The commit that the paths lie in, if they lie in one that has been written out."""
    checkout: Checkout | None = None
    """The repository that the paths stand for, if they do not lie in it."""

    def delivery(self, paths: Mapping[str, str]) -> Delivery:
        """`paths` gives each path the name that it has in reports, which is the same in every revision."""
        # One more thread than cores, since a thread also parses what its renderer printed.
        with progress.bar("Rendering") as advance:
            pool = Pool((os.cpu_count() or 1) + 1, advance)
            return self._followed(list(paths), pool) if self.rendering.follow else self._as_they_stand(paths, pool)

    def tree_around(self, path: str) -> Tree:
        """Outside Git, nothing says where a project ends. Hosts' paths then start at the folder that was named."""
        if self.revision:
            return self.revision
        own = (path if os.path.isdir(path) else os.curdir) if self.rendering.follow else os.sep
        return Tree(git.root_of(path) or own, self.reader)

    def _release(self) -> Release:
        values = [
            self.workshop.once((file, "values"), partial(self.reader.data, file)) for file in self.rendering.value_files
        ]
        return Release(self.rendering.release_name, self.namespace or "", values)

    def _text_of(self, file: str) -> Source:
        if self.revision:
            return self.revision.text(os.path.relpath(file, self.revision.root))
        return next(self.reader.sources(file))

    def _as_they_stand(self, paths: Mapping[str, str], pool: Pool) -> Delivery:
        delivery, entries, jobs = Delivery(), list[tuple[Entry, Host]](), dict[str, Job]()
        for path, name_of_path in paths.items():
            sources: Iterator[Source] = map(self._text_of, [path])
            if os.path.isdir(path) and path != manifests.STDIN:
                own, sources = self._beneath(path)
                jobs |= {os.path.normpath(os.path.join(name_of_path, name)): job for name, job in own.items()}
            entries += [(entry, _PLAIN) for source in sources for entry in self.reader.entries_of(source)]
        for name, outcome in zip(jobs, pool.map(self._entries_or_error, jobs.values()), strict=True):
            if isinstance(outcome, Exception):
                delivery.fail(f"the folder {name}", str(outcome))
            else:
                entries += [(entry, Host(f"the folder {name}")) for entry in outcome]
        hosts = {id(entry.value): host for entry, host in entries}
        for obj in self.reader.named([entry for entry, _ in entries]):
            delivery.add(obj, hosts[id(obj)])
        return delivery

    def _beneath(self, path: str) -> tuple[dict[str, Job], Iterator[Source]]:
        """The jobs by their folder's path from `path`, and the plain manifests."""
        tree = self.tree_around(path)
        top = tree.path_of(path)
        if job := folders.top_job(tree, top, self._release(), self.workshop):
            return {os.curdir: job}, iter(())
        found = folders.contents(tree, top, self.exclusions)
        jobs, used = folders.jobs(tree, found, self._release(), self.workshop)
        files = [file for file in found.files if tree.absolute(file) not in used]
        return {os.path.relpath(folder, top): job for folder, job in jobs.items()}, folders.manifest_texts(tree, files)

    def _entries_or_error(self, job: Job) -> list[Entry] | Exception:
        try:
            return [entry for source in job.run() for entry in self.reader.entries_of(source)]
        except (InputError, OSError) as error:
            return error

    def _followed(self, paths: Sequence[str], pool: Pool) -> Delivery:
        if not paths:
            return Delivery()
        start = next((path for path in paths if path != manifests.STDIN), os.curdir)
        tree = self.tree_around(start)
        checkout = self.checkout or Checkout.around(start, self.workshop.runner)
        repositories = Repositories(tree, checkout, self.rendering.repositories, self.workshop)
        follower = follow.Follower(
            repositories, self.workshop, self.reader, self.rendering.destination, self.exclusions
        )
        found = [one for path in paths for one in self._search(path, follower.delivery)]
        return follower.follow(found, pool)

    def _search(self, path: str, delivery: Delivery) -> Iterator[Found]:
        """The hosts' objects, and what they may refer to. A chart or a kustomization that is named is rendered."""
        if not os.path.isdir(path) or path == manifests.STDIN:
            yield from (
                Found(entry.value, os.path.realpath(path)) for entry in self.reader.entries_of(self._text_of(path))
            )
            return
        tree = self.tree_around(path)
        job = folders.top_job(tree, tree.path_of(path), self._release(), self.workshop) or Job((), list)
        if isinstance(rendered := self._entries_or_error(job), Exception):
            delivery.fail_to_search(f"the folder {tree.path_of(path)}", str(rendered))
            return
        yield from (Found(entry.value) for entry in rendered)
        found = folders.contents(tree, tree.path_of(path), self.exclusions)
        for file in (*found.files, *found.files_of_kustomizations):
            if tree.absolute(file) not in job.inputs:
                yield from _objects_in(tree, file, delivery)


_PLAIN = Host("")


def _objects_in(tree: Tree, file: str, delivery: Delivery) -> Iterator[Found]:
    """Any other file may be broken, or no manifest at all. One that holds a host's object may not."""
    data = tree.read(file).replace(b"\0", b"")
    try:
        documents = (
            yaml_reader.read(tree.text(file).text, tree.shown(file))
            if any(one in data for one in _WORTH_PARSING)
            else []
        )
    except InputError as error:
        if re.search(_VERSION_OF_A_HOST, data):
            delivery.fail_to_search(f"the file {file}", str(error))
        return
    for value in (item for one in documents for item in list_at(one.value, "items") or [one.value]):
        if text_at(value, "apiVersion") and text_at(value, "metadata", "name"):
            yield Found(value, tree.absolute(file))
        elif objects.group_kind(value) in follow.ADAPTERS and "spec" in value:
            delivery.fail_to_search(f"the file {file}", f"its {value['kind']} has no metadata.name")
