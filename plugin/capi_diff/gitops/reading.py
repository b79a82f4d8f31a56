"""From the paths that a command is given to the manifests that it works on."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from capi_normalizers import InputError, UsageError
from capi_normalizers.kubeyaml import reader as yaml_reader
from capi_normalizers.model import objects
from capi_normalizers.model.values import list_at, text_at

from ..project_file import Exclusions
from ..render import helm, kustomize
from ..render.helm import Release
from ..render.sandbox import Job, Sandbox
from ..render.source_tree import RenderError, SourceTree
from ..settings import STDIN, Settings
from ..sources import manifests
from ..sources.changes import BaseTree
from ..sources.git import Checkout
from ..sources.manifests import Entry, Reader
from ..sources.storage import Disk
from ..system import checkouts, parallel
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
        revision = SourceTree(Disk(base.root), self.reader, base.commit) if base.commit else None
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
        """Outside Git, the working directory stands for the repository, or for hosts the folder that was named."""
        if self.revision:
            return self.revision
        checkouts.refuse_link_out(path)
        named = os.path.realpath(path if os.path.isdir(path) else os.curdir)
        outside_git = named if self.settings.follow else os.path.commonpath([named, os.getcwd()])
        return SourceTree(Disk(checkouts.root_of(path) or outside_git), self.reader)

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
        if job := _top_job(tree, top, self._release, self.sandbox):
            return {os.curdir: job}, iter(())
        found = _contents(tree, top, self.settings.exclusions)
        jobs, used = _jobs(tree, found, self._release, self.sandbox)
        files = [file for file in found.files if tree.absolute(file) not in used]
        return {os.path.relpath(folder, top): job for folder, job in jobs.items()}, _manifest_texts(tree, files)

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
        job = _top_job(tree, tree.path_of(path), self._release, self.sandbox) or Job((), list)
        if isinstance(rendered := self._entries_or_error(job), Exception):
            delivery.fail_to_search(f"the folder {tree.path_of(path)}", str(rendered))
            return
        yield from (Found(entry.value) for entry in rendered)
        found, rendered_files = _contents(tree, tree.path_of(path), self.settings.exclusions), set(job.inputs)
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


class _Contents(NamedTuple):
    """What lies beneath a folder, by paths in its tree."""

    files: list[str]
    """Those that lie in no kustomization's folder and in no chart."""
    kustomizations: list[str]
    charts: list[str]
    files_of_kustomizations: list[str]


def _contents(tree: SourceTree, folder: str, exclusions: Exclusions) -> _Contents:
    found, visited = _Contents([], [], [], []), set[str]()

    def visit(here: str, is_in_kustomization: bool) -> None:
        if tree.real(here) in visited:
            return
        visited.add(here := tree.real(here))
        if kustomize.file_in(tree, here):
            found.kustomizations.append(here)
            is_in_kustomization = True
        elif helm.is_chart(tree, here):
            found.charts.append(here)
            return
        for path in tree.entries(here):
            if os.path.basename(path).startswith(".") or exclusions.has_path(tree.absolute(path)):
                continue
            if tree.is_folder(path):
                visit(path, is_in_kustomization)
            elif manifests.is_manifest(path):
                (found.files_of_kustomizations if is_in_kustomization else found.files).append(path)

    visit(folder, False)
    return found


def _top_job(tree: SourceTree, folder: str, release: Callable[[], Release], sandbox: Sandbox) -> Job | None:
    """None for a plain folder. A job that cannot be vetted says why when it is run."""
    try:
        if kustomize.file_in(tree, folder):
            return kustomize.job(tree, folder, sandbox)
        return helm.of_folder(tree, folder, release, sandbox) if helm.is_chart(tree, folder) else None
    except InputError as error:
        return _failing(error)


def _jobs(
    tree: SourceTree, found: _Contents, release: Callable[[], Release], sandbox: Sandbox
) -> tuple[dict[str, Job], set[str]]:
    """A job for each kustomization and chart that no other one uses, and every file that any of them reads."""
    folders = (*found.kustomizations, *found.charts)
    planned = {folder: job for folder in folders if (job := _top_job(tree, folder, release, sandbox))}
    used = {path for folder, job in planned.items() for path in job.inputs if path not in _markers(tree, folder)}
    tops = {folder: job for folder, job in planned.items() if used.isdisjoint(_markers(tree, folder))}
    return {folder: job for folder, job in tops.items() if not _is_a_part(tree, folder)}, used


def _failing(error: Exception) -> Job:
    def run() -> list[Source]:
        raise error

    return Job((), run)


def _markers(tree: SourceTree, folder: str) -> list[str]:
    return [tree.absolute(os.path.join(folder, name)) for name in (*manifests.KUSTOMIZATIONS, "Chart.yaml")]


def _is_a_part(tree: SourceTree, folder: str) -> bool:
    """A component or a library renders nothing by itself."""
    try:
        if file := kustomize.file_in(tree, folder):
            return text_at(kustomize.settings_in(tree, file), "kind") == "Component"
        return text_at(helm.description(tree, folder), "type") == "library"
    except InputError:
        return False  # Its job says why.


def _manifest_texts(tree: SourceTree, files: list[str]) -> Iterator[Source]:
    """Other YAML is passed over, with one warning for all of it."""
    others = []
    for source in map(tree.text, files):
        if manifests.is_meant_as_manifests(source.text) and not manifests.is_ytt_template(source.text):
            yield source
        elif source.text.strip():
            others.append(source.name)
    if others:
        more = f" and {len(others) - 3:,} more" if others[3:] else ""
        tree.reader.diagnostics.warn(f"passed over what is no plain manifest: {', '.join(others[:3])}{more}")
