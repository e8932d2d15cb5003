import csv
import io
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT

from gleanery.models.import_notices import ImportNotice
from gleanery.models.studies import Search
from gleanery.services.screening.decisions import decide
from gleanery.services.studies.lookup import studies_in
from tests.cast import ApiClient
from tests.reviews import INCLUDE, run_jobs, screening_stage, upload

CZECH = "Název;Kdo;Rok\nMyši a spánek;Dvořák, J.;2020\nŘeč ptáků;Černá, M.;2021\n".encode("cp1250")
MAPPED = {"encoding": "cp1250", "columns": {"0": "title", "1": "authors", "2": "year"}}


def ris(*titles):
    return "".join(f"TY  - JOUR\nTI  - {title}\nER  - \n" for title in titles)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def content_of(response):
    content = response.getvalue()
    response.close()
    return content


@pytest.fixture
def admin(cast):
    return ApiClient(cast.admin)


@pytest.fixture
def imported(cast):
    def imported(content, name="search.ris"):
        search = upload(cast.owner, content, name=name)
        run_jobs()
        return f"{cast.api}/searches/{search.pk}"

    return imported


def titles(cast):
    return [each.citation.title for each in studies_in(cast.project.pk).order_by("number")]


def test_a_table_with_unknown_headings_is_mapped_without_another_upload(cast, admin, imported):
    url = imported(CZECH)
    assert admin.get(url).json()["job"]["errorCode"] == "NEEDS_MAPPING"
    unmapped = admin.post(f"{url}/preview", {"encoding": "cp1250"}).json()
    assert unmapped["table"]["header"] == ["Název", "Kdo", "Rok"]
    assert unmapped["table"]["rows"][0] == {
        "line": 2,
        "cells": ["Myši a spánek", "Dvořák, J.", "2020"],
    }
    assert (unmapped["records"], unmapped["refusal"]["code"]) == ([], "NEEDS_MAPPING")
    assert admin.post(f"{url}/preview", MAPPED).json()["records"][1]["authors"] == ["Černá, M."]

    new = admin.post(f"{url}/reread", MAPPED).json()
    run_jobs()

    assert titles(cast) == ["Myši a spánek", "Řeč ptáků"]
    assert list(Search.objects.values_list("pk", flat=True)) == [new["id"]]
    assert content_of(admin.get(f"{cast.api}/searches/{new['id']}/file")) == CZECH


@pytest.mark.parametrize("heading", ["Title", "Was"])
def test_a_preview_takes_the_encoding_that_the_import_found_in_the_whole_file(
    admin, imported, monkeypatch, heading
):
    url = imported(f"{heading};Wer\nMäuse;Müller, J.\n".encode("cp1252"))
    monkeypatch.delattr("gleanery.core.citations.documents.detect_encoding")
    preview = admin.post(f"{url}/preview", {"columns": {"0": "title"}}).json()
    assert (preview["encoding"], preview["records"][0]["title"]) == ("cp1252", "Mäuse")


def test_a_wrong_encoding_is_corrected_and_the_file_goes_with_its_last_search(
    cast, admin, imported
):
    url = imported(ris("Řeč ptáků").encode("cp1250"))
    assert titles(cast) != ["Řeč ptáků"]
    new = admin.post(f"{url}/reread", {"encoding": "cp1250"}).json()
    run_jobs()
    assert titles(cast) == ["Řeč ptáků"]

    file = Search.objects.get().file
    admin.delete(f"{cast.api}/searches/{new['id']}")
    run_jobs()
    assert not default_storage.exists(file)


@pytest.mark.parametrize(
    "mistake",
    [
        {"columns": {"1": "year"}},
        {"columns": {"7": "title"}},
        {"encoding": "ascii"},
        {"encoding": "?"},
    ],
)
def test_a_mistaken_way_of_reading_replaces_nothing(cast, admin, imported, mistake):
    url = imported("Title,Year\nCafé,2020\n")
    assert admin.post(f"{url}/reread", mistake).status_code == 422
    assert titles(cast) == ["Café"]


def test_a_search_that_people_worked_on_is_not_read_again(cast, admin, imported):
    url = imported(ris("One"))
    decide(cast.reviewer, screening_stage(cast.owner).pk, 1, INCLUDE)
    assert admin.post(f"{url}/reread", {}).json()["code"] == "IN_USE"
    assert admin.get(url).json()["published"]


def test_each_of_several_files_has_its_own_result(cast, admin):
    sent = {"a.ris": ris("A"), "empty.ris": "", "again.ris": ris("A"), "b.ris": ris("B")}
    files = [SimpleUploadedFile(name, text.encode()) for name, text in sent.items()]
    body = {"file": files, "name": "Ovid"}
    items = admin.post(f"{cast.api}/searches/batch", body, MULTIPART_CONTENT).json()["items"]
    run_jobs()
    results = [
        each["search"]["name"] if each["search"] else each["refusal"]["code"] for each in items
    ]
    assert results == ["Ovid: a.ris", "UNREADABLE_FILE", "ALREADY_EXISTS", "Ovid: b.ris"]
    assert titles(cast) == ["A", "B"]


