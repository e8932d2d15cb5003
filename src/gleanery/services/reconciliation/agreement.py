"""Agreement on each question of a stage, for those who may reword it or settle its differences."""

from django.db.models import Exists, OuterRef, Q

from gleanery.core import limits
from gleanery.core.allocation import terms
from gleanery.core.reconciliation.agreement import QuestionAgreement, agreement_by_question
from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.pilots import Pilot
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.services.allocation.enforcing import terms_of
from gleanery.services.annotations.lookup import annotation_stage_of
from gleanery.services.calculations.asking import Kind
from gleanery.services.pilots.rounds import entries_in, pilot_of
from gleanery.services.questions.lookup import form_of
from gleanery.services.reconciliation.blind import pilot_sheets, stage_sheets
from gleanery.services.reconciliation.cases import stage_to_reconcile
from gleanery.services.reconciliation.finals import resolutions
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.owed import lists
from gleanery.services.studies.lookup import is_present

_ROWS_OF_AN_ANNOTATION, _ROWS_OF_A_PILOTS, _ROWS_OF_AN_ANSWER = 30, 200, 5


def question_agreement(
    actor: Member, stage_id: int, pilot_round: int | None = None
) -> list[QuestionAgreement]:
    """A study counts once it has all its completed annotations, unless held for the reader."""
    stage, pilot = _stage_and_pilot(actor, stage_id, pilot_round)
    which = Q(is_present("study"), in_pool=True)
    own = actor.annotations.filter(status=AnnotationStatus.COMPLETED, is_reconciliation=False)
    if not (actor.is_admin and terms_of(actor, stage).kind is terms.Kind.NONE):
        may_come = Q(piloting=True) | Q(wanted__gt=0) | Q(lists("taken_by", actor.pk))
        unseen = may_come if pilot_round else Q(piloting=True)
        unseen |= Q(lists("named_for", actor.pk))
        which &= ~unseen | Q(Exists(own.filter(entry=OuterRef("pk"))))
    form = form_of(stage)
    with snapshot() as database:
        if pilot:
            piloted = entries_in(pilot).using(database).filter(which)
            return agreement_by_question(form, pilot_sheets(pilot, form, piloted, database))
        enough = Q(completed__gte=max(stage.annotations_wanted, 2))
        entries = resolutions(stage, using=database).filter(which, enough)
        return agreement_by_question(form, stage_sheets(stage, form, entries, database))


def _size(actor: Member, stage_id: int, pilot_round: int | None) -> int:
    stage, pilot = _stage_and_pilot(actor, stage_id, pilot_round)
    annotations = Annotation.objects.filter(
        Q(entry__in=entries_in(pilot)) if pilot else Q(stage=stage)
    )
    each = _ROWS_OF_A_PILOTS if pilot else _ROWS_OF_AN_ANNOTATION
    enough = limits.CALCULATION_ROWS_IN_A_REQUEST // each + 1
    counts = annotations.values_list("answer_count", flat=True)[:enough]
    return sum(each + answers * _ROWS_OF_AN_ANSWER for answers in counts)


QUESTION_AGREEMENT = Kind(question_agreement, _size)


def _stage_and_pilot(
    actor: Member, stage_id: int, pilot_round: int | None
) -> tuple[Stage, Pilot | None]:
    """The whole stage's is for admins and reconcilers, and a pilot's for every member."""
    is_open = actor.is_admin or pilot_round is not None
    stage = (annotation_stage_of if is_open else stage_to_reconcile)(actor, stage_id)
    return stage, None if pilot_round is None else pilot_of(actor, stage_id, pilot_round)
