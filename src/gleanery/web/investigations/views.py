"""Finding a study's companion paper, linking it, and unlinking it."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST

from gleanery.services.investigations.linking import link_reports, unlink_report
from gleanery.services.studies.listing import selected_ids
from gleanery.services.studies.lookup import study_of, with_citations
from gleanery.services.studies.selection import Selection
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, paging_of, place_of, project_page


class LinkForm(forms.Form):
    other = forms.IntegerField(min_value=1, max_value=2**31 - 1)


@require_http_methods(["GET", "HEAD", "POST"])
def link(request: HttpRequest, project_id: UUID, number: int) -> HttpResponse:
    actor, form = acting(request, project_id), form_for(request, LinkForm)
    study, query, page = study_of(actor, number), request.GET.get("q", "").strip(), None
    if form.is_valid():
        with refusals_shown_on(form):
            link_reports(actor, number, form.cleaned_data["other"])
            messages.success(request, "They are linked as reports of one investigation.")
            return redirect("study", project_id, study.number)
    if query:
        found = selected_ids(actor, Selection(q=query), paging_of(request, 20), place_of(request))
        page = found.holding(with_citations([pk for pk in found.items if pk != study.pk]))
    context = {"study": study, "query": query, "page": page, "form": form}
    return project_page(request, actor, "investigations/link.html", **context)


@require_POST
def unlink(request: HttpRequest, project_id: UUID, number: int) -> HttpResponse:
    unlink_report(acting(request, project_id), number)
    messages.success(request, f"Study {number} now counts as an investigation of its own.")
    return redirect("study", project_id, number)
