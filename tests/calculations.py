"""Getting a calculation by way of its job, however small the project."""

import pytest

from gleanery.core import limits
from gleanery.services.calculations.asking import Underway
from tests.reviews import run_jobs


def make_every_calculation_a_job(monkeypatch):
    monkeypatch.setattr(limits, "CALCULATION_ROWS_IN_A_REQUEST", -1)


def started(kind, actor, *arguments):
    """The calculation's id."""
    with pytest.MonkeyPatch.context() as patch:
        make_every_calculation_a_job(patch)
        with pytest.raises(Underway) as raised:
            kind.ask(actor, *arguments)
    return raised.value.job.pk


def by_job(kind, actor, *arguments):
    calculation_id = started(kind, actor, *arguments)
    run_jobs()
    return kind.ask(actor, *arguments, calculation_id=calculation_id).result


def assert_same_both_ways(kind, actor, *arguments):
    """By `repr`, which also tells a fraction from a float and a tuple from a list."""
    assert repr(by_job(kind, actor, *arguments)) == repr(kind.ask(actor, *arguments).result)


def awaited(client, response):
    """What a page or an API route gives in the end, if `response` sent the client to wait."""
    assert response.status_code in (202, 302), response.content
    run_jobs()
    return client.get(response["Location"])
