"""Replacing users' files: all of them, or none."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Sequence

from ..inputs.manifests import Source


def replace(changed: Sequence[Source]) -> None:
    """Write every new text beside its file first, so that a full disk leaves all of them as they were."""
    staged: list[tuple[str, str]] = []
    try:
        for source in changed:
            target = os.path.realpath(source.name)
            descriptor, temporary = tempfile.mkstemp(prefix=".capi-diff-", dir=os.path.dirname(target))
            staged.append((temporary, target))
            with open(descriptor, "wb") as file:
                file.write(source.text.encode(source.encoding))
                file.flush()
                os.fsync(descriptor)
            shutil.copymode(target, temporary)
        for temporary, target in staged:
            os.replace(temporary, target)
    finally:
        for temporary, _ in staged:
            with contextlib.suppress(FileNotFoundError):
                os.remove(temporary)
