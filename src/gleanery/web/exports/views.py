"""Taking the data out."""

import re
from uuid import UUID

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.views.decorators.http import require_safe

from gleanery.core.errors import Code, Refusal
from gleanery.services.exports.catalogue import list_tables
from gleanery.services.exports.downloads import download
from gleanery.services.exports.extraction import pending_counts
from gleanery.services.exports.scope import Options
from gleanery.services.stages.lookup import stages_of
from gleanery.web.exports.forms import OptionsForm
from gleanery.web.pages import acting, project_page
from gleanery.web.studies.forms import SelectionForm

_FORMATS = {"csv": "CSV", "xlsx": "XLSX", "jsonl": "JSON Lines"}


@require_safe
def exports(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    sections = {
        title: [(_heading_of(table.name), table) for table in tables]
        for title, tables in list_tables(actor, Options()).items()
    }
    return project_page(
        request,
        actor,
        "exports/exports.html",
        form=OptionsForm(None, actor),
        sections=sections,
        formats=_FORMATS,
        stages=list(stages_of(actor)),
        awaiting=pending_counts(actor),
    )


@require_safe
def export_file(
    request: HttpRequest, project_id: UUID, name: str, ending: str
) -> StreamingHttpResponse:
    actor = acting(request, project_id)
    studies, form = SelectionForm(request.GET, actor), OptionsForm(request.GET, actor)
    if not studies.is_valid():
        detail = "That selection does not fit this project. Choose the studies again in the list."
        raise Refusal(Code.INVALID_INPUT, detail)
    if not form.is_valid():
        detail = "Those choices do not fit this project. Reload the Export page and choose again."
        raise Refusal(Code.INVALID_INPUT, detail)
    return download(actor, f"{name}.{ending}", form.options(studies.selection()))


def _heading_of(table_name: str) -> str:
    return re.sub("^branches_", "repeated: ", table_name).replace("_", " ").capitalize()
