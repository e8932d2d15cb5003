"""A late search of the demo that finds many of its papers again."""

from dataclasses import replace
from datetime import date

from django.core.files.uploadedfile import SimpleUploadedFile

from gleanery.core.citations.writing import ris_text
from gleanery.models.duplicates import PairState
from gleanery.models.projects import Member
from gleanery.services.demo.literature import Paper
from gleanery.services.duplicates.merging import judge_pair
from gleanery.services.duplicates.pairs import list_pairs, matching_jobs
from gleanery.services.jobs.runner import run_job
from gleanery.services.paging import Paging
from gleanery.services.searches.uploading import SearchDetails, upload_search


def find_again(owner: Member, papers: list[Paper]) -> None:
    """Twelve records are certain duplicates, and three are doubtful. The erratum is told apart."""
    records = [paper.record for paper in papers[:15]]
    found = [
        *(replace(each, title=each.title.upper(), abstract="") for each in records[:6]),
        *(replace(each, pages="", language="English") for each in records[6:12]),
        replace(records[12], volume="99"),
        replace(records[13], title=f"Erratum: {records[13].title}", abstract=""),
        replace(records[14], pages="1001-1009"),
    ]
    content = "".join(map(ris_text, found)).encode()
    source = "Pretend Library"
    details = SearchDetails(f"{source} search", source=source, searched_on=date(2026, 1, 22))
    run_job(upload_search(owner, SimpleUploadedFile("demo.ris", content), details).job_id)
    for job in matching_jobs(owner.project_id).order_by("pk"):
        run_job(job.pk)
    for pair in list_pairs(owner, PairState.OPEN, Paging()).items:
        if pair.second.imported.title.startswith("Erratum"):
            judge_pair(owner, pair.pk, PairState.DISTINCT)
