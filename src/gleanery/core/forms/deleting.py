"""Deleting branches, which is refused while answers elsewhere refer to them."""

from collections.abc import Sequence
from uuid import UUID

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.sheet import AnswerNode, Sheet, referred_ids
from gleanery.core.forms.summaries import place_name
from gleanery.core.forms.tree import QuestionTree


def delete_branches(sheet: Sheet, branches: Sequence[AnswerNode]) -> None:
    referrers = [
        {
            "answerId": str(each.id),
            "place": place_name(sheet, sheet.address(each), sheet.form[each.question_id]),
        }
        for each in referring_answers(sheet, branches)
    ]
    if referrers:
        places = "; ".join(each["place"] for each in referrers[:5]) + "; …" * (len(referrers) > 5)
        detail = f"This cannot be deleted while it is chosen elsewhere. Take it out of: {places}."
        raise Refusal(Code.IN_USE, detail, referrers=referrers)
    for branch in branches:
        sheet.remove(branch)


def referring_answers(sheet: Sheet, branches: Sequence[AnswerNode]) -> list[AnswerNode]:
    """The sheet must hold the branches whole, and all answers to `referring_questions`."""
    going = {each.id for branch in branches for each in (branch, *sheet.below(branch))}
    return [
        answer
        for answer in sheet.answers.values()
        if answer.id not in going
        and answer.question_id in sheet.form
        and going.intersection(referred_ids(sheet.form[answer.question_id], answer.response))
    ]


def referring_questions(form: QuestionTree) -> set[UUID]:
    """With their ancestors, so that the branches that hold a reference get their right numbers."""
    references = (each for each in form if each.definition.target_id)
    return {question.id for each in references for question in (each, *form.ancestors(each))}
