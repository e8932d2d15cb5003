"""Reading where many studies stand, in three queries."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from gleanery.core.screening.rule import Status, Verdict
from gleanery.core.screening.standing import Standing
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import PoolEntry

_STANDING = ("in_pool", "status", "taken_by", "pilot_round", "piloting", "named_for", "closed")


def standing_alike(entries: QuerySet[PoolEntry]) -> Iterator[tuple[PoolEntry, Standing, list[int]]]:
    """The ids of those that stand alike, after an unsaved entry like them and its standing."""
    said = defaultdict(set)
    decisions = Decision.objects.filter(entry__in=entries)
    for pk, by, verdict, reason_id in decisions.values_list("entry", "member", "verdict", "reason"):
        said[pk].add((by, Verdict(verdict), reason_id))
    ruled = Ruling.objects.filter(entry__in=entries).values_list("entry", "verdict", "reason")
    rulings = {pk: (Verdict(verdict), reason_id) for pk, verdict, reason_id in ruled}
    groups: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    for pk, *columns in entries.values_list("pk", *_STANDING):
        groups[frozenset(said[pk]), *rulings.get(pk, (None, None)), *columns].append(pk)
    for (votes, ruling, ruled_reason_id, *columns), pks in groups.items():
        like = PoolEntry(**dict(zip(_STANDING, columns, strict=True)))
        standing = Standing(
            like.in_pool,
            Status(like.status),
            {by: verdict for by, verdict, _ in votes},
            ruling,
            like.earmark,
            like.closed,
            [reason_id for *_, reason_id in votes],
            ruled_reason_id,
        )
        yield like, standing, pks
