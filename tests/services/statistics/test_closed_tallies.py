"""With closing, reopening and ranking in the mix too, each figure and queue equals a recount."""

import random

import pytest

from gleanery.models.stages import Stage
from gleanery.services.ranking.prioritising import prioritise
from gleanery.services.stages import aligning
from gleanery.services.statistics.auditing import audit
from gleanery.services.statistics.reading import Origin
from gleanery.services.stopping.closing import reopen_stage
from tests.duplicates import merge
from tests.ranking import add_papers, close, run_rankings
from tests.recounts import assert_served
from tests.reviews import EXCLUDE, screening_stage, vote
from tests.services.statistics import test_earmarked_tallies


class ClosedReview(test_earmarked_tallies.AllocatedReview):
    def close_or_reopen(self):
        stage, record = self.any_stage(), self.record
        if stage.is_closed:
            reopen_stage(self.owner, stage.pk)
            record.not_screened = {key for key in record.not_screened if key[0] != stage.pk}
        else:
            close(self.owner, stage)
            studies = record.pool(stage).items()
            record.not_screened |= {(stage.pk, n) for n, each in studies if each[0] == "unscreened"}

    def switch_order(self):
        stage = self.any_stage()
        prioritise(self.owner, stage.pk, enabled=not stage.prioritised)

    def rank(self):
        run_rankings()


STEPS = test_earmarked_tallies.STEPS | {"decide": 20, "pilot": 2}
STEPS |= {"close_or_reopen": 10, "switch_order": 5, "rank": 6}


@pytest.mark.parametrize(("seed", "batch"), [(0, 3), (1, 400), (2, 400), (104, 400)])
def test_every_figure_pool_and_queue_always_equals_a_recount(cast, monkeypatch, seed, batch):
    monkeypatch.setattr(aligning, "BATCH", batch)
    review = ClosedReview(cast, random.Random(seed))
    review.assert_true_throughout(STEPS, 80)
    assert any(stage.closures.exists() for stage in Stage.objects.all())


def test_merges_in_a_closed_stage_keep_the_figures_exact(cast):
    add_papers(cast.owner, 6)
    stage = screening_stage(cast.owner)
    vote(stage, 2, (cast.reviewer, EXCLUDE))
    close(cast.owner, stage)
    add_papers(cast.owner, 3)
    vote(stage, 9, (cast.reviewer, EXCLUDE))
    for pair in ((1, 2), (3, 4), (5, 7), (6, 9)):
        merge(cast.owner, *pair)
        assert assert_served(cast.owner) == {Origin.TALLY}
    report = audit(cast.project.pk)
    assert (report.mismatches, report.misaligned) == ([], 0)
