"""An event's data in plain words. It leaves nothing out, whether or not it knows the kind."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

_SIDES = ("before", "after")
_STORED_NAMES = ("file", "file_name", "name")
_LABELS = {
    "affected": "Answers affected",
    "annotations_wanted": "Annotations of each study",
    "deleted": "Answers deleted",
    "enabled": "Switched on",
    "exclude_keywords": "Words that suggest excluding",
    "fed_by_id": "Pool comes from",
    "include_keywords": "Words that suggest including",
    "is_met": "Stopping test met",
    "max_in_progress": "Most drafts at once",
    "members_see_team": "Every member sees them",
    "min_agreement": "Least agreement",
    "min_decisions": "Decisions on each study",
    "other": "Other study",
    "protocol_url": "Protocol link",
    "random": "Drawn at random",
    "reason_policy": "A reason to exclude is",
    "reconciled_stage_ids": "Reconciler in",
    "reconciler_ids": "Reconcilers",
    "source_kind": "Kind of source",
    "tiebreak": "A conflict goes to",
    "written": "Answers saved",
}
# These kinds change one thing, and store it without a name.
_BARE_VALUES = {
    "comparison.confirmed": "control",
    "questions.reordered": "order",
    "stage.prioritised": "likeliest_includes_first",
}


@dataclass(frozen=True, slots=True)
class Change:
    what: str
    before: str | None
    after: str | None
    """None where there was, or is, no such thing."""


def changes_in(kind: str, data: Mapping[str, Any]) -> list[Change]:
    """Without the parts that stayed as they were, or were and are blank."""
    sides = [data.get(side) for side in _SIDES]
    if not all(isinstance(each, dict | None) for each in sides):
        name = _BARE_VALUES.get(kind, "value")
        sides = [None if each is None else {name: each} for each in sides]
    before, after = (each or {} for each in sides)
    return [
        Change(
            _label(key), *(worded(side[key]) if key in side else None for side in (before, after))
        )
        for key in {**before, **after}
        if (key in before and key in after and before[key] != after[key])
        or worded(before.get(key)) != worded(after.get(key))
    ]


def facts_in(data: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A name that was stored beside an id is left out while the thing still has it."""
    texts = {key: worded(value) for key, value in data.items() if key not in _SIDES}
    present = {text for key, text in texts.items() if key not in _STORED_NAMES}
    found = (
        (_label(key), text)
        for key, text in texts.items()
        if text and not (key in _STORED_NAMES and text in present)
    )
    return list(dict.fromkeys(found))


def worded(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return "; ".join(map(worded, value))
    if isinstance(value, dict):
        parts = ((_label(key).lower(), worded(each)) for key, each in value.items())
        return ", ".join(
            text if key == "label" else f"{key}: {text}" for key, text in parts if text
        )
    return "" if value is None else str(value)


def _label(key: str) -> str:
    return _LABELS.get(key) or key.removesuffix("_id").replace("_", " ").capitalize()
