"""How far a stage's reviewers agree, over the decisions on its pool. Rulings play no part."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from gleanery.core.agreement.coefficients import (
    Estimate,
    Table,
    cohens_kappa,
    krippendorffs_alpha,
    percent_agreement,
)
from gleanery.core.screening.rule import Status, Verdict
from gleanery.core.statistics.counting import TOTALS, Family
from gleanery.core.statistics.votes import Votes, studies_by_votes
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.services.calculations.asking import Kind
from gleanery.services.calculations.sizes import begun_in
from gleanery.services.paging import Page, Paging, page_of
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.aligning import standing_decisions
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.statistics.reading import current_sheet, require_sees_team, sees_team
from gleanery.services.statistics.source import Source


@dataclass(frozen=True, slots=True)
class Pair:
    first: Member
    second: Member
    studies: int
    percent: Estimate | None
    kappa: Estimate | None


@dataclass(frozen=True, slots=True)
class Agreement:
    studies: int
    """Those with at least two decisions, apart from any that are left out."""
    left_out: int = 0
    """Partly screened studies that the reader is still to decide. They go whatever their votes."""
    blinded_by: int = 0
    """Conflicts that the reader is still to decide, and whose votes lean one way. While there are
    any, no figure is given: with them it would hint, and without them it would flatter the team."""
    percent: Estimate | None = None
    alpha: Estimate | None = None
    own_pairs_only: bool = False
    """Others' pairs would tell who voted how on a study that the reader is still to decide."""


@dataclass(frozen=True, slots=True)
class ByPair:
    """Both parts are of one moment."""

    overall: Agreement
    counts: list[tuple[int, int, bool, bool, int]]
    """Two members' ids, whether each included, and on how many studies."""

    def page(self, paging: Paging) -> Page[Pair]:
        """Those with most studies in common first."""
        tables: dict[tuple[int, int], dict[tuple[bool, bool], int]] = defaultdict(dict)
        for first, second, one, other, amount in self.counts:
            tables[first, second][one, other] = amount
        page = page_of(sorted(tables, key=lambda pair: (-sum(tables[pair].values()), pair)), paging)
        named = Member.objects.select_related("user")
        members = named.in_bulk({member_id for pair in page.items for member_id in pair})
        return page.map(lambda pair: pair_of(members[pair[0]], members[pair[1]], tables[pair]))


def agreement_in(actor: Member, stage_id: int, *, reveal: bool = False) -> Agreement:
    """From the tallies."""
    stage = screening_stage_of(actor, stage_id)
    with snapshot() as database:
        return _overall(actor, stage, Source(actor.project_id, database), reveal=reveal)


def agreement_by_pair(actor: Member, stage_id: int, reveal: bool) -> ByPair:
    """From the decisions, and only those on the studies that the overall figures rest on."""
    stage = _stage_with_team(actor, stage_id)
    with snapshot() as database:
        source = Source(actor.project_id, database)
        overall = _overall(actor, stage, source, reveal=reveal)
        is_hidden = overall.blinded_by or stage_id not in source.stages
        return ByPair(overall, [] if is_hidden else _counts(source, stage_id, actor, overall))


def _size(actor: Member, stage_id: int, reveal: bool) -> int:
    return begun_in(_stage_with_team(actor, stage_id))


BY_PAIR = Kind(agreement_by_pair, _size)


def _stage_with_team(actor: Member, stage_id: int) -> Stage:
    stage = screening_stage_of(actor, stage_id)
    require_sees_team(actor)
    return stage


def _overall(actor: Member, stage: Stage, source: Source, *, reveal: bool) -> Agreement:
    """An open tie counts for every reader, since it tells no more than the total of conflicts."""
    is_blind = not (actor.is_admin and reveal)
    only_oversees = actor.is_admin and not standing_decisions(stage).filter(member=actor).exists()
    rule = source.stages.get(stage.pk, stage).rule
    votes, to_decide, left_out, leaning = Counter[tuple[int, int]](), False, 0, 0
    for each, amount, others in _votes(stage, actor, source.database):
        status = each.status(rule)
        if is_blind and others and not each.is_ruled and status in rule.open_statuses:
            to_decide = True
            if status is Status.PARTIAL:
                left_out, amount = left_out + others, amount - others
            elif each.includes != each.excludes:
                leaning += others
        votes += Counter({(each.includes, each.excludes): amount})
    if leaning:
        return Agreement(votes.total(), left_out, blinded_by=leaning)
    unanimous = sum(amount for (i, e), amount in votes.items() if not (i and e))
    return Agreement(
        votes.total(),
        left_out,
        percent=percent_agreement(unanimous, votes.total()),
        alpha=krippendorffs_alpha(votes),
        own_pairs_only=to_decide and not only_oversees and sees_team(actor),
    )


def _votes(stage: Stage, actor: Member, database: str) -> list[tuple[Votes, int, int]]:
    """With their studies and, if those are unsettled, how many the actor has not decided."""
    families = [Family.PROJECT, Family.MEMBERSHIP]
    sheet, _ = current_sheet(stage.project_id, stage.pk, families, [actor.pk], database)
    everyone = studies_by_votes(sheet.get((Family.PROJECT, TOTALS), {}))
    own = studies_by_votes(sheet.get((Family.MEMBERSHIP, actor.pk), {}))
    return [(each, n, n - own[each]) for each, n in everyone.items() if each.decisions > 1]


def _counts(
    source: Source, stage_id: int, actor: Member, overall: Agreement
) -> list[tuple[int, int, bool, bool, int]]:
    stage, which, entries = source.stages[stage_id], "TRUE", source.votes(stage_id)
    by_votes = overall.left_out and not overall.own_pairs_only
    if overall.own_pairs_only:
        which = f"{actor.pk:d} IN (a.member_id, b.member_id)"
    elif by_votes:
        which = f"(v.i + v.e >= {stage.min_decisions:d} AND v.held = 0 OR v.ruling IS NOT NULL)"
    if not (by_votes or stage.fence_id):
        entries = f"""SELECT id AS entry_id FROM gleanery_poolentry
            WHERE stage_id = {stage_id:d} AND in_pool AND status <> 'unscreened'"""
    rows = source.rows(f"""
        SELECT a.member_id, b.member_id, a.verdict, b.verdict, count(*)
        FROM ({entries}) v
        CROSS JOIN gleanery_decision a CROSS JOIN gleanery_decision b
        WHERE a.entry_id = v.entry_id AND b.entry_id = v.entry_id AND a.member_id < b.member_id
            AND {source.stands(stage_id, "a")} AND {source.stands(stage_id, "b")} AND {which}
        GROUP BY 1, 2, 3, 4
    """)
    return [
        (first, second, one == Verdict.INCLUDE, other == Verdict.INCLUDE, amount)
        for first, second, one, other, amount in rows
    ]


def pair_of(first: Member, second: Member, table: Table) -> Pair:
    studies = sum(table.values())
    agreeing = sum(amount for (one, other), amount in table.items() if one == other)
    return Pair(first, second, studies, percent_agreement(agreeing, studies), cohens_kappa(table))
