"""What indexes and kept counts tell about a selection, for a bounded amount of reading."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.db.models import Q
from django.db.models.functions import Coalesce

from gleanery.core import limits
from gleanery.core.screening.rule import Left, Status
from gleanery.core.statistics.counting import TOTALS, Family
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.models.studies import Citation, Search, Study
from gleanery.services.stages.sizes import kept_pool_size
from gleanery.services.statistics.tallies import tallies_of
from gleanery.services.studies.lookup import published_searches
from gleanery.services.studies.selection import OwnWork, Selection, Sieve, own_work
from gleanery.services.studies.text_index import numbers_matching


def narrowed(actor: Member, selection: Selection, sieve: Sieve, most: int) -> list[int] | None:
    """The numbers of studies among which are all the selected, if one filter leaves no more."""
    if sieve.numbers is not None:
        return sieve.numbers
    for numbers in _bounds(actor, selection, sieve, most + 1):
        if len(found := list(numbers)) <= most:
            return [number for number in found if number]
    return None


def likely_left(stage: Stage) -> list[int]:
    """The numbers of some unsettled studies. Near the stage's end, they are all that is left."""
    entries = stage.entries.filter(in_pool__in=[True]).values_list("study__number", flat=True)
    return [
        number
        for status in (Status.UNSCREENED, Status.PARTIAL, Status.CONFLICT)
        for number in entries.filter(status=status)[: limits.STUDIES_COUNTED]
    ]


def strays_of(search: Search) -> list[int] | None:
    """The studies of other searches into which its citations are merged, unless they are many."""
    merged = Study.objects.filter(search=search, merged_into__isnull=False)
    merged = merged.filter(merged_into__search__published=True)
    numbers = merged.exclude(merged_into__search=search).values_list(
        "merged_into__number", flat=True
    )
    found = list(numbers[: limits.STUDIES_COUNTED + 1])
    return sorted(set(found)) if len(found) <= limits.STUDIES_COUNTED else None


def kept_total(actor: Member, selection: Selection, sieve: Sieve) -> int | None:
    """The size of a pool, of one status in it or of one's own work in it, if that is kept."""
    stage, status, mine = sieve.stage, selection.status, selection.mine
    if stage is None or replace(selection, status=None, mine=None) != Selection(stage_id=stage.pk):
        return None
    if (status and mine) or mine is OwnWork.SKIPPED:
        return None
    if not stage.is_screening:
        return kept_pool_size(stage)
    fresh = tallies_of(stage.pk, [actor.pk]).filter(fresh=True)
    sheet = {
        (family, member_id): Counter(counts)
        for family, member_id, counts in fresh.values_list("family", "member_id", "counts")
    }
    totals, own = sheet.get((Family.PROJECT, TOTALS)), sheet.get((Family.MEMBERSHIP, actor.pk))
    if totals is None:
        return None
    if mine is None:
        return totals[status or "pool"]
    if own is None:
        return None
    undecided = totals["pool"] - own["include"] - own["exclude"]
    return undecided if mine is OwnWork.UNDECIDED else own[mine]


def _bounds(
    actor: Member, selection: Selection, sieve: Sieve, most: int
) -> Iterator[Iterable[int | None]]:
    """For each filter that has an index, the numbers of the first `most` that may meet it."""
    if sieve.terms:
        yield numbers_matching(sieve.terms, actor.project_id, most)
    if sieve.stage:
        yield from _stage_bounds(actor, selection, sieve.stage, most)
    if sieve.search and sieve.search.record_count < most:
        heads = Coalesce("merged_into__number", "number")
        yield sieve.search.studies.values_list(heads, flat=True)[:most]
    if years := selection.years:
        dated = Citation.objects.filter(years, search__in=published_searches(actor.project_id))
        yield dated.values_list("study__number", flat=True)[:most]


def _stage_bounds(
    actor: Member, selection: Selection, stage: Stage, most: int
) -> Iterator[Iterable[int]]:
    is_untouched = selection.status in (Status.UNSCREENED, Left.NOT_SCREENED)
    if selection.status is Left.NOT_SCREENED and not stage.is_closed:
        yield []
    # In a stage on all studies, an untouched one may have no entry.
    if not stage.fence_id and (stage.fed_by_id or (selection.status and not is_untouched)):
        status = Status.UNSCREENED if is_untouched else selection.status
        entries = stage.entries.filter(Q(status=status) if status else Q(), in_pool=True)
        yield entries.values_list("study__number", flat=True)[:most]
    if selection.mine and selection.mine is not OwnWork.UNDECIDED:
        # Skips in any stage: asked for one's, SQLite would read all of its entries.
        where = {} if selection.mine is OwnWork.SKIPPED else {"stage": stage}
        work = own_work(actor, selection.mine, **where)
        yield work.values_list("entry__study__number", flat=True)[:most]
