import pytest
from django.db import transaction

from gleanery.models.projects import Project
from gleanery.services.access import locked
from tests.races import at_once


def append(project, letter):
    with locked(project.pk):
        stored = Project.objects.filter(pk=project.pk)
        stored.update(description=stored.get().description + letter)


def test_writers_that_come_together_each_see_what_the_last_one_wrote(cast):
    at_once(*[lambda letter=letter: append(cast.project, letter) for letter in "abcdefgh"])
    assert sorted(Project.objects.get().description) == list("abcdefgh")


def test_a_failed_write_is_undone_and_a_write_may_follow_a_commit(cast):
    with pytest.raises(ZeroDivisionError), locked(cast.project.pk):  # noqa: PT012
        append(cast.project, "x")
        raise ZeroDivisionError
    with locked(cast.project.pk):
        append(cast.project, "a")
        transaction.on_commit(lambda: append(cast.project, "b"))
    assert Project.objects.get().description == "ab"
