"""From two annotations that disagree to the export."""

from playwright.sync_api import expect

from gleanery.core.outcomes.series import series_in
from gleanery.core.screening.rule import Preset
from gleanery.services.annotations.sheets import whole_sheet
from gleanery.services.questions.lookup import form_of
from gleanery.services.reconciliation.cases import case_of
from gleanery.services.stages.pools import pool_of
from tests.browser.steps import arrives_at, press
from tests.forms import BRANCHES, DECIMAL, NOT_REPORTED, Form, exported, opened, options
from tests.outcomes import Extraction
from tests.reconciling import Reconciling, candidates, state_of
from tests.reviews import INCLUDE, add_studies, screening_stage, vote


def test_two_annotations_that_disagree_become_one_in_the_export(cast, page_of):
    form = Form(cast, studies=1)
    species = form.ask("Species", response_modes=[NOT_REPORTED], **options("rat", "mouse"))
    strain, weight = form.ask("Strain", under=species), form.ask("Weight", **DECIMAL)
    funder = form.ask("Funder", **BRANCHES)
    form.ask_everything()
    first, second = candidates(form, cast.reviewer, cast.second)
    first.set(species, mode_id="not_reported")
    second.set(species, "rat")
    second.set(strain, "Wistar")
    for filling, grams, name, mean in (
        (first, "25", "The Trust", "1"),
        (second, "52", "Acme", "7"),
    ):
        filling.set(weight, grams)
        filling.add(funder, name)
        add = Extraction(form, filling)
        outcome = add.outcome("Score")
        cohort = add.cohort("Sham", outcome)
        add.series(add.experiment("Main", cohort), cohort, outcome, {"average": mean, "error": "2"})
        filling.complete()

    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/")
    page.get_by_role("link", name="Reconcile in Extraction").click()
    arrives_at(page, "6 differences to settle")
    press(page, "Reconcile study 1")
    page.get_by_role("link", name="Pair differently").last.click()
    arrives_at(page, "Pairing funders")
    page.get_by_label("Pair B’s Acme with").select_option(label="Not taken (A: The Trust)")
    press(page, "Move B’s Acme")
    press(page, "Back to the form", "link")
    arrives_at(page, "5 differences to settle")

    press(page, "Next difference")
    page.keyboard.press("b")
    arrives_at(page, "Not asked, because “Species” is marked “Not reported”")
    page.keyboard.type("nb")
    expect(page.get_by_role("textbox", name="Strain", exact=True)).to_have_value("Wistar")
    page.get_by_role("textbox", name="Weight", exact=True).fill("250")
    page.keyboard.press("Alt+n")
    page.keyboard.press("a")
    expect(page.locator("#differences")).to_contain_text("1 difference to settle")
    press(page, "Complete")
    expect(page.get_by_role("dialog")).to_contain_text("Average: Settle this difference.")
    press(page, "Go to the first")
    arrives_at(page, "Sham, Score")
    press(page, "Take B")
    arrives_at(page, "No difference is left")
    press(page, "Complete")
    arrives_at(page, "It is the study’s final annotation")

    final = case_of(cast.admin, form.stage.pk, 1).reconciliation
    rows = (row for row in exported(cast.admin) if row["annotation_id"] == str(final.pk))
    assert {row["question"]: row["value"] for row in rows if row["category"] == "Study"} == {
        "species": "rat",
        "strain": "Wistar",
        "weight": "250",
        "funder": "The Trust",
    }
    (series,) = series_in(whole_sheet(final, form_of(form.stage)))
    assert [point.average.value for point in series.points] == ["7"]


def test_a_stale_tab_is_refused_what_another_has_kept_until_it_insists(cast, page_of):
    form = Form(cast, studies=1)
    species = form.ask("Species", optional=True)
    first, second = candidates(form, cast.reviewer, cast.second)
    first.set(species, "rat")
    final = Reconciling(form, first, second)
    page = page_of(cast.admin)
    # The page would otherwise catch up whenever it gains the focus.
    page.add_init_script("addEventListener('focus', (e) => e.stopImmediatePropagation())")
    page.goto(f"{cast.pages}/stages/{form.stage.pk}/reconcile/1/")
    final.take(None)
    press(page, "Take A")
    expect(page.locator(".refusal")).to_contain_text("settled elsewhere, and now has no value")
    press(page, "Keep mine")
    expect(page.get_by_role("textbox", name="Species", exact=True)).to_have_value("rat")


def test_one_study_is_approved_as_unanimous_and_another_is_excluded(cast, page_of):
    add_studies(cast.admin, 2)
    feeder = screening_stage(cast.admin, Preset.SINGLE)
    form = Form(cast, studies=0, fed_by_id=feeder.pk)
    species = form.ask("Species", **options("rat"))
    for number in (1, 2):
        vote(feeder, number, (cast.third, INCLUDE))
    for filling in candidates(form, cast.reviewer, cast.second, number=2):
        filling.set(species, "rat")
        filling.complete()

    page = opened(page_of, cast.reviewer, form)
    press(page, "Propose its exclusion", "link")
    press(page, "Propose it")
    arrives_at(page, "Say why it should be excluded.")
    page.get_by_label("Why should it be excluded?").fill("Cells only")
    press(page, "Propose it")
    expect(page.get_by_role("main")).to_contain_text("A reconciler will decide")

    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/stages/{form.stage.pk}/reconcile/")
    arrives_at(page, "Cells only")
    press(page, "Exclude study 1")
    press(page, "Approve 1 unanimous study")
    press(page, "Agreement by question", "link")
    arrives_at(page, "100%")
    assert (state_of(form, 2)[0], [each.number for each in pool_of(form.stage)]) == (
        "reconciled",
        [2],
    )
