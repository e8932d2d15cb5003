"""The diagram, or its counts, as a download."""

import json
from importlib import import_module

from django.http import StreamingHttpResponse

from gleanery.core.errors import Code, Refusal
from gleanery.core.prisma.boxes import Flow
from gleanery.core.prisma.layout import lay_out
from gleanery.core.spreadsheets.csv_writing import csv_chunks
from gleanery.models.projects import Member
from gleanery.services.exports.downloads import MEDIA_TYPES, attachment, dated_name
from gleanery.services.prisma.asking import DIAGRAM

FORMATS = {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
    "csv": MEDIA_TYPES["csv"],
    "json": "application/json",
}

_COLUMNS = ("key", "phase", "arm", "stage", "label", "partOf", "inProgress", "count")

Count = dict[str, str | int | None]


def counts_of(flow: Flow) -> list[Count]:
    rows, whole = [], None
    for each in flow.entries():
        figure = each.figure
        whole = whole if figure.is_part else figure.key
        place = (figure.key, each.phase.value, each.arm and each.arm.value, each.stage or None)
        cells = (figure.label, whole if figure.is_part else None, each.box.in_progress)
        rows.append(dict(zip(_COLUMNS, (*place, *cells, figure.count), strict=True)))
    return rows


def diagram_download(
    actor: Member, ending: str, calculation_id: int | None = None
) -> StreamingHttpResponse:
    if ending not in FORMATS:
        raise Refusal(Code.NOT_FOUND, f"The diagram comes as {', '.join(FORMATS)}.")
    flow = DIAGRAM.ask(actor, calculation_id=calculation_id).result.flow
    if ending == "csv":
        content = b"".join(csv_chunks(_COLUMNS, [(*row.values(),) for row in counts_of(flow)]))
    elif ending == "json":
        counts = {"isFinal": flow.is_final, "counts": counts_of(flow)}
        content = json.dumps(counts, ensure_ascii=False, indent=2).encode()
    else:
        content = import_module("gleanery.core.prisma.drawing").draw(lay_out(flow), ending)
    name = dated_name(actor.project, f"prisma.{ending}")
    return attachment(name, FORMATS[ending], iter([content]))
