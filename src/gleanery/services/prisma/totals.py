"""How many studies have each fate, worked out from the tallies rather than study by study."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from gleanery.core.prisma.facts import Arm, End, Facts, Fate
from gleanery.services.prisma.choosing import Chain
from gleanery.services.prisma.exclusions import exclusions_in
from gleanery.services.prisma.fates import fates_sql, heads_sql, rows_of
from gleanery.services.statistics.reading import stage_figures
from gleanery.services.studies.lookup import study_count


def fates_counted(project_id: UUID, chain: Chain, facts: Facts, database: str) -> dict[Fate, int]:
    """The tallies know no arms, so the smaller arm is read, and the rest is the other's."""
    smaller, larger = sorted(Arm, key=facts.records)
    fates = Counter(
        {
            Fate(larger, place, end, reason_id): count
            for place, end, reason_id, count in _in_all(project_id, chain, facts, database)
        }
    )
    if facts.records(smaller):
        read = fates_sql(chain, facts, f"t.id IN ({heads_sql(facts, smaller)})")
        for code, count in rows_of(f"SELECT fate, count(*) FROM ({read}) f GROUP BY 1", database):
            fate = Fate.of(code)
            fates[fate._replace(arm=larger)] -= count
            fates[fate] += count
    return {fate: fates[fate] for fate in sorted(fates) if fates[fate]}


def _in_all(
    project_id: UUID, chain: Chain, facts: Facts, database: str
) -> Iterator[tuple[int, End, int, int]]:
    """Each place, end and reason, with its studies in both arms."""
    arriving = study_count(project_id, database)
    for place, (stage, step) in enumerate(zip(chain.stages, facts.steps, strict=True)):
        totals = stage_figures(stage, database)
        # Only a mark keeps a study that arrives out of the pool.
        yield place, End.NOT_RETRIEVED, 0, arriving - totals.pool
        yield place, End.UNSCREENED, 0, totals.unscreened
        yield place, End.PARTIAL, 0, totals.partial
        yield place, End.CONFLICT, 0, totals.conflict
        yield place, End.NOT_SCREENED, 0, totals.not_screened
        reasons = exclusions_in(stage, database).by_reason if step.reasons else {0: totals.excluded}
        yield from ((place, End.EXCLUDED, pk, count) for pk, count in reasons.items())
        arriving = totals.included
    yield len(chain.stages), End.INCLUDED if chain.stages else End.UNSCREENED, 0, arriving
