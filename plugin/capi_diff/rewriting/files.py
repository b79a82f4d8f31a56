"""Users' files: whether kustomize reads one, and replacing several so that none is left half written."""

import contextlib
import itertools
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from capi_normalizers import InputError
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.values import leaves

from ..sources import manifests
from ..system import texts
from ..system.texts import Source

_LEVELS_ABOVE = 2
_MOST_FOLDERS = 5000


class _Staged(NamedTuple):
    target: str
    temporary: str
    data: bytes
    original: bytes


def replace(changed: Sequence[Source]) -> None:
    """Write every new text beside its file first, so that a full disk leaves all of them as they were."""
    staged = {target: _plan(target, source) for source in changed for target in [os.path.realpath(source.name)]}
    try:
        can_rename = [_stage(one) for one in staged.values()]
        pending = list(zip(staged.values(), can_rename, strict=True))
        try:
            _commit(pending)
        except KeyboardInterrupt:
            _commit(pending)  # Some files have changed, so the rest follow.
            raise
        except OSError:
            _restore(list(staged.values())[len(pending) - 1 :])
            raise
    finally:
        for one in staged.values():
            with contextlib.suppress(FileNotFoundError):
                os.remove(one.temporary)


def _plan(target: str, source: Source) -> _Staged:
    temporary = os.path.join(os.path.dirname(target), f".capi-diff-{os.urandom(8).hex()}")
    return _Staged(target, temporary, source.text.encode(source.encoding), Path(target).read_bytes())


def _stage(one: _Staged) -> bool:
    """Whether the copy can take the file's place. It cannot for a hard link, or a file of another owner."""
    status = os.stat(one.target)
    with open(one.temporary, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(one.data)
        file.flush()
        os.fsync(file.fileno())
    with contextlib.suppress(PermissionError):
        os.chown(one.temporary, status.st_uid, status.st_gid)
        shutil.copymode(one.target, one.temporary)
        if status.st_nlink == 1:
            return True
    open(one.target, "r+b").close()  # If it cannot be written, that must show before any file changes.
    return False


def _commit(pending: list[tuple[_Staged, bool]]) -> None:
    """Each step can be repeated."""
    while pending:
        one, can_rename = pending[-1]
        if not can_rename:
            _overwrite(one.target, one.data)
        elif os.path.exists(one.temporary):
            os.replace(one.temporary, one.target)
        pending.pop()


def _overwrite(target: str, data: bytes) -> None:
    with open(target, "r+b") as file:
        file.write(data)
        file.truncate()


def _restore(touched: list[_Staged]) -> None:
    """One file could not be replaced, as when it is mounted or open elsewhere, so the others go back."""
    for one in touched:
        with contextlib.suppress(OSError):
            if Path(one.target).read_bytes() != one.original:
                Path(one.temporary).unlink(missing_ok=True)
                back = one._replace(data=one.original)
                _commit([(back, _stage(back))])


class Overlays:
    """Where kustomize reads a file, a zero may override a base. This looks through each repository once."""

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
