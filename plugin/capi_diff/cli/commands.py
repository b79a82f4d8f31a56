"""The commands that are a few steps of the pipeline."""

from enum import StrEnum

from capi_normalizers import UsageError
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model import objects
from capi_normalizers.results import Unseen
from capi_normalizers.rules.rule import EffectName

from .. import pipeline
from ..pipeline import Run
from ..reports import json_report
from ..system import console
from ..system.console import Outcome
from ..system.workflow_commands import out_of_yaml


class GitOpsTool(StrEnum):
    ARGOCD = "argocd"
    FLUX = "flux"


def diff(run: Run) -> Outcome:
    gate = set(run.settings.fail_on)
    if EffectName.DELETE in gate and not gate.issuperset(EffectName) and run.settings.prune_selector is None:
        run.diagnostics.warn("without --prune, --fail-on delete cannot see an object that was removed from Git")
    return pipeline.against_live(run).reported(mentions_checks=True)


def render(run: Run) -> Outcome:
    """Output that lacks a source would read as a deletion further down a pipe, so then there is none."""
    delivery, documents = run.head(is_masked=False), []
    for obj in () if delivery.unseen else delivery.objects:
        name = delivery.host_of(objects.identify(obj)).name
        documents.append((f"# From {console.inert(name)}\n" if name else "") + writer.dump(obj))
    notes = [f"left out: {one.identity}: {one.reason}" for one in delivery.skipped]
    return Outcome(out_of_yaml("---\n".join(documents)), 0, notes)


def render_topologies(run: Run) -> Outcome:
    """Output that lacks a Cluster would look whole, so then there is none."""
    from capi_normalizers.forecast import topologies

    head, documents = run.head(), list[str]()
    sides = pipeline.against_nothing(run, head)
    for one in topologies.of(head.objects, sides.comparison.knowledge, run.settings.namespace):
        if one.fault:
            run.diagnostics.unseen.append(Unseen(str(one.cluster), one.fault))
        documents += (f"# For {console.inert(str(one.cluster))}\n{writer.dump(obj)}" for obj in one.objects)
    if not documents and not run.diagnostics.unseen:
        raise UsageError("no Cluster among the manifests has a class")
    run.diagnostics.warn(*(f"{one.identity} would be refused: {one.reason}" for one in sides.checked()[0].refused))
    return Outcome("" if run.diagnostics.unseen else out_of_yaml("---\n".join(documents)))


def snapshot(run: Run) -> Outcome:
    from ..gitops.pruning import Pruning

    run.pruning()  # A selector that `diff` could not read is refused here too.
    head = run.head(asks_the_cluster=True)
    live = run.live(desired := head.objects, hosts=Pruning(head, run.settings.destination))
    run.redactor.follow_origins(pipeline.context_of(desired, live.objects))
    return Outcome(json_report.snapshot(map(run.redactor.stored, live.objects)))


def ignore_rules(run: Run, tool: GitOpsTool) -> Outcome:
    from ..reports import ignore_rules

    syntax = ignore_rules.ARGOCD if tool is GitOpsTool.ARGOCD else ignore_rules.FLUX
    text, notes = ignore_rules.render(pipeline.against_live(run).comparison, syntax, run.redactor)
    return Outcome(out_of_yaml(text), 0, notes)
