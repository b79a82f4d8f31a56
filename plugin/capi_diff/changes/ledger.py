"""An account of each changed path: read, unused, excluded, or not understood."""

import os
import re
from collections.abc import Iterator, Sequence

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import Json, leaves
from capi_normalizers.results import Accounted, Fate

from .. import project_file
from ..gitops.unhosted import File, Folder, Stream
from ..render import source_tree
from ..sources import manifests, recognition, storage
from ..sources.storage import Kind
from ..system import texts
from ..system.checkouts import is_beneath
from .base import Change, ChangedPath
from .needs import CLUSTER_API, mentions
from .pairing import Scope, Source

_KEY_ABOUT_CLUSTERS = re.compile(
    rb"(?im)^[^\w\n]*+(export )?\w{0,200}((kubernetes|k8s)_?version|control_?plane"
    rb"|machine_?(deployment|pool|type|template)"
    rb"""|node_?(group|pool)|instance_?type|cluster_?(name|class)|\bworkers\b|\bflavor\b)\w*+["']?\s*+[:=]"""
)
_MANIFEST_OF_CLUSTER_API = re.compile(rb"""(?m)^[^\w\n]*+apiVersion\W++[\w.]*cluster\.x-k8s\.io/""")
_PROSE_AND_PROGRAMS = (".md", ".mdx", ".rst", ".adoc", ".html", ".go", ".py", ".golden", ".snap", ".patch", ".diff")
_SET_ASIDE = (".bak", ".orig", ".rej", "~", ".swp", ".old", ".disabled", ".example", ".sample")
_LARGEST_LOOKED_INTO = 2**23
_TEMPLATE_ENDINGS = (
    *(".jsonnet", ".libsonnet", ".cue", ".k", ".pkl", ".dhall", ".ncl", ".star", ".tf", ".tftpl"),
    *(".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".gotmpl", ".template", ".envsubst", ".in"),
)
_VARIABLE_ENDINGS = (".env", ".toml", ".tfvars", ".properties")
_VARIABLE = re.compile(rb"\$\{[A-Z]")
_OF_VARIABLES = re.compile(r"\.env(rc|\..+)?")
_OF_RENDERERS_THAT_ARE_NOT_RUN = re.compile(r"(^|/)(fleet\.ya?ml$|helmfile[\w.-]*\.(ya?ml|gotmpl)$|helmfile\.d/)")
_OF_OTHER_TOOLS = re.compile(
    r"(?i)(mkdocs|renovate|package(-lock)?|tsconfig|(docker-)?compose|taskfile|cloudbuild|azure-pipelines|action|codecov"
    r"|skaffold|tilt-settings|tilt-provider|mergify|dependabot|release-please-config|catalog-info|ct|cr)\.[\w.]+"
)
_EXCLUDE_IT = f"if it concerns no cluster, list it under `exclude` in {project_file.NAME}"


class Ledger:
    """`blind` names the sources that may deliver hosts and could not be rendered."""

    def __init__(self, change: Change, sources: Sequence[Source], scope: Scope, blind: Sequence[str]) -> None:
        self._change, self._sources, self._scope, self._blind = change, sources, scope, blind
        self._readers: dict[str, list[Source]] = {one.absolute: [] for one in change.paths}
        for source in sources:
            for path in source.paths & self._readers.keys():
                self._readers[path].append(source)
        head, base = change.head, change.base
        self._tops = [head.tree_around(path).absolute(head.tree_around(path).path_of(path)) for path in head.paths]
        self._tops += [
            base.in_head(base.tree_around(path).absolute(base.tree_around(path).path_of(path))) for path in base.paths
        ]
        self._unread_template: str | None = None

    def accounts(self) -> Iterator[tuple[Accounted, bool]]:
        """Each with whether it is a failure that no source's own failure tells."""
        for source in self._sources:
            if isinstance(source.host, Stream) and source.is_touched:
                yield Accounted(source.host.name.removeprefix("the file "), Fate.READ, (source.host.name,)), False
        for one in self._change.paths:
            account = self._by_readers(one) or self._unread(one)
            yield account, account.fate is Fate.NOT_UNDERSTOOD and not account.sources

    def _by_readers(self, one: ChangedPath) -> Accounted | None:
        readers = [source for source in self._readers_of(one) if not _holds_no_manifest(source)]
        touched = [source for source in readers if source.is_touched and not source.passed_over]
        if failed := [source for source in touched if source.error]:
            return Accounted(one.shown, Fate.NOT_UNDERSTOOD, _names(failed), str(failed[0].error))
        if touched:
            return Accounted(one.shown, Fate.READ, _names(touched))
        if passed_over := [source for source in readers if source.passed_over]:
            reason = f"{passed_over[0].host.name} reads it, and {passed_over[0].passed_over}"
            return Accounted(one.shown, Fate.EXCLUDED, _names(passed_over), reason)
        pins = {name.pin for source in readers for side in source.sides for name in side.usage.files}
        if pins - {""}:
            reason = f"{readers[0].host.name} reads it at {max(pins)}, so the edit arrives only when that moves"
            return Accounted(one.shown, Fate.UNUSED, _names(readers), reason)
        return Accounted(one.shown, Fate.READ, _names(readers)) if readers else None

    def _readers_of(self, one: ChangedPath) -> list[Source]:
        """A link to a folder, or a submodule, is read with the files behind it."""
        if all(side.kind is Kind.FILE for side in (one.before, one.after) if side):
            return self._readers[one.absolute]
        return [source for source in self._sources if any(is_beneath(path, one.absolute) for path in source.paths)]

    def _users_of_objects_in(self, one: ChangedPath) -> list[Source]:
        """A host may take values from an object that no host delivers."""
        users = [source for source in self._sources if source.is_hosted and source.is_told_otherwise]
        if not users or not recognition.has_data_ending(one.shown):
            return []
        entries = (entry for data in self._versions_of(one) for entry in manifests.entries_in(data, one.shown))
        held = {entry.identity for entry in entries}
        return [
            source
            for source in users
            for side in source.sides
            if any(name in held or name._replace(namespace="") in held for name in side.usage.objects)
        ]

    def _versions_of(self, one: ChangedPath) -> list[bytes]:
        files = (side for side in (one.before, one.after) if side and side.kind is Kind.FILE)
        small = (side for side in files if os.path.getsize(side.place) < _LARGEST_LOOKED_INTO)
        return [self._contents(side.place, one.shown) for side in small]

    def _unread(self, one: ChangedPath) -> Accounted:
        if os.path.basename(one.shown) == project_file.NAME:
            return Accounted(one.shown, Fate.READ, reason="it is a project file")
        if self._change.head.excludes(one.absolute):
            return Accounted(one.shown, Fate.EXCLUDED, reason="the project file excludes it")
        if self._scope is not Scope.HOSTED and not any(is_beneath(one.absolute, top) for top in self._tops):
            return Accounted(one.shown, Fate.EXCLUDED, reason="it lies outside the paths that were given")
        if reason := self._why_it_may_matter(one):
            return Accounted(one.shown, Fate.NOT_UNDERSTOOD, reason=reason)
        if users := self._users_of_objects_in(one):
            return Accounted(one.shown, Fate.READ, _names(users))
        return Accounted(one.shown, Fate.UNUSED, reason="no source reads it")

    def _why_it_may_matter(self, one: ChangedPath) -> str:
        sides, name = [side for side in (one.before, one.after) if side], os.path.basename(one.shown)
        if any(side.kind is Kind.UNAVAILABLE for side in sides):
            return source_tree.unavailable(one.shown) if self._scope is not Scope.HOSTED or self._blind else ""
        if _is_a_tools_own(one.shown) or name.endswith((*_PROSE_AND_PROGRAMS, *_SET_ASIDE)):
            return ""
        if name.startswith("clusterctl.") and not any(mentions(one, CLUSTER_API, _VARIABLE) for one in self._sources):
            return ""  # No template takes its variables.
        may_be_an_input = recognition.has_data_ending(name) or name.endswith((*_TEMPLATE_ENDINGS, *_VARIABLE_ENDINGS))
        may_be_an_input = may_be_an_input or _OF_VARIABLES.fullmatch(name) is not None
        if self._blind and may_be_an_input:
            return f"no known source reads it, and it is not known which sources {self._blind[0]} leads to"
        if self._scope is Scope.HOSTED:
            return ""
        links = [side for side in sides if side.kind is Kind.LINK]
        if any(self._leads_out(one.absolute, os.readlink(link.place)) for link in links):
            return f"it is a link that leaves the repository, so what lies behind it is not read; {_EXCLUDE_IT}"
        if links and one.before and one.after:
            return f"it is a link that now leads elsewhere, and no known source reads it; {_EXCLUDE_IT}"
        return self._by_its_contents(one.shown, self._versions_of(one), may_be_an_input)

    def _leads_out(self, link: str, target: str) -> bool:
        tree = self._change.head.main_tree()
        inside = os.path.relpath(os.path.join(os.path.dirname(link), target), tree.root)
        return os.path.isabs(target) or tree.leads_out(inside)

    def _by_its_contents(self, path: str, contents: Sequence[bytes], may_be_an_input: bool) -> str:
        documents = (
            [value for data in contents for value in _documents(data)] if recognition.has_data_ending(path) else []
        )
        if documents and all(_is_an_object(value) and "metadata" in value for value in documents):
            return ""  # A manifest is unread only if the kustomization beside it leaves it out.
        is_like_values = "values" in path.lower() or self._fits_a_chart(documents)
        if documents and all(map(_is_an_object, documents)) and not is_like_values:
            return ""  # It is a tool's configuration.
        has_objects = any(
            _MANIFEST_OF_CLUSTER_API.search(data) or (may_be_an_input and CLUSTER_API.search(data)) for data in contents
        )
        is_for_ytt = may_be_an_input and any(recognition.is_for_ytt(data.decode(errors="replace")) for data in contents)
        if has_objects or is_for_ytt or _OF_RENDERERS_THAT_ARE_NOT_RUN.search(path):
            return f"it is for a renderer that capi-diff does not run; render it and use --base, or {_EXCLUDE_IT}"
        if not may_be_an_input:
            return ""
        keys = "".join(f"{step}:\n" for value in documents for at, _ in leaves(value) for step in at)
        has_such_a_key = any(map(_KEY_ABOUT_CLUSTERS.search, (keys.encode(errors="replace"), *contents)))
        if is_like_values or has_such_a_key:
            return f"it looks like values, and no known source reads it; give it with --values, or {_EXCLUDE_IT}"
        if not path.endswith(".toml") and (template := self._template_of_clusters()):
            return f"it may be an input of {template}, which capi-diff cannot render; {_EXCLUDE_IT}"
        return ""

    def _contents(self, place: str, shown: str) -> bytes:
        return self._change.head.reader.kept(place, lambda: shown)

    def _fits_a_chart(self, documents: Sequence[Json]) -> bool:
        """Whether all its keys are among the default values of a chart that no host delivers."""
        keys = {key for value in documents if isinstance(value, dict) for key in value}
        files = (side.usage.files for source in self._sources if not source.is_hosted for side in source.sides)
        defaults = (data for read in files for name, data in read.items() if name.path.endswith("/values.yaml"))
        return bool(keys) and any(
            isinstance(own, dict) and keys <= own.keys() for data in defaults for own in _documents(data)
        )

    def _has_a_chart_of_clusters(self) -> bool:
        """One that no host delivers."""
        charts = (source for source in self._sources if isinstance(source.host, Folder) and source.host.is_chart)
        return any(mentions(source, CLUSTER_API) for source in charts)

    def _template_of_clusters(self) -> str:
        """A file that no source reads, and from which another tool makes objects of Cluster API."""
        if self._unread_template is None:
            self._unread_template = next(self._templates_of_clusters(), "")
        return self._unread_template

    def _templates_of_clusters(self) -> Iterator[str]:
        head = self._change.head
        read = {path for source in self._sources if not _holds_no_manifest(source) for path in source.paths}
        for named in (path for path in head.paths if not head.is_stream(path)):
            tree = head.tree_around(named)
            for path, stored in sorted(storage.files_beneath(tree.storage, tree.real(tree.path_of(named)))):
                if stored.kind is not Kind.FILE or tree.absolute(path) in read or head.excludes(tree.absolute(path)):
                    continue
                if _OF_RENDERERS_THAT_ARE_NOT_RUN.search(path) and self._has_a_chart_of_clusters():
                    yield path
                may_be_ytt = recognition.has_data_ending(path) and b"@ytt:" in self._contents(stored.place, path)
                if (may_be_ytt or path.endswith(_TEMPLATE_ENDINGS)) and b"cluster.x-k8s.io/v" in self._contents(
                    stored.place, path
                ):
                    yield path


def _names(sources: Sequence[Source]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(source.host.name for source in sources))


def _holds_no_manifest(source: Source) -> bool:
    return isinstance(source.host, File) and not source.error and not any(side.entries for side in source.sides)


def _is_a_tools_own(path: str) -> bool:
    name = os.path.basename(path)
    if recognition.lies_in_a_tools_folder(path):
        return True
    if name.endswith(_TEMPLATE_ENDINGS) or _OF_VARIABLES.fullmatch(name):
        return False
    return name.startswith(".") or _OF_OTHER_TOOLS.fullmatch(name) is not None


def _is_an_object(value: Json) -> bool:
    return isinstance(value, dict) and "apiVersion" in value and "kind" in value


def _documents(data: bytes) -> list[Json]:
    try:
        return [] if b"@ytt:" in data else [one.value for one in reader.read(texts.decode(data, "").text, "")]
    except InputError:
        return []
