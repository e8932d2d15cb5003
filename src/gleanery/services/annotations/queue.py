"""Which study a member annotates next. A reservation lapses unless they save an answer."""

from django.db.models import QuerySet
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.tree import QuestionTree
from gleanery.core.roles import Right
from gleanery.core.text import counted
from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.projects import Member
from gleanery.models.queues import Reservation, Skip
from gleanery.models.stages import Stage
from gleanery.models.studies import Study
from gleanery.services.access import changing
from gleanery.services.allocation.enforcing import require_allocated
from gleanery.services.annotations.lookup import annotation_stage_of, annotations_in
from gleanery.services.annotations.sights import sight_obstacle
from gleanery.services.questions.lookup import form_of
from gleanery.services.stages.pools import entry_for
from gleanery.services.stages.queue import RESERVATION, let_go, reserve
from gleanery.services.studies.lookup import with_citations


def next_study(actor: Member, stage_id: int) -> Study | None:
    """Reserves it. Those that the member has put off come once no other is left."""
    with changing(actor, Right.REVIEW):
        stage = annotation_stage_of(actor, stage_id)
        require_questions(stage)
        require_room(actor, stage)
        study_ids = _unseen(actor, stage, skipped=False) or _unseen(actor, stage, skipped=True)
    return next(iter(with_citations(study_ids)), None)


def _unseen(actor: Member, stage: Stage, *, skipped: bool) -> list[int]:
    """Puts off those on which the member has seen others' answers, until one comes round again."""
    passed = set()
    while study_ids := reserve(actor, stage, 1, skipped=skipped):
        entry = stage.entries.get(study=study_ids[0])
        if not sight_obstacle(actor, entry):
            break
        let_go(actor, entry)
        if entry.pk in passed:
            return []
        passed.add(entry.pk)
        Skip.objects.update_or_create({"skipped_at": timezone.now()}, entry=entry, member=actor)
    return study_ids


def put_off(actor: Member, stage_id: int, number: int) -> None:
    """Gives back a study that the member has not begun, say because its full text is missing."""
    with changing(actor, Right.REVIEW):
        stage = annotation_stage_of(actor, stage_id)
        entry = entry_for(stage, number)
        if actor.pk not in entry.takers:
            require_allocated(actor, stage, entry)
            Skip.objects.update_or_create({"skipped_at": timezone.now()}, entry=entry, member=actor)
        let_go(actor, entry)


def keep_reserved(actor: Member, stage_id: int, number: int) -> None:
    """For someone who is still reading the paper. A reservation that has lapsed stays lapsed."""
    with changing(actor, Right.REVIEW):
        entry, now = entry_for(annotation_stage_of(actor, stage_id), number), timezone.now()
        held = Reservation.objects.filter(entry=entry, member=actor, expires_at__gt=now)
        held.update(expires_at=now + RESERVATION)


def drafts_of(member: Member, stage: Stage) -> QuerySet[Annotation]:
    """Those that count towards the cap."""
    drafts = annotations_in(stage).filter(member=member, status=AnnotationStatus.DRAFT)
    return drafts.filter(entry__in_pool=True)


def cap_obstacle(member: Member, stage: Stage) -> str:
    """Why the member cannot begin another study, if they cannot."""
    cap = stage.max_in_progress
    if cap is None or drafts_of(member, stage).count() < cap:
        return ""
    return (
        f"This stage allows {counted(cap, 'draft')} at a time. "
        "Complete one of yours, or give it up, before you begin another study."
    )


def require_room(member: Member, stage: Stage) -> None:
    if obstacle := cap_obstacle(member, stage):
        raise Refusal(Code.TOO_MANY_DRAFTS, obstacle)


def require_questions(stage: Stage) -> QuestionTree:
    form = form_of(stage)
    if not form:
        detail = f"“{stage.name}” asks no questions yet. An admin chooses them under Questions."
        raise Refusal(Code.INVALID_INPUT, detail)
    return form
