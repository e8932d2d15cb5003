"""What a member may take on in a stage. One without a pilot or an allocation costs no query."""

from collections import Counter

from django.db.models import Exists, OuterRef

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.errors import Code, Refusal
from gleanery.core.statistics.counting import TOTALS, Family
from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage
from gleanery.services.annotations.totals import totals_of
from gleanery.services.stages.aligning import standing_decisions
from gleanery.services.stages.owed import lists
from gleanery.services.stages.pools import pool_of
from gleanery.services.stages.sizes import pool_size
from gleanery.services.statistics.tallies import tallies_of


def terms_of(member: Member, stage: Stage) -> Terms:
    if stage.allocation_version:
        for allocation in stage.allocations.filter(member=member):
            return allocation.terms
    return Terms(Kind.ANY if stage.everyone_works else Kind.NONE)


def room_of(member: Member, stage: Stage, terms: Terms) -> int | None:
    """How many more studies the member may take from the queue; None for any number."""
    return terms.room(*_pool_and_done(member, stage)) if terms.kind.is_share else terms.room(0, 0)


def is_owed_by(member: Member, stage: Stage, entry: PoolEntry) -> bool:
    if member.pk in entry.takers or not entry.in_pool:
        return False
    if entry.piloting:
        return terms_of(member, stage).kind is not Kind.NONE
    return member.pk in entry.earmark.named_for


def allocation_obstacle(member: Member, stage: Stage, entry: PoolEntry) -> str:
    """Why the member cannot take on a study that they have not done, if they cannot."""
    terms = terms_of(member, stage)
    if terms.kind is Kind.NONE:
        return f"You do not work in “{stage.name}”. An admin chooses who does."
    if entry.piloting or member.pk in entry.earmark.named_for:
        return ""
    if terms.kind is Kind.NAMED:
        return "This study is not among those allocated to you. An admin can add it."
    if entry.is_held:
        return "This study is kept for the members it is allocated to, until they have done it."
    if room_of(member, stage, terms) == 0:
        return f"You have done your share of “{stage.name}”. An admin can raise it."
    return ""


def require_allocated(member: Member, stage: Stage, entry: PoolEntry) -> None:
    """Deciding again after an undo is a correction, and no allocation stands in the way of one."""
    if obstacle := allocation_obstacle(member, stage, entry):
        history = Event.objects.filter(study=entry.study_id, stage=stage, actor=member)
        last = history.filter(kind__startswith="decision.").order_by("pk").last()
        if last is None or last.kind != "decision.undone":
            raise Refusal(Code.NOT_ALLOCATED, obstacle)


def _pool_and_done(member: Member, stage: Stage) -> tuple[int, int]:
    """Studies of a pilot are not counted as done."""
    if not (stage.is_screening or stage.fence_id):
        taken = sum(each.studies for each in totals_of(stage, [member.pk]))
        piloted = stage.entries.filter(pilot_round__gt=0).filter(lists("taken_by", member.pk))
        return pool_size(stage), taken - piloted.filter(in_pool=True).count()
    in_pool = Exists(pool_of(stage).filter(pk=OuterRef("entry__study")))
    if not stage.is_screening:
        begun = stage.annotations.filter(member=member, is_reconciliation=False)
        begun = begun.filter(lists("entry__taken_by", member.pk))
        return pool_size(stage), begun.filter(in_pool, entry__pilot_round=0).count()
    tallies = tallies_of(stage.pk, [member.pk]).filter(family=Family.REVIEWER, fresh=True)
    counts = {pk: Counter(each) for pk, each in tallies.values_list("member_id", "counts")}
    if counts.keys() == {TOTALS, member.pk}:
        return counts[TOTALS]["pool"], counts[member.pk]["screened"] - counts[member.pk]["piloted"]
    decided = standing_decisions(stage).filter(in_pool, member=member, entry__pilot_round=0)
    return pool_size(stage), decided.count()
