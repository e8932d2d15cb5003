"""Attaching one PDF to a study, and removing it."""

from contextlib import closing
from dataclasses import dataclass

from django.core.files.uploadedfile import UploadedFile
from django.db.models.functions import Coalesce

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.full_texts.catalogue import Catalogue
from gleanery.core.full_texts.matching import match
from gleanery.core.full_texts.paper import Paper
from gleanery.core.full_texts.reading import PdfReader, too_large
from gleanery.core.roles import Right
from gleanery.models.full_texts import Pdf, StoredPdf
from gleanery.models.projects import Member
from gleanery.models.studies import Study
from gleanery.services.access import changing
from gleanery.services.events import record
from gleanery.services.files import file_name_of, local_file, sha256_of, stored_if_taken
from gleanery.services.full_texts.citations import citations_of
from gleanery.services.full_texts.lookup import pdf_of, pdfs_in, pdfs_on
from gleanery.services.full_texts.not_retrieved import clear_not_retrieved
from gleanery.services.full_texts.storing import delete_on_commit, folder_of
from gleanery.services.studies.lookup import study_of

ENVELOPE_BYTES = 64 * 1024
"""A form's other fields, and the boundaries between them."""


@dataclass(frozen=True, slots=True)
class Attached:
    pdf: Pdf
    warning: str
    """Why it may be the wrong file, if it may."""


def admit_pdf(actor: Member, number: int, length: int) -> Study:
    """Call it before the request's body is read."""
    with changing(actor, Right.REVIEW):
        if length > limits.PDF_BYTES + ENVELOPE_BYTES:
            raise too_large()
        return study_of(actor, number)


def attach_pdf(actor: Member, number: int, upload: UploadedFile[bytes]) -> Attached:
    """Sending a file that the study has already changes nothing."""
    study = admit_pdf(actor, number, (upload.size or 0) + ENVELOPE_BYTES)
    name, sha256 = file_name_of(upload.name or ""), sha256_of(upload)
    with stored_if_taken(folder_of(actor.project_id), upload) as file:
        with local_file(file) as path, closing(PdfReader()) as reader:
            paper = reader.read(path)
        content = Pdf(
            file=file,
            size=upload.size or 0,
            sha256=sha256,
            pages=paper.page_count,
            is_scan=paper.is_scan,
        )
        with changing(actor, Right.REVIEW):
            pdf = add_pdf(actor, study_of(actor, number), name, content)
    return Attached(pdf, _warning(actor, study, pdf, paper))


def add_pdf(actor: Member, study: Study, name: str, content: StoredPdf) -> Pdf:
    """Takes over the stored file. Needs the project's write lock."""
    present = list(pdfs_on([study.pk]))
    for same in (each for each in present if each.sha256 == content.sha256):
        delete_on_commit([content.file])
        return same
    if len(present) >= limits.PDFS_OF_A_STUDY:
        detail = f"A study may have {limits.PDFS_OF_A_STUDY} PDFs. Remove one first."
        raise Refusal(Code.LIMIT_EXCEEDED, detail, field="file")
    values = {each.name: getattr(content, each.name) for each in StoredPdf._meta.fields}
    pdf = Pdf.objects.create(study=study, file_name=name, attached_by=actor, **values)
    record(actor, "report.attached", {"pdf": pdf.pk, "file_name": name}, study_id=study.pk)
    clear_not_retrieved(actor, [study.pk])
    return pdf


def removable_pdf(actor: Member, pdf_id: int) -> Pdf:
    pdf = pdf_of(actor, pdf_id)
    if not (actor.is_admin or pdf.attached_by_id == actor.pk):
        raise Refusal(
            Code.FORBIDDEN, "Only admins and the member who attached a PDF can remove it."
        )
    return pdf


def remove_pdf(actor: Member, pdf_id: int) -> None:
    """With any copy that a merged study has, if the member may remove that too."""
    with changing(actor, Right.REVIEW):
        pdf = removable_pdf(actor, pdf_id)
        study_id = pdf.study.merged_into_id or pdf.study_id
        copies = pdfs_on([study_id]).filter(sha256=pdf.sha256)
        going = list(copies if actor.is_admin else copies.filter(attached_by=actor))
        Pdf.objects.filter(pk__in=[each.pk for each in going]).delete()
        delete_on_commit(each.file for each in going)
        data: dict[str, object] = {"pdf": pdf_id, "file_name": pdf.file_name}
        record(actor, "report.removed", data, study_id=study_id)


def _warning(actor: Member, study: Study, pdf: Pdf, paper: Paper) -> str:
    copies = pdfs_in(actor).filter(sha256=pdf.sha256)
    numbers = copies.values_list(Coalesce("study__merged_into__number", "study__number"), flat=True)
    if others := sorted(set(numbers) - {study.number}):
        return f"The same file is attached to study {others[0]}. Check that it is the right one."
    if paper.is_scan:
        return "It is a scan, so its text cannot be searched. Check that it is the right one."
    group = Study.objects.filter(pk__in=[study.pk, *study.merged.values_list("pk", flat=True)])
    if not match(Catalogue(citations_of(group)), "", paper).candidates:
        return "Its first page has neither the study’s title nor its DOI. Check that it is right."
    return ""
