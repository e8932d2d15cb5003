"""The studies that are a member's before anyone's: a running pilot's, and their named ones.

Nobody competes for them, so they need no reservation.
"""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, TextField, Value
from django.db.models.functions import Concat
from django.db.models.lookups import Contains

from gleanery.core.screening.rule import Status
from gleanery.models.allocation import Owed
from gleanery.models.projects import Member
from gleanery.models.queues import Skip
from gleanery.models.stages import PoolEntry, Stage, takers_in
from gleanery.services.bulk import insert_rows


def lists(column: str, member_id: int) -> Contains:
    """A condition on entries: the member is in their `taken_by`, or their `named_for`."""
    return Contains(Concat(Value(","), column, output_field=TextField()), f",{member_id},")


def pilot_studies(member: Member, stage: Stage, count: int, *, skipped: bool) -> list[int]:
    """Ids, in one order for everyone."""
    entries = stage.entries.filter(~lists("taken_by", member.pk), piloting=True, in_pool=True)
    skips = Exists(Skip.objects.filter(entry=OuterRef("pk"), member=member))
    in_order = entries.filter(skips if skipped else ~skips).order_by("rank", "pk")
    return list(in_order.values_list("study", flat=True)[:count])


def named_studies(member: Member, stage: Stage, count: int, *, skipped: bool) -> list[int]:
    """Ids. Those that are in a running pilot come with the pilot."""
    skips = Skip.objects.filter(member=member)
    if skipped:
        owed = Owed.objects.filter(entry=OuterRef("entry"), member=member, stage=stage)
        found = skips.filter(Exists(owed)).order_by("skipped_at")
        return list(found.values_list("entry__study", flat=True)[:count])
    owed = Owed.objects.filter(stage=stage, member=member).order_by("entry_id")
    left = owed.exclude(Exists(skips.filter(entry=OuterRef("entry"))))
    return list(left.values_list("entry__study", flat=True)[:count])


def restate_owed(stage: Stage, study_ids: Collection[int]) -> None:
    """Call it after saving entries that are, or were, named for anyone."""
    entries = PoolEntry.objects.filter(stage=stage, study__in=study_ids)
    Owed.objects.filter(entry__in=entries).delete()
    rows = [
        (pk, stage.pk, member_id)
        for pk, named_for, taken_by, in_pool, piloting in entries.exclude(
            closed=True, status=Status.UNSCREENED
        ).values_list("pk", "named_for", "taken_by", "in_pool", "piloting")
        if in_pool and not piloting
        for member_id in takers_in(named_for) - takers_in(taken_by)
    ]
    if rows:
        insert_rows(Owed, ("entry_id", "stage_id", "member_id"), rows)
