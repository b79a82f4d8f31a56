"""The baseline: a webhook on the same server library that allows everything and changes nothing."""

import argparse
import ssl

from aiohttp import web


async def allow(request: web.Request) -> web.Response:
    response = {"uid": (await request.json())["request"]["uid"], "allowed": True}
    return web.json_response({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response})


async def ready(_: web.Request) -> web.Response:
    return web.Response()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for name in ("host", "port", "cert", "key"):
        parser.add_argument(f"--{name}")
    given = parser.parse_args()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(given.cert, given.key)
    app = web.Application()
    app.add_routes([web.post("/mutate", allow), web.get("/readyz", ready)])
    web.run_app(app, host=given.host, port=int(given.port), ssl_context=context, print=None, access_log=None)
