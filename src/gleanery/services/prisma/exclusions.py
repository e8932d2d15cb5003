"""How many of a stage's excluded studies are reported under each reason."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from gleanery.core.screening.rule import Status
from gleanery.core.statistics.counting import TOTALS, Counts, Family
from gleanery.core.statistics.grounds import grounds_of, studies_by_grounds
from gleanery.models.prisma import ChosenReason
from gleanery.models.stages import Stage
from gleanery.services.statistics.grounds import whole_sheet
from gleanery.services.statistics.source import Source


@dataclass(frozen=True, slots=True)
class Exclusions:
    by_reason: Counter[int]
    """By its id, or 0 for none."""
    unclear: int
    """Those with several reasons or none, or with one that a reconciler chose."""


def exclusions_in(stage: Stage, database: str) -> Exclusions:
    """Pass a snapshot. The tally knows no reconciler's choice, so those are read one by one."""
    grounds = studies_by_grounds(_counts(stage, database))
    order = stage.reasons.using(database).order_by("retired", "position", "pk")
    reason_ids = list(order.values_list("pk", flat=True))
    choices = ChosenReason.objects.using(database).filter(
        reason__in=reason_ids,
        entry__status=Status.EXCLUDED,
        entry__in_pool=True,
        entry__ruling__reason=None,
    )
    given = defaultdict(list)
    for pk, chosen, said in choices.values_list("pk", "reason", "entry__decisions__reason"):
        given[pk, chosen].append(said)
    grounds.subtract(grounds_of(None, each) for each in given.values())
    by_reason = Counter(chosen for _, chosen in given)
    for each, studies in grounds.items():
        by_reason[each.reported(reason_ids)] += studies
    unclear = sum(studies for each, studies in grounds.items() if not each.is_clear)
    return Exclusions(by_reason, unclear + len(given))


def _counts(stage: Stage, database: str) -> Counts:
    tallies = stage.tallies.using(database).filter(member_id=TOTALS, family=Family.PROJECT)
    for counts in tallies.filter(fresh=True).values_list("counts", flat=True):
        return dict(counts)
    sheet = whole_sheet(Source(stage.project_id, database), stage.pk, TOTALS)
    return sheet.get((Family.PROJECT, TOTALS), {})
