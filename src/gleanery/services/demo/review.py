"""Setting up the demo, through the same services that its pages use."""

import random
import secrets

from gleanery.models.accounts import User
from gleanery.models.projects import Member
from gleanery.services.demo import literature
from gleanery.services.demo.annotation import annotate_demo
from gleanery.services.demo.duplicates import find_again
from gleanery.services.demo.finished import finish_demo
from gleanery.services.demo.full_texts import attach_demo_pdfs
from gleanery.services.demo.importing import search_databases, search_register
from gleanery.services.demo.moving_in import preview_demo_files
from gleanery.services.demo.people import demo_user, gather_team
from gleanery.services.demo.pilots import pilot_demo
from gleanery.services.demo.prisma import exclude_reports, screen_cited, search_citations
from gleanery.services.demo.question_import import assess_bias
from gleanery.services.demo.ranking import prioritise_demo
from gleanery.services.demo.screening import screen_demo
from gleanery.services.projects.lifecycle import create_project, memberships_of

OWNER_EMAIL = "admin@example.org"

_NAME = "Demo: fictamine for wobble syndrome"
_DESCRIPTION = (
    "Does fictamine improve behaviour in animal models of wobble syndrome?\n\n"
    "The drug, the disease, the papers and the reviewers are all invented."
)
_FINISHED_NAME = "Demo: scoping review, finished"
_FINISHED_DESCRIPTION = (
    "How much is there on fictamine? One reviewer screened until the stopping test was met.\n\n"
    "All of it is invented."
)


def install_demo() -> str:
    """Adds the review unless its owner has it already. Returns the owner's new password."""
    password = secrets.token_urlsafe(12)
    user = demo_user(OWNER_EMAIL, "Demo admin")
    user.set_password(password)
    user.is_active = True
    user.save()
    if not memberships_of(user).filter(project__name=_NAME).exists():
        _build(create_project(user, name=_NAME, description=_DESCRIPTION))
    return password


def install_finished_demo() -> None:
    """Adds the second review, for the same owner, unless they have it already."""
    user = User.objects.get(email=OWNER_EMAIL)
    if not memberships_of(user).filter(project__name=_FINISHED_NAME).exists():
        finish_demo(create_project(user, name=_FINISHED_NAME, description=_FINISHED_DESCRIPTION))


def _build(owner: Member) -> None:
    chance = random.Random(1)
    reviewers = gather_team(owner)
    papers = literature.papers(120, chance)
    search_databases(owner, papers)
    # Every search comes first, since the stopping test samples only what is drawn after the last.
    find_again(owner, papers)
    cited = search_citations(owner, papers)
    search_register(owner)
    full_texts = screen_demo(owner, reviewers, papers, chance)
    attach_demo_pdfs(owner, full_texts)
    annotate_demo(owner, reviewers, papers, full_texts)
    assess_bias(owner, reviewers[0], full_texts)
    pilot_demo(owner, reviewers)
    exclude_reports(reviewers, full_texts)
    screen_cited(reviewers, cited, full_texts)
    prioritise_demo(owner)
    preview_demo_files(owner)
