"""One import: its choices, its preview, and what became of it."""

from dataclasses import asdict, replace
from uuid import UUID

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from gleanery.core.decision_import.choices import Becomes
from gleanery.core.decision_import.planning import WRITTEN, Outcome
from gleanery.models.batches import BatchState, Phase
from gleanery.models.decision_import import DecisionImport
from gleanery.models.projects import Member
from gleanery.services.batches import batch_of, discard
from gleanery.services.decision_import import drafts
from gleanery.services.decision_import.applying import apply_import
from gleanery.services.decision_import.stored import choices_of, found_in
from gleanery.services.decision_import.undoing import undo_import
from gleanery.web.batches import asked_outcome, batch_page
from gleanery.web.decision_import.forms import SHAPES, LayoutForm
from gleanery.web.decision_import.meanings import MeaningsForm
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, number_in, project_page

_LABELS = {
    Outcome.NEW: "New",
    Outcome.REPLACES: "Replacing a decision here",
    Outcome.OVERTAKEN: "Changed here after the preview",
    Outcome.CLASH: "Clashing with a decision here",
    Outcome.CONTRADICTORY: "Contradicted by another row",
    Outcome.AMBIGUOUS: "Fitting several studies",
    Outcome.UNMATCHED: "Fitting no study",
    Outcome.NOT_IN_POOL: "Not in the stage’s pool",
    Outcome.IN_PILOT: "Final verdicts in a running pilot",
    Outcome.UNREADABLE: "Faults in the file",
    Outcome.LEFT_OUT: "Left out by your choices",
    Outcome.SAME: "Here already",
    Outcome.REPEATED: "Repeating another row",
}


@require_safe
def import_page(request: HttpRequest, project_id: UUID, import_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    batch = batch_of(actor, DecisionImport, import_id)
    if request.headers.get("HX-Request") and batch.job.is_finished:
        return HttpResponseClientRefresh()
    found = found_in(batch)
    is_unanswered = found.reviewers.keys() - choices_of(batch).reviewers.keys()
    if batch.state is BatchState.PREVIEWED and is_unanswered and not actor.project.archived_at:
        return redirect("decision_import_choices", project_id, import_id)
    return batch_page(
        request,
        actor,
        "decision_import/import.html",
        batch,
        _LABELS,
        found=found,
        shape=SHAPES[found.layout.shape],
        reviewers=_reviewers(actor, batch),
        written=sum(batch.counts.get(each, 0) for each in WRITTEN),
    )


@require_http_methods(["GET", "POST"])
def columns(request: HttpRequest, project_id: UUID, import_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    batch = batch_of(actor, DecisionImport, import_id)
    if batch.phase != Phase.PREVIEW or not batch.found:
        return redirect("decision_import", project_id, import_id)
    found = found_in(batch)
    form = form_for(
        request, LayoutForm, found=found, needs_ids=bool(batch.file), initial=asdict(found.layout)
    )
    if form.is_valid():
        with refusals_shown_on(form):
            # Other columns have other values, and the admin is to be asked about those.
            chosen = replace(choices_of(batch), layout=form.layout(), reviewers={})
            drafts.choose(actor, import_id, chosen)
            return redirect("decision_import", project_id, import_id)
    return project_page(request, actor, "decision_import/columns.html", batch=batch, form=form)


@require_http_methods(["GET", "POST"])
def choices(request: HttpRequest, project_id: UUID, import_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    batch = batch_of(actor, DecisionImport, import_id)
    if batch.state is not BatchState.PREVIEWED:
        return redirect("decision_import", project_id, import_id)
    found = found_in(batch)
    form = form_for(request, MeaningsForm, batch=batch, found=found, chosen=choices_of(batch))
    if form.is_valid():
        with refusals_shown_on(form):
            drafts.choose(actor, import_id, form.choices())
            return redirect("decision_import", project_id, import_id)
    shape = SHAPES[found.layout.shape]
    return project_page(
        request,
        actor,
        "decision_import/choices.html",
        batch=batch,
        found=found,
        shape=shape,
        form=form,
    )


@require_safe
def rows_file(request: HttpRequest, project_id: UUID, import_id: int) -> StreamingHttpResponse:
    batch = batch_of(acting(request, project_id), DecisionImport, import_id)
    return drafts.rows_download(batch, asked_outcome(request, _LABELS))


@require_POST
def apply(request: HttpRequest, project_id: UUID, import_id: int) -> HttpResponse:
    version = number_in(request.POST, "version") or 0
    apply_import(acting(request, project_id), import_id, version=version)
    return redirect("decision_import", project_id, import_id)


@require_POST
def undo(request: HttpRequest, project_id: UUID, import_id: int) -> HttpResponse:
    undo_import(acting(request, project_id), import_id)
    return redirect("decision_import", project_id, import_id)


@require_POST
def discard_import(request: HttpRequest, project_id: UUID, import_id: int) -> HttpResponse:
    discard(acting(request, project_id), DecisionImport, import_id)
    return redirect("decision_imports", project_id)


def _reviewers(actor: Member, batch: DecisionImport) -> list[tuple[str, str]]:
    """Each reviewer in the file, and whose their decisions become."""
    names, chosen = dict(actor.project.members.values_list("pk", "user__name")), choices_of(batch)
    return [
        (
            name,
            {
                Becomes.MEMBER: names.get(target.member_id or 0, ""),
                Becomes.OUTSIDE: f"{target.name}, an outside reviewer",
                Becomes.FINAL: "The final verdict, which settles the study as a ruling does",
                Becomes.NOTHING: "Not imported",
            }[target.becomes],
        )
        for name in sorted(found_in(batch).reviewers)
        if (target := chosen.target(name))
    ]
