"""A study's candidates and its reconciliation, for the stage's reconcilers and nobody else."""

import hashlib
from dataclasses import dataclass
from uuid import UUID, uuid5

from django.db.models import F, Q

from gleanery.core.errors import Code, Refusal
from gleanery.core.reconciliation.comparing import Comparison
from gleanery.core.reconciliation.rows import Decisions, letter
from gleanery.core.reconciliation.settling import prefill, reopen_overtaken
from gleanery.core.text import counted
from gleanery.models.forms.annotations import Annotation, AnnotationStatus, Ending
from gleanery.models.forms.reconciliation import Candidate, Worksheet
from gleanery.models.projects import Member
from gleanery.models.stages import Stage, StageKind
from gleanery.services.allocation.enforcing import is_owed_by
from gleanery.services.annotations.lookup import annotation_of, annotation_to_read
from gleanery.services.annotations.sheets import whole_sheet
from gleanery.services.annotations.sights import Sight, has_had, note_sight
from gleanery.services.questions.lookup import form_of
from gleanery.services.stages.lookup import reconciled_stage, reconciles


@dataclass(frozen=True, slots=True)
class Case:
    reconciliation: Annotation
    """With its stage and study. Blank and unsaved until someone begins it."""
    candidates: list[Annotation]
    """A first. One that is reopened stays among them."""
    seen: dict[UUID, Candidate]

    @property
    def basis(self) -> str:
        """Names the candidates as they now stand, so that nobody completes on older ones."""
        state = [(each.pk.hex, each.saved_at.isoformat()) for each in self.candidates]
        return hashlib.sha256(repr(state).encode()).hexdigest()[:32]

    @property
    def letters(self) -> list[str]:
        return [letter(at) for at in range(len(self.candidates))]

    @property
    def changed(self) -> list[str]:
        """Those changed or added since the reconciliation was begun, or last completed."""
        return [name for at, name in enumerate(self.letters) if self._has_changed(at)]

    @property
    def obstacle(self) -> str:
        """Why it cannot be begun or completed now, if it cannot."""
        wanted = self.reconciliation.stage.annotations_wanted
        done = sum(each.is_completed for each in self.candidates)
        if done >= wanted:
            return ""
        return f"This study has {done} of the {counted(wanted, 'completed annotation')} it needs."

    def changed_sides(self, comparison: Comparison) -> set[tuple[UUID, int]]:
        """Each row's id with each candidate that has since written in it, or deleted its branch."""
        found = set()
        for at, candidate in enumerate(self.candidates):
            if not self._has_changed(at):
                continue
            seen = set(self.seen[candidate.pk].revisions if candidate.pk in self.seen else ())
            deleted = candidate.past_answers.filter(ending=Ending.DELETED)
            pairs = comparison.decisions.pairs
            bereft = set(map(pairs.get, deleted.values_list("answer_id", flat=True)))
            for row in comparison.rows():
                answer = row.sides[at].answer
                is_new = answer and answer.revision and answer.revision.hex not in seen
                if is_new or row.id in bereft:
                    found.add((row.id, at))
        return found

    def _has_changed(self, at: int) -> bool:
        candidate = self.candidates[at]
        seen = self.seen.get(candidate.pk)
        return bool(self.seen) and (seen is None or seen.saved_at != candidate.saved_at)


def stage_to_reconcile(actor: Member, stage_id: int) -> Stage:
    return reconciled_stage(actor, stage_id, StageKind.ANNOTATION)


