"""Setting up the demo, through the same services that its pages use."""

import random
import secrets
from datetime import date

from django.core.files.uploadedfile import SimpleUploadedFile

from gleanery.core.citations.writing import ris_text
from gleanery.core.roles import Role
from gleanery.models.accounts import User
from gleanery.models.projects import Member
from gleanery.services.demo import literature
from gleanery.services.demo.annotation import annotate_demo
from gleanery.services.demo.duplicates import find_again
from gleanery.services.demo.full_texts import attach_demo_pdfs
from gleanery.services.demo.moving_in import preview_demo_files
from gleanery.services.demo.pilots import pilot_demo
from gleanery.services.demo.prisma import exclude_reports, screen_cited, search_citations
from gleanery.services.demo.ranking import prioritise_demo
from gleanery.services.demo.screening import screen_demo
from gleanery.services.jobs.runner import run_job
from gleanery.services.projects.lifecycle import create_project, memberships_of
from gleanery.services.projects.members import add_member
from gleanery.services.studies.searches import SearchDetails, upload_search

OWNER_EMAIL = "admin@example.org"

_UNREADABLE = b"TY  - JOUR\nT?  - A made-up record whose title tag is damaged\nER  - \n"
_NAME = "Demo: fictamine for wobble syndrome"
_DESCRIPTION = (
    "Does fictamine improve behaviour in animal models of wobble syndrome?\n\n"
    "The drug, the disease, the papers and the reviewers are all invented."
)


def install_demo() -> str:
    """Adds the review unless its owner has it already. Returns the owner's new password."""
    password = secrets.token_urlsafe(12)
    user = _user(OWNER_EMAIL, "Demo admin")
    user.set_password(password)
    user.is_active = True
    user.save()
    if not memberships_of(user).filter(project__name=_NAME).exists():
        _build(create_project(user, name=_NAME, description=_DESCRIPTION))
    return password


def _build(owner: Member) -> None:
    chance = random.Random(1)
    reviewers = [
        add_member(
            owner.project,
            _user(f"reviewer-{letter.lower()}@example.org", f"Demo reviewer {letter}"),
            Role.REVIEWER,
        )
        for letter in "AB"
    ]
    papers = literature.papers(120, chance)
    for source, found in (("Imaginary Index", papers[:80]), ("Madeup Base", papers[80:])):
        content = "".join(ris_text(paper.record) for paper in found).encode() + _UNREADABLE
        details = SearchDetails(f"{source} search", source=source, searched_on=date(2026, 1, 15))
        run_job(upload_search(owner, SimpleUploadedFile("demo.ris", content), details).job_id)
    # Every search comes first, since the stopping test samples only what is drawn after the last.
    find_again(owner, papers)
    cited = search_citations(owner, papers)
    full_texts = screen_demo(owner, reviewers, papers, chance)
    attach_demo_pdfs(owner, full_texts)
    annotate_demo(owner, reviewers, papers, full_texts)
    pilot_demo(owner, reviewers)
    exclude_reports(reviewers, full_texts)
    screen_cited(reviewers, cited, full_texts)
    prioritise_demo(owner)
    preview_demo_files(owner)


def _user(email: str, name: str) -> User:
    """With a password that nobody knows. On a new instance, the first one is its administrator."""
    user = User.objects.filter(email=email).first()
    if user is None:
        user = User(email=email, name=name, is_administrator=not User.objects.exists())
        user.set_password(secrets.token_urlsafe())
        user.save()
    return user
