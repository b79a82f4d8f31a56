"""`capi-diff rules list`, `show` and `test`."""

from capi_normalizers import Rule, UsageError
from capi_normalizers.authoring import cases
from capi_normalizers.kubeyaml import writer
from capi_normalizers.model.errors import suggestion
from capi_normalizers.model.values import Object
from capi_normalizers.rules.rule import ENGINE_RULES

from ..config.settings import TextOrJson
from ..reports import json_report
from ..system.console import Outcome, count, inert
from .session import Setup


def _in_force(setup: Setup) -> list[Rule]:
    return sorted([*setup.catalog.rules(), *ENGINE_RULES], key=lambda rule: rule.id)


def _head(rule: Rule) -> Object:
    return {"id": rule.id, "type": rule.type, "reason": rule.reason, "source": rule.source}


def listing(setup: Setup, output: TextOrJson) -> Outcome:
    rules = _in_force(setup)
    if output is TextOrJson.JSON:
        return Outcome(json_report.dumps([_head(rule) | {"pack": rule.pack} for rule in rules]))
    width = max(len(rule.id) for rule in rules)
    return Outcome("".join(inert(f"{rule.id:{width}}  {rule.type:11}  {rule.reason}") + "\n" for rule in rules))


def show(setup: Setup, rule_id: str, output: TextOrJson) -> Outcome:
    rules = {rule.id: rule for rule in _in_force(setup)}
    if rule_id not in rules:
        raise UsageError(f"no rule {rule_id} is in force; {suggestion(rule_id, rules)}")
    rule = rules[rule_id]
    entry = setup.catalog.spelling(rule_id) or _head(rule)
    if output is TextOrJson.JSON:
        return Outcome(json_report.dumps(entry))
    return Outcome(f"# {inert(rule.pack)}\n{writer.dump(entry)}")


def test(setup: Setup) -> Outcome:
    """Run the cases of the user's packs, or with none given, of the built-in ones."""
    own = {pack.name for pack in setup.catalog.packs}
    rules = [typed for typed in setup.catalog.typed_rules() if not own or typed.rule.pack in own]
    failures = {typed.rule.id: list(cases.failures(typed, setup.catalog, setup.crds)) for typed in rules}
    lines = [inert(f"{name}: {failure}") for name, found in failures.items() for failure in found]
    failed = sum(map(bool, failures.values()))
    lines.append(f"{count(len(rules), 'rule')}: {len(rules) - failed:,} passed, {failed:,} failed.")
    return Outcome("\n".join(lines) + "\n", int(bool(failed)))
