from gleanery.core.screening.rule import Preset
from gleanery.core.statistics.counting import Family
from gleanery.services.annotations.progress import annotation_progress
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved
from gleanery.services.screening.decisions import decide
from gleanery.services.stages.sizes import kept_pool_size
from gleanery.services.statistics.administering import switch_family
from tests.duplicates import merge
from tests.reviews import EXCLUDE, INCLUDE, add_studies, annotation_stage, screening_stage, vote


def test_a_pool_has_its_size_without_being_read(cast, django_assert_num_queries):
    add_studies(cast.owner, 9)
    titles = screening_stage(cast.owner, Preset.SINGLE)
    fed = annotation_stage(cast.owner, fed_by_id=titles.pk)
    made = {number: vote(titles, number, (cast.owner, INCLUDE))[0] for number in range(1, 8)}
    for stage, number in ((fed, 1), (fed, 2), (titles, 3)):
        mark_not_retrieved(cast.owner, stage.pk, number)
    decide(cast.owner, titles.pk, 2, EXCLUDE, replaces=made[2].operation_id)
    merge(cast.owner, 4, 9)
    assert (kept_pool_size(titles), kept_pool_size(fed)) == (7, 4)
    with django_assert_num_queries(4):
        assert annotation_progress(cast.owner, fed).pool == 4

    switch_family(cast.owner, Family.PROJECT, enabled=False)
    assert (kept_pool_size(fed), annotation_progress(cast.owner, fed).pool) == (None, 4)
