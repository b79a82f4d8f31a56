"""The webhook's server, spoken to directly, with no cluster."""

import base64
import contextlib
import json
import os
import socket
import ssl
import sys
from concurrent.futures import ThreadPoolExecutor

import jsonpatch
import pytest
import trustme

import webhook_process
from support.objects import make, owned
from support.programs import capi_diff, run
from webhook_process import until

KIND = "infrastructure.cluster.x-k8s.io/v1beta1 AWSCluster"
LIVE = make(KIND, "{spec: {network: {subnets: [{id: private-key, routeTableId: private-value}]}}}")
REQUESTED = owned(make(KIND, "{spec: {network: {subnets: [{id: private-key}]}}}"), "kubectl Apply {f:spec: {}}")
REQUEST = {"uid": "1", "operation": "UPDATE", "dryRun": True, "options": {"fieldManager": "kubectl"}}
REQUEST |= {"object": REQUESTED, "oldObject": LIVE}
AUTHORITY = trustme.CA()


def body(**changes):
    return json.dumps(
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": REQUEST | changes}
    ).encode()


def issue(folder):
    issued = AUTHORITY.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(folder / "cert")
    issued.private_key_pem.write_to_path(folder / "key")
    AUTHORITY.cert_pem.write_to_path(folder / "authority")


def serving(folder, *flags, before="pass"):
    """`before` is Python that the server's process runs first."""
    issue(folder)
    command = [sys.executable, "-c", f"{before}\nfrom capi_diff.main import main; main()", "webhook"]
    files = (folder / "cert", folder / "key", folder / "authority")
    return webhook_process.running(*files, *flags, env=os.environ, command=command)


@pytest.fixture(scope="module")
def webhook(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("webhook")) as running:
        yield running


def response(webhook, **changes):
    status, text = webhook.call("/mutate", body(**changes))
    answer = json.loads(text)["response"]
    assert (status, answer["uid"], answer["allowed"]) == (200, "1", True)
    return answer


def test_a_dry_run_is_patched_and_the_books_hold_no_value(webhook):
    patch = json.loads(base64.b64decode(response(webhook)["patch"]))
    assert jsonpatch.apply_patch(REQUESTED, patch) == REQUESTED | {"spec": LIVE["spec"]}
    assert webhook.metric('capi_diff_kept_differences_total{rule="aws/subnet-fields"}') >= 1
    log = webhook.log.read_text()
    assert "kept: AWSCluster fleet/shop, dry run by kubectl: spec.network.subnets[*].routeTableId (aws/" in log
    assert "private" not in log + webhook.call("/metrics")[1]


@pytest.mark.parametrize(
    "changes",
    [
        {"operation": "CREATE", "oldObject": None},
        {"subResource": "status"},
        {"options": {"fieldManager": "manager"}},
        {"options": 7},
    ],
    ids=["a create", "a subresource", "a controller", "no manager"],
)
def test_anything_else_passes_untouched(webhook, changes):
    assert response(webhook, **changes).keys() == {"uid", "allowed"}


@pytest.mark.parametrize("changes", [{"oldObject": None}, {"object": [1]}, {"oldObject": LIVE | {"kind": "Other"}}])
def test_doubt_is_allowed_with_a_warning_a_log_line_and_a_count(webhook, changes):
    before = webhook.metric('capi_diff_reviews_total{action="doubt"}')
    answer = response(webhook, **changes)
    assert "patch" not in answer and "left this request as it is" in answer["warnings"][0]
    assert webhook.metric('capi_diff_reviews_total{action="doubt"}') == before + 1
    assert webhook.log.read_text().splitlines()[-1].startswith("capi-diff: warning: doubt:")


BREAKING = "from capi_diff.servers import review; review.admit_with = lambda *_: {}['private-value']"


@pytest.mark.parametrize(("mode", "status"), [("apply", 500), ("observe", 200)])
def test_a_fault_of_our_own_lets_no_sync_through_unguarded_and_quotes_nothing(tmp_path, mode, status):
    with serving(tmp_path, f"--mode={mode}", before=BREAKING) as webhook:
        got, text = webhook.call("/mutate", body())
        assert got == status and "KeyError" in text and "private" not in text + webhook.log.read_text()


HOLDING_LARGE_REVIEWS = """
import pathlib, time
from capi_diff.servers import review
parse = review.parse
def held(body):
    while len(body) > 500_000 and not pathlib.Path({go!r}).exists():
        pathlib.Path({held!r}).touch()
        time.sleep(0.01)
    return parse(body)
review.parse = held
"""


