"""The report of `capi-diff check`."""

from collections.abc import Sequence

from capi_normalizers.checks.remarks import Level, Remark
from capi_normalizers.model.values import Object
from capi_normalizers.results import Unseen

from ..system.console import Painter, Style, count
from . import json_report, redact

_LEVELS: dict[Level, tuple[str, str, Style]] = {
    Level.FINDING: ("findings", "finding", "red"),
    Level.NOTICE: ("notices", "notice", "yellow"),
    Level.UNCHECKED: ("unchecked", "not checked", "dim"),
}


def as_text(remarks: Sequence[Remark], unseen: Sequence[Unseen], paint: Painter) -> str:
    lines = [paint(redact.text(f"not seen: {what}: {reason}"), "red") for what, reason in unseen]
    for level, (_, word, colour) in _LEVELS.items():
        for remark in (remark for remark in remarks if remark.level == level):
            lines.append(paint(f"{word} [{remark.id}] {remark.identity or ''}".rstrip(), colour))
            lines += [paint(f"  cause: {remark.cause}"), paint(f"  fix: {remark.fix}"), ""]
    found, notices, unchecked = (sum(remark.level == level for remark in remarks) for level in _LEVELS)
    lines.append(paint(f"{count(found, 'finding')}, {count(notices, 'notice')}, {unchecked:,} not checked.", "bold"))
    return "\n".join(lines) + "\n"


def as_json(remarks: Sequence[Remark], warnings: Sequence[str], unseen: Sequence[Unseen]) -> str:
    lists = {key: [_entry(r) for r in remarks if r.level == level] for level, (key, _, _) in _LEVELS.items()}
    if unseen:
        lists["unseen"] = [{"what": what, "reason": redact.text(reason)} for what, reason in unseen]
    return json_report.dumps({"version": json_report.VERSION, **lists, "warnings": list(map(redact.text, warnings))})


def _entry(remark: Remark) -> Object:
    subject = {"object": remark.identity._asdict()} if remark.identity else {}
    return {"id": remark.id, **subject, "cause": remark.cause, "fix": remark.fix}
