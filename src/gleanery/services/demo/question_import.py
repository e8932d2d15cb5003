"""A second annotation stage of the demo, whose form is an imported starter and is filled once."""

from uuid import uuid4

from gleanery.core.forms.changes import SetAnswer
from gleanery.core.question_import.starters import STARTERS
from gleanery.models.projects import Member
from gleanery.models.stages import Stage, StageKind
from gleanery.services.annotations.completing import complete_annotation
from gleanery.services.annotations.saving import save_changes
from gleanery.services.question_import.admission import Admission
from gleanery.services.question_import.attempts import QuestionFile
from gleanery.services.question_import.committing import commit_import
from gleanery.services.question_import.previewing import preview_import
from gleanery.services.questions.lookup import form_of
from gleanery.services.stages.editing import create_stage
from gleanery.services.stages.pools import pool_of

_RISKS = ("low", "unclear", "low", "high")


def assess_bias(owner: Member, reviewer: Member, feed: Stage) -> None:
    stage = create_stage(
        owner, StageKind.ANNOTATION, name="Risk of bias", fed_by_id=feed.pk, annotations_wanted=1
    )
    starter = next(each for each in STARTERS if each.key == "risk-of-bias")
    admission = Admission(owner, uuid4(), (stage.pk,))
    file = QuestionFile(f"{starter.key}.csv", starter.content())
    commit_import(admission, file, preview_import(admission, file).hashes)
    number = pool_of(stage).earliest("number").number
    answers = [
        SetAnswer(question.id, {"value": _RISKS[at % len(_RISKS)]})
        for at, question in enumerate(form_of(stage))
    ]
    save_changes(reviewer, stage.pk, number, answers)
    complete_annotation(reviewer, stage.pk, number)
