"""Seeded random edits of a custom resource, each judged by a real API server and by capi-diff."""

import http.client
import json
import random
import ssl
from typing import NamedTuple

from capi_normalizers.model.values import clone, dig
from capi_normalizers.schemas import from_openapi

_TEXTS = ["a", "b", "", "Not valid!", "v1.33.1", "10.0.0.0/16", "10.0.0.1", "10m", "1Gi", "0644", "50%", "x" * 300]
_TEXTS += ["https://example.com/a", "2026-01-01T00:00:00Z", "fd00::1", "a.example.com", "YQ==", "eu-west-1a", "/etc/a"]
_NUMBERS = [-1, 0, 1, 2, 3, 8, 30, 100, 1500, 6443, 70000, 2**31]
_OF_ANY_TYPE = ["a", 1, 1.5, True, [], {}, ["a"], {"a": "b"}]


class Trial(NamedTuple):
    old: dict | None
    new: dict
    theirs: str
    """Why the server refuses it, or the empty string."""
    ours: list


def sample(schema, chance, depth=0):
    """A value of the right type, which may well break a limit."""
    if schema.get("enum") and chance.random() < 0.9:
        return chance.choice(schema["enum"])
    match schema.get("type"):
        case "object" if isinstance(schema.get("additionalProperties"), dict):
            return {chance.choice("ab"): sample(schema["additionalProperties"], chance, depth + 1)}
        case "object":
            fields = schema.get("properties", {})
            some = chance.sample(sorted(fields), min(len(fields), chance.choice([0, 1, 2]) if depth < 4 else 0))
            names = [name for name in (*schema.get("required", ()), *some) if name in fields]
            return {name: sample(fields[name], chance, depth + 1) for name in names}
        case "array":
            return [sample(schema["items"], chance, depth + 1) for _ in range(chance.choice([1, 1, 1, 2]))]
        case "integer" | "number":
            return chance.choice([*_NUMBERS, *[schema.get("minimum", 1)] * 12, schema.get("maximum", 1)])
        case "boolean":
            return chance.random() < 0.5
    return chance.choice(_TEXTS if chance.random() < 0.4 or {"pattern", "format"} & schema.keys() else "ab")


def _places(value, schema):
    """Each holder, with a step in it and that place's schema. The place may be empty."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield value, index, schema.get("items", {})
            yield from _places(item, schema.get("items", {}))
    elif isinstance(value, dict):
        others = schema.get("additionalProperties")
        fields = dict.fromkeys(value, others if isinstance(others, dict) else {}) | schema.get("properties", {})
        for name, inner in fields.items():
            yield value, name, inner
            yield from _places(value.get(name), inner)


def mutated(spec, schema, chance):
    root = {"spec": clone(spec)}
    places = list(_places(root["spec"], schema)) or [(root, "spec", schema)]
    taken = [place for place in places if isinstance(place[0], list) or place[1] in place[0]]
    holder, step, inner = chance.choice(taken if taken and chance.random() < 0.4 else places)
    is_there, dice = isinstance(holder, list) or step in holder, chance.random()
    if dice < 0.1:
        holder[step] = clone(chance.choice(_OF_ANY_TYPE))
    elif dice < 0.14 and isinstance(holder, dict):
        holder[f"{step}s"] = "a"
    elif dice < 0.28 and is_there and holder is not root:
        del holder[step]
    elif dice < 0.36 and isinstance(holder, list):
        holder.append(clone(holder[step]))
    else:
        holder[step] = sample(inner, chance)
    return root["spec"]


def trials(server, crd, validation, seed, count):
    """Each edit starts from the last object that the server admitted, so that transition rules come into play."""
    (served,) = crd["spec"]["versions"]
    group, kind = from_openapi.crd_kind(crd)
    schema, chance = dig(served, "schema", "openAPIV3Schema", "properties", "spec"), random.Random(f"{seed} {kind}")
    scope = "/namespaces/default" if crd["spec"]["scope"] == "Namespaced" else ""
    url = f"/apis/{group}/{served['name']}{scope}/{crd['spec']['names']['plural']}/seed-{seed}"
    trust = ssl.create_default_context(cafile=server.kubeconfig.parent / "apiserver.crt")
    connection, old = http.client.HTTPSConnection("127.0.0.1", server.port, context=trust), None
    headers = {"Authorization": "Bearer admin", "Content-Type": "application/apply-patch+yaml"}
    applied = None
    for _ in range(count):
        spec = mutated(applied, schema, chance) if old else sample(schema, chance)
        new = {
            "apiVersion": f"{group}/{served['name']}",
            "kind": kind,
            "metadata": {"name": f"seed-{seed}"},
            "spec": spec,
        }
        connection.request("PATCH", f"{url}?fieldManager=test&force=true", json.dumps(new), headers)
        answer = json.load(connection.getresponse())
        refusal = answer["message"] if answer["kind"] == "Status" else ""
        yield Trial(old, new, refusal, validation.of_write(new, old))
        if not refusal:
            applied, old = spec, new | {"spec": answer.get("spec", {})}
    connection.close()
