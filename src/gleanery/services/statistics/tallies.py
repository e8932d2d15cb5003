"""Keeping the tallies true. Whatever writes in here needs the project's write lock."""

import json
from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import F, Q, QuerySet

from gleanery.core.screening.standing import Standing
from gleanery.core.statistics.counting import (
    NOT_SCREENED,
    TOTALS,
    UNTOUCHED,
    Counting,
    Family,
    Sheet,
    change_between,
    keys_of,
    summed,
)
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.models.statistics import FamilyControl, Tally
from gleanery.services.prepared import prepared
from gleanery.services.stages.lookup import screening_stages
from gleanery.services.statistics.grounds import whole_sheet
from gleanery.services.statistics.source import Source

_ADD = "UPDATE gleanery_tally SET counts = %s, revision = revision + 1 WHERE id = %s"
_PUBLISH = """
    INSERT INTO gleanery_tally (stage_id, member_id, family, counts, fresh, revision, epoch)
    VALUES (%s, %s, %s, %s, TRUE, 1, 1)
    ON CONFLICT (stage_id, member_id, family) DO UPDATE SET counts = excluded.counts, fresh = TRUE,
        revision = gleanery_tally.revision + 1, epoch = gleanery_tally.epoch + 1
"""


def open_stage_tallies(stage: Stage) -> None:
    """Counts under the lock, so it is for a stage with few decisions."""
    sheet = whole_sheet(Source(stage.project_id), stage.pk)
    keys = keys_of(families_on(stage.project_id), member_ids_in(stage.project_id))
    publish(stage.pk, {key: sheet.get(key, {}) for key in keys})


def open_member_tallies(member: Member) -> None:
    """Someone who comes back may have decisions; for anyone else, the count is quick."""
    families = [each for each in families_on(member.project_id) if each.is_per_member]
    for stage in screening_stages(member.project_id):
        has_decided = member.decisions.filter(stage=stage).exists()
        sheet = Source(member.project_id).sheet(stage.pk, member.pk) if has_decided else {}
        keys = [(family, member.pk) for family in families]
        publish(stage.pk, {key: sheet.get(key, {}) for key in keys})


def count_change(stage: Stage, before: Standing, after: Standing) -> None:
    add_to_tallies(stage, change_between(stage.rule, before, after))


def count_new_studies(project_id: UUID, amount: int, by_id: Mapping[int, int] = {}) -> None:
    """Unscreened studies joined the project or, for a negative amount, left it.

    Those that a stage may have been closed over are given `by_id` instead.
    """
    for stage in screening_stages(project_id).filter(fed_by=None):
        counting = Counting(stage.rule)
        closed = sum(each for pk, each in by_id.items() if stage.closed_over(pk))
        counting.add_studies(NOT_SCREENED, closed)
        counting.add_studies(UNTOUCHED, amount + sum(by_id.values()) - closed)
        add_to_tallies(stage, counting.sheet())


def publish(stage_id: int, sheet: Sheet) -> None:
    rows = [
        (stage_id, member_id, family.value, json.dumps(counts))
        for (family, member_id), counts in sheet.items()
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_PUBLISH, rows)


def invalidate(tallies: QuerySet[Tally]) -> None:
    tallies.update(fresh=False, epoch=F("epoch") + 1)


def families_on(project_id: UUID) -> list[Family]:
    controls = FamilyControl.objects.filter(project_id=project_id, enabled=False)
    off = set(controls.values_list("family", flat=True))
    return [family for family in Family if family not in off]


def member_ids_in(project_id: UUID, database: str = "default") -> list[int]:
    """Those who have figures: the team, and the outside reviewers."""
    counted = Q(removed_at=None) | Q(is_outside=True)
    members = Member.objects.using(database).filter(counted, project_id=project_id)
    return list(members.order_by("pk").values_list("pk", flat=True))


def tallies_of(stage_id: int, member_ids: Iterable[int]) -> QuerySet[Tally]:
    """With the totals."""
    return Tally.objects.filter(stage_id=stage_id, member_id__in={TOTALS, *member_ids})


def add_to_tallies(stage: Stage, change: Sheet) -> None:
    """Two statements, whatever the size of the team. A tally that is missing stays missing."""
    if not change:
        return
    member_ids = list({member_id for _, member_id in change})
    rows = [
        (json.dumps(summed(counts, added)), pk)
        for pk, family, member_id, counts in _stored(stage.pk, member_ids)
        if (added := change.get((Family(family), member_id)))
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_ADD, rows)


@prepared
def _stored(stage_id: int, member_ids: list[int]) -> QuerySet[Tally, tuple[int, str, int, Any]]:
    return tallies_of(stage_id, member_ids).values_list("pk", "family", "member_id", "counts")
