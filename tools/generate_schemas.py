"""Generate the bundled schema facts from CRDs, Kubernetes' OpenAPI and the APIs' Go types.

docs/schemas.md lists the inputs. The same inputs always give the same bytes.
"""

import argparse
import json
from functools import cache
from pathlib import Path

import go_structs
from capi_normalizers.kubeyaml import reader
from capi_normalizers.model.objects import CRD, GroupKind, group_kind
from capi_normalizers.model.values import Object, list_at, map_at
from capi_normalizers.schemas import registry
from capi_normalizers.schemas.from_openapi import Annotate, NodeList, crd_kind, storage_version


@cache
def _source(folder: Path) -> go_structs.Source:
    return go_structs.Source(folder)


def _annotator(own: Path, others: list[Path], version: str) -> Annotate:
    if not own.is_dir():
        return lambda names, go_type: {}
    return cache(
        lambda names, go_type: go_structs.zero_facts(names, go_type, version, _source(own), list(map(_source, others)))
    )


def from_crds(files: list[Path], go: Path, shared: list[Path], with_limits: bool) -> dict[GroupKind, Object]:
    """Later files win, but a version that is served wins over one that is not."""
    chosen: dict[GroupKind, dict[str, tuple[Object, Path]]] = {}
    newest: dict[GroupKind, tuple[Object, Path]] = {}
    for file in files:
        for document in reader.read(file.read_text(), str(file)):
            crd = document.value
            if group_kind(crd) != CRD:
                continue
            kind = crd_kind(crd)
            newest[kind] = crd, file
            versions = chosen.setdefault(kind, {})
            for version in crd["spec"]["versions"]:
                if version.get("served") or version["name"] not in versions:
                    versions[version["name"]] = (map_at(version, "schema", "openAPIV3Schema"), file)
    annotator = cache(lambda stem, version: _annotator(go / stem, shared, version))
    facts = {}
    for kind, versions in chosen.items():
        table = NodeList(with_limits=with_limits)
        roots = {name: table.add_root(body, annotator(file.stem, name)) for name, (body, file) in versions.items()}
        origins = {name: file.stem for name, (_, file) in versions.items()}
        crd, file = newest[kind]
        is_namespaced = crd["spec"]["scope"] == "Namespaced"
        facts[kind] = {"from": origins, "namespaced": is_namespaced, "versions": roots, "nodes": table.nodes}
        if with_limits:
            facts[kind]["storage"] = storage_version(crd)
            if defaulting := _source(go / file.stem).defaulting.get(crd["spec"]["names"]["plural"]):
                facts[kind]["defaulting"] = defaulting
    return facts


def from_openapi(folder: Path, go: Path) -> dict[GroupKind, Object]:
    """Every kind that can be applied, from the files that an API server gives under /openapi/v3."""
    components: Object = {}
    scopes: dict[GroupKind, bool] = {}
    for file in sorted(folder.glob("*.json")):
        document = json.loads(file.read_bytes())
        components |= map_at(document, "components", "schemas")
        for url, methods in map_at(document, "paths").items():
            if url.endswith("/{name}") and (served := map_at(methods, "patch", "x-kubernetes-group-version-kind")):
                scopes[served["group"], served["kind"]] = "{namespace}" in url
    annotator = cache(lambda version: _annotator(go / folder.name, [], version))
    tables: dict[GroupKind, NodeList] = {}
    facts: dict[GroupKind, Object] = {}

    def entry(kind: GroupKind, version: str) -> tuple[NodeList, Object]:
        table = tables.setdefault(kind, NodeList(components, with_limits=False))
        blank: Object = {"from": {}, "namespaced": scopes.get(kind), "versions": {}, "nodes": table.nodes}
        facts.setdefault(kind, blank)["from"][version] = folder.name
        return table, facts[kind]["versions"]

    for name, body in sorted(components.items()):
        if name.endswith(".meta.v1.ObjectMeta"):
            table, versions = entry(registry.METADATA, "v1")
            versions["v1"] = table.add(body, annotator("v1"))
        for served in list_at(body, "x-kubernetes-group-version-kind"):
            if (kind := (served["group"], served["kind"])) in scopes:
                table, versions = entry(kind, served["version"])
                versions[served["version"]] = table.add_root(body, annotator(served["version"]))
    return facts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crds", nargs="*", type=Path, help="CRD files, oldest release first")
    parser.add_argument("--openapi", type=Path, help="a folder of Kubernetes' OpenAPI v3 documents")
    parser.add_argument("--go", type=Path, default=Path("go"), help="Go source trees, each named like its input")
    parser.add_argument("--shared", action="append", default=[], help="a tree there whose types others import")
    parser.add_argument("--no-limits", action="store_true", help="for kinds that are only compared, and not validated")
    parser.add_argument("--out", type=Path, default=Path(registry.FOLDER))
    args = parser.parse_args()
    facts = from_crds(args.crds, args.go, [args.go / name for name in args.shared], not args.no_limits)
    if args.openapi:
        facts |= from_openapi(args.openapi, args.go)
    for kind, fact in facts.items():
        (args.out / registry.file_name(kind)).write_text(json.dumps(fact, sort_keys=True, separators=(",", ":")) + "\n")
    print(f"wrote {len(facts)} kinds to {args.out}")


if __name__ == "__main__":
    main()
