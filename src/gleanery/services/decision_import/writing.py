"""The job that writes an import's decisions, behind its fence."""

from collections.abc import Callable, Sequence
from uuid import uuid4

from django.db.models import QuerySet
from django.utils import timezone

from gleanery.core.decision_import.planning import WRITTEN, Outcome, overturns
from gleanery.core.screening.rule import Verdict
from gleanery.models.decision_import import DecisionImport, DecisionRow
from gleanery.models.duplicates import Origin
from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.models.queues import Reservation, Skip
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import ExclusionReason, PoolEntry, Stage
from gleanery.models.statistics import Tally
from gleanery.models.studies import Study
from gleanery.services.batches import batch_for, counts_of
from gleanery.services.decision_import.standings import Place, places_of
from gleanery.services.jobs.leases import Lease
from gleanery.services.screening.judgements import described
from gleanery.services.stages.fences import finish_bulk_job
from gleanery.services.stages.pools import new_entry
from gleanery.services.statistics.tallies import invalidate

_STEP_ROWS = 200


def import_decisions(lease: Lease) -> None:
    """Each step marks the rows that it wrote, so another attempt writes only the rest."""
    batch = batch_for(lease, DecisionImport)
    in_steps(lease, batch, batch.rows.filter(operation_id=None), _write)
    counts = counts_of(batch)
    with lease.step(1):
        DecisionImport.objects.filter(pk=batch.pk).update(counts=counts)
    finish_bulk_job(lease)


def in_steps(
    lease: Lease,
    batch: DecisionImport,
    rows: QuerySet[DecisionRow],
    work: Callable[[DecisionImport, Member, list[DecisionRow]], None],
) -> None:
    """Hands `work` those of `rows` that write a decision, some at a time.

    Final verdicts come first, so that they meet the statuses that the preview held them against.
    """
    due = rows.filter(outcome__in=WRITTEN).values_list("pk", "reviewer")
    ids = [pk for pk, _ in sorted(due, key=lambda row: (bool(batch.members[row[1]]), row[0]))]
    for start in range(0, len(ids), _STEP_ROWS):
        with lease.step(start / len(ids)):
            # A rebuild may have made them fresh since the last step.
            invalidate(Tally.objects.filter(stage__fence=lease.job))
            DecisionImport.objects.filter(pk=batch.pk).update(wrote_at=timezone.now())
            part = DecisionRow.objects.filter(pk__in=ids[start : start + _STEP_ROWS])
            work(batch, lease.job.started_by, list(part.order_by("pk")))


def history_event(
    batch: DecisionImport, admin: Member, judgement: Decision | Ruling, verb: str, **data: object
) -> Event:
    """A decision's event is its author's, and so is blinded like their others."""
    is_ruling = isinstance(judgement, Ruling)
    by = {} if is_ruling else {"admin_id": admin.pk, "admin": admin.user.name}
    return Event(
        project_id=batch.project_id,
        actor_id=admin.pk if is_ruling else judgement.member_id,
        kind=f"{'ruling' if is_ruling else 'decision'}.{verb}",
        stage_id=batch.stage_id,
        data={"import": batch.pk, **by, **data},
    )


def _write(batch: DecisionImport, admin: Member, rows: list[DecisionRow]) -> None:
    stage = Stage.objects.get(pk=batch.stage_id)
    places = places_of(stage, {row.study_id for row in rows if row.study_id})
    homes = _homes(batch, rows)
    due = [
        (row, row.study_id, places[row.study_id])
        for row in rows
        if row.study_id and row.pk in homes and _is_as_previewed(batch, row, places[row.study_id])
    ]
    missing = {study_id for _, study_id, place in due if place.entry_id is None}
    entries = PoolEntry.objects.bulk_create(new_entry(stage, pk) for pk in missing)
    added = {entry.study_id: entry.pk for entry in entries}
    reasons = {each.label.casefold(): each for each in stage.reasons.order_by("-retired")}
    made, events, strays = [], [], []
    for row, study_id, place in due:
        member_id = batch.members[row.reviewer]
        present = place.judgements.get(member_id)
        before = described(present) if present else None
        judgement = present or (Decision if member_id else Ruling)(stage=stage)
        judgement.entry_id = place.entry_id or added[study_id]
        judgement.member_id = member_id or admin.pk
        judgement.verdict, judgement.note = row.verdict, row.note
        judgement.reason = _reason(stage, reasons, row.reason)
        judgement.decided_at, judgement.imported = timezone.now(), True
        judgement.operation_id = row.operation_id = uuid4()
        if present:
            judgement.save()
        else:
            made.append(judgement)
            if homes[row.pk] != study_id:
                strays.append((homes[row.pk], "decision" if member_id else "ruling", judgement))
        change = {"before": before, "after": described(judgement), "stated_time": row.stated_time}
        events.append(history_event(batch, admin, judgement, "imported", **change))
        events[-1].study_id = study_id
    Decision.objects.bulk_create(each for each in made if isinstance(each, Decision))
    Ruling.objects.bulk_create(each for each in made if isinstance(each, Ruling))
    Origin.objects.bulk_create(
        Origin(study_id=home, piece=f"{kind} {each.pk}") for home, kind, each in strays
    )
    Event.objects.bulk_create(events)
    _release([each for each in made if isinstance(each, Decision)])
    for row in rows:
        row.outcome = row.outcome if row.operation_id else Outcome.OVERTAKEN
    DecisionRow.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["pk"], update_fields=["outcome", "operation_id"]
    )


def _homes(batch: DecisionImport, rows: list[DecisionRow]) -> dict[int, int]:
    """By row, the study whose citation it names. A row is left out if that has been parted."""
    numbers = {row.number for row in rows if row.number}
    studies = Study.objects.filter(project_id=batch.project_id, number__in=numbers)
    found = {
        (number, into or pk): pk
        for number, into, pk in studies.values_list("number", "merged_into", "pk")
    }
    homes = {
        row.pk: found.get((row.number, row.study_id or 0)) if row.number else row.study_id
        for row in rows
    }
    return {pk: home for pk, home in homes.items() if home}


def _is_as_previewed(batch: DecisionImport, row: DecisionRow, place: Place) -> bool:
    member_id = batch.members[row.reviewer]
    present = place.judgements.get(member_id)
    seen = row.before["operation_id"] if row.before else None
    if not place.in_pool or seen != (str(present.operation_id) if present else None):
        return False
    if member_id is None and place.earmark.piloting:
        return False
    if member_id is None and row.outcome == Outcome.NEW:
        return not overturns(place.standing(batch.stage.rule).status, Verdict(row.verdict))
    return True


def _reason(stage: Stage, known: dict[str, ExclusionReason], label: str) -> ExclusionReason | None:
    """One that was renamed while the job ran keeps the label that the preview showed."""
    if label and label.casefold() not in known:
        known[label.casefold()] = stage.reasons.create(label=label, position=0, retired=True)
    return known.get(label.casefold())


def _release(decisions: Sequence[Decision]) -> None:
    """As deciding does: the study is no longer held for the member, nor put off by them."""
    decided = {(each.entry_id, each.member_id) for each in decisions}
    for model in (Reservation, Skip):
        held = model.objects.filter(entry__in={entry_id for entry_id, _ in decided})
        done = [row[0] for row in held.values_list("pk", "entry", "member") if row[1:] in decided]
        model.objects.filter(pk__in=done).delete()
