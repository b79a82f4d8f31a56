"""`capi-diff rules list`, `show`, `test` and `suggest`."""

from capi_normalizers import Finding, Rule, UsageError, format_path
from capi_normalizers.authoring import cases
from capi_normalizers.authoring.suggestions import Suggestions
from capi_normalizers.drift.compare import Compared
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.errors import suggestion
from capi_normalizers.model.values import Object
from capi_normalizers.rules.rule import ENGINE_RULES

from .. import pipeline
from ..pipeline import Run
from ..reports import json_report
from ..settings import Format
from ..system.console import Outcome, count, inert
from ..system.workflow_commands import out_of_yaml


def _in_force(run: Run) -> list[Rule]:
    return sorted([*run.catalog.rules(), *ENGINE_RULES], key=lambda rule: rule.id)


def _head(rule: Rule) -> Object:
    return {"id": rule.id, "type": rule.type, "reason": rule.reason, "source": rule.source}


def listing(run: Run) -> Outcome:
    rules = _in_force(run)
    if run.settings.output is Format.JSON:
        return Outcome(json_report.dumps([_head(rule) | {"pack": rule.pack} for rule in rules]))
    width = max(len(rule.id) for rule in rules)
    return Outcome("".join(inert(f"{rule.id:{width}}  {rule.type:11}  {rule.reason}") + "\n" for rule in rules))


def show(run: Run, rule_id: str) -> Outcome:
    rules = {rule.id: rule for rule in _in_force(run)}
    if rule_id not in rules:
        raise UsageError(f"no rule {rule_id} is in force; {suggestion(rule_id, rules)}")
    rule = rules[rule_id]
    entry = run.catalog.spelling(rule_id) or _head(rule)
    if run.settings.output is Format.JSON:
        return Outcome(json_report.dumps(entry))
    return Outcome(f"# {inert(rule.pack)}\n{writer.dump(entry)}")


def test(run: Run) -> Outcome:
    """Run the cases of the user's packs, or with none given, of the built-in ones."""
    own = {pack.name for pack in run.catalog.packs}
    rules = [typed for typed in run.catalog.typed_rules() if not own or typed.rule.pack in own]
    failures = {typed.rule.id: list(cases.failures(typed, run.catalog, run.crds)) for typed in rules}
    lines = [inert(f"{name}: {failure}") for name, found in failures.items() for failure in found]
    failed = sum(map(bool, failures.values()))
    lines.append(f"{count(len(rules), 'rule')}: {len(rules) - failed:,} passed, {failed:,} failed.")
    return Outcome("\n".join(lines) + "\n", int(bool(failed)))


def suggest(run: Run) -> Outcome:
    """Exits 1 if some drift got no rule."""
    comparison, masked = pipeline.against_live(run).comparison, run.redactor.finding

    def is_secret(one: Compared, finding: Finding) -> bool:
        return not finding.is_order and masked(finding, one) != finding

    found, passed = Suggestions(comparison, is_secret), []
    for identity, finding, reason in found.passed:
        path = masked(finding, comparison.compared[identity]).path
        passed.append(f"no rule for {identity} {format_path(path)}: {reason}")
    passed += (f"no rule for {one.identity}: it is missing" for one in comparison.compared.values() if not one.stored)
    drafted = f"drafted {count(len(found.rules), 'rule')}"
    return Outcome(out_of_yaml(writer.dump(found.pack)), int(bool(passed)), [*passed, drafted])
