"""The diagram's numbers, from one moment of the database."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Exists, OuterRef

from gleanery.core.prisma.boxes import Flow
from gleanery.core.prisma.facts import End, Facts, Fate, Source, Step
from gleanery.core.prisma.flow import flow_of
from gleanery.models.duplicates import PairState, StudyPair
from gleanery.models.projects import Member
from gleanery.models.ranking import Prioritisation
from gleanery.models.screening import Decision
from gleanery.models.stages import ExclusionReason
from gleanery.models.studies import Search
from gleanery.services.investigations.lookup import investigations_in
from gleanery.services.prisma.choosing import Chain, chain_of
from gleanery.services.prisma.fates import among, fates_sql, in_project, rows_of
from gleanery.services.prisma.totals import fates_counted
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.fences import require_unfenced
from gleanery.services.studies.lookup import published_searches


@dataclass(frozen=True, slots=True)
class Diagram:
    chain: Chain
    facts: Facts
    flow: Flow


def diagram_of(actor: Member) -> Diagram:
    """Totals, which every member may read."""
    with snapshot() as database:
        return diagram_in(actor.project_id, database)


def diagram_in(project_id: UUID, database: str) -> Diagram:
    require_unfenced(project_id, database)
    chain = chain_of(project_id, database)
    searches = list(published_searches(project_id).using(database).defer("report").order_by("pk"))
    facts = Facts(
        list(_sources(searches)),
        list(_steps(chain, database)),
        chain.stages.index(chain.full_text) if chain.full_text else None,
        fates={},
        doubtful_pairs=_doubtful_pairs(project_id, database),
        unmatched=not all(each.matched for each in searches),
    )
    facts = replace(
        facts,
        fates=fates_counted(project_id, chain, facts, database),
        further_reports=_further_reports(project_id, chain, facts, database),
    )
    return Diagram(chain, facts, flow_of(facts))


def _doubtful_pairs(project_id: UUID, database: str) -> int:
    """Counted in an index alone, unless a removed search has yet to be deleted."""
    pairs = StudyPair.objects.using(database).filter(project_id=project_id, state=PairState.OPEN)
    hidden = Search.objects.using(database).filter(project_id=project_id, published=False)
    if hidden.filter(studies__isnull=False).exists():
        pairs = pairs.filter(first__search__published=True, second__search__published=True)
    return pairs.count()


def _sources(searches: list[Search]) -> Iterator[Source]:
    alike = defaultdict(list)
    for each in searches:
        alike[each.source_kind, (each.source or each.name).casefold()].append(each)
    for (kind, _), group in alike.items():
        yield Source(
            kind,
            group[0].source or group[0].name,
            tuple(each.pk for each in group),
            sum(each.record_count for each in group),
            tuple(each.searched_on for each in group),
        )


def _steps(chain: Chain, database: str) -> Iterator[Step]:
    reasons = list(ExclusionReason.objects.using(database).filter(stage__in=chain.stages))
    spells = Prioritisation.objects.using(database).filter(stage__in=chain.stages, rankings__gt=0)
    # Asked for each member, no database reads all the stage's decisions to find one.
    decided_since = Decision.objects.filter(
        member=OuterRef("stage__project__members"),
        stage=OuterRef("stage"),
        decided_at__gte=OuterRef("started_at"),
    )
    ranked = set(spells.filter(Exists(decided_since)).values_list("stage", flat=True))
    # Without a full-text stage, the last one's reasons are those that a reader looks for.
    by_reason = chain.options.early_reasons
    for stage in chain.stages:
        by_reason = by_reason or stage == (chain.full_text or chain.stages[-1])
        labels = {each.pk: each.label for each in reasons if each.stage_id == stage.pk}
        yield Step(stage.pk, stage.name, labels if by_reason else None, stage.pk in ranked)


def _further_reports(project_id: UUID, chain: Chain, facts: Facts, database: str) -> list[int]:
    reports = investigations_in(project_id, database)
    if not reports:
        return []
    fates = fates_sql(chain, facts, f"{in_project(facts)} AND t.number {among(reports)}")
    rows = rows_of(f"SELECT number, fate FROM ({fates}) f", database)
    included = sorted(number for number, code in rows if Fate.of(code).end is End.INCLUDED)
    first = {reports[number][0]: number for number in reversed(included)}
    return sorted(set(included) - set(first.values()))
