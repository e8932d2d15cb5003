"""Files in the import format: the template, the starter forms, and a project's own questions."""

from importlib import import_module
from io import BytesIO
from types import ModuleType

from django.http import FileResponse

from gleanery.core.errors import Code, Refusal
from gleanery.core.question_import.expressing import Expressed, expressed
from gleanery.core.question_import.starters import STARTERS, Starter
from gleanery.core.roles import Right
from gleanery.models.projects import Member
from gleanery.services.access import require
from gleanery.services.exports.downloads import MEDIA_TYPES, name_in
from gleanery.services.questions.lookup import questions_of


def template_download(actor: Member) -> FileResponse:
    require(actor, Right.MANAGE)
    return _download(_writing().template_workbook(), "gleanery-questions-template.xlsx")


def expressed_questions(actor: Member) -> Expressed:
    require(actor, Right.MANAGE)
    return expressed(questions_of(actor).tree, actor.project_id)


def questions_download(actor: Member) -> FileResponse:
    """Its Instructions sheet lists the questions that format 1 cannot express."""
    questions = expressed_questions(actor)
    name = name_in(actor.project, "questions.xlsx")
    return _download(_writing().project_workbook(questions), name)


def starters_for(actor: Member) -> list[Starter]:
    require(actor, Right.MANAGE)
    return list(STARTERS)


def starter_download(actor: Member, key: str) -> FileResponse:
    for starter in starters_for(actor):
        if starter.key == key:
            return _download(starter.content(), f"{key}.csv")
    raise Refusal(Code.NOT_FOUND, "There is no such starter form.")


def _writing() -> ModuleType:
    # Loaded on first use, so that a server that writes no workbook does not hold the library.
    return import_module("gleanery.core.question_import.workbook_writing")


def _download(content: bytes, name: str) -> FileResponse:
    media_type = MEDIA_TYPES[name.rpartition(".")[2]]
    return FileResponse(
        BytesIO(content), as_attachment=True, filename=name, content_type=media_type
    )