def test_the_same_records_are_noticed_in_another_format_and_inside_a_zip(admin, imported):
    first = admin.get(imported(ris("A", "B"), "first.ris")).json()
    files = {"saved.csv": "Title\nB\nA\n", "new.ris": ris("A", "C"), "copy.ris": ris("A", "C")}
    second = admin.get(imported(zipped(files), "all.zip")).json()
    assert first["report"]["repeats"] == []
    assert [list(each.values()) for each in second["report"]["repeats"]] == [
        ["saved.csv", first["id"], "first.ris", ""],
        ["copy.ris", second["id"], "all.zip", "new.ris"],
    ]


FAULTY = {
    "ris": (ris("Good") + "TY  - JOUR\nXX  - Mended\nER  - \n", "XX", "TI"),
    "csv": ('Title;Year\nGood;2020\n"Mended;2021;x\n', '"Mended;2021;x', "Mended;2021"),
    "bib": ("@article{a,\n title={Good}\n}\n@article{b, title {Mended}}\n", "title ", "title="),
    "xml": (
        "<records><record><title>Good</title></record>\n"
        "<record><title>Mended</titel></record></records>",
        "titel",
        "title",
    ),
    "nbib": ("PMID- 1\nTI  - Good\n\nPMID- x\nXX  - Mended\n", "XX", "TI"),
    "enw": ("%0 Book\n%T Good\n\n%0 Book\n%Z Mended\n", "%Z", "%T"),
    "txt": ("FN x\nVR 1.0\nPT J\nTI Good\nER\nPT J\nXX Mended\nER\nEF\n", "XX", "TI"),
}


@pytest.mark.parametrize("ending", FAULTY)
def test_what_was_not_read_can_be_mended_and_uploaded(cast, admin, imported, ending):
    content, fault, cure = FAULTY[ending]
    response = admin.get(f"{imported(content, 'export.dat')}/unread")
    assert response["Content-Disposition"] == f'attachment; filename="export-unread.{ending}"'
    mended = imported(content_of(response).decode().replace(fault, cure))
    assert admin.get(mended).json()["report"]["notices"] == []
    assert titles(cast) == ["Good", "Mended"]


def test_a_zip_gives_back_a_file_for_each_of_its_own_and_names_the_truncated(admin, imported):
    files = {"../a.ris": FAULTY["ris"][0], "b.bib": "@book{a, title={B}}\n@book{b, title={Cu"}
    url = imported(zipped(files | {"README.txt": "Searched in May."}))
    report = admin.get(url).json()["report"]
    assert (report["skipped"], report["truncated"]) == (2, ["b.bib"])
    with zipfile.ZipFile(io.BytesIO(content_of(admin.get(f"{url}/unread")))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "1-a-unread.ris": b"TY  - JOUR\nXX  - Mended\nER  -\n\n",
            "2-b-unread.bib": b"@book{b, title={Cu\n\n",
        }


def test_every_notice_is_kept_whole_until_its_search_goes(cast, admin, imported):
    long = "x" * 5000
    url = imported("Title,Notes\nGood,\n" + ",short\n" * 2100 + f",{long}\n")
    last = admin.get(f"{url}/notices?page=43&skippedOnly=true").json()
    assert (last["total"], last["items"][0]["line"]) == (2101, 2103)
    assert last["items"][0]["text"] == f",{long}"[:2000] + "…"
    assert ApiClient(cast.reviewer).get(f"{url}/notices").json()["items"][0]["text"] == ""
    rows = list(csv.DictReader(io.StringIO(content_of(admin.get(f"{url}/notices.csv")).decode())))
    assert (len(rows), rows[-1]["line"], rows[-1]["text"]) == (2101, "2103", f",{long}")

    admin.delete(url)
    run_jobs()
    assert not ImportNotice.objects.exists()


def test_a_file_in_a_storage_without_paths_is_imported_and_previewed(
    cast, admin, imported, settings
):
    remote = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    settings.STORAGES = {**settings.STORAGES, "default": remote}
    url = imported(ris("Far away"))
    assert titles(cast) == ["Far away"]
    assert admin.post(f"{url}/preview", {}).json()["records"][0]["title"] == "Far away"


@pytest.mark.parametrize(
    ("content", "headings", "expected"),
    [
        ("Mice;Ek\nRats;Li\n", False, ["Mice", "Rats"]),
        ("What the paper is called;Who\nRats;Li\n", True, ["Rats"]),
    ],
)
def test_an_admin_can_say_whether_a_table_has_headings(
    cast, admin, imported, content, headings, expected
):
    admin.post(f"{imported(content)}/reread", {"columns": {"0": "title"}, "headings": headings})
    run_jobs()
    assert titles(cast) == expected
