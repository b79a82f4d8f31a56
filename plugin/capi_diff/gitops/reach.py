"""What a source may read that cannot be rendered. A change to any of it concerns that source, and is never harmless."""

from capi_normalizers import InputError

from .context import HostContext, NotInGit
from .host import Host


def record(host: Host, context: HostContext) -> NotInGit | None:
    """Adds it to the context's usage. Gives back an object that the host lacks, and that may still be delivered."""
    lacking = None
    for reading in host.readings(context):
        try:
            reading()
        except NotInGit as error:
            context.usage.objects.setdefault(error.identity, None)
            lacking = lacking or error
        except (InputError, OSError):
            continue
    return None if context.is_last_resort else lacking
