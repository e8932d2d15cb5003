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
from gleanery.services.paging import Page, Paging, page_of
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.aligning import standing_decisions
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.statistics.reading import current_sheet, sees_team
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
    pairs: Page[Pair] | None = None
    """Those with most studies in common first; none for a reader who may not see the team."""
    own_pairs_only: bool = False
    """Others' pairs would tell who voted how on a study that the reader is still to decide."""


def agreement_in(
    actor: Member, stage_id: int, paging: Paging | None, *, reveal: bool = False
) -> Agreement:
    """An open tie counts for every reader, since it tells no more than the total of conflicts.

    Only the pairs read the decisions. Without `paging` they are left out.
    """
    stage = screening_stage_of(actor, stage_id)
    is_blind = not (actor.is_admin and reveal)
    only_oversees = actor.is_admin and not standing_decisions(stage).filter(member=actor).exists()
    with snapshot() as database:
        source = Source(actor.project_id, database)
        rule = source.stages.get(stage.pk, stage).rule
        votes, to_decide, left_out, leaning = Counter[tuple[int, int]](), False, 0, 0
        for each, amount, others in _votes(stage, actor, database):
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
        own_only = to_decide and not only_oversees
        if own_only:
            which = f"{actor.pk:d} IN (a.member_id, b.member_id)"
        elif left_out:
            which = f"(v.i + v.e >= {rule.min_decisions:d} AND v.held = 0 OR v.ruling IS NOT NULL)"
        else:
            which = "TRUE"
        pairs = None
        if paging and sees_team(actor):
            by_votes = bool(left_out) and not own_only
            pairs = _pairs(source, stage.pk, paging, which, by_votes=by_votes)
    unanimous = sum(amount for (i, e), amount in votes.items() if not (i and e))
    return Agreement(
        votes.total(),
        left_out,
        percent=percent_agreement(unanimous, votes.total()),
        alpha=krippendorffs_alpha(votes),
        pairs=pairs,
        own_pairs_only=own_only and pairs is not None,
    )


def _votes(stage: Stage, actor: Member, database: str) -> list[tuple[Votes, int, int]]:
    """With their studies and, if those are unsettled, how many the actor has not decided."""
    families = [Family.PROJECT, Family.MEMBERSHIP]
    sheet, _ = current_sheet(stage.project_id, stage.pk, families, [actor.pk], database)
    everyone = studies_by_votes(sheet.get((Family.PROJECT, TOTALS), {}))
    own = studies_by_votes(sheet.get((Family.MEMBERSHIP, actor.pk), {}))
    return [(each, n, n - own[each]) for each, n in everyone.items() if each.decisions > 1]


def _pairs(
    source: Source, stage_id: int, paging: Paging, which: str, *, by_votes: bool
) -> Page[Pair]:
    """`which` is an SQL condition on two decisions, `a` and `b`, or `by_votes` on a study `v`."""
    tables: dict[tuple[int, int], dict[tuple[bool, bool], int]] = defaultdict(dict)
    entries = source.votes(stage_id)
    if not (by_votes or source.stages[stage_id].fence_id):
        entries = f"""SELECT id AS entry_id FROM gleanery_poolentry
            WHERE stage_id = {stage_id:d} AND in_pool AND status <> 'unscreened'"""
    for first, second, one, other, amount in source.rows(f"""
        SELECT a.member_id, b.member_id, a.verdict, b.verdict, count(*)
        FROM ({entries}) v
        CROSS JOIN gleanery_decision a CROSS JOIN gleanery_decision b
        WHERE a.entry_id = v.entry_id AND b.entry_id = v.entry_id AND a.member_id < b.member_id
            AND {source.stands(stage_id, "a")} AND {source.stands(stage_id, "b")} AND {which}
        GROUP BY 1, 2, 3, 4
    """):
        tables[first, second][one == Verdict.INCLUDE, other == Verdict.INCLUDE] = amount
    page = page_of(sorted(tables, key=lambda pair: (-sum(tables[pair].values()), pair)), paging)
    named = Member.objects.using(source.database).select_related("user")
    members = named.in_bulk({member_id for pair in page.items for member_id in pair})
    return page.map(lambda pair: pair_of(members[pair[0]], members[pair[1]], tables[pair]))


def pair_of(first: Member, second: Member, table: Table) -> Pair:
    studies = sum(table.values())
    agreeing = sum(amount for (one, other), amount in table.items() if one == other)
    return Pair(first, second, studies, percent_agreement(agreeing, studies), cohens_kappa(table))
