"""Importing decisions and correcting studies, in Chromium."""

from playwright.sync_api import expect

from tests.browser.steps import arrives_at, fill, press
from tests.imports import decisions, finished
from tests.reviews import add_studies, run_jobs, screening_stage, upload


def after_the_job(page, text):
    run_jobs()
    arrives_at(page, text)


def send(page, label, text):
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label(label, exact=True).set_input_files(file)
    press(page, "Upload for a preview")
    expect(page.get_by_role("heading", name="Reading")).to_be_visible()


def start(page, button, heading):
    press(page, button)
    expect(page.get_by_role("heading", name=heading)).to_be_visible()


def test_a_team_moves_in_from_rayyan_and_undoes_it(cast, page_of):
    screening_stage(cast.admin)
    votes = '{"Al"=>"Excluded", "Bo"=>"Maybe"} | RAYYAN-EXCLUSION-REASONS: no mice'
    ris = f"TY  - JOUR\nTI  - One\nN1  - RAYYAN-INCLUSION: {votes}\nER  - \n"
    search = finished(upload(cast.admin, ris))
    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/searches/{search.pk}/")
    arrives_at(page, "seems to hold screening decisions from Rayyan")
    press(page, "Import its decisions", "link")
    start(page, "Continue", "Reading")
    after_the_job(page, "Say what the file means")
    page.get_by_label("Name for “Al”").fill("Test Visitor")
    page.get_by_label("“Bo”", exact=True).select_option(label="Test Second")
    expect(page.get_by_label("“Maybe”")).to_have_value("")
    page.get_by_label("“Maybe”").select_option("include")
    start(page, "Preview", "Reading")
    after_the_job(page, "Test Visitor, an outside reviewer")
    assert decisions() == []

    start(page, "Import 2 decisions", "Applying")
    after_the_job(page, "Imported 2 decisions")
    assert decisions() == [
        (1, "Test Second", "include", None, ""),
        (1, "Test Visitor", "exclude", "no mice", ""),
    ]
    page.get_by_text("Undo this import").click()
    start(page, "Undo the import", "Undoing")
    after_the_job(page, "This has been undone")
    assert decisions() == []


def test_an_admin_picks_the_column_of_a_plain_table(cast, page_of):
    add_studies(cast.admin, 1)
    screening_stage(cast.admin)
    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/searches/")
    press(page, "Import decisions", "link")
    send(page, "File", "study,Keep?\n1,yes\n7,no\n")
    after_the_job(page, "No decisions found")
    press(page, "Choose the columns", "link")
    arrives_at(page, "Where are the decisions?")
    page.get_by_role("checkbox", name="Keep?").check()
    start(page, "Read it this way", "Reading")
    after_the_job(page, "Say what the file means")
    start(page, "Preview", "Reading")
    after_the_job(page, "Fitting no study 1")


def test_an_admin_updates_studies_from_a_table_then_corrects_and_reverts_one(cast, page_of):
    add_studies(cast.admin, 2)
    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/studies/")
    press(page, "Update from a table", "link")
    send(page, "Table", "study,title,year\n1,Renamed,\n")
    after_the_job(page, "This would make 1 change to 1 study")
    start(page, "Make 1 change", "Applying")
    after_the_job(page, "Made 1 change")
    press(page, "#1", "link")
    arrives_at(page, "Study 1 → Renamed")

    press(page, "Correct the record", "link")
    arrives_at(page, "Correct study #1")
    fill(page, Year="1999")
    press(page, "Save")
    arrives_at(page, "2020 → 1999")
    page.get_by_role("button", name="Revert").last.click()
    arrives_at(page, "1999 → 2020")
