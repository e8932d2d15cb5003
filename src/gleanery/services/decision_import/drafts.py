"""Starting an import, and saying what its file means. Nothing here changes a decision."""

from dataclasses import replace
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.http import StreamingHttpResponse

from gleanery.core.decision_import.choices import Becomes, Choices, Target
from gleanery.core.decision_import.claims import require_complete
from gleanery.core.decision_import.layouts import SAMPLE_ROWS, suggest_layout
from gleanery.core.decision_import.planning import Outcome
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.spreadsheets.csv_writing import csv_chunks
from gleanery.core.text import clean_line
from gleanery.models.batches import Phase
from gleanery.models.decision_import import DecisionImport
from gleanery.models.jobs import JobKind
from gleanery.models.projects import Member
from gleanery.models.studies import Search
from gleanery.services.access import changing
from gleanery.services.batches import batch_of, begun_by, enter, require_draft, rows_in, storing
from gleanery.services.decision_import.reading import rows_of_search
from gleanery.services.decision_import.stored import as_json, found_in
from gleanery.services.events import Operation, record
from gleanery.services.exports.downloads import MEDIA_TYPES, attachment
from gleanery.services.files import sha256_of
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.projects.members import present_members
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.studies.lookup import published_searches

_LISTED = (
    *("position", "identifier", "title", "reviewer", "value", "study__number"),
    *("verdict", "reason", "note", "outcome", "detail"),
)


def start_from_file(
    actor: Member,
    stage_id: int,
    upload: UploadedFile[bytes],
    encoding: str = "",
    operation_id: UUID | None = None,
) -> DecisionImport:
    operation = Operation.of_upload(operation_id, actor, stage_id, sha256_of(upload), encoding)
    with storing(actor, upload, encoding) as file, changing(actor, Right.MANAGE):
        earlier = begun_by(actor, DecisionImport, operation, file["file"])
        return earlier or _start(actor, stage_id, operation, **file)


def start_from_search(
    actor: Member, stage_id: int, search_id: int, operation_id: UUID | None = None
) -> DecisionImport:
    operation = Operation.of_upload(operation_id, actor, stage_id, search_id)
    with changing(actor, Right.MANAGE):
        if earlier := begun_by(actor, DecisionImport, operation):
            return earlier
        for search in published_searches(actor.project_id).filter(pk=search_id):
            return _start(actor, stage_id, operation, search=search, file_name=search.file_name)
    raise Refusal(Code.NOT_FOUND, "This project has no such search.")


def tool_seen_in(actor: Member, search: Search) -> str:
    """For an admin: the tool whose decisions the search seems to hold, from a spread of records."""
    if not (actor.is_admin and search.published):
        return ""
    positions = range(1, search.record_count + 1, 1 + 4 * search.record_count // SAMPLE_ROWS)
    studies = search.studies.filter(
        project_id=actor.project_id,
        number__in=[search.first_number + each - 1 for each in positions],
    )
    return suggest_layout([row for row, _ in rows_of_search(studies)])[0]


def choose(actor: Member, import_id: int, choices: Choices) -> DecisionImport:
    """Replaces the earlier choices, and starts a new preview."""
    with changing(actor, Right.MANAGE):
        batch = batch_of(actor, DecisionImport, import_id)
        require_draft(batch)
        if layout := choices.layout:
            require_complete(layout)
            named = (layout.reviewer_column, layout.reason_column, layout.note_column)
            known = {"", *found_in(batch).columns}
            if unknown := {*layout.decision_columns, *named, layout.id_column} - known:
                detail = f"The file has no column “{min(unknown)}”, or has not been read yet."
                raise Refusal(Code.INVALID_INPUT, detail, field="layout")
        cleaned = replace(
            choices,
            reviewers={_key(k): _checked(actor, each) for k, each in choices.reviewers.items()},
            values={_key(k): each for k, each in choices.values.items()},
            reasons={_key(k): clean_line(each, "reasons") for k, each in choices.reasons.items()},
        )
        batch.choices, batch.version = as_json(cleaned), batch.version + 1
        enter(batch, Phase.PREVIEW, start_job(actor, JobKind.PREVIEW_DECISIONS))
    return batch


def rows_download(batch: DecisionImport, outcome: Outcome | None) -> StreamingHttpResponse:
    header = [name.removesuffix("__number") for name in _LISTED]
    chunks = csv_chunks(header, rows_in(batch, outcome).values_list(*_LISTED).iterator())
    return attachment(f"decision-import-{batch.pk}.csv", MEDIA_TYPES["csv"], chunks)


def _start(actor: Member, stage_id: int, operation: Operation, **source: object) -> DecisionImport:
    batch = DecisionImport.objects.create(
        project_id=actor.project_id,
        created_by=actor,
        stage=screening_stage_of(actor, stage_id),
        job=start_job(actor, JobKind.PREVIEW_DECISIONS),
        **source,
    )
    data = {"import": batch.pk, "file": batch.file_name}
    record(actor, "batch.import_begun", data, stage_id=stage_id, operation=operation)
    return batch


def _key(text: str) -> str:
    return clean_line(text, "choices", limit=len(text))


def _checked(actor: Member, target: Target) -> Target:
    if target.becomes is Becomes.OUTSIDE:
        return Target(target.becomes, name=clean_line(target.name, "name", required=True))
    if target.becomes is not Becomes.MEMBER:
        return Target(target.becomes)
    if target.member_id not in present_members(actor.project_id).values_list("pk", flat=True):
        detail = "Give decisions to a member of this project, or to an outside reviewer."
        raise Refusal(Code.INVALID_INPUT, detail, field="reviewers")
    return Target(target.becomes, target.member_id)
