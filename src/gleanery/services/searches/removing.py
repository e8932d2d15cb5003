"""Removing a search, after a preview of the work that goes with it."""

from dataclasses import dataclass
from hashlib import sha256

from django.db.models import Count, Max

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage
from gleanery.models.studies import Search, Study
from gleanery.services.access import changing, require
from gleanery.services.annotations.headway import forget_headway
from gleanery.services.calculations.asking import Kind
from gleanery.services.duplicates.leaving import hand_over, pass_on, staying_heads
from gleanery.services.duplicates.work import KINDS
from gleanery.services.events import record
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease, finish
from gleanery.services.searches.uploading import details_as_json, details_of, search_of
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.earmarking import clear_earmarks
from gleanery.services.stages.fences import await_unfenced, fenced_stage, start_bulk_job
from gleanery.services.stages.pools import worked_on
from gleanery.services.statistics.tallies import count_new_studies


@dataclass(frozen=True, slots=True)
class Going:
    kind: str
    noun: str
    count: int


@dataclass(frozen=True, slots=True)
class Removal:
    studies: int
    """Those that go, because no other search has a citation of them."""
    staying: int
    """Those that have a citation from it, and stay with their work."""
    work: list[Going]
    superseded: int
    """The most that goes of the work which merges with its citations have superseded."""
    token: str

    @property
    def needs_token(self) -> bool:
        return bool(self.work or self.superseded)


def preview_removal(actor: Member, search_id: int) -> Removal:
    require(actor, Right.MANAGE)
    search = search_of(actor, search_id)
    with snapshot() as database:
        return _foreseen(search, database)


def _size(actor: Member, search_id: int) -> int:
    require(actor, Right.MANAGE)
    return search_of(actor, search_id).record_count


REMOVAL = Kind(preview_removal, _size)


def remove_search(actor: Member, search_id: int, *, preview: str = "") -> Job | None:
    """Where work would go, `preview` must be the token of a preview that counted all of it.

    Its studies are gone at once, unless it is large or many must first pass to other searches'
    citations. Then the job that is returned removes it, if the preview still holds.
    """
    with changing(actor, Right.MANAGE):
        search = search_of(actor, search_id)
        is_small = search.record_count <= limits.CALCULATION_ROWS_IN_A_REQUEST
        if is_small and remove_at_once(actor, search, preview):
            return None
        return start_job(actor, JobKind.REMOVE_SEARCH, search=search.pk, preview=preview)


def remove_at_once(actor: Member, search: Search, preview: str = "") -> bool:
    """Needs the write lock. False if more studies must pass on than one step can take."""
    removal = _confirmed(search, preview, "default")
    if is_ready := hand_over(search):
        _hide(actor, search, removal)
    return is_ready


def finish_removal(lease: Lease) -> None:
    actor, preview = lease.job.started_by, lease.job.arguments["preview"]
    searches = Search.objects.filter(pk=lease.job.arguments["search"], removed=False)
    await_unfenced(lease, "default")
    # Beforehand too, since the studies that are handed over go by other numbers.
    with snapshot() as database:
        for search in searches.using(database):
            _confirmed(search, preview, database)
    while searches.exists():
        await_unfenced(lease, "default")
        with lease.step(0), changing(actor, Right.MANAGE):
            for search in searches.all():
                if not fenced_stage(actor.project_id, "default") and hand_over(search):
                    _hide(actor, search, _confirmed(search, preview, "default"))
    with lease.last_step():
        pass


def removal_job(search: Search) -> Job | None:
    """The latest. The search is still there, so it is under way or has failed."""
    jobs = Job.objects.filter(project_id=search.project_id, kind=JobKind.REMOVE_SEARCH)
    return jobs.filter(arguments__search=search.pk).order_by("pk").last()


def _confirmed(search: Search, preview: str, database: str) -> Removal:
    removal = _foreseen(search, database)
    if removal.needs_token and preview != removal.token:
        detail = (
            f"There is work on the studies of “{search.name}” that no preview has shown you. "
            "Nothing was removed. Look at the preview again."
        )
        raise Refusal(Code.PREVIEW_OUTDATED, detail, field="preview")
    return removal


def _foreseen(search: Search, database: str) -> Removal:
    """The token rests on the studies that go, which `hand_over` leaves as they are."""
    studies = Study.objects.using(database)
    own, staying = (
        studies.filter(search=search, search__published=True),
        staying_heads(search, database),
    )
    going = own.filter(merged_into=None).exclude(pk__in=staying)
    # A search that was removed a moment ago may have yet to leave its PDFs to them.
    # These are unions because PostgreSQL answers “in one subquery or another” with a whole scan.
    with_merged = going.values("pk").union(studies.filter(merged_into__in=going).values("pk"))
    joined = own.filter(merged_into__isnull=False).values("merged_into")
    merged = studies.filter(merged_into__in=joined.union(staying))
    work, state, superseded = [], [], 0
    for name, kind in KINDS.items():
        rows = kind.on(going if kind.in_stage else with_merged, database)
        found = rows.aggregate(count=Count("pk"), latest=Max(kind.made))
        work += [Going(name, kind.noun, found["count"])] * bool(found["count"])
        state.append(found)
        superseded += kind.on(merged, database).count() if kind.in_stage else 0
    elsewhere = joined.exclude(merged_into__search=search).distinct().count()
    token = sha256(f"{search.pk} {state} {superseded}".encode()).hexdigest()
    return Removal(going.count(), staying.distinct().count() + elsewhere, work, superseded, token)


def _hide(actor: Member, search: Search, removal: Removal) -> None:
    if not search.job.is_finished:
        finish(search.job, JobState.CANCELLED)
    entries = PoolEntry.objects.filter(study__search=search)
    stages = Stage.objects.filter(project_id=actor.project_id)
    if worked_on(entries).exists() or any(stage.is_closed for stage in stages):
        start_bulk_job(actor, JobKind.APPLY_CHANGE, list(stages))
    else:
        clear_earmarks(entries)
        entries.delete()
        search.refresh_from_db()
        count_new_studies(actor.project_id, -search.study_count)
    pass_on(search)
    Search.objects.filter(pk=search.pk).update(published=False, removed=True)
    forget_headway(search)
    before = {**details_as_json(details_of(search)), "records": search.record_count}
    work = {each.kind: each.count for each in removal.work}
    record(actor, "search.removed", {"search": search.pk, "before": before, "work": work})
    start_job(actor, JobKind.PURGE_SEARCH, search=search.pk)
