"""Matching all of a project's citations, as one snapshot holds them."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Substr

from gleanery.core.citations.record import Record
from gleanery.core.duplicates.elsewhere import find_duplicates_elsewhere
from gleanery.core.duplicates.matching import Duplicates, find_duplicates
from gleanery.core.duplicates.profile import ABSTRACT_CHARACTERS
from gleanery.models.duplicates import Confirmation, PairState, StudyPair
from gleanery.models.studies import Study
from gleanery.services.crowds import is_crowded
from gleanery.services.duplicates.groups import Group
from gleanery.services.duplicates.work import KINDS
from gleanery.services.snapshots import snapshot
from gleanery.services.studies.lookup import published_searches

# Fewer are matched in less time than a process takes to start.
_MANY = 1_000
_MATCHED = (
    *("title", "year", "journal", "journal_abbreviation", "volume", "issue", "pages"),
    *("doi", "pmid", "url", "reference_type"),
)

Doubts = dict[tuple[int, int], tuple[float, list[str]]]
"""A score and reasons, by the ids of two studies in order."""


@dataclass(frozen=True, slots=True)
class Proposal:
    search_ids: list[int]
    partings: list[list[Group]]
    """Each is a present group that matching no longer supports, as the parts that it does."""
    merges: list[list[Group]]
    """Each is the groups, after those partings, that are one publication."""
    doubts: Doubts


def propose(project_id: UUID) -> Proposal:
    """Everything is matched afresh, since only then can the order of the imports not matter.

    Groups that a person has made or judged, or that have work on them, are taken as they are.
    """
    with ExitStack() as reading:
        database = reading.enter_context(snapshot())
        search_ids = list(
            published_searches(project_id).using(database).values_list("pk", flat=True)
        )
        studies = Study.objects.using(database).filter(search__in=search_ids).order_by("pk")
        ids = array("q", studies.values_list("pk", flat=True).iterator())
        present = _present_groups(studies)
        settled = _settled(studies, database)
        pairs = StudyPair.objects.using(database).filter(project_id=project_id)
        distinct = list(pairs.filter(state=PairState.DISTINCT).values_list("first", "second"))
        named = {pk for each in (*present, *distinct) for pk in each}
        at = {pk: position for position, pk in enumerate(ids) if pk in named}
        elsewhere = partial(find_duplicates_elsewhere, in_idle_time=is_crowded())
        find: Callable[..., Duplicates] = find_duplicates if len(ids) < _MANY else elsewhere
        found = find(
            _records(studies, reading),
            known_distinct=[(at[a], at[b]) for a, b in distinct if a in at and b in at],
            known_groups=[[at[pk] for pk in each] for each in present if settled & set(each)],
        )
    due = [[ids[position] for position in group] for group in found.groups]
    doubts = {
        (min(pair), max(pair)): (each.score, list(each.reasons))
        for each in found.doubtful
        for pair in [(ids[each.first], ids[each.second])]
    }
    return Proposal(search_ids, *_changes(present, due), doubts)


def _present_groups(studies: QuerySet[Study]) -> list[Group]:
    groups: dict[int, Group] = {}
    for pk, head in studies.filter(merged_into__isnull=False).values_list("pk", "merged_into"):
        groups.setdefault(head, [head]).append(pk)
    return list(groups.values())


def _settled(studies: QuerySet[Study], database: str) -> set[int]:
    merged = studies.filter(merged_into__isnull=False).order_by()
    confirmed = Confirmation.objects.using(database).filter(study__in=studies.order_by())
    settled = set(confirmed.values_list("study", flat=True))
    for kind in KINDS.values():
        for ids in (merged.values("merged_into"), merged.values("pk")):
            settled.update(kind.on(ids, database).values_list(kind.study, flat=True))
    return settled


def _records(studies: QuerySet[Study], reading: ExitStack) -> Iterator[Record]:
    """Only what matching looks at. The snapshot ends with the last, before the long part begins."""
    start = Substr("imported__abstract", 1, ABSTRACT_CHARACTERS)
    rows = studies.values_list("imported__authors", start, *(f"imported__{n}" for n in _MATCHED))
    for authors, abstract, *values in rows.iterator(1_000):
        names = tuple(authors.split("\n")) if authors else ()
        yield Record(authors=names, abstract=abstract, **dict(zip(_MATCHED, values, strict=True)))
    reading.close()


def _changes(present: list[Group], due: list[Group]) -> tuple[list[list[Group]], list[list[Group]]]:
    due_with = {pk: group[0] for group in due for pk in group}
    partings = []
    part_of: dict[int, Group] = {}
    for group in present:
        parts = defaultdict(list)
        for pk in group:
            parts[due_with.get(pk, pk)].append(pk)
        if len(parts) > 1:
            partings.append(list(parts.values()))
        part_of |= {pk: part for part in parts.values() for pk in part}
    merges = []
    for group in due:
        sides = [side for pk in group if (side := part_of.get(pk, [pk]))[0] == pk]
        if len(sides) > 1:
            merges.append(sides)
    return partings, merges
