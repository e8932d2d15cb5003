"""The study list and a study's page."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from gleanery.core.audit_trail.phrases import PHRASES
from gleanery.models.forms.annotations import Annotation
from gleanery.services.annotations.lookup import visible_to
from gleanery.services.duplicates.comparing import superseded_in
from gleanery.services.duplicates.groups import citations_of
from gleanery.services.full_texts.lookup import pdfs_of
from gleanery.services.full_texts.missing import where_sought
from gleanery.services.investigations.lookup import reports_of
from gleanery.services.studies.browsing import list_studies, study_history, view_study
from gleanery.services.studies.selection import Selection
from gleanery.web.forms import refusals_shown_on
from gleanery.web.pages import acting, paging_of, place_of, project_page
from gleanery.web.studies.forms import SelectionForm

# Where the page of one study needs other words than the audit trail.
_HAPPENINGS = PHRASES | {
    "record.corrected": "corrected the record",
    "duplicates.merged": "merged",
    "duplicates.parted": "parted",
    "reason.chosen": "chose the reason to report:",
    "reason.unchosen": "left the reason to report to the rule",
    "companion.linked": "linked it as a companion of",
    "companion.unlinked": "unlinked it from",
    "study.skipped": "skipped it",
    "report.attached": "attached",
    "report.removed": "removed",
    "report.not_retrieved": "marked its report as not retrieved",
    "annotation.completed": "completed their annotation",
    "reconciliation.started": "began to reconcile it",
    "reconciliation.completed": "completed the reconciliation",
    "reconciliation.reopened": "reopened the reconciliation",
    "exclusion.proposed": "proposed its exclusion",
    "exclusion.confirmed": "confirmed its exclusion",
    "exclusion.declined": "declined to exclude it",
    "exclusion.withdrawn": "withdrew their proposal to exclude it",
}


@require_safe
def study_list(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    form = SelectionForm(request.GET, actor)
    page, filtered = None, True
    if form.is_valid():
        with refusals_shown_on(form):
            selection = form.selection()
            filtered = selection != Selection()
            page = list_studies(actor, selection, paging_of(request), place_of(request))
    return project_page(
        request, actor, "studies/list.html", form=form, page=page, filtered=filtered
    )


@require_safe
def study_page(request: HttpRequest, project_id: UUID, number: int) -> HttpResponse:
    actor = acting(request, project_id)
    view = view_study(actor, number, reveal="reveal" in request.GET)
    if view.study.number != number:
        messages.info(request, f"Study {number} is merged into this one.")
        return redirect("study", project_id, view.study.number)
    # So written, SQLite starts from the study, not from all of a reviewer's annotations.
    is_visible = Exists(visible_to(actor).filter(pk=OuterRef("pk")))
    reconciled = set(actor.reconciles.values_list("pk", flat=True))
    annotations = Annotation.objects.filter(
        is_visible | Q(is_reconciliation=True, entry__stage__in=reconciled), entry__study=view.study
    )
    return project_page(
        request,
        actor,
        "studies/study.html",
        study=view.study,
        citations=citations_of(view.study),
        superseded=superseded_in(actor, view),
        screening=view.screening,
        reports=reports_of(view.study),
        pdfs=pdfs_of(view.study),
        sought=where_sought(actor, view.study),
        history=[(event, _HAPPENINGS[event.kind]) for event in study_history(actor, view)],
        annotations=annotations.select_related("stage", "member__user").order_by(
            "stage", "is_reconciliation", "started_at"
        ),
        reconciled=reconciled,
    )
