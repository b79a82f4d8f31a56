"""From the paths that a command is given to all the manifests that one cluster gets from them."""

import contextlib
import os
from collections.abc import Iterator

from capi_normalizers import Identity, InputError, Skipped, UsageError
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object, dig, same, text_at

from ..render.chart_traits import Asks
from ..settings import Settings
from ..sources import manifests
from ..system import parallel
from ..system.parallel import Pool
from . import kinds, unhosted
from .delivery import Delivery
from .follow import Follower
from .rendering import Rendering
from .revision import Revision
from .unhosted import File, Folder, Place, Submodule


@contextlib.contextmanager
def pool() -> Iterator[Pool]:
    with parallel.bar("Rendering") as advance:
        # One more thread than cores, since a thread also parses what its renderer printed.
        yield Pool((os.cpu_count() or 1) + 1, advance)


def delivery(revision: Revision) -> Delivery:
    with pool() as threads:
        follower = Follower(revision, threads)
        follower.take(unhosted.search(revision))
        return _followed(follower) if revision.settings.follow else _as_they_stand(follower)


def raise_if_named(made: Rendering) -> None:
    """A file that the command names must be readable, whatever else is."""
    is_named_file = isinstance(made.host, unhosted.Unhosted) and made.host.place is Place.NAMED
    if made.error and is_named_file and not isinstance(made.host, Folder):
        raise made.error


def _as_they_stand(follower: Follower) -> Delivery:
    sources = [made for one, made in follower.found.items() if one.place in (Place.NAMED, Place.FREE)]
    follower.render(sources)
    result, warn = Delivery(), follower.revision.reader.diagnostics.warn
    for made in sources:
        if made.error and not isinstance(made.host, Folder | Submodule):
            raise made.error
        if made.error:
            result.fail(made.host.name, str(made.error))
        for entry in made.entries:
            result.add(entry, made)
        warn(*_unanswered(made))
    manifests.distinct([entry for made in sources for entry in made.entries], allow_copies=False)
    files = [
        made for made in sources if isinstance(made.host, File) and any(map(bytes.strip, made.usage.files.values()))
    ]
    if others := [
        made.host.name.removeprefix("the file ") for made in files if not made.entries and not _is_hidden(made)
    ]:
        more = f" and {len(others) - 3:,} more" if others[3:] else ""
        warn(f"passed over what is no plain manifest: {', '.join(others[:3])}{more}")
    return result


def _is_hidden(made: Rendering) -> bool:
    return all(os.path.basename(path).startswith(".") for path in made.paths)


def _unanswered(made: Rendering) -> Iterator[str]:
    for chart in made.charts:
        if asked := sorted(chart.asks & {Asks.KUBE_VERSION, Asks.API_VERSIONS}):
            advice = "give the cluster's with --kube-version and --api-versions"
            yield f"{chart.name} asks for {' and '.join(asked)}, and got helm's default; {advice}"


def _followed(follower: Follower) -> Delivery:
    for made in follower.found.values():
        raise_if_named(made)
    follower.follow(searches_charts=False)
    result, warn = Delivery(made.host for made in follower.hosted), follower.revision.reader.diagnostics.warn
    for made in follower.roots:
        raise_if_named(made)
        if made.error and made not in follower.taken_as_written:
            result.fail(made.host.name, str(made.error))
    for what, reason in follower.faults:
        result.fail(what, reason)
    first_of_its_name: dict[str, Rendering] = {}
    delivered: dict[Identity, Object] = {}
    for made in follower.hosted:
        host = made.host
        if (first := first_of_its_name.setdefault(host.name, made)) is not made:
            if not same(dig(first.host.obj, "spec"), dig(host.obj, "spec")):
                result.fail(f"a second {host.name}", "the paths hold two that differ; name one cluster's folder")
        elif made.passed_over:
            result.unread.add(host.name)
            result.skipped.append(Skipped(host.identity, text_at(host.obj, "apiVersion"), made.passed_over))
        elif made.error:
            result.fail(host.name, str(made.error))
        else:
            if host.is_suspended:
                warn(f"{host.name} is suspended, so nothing of it is applied until it is resumed")
            warn(*_unanswered(made))
            _add(made, delivered, result)
    return result


def _add(made: Rendering, delivered: dict[Identity, Object], result: Delivery) -> None:
    for entry in made.entries:
        obj = entry.value
        first = delivered.setdefault(identity := objects.identify(obj), obj)
        if first is obj:
            result.add(entry, made)
        elif not same(kinds.without_marks(first), kinds.without_marks(obj)):
            other = result.host_of(identity)
            result.fail(f"{identity} of {made.host.name}", f"{other.name} delivers it too, and the two differ")


def no_hosts(given: Settings) -> InputError:
    *most, last = sorted(host.kind[1] for host in kinds.HOSTS)
    return UsageError(f"{', '.join(given.paths)}: there is no {', '.join(most)} or {last} to follow")


def why_empty(empty: Delivery, given: Settings) -> InputError:
    if empty.unseen:
        return UsageError("; ".join(f"{what}: {reason}" for what, reason in empty.unseen[:3]))
    if empty.skipped:
        first, advice = empty.skipped[0], "--destination names the one that is the management cluster"
        cause = f"nothing is delivered to this cluster ({first.identity}: {first.reason})"
        return UsageError(f"{', '.join(given.paths)}: {cause}; {advice}")
    return no_hosts(given) if given.follow and not empty.hosts else manifests.no_objects(given.paths)
