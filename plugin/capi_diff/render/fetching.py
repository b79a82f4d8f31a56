"""Fetching what is remote, under --allow-remote. A renderer never does: it would need the network and credentials."""

import base64
import hashlib
import os
import pathlib
import re
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self
from urllib.parse import parse_qs, unquote_to_bytes, urlsplit

from . import confinement
from .sandbox import Sandbox
from .source_tree import RenderError, word

_MOST_OUTPUT = 2**20
_EXACT_VERSION = r"v?[0-9]+\.[0-9]+\.[0-9]+([-+][\w.+-]+)?"
_DIGEST, _TAG = r"sha(256|512):[0-9a-f]+", r"\w[\w.-]*"
_RANGE = re.compile(r"v?[0-9xX]+(\.[0-9xX]+){0,2}(-|$)")
"""Of the tags, those that helm reads as a version or as a range."""
_LOOPBACK = re.compile(r"oci://(localhost|127\.0\.0\.1)[:/]")
"""As for docker and flux, a registry there speaks plain HTTP."""
_REPO_SPEC = re.compile(
    r"(?i)(?:git::)?(?P<host>(?:ssh|https?)://[^/]+/|[a-z][a-z0-9-]*@[^/:]+[/:]|github\.com[/:])(?P<path>[^?]+)"
    r"(?:\?(?P<query>.*))?"
)
_OF_THE_OWN_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
_REPOSITORY_PATHS = (r".*?_git/[^/]*", r".*?(?=//)", r".*?\.git", r"[^/]+/[^/]+")


class RemoteChart(NamedTuple):
    repository: str
    name: str
    version: str
    """Or a range of them. In a registry it may be any tag, or a digest."""
    is_insecure: bool = False

    def __str__(self) -> str:
        return f"the chart {self.name} of {self.repository}"

    def by_tag(self) -> "OciArtifact | None":
        """helm cannot pull a tag such as `latest`, which is neither a version nor a range."""
        is_such_a_tag = re.fullmatch(_TAG, self.version) and not _RANGE.match(self.version)
        if not is_such_a_tag or not self.repository.startswith("oci://"):
            return None
        return OciArtifact(f"{self.repository.rstrip('/')}/{self.name}", self.version, self.is_insecure)


class OciArtifact(NamedTuple):
    url: str
    reference: str
    """A tag or a digest. For a chart it may be a range of versions."""
    is_insecure: bool = False

    def __str__(self) -> str:
        return f"the artifact {self.url}"

    def as_chart(self) -> RemoteChart:
        registry, _, name = self.url.rstrip("/").rpartition("/")
        return RemoteChart(registry, name, self.reference or "latest", self.is_insecure)


class RepoSpec(NamedTuple):
    """A remote base, as kustomize api/internal/git/repospec.go reads it."""

    url: str
    ref: str
    with_submodules: bool
    path: str

    @classmethod
    def parse(cls, entry: str) -> Self:
        spec = _REPO_SPEC.fullmatch(entry)
        ends = (re.match(pattern, spec["path"]) for pattern in _REPOSITORY_PATHS) if spec else ()
        if not spec or not (repository := next(filter(None, ends), None)):
            raise RenderError(f"the kustomization's entry {entry} is neither a file nor a Git repository")
        host = "https://github.com/" if spec["host"].lower().startswith("github.com") else spec["host"]
        host = re.sub(r"(?i)^(?:ssh://)?([\w-]+@)github\.com[/:]$", r"\1github.com:", host)
        query = {key: values[0] for key, values in parse_qs(spec["query"] or "").items()}
        return cls(
            host + repository[0],
            query.get("ref") or query.get("version") or "HEAD",
            query.get("submodules", "").lower() not in ("0", "f", "false"),
            spec["path"][repository.end() :].lstrip("/") or os.curdir,
        )


def _need_permission(what: str, sandbox: Sandbox) -> None:
    if not sandbox.allows_remote:
        raise RenderError(f"{what} is remote; pass --allow-remote to fetch it")


def chart(remote: RemoteChart, sandbox: Sandbox) -> bytes:
    """The chart's archive. That of an exact version is kept between runs."""
    _need_permission(str(remote), sandbox)
    return sandbox.once(_from_cache, remote, sandbox)


