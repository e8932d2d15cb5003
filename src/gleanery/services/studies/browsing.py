"""The study list and a study's page, each showing only what the member may see."""

from collections import defaultdict
from dataclasses import dataclass

from gleanery.core.screening.rule import Left, Status
from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import PoolEntry, Stage, StageKind
from gleanery.models.studies import Study
from gleanery.services.paging import START, Paging, Place, Stretch
from gleanery.services.screening.blinding import sees_others
from gleanery.services.screening.rulings import with_judgements
from gleanery.services.stages.aligning import catch_up
from gleanery.services.stages.lookup import stages_of
from gleanery.services.stages.pools import new_entry
from gleanery.services.studies.listing import selected_ids
from gleanery.services.studies.lookup import sees_unknown_fields, study_of, with_citations
from gleanery.services.studies.selection import Selection

_SCREENING_EVENTS = ("decision.", "ruling.", "reason.", "study.")
_ANNOTATION_EVENTS = ("annotation.started", "annotation.completed", "annotation.reopened")
_RECONCILING_EVENTS = (
    *("reconciliation.started", "reconciliation.completed", "reconciliation.reopened"),
    *("exclusion.proposed", "exclusion.confirmed", "exclusion.declined", "exclusion.withdrawn"),
)
_BY_ANNOTATORS = (".proposed", ".withdrawn")


@dataclass(frozen=True, slots=True)
class Screening:
    """A study in one screening stage. While it is `blinded`, only the member's own work is here."""

    stage: Stage
    in_pool: bool
    own: Decision | None
    blinded: bool
    status: Status | Left | None
    decisions: list[Decision]
    ruling: Ruling | None


@dataclass(frozen=True, slots=True)
class StudyView:
    study: Study
    screening: list[Screening]


def list_studies(
    actor: Member,
    selection: Selection,
    paging: Paging,
    place: Place = START,
    *,
    reveal: bool = False,
) -> Stretch[StudyView]:
    page = selected_ids(actor, selection, paging, place)
    # Selecting by status is asking to see it.
    revealed = _Revealed(reveal, selection.stage_id if selection.status else None)
    return page.holding(_views(actor, with_citations(page.items), revealed))


def view_study(actor: Member, number: int, *, reveal: bool = False) -> StudyView:
    return _views(actor, [study_of(actor, number)], _Revealed(reveal))[0]


def study_history(actor: Member, view: StudyView) -> list[Event]:
    """Oldest first: merges, the member's own work, and others' where `view` shows it.

    It is the history of the studies that are merged into this one, too.
    """
    open_stages = {each.stage.pk for each in view.screening if not each.blinded}
    reconciled = set(actor.reconciles.values_list("pk", flat=True))

    def is_shown(event: Event) -> bool:
        own = event.actor_id == actor.pk
        if event.kind.startswith("report."):
            return True
        if event.kind.startswith(_SCREENING_EVENTS):
            return own or event.stage_id in open_stages
        if event.kind in _RECONCILING_EVENTS:
            # Candidates are nameless to a reconciler, and a proposal would name one.
            is_shared = event.stage_id in reconciled and not event.kind.endswith(_BY_ANNOTATORS)
            return own or actor.is_admin or is_shared
        if event.kind.startswith(("companion.", "duplicates.", "record.")):
            return True
        return event.kind in _ANNOTATION_EVENTS and (own or actor.is_admin)

    group = [view.study.pk, *view.study.merged.values_list("pk", flat=True)]
    events = Event.objects.filter(study__in=group).exclude(kind="answers.saved").order_by("pk")
    events = events.select_related("actor__user", "stage", "study")
    return list(filter(is_shown, events))


@dataclass(frozen=True, slots=True)
class _Revealed:
    everywhere: bool
    stage_id: int | None = None


def _views(actor: Member, studies: list[Study], revealed: _Revealed) -> list[StudyView]:
    if not sees_unknown_fields(actor):
        for study in studies:
            study.citation.extra = None
    catch_up(actor.project_id, pk__in=[study.pk for study in studies])
    stages = list(stages_of(actor).filter(kind=StageKind.SCREENING))
    reconciled = set(actor.reconciles.values_list("pk", flat=True))
    entries: dict[int, dict[int, PoolEntry]] = defaultdict(dict)
    for entry in with_judgements(PoolEntry.objects.filter(study__in=studies, stage__in=stages)):
        entries[entry.study_id][entry.stage_id] = entry

    def screening_of(study: Study, stage: Stage) -> Screening | None:
        entry = entries[study.pk].get(stage.pk)
        if entry is None and stage.fed_by_id:
            return None
        decisions = list(entry.decisions.all()) if entry else []
        ruling = getattr(entry, "ruling", None)
        entry = entry or new_entry(stage, study.pk)
        entry.stage = stage
        if entry.in_pool and entry.is_not_screened:
            return Screening(stage, True, None, False, Left.NOT_SCREENED, [], None)
        own = next((each for each in decisions if each.member_id == actor.pk), None)
        if sees_others(
            actor,
            entry,
            reveal=revealed.everywhere or revealed.stage_id == stage.pk,
            adjudicates=stage.pk in reconciled and bool(ruling or entry.status == Status.CONFLICT),
        ):
            status = Status(entry.status)
            return Screening(stage, entry.in_pool, own, False, status, decisions, ruling)
        if not (entry.in_pool or own):
            return None
        return Screening(stage, entry.in_pool, own, True, None, [own] if own else [], None)

    return [
        StudyView(study, [each for stage in stages if (each := screening_of(study, stage))])
        for study in studies
    ]
