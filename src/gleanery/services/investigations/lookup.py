"""Which studies are reports of one investigation."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from gleanery.core import limits
from gleanery.core.investigations.circles import investigations_from
from gleanery.models.investigations import Companion
from gleanery.models.projects import Member
from gleanery.models.studies import Study
from gleanery.services.calculations.asking import Kind
from gleanery.services.studies.lookup import studies_in

NUMBER = Coalesce("study__merged_into__number", "study__number")
"""Of the study that stands for a `Companion`'s."""

_ROWS_A_LINK = 5
_STAYS = Q(study__search__published=True) | Q(study__merged_into__search__published=True)
"""Also true of a link that a search which is being removed leaves to a study that stays."""


def links_in(project_id: UUID, database: str = "default") -> QuerySet[Companion]:
    return Companion.objects.using(database).filter(_STAYS, project_id=project_id)


def links_of(project_id: UUID, numbers: Collection[int]) -> QuerySet[Companion]:
    """Those of the studies with these numbers, and of the studies merged into them."""
    heads = Study.objects.filter(project_id=project_id, number__in=numbers, merged_into=None)
    ids = list(heads.values_list("pk", flat=True))
    ids += Study.objects.filter(merged_into__in=ids).values_list("pk", flat=True)
    return Companion.objects.filter(_STAYS, study__in=ids)


def investigation_of(study: Study) -> tuple[int, ...]:
    """The numbers of the study and its companions, found without reading any other's links."""
    numbers = reached = {study.number}
    while circles := set(links_of(study.project_id, reached).values_list("circle", flat=True)):
        linked = links_in(study.project_id).filter(circle__in=circles)
        reached = set(linked.values_list(NUMBER, flat=True)) - numbers
        numbers = numbers | reached
    return tuple(sorted(numbers))


def investigations_in(project_id: UUID, database: str = "default") -> dict[int, tuple[int, ...]]:
    """For each study with companions, the numbers of all the reports. The first names them all."""
    return investigations_from(links_in(project_id, database).values_list(NUMBER, "circle"))


def reports_of(study: Study) -> list[Study]:
    """The study and its companions, by number, with their citations."""
    reports = studies_in(study.project_id).filter(number__in=investigation_of(study))
    return list(reports.select_related("citation").order_by("number"))


def all_investigations(actor: Member) -> list[tuple[int, ...]]:
    """Those with several reports."""
    return sorted(set(investigations_in(actor.project_id).values()))


def links_read(actor: Member) -> int:
    """What following them all costs, as a calculation's size."""
    links = Companion.objects.filter(project_id=actor.project_id)
    return _ROWS_A_LINK * links[: limits.CALCULATION_ROWS_IN_A_REQUEST + 1].count()


INVESTIGATIONS = Kind(all_investigations, links_read)
