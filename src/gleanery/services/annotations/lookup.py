"""Finding annotations. A reviewer finds only their own; an admin finds anyone's."""

from heapq import merge
from uuid import UUID, uuid5

from django.db.models import QuerySet

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage, StageKind
from gleanery.services.access import require
from gleanery.services.paging import Page, Paging, count_up_to
from gleanery.services.stages.lookup import stage_of
from gleanery.services.stages.pools import entry_for, new_entry, not_in_pool
from gleanery.services.studies.lookup import is_present, studies_in, study_of


def annotation_stage_of(actor: Member, stage_id: int) -> Stage:
    return stage_of(actor, stage_id, StageKind.ANNOTATION)


def annotations_in(stage: Stage) -> QuerySet[Annotation]:
    """Everyone's, for counting. Those on a removed or a merged study are not among them."""
    return stage.annotations.filter(is_present("entry__study"), is_reconciliation=False)


def visible_to(actor: Member) -> QuerySet[Annotation]:
    return _readable(actor).filter(entry__study__merged_into=None)


def _readable(actor: Member) -> QuerySet[Annotation]:
    """With those that a merge has superseded."""
    annotations = Annotation.objects.filter(
        stage__project_id=actor.project_id,
        is_reconciliation=False,
        entry__study__search__published=True,
    )
    return annotations if actor.is_admin else annotations.filter(member=actor)


def annotation_of(actor: Member, annotation_id: UUID) -> Annotation:
    """With its stage, member and study."""
    found = _readable(actor).filter(pk=annotation_id)
    for annotation in found.select_related("stage", "member__user", "entry__study__citation"):
        return annotation
    raise Refusal(Code.NOT_FOUND, "There is no such annotation, or it is someone else's.")


def annotation_to_read(actor: Member, stage_id: int, number: int) -> Annotation:
    """The member's own, with its stage and study; a blank one, unsaved, if they have not begun."""
    stage, study = annotation_stage_of(actor, stage_id), study_of(actor, number)
    entry = stage.entries.filter(study=study).first()
    if entry is None:
        if stage.fed_by_id is not None:
            raise not_in_pool(stage, number)
        entry = new_entry(stage, study.pk)
    entry.study = study
    return _own(actor, stage, entry)


def annotation_to_change(actor: Member, stage_id: int, number: int) -> Annotation:
    """The same, under the project's write lock."""
    stage = annotation_stage_of(actor, stage_id)
    return _own(actor, stage, entry_for(stage, number))


def list_annotations(
    actor: Member,
    stage_id: int,
    paging: Paging,
    *,
    status: AnnotationStatus | None = None,
    member_id: int | None = None,
    number: int | None = None,
) -> Page[Annotation]:
    """The last saved first, with their members and studies."""
    if member_id not in (None, actor.pk):
        require(actor, Right.MANAGE)
    stage, annotations = annotation_stage_of(actor, stage_id), visible_to(actor)
    if member_id is not None:
        annotations = annotations.filter(member=member_id)
    if number is None:
        annotations = annotations.filter(stage=stage)
    else:
        numbered = studies_in(actor.project_id).filter(number=number)
        # Given a subquery, SQLite would go through the project's annotations by status.
        entry = stage.entries.filter(study__in=numbered).values_list("pk", flat=True).first()
        annotations = annotations.filter(entry=entry or 0)
    # Each status is one stretch of an index. Ids first, or every abstract would be read.
    keys = annotations.order_by("-saved_at", "pk").values_list("saved_at", "pk")
    runs = [keys.filter(status=each) for each in AnnotationStatus if status in (None, each)]
    counts = [count_up_to(run, paging.window.stop + limits.STUDIES_COUNTED) for run in runs]
    firsts = (run[: paging.window.stop] for run in runs)
    merged = list(merge(*firsts, key=lambda key: (key[0], -key[1].int), reverse=True))
    ids = [pk for _, pk in merged[paging.window]]
    whole = Annotation.objects.select_related("stage", "member__user", "entry__study__citation")
    found = whole.in_bulk(ids)
    total = None if None in counts else sum(filter(None, counts))
    return Page([found[pk] for pk in ids if pk in found], total, paging.page, paging.page_size)


def _own(actor: Member, stage: Stage, entry: PoolEntry) -> Annotation:
    # The ids of its answers follow from this one, so a form can show them before any is stored.
    annotation_id = uuid5(actor.project_id, f"annotation {stage.pk} {entry.study_id} {actor.pk}")
    # One that a merge has brought here has the id that its first study gave it.
    own = Annotation.objects.filter(entry=entry.pk or 0, member=actor, is_reconciliation=False)
    annotation = own.first() or Annotation(id=annotation_id)
    annotation.stage, annotation.entry, annotation.member = stage, entry, actor
    return annotation
