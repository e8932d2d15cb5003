"""Counting a stage's exclusions by their grounds, from the decisions themselves."""

from collections import Counter
from itertools import groupby

from django.db import connections

from gleanery.core.screening.rule import Status
from gleanery.core.statistics.counting import TOTALS, Family, Sheet
from gleanery.core.statistics.grounds import grounds_of
from gleanery.services.statistics.source import Source


def whole_sheet(source: Source, stage_id: int, only: int | None = None) -> Sheet:
    """All that the tallies keep. `Source.sheet` leaves out the grounds, which no figure needs."""
    sheet = source.sheet(stage_id, only)
    if grounds := _counted(source, stage_id):
        sheet[Family.PROJECT, TOTALS].update(grounds)
    return sheet


def _counted(source: Source, stage_id: int) -> Counter[str]:
    if not source.stages[stage_id].reasons.using(source.database).exists():
        return Counter()
    with connections[source.database].cursor() as cursor:
        cursor.execute(f"""
            SELECT p.id, r.reason_id, d.reason_id FROM gleanery_poolentry p
            LEFT JOIN gleanery_ruling r ON r.entry_id = p.id
            LEFT JOIN gleanery_decision d ON d.entry_id = p.id AND {source.stands(stage_id, "d")}
            WHERE p.stage_id = {stage_id:d} AND coalesce(r.reason_id, d.reason_id) IS NOT NULL
                AND p.study_id IN ({source.studies_with(stage_id, Status.EXCLUDED)})
            ORDER BY p.study_id
        """)
        said = Counter(
            (ruled, *(given for *_, given in rows))
            for (_, ruled), rows in groupby(cursor, lambda row: row[:2])
        )
    counts = Counter[str]()
    for (ruled, *given), studies in said.items():
        counts[grounds_of(ruled, given).name] += studies
    return counts
