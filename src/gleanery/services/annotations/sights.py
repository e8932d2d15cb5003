"""Who has been shown others' answers on a study. What they answer afterwards is not independent."""

from enum import StrEnum

from django.db.models import Q, QuerySet

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry
from gleanery.models.studies import Study
from gleanery.services.access import changing
from gleanery.services.events import record


class Sight(StrEnum):
    """The kinds of the events that record one."""

    COMPARED = "reconciliation.viewed"
    READ = "annotation.read"
    """By an admin, who may have to help a colleague and still do the study."""


def note_sight(actor: Member, entry: PoolEntry, sight: Sight) -> None:
    """Call it before the answers are shown. Only the first time writes anything."""
    if not has_had(actor, entry, sight):
        with changing(actor, Right.REVIEW, when_archived=True):
            if not has_had(actor, entry, sight):
                record(actor, sight.value, stage_id=entry.stage_id, study_id=entry.study_id)


def has_had(member: Member, entry: PoolEntry, sight: Sight) -> bool:
    history = history_of(entry.study_id).values_list("stage", "actor", "kind")
    return (entry.stage_id, member.pk, sight.value) in history.filter(kind=sight.value)


def history_of(study_id: int) -> QuerySet[Event]:
    """With that of the studies merged into it. A filter on the stage would use the wrong index."""
    group = Study.objects.filter(Q(pk=study_id) | Q(merged_into=study_id))
    return Event.objects.filter(study__in=group.values("pk"))


def sight_obstacle(member: Member, entry: PoolEntry) -> str:
    """Why the member cannot begin, resume or reopen an annotation of their own, if they cannot."""
    if not has_had(member, entry, Sight.COMPARED):
        return ""
    return (
        "You have seen others’ answers on this study as its reconciler, so yours would no longer "
        "be independent. Make any correction in the reconciliation."
    )


def require_blind(member: Member, entry: PoolEntry) -> None:
    if obstacle := sight_obstacle(member, entry):
        raise Refusal(Code.NOT_ALLOCATED, obstacle)
