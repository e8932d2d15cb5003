"""A family's figures, now or at a checkpoint, for those who may see them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from gleanery.core.errors import Code, Refusal
from gleanery.core.statistics.counting import TOTALS, Counts, Family, Sheet, keys_of
from gleanery.core.statistics.figures import MembershipFigures, ReviewerFigures, StageFigures
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.models.statistics import Tally
from gleanery.services.paging import Page, Paging, page_of
from gleanery.services.prepared import prepared
from gleanery.services.projects.lookup import no_such_member
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.lookup import no_such_stage, screening_stage_of, screening_stages
from gleanery.services.statistics.checkpoints import observed_at
from gleanery.services.statistics.source import Source
from gleanery.services.statistics.tallies import member_ids_in, tallies_of


class Origin(StrEnum):
    TALLY = "tally"
    SOURCE = "source"
    CHECKPOINT = "checkpoint"


@dataclass(frozen=True, slots=True)
class ScopeFigures:
    stage_id: int
    member_id: int | None
    origin: Origin
    figures: StageFigures | ReviewerFigures | None
    """None where the checkpoint did not observe the scope."""


def current_sheet(
    project_id: UUID,
    stage_id: int,
    families: Collection[Family],
    member_ids: Sequence[int],
    database: str = "default",
) -> tuple[Sheet, Origin]:
    """Of one moment: from one statement if every tally needed is fresh, or else from a snapshot."""
    tallies = _fresh(project_id, stage_id, list(member_ids) or [TOTALS], using=database)
    sheet = {(Family(family), member_id): counts for family, member_id, counts in tallies}
    if all(key in sheet for key in keys_of(families, member_ids)):
        return sheet, Origin.TALLY
    with snapshot() as moment:
        source = Source(project_id, moment)
        if stage_id not in source.stages or not source.stages[stage_id].is_screening:
            raise no_such_stage("screening")
        only = None if len(member_ids) > 1 else next(iter(member_ids), TOTALS)
        return source.sheet(stage_id, only), Origin.SOURCE


def stage_counts(stage: Stage, database: str = "default") -> Counts:
    """Within a transaction, call it before changing anything."""
    sheet, _ = current_sheet(stage.project_id, stage.pk, [Family.PROJECT], [], database)
    return sheet.get((Family.PROJECT, TOTALS), {})


def stage_figures(stage: Stage, database: str = "default") -> StageFigures:
    return StageFigures.of({(Family.PROJECT, TOTALS): stage_counts(stage, database)})


def family_figures(
    actor: Member,
    family: Family,
    paging: Paging,
    *,
    stage_id: int | None = None,
    member_ids: Sequence[int] = (),
    checkpoint_id: int | None = None,
    reveal: bool = False,
) -> Page[ScopeFigures]:
    """By stage and member: those named, or else all that the actor may see."""
    stages = screening_stages(actor.project_id)
    stage_ids = [
        each.pk for each in (stages if stage_id is None else [screening_stage_of(actor, stage_id)])
    ]
    past = None if checkpoint_id is None else observed_at(actor, checkpoint_id, family)
    members = _members(actor, member_ids, past or {}) if family.is_per_member else [TOTALS]
    page = page_of([(pk, member_id) for pk in stage_ids for member_id in members], paging)

    items = []
    for pk in dict(page.items):
        listed = [member_id for of_stage, member_id in page.items if of_stage == pk]
        if past is None:
            sheet, origin = current_sheet(actor.project_id, pk, [family], listed)
        else:
            sheet, origin = past.get(pk, {}), Origin.CHECKPOINT
        for member_id in listed:
            is_known = past is None or (family, member_id) in sheet
            blind = is_blind_to(actor, member_id, reveal=reveal)
            figures = _figures(family, sheet, member_id, blind=blind) if is_known else None
            items.append(ScopeFigures(pk, member_id or None, origin, figures))
    return page.holding(items)


def sees_team(actor: Member) -> bool:
    return actor.is_admin or actor.project.members_see_team


def require_sees_team(actor: Member) -> None:
    if not sees_team(actor):
        detail = "Only the project's admins can see other members' figures, unless they share them."
        raise Refusal(Code.FORBIDDEN, detail)


def is_blind_to(actor: Member, member_id: int, *, reveal: bool) -> bool:
    """Watching another's count of includes would tell how they vote, study by study."""
    return member_id != actor.pk and not (actor.is_admin and reveal)


def _members(actor: Member, named: Sequence[int], past: dict[int, Sheet]) -> list[int]:
    """Someone who has been removed is only in the checkpoints that observed them."""
    if not sees_team(actor) and set(named) <= {actor.pk}:
        return [actor.pk]
    require_sees_team(actor)
    observed = {member_id for sheet in past.values() for _, member_id in sheet}
    known = {*member_ids_in(actor.project_id), *observed} - {TOTALS}
    if not known.issuperset(named):
        raise no_such_member()
    return sorted(set(named) or known)


def _figures(
    family: Family, sheet: Sheet, member_id: int, *, blind: bool
) -> StageFigures | ReviewerFigures:
    if family is Family.MEMBERSHIP:
        return MembershipFigures.of(sheet, member_id, blind=blind)
    return ReviewerFigures.of(sheet, member_id) if family.is_per_member else StageFigures.of(sheet)


@prepared
def _fresh(
    project_id: UUID, stage_id: int, member_ids: list[int]
) -> QuerySet[Tally, tuple[str, int, Any]]:
    tallies = tallies_of(stage_id, member_ids).filter(stage__project=project_id, fresh=True)
    return tallies.values_list("family", "member_id", "counts")
