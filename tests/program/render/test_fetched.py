"""Archives are read as helm reads them, and files are fetched as kustomize fetches them."""

import base64
import contextlib
import gzip
import io
import json
import socket
import tarfile
import threading

import pytest

from capi_diff.render import chart_files
from capi_diff.render.source_tree import RenderError
from support.repository import config


def two_files():
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name in ("a", "b"):
            archive.addfile(tarfile.TarInfo(f"chart/{name}"))
    return data.getvalue()[:512], data.getvalue()[512:]


FIRST, REST = two_files()


def test_an_archive_in_several_gzip_members_is_read_whole():
    assert list(chart_files.unpacked(gzip.compress(FIRST) + gzip.compress(REST), "it")) == ["a", "b"]


@pytest.mark.parametrize(
    "archive", [gzip.compress(FIRST + REST, 0)[: 15 + 512], gzip.compress(FIRST + b"x" + REST)], ids=["cut", "garbled"]
)
def test_a_damaged_archive_is_never_taken_for_a_smaller_chart(archive):
    with pytest.raises(RenderError, match="damaged"):
        chart_files.unpacked(archive, "it")


def test_an_archive_among_a_charts_own_files_is_no_dependency():
    files = {"files/charts/a.tgz": b"anything"}
    assert chart_files.edited(files, chart_files.self_contained, "it") == files


@pytest.mark.parametrize(
    ("schema", "is_kept"),
    [(rb'{"description": "\u003cname\u003e"}', True), (rb'{"\u0024ref": "other.json"}', False)],
)
def test_an_escape_neither_hides_a_reference_nor_costs_a_chart_its_schema(schema, is_kept):
    assert chart_files.self_contained("values.schema.json", schema) == (schema if is_kept else b"{}")


@contextlib.contextmanager
def answering(answer):
    """`answer` is given the one connection, and the request."""

    def serve():
        with contextlib.suppress(OSError), server.accept()[0] as connection:
            answer(connection, connection.recv(2**16))

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{server.getsockname()[1]}"


def test_a_urls_credentials_are_sent_as_basic_authentication(repo):
    def answer(connection, request):
        if base64.b64encode(b"ops:a b") in request:
            connection.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(config("a")).encode())

    with answering(answer) as host:
        repo.save("app/kustomization.yaml", {"resources": [f"http://ops:a%20b@{host}/a.yaml"]})
        assert list(repo.rendered("app", "--allow-remote")) == ["/a"]


def test_headers_that_trickle_in_run_into_the_time_out(repo):
    over = threading.Event()

    def answer(connection, request):
        connection.sendall(b"HTTP/1.0 200 OK\r\nSlow: ")
        while not over.wait(0.05):
            connection.sendall(b"a")

    with answering(answer) as host, contextlib.ExitStack() as stack:
        stack.callback(over.set)
        repo.save("app/kustomization.yaml", {"resources": [f"http://{host}/a.yaml"]})
        assert "raise --timeout" in repo.run("render", "app", "--allow-remote", "--timeout=1", status=2).stderr


def test_a_path_in_an_archive_has_a_limit():
    deep = tarfile.TarInfo("chart/" + "a/" * 10_000 + "b").tobuf()
    with pytest.raises(RenderError, match="past the limit of 200 folders"):
        chart_files.unpacked(gzip.compress(deep + FIRST + REST), "it")
