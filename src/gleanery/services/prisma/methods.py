"""Gathering what was really done, for the methods paragraph."""

from collections import Counter
from importlib.metadata import version

from django.db.models import Count, Min, Q
from django.utils import timezone

from gleanery.core.prisma.conduct import Conduct, Stop
from gleanery.core.prisma.methods import Draft, draft_of
from gleanery.core.roles import Role
from gleanery.core.screening.rule import SETTLED
from gleanery.models.duplicates import PairState, StudyPair
from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import Stage
from gleanery.services.paging import Paging
from gleanery.services.prisma.counting import diagram_in
from gleanery.services.prisma.fates import rows_of
from gleanery.services.snapshots import snapshot
from gleanery.services.statistics.agreement import agreement_in

_ADMINS = (Role.OWNER, Role.ADMIN)
_RULE = ("min_decisions", "min_agreement", "tiebreak")


def methods_of(actor: Member) -> Draft:
    """Totals over settled studies, and as much of the agreement as the member may read."""
    with snapshot() as database:
        diagram = diagram_in(actor.project_id, database)
        judged = StudyPair.objects.using(database).filter(
            project_id=actor.project_id,
            state__in=(PairState.MERGED, PairState.DISTINCT),
            judged_by__isnull=False,
        )
        return draft_of(
            diagram.facts,
            {stage.pk: _conduct(actor, stage, database) for stage in diagram.chain.stages},
            version=version("gleanery"),
            by_hand=judged.exists(),
        )


def _conduct(actor: Member, stage: Stage, database: str) -> Conduct:
    settled = Q(entry__stage=stage, entry__in_pool=True, entry__status__in=SETTLED)
    decisions = Decision.objects.using(database).filter(settled)
    made = list(decisions.values_list("member", "imported").annotate(Count("pk")))
    rulings = Ruling.objects.using(database).filter(settled)
    ruled = Counter(dict(rulings.values_list("imported").annotate(Count("pk"))))
    deciders = {member_id for member_id, _, _ in made}
    privileged = Member.objects.using(database).filter(
        Q(role__in=_ADMINS) | Q(past_role__in=_ADMINS) | Q(reconciles=stage), pk__in=deciders
    )
    events = Event.objects.using(database).filter(project_id=stage.project_id, stage=stage)
    # Events too, since a correction moves a decision's own time forward.
    deciding = events.filter(kind__in=("decision.made", "decision.imported"), removed_study="")
    starts = (
        deciding.aggregate(at=Min("at")),
        stage.decisions.using(database).aggregate(at=Min("decided_at")),
    )
    began = min((each["at"] for each in starts if each["at"]), default=timezone.now())
    changes = events.filter(kind="stage.changed", at__gt=began).values_list("data", flat=True)
    spells = stage.prioritisations.using(database).filter(rankings__gt=0)
    agreement = agreement_in(actor, stage.pk, Paging(page_size=1))
    return Conduct(
        stage.rule,
        by_decisions=_by_decisions(stage, database),
        reviewers=len(deciders),
        rulings=ruled[False],
        imported_decisions=sum(count for _, imported, count in made if imported),
        imported_rulings=ruled[True],
        rule_changed=any(name in each["after"] for each in changes for name in _RULE),
        could_see_others=privileged.exists(),
        pilots=_pilots(stage, database),
        compared=agreement.studies,
        percent=None if agreement.left_out else agreement.percent,
        alpha=agreement.alpha,
        agreement_withheld=bool(agreement.blinded_by or agreement.left_out),
        ranked_throughout=spells.filter(started_at__lte=began, ended_at=None).exists(),
        stop=_stop(stage, database),
    )


def _by_decisions(stage: Stage, database: str) -> dict[int, int]:
    query = f"""
        SELECT (SELECT count(*) FROM gleanery_decision d WHERE d.entry_id = p.id), count(*)
        FROM gleanery_poolentry p
        WHERE p.stage_id = {stage.pk:d} AND p.in_pool AND p.status IN ('included', 'excluded')
        GROUP BY 1
    """
    return {row[0]: row[1] for row in rows_of(query, database)}


def _pilots(stage: Stage, database: str) -> list[int]:
    ended = stage.pilots.using(database).exclude(ended_at=None).values("round")
    entries = stage.entries.using(database).filter(pilot_round__gt=0, pilot_round__in=ended)
    done = entries.filter(in_pool=True).exclude(taken_by="").order_by("pilot_round")
    return [size for _, size in done.values_list("pilot_round").annotate(Count("pk"))]


def _stop(stage: Stage, database: str) -> Stop | None:
    for each in stage.closures.using(database).filter(reopened_at=None):
        test = (each.recall_target, each.confidence, each.p_value, each.is_met)
        return Stop(timezone.localdate(each.closed_at), each.screened, each.pool, *test)
    return None
