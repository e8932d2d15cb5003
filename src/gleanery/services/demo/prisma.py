"""What fills out the demo's PRISMA diagram: other methods, companion papers, and exclusions."""

import random
from dataclasses import replace
from datetime import date

from django.core.files.uploadedfile import SimpleUploadedFile

from gleanery.core.citations.writing import ris_text
from gleanery.core.screening.rule import Status, Verdict
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.models.studies import SourceKind
from gleanery.services.demo import literature
from gleanery.services.duplicates.pairs import matching_jobs
from gleanery.services.investigations.linking import link_reports
from gleanery.services.jobs.runner import run_job
from gleanery.services.screening.decisions import decide
from gleanery.services.screening.judgements import Choice
from gleanery.services.searches.uploading import SearchDetails, upload_search
from gleanery.services.stages.lookup import screening_stages

_TOPICS = ("sleep", "appetite", "tail posture", "whisker twitching", "burrowing")


def search_citations(owner: Member, papers: list[literature.Paper]) -> range:
    """Five new papers, whose numbers it returns, and one that a database has found already."""
    records = [
        replace(paper.record, title=f"Notes on {topic} after fictamine, from a wobble laboratory")
        for paper, topic in zip(literature.papers(5, random.Random(2)), _TOPICS, strict=True)
    ]
    content = "".join(map(ris_text, [*records, papers[20].record])).encode()
    details = SearchDetails(
        "Reference lists", SourceKind.OTHER, "Citation searching", date(2026, 2, 3)
    )
    search = upload_search(owner, SimpleUploadedFile("demo.ris", content), details)
    run_job(search.job_id)
    for job in matching_jobs(owner.project_id).order_by("pk"):
        run_job(job.pk)
    search.refresh_from_db()
    link_reports(owner, search.first_number, search.first_number + 1)
    return range(search.first_number, search.first_number + len(records))


def screen_cited(reviewers: list[Member], numbers: range, full_texts: Stage) -> None:
    titles, reasons = screening_stages(full_texts.project_id)[0], list(full_texts.reasons.all())
    for reviewer in reviewers:
        for number in numbers:
            decide(reviewer, titles.pk, number, Choice(Verdict.INCLUDE))
    for reviewer, reason in zip(reviewers, reasons[-2:], strict=True):
        for number in numbers[:3]:
            decide(reviewer, full_texts.pk, number, Choice(Verdict.INCLUDE))
        decide(reviewer, full_texts.pk, numbers[3], Choice(Verdict.EXCLUDE, reasons[0].pk))
        decide(reviewer, full_texts.pk, numbers[4], Choice(Verdict.EXCLUDE, reason.pk))


def exclude_reports(reviewers: list[Member], full_texts: Stage) -> None:
    """Three that nobody had begun."""
    untouched = full_texts.entries.filter(in_pool=True, status=Status.UNSCREENED).order_by("-study")
    numbers = untouched.values_list("study__number", flat=True)
    for number, reason in zip(numbers[:3], full_texts.reasons.all()[1:], strict=False):
        for reviewer in reviewers:
            decide(reviewer, full_texts.pk, number, Choice(Verdict.EXCLUDE, reason.pk))
