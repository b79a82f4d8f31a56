"""What the `rules` commands do."""

from capi_normalizers import InputError, Rule, pack_schema, rule_cases
from capi_normalizers.rules import ENGINE_RULES
from capi_normalizers.values import Object

from . import yaml_writer
from .console import Outcome, count, inert
from .reports import json_report
from .settings import Setup


def _in_force(setup: Setup) -> list[Rule]:
    return sorted([*setup.catalog.rules(), *ENGINE_RULES], key=lambda rule: rule.id)


def _head(rule: Rule) -> Object:
    return {"id": rule.id, "type": rule.type, "reason": rule.reason, "source": rule.source}


def listing(setup: Setup, output: str) -> Outcome:
    rules = _in_force(setup)
    if output == "json":
        return Outcome(json_report.dumps([_head(rule) | {"pack": rule.pack} for rule in rules]))
    width = max(len(rule.id) for rule in rules)
    return Outcome("".join(inert(f"{rule.id:{width}}  {rule.type:11}  {rule.reason}") + "\n" for rule in rules))


def show(setup: Setup, rule_id: str, output: str) -> Outcome:
    rules = {rule.id: rule for rule in _in_force(setup)}
    if rule_id not in rules:
        raise InputError(f"no rule {rule_id} is in force; {pack_schema.suggestion(rule_id, rules)}")
    rule = rules[rule_id]
    entry = dict(rule.data) or _head(rule)
    return Outcome(json_report.dumps(entry) if output == "json" else f"# {inert(rule.pack)}\n{yaml_writer.dump(entry)}")


def test(setup: Setup) -> Outcome:
    """Run the cases of the user's packs, or with none given, of the built-in ones."""
    own = {pack.name for pack in setup.catalog.packs}
    rules = [rule for rule in setup.catalog.rules() if not own or rule.pack in own]
    failures = {rule.id: list(rule_cases.failures(rule, setup.catalog, setup.crds)) for rule in rules}
    lines = [inert(f"{name}: {failure}") for name, found in failures.items() for failure in found]
    failed = sum(map(bool, failures.values()))
    lines.append(f"{count(len(rules), 'rule')}: {len(rules) - failed:,} passed, {failed:,} failed.")
    return Outcome("\n".join(lines) + "\n", int(bool(failed)))
