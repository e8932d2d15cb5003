"""Finding PDFs. A study has its own, and those of the studies that are merged into it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import BooleanField, Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce

from gleanery.core.errors import Code, Refusal
from gleanery.models.full_texts import Pdf
from gleanery.models.projects import Member
from gleanery.models.studies import Study
from gleanery.services.prepared import prepared

_HAS_PDF = RawSQL(
    """(EXISTS (SELECT 1 FROM gleanery_pdf f WHERE f.study_id = gleanery_study.id)
    OR EXISTS (SELECT 1 FROM gleanery_study m JOIN gleanery_pdf f ON f.study_id = m.id
        WHERE m.merged_into_id = gleanery_study.id))""",
    [],
    BooleanField(),
)
"""As SQL, because the screening page asks it with every decision."""


def pdfs_in(actor: Member) -> QuerySet[Pdf]:
    pdfs = Pdf.objects.filter(study__project_id=actor.project_id)
    return pdfs.exclude(study__search__published=False, study__merged_into=None)


def lacking_pdfs(studies: QuerySet[Study]) -> QuerySet[Study]:
    """Each is looked up, so that a page of them costs no pass over the project."""
    own, merged = Q(study=OuterRef("pk")), Q(study__merged_into=OuterRef("pk"))
    return studies.filter(~Exists(Pdf.objects.filter(own)), ~Exists(Pdf.objects.filter(merged)))


def pdf_of(actor: Member, pdf_id: int) -> Pdf:
    for pdf in pdfs_in(actor).filter(pk=pdf_id).select_related("study__merged_into"):
        return pdf
    raise Refusal(Code.NOT_FOUND, "This project has no such PDF. It may have been removed.")


def pdfs_by_study(study_ids: Sequence[int]) -> dict[int, list[Pdf]]:
    """Oldest first. A file that two merged studies both have is listed once."""
    found: dict[int, dict[str, Pdf]] = defaultdict(dict)
    rows = pdfs_on(study_ids).annotate(shown_on=Coalesce("study__merged_into", "study"))
    for pdf in rows.select_related("attached_by__user").order_by("pk"):
        found[pdf.shown_on].setdefault(pdf.sha256, pdf)
    return {study_id: list(found[study_id].values()) for study_id in study_ids}


def pdfs_of(study: Study) -> list[Pdf]:
    return pdfs_by_study([study.pk])[study.pk]


def pdfs_on(study_ids: Sequence[int]) -> QuerySet[Pdf]:
    merged = Study.objects.filter(merged_into__in=study_ids).values_list("pk", flat=True)
    return Pdf.objects.filter(study__in=[*study_ids, *merged])


def with_pdfs(study_ids: Sequence[int]) -> tuple[list[Study], dict[int, list[Pdf]]]:
    """The studies in that order, with their citations, and the PDFs of those that have any.

    Where none has, it takes one query.
    """
    found = {study.pk: study for study in _with_citations(list(study_ids))}
    having = [pk for pk, study in found.items() if study.has_pdf]
    return [found[pk] for pk in study_ids if pk in found], pdfs_by_study(having) if having else {}


@prepared
def _with_citations(study_ids: list[int]) -> QuerySet[Any]:
    studies = Study.objects.filter(pk__in=study_ids).order_by()
    return studies.select_related("citation").annotate(has_pdf=_HAS_PDF)
