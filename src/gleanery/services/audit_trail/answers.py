"""What a saving of answers changed. Its event only counts them: their own history says the rest."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Q, Subquery

from gleanery.core.audit_trail.details import Change, worded
from gleanery.models.events import Event
from gleanery.models.forms.annotations import Answer, Ending, PastAnswer
from gleanery.models.forms.questions import QuestionVersion

_SAID = ("value", "mode_id", "metadata", "comment")
_TEXT = QuestionVersion.objects.filter(
    question=OuterRef("question"), number=OuterRef("definition_version")
).values("definition__text")


def answer_changes(events: Sequence[Event], database: str) -> dict[int, list[Change]]:
    """By event of saving. Whatever an operation writes has the operation's id as its revision."""
    saves = {each.operation_id: each for each in events if each.operation_id}
    annotations = {each.data.get("annotation") for each in saves.values()}
    columns = ("revision", Subquery(_TEXT), *_SAID)
    present = Answer.objects.using(database).filter(annotation__in=annotations, revision__in=saves)
    past = PastAnswer.objects.using(database).filter(annotation__in=annotations)
    touched = Q(answer_id__in=present.values("pk")) | Q(ending=Ending.DELETED)
    touched |= Q(answer_id__in=past.filter(revision__in=saves).values("answer_id"))
    states: list[tuple[Any, ...]] = [
        *past.filter(touched).order_by("pk").values_list("answer_id", "ending", *columns),
        *(
            (pk, "", *rest)
            for pk, *rest in present.order_by("position").values_list("pk", *columns)
        ),
    ]
    changes: dict[int, list[Change]] = defaultdict(list)
    earlier: dict[UUID, str | None] = {}
    for pk, ending, revision, question, *said in states:
        text = _said(*said)
        if revision in saves and (text or earlier.get(pk)):
            changes[saves[revision].pk].append(Change(str(question), earlier.get(pk), text))
        earlier[pk] = None if ending == Ending.DELETED else text
    for save in saves.values():
        if save.data.get("deleted"):
            gone = past.filter(annotation=save.data.get("annotation"), ending=Ending.DELETED)
            gone = gone.filter(ended_at__lte=save.at, ended_at__gt=_previous(save, database))
            for _, question, *said in gone.order_by("pk").values_list(*columns):
                changes[save.pk].append(Change(str(question), _said(*said), None))
    return changes


def _previous(save: Event, database: str) -> datetime:
    """A project's changes run one after another, so all that ended since is this one's doing."""
    events = Event.objects.using(database).filter(project_id=save.project_id, kind=save.kind)
    earlier = events.filter(at__lt=save.at).order_by("-at").first()
    return earlier.at if earlier else save.project.created_at


def _said(value: Any, mode_id: str, metadata: Any, comment: str) -> str:
    notes = worded({"mode": mode_id, **(metadata or {}), "comment": comment})
    return " ".join(filter(None, (worded(value), notes and f"({notes})")))
