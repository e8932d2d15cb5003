"""The diagram, its lists and its paragraph, as calculations. Only what no tally counts is read."""

from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import Q, Sum

from gleanery.core import limits
from gleanery.core.prisma.boxes import Flow
from gleanery.core.prisma.facts import Facts, Fate
from gleanery.core.prisma.flow import flow_of
from gleanery.models.duplicates import PairState, StudyPair
from gleanery.models.prisma import ChosenReason
from gleanery.models.projects import Member
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import ExclusionReason
from gleanery.services.calculations.asking import Kind
from gleanery.services.investigations.lookup import links_read
from gleanery.services.prisma.counting import diagram_of
from gleanery.services.prisma.listing import numbers_behind
from gleanery.services.prisma.methods import methods_of
from gleanery.services.stages.lookup import screening_stages
from gleanery.services.studies.lookup import published_searches


@dataclass(frozen=True)
class Counted:
    """A diagram as it can be stored."""

    facts: Facts
    """Without its fates, which cannot be keys in JSON."""
    fates: list[tuple[Fate, int]]
    left_out: list[str]
    """The names of the screening stages on other branches."""

    @cached_property
    def flow(self) -> Flow:
        return flow_of(replace(self.facts, fates=dict(self.fates)))

    @property
    def full_text_stage_id(self) -> int | None:
        place = self.facts.full_text
        return None if place is None else self.facts.steps[place].stage_id


def counted(actor: Member) -> Counted:
    diagram = diagram_of(actor)
    facts, left_out = diagram.facts, [each.name for each in diagram.chain.left_out]
    return Counted(replace(facts, fates={}), list(facts.fates.items()), left_out)


def _diagram_size(actor: Member, *_: object) -> int:
    """The smaller arm, the doubtful pairs, the chosen reasons and the companion papers."""
    project_id, most = actor.project_id, limits.CALCULATION_ROWS_IN_A_REQUEST + 1
    is_other = Q(source_kind="other")
    arms = published_searches(project_id).aggregate(
        other=Sum("record_count", filter=is_other, default=0),
        databases=Sum("record_count", filter=~is_other, default=0),
    )
    pairs = StudyPair.objects.filter(project_id=project_id, state=PairState.OPEN)
    reasons = ExclusionReason.objects.filter(stage__project=project_id)
    chosen = ChosenReason.objects.filter(reason__in=reasons)
    read = pairs[:most].count() + chosen[:most].count() + links_read(actor)
    return int(min(arms.values())) + read


def _methods_size(actor: Member) -> int:
    decisions = Decision.objects.filter(stage__in=screening_stages(actor.project_id))
    rulings = Ruling.objects.filter(member__in=actor.project.members.all())
    most = limits.CALCULATION_ROWS_IN_A_REQUEST + 1
    imported = (each.filter(imported=True)[:most].count() for each in (decisions, rulings))
    return _diagram_size(actor) + sum(imported)


DIAGRAM = Kind(counted, _diagram_size)
BEHIND = Kind(numbers_behind, _diagram_size)
METHODS = Kind(methods_of, _methods_size)
