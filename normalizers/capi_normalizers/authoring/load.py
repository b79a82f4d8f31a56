"""Reading a user's pack."""

from ..kubeyaml import reader
from ..model.errors import ManifestError, PackError
from ..rules.catalog import Pack


def load_pack(text: str, name: str) -> Pack:
    """Read and check a pack. Raises PackError with the file, the rule and the fix."""
    from . import lint  # Only a user's pack pays for loading jsonschema.

    try:
        documents = reader.read(text, name)
    except ManifestError as error:
        raise PackError(str(error)) from None
    if len(documents) != 1:
        raise PackError(f"{name}: a pack is one YAML document that starts with `format: 1`")
    for line, key in documents[0].duplicates:
        raise PackError(f"{name}:{line}: the key {key!r} stands twice, and the first would be lost; merge them")
    lint.check_pack(documents[0].value, name)
    return Pack(name, documents[0].value)
