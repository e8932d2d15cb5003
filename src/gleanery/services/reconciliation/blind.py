"""For each study, what its annotators said before they could see what another had said."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from uuid import UUID

from django.db.models import Min, Q, QuerySet
from django.db.models.functions import Coalesce

from gleanery.core.batching import batched
from gleanery.core.forms.sheet import Sheet
from gleanery.core.forms.tree import QuestionTree
from gleanery.models.events import Event
from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.pilots import Pilot
from gleanery.models.stages import PoolEntry, Stage
from gleanery.models.studies import Study
from gleanery.services.annotations.earlier import earlier_sheet
from gleanery.services.annotations.lookup import annotations_in
from gleanery.services.annotations.sheets import ReadAhead
from gleanery.services.annotations.sights import Sight, history_of
from gleanery.services.reconciliation.finals import Resolved

_COMPLETED = "annotation.completed"


def stage_sheets(
    stage: Stage, form: QuestionTree, entries: QuerySet[Resolved], database: str
) -> Iterator[list[Sheet]]:
    """As they now stand, unless an annotator has saved since they were shown others' answers."""
    done = annotations_in(stage).using(database).filter(status=AnnotationStatus.COMPLETED)
    done = done.filter(entry__in=entries.values("pk")).order_by("entry", "member")
    rows = list(done.values_list("entry__study", "pk", "member", "saved_at", "answer_count"))
    sights = _first_sights(stage, {row[0] for row in rows}, database)
    ahead = ReadAhead(((pk, size) for _, pk, *_, size in rows), database)
    for study_id, group in groupby(rows, key=lambda row: row[0]):
        saved = {pk: (at, sights.get((study_id, member), at)) for _, pk, member, at, _ in group}
        swayed = {pk: seen for pk, (at, seen) in saved.items() if seen < at}
        history = _history(stage, study_id, database) if swayed else []
        # All go back to one moment, since a question may have been asked anew after it.
        moment = min((t for pk, t in swayed.items() if _completion(history, pk, t)), default=None)
        sheets = []
        for pk in saved:
            seen = swayed.get(pk)
            until = min(moment, seen) if moment and seen else moment
            then = _completion(history, pk, until) or _completion(history, pk, seen)
            if then:
                sheets.append(_sheet_at(form, then, history, database))
            elif pk not in swayed:
                sheets.append(Sheet(form, pk, ahead.answers_of(pk)))
        yield sheets


def pilot_sheets(
    pilot: Pilot, form: QuestionTree, entries: QuerySet[PoolEntry], database: str
) -> Iterator[list[Sheet]]:
    """Each as first completed in the round, or as corrected while nobody else had completed one."""
    annotations = Annotation.objects.using(database).filter(
        entry__in=entries, is_reconciliation=False
    )
    rows = list(annotations.order_by("entry", "member").values_list("entry__study", "pk"))
    for study_id, group in groupby(rows, key=lambda row: row[0]):
        history, shown = _history(pilot.stage, study_id, database), set()
        blind: dict[UUID, Event] = {}
        for event in history:
            if pilot.ended_at and event.at > pilot.ended_at:
                break
            if event.kind in list(Sight):
                shown.add(event.actor_id)
            is_blind = event.kind == _COMPLETED and event.actor_id not in shown
            if is_blind and (_annotation(event) not in blind or len(blind) == 1):
                blind[_annotation(event)] = event
        yield [_sheet_at(form, blind[pk], history, database) for _, pk in group if pk in blind]


def _first_sights(
    stage: Stage, study_ids: Iterable[int], database: str
) -> dict[tuple[int, int], datetime]:
    """By study and member. A filter on the stage would use the wrong index."""
    found = {}
    for batch in batched(study_ids):
        groups = Study.objects.filter(Q(pk__in=batch) | Q(merged_into__in=batch)).values("pk")
        events = Event.objects.using(database).filter(study__in=groups, kind__in=list(Sight))
        by_reader = events.values_list("stage", Coalesce("study__merged_into", "study"), "actor")
        for stage_id, study_id, member_id, at in by_reader.annotate(first=Min("at")):
            if stage_id == stage.pk:
                found[study_id, member_id] = at
    return found


def _history(stage: Stage, study_id: int, database: str) -> list[Event]:
    kinds = (_COMPLETED, "answers.saved", *Sight)
    events = history_of(study_id).using(database).filter(kind__in=kinds)
    return sorted((each for each in events if each.stage_id == stage.pk), key=lambda e: e.pk)


def _annotation(event: Event) -> UUID:
    return UUID(event.data["annotation"])


def _completion(history: Sequence[Event], pk: UUID, until: datetime | None) -> Event | None:
    """The annotation's last, up to then."""
    done = (e for e in reversed(history) if e.kind == _COMPLETED and until and e.at <= until)
    return next((each for each in done if _annotation(each) == pk), None)


def _sheet_at(form: QuestionTree, then: Event, history: Sequence[Event], database: str) -> Sheet:
    later = {each.operation_id for each in history if each.pk > then.pk and each.operation_id}
    return earlier_sheet(form, _annotation(then), then.at, later, database)
