"""Leaving what nobody has begun, and taking it back. Both need the project's write lock."""

from django.db.models import Count, F, Max, QuerySet

from gleanery.core.screening.rule import Status
from gleanery.core.statistics.counting import NOT_SCREENED, UNTOUCHED, Counting
from gleanery.models.allocation import Owed
from gleanery.models.stages import PoolEntry, Stage, earmark_of
from gleanery.models.studies import Study
from gleanery.services.stages.owed import restate_owed
from gleanery.services.statistics.reading import stage_figures
from gleanery.services.statistics.tallies import add_to_tallies
from gleanery.services.studies.lookup import published_searches


def leave_the_rest(stage: Stage, left: int) -> None:
    """Imports publish in turn, so every study of a later one has a greater id."""
    searches = published_searches(stage.project_id).filter(record_count__gt=0)
    last = searches.aggregate(number=Max(F("first_number") + F("record_count") - 1))["number"]
    stage.closed_through = Study.objects.get(project_id=stage.project_id, number=last).pk
    stage.save(update_fields=["closed_through"])
    stage.entries.filter(in_pool=True, status=Status.UNSCREENED).update(closed=True, wanted=0)
    Owed.objects.filter(stage=stage, entry__closed=True).delete()
    _count_left(stage, left, 1)


def take_the_rest_back(stage: Stage) -> None:
    _count_left(stage, stage_figures(stage).not_screened, -1)
    _left(stage).filter(named_for="").update(wanted=stage.wanted(Status.UNSCREENED, 0))
    stage.entries.filter(closed=True).update(closed=False)
    named = stage.entries.filter(named_for__gt="").values_list("study", flat=True)
    restate_owed(stage, named)
    stage.closed_through = None
    stage.save(update_fields=["closed_through"])


def _left(stage: Stage) -> QuerySet[PoolEntry]:
    return stage.entries.filter(closed=True, in_pool=True, status=Status.UNSCREENED)


def _count_left(stage: Stage, left: int, sign: int) -> None:
    entries = _left(stage).exclude(pilot_round=0, named_for="")
    groups = list(entries.values_list("pilot_round", "piloting", "named_for").annotate(Count("pk")))
    groups.append((0, False, "", left - sum(amount for *_, amount in groups)))
    counting = Counting(stage.rule)
    for *columns, amount in groups:
        mark = earmark_of(*columns)
        for shape, direction in ((NOT_SCREENED, sign), (UNTOUCHED, -sign)):
            marked = shape._replace(earmark=mark, held=mark.holds(()))
            counting.add_studies(marked, direction * amount)
    add_to_tallies(stage, counting.sheet())
