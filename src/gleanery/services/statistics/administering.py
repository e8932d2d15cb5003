"""Looking after a project's statistics: their state, switches, rebuilds and audits."""

from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from django.db.models import QuerySet

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right, Role
from gleanery.core.statistics.counting import Family
from gleanery.models.accounts import User
from gleanery.models.jobs import UNFINISHED, Job, JobKind, JobState
from gleanery.models.projects import Member, Project
from gleanery.models.statistics import Audit, FamilyControl, Tally
from gleanery.services.access import changing, locked, member_of, require
from gleanery.services.events import record
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import finish
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.lookup import screening_stages
from gleanery.services.statistics.leases import control_of
from gleanery.services.statistics.sweeping import (
    Summary,
    fresh_scopes,
    scopes_of,
    sweep,
)


class State(StrEnum):
    FRESH = "fresh"
    STALE = "stale"
    FENCED = "fenced"
    OFF = "off"


@dataclass(frozen=True, slots=True)
class FamilyState:
    family: Family
    state: State
    scopes: int
    scopes_fresh: int
    rebuilding: bool
    job: Job | None
    """The latest that an admin started for it."""


@dataclass(frozen=True, slots=True)
class Health:
    families: list[FamilyState]
    last_audit: Audit | None
    audit_job: Job | None


def family_named(name: str) -> Family:
    if name not in list(Family):
        raise Refusal(Code.NOT_FOUND, f"The families of statistics are {', '.join(Family)}.")
    return Family(name)


def health_of(user: User, project_id: UUID) -> Health:
    _require_operator(user, project_id)
    with snapshot() as database:
        return Health(
            [_state_of(project_id, family, database) for family in Family],
            Audit.objects.using(database).filter(project_id=project_id).order_by("pk").last(),
            _audits(project_id).using(database).last(),
        )


def rebuild_family(user: User, project_id: UUID, family: Family, *, forced: bool) -> Summary:
    """A backfill, or with `forced` a rebuild. It has ended when this returns."""
    _require_operator(user, project_id)
    return sweep(project_id, family, forced=forced)


def start_rebuild(actor: Member, family: Family, *, forced: bool) -> Job:
    """The same as a job. Asking again while that is unfinished starts no other."""
    with changing(actor, Right.MANAGE, when_archived=True):
        same = _rebuilds(actor.project_id, family).filter(arguments__forced=forced)
        return same.filter(state__in=UNFINISHED).last() or start_job(
            actor, JobKind.RECOUNT_FAMILY, family=family, forced=forced
        )


def cancel_rebuild(user: User, project_id: UUID, family: Family) -> None:
    _require_operator(user, project_id)
    with locked(project_id):
        FamilyControl.objects.filter(project_id=project_id, family=family).update(cancelled=True)
        _cancel(_rebuilds(project_id, family))


def start_audit(user: User, project_id: UUID) -> Job:
    """Or joins the one that is unfinished. An outside administrator's runs in the owner's name."""
    _require_operator(user, project_id)
    with locked(project_id):
        members = Member.objects.filter(project_id=project_id, removed_at=None)
        starter = members.filter(user=user).first() or members.get(role=Role.OWNER)
        unfinished = _audits(project_id).filter(state__in=UNFINISHED).last()
        return unfinished or start_job(starter, JobKind.AUDIT_STATISTICS)


def cancel_audit(user: User, project_id: UUID) -> None:
    _require_operator(user, project_id)
    with locked(project_id):
        _cancel(_audits(project_id))


def switch_family(actor: Member, family: Family, *, enabled: bool) -> None:
    """Switching off drops the tallies, so that there are no old numbers to serve afterwards."""
    with changing(actor, Right.MANAGE, when_archived=True):
        control = control_of(actor.project_id, family)
        if control.enabled == enabled:
            return
        control.enabled = enabled
        control.save()
        if enabled:
            start_job(actor, JobKind.REBUILD_STATISTICS, family=family)
        else:
            Tally.objects.filter(stage__project_id=actor.project_id, family=family).delete()
        change = {"before": {"enabled": not enabled}, "after": {"enabled": enabled}}
        record(actor, "statistics.switched", {"family": family, **change})


def share_team_figures(actor: Member, *, shared: bool) -> None:
    with changing(actor, Right.MANAGE, when_archived=True):
        project = Project.objects.filter(pk=actor.project_id, members_see_team=not shared)
        if project.update(members_see_team=shared):
            before, after = ({"members_see_team": each} for each in (not shared, shared))
            record(actor, "statistics.shared", {"before": before, "after": after})
    actor.project.members_see_team = shared


def _require_operator(user: User, project_id: UUID) -> None:
    """An admin of the project, or an administrator of the instance, who need not be a member."""
    if not user.is_administrator:
        require(member_of(user, project_id), Right.MANAGE)
    elif not Project.objects.filter(pk=project_id, deleted_at=None).exists():
        raise Refusal(Code.NOT_FOUND, "There is no such project.")


def _state_of(project_id: UUID, family: Family, database: str) -> FamilyState:
    control, scopes = control_of(project_id, family), scopes_of(project_id, family, database)
    fresh = scopes & fresh_scopes(project_id, family, database)
    if not control.enabled:
        state = State.OFF
    elif screening_stages(project_id, database).filter(fence__isnull=False).exists():
        state = State.FENCED
    else:
        state = State.FRESH if fresh == scopes else State.STALE
    job = _rebuilds(project_id, family).using(database).last()
    rebuilding = control.is_leased or bool(job and not job.is_finished)
    return FamilyState(family, state, len(scopes), len(fresh), rebuilding, job)


def _rebuilds(project_id: UUID, family: Family) -> QuerySet[Job]:
    kinds = (JobKind.RECOUNT_FAMILY, JobKind.REBUILD_STATISTICS)
    return Job.objects.filter(project_id=project_id, kind__in=kinds, arguments__family=family)


def _audits(project_id: UUID) -> QuerySet[Job]:
    return Job.objects.filter(project_id=project_id, kind=JobKind.AUDIT_STATISTICS)


def _cancel(jobs: QuerySet[Job]) -> None:
    for job in jobs.filter(state__in=UNFINISHED):
        finish(job, JobState.CANCELLED)
