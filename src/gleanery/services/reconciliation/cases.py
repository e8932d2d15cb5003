"""A study's candidates and its reconciliation, for the stage's reconcilers and nobody else."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from uuid import UUID, uuid5

from django.db.models import F

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.sheet import Sheet
from gleanery.core.reconciliation.comparing import Comparison
from gleanery.core.reconciliation.rows import Decisions, letter
from gleanery.core.reconciliation.settling import prefill, reopen_overtaken
from gleanery.core.text import counted
from gleanery.models.forms.annotations import Annotation, AnnotationStatus, Ending
from gleanery.models.forms.reconciliation import Candidate, Worksheet
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage, StageKind
from gleanery.services.allocation.enforcing import is_owed_by
from gleanery.services.annotations.lookup import annotation_of, annotation_to_read
from gleanery.services.annotations.sheets import ReadAhead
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
    entry = annotation_to_read(actor, stage_id, number).entry
    [(case, own)] = _cases(actor, stage, [entry])
    if why := _withheld(actor, case, own, number):
        raise Refusal(Code.NOT_READY, why)
    return case


def cases_among(actor: Member, stage: Stage, entries: Sequence[PoolEntry]) -> list[Case]:
    """Those that `case_of` would give a reconciler of the stage. Entries need their studies."""
    return [
        case
        for case, own in _cases(actor, stage, entries)
        if not _withheld(actor, case, own, case.reconciliation.entry.study.number)
    ]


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
    return next(_stored_comparisons([case]))[0]


def comparison_to_show(case: Case) -> Comparison:
    return next(comparisons_to_show([case]))


def comparisons_to_show(cases: Sequence[Case]) -> Iterator[Comparison]:
    """Of one stage. Until someone begins a reconciliation, as beginning would leave it."""
    for case, (comparison, basis) in zip(cases, _stored_comparisons(cases), strict=True):
        if basis not in (None, case.basis) and (known := outdated_statements(case)):
            reopen_overtaken(comparison, known)
        if not case.reconciliation.is_started:
            prefill(comparison, comparison.prefilled)
        yield comparison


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


def _cases(
    actor: Member, stage: Stage, entries: Sequence[PoolEntry]
) -> list[tuple[Case, Annotation | None]]:
    """Each with the actor's own annotation of the study."""
    on_entry: dict[int, list[Annotation]] = defaultdict(list)
    letter_first = F("candidacy__position").asc(nulls_last=True)
    rows = Annotation.objects.filter(entry__in=[each.pk for each in entries if each.pk])
    rows = rows.select_related("member__user").order_by(letter_first, "pk")
    lettered = set()
    for each in rows.annotate(letter=F("candidacy__position")):
        on_entry[each.entry_id].append(each)
        if each.letter is not None:
            lettered.add(each.pk)
    found = []
    for entry in entries:
        blank_id = uuid5(actor.project_id, f"reconciliation {stage.pk} {entry.study_id}")
        blank = Annotation(id=blank_id, is_reconciliation=True, member=actor)
        reconciliation = next((a for a in on_entry[entry.pk] if a.is_reconciliation), blank)
        reconciliation.stage, reconciliation.entry = stage, entry
        others = [each for each in on_entry[entry.pk] if not each.is_reconciliation]
        candidates = [each for each in others if each.is_completed or each.pk in lettered]
        own = next((each for each in others if each.member_id == actor.pk), None)
        found.append((Case(reconciliation, candidates, {}), own))
    seen = {case.reconciliation.pk: case.seen for case, _ in found}
    for candidate in Candidate.objects.filter(reconciliation__in=seen):
        seen[candidate.reconciliation_id][candidate.annotation_id] = candidate
    return found


def _withheld(actor: Member, case: Case, own: Annotation | None, number: int) -> str:
    """Why the actor may not see the case yet, if they may not."""
    stage, entry = case.reconciliation.stage, case.reconciliation.entry
    if is_owed_by(actor, stage, entry) and not has_had(actor, entry, Sight.COMPARED):
        return f"Study {number} is in your pilot or your named set. Annotate it first."
    if own and own.status == AnnotationStatus.DRAFT:
        return f"Complete your own annotation of study {number}, or give it up, first."
    has_seen = (own and own.is_completed) or case.reconciliation.member_id == actor.pk
    may_annotate = len(entry.takers) < stage.annotations_wanted and not has_seen
    return case.obstacle if may_annotate or not case.reconciliation.is_started else ""


def _stored_comparisons(cases: Sequence[Case]) -> Iterator[tuple[Comparison, str | None]]:
    """Each with the basis of its worksheet, if it has one."""
    if not cases:
        return
    form = form_of(cases[0].reconciliation.stage)
    worksheets = Worksheet.objects.defer("statements").in_bulk([c.reconciliation.pk for c in cases])
    sides = [(case.reconciliation, *case.candidates) for case in cases]
    ahead = ReadAhead((each.pk, each.answer_count) for each in chain.from_iterable(sides))
    for annotations in sides:
        own, *others = (
            Sheet(form, a.pk, ahead.answers_of(a.pk), a.last_position) for a in annotations
        )
        decisions, worksheet = Decisions(), worksheets.get(own.id)
        if worksheet:
            decisions.pairs = {UUID(source): UUID(row) for source, row in worksheet.pairs.items()}
            decisions.settled = set(map(UUID, worksheet.settled))
            decisions.remarks = {UUID(answer): UUID(by) for answer, by in worksheet.remarks.items()}
        yield Comparison(own, others, decisions), worksheet.basis if worksheet else None
