import http.server
import threading
from functools import partial

import pytest

from support.repository import Repository


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


class Files(http.server.SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.asked.append(self.path)


@pytest.fixture
def site(tmp_path):
    """A folder that is served on loopback, and remembers what was asked of it."""
    (folder := tmp_path / "site").mkdir()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder)) as server:
        server.asked, server.folder, server.url = [], folder, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
