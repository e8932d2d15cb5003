"""The demo's first searches: two with a damaged record, and a table whose columns are unknown."""

from datetime import date

from django.core.files.uploadedfile import SimpleUploadedFile

from gleanery.core.citations.writing import ris_text
from gleanery.models.projects import Member
from gleanery.models.studies import SourceKind
from gleanery.services.demo.literature import Paper
from gleanery.services.jobs.runner import run_job
from gleanery.services.searches.uploading import SearchDetails, upload_search

_DAY = date(2026, 1, 15)
_UNREADABLE = b"TY  - JOUR\nT?  - A made-up record whose title tag is damaged\nER  - \n"
_REGISTER = """Entry,What is planned,Who plans it,Begun
PR-1,Fictamine and balance in aged mice with wobble syndrome,"Example, A.",2024
PR-2,A repeat of the first fictamine experiment in three laboratories,"Sample, B.",2025
"""


def search_databases(owner: Member, papers: list[Paper]) -> None:
    for source, found in (("Imaginary Index", papers[:80]), ("Madeup Base", papers[80:])):
        search_database(owner, source, found, _UNREADABLE)


def search_database(owner: Member, source: str, found: list[Paper], more: bytes = b"") -> None:
    content = "".join(ris_text(paper.record) for paper in found).encode() + more
    details = SearchDetails(f"{source} search", source=source, searched_on=_DAY)
    run_job(upload_search(owner, SimpleUploadedFile("demo.ris", content), details).job_id)


def search_register(owner: Member) -> None:
    """It imports nothing until someone chooses its columns."""
    details = SearchDetails("Planned experiments", SourceKind.REGISTER, "Pretend Register", _DAY)
    file = SimpleUploadedFile("register.csv", _REGISTER.encode())
    run_job(upload_search(owner, file, details).job_id)
