"""The Full texts page, with the zips of PDFs and the report on each."""

from uuid import UUID, uuid4

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from gleanery.core import limits
from gleanery.core.full_texts.zips import zip_too_large
from gleanery.models.full_texts import TO_REVIEW, Outcome
from gleanery.models.projects import Member
from gleanery.services.full_texts import reviewing, zips
from gleanery.services.full_texts.not_retrieved import not_retrieved_in
from gleanery.services.jobs.watching import cancel_job
from gleanery.services.paging import page_of
from gleanery.services.stages.lookup import stages_of
from gleanery.services.uploads import uploaded_file
from gleanery.web.pages import acting, paging_of, project_page
from gleanery.web.uploads import OnceForm, project_upload_view

_OUTCOMES = {
    Outcome.ATTACHED: ("Attached", "success"),
    Outcome.DOUBTFUL: ("Doubtful", "warning"),
    Outcome.UNMATCHED: ("No match", "warning"),
    Outcome.REPEATED: ("Here already", ""),
    Outcome.UNREADABLE: ("Unreadable", "danger"),
    Outcome.NOT_A_PDF: ("Not a PDF", ""),
    Outcome.DISCARDED: ("Discarded", ""),
}


@require_safe
def full_texts(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    # Few teams seek a PDF of every study, so the stages that screening feeds come first.
    stages = sorted(stages_of(actor).select_related("fed_by"), key=lambda s: s.fed_by_id is None)
    context: dict[str, object] = {"stages": [(s, not_retrieved_in(s).count()) for s in stages]}
    if actor.is_admin:
        page = page_of(zips.zips_of(actor), paging_of(request, 20))
        context |= {
            "page": page,
            "waiting": reviewing.waiting_items(actor).count(),
            "operation_id": uuid4(),
            "limit": limits.PDF_ZIP_BYTES,
            "past_limit": zip_too_large().detail,
        }
    return project_page(request, actor, "full_texts/full_texts.html", **context)


@project_upload_view(zips.admit_zip)
def upload(request: HttpRequest, actor: Member) -> HttpResponse:
    once = OnceForm(request.GET)
    operation_id = once.cleaned_data["operation_id"] if once.is_valid() else None
    made = zips.upload_zip(actor, uploaded_file(request), operation_id)
    return JsonResponse({"next": reverse("pdf_zip", args=(actor.project_id, made.pk))})


@require_safe
def report(request: HttpRequest, project_id: UUID, zip_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    upload = zips.zip_of(actor, zip_id)
    if request.headers.get("HX-Request") and upload.job.is_finished:
        return HttpResponseClientRefresh()
    chosen = next((each for each in Outcome if each == request.GET.get("outcome")), None)
    counts = zips.outcomes_of(upload)
    page = page_of(zips.items_of(actor, zip_id, chosen), paging_of(request, 100))
    return project_page(
        request,
        actor,
        "full_texts/report.html",
        upload=upload,
        chosen=chosen,
        total=sum(counts.values()),
        outcomes=[(key, _OUTCOMES[key][0], counts[key]) for key in Outcome if counts[key]],
        waiting=sum(counts[each] for each in TO_REVIEW),
        page=page.map(lambda item: (item, *_OUTCOMES[Outcome(item.outcome)])),
    )


@require_POST
def cancel(request: HttpRequest, project_id: UUID, zip_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    cancel_job(actor, zips.zip_of(actor, zip_id).job_id)
    return redirect("pdf_zip", project_id, zip_id)


@require_http_methods(["GET", "POST"])
def discard_rest(request: HttpRequest, project_id: UUID, zip_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    upload = zips.zip_of(actor, zip_id)
    if request.method == "POST":
        reviewing.discard_waiting(actor, zip_id)
        return redirect("pdf_zip", project_id, zip_id)
    page = page_of(reviewing.waiting_items(actor).filter(zip=upload), paging_of(request, 20))
    return project_page(request, actor, "full_texts/discard.html", upload=upload, page=page)
