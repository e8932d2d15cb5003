"""Asking for a calculation, and coming back for it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar, TypeVarTuple

from django.db.models import QuerySet

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.models.calculations import Calculation
from gleanery.models.events import Event
from gleanery.models.jobs import UNFINISHED, Job, JobKind, JobState
from gleanery.models.projects import Member
from gleanery.services.access import locked
from gleanery.services.calculations.working import adapters_of, rights_of
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import finish

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Underway(Exception):
    """There is no answer yet. Come back with the id of this job, which is the calculation's too."""

    def __init__(self, job: Job) -> None:
        self.job = job


class Gone(Refusal):
    def __init__(self) -> None:
        detail = (
            "You have no such calculation. It may have expired or been cancelled. Ask for it again."
        )
        super().__init__(Code.NOT_FOUND, detail)


@dataclass(frozen=True, slots=True)
class Answer(Generic[Result]):
    result: Result
    worked_out_at: datetime | None = None
    """None if it was worked out in this request. Otherwise things may have changed since."""


@dataclass(frozen=True)
class Kind(Generic[Result, *Arguments]):
    work: Callable[[Member, *Arguments], Result]
    """A function of a module. Pydantic stores its arguments and result by their annotations."""
    size: Callable[[Member, *Arguments], int]
    """Refuses those who may not see it. Otherwise says, at a flat cost, how many rows it reads."""

    def ask(
        self, actor: Member, *arguments: *Arguments, calculation_id: int | None = None
    ) -> Answer[Result]:
        """Raises `Underway` if it is large. A stored result is given only for its id."""
        if self.is_small(actor, *arguments) and calculation_id is None:
            return Answer(self.work(actor, *arguments))
        written = adapters_of(self.work)[0].dump_json(arguments, warnings="error").decode()
        if calculation_id is None:
            raise Underway(self._joined_or_started(actor, written))
        calculation = self._calculation(actor, calculation_id)
        if calculation.arguments != written or calculation.job.state == JobState.CANCELLED:
            raise Gone
        if not calculation.job.is_finished:
            raise Underway(calculation.job)
        if calculation.rights not in ("", rights_of(actor)):
            raise Gone
        if calculation.job.state == JobState.FAILED:
            facts = json.loads(calculation.outcome or "{}")
            raise Refusal(Code[calculation.job.error_code], calculation.job.error_detail, **facts)
        (result,) = adapters_of(self.work)[1].validate_json(calculation.outcome)
        return Answer(result, calculation.worked_out_at)

    def is_small(self, actor: Member, *arguments: *Arguments) -> bool:
        return self.size(actor, *arguments) <= limits.CALCULATION_ROWS_IN_A_REQUEST

    def forget_failure(self, actor: Member, calculation_id: int) -> None:
        """From now on it is `Gone`, if it failed."""
        if (job := self._calculation(actor, calculation_id).job).state == JobState.FAILED:
            with locked(actor.project_id):
                finish(job, JobState.CANCELLED)

    def arguments_of(self, actor: Member, calculation_id: int) -> tuple[*Arguments]:
        """For coming back to what a POST asked for."""
        written = self._calculation(actor, calculation_id).arguments
        arguments: tuple[*Arguments] = adapters_of(self.work)[0].validate_json(written)
        return arguments

    def _calculation(self, actor: Member, calculation_id: int) -> Calculation:
        # SQLite cannot even look for a larger number.
        if abs(calculation_id) < 2**63 and (
            calculation := self._calculations(actor).filter(pk=calculation_id).first()
        ):
            return calculation
        raise Gone

    def _joined_or_started(self, actor: Member, arguments: str) -> Job:
        with locked(actor.project_id):
            unfinished = self._calculations(actor).filter(job__state__in=UNFINISHED)
            same = unfinished.filter(arguments=arguments).order_by("pk").last()
            # One that began before the member's own last change would not show it.
            if same and not Event.objects.filter(actor=actor, at__gt=same.job.created_at).exists():
                return same.job
            if unfinished.count() >= limits.CALCULATIONS_AT_ONCE:
                detail = (
                    f"You are waiting for {limits.CALCULATIONS_AT_ONCE} of these. Let one finish."
                )
                raise Refusal(Code.IN_USE, detail)
            job = start_job(actor, JobKind.CALCULATION)
            Calculation.objects.create(job=job, work=self._name, arguments=arguments)
        return job

    def _calculations(self, actor: Member) -> QuerySet[Calculation]:
        return Calculation.objects.filter(job__started_by=actor, work=self._name).select_related(
            "job"
        )

    @property
    def _name(self) -> str:
        return f"{self.work.__module__}.{self.work.__name__}"
