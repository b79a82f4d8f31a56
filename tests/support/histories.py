"""The Git histories of tests/recorded/hosts, as files."""

import json

from capi_diff.gitops.argocd.source import merge_patched


def after(files, commit):
    """A commit copies and moves files or folders, and then edits: by a JSON merge patch, a new text, or null."""
    files = dict(files)
    for verb in ("copy", "move"):
        for old, new in commit.get(verb, {}).items():
            for path in [path for path in files if path == old or path.startswith(f"{old}/")]:
                files[new + path.removeprefix(old)] = files.pop(path) if verb == "move" else files[path]
    for path, edit in commit.get("edit", {}).items():
        if edit is None:
            files = {name: held for name, held in files.items() if name != path and not name.startswith(f"{path}/")}
        else:
            files[path] = edit if isinstance(edit, str) else merge_patched(files.get(path, {}), edit)
    return json.loads(json.dumps(files))
