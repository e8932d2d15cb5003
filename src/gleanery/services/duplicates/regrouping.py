"""The one way in which merges change. Work, entries, tallies, counts and fields change with them.

It adjusts the tallies as a decision does, so it needs no fence and works behind anyone's.
"""

from collections import Counter
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import replace
from uuid import UUID

from django.db import connection
from django.db.models import F

from gleanery.core.duplicates.placing import Piece, place
from gleanery.core.screening.rule import Status
from gleanery.core.screening.standing import Standing
from gleanery.models.duplicates import Origin
from gleanery.models.stages import PoolEntry, Stage
from gleanery.models.studies import Search, Study
from gleanery.services.annotations.headway import restating
from gleanery.services.duplicates.earmarks import move_earmarks
from gleanery.services.duplicates.groups import Group
from gleanery.services.duplicates.pairs import restate_pairs
from gleanery.services.duplicates.work import annotators_of, pieces_on, row_of
from gleanery.services.stages.aligning import align, catch_up
from gleanery.services.stages.pools import (
    new_entry,
    not_screened_in,
    restate,
    save_entry,
    standing_of,
)
from gleanery.services.stages.standings import standing_alike
from gleanery.services.statistics.tallies import count_change, count_new_studies
from gleanery.services.studies.composing import compose
from gleanery.services.studies.lookup import HEAD


def regroup(
    project_id: UUID,
    groups: Sequence[Group],
    *,
    losing: Container[str] = (),
    restored: Container[str] | None = None,
) -> None:
    """Needs the project's write lock. Together, `groups` must hold whole groups of the present.

    `losing` and `restored` name pieces of work, as `place` takes them.
    """
    after = {pk: group[0] for group in groups for pk in group}
    rows = list(Study.objects.filter(pk__in=after).values_list("pk", HEAD, "search"))
    before = {pk: head for pk, head, _ in rows}
    catch_up(project_id, pk__in=after)
    stages = list(Stage.objects.filter(project_id=project_id))
    entered = set(PoolEntry.objects.filter(study__in=after).values_list("stage", "study"))
    old_heads = {before[pk] for _, pk in entered}
    new_heads = {after[pk] for pk in after if before[pk] in old_heads}
    touched = [pk for pk in after if after[pk] in new_heads]
    was = _standings(stages, touched, before)

    # A late decision on a merged study goes to its head, which may be outside that stage's pool.
    _open_entries({(stage_id, after[pk]) for stage_id, pk in entered} - entered)
    pieces = [piece for piece in pieces_on(touched) if piece.slot.stage_id]
    with restating(PoolEntry.objects.filter(study__in=touched)):
        _move(list(place(pieces, before, after, losing=losing, restored=restored)))
    move_earmarks(touched, before, after)
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE gleanery_study SET merged_into_id = %s WHERE id = %s",
            [(None if head == pk else head, pk) for pk, head in after.items()],
        )
    merged_away = {pk: (after[pk] != pk) - (before[pk] != pk) for pk in after}
    by_search = Counter[int]()
    for pk, _, search_id in rows:
        by_search[search_id] += merged_away[pk]
    for search_id, amount in by_search.items():
        Search.objects.filter(pk=search_id).update(merged_count=F("merged_count") + amount)

    if touched:
        align(stages, touched)
        _restate_annotators(stages, touched)
    for (stage, pk), standing in _standings(stages, touched, after).items():
        count_change(stage, was[stage, pk], standing)
    count_new_studies(project_id, 0, {pk: -merged_away[pk] for pk in after.keys() - touched})
    returned = [pk for pk in after if merged_away[pk] < 0]
    _deal_returned(stages, returned)
    _serve_despite_closing(stages, returned)
    compose(after.keys())
    restate_pairs(after.keys())


def _deal_returned(stages: Sequence[Stage], study_ids: Sequence[int]) -> None:
    """A stage that came to a study while it was merged will not deal it again."""
    for stage in stages if study_ids else ():
        if stage.fed_by_id is None and (stage.prioritised or stage.deals.exists()):
            entries = (new_entry(stage, pk) for pk in study_ids)
            PoolEntry.objects.bulk_create(entries, ignore_conflicts=True)


def _serve_despite_closing(stages: Sequence[Stage], study_ids: Sequence[int]) -> None:
    """Like a later import: no closing may leave a study that it did not count."""
    for stage in stages if study_ids else ():
        for pk in not_screened_in(stage).filter(pk__in=study_ids).values_list("pk", flat=True):
            PoolEntry.objects.bulk_create([new_entry(stage, pk)], ignore_conflicts=True)
            entry = stage.entries.get(study=pk)
            left = standing_of(entry, {})
            entry.closed = False
            restate(stage, entry, left, replace(left, closed=False))


def _standings(
    stages: Sequence[Stage], study_ids: Collection[int], heads: Mapping[int, int]
) -> dict[tuple[Stage, int], Standing]:
    screening = {stage.pk: stage for stage in stages if stage.is_screening}
    standings = {
        (stage, pk): Standing(
            heads[pk] == pk and not stage.fed_by_id,
            Status.UNSCREENED,
            {},
            closed=stage.closed_over(pk),
        )
        for stage in screening.values()
        for pk in study_ids
    }
    entries = PoolEntry.objects.filter(study__in=study_ids, stage__in=screening)
    rows = entries.values_list("pk", "stage", "study")
    keys = {pk: (screening[stage_id], study_id) for pk, stage_id, study_id in rows}
    for _, standing, pks in standing_alike(entries) if keys else ():
        standings |= {keys[pk]: standing for pk in pks}
    return standings


def _open_entries(wanted: Collection[tuple[int, int]]) -> None:
    """By stage and study. Aligning then puts them in the pool, if that is where they belong."""
    stages = Stage.objects.in_bulk({stage_id for stage_id, _ in wanted})
    entries = [new_entry(stages[stage_id], pk) for stage_id, pk in wanted]
    for entry in entries:
        entry.in_pool, entry.wanted = False, 0
    PoolEntry.objects.bulk_create(entries, ignore_conflicts=True)


def _move(places: list[tuple[Piece, int | None]]) -> None:
    moving = [(piece, study) for piece, study in places if study != piece.at]
    _open_entries({(p.slot.stage_id, study) for p, study in moving if p.slot.stage_id and study})
    # Two may change places, so each first steps out. Foreign keys are checked only on commit.
    for number, (piece, study) in enumerate(moving, 1):
        if study is None:
            row_of(piece).delete()
        else:
            row_of(piece).update(entry_id=-number)
    for piece, study in moving:
        if study and piece.slot.stage_id:
            entry = PoolEntry.objects.get(stage=piece.slot.stage_id, study=study)
            row_of(piece).update(entry=entry)
    Origin.objects.filter(piece__in=[piece.name for piece, _ in moving]).delete()
    Origin.objects.bulk_create(
        Origin(study_id=piece.home, piece=piece.name)
        for piece, study in moving
        if study not in (None, piece.home)
    )


def _restate_annotators(stages: Sequence[Stage], study_ids: Collection[int]) -> None:
    for stage in stages:
        for entry in () if stage.is_screening else stage.entries.filter(study__in=study_ids):
            entry.set_takers(annotators_of(entry.pk))
            save_entry(stage, entry)
