"""The ids that a table holds in text and JSON. Those in columns of their own need no list."""

from collections.abc import Mapping
from typing import Any, Protocol, cast
from uuid import UUID

from gleanery.core.references import (
    JOB,
    MEMBER,
    QUESTION,
    REASON,
    SEARCH,
    STAGE,
    STUDY,
    UUID_TEXT,
    Leaf,
    Shape,
    Translator,
    event_shape,
    translated,
)
from gleanery.models.stages import taken_by_of, takers_in
from gleanery.services.duplicates.work import KINDS
from gleanery.services.parcels.tables import tables

_PIECES = {name: kind.model._meta.model_name or "" for name, kind in KINDS.items()}
_PIECES["earmark"] = "poolentry"
_DECISION = {"verdict", "reason", "note", "decided_at", "imported"}


class Renumbering(Translator, Protocol):
    def through(self, table: str, value: Any) -> int:
        """For a mark that parts earlier rows from later ones, and need not be a row's id."""

    def hex(self, value: Any) -> str:
        """For a UUID that is stored without hyphens."""


def _hex(value: Any, by: Translator) -> str:
    return cast(Renumbering, by).hex(value)


def _members(value: str, by: Translator) -> str:
    members = {by.row("member", pk) for pk in takers_in(value)}
    if not all(members):
        raise ValueError("it names no member")
    return taken_by_of(members)


def _piece(value: str, by: Translator) -> str:
    kind, _, pk = value.partition(" ")
    table = _PIECES[kind]
    return f"{kind} {by.row(table, int(pk)) if tables()[table].is_numbered else by.uuid(pk)}"


def _mapping(values: Shape | None = None, keys: Leaf | None = None) -> Leaf:
    return lambda mapping, by: {
        keys(key, by) if keys else key: translated(values, value, by) if values else value
        for key, value in mapping.items()
    }


def _replaced_decision(value: dict[str, Any], by: Translator) -> Any:
    """Undoing an import sets each key on the decision, so any other could aim it elsewhere."""
    shape: dict[str, Shape] = {"operation_id": UUID_TEXT, "member_id": MEMBER, "reason_id": REASON}
    if value.keys() - shape.keys() - _DECISION:
        raise ValueError("it holds more than a decision")
    return translated(shape, value, by)


_SHAPES: dict[str, dict[str, Shape]] = {
    "job": {"arguments": {"search": SEARCH, "job": JOB}},
    "stage": {"closed_through": lambda pk, by: cast(Renumbering, by).through("study", pk)},
    "poolentry": {"taken_by": _members, "named_for": _members},
    "studypair": {"before": {"groups": [[STUDY]], "standing": [_piece]}},
    "origin": {"piece": _piece},
    "zipitem": {"candidates": [lambda pair, by: [STUDY(pair[0], by), pair[1]]]},
    "decisionimport": {
        "choices": {"reviewers": _mapping({"member_id": MEMBER})},
        "members": _mapping(MEMBER),
        "added_reasons": [REASON],
    },
    "decisionrow": {"before": _replaced_decision},
    "observation": {"counts": _mapping(keys=lambda pk, by: str(MEMBER(int(pk), by)))},
    "questionversion": {"definition": {"target_id": QUESTION}},
    "candidate": {"revisions": [_hex]},
    "worksheet": {
        "pairs": _mapping(_hex, _hex),
        "settled": [_hex],
        "remarks": _mapping(_hex, _hex),
    },
    "importreceipt": {
        "selected_stage_ids": [STAGE],
        "created_questions": [{"questionId": QUESTION}],
        "assignment_delta": _mapping([{"stageId": STAGE, "questionId": QUESTION}]),
    },
}
ANSWER_TABLES = ("answer", "pastanswer")
REFERS_TO = "refers_to"
"""In a parcel, an answer that names branches is an object with this key. No stored value is."""


def shapes_of(table: str, row: Mapping[str, Any]) -> Mapping[str, Shape]:
    """By column."""
    return {"data": event_shape(row["kind"])} if table == "event" else _SHAPES.get(table, {})


def references_in(value: str | list[str], by: Translator) -> Any:
    return translated([UUID_TEXT] if isinstance(value, list) else UUID_TEXT, value, by)


def stored_uuid(value: UUID | str) -> UUID:
    return value if isinstance(value, UUID) else UUID(value)
