from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Role
from gleanery.models.calculations import Calculation
from gleanery.models.events import Event
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.models.projects import Member
from gleanery.services.calculations.asking import Answer, Gone, Kind, Underway
from gleanery.services.calculations.working import forget_expired_calculations
from gleanery.services.events import record
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.runner import run_next_calculation, sweep
from gleanery.services.jobs.watching import cancel_job
from gleanery.services.projects.lifecycle import set_archived
from gleanery.services.statistics.reading import require_sees_team
from tests.calculations import assert_same_both_ways, by_job, started
from tests.reviews import run_jobs


@dataclass(frozen=True)
class Share:
    exact: Fraction
    written: Decimal
    rough: tuple[float, ...]
    by_part: dict[int, str]


def share(actor: Member, parts: int) -> Share:
    if not parts:
        raise Refusal(Code.INVALID_INPUT, "Give some parts.", field="parts", least=1)
    written = Decimal("0.1000000000000000000000000010")
    return Share(Fraction(1, parts), written, (1 / parts, 5e-324, float("inf")), {parts: "\0é"})


def size(actor, parts):
    require_sees_team(actor)
    return parts


SHARE = Kind(share, size)


def test_a_calculation_within_the_bound_is_worked_out_at_once_and_stores_nothing(cast):
    most = limits.CALCULATION_ROWS_IN_A_REQUEST
    assert SHARE.ask(cast.admin, most) == Answer(share(cast.admin, most), None)
    assert not Job.objects.exists()
    with pytest.raises(Underway):
        SHARE.ask(cast.admin, most + 1)


def test_exact_numbers_survive_a_job_in_an_archived_project_which_records_nothing(cast):
    set_archived(cast.owner, True)
    assert_same_both_ways(SHARE, cast.admin, 3)
    assert [each.kind for each in Event.objects.all()] == ["project.archived"]


def test_a_refusal_is_the_one_that_the_request_would_have_met(cast):
    with pytest.raises(Refusal) as at_once:
        SHARE.ask(cast.admin, 0)
    with pytest.raises(Refusal) as later:
        by_job(SHARE, cast.admin, 0)
    assert later.value.as_problem() == at_once.value.as_problem()


def test_asking_again_joins_only_the_members_own_unfinished_calculation_since_their_last_change(
    cast,
):
    first = started(SHARE, cast.admin, 3)
    assert started(SHARE, cast.admin, 3) == first
    others = [started(SHARE, cast.owner, 3), started(SHARE, cast.admin, 4)]
    record(cast.admin, "stage.changed")
    others.append(started(SHARE, cast.admin, 3))
    run_jobs()
    assert len({first, *others, started(SHARE, cast.admin, 3)}) == 5


def test_a_result_is_given_only_to_who_asked_for_just_that_and_with_its_time(cast):
    began, calculation_id = timezone.now(), started(SHARE, cast.admin, 3)
    with pytest.raises(Underway):
        SHARE.ask(cast.admin, 3, calculation_id=calculation_id)
    run_jobs()
    assert SHARE.ask(cast.admin, 3, calculation_id=calculation_id).worked_out_at >= began
    assert SHARE.arguments_of(cast.admin, calculation_id) == (3,)
    others = [
        (cast.owner, 3, calculation_id),
        (cast.admin, 4, calculation_id),
        (cast.admin, 3, 2**63),
    ]
    for actor, parts, named in others:
        with pytest.raises(Gone):
            SHARE.ask(actor, parts, calculation_id=named)


def test_a_member_who_has_lost_rights_since_cannot_read_it(cast):
    calculation_id = started(SHARE, cast.admin, 3)
    run_jobs()
    cast.admin.role = Role.REVIEWER
    with pytest.raises(Refusal, match="Only the project's admins"):
        SHARE.ask(cast.admin, 3, calculation_id=calculation_id)
    cast.admin.project.members_see_team = True
    with pytest.raises(Gone):
        SHARE.ask(cast.admin, 3, calculation_id=calculation_id)


def test_a_cancelled_calculation_is_not_worked_out(cast):
    calculation_id = started(SHARE, cast.admin, 3)
    assert cancel_job(cast.admin, calculation_id).state == JobState.CANCELLED
    run_jobs()
    assert Calculation.objects.get().outcome == ""
    with pytest.raises(Gone):
        SHARE.ask(cast.admin, 3, calculation_id=calculation_id)


def test_a_member_can_wait_for_only_so_many(cast):
    for parts in range(limits.CALCULATIONS_AT_ONCE):
        started(SHARE, cast.admin, parts)
    with pytest.raises(Refusal, match="Let one finish"):
        started(SHARE, cast.admin, 99)


def test_a_calculation_keeps_its_place_in_line_when_the_sweep_renews_it(cast):
    first, _ = (started(SHARE, cast.admin, parts) for parts in (3, 4))
    Job.objects.filter(pk=first).update(lease_until=timezone.now() - timedelta(seconds=1))
    sweep()
    run_next_calculation()
    assert Job.objects.get(state=JobState.SUCCEEDED).pk == first


def test_a_calculation_passes_other_jobs_and_is_forgotten_after_an_hour(cast):
    other = start_job(cast.admin, JobKind.MATCH_DUPLICATES)
    old, recent = (started(SHARE, cast.admin, parts) for parts in (3, 4))
    run_next_calculation()
    run_next_calculation()
    Job.objects.filter(pk=old).update(finished_at=timezone.now() - timedelta(minutes=61))
    forget_expired_calculations()
    assert dict(Job.objects.values_list("pk", "state")) == {
        other.pk: JobState.QUEUED,
        recent: JobState.SUCCEEDED,
    }
