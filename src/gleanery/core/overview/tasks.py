"""What is left to do in each step of a review."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from gleanery.core.overview.facts import Facts, ScreeningFacts, StageFacts

_USUAL_TEAM = 2


class Action(StrEnum):
    UPLOAD_SEARCH = "upload_search"
    AWAIT_IMPORT = "await_import"
    MEND_SEARCHES = "mend_searches"
    AWAIT_MATCHING = "await_matching"
    MATCH_AGAIN = "match_again"
    CHECK_DUPLICATES = "check_duplicates"
    INVITE = "invite"
    AWAIT_TEAM = "await_team"
    ADD_SCREENING_STAGE = "add_screening_stage"
    WRITE_CRITERIA = "write_criteria"
    SCREEN = "screen"
    END_PILOT = "end_pilot"
    ALLOCATE = "allocate"
    AWAIT_SCREENING = "await_screening"
    SETTLE_CONFLICTS = "settle_conflicts"
    NAME_RECONCILER = "name_reconciler"
    AWAIT_RECONCILER = "await_reconciler"
    ADD_FULL_TEXT_STAGE = "add_full_text_stage"
    FIND_PDFS = "find_pdfs"
    ADD_ANNOTATION_STAGE = "add_annotation_stage"
    ADD_QUESTIONS = "add_questions"
    ANNOTATE = "annotate"
    AWAIT_ANNOTATION = "await_annotation"
    RECONCILE = "reconcile"
    DECIDE_PROPOSALS = "decide_proposals"
    EXPORT = "export"
    DRAW_PRISMA = "draw_prisma"


@dataclass(frozen=True, slots=True)
class Task:
    action: Action
    stage_id: int | None = None
    count: int | None = None

    @property
    def is_waiting(self) -> bool:
        """It is in the hands of other people, or of a job."""
        return self.action.startswith("await_")


def for_searches(facts: Facts) -> Iterator[Task]:
    if facts.failed_searches:
        yield Task(Action.MEND_SEARCHES, count=facts.failed_searches)
    if facts.importing:
        yield Task(Action.AWAIT_IMPORT)
    elif not facts.studies:
        yield Task(Action.UPLOAD_SEARCH)


def for_duplicates(facts: Facts) -> Iterator[Task]:
    if facts.matching:
        yield Task(Action.AWAIT_MATCHING)
    elif facts.unmatched:
        yield Task(Action.MATCH_AGAIN)
    if facts.doubtful != 0:
        yield Task(Action.CHECK_DUPLICATES, count=facts.doubtful)


def for_team(facts: Facts) -> Iterator[Task]:
    """A stage whose decisions are all in, as after an import of them, needs nobody."""
    stages = (*facts.screening, *facts.annotation)
    wanted = [each.people if each.unfinished or not each.pool else 1 for each in stages]
    short = max(wanted, default=_USUAL_TEAM) - facts.members
    if short > facts.invited:
        yield Task(Action.INVITE, count=short - facts.invited)
    elif short > 0:
        yield Task(Action.AWAIT_TEAM, count=facts.invited)


def for_screening(facts: Facts) -> Iterator[Task]:
    if not (facts.screening or facts.annotation):
        yield Task(Action.ADD_SCREENING_STAGE)
    for stage in facts.screening:
        if not stage.reads_reports:
            yield from _screening(stage)


def for_conflicts(facts: Facts) -> Iterator[Task]:
    for stage in facts.screening:
        if not stage.reads_reports:
            yield from _disputes(stage, Action.SETTLE_CONFLICTS)


def for_full_texts(facts: Facts) -> Iterator[Task]:
    stages = [each for each in facts.screening if each.reads_reports]
    if not (stages or facts.annotation) and facts.screening and facts.screening[-1].included:
        yield Task(Action.ADD_FULL_TEXT_STAGE, count=facts.screening[-1].included)
    for stage in stages:
        # Some teams read at the publishers' sites, so PDFs come first only until one has begun.
        pdfs = [Task(Action.FIND_PDFS, stage.id)] if stage.lacks_pdfs else []
        work = [*_screening(stage), *_disputes(stage, Action.SETTLE_CONFLICTS)]
        yield from work + pdfs if stage.you_began else pdfs + work


def for_form(facts: Facts) -> Iterator[Task]:
    if not facts.annotation and facts.screening and facts.screening[-1].included:
        yield Task(Action.ADD_ANNOTATION_STAGE)
    for stage in facts.annotation:
        if not stage.has_questions:
            yield Task(Action.ADD_QUESTIONS, stage.id)


def for_annotation(facts: Facts) -> Iterator[Task]:
    for stage in facts.annotation:
        if stage.has_questions:
            yield from _work(stage, Action.ANNOTATE, Action.AWAIT_ANNOTATION)


def for_reconciliation(facts: Facts) -> Iterator[Task]:
    for stage in facts.annotation:
        yield from _disputes(stage, Action.RECONCILE)
        if stage.proposals:
            yield Task(Action.DECIDE_PROPOSALS, stage.id, stage.proposals)


def for_report(facts: Facts) -> Iterator[Task]:
    """Once every stage that there is has finished: a review may end after any of them."""
    stages = (*facts.screening, *facts.annotation)
    is_open = any(each.pool and not each.is_finished for each in stages)
    if facts.archived or (facts.studies and stages and not is_open):
        yield Task(Action.EXPORT)
        yield Task(Action.DRAW_PRISMA)


def _screening(stage: ScreeningFacts) -> Iterator[Task]:
    if not (stage.has_criteria or stage.you_began) and stage.unfinished == stage.pool:
        yield Task(Action.WRITE_CRITERIA, stage.id)
    yield from _work(stage, Action.SCREEN, Action.AWAIT_SCREENING)


def _work(stage: StageFacts, own: Action, others: Action) -> Iterator[Task]:
    if stage.yours:
        yield Task(own, stage.id, stage.yours)
    elif stage.piloting:
        yield Task(Action.END_PILOT, stage.id)
    elif stage.stalled:
        yield Task(Action.ALLOCATE, stage.id)
    elif stage.unfinished:
        yield Task(others, stage.id, stage.unfinished)


def _disputes(stage: StageFacts, own: Action) -> Iterator[Task]:
    if stage.disputed:
        others = Action.AWAIT_RECONCILER if stage.has_reconciler else Action.NAME_RECONCILER
        yield Task(own if stage.you_reconcile else others, stage.id, stage.disputed)
