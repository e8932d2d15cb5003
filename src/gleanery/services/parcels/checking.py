"""Whether the rows that a parcel has brought make a project that the product could have made."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import F, Max, Q

from gleanery.core.errors import Refusal
from gleanery.core.forms.definitions import from_stored
from gleanery.core.forms.system import system_id
from gleanery.core.parcels.file import damaged
from gleanery.models.forms.questions import Question, QuestionVersion
from gleanery.models.projects import Project
from gleanery.models.studies import Citation, Search, Study
from gleanery.services.operating.doctor.counts import search_faults
from gleanery.services.parcels.reading import MALFORMED
from gleanery.services.parcels.tables import tables
from gleanery.services.projects.details import ProjectDetails
from gleanery.services.questions.lookup import read_questions
from gleanery.services.stages.settings import cleaned, settings_of
from gleanery.services.statistics.auditing import count_misaligned

_AUDIT = "Use “Audit now” on the original’s statistics panel, and pack it anew"


def require_sound(project_id: UUID) -> None:
    try:
        fault = next(_faults(Project.objects.get(pk=project_id)), "")
    except Refusal as refusal:
        fault = refusal.detail.removesuffix(".")
    except MALFORMED as error:
        raise damaged("its settings or questions cannot be read") from error
    if fault:
        raise damaged(fault)


def _faults(project: Project) -> Iterator[str]:
    ProjectDetails(project.name, project.description, project.protocol_url).cleaned()
    for stage in project.stages.all():
        cleaned(settings_of(stage))
    yield from _study_faults(project)
    yield from _question_faults(project)
    for name in ("decision", "ruling", "setaside", "annotation", "owed"):
        if tables()[name].rows(project.pk).exclude(stage=F("entry__stage")).exists():
            yield f"a row of {name} is in two stages"
    if count_misaligned(project.pk, "default"):
        yield f"its statuses do not follow from its decisions. {_AUDIT}"


def _study_faults(project: Project) -> Iterator[str]:
    for search in Search.objects.filter(project=project):
        if search.published:
            yield from (each.removesuffix(".") for each in search_faults(search))
        elif search.citations.exists():
            yield "a search that was never published has citations"
    studies = Study.objects.filter(project=project)
    citations = Citation.objects.filter(search__project=project)
    if (
        (studies.aggregate(last=Max("number"))["last"] or 0) > project.last_study_number
        or studies.filter(merged_into__merged_into__isnull=False).exists()
        or studies.filter(imported__position=None).exists()
        or studies.exclude(search=F("imported__search")).exists()
        or studies.exclude(citation=F("imported")).exclude(citation__position=None).exists()
        or citations.filter(position=None, study=None).exists()
        or citations.filter(Q(position=0) | Q(position__gt=F("search__record_count"))).exists()
    ):
        yield "its studies do not fit their citations"


def _question_faults(project: Project) -> Iterator[str]:
    versions = QuestionVersion.objects.filter(question__project=project)
    for definition in versions.values_list("definition", flat=True).iterator():
        from_stored(definition)
    questions = Question.objects.filter(project=project)
    system = questions.exclude(system="").values_list("pk", "system")
    if (
        any(pk != system_id(project.pk, alias) for pk, alias in system)
        or versions.filter(number=F("question__version")).count() != questions.count()
    ):
        yield "its questions do not fit their versions"
    read_questions(project.pk)
