"""Which tables and columns a parcel carries: every one that is not named here."""

from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import TopologicalSorter
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import AutoField, Field, Model, OuterRef, QuerySet, Subquery

from gleanery.models.forms.questions import QuestionVersion
from gleanery.models.jobs import JobKind
from gleanery.services.operating.stored_files import path_to_project

LEFT_OUT = {
    **dict.fromkeys(("user", "apitoken", "identity", "accountevent"), "Accounts stay behind."),
    "invitation": "It would give access.",
    **dict.fromkeys(("tally", "headway", "headwaycount"), "It is counted again."),
    "audit": "It is about the tallies.",
    "reservation": "It lasts minutes.",
    "calculation": "It lasts an hour or two.",
    "importattempt": "It lasts days, and the receipts are carried.",
    "withdrawal": "It exists only behind a fence, and nothing is packed then.",
    "unpacking": "It is about a parcel.",
}
COLUMNS_LEFT_OUT = {
    "project": {"id", "deleted_at"},
    "member": {"user", "past_role"},
    "job": {"lease_until"},
    "search": {"indexed_count"},
    "stage": {"fence"},
    "familycontrol": {"holder", "lease_until", "cancelled"},
    "prioritisation": {"seen_event_id", "attempts", "not_before", "failure", "features"},
}
"""They start again from their defaults."""
JOBS_LEFT_OUT = (
    JobKind.INDEX_TEXT,
    JobKind.REBUILD_STATISTICS,
    JobKind.RECOUNT_FAMILY,
    JobKind.AUDIT_STATISTICS,
    JobKind.UNPACK_PARCEL,
    JobKind.CALCULATION,
    JobKind.CLOSE_STAGE,
    JobKind.REOPEN_STAGE,
    JobKind.WITHDRAW,
)


def _annotation(path: str) -> tuple[str, ...]:
    return tuple(f"{path}{name}" for name in ("entry_id", "member_id", "is_reconciliation"))


_FIRST_VERSION = QuestionVersion.objects.filter(question=OuterRef("pk")).values("pk")
# Rows with a UUID need an order that is the same in every copy of the project.
_ORDERS: dict[str, tuple[Any, ...]] = {
    "question": (Subquery(_FIRST_VERSION.order_by("pk")[:1]),),
    "annotation": _annotation(""),
    "answer": (*_annotation("annotation__"), "position"),
    "worksheet": _annotation("reconciliation__"),
    "importreceipt": ("version_after",),
    "importundo": ("receipt__version_after",),
}


@dataclass(frozen=True)
class Table:
    model: type[Model]

    @cached_property
    def name(self) -> str:
        return self.model._meta.model_name or ""

    @cached_property
    def is_numbered(self) -> bool:
        """A row's id is its line in the parcel."""
        return isinstance(self.model._meta.pk, AutoField)

    @cached_property
    def fields(self) -> dict[str, "Field[Any, Any]"]:
        """All but the id of a numbered table."""
        every = self.model._meta.concrete_fields
        return {each.name: each for each in every if not isinstance(each, AutoField)}

    @cached_property
    def carried(self) -> dict[str, "Field[Any, Any]"]:
        left_out = COLUMNS_LEFT_OUT.get(self.name, set())
        return {name: field for name, field in self.fields.items() if name not in left_out}

    def rows(self, project_id: UUID, database: str = "default") -> QuerySet[Any]:
        rows = self.model._default_manager.using(database)
        rows = rows.filter(**{f"{path_to_project(self.model)}pk": project_id})
        if self.name == "job":
            return rows.exclude(kind__in=JOBS_LEFT_OUT)
        return rows

    def in_order(self, project_id: UUID, database: str) -> QuerySet[Any]:
        return self.rows(project_id, database).order_by(*_ORDERS.get(self.name, ("pk",)))


@cache
def tables() -> dict[str, Table]:
    """Each comes after those that its foreign keys point to."""
    models = apps.get_app_config("gleanery").get_models(include_auto_created=True)
    found = {table.name: table for table in map(Table, models) if table.name not in LEFT_OUT}
    needs = {
        name: sorted({target_of(f) for f in table.carried.values() if f.is_relation} - {name})
        for name, table in sorted(found.items())
    }
    return {name: found[name] for name in TopologicalSorter(needs).static_order()}


def target_of(key: Any) -> str:
    """The table that a foreign key points to."""
    return str(key.related_model._meta.model_name)