def _from_cache(remote: RemoteChart, sandbox: Sandbox) -> bytes:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    is_exact = re.fullmatch(_EXACT_VERSION, remote.version)
    cache = os.path.join(home, "capi-diff", "charts") if is_exact else sandbox.new_folder()
    archive = os.path.join(cache, hashlib.sha256("\n".join(remote[:3]).encode()).hexdigest() + ".tgz")
    if not os.path.exists(archive):
        _run(["helm", "pull", *_where(remote)], folder := sandbox.new_folder(), sandbox)
        os.makedirs(cache, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as beside:  # So that the cache never holds half an archive.
            os.replace(shutil.move(os.path.join(folder, os.listdir(folder)[0]), beside), archive)
    sandbox.budget.spend(os.path.getsize(archive), str(remote))
    with open(archive, "rb") as file:
        return file.read()


def _where(remote: RemoteChart) -> list[str]:
    """Argo CD names an OCI registry without a scheme."""
    name = word(remote.name, r"\w[\w./-]*", "chart name")
    url = word(remote.repository, r"((https?|oci)://)?\w[^\s]*", "chart repository")
    if url.startswith(("http://", "https://")):
        return [name, f"--repo={url}", f"--version={remote.version}"]
    place = _in_a_registry(f"{url.rstrip('/')}/{name}")
    flags = ["--plain-http"] if remote.is_insecure or _LOOPBACK.match(place) else []
    if re.fullmatch(_DIGEST, remote.version):
        return [_pinned(place, remote.version), *flags]
    return [place, f"--version={remote.version}", *flags]


def _in_a_registry(url: str) -> str:
    return "oci://" + word(url.removeprefix("oci://").rstrip("/"), r"\w[^:@\s]*(:[0-9]+[^:@\s]*)?", "registry")


def _pinned(place: str, reference: str) -> str:
    return f"{place}@{reference}" if re.fullmatch(_DIGEST, reference) else f"{place}:{word(reference, _TAG, 'tag')}"


def is_a_chart(remote: OciArtifact, sandbox: Sandbox) -> bool:
    """helm pulls nothing else. If it fails for another reason, so does `artifact`."""
    _need_permission(str(remote), sandbox)
    if remote.as_chart().by_tag():
        return chart_folder(remote, sandbox) is not None
    try:
        chart(remote.as_chart(), sandbox)
    except RenderError:
        return False
    return True


def artifact(remote: OciArtifact, sandbox: Sandbox) -> str:
    """A folder with the files of its first layer."""
    _need_permission(str(remote), sandbox)
    return sandbox.once(_pulled, remote, sandbox)


def chart_folder(remote: OciArtifact, sandbox: Sandbox) -> pathlib.Path | None:
    """That of an artifact which is a packed chart."""
    top = list(pathlib.Path(artifact(remote, sandbox)).iterdir())
    return top[0] if len(top) == 1 and (top[0] / "Chart.yaml").is_file() else None


def _pulled(remote: OciArtifact, sandbox: Sandbox) -> str:
    folder, place = sandbox.new_folder(), _pinned(_in_a_registry(remote.url), remote.reference or "latest")
    flags = ["--insecure-registry"] if remote.is_insecure else []
    _run(["flux", "pull", "artifact", place, "--output=.", *flags], folder, sandbox)
    return folder


def file(url: str, what: str, sandbox: Sandbox) -> bytes:
    _need_permission(what, sandbox)
    return sandbox.once(_download, word(url, r"(?i)https?://\S+", "URL"), sandbox)


def _download(url: str, sandbox: Sandbox) -> bytes:
    """A socket's time-out starts anew with each byte, so the whole is timed from another thread."""
    import http.client  # It takes 15 ms to load, and few runs need it.

    thread = ThreadPoolExecutor(1)
    try:
        return thread.submit(_received, url, sandbox).result(sandbox.runner.seconds)
    except TimeoutError:
        raise RenderError(
            f"cannot fetch {url} in {sandbox.runner.seconds:g} s; raise --timeout if it is slow"
        ) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise RenderError(f"cannot fetch {url}: {error}") from None
    finally:
        thread.shutdown(wait=False)


def _received(url: str, sandbox: Sandbox) -> bytes:
    """As Go's client does, it sends a URL's user and password as basic authentication."""
    import http.client
    import urllib.request

    parts = urlsplit(url)
    credentials, _, host = parts.netloc.rpartition("@")
    request = urllib.request.Request(parts._replace(netloc=host).geturl())
    if credentials:
        pair = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(pair).decode()}")
    chunks, deadline = [], time.monotonic() + sandbox.runner.seconds
    with urllib.request.urlopen(request, timeout=sandbox.runner.seconds) as response:
        while chunk := response.read1(2**16):
            if time.monotonic() > deadline:
                raise TimeoutError
            sandbox.budget.spend(len(chunk), url)
            chunks.append(chunk)
        if response.length:
            raise http.client.IncompleteRead(b"", response.length)
    return b"".join(chunks)


def checkout(spec: RepoSpec, what: str, sandbox: Sandbox) -> str:
    """The folder of a shallow clone."""
    _need_permission(what, sandbox)
    return sandbox.once(_clone, spec._replace(path=""), sandbox)


def _clone(spec: RepoSpec, sandbox: Sandbox) -> str:
    folder = sandbox.new_folder()
    steps = [
        ["init"],
        ["remote", "add", "--", "origin", spec.url],
        ["fetch", "--depth=1", "--", "origin", spec.ref],
        ["checkout", "FETCH_HEAD"],
    ]
    if spec.with_submodules:
        steps.append(["submodule", "update", "--init", "--recursive"])
    for step in steps:
        _run(["git", *step], folder, sandbox)
    return folder


def _run(command: list[str], folder: str, sandbox: Sandbox) -> None:
    """In a Git hook, the variables that are left out here name the user's own repository."""
    env = {name: value for name, value in os.environ.items() if name not in _OF_THE_OWN_REPOSITORY}
    env |= {"KUBECONFIG": os.devnull, "HELM_PLUGINS": os.path.join(folder, "none"), "TMPDIR": sandbox.new_folder()}
    env |= {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "http:https:ssh"}
    finished = sandbox.runner.run_bounded(command, folder, env, _MOST_OUTPUT, confinement.with_limited_memory)
    if confinement.has_run_out_of_memory(finished.errors):
        raise RenderError(f"{command[0]} is past the limit of {confinement.MOST_MEMORY >> 30} GiB of memory")
    if finished.status:
        raise RenderError(f"{command[0]} failed: {' '.join(finished.errors.split())[:2000]}")
