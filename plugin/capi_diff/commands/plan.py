"""`capi-diff plan`. The base's project file is the one in force, so that a change cannot loosen its own check."""

import os
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from capi_normalizers import UsageError
from capi_normalizers.drift import compare
from capi_normalizers.knowledge import Knowledge

from ..cluster.scope import Target
from ..config import project_file, settings
from ..config.project_file import Project
from ..config.settings import Extras, Rendering, View
from ..inputs import git, manifests
from ..inputs.git import Checkout
from ..render import delivery, workshop
from ..render.confinement import Tree
from ..render.delivery import Delivery, Exclusions
from ..render.reading import Reading
from ..render.workshop import Workshop
from ..reports.present import present
from ..system.console import Outcome
from . import delivered, session
from .session import Request


class Options(NamedTuple):
    paths: Sequence[str]
    base_paths: Sequence[str]
    base_ref: str | None
    extras: Extras
    rendering: Rendering
    target: Target


class _Revision(NamedTuple):
    """The merge base, written out into `folder`."""

    checkout: Checkout
    folder: str

    def counterpart(self, path: str) -> str:
        inside = os.path.relpath(os.path.realpath(path), self.checkout.root)
        if path == manifests.STDIN or inside.split(os.sep)[0] == os.pardir:
            raise UsageError(f"{path} is not in the repository, so it has no earlier revision; use --base PATH")
        return os.path.normpath(os.path.join(self.folder, inside))

    def holds(self, path: str) -> bool:
        return git.root_of(path) == self.checkout.root and os.path.lexists(self.counterpart(path))


def run(options: Options, view: View) -> Outcome:
    if options.base_paths and options.base_ref:
        raise UsageError("choose one of --base and --base-ref")
    with workshop.opened(options.target.timeout, options.rendering.allow_remote) as shop:
        request, head, base = (_against_paths if options.base_paths else _against_revision)(options, shop)
    for side, name in ((head, ""), (base, " at the base")):
        side.unseen = [one._replace(what=one.what + name) for one in side.unseen]
        delivered.take_note(side, request, shop)
    # What one side could not render is left out of both, so that it never reads as added or deleted.
    unread = head.unread_beside(base) | base.unread_beside(head)
    desired, earlier = (side.without(unread) for side in (head, base))
    knowledge = Knowledge.of(desired, earlier, request.setup.catalog, request.setup.crds)
    knowledge = knowledge._replace(excuses=delivered.excuses(request, head))
    comparison = compare.compare_revisions(
        knowledge, desired, earlier, options.target.namespace, lambda obj: delivery.is_pruned(obj, base, head)
    )
    return present(delivered.finished(comparison, request, head, base), view.within(request.setup.project))


def _request(options: Options, own: Project, of_base: Project) -> Request:
    """The head may add paths, and say to follow them. All else is the base's."""
    project = of_base._replace(
        folder=own.folder,
        paths=tuple(dict.fromkeys((*of_base.paths, *own.paths))),
        follow=of_base.follow if of_base.paths or of_base.follow else own.follow,
        rules=tuple(map(os.path.abspath, of_base.resolved(of_base.rules))),
        crds=tuple(map(os.path.abspath, of_base.resolved(of_base.crds))),
    )
    request = Request(options.paths, (), session.setup(options.extras, project), options.target, options.rendering)
    if own._replace(folder="", paths=(), follow=False) != of_base._replace(folder="", paths=(), follow=False):
        request.setup.reader.warnings.append(f"{project_file.NAME} has changed, and the base's is the one in force")
    return request


def _folder_of(path: str) -> str:
    return path if os.path.isdir(path) else os.path.dirname(path) or os.curdir


def _against_paths(options: Options, shop: Workshop) -> tuple[Request, Delivery, Delivery]:
    of_base = project_file.find(_folder_of(options.base_paths[0]))
    own = project_file.find(_folder_of(options.paths[0]) if options.paths else os.curdir)
    request = _request(options, own, of_base)
    paths, base_paths, reading = request.manifest_paths, list(options.base_paths), delivered.reading(request, shop)
    if not options.paths and request.setup.project.paths and len(base_paths) == 1 and os.path.isdir(base_paths[0]):
        places = {
            os.path.join(base_paths[0], path): name
            for path, name in zip(request.setup.project.paths, paths, strict=True)
        }
        named = {place: name for place, name in places.items() if os.path.exists(place)}
    else:
        named = dict(zip(base_paths, [*paths, *base_paths], strict=False))
    head = reading.delivery({path: path for path in paths})
    if not head.objects and not (request.follows and head.unseen):
        raise delivered.nothing_delivered(head, request)
    roots = [reading.tree_around(side[0]).root for side in (paths, [*named, *base_paths])]
    if request.follows and roots[0] == roots[1]:
        raise UsageError("under --follow the base must be a checkout of its own; use --base-ref")
    checkout = Checkout.around(paths[0], shop.runner) or Checkout.around(base_paths[0], shop.runner)
    base = _in_base(reading, roots[0], roots[1], of_base)._replace(checkout=checkout).delivery(named)
    if not base.objects and not base.unseen:
        request.setup.reader.warnings.append("the base holds no object, so every object counts as added")
    return request, head, base


