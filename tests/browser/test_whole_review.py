"""Three people take real exports through to data, in Chromium, on a real `gleanery serve`."""

import csv
import re
from collections import Counter

from playwright.sync_api import expect

from gleanery.core.citations.reading import open_citations
from tests.browser.steps import arrives_at, fill, press
from tests.cast import PASSWORD
from tests.corpus import corpus

FILES = {"cochrane.ris": 3, "syrf_import_template.csv": 1, "pubmed_balloon.nbib": 75}
STUDIES = sum(FILES.values())


def test_a_team_of_three_runs_a_review_from_upload_to_export(instance, new_page):
    files = {corpus(f"citations/{name}"): count for name, count in FILES.items()}
    with instance.serve() as server:
        ada, bo, cy = (new_page(server.url) for _ in range(3))
        project = start_project(ada, instance.printed(r"http://\S+/join/\S+"))
        for guest, name in ((bo, "Bo"), (cy, "Cy")):
            bring_in(ada, guest, name, project)
        for path, count in files.items():
            upload(ada, project, path, count)
        add_stages(ada, project)
        design_form(ada, project)

        # Both include 1 to 4. They differ on 5, which Ada settles as the third reviewer.
        screen(bo, project, "Title and abstract", STUDIES, lambda n: "i" if n <= 5 else "e")
        screen(cy, project, "Title and abstract", STUDIES, lambda n: "i" if n <= 4 else "1")
        screen(ada, project, "Title and abstract", 1, lambda n: "i")
        # They differ on 3, which Ada rules in.
        screen(bo, project, "Full text", 5, lambda n: "i" if n <= 3 else "1")
        screen(cy, project, "Full text", 5, lambda n: "i" if n <= 2 else "2")
        rule_in(ada, project)
        annotated = [annotate(page, project, size) for page, size in ((bo, "12"), (cy, "14"))]
        assert annotated[0] == annotated[1]

        look_up_a_study(ada, bo, project)
        check_exports(ada, project, annotated[0])


def start_project(page, link):
    page.goto(link)
    fill(page, Your_name="Ada Example", Email_address="ada@example.org")
    fill(page, Password=PASSWORD, Password_again=PASSWORD)
    press(page, "Create account")
    press(page, "New project", "link")
    fill(page, Name="Example review")
    press(page, "Create project")
    arrives_at(page, "Import your searches")
    return page.url


def bring_in(admin, guest, name, project):
    admin.goto(project)
    press(admin, "Team", "link")
    fill(admin, Email_address=f"{name}@example.org")
    press(admin, "Invite")
    guest.goto(admin.get_by_label("Invitation link").input_value())
    fill(guest, Your_name=f"{name} Example", Password=PASSWORD, Password_again=PASSWORD)
    press(guest, "Create account and join")
    arrives_at(guest, "Nothing to screen yet")


def upload(page, project, path, count):
    page.goto(project)
    press(page, "Searches", "link")
    arrives_at(page, "Upload a search")
    page.get_by_label("File", exact=True).set_input_files(path)
    press(page, "Upload and import")
    arrives_at(page, f"Imported {count} record")


def add_stages(page, project):
    page.goto(project)
    arrives_at(page, "Set up screening")
    press(page, "Screening stage", "link")
    arrives_at(page, "New screening stage")
    fill(page, Include_if="A trial", Words_that_suggest_including="trial", Add_reasons="Off topic")
    press(page, "Add the stage")

    press(page, "Screening stage", "link")
    fill(page, Add_reasons="Wrong design\nWrong outcome")
    page.get_by_label("Required").check()
    page.get_by_label("a reconciler settles").check()
    press(page, "Add the stage")

    press(page, "Annotation stage", "link")
    arrives_at(page, "New annotation stage")
    press(page, "Add the stage")
    arrives_at(page, "Studies included by Full text")


