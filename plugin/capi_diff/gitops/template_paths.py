"""What the hosts of a template may read when they are not known. A change to any of it concerns the template."""

import fnmatch
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..render import named_files
from ..render.source_tree import RenderError
from ..sources import recognition
from . import templates
from .context import HostContext

_FOLDER = r"""\b(?:path|chart)["']?: *["']?([^\s"',}]+)"""
_SCHEME_AND_REF = r"^(?:\w++://)?(?:\$[\w-]++/)?"
_ANYTHING = r"(?:\$\w++|\$?\{[^{}]*+\}|\[[^\[\]]*+\]|[*?\[])++/?"
"""A variable, or a part of a glob. It may stand for no step at all."""


@dataclass
class TemplatePaths:
    """A `*` in one of them stands for anything."""

    folders: set[str] = field(default_factory=set)
    """Those of sources, from the top of the repository."""
    files: set[str] = field(default_factory=set)
    """Each may start at any folder, as a value file does at its chart."""

    def add_those_in(self, text: str) -> None:
        """For a template that is no YAML yet, with a `*` for each action."""
        self.folders.update(folders := re.findall(_FOLDER, text))
        if len(re.findall(r"kind\W++Kustomization\b", text)) > len(folders):
            self.folders.add(os.curdir)
        if "fileParameters" in text:  # They have a `path` too.
            self.files.update(folders)
        for word in set(named_files.names_in(text)) - self.folders:
            if recognition.has_data_ending(word) or ("/" in word and not word.startswith(("*", "/"))):
                self.files.add(word)

    def read(self, context: HostContext) -> None:
        tree = context.watched(context.repositories().own)
        folders = {f"{glob}/*" if glob else "*" for glob in map(_glob, self.folders)}
        files = {f"{start}{glob}" for glob in filter(None, map(_glob, self.files)) for start in ("", "*/")}
        folders |= {f"{glob}/*" for glob in files}  # A component is a folder.

        def is_named(path: str) -> bool:
            lies_in_a_source = named_files.may_be_a_manifest(path) and _fits(path, folders)
            return (lies_in_a_source or _fits(path, files)) and not _is_never_an_input(path)

        named: list[str] = []
        for path in tree.shared(templates.all_files):
            try:
                is_a_linked_folder = tree.is_link(path) and tree.is_folder(path)
                named += filter(is_named, tree.walk(path, through_links=True) if is_a_linked_folder else [path])
            except RenderError:
                named.append(path)
        named_files.read(tree, os.curdir, named)


def with_stars(template: str) -> str:
    """With a `*` for each action."""
    first, *rest = template.split("{{")
    return "*".join((first, *(part.partition("}}")[2] for part in rest)))


def _glob(name: str) -> str:
    """Without the steps that lead up. Here a `*` crosses slashes."""
    steps = os.path.normpath(re.sub(_SCHEME_AND_REF, "", name)).split("/")
    return re.sub(_ANYTHING, "*", "/".join(step for step in steps if step not in ("", os.curdir, os.pardir)))


def _fits(path: str, globs: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(path, glob) for glob in globs)


def _is_never_an_input(path: str) -> bool:
    return path.lower().endswith(".md") or recognition.lies_in_a_tools_folder(path)
