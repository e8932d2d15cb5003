"""Who may import into which stages. The address alone settles it, before the file is read."""

import json
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.question_import.plan import AssignmentMode, SelectedStage, Target
from gleanery.core.question_import.planning import TOO_LARGE
from gleanery.core.roles import Right
from gleanery.models.accounts import User
from gleanery.models.projects import Member
from gleanery.models.question_import import ImportReceipt
from gleanery.services.access import member_of, require
from gleanery.services.questions.lookup import Questions
from gleanery.services.stages.lookup import stages_of
from gleanery.services.uploads import stated_length

# The boundaries and headers around the file.
_MULTIPART_BYTES = 64 * 1024
_STAGE_ID = re.compile("[1-9][0-9]{0,17}")

_security_log = logging.getLogger("gleanery.security")


@dataclass(frozen=True, slots=True)
class Admission:
    """A request that may go on to send its file."""

    actor: Member
    operation_id: UUID
    stage_ids: tuple[int, ...]
    """In order. None at all means that the questions stay unassigned."""


def admit_request(user: User, project_id: UUID, request: HttpRequest) -> Admission:
    """It looks only at the query string and the stated length, and at rights before either."""
    query = request.GET
    operation_id = _uuid(query.get("operationId", ""))
    try:
        actor = member_of(user, project_id)
        require(actor, Right.MANAGE)
        stage_ids = _stage_ids(query.get("assignmentMode", ""), query.getlist("selectedStageIds"))
        if not (operation_id and _is_retry(actor, operation_id, stage_ids)):
            _require_stages(actor, stage_ids)
    except Refusal as refusal:
        if refusal.code in (Code.NOT_FOUND, Code.FORBIDDEN):
            denial = {"user": user.pk, "project": str(project_id), "code": refusal.code.name}
            _security_log.warning(json.dumps({"event": "question_import.denied", **denial}))
        raise
    if stated_length(request) > limits.QUESTION_FILE_BYTES + _MULTIPART_BYTES:
        raise Refusal(Code.LIMIT_EXCEEDED, TOO_LARGE, field="file")
    if operation_id is None:
        detail = "Put a UUID of your own making in the query string, as operationId."
        raise Refusal(Code.INVALID_INPUT, detail, field="operation_id")
    return Admission(actor, operation_id, stage_ids)


def target_of(admission: Admission, questions: Questions) -> Target:
    stages = stages_of(admission.actor).filter(pk__in=admission.stage_ids).order_by("pk")
    selected = tuple(
        SelectedStage(each.pk, each.name, each.data_extraction, questions.assigned_to(each.pk))
        for each in stages
    )
    if len(selected) < len(admission.stage_ids):
        detail = "One of the chosen stages has just been deleted. Choose again."
        raise Refusal(Code.PREVIEW_OUTDATED, detail, changed="assignments")
    return Target(admission.actor.project_id, questions.version, questions.tree, selected)


def _uuid(written: str) -> UUID | None:
    try:
        return UUID(written)
    except ValueError:
        return None


def _is_retry(actor: Member, operation_id: UUID, stage_ids: Sequence[int]) -> bool:
    """A receipt shows that its stages were this project's, even if one has since been deleted."""
    receipts = ImportReceipt.objects.filter(pk=operation_id, project_id=actor.project_id)
    return list(stage_ids) in receipts.values_list("selected_stage_ids", flat=True)


def _stage_ids(mode: str, written: Sequence[str]) -> tuple[int, ...]:
    field = "selected_stage_ids"
    if mode not in list(AssignmentMode):
        detail = "Put assignmentMode in the query string: unassigned or selectedStages."
        raise Refusal(Code.INVALID_ASSIGNMENT_SCOPE, detail, field="assignment_mode")
    if (mode == AssignmentMode.SELECTED_STAGES) != bool(written):
        detail = "Either choose at least one stage, or leave the questions unassigned with none."
        raise Refusal(Code.INVALID_ASSIGNMENT_SCOPE, detail, field=field)
    if not all(map(_STAGE_ID.fullmatch, written)):
        detail = "A stage's id is a whole number. Repeat selectedStageIds for each stage."
        raise Refusal(Code.INVALID_ASSIGNMENT_SCOPE, detail, field=field)
    if len(set(written)) < len(written):
        raise Refusal(Code.DUPLICATE_STAGE_ID, "Name each stage once.", field=field)
    return tuple(sorted(map(int, written)))


def _require_stages(actor: Member, stage_ids: Sequence[int]) -> None:
    stages = stages_of(actor).in_bulk()
    for stage_id in stage_ids:
        if stage_id not in stages:
            detail = f"You cannot give questions to stage {stage_id} from this project."
            raise Refusal(Code.FORBIDDEN, detail, field="selected_stage_ids")
    for stage in map(stages.__getitem__, stage_ids):
        if stage.is_screening:
            detail = f"“{stage.name}” is a screening stage. Choose annotation stages."
            raise Refusal(Code.INVALID_ASSIGNMENT_SCOPE, detail, field="selected_stage_ids")
