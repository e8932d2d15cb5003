"""Agreement on each question of a stage, for those who may reword it or settle its differences."""

from django.db.models import Exists, OuterRef, Q

from gleanery.core.allocation.terms import Kind
from gleanery.core.reconciliation.agreement import QuestionAgreement, agreement_by_question
from gleanery.models.forms.annotations import AnnotationStatus
from gleanery.models.projects import Member
from gleanery.services.allocation.enforcing import terms_of
from gleanery.services.annotations.lookup import annotation_stage_of
from gleanery.services.pilots.rounds import pilot_of
from gleanery.services.questions.lookup import form_of
from gleanery.services.reconciliation.blind import pilot_sheets, stage_sheets
from gleanery.services.reconciliation.cases import stage_to_reconcile
from gleanery.services.reconciliation.finals import resolutions
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.owed import lists


def question_agreement(
    actor: Member, stage_id: int, *, pilot_round: int | None = None
) -> list[QuestionAgreement]:
    """A study counts once it has all its completed annotations, unless it is held for the reader.

    The whole stage's is for admins and reconcilers, and a pilot's for every member.
    """
    is_open = actor.is_admin or pilot_round is not None
    stage = (annotation_stage_of if is_open else stage_to_reconcile)(actor, stage_id)
    pilot = None if pilot_round is None else pilot_of(actor, stage_id, pilot_round)
    enough = Q(completed__gte=max(stage.annotations_wanted, 2))
    which = Q(pilot_round=pilot.round) if pilot else enough
    own = actor.annotations.filter(status=AnnotationStatus.COMPLETED, is_reconciliation=False)
    if not (actor.is_admin and terms_of(actor, stage).kind is Kind.NONE):
        may_come = Q(piloting=True) | Q(wanted__gt=0) | Q(lists("taken_by", actor.pk))
        unseen = may_come if pilot_round else Q(piloting=True)
        unseen |= Q(lists("named_for", actor.pk))
        which &= ~unseen | Q(Exists(own.filter(entry=OuterRef("pk"))))
    form = form_of(stage)
    with snapshot() as database:
        entries = resolutions(stage, using=database).filter(which, in_pool=True)
        if pilot:
            return agreement_by_question(form, pilot_sheets(pilot, form, entries, database))
        return agreement_by_question(form, stage_sheets(stage, form, entries, database))
