"""A study's PDFs."""

from datetime import datetime
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from ninja import Query, Router, Status
from pydantic import Field

from gleanery.api.auth import acting
from gleanery.api.schemas import Out, PageOf, PageQuery
from gleanery.api.uploads import ONE_FILE
from gleanery.models.full_texts import Pdf
from gleanery.services.full_texts import attaching
from gleanery.services.full_texts.delivering import pdf_response
from gleanery.services.full_texts.lookup import pdf_of, pdfs_of
from gleanery.services.paging import Page, page_of
from gleanery.services.studies.lookup import study_of
from gleanery.services.uploads import stated_length, uploaded_file

router = Router(by_alias=True, tags=["full texts"])


class PdfOut(Out):
    id: int
    file_name: str
    size: int
    sha256: str
    pages: int
    is_scan: bool = Field(description="Its first pages hold no text.")
    attached_by_id: int
    attached_at: datetime


class AttachedOut(Out):
    pdf: PdfOut
    warning: str = Field(description="Why it may be the wrong file, if it may.")


@router.post(
    "/projects/{uuid:project_id}/studies/{int:number}/pdfs",
    response={201: AttachedOut},
    url_name="upload_pdf",
    openapi_extra=ONE_FILE,
)
def attach_pdf(request: HttpRequest, project_id: UUID, number: int) -> Status[attaching.Attached]:
    """Also clears any mark of the report as not retrieved."""
    actor = acting(request, project_id)
    attaching.admit_pdf(actor, number, stated_length(request))
    return Status(201, attaching.attach_pdf(actor, number, uploaded_file(request)))


@router.get(
    "/projects/{uuid:project_id}/studies/{int:number}/pdfs",
    response=PageOf[PdfOut],
    url_name="upload_pdf",
)
def list_pdfs(
    request: HttpRequest, project_id: UUID, number: int, query: Query[PageQuery]
) -> Page[Pdf]:
    return page_of(pdfs_of(study_of(acting(request, project_id), number)), query.paging)


@router.get("/projects/{uuid:project_id}/pdfs/{int:pdf_id}/file")
def download_pdf(request: HttpRequest, project_id: UUID, pdf_id: int) -> HttpResponseBase:
    """Takes a `Range` of bytes."""
    pdf = pdf_of(acting(request, project_id), pdf_id)
    return pdf_response(request, pdf, pdf.file_name)


@router.delete("/projects/{uuid:project_id}/pdfs/{int:pdf_id}", response={204: None})
def remove_pdf(request: HttpRequest, project_id: UUID, pdf_id: int) -> Status[None]:
    attaching.remove_pdf(acting(request, project_id), pdf_id)
    return Status(204, None)
