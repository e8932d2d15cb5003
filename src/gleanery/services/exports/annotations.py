"""Reading the annotations that an export holds, one at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from gleanery.core.batching import batched
from gleanery.core.exports.disguise import disguised
from gleanery.core.exports.layouts import Filled
from gleanery.core.forms.sheet import Sheet
from gleanery.models.forms.annotations import Annotation, Answer
from gleanery.models.stages import Stage, StageKind
from gleanery.services.annotations.lookup import visible_to
from gleanery.services.annotations.sheets import answer_nodes
from gleanery.services.exports.people import Naming
from gleanery.services.exports.scope import Cited, Scope
from gleanery.services.reconciliation.finals import Resolved, resolutions
from gleanery.services.studies.selection import Selection


@dataclass(frozen=True, slots=True)
class Annotated:
    study: Cited
    stage: Stage
    in_pool: bool
    state: str
    final_id: UUID | None
    annotation: Annotation | None
    """None stands for the final one that the study does not have yet."""


def begun_in(scope: Scope, stage: Stage) -> QuerySet[Resolved]:
    entries = resolutions(stage, using=scope.database)
    if scope.options.selection != Selection():
        entries = entries.filter(study__in=scope.studies.order_by().values("pk"))
    return entries.order_by("study__number")


def annotated(scope: Scope) -> Iterator[Annotated]:
    """By stage and study, with a reconciliation after its candidates."""
    actor = scope.actor
    readable = Annotation.objects.all() if actor.is_admin else visible_to(actor)
    readable = readable.using(scope.database)

    def place(each: Annotation) -> tuple[bool, int]:
        # The order in which members joined would give away those who are not named.
        named = scope.people.naming is Naming.NAMED
        within = each.member_id if named else scope.people.shown_id(each.pk).int
        return each.is_reconciliation, within

    for stage in scope.stages(StageKind.ANNOTATION):
        entries = begun_in(scope, stage)
        if scope.only_final:
            entries = entries.filter(in_pool=True)
        rows = entries.values_list("pk", "study", "in_pool", "state", "final_id")
        for batch in batched(rows.iterator()):
            cited, found = scope.cited(row[1] for row in batch), defaultdict(list)
            for annotation in sorted(readable.filter(entry__in=[r[0] for r in batch]), key=place):
                found[annotation.entry_id].append(annotation)
            for entry_id, study_id, in_pool, state, final_id in batch:
                chosen: list[Annotation | None] = [*found[entry_id]]
                if scope.only_final:
                    chosen = [each for each in found[entry_id] if each.pk == final_id] or [None]
                for each in chosen:
                    yield Annotated(cited[study_id], stage, in_pool, state, final_id, each)


def filled(scope: Scope, annotation: Annotation, only: Collection[UUID] | None) -> Filled:
    """With the answers to `only` these questions, which must include their ancestors."""
    answers = Answer.objects.using(scope.database).filter(annotation=annotation.pk)
    if only is not None:
        answers = answers.filter(question__in=only)
    nodes, shown_id = answer_nodes(answers), scope.people.shown_id(annotation.pk)
    if shown_id != annotation.pk:
        nodes = disguised(nodes, annotation.pk, shown_id)
    sheet = Sheet(scope.questions.tree, shown_id, nodes)
    form = scope.questions.form(annotation.stage_id)
    return Filled(sheet, form, annotation.saved_at, annotation.pk)
