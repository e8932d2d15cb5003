"""Storing what a reconciler has decided, and what it was decided on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from gleanery.core.forms.changes import Change, SetAnswer
from gleanery.core.forms.sheet import answer_id
from gleanery.core.reconciliation.comparing import Comparison, prefilled_revision
from gleanery.core.reconciliation.settling import Take
from gleanery.core.reconciliation.statements import statements
from gleanery.models.forms.annotations import Annotation
from gleanery.models.forms.reconciliation import Worksheet


def store_decisions(comparison: Comparison) -> None:
    decisions = comparison.decisions
    pairs = {source.hex: row.hex for source, row in decisions.pairs.items()}
    decided = {"pairs": pairs, "settled": sorted(each.hex for each in decisions.settled)}
    Worksheet.objects.defer("statements").update_or_create(decided, pk=comparison.own.id)


def store_statements(comparison: Comparison, basis: str) -> None:
    worksheet = Worksheet.objects.filter(pk=comparison.own.id)
    worksheet.update(basis=basis, statements=sorted(statements(comparison)))


@contextmanager
def noting_remarks(
    reconciliation: Annotation, changes: Sequence[Change | Take], revision: UUID
) -> Iterator[None]:
    """Around a save, so that a comment on an answer which nobody has decided on decides nothing."""
    commented: set[tuple[UUID, UUID]] = set()
    answered: set[tuple[UUID, UUID]] = set()
    for each in changes:
        if isinstance(each, SetAnswer):
            places = commented if each.update.keys() == {"comment"} else answered
            places.add((each.branch_id or reconciliation.pk, each.question_id))
    worksheet, answers = Worksheet.objects.filter(pk=reconciliation.pk), reconciliation.answers
    remarks = worksheet.values_list("remarks", flat=True).get() if commented else {}
    undecided = [
        pk
        for scope_id, question_id in commented - answered
        for pk, now in answers.filter(
            question=question_id,
            pk__in=[scope_id, answer_id(scope_id, question_id)],
        ).values_list("pk", "revision")
        if now and now.hex in (prefilled_revision(reconciliation.pk).hex, remarks.get(pk.hex))
    ]
    yield
    if written := [pk.hex for pk in undecided if answers.filter(pk=pk, revision=revision).exists()]:
        worksheet.update(remarks=remarks | dict.fromkeys(written, revision.hex))
