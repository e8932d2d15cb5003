"""The preview of a search's file, where its encoding and its columns are chosen."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from gleanery.core import limits
from gleanery.core.citations.plain_tables import FIELDS, Preview
from gleanery.core.citations.reading import Format
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.services.access import require
from gleanery.services.searches import rereading
from gleanery.services.searches.uploading import ReadingOptions, reading_options, search_of
from gleanery.web.pages import acting, project_page
from gleanery.web.searches.forms import EncodingForm

_LABELS = {
    "doi": "DOI",
    "pmid": "PMID",
    "url": "URL",
    "custom_id": "Your own id",
    "pdf_path": "PDF path",
}
_CHOICES = [
    ("", "Keep as an extra field"),
    *((name, _LABELS.get(name, name.replace("_", " ").capitalize())) for name in FIELDS),
]
_VALUES_SHOWN = 3


class ReadingForm(EncodingForm):
    headings = forms.NullBooleanField(
        label="The row in bold is",
        required=False,
        widget=forms.Select(
            choices=[
                ("", "Find it from the file"),
                (True, "The headings"),
                (False, "A record to import"),
            ]
        ),
    )


@require_http_methods(["GET", "POST"])
def reread_search(request: HttpRequest, project_id: UUID, search_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    search = search_of(actor, search_id)
    options = _chosen(request) if request.method == "POST" else reading_options(search)
    preview = rereading.preview_search(actor, search_id, options)
    table = preview.table
    if "import" in request.POST and not preview.refusal:
        # Unmapped, a workbook's other sheets are read by their own headings.
        is_as_found = table and not table.needs_mapping and options.columns == table.columns
        if is_as_found and options.headings is not False:
            options = replace(options, columns=None)
        new = rereading.reread_search(actor, search_id, options)
        return redirect("search", project_id, new.pk)
    refusal = preview.refusal
    return project_page(
        request,
        actor,
        "searches/reread.html",
        search=search,
        preview=preview,
        format=Format(preview.format).label if preview.format else "",
        problem=refusal.detail if refusal and refusal.code is not Code.NEEDS_MAPPING else "",
        obstacle=rereading.rereading_obstacle(actor, search),
        form=ReadingForm(initial=asdict(options)),
        columns=_columns(table, options.columns) if table else [],
        choices=_CHOICES,
    )


def _chosen(request: HttpRequest) -> ReadingOptions:
    chosen = request.POST.getlist("column")
    if len(chosen) > limits.COLUMNS_MAPPED:
        raise Refusal(Code.INVALID_INPUT, "The form names more columns than it showed.")
    columns = {index: field for index, field in enumerate(chosen) if field}
    headings = ReadingForm.base_fields["headings"].clean(request.POST.get("headings"))
    return ReadingOptions(request.POST.get("encoding", ""), columns if chosen else None, headings)


def _columns(table: Preview, chosen: Mapping[int, str] | None) -> list[dict[str, Any]]:
    fields = table.columns if chosen is None else chosen
    return [
        {
            "heading": heading or f"Column {index + 1}",
            "field": fields.get(index, ""),
            "samples": [row.cells[index] for row in table.rows if row.cells[index]][:_VALUES_SHOWN],
        }
        for index, heading in enumerate(table.header[: limits.COLUMNS_MAPPED])
    ]
