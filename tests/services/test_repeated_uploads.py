"""An upload that is sent again, because its reply was lost, has one effect."""

import re
from uuid import uuid4

import pytest
from django.test.client import MULTIPART_CONTENT

from gleanery.services.operating.stored_files import stored_names
from tests import pdfs
from tests.cast import ApiClient, browser_of
from tests.imports import file_of
from tests.races import at_once
from tests.reviews import add_studies, screening_stage


@pytest.fixture
def stage(cast, settings, tmp_path):
    add_studies(cast.admin, 1)
    settings.MEDIA_ROOT = tmp_path
    return screening_stage(cast.admin)


@pytest.mark.parametrize("route", ["pdf-zips", "study-updates", "stages/{}/decision-imports"])
def test_the_same_file_with_the_same_id_is_stored_and_listed_once(cast, stage, route):
    api, once = ApiClient(cast.admin), uuid4()

    def send(content="a", operation_id=once):
        path = f"{cast.api}/{route.format(stage.pk)}?operationId={operation_id}"
        return api.post(path, {"file": file_of(content)}, MULTIPART_CONTENT).json()["id"]

    first, raced = at_once(send, send)
    assert (first, raced, len(list(stored_names()))) == (send(), first, 1)
    others = [send("b"), send(operation_id=uuid4())]
    listed = api.get(f"{cast.api}/{route.rpartition('/')[2]}").json()["items"]
    assert sorted(each["id"] for each in listed) == [first, *others]


@pytest.mark.parametrize("page", ["study-updates/", "decision-imports/"])
def test_a_form_that_is_sent_twice_leads_to_one_preview(cast, stage, page):
    client = browser_of(cast.admin)
    html = client.get(f"{cast.pages}/{page}").text
    action = re.search(r'action="([^"]+)" enctype', html)[1]
    typed = {"operation_id": re.search(r'"operation_id" value="(.+?)"', html)[1]}
    first, again = (
        client.post(action, {**typed, "stage_id": stage.pk, "file": file_of("study\n1")}).url
        for _ in range(2)
    )
    assert again == first


def test_a_zip_that_is_chosen_again_on_its_page_leads_to_one_report(cast, stage):
    client, content = browser_of(cast.admin), pdfs.zipped({"a.txt": b"a"})
    action = re.search(r'data-upload="(.+?)"', client.get(f"{cast.pages}/full-texts/").text)[1]
    first, again = (client.post(action, {"file": file_of(content)}).json() for _ in range(2))
    assert again == first
