"""Who gets which study to annotate, and how far a stage has got."""

from dataclasses import asdict

import pytest
from django.utils import timezone

from gleanery.core.errors import Code
from gleanery.core.screening.rule import Preset
from gleanery.models.forms.annotations import Annotation
from gleanery.models.queues import Reservation
from gleanery.services.annotations.completing import release_annotation
from gleanery.services.annotations.lookup import annotation_of, list_annotations
from gleanery.services.annotations.progress import annotation_progress, progress_by_member
from gleanery.services.annotations.queue import keep_reserved, next_study, put_off
from gleanery.services.paging import Paging
from gleanery.services.screening.decisions import undo_decision
from gleanery.services.stages.editing import deletion_obstacle
from tests.forms import Form, exported
from tests.races import at_once
from tests.refusals import refused
from tests.reviews import INCLUDE, add_studies, screening_stage, vote


def asking(cast, **settings):
    form = Form(cast, **settings)
    return form, form.ask("Species")


def next_number(member, form):
    study = next_study(member, form.stage.pk)
    return study and study.number


def test_a_stage_without_questions_hands_out_nothing(cast):
    form = Form(cast)
    with refused(Code.INVALID_INPUT, "no questions"):
        next_number(cast.reviewer, form)


def test_no_more_people_get_a_study_than_it_wants_even_at_the_same_moment(cast):
    form, _ = asking(cast, studies=1)
    team = (cast.reviewer, cast.second, cast.third, cast.admin)
    numbers = at_once(*(lambda m=member: next_number(m, form) for member in team))
    assert sorted(numbers, key=bool) == [None, None, 1, 1]


def test_opening_a_study_and_saving_nothing_claims_it_only_for_a_while(cast):
    form, species = asking(cast, studies=1, annotations_wanted=1)
    assert next_number(cast.reviewer, form) == 1
    form.filled_by(cast.reviewer).set(species, " ")
    assert next_number(cast.second, form) is None
    Reservation.objects.update(expires_at=timezone.now())
    keep_reserved(cast.reviewer, form.stage.pk, 1)
    assert next_number(cast.second, form) == 1
    assert not Annotation.objects.exists()


def test_the_first_answer_claims_the_study(cast):
    form, species = asking(cast, studies=1, annotations_wanted=1)
    form.filled_by(cast.reviewer, next_number(cast.reviewer, form)).set(species, "Rat")
    assert not Reservation.objects.exists()
    assert [next_number(member, form) for member in (cast.reviewer, cast.second)] == [None, None]


def test_a_skipped_study_comes_back_last(cast):
    form, species = asking(cast, studies=2)
    skipped = next_number(cast.reviewer, form)
    put_off(cast.reviewer, form.stage.pk, skipped)
    other = next_number(cast.reviewer, form)
    form.filled_by(cast.reviewer, other).set(species, "Rat")
    assert {skipped, other} == {1, 2}
    assert next_number(cast.reviewer, form) == skipped


def test_the_cap_stops_a_new_draft_but_not_work_on_an_old_one(cast):
    form, species = asking(cast, max_in_progress=1)
    first, second = (form.filled_by(cast.reviewer, number) for number in (1, 2))
    first.set(species, "Rat")
    with refused(Code.TOO_MANY_DRAFTS, "1 draft"):
        next_number(cast.reviewer, form)
    with refused(Code.TOO_MANY_DRAFTS):
        second.set(species, "Pig")
    first.set(species, "Mouse")
    first.complete()
    second.set(species, "Pig")


def test_an_admin_frees_the_place_of_a_draft_without_destroying_it(cast):
    form, species = asking(cast, studies=1, annotations_wanted=1)
    mine = form.filled_by(cast.reviewer)
    mine.set(species, "Rat")
    with refused(Code.NOT_FOUND):
        release_annotation(cast.second, mine.annotation.pk)
    release_annotation(cast.admin, mine.annotation.pk)
    assert next_number(cast.second, form) == 1
    assert mine.response(species).value == "Rat"
    assert deletion_obstacle(cast.admin, form.stage)
    mine.set(species, "Mouse")
    assert (mine.annotation.status, mine.annotation.entry.takers) == ("draft", {cast.reviewer.pk})
    mine.complete()
    with refused(Code.ANNOTATION_COMPLETED):
        release_annotation(cast.admin, mine.annotation.pk)


