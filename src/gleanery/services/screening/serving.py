"""What a member screens next: reserving studies, skipping them, and giving them back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.allocation.terms import Kind
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.text import clean_text
from gleanery.models.allocation import Owed
from gleanery.models.full_texts import Pdf
from gleanery.models.projects import Member
from gleanery.models.queues import Skip
from gleanery.models.stages import PoolEntry, Stage
from gleanery.models.studies import Study
from gleanery.services.access import changing, changing_together
from gleanery.services.allocation.enforcing import require_allocated, room_of, terms_of
from gleanery.services.events import Operation, already_done, record
from gleanery.services.full_texts.lookup import with_pdfs
from gleanery.services.prepared import prepared
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.stages.pools import entry_for
from gleanery.services.stages.queue import forget_skip, hold, let_all_go, let_go, reserve

Done = TypeVar("Done")


@dataclass(frozen=True, slots=True)
class Hand:
    stage: Stage
    studies: list[Study]
    pdfs: dict[int, list[Pdf]]
    """Of the studies that have any, by study id."""
    notes: dict[int, str]
    """What the member wrote when they skipped a study, by study id."""


def next_studies(actor: Member, stage_id: int, *, count: int = 1, skipped: bool = False) -> Hand:
    """The studies reserved for the member. Asking again renews them and replaces those decided."""
    return next_after(lambda: None, actor, stage_id, count=count, skipped=skipped)[1]


def next_after(
    act: Callable[[], Done], actor: Member, stage_id: int, *, count: int, skipped: bool = False
) -> tuple[Done, Hand]:
    """`act` and then the next studies, with one wait for the lock and one for the disk."""
    if not 1 <= count <= limits.RESERVED_STUDIES:
        detail = f"Reserve between 1 and {limits.RESERVED_STUDIES} studies at a time."
        raise Refusal(Code.INVALID_INPUT, detail, field="count")
    with changing_together(actor, Right.REVIEW):
        done = act()
        stage = screening_stage_of(actor, stage_id)
        study_ids = reserve(actor, stage, count, skipped=skipped)
    notes = {}
    if skipped:
        skips = _skips(actor.pk, stage.pk, Q(study__in=study_ids))
        notes = dict(skips.values_list("entry__study", "note"))
    return done, Hand(stage, *with_pdfs(study_ids), notes)


def release_studies(actor: Member, stage_id: int) -> None:
    with changing(actor, Right.REVIEW, when_archived=True):
        let_all_go(actor, screening_stage_of(actor, stage_id))


def skip_study(
    actor: Member, stage_id: int, number: int, *, note: str = "", operation_id: UUID | None = None
) -> None:
    operation = Operation.of(operation_id, actor, "skip", stage_id, number, note)
    with changing(actor, Right.REVIEW):
        stage = screening_stage_of(actor, stage_id)
        entry = entry_for(stage, number)
        if already_done(actor, operation):
            return
        note = clean_text(note, "note")
        if actor.pk not in entry.takers:
            require_allocated(actor, stage, entry)
            values = {"note": note, "skipped_at": timezone.now()}
            Skip.objects.update_or_create(values, entry=entry, member=actor)
        let_go(actor, entry)
        record(
            actor,
            "study.skipped",
            {"after": {"note": note}},
            stage_id=stage_id,
            study_id=entry.study_id,
            operation=operation,
        )


def undo_skip(
    actor: Member, stage_id: int, number: int, *, operation_id: UUID | None = None
) -> None:
    operation = Operation.of(operation_id, actor, "unskip", stage_id, number)
    with changing(actor, Right.REVIEW):
        entry = entry_for(screening_stage_of(actor, stage_id), number)
        if already_done(actor, operation):
            return
        if forget_skip(actor, entry):
            hold(actor, entry)
            record(
                actor,
                "study.unskipped",
                stage_id=stage_id,
                study_id=entry.study_id,
                operation=operation,
            )


def skipped_count(actor: Member, stage: Stage) -> int:
    """The member's skipped studies that are still available to them."""
    terms = terms_of(actor, stage)
    room = room_of(actor, stage, terms)
    queued = sum(count for (count,) in _queued_skips(actor.pk, stage.pk))
    count = queued if room is None else min(queued, room)
    if terms.kind is Kind.NAMED or (stage.piloting and terms.kind is not Kind.NONE):
        is_named = Exists(Owed.objects.filter(entry=OuterRef("pk"), member=actor))
        count += _skips(actor.pk, stage.pk, Q(piloting=True, in_pool=True) | Q(is_named)).count()
    return count


@prepared
def _queued_skips(member_id: int, stage_id: int) -> QuerySet[Skip, tuple[int]]:
    skips = _skips(member_id, stage_id, Q(wanted__gt=0))
    return skips.values("member").annotate(count=Count("pk")).values_list("count")


def _skips(member_id: int, stage_id: int, which: Q) -> QuerySet[Skip]:
    # With a join, SQLite would start from the stage's many entries, not the member's few skips.
    entry = PoolEntry.objects.filter(which, stage=stage_id, pk=OuterRef("entry"))
    return Skip.objects.filter(Exists(entry), member=member_id)
