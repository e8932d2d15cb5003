"""Names for the ids in events' data, with one query for each table."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

from gleanery.core.references import event_shape, translated
from gleanery.services.parcels.tables import tables

_NAMED_BY = {
    "member": "user__name",
    "stage": "name",
    "search": "name",
    "decisionimport": "file_name",
    "studyupdate": "file_name",
    "pdfzip": "file_name",
    "job": "kind",
}


# The entry names each of these in other words.
_SAID_ALREADY = ("annotation", "exclusionreason", "exclusionproposal", "pdf", "closure")


class _Namer:
    """A first pass gathers the ids, and a second finds them named."""

    def __init__(self) -> None:
        self.wanted: dict[str, set[Any]] = defaultdict(set)
        self.names: dict[tuple[str, str], str] = {}

    def row(self, table: str, value: Any) -> Any:
        if table not in _NAMED_BY:
            return None if table in _SAID_ALREADY else value
        self.wanted[table].add(int(value))
        return self.names.get((table, str(value)), "deleted since")

    def uuid(self, value: Any, table: str = "") -> Any:
        if table != "question":
            return None if table in _SAID_ALREADY else value
        self.wanted[table].add(UUID(value))
        return self.names.get((table, value), f"deleted since ({value})")


def named_data(
    events: Sequence[tuple[str, dict[str, Any]]], project_id: UUID, database: str
) -> list[dict[str, Any]]:
    """From each event's kind and data. Things have the names that they have now."""
    namer = _Namer()
    for kind, data in events:
        _named(kind, data, namer)
    for table, ids in namer.wanted.items():
        if table == "question":
            versions = tables()["questionversion"].rows(project_id, database)
            current = versions.filter(question__in=ids).order_by("number")
            names = [
                (pk, each["text"]) for pk, each in current.values_list("question", "definition")
            ]
        else:
            rows = tables()[table].rows(project_id, database).filter(pk__in=ids)
            names = list(rows.values_list("pk", _NAMED_BY[table]))
        namer.names |= {(table, str(pk)): name for pk, name in names}
    return [_named(kind, data, namer) for kind, data in events]


def _named(kind: str, data: dict[str, Any], namer: _Namer) -> dict[str, Any]:
    """Data that has not the shape of its kind is shown as it is."""
    with suppress(ValueError, TypeError, AttributeError):
        return dict(translated(event_shape(kind), data, namer))
    return dict(data)