def design_form(page, project):
    page.goto(f"{project}questions/new/")
    fill(page, Question="Study group")
    page.get_by_label("Repeated, each time").check()
    press(page, "Save")
    press(page, "Add a question", "link")
    fill(page, Question="Group size")
    page.get_by_label("Kind of answer").select_option(label="Whole number")
    page.get_by_text("Place and condition").click()
    page.get_by_label("Goes under").select_option(label="Study group")
    press(page, "Save")
    arrives_at(page, "Added “Group size”")


def screen(page, project, stage, count, key_for):
    page.goto(project)
    press(page, f"Screen in {stage}", "link")
    arrives_at(page, f"0 screened · {count} to go")
    for _ in range(count):
        heading = page.locator("#study .eyebrow").inner_text()
        page.keyboard.press(key_for(int(re.search(r"#(\d+)", heading)[1])))
    expect(page.get_by_role("heading", name="Nothing left for you")).to_be_visible()
    expect(page.locator("#save-state")).to_have_text("Saved")


def rule_in(page, project):
    page.goto(project)
    page.get_by_role("link", name="Conflicts in Full text").click()
    arrives_at(page, "1 study")
    page.locator(".item-title").click()
    arrives_at(page, "Wrong outcome")
    press(page, "Include")
    arrives_at(page, "No open conflicts")


def annotate(page, project, size):
    """Returns the study's number."""
    page.goto(project)
    press(page, "Annotate in Data extraction", "link")
    arrives_at(page, "0 of 3")
    press(page, "Annotate the next study")
    page.wait_for_url(re.compile(r"/annotate/\d+/"))
    page.get_by_role("button", name=re.compile("^Add ")).click()
    page.get_by_role("textbox", name="Study group").fill("Treated")
    page.get_by_role("textbox", name="Group size").fill(size)
    page.keyboard.press("Tab")
    expect(page.locator(".save-state")).to_have_text("Saved")
    number = re.search(r"/annotate/(\d+)/", page.url)[1]
    page.reload()
    expect(page.get_by_role("textbox", name="Group size")).to_have_value(size)
    arrives_at(page, "Study group")
    with page.expect_navigation():
        press(page, "Complete")
    return number


def look_up_a_study(admin, reviewer, project):
    for page, sees_others in ((admin, True), (reviewer, False)):
        page.goto(f"{project}studies/")
        arrives_at(page, "#1 to #50")
        fill(page, Search='"stratis stroke thrombectomy" impact balloon')
        press(page, "Show studies")
        page.get_by_role("link", name="Impact of Balloon Guide Catheter Use").click()
        arrives_at(page, "Bo Example decided")
        assert ("Cy Example" in page.get_by_role("main").inner_text()) == sees_others


def check_exports(page, project, annotated):
    def download(name, role="button"):
        with page.expect_download() as started:
            press(page, name, role)
        return started.value.path()

    def rows(name):
        with download(name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    page.goto(project)
    press(page, "Export", "link")
    arrives_at(page, "unblinds you")
    studies = rows("Studies as CSV")
    assert Counter((r["status: Title and abstract"], r["status: Full text"]) for r in studies) == {
        ("included", "included"): 3,
        ("included", "excluded"): 2,
        ("excluded", ""): STUDIES - 5,
    }
    assert Counter((row["member"], row["kind"]) for row in rows("Decisions as CSV")) == {
        ("Bo Example", "decision"): STUDIES + 5,
        ("Cy Example", "decision"): STUDIES + 5,
        ("Ada Example", "decision"): 1,
        ("Ada Example", "ruling"): 1,
    }
    arrives_at(page, "1 study awaits reconciliation")
    assert [(r["study"], r["study_status"], r["value"]) for r in rows("Answers as CSV")] == [
        (annotated, "awaiting", "")
    ]
    page.get_by_label("All, drafts too").check()
    assert sorted((r["study"], r["member"], r["value"]) for r in rows("Answers as CSV")) == [
        (annotated, "Bo Example", "12"),
        (annotated, "Bo Example", "Treated"),
        (annotated, "Cy Example", "14"),
        (annotated, "Cy Example", "Treated"),
    ]
    with open_citations(download("Included by Full text as RIS", "link")) as reading:
        assert [record.title for record in reading] == [row["title"] for row in studies[:3]]
