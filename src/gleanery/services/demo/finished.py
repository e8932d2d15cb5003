"""A second, small review whose work is over: one past member screened it, and it stopped early."""

import random

from django.utils import timezone

from gleanery.core.roles import Role
from gleanery.core.screening.rule import PRESETS, Preset, Verdict
from gleanery.core.stopping.history import Aim
from gleanery.models.projects import Member
from gleanery.models.stages import StageKind
from gleanery.services.accounts.users import nominal_user
from gleanery.services.demo import literature
from gleanery.services.demo.importing import search_database
from gleanery.services.demo.screening import decide_as_served
from gleanery.services.projects.members import add_member
from gleanery.services.screening.judgements import Choice
from gleanery.services.stages.editing import create_stage
from gleanery.services.stages.settings import rule_settings
from gleanery.services.stopping.assessing import assess
from gleanery.services.stopping.closing import close_stage

_PAPERS, _SCREENED = 50, 44
_AIM = Aim(recall_target=80)


def finish_demo(owner: Member) -> None:
    papers = literature.papers(_PAPERS, random.Random(3))
    search_database(owner, "Imaginary Index", papers)
    stage = create_stage(
        owner,
        StageKind.SCREENING,
        name="Title and abstract",
        inclusion_criteria="Any experiment with fictamine in live animals with wobble syndrome",
        **rule_settings(PRESETS[Preset.SINGLE]),
    )
    screener = add_member(owner.project, nominal_user("Demo reviewer C"), Role.REVIEWER)
    for number, paper in enumerate(papers[:_SCREENED], 1):
        verdict = Verdict.EXCLUDE if paper.flaw else Verdict.INCLUDE
        decide_as_served(screener, stage, number, Choice(verdict))
    # As unpacking leaves a member, whose place the owner can hand over.
    screener.past_role, screener.is_outside = screener.role, True
    screener.removed_at = timezone.now()
    screener.save()
    close_stage(owner, stage.pk, _AIM, preview=assess(owner, stage.pk, _AIM).token)
