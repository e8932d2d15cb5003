from datetime import date
from importlib.metadata import version

from gleanery.core.citations.writing import ris_text
from gleanery.models.ranking import Prioritisation
from gleanery.models.screening import Decision
from gleanery.services.pilots.rounds import end_pilot, start_pilot
from gleanery.services.prisma.methods import methods_of
from gleanery.services.stages.editing import update_stage
from gleanery.services.stages.previews import preview_change
from tests.duplicates import paper
from tests.prisma import close
from tests.reviews import EXCLUDE, INCLUDE, run_jobs, screening_stage, upload, vote


def screen_twice(cast, stage, numbers=(1, 2, 3)):
    for number in numbers:
        choice = INCLUDE if number == 1 else EXCLUDE
        vote(stage, number, (cast.reviewer, choice), (cast.second, choice))


def test_a_finished_review_is_described_whole(cast):
    content = "".join(ris_text(paper(n)) for n in (0, 1, 2, 2))
    upload(cast.owner, content, source="MEDLINE", searched_on=date(2026, 3, 1))
    run_jobs()
    screen_twice(cast, screening_stage(cast.owner))
    draft = methods_of(cast.owner)
    assert draft.checks == []
    assert draft.text == (
        "We searched MEDLINE (1 March 2026; 4 records). Records were managed in Gleanery "
        f"{version('gleanery')}. They were checked for duplicates by automatic matching; 1 "
        "duplicate record was removed. In the stage “Titles”, 3 records were screened, each "
        "independently by 2 reviewers; 2 reviewers took part. The rule required at least 2 "
        "decisions on each, with a majority of at least 2/3 of them, and otherwise called for a "
        "further reviewer. The decisions, as they finally stood, were unanimous on 100% of the 3 "
        "records with two or more (Krippendorff's alpha 1.00)."
    )


def test_a_changed_rule_and_single_decisions_are_owned_up_to(cast, full_text):
    screen_twice(cast, full_text)
    vote(full_text, 4, (cast.reviewer, INCLUDE))
    token = preview_change(cast.owner, full_text.pk, min_decisions=1).token
    update_stage(cast.owner, full_text.pk, min_decisions=1, preview=token)
    text = methods_of(cast.owner).text
    assert "4 reports were assessed: 1 by 1 reviewer and 3 by 2 reviewers" in text
    assert "The rule was changed during screening" in text
    assert "independently" not in text


def test_imported_decisions_are_not_called_independent(cast, full_text):
    screen_twice(cast, full_text)
    Decision.objects.filter(stage=full_text, member=cast.second).update(imported=True)
    text = methods_of(cast.owner).text
    assert ("3 decisions made outside Gleanery" in text, "independently" in text) == (True, False)


def test_a_pilot_is_reported_and_not_called_independent(cast, full_text):
    start_pilot(cast.owner, full_text.pk, numbers=[1, 2])
    screen_twice(cast, full_text)
    end_pilot(cast.owner, full_text.pk, 1)
    text = methods_of(cast.owner).text
    assert ("1 pilot round, of 2 reports" in text, "independently" in text) == (True, False)


def test_stopping_without_the_evidence_says_so(cast, titles):
    late = titles.decisions.latest("decided_at").decided_at
    Prioritisation.objects.create(stage=titles, started_by=cast.owner, rankings=1, started_at=late)
    close(cast.owner, titles)
    text = methods_of(cast.owner).text
    assert "For part of this stage, records were presented in order of predicted" in text
    assert "after 4 of 6 records; 2 records were not screened" in text
    assert "was not met (p = " in text


def test_a_ranking_that_began_after_the_last_decision_is_not_claimed(cast, titles):
    Prioritisation.objects.create(stage=titles, started_by=cast.owner, rankings=1)
    assert "order of predicted" not in methods_of(cast.owner).text


def test_a_test_that_was_only_just_met_has_the_p_value_of_the_stopping_page(cast, titles):
    close(cast.owner, titles)
    titles.closures.update(p_value=0.0499, is_met=True)
    assert "was met (p = 0.049)" in methods_of(cast.owner).text
