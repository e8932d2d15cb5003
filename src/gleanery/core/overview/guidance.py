"""The steps of a review in order, how each stands, and the one task that comes next."""

from dataclasses import dataclass
from enum import StrEnum

from gleanery.core.overview import tasks
from gleanery.core.overview.facts import Facts
from gleanery.core.overview.tasks import Action, Task


class Step(StrEnum):
    SEARCHES = "searches"
    DUPLICATES = "duplicates"
    TEAM = "team"
    SCREENING = "screening"
    CONFLICTS = "conflicts"
    FULL_TEXTS = "full_texts"
    FORM = "form"
    ANNOTATION = "annotation"
    RECONCILIATION = "reconciliation"
    REPORT = "report"


class StepState(StrEnum):
    DONE = "done"
    OPEN = "open"
    LATER = "later"
    """It has no task now, but an earlier step may bring some."""
    SKIPPED = "skipped"
    """The review has gone on without it."""


@dataclass(frozen=True, slots=True)
class StepStanding:
    step: Step
    state: StepState
    tasks: list[Task]


@dataclass(frozen=True, slots=True)
class Guidance:
    tasks: list[Task]
    """The member's own in the order of the review, then those that wait for others."""
    steps: list[StepStanding]
    """Only for admins, who lead the review."""


_TASKS = {
    Step.SEARCHES: tasks.for_searches,
    Step.DUPLICATES: tasks.for_duplicates,
    Step.TEAM: tasks.for_team,
    Step.SCREENING: tasks.for_screening,
    Step.CONFLICTS: tasks.for_conflicts,
    Step.FULL_TEXTS: tasks.for_full_texts,
    Step.FORM: tasks.for_form,
    Step.ANNOTATION: tasks.for_annotation,
    Step.RECONCILIATION: tasks.for_reconciliation,
    Step.REPORT: tasks.for_report,
}
_OF_REVIEWERS = {
    Action.SCREEN,
    Action.SETTLE_CONFLICTS,
    Action.ANNOTATE,
    Action.RECONCILE,
    Action.DECIDE_PROPOSALS,
}
_BRING_NO_STUDIES = {Step.DUPLICATES, Step.TEAM}


def guidance_for(facts: Facts) -> Guidance:
    if facts.archived:
        return Guidance(list(tasks.for_report(facts)), [])
    steps = _steps(facts)
    left = [task for step in steps for task in step.tasks]
    if not facts.is_admin:
        return Guidance([each for each in left if each.action in _OF_REVIEWERS], [])
    return Guidance(sorted(left, key=lambda each: each.is_waiting), steps)


def _steps(facts: Facts) -> list[StepStanding]:
    steps, may_get_more = [], False
    for step, tasks_of in _TASKS.items():
        left = list(tasks_of(facts))
        if left:
            state = StepState.OPEN
        elif _is_skipped(step, facts):
            state = StepState.SKIPPED
        elif step is Step.TEAM or (step is Step.FORM and facts.annotation):
            state = StepState.DONE
        elif may_get_more or step is Step.REPORT:
            state = StepState.LATER
        else:
            state = StepState.DONE if _is_set_up(step, facts) else StepState.SKIPPED
        may_get_more |= bool(left) and step not in _BRING_NO_STUDIES
        steps.append(StepStanding(step, state, left))
    return steps


def _is_skipped(step: Step, facts: Facts) -> bool:
    if step is Step.TEAM:
        return facts.members == 1
    is_passed = facts.annotation or (facts.screening and step in (Step.SCREENING, Step.CONFLICTS))
    return bool(is_passed) and not _is_set_up(step, facts)


def _is_set_up(step: Step, facts: Facts) -> bool:
    match step:
        case Step.SCREENING | Step.CONFLICTS:
            return any(not each.reads_reports for each in facts.screening)
        case Step.FULL_TEXTS:
            return any(each.reads_reports for each in facts.screening)
        case Step.FORM | Step.ANNOTATION:
            return bool(facts.annotation)
        case Step.RECONCILIATION:
            return any(each.people > 1 for each in facts.annotation)
        case _:
            return True