def test_large_reviews_hold_up_neither_a_small_one_nor_the_probes(tmp_path):
    holding = HOLDING_LARGE_REVIEWS.format(go=str(tmp_path / "go"), held=str(tmp_path / "held"))
    with serving(tmp_path, before=holding) as webhook, ThreadPoolExecutor(6) as clients:
        large = [clients.submit(response, webhook, padding="x" * 500_000) for _ in range(6)]
        try:
            until((tmp_path / "held").exists)
            assert "patch" in response(webhook) and webhook.call("/healthz")[0] == 200
        finally:
            (tmp_path / "go").touch()
        assert all("patch" in one.result() for one in large)


@pytest.mark.parametrize(
    "sent", [b"", b"\xff", b"[]", b"[" * 100_000, body(uid=None), body().replace(b'/v1"', b'/v9"', 1)], ids=range(6)
)
def test_a_malformed_review_gets_a_clear_answer_and_the_server_lives(webhook, sent):
    status, text = webhook.call("/mutate", sent)
    assert status == 400 and text.startswith("the body is no")
    assert "patch" in response(webhook)


def begin(webhook, length):
    connection = webhook.connection()
    connection.putrequest("POST", "/mutate")
    connection.putheader("Content-Length", str(length))
    connection.endheaders()
    return contextlib.closing(connection)


def test_an_oversized_review_is_refused_before_it_is_read(webhook):
    with begin(webhook, 2**30) as connection:
        reply = connection.getresponse()
        assert reply.status == 413 and b"larger than" in reply.read()
    assert webhook.call("/healthz")[0] == 200


def test_by_default_a_dry_run_and_its_apply_get_one_answer(webhook):
    assert "patch" in response(webhook) and response(webhook, dryRun=False) == response(webhook)
    assert "changes previews only" not in webhook.log.read_text()


def test_observe_mode_only_counts(tmp_path):
    with serving(tmp_path, "--mode=observe") as webhook:
        assert not any("patch" in response(webhook, dryRun=dry) for dry in (False, True))
        assert webhook.metric('capi_diff_reviews_total{action="would-keep"}') == 2


def test_dry_run_mode_says_what_it_does_not_protect(tmp_path):
    with serving(tmp_path, "--mode=dry-run") as webhook:
        assert [("patch" in response(webhook, dryRun=dry)) for dry in (False, True)] == [False, True]
        assert "A real sync still resets an autoscaled pool" in webhook.log.read_text()


def test_a_renewed_certificate_is_served_and_a_broken_one_is_not(tmp_path):
    with serving(tmp_path) as webhook:
        issue(tmp_path)
        renewed = (tmp_path / "cert").read_text()
        assert ssl.get_server_certificate(("127.0.0.1", webhook.port)) == renewed
        (tmp_path / "cert").write_text("half written")
        assert ssl.get_server_certificate(("127.0.0.1", webhook.port)) == renewed
        assert "keeping the old certificate" in webhook.log.read_text()


def test_on_sigterm_it_answers_the_review_in_hand_and_ends_well(tmp_path):
    with serving(tmp_path) as webhook, begin(webhook, len(body())) as connection:
        assert webhook.call("/healthz")[0] == 200
        webhook.process.terminate()
        until(lambda: "draining" in webhook.log.read_text())
        connection.send(body())
        assert b'"patch"' in connection.getresponse().read()
        assert webhook.process.wait(30) == 0


def test_on_sigterm_an_open_connection_gets_one_more_answer_which_tells_it_to_close(tmp_path):
    with serving(tmp_path) as webhook, contextlib.closing(webhook.connection()) as connection:

        def is_told_to_close():
            connection.request("POST", "/mutate", body())
            reply = connection.getresponse()
            assert b'"patch"' in reply.read()
            return reply.will_close

        assert not is_told_to_close()
        webhook.process.terminate()
        until(lambda: "draining" in webhook.log.read_text())
        assert is_told_to_close()
        assert webhook.process.wait(30) == 0


def test_bad_options_are_clear_failures(tmp_path):
    issue(tmp_path)
    files = ("--cert", tmp_path / "cert", "--key", tmp_path / "key")
    assert "use one of apply" in capi_diff("webhook", *files, "--mode=deny", status=2).stderr
    assert "no PEM certificate" in capi_diff("webhook", *files, "--key", tmp_path / "cert", status=2).stderr
    assert "No such file" in capi_diff("webhook", *files, "--key", tmp_path / "none", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in capi_diff("webhook", *files, f"--port={taken.getsockname()[1]}", status=2).stderr


def test_without_the_extra_it_says_what_to_install():
    program = "import sys; sys.modules['aiohttp'] = None; from capi_diff.main import main; main()"
    assert "[webhook]" in run(sys.executable, "-c", program, "webhook", "--cert=a", "--key=b", status=2).stderr
