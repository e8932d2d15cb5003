"""Which studies a stage works on, and carrying a change in one stage through to later ones."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL

from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.rule import SETTLED, Status, Verdict
from gleanery.core.screening.standing import Standing
from gleanery.models.forms.annotations import Annotation
from gleanery.models.screening import Decision, Ruling
from gleanery.models.set_aside import SetAside
from gleanery.models.stages import PoolEntry, Stage, random_rank
from gleanery.models.studies import Study
from gleanery.services.annotations.headway import restate_headway
from gleanery.services.prepared import prepared
from gleanery.services.stages.aligning import catch_up
from gleanery.services.stages.owed import restate_owed
from gleanery.services.statistics.source import Source
from gleanery.services.statistics.tallies import count_change
from gleanery.services.studies.lookup import is_present, no_such_study, studies_in


def pool_of(stage: Stage) -> QuerySet[Study]:
    studies = studies_in(stage.project_id)
    if stage.fed_by_id is None:
        return studies.exclude(pk__in=stage.set_aside.values("entry__study"))
    if stage.fence_id:
        return studies.filter(pk__in=RawSQL(Source(stage.project_id).fed_pool(stage.pk), []))
    return studies.filter(pk__in=stage.entries.filter(in_pool=True).values("study"))


def is_in_pool(stage: Stage) -> Q:
    """`pool_of` as a condition on the project's studies, for testing a few of a large pool."""
    entry = stage.entries.filter(study=OuterRef("pk"))
    if stage.fed_by_id is None:
        return ~Q(Exists(entry.filter(_is_set_aside())))
    return Q(pk__in=pool_of(stage)) if stage.fence_id else Q(Exists(entry.filter(in_pool=True)))


def not_screened_in(stage: Stage) -> QuerySet[Study]:
    """What a closed stage has left. It reads stored statuses."""
    return pool_of(stage).filter(is_not_screened(stage))


def is_not_screened(stage: Stage) -> Q:
    """A condition on the studies of the pool."""
    if not stage.is_closed:
        return Q(pk__in=[])
    entries = stage.entries.filter(study=OuterRef("pk"))
    is_left = Q(Exists(entries.filter(closed=True, status=Status.UNSCREENED)))
    if stage.fed_by_id is None:
        is_left |= Q(~Exists(entries), pk__lte=stage.closed_through)
    return is_left


def has_work(stage: Stage) -> bool:
    """Whether any entry is `worked_on`, found without going through those that are not."""
    begun = stage.entries.filter(status__in=[s for s in Status if s is not Status.UNSCREENED])
    return begun.exists() or stage.annotations.exists() or stage.set_aside.exists()


def worked_on(entries: QuerySet[PoolEntry]) -> QuerySet[PoolEntry]:
    """Those set aside, or with a decision, a ruling or an annotation, even an abandoned one."""
    annotated = Exists(Annotation.objects.filter(entry=OuterRef("pk")))
    return entries.filter(~Q(status=Status.UNSCREENED) | Q(annotated) | Q(_is_set_aside()))


def entry_for(stage: Stage, number: int) -> PoolEntry:
    """The entry of a study that is in the pool, or once was. Needs the project's write lock.

    Work on a study that left the pool a moment ago is still taken: it counts if the study returns.
    Work on a merged study goes to the one that stands for it.
    """
    if stage.fence_id:
        catch_up(stage.project_id, number=number)
    for entry in _numbered(stage.project_id, stage.pk, number):
        entry.stage = stage
        return entry
    numbered = Study.objects.filter(project_id=stage.project_id, number=number)
    study = numbered.filter(search__published=True).select_related("merged_into").first()
    if study is None:
        raise no_such_study(number)
    if study.merged_into:
        entry = entry_for(stage, study.merged_into.number)
        entry.reached_through = study.pk
        return entry
    if stage.fed_by_id is not None:
        raise not_in_pool(stage, number)
    entry = new_entry(stage, study.pk)
    entry.save()
    return entry


