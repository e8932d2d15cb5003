"""The jobs that delete the rows of what is hidden already: a search, or a whole project."""

from django.core.files.storage import default_storage
from django.db.models import Max, OuterRef, TextField, Value
from django.db.models.functions import Cast, Concat, Left
from django.utils import timezone

from gleanery.models.accounts import User
from gleanery.models.events import Event
from gleanery.models.import_notices import ImportNotice
from gleanery.models.jobs import UNFINISHED, Job, JobKind, JobState
from gleanery.models.projects import Member, Project
from gleanery.models.studies import Citation, Search, Study
from gleanery.services.annotations.purge import purge_annotations
from gleanery.services.batches import purge_batches
from gleanery.services.duplicates.leaving import leave_groups
from gleanery.services.full_texts.storing import purge_pdfs, purge_project_pdfs
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease
from gleanery.services.questions.purge import purge_questions
from gleanery.services.ranking.caches import forget_features
from gleanery.services.studies.composing import discard_composed
from gleanery.services.studies.text_index import forget_after

_BATCH = 200
_TITLE_KEPT = 200


def purge_search(lease: Lease) -> None:
    """A failed import keeps its row and its file, to be read again, until someone removes it."""
    search = Search.objects.filter(pk=lease.job.arguments["search"], published=False)
    for search_id, file in search.values_list("pk", "file"):
        leave_groups(lease, search_id)
        delete_citations(lease, search_id)
        # A search that was read again has left its file to the one that replaced it.
        if not Search.objects.filter(file=file, removed=False).exists():
            default_storage.delete(file)
    with lease.last_step():
        # Its records may have been all that joined two others, or kept them apart.
        if search.filter(record_count__gt=0).exists():
            start_job(lease.job.started_by, JobKind.MATCH_DUPLICATES)
        search.filter(removed=True).delete()


def purge_project(lease: Lease) -> None:
    project_id = lease.job.project_id
    with lease.step(0):
        others = Job.objects.filter(project_id=project_id, state__in=UNFINISHED)
        others.exclude(pk=lease.job.pk).update(
            state=JobState.CANCELLED, lease_until=None, finished_at=timezone.now()
        )
    events = Event.objects.filter(project_id=project_id).values_list("pk", flat=True)
    while batch := list(events[:_BATCH]):
        with lease.step(0):
            Event.objects.filter(pk__in=batch).delete()
    for search_id, file in Search.objects.filter(project_id=project_id).values_list("pk", "file"):
        delete_citations(lease, search_id)
        default_storage.delete(file)
    purge_project_pdfs(project_id)
    forget_features(project_id)
    purge_batches(lease, project_id)
    with lease.last_step():
        purge_questions(project_id)
        members = Member.objects.filter(project_id=project_id, is_outside=True)
        outside = list(members.values_list("user", flat=True))
        Project.objects.filter(pk=project_id).delete()
        User.objects.filter(pk__in=outside).delete()


def delete_citations(lease: Lease, search_id: int, *, share: float = 1) -> None:
    """With their studies, last first. `share` is the part of the job's progress that this is."""
    notices = ImportNotice.objects.filter(search_id=search_id).values_list("pk", flat=True)
    while batch := list(notices[:_BATCH]):
        with lease.step(0):
            ImportNotice.objects.filter(pk__in=batch).delete()
    citations = Citation.objects.filter(search_id=search_id)
    total = citations.aggregate(last=Max("position"))["last"] or 0
    for kept in reversed(range(0, total, _BATCH)):
        with lease.step(share * (1 - kept / total)):
            forget_after(search_id, kept)
            going = citations.filter(position__gt=kept)
            studies = Study.objects.filter(imported__in=going)
            study_ids = list(studies.values_list("pk", flat=True))
            _keep_events(study_ids)
            purge_annotations(study_ids)
            purge_pdfs(study_ids)
            discard_composed(studies)
            studies.delete()
            going.only("pk").delete()


def _keep_events(study_ids: list[int]) -> None:
    """The audit trail goes on saying who did what, and to which study."""
    number, title = Cast("number", TextField()), Left("citation__title", _TITLE_KEPT)
    words = Concat(number, Value(": "), title, output_field=TextField())
    named = Study.objects.filter(pk=OuterRef("study")).values(words=words)
    Event.objects.filter(study__in=study_ids).update(removed_study=named, study=None)
