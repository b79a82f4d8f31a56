"""What a released version offered, and what users stored with it, keeps working. Never edit tests/released."""

import inspect
import json
import re

import pytest
import typer

import capi_normalizers
from capi_diff import cli
from support.places import ROOT, SHARED
from support.programs import capi_diff

RELEASES = [*sorted(ROOT.glob("tests/released/*")), *sorted(SHARED.glob("released/*"))]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def python_surface():
    for name in capi_normalizers.__all__:
        value = getattr(capi_normalizers, name)
        yield name
        yield from (f"{name}.{attribute}" for attribute in dir(value))
        if inspect.isfunction(value) or name == "Catalog":
            yield from (f"{name}({argument})" for argument in inspect.signature(value).parameters)


def flags(command, words=()):
    for name, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, (*words, name))
    options = (flag for parameter in command.params for flag in parameter.opts)
    yield from (" ".join((*words, flag)) for flag in ("--help", *options))


def keys(value, prefix):
    for item in value if isinstance(value, list) else [value]:
        for key, inner in item.items() if isinstance(item, dict) else ():
            yield f"{prefix}.{key}"
            yield from keys(inner, f"{prefix}.{key}")


def snapshot_report(release):
    arguments = ("diff", release / "snapshot-desired.yaml", "--live", release / "snapshot.json")
    return json.loads(capi_diff(*arguments, "--explain", "-o", "json", status=1).stdout)


@each_release
def test_every_name_flag_rule_id_and_report_key_is_still_there(release):
    rules = re.findall(r"^\S+", capi_diff("rules", "list").stdout, re.MULTILINE)
    offered = {*python_surface(), *flags(typer.main.get_command(cli.app)), *(f"rule {name}" for name in rules)}
    offered |= set(keys(snapshot_report(release), "report"))
    assert [line for line in (release / "surface.txt").read_text().splitlines() if line not in offered] == []


@each_release
def test_a_stored_pack_works(release):
    arguments = ("diff", release / "acme-desired.yaml", "--live", release / "acme-live.yaml")
    capi_diff(*arguments, status=1)
    capi_diff(*arguments, "--rules", release / "acme.yaml", status=0)
    capi_diff("rules", "test", release / "acme.yaml", status=0)


@each_release
def test_a_stored_snapshot_gives_the_same_drift(release):
    found = [[finding["path"] for finding in obj["drift"]] for obj in snapshot_report(release)["objects"]]
    assert found == json.loads((release / "snapshot-drift.json").read_text())
