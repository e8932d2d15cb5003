"""The job that unpacks a parcel, and the one that clears away a failed attempt."""

from contextlib import closing
from functools import cache

from django.db.models import QuerySet

from gleanery.core.full_texts.reading import PdfReader
from gleanery.core.parcels.file import Manifest, damaged, open_parcel, too_new
from gleanery.core.statistics.counting import keys_of
from gleanery.models.accounts import User
from gleanery.models.exports import ControlChoice
from gleanery.models.jobs import Job, JobKind
from gleanery.models.parcels import Unpacking
from gleanery.models.projects import Member, Project
from gleanery.models.stages import Stage, StageKind
from gleanery.models.studies import Citation, Study
from gleanery.services.annotations.headway import annotated_batches, restate_headway
from gleanery.services.events import record
from gleanery.services.exports.pairs import bases_in
from gleanery.services.files import local_file
from gleanery.services.full_texts.storing import delete_on_commit, purge_project_pdfs
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease, LeaseLost
from gleanery.services.parcels.blocks import reserve_ids
from gleanery.services.parcels.checking import require_sound
from gleanery.services.parcels.loading import Loader
from gleanery.services.parcels.tables import tables
from gleanery.services.parcels.writing import HOLDS
from gleanery.services.stages.lookup import screening_stages
from gleanery.services.statistics.grounds import whole_sheet
from gleanery.services.statistics.source import Source
from gleanery.services.statistics.tallies import families_on, member_ids_in, publish
from gleanery.services.studies.lookup import published_searches
from gleanery.services.studies.text_index import forget, remember

_BATCH = 250


def require_known(manifest: Manifest) -> None:
    if manifest.tables.keys() - tables().keys():
        raise too_new(manifest.program)
    if manifest.tables.get("project") != 1 or not manifest.tables.get("member"):
        raise damaged("it does not hold one project")


def unpack_parcel(lease: Lease) -> None:
    unpacking = Unpacking.objects.get(job=lease.job)

    @cache
    def verified(hundredths: int) -> None:
        if not lease.renew(percent=hundredths // 10):
            raise LeaseLost

    with local_file(unpacking.file) as path, open_parcel(path) as parcel:
        manifest = parcel.manifest
        require_known(manifest)
        parcel.verify(lambda fraction: verified(int(100 * fraction)))
        _reserve(lease, unpacking, manifest)
        with closing(PdfReader()) as pdfs:
            Loader(lease, unpacking, parcel, pdfs).load()
    require_sound(lease.job.project_id)
    owner = Job.objects.get(pk=lease.job.pk).started_by
    _rebuild(lease, unpacking, owner)
    with lease.last_step():
        Project.objects.filter(pk=owner.project_id).update(deleted_at=None)
        origin = {"packed_at": manifest.packed_at, "program": manifest.program}
        data = {name: ascii(text[:40])[1:-1] for name, text in origin.items()}
        record(owner, "project.unpacked", {"file_name": unpacking.file_name, **data})
        for search in published_searches(owner.project_id):
            start_job(owner, JobKind.INDEX_TEXT, search=search.pk)
        delete_on_commit([unpacking.file])


def discard_parcel(lease: Lease) -> None:
    """Row by row from the last table, since the rows may be ones that no service could delete."""
    project_id = lease.job.project_id
    unpacking = Unpacking.objects.get(project_id=project_id)
    while indexed := unpacking.done.get("index"):
        with lease.step(0):
            ids = _composed(lease).filter(pk__lte=indexed).values_list("pk", flat=True)
            batch = list(ids.reverse()[:_BATCH])
            if batch:
                forget(Citation.objects.filter(pk__in=batch))
            unpacking.done["index"] = batch[-1] - 1 if batch else 0
            unpacking.save(update_fields=["done"])
    merged = Study.objects.filter(project_id=project_id, merged_into__isnull=False)
    while batch := list(merged.values_list("pk", flat=True)[:_BATCH]):
        with lease.step(0):
            Study.objects.filter(pk__in=batch).update(merged_into=None)
    for table in reversed(tables().values()):
        if table.name in ("project", "member", "job"):
            continue
        # A tree's rows go together.
        key = {"answer": "annotation", "question": "project", "stage": "project"}.get(table.name)
        rows = table.rows(project_id).order_by().values_list(key or "pk", flat=True).distinct()
        while batch := list(rows[: 5 if key else _BATCH]):
            with lease.step(0):
                table.model._default_manager.filter(**{f"{key or 'pk'}__in": batch}).delete()
    purge_project_pdfs(project_id)
    with lease.last_step():
        past = Member.objects.filter(project_id=project_id, is_outside=True)
        users = list(past.values_list("user", flat=True))
        Project.objects.filter(pk=project_id).delete()
        User.objects.filter(pk__in=users).delete()


def _reserve(lease: Lease, unpacking: Unpacking, manifest: Manifest) -> None:
    for name, count in manifest.tables.items():
        table = tables()[name]
        if table.is_numbered and name not in unpacking.bases:
            with lease.step(0.1):
                unpacking.bases[name] = base = reserve_ids(table.model, count + 1)
                unpacking.save(update_fields=["bases"])
                if name == "member":
                    # The owner joined last, so the others keep their numbers in a later parcel.
                    Member.objects.filter(project=lease.job.project_id).update(id=base + count + 1)
                    Job.objects.filter(pk=lease.job.pk).update(started_by=base + count + 1)


def _rebuild(lease: Lease, unpacking: Unpacking, owner: Member) -> None:
    """Nobody else can change the project yet, so what is counted outside a step stays true."""
    project_id = owner.project_id
    choices = ControlChoice.objects.filter(annotation__stage__project=project_id, basis=HOLDS)
    for annotation_id in set(choices.values_list("annotation", flat=True)):
        bases = bases_in(owner, annotation_id, "default")
        with lease.step(0.85):
            for series_id, basis in bases.items():
                choices.filter(pk=series_id).update(basis=basis)
    source = Source(project_id)
    keys = keys_of(families_on(project_id), member_ids_in(project_id))
    for stage in screening_stages(project_id):
        sheet = whole_sheet(source, stage.pk)
        with lease.step(0.9):
            publish(stage.pk, {key: sheet.get(key, {}) for key in keys})
    for stage in Stage.objects.filter(project=project_id, kind=StageKind.ANNOTATION):
        for entry_ids in annotated_batches(stage):
            with lease.step(0.9):
                restate_headway(entry_ids)
    # Each search's own citations are indexed afterwards, as after any import.
    ids = _composed(lease).values_list("pk", flat=True)
    while batch := list(ids.filter(pk__gt=unpacking.done.get("index", 0))[:_BATCH]):
        with lease.step(0.95):
            remember(Citation.objects.filter(pk__in=batch))
            unpacking.done["index"] = batch[-1]
            unpacking.save(update_fields=["done"])


def _composed(lease: Lease) -> QuerySet[Citation]:
    citations = Citation.objects.filter(search__project=lease.job.project_id, position=None)
    return citations.order_by("pk")
