"""A stand-in on loopback for the comments in GitHub's API and GitLab's."""

import contextlib
import http.server
import json
import re
import threading
from urllib.parse import parse_qs, urlsplit

TOKEN, OWNER = "a-token", "github-actions[bot]"
_LISTS = ("/repos/platform/fleet/issues/7/comments", "/projects/3/merge_requests/7/notes")
_EDITS = r"(?:PATCH /repos/platform/fleet/issues/comments|PUT /projects/3/merge_requests/7/notes)/([0-9]+)"


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        status, answer = self._answer(urlsplit(self.path), sent)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_PATCH = do_PUT = do_GET

    def _answer(self, url, sent):
        service, asked = self.server, f"{self.command} {url.path}"
        if asked == "GET /elsewhere":
            return 200, []
        if url.path in _LISTS and self.command in service.odd_answers:
            return service.odd_answers[self.command]
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}
        if asked == "POST /graphql" and "viewer" in sent["query"]:
            return 200, {"data": {"viewer": {"login": OWNER}}}
        if asked == "GET /user":
            return 200, {"username": OWNER}
        if self.command == "GET" and url.path in _LISTS:
            size, page = (int(parse_qs(url.query)[name][0]) for name in ("per_page", "page"))
            listed = [
                {"id": number, "body": body, "user": {"login": author}, "author": {"username": author}}
                for number, (author, body) in enumerate(service.comments)
            ]
            return 200, listed[min(size, 100) * (page - 1) :][: min(size, 100)]
        if service.is_read_only:
            return 403, {}
        if self.command == "POST" and url.path in _LISTS:
            service.comments.append((OWNER, sent["body"]))
            return 201, {}
        if edit := re.fullmatch(_EDITS, asked):  # Whoever may write to a repository may edit anybody's comment.
            service.comments[int(edit[1])] = (service.comments[int(edit[1])][0], sent["body"])
            return 200, {}
        return 404, {}

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving():
    """Its `comments` are pairs of an author and a body."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as service:
        service.comments, service.is_read_only, service.url = [], False, f"http://127.0.0.1:{service.server_port}"
        service.odd_answers = {}
        threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()
        yield service
        service.shutdown()
