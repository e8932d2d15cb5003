"""A reconciler's work on one study, in a line each."""

from gleanery.core.reconciliation.settling import Take
from gleanery.core.reconciliation.statements import version_of
from gleanery.services.reconciliation import reconciling
from gleanery.services.reconciliation.cases import case_of, comparison_of
from gleanery.services.reconciliation.finals import resolutions
from tests.forms import Filling


def candidates(form, *members, number=1):
    """Their `Filling`s, in the order of the letters that they will get."""
    return sorted((form.filled_by(each, number) for each in members), key=lambda f: f.annotation.pk)


def state_of(form, number=1):
    entry = resolutions(form.stage).get(study__number=number)
    return entry.state, entry.final_id


class Reconciling(Filling):
    """Completes the candidates, and begins."""

    def __init__(self, form, *fillings):
        super().__init__(form.admin, form.stage, fillings[0].number)
        self.where = self.member, self.stage.pk, self.number
        for each in fillings:
            each.complete()
        reconciling.begin_reconciliation(*self.where)

    @property
    def case(self):
        return case_of(*self.where)

    @property
    def annotation(self):
        return self.case.reconciliation

    @property
    def differences(self):
        return comparison_of(self.case).differences()

    @property
    def open_questions(self):
        return [row.question.definition.text for row in self.differences]

    def version_of(self, row_id):
        comparison = comparison_of(self.case)
        return version_of(comparison, comparison.find(row_id))

    def save(self, *changes, **more):
        return reconciling.save_reconciliation(*self.where, changes, **more)

    def take(self, candidate, question=None, **more):
        """At the first open difference, or the first on this question."""
        row = next(r for r in self.differences if question is None or r.question.id == question.id)
        replaces = row.own.revisions if row.own else ()
        return self.save(Take(row.id, candidate, replaces=replaces, **more))

    def complete(self):
        basis = self.case.basis
        return reconciling.complete_reconciliation(*self.where, basis=basis, shown=self.shown)

    def reopen(self):
        return reconciling.reopen_reconciliation(*self.where)
