"""Query options, and kinds of stage, which the permission walk has no reason to try."""

from gleanery.core.screening.rule import Left, Status
from gleanery.services.reconciliation.finals import State
from gleanery.services.studies.selection import OwnWork
from tests.site.walk import Route, Who


def with_options(world, allotted):
    """`allotted` is an annotation stage with a pilot and an allocation."""
    return [
        *(Route(Who.ADMIN, "GET", f"{world.api}/{path}") for path in _in_the_api(world)),
        *(Route(Who.ADMIN, "GET", f"{world.pages}/{path}") for path in _on_pages(world)),
        Route(Who.MEMBER, "POST", f"{world.api}/stages/{world.stage.pk}/next?skipped=true"),
        *_of_annotation_stage(world, allotted),
    ]


def _in_the_api(world):
    stage, member = world.stage.pk, world.reviewer.pk
    in_stage = [
        "",
        *(f"status={each}" for each in (*Status, *Left)),
        *(f"mine={each}" for each in OwnWork),
        "status=unscreened&mine=exclude",
        "q=rats&yearFrom=2020&reveal=true",
    ]
    anywhere = ("q=rats", "q=found", "yearFrom=2020", "yearTo=1900", "numbers=3", "after=5000")
    of_trail = (f"memberId={member}", f"stageId={stage}", "study=1", "kind=decision.made")
    return [
        *(f"studies?{each}" for each in (*anywhere, f"searchId={world.search.pk}")),
        *(f"studies?stageId={stage}&{each}" for each in in_stage),
        *(f"audit-trail?{each}" for each in (*of_trail, "since=2000-01-01", "until=2000-01-01")),
        "audit-trail?reveal=true",
        "duplicates/pairs?state=distinct",
        "duplicates/pairs?state=merged",
        f"searches/{world.search.pk}/notices?skippedOnly=true",
        f"stages/{stage}/decisions?verdict=include",
        f"stages/{stage}/decisions?verdict=exclude",
        f"stages/{stage}/conflicts?ruled=true",
        f"stages/{stage}/missing-pdfs?after=5000",
        f"stages/{stage}/stopping",
    ]


def _on_pages(world):
    stage = world.stage.pk
    return [
        "studies/?before=5000",
        f"studies/?stage_id={stage}&mine=undecided&before=5000",
        "studies/2/link/?q=rats",
        "studies/1/?reveal=1",
        "studies/4/merge/?other=5",
        f"stages/{stage}/decisions/?verdict=include",
        f"stages/{stage}/conflicts/?ruled=1",
    ]


def _of_annotation_stage(world, stage):
    pages, api = (f"{root}/stages/{stage.pk}" for root in (world.pages, world.api))
    for_admins = [
        f"{pages}/allocation/",
        f"{pages}/annotate/?member={world.reviewer.pk}&status=completed",
        f"{api}/allocation",
        f"{api}/allocation/members",
        f"{api}/annotations?study=2",
        f"{api}/exclusion-proposals?status=open",
        f"{api}/question-agreement?pilotRound=1",
        *(f"{api}/reconciliations?state={each}&pageSize=5" for each in State),
    ]
    for_members = ("annotate/", "allocation/own/", "pilots/1/", "missing/")
    return [
        *(Route(Who.ADMIN, "GET", path) for path in for_admins),
        *(Route(Who.MEMBER, "GET", f"{pages}/{path}") for path in for_members),
        Route(Who.MEMBER, "GET", f"{api}/annotation-queue"),
        Route(Who.MEMBER, "POST", f"{api}/annotation-queue/next"),
    ]