def case_of(actor: Member, stage_id: int, number: int) -> Case:
    """A reconciler who may yet annotate the study, or is doing so, stays blind."""
    stage = stage_to_reconcile(actor, stage_id)
    own = annotation_to_read(actor, stage_id, number)
    if is_owed_by(actor, stage, own.entry) and not has_had(actor, own.entry, Sight.COMPARED):
        detail = f"Study {number} is in your pilot or your named set. Annotate it first."
        raise Refusal(Code.NOT_READY, detail)
    if own.is_started and own.status == AnnotationStatus.DRAFT:
        detail = f"Complete your own annotation of study {number}, or give it up, first."
        raise Refusal(Code.NOT_READY, detail)
    entry = own.entry
    reconciliation_id = uuid5(actor.project_id, f"reconciliation {stage.pk} {entry.study_id}")
    begun = Annotation.objects.filter(entry=entry.pk or 0, is_reconciliation=True)
    found = begun.select_related("member__user").first()
    reconciliation = found or Annotation(id=reconciliation_id, is_reconciliation=True, member=actor)
    reconciliation.stage, reconciliation.entry = stage, entry
    candidates = Annotation.objects.filter(
        Q(status=AnnotationStatus.COMPLETED) | Q(candidacy__isnull=False),
        entry=entry.pk or 0,
        is_reconciliation=False,
    ).order_by(F("candidacy__position").asc(nulls_last=True), "pk")
    seen = Candidate.objects.filter(reconciliation=reconciliation.pk)
    case = Case(reconciliation, list(candidates), {each.annotation_id: each for each in seen})
    has_seen = own.is_completed or reconciliation.member_id == actor.pk
    may_annotate = len(entry.takers) < stage.annotations_wanted and not has_seen
    if case.obstacle and (may_annotate or not reconciliation.is_started):
        raise Refusal(Code.NOT_READY, case.obstacle)
    return case


def opened_case(actor: Member, stage_id: int, number: int) -> Case:
    """For whoever is about to be shown its answers, and can then no longer annotate the study."""
    case = case_of(actor, stage_id, number)
    if any(each.member_id != actor.pk for each in case.candidates):
        note_sight(actor, case.reconciliation.entry, Sight.COMPARED)
    return case


def comparison_of(case: Case) -> Comparison:
    """In a draft, what was settled before a candidate changed it is open again."""
    comparison = stored_comparison(case)
    if known := outdated_statements(case):
        reopen_overtaken(comparison, known)
    return comparison


def outdated_statements(case: Case) -> set[str]:
    """What a draft was last compared with, if a candidate has changed since."""
    drafts = Worksheet.objects.filter(reconciliation__status=AnnotationStatus.DRAFT)
    outdated = drafts.filter(pk=case.reconciliation.pk).exclude(basis=case.basis)
    return set(outdated.values_list("statements", flat=True).first() or ())


def stored_comparison(case: Case) -> Comparison:
    reconciliation = case.reconciliation
    form, decisions = form_of(reconciliation.stage), Decisions()
    for worksheet in Worksheet.objects.filter(pk=reconciliation.pk).defer("statements"):
        decisions.pairs = {UUID(source): UUID(row) for source, row in worksheet.pairs.items()}
        decisions.settled = set(map(UUID, worksheet.settled))
        decisions.remarks = {UUID(answer): UUID(by) for answer, by in worksheet.remarks.items()}
    sheets = [whole_sheet(each, form) for each in case.candidates]
    return Comparison(whole_sheet(reconciliation, form), sheets, decisions)


def comparison_to_show(case: Case) -> Comparison:
    """Until someone begins the reconciliation, as beginning would leave it."""
    comparison = comparison_of(case)
    if not case.reconciliation.is_started:
        prefill(comparison, comparison.prefilled)
    return comparison


def readable_annotation(actor: Member, annotation_id: UUID) -> Annotation:
    """As `annotation_of`, and for admins and the stage's reconcilers a reconciliation too."""
    reconciliations = Annotation.objects.filter(
        pk=annotation_id,
        is_reconciliation=True,
        stage__project_id=actor.project_id,
        entry__study__search__published=True,
    )
    for found in reconciliations.select_related("stage", "member__user", "entry__study"):
        if actor.is_admin:
            note_sight(actor, found.entry, Sight.READ)
            return found
        if reconciles(actor, found.stage) and not found.entry.study.merged_into_id:
            return opened_case(actor, found.stage_id, found.entry.study.number).reconciliation
    annotation = annotation_of(actor, annotation_id)
    if annotation.member_id != actor.pk:
        note_sight(actor, annotation.entry, Sight.READ)
    return annotation