def test_work_on_a_study_that_left_the_pool_is_kept_and_marked(cast):
    add_studies(cast.admin, 2)
    titles = screening_stage(cast.admin, Preset.SINGLE)
    form, species = asking(cast, studies=0, fed_by_id=titles.pk)
    (decision,) = vote(titles, 1, (cast.second, INCLUDE))
    mine = form.filled_by(cast.reviewer)
    mine.set(species, "Rat")
    undo_decision(cast.second, titles.pk, 1, replaces=decision.operation_id)
    mine.set(species, "Mouse")
    assert [(row["value"], row["in_pool"]) for row in exported(cast.admin)] == [("Mouse", "false")]
    assert annotation_progress(cast.reviewer, form.stage).own_drafts == 0
    with refused(Code.NOT_IN_POOL):
        form.filled_by(cast.reviewer, 2).set(species, "Pig")


def test_progress_counts_studies_and_each_members_work(cast):
    form, species = asking(cast, studies=5)
    work = ((cast.reviewer, 1), (cast.second, 1), (cast.second, 2), (cast.third, 2))
    for member, number in (*work, (cast.reviewer, 3), (cast.second, 4)):
        form.filled_by(member, number).set(species, "Rat")
    for member, number in work[:3]:
        form.filled_by(member, number).complete()
    assert asdict(annotation_progress(cast.reviewer, form.stage)) == {
        "pool": 5,
        "finished": 1,
        "own_completed": 1,
        "own_drafts": 1,
        "available": 2,
        "question_count": 1,
        "workload": None,
    }
    (own,) = progress_by_member(cast.second, form.stage.pk)
    assert (own.member, own.completed, own.drafts) == (cast.second, 2, 1)
    assert len(progress_by_member(cast.admin, form.stage.pk)) == 5


@pytest.mark.parametrize(("reader", "sees"), [("second", False), ("admin", True)])
def test_only_an_admin_finds_another_members_annotation(cast, reader, sees):
    form, species = asking(cast)
    theirs = form.filled_by(cast.reviewer).set(species, "Rat").annotation
    member = getattr(cast, reader)
    assert list_annotations(member, form.stage.pk, Paging()).items == [theirs] * sees
    assert len(exported(member)) == sees
    if not sees:
        with refused(Code.NOT_FOUND):
            annotation_of(member, theirs.pk)
        with refused(Code.FORBIDDEN):
            list_annotations(member, form.stage.pk, Paging(), member_id=cast.reviewer.pk)


def test_annotations_of_every_status_are_listed_together_with_the_last_saved_first(cast):
    form = Form(cast)
    species = form.ask("Species")
    for member, number in (
        (cast.reviewer, 1),
        (cast.second, 1),
        (cast.reviewer, 2),
        (cast.third, 3),
    ):
        form.filled_by(member, number).set(species, "rat")
        if number != 2:
            form.filled_by(member, number).complete()
    form.stage.annotations.filter(member=cast.reviewer).update(saved_at=timezone.now())
    whole = list(form.stage.annotations.order_by("-saved_at", "pk"))

    def listed(paging, **which):
        page = list_annotations(cast.admin, form.stage.pk, paging, **which)
        return page.items, page.total

    assert [listed(Paging(page, 3)) for page in (1, 2)] == [(whole[:3], 4), (whole[3:], 4)]
    assert listed(Paging(), member_id=cast.reviewer.pk) == (whole[:2], 2)
    assert listed(Paging(), number=1) == ([a for a in whole if a.entry.study.number == 1], 2)
