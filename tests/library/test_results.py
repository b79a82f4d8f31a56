"""Results are plain values, and the library can live in a long process."""

import gc
import pickle
import sys

from capi_normalizers import Catalog, compare
from support.objects import AWS_CLUSTER, make, owned

DESIRED = make(AWS_CLUSTER, "{spec: {region: eu, sshKeyName: unchanged, network: {subnets: [{id: a}, {id: b}]}}}")
LIVE = make(AWS_CLUSTER, "{spec: {sshKeyName: unchanged, network: {subnets: [{id: b}, {id: a, routeTableId: r}]}}}")


def test_equal_reports_compare_equal_and_survive_pickling():
    report = compare([DESIRED], [LIVE])
    assert report.has_drift and report.objects[0].explained
    assert report == compare([DESIRED], [LIVE]) == pickle.loads(pickle.dumps(report))


def test_a_report_holds_nothing_of_the_inputs_but_what_differs():
    assert b"unchanged" not in pickle.dumps(compare([DESIRED], [LIVE]))


def test_memory_does_not_grow_with_the_names_seen():
    catalog = Catalog()

    def held_after(numbers):
        for n in numbers:
            live = make(AWS_CLUSTER, {"spec": {f"field-{n}": 1, "additionalTags": {f"tag-{n}": "a"}}})
            compare([DESIRED], [owned(live, f"writer-{n} Update {{f:spec: {{}}}}")], catalog=catalog)
        gc.collect()
        return sys.getallocatedblocks()

    held = held_after(range(1100))  # More names than any cache keeps.
    assert held_after(range(1100, 2200)) - held < 500
