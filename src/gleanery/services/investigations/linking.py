"""Linking companion papers. Each stays a study of its own, so any member may, and may undo it."""

from collections.abc import Collection
from uuid import UUID, uuid4

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.investigations import Companion
from gleanery.models.projects import Member
from gleanery.services.access import changing
from gleanery.services.events import record
from gleanery.services.investigations.lookup import investigation_of, links_of
from gleanery.services.studies.lookup import study_of


def link_reports(actor: Member, number: int, other: int) -> None:
    """The companions that either has already come with it."""
    with changing(actor, Right.REVIEW):
        pair = study_of(actor, number), study_of(actor, other)
        if pair[0] == pair[1]:
            detail = f"That is study {pair[0].number} itself. Give the number of another report."
            raise Refusal(Code.INVALID_INPUT, detail, field="other")
        ours, theirs = map(investigation_of, pair)
        if ours == theirs:
            return
        if len(ours) + len(theirs) > limits.INVESTIGATION_REPORTS:
            detail = f"An investigation has at most {limits.INVESTIGATION_REPORTS} reports."
            raise Refusal(Code.LIMIT_EXCEEDED, detail, field="other")
        # The circles of the first stay apart, in case the merge that joined them is undone.
        circle = next(iter(_circles(actor, [pair[0].number])), uuid4())
        _move(actor, _circles(actor, theirs), circle)
        for study, companion in (pair, pair[::-1]):
            if not _circles(actor, [study.number]):
                Companion.objects.create(project_id=actor.project_id, study=study, circle=circle)
            record(actor, "companion.linked", {"companions": [companion.number]}, study_id=study.pk)


def unlink_report(actor: Member, number: int) -> None:
    """The other reports stay together."""
    with changing(actor, Right.REVIEW):
        study = study_of(actor, number)
        reports = investigation_of(study)
        if others := [each for each in reports if each != study.number]:
            _move(actor, _circles(actor, [study.number]), uuid4())
            leaving = [study.number] if others[1:] else reports
            links_of(actor.project_id, leaving).delete()
            record(actor, "companion.unlinked", {"companions": others}, study_id=study.pk)


def _circles(actor: Member, numbers: Collection[int]) -> list[UUID]:
    return list(links_of(actor.project_id, numbers).order_by("pk").values_list("circle", flat=True))


def _move(actor: Member, circles: Collection[UUID], into: UUID) -> None:
    Companion.objects.filter(project_id=actor.project_id, circle__in=circles).update(circle=into)
