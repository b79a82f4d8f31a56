"""`capi-diff render`."""

from capi_normalizers.kubeyaml import writer
from capi_normalizers.model import objects
from capi_normalizers.model.values import Object

from ..render.delivery import Delivery
from ..system import console
from ..system.console import Outcome
from . import delivered, session


def run(request: session.Request) -> Outcome:
    """Output that lacks a source would read as a deletion further down a pipe, so then there is none."""
    delivery, reader = delivered.read(request), request.setup.reader
    text = "" if delivery.unseen else "---\n".join(_document(obj, delivery) for obj in delivery.objects)
    left_out = [f"left out: {left.identity}: {left.reason}" for left in delivery.skipped]
    return session.concluded(Outcome(text, 0, [*console.warned(dict.fromkeys(reader.warnings)), *left_out]), reader)


def _document(obj: Object, delivery: Delivery) -> str:
    host = delivery.host_of(objects.identify(obj))
    return (f"# From {console.inert(host.name)}\n" if host and host.name else "") + writer.dump(obj)