def not_in_pool(stage: Stage, number: int) -> Refusal:
    return Refusal(Code.NOT_IN_POOL, f"Study {number} is not in the pool of “{stage.name}”.")


def new_entry(stage: Stage, study_id: int) -> PoolEntry:
    closed = stage.closed_over(study_id)
    wanted = 0 if closed else stage.wanted(Status.UNSCREENED, 0)
    return PoolEntry(
        stage=stage, study_id=study_id, rank=random_rank(), wanted=wanted, closed=closed
    )


def decisions_on(entry: PoolEntry) -> dict[int, Decision]:
    """By member id."""
    decisions = _made_on(entry.pk) if entry.taken_by else []
    for each in decisions:
        each.entry = entry
    return {each.member_id: each for each in decisions}


def said_in(decisions: Mapping[int, Decision]) -> dict[str, Any]:
    """The fields of a `Standing` that come from the study's decisions."""
    return {
        "verdicts": {member_id: Verdict(each.verdict) for member_id, each in decisions.items()},
        "reason_ids": [each.reason_id for each in decisions.values()],
    }


def standing_of(entry: PoolEntry, decisions: Mapping[int, Decision]) -> Standing:
    # A ruling settles its study, so an unsettled one has none to look for.
    ruled = Ruling.objects.filter(entry=entry) if entry.status in SETTLED else ()
    ruling = next(iter(ruled), None)
    return Standing(
        entry.in_pool,
        Status(entry.status),
        ruling=Verdict(ruling.verdict) if ruling else None,
        ruled_reason_id=ruling.reason_id if ruling else None,
        earmark=entry.earmark,
        closed=entry.closed,
        **said_in(decisions),
    )


def restate(stage: Stage, entry: PoolEntry, before: Standing, after: Standing) -> None:
    """Stores a study's new standing, with its counts and its place in later pools."""
    is_moving = before.feeds_later_stages != after.feeds_later_stages
    later_stages = list(stage.feeds.all()) if is_moving else []
    if not stage.fence_id and any(later.fence_id for later in later_stages):
        # While the entry is still as it was, so that the move is counted from the right place.
        catch_up(stage.project_id, pk=entry.study_id)
    entry.in_pool, entry.status = after.in_pool, after.status
    if stage.is_screening:
        entry.set_takers(after.verdicts)
        # Once begun it is open for good, so that an undo gives it back to its reviewer.
        entry.closed = entry.is_not_screened
        count_change(stage, before, after)
    save_entry(stage, entry)
    for later in later_stages:
        _move(later, entry.study_id, into_pool=after.feeds_later_stages)


def save_entry(stage: Stage, entry: PoolEntry) -> None:
    """Call it after changing an entry's takers: it works out how many more are wanted."""
    entry.recount_wanted(stage)
    entry.save(update_fields=["in_pool", "status", "wanted", "taken_by", "closed"])
    if entry.named_for:
        restate_owed(stage, [entry.study_id])
    if not stage.is_screening:
        restate_headway([entry.pk])


@prepared
def _numbered(project_id: UUID, stage_id: int, number: int) -> QuerySet[PoolEntry]:
    entries = PoolEntry.objects.filter(is_present("study"), stage=stage_id)
    return entries.filter(study__project=project_id, study__number=number)


@prepared
def _made_on(entry_id: int) -> QuerySet[Decision]:
    return Decision.objects.filter(entry=entry_id)


def _is_set_aside() -> Exists:
    return Exists(SetAside.objects.filter(entry=OuterRef("pk")))


def _move(stage: Stage, study_id: int, *, into_pool: bool) -> None:
    entry = stage.entries.filter(study_id=study_id).select_related("aside").first()
    if hasattr(entry, "aside"):
        return
    if entry is None:
        entry = new_entry(stage, study_id)
        entry.save()
    standing = standing_of(entry, decisions_on(entry))
    before, after = replace(standing, in_pool=not into_pool), replace(standing, in_pool=into_pool)
    restate(stage, entry, before, after)
