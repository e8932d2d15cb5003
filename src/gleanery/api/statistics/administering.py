"""Looking after a project's statistics."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Router, Status
from pydantic import Field

from gleanery.api.auth import acting, caller
from gleanery.api.jobs import JobOut
from gleanery.api.schemas import In, Out
from gleanery.core.errors import Code, Refusal
from gleanery.core.statistics.counting import Family
from gleanery.services.statistics import administering
from gleanery.services.statistics.sweeping import Disposition

router = Router(by_alias=True, tags=["statistics"])

_ADMIN = "/admin/project-statistics/{uuid:project_id}"
_SHARING = "/projects/{uuid:project_id}/statistics/sharing"
# Described as an enum but taken as text, so that an unknown family is a 404 like any wrong address.
FamilyName = Annotated[str, Field(json_schema_extra={"enum": [each.value for each in Family]})]
_SWEEP = {
    "responses": {
        status: {
            "description": description,
            "content": {
                "application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}
            },
        }
        for status, description in (
            (404, "No such project or family"),
            (409, "STATISTICS_SWITCHED_OFF, or STATISTICS_INCOMPLETE with the `summary`"),
        )
    }
}


class SwitchIn(In):
    enabled: bool


class SharingIn(In):
    members_see_team: bool


class SharingOut(Out):
    members_see_team: bool


class FailureOut(Out):
    stage_id: int
    member_id: int | None
    disposition: Disposition


class SummaryOut(Out):
    family: Family
    forced: bool
    scopes: int
    scopes_published: int
    scopes_current: int
    scopes_stale: int = Field(description="The only failure that leaves readers worse off.")
    scopes_absent: int
    scopes_contended: int
    failures: list[FailureOut]
    verified: bool = Field(description="At the end, one snapshot held these scopes, all fresh.")
    checkpoint_id: int | None


class MismatchOut(Out):
    family: Family
    stage_id: int
    member_id: int | None
    stored: dict[str, int]
    recounted: dict[str, int]


class AuditOut(Out):
    at: datetime
    mismatches: list[MismatchOut]
    misaligned: int
    unchecked: list[Family]


class FamilyStateOut(Out):
    family: Family
    state: administering.State
    scopes: int
    scopes_fresh: int
    rebuilding: bool
    job: JobOut | None = Field(description="The latest from the page, or from switching it on.")


class HealthOut(Out):
    families: list[FamilyStateOut]
    last_audit: AuditOut | None
    audit_job: JobOut | None = Field(description="The latest that anyone asked for.")


@router.get(_ADMIN, response=HealthOut)
def get_statistics_health(request: HttpRequest, project_id: UUID) -> administering.Health:
    return administering.health_of(caller(request), project_id)


@router.post(f"{_ADMIN}/audit", response={202: JobOut})
def audit_statistics(request: HttpRequest, project_id: UUID) -> Status[Any]:
    """Starts a job that compares the stored counts with a recount, and repairs what differs.

    Follow it as `auditJob` in the statistics' health. Once it has succeeded, read `lastAudit`.
    """
    return Status(202, administering.start_audit(caller(request), project_id))


@router.post(f"{_ADMIN}/audit/cancel", response={204: None})
def cancel_statistics_audit(request: HttpRequest, project_id: UUID) -> Status[None]:
    administering.cancel_audit(caller(request), project_id)
    return Status(204, None)


@router.post(f"{_ADMIN}/{{family}}/backfill", response={202: SummaryOut}, openapi_extra=_SWEEP)
def backfill_statistics(request: HttpRequest, project_id: UUID, family: FamilyName) -> Status[Any]:
    """Publishes each scope that is not fresh and right. It has finished when it answers."""
    return _swept(request, project_id, family, forced=False)


@router.post(f"{_ADMIN}/{{family}}/rebuild", response={202: SummaryOut}, openapi_extra=_SWEEP)
def rebuild_statistics(request: HttpRequest, project_id: UUID, family: FamilyName) -> Status[Any]:
    """Publishes every scope anew. It has finished when it answers."""
    return _swept(request, project_id, family, forced=True)


@router.post(f"{_ADMIN}/{{family}}/cancel", response={204: None})
def cancel_statistics_rebuild(
    request: HttpRequest, project_id: UUID, family: FamilyName
) -> Status[None]:
    administering.cancel_rebuild(caller(request), project_id, administering.family_named(family))
    return Status(204, None)


@router.put(f"{_ADMIN}/{{family}}/switch", response={204: None})
def switch_statistics(
    request: HttpRequest, project_id: UUID, family: FamilyName, body: SwitchIn
) -> Status[None]:
    """For the project's own admins. While a family is off, it is counted from source."""
    actor = acting(request, project_id)
    administering.switch_family(actor, administering.family_named(family), enabled=body.enabled)
    return Status(204, None)


@router.get(_SHARING, response=SharingOut)
def get_statistics_sharing(request: HttpRequest, project_id: UUID) -> object:
    return acting(request, project_id).project


@router.put(_SHARING, response=SharingOut)
def share_statistics(request: HttpRequest, project_id: UUID, body: SharingIn) -> object:
    actor = acting(request, project_id)
    administering.share_team_figures(actor, shared=body.members_see_team)
    return actor.project


def _swept(request: HttpRequest, project_id: UUID, name: str, *, forced: bool) -> Status[Any]:
    family = administering.family_named(name)
    summary = administering.rebuild_family(caller(request), project_id, family, forced=forced)
    counts = summary.scopes
    described = SummaryOut(
        family=family,
        forced=forced,
        scopes=counts.total(),
        **{f"scopes_{each}": counts[each] for each in Disposition},
        failures=[
            FailureOut(stage_id=stage_id, member_id=member_id or None, disposition=outcome)
            for (stage_id, member_id), outcome in sorted(summary.outcomes.items())
            if outcome.is_failure
        ],
        verified=summary.verified,
        checkpoint_id=summary.checkpoint_id,
    )
    if not summary.complete:
        facts = described.model_dump(mode="json", by_alias=True)
        raise Refusal(Code.STATISTICS_INCOMPLETE, summary.shortfall, summary=facts)
    return Status(202, described)
