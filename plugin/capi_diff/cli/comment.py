"""`capi-diff comment`: keep one comment on the pull request or merge request that a CI job runs for."""

import hashlib
import http.client
import json
import os
import urllib.error
import urllib.request
from collections.abc import Iterator
from typing import NamedTuple

from capi_normalizers import UsageError
from capi_normalizers.model.values import Json, Object, dig, text_at

from ..system.console import Outcome

_SECONDS = 30
_PAGE = 100
_MOST_PAGES = 100
_NO_REPORT = "capi-diff failed; see the job's log.\n"


class Thread(NamedTuple):
    """The comments of one request, in the terms of its service's API."""

    token: str
    own_name: str
    """That of the token's owner."""
    author: tuple[str, str]
    """Where a comment holds such a name."""
    url: str
    edit_method: str
    edit_url: str
    """A comment's id follows it."""


def execute(file: str, request: int, name: str) -> Outcome:
    """Anybody can copy the marker, so a comment that opens with it is ours only if the token's owner wrote it."""
    with open(file, encoding="utf-8", errors="replace") as report:
        text = report.read() or _NO_REPORT
    marker = f"<!-- capi-diff {hashlib.sha256(os.fsencode(name)).hexdigest()[:16]} -->"
    thread = _on_gitlab(request) if "GITLAB_CI" in os.environ else _on_github(request)
    body = {"body": f"{marker}\n\n{text}"}
    for comment in _comments(thread):
        if text_at(comment, *thread.author) == thread.own_name and text_at(comment, "body").startswith(marker):
            _call(thread.token, thread.edit_method, f"{thread.edit_url}/{dig(comment, 'id')}", body)
            return Outcome(notes=["updated the comment"])
    _call(thread.token, "POST", thread.url, body)
    return Outcome(notes=["added a comment"])


def _on_github(request: int) -> Thread:
    """A workflow's token may not ask the REST API whose it is, and may ask GraphQL."""
    token, issues = (
        _variable("GH_TOKEN"),
        f"{_variable('GITHUB_API_URL')}/repos/{_variable('GITHUB_REPOSITORY')}/issues",
    )
    owner = _call(token, "POST", _variable("GITHUB_GRAPHQL_URL"), {"query": "{ viewer { login } }"})
    own_name = _name_in(owner, "data", "viewer", "login")
    return Thread(token, own_name, ("user", "login"), f"{issues}/{request}/comments", "PATCH", f"{issues}/comments")


def _on_gitlab(request: int) -> Thread:
    """A request from a fork belongs to another project than its pipeline may."""
    token, api = _variable("NOTES_TOKEN"), _variable("CI_API_V4_URL")
    notes = f"{api}/projects/{_variable('CI_MERGE_REQUEST_PROJECT_ID')}/merge_requests/{request}/notes"
    own_name = _name_in(_call(token, "GET", f"{api}/user"), "username")
    return Thread(token, own_name, ("author", "username"), notes, "PUT", notes)


def _variable(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise UsageError(f"{name} is not set; `comment` runs in a job of GitHub Actions or GitLab CI, with a token")
    return value


def _name_in(answer: Json, *location: str) -> str:
    if not (name := text_at(answer, *location)):
        raise UsageError("the service does not say whose token this is, so its comment cannot be found")
    return name


def _comments(thread: Thread) -> Iterator[Json]:
    for number in range(1, _MOST_PAGES + 1):
        page = _call(thread.token, "GET", f"{thread.url}?per_page={_PAGE}&page={number}")
        if not isinstance(page, list):
            raise UsageError(f"GET {thread.url} was answered with no list of comments; check the address")
        yield from page
        if len(page) < _PAGE:
            return
    raise UsageError(f"the request has more than {_PAGE * _MOST_PAGES:,} comments, so ours was not looked for further")


def _call(token: str, method: str, url: str, body: Object | None = None) -> Json:
    data = json.dumps(body).encode() if body else None
    try:
        request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {token}")
        with urllib.request.urlopen(request, timeout=_SECONDS) as response:
            if response.url != url:  # urllib follows with a GET and no token, so nothing was posted.
                raise UsageError(f"{method} {url} was redirected; check the address")
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise UsageError(f"{method} {url} was answered with {error.code}; check that the token may comment") from None
    except OSError as error:
        raise UsageError(f"{method} {url} failed: {error}") from None
    except (ValueError, http.client.HTTPException):  # Their text may quote the token.
        raise UsageError(f"{method} {url} got no answer in JSON; check the address and the token") from None
