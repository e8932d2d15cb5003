"""Preview and commit. All but the file is in the query string, to be authorised before the body."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Router

from gleanery.api.auth import caller
from gleanery.api.question_import.schemas import IMPORTS, ImportPreviewOut, ImportReceiptOut
from gleanery.api.uploads import ONE_FILE
from gleanery.core.question_import.canonical import assignment_delta, resolved_references
from gleanery.core.question_import.plan import AssignmentMode
from gleanery.models.question_import import ImportReceipt
from gleanery.services.question_import.admission import admit_request
from gleanery.services.question_import.attempts import QuestionFile
from gleanery.services.question_import.committing import HASH_NAMES, commit_import, previewed_hashes
from gleanery.services.question_import.previewing import preview_import

router = Router(by_alias=True, tags=["question import"])


def _described(*hash_names: str) -> dict[str, Any]:
    """Declared as parameters, these would be read and judged before the sender's right is."""
    schemas: dict[str, Any] = {
        "operationId": {"type": "string", "format": "uuid"},
        "assignmentMode": {"type": "string", "enum": list(AssignmentMode)},
        "selectedStageIds": {"type": "array", "items": {"type": "integer"}},
        **{name: {"type": "string", "pattern": "^[0-9a-f]{64}$"} for name in hash_names},
    }
    return {
        "parameters": [
            {"in": "query", "name": name, "schema": schema, "required": name != "selectedStageIds"}
            for name, schema in schemas.items()
        ],
        **ONE_FILE,
    }


@router.post(
    f"{IMPORTS}/preview",
    response=ImportPreviewOut,
    url_name="upload_question_preview",
    openapi_extra=_described(),
)
def preview_question_import(request: HttpRequest, project_id: UUID) -> dict[str, Any]:
    """What importing a CSV file or workbook would do. `INVALID_IMPORT` lists its `errors`."""
    admission = admit_request(caller(request), project_id, request)
    preview = preview_import(admission, QuestionFile.sent_with(request))
    return {
        "operation_id": admission.operation_id,
        "assignment_mode": preview.plan.target.mode,
        "selected_stage_ids": admission.stage_ids,
        **asdict(preview.hashes),
        "counts": preview.plan.counts,
        "plan": preview.canonical_plan,
        "resolved_references": resolved_references(preview.plan),
        "assignment_delta": assignment_delta(preview.plan),
    }


@router.post(
    f"{IMPORTS}/commit",
    response=ImportReceiptOut,
    url_name="upload_question_commit",
    openapi_extra=_described(*HASH_NAMES),
)
def commit_question_import(request: HttpRequest, project_id: UUID) -> ImportReceipt:
    """Send the same file and stages, with the preview's hashes. A retry gets the same receipt."""
    admission = admit_request(caller(request), project_id, request)
    hashes = previewed_hashes(request.GET)
    return commit_import(admission, QuestionFile.sent_with(request), hashes)
