"""How often annotators gave the same answer to each question."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from uuid import UUID

from gleanery.core.agreement.coefficients import Estimate, cohens_kappa, percent_agreement
from gleanery.core.forms.definitions import AnswerType, Display
from gleanery.core.forms.sheet import Sheet
from gleanery.core.forms.tree import QuestionNode, QuestionTree
from gleanery.core.reconciliation.comparing import NOTHING, Comparison, Content
from gleanery.core.reconciliation.rows import Decisions


@dataclass(frozen=True, slots=True)
class QuestionAgreement:
    question_id: UUID
    pairs: int
    agreeing: int
    percent: Estimate | None
    kappa: Estimate | None
    """Only where annotators choose among fixed answers."""


def agreement_by_question(
    form: QuestionTree, studies: Iterable[Sequence[Sheet]]
) -> list[QuestionAgreement]:
    """Over every two annotations of a study, wherever both were asked. The lowest first."""
    tables: dict[UUID, Counter[tuple[Hashable, Hashable]]] = defaultdict(Counter)
    for sheets in studies:
        comparison = Comparison(Sheet(form, UUID(int=0)), sheets, Decisions())
        for row in comparison.rows():
            given = [each for each in comparison.contents(row) if each]
            if not row.question.definition.optional:
                # It can be blank only in an annotation that was completed before it was required.
                given = [each for each in given if each != NOTHING]
            for one, other in combinations(given, 2):
                if (one, other) != (NOTHING, NOTHING) or _is_closed(row.question):
                    tables[row.question.id][_rated(row.question, one, other)] += 1
    found = []
    for question in form:
        table = tables[question.id]
        agreeing = sum(count for (one, other), count in table.items() if one == other)
        kappa = cohens_kappa(table) if _is_closed(question) else None
        percent = percent_agreement(agreeing, table.total())
        found.append(QuestionAgreement(question.id, table.total(), agreeing, percent, kappa))
    return sorted(found, key=lambda each: each.agreeing / each.pairs if each.pairs else 2)


def _is_closed(question: QuestionNode) -> bool:
    definition = question.definition
    return definition.type is AnswerType.BOOLEAN or not (
        definition.takes_free_text or definition.target_id
    )


def _rated(question: QuestionNode, *contents: Content) -> tuple[Hashable, Hashable]:
    """A unit of measurement is part of the answer; a page number or a reason is not."""
    fields = question.definition.metadata_fields
    inline = {each.key for each in fields if each.display is Display.INLINE}
    one, other = (
        (value, mode, frozenset(each for each in metadata if each[0] in inline))
        for value, mode, metadata in contents
    )
    # Open answers are not kept, so that memory does not grow with the number of studies.
    return (one, other) if _is_closed(question) else (True, one == other)
