"""Stored counts and statuses, against what they were worked out from."""

from collections.abc import Iterator

from django.db.models import Count, QuerySet

from gleanery.core.text import counted
from gleanery.models.projects import Project
from gleanery.models.studies import Search
from gleanery.services.annotations.recounting import count_wrong_headway
from gleanery.services.operating.doctor.faults import RESTORE, Fault
from gleanery.services.stages.lookup import screening_stages
from gleanery.services.statistics.auditing import count_misaligned, wrong_tallies
from gleanery.services.statistics.source import Source

_AUDIT = (
    "An admin of the project repairs it with “Audit now” on its statistics panel. "
    "Check any figures quoted since the last clean audit."
)


def searches(database: str) -> Iterator[Fault]:
    published = Search.objects.using(database).filter(published=True, project__deleted_at=None)
    for search in published.select_related("project"):
        yield from (Fault(each, RESTORE) for each in search_faults(search))


def search_faults(search: Search) -> Iterator[str]:
    numbers = (search.first_number, search.first_number + search.record_count - 1)
    studies = search.studies.aggregate(all=Count("pk"), merged=Count("merged_into"))
    in_place = search.studies.filter(number__range=numbers).count()
    for what, stored, found in (
        ("citations", search.record_count, search.citations.exclude(position=None).count()),
        ("studies", search.record_count, studies["all"]),
        ("studies with its numbers", studies["all"], in_place),
        ("merged studies", search.merged_count, studies["merged"]),
    ):
        if stored != found:
            where = f"The search “{search.name}” in “{search.project.name}”"
            yield f"{where} should have {stored:,} {what}, and has {found:,}."


def entries(database: str) -> Iterator[Fault]:
    for project in _projects(database):
        if count := count_misaligned(project.pk, database):
            amount = counted(count, "stored status does", "stored statuses do")
            yield Fault(f"In “{project.name}”, {amount} not follow from the decisions.", _AUDIT)
        if count := count_wrong_headway(project.pk, database):
            amount = counted(count, "stored state or count does", "stored states or counts do")
            yield Fault(f"In “{project.name}”, {amount} not follow from the annotations.", _AUDIT)


def tallies(database: str) -> Iterator[Fault]:
    for project in _projects(database):
        source = Source(project.pk, database)
        for stage in screening_stages(project.pk, database):
            if count := len(wrong_tallies(source, stage.pk)):
                amount = counted(count, "stored count differs", "stored counts differ")
                where = f"In the stage “{stage.name}” of “{project.name}”"
                yield Fault(f"{where}, {amount} from a recount.", _AUDIT)


def _projects(database: str) -> QuerySet[Project]:
    return Project.objects.using(database).filter(deleted_at=None).order_by("created_at")
