"""An annotation as it was when it was once completed, from its answers' history."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from gleanery.core.forms.responses import BLANK
from gleanery.core.forms.sheet import AnswerNode, Sheet
from gleanery.core.forms.tree import QuestionTree
from gleanery.models.forms.annotations import Answer, Ending, PastAnswer
from gleanery.services.annotations.sheets import answer_nodes, response_of


def earlier_sheet(
    form: QuestionTree, annotation_id: UUID, at: datetime, later: Collection[UUID], database: str
) -> Sheet:
    """`later` has the operations on it since. An admin's mapping changes no meaning, and holds."""
    present = answer_nodes(Answer.objects.using(database).filter(annotation=annotation_id))
    ended = PastAnswer.objects.using(database).filter(annotation=annotation_id, ended_at__gt=at)
    states = {each.id: each for each in present}
    written_later = {each.id for each in present if each.revision in later}
    # Latest first, so that each answer ends up as the first state that outlasted the moment.
    for past in ended.order_by("-pk"):
        node = AnswerNode(past.answer_id, past.question_id, past.parent_id, annotation_id)
        if past.revision in later:
            written_later.add(node.id)
        else:
            written_later.discard(node.id)
        if past.ending != Ending.MAPPED:
            response = response_of(past.value, past.mode_id, past.metadata)
            node = states.get(node.id, node)
            states[node.id] = replace(node, response=response, revision=past.revision)
    kept = {a.id: a for a in states.values() if a.revision and a.id not in written_later}
    # A blank leaves no history, so one that was filled in since shows only by what hung from it.
    for answer in list(kept.values()):
        above = answer.parent_id
        while above and above not in kept:
            kept[above] = replace(states[above], response=BLANK)
            above = kept[above].parent_id
    return Sheet(form, annotation_id, kept.values())
