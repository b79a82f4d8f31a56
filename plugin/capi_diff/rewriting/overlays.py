"""Whether kustomize reads a file. There a zero may override a base, and a JSON patch may count on a field."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import leaves

from ..sources import manifests
from ..system import texts

_LEVELS_ABOVE = 2
_MOST_FOLDERS = 5000


class Overlays:
    """Looks through each repository once."""

    def __init__(self) -> None:
        self._named: dict[Path, set[tuple[int, int]]] = {}

    def may_read(self, file: str) -> bool:
        """By the file's own name and by its target, if it is a link."""
        return any(map(self._may_read, {Path(os.path.abspath(file)), Path(file).resolve()}))

    def _may_read(self, file: Path) -> bool:
        repository = next((folder for folder in file.parents if (folder / ".git").exists()), None)
        above = [folder for folder in file.parents if not repository or folder.is_relative_to(repository)]
        if any((folder / name).exists() for folder in above for name in manifests.KUSTOMIZATIONS):
            return True
        # Outside a repository there is no telling where a project ends, so the search stays near the file.
        roots = [repository] if repository else [folder for folder in above[: _LEVELS_ABOVE + 1] if folder.name]
        for root in (root for root in roots if root not in self._named):
            self._named[root] = set(_named_files(root, None if repository else _MOST_FOLDERS))
        return file.exists() and any(_inode(file) in self._named[root] for root in roots)


def _inode(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_dev, status.st_ino


def _named_files(root: Path, most_folders: int | None) -> Iterator[tuple[int, int]]:
    for folder, folders, files in itertools.islice(os.walk(root), most_folders):
        folders[:] = [name for name in folders if name != ".git"]
        for name in set(manifests.KUSTOMIZATIONS).intersection(files):
            for text in _strings(Path(folder, name)):
                if os.path.isfile(os.path.join(folder, text)):
                    yield _inode(Path(folder, text))


def _strings(kustomization: Path) -> list[str]:
    with contextlib.suppress(OSError, InputError):
        documents = reader.read(texts.decode(kustomization.read_bytes(), "").text, "")
        return [value for document in documents for _, value in leaves(document.value) if isinstance(value, str)]
    return []
