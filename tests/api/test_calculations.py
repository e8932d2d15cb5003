import pytest

from gleanery.api.root import api as description
from gleanery.core.screening.rule import Preset
from tests.calculations import awaited, make_every_calculation_a_job
from tests.cast import ApiClient
from tests.reviews import INCLUDE, add_studies, run_jobs, screening_stage, vote


@pytest.fixture
def stage(cast):
    add_studies(cast.owner, 4)
    stage = screening_stage(cast.owner, Preset.SINGLE)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    return f"{cast.api}/stages/{stage.pk}"


def test_the_location_of_a_202_gives_202_and_then_the_usual_body(cast, stage, monkeypatch):
    api = ApiClient(cast.owner)
    requests = [
        lambda: api.post(f"{stage}/preview", {"minDecisions": 2}),
        lambda: api.get(f"{stage}/withdrawals/{cast.reviewer.pk}"),
        lambda: api.get(f"{stage}/stopping?recallTarget=80"),
        lambda: api.get(f"{cast.api}/searches/{cast.project.searches.get().pk}/removal"),
        lambda: api.get(f"{cast.api}/deletion-preview"),
    ]
    usual = [request().json() for request in requests]
    make_every_calculation_a_job(monkeypatch)
    for request, body in zip(requests, usual, strict=True):
        first = request()
        again = api.get(first["Location"])
        assert (again.status_code, again["Retry-After"]) == (202, "1")
        assert (again["Location"], again.json()) == (first["Location"], first.json())
        assert first.json()["job"]["state"] == "queued"
        assert awaited(api, first).json() == body
        assert ApiClient(cast.admin).get(first["Location"]).status_code in (403, 404)


def test_a_large_stage_is_changed_by_a_job(cast, stage, monkeypatch):
    def outcome(response):
        assert response.status_code == 202
        run_jobs()
        job = api.get(f"{cast.api}/jobs/{response.json()['job']['id']}").json()
        return job["errorCode"] or job["state"]

    api, withdrawal = ApiClient(cast.admin), f"{stage}/withdrawals/{cast.reviewer.pk}"
    make_every_calculation_a_job(monkeypatch)
    closing = {"preview": awaited(api, api.get(f"{stage}/stopping")).json()["token"]}
    assert outcome(api.post(f"{stage}/closures", closing)) == "INVALID_INPUT"
    assert outcome(api.post(f"{stage}/closures", closing | {"althoughUnmet": True})) == "succeeded"
    token = awaited(api, api.get(withdrawal)).json()["token"]
    assert outcome(api.post(withdrawal, {"preview": token})) == "succeeded"


def test_the_description_names_the_headers_of_a_202():
    paths = description.get_openapi_schema(path_prefix="/api/")["paths"]
    [stopping] = (each["get"] for path, each in paths.items() if path.endswith("/stopping"))
    assert list(stopping["responses"][202]["headers"]) == ["Location", "Retry-After"]
