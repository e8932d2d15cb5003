"""A stage's studies that have no PDF: those still sought, and those not retrieved."""

from django.http import StreamingHttpResponse

from gleanery.core.errors import Code, Refusal
from gleanery.models.projects import Member
from gleanery.models.set_aside import SetAside
from gleanery.models.stages import Stage
from gleanery.models.studies import Study
from gleanery.services.exports.downloads import download
from gleanery.services.exports.scope import Options
from gleanery.services.full_texts.not_retrieved import not_retrieved_in
from gleanery.services.paging import START, Page, Paging, Place, Stretch, page_of
from gleanery.services.stages.lookup import stage_of, stages_of
from gleanery.services.studies.listing import selected_ids
from gleanery.services.studies.lookup import with_citations
from gleanery.services.studies.selection import Selection


def missing_pdfs(
    actor: Member, stage_id: int, paging: Paging, place: Place = START
) -> Stretch[Study]:
    """With their citations."""
    page = selected_ids(actor, Selection(stage_id=stage_id, without_pdf=True), paging, place)
    return page.holding(with_citations(page.items))


def missing_download(actor: Member, stage_id: int, ending: str) -> StreamingHttpResponse:
    """For a librarian, or for a reference manager that can look for the PDFs."""
    if ending not in ("csv", "ris"):
        raise Refusal(Code.NOT_FOUND, "This list comes as CSV or RIS.")
    selection = Selection(stage_id=stage_id, without_pdf=True)
    return download(actor, f"studies.{ending}", Options(selection))


def reports_not_retrieved(actor: Member, stage_id: int, paging: Paging) -> Page[SetAside]:
    marks = not_retrieved_in(stage_of(actor, stage_id)).order_by("entry__study__number")
    return page_of(marks.select_related("entry__study__citation", "member__user"), paging)


def where_sought(actor: Member, study: Study) -> list[tuple[Stage, SetAside | None]]:
    """The stages that have marked the study as not retrieved, or else the last that has it."""
    marked, holding = [], []
    for stage in stages_of(actor):
        marks = not_retrieved_in(stage).filter(entry__study=study).select_related("member__user")
        if mark := marks.first():
            marked.append((stage, mark))
        elif _is_in_pool(stage, study):
            holding.append((stage, None))
    return [*marked] or [*holding[-1:]]


def _is_in_pool(stage: Stage, study: Study) -> bool:
    entry = stage.entries.filter(study=study).first()
    return entry.in_pool if entry else stage.fed_by_id is None
