"""Where a review stands, and what it asks of one member next."""

from dataclasses import dataclass

from django.utils import timezone

from gleanery.core.overview.facts import AnnotationFacts, Facts, ScreeningFacts, StageFacts
from gleanery.core.overview.guidance import Guidance, guidance_for
from gleanery.core.prisma.chain import likely_full_text
from gleanery.core.screening.rule import Status
from gleanery.models.jobs import UNFINISHED, JobState
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.models.studies import Study
from gleanery.services.allocation.workloads import stalled_studies
from gleanery.services.annotations.progress import AnnotationProgress, annotation_progress
from gleanery.services.duplicates.pairs import Summary, summary_of
from gleanery.services.full_texts.lookup import lacking_pdfs
from gleanery.services.projects.invitations import invitations_of
from gleanery.services.reconciliation.exclusions import open_proposals
from gleanery.services.reconciliation.finals import State
from gleanery.services.reconciliation.queue import queue_counts
from gleanery.services.searches.uploading import searches_of
from gleanery.services.stages.lookup import stages_of
from gleanery.services.statistics.progress import Progress, progress_in

_PDFS_LOOKED_FOR = 500
"""Among so many of a stage's unscreened studies, so that the cost does not grow with its pool."""


@dataclass(frozen=True, slots=True)
class StageStanding:
    stage: Stage
    progress: Progress | AnnotationProgress
    stalled: int
    """The studies that the allocation lets nobody take. Only admins are told."""
    facts: StageFacts


@dataclass(frozen=True, slots=True)
class Overview:
    stages: list[StageStanding]
    duplicates: Summary
    members: int
    guidance: Guidance


def overview_for(actor: Member) -> Overview:
    stages = list(stages_of(actor).select_related("fed_by").prefetch_related("reconcilers"))
    screening = [each for each in stages if each.is_screening]
    place = likely_full_text([each.name for each in screening])
    reading = [] if place is None else screening[place:]
    standings = [
        _screening(actor, each, reads_reports=each in reading)
        if each.is_screening
        else _annotation(actor, each)
        for each in stages
    ]
    duplicates = summary_of(actor)
    members = actor.project.members.filter(removed_at=None).count()
    unpublished = list(
        searches_of(actor).filter(published=False).values_list("job__state", flat=True)
    )
    facts = Facts(
        is_admin=actor.is_admin,
        archived=actor.project.archived_at is not None,
        studies=duplicates.studies,
        importing=any(state in UNFINISHED for state in unpublished),
        failed_searches=unpublished.count(JobState.FAILED),
        matching=duplicates.matching,
        unmatched=duplicates.unmatched,
        doubtful=duplicates.doubtful,
        members=members,
        invited=_invited(actor) if actor.is_admin else 0,
        screening=tuple(s.facts for s in standings if isinstance(s.facts, ScreeningFacts)),
        annotation=tuple(s.facts for s in standings if isinstance(s.facts, AnnotationFacts)),
    )
    return Overview(standings, duplicates, members, guidance_for(facts))


def _screening(actor: Member, stage: Stage, *, reads_reports: bool) -> StageStanding:
    progress, reconcilers = progress_in(actor, stage.pk), stage.reconcilers.all()
    totals, stalled = progress.totals, stalled_studies(actor, stage) if actor.is_admin else 0
    facts = ScreeningFacts(
        id=stage.pk,
        people=stage.min_decisions,
        pool=totals.pool,
        unfinished=totals.unscreened + totals.partial,
        yours=progress.own.available,
        disputed=totals.conflict,
        you_reconcile=actor in reconcilers,
        has_reconciler=bool(reconcilers),
        piloting=stage.piloting,
        stalled=stalled > 0,
        included=totals.included,
        you_began=progress.own.screened > 0,
        has_criteria=any((stage.inclusion_criteria, stage.exclusion_criteria, stage.instructions)),
        reads_reports=reads_reports,
        lacks_pdfs=reads_reports and actor.is_admin and _lacks_pdfs(stage),
    )
    return StageStanding(stage, progress, stalled, facts)


def _annotation(actor: Member, stage: Stage) -> StageStanding:
    progress, reconcilers = annotation_progress(actor, stage), stage.reconcilers.all()
    stalled = stalled_studies(actor, stage) if actor.is_admin else 0
    reconciles = actor in reconcilers
    counts = queue_counts(stage) if reconciles or actor.is_admin else {}
    # A pilot or a named set may hold a study that has as many annotations as the stage wants.
    finished = sum(counts.values()) - counts[State.ANNOTATING] if counts else progress.finished
    facts = AnnotationFacts(
        id=stage.pk,
        people=stage.annotations_wanted,
        pool=progress.pool,
        unfinished=progress.pool - finished,
        yours=progress.available + progress.own_drafts,
        disputed=counts.get(State.AWAITING, 0) + counts.get(State.FLAGGED, 0),
        you_reconcile=reconciles,
        has_reconciler=bool(reconcilers),
        piloting=stage.piloting,
        stalled=stalled > 0,
        has_questions=progress.question_count > 0,
        proposals=open_proposals(actor, stage.pk).count() if reconciles else 0,
    )
    return StageStanding(stage, progress, stalled, facts)


def _lacks_pdfs(stage: Stage) -> bool:
    unread = stage.entries.filter(status=Status.UNSCREENED, in_pool__in=[True]).order_by("study")
    first = Study.objects.filter(pk__in=unread.values("study")[:_PDFS_LOOKED_FOR])
    return not stage.is_closed and lacking_pdfs(first).exists()


def _invited(actor: Member) -> int:
    return invitations_of(actor).filter(expires_at__gt=timezone.now()).count()
