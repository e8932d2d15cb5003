"""A random sample of the studies that nobody has begun. Each is as likely as any other."""

import random
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from gleanery.core.batching import batched
from gleanery.models.stages import Stage
from gleanery.services.stages.aligning import BATCH
from gleanery.services.studies.lookup import published_searches, studies_in

_TRIES = 40
"""For each study wanted. Where fewer than one in so many will do, it is quicker to list them."""


def draw(stage: Stage, size: int) -> list[int]:
    """Their numbers; fewer than `size` only if there are no more. It reads stored entries."""
    is_unfit = ~Q(taken_by="") | Q(pilot_round__gt=0) | Q(ruling__isnull=False) | Q(in_pool=False)
    entry, studies = stage.entries.filter(study=OuterRef("pk")), studies_in(stage.project_id)
    listed: QuerySet[Any, int]
    if stage.fed_by_id:
        fit = studies.filter(Exists(entry.filter(~is_unfit)))
        listed = stage.entries.filter(~is_unfit).values_list("study__number", flat=True)
    else:
        fit = studies.exclude(Exists(entry.filter(is_unfit)))
        listed = fit.values_list("number", flat=True)
    found: list[int] = []
    for numbers in _any_numbers(stage, max(size * _TRIES, BATCH)):
        fitting = set(fit.filter(number__in=numbers).values_list("number", flat=True))
        found += (number for number in numbers if number in fitting)
        if len(found) >= size:
            return found[:size]
    return list(listed.order_by("?")[:size])


def _any_numbers(stage: Stage, amount: int) -> Iterator[list[int]]:
    """Of the project's records, in random order and without repeats, a batch at a time."""
    searches = list(
        published_searches(stage.project_id).values_list("first_number", "record_count")
    )
    starts = [0, *accumulate(count for _, count in searches)]
    numbers = []
    for place in random.sample(range(starts[-1]), min(amount, starts[-1])):
        search = bisect_right(starts, place) - 1
        numbers.append(searches[search][0] + place - starts[search])
    return batched(numbers, BATCH)
