"""Pages lead to what their reader needs next."""

from gleanery.core.screening.rule import Preset
from tests.cast import browser_of
from tests.forms import Form
from tests.pdfs import attach, scan
from tests.reconciling import Reconciling, candidates
from tests.reviews import EXCLUDE, INCLUDE, add_studies, screening_stage, vote


def test_a_conflict_is_settled_beside_the_studys_pdf(cast):
    add_studies(cast.admin, 1)
    stage = screening_stage(cast.admin, Preset.DUAL_RECONCILED)
    vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, EXCLUDE))
    attach(cast.reviewer, 1, scan(), "methods.pdf")
    page = browser_of(cast.admin).get(f"{cast.pages}/stages/{stage.pk}/conflicts/1/")
    assert "data-pdf>methods.pdf<" in page.text


def test_a_study_leads_only_its_reconcilers_to_its_reconciliation(cast):
    form = Form(cast, studies=1)
    form.ask("Species", optional=True)
    Reconciling(form, *candidates(form, cast.reviewer, cast.second))
    link = f'href="{cast.pages}/stages/{form.stage.pk}/reconcile/1/"'
    pages = [browser_of(each).get(f"{cast.pages}/studies/1/") for each in (cast.admin, cast.second)]
    assert [link in each.text for each in pages] == [True, False]


def test_a_refusal_leads_a_member_back_to_the_project_and_an_outsider_away(cast):
    pages = [
        browser_of(each).get(f"{cast.pages}/settings/") for each in (cast.reviewer, cast.outsider)
    ]
    assert [f'href="{cast.pages}/"' in each.text for each in pages] == [True, False]
