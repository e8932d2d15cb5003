"""Gathering what was really done, for the methods paragraph."""

from collections import Counter
from datetime import datetime
from importlib.metadata import version

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from gleanery.core.prisma.conduct import Conduct, Stop
from gleanery.core.prisma.methods import Draft, draft_of
from gleanery.core.roles import Role
from gleanery.core.screening.rule import SETTLED
from gleanery.core.statistics.votes import studies_by_votes
from gleanery.models.duplicates import PairState, StudyPair
from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.models.screening import Ruling
from gleanery.models.stages import Stage
from gleanery.services.prisma.counting import diagram_in
from gleanery.services.snapshots import snapshot
from gleanery.services.statistics.agreement import agreement_in
from gleanery.services.statistics.reading import stage_counts

_ADMINS = (Role.OWNER, Role.ADMIN)
_RULE = ("min_decisions", "min_agreement", "tiebreak")


def methods_of(actor: Member) -> Draft:
    """Totals over settled studies, and as much of the agreement as the member may read."""
    with snapshot() as database:
        diagram = diagram_in(actor.project_id, database)
        judged = StudyPair.objects.using(database).filter(
            judged_by__in=actor.project.members.using(database),
            state__in=(PairState.MERGED, PairState.DISTINCT),
        )
        return draft_of(
            diagram.facts,
            {stage.pk: _conduct(actor, stage, database) for stage in diagram.chain.stages},
            version=version("gleanery"),
            by_hand=judged.exists(),
        )


def _conduct(actor: Member, stage: Stage, database: str) -> Conduct:
    by_decisions, ruled = Counter[int](), 0
    for votes, studies in studies_by_votes(stage_counts(stage, database)).items():
        if votes.is_settled(stage.rule):
            by_decisions[votes.decisions] += studies
            ruled += studies * votes.is_ruled
    members = Member.objects.using(database).filter(project_id=stage.project_id)
    settled = stage.entries.filter(pk=OuterRef("entry"), in_pool=True, status__in=SETTLED)
    decisions = stage.decisions.using(database).filter(Exists(settled))
    # Asked for each member's first, no database reads all the stage's decisions to find them.
    first = decisions.filter(member=OuterRef("pk")).order_by("decided_at").values("member")[:1]
    deciders = set(members.values_list(Subquery(first), flat=True)) - {None}
    privileged = Q(role__in=_ADMINS) | Q(past_role__in=_ADMINS) | Q(reconciles=stage)
    rulings = Ruling.objects.using(database).filter(Exists(settled), member__in=members)
    imported_rulings = rulings.filter(imported=True).count()
    began = _began(stage, members, database)
    # By kind alone: given a stage, the database would go through all of that stage's events.
    edits = Event.objects.using(database).filter(project=stage.project_id, kind="stage.changed")
    changes = [each.data for each in edits if each.stage_id == stage.pk and each.at > began]
    spells = stage.prioritisations.using(database).filter(rankings__gt=0)
    agreement = agreement_in(actor, stage.pk)
    return Conduct(
        stage.rule,
        by_decisions=by_decisions,
        reviewers=len(deciders),
        rulings=ruled - imported_rulings,
        imported_decisions=decisions.filter(imported=True).count(),
        imported_rulings=imported_rulings,
        rule_changed=any(name in each["after"] for each in changes for name in _RULE),
        could_see_others=members.filter(privileged, pk__in=deciders).exists(),
        pilots=_pilots(stage, database),
        compared=agreement.studies,
        percent=None if agreement.left_out else agreement.percent,
        alpha=agreement.alpha,
        agreement_withheld=bool(agreement.blinded_by or agreement.left_out),
        ranked_throughout=spells.filter(started_at__lte=began, ended_at=None).exists(),
        stop=_stop(stage, database),
    )


def _began(stage: Stage, members: QuerySet[Member], database: str) -> datetime:
    """When the first decision was made. Events too, since a correction moves its time forward."""
    own = stage.decisions.filter(member=OuterRef("pk")).order_by("decided_at")
    firsts = members.values_list(Subquery(own.values("decided_at")[:1]), flat=True)
    deciding = Event.objects.using(database).filter(
        stage=stage, kind__in=("decision.made", "decision.imported"), removed_study=""
    )
    moments = [*firsts, deciding.order_by("at").values_list("at", flat=True).first()]
    return min(filter(None, moments), default=timezone.now())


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
