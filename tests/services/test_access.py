from django.db import connection
from django.test.utils import CaptureQueriesContext

from gleanery.core.errors import Code
from gleanery.core.roles import Right
from gleanery.models.screening import Decision
from gleanery.services.access import changing, changing_together
from gleanery.services.projects.members import remove_member
from gleanery.services.screening.decisions import decide
from gleanery.services.screening.serving import next_after
from tests.refusals import refused
from tests.reviews import INCLUDE, add_studies, screening_stage


def test_a_change_that_joins_another_neither_locks_nor_checks_again(cast):
    with (
        changing_together(cast.reviewer, Right.REVIEW),
        CaptureQueriesContext(connection) as queries,
        changing(cast.reviewer, Right.REVIEW),
    ):
        assert connection.in_atomic_block
    assert len(queries) == 0


def test_another_right_is_still_checked(cast):
    with (
        refused(Code.FORBIDDEN),
        changing_together(cast.reviewer, Right.REVIEW),
        changing(cast.reviewer, Right.MANAGE),
    ):
        pass


def test_another_member_is_still_checked(cast):
    remove_member(cast.owner, cast.second.pk)
    with (
        refused(Code.NOT_FOUND),
        changing_together(cast.reviewer, Right.REVIEW),
        changing(cast.second, Right.REVIEW),
    ):
        pass


def test_a_refusal_undoes_all_that_was_joined_and_ends_the_joining(cast):
    add_studies(cast.owner, 2)
    stage = screening_stage(cast.owner)

    def decide_a_study_and_a_missing_one():
        for number in (1, 3):
            decide(cast.reviewer, stage.pk, number, INCLUDE)

    with refused(Code.NOT_FOUND):
        next_after(decide_a_study_and_a_missing_one, cast.reviewer, stage.pk, count=1)
    assert not Decision.objects.exists()
    remove_member(cast.owner, cast.reviewer.pk)
    with refused(Code.NOT_FOUND):
        decide(cast.reviewer, stage.pk, 1, INCLUDE)
