import random
from collections import Counter

import pytest

from gleanery.core.screening.rule import Preset
from gleanery.services.pilots import drawing
from gleanery.services.pilots.drawing import draw
from tests.duplicates import merge
from tests.reviews import EXCLUDE, INCLUDE, add_studies, screening_stage, vote


@pytest.mark.parametrize("tried", [400, 1])
def test_a_draw_takes_any_study_of_the_pool_that_nobody_has_begun(cast, monkeypatch, tried):
    monkeypatch.setattr(drawing, "BATCH", tried)
    monkeypatch.setattr(drawing, "_TRIES", 0)
    for count in (3, 5):
        add_studies(cast.owner, count)
    stage = screening_stage(cast.owner, Preset.SINGLE)
    later = screening_stage(cast.owner, name="Later", fed_by_id=stage.pk)
    merge(cast.owner, 7, 8)
    for number, choice in ((1, INCLUDE), (4, INCLUDE), (5, INCLUDE), (2, EXCLUDE)):
        vote(stage, number, (cast.reviewer, choice))
    vote(later, 4, (cast.reviewer, INCLUDE))
    assert [sorted(draw(each, 9)) for each in (stage, later)] == [[3, 6, 7], [1, 5]]
    assert len(set(draw(stage, 2))) == 2


def test_studies_of_a_small_search_are_as_likely_as_those_of_a_large_one(cast):
    for count in (1, 3):
        add_studies(cast.owner, count)
    stage = screening_stage(cast.owner)
    random.seed(1)
    drawn = Counter(draw(stage, 1)[0] for _ in range(200))
    assert [30 < drawn[number] < 70 for number in range(1, 5)] == [True] * 4