def _in_base(reading: Reading, head_root: str, base_root: str, of_base: Project) -> Reading:
    def counterpart(folder: str) -> str:
        """A folder in the head, or around it, has its like in the base. Another repository is the same for both."""
        real = os.path.realpath(folder)
        is_related = os.path.commonpath([real, head_root]) in (real, head_root)
        is_own = is_related and git.root_of(real) == git.root_of(head_root)
        return os.path.normpath(os.path.join(base_root, os.path.relpath(real, head_root))) if is_own else folder

    folders = [(url, counterpart(folder)) for url, folder in reading.rendering.repositories]
    exclusions = Exclusions(reading.exclusions.patterns, of_base.folder)
    return reading._replace(rendering=reading.rendering._replace(repositories=folders), exclusions=exclusions)


def _against_revision(options: Options, shop: Workshop) -> tuple[Request, Delivery, Delivery]:
    checkout = Checkout.around(options.paths[0] if options.paths else os.curdir, shop.runner)
    if not checkout:
        raise UsageError("this is no Git repository, so give the earlier manifests with --base PATH")
    commit = checkout.merge_base(options.base_ref or settings.variable("BASE_REF") or None)
    revision = _Revision(checkout, tempfile.mkdtemp(dir=shop.scratch))
    checkout.write_out(commit, revision.folder)
    start = os.curdir if git.root_of(os.curdir) == checkout.root else checkout.root
    own, of_base = _projects(start, revision, commit)
    request = _request(options, own, of_base)
    paths = request.manifest_paths
    if paths == [manifests.STDIN] and not options.paths:
        request, paths = request._replace(paths=[os.curdir]), [os.curdir]
    earlier = {revision.counterpart(path): path for path in paths}
    for path in (path for place, path in earlier.items() if not os.path.lexists(place) and not os.path.lexists(path)):
        raise UsageError(f"{path}: no such file or folder, here or at the base")
    reading = delivered.reading(request, shop)
    head = reading.delivery({path: path for path in paths if os.path.lexists(path)})
    if not head.objects and not head.unseen and not _has_lost_files(earlier):
        raise delivered.nothing_delivered(head, request)
    values = [revision.counterpart(file) if revision.holds(file) else file for file in reading.rendering.value_files]
    reading = _in_base(reading, checkout.root, revision.folder, of_base)
    reading = reading._replace(
        rendering=reading.rendering._replace(value_files=values),
        revision=Tree(revision.folder, request.setup.reader, commit[:8]),
        checkout=checkout,
    )
    return request, head, reading.delivery({place: path for place, path in earlier.items() if os.path.lexists(place)})


def _projects(start: str, revision: _Revision, commit: str) -> tuple[Project, Project]:
    """The head's and the base's. A new file nearer to the working directory does not hide the base's."""
    for folder in project_file.folders_up_to_git_root(start):
        file = os.path.relpath(os.path.join(folder, project_file.NAME))
        if os.path.isfile(earlier := os.path.join(revision.counterpart(folder), project_file.NAME)):
            own = project_file.load(file) if os.path.isfile(file) else Project(os.path.relpath(folder))
            return own, project_file.load(earlier, f"{commit[:8]}:{file}")
    own = project_file.find(start)
    return own, Project(revision.counterpart(own.folder))


def _has_lost_files(earlier: dict[str, str]) -> bool:
    """Whether Git shows that the head is empty because files were removed."""
    for place, path in earlier.items():
        files = [os.path.join(folder, name) for folder, _, names in os.walk(place) for name in names] or [place]
        heads = (os.path.normpath(os.path.join(path, os.path.relpath(file, place))) for file in files)
        if os.path.lexists(place) and not all(map(os.path.lexists, heads)):
            return True
    return False
