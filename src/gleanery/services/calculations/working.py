"""The job that works a calculation out, and the form in which it is stored."""

import json
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from types import GenericAlias
from typing import Any, get_type_hints

from django.utils import timezone
from django.utils.module_loading import import_string
from pydantic import ConfigDict, TypeAdapter

from gleanery.core.errors import Refusal
from gleanery.models.calculations import Calculation
from gleanery.models.jobs import Job
from gleanery.models.projects import Member
from gleanery.services.access import member_of
from gleanery.services.jobs.leases import Lease

_KEPT = timedelta(hours=1)


def work_out_calculation(lease: Lease) -> None:
    calculation, failure = lease.job.calculation, None
    actor = member_of(lease.job.started_by.user, lease.job.project_id)
    work = import_string(calculation.work)
    arguments, result = adapters_of(work)
    calculation.rights, calculation.worked_out_at = rights_of(actor), timezone.now()
    try:
        found = work(actor, *arguments.validate_json(calculation.arguments))
        calculation.outcome = result.dump_json((found,), warnings="error").decode()
    except Refusal as refusal:
        calculation.outcome, failure = (
            json.dumps({"field": refusal.field, **refusal.facts}),
            refusal,
        )
    with lease.last_step(failure):
        calculation.save()


def rights_of(actor: Member) -> str:
    return f"{actor.role} {actor.project.members_see_team}"


@cache
def adapters_of(work: Callable[..., object]) -> tuple[TypeAdapter[Any], TypeAdapter[Any]]:
    """For the tuple of its arguments after the actor, and for its result in a tuple of one."""
    _, *arguments, result = get_type_hints(work).values()
    return _adapter(*arguments), _adapter(result)


def _adapter(*types: object) -> TypeAdapter[Any]:
    of_all: Any = GenericAlias(tuple, types)
    return TypeAdapter(of_all, config=ConfigDict(ser_json_inf_nan="constants"))


def forget_expired_calculations() -> None:
    expired = Calculation.objects.filter(job__finished_at__lt=timezone.now() - _KEPT)
    for job_id in list(expired.values_list("job", flat=True)):
        Job.objects.filter(pk=job_id).delete()
