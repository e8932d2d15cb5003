from uuid import UUID, uuid4

from django.db.models import F
from django.forms import model_to_dict

from gleanery.models.events import Event
from gleanery.models.studies import Study
from gleanery.services.prepared import prepared
from tests.reviews import add_studies


def numbered(project_id: UUID, numbers: list[int]):
    studies = Study.objects.filter(project=project_id, number__in=numbers, search__published=True)
    return studies.select_related("search", "merged_into").annotate(twice=F("number") * 2)


def events(kind: str, project_id: UUID):
    found = Event.objects.filter(project=project_id, kind=kind).order_by("pk")
    return found.values_list("data", "at", "project", "project__archived_at")


def whole(study):
    return model_to_dict(study), model_to_dict(study.search), study.merged_into, study.twice


def test_it_gives_the_models_that_the_query_gives_whatever_it_was_asked_before(cast):
    add_studies(cast.admin, 5)
    quick = prepared(numbered)

    for numbers in ([2], [3], [4, 1], [5, 5], [1, 2, 9], [], [2**63, 3], [-(2**70)]):
        wanted = numbered(cast.project.pk, [each for each in numbers if abs(each) < 10])
        found = quick(cast.project.pk, numbers)
        assert {each.pk: whole(each) for each in found} == {each.pk: whole(each) for each in wanted}
    assert quick(uuid4(), [2]) == []


def test_it_gives_values_in_their_own_types(cast):
    add_studies(cast.admin, 1)
    quick = prepared(events)

    assert quick("no.such", cast.project.pk) == []
    found = quick("search.imported", cast.project.pk)
    assert len(found) == 1
    assert found == list(events("search.imported", cast.project.pk))
