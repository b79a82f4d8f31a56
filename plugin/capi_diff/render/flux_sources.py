"""The files behind a Flux source."""

import os
from collections.abc import Callable

from capi_normalizers import Identity
from capi_normalizers.model.values import Object, dig, map_at, text_at

from .confinement import RenderError, Tree
from .surroundings import NotInGit, Surroundings

_GROUP = "source.toolkit.fluxcd.io"
_NEVER_SHIPPED = (
    ".github/",
    ".circleci/",
    ".travis.yml",
    ".gitlab-ci.yml",
    "appveyor.yml",
    ".drone.yml",
    "cloudbuild.yaml",
    "codeship-services.yml",
    "codeship-steps.yml",
    ".goreleaser.yml",
    ".sops.yaml",
    ".flux.yaml",
)


def referred(reference: Object, namespace: str, here: Surroundings) -> Object:
    own = text_at(reference, "namespace") or namespace
    return here.find(Identity(_GROUP, text_at(reference, "kind"), own, text_at(reference, "name")), False) or {}


def files_of(reference: Object, namespace: str, here: Surroundings) -> tuple[Tree, Callable[[str], bool]]:
    """A source's tree, and whether Flux leaves a path out of its artifact."""
    name = f"{text_at(reference, 'kind')}/{text_at(reference, 'name')}"
    if here.repositories.knows(name):
        return _with_exclusions(here.repositories.tree(name), None)
    try:
        spec = map_at(referred(reference, namespace, here), "spec")
    except NotInGit as error:
        raise NotInGit(f"{error}; name its checkout with --repo {name}=FOLDER") from None
    if dig(spec, "include") and "include" in spec:
        raise RenderError(f"{name} includes other repositories, which is not supported")
    pin = map_at(spec, "ref") if text_at(reference, "kind") == "GitRepository" else {}
    tag = text_at(pin, "tag") and f"refs/tags/{pin['tag']}"
    revision = text_at(pin, "commit") or text_at(pin, "name") or text_at(pin, "semver") or tag or text_at(pin, "branch")
    return _with_exclusions(here.repositories.tree(text_at(spec, "url") or name, revision), spec.get("ignore"))


def _with_exclusions(tree: Tree, own: object) -> tuple[Tree, Callable[[str], bool]]:
    from pathspec import GitIgnoreSpec

    def rules_in(folder: str) -> GitIgnoreSpec:
        file = os.path.join(folder, ".sourceignore")
        lines = tree.text(file).text.splitlines() if tree.is_file(file) else []
        if not folder:
            lines = [*lines, *own.splitlines()] if isinstance(own, str) else [*_NEVER_SHIPPED, *lines]
        try:
            return GitIgnoreSpec.from_lines(lines)
        except ValueError as error:
            raise RenderError(f"its source's `ignore`, or {tree.shown(file)}, cannot be read: {error}") from None

    by_folder: dict[str, GitIgnoreSpec] = {}

    def is_left_out(path: str) -> bool:
        steps = path.split(os.sep)
        for depth in range(len(steps)):
            if (folder := os.sep.join(steps[:depth])) not in by_folder:
                by_folder[folder] = rules_in(folder)
            if by_folder[folder].match_file(os.sep.join(steps[depth:])):
                return True
        return False

    return tree, is_left_out
