"""Files that a killed process stored and never recorded."""

import os
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from gleanery.models.jobs import JobKind
from gleanery.services.full_texts.storing import folder_of
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.operating.doctor.examining import examine
from gleanery.services.operating.stored_files import stored_names
from gleanery.services.operating.stray_files import StrayFile, delete_strays, stray_files
from tests import pdfs
from tests.reviews import add_studies


def left(name):
    return default_storage.save(name, ContentFile(b"lost"))


def age_all():
    for name in stored_names():
        os.utime(Path(default_storage.path(name)), (0, 0))


def test_only_old_files_that_no_row_or_job_can_need_are_strays(own_storage, cast):
    add_studies(cast.admin, 1)
    pdfs.attach(cast.admin, 1, pdfs.scan(1))
    strays = [left(f"{each}/lost") for each in ("batches", folder_of(cast.project.pk), "searches")]
    unpacking = start_job(cast.admin, JobKind.UNPACK_PARCEL)
    left(f"{folder_of(cast.project.pk, unpacking.pk)}/pdf-1")
    left("features/cached.npz")
    left("somebody/elses")
    age_all()
    left("searches/arriving")
    kept = set(stored_names()) - set(strays)

    assert stray_files() == [StrayFile(name, 4) for name in strays]
    delete_strays(stray_files())
    assert (set(stored_names()), len(kept)) == (kept, 6)
    assert [fault for _, faults in examine() for fault in faults] == []
