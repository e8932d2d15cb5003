"""The job that reads a zip: a report that nobody sees yet, then one step that attaches the PDFs.

An interrupted attempt's lines of the report stand, and the next goes on after them.
"""

import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Refusal
from gleanery.core.full_texts.catalogue import Catalogue
from gleanery.core.full_texts.matching import Match, match
from gleanery.core.full_texts.reading import PdfReader
from gleanery.core.full_texts.zips import Packed, PdfArchive, open_zip
from gleanery.models.full_texts import TO_REVIEW, Outcome, Pdf, PdfZip, ZipItem
from gleanery.models.studies import Study
from gleanery.services.bulk import insert_rows
from gleanery.services.events import record
from gleanery.services.files import file_name_of, local_file
from gleanery.services.full_texts.citations import citations_of
from gleanery.services.full_texts.lookup import pdfs_in
from gleanery.services.full_texts.not_retrieved import clear_not_retrieved
from gleanery.services.full_texts.storing import folder_of, store
from gleanery.services.jobs.leases import Lease, LeaseLost
from gleanery.services.snapshots import snapshot

_STEP_SECONDS = 1
_HAS_IT = "The study has this file already."


def import_pdfs(lease: Lease) -> None:
    upload = lease.job.pdf_zip
    with (
        local_file(upload.file) as path,
        open_zip(path) as archive,
        TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder,
        closing(PdfReader()) as reader,
    ):
        sorter = _Sorter(upload, archive, reader, Path(folder, "pdf"))
        done, total = upload.items.count(), len(archive.files)
        while done < total:
            items: list[ZipItem] = []
            until = time.monotonic() + _STEP_SECONDS
            while done < total and (not items or time.monotonic() < until):
                items.append(sorter.sort(done))
                done += 1
            _save(lease, items, done / total)
    with lease.last_step():
        _publish(upload)


class _Sorter:
    """Works out what becomes of each file, and stores those that are to be kept."""

    def __init__(
        self, upload: PdfZip, archive: PdfArchive, reader: PdfReader, scratch: Path
    ) -> None:
        self._upload, self._archive, self._reader, self._scratch = upload, archive, reader, scratch
        self._names = Counter(each.name.casefold() for each in archive.files)
        with snapshot() as database:
            studies = Study.objects.using(database).filter(project_id=upload.project_id)
            present = studies.exclude(search__published=False, merged_into=None)
            self._catalogue = Catalogue(citations_of(present))
        self._homes: dict[str, set[int]] = defaultdict(set)
        self._held = Counter[int]()
        shown_on = Coalesce("study__merged_into", "study")
        attached = upload.items.filter(outcome=Outcome.ATTACHED)
        for rows in (pdfs_in(upload.job.started_by), attached):
            for sha256, study_id in rows.values_list("sha256", shown_on):
                self._homes[sha256].add(study_id)
                self._held[study_id] += 1
        readable = Q(zip=upload) | Q(zip__job__state="succeeded")
        waiting = ZipItem.objects.filter(readable, zip__project_id=upload.project_id)
        self._waiting = dict(waiting.filter(outcome__in=TO_REVIEW).values_list("sha256", "path"))

    def sort(self, position: int) -> ZipItem:
        packed = self._archive.files[position]
        item = ZipItem(zip=self._upload, position=position, path=packed.path)
        try:
            self._read(item, packed)
        except Refusal as refusal:
            item.outcome, item.detail = Outcome.UNREADABLE, refusal.detail
        if item.outcome in (Outcome.ATTACHED, *TO_REVIEW):
            folder = folder_of(self._upload.project_id, self._upload.job_id)
            with self._scratch.open("rb") as content:
                item.file = store(folder, File(content))
        return item

    def _read(self, item: ZipItem, packed: Packed) -> None:
        sha256 = self._archive.unpack(packed, self._scratch)
        if sha256 is None:
            is_zip = packed.name.lower().endswith(".zip")
            item.outcome = Outcome.NOT_A_PDF
            item.detail = "A zip within the zip. Upload it by itself." if is_zip else ""
            return
        paper = self._reader.read(self._scratch)
        item.size, item.sha256 = packed.info.file_size, sha256
        item.pages, item.is_scan = paper.page_count, paper.is_scan
        has_namesake = self._names[packed.name.casefold()] > 1
        self._place(item, match(self._catalogue, packed.path, paper, has_namesake=has_namesake))

    def _place(self, item: ZipItem, found: Match) -> None:
        homes, item.candidates = self._homes[item.sha256], found.candidates
        study_id, why = found.candidates[0] if found.is_certain else (0, "")
        if study_id in homes or (homes and not study_id):
            item.outcome, item.study_id = Outcome.REPEATED, study_id or min(homes)
            item.detail = _HAS_IT
        elif homes:
            item.outcome, item.detail = Outcome.DOUBTFUL, "Another study has this very file."
        elif self._held[study_id] >= limits.PDFS_OF_A_STUDY:
            item.outcome, item.detail = Outcome.DOUBTFUL, "The study has as many PDFs as it may."
        elif study_id:
            item.outcome, item.study_id, item.detail = Outcome.ATTACHED, study_id, why
            homes.add(study_id)
            self._held[study_id] += 1
        elif same := self._waiting.get(item.sha256):
            item.outcome, item.detail = Outcome.REPEATED, f"It is the same file as {same}."
        else:
            item.outcome = Outcome.DOUBTFUL if found.candidates else Outcome.UNMATCHED
            item.detail = "It is a scan, with no text to match." if item.is_scan else ""
            self._waiting[item.sha256] = item.path


def _save(lease: Lease, items: list[ZipItem], fraction: float) -> None:
    try:
        with lease.step(fraction):
            named = Study.objects.filter(pk__in=[each.study_id for each in items if each.study_id])
            present = set(named.values_list("pk", flat=True))
            for item in items:
                item.study_id = item.study_id if item.study_id in present else None
            ZipItem.objects.bulk_create(items)
    except LeaseLost:
        for item in items:
            if item.file:
                default_storage.delete(item.file)
        raise


def _publish(upload: PdfZip) -> None:
    """Studies may have been removed, or given the same file, while the zip was being read."""
    actor, attached = upload.job.started_by, upload.items.filter(outcome=Outcome.ATTACHED)
    is_gone = Q(study=None) | Q(study__search__published=False, study__merged_into=None)
    attached.filter(is_gone).update(
        outcome=Outcome.UNMATCHED, study=None, detail="Its study has been removed."
    )
    same = Pdf.objects.filter(study=OuterRef("study"), sha256=OuterRef("sha256"))
    attached.filter(Exists(same)).update(outcome=Outcome.REPEATED, detail=_HAS_IT, file="")

    copied = ("study_id", "file", "size", "sha256", "pages", "is_scan")
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    # The shortest name comes first, since a supplement's is mostly the paper's with more to it.
    rows = sorted(attached.values_list("path", *copied), key=lambda row: len(row[0]))
    insert_rows(
        Pdf,
        (*copied, "file_name", "attached_by_id", "attached_at"),
        [(*row, file_name_of(path), actor.pk, now) for path, *row in rows],
    )
    attached.update(file="")
    clear_not_retrieved(actor, attached.values_list("study", flat=True))
    record(actor, "pdf_zip.imported", {"zip": upload.pk, "attached": len(rows)})
