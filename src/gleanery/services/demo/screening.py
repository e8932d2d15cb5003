"""The demo's two screening stages, each part of the way through after ten days' work."""

import random
from datetime import timedelta

from django.utils import timezone

from gleanery.core.screening.rule import PRESETS, Preset, Verdict
from gleanery.models.projects import Member
from gleanery.models.stages import ReasonPolicy, Stage, StageKind
from gleanery.services.access import locked
from gleanery.services.demo.literature import NO_DATA, NOT_ANIMALS, OTHER_DISEASE, OTHER_DRUG, Paper
from gleanery.services.paging import Paging
from gleanery.services.screening.decisions import decide
from gleanery.services.screening.judgements import Choice
from gleanery.services.screening.rulings import conflicts, rule
from gleanery.services.stages.editing import create_stage
from gleanery.services.stages.pools import entry_for, pool_of
from gleanery.services.stages.queue import hold
from gleanery.services.stages.settings import ReasonSetting, rule_settings
from gleanery.services.statistics.checkpoints import record_daily_checkpoint

# How much of their share the reviewers have done by the end of each day, with a weekend off.
_EFFORT = (0.05, 0.15, 0.3, 0.4, 0.4, 0.4, 0.55, 0.7, 0.8, 1)
# The owner settles so many conflicts with a decision, and one more with a ruling.
_AS_THIRD_REVIEWER = 4
_CRITERIA = {
    "inclusion_criteria": (
        "Live animals of any species\nA model of wobble syndrome\n"
        "A fictamine group and a control group\nAny behavioural outcome"
    ),
    "exclusion_criteria": "Cells, tissue or people only\nReviews and comments\nOther drugs only",
    "include_keywords": ["fictamine", "wobble syndrome", "rats", "mice", "zebrafish", "random*"],
    "exclude_keywords": ["in vitro", "cultur*", "review", "patients", "placebozine"],
    "reasons": [ReasonSetting(each) for each in (NOT_ANIMALS, OTHER_DISEASE, OTHER_DRUG, NO_DATA)],
}


def screen_demo(
    owner: Member, reviewers: list[Member], papers: list[Paper], chance: random.Random
) -> Stage:
    """Returns the last stage. A study's number is its place in `papers`, from 1."""
    titles = create_stage(owner, StageKind.SCREENING, name="Title and abstract", **_CRITERIA)
    full_texts = create_stage(
        owner,
        StageKind.SCREENING,
        name="Full text",
        instructions="Read the methods before you decide.",
        fed_by_id=titles.pk,
        reason_policy=ReasonPolicy.REQUIRED,
        **rule_settings(PRESETS[Preset.DUAL_RECONCILED]),
        **_CRITERIA,
    )
    today = timezone.now()
    order = chance.sample(range(1, len(papers) + 1), len(papers))
    for day, effort in enumerate(_EFFORT):
        record_daily_checkpoint(owner.project_id, today - timedelta(days=len(_EFFORT) - day))
        for stage in (titles, full_texts):
            reasons = dict(stage.reasons.values_list("label", "pk"))
            pool = set(pool_of(stage).values_list("number", flat=True))
            numbers = [number for number in order if number in pool]
            for reviewer, share in zip(reviewers, (0.75, 0.6), strict=True):
                due = numbers[: int(share * len(numbers) * effort)]
                decided = stage.decisions.filter(member=reviewer)
                done = set(decided.values_list("entry__study__number", flat=True))
                for number in (each for each in due if each not in done):
                    choice = _choice(papers[number - 1], reasons, slips=chance.random() < 0.1)
                    decide_as_served(reviewer, stage, number, choice)
    for at, conflict in enumerate(conflicts(owner, titles.pk, Paging(page_size=5)).items):
        paper = papers[conflict.study.number - 1]
        reasons = dict(titles.reasons.values_list("label", "pk"))
        settle = decide if at < _AS_THIRD_REVIEWER else rule
        settle(owner, titles.pk, conflict.study.number, _choice(paper, reasons, slips=False))
    return full_texts


def decide_as_served(reviewer: Member, stage: Stage, number: int, choice: Choice) -> None:
    """The order is random like the queue's, but the same in every demo."""
    with locked(stage.project_id):
        hold(reviewer, entry_for(stage, number))
        decide(reviewer, stage.pk, number, choice)


def _choice(paper: Paper, reasons: dict[str, int], *, slips: bool) -> Choice:
    if slips and not paper.flaw:
        return Choice(Verdict.EXCLUDE, reasons[OTHER_DISEASE], "I am not sure about the model.")
    if slips or not paper.flaw:
        return Choice(Verdict.INCLUDE)
    return Choice(Verdict.EXCLUDE, reasons[paper.flaw])
