"""A project's rows as a parcel holds them, with no id of this instance in them."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import methodcaller
from typing import Any
from uuid import UUID

from django.db.models import DateField, QuerySet, UUIDField

from gleanery.core.forms.sheet import answer_id
from gleanery.core.parcels.file import Row
from gleanery.core.parcels.naming import Derivations, derivations_in, name_of
from gleanery.core.parcels.numbering import GONE, Numbering
from gleanery.core.references import translated
from gleanery.models.forms.annotations import Annotation, Answer, PastAnswer
from gleanery.models.forms.questions import Question, QuestionVersion
from gleanery.models.projects import FORMER, Member
from gleanery.services.exports.pairs import bases_in
from gleanery.services.parcels.references import (
    ANSWER_TABLES,
    REFERS_TO,
    references_in,
    shapes_of,
    stored_uuid,
)
from gleanery.services.parcels.tables import Table, tables, target_of
from gleanery.services.prepared import prepared

HOLDS, OUTDATED = "holds", "outdated"
"""A control choice's basis is a digest of ids, so a parcel says only whether it still holds."""


class Writer:
    def __init__(self, actor: Member, database: str) -> None:
        self._actor, self._project_id, self._database = actor, actor.project_id, database
        self._numberings: dict[str, Numbering] = {}
        questions = Question.objects.using(database).filter(project_id=actor.project_id)
        self._questions = dict(questions.values_list("pk", "system"))
        self._aliases = {pk: alias for pk, alias in self._questions.items() if alias}
        versions = QuestionVersion.objects.using(database).filter(question__in=questions)
        referring = versions.filter(definition__type="reference")
        self._referring = set(referring.values_list("question", "number"))
        self._derived: Derivations = {}
        self._answers_in = lru_cache(maxsize=16)(self._read_answers)

    def rows(self, table: Table) -> Iterator[Row]:
        """A `file` is still the stored file's name."""
        more = ("user__name", "past_role") if table.name == "member" else ()
        rows = table.in_order(self._project_id, self._database).values(*table.carried, *more)
        writes = {name: each for name in table.carried if (each := self._write_of(table, name))}
        written = (self._written(table.name, writes, row) for row in rows.iterator(500))
        if table.name == "controlchoice":
            return iter(sorted(written, key=lambda row: str(row["series_id"])))
        if table.name == "origin":
            return (row for row in written if not row["piece"].endswith(f" {GONE}"))
        return written

    def row(self, table: str, value: int) -> int:
        return self._numbering(table).number(value)

    def through(self, table: str, value: int) -> int:
        return self._numbering(table).count_through(value)

    def uuid(self, value: UUID | str, table: str = "") -> str:
        return name_of(stored_uuid(value), self._project_id, self._aliases, self._derived)

    hex = uuid

    def _write_of(self, table: Table, name: str) -> Callable[[Any], Any] | None:
        """For a column whose type alone says that its values are not written as they are."""
        field: Any = table.carried[name]
        if field.is_relation and target_of(field) == "project":
            project = self.uuid(self._project_id)
            return lambda _: project
        if isinstance(field.target_field if field.is_relation else field, UUIDField):
            return self.uuid
        if field.is_relation:
            return self._numbering(target_of(field)).number
        return methodcaller("isoformat") if isinstance(field, DateField) else None

    def _written(self, table: str, writes: dict[str, Callable[[Any], Any]], stored: Row) -> Row:
        self._derived = self._derivations_for(table, stored)
        row = stored.copy()
        for name, write in writes.items():
            if (value := stored[name]) is not None:
                row[name] = write(value)
        for name, shape in shapes_of(table, stored).items():
            row[name] = translated(shape, stored[name], self)
        if table == "member":
            return _person(row)
        return row | self._particulars(table, stored)

    def _particulars(self, table: str, stored: Row) -> Row:
        if table in ANSWER_TABLES and stored["value"] is not None:
            if (stored["question"], stored["definition_version"]) in self._referring:
                return {"value": {REFERS_TO: references_in(stored["value"], self)}}
        elif table == "controlchoice":
            bases = bases_in(self._actor, stored["annotation"], self._database)
            holds = bases.get(stored["series_id"]) == stored["basis"]
            return {"basis": HOLDS if holds else OUTDATED}
        return {}

    def _derivations_for(self, table: str, stored: Row) -> Derivations:
        if table in (*ANSWER_TABLES, "controlchoice"):
            return self._answers_in(stored["annotation"])[0]
        if table != "worksheet":
            return {}
        own = stored["reconciliation"]
        study = Annotation.objects.using(self._database).filter(entry__annotations=own)
        derived: Derivations = {}
        blank = set(map(UUID, stored["settled"]))
        for pk in study.values_list("pk", flat=True):
            derived |= self._answers_in(pk)[0]
            blank -= self._answers_in(pk)[1]
        # An answer that is settled as blank has no row, and so must be searched for.
        for scope in {own, *self._answers_in(own)[1]} - derived.keys() if blank else ():
            ids = ((answer_id(scope, question), question) for question in self._questions)
            derived |= {pk: (scope, question) for pk, question in ids if pk in blank}
        return derived

    def _read_answers(self, annotation_id: UUID) -> tuple[Derivations, set[UUID]]:
        answers = [
            *_past_answers(annotation_id, using=self._database),
            *_present_answers(annotation_id, using=self._database),
        ]
        return derivations_in(annotation_id, answers), {each[0] for each in answers}

    def _numbering(self, table: str) -> Numbering:
        if table not in self._numberings:
            ids = tables()[table].rows(self._project_id, self._database).order_by("pk")
            self._numberings[table] = Numbering(ids.values_list("pk", flat=True).iterator(5000))
        return self._numberings[table]


@prepared
def _past_answers(annotation_id: UUID) -> QuerySet[PastAnswer, Any]:
    past = PastAnswer.objects.filter(annotation=annotation_id)
    return past.values_list("answer_id", "question", "parent_id")


@prepared
def _present_answers(annotation_id: UUID) -> QuerySet[Answer, Any]:
    return Answer.objects.filter(annotation=annotation_id).values_list("pk", "question", "parent")


def _person(member: Row) -> Row:
    """A past member is packed as they arrived."""
    member["name"], role = member.pop("user__name"), member.pop("past_role")
    if role in ("", FORMER):
        return member | ({"is_outside": False} if role else {})
    return member | {"is_outside": False, "role": role, "removed_at": None}
