"""Packing a project, and unpacking a parcel."""

from uuid import UUID, uuid4

from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from gleanery.core import limits
from gleanery.core.parcels.file import too_large
from gleanery.core.roles import Right
from gleanery.models.accounts import User
from gleanery.services.access import require
from gleanery.services.paging import page_of
from gleanery.services.parcels import packing, uploads
from gleanery.services.uploads import stated_length, uploaded_file
from gleanery.web.pages import acting, paging_of, project_page, signed_in
from gleanery.web.uploads import OnceForm, upload_view


@require_safe
def pack(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    return project_page(request, actor, "parcels/pack.html")


@require_safe
def download(request: HttpRequest, project_id: UUID) -> StreamingHttpResponse:
    return packing.parcel_download(acting(request, project_id))


@require_safe
def unpack(request: HttpRequest) -> HttpResponse:
    unpackings = uploads.unpackings_of(signed_in(request))
    running = next((each for each in unpackings[:1] if not each.is_finished), None)
    if request.headers.get("HX-Request") and not running:
        return HttpResponseClientRefresh()
    context = {
        "running": running,
        "page": page_of(unpackings, paging_of(request, 20)),
        "operation_id": uuid4(),
        "limit": limits.PARCEL_BYTES,
        "past_limit": too_large().detail,
    }
    return render(request, "parcels/unpack.html", context)


def _admit(request: HttpRequest) -> User:
    user = signed_in(request)
    uploads.admit_parcel(user, stated_length(request))
    return user


@upload_view(_admit)
def upload(request: HttpRequest, user: User) -> HttpResponse:
    once = OnceForm(request.GET)
    operation_id = once.cleaned_data["operation_id"] if once.is_valid() else None
    uploads.upload_parcel(user, uploaded_file(request), operation_id)
    return JsonResponse({"next": reverse("unpack")})


@require_POST
def cancel(request: HttpRequest, unpacking_id: int) -> HttpResponse:
    uploads.cancel_unpacking(signed_in(request), unpacking_id)
    return redirect("unpack")
