"""The queue of doubtful pairs, and the memory of those that are not duplicates."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.duplicates import QUEUE_ORDER, PairState, StudyPair
from gleanery.models.jobs import UNFINISHED, Job, JobKind
from gleanery.models.projects import Member
from gleanery.services.access import require
from gleanery.services.duplicates.groups import members_of
from gleanery.services.paging import Page, Paging, count_up_to, long_page_of
from gleanery.services.studies.lookup import published_searches

WAITING = (PairState.OPEN, PairState.MOOT)

_SHOWN_WITH = (
    "first__imported",
    "first__search",
    "second__imported",
    "second__search",
    "judged_by__user",
)
_HEADS = (Coalesce("first__merged_into", "first"), Coalesce("second__merged_into", "second"))


@dataclass(frozen=True, slots=True)
class Summary:
    records: int
    duplicates: int
    doubtful: int | None
    """None if there are more than are counted."""
    matching: bool
    """A job is at it, or waits to be."""
    unmatched: bool
    """A search has not been checked to the end."""

    @property
    def studies(self) -> int:
        return self.records - self.duplicates


def summary_of(actor: Member) -> Summary:
    searches = published_searches(actor.project_id)
    totals = searches.aggregate(records=Sum("record_count"), duplicates=Sum("merged_count"))
    return Summary(
        totals["records"] or 0,
        totals["duplicates"] or 0,
        count_up_to(_in(actor.project_id).filter(state=PairState.OPEN), limits.STUDIES_COUNTED),
        matching_jobs(actor.project_id).exists(),
        searches.filter(matched=False).exists(),
    )


def matching_jobs(project_id: UUID) -> QuerySet[Job]:
    jobs = Job.objects.filter(project_id=project_id, kind=JobKind.MATCH_DUPLICATES)
    return jobs.filter(state__in=UNFINISHED)


def list_pairs(actor: Member, state: PairState, paging: Paging) -> Page[StudyPair]:
    """Open ones: the most alike first, and those put off last. Others: the latest first."""
    ids = _whole(actor).filter(state=state).order_by(*QUEUE_ORDER).values_list("pk")
    page = long_page_of(ids if state in WAITING else ids.reverse(), paging)
    found = StudyPair.objects.select_related(*_SHOWN_WITH).in_bulk([pk for (pk,) in page.items])
    return page.holding([found[pk] for (pk,) in page.items if pk in found])


def pair_of(actor: Member, pair_id: int) -> StudyPair:
    for pair in _whole(actor).filter(pk=pair_id):
        return pair
    raise Refusal(Code.NOT_FOUND, "There is no such pair. It may have left the queue just now.")


def last_judged(actor: Member) -> StudyPair | None:
    own = _whole(actor).filter(judged_by=actor, judged_at__isnull=False)
    return own.exclude(state=PairState.MOOT).order_by("-judged_at", "-pk").first()


def pairs_between(one: Collection[int], other: Collection[int]) -> QuerySet[StudyPair]:
    return StudyPair.objects.filter(
        Q(first__in=one, second__in=other) | Q(first__in=other, second__in=one)
    )


def remember_distinct(actor: Member, pairs: Iterable[tuple[int, int]], reason: str) -> None:
    judged = {"judged_by": actor, "judged_at": timezone.now(), "state": PairState.DISTINCT}
    StudyPair.objects.bulk_create(
        (
            StudyPair(
                project_id=actor.project_id,
                first_id=min(pair),
                second_id=max(pair),
                reasons=[reason],
                **judged,
            )
            for pair in pairs
        ),
        update_conflicts=True,
        unique_fields=["first", "second"],
        update_fields=[*judged, "before"],
    )


def restate_pairs(study_ids: Collection[int]) -> None:
    """Leaves one pair open between two groups, unless they are one or known to differ.

    Call it for whole groups, or for heads, whose merges or pairs have changed.
    """
    members = list(members_of(study_ids).values_list("pk", flat=True))
    pairs = StudyPair.objects.filter(Q(first__in=members) | Q(second__in=members))
    rows = [
        (pk, state, frozenset(heads))
        for pk, state, *heads in _shown(pairs)
        .order_by("-score", "pk")
        .values_list("pk", "state", *_HEADS)
    ]
    answered = {heads for _, state, heads in rows if state == PairState.DISTINCT or len(heads) == 1}
    changes: dict[PairState, list[int]] = {each: [] for each in WAITING}
    for pk, state, heads in rows:
        if state in WAITING:
            due = PairState.MOOT if heads in answered else PairState.OPEN
            answered.add(heads)
            changes[due] += [pk] * (due != state)
    for due, ids in changes.items():
        StudyPair.objects.filter(pk__in=ids).update(state=due)


def _shown(pairs: QuerySet[StudyPair]) -> QuerySet[StudyPair]:
    return pairs.filter(first__search__published=True, second__search__published=True)


def _in(project_id: UUID) -> QuerySet[StudyPair]:
    return _shown(StudyPair.objects.filter(project_id=project_id))


def _whole(actor: Member) -> QuerySet[StudyPair]:
    require(actor, Right.MANAGE)
    return _in(actor.project_id).select_related(*_SHOWN_WITH)
