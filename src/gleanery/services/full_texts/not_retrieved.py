"""Reports that nobody could get. Such a study leaves the pool of the stage that sought it."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q, QuerySet

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.screening.rule import SETTLED
from gleanery.core.text import clean_text
from gleanery.models.full_texts import Pdf
from gleanery.models.projects import Member
from gleanery.models.set_aside import Cause, SetAside
from gleanery.models.stages import PoolEntry, Stage
from gleanery.services.access import changing
from gleanery.services.events import Operation, already_done, record
from gleanery.services.full_texts.lookup import pdfs_on
from gleanery.services.stages.lookup import stage_of
from gleanery.services.stages.pools import entry_for, not_in_pool
from gleanery.services.stages.queue import hold, let_go
from gleanery.services.stages.set_aside import put_back, set_aside, set_aside_in


def not_retrieved_in(stage: Stage, database: str = "default") -> QuerySet[SetAside]:
    """PRISMA's reports not retrieved. With the stage's pool, they are the reports sought."""
    return set_aside_in(stage, Cause.NOT_RETRIEVED, database)


def mark_not_retrieved(
    actor: Member, stage_id: int, number: int, *, note: str = "", operation_id: UUID | None = None
) -> None:
    """A study that is marked already keeps its mark, and a new note goes into its history."""
    operation = Operation.of(operation_id, actor, "not retrieved", stage_id, number, note)
    with changing(actor, Right.REVIEW):
        stage = stage_of(actor, stage_id)
        entry = entry_for(stage, number)
        note, mark = clean_text(note, "note"), _marks().filter(entry=entry).first()
        if already_done(actor, operation) or (mark and note in ("", mark.note)):
            return
        if mark is None:
            _require_markable(actor, stage, entry, number)
            set_aside(actor, stage, entry, Cause.NOT_RETRIEVED, note)
        let_go(actor, entry)
        record(
            actor,
            "report.not_retrieved",
            {"after": {"note": note}},
            stage_id=stage.pk,
            study_id=entry.study_id,
            operation=operation,
        )


def undo_not_retrieved(
    actor: Member,
    stage_id: int,
    number: int,
    *,
    resume: bool = False,
    operation_id: UUID | None = None,
) -> None:
    """Any member may, as any may attach the PDF. The note stays in the study's history.

    To `resume` is to go back to screening the study, which is then reserved for the member.
    """
    operation = Operation.of(operation_id, actor, "sought again", stage_id, number)
    with changing(actor, Right.REVIEW):
        stage = stage_of(actor, stage_id)
        entry = entry_for(stage, number)
        if already_done(actor, operation):
            return
        for mark in _marks().filter(entry=entry):
            _lift(actor, mark, entry, operation)
            if resume and actor.pk not in entry.takers:
                hold(actor, entry)


def clear_not_retrieved(actor: Member, study_ids: Collection[int] | QuerySet[Pdf, int]) -> None:
    """For studies that now have a PDF, in every stage. Needs the project's write lock."""
    marks = _marks().filter(stage__project_id=actor.project_id)
    of_studies = Q(entry__study__in=study_ids) | Q(entry__study__merged__in=study_ids)
    for mark in marks.filter(of_studies).select_related("entry__study").distinct():
        _lift(actor, mark, entry_for(mark.stage, mark.entry.study.number))


def _marks() -> QuerySet[SetAside]:
    return SetAside.objects.filter(cause=Cause.NOT_RETRIEVED).select_related("stage")


def _lift(
    actor: Member, mark: SetAside, entry: PoolEntry, operation: Operation | None = None
) -> None:
    put_back(mark.stage, entry)
    record(
        actor,
        "report.sought_again",
        {"before": {"note": mark.note}},
        stage_id=mark.stage_id,
        study_id=entry.study_id,
        operation=operation,
    )


def _require_markable(actor: Member, stage: Stage, entry: PoolEntry, number: int) -> None:
    if not entry.in_pool:
        raise not_in_pool(stage, number)
    if pdfs_on([entry.study_id]).exists():
        detail = f"Study {number} has a PDF. If it is the wrong one, remove it first."
        raise Refusal(Code.IN_USE, detail)
    is_read = entry.status in SETTLED if stage.is_screening else entry.takers - {actor.pk}
    if is_read and not actor.is_admin:
        detail = (
            f"Others have dealt with study {number} in “{stage.name}”, so only an admin can mark "
            "it as not retrieved."
        )
        raise Refusal(Code.FORBIDDEN, detail)
