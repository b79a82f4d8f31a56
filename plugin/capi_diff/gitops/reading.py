"""From the paths that a command is given to the manifests that it works on."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from capi_normalizers import InputError, UsageError
from capi_normalizers.kubeyaml import reader as yaml_reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import list_at, text_at

from ..render import folders
from ..render.helm import Release
from ..render.sandbox import Job, Sandbox
from ..render.source_tree import RenderError, SourceTree
from ..settings import STDIN, Settings
from ..sources import git
from ..sources.changes import BaseTree
from ..sources.git import Checkout
from ..sources.manifests import Entry, Reader
from ..system import parallel
from ..system.parallel import Pool
from ..system.texts import Source
from . import follow
from .context import Repositories
from .delivery import NO_HOST, Delivery, Host
from .follow import Found

_WORTH_PARSING = {word for host in follow.HOSTS for word in (f"{host.kind[0]}/", *host.refers_to)}


class Reading(NamedTuple):
    settings: Settings
    reader: Reader
    sandbox: Sandbox
    base: BaseTree | None = None
    """The tree that the paths lie in, if they are a base's."""
    revision: SourceTree | None = None
    """That tree, if it is a commit that has been written out."""

    def at(self, base: BaseTree) -> "Reading":
        """The same reading of the base."""
        if self.settings.follow and base.named:
            head_root, base_root = (self._tree_around(paths[0]).root for paths in (self.settings.paths, base.named))
            if head_root == base_root:
                raise UsageError("under --follow the base must be a checkout of its own; use --base-ref")
        revision = SourceTree(base.root, self.reader, base.commit) if base.commit else None
        return Reading(
            base.settings_for(self.settings, self.reader.diagnostics), self.reader, self.sandbox, base, revision
        )

    def delivery(self, paths: Mapping[str, str]) -> Delivery:
        """`paths` gives each path the name that it has in reports, which is the same in every revision."""
        with parallel.bar("Rendering") as advance:
            # One more thread than cores, since a thread also parses what its renderer printed.
            pool = Pool((os.cpu_count() or 1) + 1, advance)
            return self._followed(list(paths), pool) if self.settings.follow else self._as_they_stand(paths, pool)

    def _tree_around(self, path: str) -> SourceTree:
        """Outside Git, nothing says where a project ends. Hosts' paths then start at the folder that was named."""
        if self.revision:
            return self.revision
        named = path if os.path.isdir(path) else os.curdir
        return SourceTree(git.root_of(path) or (named if self.settings.follow else os.sep), self.reader)

    def _release(self) -> Release:
        values = []
        for file in self.settings.value_files:
            if self.base and not os.path.lexists(file):
                name = os.path.relpath(file, self.base.root)
                raise RenderError(f"the base has no values file {name}, so what its chart made then is not known")
            values.append(self.sandbox.once(self.reader.data, file))
        return Release(self.settings.release_name, self.settings.namespace or "", values)

    def _text_of(self, file: str) -> Source:
        if self.revision:
            return self.revision.text(os.path.relpath(file, self.revision.root))
        return next(self.reader.sources(file))

    def _as_they_stand(self, paths: Mapping[str, str], pool: Pool) -> Delivery:
        delivery, entries, jobs = Delivery(), list[tuple[Entry, Host]](), dict[str, Job]()
        for path, name_of_path in paths.items():
            sources: Iterator[Source] = map(self._text_of, [path])
            if os.path.isdir(path) and path != STDIN:
                own, sources = self._beneath(path)
                jobs |= {os.path.normpath(os.path.join(name_of_path, name)): job for name, job in own.items()}
            entries += [(entry, NO_HOST) for source in sources for entry in self.reader.entries_of(source)]
        for name, outcome in zip(jobs, pool.map(self._entries_or_error, jobs.values()), strict=True):
            folder = Host(name=f"the folder {name}")
            if isinstance(outcome, Exception):
                delivery.fail(folder.name, str(outcome))
            else:
                entries += [(entry, folder) for entry in outcome]
        hosts = {id(entry.value): host for entry, host in entries}
        for obj in self.reader.named([entry for entry, _ in entries]):
            delivery.add(obj, hosts[id(obj)])
        return delivery

    def _beneath(self, path: str) -> tuple[dict[str, Job], Iterator[Source]]:
        """The jobs by their folder's path from `path`, and the plain manifests."""
        tree = self._tree_around(path)
        top = tree.path_of(path)
        if job := folders.top_job(tree, top, self._release, self.sandbox):
            return {os.curdir: job}, iter(())
        found = folders.contents(tree, top, self.settings.exclusions)
        jobs, used = folders.jobs(tree, found, self._release, self.sandbox)
        files = [file for file in found.files if tree.absolute(file) not in used]
        return {os.path.relpath(folder, top): job for folder, job in jobs.items()}, folders.manifest_texts(tree, files)

    def _entries_or_error(self, job: Job) -> list[Entry] | Exception:
        try:
            return [entry for source in job.run() for entry in self.reader.entries_of(source)]
        except (InputError, OSError) as error:
            return error

    def _followed(self, paths: Sequence[str], pool: Pool) -> Delivery:
        if not paths:
            return Delivery(follow.HOSTS)
        start = next((path for path in paths if path != STDIN), os.curdir)
        checkout = self.base.checkout if self.base else Checkout.around(start, self.sandbox.runner)
        repositories = Repositories(self._tree_around(start), checkout, self.settings.repositories, self.sandbox)
        follower = follow.Follower(self.settings, self.reader, self.sandbox, repositories, pool)
        return follower.follow([one for path in paths for one in self._search(path, follower.delivery)])

    def _search(self, path: str, delivery: Delivery) -> Iterator[Found]:
        """The hosts' objects, and what they may refer to. A chart or a kustomization that is named is rendered."""
        if not os.path.isdir(path) or path == STDIN:
            for entry in self.reader.entries_of(self._text_of(path)):
                yield Found(entry.value, os.path.realpath(path))
            return
        tree = self._tree_around(path)
        job = folders.top_job(tree, tree.path_of(path), self._release, self.sandbox) or Job((), list)
        if isinstance(rendered := self._entries_or_error(job), Exception):
            delivery.fail_to_search(f"the folder {tree.path_of(path)}", str(rendered))
            return
        yield from (Found(entry.value) for entry in rendered)
        found, rendered_files = folders.contents(tree, tree.path_of(path), self.settings.exclusions), set(job.inputs)
        for file in (*found.files, *found.files_of_kustomizations):
            if tree.absolute(file) not in rendered_files:
                yield from _objects_in(tree, file, delivery)


def _objects_in(tree: SourceTree, file: str, delivery: Delivery) -> Iterator[Found]:
    """Any other file may be broken, or no manifest at all. One that holds a host's object may not."""
    text = tree.read(file).replace(b"\0", b"").decode(errors="replace")
    if not any(word in text for word in _WORTH_PARSING):
        return
    try:
        documents = yaml_reader.read(tree.text(file).text, tree.shown(file))
    except InputError as error:
        if any(re.search(rf"apiVersion\W+{re.escape(group)}/", text) for group, _ in follow.BY_KIND):
            delivery.fail_to_search(f"the file {file}", str(error))
        return
    for value in (item for one in documents for item in list_at(one.value, "items") or [one.value]):
        if text_at(value, "apiVersion") and text_at(value, "metadata", "name"):
            yield Found(value, tree.absolute(file))
        elif objects.group_kind(value) in follow.BY_KIND and "spec" in value:
            delivery.fail_to_search(f"the file {file}", f"its {value['kind']} has no metadata.name")
