"""The reconcilers' queue, and their final word on a conflict."""

from uuid import UUID

from django.db.models import Prefetch, Q, QuerySet
from django.db.models.expressions import RawSQL

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.screening.rule import Status
from gleanery.models.projects import Member
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import ExclusionReason, PoolEntry, Stage, StageKind
from gleanery.services.access import changing
from gleanery.services.events import Operation, already_done, record
from gleanery.services.paging import Page, Paging, long_page_of, page_of
from gleanery.services.screening.judgements import (
    Choice,
    checked,
    described,
    fill,
    reassess,
    require_current,
    ruling_on,
    says,
)
from gleanery.services.stages.aligning import catch_up, is_withdrawn
from gleanery.services.stages.lookup import reconciled_stage
from gleanery.services.stages.pools import decisions_on, entry_for, standing_of
from gleanery.services.statistics.reading import stage_figures
from gleanery.services.statistics.source import Source
from gleanery.services.studies.lookup import heads_of, is_present


def conflicts(
    actor: Member, stage_id: int, paging: Paging, *, ruled: bool = False
) -> Page[PoolEntry]:
    """Open conflicts or, latest first, those ruled on; each with its study and decisions."""
    stage = reconciled_stage(actor, stage_id, StageKind.SCREENING)
    if ruled:
        latest = stage.rulings.filter(is_present("entry__study")).order_by("-decided_at", "-pk")
        page = long_page_of(latest.values_list("entry", flat=True), paging)
    else:
        ids = _open_conflicts(stage).values_list("pk", flat=True)
        page = page_of(ids, paging, total=stage_figures(stage).conflict)
    entries = with_judgements(PoolEntry.objects.select_related("study__citation"))
    found = entries.in_bulk(page.items)
    return page.holding([found[pk] for pk in page.items if pk in found])


def conflict_on(actor: Member, stage_id: int, number: int) -> PoolEntry:
    stage = reconciled_stage(actor, stage_id, StageKind.SCREENING)
    heads = heads_of(actor.project_id, number=number)
    catch_up(actor.project_id, pk__in=heads)
    entries = stage.entries.filter(study__in=heads)
    for entry in with_judgements(entries.filter(Q(status="conflict") | Q(ruling__isnull=False))):
        return entry
    raise _not_a_conflict(number)


def next_conflict(actor: Member, stage_id: int, *, after: PoolEntry) -> int | None:
    """The number of the next study in the queue, going round to its start."""
    others = _open_conflicts(reconciled_stage(actor, stage_id, StageKind.SCREENING)).exclude(
        pk=after.pk
    )
    numbers = others.values_list("study__number", flat=True)
    return numbers.filter(study_id__gt=after.study_id).first() or numbers.first()


def rule(
    actor: Member,
    stage_id: int,
    number: int,
    choice: Choice,
    *,
    replaces: UUID | None = None,
    operation_id: UUID | None = None,
) -> Ruling | None:
    """Returns the ruling as it now stands. Later changes to decisions do not overturn it."""
    operation = Operation.of(operation_id, actor, "rule", stage_id, number, choice, replaces)
    with changing(actor, Right.REVIEW):
        stage = reconciled_stage(actor, stage_id, StageKind.SCREENING)
        entry = entry_for(stage, number)
        current = ruling_on(entry)
        if already_done(actor, operation):
            return current
        choice, reason = checked(stage, choice)
        if says(current, choice):
            return current
        require_current(current, replaces, "ruling")
        if current is None and entry.status != Status.CONFLICT:
            raise _not_a_conflict(number)

        return store_ruling(actor, stage, entry, choice, reason, operation)


def store_ruling(
    actor: Member,
    stage: Stage,
    entry: PoolEntry,
    choice: Choice,
    reason: ExclusionReason | None,
    operation: Operation,
) -> Ruling:
    """In place of any earlier one. Needs the project's write lock."""
    current = ruling_on(entry)
    was = standing_of(entry, decisions_on(entry))
    before = described(current) if current else None
    ruling = current or Ruling(entry=entry, stage=stage)
    ruling.member = actor
    fill(ruling, choice, reason, operation)
    ruling.save()
    reassess(stage, entry, was, ruling=choice.verdict, ruled_reason_id=ruling.reason_id)
    _record(actor, entry, before, ruling, operation)
    return ruling


def withdraw_ruling(
    actor: Member,
    stage_id: int,
    number: int,
    *,
    replaces: UUID,
    operation_id: UUID | None = None,
) -> None:
    operation = Operation.of(operation_id, actor, "withdraw", stage_id, number, replaces)
    with changing(actor, Right.REVIEW):
        stage = reconciled_stage(actor, stage_id, StageKind.SCREENING)
        entry = entry_for(stage, number)
        current = ruling_on(entry)
        if already_done(actor, operation) or current is None:
            return
        require_current(current, replaces, "ruling")
        was, before = standing_of(entry, decisions_on(entry)), described(current)
        current.delete()
        reassess(stage, entry, was, ruling=None, ruled_reason_id=None)
        _record(actor, entry, before, None, operation)


def with_judgements(entries: QuerySet[PoolEntry]) -> QuerySet[PoolEntry]:
    decisions = Decision.objects.select_related("member__user", "reason").order_by("decided_at")
    ruled = entries.select_related("ruling__member__user", "ruling__reason")
    return ruled.prefetch_related(Prefetch("decisions", decisions.exclude(is_withdrawn())))


def _record(
    actor: Member,
    entry: PoolEntry,
    before: dict[str, object] | None,
    ruling: Ruling | None,
    operation: Operation,
) -> None:
    record(
        actor,
        "ruling.withdrawn" if ruling is None else "ruling.corrected" if before else "ruling.made",
        {"before": before, "after": described(ruling) if ruling else None},
        stage_id=entry.stage_id,
        study_id=entry.study_id,
        operation=operation,
    )


def _open_conflicts(stage: Stage) -> QuerySet[PoolEntry]:
    in_conflict = Q(status=Status.CONFLICT, in_pool__in=[True])
    if stage.fence_id:
        studies = Source(stage.project_id).studies_with(stage.pk, Status.CONFLICT)
        in_conflict = Q(study__in=RawSQL(studies, []))
    return stage.entries.filter(in_conflict).order_by("study_id")


def _not_a_conflict(number: int) -> Refusal:
    detail = f"Study {number} is not in conflict. Its reviewers may have settled it meanwhile."
    return Refusal(Code.NOT_A_CONFLICT, detail)
