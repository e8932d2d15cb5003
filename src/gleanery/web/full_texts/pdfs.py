"""Reading, attaching and removing one PDF."""

from collections.abc import Sequence
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_safe

from gleanery.models.full_texts import Pdf
from gleanery.models.projects import Member
from gleanery.services.full_texts import attaching
from gleanery.services.full_texts.delivering import pdf_response
from gleanery.services.full_texts.lookup import pdf_of, pdfs_of
from gleanery.services.uploads import stated_length, uploaded_file
from gleanery.web.pages import acting, project_page
from gleanery.web.uploads import upload_view


@require_safe
def pdf_file(request: HttpRequest, project_id: UUID, pdf_id: int) -> HttpResponseBase:
    pdf = pdf_of(acting(request, project_id), pdf_id)
    return pdf_response(request, pdf, pdf.file_name)


def _admit(request: HttpRequest, project_id: UUID, number: int) -> tuple[Member, int]:
    actor = acting(request, project_id)
    attaching.admit_pdf(actor, number, stated_length(request))
    return actor, number


@upload_view(_admit)
def upload(request: HttpRequest, admitted: tuple[Member, int]) -> HttpResponse:
    actor, number = admitted
    attached = attaching.attach_pdf(actor, number, uploaded_file(request))
    study = attached.pdf.study.merged_into or attached.pdf.study
    return JsonResponse(
        {
            "message": f"{attached.pdf.file_name} is attached to study {number}.",
            "warning": attached.warning,
            "pdfs": links_to(actor.project_id, pdfs_of(study)),
        }
    )


@require_http_methods(["GET", "POST"])
def remove(request: HttpRequest, project_id: UUID, pdf_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    pdf = attaching.removable_pdf(actor, pdf_id)
    study = pdf.study.merged_into or pdf.study
    if request.method == "POST":
        attaching.remove_pdf(actor, pdf_id)
        messages.success(request, f"{pdf.file_name} is removed.")
        return redirect("study", project_id, study.number)
    return project_page(request, actor, "full_texts/remove.html", pdf=pdf, study=study)


def links_to(project_id: UUID, pdfs: Sequence[Pdf]) -> str:
    """The markup that the viewer's script starts from."""
    context = {"project_id": project_id, "pdfs": pdfs}
    return render_to_string("full_texts/links.html", context) if pdfs else ""
